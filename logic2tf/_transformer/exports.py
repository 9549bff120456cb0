"""Each format: build the model, test it against the program, and only then write it with its map."""

import os
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from logic2tf._brasp.program import Brasp
from logic2tf._errors import InputError
from logic2tf._files import replacing
from logic2tf._transformer import encoder, gpt2_folder, gpt2_forward, gpt2_weights, numpy_file, onnx_file
from logic2tf._transformer.circuit_map import Json, circuit_map
from logic2tf._transformer.inputs import Tokens
from logic2tf._transformer.matrices import Bits
from logic2tf._transformer.model import Model
from logic2tf._transformer.plan import Plan
from logic2tf._transformer.selftest import LONG, self_test


class Export(NamedTuple):
    content: bytes | dict[str, bytes]
    """One file, or the files of a folder."""
    circuit: Json


def _facts(format_: str, model: Model | gpt2_weights.Gpt2, layers: int, heads: int, width: int) -> Json:
    return {
        "format": format_,
        "dtype": "float32",
        "max_length": model.max_length,
        "layers": layers,
        "heads": heads,
        "width": width,
        "parameters": sum(array.size for array in model.weights.values()),
    }


def describe(model: Model, format_: str = "numpy") -> Json:
    return _facts(format_, model, len(model.layers) - 1, len(model.heads), len(model.coordinates))


def summary(facts: Json) -> str:
    """A model's size, and the lengths and number type for which it holds."""
    layers, heads = (f"{facts[key]:,} {key if facts[key] != 1 else key[:-1]}" for key in ("layers", "heads"))
    lengths = "any length" if facts["max_length"] is None else f"lengths 1 to {facts['max_length']:,}"
    size = f"{layers}, {heads}, width {facts['width']:,}, {facts['parameters']:,} parameters"
    return f"{size}; exact in {facts['dtype']} for {lengths}"


def hard_attention(
    program: Brasp, format_: str = "numpy", adapt: Callable[[Model], Model] = lambda model: model
) -> tuple[Model, Json]:
    """The encoder with unique hard attention, as `adapt` makes it fit a format, and its map."""
    plan = Plan(program)
    model = adapt(encoder.build_encoder(plan))
    return model, {"model": describe(model, format_)} | circuit_map(plan, encoder.block_name)


def to_numpy(program: Brasp, max_length: int | None) -> Export:
    model, circuit = hard_attention(program, "numpy", lambda model: numpy_file.storable(model, max_length))
    data = numpy_file.to_bytes(model, circuit)
    loaded, _ = numpy_file.from_bytes(data, "the new file")

    def run(tokens: Tokens) -> tuple[Bits, Bits]:
        vectors = loaded.vectors(tokens)
        return vectors, vectors[..., loaded.lines.index(loaded.output)]

    tested = self_test(program, run, "every", min(LONG, model.max_length or LONG))
    return Export(data, circuit | {"tested": tested})


def to_onnx(program: Brasp, max_length: int | None) -> Export:
    model, circuit = hard_attention(program, "onnx", lambda model: onnx_file.computable(model, max_length))
    data, longest = onnx_file.to_bytes(model), min(LONG, model.max_length or LONG)
    tested = self_test(program, onnx_file.runner(model, data), program.at, longest)
    return Export(data, circuit | {"tested": tested})


def to_gpt2(program: Brasp, max_length: int | None) -> Export:
    assert max_length is not None
    plan, vocabulary = Plan(program, causal=True), program.vocabulary
    model = gpt2_weights.Gpt2(plan, max_length)

    def run(tokens: Tokens) -> tuple[Bits, Bits]:
        ids = tokens if vocabulary.letters else tokens @ (1 << np.arange(len(vocabulary.names)))
        residual, logits = gpt2_forward.forward(model, np.insert(ids, 0, model.bos, axis=1))
        return residual[:, 1:, list(plan.lines.values())] > 0.5, logits[:, 1:, 1] > logits[:, 1:, 0]

    facts = _facts("gpt2", model, model.layers, sum(map(len, plan.heads.values())), model.width)
    facts |= {"score_gap": model.softmax.gap, "attention_leak": float(f"{model.softmax.leak:.2g}")}
    circuit = {"model": facts} | circuit_map(plan, gpt2_weights.block_name, gpt2_weights.SPARE)
    circuit["tested"] = self_test(program, run, "every", max_length)
    return Export(gpt2_folder.folder_files(model, vocabulary), circuit)


def map_path(path: Path, folder: bool) -> Path:
    return path / "circuit.json" if folder else Path(f"{path}.circuit.json")


def require_room(path: Path, folder: bool) -> None:
    """Refuse a target that the export cannot take the place of, before the work is done."""
    if str(path) == "-":
        raise InputError("an export cannot go to standard output; give a path")
    for target, is_folder in ((path, folder), (map_path(path, folder), False)):
        if os.path.exists(target) and not (target.is_dir() if is_folder else target.is_file()):
            raise InputError(
                f"cannot write {target}: it exists, and is no {'folder' if is_folder else 'ordinary file'}"
            )
    if not os.path.isdir(path.parent):
        raise InputError(f"cannot write {path}: there is no folder {path.parent}")


def write(export: Export, path: Path) -> None:
    circuit = gpt2_folder.json_bytes(export.circuit)
    if isinstance(export.content, bytes):
        with replacing(map_path(path, False)) as map_draft, replacing(path) as draft:
            draft.write_bytes(export.content)
            map_draft.write_bytes(circuit)
        return
    with replacing(path) as draft:
        draft.mkdir()
        for name, content in export.content.items():
            (draft / name).write_bytes(content)
        map_path(draft, True).write_bytes(circuit)
