"""Laying a graph out as named lines that a person can read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from logic2tf._arithmetic.predicates import Numerical, name_of, predicates_in
from logic2tf._brasp.program import Brasp, Head, Line, Ref, ref, signals_read, unwrap
from logic2tf._brasp.vectors import AtJ, Attend, Graph, Label, Mask, Tie, at_j, shared_rules
from logic2tf._budget import Meter
from logic2tf._terms import layout
from logic2tf._terms.boolean import FALSE, TRUE, connect, is_connective, is_constant, leaves, map_leaves
from logic2tf._terms.names import Namer, slug
from logic2tf._terms.terms import Term, postorder
from logic2tf._words.vocabulary import spell

_LONGEST_QUOTED = 40
_LONGEST_NAME = 28
_MOST_LEAVES_REPEATED = 3
_MOST_LEAVES_NESTED = 12
_SIDES = {
    Mask.BEFORE: ("earlier", "before this one"),
    Mask.AFTER: ("later", "after this one"),
    Mask.UP_TO: ("so_far", "up to this one"),
    Mask.FROM: ("from_here", "from this one on"),
    Mask.NONE: ("anywhere", "in the word"),
}
"""For each mask, its words in a name and in a comment."""


def _bare(expression: Term, summary: str = "") -> str:
    """A line's expression, without its indices if it reads only one position; `summary` if that is long."""
    indexed = any(unwrap(leaf)[1] == "i" for leaf in leaves(expression))

    def shape(node: Term) -> layout.Layout:
        if is_connective(node):
            return layout.connective_layout(node)
        signal, index = unwrap(node)
        name = signal.data.name if isinstance(signal, Numerical) else spell(name_of(signal))
        return layout.ATOM, [f"{name}({index})" if indexed and expression.free else name]

    text = layout.render(expression, shape, limit=_LONGEST_QUOTED)
    return summary if text.endswith("...") else text


def _line_name(prefix: str, expression: Term) -> str:
    if any(isinstance(signal, Ref) for signal in signals_read(expression)):
        return prefix  # names made of names soon say less than a number does
    words = slug(_bare(expression).replace("!", " not ").replace("&", "and").replace("|", "or"))
    name = f"{prefix}_{words}"
    return name if words and len(name) <= _LONGEST_NAME else prefix


def _explain(head: Head, value: Term, default: Term) -> Label:
    """A name and comment for a head that stands for no subformula of the source."""
    rule, score = head
    side, place = _SIDES[rule.mask]
    scored, fetched = _bare(score, "a true score"), _bare(value, "the value")
    if is_constant(value) and is_constant(default):
        quantity = "some" if value is TRUE else "no"
        if score is TRUE:
            edge = ("not_" if value is TRUE else "is_") + ("first" if rule.looks_left else "last")
            return Label(edge, f"there is {quantity} position {place}")
        name = _line_name(side if value is TRUE else f"no_{side}", score)
        return Label(name, f"{quantity} position {place} has {scored}")
    which = "last" if rule.tie == Tie.RIGHTMOST else "first"
    if score is TRUE and rule.strict and rule.looks_left == (which == "last"):
        neighbour = "previous" if rule.looks_left else "next"
        return Label(_line_name(neighbour, value), f"{fetched} at the {neighbour} position")
    condition = "" if score is TRUE else f" that has {scored}"
    return Label(_line_name(f"{which}_match", value), f"{fetched} at the {which} position {place}{condition}")


class _Assembler:
    def __init__(self, graph: Graph, tie: Tie | None) -> None:
        self.graph = graph
        self.nodes = postorder([graph.root])
        self.rules = shared_rules(self.nodes, tie)
        self.namer = Namer(predicate.name for predicate in predicates_in(self.nodes))
        self.lines: list[Line] = []
        self.expressions: dict[Term, Term] = {}
        self.leaf_counts: dict[Term, int] = {}
        # Heads with one score print it alike, so it counts as used once; a `j` passes its uses on.
        operands = (node.args[1:] if isinstance(node, Attend) else node.args for node in self.nodes)
        self.uses = Counter(arg for args in operands for arg in args)
        self.uses.update({node.args[0] for node in self.nodes if isinstance(node, Attend)})
        for node in self.nodes:
            if isinstance(node, AtJ):
                self.uses[node.args[0]] += self.uses[node] - 1

    def define(self, node: Term, operands: Sequence[Term]) -> None:
        given = self.graph.labels.get(node, Label(""))
        if isinstance(node, Attend):
            head, value, default = Head(self.rules[node], operands[0]), operands[1], operands[2]
            label = _explain(head, value, default)
        else:
            head, value, default = None, operands[0], FALSE
            own = "result" if node is self.graph.root else "case"
            label = Label(own, "the answer" if own == "result" else "a condition that later lines read")
        label = Label(given.name or label.name, given.comment or label.comment)
        name = self.namer.fresh(f"is_{label.name}" if label.name.startswith("Q_") else label.name)
        self.lines.append(Line(name, value, head, default, label.comment))
        self.expressions[node], self.leaf_counts[node] = ref(name), 1

    def deserves_line(self, node: Term) -> bool:
        leaf_count = self.leaf_counts[node]
        if node.free or not node.args:
            return False
        if node in self.graph.labels and leaf_count > 1:
            return True
        return leaf_count > (_MOST_LEAVES_REPEATED if self.uses[node] > 1 else _MOST_LEAVES_NESTED)

    def run(self) -> tuple[Line, ...]:
        meter = Meter("laying out the program")
        for node in self.nodes:
            meter.tick()
            operands = [self.expressions[arg] for arg in node.args]
            if isinstance(node, Attend):
                self.define(node, operands)
                continue
            self.leaf_counts[node] = sum(self.leaf_counts[arg] for arg in node.args) or 1
            if isinstance(node, AtJ):
                self.expressions[node] = map_leaves(operands[0], at_j)
            else:
                self.expressions[node] = connect(node.op, operands) if is_connective(node) else node
            if node is self.graph.root or self.deserves_line(node):
                self.define(node, [self.expressions[node]])
        return tuple(self.lines)


def assemble(graph: Graph, remarks: Sequence[str] = (), tie: Tie | None = None) -> Brasp:
    """`tie` is the one to print for heads whose tie makes no difference."""
    lines = _Assembler(graph, tie).run()
    return Brasp(replace(graph.vocabulary, declared=True), graph.at, lines, lines[-1].name, tuple(remarks))
