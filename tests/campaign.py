"""A differential campaign: random formulas go through every route, and all must agree.

Run it with `python -m tests.campaign --count 20000`. Each formula has a seed of its own, so a failure can be
repeated with `--first SEED --count 1`.
"""

import argparse
import random
import sys
import traceback
import warnings
from collections import Counter
from concurrent.futures import ProcessPoolExecutor

import logic2tf as lt
from tests.support import generate
from tests.support.oracle import assert_agree, meaning

RULES = {
    "both": {("rightmost", "j<i"), ("leftmost", "j>i")},
    "future": {("rightmost", "j<i")},
    "past": {("leftmost", "j>i")},
}


def random_formula(rng):
    options, names = generate.vocabulary(rng)
    predicates = generate.PREDICATES if rng.random() < 0.15 else []
    signals = [*names, *names, *(definition.split()[0] for definition in predicates)]
    at = rng.choice([None, None, "last", "every"])
    if rng.random() < 0.6:
        text, kind = generate.ltl(rng, signals, rng.randint(1, 7), windows=0.15), "ltl"
    else:
        text, kind = generate.fo(rng, signals, rng.randint(1, 3), ("x",) if at else ()), "fo"
    return lt.parse(text, from_=kind, at=at, predicate=predicates, **options), generate.words(
        rng, options, 6, 8
    )


def masked_program(formula, mask):
    """The program, or None for a row that has none. The witness of that must replay."""
    try:
        program = lt.translate(formula, mask=mask)
    except lt.NotExpressible as error:
        assert formula.at == "every"
        (short, long), (here, there) = error.witness.words, error.witness.positions
        assert meaning(formula, short)[here] != meaning(formula, long)[there]
        assert list(short) == list(long[: len(short)] if mask == "future" else long[-len(short) :])
        return None
    except lt.LimitReached:
        assert formula.at == "every" and formula._spec.predicates
        return None
    assert {head.rule for head in program._spec.heads} <= RULES[mask]
    return program


def one_round(seed):
    """Raises AssertionError on a disagreement, and otherwise says how the formula fared."""
    rng = random.Random(seed)
    formula, words = random_formula(rng)
    expected = [meaning(formula, word) for word in words]
    plain, best = lt.translate(formula, optimise=False), lt.translate(formula)
    assert best.depth <= plain.depth
    programs = [plain, best, masked_program(formula, rng.choice(list(RULES))) or best]
    chosen = rng.choice(programs[1:])
    for kind in ("brasp", rng.choice(["ltl", "fo"])):
        printed = chosen if kind == "brasp" else lt.translate(chosen, to=kind, optimise=False)
        assert_agree(formula, lt.parse(str(printed), from_=kind), words[:3])
    for subject in [*programs, lt.transformer(chosen)]:
        answers = [subject.row(word) if formula.at == "every" else (subject.accepts(word),) for word in words]
        assert answers == expected
    assert lt.check(formula, chosen, max_length=5).status == "equivalent"
    status = lt.check(formula, chosen, all_lengths=True).status
    assert status == "equivalent" or (status == "unknown" and formula._spec.predicates)
    found = lt.sat(programs[2])
    accepted = [len(word) for word, answer in zip(words, expected, strict=True) if any(answer)]
    if found.status == "sat":
        assert any(meaning(formula, found.word)) and len(found.word) <= min(accepted, default=len(found.word))
    else:
        assert not accepted
    return f"{formula.kind}, {status} for all lengths"


def _guarded(seed):
    warnings.simplefilter("ignore")
    try:
        return one_round(seed)
    except Exception:
        print(f"seed {seed}:\n{random_formula(random.Random(seed))[0]}{traceback.format_exc()}", flush=True)
        return "FAILED"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=20_000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--jobs", type=int, default=None)
    args = parser.parse_args()
    outcomes = Counter()
    with ProcessPoolExecutor(args.jobs) as pool:
        for outcome in pool.map(_guarded, range(args.first, args.first + args.count), chunksize=20):
            outcomes[outcome] += 1
            if outcomes.total() % 1000 == 0 or outcomes.total() == args.count:
                print(f"{outcomes.total()} formulas: {dict(sorted(outcomes.items()))}", flush=True)
    return int("FAILED" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
