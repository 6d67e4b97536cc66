"""When to collect garbage. At Python's own pace that takes a quarter of the time, most of it on terms in caches."""

from __future__ import annotations

import gc
import resource
import sys
from collections.abc import Iterator
from contextlib import contextmanager

_THRESHOLDS = (1_000_000, 20, 100)
_GROWTH = 1.5  # of the peak memory, between two collections of everything
_USUAL_PEAK = 350 << 20  # bytes, with full caches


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
        self._peak = max(_peak(), _USUAL_PEAK)

    @contextmanager
    def sparing(self) -> Iterator[None]:
        """What is made within is left out of all but the rare collections of everything."""
        gc.collect()
        try:
            yield
        finally:
            gc.freeze()

    def collect(self) -> None:
        if _peak() > _GROWTH * self._peak:
            self._peak = _peak()
            gc.unfreeze()
        gc.collect()
        gc.freeze()


def _peak() -> int:
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * (1 if sys.platform == "darwin" else 1024)
