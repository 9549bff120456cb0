"""How the public objects are shown, in Jupyter and in a terminal."""

import os
import shutil
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TextIO

from logic2tf._api.objects import Specification, Trace
from logic2tf._api.pipeline import Target, compile_program
from logic2tf._api.verdict import Verdict
from logic2tf._base.budget import attempt
from logic2tf._base.spec import Spec
from logic2tf._brasp.program import Brasp
from logic2tf._logic.automaton import Automaton
from logic2tf._show import fragments
from logic2tf._show.comparison import comparison_grid
from logic2tf._show.grid import NOTEBOOK, TERMINAL, Grid, Run, Size, excerpt, omission
from logic2tf._show.latex import inline_latex
from logic2tf._show.markup import clip, count
from logic2tf._show.notation import equations, has_notation, reading
from logic2tf._show.programs import program_run
from logic2tf._show.svg import Caption, document
from logic2tf._show.svg_automaton import automaton_figure
from logic2tf._show.svg_layers import layers_figure
from logic2tf._show.terminal import run_text

Bundle = dict[str, Any]
_MOST_PLAIN_LINES, _LONGEST_PLAIN_LINE = 200, 1000
_MOST_LATEX_LINES, _LONGEST_LATEX_LINE = 40, 2000
_ALLOWANCE_FOR_A_SIDE = 300_000


def _plain(subject: object) -> str:
    lines = repr(subject).split("\n")
    shown = excerpt(len(lines), _MOST_PLAIN_LINES)
    kept = ["..." if k is None else lines[k] for k in shown]
    kept = [
        text if len(text) <= _LONGEST_PLAIN_LINE else text[:_LONGEST_PLAIN_LINE] + " ..." for text in kept
    ]
    return "\n".join([*kept, *(f"({text})" for text in omission(shown, len(lines), "line"))])


def _html(*html: str) -> Bundle:
    return {"text/html": fragments.standalone(*html)}


def describe(spec: Spec) -> str:
    """A line that says what a specification is."""
    if isinstance(spec, Brasp):
        return f"B-RASP: {count(len(spec.lines), 'line')}, {spec.summary()}, {reading(spec)}"
    if isinstance(spec, Automaton):
        return f"an automaton with {count(spec.states, 'state')}, {reading(spec)}"
    kind = {"ltl": "LTL", "fo": "first-order logic", "regex": "a regular expression"}.get(spec.kind)
    return f"{kind}, {reading(spec)}" if kind else f"a {spec.kind.upper()} program"


def listing(spec: Spec, size: Size) -> str:
    remarks = map(fragments.remark, spec.remarks if isinstance(spec, Brasp) else ())
    return fragments.mathematics(spec, size.rows) + fragments.remark(describe(spec)) + "".join(remarks)


def _specification(subject: Specification) -> Bundle:
    spec = subject._spec
    if isinstance(spec, Automaton):
        return {
            "image/svg+xml": document(automaton_figure(spec), Caption((), describe(spec)), "an automaton")
        }
    bundle = _html(listing(spec, NOTEBOOK))
    lines = (
        list(islice(equations(spec, _LONGEST_LATEX_LINE), _MOST_LATEX_LINES + 1))
        if has_notation(spec)
        else []
    )
    if 0 < len(lines) <= _MOST_LATEX_LINES and not any("..." in line.right for line in lines):
        bundle["text/latex"] = inline_latex(lines)
    return bundle


def _textbook_program(spec: Spec) -> Brasp | None:
    """A program with a line for each part of a formula, if that is quickly made."""
    if isinstance(spec, Brasp):
        return spec
    if spec.kind not in ("ltl", "fo"):
        return None
    return attempt(_ALLOWANCE_FOR_A_SIDE, lambda: compile_program(spec, Target(), False))


def evidence(verdict: Verdict, size: Size) -> Grid | None:
    """The sides of a verdict, lined up on its word."""
    if verdict._question is None or verdict.word is None:
        return None
    specs = verdict._question.specs
    return comparison_grid(specs, list(map(_textbook_program, specs)), verdict.word, verdict.position, size)


def verdict_html(verdict: Verdict, size: Size) -> str:
    tone = "open" if verdict.status == "unknown" else "yes" if verdict else "no"
    first, *rest = repr(verdict).removeprefix(verdict.status).lstrip(": ").split("\n")
    html = fragments.banner(tone, verdict.status, "; ".join([clip(first, 60), *rest]) if rest else first)
    grid = evidence(verdict, size)
    if grid is None or verdict._question is None:
        return html
    specs: Sequence[Spec] = verdict._question.specs
    sides = fragments.facts(zip("AB", map(fragments.brief, specs), strict=True)) if len(specs) == 2 else ""
    return html + sides + fragments.table(grid)


def run_of(trace: object) -> Run | None:
    """Any kind of trace, in the form that the views draw."""
    if isinstance(trace, Trace):
        return program_run(trace.program._spec, trace.word, trace._evaluation)
    return None


def _architecture(subject: Any) -> Bundle:
    from logic2tf._show.rasp import rasp_stack

    figure = layers_figure(rasp_stack(subject.output, subject.embedding, subject.layers))
    return {"image/svg+xml": document(figure, Caption((), repr(subject).split("\n")[0]), "layers and heads")}


# By the class's name, so that showing one object does not load the modules of all the others.
_VIEWS: dict[str, Callable[[Any], Bundle]] = {
    "Specification": _specification,
    "Verdict": lambda verdict: _html(verdict_html(verdict, NOTEBOOK)),
    "Architecture": _architecture,
    "Picture": lambda picture: {"image/svg+xml": picture.svg},
}


def mimebundle(subject: object) -> Bundle:
    bundle: Bundle = {"text/plain": _plain(subject)}
    if (run := run_of(subject)) is not None:
        return bundle | _html(fragments.run_html(run, NOTEBOOK))
    view = next((_VIEWS[kind.__name__] for kind in type(subject).__mro__ if kind.__name__ in _VIEWS), None)
    return bundle if view is None else bundle | view(subject)


def for_terminal(trace: object, stream: TextIO) -> str:
    """A trace as text. Only a terminal gets colour, or a width of its own."""
    run = run_of(trace)
    if run is None:
        return repr(trace)
    if not stream.isatty():
        return run_text(run, TERMINAL)
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return run_text(run, TERMINAL, colour, shutil.get_terminal_size().columns)
