"""Reading LTL in its three dialects."""

import re
from collections.abc import Generator, Iterator

from lark import Token

from logic2tf._base.boolean import FALSE, TRUE, atom
from logic2tf._base.errors import did_you_mean
from logic2tf._base.predicates import numerical
from logic2tf._base.spec import At
from logic2tf._base.terms import Term, each, postorder, recurse, term
from logic2tf._base.vocabulary import unquote
from logic2tf._logic.ltl import FIRST, FUTURE, LAST, PAST, Ltl, describe
from logic2tf._parsing.engine import Node, parse_tree, retyped
from logic2tf._parsing.header import Context
from logic2tf._parsing.macros import (
    OPERATOR_PHRASES,
    Macros,
    Notes,
    Scope,
    close_macros,
    group_chain,
    grouping_is_disputed,
    is_chain,
)

_SYNONYMS = {"WX": "wX", "WY": "Z", "<>": "F", "[]": "G", "X[!]": "X"}
_SYNONYMS |= dict.fromkeys("◇◊♢⋄", "F") | dict.fromkeys("□◻☐", "G") | dict.fromkeys("○◯", "X")
_WORDS = {"1": TRUE, "0": FALSE, "first": FIRST, "last": LAST}
_PHRASES = {"QUOTED": "a formula", "NAME": "", "BINARY": "an operator", "LPAR": "", **OPERATOR_PHRASES}
_MACRO_HEAD = re.compile(r"\blet[ \t]+([^\n]{0,2000}?)(?::=|≔)")
_DOUBTFUL = re.compile(r"[FGXYOHZ]+[a-z][0-9]*|[a-z][0-9]*[UWRMST][a-z][0-9]*")

_Key = tuple[Node | Token, Scope]


class _Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.dialect = "strict" if context.dialect in (None, "textbook") else context.dialect
        self.notes = Notes()
        self.nexts: dict[str, Token] = {}
        defined = (name for head in _MACRO_HEAD.findall(context.body) for name in re.findall(r"[\w-]+", head))
        self.declared = {*context.vocabulary.names, *context.predicates, *defined}
        self.macros = Macros(context, [])

    def operators_in(self, name: str) -> int:
        """How many characters at the start of an undeclared name are operators."""
        if re.fullmatch("[FGX]+", name):
            return len(name)
        match self.dialect:
            case "strict":
                prefix = re.match(r"[FGXYOH]+(?=[a-z][0-9]*$)", name)
            case "spot":
                prefix = re.match(r"(?:[FGX](?![0-9]|(?<=F)(?i:alse)$))+", name)
            case _:
                prefix = None
        return prefix.end() if prefix else 0

    def split_names(self, tokens: Iterator[Token]) -> Iterator[Token]:
        for token in tokens:
            count = 0
            if token.type == "STRONG_NEXT":
                count = len(token) - len("X[!]")
            elif token.type == "NAME" and token not in self.declared:
                count = self.operators_in(token)
                if self.dialect != "spot" and _DOUBTFUL.fullmatch(token):
                    reading = " ".join([*token[:count], token[count:]]) if count else "one atom"
                    self.notes.once(
                        "name",
                        f"'{token}' is read as {reading}; write \"{token}\" for an atom, or spaces between operators",
                    )
            yield from (retyped(token, "UNARY", index, index + 1) for index in range(count))
            if count < len(token):
                kind = token[count:].upper() if token[count:].lower() in ("true", "false") else token.type
                yield retyped(token, kind, count) if count else token

    def unary(self, token: Token, operand: Term) -> Term:
        if token.type == "NOT":
            return term("not", operand)
        if token in ("X", "X[!]"):
            self.nexts.setdefault(str(token), token)
        weak = token == "X" and self.dialect == "spot"
        return term("wX" if weak else _SYNONYMS.get(token, str(token)), operand)

    def binary(self, token: Token, left: Term, right: Term) -> Term:
        if len(token) > 1:
            return term(token[0], left, right, data=token[2:] in (">]", "<]"))
        if self.context.dialect in (None, "textbook"):
            sign = ">" if token in FUTURE else "<"
            self.notes.once(
                "dialect",
                f"'{token}' is read as the strict {token}[{sign}], which ignores the current position; "
                f"name --dialect strict, or --dialect ltlf for the reflexive {token}[{sign}=]",
            )
        return term(str(token), left, right, data=self.dialect == "strict")

    def leaf(self, token: Token) -> Term:
        offset = token.start_pos or 0
        if token.type in ("TRUE", "FALSE"):
            return TRUE if token.type == "TRUE" else FALSE
        if token in _WORDS:
            if token in self.context.vocabulary.index:
                self.notes.once("constant", f'{token} is read as the constant; write "{token}" for the atom')
            return _WORDS[token]
        if token in self.context.predicates:
            return numerical(self.context.predicates[token])
        if token[0].isdigit() and token not in self.declared and self.dialect != "spot":
            raise self.context.source.error(
                f'expected a formula; write "{token}" for an atom of that name', offset
            )
        name = unquote(str(token))
        self.context.require_known(name, offset)
        return atom(name)

    def step(self, key: _Key) -> Generator[_Key, Term, Term]:
        tree, scope = key
        if scope.bindings:
            self.macros.meter.tick()
        if isinstance(tree, Token):
            if (bound := scope.lookup(tree)) is not None:
                return bound
            return (
                (yield self.macros.enter(tree, [], scope)) if tree in self.macros.table else self.leaf(tree)
            )
        children = tree.children
        if tree.data == "group":
            return (yield children[0], scope)
        if tree.data == "prefix":
            return self.unary(children[0], (yield children[1], scope))
        if tree.data == "call":
            name = children[0]
            if name not in self.macros.table:
                hint = did_you_mean(name, self.macros.table) or "; first-order logic needs --from fo"
                raise self.context.source.error(f"'{name}' is no operator or macro{hint}", name.start_pos)
            arguments = yield from each((child, scope) for child in children[1:])
            return (yield self.macros.enter(name, arguments, scope))
        operands = yield from each((child, scope) for child in children[::2])
        if is_chain(tree):
            result = group_chain(tree, operands)
        else:
            result = operands[-1]
            for token, left in zip(children[-2::-2], operands[-2::-1], strict=True):
                result = self.binary(token, left, result)
        if "grouping" not in self.notes.given and grouping_is_disputed(tree):
            self.notes.grouping(describe(result))
        return result

    def read(self) -> Term:
        context = self.context
        tree = parse_tree(
            "ltl", context.source, context.body, _PHRASES, lambda t: close_macros(self.split_names(t))
        )
        *definitions, formula = tree.children
        self.macros = Macros(
            context, [(d.children[0], d.children[1].children, d.children[2]) for d in definitions]
        )
        memo: dict[_Key, Term] = {}
        for macro in self.macros.table.values():  # a macro that is never used must still make sense
            recurse(
                self.step,
                self.macros.enter(macro.name, [TRUE] * len(macro.parameters), self.macros.top),
                memo,
            )
        root = recurse(self.step, (formula, self.macros.top), memo)
        if len(self.nexts) == 2 and self.dialect != "spot":
            raise context.source.error(
                "plain X stands beside X[!], which suggests that X is meant to be weak; "
                "use --dialect spot for that, or write X[!] and wX",
                self.nexts["X"].start_pos or 0,
            )
        return root


def read_ltl(context: Context) -> Ltl:
    reader = _Reader(context)
    root = reader.read()
    nodes = postorder([root])
    operators = {node.op for node in nodes}
    at: At = "last" if operators & PAST and not operators & FUTURE else "first"
    if context.at is None and operators & PAST and operators & FUTURE:
        reader.notes.once(
            "at",
            "past and future operators mix, so the formula is read at the first position; --at changes that",
        )
    names = (node.data for node in nodes if node.op == "atom")
    return Ltl(context.vocabulary.using(names), context.at or at, root)
