"""`transformer` and `export`."""

import copy
import os
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import MappingProxyType
from typing import Any, Unpack

import numpy as np
from numpy.typing import NDArray

from logic2tf._api.objects import DisplayedRun, Program, Recogniser
from logic2tf._api.options import Common, limits_of, require_count
from logic2tf._api.reading import SpecLike, resolve
from logic2tf._brasp.program import Brasp
from logic2tf._driver.pipeline import Target, compile_program
from logic2tf._errors import InputError, note, require_choice
from logic2tf._parsing.specs import kind_of_file
from logic2tf._parsing.words import WordReader
from logic2tf._show import models
from logic2tf._show.grid import TERMINAL, Run
from logic2tf._show.terminal import run_text
from logic2tf._spec import At, Spec
from logic2tf._transformer import exports, gpt2_weights, numpy_file
from logic2tf._transformer.circuit_map import Json, circuit_map
from logic2tf._transformer.encoder import block_name, build_encoder
from logic2tf._transformer.extras import require
from logic2tf._transformer.inputs import encode
from logic2tf._transformer.model import Model, Pass
from logic2tf._transformer.plan import Plan
from logic2tf._words.vocabulary import Vocabulary
from logic2tf._words.words import Word

FORMATS = {"numpy": exports.to_numpy, "onnx": exports.to_onnx, "gpt2": exports.to_gpt2}
_POSITIONS_AT_ONCE = 8192


class _ModelRunner:
    def __init__(self, model: Model) -> None:
        self.model, self.at, self.words = model, model.at, WordReader(model.vocabulary)

    def rows(self, words: Sequence[Word]) -> list[tuple[bool, ...]]:
        model, column = self.model, self.model.lines.index(self.model.output)
        by_length: dict[int, list[int]] = {}
        for number, word in enumerate(words):
            by_length.setdefault(len(word), []).append(number)
        rows: list[tuple[bool, ...]] = [()] * len(words)
        for n, numbers in by_length.items():
            step = max(1, _POSITIONS_AT_ONCE // n)
            for start in range(0, len(numbers), step):
                batch = numbers[start : start + step]
                vectors = model.vectors(encode(model.vocabulary, [words[number] for number in batch]))
                for number, row in zip(batch, vectors[..., column].tolist(), strict=True):
                    rows[number] = tuple(row)
        return rows

    def answers(self, words: Sequence[Word]) -> list[tuple[bool, ...]]:
        part = {"first": slice(1), "last": slice(-1, None), "every": slice(None)}[self.at]
        return [row[part] for row in self.rows(words)]


@dataclass(frozen=True, repr=False, eq=False)
class _ModelTrace(DisplayedRun, Mapping[str, tuple[bool, ...]]):
    _word: Word
    _rows: dict[str, tuple[bool, ...]]

    def __getitem__(self, name: str) -> tuple[bool, ...]:
        return self._rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._rows)

    def __len__(self) -> int:
        return len(self._rows)

    def _run(self) -> Run:
        return models.residual_run(self._word, self._rows)

    def __repr__(self) -> str:
        return run_text(self._run(), TERMINAL)


def summary(facts: Json) -> str:
    """A model's size, and the lengths and number type for which it holds."""
    layers, heads = (f"{facts[key]:,} {key if facts[key] != 1 else key[:-1]}" for key in ("layers", "heads"))
    lengths = "any length" if facts["max_length"] is None else f"lengths 1 to {facts['max_length']:,}"
    size = f"{layers}, {heads}, width {facts['width']:,}, {facts['parameters']:,} parameters"
    return f"{size}; exact in {facts['dtype']} for {lengths}"


@dataclass(frozen=True, repr=False, eq=False)
class Transformer(Recogniser):
    """An encoder with unique hard attention, run in NumPy. Each residual coordinate holds one named bit."""

    _model: Model
    _circuit: Json
    _program: Brasp | None = None

    @property
    def _reading(self) -> tuple[Vocabulary, At]:
        return self._model.vocabulary, self._model.at

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the program's lines, in order."""
        return self._model.lines

    @property
    def layers(self) -> int:
        """The number of attention layers, which is the program's depth."""
        return len(self._model.layers) - 1

    @property
    def heads(self) -> int:
        """The number of heads in all layers."""
        return len(self._model.heads)

    @property
    def width(self) -> int:
        """The number of residual coordinates."""
        return len(self._model.coordinates)

    @property
    def parameters(self) -> int:
        """The number of entries in all the weights."""
        return self._model.parameters

    @property
    def max_length(self) -> int | None:
        """The longest word for which it holds, or None for any length."""
        return self._model.max_length

    @property
    def weights(self) -> Mapping[str, NDArray[np.float32]]:
        """Read-only arrays by name, such as `L0.H0.query.weight`."""
        return MappingProxyType(self._model.weights)

    @property
    def circuit(self) -> dict[str, Any]:
        """A copy of the map from lines and subformulas to coordinates, layers and heads, with the edges."""
        return copy.deepcopy(self._circuit)

    @cached_property
    def _runner(self) -> _ModelRunner:
        return _ModelRunner(self._model)

    def _forward(self, word: object) -> Pass:
        return self._model.forward(encode(self._model.vocabulary, [self._runner.words.read(word)]))

    def row(self, word: object) -> tuple[bool, ...]:
        """The output at every position."""
        return self._runner.rows([self._runner.words.read(word)])[0]

    def activations(self, word: object) -> dict[str, NDArray[np.float32]]:
        """The final residual stream: for each coordinate's name, in order, its value at every position."""
        return dict(zip(self._model.coordinates, self._forward(word).residual[0].T, strict=True))

    def attention(self, word: object) -> dict[str, NDArray[np.float32]]:
        """The pattern [i, j] of each head, under its own name (`L0.H0`) and those of the lines that it serves."""
        patterns = {
            name: np.equal(chosen[0, :, None], np.arange(chosen.shape[1])).astype(np.float32)
            for name, chosen in self._forward(word).choices.items()
        }
        served = {name: line["heads"][-1] for name, line in self._circuit["lines"].items() if line["heads"]}
        return patterns | {name: patterns[head] for name, head in served.items()}

    def trace(self, word: object) -> Mapping[str, tuple[bool, ...]]:
        """Each input's and line's truth values, as the residual stream holds them."""
        read = self._runner.words.read(word)
        found, names = self.activations(read), [*self._circuit["inputs"], *self.names]
        return _ModelTrace(read, {name: tuple((found[name] > 0.5).tolist()) for name in names})

    def _run(self, word: object) -> Run:
        read = self._runner.words.read(word)
        return models.model_run(self._circuit, read, self.activations(read), self._forward(read).choices)

    def _view(self) -> dict[str, str]:
        from logic2tf._show import notebook

        return notebook.layers(
            models.model_stack(self._circuit), summary(exports.describe(self._model, "numpy"))
        )

    def __repr__(self) -> str:
        return (
            f"<Transformer over {self._model.vocabulary}: {summary(exports.describe(self._model, 'numpy'))}>"
        )


def _resolve(given: SpecLike | Transformer, options: Common) -> Spec:
    if not isinstance(given, Transformer):
        return resolve(given, options)
    if given._program is None:
        raise InputError("a model loaded from a file can only be run; use its formula or program here")
    return resolve(Program(given._program), options)


def _program(spec: Spec, causal: bool, mask: str, periodic: bool) -> Brasp:
    """A program keeps its own lines wherever the format allows."""
    for predicate in spec.predicates:
        if predicate.uninterpreted:
            raise InputError(
                f"the predicate '{predicate.name}' is uninterpreted, so it has no position embedding; "
                f"define it, as in --predicate '{predicate.name} := i % 2 == 0'"
            )
    if causal and mask not in ("any", "future"):
        raise InputError(f"GPT-2 looks only back, so its --mask is future, not {mask!r}")
    target = Target(mask="future" if causal else mask, periodic=periodic)
    if not isinstance(spec, Brasp) or (mask != "any" and not causal):
        return compile_program(spec, target)
    if not causal or (spec.at != "first" and not any(head.rule.looks_right for head in spec.heads)):
        return spec
    note(
        "GPT-2 looks only back, so the program went through --mask future; the map has the new program's lines"
    )
    return compile_program(spec, target)


def transformer(
    spec: SpecLike, *, mask: str = "any", periodic: bool = False, **options: Unpack[Common]
) -> Transformer:
    """Build the weights of a transformer that computes a formula or a program exactly, at any length."""
    with limits_of(options):
        plan = Plan(_program(_resolve(spec, options), False, mask, periodic))
        model = build_encoder(plan)
        circuit = {"model": exports.describe(model, "numpy")} | circuit_map(plan, block_name)
        return Transformer(model, circuit, plan.program)


def export(
    spec: SpecLike | Transformer,
    path: str | os.PathLike[str],
    *,
    format: str,
    max_length: int | None = None,
    mask: str = "any",
    periodic: bool = False,
    **options: Unpack[Common],
) -> dict[str, Any]:
    """Test a transformer and write it as `numpy`, `onnx` or `gpt2`. Returns the map that is written beside it."""
    with limits_of(options):
        require_choice("--format", format, FORMATS)
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"expected a path to write to, not {path!r}")
        causal, target = format == "gpt2", Path(path)
        if max_length is not None:
            require_count("--max-length", max_length)
            max_length = int(max_length)
        elif causal:
            raise InputError("--format gpt2 needs --max-length N, the length of the longest word")
        require("onnx" if format == "onnx" else "safetensors", f"--format {format}")
        exports.require_room(target, causal)
        source = _resolve(spec, options)
        if causal:
            gpt2_weights.require_few_props(source.vocabulary)
        result = FORMATS[format](_program(source, causal, mask, periodic), max_length)
        exports.write(result, target)
        if format == "numpy" and kind_of_file(target) != "safetensors":
            note(f"'run' and 'load' know weights by the extension .safetensors, which {target} lacks")
        return result.circuit


def load_transformer(path: Path) -> Transformer:
    return Transformer(*numpy_file.load(path))
