"""Running a specification on words, by the fastest route that it has."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cached_property

from logic2tf._brasp.evaluate import Batch
from logic2tf._budget import attempt
from logic2tf._driver.inputs import require_letters
from logic2tf._driver.pipeline import lower
from logic2tf._errors import InputError
from logic2tf._parsing.words import WordReader
from logic2tf._spec import Spec
from logic2tf._translate.sources import automaton_of
from logic2tf._words.words import Word

# Up to this many positions in all, a formula is evaluated by its definition, which needs no translation.
_BY_DEFINITION = {"ltl": 64, "fo": 12, "regex": 64, "brasp": 0}
_CHEAP = 1_000_000

_Run = Callable[[Sequence[Word]], list[tuple[bool, ...]]]


class Runner:
    def __init__(self, spec: Spec) -> None:
        require_letters(spec)
        self.spec = spec
        self.at = spec.at
        self.words = WordReader(spec.vocabulary)

    def read(self, word: object) -> Word:
        return self.words.read(word)

    @cached_property
    def of_rows(self) -> "Runner":
        if self.spec.kind in ("regex", "att"):
            raise InputError("a regular expression or an automaton defines a language, not a row")
        return Runner(replace(self.spec, at="every"))

    def _compile(self) -> _Run:
        if self.spec.kind != "regex":
            graph = lower(self.spec)
            return lambda words: Batch.of(words).answers(graph.root, graph.at)
        from logic2tf._automata.files import to_automaton

        automaton = to_automaton(automaton_of(self.spec))
        return lambda words: [automaton.meaning(word) for word in words]

    @cached_property
    def _compiled(self) -> _Run:
        return self._compile()

    @cached_property
    def _compiled_if_cheap(self) -> _Run | None:
        if self.spec.kind == "ltl":  # only a huge window runs out of its own budget
            return attempt(math.inf, self._compile)
        return attempt(_CHEAP, self._compile) if self.spec.kind in ("fo", "regex") else self._compiled

    def answers(self, words: Sequence[Word]) -> list[tuple[bool, ...]]:
        """For each word, one value, or one at each position if the specification is a row."""

        def by_definition() -> list[tuple[bool, ...]]:
            return [self.spec.meaning(word) for word in words]

        if sum(map(len, words)) <= _BY_DEFINITION.get(self.spec.kind, math.inf):
            return by_definition()
        if self._compiled_if_cheap is not None:
            return self._compiled_if_cheap(words)
        return attempt(_CHEAP * 10 * len(words), by_definition) or self._compiled(words)
