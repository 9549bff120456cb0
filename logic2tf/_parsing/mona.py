"""Reading the first-order part of MONA's `m2l-str` syntax. Free set variables become propositions."""

from collections.abc import Callable, Iterator, Sequence

from lark import Token

from logic2tf._base.arithmetic import number, variable
from logic2tf._base.boolean import FALSE, TRUE, atom, ite
from logic2tf._base.errors import did_you_mean
from logic2tf._base.terms import Term, fold, postorder, term
from logic2tf._logic import fo
from logic2tf._parsing import fo_atoms
from logic2tf._parsing.engine import Node, offset_of, parse_tree
from logic2tf._parsing.fo import FormulaReader, Key, Reading
from logic2tf._parsing.header import Context
from logic2tf._parsing.macros import OPERATOR_PHRASES, Macros, Scope

_PHRASES = {
    "_HEADER": "the header 'm2l-str'", "QUANTIFIER": "a formula", "NUMBER": "a position", "NAME": "a name",
    "COMPARE": "an operator", "EQUALS": "'='", "LPAR": "", **OPERATOR_PHRASES,
}  # fmt: skip
_SECOND_ORDER = ("ex2", "all2", "let2", "sub", "union", "inter", "empty")
_ALL_POSITIONS = "$"


class _Reader(FormulaReader):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.notes.given.add("grouping")  # MONA's own grouping is not in doubt
        self.sets: dict[str, Term] = {}
        self.free: list[str] = []
        self.renamed: dict[str, str] = {}

    def is_arithmetic(self, value: Term) -> bool:
        return value.op == "monus" or super().is_arithmetic(value)

    def by_cases(self, values: Sequence[Term], make: Callable[[Sequence[Term]], Term], tree: Node) -> Term:
        """MONA's subtraction stops at 0, so an atom is split on whether each subtraction gets there."""
        innermost = next((node for node in postorder(values) if node.op == "monus"), None)
        if innermost is None:
            return make(values)
        self.macros.meter.tick(100)

        def with_result(result: Term) -> Term:
            def rebuild(node: Term, args: Sequence[Term]) -> Term:
                return result if node is innermost else term(node.op, *args) if args else node

            rebuilt = fold(values, rebuild)
            return self.by_cases([rebuilt[value] for value in values], make, tree)

        left, right = innermost.args
        return ite(
            self.order(left, "<", right, tree), with_result(number(0)), with_result(term("-", left, right))
        )

    def order(self, left: Term, symbol: str, right: Term, tree: Node | Token) -> Term:
        plain = fo_atoms.plain_comparison(left, symbol, right)
        if plain is None:
            raise self.fail("MONA adds only constants to a position", tree)
        return plain

    def compare(self, left: Term, symbol: str, right: Term, tree: Node | Token) -> Term:
        return self.by_cases(
            [left, right], lambda pair: self.order(pair[0], symbol, pair[1], tree), Node("", [tree])
        )

    def member(self, tree: Node, scope: Scope) -> Reading:
        element, keyword, name = tree.children
        signal = TRUE if name == _ALL_POSITIONS else (yield name, scope)
        if signal is not TRUE and signal.op != "atom":
            raise self.fail(f"'{name}' is not a set declared with var2{did_you_mean(name, self.sets)}", name)

        def test(values: Sequence[Term]) -> Term:
            position = fo_atoms.as_position(values[0])
            if position is None:
                raise self.fail("MONA adds only constants to a position", element)
            return (
                self.order(values[0], "<=", variable("last"), tree)
                if signal is TRUE
                else fo.holds(signal, position)
            )

        result = self.by_cases([(yield from self.value(element, scope))], test, tree)
        return result if keyword == "in" else term("not", result)

    def binder(self, tree: Node, scope: Scope) -> Reading:
        keyword, *bounds, body = tree.children
        if keyword.startswith("let"):
            raise self.fail(f"'{keyword}' is not supported; use a quantifier or a macro", keyword)
        name, *restriction = bounds[0].children
        rest = Node("binder", [keyword, *bounds[1:], body]) if len(bounds) > 1 else body
        existential = keyword.startswith("ex")

        def restricted(inner: Scope) -> Reading:
            result = yield from self.formula(rest, inner)
            if not restriction:
                return result
            return term(
                "and" if existential else "implies", (yield from self.formula(restriction[0], inner)), result
            )

        if keyword.endswith("1"):
            fresh, inner = self.bind(name, scope)
            return fo.quantified("exists" if existential else "forall", fresh, (yield from restricted(inner)))
        cases = []
        for value in (FALSE, TRUE):
            cases.append((yield from restricted(Scope(scope.rank, ((str(name), value), *scope.bindings)))))
        return term("or" if existential else "and", *cases)

    def leaf(self, token: Token, scope: Scope) -> Reading:
        if token in self.sets and scope.lookup(token) is None:
            return self.sets[token]
        return (yield from super().leaf(token, scope))

    def formula(self, tree: Node | Token, scope: Scope) -> Reading:
        result = yield from super().formula(tree, scope)
        if result.op == "atom":
            raise self.fail(
                "expected a formula, but this is a set; only 'position in Set' is first-order", tree
            )
        return result

    def step(self, key: Key) -> Reading:
        tree, scope = key
        if isinstance(tree, Token) or tree.data not in ("member", "binder", "sum", "extreme", "call"):
            return (yield from super().step(key))
        self.macros.meter.tick(bool(scope.bindings))
        if tree.data in ("member", "binder"):
            return (yield from (self.member if tree.data == "member" else self.binder)(tree, scope))
        if tree.data == "extreme":
            if tree.children[1] != _ALL_POSITIONS:
                raise self.fail("min and max are supported only for $, the set of all positions", tree)
            return number(0) if tree.children[0] == "min" else variable("last")
        if tree.data == "call":
            name, *trees = tree.children
            if name not in self.macros.table:
                raise self.fail(f"'{name}' is no pred or macro{did_you_mean(name, self.macros.table)}", name)
            arguments = []
            for argument in trees:
                arguments.append((yield argument, scope))
            return (yield self.macros.enter(name, arguments, scope))
        result, *rest = yield from self.values(tree.children[::2], scope)
        for sign, amount in zip(tree.children[1::2], rest, strict=True):
            result = self.builder.make(sign, "+" if sign == "+" else "monus", [result, amount])
        return result

    def declare(self, order: Token, names: Sequence[Token]) -> None:
        if order == "var0":
            raise self.fail("a free var0 is no property of a word; bind it with ex0 or all0", order)
        for name in names:
            if order == "var2":
                self.context.require_known(str(name), offset_of(name))
                self.sets[str(name)] = atom(str(name))
            else:
                self.free.append(str(name))

    def adjust(self, tokens: Iterator[Token]) -> Iterator[Token]:
        for token in tokens:
            if token in _SECOND_ORDER:
                raise self.fail(
                    f"'{token}' is second-order. Only the first-order part of m2l-str can be compiled, "
                    "since quantifying over sets defines languages that no such transformer recognises",
                    token,
                )
            if token.type == "NAME" and (token in ("n", "first", "last") or "'" in token):
                # These are ordinary names in MONA, but not in the formulas that logic2tf prints.
                fresh = token.replace("'", "_") + "_"
                while fresh in self.words:
                    fresh += "_"
                self.words.add(self.renamed.setdefault(str(token), fresh))
                token = token.update(value=self.renamed[token])
            yield token


def read_mona(context: Context) -> fo.Fo:
    reader = _Reader(context)
    items = parse_tree("mona", context.source, context.source.text, _PHRASES, reader.adjust).children
    definitions, formulas = [], []
    for item in items:
        kind = item.data if isinstance(item, Node) else "formula"
        if kind == "declaration":
            reader.declare(item.children[0], item.children[1:])
        elif kind in ("macro", "constant"):
            parameters = item.children[1].children if kind == "macro" else []
            definitions.append(
                (item.children[0], [each.children[-1] for each in parameters], item.children[-1])
            )
        else:
            formulas.append(item)
    if not formulas:
        raise context.source.error("expected a formula", len(context.source.text.rstrip()))
    reader.macros = Macros(context, definitions)
    root = reader.read(Node("and", [part for formula in formulas for part in (formula, "&")][:-1]))
    for name in sorted(root.free - set(reader.free)):
        raise reader.fail(f"'{name}' is not declared", reader.first_uses[name])
    return reader.finish(root.args[0] if len(formulas) == 1 else root, list(reader.sets))
