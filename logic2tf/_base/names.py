"""Fresh, readable names."""

import re
from collections.abc import Iterable


def slug(text: str) -> str:
    return re.sub(r"\W+", "_", text).strip("_")


class Namer:
    def __init__(self, taken: Iterable[str] = ()) -> None:
        self._taken = set(taken)
        self._counts: dict[str, int] = {}

    def fresh(self, wish: str) -> str:
        """`wish` if it is free, or else with a number after it."""
        name = wish
        while name in self._taken:
            self._counts[wish] = self._counts.get(wish, 1) + 1
            name = f"{wish}_{self._counts[wish]}"
        self._taken.add(name)
        return name
