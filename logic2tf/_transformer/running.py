"""Running a model on words, in batches of one length."""

from collections.abc import Sequence

from logic2tf._parsing.words import WordReader
from logic2tf._transformer.inputs import encode
from logic2tf._transformer.model import Model
from logic2tf._words.words import Word

_POSITIONS_AT_ONCE = 8192


class ModelRunner:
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
