"""`transformer` and `export`."""

import copy
import os
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from types import MappingProxyType
from typing import Any, Literal, Unpack

import numpy as np
from numpy.typing import NDArray

from logic2tf._api.objects import DisplayedRun, Recogniser
from logic2tf._api.options import Common, limits_of, require_count, with_options
from logic2tf._api.reading import SpecLike, resolve, wrap
from logic2tf._driver.eos import with_eos
from logic2tf._driver.pipeline import Target, compile_program
from logic2tf._errors import InputError, require_choice
from logic2tf._show import models
from logic2tf._show.grid import TERMINAL, Run
from logic2tf._show.terminal import run_text
from logic2tf._spec import Spec
from logic2tf._transformer.exports import describe, hard_attention, layered, summary
from logic2tf._transformer.formats import EXPORTS, export_to, program_for
from logic2tf._transformer.inputs import encode
from logic2tf._transformer.layers.precision import HARD
from logic2tf._transformer.model import Pass
from logic2tf._transformer.stored import StoredModel
from logic2tf._translate.targets import MaskOption
from logic2tf._words.words import Word


@dataclass(frozen=True, repr=False, eq=False)
class _ModelTrace(DisplayedRun[bool]):
    _word: Word
    _values: dict[str, tuple[bool, ...]]

    @property
    def _rows(self) -> dict[str, tuple[bool, ...]]:
        return self._values

    def _run(self) -> Run:
        return models.residual_run(self._word, self._rows)

    def __repr__(self) -> str:
        return run_text(self._run(), TERMINAL)


@dataclass(frozen=True, repr=False, eq=False)
class Transformer(Recogniser):
    """An encoder with unique hard attention, run in NumPy. Each residual coordinate holds one named bit."""

    _spec: StoredModel
    _program: Spec | None = None

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the program's lines, in order."""
        return self._spec.model.lines

    @property
    def layers(self) -> int:
        """The number of attention layers, which is the program's depth."""
        return len(self._spec.model.layers) - 1

    @property
    def heads(self) -> int:
        """The number of heads in all layers."""
        return len(self._spec.model.heads)

    @property
    def width(self) -> int:
        """The number of residual coordinates."""
        return len(self._spec.model.coordinates)

    @property
    def parameters(self) -> int:
        """The number of entries in all the weights."""
        return self._spec.model.parameters

    @property
    def max_length(self) -> int | None:
        """The longest word for which it holds, or None for any length."""
        return self._spec.model.max_length

    @property
    def weights(self) -> Mapping[str, NDArray[np.float32]]:
        """Read-only arrays by name, such as `L0.H0.query.weight`."""
        return MappingProxyType(self._spec.model.weights)

    @property
    def circuit(self) -> dict[str, Any]:
        """A copy of the map from lines and subformulas to coordinates, layers and heads, with the edges."""
        return copy.deepcopy(self._spec.circuit)

    def _forward(self, word: object) -> Pass:
        return self._spec.model.forward(encode(self._spec.vocabulary, [self._runner.read(word)]))

    def activations(self, word: object) -> dict[str, NDArray[np.float32]]:
        """The final residual stream on `word`: by each coordinate's name, its value at every position."""
        return dict(zip(self._spec.model.coordinates, self._forward(word).residual[0].T, strict=True))

    def attention(self, word: object) -> dict[str, NDArray[np.float32]]:
        """Each head's pattern [i, j] on `word`, under its name (`L0.H0`) and those of the lines it serves."""
        patterns = {
            name: np.equal(chosen[0, :, None], np.arange(chosen.shape[1])).astype(np.float32)
            for name, chosen in self._forward(word).choices.items()
        }
        lines = self._spec.circuit["lines"]
        return patterns | {name: patterns[line["heads"][-1]] for name, line in lines.items() if line["heads"]}

    def trace(self, word: object) -> Mapping[str, tuple[bool, ...]]:
        """Each input's and line's truth values on `word`, as the residual stream holds them."""
        read = self._runner.read(word)
        found, names = self.activations(read), [*self._spec.circuit["inputs"], *self.names]
        return _ModelTrace(read, {name: tuple((found[name] > 0.5).tolist()) for name in names})

    def _run(self, word: object) -> Run:
        read = self._runner.read(word)
        return models.model_run(self._spec.circuit, read, self.activations(read), self._forward(read).choices)

    def _view(self) -> dict[str, str]:
        from logic2tf._show import notebook

        return notebook.layers(models.model_stack(self._spec.circuit), summary(describe(self._spec.model)))

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._spec, self._program)

    def __repr__(self) -> str:
        return f"<Transformer over {self._spec.vocabulary}: {summary(describe(self._spec.model))}>"


def _resolve(given: SpecLike, options: Common) -> Spec:
    """A transformer that was built here stands for its program."""
    if isinstance(given, Transformer) and given._program is not None:
        return resolve(wrap(given._program), options)
    return resolve(given, options)


@with_options
def transformer(
    spec: SpecLike, *, mask: MaskOption = "any", periodic: bool = False, **options: Unpack[Common]
) -> Transformer:
    """Build the weights of a transformer that computes a formula or a program exactly, at any length.

    Args:
        spec: text, a path or a parsed object. A B-RASP program keeps its lines, unless `mask` is given.
        mask, periodic: the attention and the predicates allowed, as for `translate`.

    Raises:
        InputError: the input is malformed, or has an uninterpreted predicate.
        NotExpressible: no such transformer exists. The error has the witness.
        LimitReached: a budget or the time ran out.

    Example:
        >>> transformer("F a", alphabet="ab").accepts("bba")
        True
    """
    with limits_of(options):
        program = program_for(_resolve(spec, options), mask, periodic)
        model, circuit = hard_attention(layered(program, HARD))
        return Transformer(StoredModel(model.vocabulary, model.at, model, circuit), program)


@with_options
def export(
    spec: SpecLike,
    path: str | os.PathLike[str],
    *,
    format: Literal["numpy", "onnx", "gpt2", "bert"],
    max_length: int | None = None,
    mask: MaskOption = "any",
    periodic: bool = False,
    eos: bool = False,
    show: str | None = None,
    rotate: int | None = None,
    **options: Unpack[Common],
) -> dict[str, Any]:
    """Build a transformer, test it against its program, and only then write it.

    Args:
        spec: text, a path, a parsed object or a `Transformer`.
        path: the file to write, or for `gpt2` and `bert` the folder.
        format: `numpy` is a .safetensors file that `load` reads, and `gpt2` and `bert` are for transformers.
        max_length: the longest word; needed for `gpt2`, `bert`, RASP, and for predicates that must be tabulated.
        mask, periodic: the attention and the predicates allowed, as for `translate`.
        eos: put a letter `<eos>` after the word, and read the answer there.
        show: for RASP, the sequence to compute in place of the last.
        rotate: the seed of a rotation of the residual stream. The map then gives each coordinate's direction.

    Returns:
        The map from lines to coordinates and heads, which is also written beside the model.

    Raises:
        InputError: the input is malformed, `path` cannot be written, or the format's package is missing.
        NotExpressible: no such transformer exists. The error has the witness.
        LimitReached: a budget or the time ran out.

    Example:
        >>> export("F a", "model", format="gpt2", max_length=64)["model"]["max_length"]  # doctest: +SKIP
        64
    """
    with limits_of(options):
        require_choice("--format", format, EXPORTS)
        if not isinstance(path, str | os.PathLike) or not os.fspath(path):
            raise InputError(f"expected a path to write to, not {path!r}")
        if max_length is not None:
            require_count("--max-length", max_length)
            max_length = int(max_length)
        if rotate is not None:
            require_count("--rotate", rotate, 0)
            rotate = int(rotate)
        source = _resolve(spec, options)
        if eos:  # laid out anew, since no lines of the user's are left to keep
            target = Target(
                "future" if EXPORTS[format].machine.causal and mask == "any" else mask, periodic=periodic
            )
            source = compile_program(with_eos(source, target), target)
        return export_to(Path(path), format, source, max_length, mask, periodic, show, rotate)
