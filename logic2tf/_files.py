"""The one way in for text files, and the one way out for results."""

import codecs
import json
import os
import stat
import sys
import unicodedata
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from logic2tf._budget import Progress
from logic2tf._errors import InputError, LimitReached, Source, did_you_mean

MAX_SPEC_BYTES = 32 * 2**20
MAX_DATA_BYTES = 256 * 2**20

_MARKS = (codecs.BOM_UTF8, codecs.BOM_LE, codecs.BOM_BE, codecs.BOM_UTF32_LE, codecs.BOM_UTF32_BE)
_TYPOGRAPHY = str.maketrans(
    dict.fromkeys("\u00a0\u2002\u2003\u2007\u2009\u200a\u202f\u3000", " ")
    | dict.fromkeys("\u201c\u201d\u201e\u201f", '"')
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
    | dict.fromkeys("\u0085\u2028\u2029", "\n")
    | dict.fromkeys("\ufeff\u200b\u2060\u00ad\u200e\u200f", "")
)

_unfinished: set[Path] = set()


def tidy(text: str) -> str:
    """Undo what editors and word processors do to plain text."""
    if "\r" in text:
        text = text.replace("\r\r\n", "\n").replace("\r\n", "\n").replace("\r", "\n")
    text = text.rstrip("\x1a")
    if text.isascii():
        return text
    # Arguments that are not UTF-8 arrive with lone surrogates, which nothing can print.
    return unicodedata.normalize("NFC", text.translate(_TYPOGRAPHY)).encode(errors="replace").decode()


def _not_text(name: str) -> InputError:
    return InputError(f"{name} is not a text file in UTF-8, UTF-16 or Windows-1252")


def _expected_encoding(data: bytes) -> str:
    marked, start = json.detect_encoding(data), data[:4096]
    if marked in ("utf-8-sig", "utf-16", "utf-32"):
        return marked
    # UTF-16 without a mark must stay readable, and no library gets its byte order right if it starts with ∀.
    if 5 * start.count(0) > len(start):
        return "utf-16-le" if start[1::2].count(0) > start[::2].count(0) else "utf-16-be"
    return "utf-8"


def _text(data: bytes, name: str) -> str:
    encoding = _expected_encoding(data)
    if data in _MARKS or (data.isascii() and encoding == "utf-8"):
        return data.decode(encoding)  # importing the library would add a third to a small command's time
    from bs4.dammit import UnicodeDammit

    # Latin-1 takes any bytes, so it ends the list before the library starts guessing, and is refused.
    decoded = UnicodeDammit(data, user_encodings=[encoding, "windows-1252", "latin-1"])
    broken_wide = not encoding.startswith("utf-8") and len(decoded.tried_encodings) > 1
    if decoded.original_encoding == "latin-1" or broken_wide:
        raise _not_text(name)
    return decoded.unicode_markup or ""


def decode(data: bytes, name: str, tidied: bool = True) -> Source:
    text = _text(data, name)
    source = Source(tidy(text) if tidied else text, name)
    if "\0" in text:
        cause = "a NUL character, which no text file has; if this is UTF-16, save it with a byte-order mark"
        raise source.error(cause, source.text.index("\0"))
    return source


def too_large(name: str, limit: int) -> LimitReached:
    return LimitReached(f"{name} is larger than {limit // 2**20} MB, which is the limit")


def _next_chunk(stream: BufferedReader) -> bytes:
    """Whatever has arrived, or nothing at the end."""
    Progress.step = Progress.WAITING
    return stream.read1(2**18)


def _take(stream: BufferedReader, name: str, limit: int) -> bytes:
    data = bytearray()
    while chunk := _next_chunk(stream):
        data += chunk
        if len(data) > limit:
            raise too_large(name, limit)
    return bytes(data)


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
    """A file, or standard input for `-`, open for reading bytes."""
    try:
        if str(path) == "-":
            if sys.stdin is None:
                raise InputError("cannot read standard input: it is closed")
            stream = os.fdopen(os.dup(sys.stdin.fileno()), "rb")
        else:
            stream = path.open("rb")
    except FileNotFoundError:
        neighbours = os.listdir(path.parent) if os.access(path.parent, os.R_OK) else []
        raise InputError(f"no such file: {path}{did_you_mean(path.name, neighbours[:2000])}") from None
    except (OSError, ValueError) as error:
        raise InputError(f"cannot read {path}: {getattr(error, 'strerror', None) or error}") from None
    with stream:
        yield stream


def display_name(path: Path) -> str:
    return "standard input" if str(path) == "-" else str(path)


def read_source(path: Path, limit: int = MAX_SPEC_BYTES, tidied: bool = True) -> Source:
    """A file's text. A table is asked for untidied, since tidying could change where its cells end."""
    with opened(path) as stream:
        return decode(_take(stream, display_name(path), limit), display_name(path), tidied)


def stream_lines(path: Path) -> Iterator[Source]:
    """A file of any size in blocks of whole lines, each as soon as it has arrived."""
    name, pending, line = display_name(path), bytearray(), 1
    with opened(path) as stream:
        chunk = _next_chunk(stream)
        # In UTF-16 a line does not end at every newline byte, so it is turned into UTF-8 as it arrives.
        encoding = _expected_encoding(chunk)
        decoder = None if encoding.startswith("utf-8") else codecs.getincrementaldecoder(encoding)()
        while True:
            try:
                data = decoder.decode(chunk, final=not chunk).encode() if decoder else chunk
            except UnicodeError:
                raise _not_text(name) from None
            pending += data
            if len(pending) > MAX_DATA_BYTES:
                raise too_large(f"a line of {name}", MAX_DATA_BYTES)
            end = pending.rfind(b"\n", len(pending) - len(data)) + 1 if chunk else len(pending)
            if end:
                text = decode(bytes(pending[:end]), name).text
                del pending[:end]
                yield Source(text, name, line)
                line += text.count("\n")
            if not chunk:
                return
            chunk = _next_chunk(stream)


def _remove(path: Path) -> None:
    if path.is_dir():
        import shutil

        shutil.rmtree(path, ignore_errors=True)
    elif os.path.lexists(path):
        path.unlink()


def discard_unfinished() -> None:
    """Remove what `replacing` has begun, for a process that must exit without unwinding."""
    for path in list(_unfinished):
        _remove(path)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write a file or folder at. It takes the place of `target` only if the block succeeds."""
    final = Path(os.path.realpath(target))
    draft = final.with_name(f".logic2tf-{os.urandom(6).hex()}.tmp") if final.name else final / ".logic2tf.tmp"
    _unfinished.add(draft)
    try:
        yield draft
        if final.exists():
            draft.chmod(stat.S_IMODE(final.stat().st_mode))
        if draft.is_dir() and final.is_dir():
            # The folder may hold the user's own files, so only ours are replaced.
            for file in sorted(draft.iterdir()):
                file.replace(final / file.name)
        else:
            draft.replace(final)
    except OSError as error:
        raise InputError(f"cannot write {target}: {error.strerror or error}") from None
    finally:
        _remove(draft)
        _unfinished.discard(draft)


def write_text(target: Path, text: str) -> None:
    if os.path.exists(target) and not target.is_file() and not target.is_dir():
        try:  # a device or a pipe must be written to, not replaced
            target.write_text(text, encoding="utf-8")
        except OSError as error:
            raise InputError(f"cannot write {target}: {error.strerror}") from None
        return
    with replacing(target) as draft:
        draft.write_text(text, encoding="utf-8", newline="\n")
