"""The rules on the package's shape that the import linter cannot see."""

import re
import tomllib
from collections import Counter
from pathlib import Path

import logic2tf

PACKAGE = Path(logic2tf.__file__).parent
SOURCES = {path.relative_to(PACKAGE): path.read_text(encoding="utf-8") for path in PACKAGE.rglob("*.py")}


def test_no_two_classes_share_a_name():
    names = Counter(name for text in SOURCES.values() for name in re.findall(r"(?m)^class (\w+)", text))
    assert [name for name, count in names.items() if count > 1] == []


def test_lazy_names_keep_to_the_layers():
    settings = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text(encoding="utf-8"))
    layers = settings["tool"]["importlinter"]["contracts"][0]["layers"]
    level = {name: -k for k, layer in enumerate(layers) for name in layer.split(" | ")}
    pairs = {
        (path.parts[0].removesuffix(".py"), target)
        for path, text in SOURCES.items()
        for target in re.findall(r'Lazy\(\s*"logic2tf\.(\w+)', text)
    }
    upward = {(own, target) for own, target in pairs if own != target and level[target] >= level[own]}
    # The table of languages is at the bottom, since all above it ask for traits, yet weights are a language too.
    assert upward == {("_parsing", "_transformer")}
