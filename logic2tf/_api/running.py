"""Running a specification on words, by the fastest route that it has."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

from logic2tf._api.pipeline import lower
from logic2tf._base.errors import InputError
from logic2tf._base.spec import Spec
from logic2tf._base.words import Word
from logic2tf._brasp.evaluate import Batch
from logic2tf._brasp.vectors import Graph
from logic2tf._parsing.words import WordReader

# Up to this many positions in all, a formula is evaluated by its definition, which needs no translation.
_BY_DEFINITION = {"ltl": 64, "fo": 12, "regex": 64, "brasp": 0}


def require_letters(spec: Spec) -> None:
    if spec.vocabulary.letters and not spec.vocabulary.names:
        raise InputError("this input names no letter, so its alphabet is empty; declare one with --alphabet")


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

    @cached_property
    def _graph(self) -> Graph:
        return lower(self.spec)

    @cached_property
    def _automaton(self) -> Spec:
        from logic2tf._automata.files import to_automaton
        from logic2tf._automata.languages import language_dfa

        return to_automaton(language_dfa(self.spec))

    def answers(self, words: Sequence[Word]) -> list[tuple[bool, ...]]:
        """For each word, one value, or one at each position if the specification is a row."""
        spec = self.spec
        if spec.kind not in _BY_DEFINITION or sum(map(len, words)) <= _BY_DEFINITION[spec.kind]:
            return [spec.meaning(word) for word in words]
        if spec.kind == "regex":
            return [self._automaton.meaning(word) for word in words]
        return Batch.of(words).answers(self._graph.root, self._graph.at)
