"""What data sets and audits ask of a language: to draw words, and to label them."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property, partial, reduce
from operator import or_
from random import Random

from logic2tf._automata.sampling import Sampler
from logic2tf._automata.walking import Walker
from logic2tf._data.parts import automata_of
from logic2tf._driver.running import Runner
from logic2tf._driver.sampling import WORD_SOURCES
from logic2tf._errors import InputError
from logic2tf._parsing.languages import language_of
from logic2tf._spec import Spec
from logic2tf._verify.question import Inconsistent
from logic2tf._words.codes import Codes, to_word

_POSITIONS_CONFIRMED = 200_000


def _overlaid(words: list[Codes]) -> Codes:
    """Words over different propositions, as one."""
    return words[0] if len(words) == 1 else [reduce(or_, codes) for codes in zip(*words, strict=True)]


class Oracle:
    """For any language in `WORD_SOURCES`. A row stands for the language of its last value."""

    can_skew = False

    def __init__(self, spec: Spec) -> None:
        self.spec, self.vocabulary = spec, spec.vocabulary
        self.language = replace(spec, at="last") if spec.at == "every" else spec
        self._runner = Runner(self.language)
        self._source = cache(lambda length: WORD_SOURCES[spec.kind](self.language, length))

    def has(self, length: int, label: bool) -> bool:
        return self._source(length).has(label)

    def draw(self, length: int, label: bool, rng: Random, skewed: bool = False) -> Codes:
        return self._source(length).draw(label, rng)

    def tour(self, length: int, rng: Random) -> Codes | None:
        """A word that stays long in a loop of the automaton, if there is one to be had."""
        return None

    def _answers(self, runner: Runner, words: Iterable[Codes]) -> list[tuple[bool, ...]]:
        return runner.answers(list(map(partial(to_word, self.vocabulary), words)))

    def accepts(self, words: Iterable[Codes]) -> Iterator[bool]:
        return (answer[0] for answer in self._answers(self._runner, words))

    def _prefixes(self, word: Codes) -> Sequence[bool]:
        return list(self.accepts(word[:end] for end in range(1, len(word) + 1)))

    def labels(self, words: Sequence[Codes]) -> Sequence[Sequence[bool]]:
        """For each word, whether each prefix is accepted; for a row, the row."""
        if self.spec.at == "every":
            return self._answers(self._runner.of_rows, words)
        return list(map(self._prefixes, words))

    def confirm(self, words: Sequence[Codes], labels: Sequence[bool]) -> None:
        """Check labels with the evaluator, which did not draw the words."""
        for word, label, answer in zip(words, labels, self._answers(self._runner, words), strict=True):
            if answer != (label,):
                raise Inconsistent(
                    f"the sampler and the evaluator disagree on {to_word(self.vocabulary, word)}"
                )


class AutomatonOracle(Oracle):
    """A word is accepted if all its automata accept. There are several only if no two read the same proposition."""

    can_skew = True

    def __init__(self, spec: Spec, as_released: bool) -> None:
        super().__init__(spec)
        self._as_released, self._left_to_confirm = as_released, _POSITIONS_CONFIRMED

    @cached_property
    def _walkers(self) -> list[Walker]:
        return automata_of(self.language, self._as_released)

    @cached_property
    def _samplers(self) -> list[Sampler]:
        return list(map(Sampler, self._walkers))

    def has(self, length: int, label: bool) -> bool:
        return (all if label else any)(part.has(length, label) for part in self._samplers)

    def draw(self, length: int, label: bool, rng: Random, skewed: bool = False) -> Codes:
        uniform = Sampler.draw_as_released if self._as_released else Sampler.draw
        draw: Callable[[Sampler, int, bool, Random], Codes] = Sampler.skewed if skewed else uniform
        parts = self._samplers
        if len(parts) == 1:
            return draw(parts[0], length, label, rng)
        # A negative breaks one part, and meets each of the others that it can.
        broken = None if label else rng.choice([part for part in parts if part.has(length, False)])
        drawn = [draw(part, length, part is not broken and part.has(length, True), rng) for part in parts]
        return _overlaid(drawn)

    def tour(self, length: int, rng: Random) -> Codes | None:
        touring = rng.choice(self._samplers)
        word = touring.tour(length, rng)
        others = (
            part.draw(length, part.has(length, True), rng) for part in self._samplers if part is not touring
        )
        return word and _overlaid([word, *others])

    def accepts(self, words: Iterable[Codes]) -> Iterator[bool]:
        return (all(part.accepts(word) for part in self._walkers) for word in words)

    def _prefixes(self, word: Codes) -> Sequence[bool]:
        rows = [part.prefixes(word) for part in self._walkers]
        return rows[0] if len(rows) == 1 else list(map(all, zip(*rows, strict=True)))

    def confirm(self, words: Sequence[Codes], labels: Sequence[bool]) -> None:
        """The evaluator can be far slower than the automaton, so in a large set it sees only the start."""
        if self._left_to_confirm > 0:
            self._left_to_confirm -= sum(map(len, words))
            super().confirm(words, labels)


def oracle_of(spec: Spec, as_released: bool = False) -> Oracle:
    """`as_released` keeps to the methods that released seeds rely on, where others would be quicker."""
    if spec.kind in WORD_SOURCES:
        return Oracle(spec)
    if language_of(spec).computes_sequences:
        what = f"{language_of(spec).title} computes sequences, not a language"
        raise InputError(f"{what}, so it has no positives and negatives")
    return AutomatonOracle(spec, as_released)
