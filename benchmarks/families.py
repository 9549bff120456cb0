"""Pairs of formulas that grow with n, in the `ltlf` dialect. With `changed`, one part differs."""

from collections.abc import Callable


def _responses(n: int, changed: bool) -> str:
    return " & ".join(f"G(p{k} -> {'X ' * (changed and k == n // 2)}F q{k})" for k in range(n))


def separate_failures(n: int, changed: bool) -> tuple[str, str]:
    return _responses(n, changed), "!(" + " | ".join(f"F(p{k} & G !q{k})" for k in range(n)) + ")"


def failures_under_one_f(n: int, changed: bool) -> tuple[str, str]:
    return _responses(n, changed), "!F(" + " | ".join(f"(p{k} & G !q{k})" for k in range(n)) + ")"


def nested_until(n: int, changed: bool) -> tuple[str, str]:
    def nest(start: int, altered: int = -1) -> str:
        return (
            "".join(f"({'!' * (k == altered)}p{k} U " for k in range(start, n - 1))
            + f"p{n - 1}"
            + ")" * (n - 1 - start)
        )

    return nest(0, n // 2 if changed else -1), f"{nest(1)} | (p0 & X {nest(0)})"


def precedence(n: int, changed: bool) -> tuple[str, str]:
    weak = (f"(!q{k} {'U' if changed and k == n // 2 else 'W'} p{k})" for k in range(n))
    return " & ".join(f"G(q{k} -> O p{k})" for k in range(n)), " & ".join(weak)


FAMILIES: dict[str, Callable[[int, bool], tuple[str, str]]] = {
    "responses, an F for each failure": separate_failures,
    "responses, all failures under one F": failures_under_one_f,
    "nested until and its unfolding": nested_until,
    "precedence, with O and with W": precedence,
}
