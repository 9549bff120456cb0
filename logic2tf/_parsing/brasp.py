"""Reading B-RASP programs."""

import re
from collections.abc import Generator, Iterator
from typing import cast

from lark import Token

from logic2tf._arithmetic.predicates import numerical
from logic2tf._brasp.program import FORMAT_VERSION, Brasp, Head, Line, Ref, ref
from logic2tf._brasp.vectors import AttentionRule, Mask, Tie, at_j
from logic2tf._errors import InputError, did_you_mean
from logic2tf._parsing.engine import Node, offset_of, parse_tree, retyped
from logic2tf._parsing.header import Context
from logic2tf._spec import READ_POSITIONS, At
from logic2tf._terms.boolean import FALSE, TRUE, BooleanOp, Connective, atom
from logic2tf._terms.names import Namer
from logic2tf._terms.terms import Term, each, recurse
from logic2tf._words.vocabulary import Vocabulary, unquote

_PHRASES = {
    "READ": "a vector such as P(i)", "CONSTANT": "0, 1", "TIE": "leftmost, rightmost", "MASK": "a mask such as j<i",
    "_OUTPUT": "an output line", "NAME": "a name", "_AND": "'&', '|'", "_NOT": "'!'",
    "_NEWLINE": "the end of the line", "$END": "",
}  # fmt: skip
_FORMAT = re.compile(r"\s*# logic2tf B-RASP, format ([0-9]{1,9})")
_COMMENT = re.compile(r'(?:"(?:[^"\\\n]|\\.)*"|[^#\n"])*+#[ \t]*([^\n]*)')
MASK_SPELLINGS = {mask.value: mask for mask in Mask} | {
    "i>j": Mask.BEFORE,
    "i<j": Mask.AFTER,
    "i>=j": Mask.UP_TO,
    "i<=j": Mask.FROM,
}


def read_tie(written: object) -> Tie:
    return Tie.LEFTMOST if written in ("leftmost", "◀") else Tie.RIGHTMOST


def _end_lines(tokens: Iterator[Token]) -> Iterator[Token]:
    """One newline after each statement, however many or few the text has."""
    previous = None
    for token in tokens:
        if previous is not None and previous.type == "_OUTPUT" and token.type != "_NEWLINE":
            token = retyped(token, "NAME")  # a line may be called `1` or `leftmost`
        if token.type != "_NEWLINE" or (previous is not None and previous.type != "_NEWLINE"):
            yield token
        previous = token
    if previous is not None and previous.type != "_NEWLINE":
        yield retyped(previous, "_NEWLINE", len(previous))


def _split(token: Token) -> tuple[str, str]:
    """The name and the index of `P(i)`."""
    name, _, index = token.rpartition("(")
    return name.rstrip(), index.strip(" \t)")


class _Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.lines: dict[str, Line] = {}
        self.atoms: dict[str, None] = {}

    def fail(self, cause: str, tree: Node | Token) -> InputError:
        return self.context.source.error(cause, offset_of(tree))

    def signal(self, name: str, token: Token) -> Term:
        if name in self.lines:
            return ref(name)
        if name in self.context.predicates:
            return numerical(self.context.predicates[name])
        if not name.startswith("Q_"):
            known = [
                *self.lines,
                *self.context.predicates,
                *(f"Q_{each}" for each in self.context.vocabulary.names),
            ]
            raise self.fail(f"'{name}' is not defined on an earlier line{did_you_mean(name, known)}", token)
        letter = unquote(name[2:])
        self.context.require_known(letter, offset_of(token))
        self.atoms[letter] = None
        return atom(letter)

    def expression(self, root: Node | Token, what: str | None = None) -> Term:
        """`what` names the kind of expression if it may read only i."""

        def step(tree: Node | Token) -> Generator[Node | Token, Term, Term]:
            if isinstance(tree, Node):
                return Connective.of(cast(BooleanOp, tree.data), *(yield from each(tree.children)))
            if tree.type == "CONSTANT":
                return TRUE if tree in ("1", "true", "⊤") else FALSE
            name, index = _split(tree)
            if index == "j" and what is not None:
                raise self.fail(f"{what} reads only i: there is no attended position j here", tree)
            return at_j(self.signal(name, tree)) if index == "j" else self.signal(name, tree)

        return recurse(step, root)

    def rule(self, tie: Token, written: Token) -> AttentionRule:
        mask = re.sub(r"\s", "", written).replace("≤", "<=").replace("≥", ">=")
        if written.type == "CONSTANT":
            if self.expression(written) is FALSE:
                raise self.fail("expected a mask: j<i, j>i, j<=i, j>=i, or 1 for none", written)
            mask = "1"
        return AttentionRule(read_tie(tie), MASK_SPELLINGS[mask])

    def define(self, tree: Node) -> None:
        target, *rest = tree.children
        name, index = _split(target)
        found = _COMMENT.match(self.context.source.text, target.start_pos)
        comment = found[1].strip() if found else ""
        if tree.data == "definition":
            line = Line(name, self.expression(rest[0], "a position-wise line"), comment=comment)
        else:
            head = Head(self.rule(rest[0], rest[1]), self.expression(rest[2]))
            line = Line(name, self.expression(rest[3]), head, self.expression(rest[4], "a default"), comment)
        if index != "i":
            raise self.fail(f"a line defines {name}(i), not {name}(j)", target)
        letter = name.removeprefix("Q_")
        if letter != name and (
            letter in self.atoms or letter in self.context.vocabulary.index or '"' in letter
        ):
            raise self.fail(f"'{name}' is an input, so it cannot be defined", target)
        if name in self.lines or name in self.context.predicates:
            raise self.fail(f"'{name}' is already defined", target)
        self.lines[name] = line

    def declare_letters(self, statements: list[Node]) -> None:
        tokens = [statement.children[0] for statement in statements if statement.data == "letter"]
        for token in tokens:
            if not token.startswith("Q_") or _split(token)[0] == "Q_":
                raise self.context.source.error("expected ':=' and a definition", token.end_pos)
        if tokens and not self.context.vocabulary.declared:
            names = dict.fromkeys(unquote(_split(token)[0][2:]) for token in tokens)
            self.context.vocabulary = Vocabulary(tuple(names), letters=True, declared=True)

    def output(self, name: str, token: Token) -> str:
        """The line to read, which is a new one if the program names an input."""
        signal = self.signal(name, token)
        if not isinstance(signal, Ref):
            name = Namer([*self.lines, *self.context.predicates]).fresh("result")
            self.lines[name] = Line(name, signal)
        return name


def read_brasp(context: Context) -> Brasp:
    source, reader = context.source, _Reader(context)
    version = _FORMAT.match(source.text)
    if version and int(version[1]) > FORMAT_VERSION:
        raise source.error(
            f"this release reads format {FORMAT_VERSION} and older; upgrade logic2tf", version.start(1)
        )
    statements = parse_tree("brasp", source, context.body, _PHRASES, _end_lines).children
    outputs = [statement for statement in statements if statement.data == "output"]
    if len(outputs) == len(statements):
        raise source.error("expected a line such as 'P(i) := Q_a(i)'", len(source.text.rstrip()))
    if len(outputs) > 1:
        raise reader.fail("a program has one output line", outputs[1])
    reader.declare_letters(statements)
    for statement in statements:
        if statement.data != "output":
            token = statement.children[0]
            name = _split(token)[0]
            if statement.data == "letter":
                reader.signal(name, token)
            else:
                reader.define(statement)
    at = "last"
    if outputs:
        token, *position = outputs[0].children
        name, at = str(token), str(position[1]) if position else at
        if position and position[0] != "at":
            raise reader.fail("expected 'at'", position[0])
        if at not in READ_POSITIONS:
            raise reader.fail(f"expected first, last or every{did_you_mean(at, READ_POSITIONS)}", position[1])
    name = reader.output(name, token)
    vocabulary = context.vocabulary.using(reader.atoms)
    return Brasp(vocabulary, context.at or cast(At, at), tuple(reader.lines.values()), name)
