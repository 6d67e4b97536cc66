"""Worker processes. Each is kept warm for many results, and a crash or a hang costs only the one that it was on."""

from __future__ import annotations

import os
import resource
import signal
import sys
import time
import warnings
from collections import deque
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import count
from multiprocessing.connection import Connection, Pipe, wait
from pathlib import Path
from typing import NoReturn

from regretless.checking.audit.trials import judge
from regretless.checking.claims import Claim
from regretless.checking.clock import Clock
from regretless.checking.engine import decide, preload
from regretless.checking.memory import Collector, seldom_collecting
from regretless.checking.modules import Module
from regretless.checking.settings import Settings
from regretless.checking.stages.check import Publish, describe
from regretless.checking.suggestions.advice import advise
from regretless.checking.tasks import Task
from regretless.errors import BadInput
from regretless.result import Result

MEMORY = 1 << 30  # bytes that a worker may add to what it inherits
_GRACE = 0.25  # seconds past the time limit in which a worker may still answer
_RECURSION_LIMIT = 5_000


@seldom_collecting()
def perform(task: Task, settings: Settings, clock: Clock, publish: Publish = lambda _: None) -> Result:
    """The result of a task, computed in this process."""
    try:
        if task.failure is not None:
            return advise(task.load(), task.failure, settings, clock, publish)
        if task.mutation is not None:
            return task.unknown("", mutants=(judge(task.load(), task.mutation, settings, clock),))
        return decide(task.load(), settings, clock, publish)
    except BadInput as error:
        return task.unknown(str(error), bad_input=True)
    except Exception as error:
        return task.unknown(f"the check failed with {describe(error)}", seconds=round(clock.elapsed, 4))


class Pool:
    """Up to `jobs` workers, started when they are needed and ended by `close`."""

    def __init__(self, jobs: int = 1) -> None:
        if jobs < 1:
            raise BadInput(f"the number of jobs is {jobs}, but must be at least 1")
        self._jobs = jobs
        self._workers: list[_Worker] = []

    def run(self, tasks: Sequence[Task], settings: Settings) -> Iterator[tuple[int, Result]]:
        """Each result with the index of its task, as it comes."""
        if settings.timeout is None:
            yield from ((index, perform(task, settings, Clock(None))) for index, task in enumerate(tasks))
            return
        preload(theorems=not all(isinstance(task.origin, Claim) for task in tasks))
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
    """The parent's end of one worker. Forking gives it every module that is already imported."""

    def __init__(self, seat: int) -> None:
        self.seat = seat  # one that replaces it takes over its seat, and so its share of the backlog
        self.connection, theirs = Pipe()
        with warnings.catch_warnings(action="ignore", category=DeprecationWarning):  # other threads are not needed
            self._pid = os.fork()
        if self._pid == 0:
            self.connection.close()
            _serve(theirs)
        theirs.close()

    def ready(self) -> bool:
        """An idle worker has nothing to say unless it has died."""
        if not self.connection.closed and self.connection.poll():
            self.end()
        return not self.connection.closed

    def start(self, task: Task, settings: Settings, limit: float) -> None:
        self._task, self._limit, self._started = task, limit, time.monotonic()
        self._latest = task.unknown("")
        self.deadline = self._started + limit + _GRACE
        with suppress(ConnectionError):  # `poll` reports it
            self.connection.send((task, settings))

    def poll(self) -> Result | None:
        """The result, once the worker has answered, died or overrun."""
        try:
            while self.connection.poll():
                self._latest, done, spent = self.connection.recv()
                if spent:
                    self.end()
                if done:
                    return self._latest
        except (EOFError, OSError):
            return self._cut_short(f"the worker crashed ({self.end()})", keep=("refuted",))
        if time.monotonic() < self.deadline:
            return None
        self.end()
        reason = f"the time limit of {self._limit:g} s was reached"
        return self._cut_short(reason, keep=("proved", "tested", "refuted", "undefined", "vacuous"))

    def _cut_short(self, reason: str, keep: tuple[str, ...]) -> Result:
        result = replace(self._latest, seconds=round(time.monotonic() - self._started, 4))
        if result.verdict in keep:
            return replace(result, warnings=(*result.warnings, reason))
        return replace(result, verdict="unknown", passed=False, reason=reason)

    def end(self) -> str:
        """Stop the process, and say how it ended."""
        if self.connection.closed:
            return ""
        self.connection.close()
        os.kill(self._pid, signal.SIGKILL)
        code = os.waitstatus_to_exitcode(os.waitpid(self._pid, 0)[1])
        return f"exit status {code}" if code >= 0 else signal.strsignal(-code) or f"signal {-code}"


def _serve(connection: Connection) -> NoReturn:
    """The worker's whole life. It sends (result, whether it is final, whether this worker should be replaced)."""
    try:
        _isolate()
        collector = Collector()
        while True:
            task, settings = connection.recv()
            signal.setitimer(signal.ITIMER_PROF, 4 * settings.timeout + 5)  # ends a worker whose parent was killed
            clock = Clock(settings.timeout, collector.sparing)
            result = perform(task, settings, clock, lambda so_far: connection.send((so_far, False, False)))
            connection.send((result, True, clock.interrupted))
            collector.collect()
    finally:
        os._exit(1)


def _isolate() -> None:
    signal.set_wakeup_fd(-1)
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # the parent ends its workers
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    signal.signal(signal.SIGPROF, signal.SIG_DFL)
    os.dup2(2, 1)  # whatever a theorem or a library prints stays out of the JSON
    sys.stdout = sys.stderr = open(2, "w", buffering=1, errors="backslashreplace", closefd=False)  # noqa: SIM115
    warnings.simplefilter("ignore")  # the caller's filters, such as pytest's -W error, must not change a verdict
    sys.unraisablehook = lambda _: None  # a time limit may strike in a finaliser, and then strikes again
    sys.setrecursionlimit(_RECURSION_LIMIT)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    if sys.platform == "linux":
        inherited = int(Path("/proc/self/statm").read_text().split()[5]) * resource.getpagesize()
        limits = [limit for limit in resource.getrlimit(resource.RLIMIT_DATA) if limit != resource.RLIM_INFINITY]
        resource.setrlimit(resource.RLIMIT_DATA, (min([inherited + MEMORY, *limits]),) * 2)
