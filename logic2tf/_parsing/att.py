"""Reading automata in AT&T format: `from to symbol [symbol] [weight]`, or a lone accepting state."""

import re
from collections import defaultdict
from typing import NamedTuple

from logic2tf._budget import Meter
from logic2tf._errors import note, shorten
from logic2tf._logic.automaton import EPSILON_SYMBOLS, OTHER_SYMBOLS, Automaton, Edge
from logic2tf._parsing.header import Context
from logic2tf._parsing.macros import Notes
from logic2tf._parsing.regex import DROPS_EMPTY_WORD, require_language
from logic2tf._words.vocabulary import QUOTED, unquote

_NAME = rf"(?:{QUOTED}|\w+)"
_GUARD = re.compile(rf"\[(?:!?{_NAME}(?:&!?{_NAME})*)?\]")
_FIELD = re.compile(rf"{_GUARD.pattern}(?!\S)|{QUOTED}(?!\S)|\S+")
_WEIGHT = re.compile(r"[-+]?(?:[0-9]*\.?[0-9]+(?:[eE][-+]?[0-9]+)?|Infinity|inf)")
_TABBED_ARC = re.compile(
    rf"([0-9]+)\t([0-9]+)\t([^\t]*|\t(?=\t\t$))(?:\t([^\t]*|\t))?(?:\t({_WEIGHT.pattern}))?"
)
_NEVER = ("Infinity", "inf", "+Infinity", "+inf")
_HFST_ESCAPES = {"@_SPACE_@": " ", "@_TAB_@": "\t", "@_COLON_@": ":"}
# Labels that mean something else in some tools, with what that is.
_DOUBTFUL = {
    r"(?i)<?eps(ilon)?>?|lambda|[ϵλΛ]": "the empty word is <eps>",
    r"@[PNRDCUE]\..+@": "flag diacritics are not obeyed, so eliminate them first",
    r"@_\w+_@|<(phi|rho|sigma)>|Σ": f"any other letter is {OTHER_SYMBOLS[0]}",
    r"\w+([,|:/]\w+)+": "an arc has one letter",
    r"\[.+\]|!\w+|!?\w+(&!?\w+)+": "a guard is written as [p&!q]",
}
_MAX_CLOSURE_WORK = 5_000_000


class _Field(NamedTuple):
    text: str
    offset: int


def _fields(line: re.Match[str]) -> list[_Field]:
    # Tools separate with single tabs, so their labels may be empty or hold spaces and quotes.
    if arc := _TABBED_ARC.fullmatch(line.string, *line.span()):
        label, second, weight = arc[3], arc[4], arc[5]
        if not label.strip() or label == second or (second == "" and weight):
            return [_Field(arc[k], arc.start(k)) for k in range(1, 6) if arc[k] is not None]
    fields = [_Field(found[0], found.start()) for found in _FIELD.finditer(line.string, *line.span())]
    # `#` is a common symbol, so it opens a comment only where no symbol can stand.
    symbols = (2, 3) if len(fields) > 3 and fields[2].text == fields[3].text else (2,)
    comments = (k for k, field in enumerate(fields) if field.text.startswith("#") and k not in symbols)
    return fields[: next(comments, None)]


def _has_one_label(fields: list[_Field]) -> bool:
    """Whether this line shows that the file gives each symbol once, so that a fourth field is a weight."""
    if len(fields) != 4:
        return len(fields) == 3
    last = fields[3].text
    return last != fields[2].text and not last.isdigit() and bool(_WEIGHT.fullmatch(last))


class _AttReader:
    def __init__(self, context: Context, one_label: bool) -> None:
        self.context, self.source, self.one_label = context, context.source, one_label
        self.notes = Notes()
        self.states: dict[str, int] = {}
        self.edges: list[Edge] = []
        self.others: list[tuple[int, int]] = []
        """The arcs for any letter that the file does not name."""
        self.silent: dict[int, list[int]] = defaultdict(list)
        self.accepting: set[int] = set()
        self.names: set[str] = set()
        self.labels: set[str] = set()
        self.letters: bool | None = None

    def state(self, field: _Field) -> int:
        if not re.fullmatch("[0-9]+", field.text):
            hint = "; a file holds one automaton" if field.text == "--" else ""
            cause = f"expected a state's number, but found '{field.text[:40]}'{hint}"
            raise self.source.error(cause, field.offset)
        return self.states.setdefault(field.text.lstrip("0"), len(self.states))

    def require_one_kind(self, symbol: _Field, guarded: bool) -> None:
        if self.letters == guarded:
            raise self.source.error("letters and guards such as [p&!q] cannot be mixed", symbol.offset)
        self.letters = not guarded

    def name(self, text: str, offset: int) -> str:
        if re.fullmatch(QUOTED, text):
            text = unquote(text)
        elif text not in self.context.vocabulary.index:
            for escape, char in _HFST_ESCAPES.items():
                text = text.replace(escape, char)
        self.context.require_known(text, offset)
        self.names.add(text)
        return text

    def edge(self, source: int, target: int, symbol: _Field) -> Edge:
        guarded = bool(_GUARD.fullmatch(symbol.text))
        self.require_one_kind(symbol, guarded)
        literals = re.findall(rf"(!?)({_NAME})", symbol.text) if guarded else [("", symbol.text)]
        names = [(sign, self.name(name, symbol.offset)) for sign, name in literals]
        present, absent = (tuple(name for sign, name in names if sign == wanted) for wanted in ("", "!"))
        return Edge(source, target, present, absent)

    def final(self, state: _Field, weight: _Field | None = None) -> None:
        number = self.state(state)
        if weight is not None:
            tabbed = self.context.body[state.offset + len(state.text) : weight.offset] == "\t"
            # Typed by hand, `0 1` is more likely an arc that lacks its symbol.
            if not _WEIGHT.fullmatch(weight.text) or (
                re.fullmatch("0*[1-9][0-9]*", weight.text) and not tabbed
            ):
                cause = "expected a symbol after the two states, or a tab between a state and its weight"
                raise self.source.error(cause, weight.offset + len(weight.text))
        if weight is None or weight.text not in _NEVER:
            self.accepting.add(number)

    def weight(self, symbol: _Field, rest: list[_Field]) -> str:
        """The weight in the fields that follow an arc's symbol."""
        repeated = bool(rest) and rest[0].text == symbol.text
        rest = rest[1:] if repeated else rest
        if not rest:
            return "0"
        # Unless another line has one label, an integer in the fourth field may be an output symbol.
        unsure = not repeated and not self.one_label and rest[0].text.isdigit()
        if len(rest) > 1 or not _WEIGHT.fullmatch(rest[0].text) or (unsure and symbol.text.isdigit()):
            cause = "expected the same symbol again, or a weight: this must be an acceptor, not a transducer"
            hint = "; if this is a weight, print both labels (fstprint without --acceptor)" if unsure else ""
            raise self.source.error(cause + hint if len(rest) == 1 else cause, rest[0].offset)
        if unsure:
            pair = shorten(f"{symbol.text} {rest[0].text}")
            self.notes.once("weight", f"in '{pair}' the number is read as a weight, not as an output symbol")
        return rest[0].text

    def arc(self, fields: list[_Field]) -> None:
        source, target, symbol = self.state(fields[0]), self.state(fields[1]), fields[2]
        kept = self.weight(symbol, fields[3:]) not in _NEVER
        if not symbol.text or symbol.text in EPSILON_SYMBOLS:
            self.silent[source] += [target] if kept else []
        elif symbol.text in OTHER_SYMBOLS and symbol.text not in self.context.vocabulary.index:
            self.require_one_kind(symbol, guarded=False)
            self.others += [(source, target)] if kept else []
        else:
            self.labels.add(symbol.text)
            edge = self.edge(source, target, symbol)  # a dropped arc still names its letter
            self.edges += [edge] if kept else []

    def add_other_letters(self) -> None:
        vocabulary, named = self.context.vocabulary, tuple(sorted(self.names))
        if vocabulary.declared:
            rest = [name for name in vocabulary.names if name not in self.names]
            Meter("listing the other letters", _MAX_CLOSURE_WORK).tick(len(rest) * len(self.others))
            self.edges += [Edge(source, target, (name,)) for source, target in self.others for name in rest]
            which = f"here {shorten(', '.join(rest)) or 'none'}"
        else:
            # These stay open, since a comparison adds the letters of the other side.
            self.edges += [Edge(source, target, (), named) for source, target in self.others]
            which = "declare those with --alphabet"
        # foma and HFST know letters that are on no arc, but do not write them.
        note(f"{OTHER_SYMBOLS[0]} is read as any letter that is on no arc of the file; {which}")

    def doubt_labels(self) -> None:
        if self.context.vocabulary.declared or not self.letters:
            return
        if "0" in self.labels and all(label.isdigit() for label in self.labels):
            note(
                "the label 0 is read as a letter, though OpenFst means the empty word by it; "
                "write <eps> for that, or declare the letters with --alphabet"
            )
        for pattern, advice in _DOUBTFUL.items():
            if label := min(filter(re.compile(pattern).fullmatch, self.labels), default=None):
                note(f"the label '{shorten(label)}' is read as one letter; {advice}")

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
    meter, lines = Meter("parsing"), []
    for line in re.finditer(r"^[ \t]*[^\s#].*", context.body, re.MULTILINE):
        meter.tick()
        lines.append(_fields(line))
    reader = _AttReader(context, any(map(_has_one_label, lines)))
    for fields in lines:
        meter.tick()
        if len(fields) <= 2:
            reader.final(*fields)
        else:
            reader.arc(fields)
    if not reader.states:
        raise context.source.error("expected a line such as '0 1 a a'", len(context.body.rstrip()))
    reader.doubt_labels()
    if reader.others:
        reader.add_other_letters()
    reader.remove_silent_edges()
    if 0 in reader.accepting:
        note(f"the automaton {DROPS_EMPTY_WORD}")
    vocabulary = context.vocabulary.using(sorted(reader.names), letters=reader.letters is not False)
    if reader.letters and not vocabulary.letters:
        raise context.source.error(
            "this automaton is over letters, so --props does not apply; use --alphabet", 0
        )
    return Automaton(vocabulary, "last", len(reader.states), tuple(reader.edges), frozenset(reader.accepting))
