"""Reading words: from text, from Python collections and from NumPy arrays."""

import re
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from logic2tf._base.errors import InputError, Source, note, shorten
from logic2tf._base.files import tidy
from logic2tf._base.vocabulary import QUOTED, Vocabulary, unquote
from logic2tf._base.words import Word, atom_rows, chosen_rows, make_word

EMPTY_WORD = "the word is empty, but a word needs at least one position (an empty set of propositions is {})"
_NAME = re.compile(rf"{QUOTED}|[^\s,]+")
_SET_TOKEN = re.compile(rf"{QUOTED}|[{{}}]|[^\s,{{}}]+")


def _name(token: str) -> str:
    return unquote(token) if len(token) > 1 and token[0] == token[-1] == '"' else token


class WordReader:
    """Reads words over one vocabulary, and notes each doubtful name once."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self.vocabulary = vocabulary
        self._by_characters = all(len(name) == 1 for name in vocabulary.names)
        self._folded = {name.casefold(): name for name in vocabulary.names}
        self._noted: set[str] = set()

    def _note(self, key: str, message: str) -> None:
        if key not in self._noted:
            self._noted.add(key)
            note(message)

    def unknown(self, name: str) -> str | None:
        """Why a name outside the vocabulary is an error; None, and perhaps a note, if it is just ignored."""
        if self.vocabulary.letters:
            return self.vocabulary.complaint(name) + (
                "" if self.vocabulary.declared else " (--alphabet adds letters)"
            )
        if name.casefold() in self._folded:
            self._note(name, f"'{name}' is ignored: it is not '{self._folded[name.casefold()]}'")
        elif self._by_characters and len(name) > 1 and set(name) <= self.vocabulary.index.keys():
            self._note(
                "joined",
                f"'{shorten(name)}' is read as one atom and ignored; leave out all spaces and commas to split it",
            )
        return None

    def _checked(self, token: re.Match[str], source: Source) -> str:
        name = _name(token[0])
        if name not in self.vocabulary.index and (cause := self.unknown(name)):
            raise source.error(cause, token.start())
        return name

    def _sets(self, source: Source, start: int, end: int) -> Iterator[list[str]]:
        inside: list[str] | None = None
        for token in _SET_TOKEN.finditer(source.text, start, end):
            if token[0] == "{" and inside is None:
                inside = []
            elif token[0] == "}" and inside is not None:
                if self.vocabulary.letters and len(set(inside)) != 1:
                    raise source.error("exactly one letter holds at each position", token.start())
                yield inside
                inside = None
            elif token[0] in "{}" or inside is None:
                expected = "'{'" if inside is None else "an atom or '}'"
                raise source.error(f"expected {expected}, but found '{shorten(token[0])}'", token.start())
            else:
                inside.append(self._checked(token, source))
        if inside is not None:
            raise source.error("expected '}', but found the end of the word", end)

    def _characters(self, source: Source, start: int, text: str) -> Word:
        present = set(text)
        strangers = sorted(present - self.vocabulary.index.keys(), key=text.index)
        if strangers and self.vocabulary.letters:
            raise source.error(self.unknown(strangers[0]) or "", start + text.index(strangers[0]))
        if strangers:
            listed = shorten(", ".join(strangers), 30)
            self._note(
                "split",
                f"'{shorten(text, 30)}' is read as one position a character; no atom holds at {listed}",
            )
        zeros, backward = dict.fromkeys(map(ord, present), "0"), text[::-1]
        rows = {char: int(backward.translate(zeros | {ord(char): "1"}), 2) for char in present}
        return Word(self.vocabulary, len(text), rows)

    def text(self, source: Source, start: int = 0, end: int | None = None) -> Word:
        raw = source.text[start:end]
        text, index = raw.strip(), self.vocabulary.index
        start += len(raw) - len(raw.lstrip())
        end = start + len(text)
        if self._by_characters and text and set(text) <= index.keys():
            return self._characters(source, start, text)
        if "{" not in index and "{" in re.sub(QUOTED, "", text):
            return make_word(self.vocabulary, self._sets(source, start, end))
        tokens = list(_NAME.finditer(source.text, start, end))
        if not tokens:
            raise source.error(EMPTY_WORD, start)
        for gap in re.compile(rf"{QUOTED}|(^,|,\s*,)").finditer(text):
            if gap[1]:
                raise source.error(
                    "a position is missing here; write {} where no atom holds", start + gap.end() - 1
                )
        if tokens[0][0] == text and text not in index and not text.startswith('"'):
            if self._by_characters:
                return self._characters(source, start, text)
            if not self.vocabulary.letters:
                self._note(
                    "whole",
                    f"'{shorten(text)}' is read as one position, at which no atom of the formula holds",
                )
        return make_word(self.vocabulary, ([self._checked(token, source)] for token in tokens))

    def _row(self, column: Any, name: str) -> int:
        import numpy as np

        values = np.asarray(column)
        if values.ndim != 1 or (values.dtype != bool and not ((values == 0) | (values == 1)).all()):
            raise InputError(f"the values of '{name}' must be one row of truth values, or of 0s and 1s")
        return int.from_bytes(
            np.packbits(values.astype(bool, order="C"), bitorder="little").tobytes(), "little"
        )

    def _array(self, array: Any) -> Word:
        names = self.vocabulary.names
        if array.ndim == 2 and array.shape[1] == len(names):
            return Word(
                self.vocabulary,
                len(array),
                {name: self._row(array[:, k], name) for k, name in enumerate(names)},
            )
        if array.ndim == 1 and array.dtype.kind in "iu" and self.vocabulary.letters:
            if len(array) and not 0 <= array.min() <= array.max() < len(names):
                raise InputError(f"the array's entries must be indices into {self.vocabulary}")
            return Word(
                self.vocabulary,
                len(array),
                {name: self._row(array == k, name) for k, name in enumerate(names)},
            )
        raise InputError(
            f"an array of shape {array.shape} and type {array.dtype} is no word over {self.vocabulary}: "
            f"give truth values of shape (n, {len(names)})" + ", or n indices" * self.vocabulary.letters
        )

    def _columns(self, columns: Mapping[str, Any]) -> Word:
        lengths = {len(column) for column in columns.values()}
        missing = [name for name in self.vocabulary.names if name not in columns]
        if len(lengths) != 1 or (missing and not self.vocabulary.letters):
            cause = f"'{missing[0]}' has none" if missing else "their lengths differ"
            raise InputError(f"each atom needs a row of the same length, but {cause}")
        return Word(
            self.vocabulary, lengths.pop(), {name: self._row(row, name) for name, row in columns.items()}
        )

    def _positions(self, positions: Iterable[Any]) -> Iterator[list[str]]:
        for position in positions:
            atoms = (
                list(position)
                if isinstance(position, Iterable) and not isinstance(position, str)
                else [position]
            )
            if not all(isinstance(name, str) for name in atoms):
                raise InputError(f"a position is a name or a set of names, not {shorten(repr(position))}")
            yield atoms

    def validated(self, word: Word) -> Word:
        if not len(word):
            raise InputError(EMPTY_WORD)
        rows, covered = atom_rows(word), 0
        for name, row in rows.items():
            if name not in self.vocabulary.index and (cause := self.unknown(name)):
                raise InputError(cause)
            covered |= row
        if self.vocabulary.letters and not covered.bit_count() == sum(
            map(int.bit_count, rows.values())
        ) == len(word):
            raise InputError(f"exactly one letter of {self.vocabulary} must hold at each position")
        return Word(self.vocabulary, len(word), rows, chosen_rows(word))

    def read(self, given: object) -> Word:
        if isinstance(given, str):
            return self.text(Source(tidy(given), "<word>"))
        if isinstance(given, Word):
            return self.validated(given)
        if isinstance(given, Mapping):
            return self.validated(self._columns(given))
        if getattr(getattr(given, "dtype", None), "kind", "O") not in "OU":
            return self.validated(self._array(given))
        if isinstance(given, Iterable) and not isinstance(given, set | frozenset | bytes):
            return self.validated(make_word(self.vocabulary, self._positions(given)))
        raise InputError(
            f"expected a word, as text, a list of positions or an array, not {shorten(repr(given))}"
        )
