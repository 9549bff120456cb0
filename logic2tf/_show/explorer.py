"""The explorer: widgets that show a program and its trace as a formula is typed."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any, NamedTuple, get_args

from logic2tf._driver.inputs import Given, resolve
from logic2tf._driver.running import Runner
from logic2tf._errors import Error, InputError, collected_notes
from logic2tf._parsing.header import Options
from logic2tf._parsing.specs import names_a_file, parse_text
from logic2tf._show import fragments
from logic2tf._show.grid import NOTEBOOK
from logic2tf._show.scene import drawn_program
from logic2tf._show.views import run_of, views_of
from logic2tf._translate.targets import MaskOption, Target
from logic2tf._words.vocabulary import spell

Limits = Callable[[], AbstractContextManager[None]]


class Exploration(NamedTuple):
    """What the explorer's boxes hold, and how their text is read."""

    formula: str
    word: str
    alphabet: str
    mask: str
    optimise: bool
    reading: Options
    kind: str | None


def starting_point(
    given: Given, word: object, mask: str, optimise: bool, reading: Options, kind: str | None
) -> Exploration:
    """The arguments as text that can be edited."""
    letters = reading.alphabet or ""
    if not isinstance(letters, str):
        letters = ", ".join(map(spell, letters))
        if "," not in letters and len(letters) > 1:
            letters += ","  # or one letter would be split
    if not isinstance(given, str) or names_a_file(given):
        spec = resolve(given, reading, kind)
        given, kind = spec.text().rstrip("\n"), spec.kind
        if functions := {p.name: p.function for p in spec.predicates if p.function is not None}:
            reading = replace(reading, predicates=functions)
    if not isinstance(word, str):
        word = str(Runner(resolve(given, replace(reading, alphabet=letters or None), kind)).read(word))
    return Exploration(given, word, letters, mask, optimise, reading, kind)


def _parts(state: Exploration) -> Iterator[str]:
    reading = replace(state.reading, alphabet=state.alphabet.strip() or None)
    spec = parse_text(state.formula, reading, state.kind)
    if views_of(spec).is_formula:
        yield fragments.listing(spec, NOTEBOOK) + "<hr>"
    program = drawn_program(spec, Target(state.mask), state.optimise)
    yield fragments.listing(program, NOTEBOOK) + "<hr>"
    if state.word.strip():
        yield fragments.run_html(run_of(program, state.word), NOTEBOOK)
    else:
        yield fragments.remark("Type a word to run it.")


def _render(state: Exploration, limits: Limits) -> str:
    parts = []
    with collected_notes() as notes:
        try:
            with limits():
                for part in _parts(state):
                    parts.append(part)  # one by one, so that an error keeps what came before it
        except Error as error:
            parts.append(fragments.problem(str(error)))
    said = dict.fromkeys(f"note: {message}" for message in notes)
    return fragments.standalone(*parts, *map(fragments.remark, said))


def explorer(start: Exploration, limits: Limits) -> Any:
    """Boxes for a formula, a word and the options, above the program and its trace."""
    try:
        import ipywidgets as widgets
    except ImportError:
        raise InputError(
            "the explorer needs ipywidgets; in your clone of logic2tf, run: pip install '.[notebook]'"
        ) from None

    def box(kind: Any, name: str, width: str, **settings: Any) -> Any:
        layout, style = widgets.Layout(width=width), {"description_width": "64px"}
        return kind(value=getattr(start, name), description=name, layout=layout, style=style, **settings)

    rows = min(start.formula.count("\n") + 1, 8)
    formula = box(widgets.Textarea, "formula", "98%", rows=rows, placeholder="G(a -> F b)")
    word = box(widgets.Text, "word", "38%", placeholder="abba, or {p,q}{}{p}")
    alphabet = box(widgets.Text, "alphabet", "26%", placeholder="empty for propositions")
    mask = box(widgets.Dropdown, "mask", "19%", options=get_args(MaskOption))
    optimise = box(widgets.Checkbox, "optimise", "14%", indent=False)
    controls, output = (formula, word, alphabet, mask, optimise), widgets.HTML()

    def refresh(change: object = None) -> None:
        output.value = _render(start._replace(**{box.description: box.value for box in controls}), limits)

    for control in controls:
        control.observe(refresh, names="value")
    refresh()

    class Explorer(widgets.VBox):  # type: ignore[misc]
        def _repr_mimebundle_(self, **settings: Any) -> dict[str, Any]:
            # Where no kernel runs, as in a saved notebook, the picture stands in for the widget.
            still = {"text/plain": f"<explorer of {formula.value!r}>", "text/html": output.value}
            return dict(super()._repr_mimebundle_(**settings)) | still

    whole = Explorer([formula, widgets.HBox([word, alphabet, mask, optimise]), output])
    whole.formula, whole.word, whole.output = formula, word, output
    whole.alphabet, whole.mask, whole.optimise = alphabet, mask, optimise
    return whole
