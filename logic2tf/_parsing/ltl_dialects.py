"""What sets each dialect of LTL apart."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from logic2tf._logic.ltl import LAST
from logic2tf._parsing.header import Context
from logic2tf._terms.boolean import FALSE, TRUE
from logic2tf._terms.terms import Term

Level = tuple[tuple[str, ...], str]
"""Binary operators that bind equally tightly, and the side to which a chain of them groups."""

TEMPORAL = ("U", "W", "R", "M", "S", "T")
_OR_TO_AND: tuple[Level, ...] = ((("or",), "left"), (("xor",), "left"), (("and",), "left"))
_ARROWS: tuple[Level, ...] = ((("iff",), "left"), (("implies",), "right"))
_CONSTANTS = {"tt": TRUE, "ff": FALSE, "LAST": LAST}


class Dialect(NamedTuple):
    levels: tuple[Level, ...] = (*_ARROWS, *_OR_TO_AND, (TEMPORAL, "right"))
    """From the loosest to the tightest."""
    strict: bool = False
    weak_next: bool = False
    glued: str = r"[FGX]+$"
    """Matches the operator letters at the start of an undeclared name."""
    constants: Mapping[str, Term] = MappingProxyType({})
    """Names that are constants unless they are declared."""
    foreign_atoms: tuple[str, ...] = ()
    """Our constants that the tool takes for atoms."""
    name_quote: str = ""
    """What opens a quoted name, besides a double quote."""
    numerals_are_names: bool = False
    capitals_are_operators: bool = False
    notes_glued_names: bool = True
    windows_are_chains: bool = False
    """Whether `F[l:u]` abbreviates a chain of `X`."""
    iff_chain_is_disputed: bool = False
    tighter_takes_the_rest: bool = False
    """Whether the tool's parser, unlike its manual, lets a tighter operator take the rest of the chain."""


LTL_DIALECTS = {
    "strict": Dialect(strict=True, glued=r"[FGX]+$|[FGXYOH]+(?=[a-z][0-9]*$)"),
    # LTLf2DFA reads `a <-> b <-> c` as "all three are equal".
    "ltlf": Dialect(constants=_CONSTANTS, iff_chain_is_disputed=True),
    "spot": Dialect(
        levels=((("iff", "implies"), "right"), *_OR_TO_AND, (TEMPORAL, "right")),
        weak_next=True,
        glued=r"[FGX]+$|(?:[FGX](?![0-9-]|(?<=F)(?i:alse)$))+",
        foreign_atoms=("first", "last"),
        numerals_are_names=True,
        notes_glued_names=False,
        windows_are_chains=True,
    ),
    "black": Dialect(
        levels=(*_OR_TO_AND, (("iff", "implies"), "left"), (TEMPORAL, "left")),
        glued="",
        foreign_atoms=("first", "last", "true", "false", "TRUE", "FALSE"),
        name_quote="{",
        tighter_takes_the_rest=True,
    ),
    "lydia": Dialect(
        levels=(*_ARROWS, (("U", "W", "S"), "left"), (("R", "M", "T"), "left"), *_OR_TO_AND),
        weak_next=True,
        # `end` holds only past the last position, where no formula is read.
        constants=_CONSTANTS | {"end": FALSE},
        foreign_atoms=("first",),
        name_quote="'",
        capitals_are_operators=True,
    ),
}


def dialect_of(context: Context) -> Dialect:
    """A dialect of another language, such as `textbook`, leaves LTL as it is by default."""
    return LTL_DIALECTS.get(context.dialect or "", LTL_DIALECTS["strict"])
