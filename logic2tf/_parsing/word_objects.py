"""Words given as Python objects: arrays, tables, and lists of positions or records."""

import io
from collections.abc import Collection, Iterable, Iterator, Mapping, Set
from typing import Any

from logic2tf._errors import InputError, did_you_mean, shorten
from logic2tf._parsing.columns import role_column, role_columns
from logic2tf._parsing.word_text import WordTextReader
from logic2tf._words.words import Word, atom_rows, make_word


def is_frame(given: object) -> bool:
    """Whether this is a DataFrame. Asking pandas would mean importing it."""
    return hasattr(given, "columns") and hasattr(given, "__getitem__")


def is_sequence(given: object) -> bool:
    """Whether iterating gives the items of a word in order, not keys, headings, bytes or a file's lines."""
    return (
        isinstance(given, Iterable)
        and not isinstance(given, Set | Mapping | bytes | bytearray | io.IOBase)
        and not is_frame(given)
        and getattr(given, "ndim", 1) > 0
    )


def _truths(values: Any, ndim: int) -> Any:
    """An array of truth values with that many dimensions, or None if the values are something else."""
    import numpy as np

    try:
        array = np.asarray(values)
        if array.ndim != ndim or array.dtype.kind not in "biufO":
            return None
        if array.dtype.kind == "b" or np.all((array == 0) | (array == 1)):
            return array.astype(bool, order="C")
    except (TypeError, ValueError):  # pandas' missing value, or rows of unequal length
        pass
    return None


def _row(column: Any, name: str) -> int:
    import numpy as np

    values = _truths(column, 1)
    if values is None:
        raise InputError(f"the values of '{name}' must be one row of truth values, or of 0s and 1s")
    return int.from_bytes(np.packbits(values, bitorder="little").tobytes(), "little")


def _array(array: Any, reader: WordTextReader) -> Word:
    vocabulary, names = reader.vocabulary, reader.vocabulary.names
    if array.ndim == 2 and array.shape[1] == len(names):
        return Word(vocabulary, len(array), {name: _row(array[:, k], name) for k, name in enumerate(names)})
    if array.ndim == 1 and array.dtype.kind in "iu" and vocabulary.letters:
        if len(array) and not 0 <= array.min() <= array.max() < len(names):
            raise InputError(f"the array's entries must be indices into {vocabulary}")
        return Word(vocabulary, len(array), {name: _row(array == k, name) for k, name in enumerate(names)})
    raise InputError(
        f"an array of shape {array.shape} and type {array.dtype} is no word over {vocabulary}: "
        f"give truth values of shape (n, {len(names)})" + (", or n indices" if vocabulary.letters else "")
    )


def _require_one_case(heading: str, values: Iterable[object]) -> None:
    cases = set(map(str, values))
    if len(cases) > 1:
        raise InputError(
            f"'{heading}' names {len(cases)} cases, and each is a word of its own; "
            f"give one at a time, as from frame.groupby('{heading}')"
        )


def _activity(value: object, heading: str) -> str:
    if not isinstance(value, str) or not value:
        raise InputError(
            f"'{heading}' must name an activity in every row, but one has {shorten(repr(value))}"
        )
    return value


def _columns(columns: Mapping[Any, Any], reader: WordTextReader) -> Word:
    """A word from a row of values for each atom, or from a row of activities."""
    vocabulary = reader.vocabulary
    for name, column in columns.items():
        if not isinstance(name, str) or isinstance(column, str) or not is_sequence(column):
            raise InputError(f"expected a name and its row of values, not {shorten(repr({name: column}))}")
    columns = {name: row if isinstance(row, Collection) else list(row) for name, row in columns.items()}
    for heading in role_columns("case", columns, vocabulary):
        _require_one_case(heading, columns.pop(heading))
    missing = [name for name in vocabulary.names if name not in columns]
    activity = role_column("activity", columns, vocabulary) if missing else None
    if missing and activity is None and not (vocabulary.letters and columns.keys() & vocabulary.index):
        hint = did_you_mean(missing[0], columns.keys() - vocabulary.index)
        raise InputError(f"each atom needs a row of the same length, but '{missing[0]}' has none{hint}")
    lengths = set(map(len, columns.values()))
    if len(lengths) != 1:
        raise InputError("each atom needs a row of the same length, but their lengths differ")
    rows = {name: _row(column, name) for name, column in columns.items() if name in vocabulary.index}
    if activity is not None:
        events = make_word(vocabulary, ([_activity(value, activity)] for value in columns[activity]))
        if both := rows.keys() & atom_rows(events).keys():
            raise InputError(f"'{min(both)}' is an activity and a column; drop or rename the column")
        if rows:
            reader.note_if_absent({*rows, *atom_rows(events)})
        rows |= atom_rows(events)
        reader.note_if_foreign([*rows])
    return Word(vocabulary, lengths.pop(), rows)


def _frame(frame: Any, reader: WordTextReader) -> Word:
    columns = {str(heading): frame[heading] for heading in frame.columns}
    levels = [name for name in getattr(getattr(frame, "index", None), "names", ()) if isinstance(name, str)]
    return _columns({name: frame.index.get_level_values(name) for name in levels} | columns, reader)


def _record(record: Mapping[Any, Any], reader: WordTextReader) -> list[str]:
    """The atoms that a record makes true. One that it leaves out is false."""
    vocabulary, atoms = reader.vocabulary, []
    for name, value in record.items():
        if name in vocabulary.index:
            truth = _truths(value, 0)
            if truth is None:
                raise InputError(f"'{name}' must be a truth value, 0 or 1, not {shorten(repr(value))}")
            if truth:
                atoms.append(name)
        elif value is True:
            atoms.append(name)
    if not vocabulary.index.keys() <= record.keys():
        activity = role_column("activity", record, vocabulary)
        if activity is not None and not isinstance(record[activity], bool):
            atoms.append(_activity(record[activity], activity))
    return atoms


def _positions(positions: Iterable[Any], reader: WordTextReader) -> Iterator[list[str]]:
    records, named = [], set()
    for given in positions:
        position = given._asdict() if hasattr(given, "_asdict") else given
        if isinstance(position, str):
            atoms = reader.position(position)
        elif isinstance(position, Mapping) and all(isinstance(key, str) for key in position):
            atoms = _record(position, reader)
            records.append(position)
        else:
            atoms = list(position) if isinstance(position, Set) or is_sequence(position) else [position]
            if not all(isinstance(name, str) for name in atoms):
                raise InputError(
                    f"a position is a name, a set of names or a record, not {shorten(repr(position))}"
                )
        named.update(atoms)
        yield atoms
    keys = {key for record in records for key in record}
    for heading in role_columns("case", keys, reader.vocabulary):
        _require_one_case(heading, (record[heading] for record in records if heading in record))
    for key in sorted(keys - reader.vocabulary.index.keys()):
        reader.note_if_misspelt(key)
    reader.note_if_foreign(sorted(named | keys))


def read_object(given: Any, reader: WordTextReader) -> Word:
    if is_frame(given):
        return _frame(given, reader)
    if isinstance(given, Mapping):
        return _columns(given, reader)
    if getattr(getattr(given, "dtype", None), "kind", "O") not in "OUT":
        return _array(given, reader)
    if is_sequence(given):
        return make_word(reader.vocabulary, _positions(given, reader))
    raise InputError(
        f"expected a word, as text, a list of positions, an array or a table, not {shorten(repr(given))}"
    )
