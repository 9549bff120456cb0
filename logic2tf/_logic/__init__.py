"""LTL, first-order logic, regular expressions and automata, each with its defining semantics."""
