"""B-RASP to LTL. A program that looks one way gives a formula that does."""

from collections.abc import Sequence

from logic2tf._base.boolean import (
    FALSE,
    TRUE,
    and_,
    any_of,
    connect,
    is_connective,
    is_constant,
    junction,
    not_,
    or_,
)
from logic2tf._base.terms import Term, fold, term
from logic2tf._brasp import normal
from logic2tf._brasp.vectors import Gaze, Graph
from logic2tf._logic.ltl import FIRST, LAST, Ltl


def _nearest(backward: bool, strict: bool, where: Term, value: Term) -> Term:
    """The value at the nearest match on one side; false if there is none."""
    step, reach, until = "YOS" if backward else "XFU"
    if value is FALSE:
        return FALSE
    if where is TRUE:
        if not strict:
            return value
        return not_(FIRST if backward else LAST) if value is TRUE else term(step, value)
    if value is TRUE:
        return term(step, term(reach, where)) if strict else term(reach, where)
    alternatives = junction(where, "or")
    if value in alternatives:  # the shape that `a U b` compiles to
        return term(
            until, not_(any_of(each for each in alternatives if each is not value)), value, data=strict
        )
    return term(until, not_(where), and_(where, value), data=strict)


def _chosen(gaze: Gaze, where: Term, value: Term) -> Term:
    """The value at the chosen position; false if there is none."""
    backward = gaze.tie == "rightmost"
    if gaze.mask != "1" and (gaze.looks_left == backward or value is TRUE):
        return _nearest(gaze.looks_left, gaze.strict, where, value)
    # The farthest match is the one with no other beyond it.
    winner = where if value is TRUE else and_(where, value, not_(_nearest(not backward, True, where, TRUE)))
    if gaze.mask == "1":
        return or_(_nearest(True, False, winner, TRUE), _nearest(False, False, winner, TRUE))
    return _nearest(gaze.looks_left, gaze.strict, winner, TRUE)


def _negation(formula: Term) -> Term:
    dual = {"F": "G", "O": "H"}.get(formula.op)
    return term(dual, not_(formula.args[0])) if dual else not_(formula)


def _formula(node: Term, args: Sequence[Term]) -> Term:
    if node.op == "not":
        return _negation(args[0])
    if node.op != "attend":
        return connect(node.op, args) if is_connective(node) else args[0] if args else node
    where, value, default = args
    if where is FALSE:
        return default
    if default is TRUE:
        return _negation(_chosen(node.data, where, not_(value)))
    found = _chosen(node.data, where, value)
    return (
        found
        if is_constant(default)
        else or_(found, and_(_negation(_chosen(node.data, where, TRUE)), default))
    )


def graph_to_ltl(graph: Graph) -> Ltl:
    root = normal.plain(graph).root
    return Ltl(graph.vocabulary, graph.at, fold([root], _formula)[root])
