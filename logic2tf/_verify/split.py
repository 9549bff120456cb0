"""Refuting a goal by cases, each of which fails in a part that shares no input with the rest."""

from collections.abc import Callable, Sequence

from logic2tf._budget import Meter
from logic2tf._solvers.gates import LOW
from logic2tf._verify.network import RegisterNetwork
from logic2tf._verify.problem import conjuncts

_MOST_NESTED_CASES = 3


class Splitter:
    """Leaving parts out only weakens a goal, so a poor grouping can lose a proof but never invent one."""

    def __init__(self, network: RegisterNetwork, goal: int) -> None:
        self._network, self._goal = network, goal
        self._refuted: set[tuple[int, ...]] = set()
        self._supports: dict[int, int] = {}

    def _support(self, literal: int, meter: Meter) -> int:
        network, node = self._network, literal >> 1
        if node not in self._supports:
            cone = network.cone([literal])
            meter.tick(len(cone))
            self._supports[node] = sum(
                1 << each for each in cone if not network.gates.fanins[each] and each not in network.registers
            )
        return self._supports[node]

    def _around(
        self, seeds: Sequence[int], others: Sequence[int], meter: Meter
    ) -> tuple[list[int], list[int]]:
        """The parts that shared inputs connect to some seeds, and the rest."""
        group, fresh, rest, support = [], list(seeds), list(others), 0
        while fresh:
            meter.tick(len(rest) // 2 + 1)
            group += fresh
            for part in fresh:
                support |= self._support(part, meter)
            fresh = [part for part in rest if self._support(part, meter) & support]
            rest = [part for part in rest if not self._supports[part >> 1] & support] if fresh else rest
        return group, rest

    def refutes(self, impossible: Callable[[Sequence[int]], bool]) -> bool:
        """Whether the goal can be shown to fail. `impossible` tries to show that of a smaller goal."""
        gates, meter = self._network.gates, Meter("splitting the check into independent parts")
        failed: set[tuple[int, ...]] = set()

        def piece(parts: list[int], depth: int, is_whole: bool) -> bool:
            key = tuple(sorted(parts))
            if key not in self._refuted and key not in failed:
                proved = (not is_whole and impossible(parts)) or by_cases(parts, depth, is_whole)
                (self._refuted if proved else failed).add(key)
            return key in self._refuted

        def conjunction(focus: int, context: list[int], depth: int, is_whole: bool) -> bool:
            seeds, implied = conjuncts(gates, [focus])
            if LOW in seeds or any(part ^ 1 in implied for part in context):
                return True
            rest = seeds + context
            while rest and rest[0] in implied:
                group, remaining = self._around(rest[:1], rest[1:], meter)
                if piece(group, depth, is_whole and len(group) == len(seeds) + len(context)):
                    return True
                rest = remaining
            return False

        def by_cases(parts: list[int], depth: int, is_whole: bool) -> bool:
            choices = [part for part in parts if part & 1 and gates.fanins[part >> 1]]
            if not choices or depth == _MOST_NESTED_CASES:
                return False
            widest = max(choices, key=lambda part: self._support(part, meter).bit_count())
            context = [part for part in parts if part != widest]
            return all(
                conjunction(case ^ 1, context, depth + 1, is_whole)
                for case in conjuncts(gates, [widest ^ 1])[0]
            )

        return conjunction(self._goal, [], 0, True)
