"""A plan's pieces as matrices. A row vector x is multiplied on the left: x @ weight + bias."""

from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from logic2tf._budget import Meter
from logic2tf._terms.boolean import TRUE, is_constant, positive
from logic2tf._terms.terms import Term, fold
from logic2tf._transformer.plan import Plan, ReluGate

Floats = NDArray[np.float32]
Bits = NDArray[np.bool_]

_MOST_PARAMETERS = 100_000_000


class Affine(NamedTuple):
    weight: Floats
    bias: Floats

    @classmethod
    def zeros(cls, inputs: int, outputs: int) -> "Affine":
        return cls(np.zeros((inputs, outputs), np.float32), np.zeros(outputs, np.float32))


def reserve(parameters: int) -> None:
    """Refuse a model that is too large, before any of it is allocated."""
    Meter(f"building a transformer of {parameters:,} parameters", _MOST_PARAMETERS).tick(parameters)


def reading(plan: Plan, vectors: Sequence[Term], width: int) -> Affine:
    """The map from the residual stream to these vectors: wires, their negations, or constants."""
    result = Affine.zeros(width, len(vectors))
    for column, vector in enumerate(vectors):
        result.bias[column] = vector is TRUE or vector.op == "not"
        if not is_constant(vector):
            result.weight[plan.coordinates[positive(vector)], column] = -1 if vector.op == "not" else 1
    return result


def placing(targets: Sequence[int], width: int) -> Floats:
    """The matrix that writes its kth input to the kth of these coordinates."""
    weight = np.zeros((len(targets), width), np.float32)
    weight[range(len(targets)), targets] = 1
    return weight


def unit_count(gates: Sequence[ReluGate]) -> int:
    return max(1, sum(len(gate.products) for gate in gates))


def feed_forward(plan: Plan, gates: Sequence[ReluGate], width: int) -> tuple[Affine, Affine]:
    """A unit for each product, which is 1 minus the number of its factors that fail; and the sums of units."""
    units = unit_count(gates)
    inner, outer, unit = Affine.zeros(width, units), Affine.zeros(units, width), 0
    for gate in gates:
        outer.bias[gate.target] = not gate.value
        for product in gate.products:
            for wire, wanted in product.items():
                inner.weight[plan.coordinates[wire], unit] += 1 if wanted else -1
            inner.bias[unit] = 1 - sum(product.values())
            outer.weight[unit, gate.target] = 1 if gate.value else -1
            unit += 1
    return inner, outer


def token_embedding(plan: Plan, tokens: int, width: int, holds: Callable[[Term], Bits]) -> Floats:
    """`holds` says for which tokens an atom or a marker is true."""

    def column(node: Term, args: Sequence[Bits]) -> Bits:
        if not args:
            return np.full(tokens, node is TRUE) if is_constant(node) else holds(node)
        joined: Bits = np.any(args, axis=0) if node.op == "or" else np.all(args, axis=0)
        return ~joined if node.op == "not" else joined

    columns, weight = fold(plan.by_token, column), np.zeros((tokens, width), np.float32)
    for node, target in plan.by_token.items():
        weight[:, target] = columns[node]
    return weight
