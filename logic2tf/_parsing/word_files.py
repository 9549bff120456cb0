"""Files of words: one word a line, an LTL learner's sample, or a table."""

import json
import re
from collections.abc import Iterator
from itertools import accumulate
from pathlib import Path

from logic2tf._errors import InputError, Source
from logic2tf._files import MAX_DATA_BYTES, read_source, stream_lines
from logic2tf._parsing.words import WordReader
from logic2tf._words.words import Entry, make_word


def is_table(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv"))


def is_trace(name: str) -> bool:
    """Whether a WORD argument names a file."""
    return is_table(name) or name.lower().endswith((".trace", ".tok"))


def _lines(source: Source) -> Iterator[tuple[int, str]]:
    """Each line's offset and text."""
    lines = source.text.removesuffix("\n").split("\n") if source.text else []
    return zip(accumulate((len(line) + 1 for line in lines), initial=0), lines, strict=False)


def _plain_lines(source: Source, reader: WordReader) -> Iterator[Entry]:
    """A word on each line, except blank lines and `#` comments."""
    for start, text in _lines(source):
        if (word := reader.coding.read(text)) is not None:
            yield Entry(word)
            continue
        bare = text.strip()
        is_comment = bare.startswith("#") and "#" not in reader.vocabulary.index
        if is_comment or not (bare or reader.is_characters(text)):
            continue
        if bare.startswith('{"word":'):  # a line that `sample` wrote
            try:
                word = reader.read(json.loads(bare)["word"])
            except (ValueError, RecursionError, InputError) as error:
                raise source.error(str(error), start) from None
        else:
            word = reader.text(source, start, start + len(text))
        yield Entry(word)


def _token_lines(source: Source, reader: WordReader) -> Iterator[Entry]:
    """A `.tok` file. Its labels are in another file, line by line, so no line is passed over."""
    for start, text in _lines(source):
        tokens = text.split()
        if all(token in reader.vocabulary.index for token in tokens):
            yield Entry(make_word(reader.vocabulary, ([token] for token in tokens)))
        else:
            yield Entry(reader.text(source, start, start + len(text)))


class LearnerSample:
    """A `.trace` file. Between lines `---`: accepted words, rejected ones, operators, and the bits' names."""

    def __init__(self, source: Source) -> None:
        self.source = source
        sections: list[list[tuple[int, str]]] = [[]]
        for start, text in _lines(source):
            if re.fullmatch(r"\s*-{3,}\s*", text):
                sections.append([])
            elif text.strip() and not text.lstrip().startswith("#"):
                sections[-1].append((start, text))
        self.names = None
        if len(sections) > 3 and sections[3]:
            listed = [name.strip() for name in sections[3][0][1].split(",")]
            # Some learners have a formula's depth here instead.
            self.names = listed if all(re.fullmatch(r"[^\W\d][\w-]*", name) for name in listed) else None
        labels = (True, False) if len(sections) > 1 else (None,)
        self.rows = [(*line, label) for label, lines in zip(labels, sections, strict=False) for line in lines]
        """Each word's offset, text and label."""

    @staticmethod
    def is_bits(text: str) -> bool:
        return re.fullmatch(r"[\d\s,;:]+", text) is not None

    def entries(self, reader: WordReader) -> Iterator[Entry]:
        for start, text, label in self.rows:
            if self.is_bits(text):
                yield Entry(reader.bits(self.source, start, text, self.names), label=label)
            else:
                yield Entry(reader.text(self.source, start, start + len(text)), label=label)


def read_words(
    path: Path, reader: WordReader, case: str | None = None, activity: str | None = None
) -> Iterator[list[Entry]]:
    """The words of a file, in batches. `case` and `activity` name columns of a table."""
    suffix = path.suffix.lower()
    if is_table(path.name) or case is not None or activity is not None:
        from logic2tf._parsing.tables import read_table

        yield read_table(path, reader, case, activity)
        return
    if suffix == ".trace":
        blocks = iter([LearnerSample(read_source(path, MAX_DATA_BYTES)).entries(reader)])
    else:
        read = _token_lines if suffix == ".tok" else _plain_lines
        blocks = (read(source, reader) for source in stream_lines(path))
    for block in blocks:
        batch: list[Entry] = []
        try:
            batch.extend(block)
        except InputError:
            yield batch  # the words before a bad one still get their answers
            raise
        yield batch


def read_one_entry(path: Path, reader: WordReader) -> Entry:
    entries = [entry for batch in read_words(path, reader) for entry in batch]
    if len(entries) != 1:
        raise InputError(f"{path} holds {len(entries)} words or cases, but exactly one is needed here")
    return entries[0]
