"""Automata as foma, HFST and OpenFst write them."""

import itertools
import random
import re
import shutil
import subprocess
import warnings

import pytest

import logic2tf as lt

pytestmark = pytest.mark.filterwarnings("ignore::logic2tf.Note")
OTHER = "@_IDENTITY_SYMBOL_@\t@_IDENTITY_SYMBOL_@"
WORDS = ["".join(word) for n in range(1, 5) for word in itertools.product("abc", repeat=n)]


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"needs {programs[0]}")


def tool(*command, given=b""):
    return subprocess.run(command, input=given, capture_output=True, check=True, timeout=60).stdout


def read(text, **options):
    return lt.parse(text, from_="att", **options)


def notes(text, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        read(text, **options)
    return "\n".join(str(note.message) for note in caught)


def test_other_letters_include_those_of_a_comparison():
    automaton = read(f"0\t1\tx\tx\n0\t2\t{OTHER}\n2\t2\t@_UNKNOWN_SYMBOL_@\t@_UNKNOWN_SYMBOL_@\n2\n")
    for all_lengths in (False, True):
        assert lt.check(automaton, "re:(y|z)+", all_lengths=all_lengths)
    assert lt.check(lt.parse(str(automaton), from_="att", alphabet="xyz"), "re:[yz]+", all_lengths=True)
    assert "other" in lt.draw(automaton).svg


def test_a_removed_arc_still_names_its_letter():
    automaton = read(f"0\t1\t{OTHER}\n0\t1\tx\tx\tInfinity\n1\n")
    assert lt.check(read(str(automaton), alphabet="xy"), "re:y", all_lengths=True)


@pytest.mark.parametrize(
    ("arc", "letters"),
    [
        ("1\t2\t", []),
        ("1\t2\t\t", []),
        ("1\t2\t\t0.5", []),
        ("1\t2\t \t ", [" "]),
        ("1\t2\t\t\t\t", ["\t"]),
        ('1\t2\t"\t"', ['"']),
        ("1\t2\tx y\tx y\t1e+10", ["x y"]),
        ("1\t2\t@_SPACE_@\t@_SPACE_@\t0.000000", [" "]),
        ("1\t2\ty\t", ["y"]),
        ("1\t2\ty\t\t# a comment", ["y"]),
        ("1\t2\t7\t3", ["7"]),
    ],
)
def test_labels(arc, letters):
    automaton = read(f"0\t1\tx\n{arc}\n2\t3\n")
    assert automaton.alphabet == tuple(sorted({"x", *letters}))
    assert automaton.accepts(["x", *letters]) and read(str(automaton)).accepts(["x", *letters])


@pytest.mark.parametrize(
    "arc", ["0\t1\tx\ty", "0\t1\t\tx\t0.0", "0\t1\tx\t\t0.0", "0\t1\t1\t2", "0\t1\tx\t@0@"]
)
def test_a_transducer_is_refused(arc):
    with pytest.raises(lt.InputError, match="not a transducer"):
        read(f"{arc}\n1\n")


@pytest.mark.parametrize("label", ["0", "eps", "λ", "@P.CASE.NOM@", "<rho>", "x,y", "x:y", "[p|q]", "!p"])
def test_a_doubtful_label_gets_a_note_unless_it_is_declared(label):
    text = f"0 1 {label}\n1 2 1\n2\n"
    assert label in notes(text)
    assert notes(text, alphabet=[label, "1"]) == ""


def test_a_verified_automaton_gets_no_note(cli):
    assert "note" not in cli("translate", "re:0+1+", "--to", "dfa", "--verify", 4).err


def expression(rng, depth):
    """foma's and HFST's spelling, and Python's."""
    if depth == 0:
        return rng.choice([("a", "a"), ("b", "b"), ("?", "."), ("0", "")])
    (x, p), (y, q) = (expression(rng, rng.randrange(depth)) for _ in range(2))
    return rng.choice([(f"[{x} | {y}]", f"(?:{p}|{q})"), (f"{x} {y}", p + q), (f"[{x}]*", f"(?:{p})*")])


def foma(text):
    return tool("foma", "-q", "-e", f"regex {text};", "-e", "write att", "-s")


def hfst(text):
    return tool("hfst-fst2txt", given=tool("hfst-regexp2fst", given=f"{text}\n".encode()))


@pytest.mark.parametrize(
    "write",
    [
        pytest.param(foma, marks=needs("foma")),
        pytest.param(hfst, marks=needs("hfst-regexp2fst", "hfst-fst2txt")),
    ],
)
def test_what_foma_and_hfst_write(write):
    rng = random.Random(2)
    for _ in range(25):
        text, pattern = expression(rng, 4)
        automaton = read(write(text).decode(), alphabet="abc")
        assert list(filter(automaton.accepts, WORDS)) == list(filter(re.compile(pattern).fullmatch, WORDS)), (
            text
        )
    assert read(write('a " " %" %# "+Pl"').decode()).accepts(["a", " ", '"', "#", "+Pl"])


@needs("fstcompile", "fstprint")
@pytest.mark.parametrize("flags", [[], ["--acceptor"], ["--show_weight_one"]])
def test_what_openfst_writes(flags, tmp_path):
    symbols = tmp_path / "symbols"
    symbols.write_text("<eps> 0\na 1\nb 2\nc 3\n")
    tables = [f"--isymbols={symbols}", f"--osymbols={symbols}"]
    rng, weights = random.Random(3), ["0", "2", "-3", "0.1", "1e-7", "1e20", "Infinity"]
    for _ in range(10):
        labels = ["a", *rng.choices(["a", "b", "c", "<eps>"], k=7)]
        arcs = [
            (k and rng.randrange(3), rng.randrange(3), x, rng.choice(weights)) for k, x in enumerate(labels)
        ]
        finals = {state: rng.choice(weights) for state in range(3)}
        source = [f"{p} {q} {x} {x} {w}\n" for p, q, x, w in arcs] + [f"{q} {w}\n" for q, w in finals.items()]
        compiled = tool("fstcompile", *tables, given="".join(source).encode())
        printed = read(tool("fstprint", *tables, *flags, given=compiled).decode(), alphabet="abc")
        plain = ["0 Infinity", *(f"{p} {q} {x}" for p, q, x, w in arcs if w != "Infinity")]
        plain += [str(q) for q, w in finals.items() if w != "Infinity"]
        assert lt.check(printed, read("\n".join(plain), alphabet="abc"), all_lengths=True)
        assert tool("fstcompile", *tables, given=str(printed).encode())
