"""Integer arithmetic with Python's meaning, as terms. Nothing here evaluates text."""

import math
import operator
from collections.abc import Callable, Mapping, Sequence
from itertools import pairwise

from logic2tf._base.errors import LimitReached
from logic2tf._base.layout import Layout, Piece, infix, render
from logic2tf._base.terms import Term, fold, term

MAX_BITS = 100_000
MAX_DEPTH = 200
_MAX_PRIME_BITS = 2_048

Function = Callable[[int, int], int]
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    "<": operator.lt, "<=": operator.le, "==": operator.eq, "!=": operator.ne, ">=": operator.ge, ">": operator.gt,
}  # fmt: skip
_LEVELS = {
    "or": 0,
    "and": 1,
    "not": 2,
    "compare": 3,
    "+": 4,
    "-": 4,
    "*": 5,
    "//": 5,
    "%": 5,
    "neg": 6,
    "**": 7,
}
_ATOM = 8


class Undefined(Exception):
    """An operation has no integer result."""


def number(value: int) -> Term:
    return term("number", data=int(value))


def variable(name: str) -> Term:
    return term("variable", data=name, uses=[name])


def compare(left: Term, symbol: str, right: Term) -> Term:
    return term("compare", left, right, data=(symbol,))


def substitute(root: Term, values: Mapping[str, Term]) -> Term:
    def rebuild(node: Term, args: Sequence[Term]) -> Term:
        if node.op == "variable":
            return values.get(node.data, node)
        return term(node.op, *args, data=node.data)

    return fold([root], rebuild)[root]


def _require_size(size: float, limit: int = MAX_BITS) -> None:
    if size > limit:
        raise LimitReached(f"the arithmetic needs a number of more than {limit:,} bits, which is the limit")


def _power(base: int, exponent: int) -> int:
    if exponent < 0:
        raise Undefined("a negative exponent")
    if abs(base) > 1:
        _require_size(exponent)
        _require_size(math.log2(abs(base)) * exponent)
    return int(base**exponent)


def _product(left: int, right: int) -> int:
    _require_size(left.bit_length() + right.bit_length())
    return left * right


def _is_prime(value: int) -> bool:
    from sympy import isprime

    _require_size(value.bit_length(), _MAX_PRIME_BITS)
    return bool(isprime(int(value)))


BINARY: dict[str, Function] = {
    "+": operator.add, "-": operator.sub, "*": _product, "//": operator.floordiv, "%": operator.mod, "**": _power,
}  # fmt: skip
UNARY: dict[str, Callable[[int], int]] = {
    "neg": operator.neg,
    "not": operator.not_,
    "prime": _is_prime,
    "square": lambda value: value >= 0 and math.isqrt(value) ** 2 == value,
}


def _closure(node: Term, args: Sequence[Function]) -> Function:
    data = node.data
    if node.op == "number":
        return lambda i, n: data
    if node.op == "variable":
        return (lambda i, n: i) if data == "i" else (lambda i, n: n)
    if node.op in BINARY:
        binary, (left, right) = BINARY[node.op], args
        return lambda i, n: binary(left(i, n), right(i, n))
    if node.op in UNARY:
        unary, (operand,) = UNARY[node.op], args
        return lambda i, n: unary(operand(i, n))

    def chain(i: int, n: int) -> int:
        pairs = zip(data, pairwise(arg(i, n) for arg in args), strict=True)
        return all(COMPARISONS[symbol](*pair) for symbol, pair in pairs)

    def junction(i: int, n: int) -> int:
        for arg in args:
            value = arg(i, n)
            if bool(value) == (node.op == "or"):
                break
        return value

    return chain if node.op == "compare" else junction


def as_function(body: Term) -> Function:
    """A function of i and n. It raises ZeroDivisionError or Undefined where the body has no value."""
    return fold([body], _closure)[body]


def _layout(node: Term) -> Layout:
    if not node.args:
        text = node.data if node.op == "variable" else _decimal(node.data)
        return _LEVELS["neg"] if text.startswith("-") else _ATOM, [text]
    if node.op in ("prime", "square"):
        return _ATOM, [node.op, "(", (node.args[0], 0), ")"]
    level = _LEVELS[node.op]
    if node.op in ("neg", "not"):
        return level, ["-" if node.op == "neg" else "not ", (node.args[0], level)]
    if node.op in ("and", "or"):
        return infix(level, f" {node.op} ", node.args, level + 1)
    leans_left = node.op not in ("compare", "**")
    pieces: list[Piece] = [(node.args[0], level if leans_left else level + 1)]
    for symbol, arg in zip(node.data or (node.op,), node.args[1:], strict=True):
        pieces += [f" {symbol} ", (arg, level + 1)]
    return level, pieces


def _decimal(value: int) -> str:
    from decimal import Decimal  # `str` refuses integers of more than 4,300 digits

    return str(value) if value.bit_length() < 1000 else format(Decimal(value), "f")


def text(body: Term) -> str:
    return render(body, _layout)
