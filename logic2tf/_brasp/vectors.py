"""Programs as graphs, which is the form that translations and optimisations work on.

A *vector* is a term with a truth value at each position: an atom, a numerical predicate, `not`, `and` or `or`
of vectors, or `attend`, whose operands are a score, a value and a default. Inside a score or a value,
`at_j(v)` reads the vector v at the attended position; everything else is read at i.
"""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from logic2tf._base.boolean import FALSE, TRUE, connect, is_connective, is_constant, not_
from logic2tf._base.budget import Meter
from logic2tf._base.spec import At
from logic2tf._base.terms import Term, fold, postorder, term
from logic2tf._base.vocabulary import Vocabulary

TIES = ("leftmost", "rightmost")
MASKS = ("j<i", "j>i", "j<=i", "j>=i", "1")
_MIRRORED = {
    "leftmost": "rightmost", "rightmost": "leftmost",
    "j<i": "j>i", "j>i": "j<i", "j<=i": "j>=i", "j>=i": "j<=i", "1": "1",
}  # fmt: skip


class Gaze(NamedTuple):
    """Where a head may look, and which of several matches it takes."""

    tie: str
    mask: str

    @property
    def looks_left(self) -> bool:
        return ">" not in self.mask

    @property
    def looks_right(self) -> bool:
        return "<" not in self.mask

    @property
    def strict(self) -> bool:
        return self.mask in ("j<i", "j>i")

    def mirrored(self) -> "Gaze":
        return Gaze(_MIRRORED[self.tie], _MIRRORED[self.mask])


BACK = Gaze("rightmost", "j<i")
AHEAD = Gaze("leftmost", "j>i")
HERE_OR_BACK = Gaze("rightmost", "j<=i")
HERE_OR_AHEAD = Gaze("leftmost", "j>=i")
FROM_START = Gaze("leftmost", "1")
FROM_END = Gaze("rightmost", "1")


def at_j(vector: Term) -> Term:
    return vector if is_constant(vector) else term("j", vector, uses=["j"])


def reads_j(node: Term) -> bool:
    return bool(node.free)


def mixes(node: Term) -> bool:
    """Whether a node is a connective with something under it that is read at j."""
    return bool(node.free) and node.op != "j"


def only_j(expression: Term) -> Term | None:
    """The vector that a head's score or value reads, if it reads nothing at i."""
    if is_constant(expression):
        return expression
    return expression.args[0] if expression.op == "j" else None


def parts(expression: Term) -> tuple[list[Term], list[Term]]:
    """The largest vectors that a score or value reads at i, and those that it reads at j."""
    found = [node for node in postorder([expression], mixes) if not mixes(node) and not is_constant(node)]
    return [node for node in found if not node.free], [node.args[0] for node in found if node.free]


def gather(expression: Term) -> Term:
    """Join what is read at j into as few vectors as possible."""

    def rebuild(node: Term, args: Sequence[Term]) -> Term:
        if not args:
            return node
        there = [arg.args[0] for arg in args if arg.op == "j"]
        others = [arg for arg in args if arg.op != "j"]
        if not there:
            return connect(node.op, others)
        joined = at_j(connect(node.op, there))
        return connect(node.op, [*others, joined]) if others else joined

    return fold([expression], rebuild, mixes)[expression] if mixes(expression) else expression


def attend(gaze: Gaze, score: Term, value: Term, default: Term) -> Term:
    score, value = gather(score), gather(value)
    if score is FALSE or value is default:
        return default
    if value is score:
        value = TRUE
    if not reads_j(value):  # only whether there is a match matters, so the tie does not
        if value is default or (score is TRUE and not gaze.strict):
            return value
        gaze = Gaze("leftmost" if gaze.looks_right else "rightmost", gaze.mask)
    return term("attend", score, value, default, data=gaze, binds="j")


def fetch(gaze: Gaze, where: Term, value: Term, default: Term = FALSE) -> Term:
    """`value` at the chosen position among those that satisfy `where`. All three are vectors."""
    return attend(gaze, at_j(where), at_j(value), default)


def somewhere(gaze: Gaze, where: Term) -> Term:
    return fetch(gaze, where, TRUE)


def nowhere(gaze: Gaze, where: Term) -> Term:
    return fetch(gaze, where, FALSE, TRUE)


def negate(vector: Term) -> Term:
    """The negation, folded into the head where that is simple."""
    if vector.op == "attend" and is_constant(vector.args[1]) and is_constant(vector.args[2]):
        return attend(vector.data, vector.args[0], not_(vector.args[1]), not_(vector.args[2]))
    return not_(vector)


def rebuild(node: Term, args: Sequence[Term]) -> Term:
    """A node like this one, with other operands."""
    if node.op == "attend":
        return attend(node.data, *args)
    if node.op == "j":
        return at_j(args[0])
    return connect(node.op, args) if is_connective(node) else node


def heads_in(*roots: Term) -> list[Term]:
    return [node for node in postorder(roots) if node.op == "attend"]


def depths(roots: Iterable[Term]) -> dict[Term, int]:
    def depth(node: Term, below: Sequence[int]) -> int:
        if node.op == "attend":
            return max(below[0] + 1, below[1] + 1, below[2])
        return max(below, default=0)

    return fold(roots, depth)


def shared_gazes(nodes: Iterable[Term], tie: str | None = None) -> dict[Term, Gaze]:
    """Each head's gaze. Where the tie makes no difference it is `tie`, or one that lets it share a head."""
    heads = [node for node in nodes if node.op == "attend"]
    ties = {(head.data.mask, head.args[0]): head.data.tie for head in heads if reads_j(head.args[1])}

    def gaze(head: Term) -> Gaze:
        own, mask = head.data
        return Gaze(own if reads_j(head.args[1]) else tie or ties.get((mask, head.args[0]), own), mask)

    return {head: gaze(head) for head in heads}


class Cost(NamedTuple):
    """Smaller is better, in this order."""

    depth: int
    heads: int
    size: int


def cost(*roots: Term) -> Cost:
    depth = depths(roots)
    heads = {(gaze, node.args[0]) for node, gaze in shared_gazes(depth).items()}
    size = sum(len(node.args) for node in depth if node.op in ("and", "or", "attend"))
    return Cost(max((depth[root] for root in roots), default=0), len(heads), size)


class Label(NamedTuple):
    """A vector's name in the printed program, and the comment that says what it computes."""

    name: str
    comment: str = ""

    def only_at(self, at: At, whole_word: bool) -> "Label":
        """The label of a vector that is right only at one end, or that says there what holds of the whole word."""
        prefix = re.match(r"(?:at the \w+ position: )?(whether the word satisfies )?", self.comment)
        if at == "every" or not self.comment or prefix is None:
            return self
        claim = "whether the word satisfies " if whole_word or prefix[1] else ""
        return Label(self.name, f"at the {at} position: {claim}{self.comment[prefix.end() :]}")


@dataclass(frozen=True)
class Graph:
    """A program before its lines are laid out."""

    vocabulary: Vocabulary
    at: At
    root: Term
    labels: dict[Term, Label] = field(default_factory=dict)

    def rewrite(
        self, change: Callable[[Term, Sequence[Term]], Term], step: str = "rewriting the program"
    ) -> "Graph":
        """Replace each vector, operands first, by one with the same values. Labels move with them."""
        meter = Meter(step)

        def counted(node: Term, args: Sequence[Term]) -> Term:
            meter.tick()
            return change(node, args)

        images = fold([self.root], counted)
        labels: dict[Term, Label] = {}
        for node, image in images.items():
            if node in self.labels:
                labels.setdefault(image, self.labels[node])
        return Graph(self.vocabulary, self.at, images[self.root], labels)

    def with_root(self, root: Term, at: At) -> "Graph":
        return Graph(self.vocabulary, at, root, self.labels)

    def mirrored(self) -> "Graph":
        """The graph that computes the same on the reversed word. Inputs stay as they are."""

        def flip(node: Term, args: Sequence[Term]) -> Term:
            return attend(node.data.mirrored(), *args) if node.op == "attend" else rebuild(node, args)

        flipped = self.rewrite(flip)
        opposite: dict[At, At] = {"first": "last", "last": "first", "every": "every"}
        return flipped.with_root(flipped.root, opposite[self.at])
