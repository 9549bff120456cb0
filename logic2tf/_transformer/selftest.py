"""Before an export is written, it must give every line's value on short words and on long, hard ones."""

import random
from collections.abc import Callable, Iterator
from itertools import product

import numpy as np

from logic2tf._brasp.evaluate import Batch
from logic2tf._brasp.program import Brasp
from logic2tf._budget import Meter
from logic2tf._errors import Error, shorten
from logic2tf._transformer.inputs import Tokens, unpack
from logic2tf._transformer.matrices import Bits
from logic2tf._words.vocabulary import Vocabulary
from logic2tf._words.words import Word, make_word

LONG = 300
"""The long words' length for hard attention, where no number in the model grows with the length."""
_SHORT = 6
_WORDS_OF_A_LENGTH = 64
_POSITIONS_AT_ONCE = 4096
_MOST_LONG_POSITIONS = 2**17


class Inexact(Error):
    """A model disagrees with its program. Nothing is written."""


def _symbols(vocabulary: Vocabulary, rng: random.Random) -> Tokens:
    """Every letter, or every set of propositions; a sample of the sets if they are many."""
    count = len(vocabulary.names)
    if vocabulary.letters:
        return np.arange(count, dtype=np.int64)
    if 2**count <= _WORDS_OF_A_LENGTH:
        return np.array(list(product([False, True], repeat=count)), bool).reshape(2**count, count)
    densities = [0, 1, *[1 / count, 1 - 1 / count, 0.5] * 40]
    return np.array([[rng.random() < density for _ in range(count)] for density in densities])


def hard_words(count: int, n: int, rng: random.Random) -> Iterator[list[int]]:
    """Words over `count` symbols in which a match is far away, has a near rival, or has very many."""
    while True:
        symbols = rng.sample(range(count), min(count, 3))
        for filler in symbols:
            others = [symbol for symbol in symbols if symbol != filler] or symbols
            for places in ([0, 1, n - 2, n - 1], [0], [n // 2, n // 2 + 1, n - 3]):
                word = [filler] * n
                for place in places:
                    word[place % n] = rng.choice(others)
                yield word
            yield rng.choices(range(count), k=n)
            yield (rng.choices(symbols, k=rng.randint(2, 5)) * n)[:n]
            yield [filler] * n


def _batches(vocabulary: Vocabulary, longest: int) -> Iterator[Tokens]:
    rng = random.Random(0)
    symbols = _symbols(vocabulary, rng)
    choices = range(len(symbols))
    for n in range(1, min(_SHORT, longest) + 1):
        if n == 1 or len(symbols) ** n <= _WORDS_OF_A_LENGTH:
            yield symbols[np.array(list(product(choices, repeat=n)))]
        else:
            yield symbols[np.array([rng.choices(choices, k=n) for _ in range(_WORDS_OF_A_LENGTH)])]
    for n, wanted in ((longest // 8, 18), (longest - 1, 2), (longest, 18)):
        if n > _SHORT:
            count, words = max(1, min(wanted, _MOST_LONG_POSITIONS // n)), hard_words(len(symbols), n, rng)
            step = max(1, _POSITIONS_AT_ONCE // n)
            for start in range(0, count, step):
                yield symbols[np.array([next(words) for _ in range(min(step, count - start))])]


def program_vectors(program: Brasp, words: list[Word]) -> Bits:
    """Every line's value by the program's own evaluator, as [batch, n, lines]."""
    vectors, n = list(program.vectors.values()), len(words[0])
    rows = Batch.of(words).run(vectors)
    return np.stack([unpack(rows[vector], len(words) * n).reshape(-1, n) for vector in vectors], axis=-1)


def self_test(
    program: Brasp, run: Callable[[Tokens], tuple[Bits, Bits]], at: str, longest: int
) -> dict[str, int]:
    """`run` gives the lines' values, and the answers as they are read `at` that place."""
    meter, count = Meter("testing the export"), 0
    names = [line.name for line in program.lines]
    for tokens in _batches(program.vocabulary, longest):
        meter.tick(tokens.size)
        words = [_word(program.vocabulary, row) for row in tokens]
        expected, (vectors, answers) = program_vectors(program, words), run(tokens)
        row = expected[..., names.index(program.output)]
        wanted = row if at == "every" else row[:, 0 if at == "first" else -1]
        for what, wrong in (("a line's value", vectors != expected), ("the answer", answers != wanted)):
            if wrong.any():
                word = shorten(str(words[np.argwhere(wrong)[0, 0]]))
                raise Inexact(
                    f"the model failed its own test, so nothing was written: {what} is wrong on {word} "
                    f"(length {tokens.shape[1]:,}); please report it"
                )
        count += len(tokens)
    return {"words": count, "longest": longest}


def _word(vocabulary: Vocabulary, tokens: Tokens) -> Word:
    present = tokens[:, None] if vocabulary.letters else map(np.flatnonzero, tokens)
    return make_word(vocabulary, ([vocabulary.names[k] for k in atoms] for atoms in present))
