"""Drawing words of one length uniformly from a language and from its complement."""

from random import Random

from logic2tf._arithmetic.predicates import Numerical
from logic2tf._automata.dfa import Dfa
from logic2tf._budget import Meter
from logic2tf._solvers import bdd
from logic2tf._solvers.bdd import Bdd
from logic2tf._terms.boolean import Atom, all_of, atom, not_

Positions = list[list[str]]
_MAX_WORK = 20_000_000


class Sampler:
    """The length is fixed, so every numerical predicate has a known value at each position."""

    def __init__(self, automaton: Dfa, length: int) -> None:
        self._automaton = automaton
        self._letters = letters = automaton.letters
        self._meter = Meter("counting the words of that length", _MAX_WORK)
        self._meter.tick(length * len(automaton))
        predicates = [signal for signal in letters.signals if isinstance(signal, Numerical)]
        self._numbers = {
            signal.data: bdd.top(letters.guard(signal))
            for signal in letters.signals
            if isinstance(signal, Atom)
        }
        tables: dict[Bdd, list[list[tuple[Bdd, int, int]]]] = {}
        self._moves = []
        """For each position and state: the guard, the number of letters that meet it, and the target."""
        for i in range(length):
            values = letters.guard(all_of(s if s.data.holds(i, length) else not_(s) for s in predicates))
            if values not in tables:
                tables[values] = [
                    [(g & values, self._size(g & values), q) for q, g in edges.items()]
                    for edges in automaton.edges
                ]
            self._moves.append(tables[values])
        self._counts = {label: self._count(label) for label in (True, False)}

    def _size(self, guard: Bdd) -> int:
        letters = self._letters
        return (
            len(letters.letters_in(guard)) if letters.vocabulary.letters else guard.sat_count(letters.count)
        )

    def _count(self, label: bool) -> list[list[int]]:
        """For each position and state, the number of ways to finish with that label."""
        counts = [[int(accepts == label) for accepts in self._automaton.accepting]]
        for table in reversed(self._moves):
            later = counts[-1]
            counts.append([sum(size * later[target] for _, size, target in moves) for moves in table])
            self._meter.tick(sum(map(len, table)) + sum(count.bit_length() for count in counts[-1]) // 256)
        return counts[::-1]

    def has(self, label: bool) -> bool:
        return self._counts[label][0][0] > 0

    def _position(self, guard: Bdd, rng: Random) -> list[str]:
        letters = self._letters
        if letters.vocabulary.letters:
            return [rng.choice(letters.letters_in(guard))]
        present = []
        for name in letters.vocabulary.names:
            test = letters.guard(atom(name)) if name in self._numbers else None
            holds = (
                rng.random() < 0.5
                if test is None
                else rng.randrange(self._size(guard)) < self._size(guard & test)
            )
            guard = guard if test is None else guard & (test if holds else ~test)
            if holds:
                present.append(name)
        return present

    def draw(self, label: bool, rng: Random) -> Positions:
        state, word, counts = 0, [], self._counts[label]
        meter = Meter("drawing words")
        for i, table in enumerate(self._moves):
            meter.tick(5)
            ticket = rng.randrange(counts[i][state])
            for guard, size, target in table[state]:
                ticket -= size * counts[i + 1][target]
                if ticket < 0:
                    word.append(self._position(guard, rng))
                    state = target
                    break
        return word
