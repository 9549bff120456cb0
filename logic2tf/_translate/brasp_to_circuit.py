"""The circuit of a B-RASP program for one length. A head adds up to three layers, however long the word."""

from collections.abc import Sequence

from logic2tf._base import bits
from logic2tf._base.boolean import TRUE, is_connective, is_constant
from logic2tf._base.terms import Term, postorder
from logic2tf._brasp.program import Brasp
from logic2tf._brasp.vectors import Gaze, mixes
from logic2tf._circuits.network import BooleanCircuit, CircuitBuilder


class _Translator:
    def __init__(self, builder: CircuitBuilder) -> None:
        self.builder, self.n = builder, builder.length
        self.rows: dict[Term, list[int]] = {}

    def _connect(self, op: str, signals: Sequence[int]) -> int:
        if op == "not":
            return self.builder.not_(signals[0])
        return self.builder.all_of(signals) if op == "and" else self.builder.any_of(signals)

    def _across(self, root: Term, i: int, span: range) -> list[int]:
        """A score or a value at i and each j of a span."""
        known: dict[Term, list[int]] = {}
        for node in postorder([root], mixes):
            self.builder.meter.tick(len(span) // 4)
            if mixes(node):
                columns = zip(*(known[arg] for arg in node.args), strict=True)
                known[node] = [self._connect(node.op, column) for column in columns]
            elif node.op == "j":
                known[node] = [self.rows[node.args[0]][j] for j in span]
            else:
                known[node] = [self.rows[node][i]] * len(span)
        return known[root]

    def _attention(self, head: Term, i: int) -> int:
        builder, (score, value, default) = self.builder, head.args
        gaze: Gaze = head.data
        span = range(
            0 if gaze.looks_left else i + gaze.strict, self.n if gaze.looks_right else i + 1 - gaze.strict
        )
        span = span if gaze.tie == "leftmost" else span[::-1]
        ways: list[int] = []
        misses: list[int] = []
        for match, given in zip(self._across(score, i, span), self._across(value, i, span), strict=True):
            ways.append(builder.all_of([match, given, *misses]))
            misses.append(builder.not_(match))
        return builder.any_of([*ways, builder.all_of([self.rows[default][i], *misses])])

    def row(self, node: Term) -> list[int]:
        builder, positions = self.builder, range(self.n)
        if is_constant(node):
            return [builder.constant(node is TRUE)] * self.n
        if is_connective(node):
            return [self._connect(node.op, [self.rows[arg][i] for arg in node.args]) for i in positions]
        if node.op == "atom":
            return [builder.atom(node.data, i) for i in positions]
        if node.op == "predicate":
            return list(map(builder.constant, bits.unpack(node.data.row(self.n), self.n)))
        # A position that sees nothing has its default early.
        return builder.level([self._attention(node, i) for i in positions])


def brasp_to_circuit(program: Brasp, length: int) -> BooleanCircuit:
    translator, root = (
        _Translator(CircuitBuilder(program.vocabulary, length)),
        program.vectors[program.output],
    )
    for node in postorder([root]):
        if not node.free:
            translator.rows[node] = translator.row(node)
    return translator.builder.finish(translator.rows[root], program.at)
