"""Line-by-line rewriting of heads into simpler kinds. Every vector keeps its values."""

from collections.abc import Callable, Generator, Sequence

from logic2tf._base.boolean import (
    FALSE,
    TRUE,
    and_,
    any_of,
    atom,
    connect,
    is_connective,
    is_constant,
    ite,
    map_leaves,
    not_,
    or_,
    positive,
    replace,
)
from logic2tf._base.budget import Meter
from logic2tf._base.terms import Term, each, recurse
from logic2tf._base.vocabulary import Vocabulary
from logic2tf._brasp.vectors import (
    AHEAD,
    BACK,
    Gaze,
    Graph,
    at_j,
    attend,
    fetch,
    gather,
    mixes,
    only_j,
    parts,
    rebuild,
    somewhere,
)

_MAX_SPLIT_WORK = 3_000_000

MakeHead = Callable[[Gaze, Term, Term, Term], Term]


def score_cases(score: Term, vocabulary: Vocabulary) -> dict[Term, Term]:
    """A score as a disjoint sum of products f(i) g(j): each vector g, with its condition f."""
    meter = Meter("splitting a score on what it reads at i", _MAX_SPLIT_WORK)
    cases = {score: TRUE}
    while pivot := next((positive(part) for case in cases for part in parts(case)[0]), None):
        when_true = {pivot: TRUE, not_(pivot): FALSE}
        if vocabulary.letters and pivot.op == "atom":
            for other in map(atom, vocabulary.names):
                when_true = {other: FALSE, not_(other): TRUE} | when_true
        split: dict[Term, Term] = {}
        for case, condition in cases.items():
            meter.tick(100 + 10 * len(case.args))
            yes, no = (
                gather(replace(case, known, mixes))
                for known in (when_true, {pivot: FALSE, not_(pivot): TRUE})
            )
            outcomes = [(yes, TRUE)] if yes is no else [(yes, pivot), (no, not_(pivot))]
            for outcome, side in outcomes:
                split[outcome] = or_(split.get(outcome, FALSE), and_(condition, side))
        cases = split
    return {case.args[0] if case.op == "j" else case: condition for case, condition in cases.items()}


def _plain_head(make: MakeHead, gaze: Gaze, where: Term, value: Term, default: Term) -> Term:
    vector = only_j(value)
    if vector is not None:
        return make(gaze, where, vector, default)
    fetched = {at_j(part): make(gaze, where, part, FALSE) for part in parts(value)[1]}
    return ite(make(gaze, where, TRUE, FALSE), replace(value, fetched, mixes), default)


def _rewrite_plain(graph: Graph, make: MakeHead, keep: Sequence[Gaze] = ()) -> Graph:
    """Remake each head, unless its kind is in `keep`, from heads that read only j."""

    def change(node: Term, args: Sequence[Term]) -> Term:
        if node.op != "attend" or node.data in keep:
            return rebuild(node, args)
        score, value, default = gather(args[0]), gather(args[1]), args[2]
        cases = score_cases(score, graph.vocabulary).items()
        return any_of(
            and_(when, _plain_head(make, node.data, where, value, default)) for where, when in cases
        )

    return graph.rewrite(change)


def plain(graph: Graph) -> Graph:
    """Make every score and value read only j."""
    return _rewrite_plain(graph, fetch)


def plain_operands(head: Term) -> tuple[Term, Term, Term]:
    """The score, value and default of a plain head, as vectors."""
    score, value, default = head.args
    return (
        score if is_constant(score) else score.args[0],
        value if is_constant(value) else value.args[0],
        default,
    )


def nearest_strict(gaze: Gaze, where: Term, value: Term, default: Term) -> Term:
    """A plain head of any kind, from rightmost `j<i` and leftmost `j>i` alone."""
    toward, away = (BACK, AHEAD) if gaze.tie == "rightmost" else (AHEAD, BACK)
    if gaze.mask == "1":
        # The winner lies on the preferred side if any match does; otherwise it is the nearest one.
        rest = ite(where, value, fetch(toward, where, value, default))
        return nearest_strict(Gaze(gaze.tie, away.mask), where, value, rest)
    if gaze.looks_left == toward.looks_left:
        found = fetch(toward, where, value, default)
        return found if gaze.strict else ite(where, value, found)
    if not gaze.strict:
        default = ite(where, value, default)
    # The farthest match is the only one with none beyond it.
    farthest = where if is_constant(value) else and_(where, not_(somewhere(away, where)))
    return fetch(away, farthest, value, default)


def strict(graph: Graph) -> Graph:
    """Use only rightmost `j<i` and leftmost `j>i` (the survey's Theorem 4.11, with defaults)."""
    return _rewrite_plain(graph, nearest_strict, keep=(BACK, AHEAD))


def at_edge(graph: Graph) -> Graph:
    """Simplify the heads at the top of a language's graph, using that it is read at one end of the word.

    From there a head sees the whole word or next to nothing. The result is right only where it is read.
    """
    if graph.at == "every":
        return graph
    inward = "j>=i" if graph.at == "first" else "j<=i"
    labels = dict(graph.labels)

    def itself(expression: Term) -> Term:
        return map_leaves(expression, lambda leaf: leaf.args[0] if leaf.op == "j" else leaf)

    def simplify(node: Term) -> Generator[Term, Term, Term]:
        if is_connective(node):
            return connect(node.op, (yield from each(node.args)))
        if node.op != "attend":
            return node
        gaze, (score, value, default) = node.data, node.args
        if gaze.mask == "1" and not (score is TRUE and (gaze.tie == "leftmost") == (graph.at == "first")):
            return attend(Gaze(gaze.tie, inward), score, value, default)
        if gaze.mask != "1" and gaze.looks_right == (graph.at == "first"):
            return node
        return (yield default if gaze.strict else ite(itself(score), itself(value), default))

    images: dict[Term, Term] = {}
    root = recurse(simplify, graph.root, images)
    for node, image in images.items():
        if node in labels and image not in labels and (image is root or image.op == "attend"):
            labels[image] = labels[node].only_at(graph.at, whole_word=False)
    return Graph(graph.vocabulary, graph.at, root, labels)
