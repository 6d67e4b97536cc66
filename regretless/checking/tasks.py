"""A task says where one result is and what to do with it, in a form that can be sent to another process.

Most tasks are to decide the result. The audit and the suggestions attach `work` of their own, and so use the same
workers, limits and clusters, which need know nothing of them.
"""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Protocol

from regretless.checking.claims import Claim
from regretless.checking.clock import Clock
from regretless.checking.modules import Module, guarded
from regretless.checking.settings import Settings
from regretless.errors import BadInput
from regretless.language.authorship import stated_by
from regretless.language.proposition import Proposition
from regretless.result import Result

Work = Callable[[Proposition, Settings, Clock, Callable[[Result], None]], Result]  # as `engine.decide`


class Errand(ABC):
    """A task that decides itself, since its statement is found only as it is checked. A link of a paper is one."""

    @abstractmethod
    def perform(self, settings: Settings, clock: Clock) -> Result: ...

    @abstractmethod
    def unknown(self, reason: str) -> Result: ...

    @abstractmethod
    def as_claim(self) -> str: ...


@dataclass(frozen=True)
class Task:
    id: str
    place: str
    origin: Claim | Module | Proposition | Errand | BadInput  # the error, for a file that could not be read
    position: int = 0  # among the theorems of its file
    work: Work | None = None
    using: tuple[Task, ...] = ()  # for a claim, the results that its proof may use

    @classmethod
    def of(cls, claim: Claim) -> Task:
        return cls(claim.name, claim.place, claim)

    @property
    def key(self) -> tuple[object, ...]:
        """The same for two tasks if they are one result, named twice."""
        home = self.origin.path if isinstance(self.origin, Module) else os.path.abspath(self.place)
        return self.id, home, self.position

    @contextmanager
    def opened(self) -> Iterator[Proposition]:
        """The proposition, while the imports of its file are in force."""
        match self.origin:
            case Claim():
                yield self._as_lemma({})
            case Proposition() as proposition:
                yield proposition
            case Module() as file:
                with file.opened() as module:
                    found = [theorem for theorem in stated_by(module) if theorem.id == self.id]
                    if not found:
                        raise BadInput(f"{file.file}: it no longer states {self.id}")
                    yield found[0]
            case Errand():
                raise BadInput(f"{self.place}: a paper is only for `regretless check` and `regretless show`")
            case error:
                raise BadInput(str(error))

    def _as_lemma(self, loaded: dict[str, Proposition]) -> Proposition:
        """A claim with what it is using. A result that several of those use is loaded, and so proved, once."""
        match self.origin:
            case Claim(name, statement, place, expect, source, witness, steps) if name not in loaded:
                claim = Proposition.of(name, statement, steps, place=place, expect=expect, source=source)
                claim.witness, claim.script.lemmas = witness, {task.id: task._as_lemma(loaded) for task in self.using}
                loaded[name] = claim
        return loaded.get(self.id) or self.load()

    def load(self) -> Proposition:
        """The proposition, with its statement read in this process. Raises BadInput if it cannot be."""
        with self.opened() as proposition:
            if isinstance(self.origin, Module):
                with guarded(Path(self.place.rpartition(":")[0]), self.origin.run.timeout):
                    _ = proposition.script
            return proposition

    def unknown(self, reason: str, **details: Any) -> Result:
        if isinstance(self.origin, Errand):
            return self.origin.unknown(reason)
        return Result(self.id, "unknown", False, place=self.place, reason=reason, **details)


class Workers(Protocol):
    """Whatever performs tasks: processes on this machine, a cluster, or an audit that drives either."""

    def run(self, tasks: Sequence[Task], settings: Settings) -> Iterator[tuple[int, Result]]:
        """Each result with the index of its task, as it comes."""

    def close(self) -> None: ...
