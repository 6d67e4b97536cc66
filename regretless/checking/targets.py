"""From what a user names (files, folders, library ids, FILE:ID) to the tasks that it stands for, each result once."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

from regretless.checking.claims import Claim, read_claims
from regretless.checking.files import result_files
from regretless.checking.modules import Module, Run, library_folder
from regretless.checking.tasks import Task
from regretless.errors import BadInput
from regretless.terms.parse import suggestion

PAPERS = (".tex", ".md")


def discover(targets: Iterable[str | Path] = (), run: Run | None = None) -> list[Task]:
    """Each result once, in order; the whole library if there is no target.

    A target that names nothing raises BadInput. A file that cannot be read is one task, so that it hides no other.
    """
    run = run or Run()
    tasks = {task.key: task for target in list(targets) or [library_folder()] for task in _target(target, run)}
    return list(with_distinct_ids(tasks.values()))


def file_tasks(path: Path, run: Run) -> list[Task]:
    try:
        if path.suffix.lower() in PAPERS:
            from regretless.checking.links.papers import paper_tasks

            return paper_tasks(path, run.preambles)
        if path.suffix != ".py":
            return claim_tasks(read_claims(path), run)
        module = Module.at(path, run)
        tasks = [Task(theorem.id, theorem.place, module, k) for k, theorem in enumerate(module.propositions())]
        return list(with_distinct_ids(tasks))
    except BadInput as error:
        return [Task(_short(path), str(path), error)]


def claim_tasks(claims: Sequence[Claim], run: Run) -> list[Task]:
    """With what each is `using`: a claim among these, or else a result of the library."""
    named = {claim.name: claim for claim in claims}
    tasks: dict[str, Task] = {}
    try:
        order = list(TopologicalSorter({claim.name: claim.using for claim in claims}).static_order())
    except CycleError as error:
        circle = error.args[1][::-1]
        raise BadInput(f"{named[circle[0]].place}: `using` goes in a circle: {' uses '.join(circle)}") from None
    for name in order:
        if name in named:
            tasks[name] = replace(Task.of(named[name]), using=tuple(tasks[used] for used in named[name].using))
        else:
            tasks[name] = _library_result(name, next(claim for claim in claims if name in claim.using), named, run)
    return [tasks[name] for name in named]


def _library_result(id: str, user: Claim, neighbours: Iterable[str], run: Run) -> Task:
    where = f"{user.place}: claim {user.name!r}: using"
    try:
        found = _in_library(id, run)
    except BadInput as error:
        near = suggestion(id, neighbours) or f";{str(error).partition(';')[2]}"
        raise BadInput(f"{where}: `{id}` is no claim of this file and no library id{near}") from None
    if id not in (task.id for task in found):
        raise BadInput(f"{where}: `{id}` names several results; choose among {', '.join(t.id for t in found[:8])}")
    return next(task for task in found if task.id == id)


def with_distinct_ids(tasks: Iterable[Task]) -> Iterator[Task]:
    """A theorem whose id is taken becomes an error: proofs and reports name a theorem by its id alone."""
    places: dict[str, str] = {}
    for task in tasks:
        if isinstance(task.origin, Module) and task.id in places:
            again = "by another call or turn of this line" if places[task.id] == task.place else f"at {places[task.id]}"
            error = BadInput(f"{task.place}: the id {task.id} is taken {again}; give each theorem its own")
            task = Task(task.id, task.place, error, task.position)
        elif isinstance(task.origin, Module):
            places[task.id] = task.place
        yield task


def _short(path: Path) -> str:
    return str(path.relative_to(library_folder().parent) if path.is_relative_to(library_folder()) else path)


def _target(target: str | Path, run: Run) -> list[Task]:
    path = Path(target)
    if target and os.path.isdir(path):
        in_library = path.resolve().is_relative_to(library_folder())
        tasks = [task for file in result_files(path, every_module=in_library) for task in file_tasks(file, run)]
    elif target and os.path.exists(path):
        tasks = file_tasks(path, run)
    elif parts := file_and_id(str(target)):
        return _in_file(*parts, run)
    elif isinstance(target, Path) or path.suffix in (".py", ".toml", *PAPERS) or "/" in target or os.sep in target:
        raise BadInput(f"{target}: no such file or folder")
    else:
        return _in_library(target, run)
    if not tasks:
        raise BadInput(f"{target}: it holds no claims and no theorems")
    return tasks


def file_and_id(target: str) -> tuple[Path, str] | None:
    """The parts of FILE:ID, or of pytest's FILE::ID. A path and an id may have colons of their own."""
    for k, character in enumerate(target):
        if character == ":" and (os.path.isfile(target[:k]) or target[:k].endswith((".py", ".toml"))):
            return Path(target[:k]), target[k + 1 :].removeprefix(":")
    return None


def _in_file(file: Path, id: str, run: Run) -> list[Task]:
    """The result with this id; failing that, those whose ids start with it, or the one in a function of this name."""
    tasks = _target(file, run)
    if isinstance(tasks[0].origin, BadInput):
        return tasks
    theorems = tasks[0].origin.propositions() if isinstance(tasks[0].origin, Module) else []
    chosen = (
        [task for task in tasks if task.id == id]
        or [task for task in tasks if f"{task.id}#".startswith(f"{file.name}:{id}#")]  # a paper's line
        or [task for task in tasks if task.id.startswith(f"{id.rstrip('.')}.")]
        or [task for task, theorem in zip(tasks, theorems, strict=False) if theorem.name == id]
    )
    if not chosen:
        ids = [task.id for task in tasks]
        listed = f"; it has {', '.join(ids[:12])}{', ...' * (len(ids) > 12)}"
        raise BadInput(f"{file}: it has no result `{id}`{suggestion(id, ids) or listed}")
    return chosen


def _in_library(prefix: str, run: Run) -> list[Task]:
    """The results with this id or prefix. Only files that mention it are imported, unless none of them has it."""
    files = list(result_files(library_folder(), every_module=True))
    mentions = [f"{quote}{prefix}" for quote in "\"'"] + [f"f{quote}{prefix.split('.')[0]}." for quote in "\"'"]
    texts = (file.read_text(encoding="utf-8") for file in files)
    likely = [file for file, text in zip(files, texts, strict=True) if any(mention in text for mention in mentions)]
    tasks: list[Task] = []
    for candidates in (likely, files):
        tasks = [task for file in candidates for task in file_tasks(file, run)]
        broken = [task for task in tasks if isinstance(task.origin, BadInput)]
        started = [task for task in tasks if prefix and task.id.startswith(prefix) and task not in broken]
        whole = [task for task in started if f"{task.id}.".startswith(f"{prefix.rstrip('.')}.")]
        if started or broken:
            return (whole or started) + broken
    near = suggestion(prefix, [task.id for task in tasks]) or "; `regretless list` shows the ids"
    raise BadInput(f"{prefix}: no such file, folder or library id{near}")
