"""The table of formats that `--format` names, and the one way from a specification to each of them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from logic2tf._brasp.program import Brasp
from logic2tf._driver.pipeline import Target, compile_program
from logic2tf._errors import InputError, note
from logic2tf._parsing.specs import holds_weights
from logic2tf._spec import Spec
from logic2tf._table import Table
from logic2tf._transformer import exports, gpt2_weights
from logic2tf._transformer.circuit_map import Json
from logic2tf._transformer.extras import require
from logic2tf._words.vocabulary import Vocabulary


@dataclass(frozen=True)
class ExportFormat:
    """One kind of stored model. Its name in `EXPORTS` is what `--format` takes."""

    title: str
    build: Callable[[Brasp, int | None], exports.Export]
    """The tested model of a program, for words up to a length."""
    extension: str | None
    """None for a folder."""
    package: str = "safetensors"
    """The extra that it needs."""
    by_language: Mapping[str, Callable[[Any, int | None], exports.Export]] = field(default_factory=dict)
    """What stands in for `build` for sources in these languages, which then do not go through B-RASP."""
    check_vocabulary: Callable[[Vocabulary], None] = lambda vocabulary: None
    causal: bool = False
    """No position sees a later one."""
    needs_length: bool = False
    loadable: bool = False
    """`run` and `load` read it."""

    @property
    def folder(self) -> bool:
        return self.extension is None


EXPORTS = Table("--format", {
    "numpy": ExportFormat("NumPy", exports.to_numpy, ".safetensors", loadable=True),
    "onnx": ExportFormat("ONNX", exports.to_onnx, ".onnx", package="onnx"),
    "gpt2": ExportFormat(
        "GPT-2", exports.to_gpt2, None, check_vocabulary=gpt2_weights.require_few_props, causal=True,
        needs_length=True,
    ),
})  # fmt: skip


def program_for(spec: Spec, mask: str, periodic: bool, entry: ExportFormat = EXPORTS["numpy"]) -> Brasp:
    """A program keeps its own lines wherever the format allows."""
    for predicate in spec.predicates:
        if predicate.uninterpreted:
            raise InputError(
                f"the predicate '{predicate.name}' is uninterpreted, so it has no position embedding; "
                f"define it, as in --predicate '{predicate.name} := i % 2 == 0'"
            )
    if entry.causal and mask not in ("any", "future"):
        raise InputError(f"{entry.title} looks only back, so its --mask is future, not {mask!r}")
    target = Target(mask="future" if entry.causal else mask, periodic=periodic)
    if isinstance(spec, Brasp) and entry.causal:
        if spec.at != "first" and not any(head.rule.looks_right for head in spec.heads):
            return spec
        why = f"{entry.title} looks only back"
        note(f"{why}, so the program went through --mask future; the map has the new program's lines")
    return spec if isinstance(spec, Brasp) and target.mask == "any" else compile_program(spec, target)


def export_to(path: Path, name: str, source: Spec, max_length: int | None, mask: str, periodic: bool) -> Json:
    """Write a model and its map, and return the map."""
    entry = EXPORTS[name]
    if entry.needs_length and max_length is None:
        raise InputError(f"--format {name} needs --max-length N, the length of the longest word")
    require(entry.package, f"--format {name}")
    exports.require_room(path, entry.folder)
    entry.check_vocabulary(source.vocabulary)
    if source.kind in entry.by_language:
        result = entry.by_language[source.kind](source, max_length)
    else:
        result = entry.build(program_for(source, mask, periodic, entry), max_length)
    exports.write(result, path)
    if entry.loadable and not holds_weights(path):
        note(f"'run' and 'load' know weights by the extension {entry.extension}, which {path} lacks")
    return result.circuit
