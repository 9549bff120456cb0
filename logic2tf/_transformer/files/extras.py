"""The optional packages that exports need."""

from importlib import import_module
from typing import Any

from logic2tf._errors import InputError


def require(module: str, purpose: str) -> Any:
    """A module of the extra that has its package's name."""
    package = module.partition(".")[0]
    try:
        return import_module(module)
    except ImportError:
        raise InputError(
            f"{purpose} needs the package {package}; install it with: pip install {package}\n"
            f'(or, in a checkout of logic2tf: pip install ".[{package}]")'
        ) from None
