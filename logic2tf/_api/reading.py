"""From what a user passes as a specification to the object inside."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Any, Unpack, cast

from logic2tf._api.objects import Formula, Program, Specification
from logic2tf._api.options import Common, limits_of, reading_of
from logic2tf._api.running import require_letters
from logic2tf._base.errors import InputError, require_choice, shorten
from logic2tf._base.predicates import Predicate
from logic2tf._base.spec import READ_POSITIONS, Spec
from logic2tf._base.vocabulary import joint
from logic2tf._brasp.program import Brasp
from logic2tf._parsing.header import Options
from logic2tf._parsing.specs import kind_of_file, names_a_file, parse_file, parse_text

SpecLike = str | os.PathLike[str] | Specification
_ATTENTION_KINDS = ("brasp", "urasp", "rasp")


def wrap(spec: Spec) -> Specification:
    if isinstance(spec, Brasp):
        return Program(spec)
    if spec.kind == "urasp":
        from logic2tf._api.urasp import UraspProgram

        return UraspProgram(cast(Any, spec))
    if spec.kind == "rasp":
        from logic2tf._api.rasp import RaspProgram

        return RaspProgram(cast(Any, spec))
    return Formula(spec)


def _reread(spec: Spec, reading: Options, known: Iterable[Predicate] = ()) -> Spec:
    """A parsed specification under new options. Its text has all but the predicates defined in Python."""
    if reading.alphabet is not None or reading.props is not None or reading.predicates or known:
        spec = parse_text(spec.text(), replace(reading, at=None, known=(*spec.predicates, *known)), spec.kind)
    if reading.at is not None:
        require_choice("--at", reading.at, READ_POSITIONS)
        if spec.kind not in ("regex", "att"):
            return replace(spec, at=next(at for at in READ_POSITIONS if at == reading.at))
        if reading.at == "every":
            raise InputError(
                "a regular expression or an automaton defines a language, so --at every does not apply"
            )
    return spec


def _refuse_model(path: str | os.PathLike[str]) -> None:
    """A trained model's path must not be read as the name of an atom."""
    name = os.fspath(path)
    if name.lower().endswith(".onnx") and "\n" not in name and not name.startswith("re:"):
        what = "an ONNX model"
    elif name and os.path.isfile(os.path.join(name, "config.json")):
        what = "a model's folder"
    else:
        return
    raise InputError(
        f"{name} is {what}, but a formula or a program is needed here; "
        "an atom of that name goes in double quotes"
    )


def _resolve(given: SpecLike, reading: Options, kind: str | None) -> Spec:
    if isinstance(given, Specification):
        return _reread(given._spec, reading)
    if isinstance(given, str | os.PathLike):
        _refuse_model(given)
    if isinstance(given, os.PathLike) or (
        isinstance(given, str) and (names_a_file(given) or (kind and os.path.isfile(given)))
    ):
        return parse_file(Path(given), reading, kind)
    if not isinstance(given, str):
        raise InputError(
            f"expected a formula or a program, as text, a Path or a parsed object, not {shorten(repr(given))}"
        )
    return parse_text(given, reading, kind)


def resolve(given: SpecLike, options: Common) -> Spec:
    spec = _resolve(given, reading_of(options), options.get("from_"))
    require_letters(spec)
    return spec


def _kind_for(given: SpecLike, kind: str | None) -> str | None:
    """With two inputs, `--from` is for those that have no extension to go by."""
    return None if isinstance(given, str | os.PathLike) and kind_of_file(Path(given)) else kind


def resolve_pair(first: SpecLike, second: SpecLike, options: Common) -> tuple[Spec, Spec]:
    """Two specifications, put over the vocabulary on which they are compared."""
    reading = reading_of(options)
    # A compiled program knows where it must be read, so `--at first` or `last` is for the formula beside it.
    unplaced = reading if reading.at == "every" else replace(reading, at=None)
    specs = [_resolve(given, unplaced, _kind_for(given, options.get("from_"))) for given in (first, second)]
    programs = [spec.kind in _ATTENTION_KINDS for spec in specs]
    for own, other in ((0, 1), (1, 0)):
        spec = specs[own]
        open_names = {*spec.vocabulary.names, *(p.name for p in spec.predicates if p.uninterpreted)}
        shared = [p for p in specs[other].predicates if p.name in open_names and p not in spec.predicates]
        at = reading.at if all(programs) or not programs[own] else None
        specs[own] = _reread(spec, Options(at=at), shared)
    if (specs[0].at == "every") != (specs[1].at == "every"):
        raise InputError(
            "one side is a row and the other a language; give --at every to compare rows, or --at first or last"
        )
    vocabulary = joint(specs[0].vocabulary, specs[1].vocabulary)
    pair = replace(specs[0], vocabulary=vocabulary), replace(specs[1], vocabulary=vocabulary)
    require_letters(pair[0])
    return pair


def parse(text: str, **options: Unpack[Common]) -> Specification:
    """Read a formula, a regular expression (after `re:`) or a program from text."""
    with limits_of(options):
        if not isinstance(text, str):
            return wrap(resolve(text, options))
        return wrap(parse_text(text, reading_of(options), options.get("from_")))


def load(path: str | os.PathLike[str], **options: Unpack[Common]) -> Any:
    """Read a file: a `Specification`, or a `Transformer` from `.safetensors`. The extension says which."""
    with limits_of(options):
        if options.get("from_") is None and kind_of_file(Path(path)) == "safetensors":
            from logic2tf._api.transformer import load_transformer

            if reading_of(options) != Options():
                raise InputError(
                    f"{path} holds weights, which fix their own vocabulary, predicates and read position"
                )
            return load_transformer(Path(path))
        _refuse_model(path)
        return wrap(parse_file(Path(path), reading_of(options), options.get("from_")))
