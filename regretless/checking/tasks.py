"""A task names one result in a form that can be sent to another process."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from regretless.checking.audit.mutants import Mutation
from regretless.checking.claims import Claim
from regretless.checking.modules import Module
from regretless.errors import BadInput
from regretless.result import Result

if TYPE_CHECKING:
    from regretless.language.proposition import Proposition

_held: dict[int, Proposition] = {}


class Held:
    """A proposition that lives only in memory. A worker that is forked later has it too."""

    def __init__(self, proposition: Proposition) -> None:
        self.key = id(proposition)
        _held[self.key] = proposition

    def release(self) -> None:
        _held.pop(self.key, None)


@dataclass(frozen=True)
class Task:
    id: str
    place: str
    origin: Claim | Module | Held | BadInput  # the error, for a file that could not be read
    failure: Result | None = None  # its own result, if the task is now to find suggestions for that
    mutation: Mutation | None = None  # if the task is now to judge this mutant of it

    @classmethod
    def of(cls, claim: Claim) -> Task:
        return cls(claim.name, claim.place, claim)

    def load(self) -> Proposition:
        from regretless.language.proposition import Proposition

        match self.origin:
            case Claim(name, statement, place, expect, source, witness):
                return Proposition.of(name, statement, place=place, expect=expect, source=source, witness=witness)
            case Held(key=key):
                return _held[key]
            case Module() as module:
                for proposition in module.propositions():
                    if proposition.id == self.id:
                        return proposition
                raise BadInput(f"{module.file}: it no longer states {self.id}")
        raise BadInput(str(self.origin))

    def unknown(self, reason: str, **details: Any) -> Result:
        return Result(self.id, "unknown", False, place=self.place, reason=reason, **details)
