"""Bytes become the text that was saved, or an error; never other text."""

import codecs

import pytest

from logic2tf._errors import InputError
from logic2tf._files import read_source, stream_lines, tidy

READERS = [lambda path: read_source(path).text, lambda path: "".join(s.text for s in stream_lines(path))]
MARKED = ["utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be"]


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("text", ["", "a", "∀x ∃y. é(x)\n", "# é\n上\u0a0a\n" * 3])
@pytest.mark.parametrize("encoding", MARKED)
def test_a_byte_order_mark_settles_the_encoding(read, text, encoding, tmp_path, caplog):
    (tmp_path / "file").write_bytes(("\ufeff" + text).encode(encoding))
    assert read(tmp_path / "file") == text
    assert not caplog.records


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("text", ["", "a", "é €\nab\n", '<?xml encoding="koi8-r"?>é'])
@pytest.mark.parametrize("encoding", ["utf-8", "cp1252", "utf-16-le", "utf-16-be"])
def test_files_without_a_mark(read, text, encoding, tmp_path):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read(tmp_path / "file") == text


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize("text", ["∀x. a(x)", "□ a", "“a” U b"])
@pytest.mark.parametrize("encoding", ["utf-16-le", "utf-16-be"])
def test_utf_16_without_a_mark_may_start_with_a_symbol(read, text, encoding, tmp_path):
    (tmp_path / "file").write_bytes(text.encode(encoding))
    assert read(tmp_path / "file") == tidy(text)


@pytest.mark.parametrize("read", READERS)
@pytest.mark.parametrize(
    "data",
    [
        b"a\0bcdefg",
        b"a \x81",
        codecs.BOM_UTF16_BE + b"\x00a\xd8\x00\x00b",
        "上下".encode("utf-16")[:-1],
    ],
)
def test_doubtful_bytes_are_refused(read, data, tmp_path, caplog):
    (tmp_path / "file").write_bytes(data)
    with pytest.raises(InputError, match="text file"):
        read(tmp_path / "file")
    assert not caplog.records
