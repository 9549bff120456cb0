"""A compiled transformer's run and layers, from its circuit map, in the forms that the views draw."""

from collections.abc import Mapping, Sequence
from typing import Any

from logic2tf._brasp.vectors import AttentionRule, Mask, Tie
from logic2tf._show.grid import Pattern, Row, RowSource, Run, singly
from logic2tf._show.markup import CODE, clip, italic, styled, sub
from logic2tf._show.notation import Equation, attention_notation
from logic2tf._show.programs import PLACES, answer_marks, answer_of
from logic2tf._show.svg_layers import Block, Stack, empty_layers
from logic2tf._words.words import Word, symbols

CircuitMap = Mapping[str, Any]
Arrays = Mapping[str, Any]
_SCORE = f"{italic('q')}{sub(italic('i'))} · {italic('k')}{sub(italic('j'))}"
_EMBEDDINGS = ("embed", "position")


def _head(head: CircuitMap) -> str:
    return attention_notation(AttentionRule(Tie(head["tie"]), Mask(head["mask"])), _SCORE)


def model_stack(circuit: CircuitMap) -> Stack:
    layers = empty_layers(max((head["layer"] + 1 for head in circuit["heads"].values()), default=0))
    for name, head in circuit["heads"].items():
        layers[head["layer"] + 1].heads.append(Block(name, _head(head), head["writes"]))
    inputs = []
    for name, coordinate in circuit["coordinates"].items():
        if coordinate["written_by"] in _EMBEDDINGS:
            inputs.append(name)
        elif coordinate["written_by"] not in circuit["heads"]:
            layers[0 if coordinate["layer"] is None else coordinate["layer"] + 1].computed.append(name)
    return Stack(inputs, layers, circuit["output"], circuit["at"], first_number=0)


def model_run(circuit: CircuitMap, word: Word, activations: Arrays, attended: Arrays) -> Run:
    """The residual stream, a row for each coordinate, and where each head looked (below 0 for nowhere)."""
    residual = {name: (row > 0.5).tolist() for name, row in activations.items()}
    choices = {name: [j if j >= 0 else None for j in rows[0].tolist()] for name, rows in attended.items()}
    writers = {name: circuit["coordinates"][name]["written_by"] for name in residual}

    def row(name: str) -> Row:
        marks = answer_marks(circuit["at"], residual[name]) if name == circuit["output"] else {}
        kind: Any = "input" if writers[name] in _EMBEDDINGS else "line"
        return Row(name, residual[name], kind, choices.get(writers[name]), marks, writers[name])

    def source(name: str) -> RowSource:
        def reads(**roles: str) -> list[tuple[str, str]]:
            edges = (edge for edge in circuit["edges"] if edge["to"] == name)
            return [(edge["from"], roles[edge["role"]]) for edge in edges if edge["role"] in roles]

        equation = Equation(styled(CODE, name), styled(CODE, f"what {writers[name]} writes"))
        if writers[name] not in choices:
            return RowSource(equation, reads(mlp="i"))
        head = circuit["heads"][writers[name]]
        choice = f"the {head['tie']} of the positions{PLACES[head['mask']]} with the greatest score"
        attention = choice, "the mask leaves no position", singly(choices[writers[name]])
        return RowSource(equation, reads(value="j"), reads(query="i", key="j"), (), *attention)

    patterns = [
        Pattern(f"{name}, for {clip(', '.join(head['lines']), 60)}", _head(head), singly(choices[name]))
        for name, head in circuit["heads"].items()
    ]
    outcome = answer_of(circuit["output"], circuit["at"], residual[circuit["output"]])
    return Run(symbols(word), list(map(row, residual)), patterns, *outcome, source)


def residual_run(word: Word, rows: Mapping[str, Sequence[bool]]) -> Run:
    """Only the program's own inputs and lines."""
    return Run(symbols(word), [Row(*row) for row in rows.items()], (), "read from the residual stream")
