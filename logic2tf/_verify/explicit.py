"""Breadth-first search over the registers' values, when they all run one way and letters are few."""

from logic2tf._base import bits
from logic2tf._base.budget import Meter
from logic2tf._verify.problem import Outcome, Problem

_MOST_INPUTS = 8
_STATES_AT_ONCE = 512


def suits(problem: Problem) -> bool:
    return len(problem.inputs) <= _MOST_INPUTS and not any(way for way, _ in problem.registers.values())


def search_states(problem: Problem) -> Outcome:
    """Reads from the last position to the first. Many states and all letters go through the circuit at once."""
    gates, meter = problem.network.gates, Meter("searching the states")
    letters, start = 1 << len(problem.inputs), "0" * len(problem.registers)
    origins: dict[str, tuple[int, str] | None] = {start: None}
    queue, done = [start], 0
    values = [0] * (2 * problem.nodes[-1] + 2)
    while states := queue[done : done + _STATES_AT_ONCE]:
        done += len(states)
        size = letters * len(states)
        meter.tick(len(problem.nodes) + size * (8 + len(start)) // 16)
        ones = (1 << size) - 1
        leaves = {0: 0} | {
            node: int(("1" * (1 << k) + "0" * (1 << k)) * (size >> k + 1), 2)
            for k, node in enumerate(problem.inputs)
        }
        for node, column in zip(problem.registers, zip(*states[::-1], strict=True), strict=True):
            leaves[node] = int("".join(column).replace("0", "0" * letters).replace("1", "1" * letters), 2)
        for node, row in leaves.items():
            values[2 * node], values[2 * node + 1] = row, row ^ ones
        gates.simulate(problem.nodes, values, ones)
        allowed = ones
        for literal in problem.invariants:
            allowed &= values[literal]
        met = allowed
        for literal in problem.goals:
            met &= values[literal]
        if met:
            index, letter = divmod(bits.lowest(met), letters)
            word, link = [], (letter, states[index])
            while link is not None:
                word.append({node for k, node in enumerate(problem.inputs) if link[0] >> k & 1})
                link = origins[link[1]]  # type: ignore[assignment]
            return Outcome(word)
        rows = [
            bits.digits(row, size)
            for row in (allowed, *(values[update] for _, update in problem.registers.values()))
        ]
        for case, after in enumerate(map("".join, zip(*rows, strict=True))):
            if after[0] == "1" and after[1:] not in origins:
                origins[after[1:]] = case % letters, states[case // letters]
                queue.append(after[1:])
    return Outcome(None)
