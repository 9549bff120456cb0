"""`sample`: balanced, labelled data."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import product
from random import Random
from typing import Any, Protocol, Unpack

from logic2tf._api.objects import Displayed
from logic2tf._api.options import Common, limits_of, require_count
from logic2tf._api.reading import SpecLike, resolve
from logic2tf._automata.sampling import Positions, Sampler, changed
from logic2tf._budget import Meter
from logic2tf._driver.running import Runner
from logic2tf._errors import InputError, note
from logic2tf._spec import Spec
from logic2tf._translate.sources import automaton_of
from logic2tf._verify.question import Inconsistent
from logic2tf._words.words import Word, make_word, positions

_RANDOM_EDITS = 8
_MOST_POSITIONS = 50_000_000
_MOST_WORDS_LISTED = 70_000


@dataclass(frozen=True)
class Example(Displayed):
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


class _Source(Protocol):
    def has(self, label: bool) -> bool: ...
    def draw(self, label: bool, rng: Random) -> Positions: ...


class _Listing:
    """For a program that has no automaton: all words of the length, tried one by one."""

    def __init__(self, spec: Spec, length: int) -> None:
        names = spec.vocabulary.names
        letters = len(names) if spec.vocabulary.letters else 2 ** len(names)
        Meter("listing all words of that length", _MOST_WORDS_LISTED).tick(letters ** min(length, 64))
        choices = [[name] for name in names]
        if not spec.vocabulary.letters:
            choices = [[name for k, name in enumerate(names) if chosen >> k & 1] for chosen in range(letters)]
        self._words: dict[bool, list[Positions]] = {True: [], False: []}
        for word in product(choices, repeat=length):
            self._words[spec.meaning(make_word(spec.vocabulary, word))[0]].append(list(word))

    def has(self, label: bool) -> bool:
        return bool(self._words[label])

    def draw(self, label: bool, rng: Random) -> Positions:
        return rng.choice(self._words[label])


class _Maker:
    def __init__(self, spec: Spec, length: int, rng: Random) -> None:
        self.spec, self.length, self.rng = spec, length, rng
        language = replace(spec, at="last") if spec.at == "every" else spec
        self.runner = Runner(language)
        self.source: _Source = (
            _Listing(language, length) if spec.kind == "urasp" else Sampler(automaton_of(language), length)
        )

    def word(self, atoms: Sequence[list[str]]) -> Word:
        return make_word(self.spec.vocabulary, atoms)

    def accepted(self, *words: Sequence[list[str]]) -> list[bool]:
        return [answer[0] for answer in self.runner.answers([self.word(word) for word in words])]

    def edited(self, word: Positions) -> Positions:
        vocabulary, place = self.spec.vocabulary, self.rng.randrange(self.length)
        flipped = self.rng.choice(vocabulary.names)
        atoms = (
            [flipped]
            if vocabulary.letters
            else [n for n in vocabulary.names if (n in word[place]) != (n == flipped)]
        )
        return [*word[:place], atoms, *word[place + 1 :]]

    def hard_negative(self) -> tuple[Positions, Positions]:
        """A rejected word, and an accepted one that differs at one position."""
        good = self.source.draw(True, self.rng)
        edits = [self.edited(good) for _ in range(_RANDOM_EDITS)]
        for edit, accepted in zip(edits, self.accepted(*edits), strict=True):
            if not accepted:
                return edit, good
        # On the way from an accepted word to a rejected one, some single change crosses the border.
        bad, places = self.source.draw(False, self.rng), self.rng.sample(range(self.length), self.length)
        low, high = 0, self.length
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (
                (middle, high) if self.accepted(changed(good, bad, places[:middle]))[0] else (low, middle)
            )
        return changed(good, bad, places[:high]), changed(good, bad, places[:low])

    def example(self, label: bool, per_position: bool) -> Example:
        atoms, near = (
            self.hard_negative()
            if not label and self.source.has(True)
            else (self.source.draw(label, self.rng), None)
        )
        word = self.word(atoms)
        if self.accepted(atoms) != [label]:
            raise Inconsistent(f"the automaton and the evaluator disagree on {word}")
        labels = None
        if per_position and self.spec.at == "every":
            labels = self.runner.of_rows.answers([word])[0]
        elif per_position:
            labels = tuple(self.accepted(*(atoms[: end + 1] for end in range(self.length))))
        return Example(word, label, labels, self.word(near) if near else None)


def sample(
    spec: SpecLike,
    *,
    length: int,
    count: int = 100,
    seed: int = 0,
    labels: bool = False,
    **options: Unpack[Common],
) -> tuple[Example, ...]:
    """Words of one length: half drawn uniformly from the language, half one edit away from it."""
    with limits_of(options):
        for name, value, least in (("--length", length, 1), ("--count", count, 1), ("--seed", seed, 0)):
            require_count(name, value, least)
        source = resolve(spec, options)
        if source.kind == "rasp":
            raise InputError(
                "a RASP program computes sequences, not a language, so it has no positives and negatives"
            )
        Meter("drawing words", _MOST_POSITIONS).tick(length * count)
        maker = _Maker(source, int(length), Random(int(seed)))
        wanted = [index % 2 == 0 for index in range(count)]
        for label, missing in ((True, "positives"), (False, "negatives")):
            if not maker.source.has(label):
                note(f"there are no {missing} of length {length}, so the data has one label only")
                wanted = [not label] * count
        maker.rng.shuffle(wanted)
        return tuple(maker.example(label, labels) for label in wanted)
