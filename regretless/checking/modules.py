"""The one loader of theorem files, behind the command line, pytest and `check_all`.

A file is imported afresh for each run, in a sandbox of its own (`imports.py`), and gives every theorem that the import
made. The library is imported in the ordinary way, once, so that its proofs are kept from run to run.
"""

from __future__ import annotations

import importlib
import sys
import traceback
import uuid
from collections import defaultdict, deque
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext, redirect_stdout
from dataclasses import dataclass, field
from functools import cache, cached_property
from pathlib import Path
from types import ModuleType
from typing import Any
from weakref import WeakKeyDictionary

from regretless.checking.alarm import Alarm, TooSlow
from regretless.checking.exits import exits_raised
from regretless.checking.files import outermost
from regretless.checking.imports import Sandbox, import_file, library_is_edited
from regretless.errors import BadInput
from regretless.language.authorship import LIBRARY, stated_by
from regretless.language.proposition import Proposition
from regretless.tactics import Interrupted

LEAST_TIME_TO_LOAD = 10.0  # seconds, however short the time limit for a result


@cache
def library_folder() -> Path:
    return Path(importlib.import_module(LIBRARY).__path__[0]).resolve()


@dataclass(frozen=True)
class Run:
    """One command, or one round of `--watch`. Within it, each process imports each file at most once."""

    timeout: float | None = None  # seconds for a file's top level, and for a theorem's body
    token: str = field(default_factory=lambda: uuid.uuid4().hex)
    preambles: tuple[Path, ...] = ()  # of the papers

    @classmethod
    def within(cls, timeout: float | None, preambles: Iterable[Path] = ()) -> Run:
        return cls(timeout and max(timeout, LEAST_TIME_TO_LOAD), preambles=tuple(preambles))


@dataclass(frozen=True)
class Module:
    """A theorem file. One of the library is named relative to it, and so means the same on every machine."""

    path: Path
    run: Run = field(default_factory=Run)

    @classmethod
    def at(cls, path: Path, run: Run) -> Module:
        path = path.resolve()
        return cls(path.relative_to(library_folder()) if path.is_relative_to(library_folder()) else path, run)

    @property
    def file(self) -> Path:
        return library_folder() / self.path

    @contextmanager
    def opened(self) -> Iterator[ModuleType]:
        """The imported file, while its own imports are in force. Raises BadInput if it cannot be imported."""
        imports = _imports_of(self.run)
        sandbox = imports.sandbox(self)
        with nullcontext() if sandbox is None else sandbox.entered():
            if self.path not in imports.outcomes:
                try:
                    with guarded(self.file, self.run.timeout):
                        imports.outcomes[self.path] = self._import()
                except BadInput as error:
                    imports.outcomes[self.path] = error
                if sandbox is not None:
                    imports.share_proofs(sandbox)
            if isinstance(outcome := imports.outcomes[self.path], BadInput):
                raise outcome
            yield outcome

    def propositions(self) -> list[Proposition]:
        """In order, but for those that a test keeps as specimens, which it marks as pytest would."""
        with self.opened() as module:
            return [theorem for theorem in stated_by(module) if getattr(theorem, "__test__", True)]

    def import_line(self, theorem: Proposition) -> str:
        """How another file would get one of its theorems. Empty if no variable holds it."""
        with self.opened() as module:
            names = [name for name, value in vars(module).items() if value is theorem]
        name = theorem.name if theorem.name in names else next(iter(names), "")
        return f"from {self._name} import {name}" if name and all(map(str.isidentifier, self._name.split("."))) else ""

    @property
    def _name(self) -> str:
        is_own = self.path.is_absolute()
        path = self.path.relative_to(outermost(self.path).parent) if is_own else self.path
        return ".".join([LIBRARY] * (not is_own) + [part for part in path.with_suffix("").parts if part != "__init__"])

    def _import(self) -> ModuleType:
        if self.file in _importing:
            raise BadInput('it checks itself while it is imported: put that under `if __name__ == "__main__":`')
        _importing.add(self.file)
        try:
            return import_file(self.path) if self.path.is_absolute() else importlib.import_module(self._name)
        finally:
            _importing.remove(self.file)


@contextmanager
def guarded(file: Path, timeout: float | None) -> Iterator[None]:
    """Run an author's code in this process. However it ends early, or fails to end, that is BadInput with its line."""
    try:
        with redirect_stdout(sys.stderr), exits_raised(), Alarm(timeout):
            yield
    except (KeyboardInterrupt, Interrupted):
        raise
    except SyntaxError as error:
        raise BadInput(f"{error.filename or file}:{error.lineno}: SyntaxError: {error.msg}") from error
    except BaseException as error:
        lines = [frame.lineno for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename) == file]
        if isinstance(error, TooSlow):
            cause = f"it is still running here after {timeout:g} s; if it is only slow, raise the timeout"
        elif isinstance(error, SystemExit):
            cause = "it exits here, so its theorems cannot be read"
        else:
            cause = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
        place = f"{file}:{lines[-1]}" if lines else str(file)
        raise BadInput(cause if cause.startswith(f"{file}:") else f"{place}: {cause}") from error


class _Imports:
    """What this process has imported for one run."""

    def __init__(self) -> None:
        self.outcomes: dict[Path, ModuleType | BadInput] = {}
        self._sandboxes: dict[Path, Sandbox] = {}
        self._proofs: dict[tuple[str, str], dict[Any, Any]] = defaultdict(dict)

    @cached_property
    def _library_is_edited(self) -> bool:
        return library_is_edited()

    def sandbox(self, module: Module) -> Sandbox | None:
        if module.path not in self._sandboxes and (module.path.is_absolute() or self._library_is_edited):
            folder = outermost(module.path).parent if module.path.is_absolute() else None
            self._sandboxes[module.path] = Sandbox(folder, self._library_is_edited)
        return self._sandboxes.get(module.path)

    def share_proofs(self, sandbox: Sandbox) -> None:
        """Each file has its own copy of the lemmas that it imports, but they need be proved only once."""
        for module in sandbox.imported():
            for theorem in stated_by(module):
                theorem.shared_proofs = self._proofs[theorem.place, theorem.id]


_importing: set[Path] = set()
_imports_by_run: WeakKeyDictionary[Run, _Imports] = WeakKeyDictionary()
_recent: deque[Run] = deque(maxlen=4)  # a worker is sent a copy of the run with each task, so none holds it for long


def _imports_of(run: Run) -> _Imports:
    """It lasts while a task of the run does, or while the run is recent."""
    if run not in _imports_by_run:
        _imports_by_run[run] = _Imports()
        _recent.append(run)
    return _imports_by_run[run]
