"""Where and when each wire is computed: the residual coordinates, heads and gates, before any matrix exists."""

from collections.abc import Generator, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import NamedTuple

from logic2tf._brasp.program import Brasp, signal_name
from logic2tf._brasp.vectors import AttentionRule
from logic2tf._budget import Meter
from logic2tf._terms.boolean import FALSE, TRUE, Atom, Connective, is_connective, is_constant, positive
from logic2tf._terms.names import Namer
from logic2tf._terms.terms import Term, postorder, recurse, unexpected
from logic2tf._transformer.covers import ALWAYS, MOST_FACTORS, Cover, Product, combine
from logic2tf._transformer.wiring import (
    BOS,
    CausalWiring,
    Fetch,
    HeadNode,
    LineNode,
    Lookup,
    Penalties,
    Rectified,
    Wiring,
)


class Stage(NamedTuple):
    """After this many attention layers, and this many feed-forward blocks since the last of them."""

    layers: int
    blocks: int


EMBEDDING = Stage(0, 0)


class ReluGate(NamedTuple):
    """A coordinate that is `value` where one of the products holds, and the opposite elsewhere."""

    target: int
    products: list[Product]
    value: bool


@dataclass
class PlannedHead:
    layer: int
    index: int
    rule: AttentionRule
    penalties: Penalties
    copies: dict[Term, int] = field(default_factory=dict)
    """Each vector that it fetches, and the coordinate that receives it."""

    @property
    def name(self) -> str:
        return f"L{self.layer}.H{self.index}"


class _Schedule:
    """The earliest stage for every node, merging connectives into one gate for as long as they fit."""

    def __init__(self, roots: list[Term], causal: bool, by_token: bool) -> None:
        self.causal = causal
        self.stages: dict[Term, Stage] = {}
        self.covers: dict[Term, Cover] = {TRUE: ALWAYS, FALSE: ALWAYS.negated()}
        self.gates: dict[Term, tuple[list[Product], bool]] = {}
        self.of_token: set[Term] = {TRUE, FALSE}
        """What depends on the token alone, and so can be looked up in the embedding."""
        meter = Meter("scheduling the transformer")
        for node in postorder(roots):
            meter.tick(20 + 10 * len(node.args))
            folds = (
                by_token
                and node.args
                and not isinstance(node, HeadNode)
                and self.of_token.issuperset(node.args)
            )
            if isinstance(node, Atom) or node is BOS or folds:
                self.of_token.add(node)
            if node.op == "not":
                self.covers[node] = self.covers[node.args[0]].negated()
            elif not is_constant(node):
                self._place(node)

    def _place(self, node: Term) -> None:
        cover = Cover.of_wire(node)
        if node in self.of_token or not node.args:
            self.stages[node] = EMBEDDING
        elif isinstance(node, HeadNode):
            read = [self.stages[positive(arg)].layers for arg in node.args if not is_constant(arg)]
            self.stages[node] = Stage(max([Lookup.of(node).earliest, *read]) + 1, 0)
        elif isinstance(node, Fetch):
            self.stages[node] = self.stages[node.args[0]]
        elif is_connective(node):
            cover = self._junction(node)
            self._gate(node, *cover.smaller())
        elif isinstance(node, LineNode):
            self._gate(node, *self.covers[node.args[0]].smaller())
        elif isinstance(node, Rectified):  # no unit may fire where it is false
            (vector,) = node.args
            products = self.covers[vector].true
            self._gate(node, [{positive(vector): vector.op != "not"}] if products is None else products, True)
        else:
            unexpected(node)
        self.covers[node] = cover

    def _gate(self, node: Term, products: list[Product], value: bool) -> None:
        self.gates[node] = products, value
        layers, blocks = self._ready(Cover(products, None))
        # A decoder has one block after each attention layer, and none before the first.
        crowded = self.causal and (blocks > 0 or layers == 0)
        self.stages[node] = Stage(layers + 1, 1) if crowded else Stage(layers, blocks + 1)

    def _ready(self, cover: Cover) -> Stage:
        return max((self.stages[wire] for wire in cover.wires()), default=EMBEDDING)

    def _junction(self, node: Connective) -> Cover:
        args = list(node.args)
        while len(args) > MOST_FACTORS:
            groups = [args[start : start + MOST_FACTORS] for start in range(0, len(args), MOST_FACTORS)]
            args = [Connective.of(node.op, *group) if len(group) > 1 else group[0] for group in groups]
            for arg in args:
                if arg not in self.covers:
                    self._place(arg)
        merged = [self.covers[arg] for arg in args]
        if (cover := combine(node.op, merged)).fits:
            return cover
        wired = [Cover.of_wire(positive(arg)) for arg in args]
        wired = [wire.negated() if arg.op == "not" else wire for arg, wire in zip(args, wired, strict=True)]
        # An operand that is ready early can have a coordinate of its own without delaying the rest.
        latest = max(map(self._ready, merged))
        mixed = [
            wire if self._ready(wire) <= latest else whole for whole, wire in zip(merged, wired, strict=True)
        ]
        cover = combine(node.op, mixed)
        return cover if cover.fits else combine(node.op, wired)

    def sources(self, node: Term) -> list[Term]:
        """The wires that must exist for this one to be computed."""
        if node in self.gates:
            return Cover(self.gates[node][0], None).wires()
        if isinstance(node, HeadNode | Fetch):
            return [positive(arg) for arg in node.args if not is_constant(arg)]
        return []


class Plan:
    """Every coordinate holds one bit and is written once. `causal` plans for a GPT-2 decoder."""

    def __init__(self, program: Brasp, causal: bool = False) -> None:
        self.program = program
        self.names: list[str] = []
        self.stages: list[Stage] = []
        self.coordinates: dict[Term, int] = {}
        self.by_token: dict[Term, int] = {}
        self.by_position: dict[Term, int] = {}
        self.heads: dict[int, list[PlannedHead]] = {}
        self.gates: dict[Stage, list[ReluGate]] = {}
        self._shared: dict[tuple[int, AttentionRule, Penalties], PlannedHead] = {}
        self._wiring = wiring = (CausalWiring if causal else Wiring)(program)
        inputs: Sequence[Term] = [*program.inputs, BOS] if causal else program.inputs
        head_nodes = (head for heads in wiring.heads.values() for head in heads)
        roots = [*inputs, *head_nodes, *wiring.lines.values()]
        self._schedule = _Schedule(roots, causal, causal or program.vocabulary.letters)
        self._namer = Namer()
        done: dict[Term, None] = {}
        owned = [
            (name, node)
            for name, line in wiring.lines.items()
            for node in [*wiring.heads.get(name, ()), line]
        ]
        for owner, node in [*(("", signal) for signal in inputs), *owned]:
            recurse(partial(self._require, owner), node, done)
        self.lines = {name: self.coordinates[line] for name, line in wiring.lines.items()}
        self.line_heads = {name: [self._head(head) for head in heads] for name, heads in wiring.heads.items()}
        self.layers = max(stage.layers for stage in self.stages)

    def _require(self, owner: str, node: Term) -> Generator[Term, None, None]:
        yield from self._schedule.sources(node)
        self._allocate(node, owner)

    def _head(self, node: Term) -> PlannedHead:
        lookup, layer = Lookup.of(node), self._schedule.stages[node].layers - 1
        key = layer, lookup.rule, lookup.penalties
        if key not in self._shared:
            beside = self.heads.setdefault(layer, [])
            self._shared[key] = PlannedHead(layer, len(beside), lookup.rule, lookup.penalties)
            beside.append(self._shared[key])
        return self._shared[key]

    def _new_coordinate(self, node: Term, owner: str) -> int:
        if node.op in ("line", "marker", "atom", "predicate"):
            name = signal_name(node)
        else:
            name = f"{owner}.{self._wiring.roles.get(node, 'gate')}"
        self.names.append(self._namer.fresh(name))
        self.stages.append(self._schedule.stages[node])
        return len(self.names) - 1

    def _allocate(self, node: Term, owner: str) -> None:
        if isinstance(node, HeadNode):
            head = self._head(node)
            for index, value in enumerate(Lookup.of(node).values):
                if value not in head.copies:
                    fetch = Fetch.make("fetch", index, node)
                    self._schedule.stages[fetch] = self._schedule.stages[node]
                    head.copies[value] = self._new_coordinate(fetch, owner)
        elif isinstance(node, Fetch):
            (source,) = node.args
            self.coordinates[node] = self._head(source).copies[Lookup.of(source).values[node.data]]
        else:
            target = self.coordinates[node] = self._new_coordinate(node, owner)
            if node in self._schedule.gates:
                self.gates.setdefault(self.stages[target], []).append(
                    ReluGate(target, *self._schedule.gates[node])
                )
            else:
                (self.by_token if node in self._schedule.of_token else self.by_position)[node] = target
