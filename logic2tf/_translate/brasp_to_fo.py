"""B-RASP to first-order logic: a macro for each line, which says what attention means."""

import re
from collections.abc import Sequence

from logic2tf._base import layout
from logic2tf._base.boolean import FALSE, TRUE, all_of, and_, is_constant, map_leaves, not_, or_
from logic2tf._base.names import Namer
from logic2tf._base.predicates import Predicate, numerical
from logic2tf._base.terms import Term, term
from logic2tf._brasp.program import Brasp, Head, Line, unwrap
from logic2tf._brasp.vectors import reads_j
from logic2tf._logic import fo
from logic2tf._logic.fo import Position


def _less(left: str, right: str) -> Term:
    return fo.comparison("less", Position(left), Position(right))


def _visible(mask: str, j: str) -> Term:
    if mask == "1":
        return TRUE
    low, high = (j, "x") if "<" in mask else ("x", j)
    return not_(_less(high, low)) if "=" in mask else _less(low, high)


def _implies(conditions: Sequence[Term], consequence: Term) -> Term:
    condition = all_of(conditions)
    return (
        or_(not_(condition), consequence)
        if is_constant(condition) or is_constant(consequence)
        else term("implies", condition, consequence)
    )


def program_to_fo_text(program: Brasp) -> str:
    namer = Namer(
        ["x", "y", "z", "n", *program.vocabulary.names, *(predicate.name for predicate in program.predicates)]
    )
    names = {}
    for line in program.lines:
        wish = re.sub(r"\W", "_", line.name)
        names[line.name] = namer.fresh(wish if fo.is_plain_name(wish) else f"line_{wish}")

    def read(expression: Term, j: str) -> Term:
        def leaf(node: Term) -> Term:
            signal, index = unwrap(node)
            # A macro is applied just as a predicate is.
            called = numerical(Predicate(names[signal.data])) if signal.op == "ref" else signal
            return fo.holds(called, Position(j if index == "j" else "x"))

        return map_leaves(expression, leaf)

    def attention(line: Line, head: Head) -> Term:
        tie, mask = head.gaze
        match = and_(_visible(mask, "y"), read(head.score, "y"))
        preferred = _less("z", "y") if tie == "leftmost" else _less("y", "z")
        best = fo.quantified(
            "forall", "z", _implies([_visible(mask, "z"), preferred], not_(read(head.score, "z")))
        )

        def chosen(value: Term) -> Term:
            body = and_(match, read(value, "y"), best if reads_j(value) else TRUE)
            return FALSE if body is FALSE else fo.quantified("exists", "y", body)

        if line.default is TRUE:
            return not_(chosen(not_(line.value)))
        return or_(chosen(line.value), and_(not_(chosen(TRUE)), read(line.default, "x")))

    bodies = (
        read(line.value, "x") if line.head is None else attention(line, line.head) for line in program.lines
    )
    macros = [
        f"let {names[line.name]}(x) := {layout.render(body, fo.shape)}"
        for line, body in zip(program.lines, bodies, strict=True)
    ]
    position = "x" if program.at == "every" else program.at
    return (
        "\n".join(
            [
                *program.header(),
                *["at every"] * (position == "x"),
                *macros,
                f"{names[program.output]}({position})",
            ]
        )
        + "\n"
    )
