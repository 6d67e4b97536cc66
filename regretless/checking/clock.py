"""The time spent on one result: shared out between its phases, and accounted for."""

from __future__ import annotations

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import FrameType
from typing import Literal, TypeVar

from regretless.kernel import rules
from regretless.tactics import Interrupted

T = TypeVar("T")
_SAMPLING_PERIOD = 0.002


class OutOfTime(Interrupted):
    """Ends a phase."""


class Clock:
    def __init__(self, limit: float | None, searching: Callable[[], AbstractContextManager] = nullcontext) -> None:
        self.limit, self._searching = limit, searching
        self.started = time.monotonic()
        self.timings = {"search": 0.0, "kernel": 0.0, "numerics": 0.0}
        self.interrupted = False  # a phase was cut short, so this process may be left in any state
        self._armed = False

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def run(self, phase: Literal["search", "numerics"], share: float, work: Callable[[], T]) -> T:
        """Do the work within a share of the time that is left, or raise OutOfTime."""
        with self._searching() if phase == "search" else nullcontext(), self._accounted(phase):
            if self.limit is None:
                return work()
            seconds = share * (self.limit - self.elapsed)
            if seconds <= 0:
                raise OutOfTime
            signal.signal(signal.SIGALRM, self._interrupt)
            try:
                self._armed = True
                signal.setitimer(signal.ITIMER_REAL, seconds, 0.05)
                return work()
            finally:
                self._armed = False
                signal.setitimer(signal.ITIMER_REAL, 0)

    def _interrupt(self, *_: object) -> None:
        if self._armed:
            self.interrupted = True
            raise OutOfTime

    @contextmanager
    def _accounted(self, phase: str) -> Iterator[None]:
        """Search calls the kernel at every turn, so the kernel's part is estimated by sampling the stack."""
        samples: list[bool] = []
        sampled = phase == "search" and threading.current_thread() is threading.main_thread()
        if sampled:
            signal.signal(signal.SIGVTALRM, lambda _, frame: samples.append(_in_kernel(frame)))
            signal.setitimer(signal.ITIMER_VIRTUAL, _SAMPLING_PERIOD, _SAMPLING_PERIOD)
        started = time.monotonic()
        try:
            yield
        finally:
            if sampled:
                signal.setitimer(signal.ITIMER_VIRTUAL, 0)
            seconds = time.monotonic() - started
            kernel = seconds * sum(samples) / max(1, len(samples))
            self.timings["kernel"] += kernel
            self.timings[phase] += seconds - kernel


def _in_kernel(frame: FrameType | None) -> bool:
    kernel = vars(rules)
    while frame is not None and frame.f_globals is not kernel:
        frame = frame.f_back
    return frame is not None
