import re
import sys
from pathlib import Path

import pytest

import logic2tf as lt

EXAMPLES = Path(__file__).parents[2] / "examples"
NAME = "<script>"
FORMULA = f'G("{NAME}" -> F b)'
LETTERS = {"alphabet": [NAME, "b"]}
OBJECTS = {
    "formula": lambda: lt.parse(FORMULA),
    "sentence": lambda: lt.parse(f'exists x. Q_"{NAME}"(x)'),
    "regex": lambda: lt.parse(f're:"{NAME}"b*'),
    "automaton": lambda: lt.parse(f'0 1 "{NAME}"\n1\n'),
    "program": lambda: lt.translate(FORMULA),
    "trace": lambda: lt.translate(FORMULA).trace([[NAME]]),
    "equivalent": lambda: lt.check(FORMULA, max_length=3),
    "different": lambda: lt.check(FORMULA, "true", **LETTERS),
    "sat": lambda: lt.sat(f'F "{NAME}"', max_length=3),
    "classification": lambda: lt.classify(f're:("{NAME}""{NAME}")+'),
    "example": lambda: next(e for e in lt.sample(FORMULA, length=3, count=2, **LETTERS) if not e.label),
    "model": lambda: lt.transformer(FORMULA),
    "model's trace": lambda: lt.transformer(FORMULA).trace([[NAME]]),
    "urasp": lambda: lt.translate(FORMULA, to="urasp"),
    "urasp trace": lambda: lt.translate(FORMULA, to="urasp").trace([[NAME]]),
    "rasp": lambda: lt.parse(f'x = tokens == "{NAME}";', from_="rasp"),
    "architecture": lambda: lt.parse(f'x = count(tokens, "{NAME}");', from_="rasp").architecture(),
    "fixing": lambda: lt.fix(f'F "{NAME}"', f'? "{NAME}"', **LETTERS),
    "picture": lambda: lt.draw(FORMULA, [[NAME]]),
}


@pytest.mark.parametrize("kind", OBJECTS)
def test_each_object_has_a_rich_form_in_which_a_name_is_text(kind):
    subject = OBJECTS[kind]()
    bundle = subject._repr_mimebundle_()
    rich = bundle.get("image/svg+xml") or bundle["text/html"]
    assert bundle["text/plain"] == repr(subject)
    assert "&lt;script&gt;" in rich and NAME not in rich


def test_jupyter_finds_it():
    formatters = pytest.importorskip("IPython.core.formatters")
    data, _ = formatters.DisplayFormatter().format(lt.parse("F a"))
    assert r"\mathbf{F}\,a" in data["text/latex"] and "<b>F</b>" in data["text/html"]


def test_a_bounded_verdict_keeps_its_bound():
    assert "length 1 to 3" in OBJECTS["equivalent"]()._repr_mimebundle_()["text/html"]


def test_a_circuit_shows_its_size():
    circuit = lt.circuit(EXAMPLES / "palindromes.urasp", length=3)
    cells = re.findall(r">([\d,]+)</td>", circuit._repr_mimebundle_()["text/html"])
    assert cells[-2:] == [f"{circuit.size:,}", str(circuit.depth)]


def test_big_objects_are_bounded_and_say_so():
    program = lt.translate("X " * 1500 + "a", optimise=False)
    for subject in (program, program.trace("{a}{}")):
        bundle = subject._repr_mimebundle_()
        assert sum(map(len, bundle.values())) < 200_000 and all(
            "left out" in text for text in bundle.values()
        )
    wide = lt.parse(" & ".join(f"p{k}" for k in range(5000)))._repr_mimebundle_()
    assert sum(map(len, wide.values())) < 20_000 and "cut short" in wide["text/html"]


def test_the_explorer_follows_what_is_typed():
    pytest.importorskip("ipywidgets")
    explorer = lt.explore("G(a -> F b)", "ab", alphabet="ab")
    assert ">accepted<" in explorer.output.value
    explorer.word.value = "aba"
    assert ">rejected<" in explorer.output.value
    explorer.formula.value = "F(a &"
    assert "line 1, column 6" in explorer.output.value
    explorer.formula.value = "a U b"
    assert "note: " in explorer.output.value and "◀" in explorer.output.value
    explorer.optimise.value = False
    assert "a_until_b" in explorer.output.value
    explorer.mask.value = "future"
    assert "▶" in explorer.output.value and "◀" not in explorer.output.value
    explorer.word.value = "abc"
    assert "is not in the alphabet" in explorer.output.value and "▶" in explorer.output.value


def test_the_explorer_takes_objects():
    pytest.importorskip("ipywidgets")
    formula = lt.parse("F(req & odd)", alphabet=["req", "ack"], predicate={"odd": lambda i, n: i % 2})
    assert ">accepted<" in lt.explore(formula, ["ack", "req"]).output.value


def test_a_missing_extra_gives_the_line_that_installs_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "ipywidgets", None)
    with pytest.raises(lt.InputError, match=r"pip install '\.\[notebook\]'"):
        lt.explore()
