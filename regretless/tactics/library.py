"""The results of the library that methods apply by themselves, such as the Sherman-Morrison formula.

They are ordinary results with written proofs, so the report shows them and says what rests on them. The library is
written with the prover, so a chapter is imported, and a result proved, only when a search first needs it. While one
result of a chapter is being proved, only those before it can be used: no proof goes in a circle.
"""

from __future__ import annotations

import importlib
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cached_property
from typing import Protocol

from regretless.kernel import Theorem
from regretless.terms import Statement

_being_proved: ContextVar[str] = ContextVar("being_proved", default="")


class Result(Protocol):
    id: str

    @property
    def statement(self) -> Statement: ...

    def as_lemma(self) -> Theorem:
        """Raises `Unmet` if it has no proof."""


@contextmanager
def proving(id: str) -> Iterator[None]:
    token = _being_proved.set(id)
    try:
        yield
    finally:
        _being_proved.reset(token)


class Chapter:
    """Modules of `theorems/`, in the order in which they build on one another."""

    def __init__(self, *modules: str) -> None:
        self.modules = modules

    @cached_property
    def _results(self) -> dict[str, Result]:
        modules = [importlib.import_module(f"regretless.theorems.{name}") for name in self.modules]
        found = [(value, module.__name__) for module in modules for value in vars(module).values()]
        return {value.id: value for value, home in found if getattr(value, "module", None) == home}

    def result(self, id: str) -> Result | None:
        """None if it may not be used here."""
        ids, current = list(self._results), _being_proved.get()
        return None if current in ids and ids.index(current) <= ids.index(id) else self._results[id]
