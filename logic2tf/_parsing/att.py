"""Reading automata in AT&T format: `from to symbol [symbol] [weight]`, or a lone accepting state."""

import re
from collections import defaultdict

from logic2tf._base.budget import Meter
from logic2tf._base.errors import note
from logic2tf._base.vocabulary import QUOTED, unquote
from logic2tf._logic.automaton import EPSILON_SYMBOLS, Automaton, Edge
from logic2tf._parsing.header import Context
from logic2tf._parsing.regex import DROPS_EMPTY_WORD, require_language

_NAME = rf"(?:{QUOTED}|\w+)"
_GUARD = re.compile(rf"\[(?:!?{_NAME}(?:&!?{_NAME})*)?\]")
_FIELD = re.compile(rf"{_GUARD.pattern}(?!\S)|{QUOTED}(?!\S)|\S+")
_WEIGHT = re.compile(r"[-+]?[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?")
_NOT_FINAL = ("Infinity", "inf")
_MAX_CLOSURE_WORK = 5_000_000


class _Reader:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.states: dict[str, int] = {}
        self.edges: list[Edge] = []
        self.silent: dict[int, list[int]] = defaultdict(list)
        self.accepting: set[int] = set()
        self.letters: bool | None = None

    def state(self, field: re.Match[str]) -> int:
        if not re.fullmatch("[0-9]+", field[0]):
            raise self.context.source.error(
                f"expected a state's number, but found '{field[0][:40]}'", field.start()
            )
        return self.states.setdefault(field[0].lstrip("0"), len(self.states))

    def edge(self, source: int, target: int, symbol: re.Match[str]) -> Edge:
        guarded = bool(_GUARD.fullmatch(symbol[0]))
        if self.letters == guarded:
            raise self.context.source.error(
                "letters and guards such as [p&!q] cannot be mixed", symbol.start()
            )
        self.letters = not guarded
        literals = re.findall(rf"(!?)({_NAME})", symbol[0]) if guarded else [("", symbol[0])]
        names = [(sign, unquote(name) if re.fullmatch(QUOTED, name) else name) for sign, name in literals]
        for _, name in names:
            self.context.require_known(name, symbol.start())
        present, absent = (tuple(name for sign, name in names if sign == wanted) for wanted in ("", "!"))
        return Edge(source, target, present, absent)

    def line(self, fields: list[re.Match[str]]) -> None:
        fail, source = self.context.source.error, self.state(fields[0])
        if len(fields) <= 2:
            if (
                len(fields) == 2
                and fields[1][0] not in _NOT_FINAL
                and not re.fullmatch(r"-?0+|-?[0-9]*\.[0-9]+", fields[1][0])
            ):
                raise fail("expected a symbol after the two states", fields[1].end())
            if fields[-1][0] not in _NOT_FINAL:
                self.accepting.add(source)
            return
        target, (symbol, *rest) = self.state(fields[1]), fields[2:]
        if rest and rest[0][0] == symbol[0]:
            rest = rest[1:]
        # After a numeric symbol, a different integer is an output symbol rather than a weight.
        if rest and (
            len(rest) > 1
            or not _WEIGHT.fullmatch(rest[0][0])
            or (len(fields) == 4 and (symbol[0] + rest[0][0]).isdigit())
        ):
            raise fail(
                "expected the same symbol again, or a weight: this must be an acceptor, not a transducer",
                rest[0].start(),
            )
        if symbol[0] in EPSILON_SYMBOLS:
            self.silent[source].append(target)
        else:
            self.edges.append(self.edge(source, target, symbol))

    def remove_silent_edges(self) -> None:
        meter = Meter("removing empty transitions", _MAX_CLOSURE_WORK)
        leaving = defaultdict(list)
        for edge in self.edges:
            leaving[edge.source].append(edge)
        for start in list(self.silent):
            closure, seen = [start], {start}
            for state in closure:
                fresh = [target for target in dict.fromkeys(self.silent.get(state, ())) if target not in seen]
                closure += fresh
                seen.update(fresh)
                meter.tick(1 + len(fresh) + len(leaving[state]))
                if state != start:
                    self.edges += [edge._replace(source=start) for edge in leaving[state]]
            if not self.accepting.isdisjoint(closure):
                self.accepting.add(start)


def read_att(context: Context) -> Automaton:
    require_language(context, "an automaton")
    reader, meter = _Reader(context), Meter("parsing")
    for line in re.finditer(r"^[ \t]*[^\s#].*", context.body, re.MULTILINE):
        meter.tick()
        fields = list(_FIELD.finditer(context.body, *line.span()))
        # `#` is a common symbol, so it opens a comment only where no symbol can stand.
        symbols = (2, 3) if len(fields) > 3 and fields[2][0] == fields[3][0] else (2,)
        comments = (k for k, field in enumerate(fields) if field[0].startswith("#") and k not in symbols)
        reader.line(fields[: next(comments, None)])
    if not reader.states:
        raise context.source.error("expected a line such as '0 1 a a'", len(context.body.rstrip()))
    reader.remove_silent_edges()
    if 0 in reader.accepting:
        note(f"the automaton {DROPS_EMPTY_WORD}")
    names = sorted({name for edge in reader.edges for name in edge.present + edge.absent})
    vocabulary = context.vocabulary.using(names, letters=reader.letters is not False)
    if reader.letters and not vocabulary.letters:
        raise context.source.error(
            "this automaton is over letters, so --props does not apply; use --alphabet", 0
        )
    return Automaton(vocabulary, "last", len(reader.states), tuple(reader.edges), frozenset(reader.accepting))
