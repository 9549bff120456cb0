"""Sequences and selectors, as terms. Equal ones are one term, so they are computed once and share a head.

| op                               | operands          | data                                   |
|----------------------------------|-------------------|----------------------------------------|
| `input`                          |                   | `indices`, or a way to read the tokens |
| `constant`                       |                   | the atom, after its type's name        |
| `fixed`                          |                   | a constant for each position           |
| `map`                            | sequences         | a key of `OPERATIONS`                  |
| `member`, `item`                 | a sequence        | the constants of a list                |
| `entry`                          | a sequence        | a dictionary's keys and values in turn |
| `aggregate`                      | selector, values  | the default, a constant                |
| `select`                         | keys, queries     | the comparison                         |
| `logic`                          | selectors         | `and`, `or` or `not`                   |
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field

from logic2tf._base import layout
from logic2tf._base.terms import Term, term
from logic2tf._rasp.atoms import TOKEN_READERS, Atom, spell
from logic2tf._rasp.syntax import Place

INPUTS = {name: term("input", data=name) for name in ("indices", *TOKEN_READERS)}
INDICES = INPUTS["indices"]
_PREFIXES = {"minus": "-", "plus": "+", "not": "not "}
_LOOSE, _TIGHT = range(2)


@dataclass
class Origins:
    """Where each term was first made, and what the program calls it."""

    places: dict[Term, Place] = field(default_factory=dict)
    names: dict[Term, str] = field(default_factory=dict)


def constant(value: Atom) -> Term:
    return term("constant", data=(type(value).__name__, value))  # True equals 1, but is another constant


def atom_of(node: Term) -> Atom:
    value: Atom = node.data[1]
    return value


def atoms_of(nodes: Iterable[Term]) -> list[Atom]:
    return [atom_of(node) for node in nodes]


def is_selector(value: object) -> bool:
    return isinstance(value, Term) and value.op in ("select", "logic")


def is_sequence(value: object) -> bool:
    return isinstance(value, Term) and not is_selector(value)


def _layout(node: Term) -> layout.Layout:
    args = [(arg, _TIGHT) for arg in node.args]
    if node.op in ("input", "constant"):
        return _TIGHT, [node.data if node.op == "input" else spell(atom_of(node))]
    if node.op in ("fixed", "member", "item", "entry"):
        items = list(map(spell, atoms_of(node.data)))
        if node.op == "entry":
            table = "{" + ", ".join(map("{}: {}".format, items[::2], items[1::2])) + "}"
        else:
            table = "[" + ", ".join(items) + "]"
        if node.op == "member":
            return _LOOSE, [args[0], " in ", table]
        return _TIGHT, [table, "[", (node.args[0], _LOOSE), "]"] if args else [table]
    if node.op == "select":
        return _TIGHT, ["select(", *layout.infix(0, ", ", node.args, _LOOSE)[1], f", {node.data})"]
    if node.op == "aggregate":
        default = "" if node.data is constant(0) else f", {spell(atom_of(node.data))}"
        return _TIGHT, ["aggregate(", *layout.infix(0, ", ", node.args, _LOOSE)[1], f"{default})"]
    if node.data in _PREFIXES:
        return _LOOSE, [_PREFIXES[node.data], args[0]]
    if len(args) == 1:
        return _TIGHT, [node.data, "(", (node.args[0], _LOOSE), ")"]
    if node.data == "if":
        return _LOOSE, [args[0], " if ", args[1], " else ", args[2]]
    return _LOOSE, [args[0], f" {node.data} ", args[1]]


def describe(node: Term, names: Mapping[Term, str], limit: int) -> str:
    """A term's definition, with the operands that have names called by them."""
    return layout.render(node, _layout, names, limit)
