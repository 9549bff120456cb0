"""An ONNX file as a black box."""

import json
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np

from logic2tf._audit.blackbox import BlackBox, Ids, Interface, class_margin, label_scores, one_line, places_in
from logic2tf._errors import InputError
from logic2tf._extras import require
from logic2tf._words.vocabulary import Vocabulary

_TYPES = {"tensor(int32)": np.int32, "tensor(bool)": np.bool_, "tensor(float)": np.float32}
_SIDE_INPUTS: dict[str, Callable[[Ids], Ids]] = {
    "attention_mask": np.ones_like,
    "token_type_ids": np.zeros_like,
    "position_ids": lambda ids: np.zeros_like(ids) + np.arange(ids.shape[1]),
}


def _session(path: Path) -> Any:
    runtime = require("onnxruntime", "running an ONNX file")
    options = runtime.SessionOptions()
    options.log_severity_level = 4  # its errors are raised too
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")  # words are drawn between calls
    try:
        return runtime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors have no common base
        raise InputError(f"cannot load {path}: {one_line(error)}") from None


def load_onnx(path: Path, interface: Interface) -> BlackBox:
    session, name, vocabulary = _session(path), str(path), interface.vocabulary
    inputs, output = session.get_inputs(), session.get_outputs()[0]
    main = [each for each in inputs if each.name not in _SIDE_INPUTS]
    if len(main) != 1 or len(main[0].shape) not in (2, 3):
        listed = ", ".join(f"{each.name} {each.shape}" for each in inputs)
        raise InputError(f"{name} must take one input of shape [batch, n], but it takes {listed}")
    batch, length, *width = main[0].shape
    if isinstance(length, int):
        raise InputError(
            f"{name} takes only words of length {length}; export it with a dynamic axis for the length"
        )
    facts = json.loads(session.get_modelmeta().custom_metadata_map.get("logic2tf", "{}"))
    own = vocabulary
    if facts:
        own = Vocabulary(tuple(facts.get("alphabet") or facts.get("props", ())), "alphabet" in facts)
    places = np.array(places_in(own, vocabulary, name), np.int64)

    def encoded(ids: Ids) -> Any:
        if not width:
            return places[ids] if vocabulary.letters else ids
        atoms = np.arange(len(places))
        columns = np.zeros((*ids.shape, len(own.names)), bool)
        columns[..., places] = ids[..., None] == atoms if vocabulary.letters else ids[..., None] >> atoms & 1
        return columns

    # A classifier ends in an axis of one or two logits.
    has_classes = interface.task != "next" and len(output.shape) > 1 and output.shape[-1] in (1, 2)

    # An export of a RASP program gives the index of a value at every position, wherever the program is read.
    scores = label_scores(facts.get("labels", ()), name) if facts and output.name != "accept" else None
    end = {"first": 0, "last": -1}.get(facts.get("at")) if interface.task in (None, "word") else None

    def run(ids: Ids) -> Any:
        feed: dict[str, Any] = {
            each.name: _SIDE_INPUTS.get(each.name, encoded)(ids).astype(_TYPES.get(each.type, np.int64))
            for each in inputs
        }
        (result,) = session.run([output.name], feed)
        if scores is not None:
            return scores[result if end is None else result[:, end]]
        return class_margin(result) if has_classes else result

    axes = len(output.shape) - has_classes if end is None else 1
    task = interface.task or ("word", "prefix", "next")[min(max(axes, 1), 3) - 1]
    at_once = 1 if batch == 1 else BlackBox.positions_at_once
    return BlackBox(name, vocabulary, task, run, facts.get("max_length"), at_once)
