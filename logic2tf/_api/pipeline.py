"""The compiler's driver: lower to a graph, restrict the attention, optimise, lay out the lines."""

from dataclasses import dataclass

from logic2tf._base.spec import Spec
from logic2tf._brasp.assemble import assemble
from logic2tf._brasp.program import Brasp
from logic2tf._brasp.vectors import Graph
from logic2tf._logic.fo import Fo
from logic2tf._logic.ltl import Ltl
from logic2tf._translate.fo_to_brasp import fo_to_graph
from logic2tf._translate.ltl_to_brasp import ltl_to_graph


@dataclass(frozen=True)
class Target:
    """Which attention a program may use."""

    mask: str = "any"
    tie: str | None = None
    non_strict: bool = False
    periodic: bool = False


def lower(spec: Spec) -> Graph:
    if isinstance(spec, Ltl):
        return ltl_to_graph(spec)
    if isinstance(spec, Fo):
        return fo_to_graph(spec)
    if spec.kind == "urasp":
        from logic2tf._translate.urasp_to_brasp import urasp_to_brasp

        return urasp_to_brasp(spec).graph()
    assert isinstance(spec, Brasp)
    return spec.graph()


def compile_program(spec: Spec, target: Target, optimise: bool = True) -> Brasp:
    return assemble(lower(spec))
