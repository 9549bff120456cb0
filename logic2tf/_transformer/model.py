"""An encoder with unique hard attention. The forward pass is matrix arithmetic, and knows of no program."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from logic2tf._budget import Meter
from logic2tf._errors import InputError
from logic2tf._spec import At
from logic2tf._transformer.inputs import PositionFeature, Tokens, feature_values
from logic2tf._transformer.matrices import Bits, Floats
from logic2tf._words.vocabulary import Vocabulary

COMPARISONS = {"j<i": "less", "j<=i": "less_equal", "j>i": "greater", "j>=i": "greater_equal"}
_SCORES_AT_ONCE = 2**22

Choices = NDArray[np.intp]
"""For each word and position, the position attended to; -1 where the mask leaves none."""


class HeadShape(NamedTuple):
    """A head has the weights NAME.query, .key and .value, each with a bias, and NAME.output."""

    name: str
    tie: str
    mask: str


class EncoderLayer(NamedTuple):
    """Heads side by side, then ReLU blocks in turn, each with the weights NAME.in and NAME.out."""

    heads: tuple[HeadShape, ...]
    blocks: tuple[str, ...]


class Pass(NamedTuple):
    residual: Floats
    choices: dict[str, Choices]


def _choose(queries: Floats, keys: Floats, head: HeadShape, meter: Meter) -> Choices:
    batch, n, _ = queries.shape
    order = np.arange(n)[:: 1 if head.tie == "leftmost" else -1]  # argmax takes the first of equals
    keys = np.ascontiguousarray(keys[:, order].transpose(0, 2, 1))
    choices, step = np.empty((batch, n), np.intp), max(1, _SCORES_AT_ONCE // (batch * n))
    for start in range(0, n, step):
        rows = slice(start, start + step)
        scores = queries[:, rows] @ keys
        meter.tick(1 + scores.size // 256)
        if head.mask == "1":
            choices[:, rows] = order[scores.argmax(axis=-1)]
        else:
            visible = getattr(np, COMPARISONS[head.mask])(order, np.arange(n)[rows, None])
            np.copyto(scores, -np.inf, where=~visible)
            choices[:, rows] = np.where(visible.any(axis=-1), order[scores.argmax(axis=-1)], -1)
    return choices


@dataclass(frozen=True, eq=False)
class Model:
    vocabulary: Vocabulary
    at: At
    features: tuple[PositionFeature, ...]
    """What the position embedding is made from."""
    layers: tuple[EncoderLayer, ...]
    """The first has no heads: its blocks act on the embeddings."""
    weights: Mapping[str, Floats]
    coordinates: tuple[str, ...]
    lines: tuple[str, ...]
    """The names of the columns of `unembed.weight`."""
    output: str

    def __post_init__(self) -> None:
        for array in self.weights.values():
            array.flags.writeable = False

    def __setstate__(self, state: dict[str, Any]) -> None:
        self.__dict__.update(state)
        self.__post_init__()  # copies of arrays are writeable

    @property
    def heads(self) -> list[HeadShape]:
        return [head for layer in self.layers for head in layer.heads]

    @property
    def parameters(self) -> int:
        return sum(array.size for array in self.weights.values())

    @property
    def max_length(self) -> int | None:
        return min((feature.max_length for feature in self.features if feature.max_length), default=None)

    def _affine(self, name: str, x: Floats) -> Floats:
        return x @ self.weights[f"{name}.weight"] + self.weights[f"{name}.bias"]

    def _embed(self, tokens: Tokens) -> Floats:
        n, table = tokens.shape[1], self.weights["embed.weight"]
        if self.max_length is not None and n > self.max_length:
            raise InputError(f"this model holds for words of up to {self.max_length:,} positions, not {n:,}")
        x: Floats = table[tokens] if self.vocabulary.letters else tokens.astype(np.float32) @ table
        return x + feature_values(self.features, n) @ self.weights["position.weight"]

    def forward(self, tokens: Tokens) -> Pass:
        x, choices, meter = self._embed(tokens), {}, Meter("running the transformer")
        words = np.arange(len(x))[:, None]
        for layer in self.layers:
            before = x
            for head in layer.heads:
                query, key, value = (
                    self._affine(f"{head.name}.{part}", before) for part in ("query", "key", "value")
                )
                chosen = choices[head.name] = _choose(query, key, head, meter)
                fetched: Floats = np.where(chosen[..., None] >= 0, value[words, chosen], 0)
                x = x + fetched @ self.weights[f"{head.name}.output.weight"]
            for block in layer.blocks:
                meter.tick(1 + x.size // 256)
                x = x + self._affine(f"{block}.out", np.maximum(self._affine(f"{block}.in", x), 0))
        return Pass(x, choices)

    def vectors(self, tokens: Tokens) -> Bits:
        """Every line's value, as [batch, n, lines]."""
        return self.forward(tokens).residual @ self.weights["unembed.weight"] > 0.5

    def shapes(self) -> Iterator[tuple[str, Sequence[Any]]]:
        """Each weight's name and shape. A string stands for a size that only has to be the same throughout."""
        width = len(self.coordinates)
        yield "embed.weight", (len(self.vocabulary.names), width)
        yield "position.weight", (len(self.features), width)
        yield "unembed.weight", (width, len(self.lines))
        maps: list[tuple[str, Any, Any]] = []
        for name, _, _ in self.heads:
            maps += [(f"{name}.query", width, name), (f"{name}.key", width, name)]
            maps.append((f"{name}.value", width, f"{name}.value"))
            yield f"{name}.output.weight", (f"{name}.value", width)
        for name in (block for layer in self.layers for block in layer.blocks):
            maps += [(f"{name}.in", width, name), (f"{name}.out", name, width)]
        for name, inputs, outputs in maps:
            yield f"{name}.weight", (inputs, outputs)
            yield f"{name}.bias", (outputs,)
