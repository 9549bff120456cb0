"""Regular expressions as textbooks write them."""

import itertools
import random
import re
import warnings

import pytest

import logic2tf as lt

WORDS = ["".join(word) for n in range(1, 5) for word in itertools.product("ab", repeat=n)]
UNION, BAR, STAR = "\N{UNION}", "\N{DIVIDES}", "\N{ASTERISK OPERATOR}"


def read(text, **options):
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        formula = lt.parse(text, from_="regex", **options)
    return formula, [str(note.message) for note in caught if "which is dropped" not in str(note.message)]


def expression(rng, depth, unions):
    """A textbook's spelling, and Python's."""
    if depth == 0:
        return rng.choice([("a", "a"), ("b", "b"), ("Σ", "."), ("∅", "(?!)"), ("ϵ", ""), ("λ", "")])
    (x, p), (y, q) = (expression(rng, rng.randrange(depth), unions) for _ in range(2))
    return rng.choice(
        [
            (f"({x}{rng.choice(unions)}{y})", f"(?:{p}|{q})"),
            (f"{x}{rng.choice(['', '·', ' · '])}{y}", p + q),
            (f"({x}){rng.choice(['*', STAR])}", f"(?:{p})*"),
        ]
    )


@pytest.mark.parametrize(("dialect", "unions"), [(None, [UNION, BAR]), ("textbook", ["+", " + ", UNION])])
def test_random_expressions_match_as_in_python_and_read_back(dialect, unions):
    rng = random.Random(1)
    for _ in range(100):
        text, pattern = expression(rng, 4, unions)
        formula, notes = read(text, alphabet="ab", dialect=dialect)
        again, _ = read(str(formula))
        assert notes == []
        for word in WORDS:
            assert formula.accepts(word) == again.accepts(word) == bool(re.fullmatch(pattern, word)), text


@pytest.mark.parametrize(
    ("text", "plain"),
    [
        ("Σ*a ∩ ¬(aΣ*)", "b.*a"),
        ("a* + b", "a*|b"),
        ("(a+b)⁺∘a", "[ab]+a"),
        ("(Λ+a)b", "a?b"),
        ("(a+b)+", ".+"),
    ],
)
def test_the_textbook_dialect(text, plain):
    formula, _ = read(text, alphabet="ab", dialect="textbook")
    assert lt.check(read(str(formula))[0], read(plain, alphabet="ab")[0], all_lengths=True)


@pytest.mark.parametrize("symbol", ["∅", UNION, "∩", "Σ", "ϵ", "ε", "λ", "·", BAR, STAR])
def test_a_declared_or_quoted_symbol_is_a_letter(symbol):
    for formula, notes in read(f"a{symbol}a", alphabet=["a", symbol]), read(f'a"{symbol}"a'):
        assert formula.accepts(["a", symbol, "a"]) and not formula.accepts("aa") and notes == []


@pytest.mark.parametrize("text", ['"Σ"Σa', '"ε"εa', '"·"a·a', '"ab"ab', '"ab"[ab]', f'"{STAR}"a{STAR}'])
def test_the_printed_alphabet_changes_no_reading(text):
    formula, _ = read(text)
    assert lt.check(formula, read(str(formula))[0], all_lengths=True)


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ("(x + yy)*z", "dialect='textbook'"),
        ("x+~y", "dialect='textbook'"),
        ("x⁺y", "dialect='textbook'"),
        ("x U y", "'U' is read as a letter"),
        ("x²", "'²' is read as a letter"),
        ("x\N{SET MINUS}y", "is read as a letter"),
        ("[x,y]", "',' is read as a letter"),
        ('["x"-"z"]', "'-' is read as a letter"),
        ("(x|eps)y", "each character of 'eps'"),
        ("x*#y*", "starts a comment"),
    ],
)
def test_a_doubtful_reading_gets_one_note(text, said):
    (note,) = read(text)[1]
    assert said in note


@pytest.mark.parametrize(
    "text", ["a+b+", "(a+b)+", "a+b|c", f"a+b {UNION} c", "[a-c-]", "ab # c", "ab∩ ab", "a\\+b"]
)
def test_a_clear_expression_gets_none(text):
    assert read(text)[1] == []


def test_a_union_after_a_star_names_the_dialect():
    with pytest.raises(lt.InputError, match="dialect='textbook'"):
        read("a* + b")


@pytest.mark.parametrize("text", [f"a{UNION}", "·a", "a··b", f"{STAR}a", "+a"])
def test_an_operator_needs_its_operands(text):
    with pytest.raises(lt.InputError, match="column"):
        read(text, dialect="textbook")
