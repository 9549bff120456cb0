"""From a causal plan to the weights of a stock GPT-2. docs/transformers.md derives the constants."""

import math
from dataclasses import dataclass

import numpy as np

from logic2tf._arithmetic.predicates import Numerical, name_of
from logic2tf._brasp.program import Brasp
from logic2tf._brasp.vectors import Tie
from logic2tf._errors import InputError, LimitReached
from logic2tf._terms.terms import Term
from logic2tf._transformer.inputs import tabulate, unpack
from logic2tf._transformer.matrices import (
    Affine,
    Bits,
    Floats,
    feed_forward,
    placing,
    reading,
    reserve,
    token_embedding,
    unit_count,
)
from logic2tf._transformer.plan import Plan, PlannedHead, Stage
from logic2tf._transformer.wiring import BOS, EVEN, FIRST, ODD
from logic2tf._words.vocabulary import Vocabulary

ROUNDOFF = 2.0**-24
LONGEST = 2**19 - 1
"""Beyond this, rounding could close the whole gap between two neighbours' scores."""
MOST_PROPS = 12
SPARE = ("<position>", "<zero>")
# The variance vanishes beside this epsilon, and the gain undoes it: LayerNorm only subtracts the mean.
EPSILON, _GAIN = 2.0**80, 2.0**40
_MOST_LAYERS = 10_000
_CONFIDENCE = 8


@dataclass(frozen=True)
class SoftmaxScale:
    span: int
    """The power of two that positions are divided by."""
    gap: int
    """How much a match outscores its neighbour by."""
    leak: float
    """A bound on the attention that goes to any but the chosen position."""

    @classmethod
    def for_length(cls, max_length: int) -> "SoftmaxScale":
        if max_length > LONGEST:
            raise LimitReached(
                f"float32 softmax cannot be made exact beyond --max-length {LONGEST}; "
                "the numpy and onnx formats hold for any length"
            )
        span = 1 << max_length.bit_length()
        surviving = 1 - 16 * ROUNDOFF * span
        gap = math.ceil(math.log(4 / ROUNDOFF) / surviving)
        return cls(span, gap, 3 * math.exp(-gap * surviving))


def block_name(stage: Stage) -> str:
    return f"L{stage.layers - 1}.mlp"


def require_few_props(vocabulary: Vocabulary) -> None:
    if not vocabulary.letters and len(vocabulary.names) > MOST_PROPS:
        raise InputError(
            f"GPT-2 needs a token for each set of propositions, so it takes at most {MOST_PROPS}, not "
            f"{len(vocabulary.names)}; declare letters with --alphabet, or use --format onnx"
        )


def predicate_rows(program: Brasp, max_length: int) -> dict[object, Bits]:
    """Each predicate's value by position, which must not depend on the length."""
    rows: dict[object, Bits] = {}
    for predicate in program.predicates:
        if predicate.body is None:  # only its values can tell whether a Python function reads n
            feature = tabulate(predicate, max_length, "is a Python function")
            longest = feature.row(max_length)
            varies = any((feature.row(n) != longest[:n]).any() for n in range(1, max_length))
        else:
            varies = predicate.reads_length
        if varies:
            raise InputError(
                f"GPT-2 answers for each prefix without knowing the length, but n is read by: {predicate.line()}\n"
                "use --format numpy or --format onnx"
            )
        rows[predicate] = unpack(predicate.row(max_length), max_length)
    return rows


class Gpt2:
    """The sizes and weights of the decoder for a plan."""

    def __init__(self, plan: Plan, max_length: int) -> None:
        self.plan, self.max_length, self.softmax = plan, max_length, SoftmaxScale.for_length(max_length)
        self.position, self.zero = len(plan.names), len(plan.names) + 1
        heads = [head for beside in plan.heads.values() for head in beside]
        self.heads = max(map(len, plan.heads.values()), default=1)
        needed = [max(1 + len(head.penalties), len(head.copies)) for head in heads]
        self.head_size = max([math.ceil((len(plan.names) + len(SPARE)) / self.heads), *needed])
        self.width, self.layers = self.heads * self.head_size, max(plan.layers, 1)
        self.units = 2 * max(map(unit_count, plan.gates.values()), default=1)
        vocabulary = plan.program.vocabulary
        self.bos = len(vocabulary.names) if vocabulary.letters else 2 ** len(vocabulary.names)
        """The last token; those before it are the letters, or the sets of propositions."""
        self.weights: dict[str, Floats] = {}
        self._build()

    def _store(self, name: str, affine: Affine) -> None:
        self.weights[f"{name}.weight"], self.weights[f"{name}.bias"] = affine

    def _norm(self, name: str) -> None:
        self._store(name, Affine(np.full(self.width, _GAIN, np.float32), np.zeros(self.width, np.float32)))

    def _after_norm(self, affine: Affine) -> Affine:
        """Read each coordinate relative to one that is always 0, which undoes the subtraction of the mean."""
        affine.weight[self.zero] -= affine.weight.sum(axis=0)
        return affine

    def _holds(self, signal: Term) -> Bits:
        ids, vocabulary = np.arange(self.bos + 1), self.plan.program.vocabulary
        if signal is BOS:
            return np.equal(ids, self.bos)
        index = vocabulary.index[name_of(signal)]
        return np.equal(ids, index) if vocabulary.letters else np.equal(ids >> index & 1, 1)

    def _positions(self) -> Floats:
        slots, rows = np.arange(self.max_length + 1), predicate_rows(self.plan.program, self.max_length)
        table = np.zeros((len(slots), self.width), np.float32)
        table[:, self.position] = slots / self.softmax.span
        markers: dict[Term, Bits] = {FIRST: slots == 1, EVEN: slots % 2 == 0, ODD: slots % 2 == 1}
        for signal, target in self.plan.by_position.items():
            table[:, target] = (
                np.append(False, rows[signal.data]) if isinstance(signal, Numerical) else markers[signal]
            )
        return table

    def _head(self, head: PlannedHead, attention: Affine, output: Affine) -> None:
        def fill(part: int, offset: int, affine: Affine, scale: float = 1) -> None:
            start = part * self.width + head.index * self.head_size + offset
            columns = slice(start, start + len(affine.bias))
            attention.weight[:, columns], attention.bias[columns] = scale * affine.weight, scale * affine.bias

        plan, width = self.plan, self.width
        slope = self.softmax.gap * self.softmax.span * math.sqrt(self.head_size)
        preference, place = Affine.zeros(width, 1), Affine.zeros(width, 1)
        preference.bias[0] = slope if head.rule.tie == Tie.RIGHTMOST else -slope
        place.weight[self.position] = 1
        place.weight[plan.coordinates[BOS]] = head.rule.tie == Tie.LEFTMOST  # BOS must lose every tie
        fill(0, 0, preference)
        fill(1, 0, place)
        # A power of two multiplies without rounding, so a false query stays exactly 0.
        penalty = 2.0 ** math.ceil(math.log2(4 * slope))
        fill(0, 1, reading(plan, [query for query, _ in head.penalties], width), -penalty)
        fill(1, 1, reading(plan, [key for _, key in head.penalties], width))
        fill(2, 0, reading(plan, list(head.copies), width))
        start = head.index * self.head_size
        output.weight[start : start + len(head.copies)] = placing(list(head.copies.values()), width)

    def _mlp(self, layer: int) -> tuple[Affine, Affine]:
        """Each unit z becomes relu(2z - 1/2) - relu(2z - 3/2), which is flat near 0 and 1, so errors die here."""
        inner, outer = Affine.zeros(self.width, self.units), Affine.zeros(self.units, self.width)
        if gates := self.plan.gates.get(Stage(layer + 1, 1)):
            products, sums = feed_forward(self.plan, gates, self.width)
            for first, shift, sign in ((0, 0.5, 1), (1, 1.5, -1)):
                units = slice(first, 2 * len(products.bias), 2)
                inner.weight[:, units], inner.bias[units] = 2 * products.weight, 2 * products.bias - shift
                outer.weight[units] = sign * sums.weight
            outer.bias[:] = sums.bias
        return inner, outer

    def _layer(self, layer: int) -> None:
        name = f"transformer.h.{layer}"
        attention, output = Affine.zeros(self.width, 3 * self.width), Affine.zeros(self.width, self.width)
        for head in self.plan.heads.get(layer, ()):
            self._head(head, attention, output)
        inner, outer = self._mlp(layer)
        self._norm(f"{name}.ln_1")
        self._store(f"{name}.attn.c_attn", self._after_norm(attention))
        self._store(f"{name}.attn.c_proj", output)
        self._norm(f"{name}.ln_2")
        self._store(f"{name}.mlp.c_fc", self._after_norm(inner))
        self._store(f"{name}.mlp.c_proj", outer)

    def _build(self) -> None:
        plan, width = self.plan, self.width
        reserve(width * (self.bos + self.max_length + 2 + self.layers * (4 * width + 2 * self.units)))
        if self.layers > _MOST_LAYERS:
            raise LimitReached(
                f"GPT-2 would need {self.layers:,} layers, but its error bound covers {_MOST_LAYERS:,}"
            )
        self.weights["transformer.wte.weight"] = token_embedding(plan, self.bos + 1, width, self._holds)
        self.weights["transformer.wpe.weight"] = self._positions()
        for layer in range(self.layers):
            self._layer(layer)
        self._norm("transformer.ln_f")
        labels, signs = Affine.zeros(width, 2), np.array([-_CONFIDENCE, _CONFIDENCE])
        labels.weight[plan.lines[plan.program.output]], labels.bias[:] = 2 * signs, -signs
        labels.weight[plan.coordinates[BOS]] = -2 * signs  # the empty prefix is no word
        self._store("classifier", Affine(self._after_norm(labels).weight.T.copy(), labels.bias))
