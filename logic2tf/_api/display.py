"""How the public objects are shown, in Jupyter and in a terminal."""

import os
import shutil
from collections.abc import Callable, Sequence
from itertools import islice
from typing import Any, TextIO, cast

from logic2tf._api.objects import Program, Specification, Trace
from logic2tf._api.verdict import Verdict
from logic2tf._brasp.program import Brasp
from logic2tf._budget import attempt
from logic2tf._driver.pipeline import Target, compile_program
from logic2tf._logic.automaton import Automaton
from logic2tf._show import fragments, results
from logic2tf._show.comparison import comparison_grid
from logic2tf._show.grid import NOTEBOOK, TERMINAL, Grid, Row, Run, Size, excerpt, omission
from logic2tf._show.latex import inline_latex
from logic2tf._show.markup import clip, count
from logic2tf._show.notation import describe, equations, has_notation
from logic2tf._show.programs import program_run, program_stack
from logic2tf._show.svg import Caption, document
from logic2tf._show.svg_automaton import automaton_figure
from logic2tf._show.svg_layers import Stack, layers_figure
from logic2tf._show.terminal import run_text
from logic2tf._spec import Spec
from logic2tf._words.words import make_word, symbols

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


def _svg(svg: str) -> Bundle:
    """Also as HTML, which scrolls where SVG would shrink, and shows in a notebook that is not yet trusted."""
    return {"image/svg+xml": svg, "text/html": fragments.image(svg, "a picture")}


def _specification(subject: Specification) -> Bundle:
    spec = subject._spec
    if isinstance(spec, Automaton):
        return _svg(document(automaton_figure(spec), Caption((), describe(spec)), "an automaton"))
    bundle = _html(fragments.listing(spec, NOTEBOOK))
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
    text = f"on “{clip(first, 60)}”: {'; '.join(rest)}" if verdict.word else first
    html = fragments.banner(tone, verdict.status, text)
    grid = evidence(verdict, size)
    if grid is None or verdict._question is None:
        return html
    specs: Sequence[Spec] = verdict._question.specs
    sides = fragments.facts(zip("AB", map(fragments.brief, specs), strict=True)) if len(specs) == 2 else ""
    return html + sides + fragments.table(grid)


def _run_of(trace: Any) -> Run | None:
    """Any kind of trace, in the form that the views draw."""
    if isinstance(trace, Trace):
        return program_run(trace.program._spec, trace.word, trace._evaluation)
    if type(trace).__name__ == "UraspTrace":
        from logic2tf._show.urasp import urasp_run

        return urasp_run(trace.program._spec, trace.word, trace._evaluation)
    if type(trace).__name__ == "_ModelTrace":
        rows = [Row(name, row) for name, row in trace.items()]
        return Run(symbols(trace._word), rows, (), "read from the residual stream")
    return None


def run_on(subject: Any, word: object) -> Run:
    """What a program of any kind, or a model, does on a word."""
    if not isinstance(subject, Specification):
        from logic2tf._show.models import model_run

        read = subject._runner.words.read(word)
        residual = {name: (row > 0.5).tolist() for name, row in subject.activations(read).items()}
        choices = {
            k: [j if j >= 0 else None for j in v[0].tolist()]
            for k, v in subject._forward(read).choices.items()
        }
        return model_run(subject.circuit, symbols(read), residual, choices)
    program: Any = subject
    if subject.kind == "brasp":
        return program_run(program._spec, subject._runner.read(word))
    if subject.kind == "rasp":
        from logic2tf._show.rasp import rasp_run

        tokens = program._tokens.read(word)
        spelt = symbols(subject._runner.read(word)) if program._spec.mask_bits else list(map(str, tokens))
        return rasp_run(program._spec, tokens, spelt)
    return cast(Run, _run_of(program.trace(word)))


def stack_of(subject: Any) -> Stack:
    """The layers of a program of any kind, of an architecture or of a model."""
    if isinstance(subject, Program):
        return program_stack(subject._spec)
    if hasattr(subject, "circuit"):
        from logic2tf._show.models import model_stack

        return model_stack(subject.circuit)
    if getattr(subject, "kind", None) == "urasp":
        from logic2tf._show.urasp import urasp_stack

        return urasp_stack(subject._spec)
    from logic2tf._show.rasp import rasp_stack

    architecture = subject.architecture() if hasattr(subject, "architecture") else subject
    return rasp_stack(architecture.output, architecture.embedding, architecture.layers)


def _layers(subject: Any, caption: str) -> Bundle:
    return _svg(document(layers_figure(stack_of(subject)), Caption((), caption), "layers and heads"))


def _classification(found: Any) -> Bundle:
    from logic2tf._api.classifying import CLASSES

    def membership(key: str) -> results.Membership:
        answer = getattr(found, key)
        meaning = "" if answer is None else found._meaning(key)
        return results.Membership(CLASSES[key][0], answer, meaning, found.witnesses.get(key))

    remarks = [] if found.states is None else [found._size()]
    remarks += [f"unknown because {found.reason}"] if found.reason else []
    model = fragments.code(found._model_text, NOTEBOOK.rows) if found._model_text else ""
    known = any(getattr(found, key) is not None for key in CLASSES)
    return _html(model, results.classes_html(map(membership, CLASSES)) * known, fragments.remark(*remarks))


def _fixing(found: Any) -> Bundle:
    filled = [found._vocabulary.names[:1] if atoms is None else atoms for atoms in found._letters]
    spelt = symbols(make_word(found._vocabulary, filled))
    letters = [None if atoms is None else symbol for atoms, symbol in zip(found._letters, spelt, strict=True)]
    told = fragments.banner("open", count(found.count, "letter"), repr(found).split("\n")[-1])
    return _html(told, results.fixing_html(letters, found.positions))


def _circuit(built: Any) -> Bundle:
    figures = {"inputs": len(built.inputs), "gates": built.gates, "wires": built.size, "depth": built.depth}
    return _html(
        results.figures_html(figures), fragments.remark(f"a circuit for words of length {built.length:,}")
    )


# By the class's name, so that showing one object does not load the modules of all the others.
_VIEWS: dict[str, Callable[[Any], Bundle]] = {
    "Specification": _specification,
    "Verdict": lambda verdict: _html(verdict_html(verdict, NOTEBOOK)),
    "Architecture": lambda layers: _layers(layers, repr(layers).split("\n")[0]),
    "Transformer": lambda model: _layers(model, repr(model).rstrip(">").rpartition(": ")[2]),
    "Classification": _classification,
    "Fixing": _fixing,
    "Circuit": _circuit,
    "Example": lambda one: _html(results.example_html(one.word, one.label, one.labels, one.near)),
    "Picture": lambda picture: _svg(picture.svg),
}


def mimebundle(subject: object) -> Bundle:
    bundle: Bundle = {"text/plain": _plain(subject)}
    if (run := _run_of(subject)) is not None:
        return bundle | _html(fragments.run_html(run, NOTEBOOK))
    view = next((_VIEWS[kind.__name__] for kind in type(subject).__mro__ if kind.__name__ in _VIEWS), None)
    return bundle if view is None else bundle | view(subject)


def for_terminal(trace: object, stream: TextIO) -> str:
    """A trace as text. Only a terminal gets colour, or a width of its own."""
    run = _run_of(trace)
    if run is None:
        return repr(trace)
    if not stream.isatty():
        return run_text(run, TERMINAL)
    colour = not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return run_text(run, TERMINAL, colour, shutil.get_terminal_size().columns)
