"""`circuit`."""

from dataclasses import dataclass
from functools import cached_property
from typing import Unpack

from logic2tf._api.objects import Displayed
from logic2tf._api.options import Common, limits_of, require_count
from logic2tf._api.pipeline import Target, compile_program
from logic2tf._api.reading import SpecLike, resolve
from logic2tf._brasp.program import Brasp
from logic2tf._circuits import formats
from logic2tf._circuits.network import BooleanCircuit
from logic2tf._errors import InputError
from logic2tf._parsing.words import WordReader
from logic2tf._spec import Spec
from logic2tf._translate.brasp_to_circuit import brasp_to_circuit
from logic2tf._translate.urasp_to_circuit import urasp_to_circuit
from logic2tf._urasp.program import Urasp
from logic2tf._verify.encode_urasp import encode_urasp
from logic2tf._verify.symbolic import SymbolicWord


@dataclass(frozen=True, repr=False)
class Circuit(Displayed):
    """NOT gates, and AND and OR gates of unbounded fan-in, that decide the words of one length."""

    _network: BooleanCircuit

    @property
    def length(self) -> int:
        return self._network.length

    @property
    def size(self) -> int:
        """The number of wires."""
        return self._network.wires

    @property
    def gates(self) -> int:
        """The number of gates, not counting the inputs."""
        return self._network.gate_count

    @property
    def depth(self) -> int:
        """The number of wires on the longest path."""
        return self._network.depth

    @property
    def inputs(self) -> tuple[str, ...]:
        """The names of the inputs, in order."""
        return self._network.input_names

    @cached_property
    def _words(self) -> WordReader:
        return WordReader(self._network.vocabulary)

    def encode(self, word: object) -> tuple[bool, ...]:
        """The value of each input for a word."""
        read = self._words.read(word)
        if len(read) != self.length:
            raise InputError(f"this circuit reads words of length {self.length}, not {len(read)}")
        return self._network.encode(read)

    def accepts(self, word: object) -> bool:
        if self._network.at == "every":
            raise InputError("this is read at every position, so it gives a row; use .row(word)")
        return self._network.run(self.encode(word))[0]

    def row(self, word: object) -> tuple[bool, ...]:
        """The output for each position, if the circuit was made with `at="every"`."""
        if self._network.at != "every":
            raise InputError("this circuit has one output; use .accepts(word), or make it with at='every'")
        return self._network.run(self.encode(word))

    def aiger(self) -> str:
        """The text of an ASCII AIGER (`.aag`) file."""
        return formats.aiger(self._network)

    def dot(self) -> str:
        """The text of a Graphviz file."""
        return formats.dot(self._network)

    def _view(self) -> dict[str, str]:
        from logic2tf._show import notebook

        figures = {"inputs": len(self.inputs), "gates": self.gates, "wires": self.size, "depth": self.depth}
        return notebook.circuit(figures, self.length)

    def __repr__(self) -> str:
        return f"<Circuit for {self._network.summary()}>"


def _build(source: Spec, length: int | None) -> Circuit:
    if length is None:
        raise InputError("a circuit reads words of one length; give it with --length N")
    require_count("--length", length)
    if not isinstance(source, Urasp):
        program = source if isinstance(source, Brasp) else compile_program(source, Target())
        return Circuit(brasp_to_circuit(program, int(length)))
    network, may_lack_answers = urasp_to_circuit(source, int(length))
    if may_lack_answers:  # the encoding raises an error that names a word, if there is one
        encode_urasp(source, SymbolicWord(source.vocabulary, int(length), exact=True))
    return Circuit(network)


def circuit(spec: SpecLike, *, length: int, **options: Unpack[Common]) -> Circuit:
    """The constant-depth circuit of a URASP program, or of anything that compiles to B-RASP, for one length."""
    with limits_of(options):
        return _build(resolve(spec, options), length)


def circuit_text(source: Spec, length: int | None, to: str) -> str:
    """For `translate --to aiger`, and `--to circuit`, which is DOT."""
    built = _build(source, length)
    return built.aiger() if to == "aiger" else built.dot()
