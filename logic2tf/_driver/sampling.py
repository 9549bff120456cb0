"""Balanced, labelled words: positives drawn uniformly, and negatives searched for one edit away from them."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from itertools import product
from random import Random
from typing import Protocol

from logic2tf._automata.sampling import Positions, Sampler
from logic2tf._budget import Meter
from logic2tf._driver.running import Runner
from logic2tf._errors import InputError, note
from logic2tf._parsing.languages import language_of
from logic2tf._spec import Spec
from logic2tf._translate.sources import automaton_of
from logic2tf._verify.question import Inconsistent
from logic2tf._words.words import Word, make_word

_RANDOM_EDITS = 8
_MOST_POSITIONS = 50_000_000
_MOST_WORDS_LISTED = 70_000

Labelled = tuple[Word, bool, tuple[bool, ...] | None, Word | None]
"""A word, its label, a label for each position if asked for, and a negative's accepted neighbour."""


def _changed(word: Positions, other: Positions, places: Sequence[int]) -> Positions:
    """A word with another's letters at some places."""
    taken = set(places)
    return [other[place] if place in taken else atoms for place, atoms in enumerate(word)]


class WordSource(Protocol):
    def has(self, label: bool) -> bool: ...
    def draw(self, label: bool, rng: Random) -> Positions: ...


class WordList:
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


def _by_automaton(spec: Spec, length: int) -> WordSource:
    return Sampler(automaton_of(spec), length)


WORD_SOURCES: dict[str, Callable[[Spec, int], WordSource]] = {"urasp": WordList}
"""The languages whose words of one length are not drawn from an automaton."""


class _ExampleMaker:
    """The order of its calls to `rng` fixes what a seed gives."""

    def __init__(self, spec: Spec, length: int, rng: Random) -> None:
        self.spec, self.length, self.rng = spec, length, rng
        language = replace(spec, at="last") if spec.at == "every" else spec
        self.runner = Runner(language)
        self.source = WORD_SOURCES.get(spec.kind, _by_automaton)(language, length)

    def word(self, atoms: Sequence[list[str]]) -> Word:
        return make_word(self.spec.vocabulary, atoms)

    def accepted(self, *words: Sequence[list[str]]) -> list[bool]:
        return [answer[0] for answer in self.runner.answers([self.word(word) for word in words])]

    def edited(self, word: Positions) -> Positions:
        vocabulary, place = self.spec.vocabulary, self.rng.randrange(self.length)
        flipped = self.rng.choice(vocabulary.names)
        present = {flipped} if vocabulary.letters else set(word[place]) ^ {flipped}
        atoms = [name for name in vocabulary.names if name in present]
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
            if self.accepted(_changed(good, bad, places[:middle]))[0]:
                low = middle
            else:
                high = middle
        return _changed(good, bad, places[:high]), _changed(good, bad, places[:low])

    def example(self, label: bool, per_position: bool) -> Labelled:
        if not label and self.source.has(True):
            atoms, near = self.hard_negative()
        else:
            atoms, near = self.source.draw(label, self.rng), None
        word = self.word(atoms)
        if self.accepted(atoms) != [label]:
            raise Inconsistent(f"the automaton and the evaluator disagree on {word}")
        labels = None
        if per_position and self.spec.at == "every":
            labels = self.runner.of_rows.answers([word])[0]
        elif per_position:
            labels = tuple(self.accepted(*(atoms[: end + 1] for end in range(self.length))))
        return word, label, labels, self.word(near) if near else None


def labelled_words(spec: Spec, length: int, count: int, seed: int, per_position: bool) -> list[Labelled]:
    if language_of(spec).computes_sequences:
        what = f"{language_of(spec).title} computes sequences, not a language"
        raise InputError(f"{what}, so it has no positives and negatives")
    Meter("drawing words", _MOST_POSITIONS).tick(length * count)
    maker = _ExampleMaker(spec, length, Random(seed))
    wanted = [index % 2 == 0 for index in range(count)]
    for label, missing in ((True, "positives"), (False, "negatives")):
        if not maker.source.has(label):
            note(f"there are no {missing} of length {length}, so the data has one label only")
            wanted = [not label] * count
    maker.rng.shuffle(wanted)
    return [maker.example(label, per_position) for label in wanted]
