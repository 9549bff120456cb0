"""From whatever a user calls a model to a `BlackBox`."""

import os
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from logic2tf._audit.blackbox import BlackBox, Ids, Interface, places_in
from logic2tf._budget import Meter
from logic2tf._driver.running import Runner
from logic2tf._errors import InputError, shorten
from logic2tf._files import opened
from logic2tf._parsing.header import Options
from logic2tf._parsing.specs import parse_file
from logic2tf._spec import Spec
from logic2tf._table import Lazy
from logic2tf._words.codes import to_word

_MOST_PROPOSITIONS = 63


def _from_spec(spec: Spec, interface: Interface) -> BlackBox:
    """One of our own models, such as an edited copy."""
    places_in(spec.vocabulary, interface.vocabulary, "the model")
    runner, is_row = Runner(spec), spec.at == "every"

    def run(ids: Ids) -> Any:
        answers = np.array(runner.answers([to_word(interface.vocabulary, word) for word in ids.tolist()]))
        return answers if is_row else answers[:, 0]

    return BlackBox(
        "the model", interface.vocabulary, interface.task or ("prefix" if is_row else "word"), run
    )


MODEL_FILES: dict[str, Callable[[Path, Interface], BlackBox]] = {
    ".onnx": Lazy("logic2tf._audit.onnx_model:load_onnx"),
    ".safetensors": lambda path, interface: _from_spec(parse_file(path, Options(), None), interface),
}
_load_folder: Callable[[Path, Interface], BlackBox] = Lazy("logic2tf._audit.huggingface:load_folder")


def _plain(model: object, interface: Interface) -> BlackBox:
    if isinstance(model, Spec):
        return _from_spec(model, interface)
    if isinstance(model, str | os.PathLike):
        path = Path(model)
        with opened(path):  # for its message, if there is no such file
            if path.suffix.lower() in MODEL_FILES:
                return MODEL_FILES[path.suffix.lower()](path, interface)
    elif callable(model):
        return BlackBox("the function", interface.vocabulary, interface.task or "word", model)
    raise InputError(
        f"a model is a Hugging Face folder, a file that ends in {' or '.join(MODEL_FILES)}, "
        f"or in Python a function; not {shorten(str(model))}"
    )


def load_model(model: object, interface: Interface) -> BlackBox:
    """From a folder, a file, one of our own specifications, or a function of int64 codes `[batch, n]`."""
    interface.validate()
    Meter("loading the model").tick()
    if not interface.vocabulary.letters and len(interface.vocabulary.names) > _MOST_PROPOSITIONS:
        raise InputError(
            f"a model's input holds at most {_MOST_PROPOSITIONS} propositions, as the bits of an int64"
        )
    if isinstance(model, str | os.PathLike) and os.path.isdir(model):
        return _load_folder(Path(model), interface)
    box = _plain(model, interface)
    if box.task != "next":
        interface.refuse_next_options()
        return box
    above_threshold = interface.next_scores("sigmoid")
    return replace(box, call=lambda ids: above_threshold(box.scores(ids.tolist())))
