"""A message names an option as its caller spelt it."""

import pickle

import pytest

import logic2tf as lt

MISUSES = [
    (
        lambda: lt.check("a", max_length=0),
        "max_length= must be",
        ["check", "a", "--max-length", 0],
        "--max-length must",
    ),
    (
        lambda: lt.sat("a", from_="x"),
        "from_= must be one of",
        ["sat", "a", "--from", "x"],
        "--from must be one of",
    ),
    (
        lambda: lt.fix("a", "?", at="every"),
        "give at='first' or at='last'",
        ["fix", "a", "?", "--at", "every"],
        "give --at first or --at last",
    ),
    (
        lambda: lt.translate("re:(aa)+"),
        "periodic=True compiles",
        ["translate", "re:(aa)+"],
        "--periodic compiles",
    ),
]


@pytest.mark.parametrize(("call", "keyword", "argv", "flag"), MISUSES)
def test_python_gets_keywords_and_the_command_line_flags(cli, call, keyword, argv, flag):
    with pytest.raises(lt.Error, match=keyword) as caught:
        call()
    assert keyword in str(pickle.loads(pickle.dumps(caught.value)))
    _, out, err = cli(*argv)
    assert flag in out + err


def test_the_users_own_text_is_quoted_unchanged():
    with pytest.raises(lt.InputError, match="\n  a & --at first\n"):
        lt.parse("a & --at first", from_="ltl")
    with pytest.raises(lt.InputError, match="not '--mask future'"):
        lt.parse("a", at="--mask future")
