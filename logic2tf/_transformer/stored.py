"""A model, built or read from a file of weights, as an input like any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from logic2tf._errors import InputError
from logic2tf._spec import Spec
from logic2tf._transformer import numpy_file
from logic2tf._transformer.circuit_map import Json
from logic2tf._transformer.inputs import encode
from logic2tf._transformer.model import Model
from logic2tf._words.words import Word

_POSITIONS_AT_ONCE = 8192


@dataclass(frozen=True)
class StoredModel(Spec):
    kind = "safetensors"
    model: Model
    circuit: Json

    def meaning(self, word: Word) -> tuple[bool, ...]:
        return self.answers([word])[0]

    def answers(self, words: Sequence[Word]) -> list[tuple[bool, ...]]:
        """The meaning of many words, which run in batches of one length."""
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
                    rows[number] = self.read(row)
        return rows

    def text(self) -> NoReturn:
        raise InputError("a model has no text; use its formula or program here")


def read_model(path: Path) -> StoredModel:
    model, circuit = numpy_file.load(path)
    return StoredModel(model.vocabulary, model.at, model, circuit)
