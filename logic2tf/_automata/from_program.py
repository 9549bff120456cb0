"""The automaton of a program.

A head that looks right is an unknown, which later letters fill in. So a state gives the answer, and each head
that looks left, as a Boolean function of those unknowns.
"""

from collections.abc import Generator, Sequence
from dataclasses import replace

from logic2tf._automata import dfa
from logic2tf._automata.dfa import Dfa, Moves
from logic2tf._automata.letters import MARKER, Letters
from logic2tf._brasp import normal, vectors
from logic2tf._brasp.vectors import AHEAD, BACK, HERE_OR_AHEAD, HERE_OR_BACK, AtJ, Attend, Graph, somewhere
from logic2tf._budget import Meter
from logic2tf._solvers import bdd
from logic2tf._solvers.bdd import Bdd
from logic2tf._terms.boolean import FALSE, TRUE, and_, interpret, is_connective, is_constant, or_, xor
from logic2tf._terms.terms import Term, postorder, recurse

_MAX_WORK = 10_000_000
_State = tuple[Bdd, ...]


def inputs_of(*roots: Term) -> list[Term]:
    return [node for node in postorder(roots) if not node.args and not is_constant(node)]


def _one_bit_heads(node: Term, args: Sequence[Term]) -> Term:
    """With a constant default, a head needs to remember only its value."""
    node = vectors.rebuild(node, args)
    if not isinstance(node, Attend) or is_constant(node.args[2]):
        return node
    score, value, default = node.args
    nothing_matches = vectors.attend(node.data, score, FALSE, TRUE)
    return or_(vectors.attend(node.data, score, value, FALSE), and_(nothing_matches, default))


class _Explorer:
    def __init__(self, letters: Letters, root: Term, at_first: bool) -> None:
        self.letters, self.root, self.at_first = letters, root, at_first
        self.nodes = postorder([root])
        self.back, ahead = ([node for node in self.nodes if node.data == rule] for rule in (BACK, AHEAD))
        self.unknowns = dict(zip(ahead[::-1], letters.bdds.variables(len(ahead)), strict=True))
        self.at_the_end = bdd.substitution(
            (self.unknowns[head], letters.guard(head.args[2])) for head in ahead
        )
        self.fixed = {node: letters.guard(node) for node in self.nodes if not node.args}
        self.meter = Meter("building an automaton", _MAX_WORK)
        self.splits: dict[_State, dict[_State, Bdd]] = {}

    def start(self) -> _State:
        """The heads' defaults. Only the start has no entry for the answer after them."""
        return tuple(self.letters.guard(head.args[2]) for head in self.back)

    def accepts(self, state: _State) -> bool:
        return len(state) > len(self.back) and self.at_the_end(state[-1]).valid()

    def _step(self, state: _State) -> _State:
        values, remembered = dict(self.fixed), dict(zip(self.back, state, strict=False))
        filled: list[tuple[Bdd, Bdd]] = []

        def filled_in(function: Bdd) -> Bdd:
            if function.node_var() is None:
                return function
            self.meter.tick(len(filled) + function.node_count() // 4)
            return bdd.substitution(filled)(function)

        self.meter.tick(2 * len(self.nodes))
        for index, node in enumerate(self.nodes):
            if index % 16 == 15:
                self.letters.bdds.account(self.meter)
            if isinstance(node, Attend):
                here = self.unknowns[node] if node.data == AHEAD else filled_in(remembered[node])
                values[node] = here
                passed_on = values[node.args[0]].ite(values[node.args[1]], here)
                if node.data == AHEAD:
                    filled.append((here, passed_on))
                else:
                    remembered[node] = passed_on
            elif isinstance(node, AtJ):
                values[node] = values[node.args[0]]
            elif node.args and is_connective(node):
                values[node] = self.letters.bdds.connect(node.op, [values[arg] for arg in node.args])
        answer = filled_in(state[-1]) if self.at_first and len(state) > len(self.back) else values[self.root]
        return (*remembered.values(), answer)

    def _split(self, state: _State) -> Generator[_State, dict[_State, Bdd], dict[_State, Bdd]]:
        """The states that remain once the letter is known, each with its guard."""
        if self.at_first and state[-1].node_var() is None:
            return {(state[-1],) * len(state): self.letters.true}
        number = min(map(bdd.top, state))
        if number >= self.letters.count:
            return {state: self.letters.true}
        when_true, when_false = zip(*(bdd.branches(function, number) for function in state), strict=True)
        no, yes = (yield when_false), (yield when_true)
        self.meter.tick(3 * len(state) + 2 * len(no) + 2 * len(yes))
        variable, false = self.letters.bdds.variable(number), self.letters.false
        return {target: variable.ite(yes.get(target, false), no.get(target, false)) for target in no | yes}

    def moves(self, state: _State) -> Moves[_State]:
        guards = recurse(self._split, self._step(state), self.splits)
        return [(guard, target) for target, guard in guards.items()]


def program_dfa(graph: Graph, letters: Letters | None = None) -> Dfa:
    """For a row, the automaton reads `MARKER` too, and accepts if the row is true at the marked position."""
    graph = replace(graph, labels={})
    if graph.at == "every":
        graph = graph.with_root(somewhere(HERE_OR_AHEAD, and_(MARKER, graph.root)), "first")
    known = letters or Letters(graph.vocabulary, inputs_of(graph.root))

    def explore(node: Term) -> Dfa:
        leaf = normal.strict(normal.plain(graph.with_root(node, graph.at))).rewrite(_one_bit_heads)
        explorer = _Explorer(known, normal.at_edge(leaf).root, graph.at == "first")
        return dfa.explore(known, explorer.start(), explorer.moves, explorer.accepts)

    return interpret(normal.at_edge(graph).root, lambda op, args: dfa.connect(known, op, args), explore)


def same_values(graph: Graph, other: Term) -> bool:
    """Whether a vector agrees with a graph's wherever that is read, for any values of the predicates."""
    differs = xor(graph.root, other)
    if graph.at == "every":
        looks_right = any(head.data.looks_right for head in vectors.heads_in(differs))
        graph = graph.with_root(differs, "first" if looks_right else "last")
        differs = somewhere(HERE_OR_BACK if graph.at == "last" else HERE_OR_AHEAD, differs)
    return not any(program_dfa(graph.with_root(differs, graph.at)).with_empty_word(False).accepting)
