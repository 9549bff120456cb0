"""Laying a graph out as named lines that a person can read."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from logic2tf._base import layout
from logic2tf._base.boolean import FALSE, TRUE, connect, is_connective, is_constant, leaves, map_leaves
from logic2tf._base.budget import Meter
from logic2tf._base.names import Namer, slug
from logic2tf._base.predicates import predicates_in
from logic2tf._base.terms import Term, postorder
from logic2tf._base.vocabulary import spell
from logic2tf._brasp.program import Brasp, Head, Line, ref, unwrap
from logic2tf._brasp.vectors import Graph, Label, at_j, shared_gazes

_LONGEST_QUOTED = 40
_LONGEST_NAME = 28
_MOST_LEAVES_REPEATED = 3
_MOST_LEAVES_NESTED = 12
_SIDES = {"j<i": "earlier", "j>i": "later", "j<=i": "so_far", "j>=i": "from_here", "1": "anywhere"}
_PLACES = {
    "j<i": "before this one",
    "j>i": "after this one",
    "j<=i": "up to this one",
    "j>=i": "from this one on",
    "1": "in the word",
}


def _bare(expression: Term, summary: str = "") -> str:
    """A line's expression, without its indices if it reads only one position; `summary` if that is long."""
    indexed = any(unwrap(leaf)[1] == "i" for leaf in leaves(expression))

    def shape(node: Term) -> layout.Layout:
        if is_connective(node):
            return layout.connective_layout(node)
        signal, index = unwrap(node)
        name = signal.data.name if signal.op == "predicate" else spell(signal.data)
        return layout.ATOM, [f"{name}({index})" if indexed and expression.free else name]

    text = layout.render(expression, shape, limit=_LONGEST_QUOTED)
    return summary if text.endswith("...") else text


def _wish(prefix: str, expression: Term) -> str:
    if any(unwrap(leaf)[0].op == "ref" for leaf in leaves(expression)):
        return prefix  # names made of names soon say less than a number does
    words = slug(_bare(expression).replace("!", " not ").replace("&", "and").replace("|", "or"))
    name = f"{prefix}_{words}"
    return name if words and len(name) <= _LONGEST_NAME else prefix


def _explain(head: Head, value: Term, default: Term) -> Label:
    """A name and comment for a head that stands for no subformula of the source."""
    gaze, score = head
    place, side = _PLACES[gaze.mask], _SIDES[gaze.mask]
    scored, fetched = _bare(score, "a true score"), _bare(value, "the value")
    if is_constant(value) and is_constant(default):
        quantity = "some" if value is TRUE else "no"
        if score is TRUE:
            edge = ("not_" if value is TRUE else "is_") + ("first" if gaze.looks_left else "last")
            return Label(edge, f"there is {quantity} position {place}")
        name = _wish(side if value is TRUE else f"no_{side}", score)
        return Label(name, f"{quantity} position {place} has {scored}")
    which = "last" if gaze.tie == "rightmost" else "first"
    if score is TRUE and gaze.strict and gaze.looks_left == (which == "last"):
        neighbour = "previous" if gaze.looks_left else "next"
        return Label(_wish(neighbour, value), f"{fetched} at the {neighbour} position")
    condition = "" if score is TRUE else f" that has {scored}"
    return Label(_wish(f"{which}_match", value), f"{fetched} at the {which} position {place}{condition}")


class _Assembler:
    def __init__(self, graph: Graph, tie: str | None) -> None:
        self.graph = graph
        self.nodes = postorder([graph.root])
        self.gazes = shared_gazes(self.nodes, tie)
        self.namer = Namer(predicate.name for predicate in predicates_in(self.nodes))
        self.lines: list[Line] = []
        self.expressions: dict[Term, Term] = {}
        self.leaf_counts: dict[Term, int] = {}
        # Heads with one score print it alike, so it counts as used once; a `j` passes its uses on.
        self.uses = Counter(arg for node in self.nodes for arg in node.args[node.op == "attend" :])
        self.uses.update({node.args[0] for node in self.nodes if node.op == "attend"})
        for node in self.nodes:
            if node.op == "j":
                self.uses[node.args[0]] += self.uses[node] - 1

    def define(self, node: Term, operands: Sequence[Term]) -> None:
        given = self.graph.labels.get(node, Label(""))
        if node.op == "attend":
            head, value, default = Head(self.gazes[node], operands[0]), operands[1], operands[2]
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

    def run(self) -> None:
        meter = Meter("laying out the program")
        for node in self.nodes:
            meter.tick()
            operands = [self.expressions[arg] for arg in node.args]
            if node.op == "attend":
                self.define(node, operands)
                continue
            self.leaf_counts[node] = sum(self.leaf_counts[arg] for arg in node.args) or 1
            if node.op == "j":
                self.expressions[node] = map_leaves(operands[0], at_j)
            else:
                self.expressions[node] = connect(node.op, operands) if operands else node
            if node is self.graph.root or self.deserves_line(node):
                self.define(node, [self.expressions[node]])


def assemble(graph: Graph, remarks: Sequence[str] = (), tie: str | None = None) -> Brasp:
    """`tie` is the one to print for heads whose tie makes no difference."""
    assembler = _Assembler(graph, tie)
    assembler.run()
    vocabulary = replace(graph.vocabulary, declared=True)
    return Brasp(vocabulary, graph.at, tuple(assembler.lines), assembler.lines[-1].name, tuple(remarks))
