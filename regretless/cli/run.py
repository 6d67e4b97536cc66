"""Runs the tasks of one command, shows the results, writes the output files and gives the exit status.

Files are written before the summary is printed. A closed pipe, as after `| head`, ends the run early only if there
are no files to write.
"""

from __future__ import annotations

import os
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from regretless.checking import output, saved
from regretless.checking.cluster import Cluster
from regretless.checking.settings import Settings
from regretless.checking.suggestions.advice import advised
from regretless.checking.tasks import Task, Workers
from regretless.checking.workers import Pool
from regretless.cli.streams import complain, is_abandoned, say
from regretless.cli.terminal import Display, progress
from regretless.errors import BadInput
from regretless.result import Result

INTERRUPTED = 130
ABANDONED = 141  # the usual status after a closed pipe


def make_workers(jobs: int | None, scheduler: str | None = None) -> Workers:
    if scheduler is not None:
        return Cluster(scheduler)
    return Pool(jobs or (len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1))


@dataclass(frozen=True)
class Outputs:
    json: bool = False
    html: Path | None = None
    save: Path | None = None
    suggestions: int = 0  # how many failures get them

    def __post_init__(self) -> None:
        if self.save is not None:
            output.prepare(self.save, output.RESULTS)
        if self.html is not None:
            output.prepare(self.html, output.REPORT)
        if self.html is not None and self.save is not None and output.same_file(self.html, self.save):
            raise BadInput(f"{self.html}: --html and --save need different files")

    def journal(self) -> output.Journal | None:
        files = [path for path in (self.save, self.html) if path is not None and not output.is_stream(path)]
        return output.Journal(files[0]) if files else None

    def write(self, results: Sequence[Result]) -> None:
        if self.save is not None:
            output.write(self.save, saved.dumps(results), output.RESULTS)
        if self.html is not None:
            output.write_report(results, self.html)


def run(tasks: Sequence[Task], settings: Settings, workers: Workers, outputs: Outputs, display: Display | None) -> int:
    """Returns the exit status. Files are replaced only once every result has its verdict."""
    if all(isinstance(task.origin, BadInput) for task in tasks):
        raise BadInput("\n".join(str(task.origin) for task in tasks))
    found: dict[int, Result] = {}
    journal, status = outputs.journal(), None
    try:
        if not _decide(tasks, settings, workers, display, journal, found):
            return ABANDONED
        try:
            found |= enumerate(advised(tasks, _in_order(found), settings, workers, outputs.suggestions))
        except (KeyboardInterrupt, BadInput) as error:
            complain(f"{str(error) or 'Interrupted'}: every verdict is in, but there are no suggestions")
            status = INTERRUPTED if isinstance(error, KeyboardInterrupt) else None
        outputs.write(_in_order(found))
        if journal is not None:
            journal.discard()
    except KeyboardInterrupt:
        complain(f"Interrupted after {len(found)} of {len(tasks)} results{journal.remark() if journal else ''}")
        status, display = INTERRUPTED, None
    except BadInput as error:
        complain(f"error: {error}{journal.remark() if journal else ''}")
        status, display = 2, None
    results = _in_order(found)
    if outputs.json and (results or status == INTERRUPTED):
        say(saved.dumps(results), end="")
    if display is not None:
        display.finish(results)
    for result in results:
        if result.bad_input:
            complain(f"error: {result.reason}")
    if display is not None and outputs.html is not None:
        say(f"Wrote {outputs.html}")
    return status or exit_status(results)


def exit_status(results: Sequence[Result]) -> int:
    statuses = {result.status for result in results}
    if any(result.bad_input for result in results):
        return 2
    is_incomplete = any(mutant.outcome == "lost" for result in results for mutant in result.mutants)
    return 1 if "failed" in statuses else 3 if "undecided" in statuses or is_incomplete else 0


def _decide(
    tasks: Sequence[Task],
    settings: Settings,
    workers: Workers,
    display: Display | None,
    journal: output.Journal | None,
    found: dict[int, Result],
) -> bool:
    """Fill `found` as results come, and show them in order. False if it stops because nobody would see the rest."""
    shown = 0
    with progress(len(tasks)) as advance:
        for index, result in workers.run(tasks, settings):
            found[index] = result
            if journal is not None:
                journal.add(saved.encode(result))
            advance()
            while display is not None and shown in found:
                display.add(found[shown])
                shown += 1
            if journal is None and is_abandoned(sys.stdout):
                return False
    return True


def _in_order(found: dict[int, Result]) -> list[Result]:
    return [found[index] for index in sorted(found)]
