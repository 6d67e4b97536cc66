"""Tasks on a Dask cluster. Each of its threads drives a local worker, so that limits and verdicts are the same."""

from __future__ import annotations

import threading
from collections.abc import Iterator, Sequence

from regretless.checking.settings import Settings
from regretless.checking.tasks import Task
from regretless.checking.workers import Pool
from regretless.errors import BadInput
from regretless.result import Result

_CONNECTION_TIMEOUT = 10
_local = threading.local()


class Cluster:
    """Stands in for a `Pool`. Dask runs a task again elsewhere if its machine is lost."""

    def __init__(self, address: str) -> None:
        try:
            from distributed import Client
            from distributed.comm import resolve_address
        except ImportError:
            raise BadInput("--scheduler needs Dask: install regretless with its `dask` extra") from None
        try:
            self._client = Client(resolve_address(address), timeout=_CONNECTION_TIMEOUT, set_as_default=False)
        except (OSError, ValueError) as error:
            raise BadInput(f"{address}: no Dask scheduler answers there ({error})") from None

    def run(self, tasks: Sequence[Task], settings: Settings) -> Iterator[tuple[int, Result]]:
        from distributed import as_completed

        futures = self._client.map(_perform, tasks, settings=settings, pure=False)
        indices = {future.key: index for index, future in enumerate(futures)}
        for future in as_completed(futures, loop=self._client.loop):
            index = indices[future.key]
            try:
                result = future.result()
            except Exception as error:
                result = tasks[index].unknown(f"the cluster lost it: {type(error).__name__}: {error}")
            future.release()
            yield index, result

    def close(self) -> None:
        self._client.close()


def _perform(task: Task, settings: Settings) -> Result:
    pool = vars(_local).setdefault("pool", Pool())
    [(_, result)] = pool.run([task], settings)
    return result
