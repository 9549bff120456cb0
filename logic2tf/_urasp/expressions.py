"""Expressions as terms: making them, taking them apart and printing them.

A term's `free` says what it reads: `i` and `j` in an ordinary line; `letter`, `i` and `n` in the initial one.
"""

from collections.abc import Iterable, Mapping, Sequence
from fractions import Fraction
from functools import reduce

from logic2tf._base.arithmetic import COMPARISONS
from logic2tf._base.boolean import atom
from logic2tf._base.layout import Layout, infix, render
from logic2tf._base.predicates import Predicate
from logic2tf._base.terms import Term, fold, postorder, term
from logic2tf._brasp.program import signal_name
from logic2tf._urasp.values import OPERATIONS, Undefined, Value, bit_size, is_number, spell_value

FUNCTIONS = {"abs": 1, "min": 2, "max": 2, "prime": 1, "square": 1, "is_number": 1}
"""With the number of operands that each takes."""

_MOST_BITS_FOLDED = 64
_IF, _OR, _AND, _NOT, _COMPARISON, _SUM, _PRODUCT, _SIGN, _POWER, _ATOM = range(10)
_LEFT_TO_RIGHT = {"or": _OR, "and": _AND, "+": _SUM, "-": _SUM} | dict.fromkeys(
    ("*", "/", "//", "%"), _PRODUCT
)


def constant(value: Value) -> Term:
    return term("constant", data=value)


ZERO, ONE = constant(0), constant(1)
LETTER, POSITION, LENGTH = (term(name, uses=[name]) for name in ("letter", "i", "n"))


def holds(name: str) -> Term:
    """`Q_name(i)`, in the initial line."""
    return term("holds", data=name, uses=["letter"])


def numerical_test(predicate: Predicate) -> Term:
    return term("predicate_holds", data=predicate, uses=["i", "n"])


def read(name: str, index: str = "i") -> Term:
    """An earlier line at i or j."""
    return term("read", data=(name, index), uses=[index])


def make(op: str, *args: Term) -> Term:
    """An operation, worked out if its operands are constants and the result is short."""
    if op == "if" and args[1].op == "constant" and is_number(args[1].data):
        return args[0] if args[1].data else args[2]
    if all(arg.op == "constant" for arg in args):
        value = OPERATIONS[op](*(arg.data for arg in args))
        if bit_size(value) <= _MOST_BITS_FOLDED if is_number(value) else not isinstance(value, Undefined):
            return constant(value)
    return term(op, *args)


def chain(op: str, parts: Iterable[Term]) -> Term:
    return reduce(lambda left, right: make(op, left, right), parts)


def choose(condition: Term, then: Term, otherwise: Term) -> Term:
    return then if then is otherwise else make("if", then, condition, otherwise)


def product(*factors: Term) -> Term:
    """For factors that are numbers."""
    return (
        ZERO if ZERO in factors else chain("*", [factor for factor in factors if factor is not ONE] or [ONE])
    )


def total(summands: Iterable[Term]) -> Term:
    return chain("+", [summand for summand in summands if summand is not ZERO] or [ZERO])


def is_mixed(node: Term) -> bool:
    """Whether a term reads both positions."""
    return "j" in node.free and "i" in node.free


def one_sided_parts(root: Term, index: str) -> list[Term]:
    """The largest subterms that read only i, or only j."""
    return [node for node in postorder([root], is_mixed) if node.free == {index}]


def substitute(root: Term, images: Mapping[Term, Term]) -> Term:
    def rebuild(node: Term, args: Sequence[Term]) -> Term:
        return make(node.op, *args) if args else images.get(node, node)

    return fold([root], rebuild, lambda node: node not in images)[root]


def read_at_i(root: Term) -> Term:
    return substitute(root, {node: read(node.data[0]) for node in postorder([root]) if node.op == "read"})


def printed_size(roots: Sequence[Term]) -> int:
    """The number of operations in the text, where a shared subterm is repeated."""
    sizes: dict[Term, int] = fold(roots, lambda _, below: min(1 + sum(below), 2**62))
    return sum(sizes[root] for root in roots)


def _leaf_layout(node: Term) -> Layout:
    match node.op:
        case "constant":
            written = spell_value(node.data)
            divides = isinstance(node.data, Fraction | Undefined)
            return _PRODUCT if divides else _SIGN if written[0] == "-" else _ATOM, [written]
        case "read":
            return _ATOM, ["{}({})".format(*node.data)]
        case "holds":
            return _ATOM, [f"{signal_name(atom(node.data))}(i)"]
        case "predicate_holds":
            return _ATOM, [f"{node.data.name}(i)"]
    return _ATOM, [node.op]


def _layout(node: Term) -> Layout:
    op, args = node.op, node.args
    if not args:
        return _leaf_layout(node)
    if op in FUNCTIONS or op == "tuple":
        return _ATOM, ["(" if op == "tuple" else f"{op}(", *infix(_ATOM, ", ", args, _IF)[1], ")"]
    if op in COMPARISONS:
        return infix(_COMPARISON, f" {op} ", args, _SUM)
    match op:
        case "index":
            return _ATOM, [(args[0], _ATOM), "[", (args[1], _IF), "]"]
        case "if":
            return _IF, [(args[0], _OR), " if ", (args[1], _OR), " else ", (args[2], _IF)]
        case "not":
            return _NOT, ["not ", (args[0], _NOT)]
        case "neg":
            return _SIGN, ["-", (args[0], _POWER)]
        case "**":
            return _POWER, [(args[0], _ATOM), " ** ", (args[1], _SIGN)]
    level = _LEFT_TO_RIGHT[op]
    return level, [(args[0], level), f" {op} ", (args[1], level + 1)]


def expression_text(expression: Term, limit: int | None = None) -> str:
    return render(expression, _layout, limit=limit)
