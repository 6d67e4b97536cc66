"""A pool of worker processes, which is what makes time limits and crashes safe.

Each worker is kept warm for many results, since imports and proved lemmas are costly. One that crashes or overruns is
killed and replaced, which costs only the result that it was on. Workers are forked on Linux and spawned elsewhere;
`serving.py` is their side of the pipe.
"""

from __future__ import annotations

import multiprocessing
import os
import pickle
import signal
import sys
import threading
import time
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import cache
from itertools import count
from multiprocessing.connection import wait
from types import ModuleType

from regretless.checking.claims import Claim
from regretless.checking.clock import Clock
from regretless.checking.engine import preload
from regretless.checking.modules import Module
from regretless.checking.serving import Report, perform, serve
from regretless.checking.settings import Settings
from regretless.checking.tasks import Errand, Task
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.result import Result

_GRACE = 0.25  # seconds past the time limit in which a worker may still answer
_TIME_TO_START = 60.0  # seconds for a worker to import what a task needs, beyond the time limit
_kept = threading.local()


class Pool:
    """Up to `jobs` workers, started when they are needed and ended by `close`."""

    def __init__(self, jobs: int = 1) -> None:
        if jobs < 1:
            raise BadInput(f"the number of jobs is {jobs}, but must be at least 1")
        self._jobs = jobs
        self._workers: list[_Worker] = []

    def run(self, tasks: Sequence[Task], settings: Settings) -> Iterator[tuple[int, Result]]:
        """Each result with the index of its task, as it comes. With no time limit the work is done in this process."""
        if settings.timeout is None:
            yield from ((index, _perform_here(task, settings)) for index, task in enumerate(tasks))
            return
        if _can_fork():
            preload(theorems=not all(isinstance(task.origin, Claim | Errand) for task in tasks))
        waiting = _Backlog(tasks)
        busy: dict[_Worker, int] = {}
        try:
            while waiting.size or busy:
                while waiting.size and len(busy) < self._jobs:
                    worker = self._idle(busy)
                    busy[worker] = index = waiting.take(worker.seat)
                    worker.start(tasks[index], settings, settings.timeout)
                first_deadline = min(worker.deadline for worker in busy)
                wait([worker.connection for worker in busy], max(0, first_deadline - time.monotonic()))
                for worker in list(busy):
                    if (result := worker.poll()) is not None:
                        yield busy.pop(worker), result
        finally:
            for worker in busy:
                worker.end()

    def _idle(self, busy: dict[_Worker, int]) -> _Worker:
        self._workers = [worker for worker in self._workers if worker in busy or worker.ready()]
        if len(self._workers) == len(busy):
            seats = {worker.seat for worker in self._workers}
            self._workers.append(_Worker(next(seat for seat in count() if seat not in seats)))
        return next(worker for worker in self._workers if worker not in busy)

    def close(self) -> None:
        for worker in self._workers:
            worker.end()


def kept_pool() -> Pool:
    """One worker that lasts as long as this thread, for callers who come with one task at a time."""
    surroundings = (os.getpid(), os.getcwd(), tuple(sys.path))
    if getattr(_kept, "surroundings", None) != surroundings:  # the old worker ends when its pipe is dropped
        _kept.pool, _kept.surroundings = Pool(), surroundings
    return _kept.pool


def _perform_here(task: Task, settings: Settings) -> Result:
    return perform(task, settings, lambda: Clock(settings.timeout))


class _Backlog:
    """Tasks yet to start. Claims go in turn to whoever is free. Of theorems each worker has an unbroken run, since
    neighbours rest on the same lemmas; when that is done it takes over the later half of the longest.
    """

    def __init__(self, tasks: Sequence[Task]) -> None:
        self.size = len(tasks)
        self._claims = deque(k for k, task in enumerate(tasks) if not isinstance(task.origin, Module))
        self._runs = {0: deque(k for k, task in enumerate(tasks) if isinstance(task.origin, Module))}

    def take(self, seat: int) -> int:
        self.size -= 1
        run = self._runs.setdefault(seat, deque())
        if self._claims and (not run or self._claims[0] < run[0]):
            return self._claims.popleft()
        if not run:
            longest = max(self._runs.values(), key=len)
            run.extendleft([longest.pop() for _ in range((len(longest) + 1) // 2)])
        return run.popleft()


class _Worker:
    """The parent's end of one worker."""

    def __init__(self, seat: int) -> None:
        self.seat = seat  # one that replaces it takes over its seat, and so its share of the backlog
        context = multiprocessing.get_context("fork") if _can_fork() else multiprocessing.get_context("spawn")
        self.connection, theirs = context.Pipe()
        self._process = context.Process(target=serve, args=(theirs, _can_fork()), daemon=True)
        with _free_to_start():
            self._process.start()
        theirs.close()

    def ready(self) -> bool:
        """An idle worker has nothing to say unless it has died."""
        with suppress(OSError):
            if not self.connection.poll():
                return True
        self.end()
        return False

    def start(self, task: Task, settings: Settings, limit: float) -> None:
        self._task, self._settings, self._limit, self._started = task, settings, limit, time.monotonic()
        self._latest = task.unknown("")
        parcel = _packed(task, settings)
        self._is_sent = parcel is not None
        self.deadline = self._started + (limit + _TIME_TO_START) * self._is_sent
        if parcel is not None:
            with suppress(OSError):  # `poll` reports it
                self.connection.send_bytes(parcel)

    def poll(self) -> Result | None:
        """The result, once the worker has answered, died or overrun."""
        try:
            while self._is_sent and self.connection.poll():
                if (result := self._read(self.connection.recv())) is not None:
                    return result
        except (EOFError, OSError):
            return self._cut_short(f"the worker crashed ({self.end()})", keep=("refuted",))
        if not self._is_sent:
            return _perform_here(self._task, self._settings)
        if time.monotonic() < self.deadline:
            return None
        self.end()
        reason = f"the time limit of {self._limit:g} s was reached"
        return self._cut_short(reason, keep=("proved", "tested", "refuted", "undefined", "vacuous"))

    def _read(self, report: Report) -> Result | None:
        if report.is_spent:
            self.end()
        if report.result is not None:
            self._latest = report.result
        elif report.is_final:
            self._is_sent = False
        else:
            self._started = time.monotonic()
            self.deadline = self._started + self._limit + _GRACE
        return report.result if report.is_final else None

    def _cut_short(self, reason: str, keep: tuple[str, ...]) -> Result:
        result = replace(self._latest, seconds=round(time.monotonic() - self._started, 4))
        if result.verdict in keep:
            return replace(result, warnings=(*result.warnings, reason))
        return replace(result, verdict="unknown", passed=False, reason=reason)

    def end(self) -> str:
        """Stop the process, and say how it ended."""
        if self.connection.closed:
            return ""
        self._process.kill()
        self._process.join()
        self.connection.close()
        code = self._process.exitcode or 0
        return f"exit status {code}" if code >= 0 else signal.strsignal(-code) or f"signal {-code}"


def _packed(task: Task, settings: Settings) -> bytes | None:
    """None if the task holds something that cannot leave this process. It is then performed here, under an alarm."""
    if not isinstance(task.origin, Proposition):
        return pickle.dumps((task, settings))
    from regretless.checking.sending import dumps

    try:
        return dumps((task, settings))
    except Exception:
        return None


def _can_fork() -> bool:
    """Forking starts a worker in milliseconds, but is safe only on Linux. A program's own choice is respected."""
    is_allowed = multiprocessing.get_start_method(allow_none=True) in (None, "fork")
    return sys.platform == "linux" and hasattr(os, "fork") and is_allowed


@contextmanager
def _free_to_start() -> Iterator[None]:
    """Lift two rules of multiprocessing for a moment.

    A daemon, such as a Dask worker, may have no children. And a spawned process runs the main script again, which
    would oblige every script that calls `check` to guard its top level.
    """
    process = multiprocessing.current_process()
    with (
        _starting_lock(os.getpid()),
        warnings.catch_warnings(action="ignore", category=DeprecationWarning),
    ):  # forking with threads
        main, is_daemon = sys.modules["__main__"], process.daemon
        process.daemon = False
        if not _can_fork():
            sys.modules["__main__"] = ModuleType("__main__")
        try:
            yield
        finally:
            sys.modules["__main__"], process.daemon = main, is_daemon


@cache
def _starting_lock(process: int) -> threading.Lock:
    """One for each process, since a forked one inherits its parent's locked."""
    return threading.Lock()
