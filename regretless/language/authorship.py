"""Whose code is whose, and which theorems a file has stated.

An author's code can change while Python runs: it is edited, or it rebinds its own variables. Python itself, installed
packages and regretless are taken to stay as they are.
"""

from __future__ import annotations

import importlib.util
import inspect
import sys
import sysconfig
import time
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import Any

LIBRARY = "regretless.theorems"
STARTED = time.time()  # no theorem file was imported before this
_STATED = "__theorems__"


def is_authors(namespace: Mapping[str, Any]) -> bool:
    """Whether these are the globals of an author's module, script or notebook. The library counts as an author's."""
    name = namespace.get("__name__") or ""
    if name.partition(".")[0] == "regretless":
        return in_library(name)
    file = namespace.get("__file__") or next(iter(namespace.get("__path__") or ()), None)
    return not is_installed(file) if file else namespace.get("__spec__") is None and name not in sys.stdlib_module_names


def in_library(module: str) -> bool:
    return f"{module}.".startswith(f"{LIBRARY}.")


@cache
def is_installed(file: str) -> bool:
    path = Path(file)
    return not {"site-packages", "dist-packages"}.isdisjoint(path.parts) or any(map(path.is_relative_to, _installs()))


@cache
def _installs() -> list[Path]:
    """The standard library, and wherever our own dependencies are, which with `pip --target` can be anywhere."""
    dependency = importlib.util.find_spec("mpmath")
    beside = [Path(dependency.origin).parents[1]] if dependency and dependency.origin else []
    return [Path(sysconfig.get_path("stdlib")), *beside]


def register(theorem: object) -> None:
    """A theorem belongs to the file whose top level is running, even if a function from another file made it."""
    frame = inspect.currentframe()
    while frame is not None:
        module = sys.modules.get(frame.f_globals.get("__name__", ""))
        if frame.f_code.co_name == "<module>" and module is not None and vars(module) is frame.f_globals:
            if module.__name__ != "__main__":  # nothing lists a script's or a notebook's, and a loop may make millions
                frame.f_globals.setdefault(_STATED, []).append(theorem)
            return
        frame = frame.f_back


def stated_by(module: ModuleType) -> list[Any]:
    """The theorems that importing it made, in order, whether or not a variable holds them."""
    return list(vars(module).get(_STATED, ()))
