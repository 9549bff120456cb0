"""Running a lark grammar, with errors in the user's terms."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cache
from pathlib import Path
from threading import Lock
from typing import Any

from lark import Lark, TextSlice, Token, UnexpectedCharacters, UnexpectedToken

from logic2tf._budget import Meter
from logic2tf._errors import InputError, LimitReached, Source, shorten

MAX_NESTING = 100_000
_STACK_ENTRIES_PER_LEVEL = 4
_PUNCTUATION = {
    "$END": "the end", "LPAR": "'('", "RPAR": "')'", "LSQB": "'['", "RSQB": "']'", "LBRACE": "'{'",
    "RBRACE": "'}'", "COMMA": "','", "COLON": "':'", "SEMICOLON": "';'", "_DEFINE": "':='",
}  # fmt: skip

_BUILDING = Lock()

TokenFilter = Callable[[Iterator[Token]], Iterable[Token]]


class Node:
    """A parse tree. Unlike lark's, it hashes by identity, so deep trees can key a memo."""

    __slots__ = ("children", "data")

    def __init__(self, data: str, children: list[Any]) -> None:
        self.data = str(data)
        self.children = children


Tree = Node | Token


def offset_of(tree: Tree) -> int:
    """Where the first kept token of a tree stands."""
    pending = [tree]
    while pending:
        top = pending.pop()
        if isinstance(top, Token):
            return top.start_pos or 0
        pending += reversed(top.children)
    return 0


class TreeReader:
    """The base of whatever reads a parse tree, and points at parts of it in errors."""

    def __init__(self, source: Source) -> None:
        self.source = source

    def fail(self, cause: str, tree: Tree) -> InputError:
        return self.source.error(cause, offset_of(tree))

    def limit(self, cause: str, tree: Tree) -> LimitReached:
        return LimitReached(str(self.fail(cause, tree)))


@cache
def _grammar(name: str) -> Lark:
    package = Path(__file__).resolve().parents[1]
    # A wheel carries the grammars inside the package; a checkout has them beside it.
    folder = package / "_grammars" if (package / "_grammars").is_dir() else package.parent / "grammars"
    path = str(folder / f"{name}.lark")
    # lark builds each lexer on first use, and a thread that came in halfway would take keywords for names.
    # That goes for the lexer that reads grammars, too.
    with _BUILDING:
        grammar = Lark.open(path, parser="lalr", lexer="basic", tree_class=Node, maybe_placeholders=False)
        _ = grammar.parser.lexer.scanner
    return grammar


def _either(phrases: list[str]) -> str:
    return " or ".join(filter(None, [", ".join(phrases[:-1]), *phrases[-1:]]))


def parse_tree(
    grammar: str,
    source: Source,
    text: str | TextSlice[str],
    phrases: Mapping[str, str],
    adjust: TokenFilter | None = None,
) -> Node:
    """Parse `text`, which is a slice of the source, or all of it with anything read already blanked out.

    `phrases` says how to call each terminal in "expected ..."; an empty phrase leaves it out.
    `adjust` may rewrite the tokens on their way from the lexer to the parser.
    """
    parser = _grammar(grammar).parse_interactive(text)
    state, meter = parser.parser_state, Meter("parsing")
    tokens: Iterator[Token] = parser.lexer_thread.lex(state)  # type: ignore[no-untyped-call]
    end = 0 if isinstance(text, str) else text.start

    def unexpected(found: str, offset: int) -> InputError:
        accepted = _accepted(parser)
        names = {**_PUNCTUATION, **phrases}
        order = dict.fromkeys([*phrases, *_PUNCTUATION])
        wanted = list(dict.fromkeys(names[name] for name in order if name in accepted and names[name]))
        if "the end" in wanted:
            wanted.append(wanted.pop(wanted.index("the end")))
        return source.error(f"expected {_either(wanted)}, but found {found}", offset)

    try:
        for token in adjust(tokens) if adjust else tokens:
            meter.tick()
            state.feed_token(token)
            end = token.end_pos or end
            if len(state.state_stack) > MAX_NESTING * _STACK_ENTRIES_PER_LEVEL:
                raise LimitReached(
                    str(source.error(f"more than {MAX_NESTING:,} levels of nesting, which is the limit", end))
                )
        tree: Node = state.feed_token(Token("$END", "", end), is_end=True)
    except UnexpectedCharacters as error:
        found = "a quote that is not closed" if error.char == '"' else repr(error.char)
        raise unexpected(found, error.pos_in_stream or 0) from None
    except UnexpectedToken as error:
        blank = "the end" if error.token.type == "$END" else "the end of the line"
        found = f"'{shorten(str(error.token), 40)}'" if error.token.strip() else blank
        raise unexpected(found, error.token.start_pos or 0) from None
    return tree


def _accepted(parser: Any) -> set[str]:
    """The terminals that may come next. lark's own answer copies the parse so far, by recursion."""
    table = parser.parser_state.parse_conf
    accepted = set()
    for terminal in parser.choices():
        stack = list(parser.parser_state.state_stack)
        while (entry := table.states[stack[-1]].get(terminal)) is not None:
            action, argument = entry
            if action.name == "Shift":
                accepted.add(terminal)
                break
            del stack[len(stack) - len(argument.expansion) :]
            stack.append(table.states[stack[-1]][argument.origin.name][1])
            if terminal == "$END" and stack[-1] == table.end_state:
                accepted.add(terminal)
                break
    return accepted


def retyped(token: Token, kind: str, start: int = 0, end: int | None = None) -> Token:
    """Part of a token as a token of another kind."""
    text, offset = token[start:end], (token.start_pos or 0) + start
    return Token(kind, text, offset, token.line, end_pos=offset + len(text))
