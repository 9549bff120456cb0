"""A B-RASP program's run and layers, in the forms that the views draw."""

from collections.abc import Sequence

from logic2tf._brasp.program import Brasp, Evaluation, Head, Line, ref, signal_name, unwrap
from logic2tf._brasp.trace import evaluation_of, matching
from logic2tf._show.grid import Mark, Pattern, Reads, Row, RowSource, Run, singly
from logic2tf._show.markup import clip
from logic2tf._show.notation import head_notation, line_equation
from logic2tf._show.svg_layers import Block, Stack, empty_layers
from logic2tf._spec import At
from logic2tf._terms.boolean import atom, leaves
from logic2tf._terms.terms import Term
from logic2tf._words import bits
from logic2tf._words.words import Word, symbols

_LONGEST_SCORE, _LONGEST_EXPLAINED = 110, 500
PLACES = {"j<i": " before i", "j>i": " after i", "j<=i": " up to i", "j>=i": " from i on", "1": ""}


def answer_marks(at: At, row: Sequence[object]) -> dict[int, Mark]:
    """The cell where a language's answer is read."""
    position = 0 if at == "first" else len(row) - 1
    return {} if at == "every" else {position: "accepts" if row[position] else "rejects"}


def answer_of(output: str, at: At, row: Sequence[bool]) -> tuple[str, bool | None]:
    """The answer in words, and whether it is to accept."""
    if at == "every":
        return f"the answer is the row of {clip(output, 40)}", None
    accepted = row[0 if at == "first" else -1]
    return f"{clip(output, 40)} is {int(accepted)} at the {at} position", accepted


def _inputs(program: Brasp) -> list[Term]:
    order = {atom(name): k for k, name in enumerate(program.vocabulary.names)}
    return sorted(program.inputs, key=lambda signal: order.get(signal, len(order)))


def trace_rows(program: Brasp, evaluation: Evaluation) -> list[Row]:
    rows = [Row(signal_name(signal), evaluation.rows[signal], "input") for signal in _inputs(program)]
    for line in program.lines:
        values = evaluation.rows[ref(line.name)]
        marks = answer_marks(program.at, values) if line.name == program.output else {}
        rows.append(Row(line.name, values, "line", evaluation.attended.get(line.name), marks, line.comment))
    return rows


def _users(program: Brasp) -> dict[Head, list[str]]:
    users: dict[Head, list[str]] = {}
    for line in program.lines:
        if line.head is not None:
            users.setdefault(line.head, []).append(line.name)
    return users


def _patterns(program: Brasp, evaluation: Evaluation) -> list[Pattern]:
    found = []
    for number, (head, names) in enumerate(_users(program).items(), 1):
        chosen, matches = evaluation.attended[names[0]], None
        read = [unwrap(leaf) for leaf in leaves(head.score)]
        if read and all(index == "j" for _, index in read):
            packed = {signal: bits.pack(evaluation.rows[signal]) for signal, _ in read}
            matches = bits.unpack(matching(head.score, packed, 0, (1 << len(chosen)) - 1), len(chosen))
        title = f"head {number}, for {clip(', '.join(names), 60)}"
        found.append(Pattern(title, head_notation(head, _LONGEST_SCORE), singly(chosen), matches))
    return found


def _source(line: Line, evaluation: Evaluation) -> RowSource:
    def reads(expression: Term) -> Reads:
        return [(signal_name(signal), index) for signal, index in map(unwrap, leaves(expression))]

    equation = line_equation(line, _LONGEST_EXPLAINED)
    if line.head is None:
        return RowSource(equation, reads(line.value))
    rule, score = line.head
    choice = f"the {rule.tie} position{PLACES[rule.mask]} where the score holds"
    failure = f"the score holds at no position{PLACES[rule.mask]}"
    parts = reads(line.value), reads(score), reads(line.default)
    return RowSource(equation, *parts, choice, failure, singly(evaluation.attended[line.name]), rule)


def program_run(program: Brasp, word: Word, evaluation: Evaluation | None = None) -> Run:
    done = evaluation or evaluation_of(program, word)
    lines = {line.name: line for line in program.lines}
    return Run(
        symbols(word),
        trace_rows(program, done),
        _patterns(program, done),
        *answer_of(program.output, program.at, done.rows[ref(program.output)]),
        lambda name: _source(lines[name], done) if name in lines else None,
    )


def program_stack(program: Brasp) -> Stack:
    layers = empty_layers(program.depth)
    users: dict[tuple[int, Head], list[str]] = {}
    for line in program.lines:
        level = program.layers[line.name]
        names = layers[level].computed if line.head is None else users.setdefault((level, line.head), [])
        names.append(line.name)
    numbers = {head: number for number, head in enumerate(program.heads, 1)}
    for (level, head), names in users.items():
        score = head_notation(head, _LONGEST_SCORE)
        layers[level].heads.append(Block(f"head {numbers[head]}", score, names, head))
    return Stack(list(map(signal_name, _inputs(program))), layers, program.output, program.at)
