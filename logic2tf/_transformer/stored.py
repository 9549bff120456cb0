"""A file of weights, as an input like any other."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from logic2tf._errors import InputError
from logic2tf._spec import Spec
from logic2tf._transformer import numpy_file
from logic2tf._transformer.circuit_map import Json
from logic2tf._transformer.model import Model
from logic2tf._transformer.running import ModelRunner
from logic2tf._words.words import Word


@dataclass(frozen=True, eq=False)
class StoredModel(Spec):
    kind = "safetensors"
    model: Model
    circuit: Json

    def meaning(self, word: Word) -> tuple[bool, ...]:
        return self.read(ModelRunner(self.model).rows([word])[0])

    def text(self) -> NoReturn:
        raise InputError("a file of weights has no text; use its formula or program here")


def read_model(path: Path) -> StoredModel:
    model, circuit = numpy_file.load(path)
    return StoredModel(model.vocabulary, model.at, model, circuit)


def in_batches(stored: StoredModel) -> Callable[[Sequence[Word]], list[tuple[bool, ...]]]:
    return lambda words: [stored.read(row) for row in ModelRunner(stored.model).rows(words)]
