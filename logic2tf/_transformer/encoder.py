"""From a plan to the weights of an encoder with hard attention. Every activation is a small integer."""

import numpy as np

from logic2tf._arithmetic.predicates import name_of, numerical
from logic2tf._terms.boolean import FALSE
from logic2tf._transformer.inputs import PositionFeature
from logic2tf._transformer.matrices import (
    Affine,
    Floats,
    feed_forward,
    placing,
    reading,
    reserve,
    token_embedding,
    unit_count,
)
from logic2tf._transformer.model import EncoderLayer, HeadShape, Model
from logic2tf._transformer.plan import Plan, Stage


def block_name(stage: Stage) -> str:
    return f"{f'L{stage.layers - 1}' if stage.layers else 'embed'}.F{stage.blocks - 1}"


def _size(plan: Plan) -> int:
    program = plan.program
    rows = len(program.vocabulary.names) + len(program.predicates) + len(program.lines)
    rows += sum(2 * unit_count(gates) + 1 for gates in plan.gates.values())
    rows += sum(
        2 * (len(head.penalties) + len(head.copies)) for heads in plan.heads.values() for head in heads
    )
    return rows * len(plan.names)


def build_encoder(plan: Plan) -> Model:
    reserve(_size(plan))
    program, width = plan.program, len(plan.names)
    vocabulary, count = program.vocabulary, len(program.vocabulary.names)
    weights: dict[str, Floats] = {
        "embed.weight": token_embedding(
            plan, count, width, lambda atom: np.arange(count) == vocabulary.index[name_of(atom)]
        ),
        "position.weight": placing([plan.by_position[numerical(p)] for p in program.predicates], width),
    }

    def store(name: str, affine: Affine) -> None:
        weights[f"{name}.weight"], weights[f"{name}.bias"] = affine

    layers = []
    for number in range(plan.layers + 1):
        heads, blocks = plan.heads.get(number - 1, []), []
        for head in heads:
            penalties = head.penalties or ((FALSE, FALSE),)  # no empty matrices, on which runtimes differ
            query = reading(plan, [query for query, _ in penalties], width)
            store(f"{head.name}.query", Affine(0 - query.weight, 0 - query.bias))
            store(f"{head.name}.key", reading(plan, [key for _, key in penalties], width))
            store(f"{head.name}.value", reading(plan, list(head.copies), width))
            weights[f"{head.name}.output.weight"] = placing(list(head.copies.values()), width)
        for stage in sorted(stage for stage in plan.gates if stage.layers == number):
            blocks.append(block_name(stage))
            inner, outer = feed_forward(plan, plan.gates[stage], width)
            store(f"{blocks[-1]}.in", inner)
            store(f"{blocks[-1]}.out", outer)
        layers.append(
            EncoderLayer(tuple(HeadShape(head.name, *map(str, head.rule)) for head in heads), tuple(blocks))
        )
    weights["unembed.weight"] = placing(list(plan.lines.values()), width).T.copy()
    features = tuple(map(PositionFeature, program.predicates))
    return Model(
        vocabulary,
        program.at,
        features,
        tuple(layers),
        weights,
        tuple(plan.names),
        tuple(plan.lines),
        program.output,
    )
