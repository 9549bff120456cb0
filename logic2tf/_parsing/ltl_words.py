"""LTL's operators that are spelt as words, and telling `eventually(ack)` from the first-order `ack(x)`."""

import re
import unicodedata

from logic2tf._errors import note
from logic2tf._parsing.header import Context
from logic2tf._words.vocabulary import QUOTED

# The words in capitals are BLACK's.
PREFIX_WORDS = {"always": "G", "eventually": "F", "next": "X", "once": "O", "historically": "H", "NOT": "not"}
INFIX_WORDS = {
    "until": "U", "since": "S", "V": "R", "implies": "implies", "iff": "iff",
    "AND": "and", "OR": "or", "THEN": "implies", "IFF": "iff",
}  # fmt: skip

_RESERVED = re.compile(r"[FGX]+|[YZOHUWRMST]|wX|WX|WY|not|and|or|xor")
_OPERATORS_BY_DIALECT = {"black": "NOT", "lydia": r"\w*[FGXURV]"}
_LIKE_AN_OPERATOR = (
    r"[FGXYZOH]+|(?i:always|eventually|next|once|historically|globally|finally|previous(?:ly)?|yesterday|not)"
)
_APPLIED = re.compile(r"(?<![\w-])([\w-]++)(?=[ \t]*\()")
_OPERAND_THEN_WORD = re.compile(
    rf"(\)|[⊤⊥}}']|(?<![\w-])(?!(?:not|and|or|xor)\s)[\w-]++\s)\s*+(?:{'|'.join(INFIX_WORDS)})(?![\w-])"
)


def applies_a_name(context: Context) -> bool:
    """Whether a formula has a name before a bracket that is no operator or macro, which makes it first-order."""
    code = re.sub(rf"{QUOTED}|#.*", lambda match: "q" if match[0][0] == '"' else "", context.body)
    code = _OPERAND_THEN_WORD.sub(r"\1 ; ", code)
    declared = {*context.vocabulary.names, *context.predicates}
    macros = set(re.findall(r"\blet[ \t]+([\w-]+)", code))

    def is_operator(name: str) -> bool:
        if name in macros or _RESERVED.fullmatch(name):
            return True
        in_dialect = re.fullmatch(_OPERATORS_BY_DIALECT.get(context.dialect or "", ""), name)
        return name not in declared and bool(in_dialect or (name in PREFIX_WORDS and name.islower()))

    names = [name for name in _APPLIED.findall(code) if not is_operator(name)]
    # NFKC turns the bold and italic letters of a typeset paper into plain ones.
    if names and all(
        name not in declared and re.fullmatch(_LIKE_AN_OPERATOR, unicodedata.normalize("NFKC", name))
        for name in names
    ):
        note(
            f"'{names[0]}(...)' is read as a first-order test of a position; "
            "LTL's operators are F, G, X, Y, O, H, or always, eventually, next, once, historically"
        )
    return bool(names)
