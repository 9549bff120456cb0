"""How the public objects are shown."""

from typing import Any, TextIO


def mimebundle(subject: object) -> dict[str, Any]:
    return {"text/plain": repr(subject)}


def for_terminal(trace: object, stream: TextIO) -> str:
    return repr(trace)
