"""The automaton of a first-order formula: products for connectives, projection for quantifiers.

Each variable has a track of bits beside the word, and stands for the first position marked on it.
"""

from collections.abc import Sequence

from logic2tf._automata import dfa
from logic2tf._automata.dfa import Dfa, Moves
from logic2tf._automata.letters import MARKER, Letters
from logic2tf._base.bdd import Bdd
from logic2tf._base.boolean import is_connective
from logic2tf._base.terms import Term, fold
from logic2tf._logic.fo import Position

_WAITING, _YES, _NO = "waiting", "yes", "no"
_HELPER = "."


class _Builder:
    def __init__(self, letters: Letters) -> None:
        self.letters = letters
        self.tracks: dict[str, Bdd] = {"first": letters.true}

    def track(self, variable: str) -> Bdd:
        if variable not in self.tracks:
            (self.tracks[variable],) = self.letters.bdds.variables(1)
        return self.tracks[variable]

    def at_mark(self, variable: str, test: Bdd, then: bool | None = None) -> Dfa:
        """The marked position passes a test. With `then` false, it must also end the word."""
        mark = self.track(variable)
        edges = [
            {0: ~mark, 1: mark & test, 2: mark & ~test},
            {2 if then is False else 1: self.letters.true},
            {2: self.letters.true},
        ]
        return dfa.explore(
            self.letters,
            0,
            lambda q: [(guard, target) for target, guard in edges[q].items()],
            lambda q: q == 1,
        )

    def compare(self, op: str, left: Position, right: Position) -> Dfa:
        gap = left.offset - right.offset

        def verdict(distance: int) -> str:
            return _YES if (gap < distance if op == "less" else gap == distance) else _NO

        if left.base == right.base:
            return dfa.connect(self.letters, "true" if verdict(0) == _YES else "false", [])
        x, y = self.track(left.base), self.track(right.base)

        def moves(state: str | int) -> Moves[str | int]:
            """A number is the distance from `left` to `right` if the missing mark comes next."""
            if state == _WAITING:
                return [(~x & ~y, state), (x & y, verdict(0)), (x & ~y, 1), (~x & y, -1)]
            if isinstance(state, str):
                return [(self.letters.true, state)]
            missing, step = (y, 1) if state > 0 else (x, -1)
            return [
                (missing, verdict(state)),
                (~missing, state if state * step > gap * step else state + step),
            ]

        start: str | int = _WAITING
        return dfa.explore(self.letters, start, moves, lambda state: state == _YES)

    def exists(self, variable: str, body: Dfa, is_last: bool = False) -> Dfa:
        marked = self.at_mark(variable, self.letters.true, False if is_last else None)
        return dfa.project(dfa.connect(self.letters, "and", [marked, body]), self.track(variable))

    def atom(self, node: Term) -> Dfa:
        left, right = node.data
        if node.op != "holds":
            result, bases = self.compare(node.op, left, right), (left.base, right.base)
        elif right.offset:
            there = [
                self.compare("equal", Position(_HELPER), right),
                self.at_mark(_HELPER, self.letters.guard(left)),
            ]
            result, bases = self.exists(_HELPER, dfa.connect(self.letters, "and", there)), (right.base,) * 2
        else:
            result, bases = self.at_mark(right.base, self.letters.guard(left)), (right.base,) * 2
        return self.exists("last", result, is_last=True) if "last" in bases else result

    def build(self, node: Term, args: Sequence[Dfa]) -> Dfa:
        if is_connective(node):
            return dfa.connect(self.letters, node.op, args)
        if node.op == "exists":
            return self.exists(node.data, args[0])
        return self.exists(node.data, args[0].complement()).complement() if args else self.atom(node)


def fo_dfa(formula: Term, letters: Letters) -> Dfa:
    """`letters` must know the formula's signals, and `MARKER` if it has a free variable."""
    builder = _Builder(letters)
    for variable in formula.free:
        builder.tracks[variable] = letters.guard(MARKER)
    return fold([formula], builder.build)[formula]
