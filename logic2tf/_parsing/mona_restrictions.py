"""What MONA's `where` means, in plain first-order logic.

MONA has three truth values. A formula is undefined where a variable in it breaks its restriction, a connective is
undefined if any operand is, and a quantifier ignores the undefined cases, or is undefined if all are. A word is
accepted only if the formula is true. The reader leaves three kinds of node for this module to remove:

- `given(restriction, formula)`;
- `cases(if_false, if_true)`, a Boolean quantifier, with `exists` or `forall` as data;
- `unbounded(formula)`, a quantifier over all natural numbers, with that and the variable as data.
"""

from collections.abc import Collection, Sequence
from typing import NamedTuple

from logic2tf._base.boolean import FALSE, TRUE, all_of, and_, any_of, connect, constant, not_, or_
from logic2tf._base.budget import Meter
from logic2tf._base.terms import Term, fold, postorder, term
from logic2tf._logic import fo
from logic2tf._logic.fo import Position


class Partial(NamedTuple):
    defined: Term
    value: Term
    """It matters only where the formula is defined."""

    def true(self) -> Term:
        return self.value if self.defined is TRUE else and_(self.defined, self.value)

    def false(self) -> Term:
        return and_(self.defined, not_(self.value))


def _places_past_the_end(name: str, body: Term, unbounded: Collection[str], meter: Meter) -> list[Position]:
    """The first place past the word, and each later one at which an atom on the variable can change."""
    reach, places = 0, []
    for node in postorder([body], lambda node: name in node.free):
        if node.args or name not in node.free:
            continue
        if node.op == "holds":
            reach = max(reach, -node.data[1].offset)
            continue
        own, other = node.data if node.data[0].base == name else reversed(node.data)
        gap = other.offset - own.offset
        if other.base == name:
            continue
        if other.base == "first" or (other.base in unbounded and other.base in body.free):
            places += [Position(other.base, gap), Position(other.base, gap + 1)]
        else:
            reach = max(reach, gap)
    meter.tick(reach)
    return list(dict.fromkeys([*(Position("last", k + 1) for k in range(reach + 1)), *places]))


def _settled(root: Term) -> Term:
    """The formula without the atoms whose value is plain, such as a set's members past the end."""

    def rebuild(node: Term, args: Sequence[Term]) -> Term:
        if node.op in fo.QUANTIFIERS:
            return fo.quantified(node.op, node.data, args[0]) if node.data in args[0].free else args[0]
        if node.op not in ("holds", "less", "equal"):
            return connect(node.op, args) if args else node
        left, right = node.data
        if node.op == "holds":
            return FALSE if right.base == "last" and right.offset > 0 else node
        if left.base != right.base:
            return node
        return constant(left.offset < right.offset if node.op == "less" else left.offset == right.offset)

    return fold([root], rebuild)[root]


def without_restrictions(root: Term, meter: Meter) -> Partial:
    unbounded = {node.data[1] for node in postorder([root]) if node.op == "unbounded"}

    def some_number(name: str, body: Term) -> Term:
        cases = [fo.quantified("exists", name, body)]
        for place in _places_past_the_end(name, body, unbounded, meter):
            outside = fo.comparison("less", Position("last"), place)
            cases.append(and_(outside, fo.substitute(body, name, place, meter)))
        return _settled(any_of(cases))

    def rebuild(node: Term, args: Sequence[Partial]) -> Partial:
        if not args:
            return Partial(TRUE, node)
        first = args[0]
        if node.op == "given":
            return Partial(and_(first.true(), args[1].defined), args[1].value)
        if node.op == "cases":
            defined = or_(*(arg.defined for arg in args))
            if node.data == "exists":
                return Partial(defined, any_of(arg.true() for arg in args))
            return Partial(defined, all_of(not_(arg.false()) for arg in args))
        if node.op == "unbounded":
            op, name = node.data
            value = some_number(name, first.true() if op == "exists" else first.false())
            return Partial(some_number(name, first.defined), value if op == "exists" else not_(value))
        if node.op not in fo.QUANTIFIERS:
            return Partial(all_of(arg.defined for arg in args), term(node.op, *(arg.value for arg in args)))
        if first.defined is TRUE:
            return Partial(TRUE, fo.quantified(node.op, node.data, first.value))
        body = first.true() if node.op == "exists" else not_(first.false())
        return Partial(
            fo.quantified("exists", node.data, first.defined), fo.quantified(node.op, node.data, body)
        )

    return fold([root], rebuild)[root]
