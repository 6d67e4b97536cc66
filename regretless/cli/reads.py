"""Which files some code reads, so that `--watch` can tell when a verdict may have changed.

Python announces each file that it opens and each folder that it lists. A theorem's `instances` run in a worker, so
`decide_noting` listens there, and sends what was read back with the result.
"""

from __future__ import annotations

import os
import sys
import traceback
from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cache
from pathlib import Path
from typing import Any

from regretless.checking.clock import Clock
from regretless.checking.engine import decide
from regretless.checking.settings import Settings
from regretless.checking.tasks import Task
from regretless.errors import BadInput
from regretless.language.authorship import is_authors, is_installed
from regretless.language.proposition import Proposition
from regretless.result import Result

Stamp = object  # changes when the file does. None for one that is not there


def stamp(path: Path) -> Stamp:
    try:
        status = path.stat()
        return sorted(os.listdir(path)) if path.is_dir() else (status.st_mtime_ns, status.st_ctime_ns, status.st_size)
    except OSError:
        return None


class Reads:
    """What this process reads while `is_noting`."""

    def __init__(self, ignored: frozenset[Path] = frozenset()) -> None:
        self.stamps: dict[Path, Stamp] = {}  # each taken before the file was read
        self.written: set[Path] = set()
        self.is_noting = False
        self._ignored = ignored
        sys.addaudithook(self._on_event)

    def note(self, file: str | Path) -> None:
        path = Path(os.path.abspath(file))
        is_ignored = path.parts[1:2] in (("proc",), ("sys",), ("dev",)) or path.suffix == ".pyc"
        if path not in self.stamps and path not in self._ignored and not is_ignored and not is_installed(str(path)):
            self.stamps[path] = None  # stamping a folder lists it, which comes here again
            self.stamps[path] = stamp(path)

    def _on_event(self, event: str, arguments: tuple[Any, ...]) -> None:
        if not self.is_noting or event not in ("open", "os.listdir", "os.scandir") or isinstance(arguments[0], int):
            return
        path = Path(os.path.abspath(os.fsdecode(arguments[0] or ".")))
        if event == "open" and arguments[2] & (os.O_WRONLY | os.O_CREAT):
            self.written.add(path)
        elif not path.is_dir() if event == "open" else _is_asked_by_author():
            self.note(path)


def _is_asked_by_author() -> bool:
    """The import system lists folders too, and so does the search for targets."""
    for frame, _ in traceback.walk_stack(sys._getframe()):
        name = frame.f_globals.get("__name__", "")
        if name != __name__ and (is_authors(frame.f_globals) or name.startswith(("regretless.", "importlib"))):
            return is_authors(frame.f_globals)
    return False


@dataclass(frozen=True)
class ResultWithReads(Result):
    """A result on its way from a worker, with the files that its check read and did not itself write."""

    read: dict[Path, Stamp] = field(default_factory=dict)


def decide_noting(
    proposition: Proposition, settings: Settings, clock: Clock, publish: Callable[[Result], None]
) -> Result:
    reads = _in_worker()
    reads.stamps, reads.is_noting = {}, True

    def noted(result: Result) -> ResultWithReads:
        own = reads.written | _engine_files() if reads.stamps else set()
        return ResultWithReads(
            **_fields(result), read={path: known for path, known in reads.stamps.items() if path not in own}
        )

    try:
        return noted(decide(proposition, settings, clock, lambda so_far: publish(noted(so_far))))
    except BadInput as error:  # such as a data file that is missing, and is then watched for
        return noted(Task(proposition.id, proposition.place, proposition).unknown(str(error), bad_input=True))
    finally:
        reads.is_noting = False


def split_reads(result: Result) -> tuple[Result, dict[Path, Stamp]]:
    """The plain result, and what was read for it."""
    return Result(**_fields(result)), result.read if isinstance(result, ResultWithReads) else {}


def _engine_files() -> set[Path]:
    """Those that have been imported, some of them in the middle of a check."""
    modules = [vars(module) for name, module in list(sys.modules.items()) if name.startswith("regretless.")]
    return {Path(module["__file__"]) for module in modules if module.get("__file__") and not is_authors(module)}


def _fields(result: Result) -> dict[str, Any]:
    return {each.name: getattr(result, each.name) for each in fields(Result)}


_in_worker = cache(Reads)
