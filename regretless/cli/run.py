"""One run of the command line: tasks in; the terminal, files and the exit status out."""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from regretless.checking import output, saved
from regretless.checking.audit.auditor import Auditor
from regretless.checking.cluster import Cluster
from regretless.checking.settings import Settings
from regretless.checking.suggestions.advice import advised
from regretless.checking.tasks import Task
from regretless.checking.workers import Pool
from regretless.cli.terminal import Display, progress
from regretless.errors import BadInput
from regretless.result import Result

INTERRUPTED = 130


def executor(jobs: int | None, scheduler: str | None = None) -> Pool | Cluster:
    if scheduler is not None:
        return Cluster(scheduler)
    return Pool(jobs or (len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1))


@dataclass(frozen=True)
class Outputs:
    json: bool = False
    html: Path | None = None
    save: Path | None = None
    suggestions: int = 0  # how many failures get them

    def __post_init__(self) -> None:
        if self.html is not None and self.html == self.save:
            raise BadInput(f"{self.html}: --html and --save need different files")
        for path in filter(None, (self.html, self.save)):
            output.prepare(path)

    def journal(self) -> saved.Journal | None:
        path = self.save or self.html
        return None if path is None or output.is_stream(path) else saved.Journal(path)

    def write(self, results: Sequence[Result]) -> None:
        if self.save is not None:
            output.write(self.save, saved.dumps(results))
        if self.html is not None:
            output.write_report(results, self.html)


def run(
    tasks: Sequence[Task],
    settings: Settings,
    workers: Pool | Cluster | Auditor,
    outputs: Outputs,
    display: Display | None,
) -> int:
    """Returns the exit status. Files are replaced only by a finished run."""
    found: dict[int, Result] = {}
    journal = outputs.journal()
    try:
        with closing(workers), progress(len(tasks)) as advance:
            if all(isinstance(task.origin, BadInput) for task in tasks):
                raise BadInput("\n".join(str(task.origin) for task in tasks))
            shown = 0
            for index, result in workers.run(tasks, settings):
                if journal is not None:
                    journal.add(saved.encode(result))
                found[index] = result
                advance()
                while display is not None and shown in found:
                    display.add(found[shown])
                    shown += 1
            decided = [found[index] for index in range(len(tasks))]
            found |= enumerate(advised(tasks, decided, settings, workers, outputs.suggestions))
    except KeyboardInterrupt:
        kept = f"; they are in {journal.path}" if journal is not None and found else ""
        print(f"Interrupted after {len(found)} of {len(tasks)} results{kept}", file=sys.stderr)
    results = [found[index] for index in sorted(found)]
    if outputs.json:
        sys.stdout.write(saved.dumps(results))
    if len(results) < len(tasks):
        return INTERRUPTED
    if display is not None:
        display.finish(results)
    for result in results:
        if result.bad_input:
            print(f"error: {result.reason}", file=sys.stderr)
    outputs.write(results)
    if journal is not None:
        journal.path.unlink()
    if display is not None and outputs.html is not None:
        print(f"Wrote {outputs.html}")
    return exit_status(results)


def exit_status(results: Sequence[Result]) -> int:
    statuses = {result.status for result in results}
    if any(result.bad_input for result in results):
        return 2
    return 1 if "failed" in statuses else 3 if "undecided" in statuses else 0
