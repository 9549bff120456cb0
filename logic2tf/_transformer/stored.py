"""A model, built or read from a file of weights, as an input like any other."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, islice
from pathlib import Path
from typing import NoReturn

from logic2tf._errors import InputError
from logic2tf._spec import Spec
from logic2tf._transformer.circuit_map import Json
from logic2tf._transformer.files import numpy_file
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
        rows: dict[Word, tuple[bool, ...]] = {}
        for n, group in groupby(sorted(words, key=len), len):
            while batch := list(islice(group, max(1, _POSITIONS_AT_ONCE // n))):
                vectors = model.outputs(encode(model.vocabulary, batch))
                rows.update(zip(batch, map(self.read, vectors[..., column].tolist()), strict=True))
        return [rows[word] for word in words]

    def text(self) -> NoReturn:
        raise InputError("a model has no text; use its formula or program here")


def read_model(path: Path) -> StoredModel:
    model, circuit = numpy_file.load(path)
    return StoredModel(model.vocabulary, model.at, model, circuit)
