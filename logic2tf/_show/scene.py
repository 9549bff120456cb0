"""All that can be drawn of one input, and how the parts make up a picture or a page."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from logic2tf._budget import OverBudget, attempt, seconds_left
from logic2tf._errors import InputError, LimitReached
from logic2tf._logic.automaton import Automaton
from logic2tf._show import fragments, page
from logic2tf._show.grid import PICTURE, Grid, Run
from logic2tf._show.markup import clip, escape, to_plain
from logic2tf._show.notation import describe
from logic2tf._show.svg import Canvas, Caption, Figure, document
from logic2tf._show.svg_automaton import automaton_figure
from logic2tf._show.svg_grid import grid_figure
from logic2tf._show.svg_heads import heads_figure
from logic2tf._show.svg_layers import Stack, layers_figure
from logic2tf._words.witness import NotExpressible

VIEWS = ("counterexample", "trace", "heads", "layers", "automaton")
_ALLOWANCE_FOR_AN_AUTOMATON = 500_000


class Comparison(NamedTuple):
    caption: Caption
    grid: Callable[[], Grid | None]
    """None if the sides agree."""
    html: Callable[[], str]


@dataclass(frozen=True)
class Scene:
    """Each part is a function, so that only those that a view needs are computed."""

    title: str
    formula: Sequence[str]
    """In markup, if the input is a formula that fits on a line."""
    html_heading: str
    html_program: Callable[[], str]
    stack: Callable[[], Stack]
    run: Callable[[], Run] | None = None
    automaton: Callable[[], Automaton] | None = None
    comparison: Comparison | None = None
    minimal: bool = False
    """The automaton was computed, and is not the input itself."""

    def _run(self) -> Run:
        if self.run is None:
            raise InputError("this view shows a run, so it needs a word")
        return self.run()

    def _comparison(self) -> Comparison:
        if self.comparison is None:
            raise InputError("a counterexample needs a second specification; give it with --against")
        return self.comparison

    def _figure(self, view: str) -> tuple[Figure, Caption]:
        if view in ("trace", "heads"):
            run = self._run()
            figure = (
                grid_figure(run.grid(PICTURE))
                if view == "trace"
                else heads_figure(run.symbols, run.patterns, PICTURE)
            )
            return figure, Caption(self.formula, run.summary)
        if view == "layers":
            return layers_figure(self.stack()), Caption(self.formula, self.stack().summary)
        if view == "automaton":
            if self.automaton is None:
                raise InputError("only a formula, a regular expression or a program has an automaton")
            line = (
                describe(self.automaton()) + "; minimal among those that reject the empty word" * self.minimal
            )
            return automaton_figure(self.automaton()), Caption(self.formula, line)
        caption, grid = self._comparison().caption, self._comparison().grid()
        return Figure(Canvas()) if grid is None else grid_figure(grid, arcs=False), caption

    def svg(self, view: str, captioned: bool = True) -> str:
        figure, (formulas, line) = self._figure(view)
        return document(figure, Caption(formulas if captioned else (), line), f"{view}: {line}")

    def _section(self, view: str) -> page.Section:
        if view == "counterexample":
            return page.Section(view, "Comparison", self._comparison().html())
        html = page.trace_html(self._run()) if view == "trace" else page.figure_html(self.svg(view, False))
        return page.Section(view, view.capitalize(), html)

    def _sections(self, needs_program: bool) -> Iterator[page.Section]:
        if self.comparison is not None:
            yield self._section("counterexample")
        try:
            program = page.Section("program", "Program", self.html_program())
        except (NotExpressible, OverBudget) as error:
            if needs_program:
                raise
            yield page.Section("program", "Program", fragments.problem(str(error)))
        else:
            yield from [self._section("trace"), program, self._section("heads")] if self.run else [program]
            yield self._section("layers")
        if self.automaton is not None:
            try:
                section = attempt(_ALLOWANCE_FOR_AN_AUTOMATON, lambda: self._section("automaton"))
                reason = "left out, since it takes long to build; --view automaton tries harder"
            except (InputError, LimitReached) as error:
                if seconds_left() <= 0:
                    raise
                section, reason = None, f"left out: {error}"
            yield section or page.Section("automaton", "Automaton", fragments.remark(reason))

    def html(self, view: str | None, needs_program: bool) -> str:
        """One view, or all that apply. Unless it is needed, a part that is out of reach just says why."""
        sections = list(self._sections(needs_program)) if view is None else [self._section(view)]
        title = clip(to_plain(self.formula[0]) if self.formula else self.title, 80)
        return page.page(title, self.html_heading or f"<h1>{escape(self.title)}</h1>", sections)
