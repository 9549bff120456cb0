"""Random counting formulas and C-RASP programs, as text."""

from tests.support import generate

COMPARISONS = ["<", "<=", "=", "!=", ">=", ">"]
SPANS = [*["j<=i"] * 5, "j<i", "j<=i-2", "i-2<=j<=i", "i-3<=j<=i-1", "i-2<j<i"]
WINDOWS = [*[""] * 5, "[0,2]", "[1,3]", "[1,1]", "[2,inf]"]


def _number(rng, leaf, size, condition=None):
    """`leaf` makes a count. `condition` makes a truth value, and brings in min, max and if."""
    if size == 0:
        return leaf() if rng.random() < 0.8 else str(rng.randint(-1, 3))
    left = rng.randrange(size)
    x, y = _number(rng, leaf, left, condition), _number(rng, leaf, size - 1 - left, condition)
    forms = [f"({x} + {y})", f"({x} - {y})", f"({rng.randint(-2, 3)} * {x})", f"({x} * 2 + {y})", f"-{x}"]
    if condition:
        forms += [f"min({x}, {y})", f"max({x}, {y})", f"({x} if {condition()} else {y})"]
    return rng.choice(forms)


def _inequality(rng, leaf, condition=None):
    return f"{leaf()} {rng.choice(COMPARISONS)} {_number(rng, leaf, rng.randint(0, 2), condition)}"


def formula(rng, names, size, unary=("!", "H", "O", "Y", "Z", "O[1,2]", "H[0,2]"), binary=("S[1,3]",)):
    """A formula with at least one count. With the default operators it has a C-RASP program."""

    def part(size):
        return (
            formula(rng, names, size - 1, unary, binary)
            if size
            else generate.ltl(rng, names, 0).replace("last", "first")
        )

    if size == 0 or rng.random() < 0.35:
        return (
            f"({_inequality(rng, lambda: f'count{rng.choice(WINDOWS)}({part(rng.randint(0, size // 2))})')})"
        )
    if rng.random() < 0.5:
        return f"{rng.choice(unary)}({part(size)})"
    return f"({part(size)} {rng.choice([*generate.CONNECTIVES, *binary])} {part(rng.randrange(size))})"


def program(rng, names, lines, predicates=(), at=None):
    """A C-RASP program with windows, min, max and if."""
    truths = [f"Q_{name}" for name in names] + [definition.split()[0] for definition in predicates]
    text, numbers = [f"predicate {definition}" for definition in predicates], []

    def read(known, index):
        return f"{rng.choice([*known, *known[-2:]])}({index})"

    def truth(index, size):
        if size > 0:
            return f"{rng.choice(['', '!'])}({truth(index, size - 1)} {rng.choice('&|')} {truth(index, 0)})"
        if numbers and rng.random() < 0.6:
            return f"({_inequality(rng, lambda: read(numbers, index), lambda: read(truths, index))})"
        return read(truths, index) if rng.random() < 0.9 else rng.choice("01")

    for k in range(lines):
        kind = rng.random()
        if kind < 0.6 or not numbers:
            text.append(f"C{k}(i) := count [{rng.choice(SPANS)}] {truth('j', rng.randint(0, 1))}")
            numbers.append(f"C{k}")
        elif kind < 0.8:
            text.append(f"N{k}(i) := {_number(rng, lambda: read(numbers, 'i'), 2, lambda: truth('i', 0))}")
            numbers.append(f"N{k}")
        else:
            text.append(f"P{k}(i) := {truth('i', 1)}")
            truths.append(f"P{k}")
    text.append(f"result(i) := {_inequality(rng, lambda: read(numbers, 'i'), lambda: truth('i', 0))}")
    return "\n".join([*text, f"output result at {at or rng.choice(['first', 'last', 'last', 'every'])}"])


def program_and_options(rng, most_lines=5, most_predicates=2, at=None):
    """A program over a random vocabulary, and the options that declare it."""
    options, names = generate.vocabulary(rng)
    predicates = generate.PREDICATES[: rng.randint(0, most_predicates)]
    return program(rng, names, rng.randint(1, most_lines), predicates, at), options
