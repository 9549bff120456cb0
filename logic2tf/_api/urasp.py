"""URASP programs: the public object, the constructions, and the place in the survey's diagram."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any, NamedTuple

from logic2tf._api.objects import DisplayedRun, Specification
from logic2tf._brasp.assemble import assemble
from logic2tf._brasp.normal import strict
from logic2tf._brasp.program import Brasp
from logic2tf._driver.pipeline import Target, compile_program
from logic2tf._errors import InputError, did_you_mean, shorten
from logic2tf._spec import Spec
from logic2tf._translate.brasp_to_urasp import brasp_to_urasp
from logic2tf._translate.urasp_to_brasp import urasp_to_brasp
from logic2tf._urasp import constructions
from logic2tf._urasp.classify import Placement, place
from logic2tf._urasp.evaluate import UraspEvaluation, evaluate
from logic2tf._urasp.program import Urasp
from logic2tf._urasp.values import Undefined, Value, spell_value
from logic2tf._words.words import Word

if TYPE_CHECKING:
    from logic2tf._show.grid import Run

_MOST_BITS_IN_JSON = 10_000  # `json` refuses integers of more than 4,300 digits


@dataclass(frozen=True, repr=False)
class UraspProgram(Specification):
    """A URASP program. Get one from `load`, from `parse(text, from_="urasp")` or from `translate(to="urasp")`."""

    _spec: Urasp

    @property
    def names(self) -> tuple[str, ...]:
        """The names of the lines, in order."""
        return tuple(line.name for line in self._spec.lines)

    def trace(self, word: object) -> "UraspTrace":
        """Every line's values on a word, and where each attention line looked."""
        read = self._runner.read(word)
        return UraspTrace(self, read, evaluate(self._spec.lines, read))


def _plain(value: Value) -> Any:
    if isinstance(value, tuple):
        return tuple(map(_plain, value))
    if isinstance(value, str) or (isinstance(value, int) and value.bit_length() <= _MOST_BITS_IN_JSON):
        return value
    return None if isinstance(value, Undefined) else spell_value(value, "/")


@dataclass(frozen=True, repr=False, eq=False)
class UraspTrace(DisplayedRun, Mapping[str, tuple[Any, ...]]):
    """A mapping from each line's name to its row. A fraction is text such as `"1/2"`, and no value is None."""

    program: UraspProgram
    word: Word
    _evaluation: UraspEvaluation = field(compare=False)

    def attended(self, name: str) -> tuple[int | None, ...]:
        """The position that an attention line chose from each position; None where it chose none."""
        chosen = self._evaluation.attended
        if name not in chosen:
            raise InputError(f"'{name}' is no attention line{did_you_mean(name, chosen)}")
        return tuple(j if isinstance(j, int) else None for j in chosen[name])

    def __getitem__(self, name: str) -> tuple[Any, ...]:
        return tuple(map(_plain, self._evaluation.rows[name]))

    def __iter__(self) -> Iterator[str]:
        return iter(self._evaluation.rows)

    def __len__(self) -> int:
        return len(self._evaluation.rows)

    def _run(self) -> "Run":
        from logic2tf._show.urasp import urasp_run

        return urasp_run(self.program._spec, self.word, self._evaluation)


def _boolean(program: Urasp) -> Urasp:
    return brasp_to_urasp(urasp_to_brasp(program))


def _masked(program: Urasp) -> Urasp:
    return brasp_to_urasp(assemble(strict(urasp_to_brasp(program).graph())))


def _unmasked_bilinear(program: Urasp) -> Urasp:
    binary = program if constructions.has_binary_masked_scores(program) else _boolean(program)
    return constructions.make_bilinear(constructions.unmask_binary(binary))


class _Construction(NamedTuple):
    numbers: tuple[str, ...]
    """In the survey. Each is another name for the construction."""
    result: str
    apply: Callable[[Urasp], Urasp]


CONSTRUCTIONS = {
    "no-ties": _Construction(("2.5",), "ties removed", constructions.remove_ties),
    "unmask": _Construction(("2.13",), "masks simulated by scores", constructions.simulate_masks),
    "separate": _Construction(("4.1", "4.2", "4.10"), "scores separated", constructions.separate_scores),
    "bilinear": _Construction(("4.3",), "scores made bilinear", constructions.make_bilinear),
    "tabulate": _Construction(("4.6",), "finite scores written as tables", constructions.tabulate_scores),
    "boolean": _Construction(("4.8",), "scores and values made 0 or 1", _boolean),
    "unmask-bilinear": _Construction(("4.9",), "masks simulated by bilinear scores", _unmasked_bilinear),
    "mask": _Construction(("4.11",), "all attention strictly masked", _masked),
}


def _named(given: str | Sequence[str] | None) -> list[_Construction]:
    if given is None:
        return []
    names = given.split(",") if isinstance(given, str) else given if isinstance(given, Sequence) else [given]
    known = {alias: entry for name, entry in CONSTRUCTIONS.items() for alias in (name, *entry.numbers)}
    chosen = []
    for name in names:
        key = name.strip().replace("_", "-") if isinstance(name, str) else repr(name)
        if key not in known:
            listed = ", ".join(f"{each} ({entry.numbers[0]})" for each, entry in CONSTRUCTIONS.items())
            hint = did_you_mean(key, CONSTRUCTIONS)
            raise InputError(f"'{shorten(key)}' is no construction{hint}\nthe constructions are {listed}")
        chosen.append(known[key])
    return chosen


def to_urasp(source: Spec, construction: str | Sequence[str] | None, target: Target, optimise: bool) -> Spec:
    """A program keeps its lines, unless `target` restricts its attention. Then the constructions apply in order."""
    steps = _named(construction)
    if target != Target() or not isinstance(source, Urasp | Brasp):
        source = compile_program(source, target, optimise)
    program = brasp_to_urasp(source) if isinstance(source, Brasp) else source
    for step in steps:
        remark = f"{step.result} ({step.numbers[0]} in the survey)"
        program = replace(step.apply(program), remarks=(*program.remarks, remark))
    return program


def _explain(found: Placement) -> Iterator[str]:
    yield f"URASP program: {found.smallest}"
    if not found.masked:
        caveat = " (F-UHAT is taken to allow both ties)" if found.finite and found.leftmost else ""
        yield f"  masked: no{caveat}"
    elif found.future_only:
        yield "  masked: yes, every attention line hides the future"
    else:
        reason = "4.11 and A.18 make them all hide it" if found.finite else "2.13 removes the masks"
        yield f"  masked: yes, but some lines see the future; {reason}"
    if found.deciding is None:
        yield "  finite type: yes, the initial line takes finitely many values"
    elif found.finite is None:
        yield f"  finite type: cannot tell whether '{found.deciding.name}' takes finitely many values"
    else:
        yield f"  finite type: no, '{found.deciding.name}' takes infinitely many values"
    if found.bilinear:
        yield "  scores: bilinear"
    elif found.unseparated is None:
        yield f"  scores: separable{' by 4.6' if found.finite else ''}, so 4.3 makes them bilinear"
    else:
        yield f"  scores: cannot tell whether that of '{found.unseparated.name}' is separable"
    yield f"  so the language is in {', '.join(found.classes)} and AC0"
    if found.smallest != "F-UHAT":
        yield "  this is what the program's text shows; another program may put the language in a smaller class"


def classify_urasp(spec: Spec) -> tuple[dict[str, object], str]:
    """The keys for `--json`, and the same in words."""
    assert isinstance(spec, Urasp)
    found = place(spec)
    keys: dict[str, object] = {
        "program_class": found.smallest,
        "classes": list(found.classes),
        "masked": found.masked,
        "finite": found.finite,
        "bilinear": found.bilinear,
        "separable": True if found.unseparated is None else None,
    }
    return keys, "\n".join(_explain(found))
