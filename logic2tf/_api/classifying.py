"""`classify`: which kinds of transformer can recognise a language."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property, partial
from types import MappingProxyType
from typing import Any, Unpack

from logic2tf._api.objects import Displayed
from logic2tf._api.options import Common, limits_of
from logic2tf._api.reading import SpecLike, resolve
from logic2tf._automata.classes import Classifier
from logic2tf._automata.counters import Counters
from logic2tf._automata.machine import language_machine
from logic2tf._budget import OverBudget
from logic2tf._errors import Error, InputError
from logic2tf._spec import Spec
from logic2tf._translate.sources import exact_automaton
from logic2tf._verify.question import Inconsistent
from logic2tf._words.witness import Witness
from logic2tf._words.words import positions

# For each class: its name, all the conditions on its transformers, and the flags that compile to them.
CLASSES = {
    "star_free": ("star-free", "with masks but without position embeddings", ""),
    "fo_mod": ("FO[<, MOD]", "with masks and only periodic position embeddings", " --periodic"),
    "stutter_invariant": (
        "stutter-invariant",
        "without position embeddings and with only non-strict masks",
        " --mask future --non-strict",
    ),
    "leftmost_only": (
        "leftmost-only",
        "without position embeddings and with only future-masked heads that take the leftmost match",
        " --mask future --tie leftmost",
    ),
    "unmasked": ("unmasked", "without masks or position embeddings", " --mask none"),
}


@dataclass(frozen=True, repr=False)
class Classification(Displayed):
    """Each class is True, False, or None where that is unknown. `witnesses` has one for each False."""

    star_free: bool | None = None
    fo_mod: bool | None = None
    stutter_invariant: bool | None = None
    leftmost_only: bool | None = None
    unmasked: bool | None = None
    states: int | None = None
    """Of the smallest complete automaton that is right on all non-empty words."""
    period: int | None = None
    """The least m for which predicates on i % m suffice."""
    witnesses: Mapping[str, Witness] = field(default_factory=dict)
    reason: str | None = None
    """Why some answers are None."""
    model: Mapping[str, object] = field(default_factory=dict)
    """For a URASP program: where its text places it among the survey's models."""
    _model_text: str = ""
    _ran_out: bool = False
    _needs_empty_word: bool = False
    """Whether the automaton that rejects the empty word has one state more."""

    def __post_init__(self) -> None:
        for name in ("witnesses", "model"):
            object.__setattr__(self, name, MappingProxyType(dict(getattr(self, name))))

    def __reduce__(self) -> tuple[Any, ...]:
        # A read-only view does not pickle.
        fields: dict[str, Any] = vars(self) | {"witnesses": dict(self.witnesses), "model": dict(self.model)}
        return partial(Classification, **fields), ()

    def to_json(self) -> dict[str, Any]:
        """What `--json` prints."""
        witnesses = {
            name: {
                "explanation": witness.explanation,
                "words": [positions(word) for word in witness.words],
                "parts": {part: positions(word) for part, word in witness.parts.items()},
            }
            for name, witness in self.witnesses.items()
        }
        answers = {name: getattr(self, name) for name in (*CLASSES, "states", "period", "reason")}
        return answers | {"witnesses": witnesses, **self.model}

    def _meaning(self, name: str) -> str:
        _, conditions, flags = CLASSES[name]
        machine = f"unique hard-attention transformer {conditions}"
        if not getattr(self, name):
            return f"no {machine} recognises it"
        if name == "stutter_invariant" and not self.star_free:
            return f"repeating a letter changes nothing, but a {machine} also needs it to be star-free"
        period = f", with period {self.period}" if name == "fo_mod" else ""
        return f"a {machine} recognises it{period} (translate{flags})"

    def _size(self) -> str:
        if self.states is None:
            return ""
        size = f"minimal automaton: {self.states} state{'s' * (self.states != 1)}"
        if self._needs_empty_word:
            return f"{size} if it may accept the empty word ({self.states + 1} if not, as it is drawn)"
        return size

    def _view(self) -> dict[str, str]:
        from logic2tf._show import notebook

        answers = {key: getattr(self, key) for key in CLASSES}
        rows = [
            (CLASSES[k][0], a, "" if a is None else self._meaning(k), self.witnesses.get(k))
            for k, a in answers.items()
        ]
        remarks = [] if self.states is None else [self._size()]
        remarks += [f"unknown because {self.reason}"] if self.reason else []
        return notebook.classification(
            self._model_text, rows if set(answers.values()) != {None} else [], remarks
        )

    def __repr__(self) -> str:
        lines = [self._model_text.rstrip()] if self._model_text else []
        lines += [] if self.states is None else [self._size()]
        if self._model_text and self.states is None:
            return lines[0]
        for name, (title, _, _) in CLASSES.items():
            answer = getattr(self, name)
            lines.append(
                f"{title}: unknown"
                if answer is None
                else f"{title}: {'yes' if answer else 'no'}; {self._meaning(name)}"
            )
            lines += [f"  {self.witnesses[name]}"] if name in self.witnesses else []
        return "\n".join([*lines, *([f"unknown because {self.reason}"] if self.reason else [])])


class _Tests:
    def __init__(self, classifier: Classifier) -> None:
        self.classifier = classifier
        self.period: int | None = None

    @cached_property
    def counters(self) -> Counters:
        return Counters(self.classifier.machine)

    def star_free(self) -> Witness | None:
        counter = self.counters.any_counter()
        return counter and self.classifier.counter(counter)

    def fo_mod(self) -> Witness | None:
        period = self.counters.period()
        if not isinstance(period, int):
            return self.classifier.counter(period)
        self.period = period
        return None

    def all(self) -> dict[str, Callable[[], Witness | None]]:
        tests = [
            self.star_free,
            self.fo_mod,
            self.classifier.stutter,
            self.classifier.cycle,
            self.classifier.order,
        ]
        return dict(zip(CLASSES, tests, strict=True))


def _classify_language(spec: Spec) -> dict[str, Any]:
    automaton = exact_automaton(spec)
    if automaton is None:
        known = "; the formula itself compiles, with its predicates as position embeddings"
        return {
            "reason": f"a numerical predicate is not known to be periodic, so the language need not be regular{known}"
        }
    tests, witnesses = _Tests(Classifier(*language_machine(automaton))), {}
    smallest = automaton.smallest()
    fields: dict[str, Any] = {"states": len(smallest), "_needs_empty_word": smallest.accepting[0]}
    for name, test in tests.all().items():
        try:
            witness = test()
        except OverBudget as error:
            fields |= {"reason": str(error), "_ran_out": True}
            continue
        fields[name] = witness is None
        if witness is not None:
            if [spec.meaning(word) for word in witness.words] != [(True,), (False,)]:
                raise Inconsistent(f"the reference semantics do not confirm the witness '{witness}'")
            witnesses[name] = witness
    return fields | {"period": tests.period, "witnesses": witnesses}


def classify(spec: SpecLike, **options: Unpack[Common]) -> Classification:
    """Decide which classes of transformer can recognise a language, with a witness for each that cannot."""
    with limits_of(options):
        source = resolve(spec, options)
        if source.at == "every":
            raise InputError("classify is about languages, but this is a row; give --at first or --at last")
        if source.kind != "urasp":
            return Classification(**_classify_language(source))
        from logic2tf._urasp.classify import classify_urasp

        model, text = classify_urasp(source)
        try:
            fields = _classify_language(source)
        except Inconsistent:
            raise
        except Error as error:
            fields = {
                "reason": f"the program has no automaton that could be examined: {str(error).splitlines()[0]}"
            }
        return Classification(**fields, model=model, _model_text=text)
