"""`check` and `sat`."""

from collections.abc import Callable
from contextlib import suppress
from typing import Unpack

from logic2tf._api.options import Common, limits_of, reading_of, require_count
from logic2tf._api.reading import SpecLike, resolve, unwrap
from logic2tf._api.verdict import Verdict
from logic2tf._brasp.assemble import assemble
from logic2tf._budget import OverBudget
from logic2tf._driver.inputs import resolve_pair
from logic2tf._driver.pipeline import Target, compile_program
from logic2tf._errors import InputError, LimitReached
from logic2tf._spec import Spec
from logic2tf._translate.sources import direct_graph
from logic2tf._verify.bounded import search_bounded
from logic2tf._verify.question import Mode, Question
from logic2tf._words.witness import NotExpressible

DEFAULT_MAX_LENGTH = 32


def _stand_in(spec: Spec) -> Spec:
    """A URASP program of finite type has a B-RASP program, which can be checked for all lengths."""
    if spec.kind == "urasp":
        with suppress(InputError, NotExpressible, OverBudget):
            return assemble(direct_graph(spec))
    return spec


def answer(question: Question, max_length: int | None, methods: set[str] | None = None) -> Verdict:
    """Decide a question up to a length, or for all lengths. Raises LimitReached if it cannot."""
    for spec in question.specs:
        if spec.kind == "rasp":
            raise InputError(
                "a RASP program computes sequences, not a language, so it can be run but not checked"
            )
    if max_length is None:
        from logic2tf._verify.unbounded import search_all_lengths

        finding = search_all_lengths(question, tuple(map(_stand_in, question.specs)))
    else:
        finding = search_bounded(question, max_length, methods)
    if question.mode == "sat":
        return Verdict("sat" if finding else "unsat", max_length, question, finding)
    return Verdict("different" if finding else question.mode, max_length, question, finding)


def _bound(max_length: int | None, all_lengths: bool | None, default: int | None) -> int | None:
    if max_length is None:
        return None if all_lengths else default if all_lengths is None else DEFAULT_MAX_LENGTH
    if all_lengths:
        raise InputError("give --max-length or --all-lengths, not both")
    require_count("--max-length", max_length)
    return max_length


def _settle(ask: Callable[[], Question], max_length: int | None, options: Common) -> Verdict:
    question = None
    try:
        with limits_of(options):
            question = ask()
            return answer(question, max_length)
    except LimitReached as error:
        return Verdict("unknown", max_length, question, reason=str(error))


def check(
    a: SpecLike,
    b: SpecLike | None = None,
    *,
    max_length: int | None = None,
    all_lengths: bool = False,
    implies: bool = False,
    **options: Unpack[Common],
) -> Verdict:
    """Compare `a` with `b`, or with its own compiled program, on all words up to `max_length` (32)."""

    def ask() -> Question:
        mode: Mode = "implies" if implies else "equivalent"
        if b is not None:
            return Question(
                mode, resolve_pair(unwrap(a), unwrap(b), reading_of(options), options.get("from_"))
            )
        spec = resolve(a, options)
        return Question(mode, (spec, compile_program(spec, Target())))

    return _settle(ask, _bound(max_length, all_lengths, DEFAULT_MAX_LENGTH), options)


def sat(
    spec: SpecLike,
    *,
    max_length: int | None = None,
    all_lengths: bool | None = None,
    **options: Unpack[Common],
) -> Verdict:
    """Look for a shortest accepted word, among all lengths unless `max_length` is given."""
    return _settle(
        lambda: Question("sat", (resolve(spec, options),)), _bound(max_length, all_lengths, None), options
    )
