"""The public API explains itself in an editor and in `help()`."""

import inspect
import re
import typing

import pytest

import logic2tf as lt
from tests.compatibility.surface import parameters

EXPORTED = {name: getattr(lt, name) for name in lt.__all__}
FUNCTIONS = {name: value for name, value in EXPORTED.items() if inspect.isfunction(value)}
METHODS = {
    f"{name}.{member}": method
    for name, cls in EXPORTED.items()
    if inspect.isclass(cls)
    for member, method in inspect.getmembers(cls, inspect.isfunction)
    if not member.startswith("_") and method.__module__.startswith("logic2tf")
}


@pytest.mark.parametrize("name", FUNCTIONS | METHODS)
def test_it_has_a_return_type_and_names_every_argument(name):
    function = (FUNCTIONS | METHODS)[name]
    for signature in (function, *typing.get_overloads(function)):
        assert signature.__annotations__["return"] not in (typing.Any, "Any", object)
    words = set(re.findall(r"\w+", inspect.getdoc(function)))
    assert [argument for argument, _, _ in parameters(function) if argument not in words] == []
