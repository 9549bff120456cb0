"""Running one piece of work in a process of its own, for its time and its peak memory."""

import json
import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

_START_UP_SECONDS = 3
_MOST_MEMORY = 4 * 2**30


class Measurement(NamedTuple):
    answer: Any
    """None if the work ran out of time or memory."""
    seconds: float
    megabytes: float


def run(command: Sequence[str], limit: float, given: str = "") -> Measurement:
    """A whole process. Its answer is what it prints."""

    def cap_memory() -> None:
        resource.setrlimit(resource.RLIMIT_AS, (_MOST_MEMORY, _MOST_MEMORY))

    with tempfile.TemporaryFile("w+") as source, tempfile.TemporaryFile("w+") as sink:
        source.write(given)
        source.seek(0)
        start = time.perf_counter()
        child = subprocess.Popen(
            command, stdin=source, stdout=sink, stderr=subprocess.DEVNULL, preexec_fn=cap_memory
        )
        timer = threading.Timer(limit, child.kill)
        timer.start()
        _, status, usage = os.wait4(child.pid, 0)
        seconds = time.perf_counter() - start
        timer.cancel()
        child.returncode = os.waitstatus_to_exitcode(status)
        sink.seek(0)
        return Measurement(sink.read() if child.returncode == 0 else None, seconds, usage.ru_maxrss / 1024)


def task(name: str, limit: float, python: str = sys.executable, **arguments: Any) -> Measurement:
    """A function of `tasks.py`. Only its own time counts, not Python's start or its imports."""
    command = [python, str(Path(__file__).with_name("tasks.py")), name]
    whole = run(command, limit + _START_UP_SECONDS, json.dumps(arguments))
    if whole.answer is None:
        return whole._replace(seconds=min(whole.seconds, limit))
    answer, seconds = json.loads(whole.answer.splitlines()[-1])
    return Measurement(answer if seconds <= limit else None, min(seconds, limit), whole.megabytes)
