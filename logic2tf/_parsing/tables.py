"""CSV files with a row for each position: traces, and event logs with a word for each case."""

import csv
import io
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import datetime
from itertools import islice
from pathlib import Path

from logic2tf._budget import Meter
from logic2tf._errors import InputError, Source, did_you_mean, note, shorten
from logic2tf._files import MAX_DATA_BYTES, read_source, tidy
from logic2tf._parsing.columns import ROLES, fold, role_column, role_columns
from logic2tf._parsing.words import WordReader
from logic2tf._words import bits
from logic2tf._words.vocabulary import Vocabulary
from logic2tf._words.words import Entry, Word

_DELIMITERS = ",;\t|"
_ROWS_ABOVE_HEADER = 100
_VALUES = dict.fromkeys(("1", "true", "yes", "1.0", "1,0", "1.00", "1,00"), True)
_VALUES |= dict.fromkeys(("0", "false", "no", "0.0", "0,0", "0.00", "0,00"), False)
_SUMMARY = re.compile(r"(?i)\s*(?:(?:grand |sub-?)?totals?|sum|count|average|mean)\s*:?\s*")
_LIKE_A_CASE = re.compile(r"(?:trace|run|session|episode|sequence)id|trace|case(?:no|nr|number|key|name)")


def _error(source: Source, line: int, cause: str) -> InputError:
    return InputError(f"{source.name}, row {line}: {cause}", line)


def _tidied(cell: str) -> str:
    if cell.isascii():
        return cell.strip()
    # Curly quotes around a cell were straight ones before a word processor saw them.
    return tidy(re.sub(r"^\s*[“„](.*)[”“]\s*$", r"\1", cell)).strip()


def _rows(source: Source, delimiter: str) -> Iterator[tuple[int, list[str]]]:
    """The rows that say anything, each with the line on which it starts."""
    taken: list[str] = []

    def lines() -> Iterator[str]:
        text = source.text.removeprefix("\ufeff").rstrip("\x1a").replace("\r\r\n", "\n")
        for line in io.StringIO(text, newline=None):
            taken.append(line)
            yield line

    csv.field_size_limit(max(csv.field_size_limit(), MAX_DATA_BYTES))
    number = 1
    try:
        for row in csv.reader(lines(), delimiter=delimiter, skipinitialspace=True):
            if len(taken) > 1:  # a stray quote would swallow the rows after it, so these lines must be exact
                next(csv.reader(taken, delimiter=delimiter, skipinitialspace=True, strict=True))
            cells = list(map(str.strip if source.text.isascii() else _tidied, row))
            if any(cells):
                yield number, cells
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        raise _error(source, number, f"a quote opens here and is not properly closed ({error})") from None


def _find_header(source: Source, expected: Sequence[str]) -> tuple[str, int, list[str]]:
    """The first of the rows with the most expected headings, with the delimiter that gives it them."""
    folded = {name.casefold() for name in expected}
    roles = {fold(heading) for role in ("case", "activity") for heading in ROLES[role]}
    candidates, faults = [], []
    for delimiter in _DELIMITERS:
        try:
            for line, cells in islice(_rows(source, delimiter), _ROWS_ABOVE_HEADER):
                comment = cells[0].startswith("#") and cells[0] not in expected
                header = [cells[0].lstrip("# ").strip('"'), *cells[1:]] if comment else cells
                found = {
                    cell.casefold() for cell in header if cell.casefold() in folded or fold(cell) in roles
                }
                candidates.append(((len(found), not comment, -line, len(header)), (delimiter, line, header)))
        except InputError as fault:  # if this is the right delimiter, reading the rows meets it again
            faults.append(fault)
    if not candidates:
        empty = InputError(f"{source.name} is empty: expected a header that names the propositions")
        raise faults[0] if faults else empty
    return max(candidates, key=lambda candidate: candidate[0])[1]


class _TraceTable:
    """A file, and what its header says that each column holds."""

    def __init__(
        self, source: Source, vocabulary: Vocabulary, case: str | None, activity: str | None
    ) -> None:
        self.source, self.vocabulary = source, vocabulary
        expected = [*vocabulary.names, *filter(None, (case, activity))]
        self.delimiter, self.top, self.header = _find_header(source, expected)
        self.case = self._role("case", case)
        self.atoms = {} if activity else self._atom_columns()
        missing = [name for name in vocabulary.names if name not in self.atoms]
        self.activity = self._role("activity", activity) if missing or activity else None
        if missing and self.activity is None:
            hint = did_you_mean(missing[0], set(self.header) - set(vocabulary.names))
            cause = f"the header has no column '{missing[0]}'"
            raise _error(source, self.top, cause + (hint or "; in an event log, give --activity COLUMN"))
        is_log = self.case is not None or self.activity is not None
        times = role_columns("time", self.header, vocabulary) if is_log else []
        self.time = self.header.index(times[0]) if times else None
        for heading in self.header if self.case is None else ():
            if heading not in vocabulary.index and _LIKE_A_CASE.fullmatch(fold(heading)):
                note(f"all rows are read as one word; --case '{heading}' gives a word for each value there")

    def _column(self, name: str) -> int | None:
        found = [k for k, heading in enumerate(self.header) if heading == name] or [
            k
            for k, heading in enumerate(self.header)
            if heading.casefold() == name.casefold() and heading not in self.vocabulary.index
        ]
        if len(found) > 1:
            raise _error(self.source, self.top, f"the header has {len(found)} columns '{name}'")
        return found[0] if found else None

    def _role(self, role: str, chosen: str | None) -> int | None:
        name = role_column(role, self.header, self.vocabulary) if chosen is None else chosen
        if name is None:
            return None
        column = self._column(name)
        if column is None:
            hint = did_you_mean(name, self.header)
            raise _error(self.source, self.top, f"the header has no column '{name}' for --{role}{hint}")
        return column

    def _atom_columns(self) -> dict[str, int]:
        columns = {}
        for name in self.vocabulary.names:
            if (column := self._column(name)) is not None:
                columns[name] = column
                if self.header[column] != name:
                    note(f"the column '{self.header[column]}' is read as '{name}'")
        return columns

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """The rows below the header, without comments."""
        header = self.header
        required = [column for column in (self.case, self.activity) if column is not None]
        for line, cells in _rows(self.source, self.delimiter):
            if line <= self.top or (cells[0].startswith("#") and len(cells) < len(header)):
                continue
            cause = None
            if any(cells[len(header) :]) or any(header[len(cells) :]):
                cause = f"the header has {len(header)} cells, but this row has {len(cells)}"
            elif cells == header and not all(cell in _VALUES for cell in cells):
                cause = "the header is repeated; remove it, or keep the tables in separate files"
            elif self.activity != 0 and _SUMMARY.fullmatch(cells[0]):
                cause = f"'{cells[0]}' looks like a summary rather than a position; remove or rename the row"
            elif "" in cells and (empty := [k for k in required if not cells[k]]):
                cause = f"column '{header[empty[0]]}' has an empty cell"
            if cause:
                raise _error(self.source, line, cause)
            yield line, cells

    def position(self, line: int, cells: list[str]) -> list[str]:
        """The atoms that hold at a row."""
        atoms = []
        for name, column in self.atoms.items():
            value = _VALUES.get(cells[column].casefold())
            if value is None:
                shown = f"'{shorten(cells[column], 30)}'" if cells[column] else "an empty cell"
                cause = f"column '{name}' has {shown}; expected 1/0, true/false or yes/no"
                raise _error(self.source, line, cause)
            if value:
                atoms.append(name)
        if self.activity is not None:
            if cells[self.activity] in self.atoms:
                cause = f"'{cells[self.activity]}' is an activity and a column; --activity ignores the column"
                raise _error(self.source, line, cause)
            atoms.append(cells[self.activity])
        if self.vocabulary.letters and len(atoms) != 1:
            raise _error(self.source, line, "exactly one letter must hold at each position")
        return atoms


class _Case:
    """The rows of one case so far."""

    def __init__(self) -> None:
        self.lines = array("L")
        self.places: dict[str, array[int]] = defaultdict(lambda: array("L"))
        self.time = ""

    def entry(self, vocabulary: Vocabulary, name: str | None) -> Entry:
        rows = {atom: bits.from_members(places) for atom, places in self.places.items()}
        return Entry(Word(vocabulary, len(self.lines), rows), case=name, lines=self.lines)


def _is_earlier(time: str, previous: str) -> bool:
    """False also for times in a form that could mean two things, such as 01/02/2024."""
    with suppress(ValueError):
        return float(time) < float(previous)
    with suppress(ValueError, TypeError):
        return datetime.fromisoformat(time) < datetime.fromisoformat(previous)
    return False


def read_table(path: Path, reader: WordReader, case: str | None, activity: str | None) -> list[Entry]:
    """A word for each case, in order of first appearance. A table without cases is one word."""
    source, vocabulary = read_source(path, MAX_DATA_BYTES, tidied=False), reader.vocabulary
    table = _TraceTable(source, vocabulary, case, activity)
    cases: dict[str | None, _Case] = defaultdict(_Case)
    seen, meter = set(table.atoms), Meter("reading the trace")
    for line, cells in table.rows():
        meter.tick()
        rows = cases[None if table.case is None else cells[table.case]]
        for name in table.position(line, cells):
            if name not in seen and name not in vocabulary.index and (cause := reader.unknown(name)):
                raise _error(source, line, cause)
            seen.add(name)
            rows.places[name].append(len(rows.lines))
        if table.time is not None:
            if _is_earlier(cells[table.time], rows.time):
                reader.note_once(
                    "time",
                    f"{source.name}, row {line} has an earlier time than row {rows.lines[-1]}; "
                    "rows are read in the file's order, so sort them if that is wrong",
                )
            rows.time = cells[table.time]
        rows.lines.append(line)
    if not cases:
        raise _error(source, table.top, "no rows follow the header, but a word needs at least one position")
    reader.note_if_foreign(sorted(seen))
    if table.atoms:
        reader.note_if_absent(seen)
    return [rows.entry(vocabulary, name) for name, rows in cases.items()]
