"""GPT-2's forward pass in NumPy, so that an export can test itself without torch."""

import numpy as np

from logic2tf._budget import Meter
from logic2tf._transformer.gpt2_weights import EPSILON, Gpt2
from logic2tf._transformer.inputs import Tokens
from logic2tf._transformer.matrices import Floats


def _causal_softmax(query: Floats, key: Floats, value: Floats, scale: float, meter: Meter) -> Floats:
    """Equal queries share their scores, and their softmax over each prefix is a running sum: linear time."""
    result, floor = np.zeros_like(value), value.min() - 1
    logarithms = np.log((value - floor).astype(np.float64))
    waiting = np.ones(query.shape[:2], bool)
    while waiting.any():
        meter.tick(1 + value.size // 16)
        first = np.unravel_index(waiting.argmax(), waiting.shape)
        same = (query == query[first]).all(axis=-1)
        same[first] = True  # even if it is NaN
        words = np.flatnonzero(same.any(axis=1))
        scores = (key[words] @ query[first] * np.float32(scale)).astype(np.float64)[..., None]
        total = np.logaddexp.accumulate(scores, axis=1)
        means = np.exp(np.logaddexp.accumulate(scores + logarithms[words], axis=1) - total) + floor
        result[same] = means[same[words]]
        waiting &= ~same
    return result


def forward(model: Gpt2, ids: Tokens) -> tuple[Floats, Floats]:
    """The final residual stream and the logits, for ids that start with BOS."""
    weights, size, meter = model.weights, model.width // model.heads, Meter("testing the export")

    def affine(name: str, x: Floats) -> Floats:
        return x @ weights[f"{name}.weight"] + weights[f"{name}.bias"]

    def norm(name: str, x: Floats) -> Floats:
        centred = x - x.mean(axis=-1, keepdims=True)
        spread = np.sqrt((centred * centred).mean(axis=-1, keepdims=True) + np.float32(EPSILON))
        normal: Floats = centred / spread * weights[f"{name}.weight"] + weights[f"{name}.bias"]
        return normal

    def used(array: Floats) -> Tokens:
        return np.flatnonzero(array.any(axis=(0, 1)))

    x = weights["transformer.wte.weight"][ids] + weights["transformer.wpe.weight"][: ids.shape[1]]
    for layer in range(model.layers):
        name = f"transformer.h.{layer}"
        meter.tick(1 + x.size // 16)
        projected = affine(f"{name}.attn.c_attn", norm(f"{name}.ln_1", x))
        parts = projected.reshape(*ids.shape, 3, model.heads, size)
        mixed = np.zeros((*ids.shape, model.heads, size), np.float32)
        for head in range(model.heads):
            query, key, value = (parts[:, :, part, head] for part in range(3))
            asked, carried = used(query), used(value)  # columns of zeros change nothing
            if len(carried):
                fetched = _causal_softmax(
                    query[..., asked], key[..., asked], value[..., carried], size**-0.5, meter
                )
                mixed[:, :, head][..., carried] = fetched
        x = x + affine(f"{name}.attn.c_proj", mixed.reshape(x.shape))
        hidden = np.maximum(affine(f"{name}.mlp.c_fc", norm(f"{name}.ln_2", x)), 0)
        x = x + affine(f"{name}.mlp.c_proj", hidden)
    return x, norm("transformer.ln_f", x) @ weights["classifier.weight"].T + weights["classifier.bias"]
