"""A time limit on each round of someone else's code, which runs in this process."""

from __future__ import annotations

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NoReturn

_AGAIN = 0.1  # seconds after which it is raised again, should the code catch it


class Hung(BaseException):
    """Not an Exception, which a policy may catch."""


@contextmanager
def watchdog(seconds: float | None) -> Iterator[Callable[[], object]]:
    """Raises Hung unless the function is called that often. Only the main thread can be interrupted."""
    if seconds is None or threading.current_thread() is not threading.main_thread():
        yield lambda: None
        return

    def interrupt(*_: object) -> NoReturn:
        raise Hung(f"a round took more than {seconds:g} s")

    handler = signal.signal(signal.SIGALRM, interrupt)
    timer = signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN)
    try:
        yield lambda: signal.setitimer(signal.ITIMER_REAL, seconds, _AGAIN)
    finally:
        signal.setitimer(signal.ITIMER_REAL, *timer)  # the caller's, such as pytest-timeout's
        signal.signal(signal.SIGALRM, handler)
