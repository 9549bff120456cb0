"""Listing the registers' values, when they all run one way and letters are few.

Registers are taken a layer at a time. After each layer the machine so far is minimised with respect to the
signals that later layers still read, so a history that no longer matters costs nothing.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

from logic2tf._automata.graphs import Numbering, representatives, shortest_paths
from logic2tf._automata.machine import minimal_blocks, quotient
from logic2tf._base import bits
from logic2tf._base.budget import Meter
from logic2tf._base.gates import HIGH, LOW, Gates
from logic2tf._verify.network import image
from logic2tf._verify.problem import Outcome, Problem

_MOST_INPUTS = 8
_STATES_AT_ONCE = 1_024


def suits(problem: Problem) -> bool:
    return len(problem.inputs) <= _MOST_INPUTS and not any(way for way, _ in problem.registers.values())


class _Layered:
    """A copy of the circuit in which a wide gate takes in each layer's operands as soon as they are there."""

    def __init__(self, problem: Problem) -> None:
        network = problem.network
        self.gates = Gates("searching the states")
        self.layers = {0: 0}
        images = {0: LOW}
        for node in problem.nodes[1:]:
            if network.gates.fanins[node]:
                images[node] = self._conjunction(
                    [image(images, literal) for literal in network.gates.fanins[node]]
                )
                continue
            images[node], layer = self.gates.variable(), 0
            if node in problem.registers:
                block = network.blocks[node]
                earlier = next((images[other] for other in block if other in images and other != node), None)
                if earlier is None:
                    updates = [
                        problem.registers[other].update for other in block if other in problem.registers
                    ]
                    inner = network.gates.cone(updates, lambda each, start=block[0]: each < start)  # type: ignore[misc]
                    read = [*updates, *(literal for each in inner for literal in network.gates.fanins[each])]
                    layer = 1 + max(
                        (self.layers[images[x >> 1] >> 1] for x in read if x >> 1 < block[0]), default=0
                    )
                else:
                    layer = self.layers[earlier >> 1]
            self.layers[images[node] >> 1] = layer
        self.inputs = [images[node] >> 1 for node in problem.inputs]
        self.updates = {
            images[node] >> 1: image(images, update) for node, (_, update) in problem.registers.items()
        }
        self.results = [
            self._conjunction([image(images, x) for x in part])
            for part in (problem.invariants, problem.goals)
        ]

    def _conjunction(self, literals: Sequence[int]) -> int:
        by_layer = defaultdict(list)
        for literal in literals:
            by_layer[self.layers[literal >> 1]].append(literal)
        result = HIGH
        for layer in sorted(by_layer):
            result = self.gates.all_of([result, *by_layer[layer]])
            self.layers.setdefault(result >> 1, layer)
        return result


class _Machine(NamedTuple):
    step: Sequence[Sequence[int]]
    output: Sequence[tuple[str, ...]]
    """For each state and letter, the values of `signals` as 0s and 1s."""
    signals: Sequence[int]


def _add_layer(
    circuit: _Layered, machine: _Machine, nodes: Sequence[int], wanted: Sequence[int], meter: Meter
) -> _Machine:
    registers = [node for node in nodes if node in circuit.updates]
    count, letters = len(registers), len(machine.step[0])
    computed = [circuit.updates[node] for node in registers] + [2 * node for node in wanted]
    states, step, output = Numbering((0, "0" * count)), [], []
    values = [0] * (2 * len(circuit.gates.fanins))
    while batch := states.items[len(step) : len(step) + _STATES_AT_ONCE]:
        cases = [known + own for state, own in batch for known in machine.output[state]]
        meter.tick(len(nodes) + len(computed) + len(cases) * (40 + len(cases[0]) + len(computed)) // 16)
        ones = values[HIGH] = (1 << len(cases)) - 1
        for node, column in zip([*machine.signals, *registers], zip(*cases[::-1], strict=True), strict=True):
            values[2 * node] = row = int("".join(column), 2)
            values[2 * node + 1] = row ^ ones
        circuit.gates.simulate(nodes, values, ones)
        rows = (bits.digits(values[literal], len(cases)) for literal in [*computed, LOW])
        results = ["".join(case)[:-1] for case in zip(*rows, strict=True)]
        for index, (state, _) in enumerate(batch):
            own = results[index * letters : (index + 1) * letters]
            step.append(
                [
                    states((target, result[:count]))
                    for target, result in zip(machine.step[state], own, strict=True)
                ]
            )
            output.append(tuple(result[count:] for result in own))
    block = minimal_blocks(output, step)
    return _Machine(quotient(step, block), [output[state] for state in representatives(block)], wanted)


def search_states(problem: Problem) -> Outcome:
    """Reads from the last position to the first."""
    circuit, meter = _Layered(problem), Meter("searching the states")
    last = max(circuit.layers.values())
    by_layer = defaultdict(list)
    needed_until = {literal >> 1: last + 1 for literal in circuit.results}
    for node, layer in sorted(circuit.layers.items()):
        by_layer[layer].append(node)
        for literal in (circuit.updates[node],) if node in circuit.updates else circuit.gates.fanins[node]:
            needed_until[literal >> 1] = max(layer, needed_until.get(literal >> 1, 0))
    letters = [
        format(letter | 1 << len(circuit.inputs), "b")[1:] for letter in range(1 << len(circuit.inputs))
    ]
    machine = _Machine([[0] * len(letters)], [tuple(letters)], circuit.inputs)
    for layer in range(last + 1):
        wanted = [
            node
            for node in dict.fromkeys([*machine.signals, *by_layer[layer]])
            if needed_until.get(node, 0) > layer
        ]
        machine = _add_layer(circuit, machine, by_layer[layer], wanted, meter)

    def holds(literal: int, state: int, letter: int) -> bool:
        return int(machine.output[state][letter][machine.signals.index(literal >> 1)]) != literal & 1

    def moves(state: int) -> list[tuple[int, int]]:
        return [
            (a, target) for a, target in enumerate(machine.step[state]) if holds(circuit.results[0], state, a)
        ]

    for state, path in shortest_paths(0, moves):
        for letter, _ in moves(state):
            if holds(circuit.results[1], state, letter):
                word = [letter, *path()[::-1]]
                return Outcome(
                    [
                        {node for node, bit in zip(problem.inputs, letters[a], strict=True) if bit == "1"}
                        for a in word
                    ]
                )
    return Outcome(None)
