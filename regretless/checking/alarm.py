"""Breaking off work that runs in this process, on every platform and in any thread.

Where it can, an alarm is a timer signal, which also ends a sleep or a long multiplication. On Windows, and outside the
main thread, a second thread raises the exception instead; that takes effect at the next line of Python.
"""

from __future__ import annotations

import signal
import sys
import threading
import time
from collections.abc import Callable
from types import FrameType

_AGAIN = 0.05  # seconds after which it rings again, since the work may catch the exception

Ring = Callable[[FrameType], type[BaseException] | None]


class TooSlow(BaseException):
    """Not an Exception, which the code that it is meant to stop may catch."""


def has_timers() -> bool:
    return hasattr(signal, "setitimer") and threading.current_thread() is threading.main_thread()


class Alarm:
    """`with Alarm(seconds):` raises TooSlow in the block once the time is up. With None it never rings.

    `ring` may choose another exception, or none yet, from the frame that is running.
    """

    def __init__(self, seconds: float | None, ring: Ring = lambda _: TooSlow) -> None:
        self._seconds, self._ring = seconds, ring
        self._by_signal = has_timers()
        self._ended = False
        self._raised: type[BaseException] | None = None

    def __enter__(self) -> Alarm:
        if self._seconds is None:
            return self
        self.restart()
        if self._by_signal:
            self._hook, sys.unraisablehook = sys.unraisablehook, self._on_unraisable
            self._handler = signal.signal(signal.SIGALRM, self._on_signal)
            self._outer, self._interval = signal.setitimer(signal.ITIMER_REAL, self._seconds, _AGAIN)
            self._entered = time.monotonic()
        else:
            self._lock, self._wake = threading.Lock(), threading.Event()
            threading.Thread(target=self._watch, args=(threading.get_ident(),), daemon=True).start()
        return self

    def restart(self) -> None:
        """Count the seconds from now."""
        self._due = time.monotonic() + (self._seconds or 0)

    def __exit__(self, *_: object) -> None:
        self._ended = True
        if self._seconds is None:
            return
        if self._by_signal:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, self._handler)
            sys.unraisablehook = self._hook
            if self._outer:  # the caller's own timer, such as pytest-timeout's
                left = self._outer - (time.monotonic() - self._entered)
                signal.setitimer(signal.ITIMER_REAL, max(left, 0.001), self._interval)
        else:
            with self._lock:  # so that nothing is raised after the block
                self._wake.set()

    def _exception(self, frame: FrameType | None) -> type[BaseException] | None:
        if self._ended or frame is None or frame.f_globals is globals() or time.monotonic() < self._due:
            return None
        self._raised = self._ring(frame)
        return self._raised

    def _on_unraisable(self, unraisable: sys.UnraisableHookArgs) -> None:
        """Python prints and drops an exception that strikes in a finaliser. That is no fault: it will ring again."""
        if unraisable.exc_type is not self._raised:
            self._hook(unraisable)

    def _on_signal(self, _: int, frame: FrameType | None) -> None:
        if exception := self._exception(frame):
            raise exception

    def _watch(self, thread: int) -> None:
        import ctypes

        while not self._wake.wait(max(self._due - time.monotonic(), _AGAIN)):
            with self._lock:
                if exception := self._exception(sys._current_frames().get(thread)):
                    ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(exception))
