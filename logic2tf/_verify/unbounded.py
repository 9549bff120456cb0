"""Checking words of all lengths."""

from logic2tf._arithmetic.predicates import numerical
from logic2tf._budget import OverBudget, attempt
from logic2tf._errors import LimitReached
from logic2tf._solvers.gates import LOW
from logic2tf._spec import Spec
from logic2tf._verify.bounded import search_bounded
from logic2tf._verify.goal import Undecidable, is_direct, lower_question
from logic2tf._verify.lowering import Lowering
from logic2tf._verify.portfolio import solve
from logic2tf._verify.problem import Inputs
from logic2tf._verify.question import Finding, Inconsistent, Question
from logic2tf._words import bits
from logic2tf._words.words import Word

_FALLBACK_LENGTH = 32
_FALLBACK_WORK = 10_000_000
_CROSS_CHECK_LENGTH = 6
_CROSS_CHECK_WORK = 1_000_000


def _decode(lowering: Lowering, inputs: Inputs) -> Word:
    gates, ones = lowering.gates, (1 << len(inputs)) - 1
    free = {
        predicate.name: literal
        for predicate, literal in lowering.predicates.items()
        if predicate.uninterpreted
    }
    nodes = gates.cone([LOW, *lowering.atoms.values(), *free.values()])
    values = [0] * (2 * nodes[-1] + 2)
    for node in nodes:
        row = bits.pack(node in true for true in inputs)
        values[2 * node], values[2 * node + 1] = row, row ^ ones
    gates.simulate(nodes, values, ones)
    atoms, chosen = (
        {name: values[literal] for name, literal in table.items()} for table in (lowering.atoms, free)
    )
    return Word(lowering.vocabulary, len(inputs), atoms, chosen)


def _search(question: Question, stand_ins: tuple[Spec, ...]) -> Finding | None:
    lowering = Lowering(question.vocabulary)
    for predicate in question.predicates:  # a witness needs values even for one that makes no difference
        if predicate.uninterpreted:
            lowering.signal(numerical(predicate))
    goal, mirrored = lower_question(Question(question.mode, stand_ins), lowering)
    inputs = solve(lowering.network, goal, compares=question.mode != "sat").word
    if inputs is None:
        return None
    word = _decode(lowering, inputs[::-1] if mirrored else inputs)
    if not lowering.inexact:
        return question.confirm(word)
    if finding := question.replay(word):
        return finding
    name = lowering.inexact[0].name
    raise Undecidable(
        f"the answer for all lengths depends on the predicate '{name}', which is not known to be periodic"
    )


def search_all_lengths(question: Question, stand_ins: tuple[Spec, ...]) -> Finding | None:
    """A shortest finding, or None if no word of any length is one. Raises LimitReached if that is unknown.

    The search reads `stand_ins` in place of the question's specifications, which confirm what it finds.
    """
    try:
        finding = _search(question, stand_ins)
    except (OverBudget, Undecidable) as error:
        cleared = 0
        for bound in (8, _FALLBACK_LENGTH):
            found = attempt(_FALLBACK_WORK, lambda bound=bound: [search_bounded(question, bound)])  # type: ignore[misc]
            if found and found[0]:
                return found[0]
            cleared = bound if found else cleared
        progress = f" (there is no witness up to length {cleared})" if cleared else ""
        raise LimitReached(f"{error}{progress}") from None
    if finding is None and not all(map(is_direct, question.specs)):
        # The translator builds its automata in the same way, so short words get a second, independent check.
        missed = attempt(_CROSS_CHECK_WORK, lambda: search_bounded(question, _CROSS_CHECK_LENGTH))
        if missed is not None:
            raise Inconsistent(f"the check for all lengths missed the word {missed.word}")
    return finding
