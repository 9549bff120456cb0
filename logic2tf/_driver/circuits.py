"""From any specification to the circuit for one length."""

from logic2tf._brasp.program import Brasp
from logic2tf._circuits.network import BooleanCircuit
from logic2tf._driver.pipeline import compile_program
from logic2tf._errors import InputError
from logic2tf._spec import Spec
from logic2tf._translate.brasp_to_circuit import brasp_to_circuit
from logic2tf._translate.targets import Request
from logic2tf._translate.urasp_to_circuit import urasp_to_circuit
from logic2tf._urasp.program import Urasp
from logic2tf._verify.encode_urasp import encode_urasp
from logic2tf._verify.symbolic import SymbolicWord


def to_circuit(source: Spec, request: Request) -> BooleanCircuit:
    if request.length is None:
        raise InputError("a circuit reads words of one length; give it with --length N")
    length = int(request.length)
    if not isinstance(source, Urasp):
        return brasp_to_circuit(
            source if isinstance(source, Brasp) else compile_program(source, request.target), length
        )
    network, may_lack_answers = urasp_to_circuit(source, length)
    if may_lack_answers:  # the encoding raises an error that names a word, if there is one
        encode_urasp(source, SymbolicWord(source.vocabulary, length, exact=True))
    return network
