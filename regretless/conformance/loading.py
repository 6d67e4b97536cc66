"""Finds the policy and the theorem that a user names, as in `mine.py:Exp3` and `bandit.exp3`."""

from __future__ import annotations

import sys
from functools import reduce
from pathlib import Path
from typing import Any

from regretless.checking.files import Scanner, outermost
from regretless.checking.modules import Module, Run
from regretless.checking.settings import DEFAULT_TIMEOUT
from regretless.checking.targets import discover
from regretless.errors import BadInput
from regretless.language.proposition import Proposition
from regretless.terms.parse import suggestion


def load_policy(target: str) -> Any:
    file, colon, name = target.rpartition(":")
    if not colon or not file.endswith(".py") or not name:
        raise BadInput(f"{target}: write FILE.py:CLASS")
    if not Path(file).is_file():
        raise BadInput(f"{file}: no such file")
    with Module.at(Path(file), Run.within(DEFAULT_TIMEOUT)).opened() as module:
        folder = str(outermost(Path(file).resolve()).parent)
    if folder not in sys.path:  # for what the policy imports later, as it runs
        sys.path.append(folder)
    try:
        return reduce(getattr, name.split("."), module)
    except AttributeError:
        raise BadInput(f"{file}: it defines no {name}{suggestion(name, vars(module))}") from None


def find_theorem(name: str, policy: object = None) -> Proposition:
    """FILE:ID, a file with one theorem, or an id: in the policy's file, in the library, or in ./theorems."""
    file, _, id = name.rpartition(":")
    beside = Path(policy.rpartition(":")[0]) if isinstance(policy, str) else Path()
    places: list[str | Path] = [file] if file else [*[beside] * Scanner().holds_theorems(beside), id]
    if not file and Path("theorems").is_dir():
        places.append(Path("theorems"))
    refusals = []
    for place in places:
        try:
            tasks = discover([place], Run.within(DEFAULT_TIMEOUT))
        except BadInput as error:
            refusals.append(BadInput(f"{error}\nFor a theorem of your own, write FILE.py:ID") if not file else error)
            continue
        for task in tasks:
            if task.id == id or (place == name and Path(name).is_file() and len(tasks) == 1):
                return task.load()
        if place in (file, id):
            unread = [task.origin for task in tasks if isinstance(task.origin, BadInput)]
            some = ", ".join(task.id for task in tasks[:12])
            refusals.append(
                unread[0] if unread else BadInput(f"{name}: name one theorem, by ID or FILE.py:ID ({some})")
            )
    raise refusals[0]
