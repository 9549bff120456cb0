"""`draw` and `explore`."""

import os
import warnings
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any, Unpack

from logic2tf._api import display
from logic2tf._api.checking import check
from logic2tf._api.objects import Displayed
from logic2tf._api.options import Common, limits_of
from logic2tf._api.pipeline import Target
from logic2tf._api.reading import SpecLike, parse, resolve, wrap
from logic2tf._api.translating import translate
from logic2tf._api.verdict import Verdict
from logic2tf._base.budget import OverBudget, attempt
from logic2tf._base.errors import Error, InputError, LimitReached, Note, NotExpressible, require_choice
from logic2tf._base.files import write_text
from logic2tf._base.spec import Spec
from logic2tf._base.vocabulary import spell
from logic2tf._base.words import symbols
from logic2tf._brasp.program import Brasp
from logic2tf._logic.automaton import Automaton
from logic2tf._parsing.specs import names_a_file
from logic2tf._parsing.word_files import is_trace, read_words
from logic2tf._show import fragments, page
from logic2tf._show.explorer import explorer
from logic2tf._show.grid import NOTEBOOK, PAGE, PICTURE, Run
from logic2tf._show.markup import ROMAN, clip, count, escape, styled, to_plain
from logic2tf._show.notation import equations
from logic2tf._show.programs import program_run, program_stack
from logic2tf._show.svg import Caption, Figure, document
from logic2tf._show.svg_automaton import automaton_figure
from logic2tf._show.svg_grid import grid_figure
from logic2tf._show.svg_heads import heads_figure
from logic2tf._show.svg_layers import Stack, layers_figure

VIEWS = ("counterexample", "trace", "heads", "layers", "automaton")
_FORMATS = {".svg": "svg", ".html": "html", ".htm": "html"}
_MASKS = ("any", "both", "future", "past", "none")
_ALLOWANCE_FOR_AN_AUTOMATON = 500_000
_EXPLORER_SECONDS = 5.0


def _formula(spec: Spec) -> list[str]:
    """The formula for a caption, if the specification is one."""
    lines = list(islice(equations(spec, 1000), 1)) if spec.kind in ("ltl", "fo", "regex") else []
    return [line.right for line in lines if not line.left]


@dataclass(frozen=True)
class _Scene:
    """What is to be drawn. Each part is computed when a view first needs it."""

    spec: Spec
    word: object
    verdict: Verdict | None
    target: Target
    optimise: bool

    @cached_property
    def subject(self) -> Any:
        """The program that is shown: the input itself, if that is one and nothing else was asked for."""
        given = wrap(self.spec)
        if self.spec.kind in ("brasp", "urasp", "rasp") and self.target == Target():
            return given
        mask, tie, non_strict = self.target.mask, self.target.tie, self.target.non_strict
        return translate(given, mask=mask, tie=tie, non_strict=non_strict, optimise=self.optimise)

    @cached_property
    def run(self) -> Run:
        if self.word is None:
            raise InputError("this view shows a run, so it needs a word")
        program, word = self.subject._spec, self.word
        if isinstance(word, os.PathLike) and is_trace(os.fspath(word)):
            word = next(read_words(Path(word), self.subject._runner.words))[0]
        if isinstance(program, Brasp):
            return program_run(program, self.subject._runner.read(word))
        if program.kind == "rasp":
            from logic2tf._show.rasp import rasp_run

            tokens = self.subject._tokens.read(word)
            spelt = symbols(self.subject._runner.read(word)) if program.mask_bits else list(map(str, tokens))
            return rasp_run(program, tokens, spelt)
        run = display.run_of(self.subject.trace(word))
        assert run is not None
        return run

    @cached_property
    def stack(self) -> Stack:
        program = self.subject._spec
        if program.kind == "rasp":
            from logic2tf._show.rasp import rasp_stack

            architecture = self.subject.architecture()
            return rasp_stack(architecture.output, architecture.embedding, architecture.layers)
        return program_stack(program)

    @cached_property
    def automaton(self) -> Automaton:
        found = self.spec if isinstance(self.spec, Automaton) else translate(wrap(self.spec), to="dfa")._spec
        assert isinstance(found, Automaton)
        return found

    def figure(self, view: str) -> tuple[Figure, str]:
        """A view, and the line that goes above it."""
        if view == "trace":
            return grid_figure(self.run.grid(PICTURE)), self.run.summary
        if view == "heads":
            return heads_figure(self.run.symbols, self.run.patterns, PICTURE), self.run.summary
        if view == "layers":
            layers = self.stack.layers[1:]
            heads = count(sum(len(layer.heads) for layer in layers), "head")
            return layers_figure(
                self.stack
            ), f"{count(len(layers), 'layer')} of attention, with {heads} in all"
        if view == "automaton":
            return automaton_figure(self.automaton), display.describe(self.automaton)
        if self.verdict is None:
            raise InputError("a counterexample needs a second specification; give it with --against")
        grid = display.evidence(self.verdict, PICTURE)
        if grid is None:
            raise InputError(f"there is no counterexample to draw: {self.verdict}")
        return grid_figure(grid, arcs=False), "; ".join(repr(self.verdict).split("\n")[1:])

    def svg(self, view: str, captioned: bool = True) -> str:
        figure, line = self.figure(view)
        formulas = _formula(self.spec)
        if view == "counterexample" and self.verdict is not None and self.verdict._question is not None:
            sides = [
                _formula(spec) or [styled(ROMAN, display.describe(spec).split(", over ")[0])]
                for spec in self.verdict._question.specs
            ]
            formulas = [f"{side}: {formula}" for side, (formula,) in zip("AB", sides, strict=True)]
        return document(figure, Caption(formulas if captioned else (), line), f"{view}: {line}")

    def _section(self, view: str) -> page.Section:
        if view == "counterexample" and self.verdict is not None:
            return page.Section(view, "Comparison", display.verdict_html(self.verdict, PAGE))
        html = page.trace_html(self.run) if view == "trace" else page.figure_html(self.svg(view, False))
        return page.Section(view, view.capitalize(), html)

    def _sections(self) -> Iterator[page.Section]:
        """Every view that applies. One that is out of reach says why."""
        if self.verdict is not None:
            yield self._section("counterexample")
        try:
            program = display.listing(self.subject._spec, PAGE)
        except (NotExpressible, OverBudget) as error:
            if self.target != Target():
                raise
            yield page.Section(
                "program", "Program", fragments.banner("no", "none", str(error).replace("\n", "; "))
            )
        else:
            traced = self.word is not None
            yield from [self._section("trace")] if traced else []
            yield page.Section("program", "Program", program)
            yield from map(self._section, ["heads"] * traced + ["layers"])
        if self.spec.kind not in ("urasp", "rasp") and self.spec.at != "every":
            try:
                section = attempt(_ALLOWANCE_FOR_AN_AUTOMATON, lambda: self._section("automaton"))
                reason = "left out, since it is large; --view automaton tries harder"
            except (InputError, NotExpressible) as error:
                section, reason = None, f"left out: {error}"
            yield section or page.Section("automaton", "Automaton", fragments.remark(reason))

    def html(self, view: str | None) -> str:
        formula = _formula(self.spec)
        if self.spec.kind in ("ltl", "fo", "regex"):
            heading = display.listing(self.spec, NOTEBOOK)
        else:
            heading = f"<h1>{escape(display.describe(self.spec).split(', over ')[0])}</h1>"
        title = clip(to_plain(formula[0]), 80) if formula else "logic2tf"
        return page.page(title, heading, list(self._sections()) if view is None else [self._section(view)])

    @property
    def main_view(self) -> str:
        if self.verdict is not None:
            return "counterexample"
        if self.word is not None:
            return "trace"
        return "automaton" if self.spec.kind in ("att", "regex") else "layers"


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise InputError(f"the name of a picture must end in .svg or .html, but it is '{path}'")
    return _FORMATS[suffix]


@dataclass(frozen=True, repr=False, eq=False)
class Picture(Displayed):
    """What `draw` makes. In Jupyter it shows itself."""

    view: str
    """The view that `svg` holds."""
    _render: Callable[[str], str] = field(compare=False)

    @cached_property
    def svg(self) -> str:
        return self._render("svg")

    @cached_property
    def html(self) -> str:
        """A page that needs no other file, with every view that applies unless one was named."""
        return self._render("html")

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write `svg` or `html`, as the file's name says."""
        write_text(Path(path), getattr(self, format_of(path)))

    def __repr__(self) -> str:
        return f"<Picture of the {self.view}; use .svg, .html or .save(path)>"


def draw(
    spec: SpecLike,
    word: object = None,
    *,
    path: str | os.PathLike[str] | None = None,
    view: str | None = None,
    against: SpecLike | None = None,
    mask: str = "any",
    tie: str | None = None,
    non_strict: bool = False,
    optimise: bool = True,
    max_length: int | None = None,
    all_lengths: bool = False,
    **options: Unpack[Common],
) -> Picture:
    """Draw a `trace`, the `heads`, the `layers`, the `automaton`, or a `counterexample` `against` another spec.

    `path` ends in `.svg` for one view, or in `.html` for a page with all of them.
    """
    with limits_of(options):
        wanted = None if path is None else format_of(path)
        if view is not None:
            require_choice("--view", view, VIEWS)
        verdict = None
        if against is None:
            if max_length is not None or all_lengths:
                raise InputError("--max-length and --all-lengths bound a comparison, so they need --against")
            source = resolve(spec, options)
        else:
            verdict = check(spec, against, max_length=max_length, all_lengths=all_lengths, **options)
            if verdict.status == "unknown" or verdict._question is None:
                raise LimitReached(str(verdict.reason))
            source = verdict._question.specs[0]
        shown = verdict.word if word is None and verdict is not None else word
        scene = _Scene(source, shown, verdict, Target(mask, tie, non_strict), optimise)

        def render(form: str) -> str:
            with limits_of(options):
                return scene.svg(view or scene.main_view) if form == "svg" else scene.html(view)

        picture = Picture(view or scene.main_view, render)
        getattr(picture, wanted or "svg")  # so that bad input fails here
        if path is not None:
            picture.save(path)
        return picture


def _exploration(text: str, word: str, mask: str, options: Common) -> Iterator[str]:
    subject = parse(text, **options)
    scene = _Scene(subject._spec, word.strip() or None, None, Target(mask), True)
    if subject.kind in ("ltl", "fo", "regex"):
        yield display.listing(subject._spec, NOTEBOOK) + "<hr>"
    yield display.listing(scene.subject._spec, NOTEBOOK) + "<hr>"
    yield (
        fragments.run_html(scene.run, NOTEBOOK) if scene.word else fragments.remark("Type a word to run it.")
    )


def explore(
    spec: SpecLike = "G(a -> F b)", word: object = "", *, mask: str = "any", **options: Unpack[Common]
) -> Any:
    """A Jupyter widget: type a formula and a word, and see the program and its trace. Needs the `notebook` extra."""
    require_choice("--mask", mask, _MASKS)
    fixed = options.copy()
    fixed.setdefault("timeout", _EXPLORER_SECONDS)  # half-typed input must not hang the kernel
    letters = fixed.pop("alphabet", None) or ""
    if not isinstance(letters, str):
        letters = ", ".join(map(spell, letters))
        letters += "," * ("," not in letters and len(letters) > 1)  # or one letter would be split
    with limits_of(options):
        if not isinstance(spec, str) or names_a_file(spec):
            given = resolve(spec, options)
            spec, fixed["from_"] = given.text().rstrip("\n"), given.kind
            if functions := {p.name: p.function for p in given.predicates if p.function is not None}:
                fixed.pop("predicate", None)
                fixed["predicates"] = functions
        if not isinstance(word, str):
            word = str(wrap(resolve(spec, fixed | Common(alphabet=letters or None)))._runner.read(word))

    def render(text: str, word: str, alphabet: str, mask: str) -> str:
        parts = []
        with warnings.catch_warnings(record=True) as notes:
            warnings.simplefilter("always", Note)
            try:
                with limits_of(fixed):
                    for part in _exploration(
                        text, word, mask, fixed | Common(alphabet=alphabet.strip() or None)
                    ):
                        parts.append(part)
            except Error as error:
                parts.append(fragments.problem(str(error)))
        said = dict.fromkeys(f"note: {note.message}" for note in notes if note.category is Note)
        return fragments.standalone(*parts, *map(fragments.remark, said))

    return explorer({"formula": spec, "word": word, "alphabet": letters, "mask": mask}, _MASKS, render)
