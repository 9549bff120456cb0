"""How much memory this process uses, and how much it may."""

import contextlib
import os
import sys


def default_memory() -> float:
    """In MB: half of the machine's memory, and less than any cap on the address space."""
    try:
        import resource
    except ImportError:
        return float("inf")
    cap = resource.getrlimit(resource.RLIMIT_AS)[0]
    half = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE") / 2
    return (half if cap == resource.RLIM_INFINITY else min(half, 0.6 * cap)) / 2**20


def memory_used() -> float:
    with contextlib.suppress(OSError), open("/proc/self/statm") as status:
        return int(status.read().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 2**20
    try:
        import resource
    except ImportError:
        return 0
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
