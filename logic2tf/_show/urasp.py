"""A URASP program's notation, run and layers, in the forms that the views draw."""

from collections.abc import Iterator
from fractions import Fraction

from logic2tf._base import layout
from logic2tf._base.boolean import atom
from logic2tf._base.layout import Layout, infix
from logic2tf._base.terms import Term, postorder
from logic2tf._base.words import Word, symbols
from logic2tf._show.grid import Mark, Pattern, Reads, Row, Run, Source, singly
from logic2tf._show.markup import CODE, END, ITALIC, ROMAN, SUP, balanced, clip, styled, sub
from logic2tf._show.notation import (
    RELATIONS,
    THIN,
    TIES,
    Equation,
    mask_notation,
    name_notation,
    signal_notation,
)
from logic2tf._show.programs import PLACES
from logic2tf._show.svg_layers import Block, Layer, Stack
from logic2tf._urasp.evaluate import Evaluation
from logic2tf._urasp.lines import Line
from logic2tf._urasp.program import Urasp
from logic2tf._urasp.values import Undefined, Value, spell_value

_IF, _OR, _AND, _NOT, _COMPARISON, _MOD, _SUM, _PRODUCT, _POWER, _ATOM = range(10)
_INFIX = {
    "or": (_OR, " ∨ "), "and": (_AND, " ∧ "), "+": (_SUM, " + "), "-": (_SUM, " − "),
    "*": (_PRODUCT, " · "), "/": (_PRODUCT, "/"),
}  # fmt: skip
_I = styled(ITALIC, "i")


def _constant(value: Value) -> Layout:
    if not isinstance(value, int | Fraction):
        return _PRODUCT if isinstance(value, Undefined) else _ATOM, [styled(CODE, spell_value(value, "/"))]
    level = _SUM if value < 0 else _PRODUCT if isinstance(value, Fraction) else _ATOM
    return level, [spell_value(value, "/").replace("-", "−")]


def _layout(node: Term) -> Layout:
    op, args = node.op, node.args
    if op in _INFIX:
        level, symbol = _INFIX[op]
        return level, [
            (args[0], _AND + 1 if op == "or" and args[0].op == "and" else level),
            symbol,
            (args[1], level + 1),
        ]
    if op in RELATIONS:
        return infix(_COMPARISON, f" {RELATIONS[op]} ", args, _MOD)
    match op:
        case "constant":
            return _constant(node.data)
        case "read":
            return _ATOM, [f"{name_notation(node.data[0])}({styled(ITALIC, node.data[1])})"]
        case "holds":
            return _ATOM, [f"{signal_notation(atom(node.data))}({_I})"]
        case "predicate_holds":
            return _ATOM, [f"{name_notation(node.data.name)}({_I})"]
        case "letter":
            return _ATOM, [styled(ITALIC, "w") + sub(_I)]
        case "index":
            return _ATOM, [(args[0], _ATOM), "[", (args[1], _IF), "]"]
        case "if":
            words = [styled(ROMAN, f" {word} ") for word in ("if", "else")]
            return _IF, [(args[0], _OR), words[0], (args[1], _OR), words[1], (args[2], _IF)]
        case "not":
            return _NOT, ["¬", (args[0], _ATOM)]
        case "neg":
            return _SUM, ["−", (args[0], _POWER)]
        case "**":
            return _POWER, [(args[0], _ATOM), SUP, (args[1], _IF), END]
        case "//":
            return _ATOM, ["⌊", (args[0], _PRODUCT), "/", (args[1], _POWER), "⌋"]
        case "%":
            return infix(_MOD, f" {styled(ROMAN, 'mod')} ", args, _POWER)
    called = "" if op == "tuple" else name_notation(op)
    return _ATOM, [called, "(", *infix(_ATOM, ", ", args, _IF)[1], ")"] if args else [called]


def _expression(root: Term, limit: int | None, least: int = _IF) -> str:
    text = balanced(layout.render(root, _layout, limit=limit))
    return text if _layout(root)[0] >= least else f"({text})"


def _head(line: Line, limit: int | None) -> str:
    assert line.gaze is not None
    mask = f"{mask_notation(line.gaze)}, " if line.masked else ""
    return f"{TIES[line.gaze.tie]}{sub(styled(ITALIC, 'j'))}{THIN}[{mask}{_expression(line.score, limit)}]"


def _equation(line: Line, limit: int | None) -> Equation:
    right = _expression(line.value, limit, _IF if line.gaze is None else _POWER)
    if line.gaze is not None:
        right = f"{_head(line, limit)} {THIN * 2}{right}"
    if line.default is not None:
        right += f" : {_expression(line.default, limit, _POWER)}"
    return Equation(f"{name_notation(line.name)}({_I})", right, line.comment or "initial" * line.initial)


def urasp_equations(program: Urasp, limit: int | None) -> Iterator[Equation]:
    yield from (_equation(line, limit) for line in program.lines)
    accepting = ", ".join(str(_constant(value)[1][0]) for value in program.accepting)
    yield Equation(
        styled(ROMAN, "valid"), "{" + accepting + "}", f"the values of {program.output} that accept"
    )


def _reads(*roots: Term | None) -> Reads:
    return [node.data for node in postorder(filter(None, roots)) if node.op == "read"]


def urasp_run(program: Urasp, word: Word, evaluation: Evaluation) -> Run:
    lines = {line.name: line for line in program.lines}
    chosen = {
        name: [j if isinstance(j, int) else None for j in row] for name, row in evaluation.attended.items()
    }
    place = 0 if program.at == "first" else len(word) - 1
    answer, name = evaluation.rows[program.output][place], clip(program.output, 40)
    accepted, outcome = None, f"the answer is the row of {name}"
    if program.at != "every":
        accepted = None if isinstance(answer, Undefined) else answer in program.accepting
        told = "has no value" if accepted is None else f"is {clip(spell_value(answer, '/'), 40)}"
        outcome = f"{name} {told} at the {program.at} position"

    def row(line: Line) -> Row:
        values = evaluation.rows[line.name]
        cells: list[object] = ["?" if isinstance(v, Undefined) else spell_value(v, "/") for v in values]
        if not line.initial and all(value in (0, 1) for value in values):
            cells = list(map(bool, values))
        marks: dict[int, Mark] = {}
        if line.name == program.output and accepted is not None:
            marks[place] = "accepts" if accepted else "rejects"
        return Row(
            line.name, cells, "input" if line.initial else "line", chosen.get(line.name), marks, line.comment
        )

    def source(name: str) -> Source:
        line = lines[name]
        if line.gaze is None:
            return Source(_equation(line, 500), _reads(line.value))
        choice = f"the {line.gaze.tie} of the positions{PLACES[line.gaze.mask]} with the greatest score"
        undefined = any(isinstance(j, Undefined) for j in evaluation.attended[name])
        failure = "the mask leaves no position" + " (or, where it shows ?, a score has no value)" * undefined
        reads = _reads(line.value), _reads(line.score), _reads(line.default)
        return Source(_equation(line, 500), *reads, choice, failure, singly(chosen[name]))

    patterns = [
        Pattern(clip(line.name, 60), _head(line, 200), singly(chosen[line.name]))
        for line in program.attention
    ]
    return Run(symbols(word), list(map(row, program.lines)), patterns, outcome, accepted, source)


def urasp_stack(program: Urasp) -> Stack:
    """Each line in the earliest layer that has all that it reads."""
    levels: dict[str, int] = {}
    heads: list[list[Block]] = [[]]
    computed: list[list[str]] = [[]]
    for line in program.lines:
        level = max((levels[name] for name, _ in _reads(*line.expressions)), default=0) + (
            line.gaze is not None
        )
        levels[line.name] = level
        if level == len(heads):
            heads.append([])
            computed.append([])
        if line.gaze is not None:
            heads[level].append(Block("head", _head(line, 200), [line.name]))
        elif not line.initial:
            computed[level].append(line.name)
    inputs = [line.name for line in program.lines if line.initial]
    return Stack(inputs, list(map(Layer, heads, computed)), program.output, program.at)
