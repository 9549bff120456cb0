"""Merging heads that only ask whether something occurs."""

from collections import Counter
from collections.abc import Sequence

from logic2tf._base.boolean import FALSE, TRUE, any_of, connect, is_constant, leaves, not_, positive
from logic2tf._base.terms import Term, postorder
from logic2tf._brasp.vectors import Gaze, Graph, attend, fetch, negate, rebuild

# Beyond this, one line would say too much to be read.
_MOST_LEAVES = 6


def merge_heads(graph: Graph) -> Graph:
    """`somewhere A | somewhere B` is `somewhere (A | B)`, and likewise `nowhere A & nowhere B`.

    A head that is only ever negated takes the negation in.
    """
    nodes = postorder([graph.root])
    uses = Counter(arg for node in nodes for arg in node.args)
    scores = Counter((node.data.mask, node.args[0]) for node in nodes if node.op == "attend")

    def is_alone(operand: Term) -> bool:
        head = positive(operand)
        return (
            head.op == "attend" and uses[head] == uses[operand] == scores[head.data.mask, head.args[0]] == 1
        )

    def change(node: Term, args: Sequence[Term]) -> Term:
        if (
            node.op == "not"
            and args[0].op == "attend"
            and uses[node.args[0]] == 1
            and node.args[0] not in graph.labels
        ):
            score, value, default = args[0].args
            if is_constant(default) and (node is graph.root or not is_constant(value)):
                return attend(args[0].data, score, not_(value), not_(default))
        if node.op not in ("and", "or") or node.free:
            return rebuild(node, args)
        outcomes = (TRUE, FALSE) if node.op == "or" else (FALSE, TRUE)
        groups: dict[Gaze, list[tuple[int, Term]]] = {}
        for index, (old, new) in enumerate(zip(node.args, args, strict=True)):
            head = negate(new.args[0]) if new.op == "not" else new
            if is_alone(old) and head.op == "attend" and head.args[1:] == outcomes and head.args[0].op == "j":
                groups.setdefault(head.data, []).append((index, head.args[0].args[0]))
        operands = dict(enumerate(args))
        for gaze, group in groups.items():
            where = any_of(where for _, where in group)
            if len(group) > 1 and len(leaves(where)) <= _MOST_LEAVES:
                operands |= dict.fromkeys((index for index, _ in group), fetch(gaze, where, *outcomes))
        return connect(node.op, list(operands.values()))

    return graph.rewrite(change, "merging heads")
