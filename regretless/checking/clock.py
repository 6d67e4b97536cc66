"""The time spent on one result: shared out between its phases, and accounted for.

A phase that overruns its share is broken off by an exception, and the next phase goes on. If even that fails, as it
may in compiled code, the pool kills the worker (`workers.py`).
"""

from __future__ import annotations

import importlib._bootstrap
import math
import signal
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from types import FrameType, ModuleType
from typing import Literal, TypeVar

from regretless.checking.alarm import Alarm, has_timers
from regretless.kernel import rules
from regretless.patience import own_time, stop_with
from regretless.tactics import Interrupted

T = TypeVar("T")
Phase = Literal["search", "numerics"]
_SAMPLING_PERIOD = 0.01
_GRACE = 1.0  # seconds of processor time, for a search to reach a checkpoint


class OutOfTime(Interrupted):
    """Ends a phase."""


class GaveUp(Interrupted):
    """Ends a search that has had all the processor time meant for it."""


class Clock:
    def __init__(self, limit: float | None, searching: Callable[[], AbstractContextManager] = nullcontext) -> None:
        self.limit, self._searching = limit, searching
        self.started, self._spent_before = time.monotonic(), own_time()
        self.timings = {"search": 0.0, "kernel": 0.0, "numerics": 0.0}
        self.interrupted = False  # a phase was cut short, so this process may be left in any state
        self._deadline = self._most_spent = math.inf

    @property
    def elapsed(self) -> float:
        return time.monotonic() - self.started

    @property
    def spent(self) -> float:
        """Processor time, which does not depend on how busy the machine is, nor on what the process has done before."""
        return own_time() - self._spent_before

    def run(self, phase: Phase, share: float, work: Callable[[], T], patience: float | None = None) -> T:
        """Do the work within a share of the time that is left, or raise OutOfTime.

        Raises GaveUp once it has had `patience` seconds of processor time. With no limit, neither is raised.
        """
        with self._searching() if phase == "search" else nullcontext(), self._accounted(phase):
            if self.limit is None:
                return work()
            seconds = share * (self.limit - self.elapsed)
            if seconds <= 0:
                raise OutOfTime
            self._deadline, self._most_spent = self.elapsed + seconds, self.spent + (patience or math.inf)
            try:
                with Alarm(min(seconds, patience or seconds), self._interruption):
                    return work()
            finally:
                stop_with(None)

    def _interruption(self, frame: FrameType) -> type[Interrupted] | None:
        """A search is first asked to stop. An import is left to finish: broken off, it may not work a second time."""
        is_late, overrun = self.elapsed >= self._deadline, self.spent - self._most_spent
        if not (is_late or overrun >= 0) or _is_within(importlib._bootstrap, frame):
            return None
        if not is_late and overrun < _GRACE:
            stop_with(GaveUp)
            return None
        self.interrupted = True
        return OutOfTime if is_late else GaveUp

    @contextmanager
    def _accounted(self, phase: str) -> Iterator[None]:
        """Search calls the kernel at every turn, so the kernel's part is estimated by sampling the stack."""
        samples: list[bool] = []
        sampled = phase == "search" and has_timers()
        if sampled:
            signal.signal(signal.SIGVTALRM, lambda _, frame: samples.append(_is_within(rules, frame)))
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


def _is_within(module: ModuleType, frame: FrameType | None) -> bool:
    names = vars(module)
    while frame is not None and frame.f_globals is not names:
        frame = frame.f_back
    return frame is not None
