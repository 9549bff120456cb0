"""The keyword options that every public function takes."""

from collections.abc import Mapping
from contextlib import AbstractContextManager
from typing import Any, TypedDict

from logic2tf._budget import limited
from logic2tf._errors import InputError, did_you_mean
from logic2tf._parsing.header import Names, Options, Predicates


class Common(TypedDict, total=False):
    """Named as on the command line. `predicates` is another spelling of `predicate`, and `from_` is `--from`."""

    alphabet: Names | None
    props: Names | None
    predicate: Predicates | None
    predicates: Predicates | None
    dialect: str | None
    at: str | None
    from_: str | None
    timeout: float | None
    budget: float | None


def limits_of(options: Mapping[str, Any]) -> AbstractContextManager[None]:
    for name in options:
        if name not in Common.__annotations__:
            raise InputError(f"there is no option '{name}'{did_you_mean(name, Common.__annotations__)}")
    return limited(options.get("timeout"), options.get("budget"))


def reading_of(options: Common) -> Options:
    if options.get("predicate") and options.get("predicates"):
        raise InputError("give predicate= or predicates=, not both")
    predicates = options.get("predicate") or options.get("predicates")
    return Options(
        options.get("alphabet"), options.get("props"), predicates, options.get("dialect"), options.get("at")
    )


def require_count(name: str, value: object, least: int = 1) -> None:
    if isinstance(value, bool) or not hasattr(value, "__index__") or value.__index__() < least:
        raise InputError(f"{name} must be a whole number of at least {least}, not {value!r}")
