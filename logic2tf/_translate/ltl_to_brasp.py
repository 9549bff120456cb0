"""LTL to B-RASP: one head for each distinct temporal subformula."""

from collections.abc import Sequence

from logic2tf._base.boolean import FALSE, TRUE, connect, constant, is_connective, not_, or_
from logic2tf._base.budget import Meter
from logic2tf._base.names import Namer, slug
from logic2tf._base.terms import Term, postorder
from logic2tf._brasp.vectors import (
    AHEAD,
    BACK,
    HERE_OR_AHEAD,
    HERE_OR_BACK,
    Graph,
    Label,
    fetch,
    nowhere,
    somewhere,
)
from logic2tf._logic import ltl

_LONGEST_NAME = 32
_LONGEST_COMMENT = 72
_SPOKEN = {
    "X": "next", "wX": "weak_next", "Y": "yesterday", "Z": "weak_yesterday", "F": "eventually", "G": "always",
    "O": "once", "H": "historically", "U": "until", "W": "weak_until", "R": "release", "M": "strong_release",
    "S": "since", "T": "triggered",
}  # fmt: skip


def _vector(node: Term, args: Sequence[Term]) -> Term:
    if is_connective(node):
        return connect(node.op, args)
    if node is ltl.FIRST or node is ltl.LAST:
        return nowhere(BACK if node is ltl.FIRST else AHEAD, TRUE)
    if not args:
        return node
    strict, reflexive = (AHEAD, HERE_OR_AHEAD) if node.op in ltl.FUTURE else (BACK, HERE_OR_BACK)
    match node.op:
        case "X" | "Y":
            return fetch(strict, TRUE, args[0], FALSE)
        case "wX" | "Z":
            return fetch(strict, TRUE, args[0], TRUE)
        case "F" | "O":
            return somewhere(reflexive, args[0])
        case "G" | "H":
            return nowhere(reflexive, not_(args[0]))
    # The nearest position that settles the matter decides; if none does, weak operators hold.
    left, right = args
    settles = or_(not_(left), right) if node.op in ("U", "W", "S") else or_(left, not_(right))
    return fetch(strict if node.data else reflexive, settles, right, constant(node.op in ("W", "R", "T")))


def _spoken(node: Term, operands: Sequence[str]) -> str:
    """The subformula in words, or nothing if that is too long for a name."""
    if not node.args:
        words = slug(
            node.data if node.op == "atom" else node.data.name if node.op == "predicate" else node.op
        )
    elif all(operands):
        operator = _SPOKEN.get(node.op, node.op)
        words = f"{operator}_{operands[0]}" if len(operands) == 1 else f"_{operator}_".join(operands)
    else:
        return ""
    return words if len(words) <= _LONGEST_NAME else ""


def ltl_to_graph(formula: ltl.Ltl) -> Graph:
    meter = Meter("translating the formula")
    namer = Namer(predicate.name for predicate in formula.predicates)
    vectors: dict[Term, Term] = {}
    spoken: dict[Term, str] = {}
    labels: dict[Term, Label] = {}
    abbreviated: dict[Term, str] = {}  # so that comments stay short, long operands appear by name
    for node in postorder([formula.root]):
        meter.tick()
        vector = vectors[node] = _vector(node, [vectors[arg] for arg in node.args])
        spoken[node] = _spoken(node, [spoken[arg] for arg in node.args])
        temporal = vector.op == "attend" and not is_connective(node)
        if (temporal or node is formula.root) and vector not in labels:
            name = namer.fresh(spoken[node] or _SPOKEN.get(node.op, "result") if temporal else "result")
            labels[vector] = Label(name, ltl.describe(node, abbreviated, _LONGEST_COMMENT))
            if len(labels[vector].comment) > _LONGEST_COMMENT // 2:
                abbreviated[node] = name
    return Graph(formula.vocabulary, formula.at, vectors[formula.root], labels)
