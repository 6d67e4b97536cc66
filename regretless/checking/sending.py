"""Sending a task to a worker that may have started before its theorem was written, as in a notebook.

A theorem of the library goes by its id, since the worker can import it, and may have proved it already. Any other goes
whole: its recorded statement and proof, its lemmas, and the author's code for its instances as that stands now.
"""

from __future__ import annotations

import importlib
import io
import sys
from functools import cache, cached_property, partial
from types import FunctionType, ModuleType
from typing import Any

import cloudpickle

from regretless.checking.imports import library_is_edited
from regretless.language.authorship import in_library, is_authors, stated_by
from regretless.language.proposition import Proposition
from regretless.language.script import Script

_CACHED_FUNCTION = type(cache(print))


def dumps(value: object) -> bytes:
    """For `pickle.loads`. It fails on what only this process can hold, such as an open file."""
    file = io.BytesIO()
    pickler = _Pickler(file)
    try:
        pickler.dump(value)
    finally:
        for module in pickler.copied:
            cloudpickle.unregister_pickle_by_value(module)
    return file.getvalue()


class _Pickler(cloudpickle.Pickler):
    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self.copied: list[ModuleType] = []  # the authors' modules that were met

    def reducer_override(self, value: Any) -> Any:
        if isinstance(value, Proposition):
            return self._reduce_theorem(value)
        if isinstance(value, FunctionType | type | ModuleType | _CACHED_FUNCTION):
            name = value.__name__ if isinstance(value, ModuleType) else value.__module__
            if self._copies(name) and isinstance(value, _CACHED_FUNCTION):
                return cache, (value.__wrapped__,)
        return super().reducer_override(value)

    def _reduce_theorem(self, theorem: Proposition) -> Any:
        home = sys.modules.get(theorem.module)
        if in_library(theorem.module) and home is not None and theorem in stated_by(home) and not self._is_edited:
            return _from_library, (theorem.module, theorem.id)
        state: dict[str, Any] = vars(theorem) | {"record": partial(_given, theorem.script)}
        state["record_outline"] = None  # it holds a snapshot of all the author's globals, which may not be sendable
        state |= {"_outcome": None, "shared_proofs": {}}  # the kernel's theorems cannot be copied
        return object.__new__, (Proposition,), state

    def _copies(self, name: str) -> bool:
        """Whether this module's code goes by value, which cloudpickle is then told."""
        module = sys.modules.get(name)
        if module is not None and (not is_authors(vars(module)) or (in_library(name) and not self._is_edited)):
            return False
        if module is not None and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)
            self.copied.append(module)
        return True

    @cached_property
    def _is_edited(self) -> bool:
        return library_is_edited()


def _from_library(module: str, id: str) -> Proposition:
    return next(theorem for theorem in stated_by(importlib.import_module(module)) if theorem.id == id)


def _given(script: Script) -> Script:
    return script
