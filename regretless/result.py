"""The outcome of checking one result: plain data, read by pytest, the terminal, JSON and the report."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from regretless.terms import Statement, Step

Verdict = Literal["proved", "tested", "cited", "refuted", "undefined", "vacuous", "unknown"]


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, Any]  # for each variable a formula, or nested lists of formulas
    sides: tuple[str, ...] = ()  # the values of the two sides of the comparison that fails


@dataclass(frozen=True)
class Sample:
    """A false comparison in one variable, at one value of it. It is for a plot, and is not certified."""

    x: float
    left: float
    right: float
    gap: float  # left - right, taken before rounding
    fails: bool
    is_witness: bool = False


@dataclass(frozen=True)
class Evidence:
    """What the numerical checks saw of one formula."""

    points: int = 0  # admissible points at which it was evaluated
    least_slack: str | None = None
    second_opinion: str | None = None  # SymPy's, on identities and derivatives


@dataclass(frozen=True)
class StepResult:
    step: Step
    verdict: Verdict
    evidence: Evidence = Evidence()
    counterexample: Counterexample | None = None
    reason: str = ""


@dataclass(frozen=True)
class Result:
    id: str
    verdict: Verdict
    passed: bool
    statement: Statement | None = None  # None if it could not be read
    description: str = ""
    source: str = ""
    notes: tuple[str, ...] = ()
    place: str = ""  # file:line
    expect: str | None = None
    headline: bool = False
    corrected_by: str | None = None  # for an erratum, the id of the true statement
    reason: str = ""
    steps: tuple[StepResult, ...] = ()
    uses: tuple[str, ...] = ()  # ids of the results that its proof uses directly
    cites: tuple[str, ...] = ()  # ids of the cited results anywhere under it
    axioms: tuple[str, ...] = ()
    evidence: Evidence = Evidence()
    counterexample: Counterexample | None = None
    seconds: float = 0.0
    timings: dict[str, float] = field(default_factory=dict)  # search, kernel, numerics
    warnings: tuple[str, ...] = ()  # what went wrong without changing the verdict, such as a wrong witness
    bad_input: bool = False  # what the user wrote could not be read; `reason` says where and why
    curve: tuple[Sample, ...] = ()  # round the counterexample, if there is one variable
    seed: int = 0

    def _repr_html_(self) -> str:
        from regretless.report import result_html

        return result_html(self)
