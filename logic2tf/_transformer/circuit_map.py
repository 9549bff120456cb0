"""The map that goes with a model: what each coordinate and head is for, and what reads what."""

from collections.abc import Callable, Iterator, Sequence
from typing import Any

from logic2tf._brasp.program import signal_name
from logic2tf._terms.boolean import is_constant, positive
from logic2tf._terms.terms import Term
from logic2tf._transformer.plan import Plan, Stage
from logic2tf._version import VERSION

MAP_VERSION = 1
Json = dict[str, Any]


def _edges(plan: Plan, block_name: Callable[[Stage], str]) -> Iterator[tuple[int, int, str, str]]:
    def read(vector: Term) -> list[int]:
        return [] if is_constant(vector) else [plan.coordinates[positive(vector)]]

    for layer in sorted(plan.heads):
        for head in plan.heads[layer]:
            for value, target in head.copies.items():
                yield from ((source, target, head.name, "value") for source in read(value))
                for query, key in head.penalties:
                    yield from ((source, target, head.name, "query") for source in read(query))
                    yield from ((source, target, head.name, "key") for source in read(key))
    for stage in sorted(plan.gates):
        for gate in plan.gates[stage]:
            for product in gate.products:
                yield from (
                    (plan.coordinates[wire], gate.target, block_name(stage), "mlp") for wire in product
                )


def circuit_map(plan: Plan, block_name: Callable[[Stage], str], spare: Sequence[str] = ()) -> Json:
    """`spare` names the coordinates after the plan's own, which only the position embedding writes."""
    program, names = plan.program, plan.names
    heads = [head for layer in sorted(plan.heads) for head in plan.heads[layer]]
    writers = dict.fromkeys(plan.by_token.values(), "embed") | dict.fromkeys(
        plan.by_position.values(), "position"
    )
    writers |= {target: head.name for head in heads for target in head.copies.values()}
    writers |= {gate.target: block_name(stage) for stage, gates in plan.gates.items() for gate in gates}
    served: dict[str, list[str]] = {head.name: [] for head in heads}
    for name, own in plan.line_heads.items():
        for head in own:
            served[head.name].append(name)

    def layer_of(index: int) -> int | None:
        return plan.stages[index].layers - 1 if plan.stages[index].layers else None

    return {
        "version": MAP_VERSION,
        "generator": f"logic2tf {VERSION}",
        program.vocabulary.keyword: list(program.vocabulary.names),
        "at": program.at,
        "output": program.output,
        "program": program.text(),
        "subformulas": {line.comment: line.name for line in program.lines if line.comment},
        "inputs": {signal_name(signal): plan.coordinates[signal] for signal in program.inputs},
        "lines": {
            line.name: {
                "text": line.text(),
                "computes": line.comment,
                "coordinate": plan.lines[line.name],
                "layer": layer_of(plan.lines[line.name]),
                "heads": [head.name for head in plan.line_heads.get(line.name, ())],
            }
            for line in program.lines
        },
        "heads": {
            head.name: {
                "layer": head.layer,
                "head": head.index,
                "tie": head.rule.tie.value,
                "mask": head.rule.mask.value,
                "lines": served[head.name],
                "writes": [names[target] for target in head.copies.values()],
            }
            for head in heads
        },
        "coordinates": {
            name: {"index": index, "layer": layer_of(index), "written_by": writers[index]}
            for index, name in enumerate(names)
        }
        | {
            name: {"index": index, "layer": None, "written_by": "position"}
            for index, name in enumerate(spare, len(names))
        },
        "edges": [
            {"from": names[source], "to": names[target], "via": via, "role": role}
            for source, target, via, role in dict.fromkeys(_edges(plan, block_name))
        ],
    }
