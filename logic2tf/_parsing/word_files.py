"""Files of words: one word a line, or a CSV trace with a row for each position."""

import csv
import io
import json
import re
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from logic2tf._base.budget import Meter
from logic2tf._base.errors import InputError, Source, did_you_mean, note, shorten
from logic2tf._base.files import MAX_DATA_BYTES, read_source, stream_lines
from logic2tf._base.words import Word
from logic2tf._parsing.words import WordReader

_DELIMITERS = ",;\t"
_ROWS_ABOVE_HEADER = 100
_VALUES = dict.fromkeys(("1", "true", "yes", "1.0", "1,0", "1.00", "1,00"), "1")
_VALUES |= dict.fromkeys(("0", "false", "no", "0.0", "0,0", "0.00", "0,00"), "0")
_SUMMARY = re.compile(r"(?i)\s*(?:(?:grand |sub-?)?totals?|sum|count|average|mean)\s*:?\s*")


def is_trace(name: str) -> bool:
    return name.lower().endswith((".csv", ".tsv"))


def _rows(source: Source, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that say anything, each with its line number."""
    reader = csv.reader(io.StringIO(source.text), delimiter=delimiter, skipinitialspace=True)
    try:
        for row in reader:
            cells = [cell.strip() for cell in row]
            if any(cells):
                yield reader.line_num, cells
    except csv.Error as error:
        raise InputError(f"{source.name}, row {reader.line_num}: {error}", reader.line_num) from None


def _columns(header: Sequence[str], name: str) -> list[int]:
    exact = [k for k, cell in enumerate(header) if cell == name]
    return exact or [k for k, cell in enumerate(header) if cell.casefold() == name.casefold()]


def _find_header(source: Source, names: Sequence[str]) -> tuple[str, int, list[str]]:
    """The first of the rows that name the most atoms, with the delimiter that makes them do so."""
    folded = {name.casefold() for name in names}
    candidates = [
        (delimiter, line, cells)
        for delimiter in _DELIMITERS
        for line, cells in islice(_rows(source, delimiter), _ROWS_ABOVE_HEADER)
    ]
    if not candidates:
        raise InputError(f"{source.name} is empty: expected a header that names the propositions")
    return max(
        candidates, key=lambda row: (len(folded & {cell.casefold() for cell in row[2]}), -row[1], len(row[2]))
    )


def read_trace(path: Path, reader: WordReader) -> Word:
    source, names = read_source(path, MAX_DATA_BYTES), reader.vocabulary.names
    delimiter, top, header = _find_header(source, names)

    def fail(line: int, cause: str) -> InputError:
        return InputError(f"{source.name}, row {line}: {cause}", line)

    columns = {}
    for name in names:
        found = _columns(header, name)
        if not found or (header[found[0]] != name and header[found[0]] in names):
            raise fail(
                top, f"the header has no column '{name}'{did_you_mean(name, set(header) - set(names))}"
            )
        if len(found) > 1:
            raise fail(top, f"the header has {len(found)} columns '{name}'")
        columns[name] = found[0]
        if header[found[0]] != name:
            note(f"the column '{header[found[0]]}' is read as '{name}'")
    values, length, meter = {name: io.StringIO() for name in names}, 0, Meter("reading the trace")
    for line, cells in _rows(source, delimiter):
        if line <= top or (cells[0].startswith("#") and len(cells) < len(header)):
            continue
        meter.tick()
        length += 1
        if any(cells[len(header) :]) or any(header[len(cells) :]):
            raise fail(line, f"the header has {len(header)} cells, but this row has {len(cells)}")
        if _SUMMARY.fullmatch(cells[0]):
            raise fail(
                line, f"'{cells[0]}' looks like a summary rather than a position; remove or rename the row"
            )
        bits = [_VALUES.get(cells[column].casefold()) for column in columns.values()]
        for (name, column), bit in zip(columns.items(), bits, strict=True):
            if bit is None:
                shown = f"'{shorten(cells[column], 30)}'" if cells[column] else "an empty cell"
                raise fail(line, f"column '{name}' has {shown}; expected 1/0, true/false or yes/no")
            values[name].write(bit)
        if reader.vocabulary.letters and bits.count("1") != 1:
            raise fail(line, "exactly one letter must hold at each position")
    if not length:
        raise fail(top, "no rows follow the header, but a word needs at least one position")
    return Word(
        reader.vocabulary, length, {name: int(text.getvalue()[::-1], 2) for name, text in values.items()}
    )


def _line_word(source: Source, line: re.Match[str], reader: WordReader) -> Word:
    if line[0].startswith('{"word":'):  # a line that `sample` wrote
        try:
            return reader.read(json.loads(line[0])["word"])
        except (ValueError, RecursionError, InputError) as error:
            raise source.error(str(error), line.start()) from None
    return reader.text(source, *line.span())


def read_words(path: Path, reader: WordReader) -> Iterator[list[Word]]:
    """The words of a file, in batches. Blank lines and `#` comments are passed over."""
    if is_trace(path.name):
        yield [read_trace(path, reader)]
        return
    lines = re.compile(r"\S.*" if "#" in reader.vocabulary.index else r"(?m)^[ \t]*+[^\s#].*")
    for source in stream_lines(path):
        batch = []
        try:
            for line in lines.finditer(source.text):
                batch.append(_line_word(source, line, reader))
        except InputError:
            yield batch  # the words before a bad one still get their answers
            raise
        yield batch
