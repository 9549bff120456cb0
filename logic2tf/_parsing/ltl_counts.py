"""Telling the `count(a) > 1` of a counting formula from the `count(x) & x > 1` of a first-order one."""

import re

_TOKEN = re.compile(r"<?--?>|<?=>|<>|:=|\[[^\]\n]*\]|[<>=!]=|\w+|\S")
_ARITHMETIC = re.compile(r"[<>=!]=|[-+*×·⋅<>=≤≥≠]")
_QUANTIFIER = re.compile(r"[∃∀]|(?<![\w-])(?:exists|forall)(?![\w-])")


def uses_counts(code: str) -> bool:
    """Whether `count(...)`, or a macro made from it, is calculated with or compared.

    In first-order logic these would be formulas, which cannot be, so no text has both readings.
    """
    if not re.search(r"\bcount[ \t]*[(\[]", code) or _QUANTIFIER.search(code):
        return False
    tokens = ["", *_TOKEN.findall(code), "", ""]
    closing, opened = {}, []
    for k, token in enumerate(tokens):
        if token == "(":
            opened.append(k)
        elif token == ")" and opened:
            closing[opened.pop()] = k
    counted, macro = {"count"}, None
    for k, token in enumerate(tokens):
        if tokens[k - 1] == "let":
            macro = token
            counted.discard(token)
        elif token in counted and (token != "count" or tokens[k + 1].startswith(("(", "["))):
            first, last = k, closing.get(k + 1, k)
            while closing.get(first - 1) == last + 1:
                first, last = first - 1, last + 1
            if tokens[k + 1].startswith("[") or any(
                map(_ARITHMETIC.fullmatch, (tokens[first - 1], tokens[last + 1]))
            ):
                return True
            counted.update([macro] if macro else [])
    return False
