"""Files as format 1 has them. They must open in every later release, so never rewrite these texts."""

import pytest

import logic2tf as lt

FILES = {
    "program.brasp": """# logic2tf B-RASP, format 1: depth 1, 1 head
# verified with z3: equivalent on all words of length 1 to 8 over the alphabet {a, "("} (longer words not checked)
alphabet a "("
predicate even := i % 2 == 0
seen(i) := rightmost [j<=i, Q_"("(j) & even(j)] 1 : 0  # O("(" & even)
output seen at last
""",
    "formula.ltl": 'alphabet a "("\npredicate even := i % 2 == 0\nat first\n'
    'let s1 := "(" & even\ns1 | X[!](true U[>=] s1)\n',
    "formula.fo": 'alphabet a "("\npredicate even := i % 2 == 0\nlet s1(x) := Q_"("(x) & even(x)\nexists x. s1(x)\n',
    "expression.re": 'alphabet a "("\n(..)* \\( .*\n',
    "automaton.att": "0\t1\ta\ta\n0\t2\t(\t(\n1\t0\ta\ta\n1\t0\t(\t(\n2\t2\ta\ta\n2\t2\t(\t(\n2\n",
}


@pytest.mark.parametrize("name", FILES)
def test_format_1(name, tmp_path):
    (tmp_path / name).write_text(FILES[name])
    loaded = lt.load(tmp_path / name)
    assert [loaded.accepts(word) for word in ("(", "a(", "aa(a", "a(a(")] == [True, False, True, False]
