"""From what a user names (files, folders, library ids) to the tasks that it stands for."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from regretless.checking.claims import read_claims
from regretless.checking.files import result_files
from regretless.checking.modules import Module, library_folder
from regretless.checking.tasks import Task
from regretless.errors import BadInput
from regretless.terms.parse import suggestion


def discover(targets: Iterable[str | Path] = ()) -> list[Task]:
    """Each result once, in order; the whole library if there is no target.

    A target that names nothing raises BadInput. A file that cannot be read is one task, so that it hides no other.
    """
    tasks: dict[tuple[str, str], Task] = {}
    stated: dict[str, Task] = {}
    for target in list(targets) or [library_folder()]:
        for task in _target(target):
            if isinstance(task.origin, Module) and (first := stated.setdefault(task.id, task)).place != task.place:
                task = Task(task.id, task.place, BadInput(f"{task.place}: the id {task.id} is taken at {first.place}"))
            tasks.setdefault((task.id, os.path.abspath(task.place)), task)
    return list(tasks.values())


def file_tasks(path: Path) -> list[Task]:
    try:
        if path.suffix != ".py":
            return [Task.of(claim) for claim in read_claims(path)]
        module = Module.at(path)
        return [Task(proposition.id, proposition.place, module) for proposition in module.propositions()]
    except BadInput as error:
        return [Task(_short(path), str(path), error)]


def _short(path: Path) -> str:
    return str(path.relative_to(library_folder().parent) if path.is_relative_to(library_folder()) else path)


def _target(target: str | Path) -> list[Task]:
    path = Path(target)
    if target and os.path.isdir(path):
        in_library = path.resolve().is_relative_to(library_folder())
        tasks = [task for file in result_files(path, every_module=in_library) for task in file_tasks(file)]
    elif target and os.path.exists(path):
        tasks = file_tasks(path)
    elif isinstance(target, Path) or path.suffix in (".py", ".toml") or os.sep in target:
        raise BadInput(f"{target}: no such file or folder")
    else:
        return _library(target)
    if not tasks:
        raise BadInput(f"{target}: it holds no claims and no theorems")
    return tasks


def _library(prefix: str) -> list[Task]:
    """The results with this id or prefix. Only files that mention it are imported, unless none of them has it."""
    files = list(result_files(library_folder(), every_module=True))
    mentions = [f"{quote}{prefix}" for quote in "\"'"] + [f"f{quote}{prefix.split('.')[0]}." for quote in "\"'"]
    texts = (file.read_text(encoding="utf-8") for file in files)
    likely = [file for file, text in zip(files, texts, strict=True) if any(mention in text for mention in mentions)]
    tasks: list[Task] = []
    for candidates in (likely, files):
        tasks = [task for file in candidates for task in file_tasks(file)]
        broken = [task for task in tasks if isinstance(task.origin, BadInput)]
        started = [task for task in tasks if prefix and task.id.startswith(prefix) and task not in broken]
        whole = [task for task in started if f"{task.id}.".startswith(f"{prefix.rstrip('.')}.")]
        if started or broken:
            return (whole or started) + broken
    near = suggestion(prefix, [task.id for task in tasks]) or "; `regretless list` shows the ids"
    raise BadInput(f"{prefix}: no such file, folder or library id{near}")
