"""Any specification as a graph, and as an automaton. Automata are loaded only when they are needed."""

from typing import TYPE_CHECKING

from logic2tf._brasp.program import Brasp
from logic2tf._brasp.vectors import Graph
from logic2tf._errors import InputError
from logic2tf._logic.fo import Fo
from logic2tf._logic.ltl import Ltl
from logic2tf._spec import Spec

if TYPE_CHECKING:
    from logic2tf._automata.dfa import Dfa

AUTOMATON_KINDS = ("regex", "att")
"""These have no graph but what their automaton gives."""


def direct_graph(spec: Spec) -> Graph:
    """The textbook translation of a formula or a program."""
    if isinstance(spec, Ltl):
        from logic2tf._translate.ltl_to_brasp import ltl_to_graph

        return ltl_to_graph(spec)
    if isinstance(spec, Fo):
        from logic2tf._translate.fo_to_brasp import fo_to_graph

        return fo_to_graph(spec)
    if isinstance(spec, Brasp):
        return spec.graph()
    if spec.kind == "rasp":
        raise InputError("a RASP program can average and count, which B-RASP cannot; it can be run and drawn")
    from logic2tf._translate.urasp_to_brasp import urasp_to_brasp

    return urasp_to_brasp(spec).graph()


def automaton_of(spec: Spec, mirrored: bool = False) -> "Dfa":
    """The automaton that reads words from the left, or from the right. Numerical predicates are free signals."""
    from logic2tf._automata.from_program import program_dfa
    from logic2tf._automata.languages import language_dfa

    if isinstance(spec, Fo) or spec.kind in AUTOMATON_KINDS:
        automaton = language_dfa(spec)
        return automaton.reversed() if mirrored else automaton
    graph = direct_graph(spec)
    return program_dfa(graph.mirrored() if mirrored else graph)


def exact_automaton(spec: Spec) -> "Dfa | None":
    """The automaton that reads only the word; None unless every numerical predicate that matters is periodic."""
    from logic2tf._automata.languages import resolve_predicates

    return resolve_predicates(automaton_of(spec))
