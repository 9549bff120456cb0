"""First-order formulas, regular expressions and automaton files as networks, through their automata."""

from collections.abc import Generator, Sequence
from dataclasses import replace

from logic2tf._automata.dfa import Dfa
from logic2tf._automata.languages import language_dfa
from logic2tf._automata.machine import row_tables
from logic2tf._logic import fo
from logic2tf._solvers.gates import HIGH, LOW
from logic2tf._spec import At, Spec
from logic2tf._terms.boolean import all_of, is_connective, junction, not_
from logic2tf._terms.terms import Term, each, recurse
from logic2tf._verify.lowering import Lowering

_Moves = Sequence[Sequence[tuple[int, int]]]


def _accepted_after(lowering: Lowering, moves: _Moves, accepting: Sequence[bool]) -> list[int]:
    """For each state: the letters after this position are accepted from it."""
    gates = lowering.gates

    def values(registers: Sequence[int]) -> list[int]:
        return [register ^ accepts for register, accepts in zip(registers, accepting, strict=True)]

    def updates(registers: Sequence[int]) -> list[int]:
        later = values(registers)
        return values(
            [gates.any_of(gates.and_(guard, later[target]) for guard, target in leaving) for leaving in moves]
        )

    return values(lowering.network.block(False, len(moves), updates))


def _language(lowering: Lowering, automaton: Dfa, at: At) -> int:
    gates, letters = lowering.gates, automaton.letters
    automaton = automaton.smallest()
    guards = {guard: None for edges in automaton.edges for guard in edges.values()}
    literals = {guard: lowering.condition(letters.term(guard)) for guard in guards}
    moves = [[(literals[guard], target) for target, guard in edges.items()] for edges in automaton.edges]
    if at == "first":
        later = _accepted_after(lowering, moves, automaton.accepting)
        return gates.any_of(gates.and_(guard, later[target]) for guard, target in moves[0])
    states = lowering.network.table(True, moves)
    ways = (
        gates.any_of(guard for guard, target in leaving if automaton.accepting[target]) for leaving in moves
    )
    return gates.any_of(map(gates.and_, states, ways))


def _row(lowering: Lowering, automaton: Dfa) -> int:
    gates, tables = lowering.gates, row_tables(automaton)
    guards = [lowering.condition(tables.classes.term([a], [a])) for a in range(len(tables.classes.guards))]
    prefix, marked, suffix = (
        [list(zip(guards, row, strict=True)) for row in table]
        for table in (tables.prefix, tables.marked, tables.suffix)
    )
    states, later = lowering.network.table(True, prefix), _accepted_after(lowering, suffix, tables.accepting)
    ways = (gates.any_of(gates.and_(guard, later[target]) for guard, target in leaving) for leaving in marked)
    return gates.any_of(map(gates.and_, states, ways))


def _sentence(lowering: Lowering, formula: fo.Fo, at: At) -> int:
    """Each part under the connectives at the top gets an automaton of its own."""

    def literal(node: Term) -> Generator[Term, int, int]:
        if is_connective(node):
            return lowering.gates.connect(node.op, (yield from each(node.args)))
        if isinstance(node, fo.Quantifier):
            (body,), flip = node.args, HIGH if node.op == "exists" else LOW
            parts = junction(not_(body) if flip else body, "and")
            closed = [part for part in parts if node.data not in part.free]
            if closed:
                if rest := [part for part in parts if node.data in part.free]:
                    closed.append(fo.quantified("forall", node.data, all_of(rest)))
                return lowering.gates.all_of((yield from each(closed))) ^ flip
        return _language(lowering, language_dfa(replace(formula, root=node, at="last")), at)

    return recurse(literal, formula.root)


def lower_by_automaton(lowering: Lowering, spec: Spec, at: At) -> int:
    """The literal of a row; or of a language, to be read at whichever end `at` names."""
    if spec.at == "every":
        return _row(lowering, language_dfa(spec))
    if isinstance(spec, fo.Fo) and not spec.root.free:
        return _sentence(lowering, spec, at)
    return _language(lowering, language_dfa(spec), at)
