"""Telling what kind of specification a text or file is, and handing it to its reader."""

import re
from dataclasses import replace
from importlib import import_module
from pathlib import Path

from logic2tf._base.errors import InputError, Source, require_choice
from logic2tf._base.files import MAX_SPEC_BYTES, read_source, tidy, too_large
from logic2tf._base.spec import Spec
from logic2tf._base.vocabulary import QUOTED
from logic2tf._parsing.header import Options, blank_headers, read_header
from logic2tf._parsing.ltl_words import applies_a_name

KINDS = ("ltl", "fo", "mona", "brasp", "regex", "att", "urasp", "rasp")
"""Each has a module here with a function `read_<kind>(context)`, loaded on first use."""

EXTENSIONS = {
    ".ltl": "ltl", ".ltlf": "ltl", ".pltl": "ltl", ".fo": "fo", ".mona": "mona", ".brasp": "brasp", ".re": "regex",
    ".att": "att", ".urasp": "urasp", ".rasp": "rasp", ".safetensors": "safetensors", ".txt": None,
}  # fmt: skip
_KIND_SYNONYMS = {"re": "regex", "dfa": "att"}
_REGEX_PREFIX = re.compile(r"^[ \t]*re:(?!=)", re.MULTILINE)
_LTL_SYMBOLS = re.compile(r"<?--?>|<?=>|<>|\[[<>]=?\]|\[[≤≥]\]|:=")


def names_a_file(text: str) -> bool:
    if text == "-":
        return True
    if "\n" in text or not text.lower().endswith(tuple(EXTENSIONS)):
        return False
    return not text.startswith("re:") or Path(text).is_file()


def kind_of_file(path: Path) -> str | None:
    return EXTENSIONS.get("." + path.name.lower().rpartition(".")[2])


def detect(text: str) -> str:
    """The kind of a text. What seems LTL may still be first-order, depending on the names declared."""
    if re.match(r"(?:\s|#.*|/\*[\s\S]*?\*/)*+(?:m2l-str|m2l-tree|ws1s|ws2s)\s*;", text):
        return "mona"
    if marked := re.match(r"\s*# logic2tf (U?RASP)", text):
        return marked[1].lower()
    code = re.sub(rf"{QUOTED}|#.*", lambda match: "q" if match[0][0] == '"' else "", blank_headers(text))
    if code.lstrip().startswith("re:"):
        return "regex"
    if re.match(r"\s*+[0-9]+[ \t]+[0-9]+[ \t]+\S", code):
        return "att"
    if re.search(r"^[ \t]*+init[ \t]++\w++[ \t]*+\(i\)", code, re.MULTILINE):
        return "urasp"
    if re.search(r"^[ \t]*+[\w?]++[ \t]*\([ \t]*i[ \t]*\)[ \t]*(?::=|≔)", code, re.MULTILINE):
        return "brasp"
    code = _LTL_SYMBOLS.sub(" ; ", code)
    if re.search(r"[<>=≤≥≠∃∀]|(?<![\w-])(?:exists|forall)(?![\w-])", code):
        return "fo"
    return "ltl"


def parse_source(source: Source, options: Options, kind: str | None = None) -> Spec:
    named = bool(kind)
    kind = _KIND_SYNONYMS.get(kind or "", kind) or detect(source.text)
    require_choice("--from", kind, KINDS)
    # In RASP, `alphabet = ...` is an ordinary assignment, so its files have no header lines.
    context = (
        replace(read_header(Source(""), options), source=source, body=source.text)
        if kind == "rasp"
        else read_header(source, options)
    )
    if kind == "ltl" and not named and applies_a_name(context):
        kind = "fo"
    if kind == "regex":
        context.body = _REGEX_PREFIX.sub(lambda match: " " * len(match[0]), context.body, count=1)
    spec: Spec = getattr(import_module(f"logic2tf._parsing.{kind}"), f"read_{kind}")(context)
    return spec


def parse_text(text: str, options: Options, kind: str | None = None) -> Spec:
    if len(text) > MAX_SPEC_BYTES:
        raise too_large("the text", MAX_SPEC_BYTES)
    return parse_source(Source(tidy(text)), options, kind)


def parse_file(path: Path, options: Options, kind: str | None = None) -> Spec:
    if kind is None and kind_of_file(path) == "safetensors":
        raise InputError(f"{path} holds weights, which can only be run; use the formula or program here")
    source = read_source(path)
    if (
        path.suffix.lower() == ".ltlf"
        and options.dialect is None
        and not re.search(r"^\s*dialect\s", source.text, re.MULTILINE)
    ):
        options = replace(options, dialect="ltlf")
    return parse_source(source, options, kind or kind_of_file(path))
