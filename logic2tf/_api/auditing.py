"""`audit`: a search for words that a trained model gets wrong."""

import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, Literal, Unpack

from logic2tf._api.objects import Displayed, Recogniser
from logic2tf._api.options import Common, limits_of, require_count, with_options
from logic2tf._api.reading import SpecLike, resolve
from logic2tf._audit.blackbox import Interface
from logic2tf._audit.loading import load_model
from logic2tf._audit.search import AuditOutcome, search_errors
from logic2tf._errors import shorten
from logic2tf._show.views import caption
from logic2tf._words.codes import to_word
from logic2tf._words.vocabulary import Vocabulary
from logic2tf._words.words import Word, positions

_MOST_ROWS = 10


@dataclass(frozen=True, repr=False)
class Audit(Displayed):
    """What a search found. If it found no error, the model may still have one."""

    task: str
    max_length: int
    _vocabulary: Vocabulary
    _outcome: AuditOutcome
    _heading: str
    """The language, in markup."""

    @property
    def word(self) -> Word | None:
        """The shortest word found on which the model is wrong, or None."""
        return to_word(self._vocabulary, self._outcome.word) if self._outcome.word else None

    @property
    def position(self) -> int | None:
        """Where in that word, if the task has scores at each position."""
        return self._outcome.mistake.position if self._outcome.mistake else None

    @property
    def tested(self) -> int:
        """How many different words the model was given."""
        return self._outcome.tested

    @property
    def accuracy(self) -> Mapping[int, float]:
        """For each length that was tried, the share of its words on which every score was right."""
        return {length: right / tried for length, (right, tried) in self._outcome.tallies.items()}

    @property
    def svg(self) -> str:
        """A plot of the accuracy by length."""
        from logic2tf._show.svg import document
        from logic2tf._show.svg_accuracy import accuracy_figure

        figure = accuracy_figure(self.accuracy, self.max_length, len(self.word) if self.word else None)
        figure = figure._replace(
            remarks=[*self._findings(lambda word: f"“{shorten(word)}”"), *figure.remarks]
        )
        return document(figure, "accuracy by length", f"Accuracy on {self._scope()}", [self._heading])

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        mistake = self._outcome.mistake
        return {
            "verdict": "different" if self.word else "no_error_found",
            "word": self.word and positions(self.word),
            "position": self.position,
            "explanation": mistake and mistake.explanation,
            "task": self.task,
            "max_length": self.max_length,
            "tested": self.tested,
            "accuracy": {str(length): share for length, share in self.accuracy.items()},
            self._vocabulary.keyword: list(self._vocabulary.names),
        }

    def _scope(self) -> str:
        return f"words of length 1 to {self.max_length:,} over {self._vocabulary}, task {self.task}"

    def _findings(self, spelt: Callable[[str], str] = str) -> list[str]:
        if self.word is None or self._outcome.mistake is None:
            return [f"no error found in {self.tested:,} words; this is a search, so others may be wrong"]
        return [
            f"different: {spelt(str(self.word))}",
            self._outcome.mistake.explanation,
        ]

    def _table(self) -> list[str]:
        width, tallies = -(-self.max_length // _MOST_ROWS), self._outcome.tallies
        rows = [f"{'length':>13} {'words':>7} {'wrong':>7} {'accuracy':>9}"]
        for _, group in groupby(tallies, lambda length: (length - 1) // width):
            lengths = list(group)
            right, tried = (sum(tallies[length][k] for length in lengths) for k in (0, 1))
            span = f"{lengths[0]}..{lengths[-1]}" if len(lengths) > 1 else lengths[0]
            # Rounded down, so that only no error at all reads as 100%.
            rows.append(f"{span:>13} {tried:>7,} {tried - right:>7,} {1000 * right // tried / 10:>8}%")
        return rows

    def _view(self) -> dict[str, str]:
        from logic2tf._show import notebook

        return notebook.picture(self.svg)

    def __repr__(self) -> str:
        found = (
            [f"it has length {len(self.word):,}, the shortest found in {self.tested:,} words"]
            if self.word
            else []
        )
        return "\n".join([*self._findings(), *found, "", f"{self._scope()}:", *self._table()])


@with_options
def audit(
    spec: SpecLike,
    model: str | os.PathLike[str] | Recogniser | Callable[[Any], Any],
    *,
    max_length: int,
    task: Literal["word", "prefix", "next"] | None = None,
    seed: int = 0,
    count: int = 20_000,
    scores: Literal["sigmoid", "softmax"] | None = None,
    threshold: float | None = None,
    **options: Unpack[Common],
) -> Audit:
    """Search for words on which a model and a language differ. Finding none proves nothing.

    Args:
        spec: The language: anything that `sample` takes.
        model: A Hugging Face folder, an ONNX file, a `Transformer`, or a function from letter indices, a NumPy
            int64 array `[batch, n]`, to scores in which positive means yes.
        max_length: The longest word to try.
        task: `word` for scores `[batch]`; `prefix` for `[batch, n]`; `next` for `[batch, n, letters + 1]`, which
            say whether each letter may come next and, last, whether the word may end. By default a folder or a
            file tells, and a function has `word`, or `prefix` against a row.
        seed: The same seed gives the same search.
        count: The most words to give the model.
        scores: For a language model: `sigmoid` if each logit stands alone, or `softmax`, a folder's default.
        threshold: The probability above which a next letter counts as allowed.

    Returns:
        The shortest error found, the number of words tested, and the accuracy by length.

    Raises:
        InputError: If the model cannot be loaded, or has the wrong vocabulary, context or output shape.
        LimitReached: If time or budget runs out.

    Example:
        >>> str(audit("F b", lambda ids: ids[:, -3:].any(axis=1), max_length=6, alphabet="ab").word)
        'baaa'
    """
    with limits_of(options):
        max_length, count = require_count("--max-length", max_length), require_count("--count", count)
        seed = require_count("--seed", seed, 0)
        source = resolve(spec, options)
        interface = Interface(
            source.vocabulary, task or ("prefix" if source.at == "every" else None), scores, threshold
        )
        box = load_model(model._spec if isinstance(model, Recogniser) else model, interface)
        outcome = search_errors(source, box, max_length, count, seed)
        return Audit(box.task, max_length, source.vocabulary, outcome, caption(source))
