"""Input as other tools and textbooks write it, each with its right result."""

import pytest

from tests.support import corpus


@pytest.mark.parametrize("case", corpus.MISREADS, ids=lambda case: case["kind"])
def test_misreads(case, cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in case.get("files", {}).items():
        (tmp_path / name).parent.mkdir(exist_ok=True)
        (tmp_path / name).write_bytes(text.encode())
    outcome = cli(*case["argv"])
    assert outcome.status in (case["exit"] if isinstance(case["exit"], list) else [case["exit"]]), outcome.err
    assert outcome.out.startswith(case.get("stdout_starts", ""))
    assert case.get("stderr_has", "") in outcome.err
    if "lines" in case:
        assert [line.split()[0] for line in outcome.out.splitlines()] == case["lines"]
