"""From data or a model to a finished result, which the ordinary evaluator then runs on every word."""

from collections.abc import Sequence
from typing import NamedTuple

from logic2tf._audit.blackbox import Interface
from logic2tf._audit.loading import load_model
from logic2tf._brasp.assemble import assemble
from logic2tf._brasp.program import Brasp
from logic2tf._budget import OverBudget, TooLarge
from logic2tf._depth.examples import Example
from logic2tf._driver.classifying import Memberships, memberships
from logic2tf._driver.pipeline import compile_program
from logic2tf._driver.running import Runner
from logic2tf._errors import note
from logic2tf._learn.data import Data
from logic2tf._learn.extraction import extract
from logic2tf._learn.search import smallest_fit
from logic2tf._logic.automaton import Automaton
from logic2tf._outputs import OUTPUTS, translation
from logic2tf._parsing.specs import as_printed
from logic2tf._spec import Spec
from logic2tf._translate.sources import listed_automaton
from logic2tf._translate.targets import Request, Target
from logic2tf._verify.question import Inconsistent
from logic2tf._words.codes import to_word
from logic2tf._words.witness import NotExpressible

_USUAL_LENGTH = 32


def _mistakes(spec: Spec, examples: Sequence[Example]) -> list[Example]:
    answers = Runner(spec).answers([word for word, _ in examples])
    return [example for example, answer in zip(examples, answers, strict=True) if answer[0] != example[1]]


def written(source: Spec, to: str, target: Target, examples: Sequence[Example]) -> Spec | str:
    """The source as `--to` asks, once that has been run on the examples."""
    built: Spec = source
    result: Spec | str = source
    if to != source.kind:
        request = Request(target if "mask" in OUTPUTS[to].options else Target())
        _, _, built, result = translation(source, to, request)
    if wrong := _mistakes(as_printed(built) if isinstance(built, Brasp) else built, examples):
        raise Inconsistent(f"what was learned is wrong on {wrong[0][0]}")
    return result


def program_from_data(data: Data, target: Target) -> Brasp:
    labels = {label for _, label in data.examples}
    if len(labels) == 1:
        note(
            f"every word of the data is {'accepted' if True in labels else 'rejected'}, so a constant fits it"
        )
    remark = (
        f"learned: it fits all {len(data.examples):,} different words of the data, and may be wrong on others"
    )
    return assemble(smallest_fit(data, target), [remark])


class Extraction(NamedTuple):
    automaton: Automaton
    classes: Memberships
    program: Brasp | None
    why_none: NotExpressible | OverBudget | TooLarge | None
    agreeing: list[Example]
    differing: list[Example]
    """With the model's labels."""
    max_length: int


def from_model(
    model: object, interface: Interface, target: Target, max_length: int | None, count: int, seed: int
) -> Extraction:
    box = load_model(model, interface)
    max_length = max_length or min(_USUAL_LENGTH, box.longest or _USUAL_LENGTH)
    learned, answers = extract(box, max_length, count, seed)
    automaton = listed_automaton(learned)
    examples = [(to_word(box.vocabulary, list(codes)), said) for codes, said in answers.items()]
    differing = dict(_mistakes(automaton, examples))
    program, why_none = None, None
    try:
        program = compile_program(automaton, target)
    except (NotExpressible, OverBudget, TooLarge) as error:
        why_none = error
    agreeing = [example for example in examples if example[0] not in differing]
    classes = memberships(automaton, False)
    return Extraction(automaton, classes, program, why_none, agreeing, list(differing.items()), max_length)
