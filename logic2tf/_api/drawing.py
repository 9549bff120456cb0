"""`draw` and `explore`."""

import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, Unpack, cast

from logic2tf._api import display
from logic2tf._api.checking import check
from logic2tf._api.loading import load, parse
from logic2tf._api.objects import Displayed
from logic2tf._api.options import Common, limits_of
from logic2tf._api.reading import SpecLike, resolve, wrap
from logic2tf._api.translating import translate
from logic2tf._api.verdict import Verdict
from logic2tf._driver.pipeline import Target
from logic2tf._errors import Error, InputError, LimitReached, collected_notes, require_choice
from logic2tf._files import write_text
from logic2tf._parsing.specs import kind_of_file, names_a_file
from logic2tf._parsing.word_files import is_trace, read_one_word
from logic2tf._show import fragments
from logic2tf._show.explorer import explorer
from logic2tf._show.grid import NOTEBOOK, PAGE, PICTURE, Run
from logic2tf._show.markup import ROMAN, styled
from logic2tf._show.notation import FORMULAS, one_line, title
from logic2tf._show.scene import VIEWS, Comparison, Scene
from logic2tf._show.svg import Caption
from logic2tf._spec import Spec
from logic2tf._words.vocabulary import spell

if TYPE_CHECKING:
    from logic2tf._api.transformer import Transformer

_FORMATS = {".svg": "svg", ".html": "html", ".htm": "html"}
_MASKS = ("any", "both", "future", "past", "none")
_EXPLORER_SECONDS = 5.0


def _program(spec: Spec, target: Target, optimise: bool) -> Any:
    """The input itself, if it is a program and no other was asked for."""
    if spec.kind in ("brasp", "urasp", "rasp") and target == Target():
        return wrap(spec)
    return translate(
        wrap(spec), mask=target.mask, tie=target.tie, non_strict=target.non_strict, optimise=optimise
    )


def _run(subject: Any, word: object) -> Run:
    if isinstance(word, os.PathLike) and is_trace(os.fspath(word)):
        word = read_one_word(Path(word), subject._runner.words)
    return display.run_on(subject, word)


def _comparison(verdict: Verdict) -> Comparison:
    if verdict.status == "unknown" or verdict._question is None:
        raise LimitReached(str(verdict.reason))
    sides = [
        f"{side}: {(one_line(spec) or [styled(ROMAN, title(spec))])[0]}"
        for side, spec in zip("AB", verdict._question.specs, strict=True)
    ]
    said = repr(verdict).split("\n")
    return Comparison(
        Caption(sides, "; ".join(said[1:] or said)),
        lambda: display.evidence(verdict, PICTURE),
        lambda: display.verdict_html(verdict, PAGE),
    )


def _scene(spec: Spec, word: object, target: Target, optimise: bool, comparison: Comparison | None) -> Scene:
    program = cache(lambda: _program(spec, target, optimise))
    automaton = cache(lambda: spec if spec.kind == "att" else translate(wrap(spec), to="dfa")._spec)
    return Scene(
        title(spec),
        one_line(spec),
        fragments.listing(spec, NOTEBOOK) if spec.kind in FORMULAS else "",
        lambda: fragments.listing(program()._spec, PAGE),
        cache(lambda: display.stack_of(program())),
        None if word is None else cache(lambda: _run(program(), word)),
        None if spec.kind == "rasp" else cast(Any, automaton),
        comparison,
        minimal=spec.kind != "att",
    )


def _model_scene(model: Any, word: object) -> Scene:
    return Scene(
        repr(model).strip("<>"),
        (),
        "",
        lambda: fragments.code(model.circuit["program"], PAGE.rows),
        cache(lambda: display.stack_of(model)),
        None if word is None else cache(lambda: _run(model, word)),
    )


def _model(given: object, options: Common) -> Any:
    if isinstance(given, str | os.PathLike) and not options.get("from_"):
        return load(given, **options) if kind_of_file(Path(given)) == "safetensors" else None
    return given if type(given).__name__ == "Transformer" else None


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
            require_choice("--view", view, VIEWS)
        if against is None and (max_length is not None or all_lengths):
            raise InputError("--max-length and --all-lengths bound a comparison, so they need --against")
        target, main = Target(mask, tie, non_strict), "layers" if word is None else "trace"
        if (model := _model(spec, options)) is not None:
            if against is not None or target != Target():
                raise InputError(
                    "a model is drawn as it is; use its formula or program with --against or --mask"
                )
            scene = _model_scene(model, word)
        elif against is None:
            source = resolve(cast(SpecLike, spec), options)
            scene = _scene(source, word, target, optimise, None)
            main = "automaton" if word is None and source.kind in ("att", "regex") else main
        else:
            verdict = check(
                cast(SpecLike, spec), against, max_length=max_length, all_lengths=all_lengths, **options
            )
            comparison, main = _comparison(verdict), "counterexample"
            source = cast(Any, verdict._question).specs[0]
            scene = _scene(source, verdict.word if word is None else word, target, optimise, comparison)

        def render(form: str) -> str:
            with limits_of(options):
                return scene.svg(view or main) if form == "svg" else scene.html(view, target != Target())

        picture = Picture(view or main, render)
        getattr(picture, wanted or "svg")  # so that bad input fails here
        if path is not None:
            picture.save(path)
        return picture


def _exploration(text: str, word: str, mask: str, optimise: bool, options: Common) -> Iterator[str]:
    spec = parse(text, **options)._spec
    if spec.kind in FORMULAS:
        yield fragments.listing(spec, NOTEBOOK) + "<hr>"
    program = _program(spec, Target(mask), optimise)
    yield fragments.listing(program._spec, NOTEBOOK) + "<hr>"
    if word.strip():
        yield fragments.run_html(display.run_on(program, word), NOTEBOOK)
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
