"""Dyck-1 on a long word, beside the same counts written by hand in NumPy."""

import time
import timeit
from functools import partial
from pathlib import Path

import numpy as np

import logic2tf as lt

_EXAMPLES = Path(__file__).resolve().parents[1] / "examples"
_POSITIONS = 10**7


def _by_hand(word: np.ndarray, integer: type) -> bool:
    opened, closed = np.cumsum(word == 0, dtype=integer), np.cumsum(word == 1, dtype=integer)
    faults = np.cumsum(opened < closed, dtype=integer)
    return bool(faults[-1] == 0 and opened[-1] == closed[-1])


def _balanced_word() -> np.ndarray:
    """A shuffle of equally many of each bracket, turned so that it starts at its lowest point."""
    word = np.random.default_rng(0).permutation(np.arange(_POSITIONS) % 2).astype(np.int8)
    return np.roll(word, -int(np.argmin(np.cumsum(1 - 2 * word))) - 1)


def counting(_setting: object) -> str:
    word = _balanced_word()
    ways = {
        "`numpy.cumsum` in 32 bits": partial(_by_hand, integer=np.int32),
        "`numpy.cumsum` in 64 bits, its default": partial(_by_hand, integer=np.int64),
        **{f"`{name}`": lt.load(_EXAMPLES / name).accepts for name in ("dyck_1.crasp", "dyck_1.ltl")},
    }
    seconds = {}
    for name, accepts in ways.items():
        if not accepts(word) or accepts(word[::-1]):
            raise SystemExit(f"{name} gives a wrong answer")
        seconds[name] = min(timeit.repeat(partial(accepts, word), timer=time.process_time, number=1))
    baseline = next(iter(seconds.values()))
    rows = [f"| {name} | {taken:.3f} s | {taken / baseline:.2f} |" for name, taken in seconds.items()]
    return "\n".join(["| Dyck-1 by | 10⁷ positions | Ratio |", "| --- | --- | --- |", *rows])
