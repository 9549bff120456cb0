"""`draw` and `explore`."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from logic2tf._api.checking import check
from logic2tf._api.loading import load, parse
from logic2tf._api.objects import Displayed, Recogniser, Specification
from logic2tf._api.options import Common, limits_of
from logic2tf._api.reading import SpecLike, resolve, wrap
from logic2tf._driver.pipeline import Target
from logic2tf._errors import Error, InputError, LimitReached, collected_notes, require_choice
from logic2tf._files import write_text
from logic2tf._parsing.specs import kind_of_file, names_a_file
from logic2tf._show import fragments, notebook
from logic2tf._show.explorer import explorer
from logic2tf._show.grid import NOTEBOOK
from logic2tf._show.scene import VIEW_NAMES, drawn_program, model_scene, spec_scene
from logic2tf._show.views import run_of, views_of
from logic2tf._words.vocabulary import spell

if TYPE_CHECKING:
    from logic2tf._api.transformer import Transformer

_FORMATS = {".svg": "svg", ".html": "html", ".htm": "html"}
_MASKS = ("any", "both", "future", "past", "none")
_EXPLORER_SECONDS = 5.0


def _model(given: object, options: Common) -> Any:
    if isinstance(given, str | os.PathLike) and not options.get("from_"):
        return load(given, **options) if kind_of_file(Path(given)) == "safetensors" else None
    return given if isinstance(given, Recogniser) and not isinstance(given, Specification) else None


def format_of(path: str | os.PathLike[str]) -> str:
    suffix = Path(path).suffix.lower()
    if suffix not in _FORMATS:
        raise InputError(f"the name of a picture must end in .svg or .html, but it is '{path}'")
    return _FORMATS[suffix]


def _stored(forms: dict[str, str | Error], form: str) -> str:
    found = forms[form]
    if isinstance(found, Error):
        raise found
    return found


@dataclass(frozen=True, repr=False, eq=False)
class Picture(Displayed):
    """What `draw` makes. In Jupyter it shows itself."""

    view: str
    """The view that `svg` holds."""
    _render: Callable[[str], str]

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

    def __copy__(self) -> "Picture":
        return self

    def __deepcopy__(self, memo: object) -> "Picture":
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # What draws the picture cannot be pickled, so both forms are drawn now.
        forms: dict[str, str | Error] = {}
        for form in ("svg", "html"):
            try:
                forms[form] = getattr(self, form)
            except Error as error:
                forms[form] = error
        return Picture, (self.view, partial(_stored, forms))

    def _view(self) -> dict[str, str]:
        return notebook.picture(self.svg)

    def __repr__(self) -> str:
        return f"<Picture of the {self.view}; use .svg, .html or .save(path)>"


def draw(
    spec: "SpecLike | Transformer",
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
            require_choice("--view", view, VIEW_NAMES)
        if against is None and (max_length is not None or all_lengths):
            raise InputError("--max-length and --all-lengths bound a comparison, so they need --against")
        target = Target(mask, tie, non_strict)
        if (model := _model(spec, options)) is not None:
            if against is not None or target != Target():
                raise InputError(
                    "a model is drawn as it is; use its formula or program with --against or --mask"
                )
            scene = model_scene(repr(model).strip("<>"), model.circuit, word, model._runner.words, model._run)
        elif against is None:
            scene = spec_scene(resolve(cast(SpecLike, spec), options), word, target, optimise)
        else:
            verdict = check(
                cast(SpecLike, spec), against, max_length=max_length, all_lengths=all_lengths, **options
            )
            if verdict.status == "unknown":
                raise LimitReached(str(verdict.reason))
            sides = verdict._comparison()
            scene = spec_scene(sides.specs[0], sides.word if word is None else word, target, optimise, sides)

        def render(form: str) -> str:
            with limits_of(options):
                return scene.svg(view or scene.main_view) if form == "svg" else scene.html(view)

        picture = Picture(view or scene.main_view, render)
        getattr(picture, wanted or "svg")  # so that bad input fails here
        if path is not None:
            picture.save(path)
        return picture


def _exploration(text: str, word: str, mask: str, optimise: bool, options: Common) -> Iterator[str]:
    spec = parse(text, **options)._spec
    if views_of(spec).is_formula:
        yield fragments.listing(spec, NOTEBOOK) + "<hr>"
    program = drawn_program(spec, Target(mask), optimise)
    yield fragments.listing(program, NOTEBOOK) + "<hr>"
    if word.strip():
        yield fragments.run_html(run_of(program, word), NOTEBOOK)
    else:
        yield fragments.remark("Type a word to run it.")


def explore(
    spec: SpecLike = "G(a -> F b)",
    word: object = "",
    *,
    mask: str = "any",
    optimise: bool = True,
    **options: Unpack[Common],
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

    def render(text: str, word: str, alphabet: str, mask: str, optimise: bool) -> str:
        parts = []
        with collected_notes() as notes:
            try:
                with limits_of(fixed):
                    reading = fixed | Common(alphabet=alphabet.strip() or None)
                    for part in _exploration(text, word, mask, optimise, reading):
                        parts.append(part)  # one by one, so that an error keeps what came before it
            except Error as error:
                parts.append(fragments.problem(str(error)))
        said = dict.fromkeys(f"note: {message}" for message in notes)
        return fragments.standalone(*parts, *map(fragments.remark, said))

    return explorer(
        {"formula": spec, "word": word, "alphabet": letters, "mask": mask, "optimise": optimise},
        _MASKS,
        render,
    )
