"""`sample`: balanced, labelled data."""

from dataclasses import dataclass
from typing import Any, Unpack

from logic2tf._api.objects import Displayed
from logic2tf._api.options import Common, limits_of, require_count, with_options
from logic2tf._api.reading import SpecLike, resolve
from logic2tf._driver.sampling import labelled_words
from logic2tf._words.words import Word, positions


@dataclass(frozen=True)
class Example(Displayed):
    """One labelled word of a sample."""

    word: Word
    label: bool
    """Whether the word is accepted."""
    labels: tuple[bool, ...] | None = None
    """For each position, whether the prefix that ends there is accepted; for a row, the row."""
    near: Word | None = None
    """For a negative: an accepted word that differs at one position."""

    def to_json(self) -> dict[str, Any]:
        """One line of what `sample` prints."""
        optional = {"labels": self.labels and list(self.labels), "near": self.near and positions(self.near)}
        known = {key: value for key, value in optional.items() if value is not None}
        return {"word": positions(self.word), "text": str(self.word), "label": self.label, **known}

    def _view(self) -> dict[str, str]:
        from logic2tf._show import notebook

        return notebook.example(self.word, self.label, self.labels, self.near)


@with_options
def sample(
    spec: SpecLike,
    *,
    length: int,
    count: int = 100,
    seed: int = 0,
    labels: bool = False,
    **options: Unpack[Common],
) -> tuple[Example, ...]:
    """Words of one length: half drawn uniformly from the language, half one edit away from it.

    Args:
        spec: A formula, a regular expression, an automaton or a program: text, a path or a parsed object.
        length: The length of every word.
        count: How many words. They may repeat.
        seed: The same seed gives the same words.
        labels: Whether to add a label for each position.

    Returns:
        The examples, shuffled. If all words of that length have one label, a note says so.

    Raises:
        InputError: If `spec` cannot be read or defines no language, or a number is out of range.
        LimitReached: If time or budget runs out.

    Example:
        >>> sorted(example.label for example in sample("F a", length=3, count=2, alphabet="ab"))
        [False, True]
    """
    with limits_of(options):
        for name, value, least in (("--length", length, 1), ("--count", count, 1), ("--seed", seed, 0)):
            require_count(name, value, least)
        found = labelled_words(resolve(spec, options), int(length), int(count), int(seed), labels)
        return tuple(Example(*fields) for fields in found)
