"""Linear temporal logic with past and future operators, on finite words.

A formula is a term over atoms, numerical predicates, `first`, `last`, the connectives and the operators
below. A binary operator's data says whether it is strict. A window, such as `F[2,5] a`, is one node whose
operator is in `WINDOWS` and whose data is a `Window`.
"""

import re
from bisect import bisect_left
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

from logic2tf._base import layout
from logic2tf._base.boolean import is_connective, truth
from logic2tf._base.budget import Meter
from logic2tf._base.names import Namer
from logic2tf._base.predicates import Predicate, predicates_in
from logic2tf._base.spec import Spec, input_values
from logic2tf._base.terms import Term, fold, postorder, term
from logic2tf._base.vocabulary import quote
from logic2tf._base.words import Word

# Each windowed operator, with the operator that it restricts.
WINDOWS = {"F[]": "F", "G[]": "G", "U[]": "U", "O[]": "O", "H[]": "H", "S[]": "S"}
FUTURE = frozenset({"X", "wX", "F", "G", "U", "W", "R", "M", "F[]", "G[]", "U[]"})
PAST = frozenset({"Y", "Z", "O", "H", "S", "T", "O[]", "H[]", "S[]"})
FIRST, LAST = term("first"), term("last")

_NEEDS_QUOTES = re.compile(
    r"[FGX]\D.*|[FGXYOHZ]+[a-z]\d*|[a-z]\d*[UWRMST][a-z]\d*|[FGXYZOHUWRMST]|wX|WX|WY|(?i:true|false)"
    r"|not|and|or|xor|first|last|let|at|alphabet|props|dialect|predicate|exists|forall"
)


@dataclass(frozen=True)
class Window:
    """The positions from `low` to `high` steps away, both included, as far as they lie in the word."""

    low: int
    high: int


def window(op: str, low: int, high: int, *operands: Term) -> Term:
    """`op[low,high]` on its operands, for op among F G O H (one operand) and U S (two).

    `a U[l,u] b` has b at some j with l <= j-i <= u, and a from i up to before j. So `X[k]` is `F[k,k]`,
    `Y[k]` is `O[k,k]`, and k weak steps are `G[k,k]` or `H[k,k]`.
    """
    if f"{op}[]" not in WINDOWS or not 0 <= low <= high or len(operands) != (2 if op in "US" else 1):
        raise ValueError(f"{op}[{low},{high}] on {len(operands)} operands is no window")
    return term(f"{op}[]", *operands, data=Window(low, high))


def _window_row(node: Term, rows: Sequence[Sequence[bool]], n: int) -> list[bool]:
    """A window's row, in a time that does not depend on its size."""
    step = 1 if node.op in FUTURE else -1  # the past is the future of the reversed word
    universal = WINDOWS[node.op] in ("G", "H")  # these hold unless the operand fails in the window
    goals = [j for j, value in enumerate(rows[-1][::step]) if value != universal]
    breaks = [j for j, value in enumerate(rows[0][::step]) if not value] if len(rows) == 2 else []

    def nearest(positions: list[int], start: int) -> int:
        index = bisect_left(positions, start)
        return positions[index] if index < len(positions) else n

    found = [
        nearest(goals, i + node.data.low) <= min(i + node.data.high, nearest(breaks, i), n - 1)
        for i in range(n)
    ]
    return [value != universal for value in found[::step]]


def _until(hold: Sequence[bool], goal: Sequence[bool], positions: range, otherwise: bool) -> bool:
    """Whether `goal` comes among `positions` with `hold` before it; `otherwise` if `hold` just lasts."""
    for position in positions:
        if goal[position]:
            return True
        if not hold[position]:
            return False
    return otherwise


def _temporal_row(node: Term, rows: Sequence[Sequence[bool]], n: int) -> list[bool]:
    def outward(i: int, strict: bool) -> range:
        return range(i + strict, n) if node.op in FUTURE else range(i - strict, -1, -1)

    match node.op:
        case "X" | "Y":
            return [any(rows[0][j] for j in outward(i, True)[:1]) for i in range(n)]
        case "wX" | "Z":
            return [all(rows[0][j] for j in outward(i, True)[:1]) for i in range(n)]
        case "F" | "O":
            return [any(rows[0][j] for j in outward(i, False)) for i in range(n)]
        case "G" | "H":
            return [all(rows[0][j] for j in outward(i, False)) for i in range(n)]
        case "U" | "S" | "W":
            return [_until(rows[0], rows[1], outward(i, node.data), node.op == "W") for i in range(n)]
    both = [left and right for left, right in zip(rows[0], rows[1], strict=True)]
    return [_until(rows[1], both, outward(i, node.data), node.op != "M") for i in range(n)]


@dataclass(frozen=True)
class Ltl(Spec):
    kind = "ltl"
    root: Term

    @cached_property
    def predicates(self) -> tuple[Predicate, ...]:
        return predicates_in(postorder([self.root]))

    def meaning(self, word: Word) -> tuple[bool, ...]:
        n, meter = len(word), Meter("evaluating the formula")

        def row(node: Term, rows: Sequence[Sequence[bool]]) -> Sequence[bool]:
            meter.tick(n)
            if node.op in ("atom", "predicate"):
                return input_values(node, word)
            if node is FIRST or node is LAST:
                return [i == (0 if node is FIRST else n - 1) for i in range(n)]
            if is_connective(node):
                return [truth(node.op, [operand[i] for operand in rows]) for i in range(n)]
            return (_window_row if node.op in WINDOWS else _temporal_row)(node, rows, n)

        return self.read(fold([self.root], row)[self.root])

    def text(self) -> str:
        namer = Namer([*self.vocabulary.names, *(predicate.name for predicate in self.predicates)])
        names = {node: namer.fresh(f"s{k}") for k, node in enumerate(layout.shared_subterms(self.root), 1)}
        macros = [f"let {name} := {layout.render(node, _file_layout, names)}" for node, name in names.items()]
        body = layout.render(self.root, _file_layout, names)
        return "\n".join([*self.header(), f"at {self.at}", *macros, body]) + "\n"


def spell_atom(name: str) -> str:
    plain = re.fullmatch(r"[^\W\d]\w*(?:-\w+)*", name) and not _NEEDS_QUOTES.fullmatch(name)
    return name if plain else quote(name)


def operator_symbol(node: Term) -> str:
    """The operator's spelling that means the same in every dialect."""
    if node.op in WINDOWS:
        return f"{WINDOWS[node.op]}[{node.data.low},{node.data.high}]"
    if len(node.args) == 1:
        return "X[!]" if node.op == "X" else node.op
    return f"{node.op}[{'>' if node.op in FUTURE else '<'}{'' if node.data else '='}]"


def _file_layout(node: Term) -> layout.Layout:
    if is_connective(node):
        return layout.connective_layout(node)
    if node.op == "atom":
        return layout.ATOM, [spell_atom(node.data)]
    if not node.args:
        return layout.ATOM, [node.data.name if node.op == "predicate" else node.op]
    if len(node.args) == 2:
        return layout.infix(layout.TEMPORAL, f" {operator_symbol(node)} ", node.args, layout.UNARY)
    return _prefix(operator_symbol(node), node.args[0])


def _prefix(symbol: str, operand: Term) -> layout.Layout:
    return layout.UNARY, [symbol if len(operand.args) > 1 else f"{symbol} ", (operand, layout.UNARY)]


def describe(node: Term, names: Mapping[Term, str] | None = None, limit: int = 100) -> str:
    """A subformula on one line, for comments and messages."""

    def readable(node: Term) -> layout.Layout:
        return _prefix("X", node.args[0]) if node.op == "X" else _file_layout(node)

    return layout.render(node, readable, names, limit)
