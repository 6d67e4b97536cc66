"""A worker process: it takes a task, reports as it goes, and waits for the next.

`workers.py` is the other end of the pipe. Nothing here relies on having been forked, or on a Unix-only call.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import stat
import sys
import threading
import warnings
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from multiprocessing.connection import Connection
from typing import NoReturn

from regretless.checking.alarm import has_timers
from regretless.checking.claims import Claim
from regretless.checking.clock import Clock
from regretless.checking.engine import decide, preload
from regretless.checking.memory import Collector, limit_memory, seldom_collecting
from regretless.checking.settings import Settings
from regretless.checking.stages.check import describe
from regretless.checking.tasks import Errand, Task
from regretless.errors import BadInput
from regretless.result import Result

_RECURSION_LIMIT = 5_000


@dataclass(frozen=True)
class Report:
    """What a worker sends. The first on a task says that its files are imported, and that its time starts now."""

    result: Result | None = None  # what stands so far
    is_final: bool = False  # with no result, the task could not be unpacked
    is_spent: bool = False  # work was broken off and may have left the worker in any state, so it is to be replaced


@seldom_collecting()
def perform(
    task: Task, settings: Settings, start: Callable[[], Clock], publish: Callable[[Result], None] = lambda _: None
) -> Result:
    """The result of a task, computed in this process. `start` is called once its file is imported."""
    try:
        if isinstance(task.origin, Errand):
            return task.origin.perform(settings, start())
        with task.opened() as proposition:
            return (task.work or decide)(proposition, settings, start(), publish)
    except BadInput as error:
        return task.unknown(str(error), bad_input=True)
    except Exception as error:
        return task.unknown(f"the check failed with {describe(error)}")


def serve(connection: Connection, is_forked: bool) -> NoReturn:
    try:
        if is_forked:
            _release_inherited_pipes(connection)
        _isolate()
        collector = Collector()
        while True:
            connection.send(_answer(connection, collector))
            collector.collect()
    finally:
        os._exit(1)


def _answer(connection: Connection, collector: Collector) -> Report:
    parcel = connection.recv_bytes()
    try:
        task, settings = pickle.loads(parcel)
    except Exception:
        return Report(is_final=True)
    preload(theorems=not isinstance(task.origin, Claim | Errand))
    clocks: list[Clock] = []

    def start() -> Clock:
        if has_timers():  # ends a worker whose parent was killed while it was deep in compiled code
            signal.setitimer(signal.ITIMER_PROF, 4 * settings.timeout + 100)
        connection.send(Report())
        clocks.append(Clock(settings.timeout, collector.sparing))
        return clocks[0]

    result = perform(task, settings, start, lambda so_far: connection.send(Report(so_far)))
    return Report(result, is_final=True, is_spent=any(clock.interrupted for clock in clocks))


def _isolate() -> None:
    """Undo what the parent's settings would do to a verdict or to its output."""
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    if has_timers():
        signal.signal(signal.SIGPROF, signal.SIG_DFL)
    os.dup2(2, 1)  # whatever a theorem or a library prints stays out of the JSON
    sys.stdout = sys.stderr = open(2, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    warnings.simplefilter("ignore")  # the caller's filters, such as pytest's -W error, must not change a verdict
    sys.unraisablehook = lambda _: None  # a time limit may strike in a finaliser, and then strikes again
    sys.setrecursionlimit(_RECURSION_LIMIT)
    multiprocessing.current_process().daemon = False  # an author's code may start processes of its own
    threading.Thread(target=_end_with_parent, daemon=True).start()
    limit_memory()


def _end_with_parent() -> None:
    if (parent := multiprocessing.parent_process()) is not None:
        parent.join()
        os._exit(1)


def _release_inherited_pipes(connection: Connection) -> None:
    """A pipe or a socket ends only when every copy is closed, and a worker may outlive the parent's use of it."""
    parent = multiprocessing.parent_process()
    needed = {0, 1, 2, connection.fileno(), parent and parent.sentinel}
    with open(os.devnull, "r+b") as nothing:
        for descriptor in set(map(int, os.listdir("/proc/self/fd"))) - needed:
            with suppress(OSError):  # the listing's own is closed by now
                if stat.S_IFMT(os.fstat(descriptor).st_mode) in (stat.S_IFIFO, stat.S_IFSOCK):
                    os.dup2(nothing.fileno(), descriptor)
