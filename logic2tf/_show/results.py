"""Small results in HTML: a classification, a fixing, a labelled word, a circuit."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from logic2tf._show import fragments
from logic2tf._show.grid import NOTEBOOK, Mark, Row, make_grid
from logic2tf._show.markup import clip, escape
from logic2tf._words.witness import Witness
from logic2tf._words.words import Word, symbols

_ANSWERS = {True: ("yes", "yes"), False: ("no", "no"), None: ("open", "unknown")}


class Membership(NamedTuple):
    name: str
    answer: bool | None
    meaning: str
    witness: Witness | None


def classes_html(memberships: Iterable[Membership]) -> str:
    def row(name: str, answer: bool | None, meaning: str, witness: Witness | None) -> list[str]:
        why = fragments.remark(clip(witness.explanation, 600)) if witness else ""
        return [f"<b>{escape(name)}</b>", fragments.banner(*_ANSWERS[answer], ""), escape(meaning) + why]

    return fragments.facts(row(*membership) for membership in memberships)


def figures_html(figures: dict[str, int]) -> str:
    return fragments.facts([[f"{figure:,}" for figure in figures.values()]], list(figures))


def fixing_html(letters: Sequence[str | None], fixed: Sequence[int]) -> str:
    """The restriction as it was given, above the letters that were added."""
    added = set(fixed)
    given = ["?" if letter is None or i in added else letter for i, letter in enumerate(letters)]
    row = Row("fixed", [letter if i in added else None for i, letter in enumerate(letters)])
    return fragments.table(make_grid(given, [row], NOTEBOOK))


def example_html(word: Word, label: bool, labels: Sequence[bool] | None, near: Word | None) -> str:
    spelt = symbols(word)
    rows = [] if labels is None else [Row("labels", labels)]
    if near is not None:
        other = symbols(near)
        marks: dict[int, Mark] = {i: "differs" for i, symbol in enumerate(other) if symbol != spelt[i]}
        rows.append(Row("accepted neighbour", other, marks=marks))
    told = fragments.banner(*(("yes", "accepted") if label else ("no", "rejected")), clip(str(word), 80))
    return told + (fragments.table(make_grid(spelt, rows, NOTEBOOK)) if rows else "")
