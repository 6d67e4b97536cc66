"""A worker's memory: how much it may take, and when its garbage is collected.

At Python's own pace collecting takes a quarter of the time, most of it spent on terms in caches that are still in use.
So the collector runs seldom, and what has survived it is frozen, which keeps it out of later collections.
"""

from __future__ import annotations

import gc
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

try:
    import resource
except ImportError:  # Windows
    resource = None  # type: ignore[assignment]

MOST_MEMORY = 1 << 30  # bytes that a worker may add to what it starts with
_THRESHOLDS = (1_000_000, 20, 100)
_GROWTH = 1.15  # of the number of objects, between two collections of everything
_USUAL_OBJECTS = 1_800_000  # with full caches, which take about 300 MB


@contextmanager
def seldom_collecting() -> Iterator[None]:
    thresholds = gc.get_threshold()
    gc.set_threshold(*_THRESHOLDS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)


class Collector:
    """For a process of our own. The numerics leave many cycles, and the search many terms and hardly any cycles."""

    def __init__(self) -> None:
        gc.set_threshold(*_THRESHOLDS)
        gc.freeze()  # what is inherited stays shared with the parent
        self._kept = sys.getallocatedblocks()

    @contextmanager
    def sparing(self) -> Iterator[None]:
        """What is made within is left out of all but the rare collections of everything."""
        gc.collect()
        try:
            yield
        finally:
            gc.freeze()

    def collect(self) -> None:
        gc.collect()
        if sys.getallocatedblocks() > _GROWTH * max(self._kept, _USUAL_OBJECTS):
            gc.unfreeze()
            gc.collect()
            self._kept = sys.getallocatedblocks()
        gc.freeze()


def limit_memory() -> None:
    """Only Linux enforces such a limit."""
    if sys.platform == "linux" and resource is not None:
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        inherited = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        limits = [limit for limit in resource.getrlimit(resource.RLIMIT_DATA) if limit != resource.RLIM_INFINITY]
        resource.setrlimit(resource.RLIMIT_DATA, (min([inherited + MOST_MEMORY, *limits]),) * 2)
