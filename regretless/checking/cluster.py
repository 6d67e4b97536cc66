"""Tasks on a Dask cluster, for `--scheduler`.

Each of Dask's threads drives one ordinary worker process, so limits and verdicts are those of a local run. A cluster
with no workers would wait for ever, so after a while the run ends instead, and says why.
"""

from __future__ import annotations

import sys
import time
from collections.abc import Iterator, Sequence

from regretless.checking.settings import Settings
from regretless.checking.tasks import Task
from regretless.checking.workers import kept_pool
from regretless.errors import BadInput
from regretless.result import Result

_CONNECTION_TIMEOUT = 10  # seconds
_WORKER_TIMEOUT = 20  # seconds for which a cluster may have no worker


class Cluster:
    """Stands in for a `Pool`. Dask runs a task again elsewhere if its machine is lost."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import resolve_address
        except ImportError:
            raise BadInput("--scheduler needs Dask: install regretless with its `dask` extra") from None
        self._address = address
        try:
            self._client = Client(resolve_address(address), timeout=_CONNECTION_TIMEOUT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"{address}: no Dask scheduler answers there ({error})") from None

    def run(self, tasks: Sequence[Task], settings: Settings) -> Iterator[tuple[int, Result]]:
        from distributed import as_completed

        self._require_workers()
        futures = self._client.map(_perform, tasks, settings=settings, pure=False)
        indices = {future.key: index for index, future in enumerate(futures)}
        completed = as_completed(futures, loop=self._client.loop)
        checked = time.monotonic()
        while not completed.is_empty():
            for future in completed.next_batch(block=False):
                index = indices[future.key]
                try:
                    result = future.result()
                except Exception as error:
                    result = tasks[index].unknown(f"the cluster lost it: {type(error).__name__}: {error}")
                future.release()
                yield index, result
            time.sleep(0.01)
            if time.monotonic() > checked + 1 and not completed.is_empty():
                self._require_workers()
                checked = time.monotonic()

    def _require_workers(self) -> None:
        try:
            if not self._client.nthreads():
                waiting = f"{self._address} has no workers; waiting {_WORKER_TIMEOUT} s for one"
                print(waiting, file=sys.stderr, flush=True)
                self._client.wait_for_workers(1, timeout=_WORKER_TIMEOUT)
        except TimeoutError:
            start = f"start one with `dask worker {self._address}`"
            raise BadInput(f"{self._address}: the scheduler has no workers; {start}") from None
        except (OSError, RuntimeError) as error:
            raise BadInput(f"{self._address}: the scheduler no longer answers ({error})") from None

    def close(self) -> None:
        self._client.close()


def _perform(task: Task, settings: Settings) -> Result:
    [(_, result)] = kept_pool().run([task], settings)
    return result
