"""Requirements that share no proposition, each with an automaton of its own, where their product is too large."""

import math
from contextlib import suppress
from functools import partial

from logic2tf._automata.dfa import Dfa
from logic2tf._automata.from_program import inputs_of, program_dfa
from logic2tf._automata.graphs import components
from logic2tf._automata.letters import Letters
from logic2tf._automata.walking import Walker
from logic2tf._brasp.normal import at_edge
from logic2tf._budget import OverBudget, attempt, scale
from logic2tf._spec import Spec
from logic2tf._terms.boolean import Atom, all_of, junction
from logic2tf._terms.terms import Term
from logic2tf._translate.sources import automaton_of, direct_graph, needs_automaton
from logic2tf._words import bits

_WORK_FOR_PARTS = 5_000_000
_EDGES_IN_BUDGET = 3_000_000
_EDGES_WORTH_BUILDING = 1_000
_STEPS_LOOKED_AHEAD = 8


def _atoms(term: Term) -> list[Term]:
    return [signal for signal in inputs_of(term) if isinstance(signal, Atom)]


def _independent(conjuncts: list[Term]) -> list[Term]:
    """The conjuncts, with those that share a proposition joined."""
    linked: list[list[int]] = [[] for _ in conjuncts]
    first_reader: dict[Term, int] = {}
    for number, conjunct in enumerate(conjuncts):
        for signal in _atoms(conjunct):
            other = first_reader.setdefault(signal, number)
            linked[number].append(other)
            linked[other].append(number)
    return [all_of(conjuncts[number] for number in group) for group in components(linked)]


def _parts(spec: Spec) -> list[Walker] | None:
    graph = at_edge(direct_graph(spec))
    roots = _independent(junction(graph.root, "and"))
    if len(roots) < 2:
        return None
    letters = Letters(spec.vocabulary, inputs_of(graph.root))
    owned = [bits.from_members(spec.vocabulary.index[str(a.data)] for a in _atoms(root)) for root in roots]
    owned[0] = ~sum(owned[1:])  # also the propositions that none reads
    automata = (program_dfa(graph.with_root(root, graph.at), letters) for root in roots)
    return list(map(Walker, automata, owned))


def _product_edges(automata: list[Dfa]) -> int:
    """About how many edges their product has at least. Independent automata take their steps in all combinations."""
    most, current = 0, [{0} for _ in automata]
    for _ in range(_STEPS_LOOKED_AHEAD):
        targets = [
            [target for state in states for target in automaton.edges[state] if not automaton.is_dead(target)]
            for automaton, states in zip(automata, current, strict=True)
        ]
        most, current = max(most, math.prod(map(len, targets))), list(map(set, targets))
    return most


def automata_of(spec: Spec, whole: bool) -> list[Walker]:
    """Automata whose intersection is the language. `whole` prefers a single one, which released seeds rely on."""
    divisible = not spec.vocabulary.letters and not needs_automaton(spec)
    if divisible and (parts := attempt(_WORK_FOR_PARTS, partial(_parts, spec))):
        limit = _EDGES_IN_BUDGET * scale() if whole else _EDGES_WORTH_BUILDING
        if _product_edges([part.automaton for part in parts]) <= limit:
            with suppress(OverBudget):
                return [Walker(automaton_of(spec))]
        return parts
    return [Walker(automaton_of(spec))]
