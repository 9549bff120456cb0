"""One line of a program."""

from dataclasses import dataclass, field

from logic2tf._base.terms import Term
from logic2tf._brasp.vectors import Gaze
from logic2tf._urasp.expressions import ZERO, expression_text

UNMASKED = Gaze("rightmost", "1")


@dataclass(frozen=True)
class UraspLine:
    """A part of the initial line, a position-wise line, or with a `gaze` an attention line."""

    name: str
    value: Term
    gaze: Gaze | None = None
    score: Term = ZERO
    default: Term | None = None
    """There is one exactly if the mask is strict, since no other mask can leave no position."""
    initial: bool = False
    comment: str = field(default="", compare=False)

    @property
    def expressions(self) -> list[Term]:
        attention = [] if self.gaze is None else [self.score]
        return [*attention, self.value, *([] if self.default is None else [self.default])]

    @property
    def masked(self) -> bool:
        return self.gaze is not None and self.gaze.mask != "1"

    def visible(self, i: int, n: int) -> range:
        """The positions that the mask leaves, from left to right."""
        assert self.gaze is not None
        start = 0 if self.gaze.looks_left else i + self.gaze.strict
        return range(start, n if self.gaze.looks_right else i + 1 - self.gaze.strict)

    def text(self) -> str:
        body = expression_text(self.value)
        if self.gaze is not None:
            mask = f"{self.gaze.mask}, " if self.masked else ""
            body = f"{self.gaze.tie} [{mask}{expression_text(self.score)}] {body}"
        if self.default is not None:
            body += f" : {expression_text(self.default)}"
        return f"init {self.name}(i) := {body}" if self.initial else f"{self.name}(i) := {body}"
