"""Finite automata as files give them: possibly nondeterministic, with missing transitions rejecting."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from logic2tf._budget import Meter
from logic2tf._spec import Spec
from logic2tf._words.vocabulary import quote, spell
from logic2tf._words.words import Word

EPSILON_SYMBOLS = ("<eps>", "<epsilon>", "@0@", "@_EPSILON_SYMBOL_@", "ε")
OTHER_SYMBOLS = ("@_IDENTITY_SYMBOL_@", "@_UNKNOWN_SYMBOL_@")


class Edge(NamedTuple):
    source: int
    target: int
    present: tuple[str, ...]
    """The atoms that must hold: over letters, just one, or none for any letter that is not `absent`."""
    absent: tuple[str, ...] = ()


@dataclass(frozen=True)
class Automaton(Spec):
    """States are numbered from 0, which is the start."""

    kind = "att"
    states: int
    edges: tuple[Edge, ...]
    accepting: frozenset[int]

    @cached_property
    def leaving(self) -> list[list[Edge]]:
        table: list[list[Edge]] = [[] for _ in range(self.states)]
        for edge in self.edges:
            table[edge.source].append(edge)
        return table

    def meaning(self, word: Word) -> tuple[bool, ...]:
        current, meter = {0}, Meter("running the automaton")
        for atoms in word:
            meter.tick()
            current = {
                edge.target
                for state in current
                for edge in self.leaving[state]
                if atoms.issuperset(edge.present) and atoms.isdisjoint(edge.absent)
            }
        return (not current.isdisjoint(self.accepting),)

    def label(self, edge: Edge) -> str:
        if self.vocabulary.letters:
            if not edge.present:
                return OTHER_SYMBOLS[0]
            name = edge.present[0]
            plain = len(name) == 1 and name.isascii() and name.isprintable() and name not in ' "#'
            return quote(name) if name in EPSILON_SYMBOLS else name if plain else spell(name)
        literals = [*map(spell, edge.present), *("!" + spell(name) for name in edge.absent)]
        return f"[{'&'.join(literals)}]"

    def text(self) -> str:
        ordered = (edge for edges in self.leaving for edge in edges)
        lines = [f"{edge.source}\t{edge.target}\t{self.label(edge)}\t{self.label(edge)}" for edge in ordered]
        if self.vocabulary.letters:
            # A letter stays apart from "any other" only while some line names it.
            apart = {name for absent in {edge.absent for edge in self.edges} for name in absent}
            for name in sorted(apart.difference(*(edge.present for edge in self.edges))):
                label = self.label(Edge(0, 0, (name,)))
                lines.append(f"0\t0\t{label}\t{label}\tInfinity")
        finals = [str(state) for state in sorted(self.accepting)]
        if self.leaving[0]:
            return "\n".join([*lines, *finals]) + "\n"
        # The first line names the start, and an infinite weight says that a state does not accept.
        start = finals.pop(0) if 0 in self.accepting else "0\tInfinity"
        return "\n".join([start, *lines, *finals]) + "\n"
