"""The answer of `check` and `sat`."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, Literal

from logic2tf._api.objects import Displayed
from logic2tf._errors import LimitReached
from logic2tf._verify.question import Finding, Question
from logic2tf._words.words import Word, positions

if TYPE_CHECKING:
    from logic2tf._show.comparison import ShownVerdict


@dataclass(frozen=True, repr=False)
class Verdict(Displayed):
    """True if equivalent, implied or satisfiable; false if not; `bool` raises `LimitReached` if unknown."""

    status: Literal["equivalent", "implies", "different", "sat", "unsat", "unknown"]
    max_length: int | None
    """The bound, or None for all lengths."""
    _question: Question | None = field(default=None, compare=False)
    _finding: Finding | None = None
    reason: str | None = None
    """Why the answer is unknown."""

    @property
    def word(self) -> Word | None:
        """A shortest word that tells the sides apart, or that is accepted."""
        return self._finding.word if self._finding else None

    @property
    def position(self) -> int | None:
        """Where in the word, if the inputs are rows."""
        return self._finding.position if self._finding else None

    @property
    def accepted_by(self) -> Literal["A", "B"] | None:
        """`A` or `B`: the side that accepts the word, while the other does not."""
        if self._finding is None or self.status != "different":
            return None
        return "A" if self._finding.first_accepts else "B"

    @property
    def predicates(self) -> Mapping[str, tuple[bool, ...]]:
        """The values that the word needs for each uninterpreted predicate."""
        return self._finding.predicates if self._finding else {}

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        vocabulary = self._question.vocabulary if self._question else None
        return {
            "verdict": self.status,
            "max_length": self.max_length,
            "word": positions(self.word) if self.word else None,
            "accepted_by": self.accepted_by,
            "position": self.position,
            "predicates": {name: list(row) for name, row in self.predicates.items()},
            "reason": self.reason,
        } | ({vocabulary.keyword: list(vocabulary.names)} if vocabulary else {})

    def __bool__(self) -> bool:
        if self.status == "unknown":
            raise LimitReached(f"the answer is unknown: {self.reason}")
        return self.status in ("equivalent", "implies", "sat")

    def _explanation(self) -> list[str]:
        """What follows the status and the word."""
        question = self._question
        if question is None or self.status == "unknown":
            return [str(self.reason)]
        if self._finding is None:
            return [question.nothing_found(self.max_length).removeprefix(self.status).lstrip(": ")]
        return question.explain(self._finding)

    def _comparison(self) -> "ShownVerdict":
        from logic2tf._show.comparison import ShownVerdict

        holds = None if self.status == "unknown" else bool(self)
        specs = self._question.specs if self._question else ()
        explanation = "; ".join(self._explanation())
        return ShownVerdict(self.status, holds, specs, self.word, self.position, explanation)

    def _view(self) -> dict[str, str]:
        from logic2tf._show import grid, notebook

        return notebook.html_bundle(self._comparison().html(grid.NOTEBOOK))

    def __repr__(self) -> str:
        if self.word is not None:
            return "\n".join([f"{self.status}: {self.word}", *self._explanation()])
        return self.status + (" " if self.status == "equivalent" else ": ") + self._explanation()[0]
