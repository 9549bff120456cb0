"""Budgets for steps that can explode.

Work is counted rather than timed, so that the same input gives the same output on every machine.
Only `timeout` looks at the clock.
"""

import gc
import math
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import TypeVar

from logic2tf._base.errors import InputError, LimitReached

T = TypeVar("T")
_RARELY = 1_001
_LARGEST_SHARE = 0.6
_TICKS_BETWEEN_CLOCK_READINGS = 64


class OverBudget(LimitReached):
    """A count ran out. Unlike a timeout, this leaves room to try another method."""

    def __init__(self, step: str) -> None:
        super().__init__(f"{step} ran out of its budget; raise it with --budget {4 * scale():g}")


@dataclass
class Limits:
    scale: float = 1.0
    deadline: float = math.inf
    allowance: float = math.inf
    """What is left for the innermost `attempt`."""


class Progress:
    """The latest step to do work, for the command line to report."""

    WAITING = "waiting for input"
    step = "starting"


_LIMITS: ContextVar[Limits | None] = ContextVar("limits", default=None)


def _current() -> Limits:
    return _LIMITS.get() or Limits()


def scale() -> float:
    return _current().scale


def allowance_left() -> float:
    return _current().allowance


def seconds_left() -> float:
    return _current().deadline - time.monotonic()


def out_of_time(step: str) -> LimitReached:
    return LimitReached(f"time ran out while {step}; raise the limit with --timeout")


def _is_full_table(error: MemoryError) -> bool:
    """The BDD package reports a full node table as a kind of MemoryError, from any operation."""
    return type(error).__name__ == "DDMemoryError"


@contextmanager
def limited(timeout: float | None = None, budget: float | None = None) -> Iterator[None]:
    """Apply a user's limits to everything inside. An enclosing deadline still holds."""
    for name, value in (("timeout", timeout), ("budget", budget)):
        if value is not None and not (isinstance(value, int | float) and 0 < value < math.inf):
            raise InputError(f"{name} must be a positive number, not {value!r}")
    outer = _current()
    deadline = outer.deadline if timeout is None else min(outer.deadline, time.monotonic() + timeout)
    token = _LIMITS.set(Limits(budget or outer.scale, deadline, outer.allowance))
    # Terms form no cycles, yet full collections would spend a third of a large translation scanning them.
    thresholds = gc.get_threshold()
    gc.set_threshold(thresholds[0], thresholds[1], _RARELY)
    try:
        yield
    except MemoryError as error:
        if _is_full_table(error):
            raise OverBudget(Progress.step) from None
        raise LimitReached(f"memory ran out while {Progress.step}") from None
    finally:
        _LIMITS.reset(token)
        if thresholds[2] != _RARELY:
            gc.set_threshold(*thresholds)


def attempt(allowance: float, work: Callable[[], T]) -> T | None:
    """The result of optional work, or None if its meters count more than `allowance` in all."""
    outer = _current()
    # Some of an enclosing allowance is held back, so that what has been found already can still be used.
    granted = min(allowance * outer.scale, _LARGEST_SHARE * outer.allowance)
    inner = Limits(outer.scale, outer.deadline, granted)
    token = _LIMITS.set(inner)
    try:
        return work()
    except OverBudget:
        return None
    except MemoryError as error:
        if not _is_full_table(error):
            raise
        return None
    finally:
        _LIMITS.reset(token)
        if granted < math.inf:
            outer.allowance -= granted - inner.allowance


class Meter:
    """Counts one step's work. `step` completes the phrase "while ..."; a tick is about a microsecond."""

    __slots__ = ("_left", "_limits", "_until_clock", "step")

    def __init__(self, step: str, limit: float = math.inf) -> None:
        self.step = step
        self._limits = _current()
        self._left = limit * self._limits.scale
        self._until_clock = 0

    def tick(self, amount: int = 1) -> None:
        limits = self._limits
        self._left -= amount
        limits.allowance -= amount
        if self._left < 0 or limits.allowance < 0:
            raise OverBudget(self.step)
        self._until_clock -= amount
        if self._until_clock <= 0:
            self._until_clock = _TICKS_BETWEEN_CLOCK_READINGS
            Progress.step = self.step
            if time.monotonic() > limits.deadline:
                raise out_of_time(self.step)
