"""Two specifications lined up on a word that tells them apart."""

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from logic2tf._brasp.program import Brasp
from logic2tf._brasp.trace import evaluation_of
from logic2tf._budget import attempt
from logic2tf._errors import InputError
from logic2tf._show.grid import Grid, Mark, Row, Size, excerpt, make_grid
from logic2tf._show.programs import trace_rows
from logic2tf._spec import Spec
from logic2tf._words import bits
from logic2tf._words.words import Word, atom_rows, chosen_rows, symbols

_ALLOWANCE = 400_000


def _prefix(spec: Spec, word: Word, length: int) -> Word:
    def shortened(rows: Mapping[str, int]) -> dict[str, int]:
        return {name: row & ((1 << length) - 1) for name, row in rows.items()}

    return Word(spec.vocabulary, length, shortened(atom_rows(word)), shortened(chosen_rows(word)))


def _answers(spec: Spec, word: Word, size: Size) -> Sequence[bool | None]:
    """A row's values, or a language's answer on each prefix that is shown, as far as that is cheap."""
    if spec.at == "every":
        return spec.meaning(word)
    answers: list[bool | None] = [None] * len(word)
    answers[-1] = spec.meaning(word)[0]

    def earlier() -> None:
        for position in excerpt(len(word), size.columns, [len(word) - 1])[:-1]:
            if position is not None:
                with suppress(InputError):  # a predicate may have no value at a shorter length
                    answers[position] = spec.meaning(_prefix(spec, word, position + 1))[0]

    attempt(_ALLOWANCE, earlier)
    return answers


def comparison_grid(
    specs: Sequence[Spec], programs: Sequence[Brasp | None], word: Word, position: int | None, size: Size
) -> Grid:
    """Each side's answers, then the lines of each side's program, if it has one. One side alone is a witness."""
    place = len(word) - 1 if position is None else position
    is_row = specs[0].at == "every"
    rows = [Row(name, bits.unpack(row, len(word)), "input") for name, row in chosen_rows(word).items()]
    rows.append(
        Row("The value at each position" if is_row else "Is the word up to here accepted?", kind="heading")
    )
    sides = "AB" if len(specs) == 2 else ["the input"]
    for side, spec in zip(sides, specs, strict=True):
        answers = _answers(spec, word, size)
        mark: Mark = "accepts" if answers[place] else "rejects"
        marks: dict[int, Mark] = {place: "differs" if len(specs) == 2 else mark}
        rows.append(Row(side, answers, marks=marks))
    for side, program in zip(sides, programs, strict=True):
        if program is not None:
            rows.append(Row(f"Inside {side}, on the whole word", kind="heading"))
            rows += [row for row in trace_rows(program, evaluation_of(program, word)) if row.kind == "line"]
    grid = make_grid(symbols(word), rows, size)
    blank = any(row.cells[i] is None for row in grid.filled for i in grid.columns if i is not None)
    return replace(grid, left_out=[*grid.left_out, *["blank cells were not computed"] * blank])
