"""`parse` and `load`."""

import os
from pathlib import Path
from typing import Any, Unpack

from logic2tf._api.objects import Specification
from logic2tf._api.options import Common, limits_of, reading_of
from logic2tf._api.reading import resolve, wrap
from logic2tf._driver import inputs
from logic2tf._errors import InputError
from logic2tf._parsing.header import Options
from logic2tf._parsing.specs import holds_weights, parse_file, parse_text


def parse(text: str, **options: Unpack[Common]) -> Specification:
    """Read a formula, a regular expression (after `re:`) or a program from text."""
    with limits_of(options):
        if not isinstance(text, str):
            return wrap(resolve(text, options))
        return wrap(parse_text(text, reading_of(options), options.get("from_")))


def load(path: str | os.PathLike[str], **options: Unpack[Common]) -> Any:
    """Read a file: a `Specification`, or a `Transformer` from `.safetensors`. The extension says which."""
    with limits_of(options):
        if options.get("from_") is None and holds_weights(Path(path)):
            from logic2tf._api.transformer import load_transformer

            if reading_of(options) != Options():
                raise InputError(
                    f"{path} holds weights, which fix their own vocabulary, predicates and read position"
                )
            return load_transformer(Path(path))
        inputs.refuse_model(path)
        return wrap(parse_file(Path(path), reading_of(options), options.get("from_")))
