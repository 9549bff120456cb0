"""Which attention a program may use."""

from dataclasses import dataclass

from logic2tf._base.errors import InputError, require_choice
from logic2tf._brasp.vectors import AHEAD, BACK, FROM_END, FROM_START, MASKS, TIES, Gaze

MASK_OPTIONS = ("any", "both", "future", "past", "none")


@dataclass(frozen=True)
class Target:
    mask: str = "any"
    tie: str | None = None
    non_strict: bool = False
    periodic: bool = False

    def __post_init__(self) -> None:
        require_choice("--mask", self.mask, MASK_OPTIONS)
        if self.tie is not None:
            require_choice("--tie", self.tie, TIES)
        if (self.tie or self.non_strict) and self.side is None:
            raise InputError(
                f"{'--tie' if self.tie else '--non-strict'} goes with --mask future or --mask past"
            )
        if self.non_strict and self.farthest:
            raise InputError(f"--non-strict and --tie {self.tie} are different targets; give one of them")

    @property
    def side(self) -> Gaze | None:
        """The nearest strict head on the one side that may be seen."""
        return {"future": BACK, "past": AHEAD}.get(self.mask)

    @property
    def farthest(self) -> bool:
        return self.side is not None and self.tie not in (None, self.side.tie)

    @property
    def restricted(self) -> bool:
        """Whether only some star-free languages have such a program."""
        return self.mask == "none" or self.non_strict or self.farthest

    @property
    def gazes(self) -> tuple[Gaze, ...]:
        if self.side is not None:
            mask = self.side.mask.replace("i", "=i") if self.non_strict else self.side.mask
            return (Gaze(self.tie or self.side.tie, mask),)
        everything = tuple(Gaze(tie, mask) for tie in TIES for mask in MASKS)
        return {"both": (BACK, AHEAD), "none": (FROM_START, FROM_END)}.get(self.mask, everything)

    def __str__(self) -> str:
        return " and ".join(f"{tie} [{mask}]" for tie, mask in self.gazes) + " attention alone"
