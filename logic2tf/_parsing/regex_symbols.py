"""The symbols of textbook regular expressions, and the notes on text that only may be a letter."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import chain

from logic2tf._parsing.engine import Token, offset_of, retyped
from logic2tf._parsing.header import Context
from logic2tf._parsing.macros import Notes
from logic2tf._words.vocabulary import quote

# Each symbol with its plain spelling. A declared letter is never a symbol.
_SYMBOLS = {
    "∅": "[]", "Σ": ".", "ε": "()", "ϵ": "()", "λ": "()", "·": " ",
    "\N{UNION}": "|", "\N{DIVIDES}": "|", "∩": "&", "\N{ASTERISK OPERATOR}": "*",
}  # fmt: skip
_ONLY_IN_TEXTBOOK = {
    **dict.fromkeys("Λɛ𝜀𝜖𝜆", "()"), **dict.fromkeys("∘◦⋅∙•", " "), **dict.fromkeys("Ø⌀", "[]"),
    "∑": ".", "\N{LOGICAL OR}": "|", "∧": "&", "⋆": "*", "⁺": "{1,}",
}  # fmt: skip
_TERMINALS = {"|": "VBAR", "&": "AMPERSAND", " ": "_TIMES", "*": "REPEAT", "{1,}": "REPEAT"}
_STARTS_OPERAND = frozenset({"LETTERS", "QUOTED", "ESCAPED", "CLASS", "ANY", "LPAR", "COMPLEMENT"})
_NAMED_CONSTANTS = re.compile(r"(?i)eps|epsilon|lambda|sigma|empty|emptyset")
PLUS_AS_UNION = "--dialect textbook reads '+' as union"


class Symbols:
    """Cuts runs of text into letters and symbols, and remembers how each symbol was read."""

    def __init__(self, context: Context, notes: Notes) -> None:
        self.context, self.notes = context, notes
        self.textbook = context.dialect == "textbook"
        known = _SYMBOLS | _ONLY_IN_TEXTBOOK if self.textbook else _SYMBOLS
        self.meanings = {char: plain for char, plain in known.items() if char not in context.vocabulary.index}
        declared = sorted(context.vocabulary.names, key=len, reverse=True)
        self.one_letter = re.compile("|".join([*map(re.escape, declared), "."]))
        self.plain: dict[int, str] = {}
        """The plain spelling of the symbol at each offset."""
        self.bare: list[int] = []
        """The offsets of the letters that have no quotes."""
        self.code: list[range] = []
        """Where the tokens are. All else is space and comments."""
        self.has_union = False
        self.plus_is_infix: list[bool] = []

    def spelling(self, token: Token) -> str:
        return self.plain.get(offset_of(token), str(token))

    def tokens(self, lexed: Iterator[Token]) -> Iterator[Token]:
        plus = None  # held back, since its meaning depends on what follows
        for token in self._split(lexed):
            if plus is not None:
                yield self._plus(plus, token.type in _STARTS_OPERAND)
            plus = token if token.type == "REPEAT" and token == "+" else None
            self.has_union |= token.type == "VBAR"
            if plus is None:
                yield token
        if plus is not None:
            yield self._plus(plus, infix=False)

    def _plus(self, token: Token, infix: bool) -> Token:
        self.plus_is_infix.append(infix)
        if not self.textbook:
            return token
        self.plain[offset_of(token)] = "|" if infix else "{1,}"
        if not infix:
            self.notes.once("plus", "a '+' with no operand after it is read as 'one or more', not as union")
        return retyped(token, "VBAR") if infix else token

    def _split(self, lexed: Iterator[Token]) -> Iterator[Token]:
        previous = ""
        for token in lexed:
            self._doubt_comment(token)
            self.code.append(range(offset_of(token), offset_of(token) + len(token)))
            if token.type != "LETTERS":
                if token.type == "ANY" and self.textbook:
                    self.notes.once(
                        "dot", "'.' is read as any letter; for concatenation write '·' or nothing"
                    )
                previous = ""
                yield token
                continue
            self._doubt_words(previous, token)
            previous = token
            for found in self.one_letter.finditer(token):
                plain = self.meanings.get(found[0])
                if plain is not None:
                    self.plain[offset_of(token) + found.start()] = plain
                yield retyped(token, _TERMINALS.get(plain or "", "LETTERS"), *found.span())

    def _doubt_comment(self, token: Token) -> None:
        if self.context.body.startswith("#", token.end_pos):
            self.notes.once("comment", "'#' starts a comment; for the letter write \\#")

    def _doubt_words(self, previous: str, run: str) -> None:
        if self.context.vocabulary.declared:
            return
        words = "".join(" " if char in self.meanings else char for char in run).split(" ")
        spaced = len(previous) > 1 and len(words[0]) > 1 and previous[-1] not in self.meanings
        doubtful = words[0] if spaced else next(filter(_NAMED_CONSTANTS.fullmatch, words), None)
        if doubtful is not None:
            advice = "quote or declare longer letters"
            advice += "" if spaced else ", or write ε, ∅ or Σ"
            self.notes.once("letters", f"each character of '{doubtful}' is read as a letter; {advice}")

    def doubt_letter(self, letter: str, offset: int, in_class: bool) -> None:
        """Note an undeclared letter without quotes that is an operator in some other notation."""
        if self.context.vocabulary.declared:
            return
        self.bare.append(offset)
        body = self.context.body
        before, after = body[max(offset - 1, 0) : offset], body[offset + 1 : offset + 2]
        if in_class:
            inner_hyphen = letter == "-" and before not in "[^" and after != "]"
            doubtful = inner_hyphen or letter in ",|" or letter in self.meanings
        else:
            sign = not letter.isascii() and unicodedata.category(letter) in ("Sm", "No", "Lm")
            spaced = letter in "U-/" and before == after == " "
            doubtful = sign or spaced or letter in ",'" or letter in _ONLY_IN_TEXTBOOK
        if doubtful:
            hint = ", or give --dialect textbook" if letter in _ONLY_IN_TEXTBOOK and not in_class else ""
            self.notes.once(
                "symbol", f"'{letter}' is read as a letter; quote or declare it if it is one{hint}"
            )

    def doubt_plus(self) -> None:
        if self.plus_is_infix and all(self.plus_is_infix) and not (self.textbook or self.has_union):
            self.notes.once("plus", f"'+' is read as 'one or more'; {PLUS_AS_UNION}")

    def written(self, names: tuple[str, ...]) -> str:
        """The expression without comments, respelt where these names or the default dialect would change it."""
        body, long = self.context.body, tuple(name for name in names if len(name) > 1)
        chars = [char if char.isspace() else " " for char in body]
        for offset in chain(*self.code):
            chars[offset] = body[offset]
        for offset, plain in self.plain.items():
            if body[offset] not in _SYMBOLS or body.startswith(names, offset):
                chars[offset] = plain
        for offset in self.bare:
            if body.startswith(long, offset):
                chars[offset] = quote(body[offset])
        return "".join(chars).strip()
