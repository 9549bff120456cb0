"""LaTeX that needs only amsmath and amssymb, and that MathJax and KaTeX also read."""

import re
import unicodedata
from collections.abc import Iterable

from logic2tf._show.markup import BOLD, CODE, ITALIC, ROMAN, SUB, SUP, events, printable
from logic2tf._show.notation import THIN, Equation
from logic2tf._show.views import equations, reading
from logic2tf._spec import Spec

_LINE_WIDTH = 62
_OPENINGS = {
    ITALIC: r"\mathit{",
    ROMAN: r"\mathrm{",
    BOLD: r"\mathbf{",
    CODE: r"\mathtt{",
    SUB: "_{",
    SUP: "^{",
}
_SYMBOLS = str.maketrans({
    "⊤": r"\top ", "⊥": r"\bot ", "¬": r"\lnot ", "∧": r"\land ", "∨": r"\lor ", "⊕": r"\oplus ", "→": r"\to ",
    "↔": r"\leftrightarrow ", "↦": r"\mapsto ", "∃": r"\exists ", "∀": r"\forall ", "≤": r"\leq ", "≥": r"\geq ",
    "≠": r"\neq ", "−": "-", "·": r"\cdot ", "⌊": r"\lfloor ", "⌋": r"\rfloor ", "∪": r"\cup ", "∩": r"\cap ",
    "∖": r"\setminus ", "∗": "*", "∁": r"\complement ", "Σ": r"\Sigma ", "ε": r"\varepsilon ", "φ": r"\varphi ",
    "∞": r"\infty ",
    "δ": r"\delta ", "{": r"\{", "}": r"\}", "◀": r"{\blacktriangleleft}", "▶": r"{\blacktriangleright}",
    "\ufe0e": "", THIN: r"\,",
})  # fmt: skip
# Names stay in math mode, since the three engines escape differently inside \text.
_ESCAPES = {char: "\\" + char for char in "#$%&_{} "} | {
    "\\": r"{\backslash}", "~": r"{\sim}", "^": r"\hat{\ }", "-": r"\text{-}",
    "'": r"\text{'}", "`": r"\grave{\ }", '"': r'\texttt{"}',
}  # fmt: skip
_ACCENTS = {
    "\u0300": "grave", "\u0301": "acute", "\u0302": "hat", "\u0303": "tilde", "\u0304": "bar",
    "\u0306": "breve", "\u0307": "dot", "\u0308": "ddot", "\u030c": "check",
}  # fmt: skip
_GREEK = "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΥΦΨΩ"
_INFIX_WORD = re.compile(r" (\\mathrm\{mod\}|\\mathbf\{[A-Z]\}\^\{[^}]*\}) ")
_BREAK_BEFORE = frozenset("∧∨⊕→↔∪∩")


def _character(char: str) -> str:
    if char.isascii():
        return char if char.isalnum() else _ESCAPES.get(char, "{" + char + "}")
    if char in _GREEK:
        name = unicodedata.name(char).split()[-1].replace("LAMDA", "LAMBDA")
        return "{\\" + (name.lower() if char.islower() else name.capitalize()) + "}"
    parts = unicodedata.normalize("NFD", char)
    if parts[0].isascii() and parts[0].isalpha() and parts[1:] in _ACCENTS:
        return f"\\{_ACCENTS[parts[1:]]}{{{parts[0]}}}"
    return rf"\langle\mathrm{{U{{+}}{ord(char):04X}}}\rangle "  # pdfLaTeX has no glyph for it


def _math(markup: str, indent: int = 0) -> str:
    """The markup in LaTeX, with a long line broken before its connectives."""
    chunks, sizes, depth = [""], [0], 0
    for event, text, _ in events(markup):
        depth += (event == "open") - (event == "close")
        if event == "symbols":
            for char in text:
                if not depth and char in _BREAK_BEFORE:
                    chunks.append("")
                    sizes.append(0)
                chunks[-1] += char.translate(_SYMBOLS)
                sizes[-1] += char not in (" ", THIN)
        elif event == "name":
            chunks[-1] += "".join(map(_character, text))
            sizes[-1] += len(text)
        else:
            chunks[-1] += _OPENINGS[text] if event == "open" else "}"
    pieces, used = [chunks[0]], indent + sizes[0]
    for chunk, size in zip(chunks[1:], sizes[1:], strict=True):
        used += size + 1
        if used > _LINE_WIDTH:
            pieces.append("\\\\\n  &\\qquad {}")
            used = indent + size + 4
        pieces.append(chunk)
    text = re.sub(r"\\mathit\{([A-Za-z])\}", r"\1", "".join(pieces))
    text = _INFIX_WORD.sub(r" \\mathbin{\1} ", text)
    text = re.sub(r"(\\[A-Za-z]+) (?=[}^_])", r"\1", text)
    return re.sub(r"(?<=[^\s\\]) {2,}", " ", text)


def _rows(lines: Iterable[Equation]) -> str:
    listed = list(lines)
    indent = min(max(len(line.left) - 4 for line in listed), _LINE_WIDTH // 3)
    return " \\\\\n".join(
        f"  {_math(left)} &:= {_math(right, indent)}" if left else f"  &{_math(right)}"
        for left, right, _ in listed
    )


def inline_latex(lines: Iterable[Equation]) -> str:
    """The form that Jupyter wants."""
    return f"$\\displaystyle \\begin{{aligned}}\n{_rows(lines)}\n\\end{{aligned}}$"


def latex(spec: Spec) -> str:
    """An `align*` environment, after a comment that says how to read it."""
    remark = printable(reading(spec)).encode("ascii", "backslashreplace").decode().replace("^", "^ ")
    return f"% {remark}\n\\begin{{align*}}\n{_rows(equations(spec))}\n\\end{{align*}}\n"
