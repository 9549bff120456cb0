"""The outputs that counting formulas and C-RASP programs have."""

from collections.abc import Callable
from typing import Any

from logic2tf._brasp.vectors import Label
from logic2tf._crasp.assemble import assemble_counts
from logic2tf._crasp.cases import without_choices
from logic2tf._crasp.program import Crasp
from logic2tf._logic.ltl import Ltl, formula_of
from logic2tf._parsing.header import Options
from logic2tf._parsing.languages import ByLanguage
from logic2tf._parsing.specs import parse_text
from logic2tf._spec import Spec
from logic2tf._translate.ltl_to_crasp import ltl_to_crasp
from logic2tf._translate.targets import Request


def _tidied(program: Crasp, request: Request) -> Crasp:
    """Without the lines that the output does not need, and with each count only once."""
    if not request.optimise:
        return program
    labels = {program.vectors[line.name]: Label(line.name, line.comment) for line in reversed(program.lines)}
    return assemble_counts(program.vocabulary, program.at, program.root, labels)


CRASP_ROUTES: ByLanguage[Callable[[Any, Request], Crasp]] = ByLanguage("translated to C-RASP", {
    "counting": lambda formula, _: ltl_to_crasp(formula),
    "crasp": _tidied,
})  # fmt: skip


def to_crasp(source: Spec, request: Request) -> Crasp:
    return CRASP_ROUTES[source.kind](source, request)


def to_formula(program: Crasp, _request: Request) -> Ltl:
    return formula_of(program.vocabulary, program.at, without_choices(program.root))


def to_rasp(program: Crasp) -> Spec:
    from logic2tf._translate.crasp_to_rasp import crasp_to_rasp

    return parse_text(crasp_to_rasp(program), Options(), "rasp")
