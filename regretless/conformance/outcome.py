"""What a conformance test found: plain data."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from regretless.terms import Statement, Term


@dataclass(frozen=True)
class History:
    """Make `CLASS(n, horizon)`; for each move, ask for its decision and call `update(*move)`; then ask once more."""

    n: int
    horizon: int
    moves: tuple[tuple[Any, ...], ...]


@dataclass(frozen=True)
class Finding:
    kind: Literal["hypothesis", "exception", "protocol"]
    round: int  # counted from 0
    message: str  # the hypothesis as text, or what went wrong
    history: History
    expected: Any = None  # the decision that the hypotheses ask for, where one was found; for UCB, the arms they allow
    actual: Any = None
    at: dict[str, int] = field(default_factory=dict)  # the indices of the hypothesis
    sides: tuple[float, ...] = ()  # of its comparison
    hypothesis: Term | None = None
    found_in: str = ""  # the run, before shrinking
    amendment: str = ""  # a change to the hypotheses that every run would meet, such as "with eta = 0.1"


@dataclass(frozen=True)
class Bound:
    status: Literal["broken", "not seen broken", "not assessed"]
    basis: str  # what that rests on


@dataclass(frozen=True)
class Conformance:
    id: str  # of the theorem
    policy: str
    protocol: str
    statement: Statement
    settings: dict[str, str]
    tolerance: float
    runs: int
    rounds: int
    finding: Finding | None
    bound: Bound
    tested: tuple[Term, ...]
    by_construction: tuple[Term, ...]
    assumed: tuple[Term, ...]
    notes: tuple[str, ...]
    seconds: float
    is_complete: bool = True  # no run was too long to be tested

    @property
    def failed(self) -> bool:
        return self.finding is not None or self.bound.status == "broken"

    @property
    def passed(self) -> bool:
        return self.is_complete and not self.failed

    @property
    def verdict(self) -> str:
        return "conforms" if self.passed else "does not conform" if self.failed else "is not shown to conform"

    def __bool__(self) -> bool:
        return self.passed

    def __repr__(self) -> str:
        """The whole account, which a failed `assert` then shows."""
        from regretless.conformance.summary import explain

        return explain(self)
