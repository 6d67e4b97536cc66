"""`check --watch`: check again whenever a file changes, on workers that stay warm.

Every round imports the files afresh, as a new command would. A result is carried over only if it passed and nothing
that it could depend on has changed: its own text, its statement and steps, the lemmas that it names, the rest of its
file apart from other theorems, and every other file in sight. In doubt, it is checked again.
"""

from __future__ import annotations

import ast
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from regretless.checking.claims import Claim
from regretless.checking.files import outermost, source_files
from regretless.checking.modules import Module, Run
from regretless.checking.settings import Settings
from regretless.checking.targets import discover, file_and_id
from regretless.checking.tasks import Task, Workers
from regretless.cli.reads import Reads, Stamp, decide_noting, split_reads, stamp
from regretless.cli.run import INTERRUPTED, Outputs, run
from regretless.cli.streams import complain, is_abandoned, say
from regretless.cli.terminal import Listing
from regretless.errors import BadInput
from regretless.language.authorship import in_library
from regretless.language.proposition import Proposition
from regretless.result import Result

_POLL = 0.1  # seconds between two looks at the files


def watch(
    targets: Sequence[str],
    settings: Settings,
    workers: Workers,
    outputs: Outputs,
    verbose: bool,
    preambles: Sequence[Path] = (),
) -> int:
    """Runs until it is interrupted."""
    files = WatchedFiles(targets, outputs)
    caching = CachingWorkers(workers, files)
    with suppress(KeyboardInterrupt):
        while not is_abandoned(sys.stdout):
            files.begin_round()
            try:
                tasks = discover(targets, Run.within(settings.timeout, preambles))
                if run(tasks, settings, caching, outputs, Listing(verbose)) == INTERRUPTED:
                    break
                say("Watching for changes; Ctrl-C ends it.")
            except BadInput as error:
                complain(f"error: {error}\nWatching for changes; Ctrl-C ends it.")
            except Outdated:
                pass
            while not (changed := files.changed()):
                time.sleep(_POLL)
            say(f"\n--- {time.strftime('%H:%M:%S')}  {changed[0].name} has changed ---")
    return INTERRUPTED


class Outdated(Exception):
    """A file changed during the round, so the verdicts still to come would be of the old text."""


class WatchedFiles(Reads):
    """The Python and TOML files in the targets' folders, the library's, and all that an import or a check reads."""

    def __init__(self, targets: Sequence[str], outputs: Outputs) -> None:
        paths = [(file_and_id(target) or [Path(target)])[0].resolve() for target in targets]
        self._named = [path for path in paths if path.suffix and not path.is_dir()]
        self._folders = {path for path in paths if path.is_dir()}
        self._folders |= {outermost(path) if outermost(path).is_dir() else path.parent for path in self._named}
        super().__init__(frozenset(path.resolve() for path in (outputs.html, outputs.save) if path is not None))

    def begin_round(self) -> None:
        self.stamps = {path: stamp(path) for path in {*self.stamps, *self._named, *self._sources()}}
        self.is_noting = True

    def end_of_reading(self) -> None:
        self.is_noting = False
        library = [vars(module).get("__file__") for name, module in list(sys.modules.items()) if in_library(name)]
        for file in filter(None, library):  # imported from bytecode, and so never opened
            self.note(file)

    def changed(self, *, look_for_new: bool = True) -> list[Path]:
        self.is_noting = False
        new = [path for path in self._sources() if path not in self.stamps] if look_for_new else []
        return [path for path, known in self.stamps.items() if stamp(path) != known] + new

    def _sources(self) -> Iterator[Path]:
        return (file for folder in self._folders for file in source_files(folder))


class CachingWorkers:
    """Workers that answer from memory for a result that passed and has not been touched."""

    def __init__(self, workers: Workers, files: WatchedFiles) -> None:
        self._workers, self._files = workers, files
        self._passed: dict[tuple[object, ...], tuple[object, Result]] = {}  # by task: its basis, and its result

    def run(self, tasks: Sequence[Task], settings: Settings) -> Iterator[tuple[int, Result]]:
        if any(task.work for task in tasks):
            yield from self._workers.run(tasks, settings)
            return
        bases = [_basis(task) for task in tasks]
        self._files.end_of_reading()
        self._require_unchanged()
        touched = []
        for index, task in enumerate(tasks):
            basis, result = self._passed.get(_name(task), (None, None))
            if result is not None and basis == (bases[index], self._other_files(task)):
                yield index, _moved(result, task)
            else:
                touched.append(index)
        passed = {}
        try:
            for k, noted in self._workers.run([replace(tasks[k], work=decide_noting) for k in touched], settings):
                index, (result, read) = touched[k], split_reads(noted)
                self._files.stamps = read | self._files.stamps
                self._require_unchanged()
                if result.passed and not result.warnings and bases[index]:
                    passed[index] = result
                yield index, result
        finally:  # with every file that the round has read
            for index, result in passed.items():
                self._passed[_name(tasks[index])] = (bases[index], self._other_files(tasks[index])), result

    def _require_unchanged(self) -> None:
        if self._files.changed(look_for_new=False):
            raise Outdated

    def _other_files(self, task: Task) -> dict[Path, Stamp]:
        if not isinstance(task.origin, Module):
            return {}
        return {path: known for path, known in self._files.stamps.items() if path != task.origin.file}

    def close(self) -> None:
        self._workers.close()


def _name(task: Task) -> tuple[object, ...]:
    return task.id, task.place.rpartition(":")[0]


def _basis(task: Task) -> object:
    """What a result depends on in its own file, without line numbers. None if that cannot be told."""
    if not isinstance(task.origin, Module):
        used = [_basis(each) if isinstance(each.origin, Claim) else each.id for each in task.using]
        return (replace(task.origin, place=""), used) if isinstance(task.origin, Claim) else None
    try:
        theorems, rest = _split(task.origin.file.read_bytes())
        return rest, [_text(theorem, task.origin.file, theorems) for theorem in _with_lemmas(task.load())]
    except (BadInput, OSError, SyntaxError, ValueError):
        return None


def _with_lemmas(theorem: Proposition) -> list[Proposition]:
    found = [theorem]
    for known in found:
        found += [lemma for lemma in known.script.lemmas.values() if lemma not in found]
    return found


def _text(theorem: Proposition, file: Path, theorems: dict[int, str]) -> object:
    home, _, line = theorem.place.rpartition(":")
    steps = [replace(step, place="") for step in theorem.steps]
    return theorem.id, theorem.statement, steps, theorems.get(int(line)) if Path(home) == file else None


@lru_cache(maxsize=64)
def _split(source: bytes) -> tuple[dict[int, str], list[str]]:
    """The top-level theorems by their first lines, and everything else. Comments and layout are left out."""
    tree, theorems, rest = ast.parse(source), {}, []
    opened = {ast.unparse(node.value) for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for node in tree.body:
        is_sealed = isinstance(node, ast.FunctionDef) and node.name not in opened  # not so after `lemma.instances`
        marks = getattr(node, "decorator_list", [])
        if is_sealed and len(marks) == 1 and ast.unparse(marks[0]).startswith(("theorem(", "erratum(")):
            theorems[marks[0].lineno] = ast.dump(node)
        else:
            rest.append(ast.dump(node))
    return theorems, rest


def _moved(result: Result, task: Task) -> Result:
    """The same result, at the lines where it stands now."""
    steps = task.load().steps if isinstance(task.origin, Module) else ()
    moved = tuple(replace(old, step=new) for old, new in zip(result.steps, steps, strict=False))
    return replace(result, place=task.place, steps=moved or result.steps, seconds=0.0)
