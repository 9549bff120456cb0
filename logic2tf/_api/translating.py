"""`translate`."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Literal, Unpack, overload

from logic2tf._api.objects import Formula, Program
from logic2tf._api.options import Common, limits_of, require_count
from logic2tf._api.reading import SpecLike, resolve, wrap
from logic2tf._brasp.program import Brasp
from logic2tf._driver.pipeline import Target, compile_graph, compile_program
from logic2tf._errors import InputError, LimitReached, require_choice
from logic2tf._logic.automaton import Automaton
from logic2tf._logic.fo import Fo
from logic2tf._parsing.header import Options
from logic2tf._parsing.specs import parse_text
from logic2tf._spec import Spec
from logic2tf._translate.sources import exact_automaton

OUTPUTS = ("brasp", "ltl", "fo", "dfa", "dot", "latex", "simulator", "urasp", "rasp", "aiger", "circuit")


def _read_back(text: str, kind: str, origin: Spec) -> Spec:
    # An automaton's text has no alphabet line, and without one its labels could draw notes.
    letters = origin.vocabulary.names if kind == "att" and origin.vocabulary.letters else None
    return parse_text(text, Options(letters, known=origin.predicates), kind)


def _verified(source: Spec, result: Spec, bound: int | None) -> Spec:
    if bound is None:
        return result
    from logic2tf._api.checking import answer
    from logic2tf._verify.question import Inconsistent, Question

    # The text is what users keep, so a fault of the printer must show too.
    printed = _read_back(result.text(), result.kind, result)
    methods: set[str] = set()
    verdict = answer(
        Question("equivalent", (source, replace(printed, vocabulary=source.vocabulary))), bound, methods
    )
    if not verdict:
        raise Inconsistent(f"the translation differs from its source on {verdict.word}")
    remark = f"verified with {' and '.join(['z3', *methods])}: {verdict}"
    return replace(result, remarks=(remark,)) if isinstance(result, Brasp) else result


def _to_automaton(source: Spec) -> Automaton:
    from logic2tf._automata.files import to_automaton

    if source.at == "every":
        raise InputError("an automaton defines a language, not a row; give --at first or --at last")
    automaton = exact_automaton(source)
    if automaton is None:
        raise LimitReached(
            "a numerical predicate is not known to be periodic, so the language may have no automaton"
        )
    return to_automaton(automaton)


def _to_formula(source: Spec, to: str, target: Target, optimise: bool) -> Spec:
    if source.kind == to and target.mask == "any":
        return source
    if to == "ltl":
        from logic2tf._translate.brasp_to_ltl import graph_to_ltl

        return graph_to_ltl(compile_graph(source, target, optimise))
    from logic2tf._translate.brasp_to_fo import program_to_fo_text

    program = compile_program(source, target, optimise)
    text = program_to_fo_text(program)
    formula = _read_back(text, "fo", program)
    assert isinstance(formula, Fo)
    return replace(formula, written=text)


def _from_program(program: Spec, to: str) -> object:
    assert isinstance(program, Brasp)
    if to == "rasp":
        from logic2tf._api.rasp import to_rasp

        return to_rasp(program)
    if to == "latex":
        from logic2tf._show.latex import latex

        return latex(program)
    if to == "simulator":
        from logic2tf._translate.brasp_to_simulator import program_to_simulator

        return program_to_simulator(program)
    return wrap(program)


def _require_fit(to: str, target: Target, **given: object) -> None:
    """Refuse an option that would have no effect, rather than ignore it."""
    circuits = ("aiger", "circuit")
    fits = {
        "mask": target.mask == "any" or to not in ("dfa", "dot", *circuits),
        "length": given["length"] is None or to in circuits,
        "verify": given["verify"] is None or to not in circuits,
        "construction": not given["construction"] or to in ("brasp", "urasp"),
    }
    for option, fit in fits.items():
        if not fit:
            raise InputError(f"--{option} does not apply to --to {to}")


class _Options(Common, total=False):
    mask: str
    tie: str | None
    non_strict: bool
    periodic: bool
    optimise: bool
    verify: int | None
    length: int | None


@overload
def translate(spec: SpecLike, *, to: Literal["brasp"] = ..., **options: Unpack[_Options]) -> Program: ...
@overload
def translate(spec: SpecLike, *, to: Literal["ltl", "fo", "dfa"], **options: Unpack[_Options]) -> Formula: ...
@overload
def translate(
    spec: SpecLike,
    *,
    to: Literal["dot", "latex", "simulator", "aiger", "circuit"],
    **options: Unpack[_Options],
) -> str: ...
@overload
def translate(
    spec: SpecLike,
    *,
    to: str = ...,
    construction: str | Sequence[str] | None = ...,
    **options: Unpack[_Options],
) -> Any: ...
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
    """Compile to a B-RASP `Program`, or with `to`, to something else.

    `ltl`, `fo` and `dfa` give a `Formula`, `urasp` and `rasp` give such programs, and the rest give text.
    `verify` checks the result against the source on all words up to that length.
    """
    with limits_of(options):
        require_choice("--to", to, OUTPUTS)
        target = Target(mask, tie, non_strict, periodic)
        _require_fit(to, target, length=length, verify=verify, construction=construction)
        if verify is not None:
            require_count("--verify", verify)
        source = resolve(spec, options)
        if to == "urasp" or construction:
            from logic2tf._api.urasp import to_urasp

            return wrap(_verified(source, to_urasp(source, construction, target, optimise), verify))
        if to in ("aiger", "circuit"):
            from logic2tf._api.circuits import circuit_text

            return circuit_text(source, length, to)
        if to in ("dfa", "dot"):
            from logic2tf._show.dot import automaton_dot

            automaton = _to_automaton(source)
            _verified(source, automaton, verify)
            return wrap(automaton) if to == "dfa" else automaton_dot(automaton)
        if to in ("ltl", "fo"):
            return wrap(_verified(source, _to_formula(source, to, target, optimise), verify))
        return _from_program(_verified(source, compile_program(source, target, optimise), verify), to)
