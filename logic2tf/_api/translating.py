"""`translate`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Unpack

from logic2tf._api.checking import answer
from logic2tf._api.options import Common, limits_of, require_count
from logic2tf._api.pipeline import Target, compile_program
from logic2tf._api.reading import SpecLike, resolve, wrap
from logic2tf._base.errors import require_choice
from logic2tf._base.spec import Spec
from logic2tf._brasp.program import Brasp
from logic2tf._verify.question import Inconsistent, Question

OUTPUTS = ("brasp", "urasp", "rasp", "latex", "aiger", "circuit")


def _verified(source: Spec, result: Spec, bound: int | None) -> Spec:
    if bound is None:
        return result
    verdict = answer(Question("equivalent", (source, replace(result, vocabulary=source.vocabulary))), bound)
    if not verdict:
        raise Inconsistent(f"the translation differs from its source on {verdict.word}")
    return replace(result, remarks=(f"verified with z3: {verdict}",)) if isinstance(result, Brasp) else result


def translate(
    spec: SpecLike,
    *,
    to: str = "brasp",
    mask: str = "any",
    tie: str | None = None,
    non_strict: bool = False,
    periodic: bool = False,
    optimise: bool = True,
    verify: int | None = None,
    construction: str | Sequence[str] | None = None,
    length: int | None = None,
    **options: Unpack[Common],
) -> Any:
    """Compile to a B-RASP program."""
    with limits_of(options):
        require_choice("--to", to, OUTPUTS)
        if verify is not None:
            require_count("--verify", verify)
        source, target = resolve(spec, options), Target(mask, tie, non_strict, periodic)
        if to == "urasp" or construction:
            from logic2tf._api.urasp import to_urasp

            return wrap(_verified(source, to_urasp(source, construction, target, optimise), verify))
        if to in ("aiger", "circuit"):
            from logic2tf._api.circuits import circuit_text

            return circuit_text(source, length, to)
        program = _verified(source, compile_program(source, target, optimise), verify)
        if to == "rasp":
            from logic2tf._api.rasp import to_rasp

            return to_rasp(program)
        if to == "latex":
            from logic2tf._show.latex import latex

            return latex(program)
        return wrap(program)
