"""The outcome of checking one result: plain data, read by pytest, the terminal, JSON and the report."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import Any, Literal

from regretless.terms import Statement, Step, Term

Verdict = Literal["proved", "tested", "cited", "refuted", "undefined", "vacuous", "suspect", "unknown", "unread"]
Status = Literal["passed", "failed", "undecided"]
Admissibility = Literal["certified", "numerical", "sampled"]
Laws = Literal["any", "finite"]
MutantKind = Literal["hypothesis", "constant", "sign", "index", "strict"]
Outcome = Literal["refuted", "undefined", "fails", "proved", "survived", "lost"]

OUTCOMES: dict[Outcome, str] = {
    "refuted": "It is false at a certified point.",
    "undefined": "It has no value at a certified point.",
    "fails": "It fails on an instance in mpmath, but no such point could be certified.",
    "proved": "It is still proved, so the statement had that much room.",
    "survived": "It was neither broken nor proved.",
    "lost": "It was not tried to the end: its worker crashed, overran or was lost.",
}


@dataclass(frozen=True)
class Counterexample:
    values: dict[str, Any]  # for each variable a formula, or nested lists of formulas
    sides: tuple[str, ...] = ()  # the values of the two sides of the comparison that fails
    comparison: Term | None = None  # that comparison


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
class Run:
    """One long run of an algorithm in float64, along which the statement was evaluated at every round."""

    sizes: dict[str, int]
    ratio: float | None = None
    paths: int = 0  # if expectations were simulated, on how many paths
    risk: float | None = None  # and the probability that the confidence interval for one of them misses it

    def __str__(self) -> str:
        simulation = f" (a simulation of {self.paths} paths, with error probability {self.risk:g})" if self.risk else ""
        return _listed(self.sizes) + simulation


def _listed(sizes: dict[str, int]) -> str:
    return ", ".join(f"{name} = {size:,}" for name, size in sizes.items())


@dataclass(frozen=True)
class Evidence:
    """What the numerical checks saw of one formula."""

    points: int = 0  # admissible points at which it was evaluated
    least_slack: str | None = None
    second_opinion: str | None = None  # SymPy's, on identities and derivatives
    sizes: dict[str, int] = field(default_factory=dict)  # the largest value that each size reached, long runs included
    # How a pass is known not to be empty: by an exact point; by an instance in mpmath; or by an instance on which the
    # hypotheses about all reals were only sampled.
    admissibility: Admissibility | None = None
    ratio: float | None = None  # how near a bound came to failing: its smaller side over its larger, 1 at a tie
    screened: int = 0  # further instances that an adversary tried in float64
    runs: tuple[Run, ...] = ()
    caveats: tuple[str, ...] = ()  # what these checks could not have caught

    def account(self, noun: str = "instance") -> list[str]:
        """In words, one line for each fact."""
        tried = [f"{self.points:,} {noun}{'s' * (self.points != 1)} tried"]
        tried += [f"{self.screened:,} more screened in float64"] * bool(self.screened)
        tried += [f"sizes up to {_listed(self.sizes)}"] * bool(self.sizes)
        tried += [f"least slack {self.least_slack}"] * (self.least_slack is not None)
        tried += [f"ratio to the bound {self.ratio:g}"] if self.ratio is not None else []
        return ["; ".join(tried), *(f"a long run with {run}" for run in self.runs), *self.caveats]


@dataclass(frozen=True)
class StepResult:
    step: Step
    verdict: Verdict
    evidence: Evidence = field(default_factory=Evidence)
    counterexample: Counterexample | None = None
    reason: str = ""

    def relevant_counterexample(self, statement: Statement) -> Counterexample | None:
        """With only the variables that the step reads, and their sizes."""
        if self.counterexample is None:
            return None
        read = self.step.claim.free | self.step.formula.free
        shapes = (size for variable in statement.variables if variable.term in read for size in variable.shape)
        names = {variable.data[0] for variable in read.union(*(size.free for size in shapes if size is not None))}
        values = {name: value for name, value in self.counterexample.values.items() if name in names}
        return replace(self.counterexample, values=values)


@dataclass(frozen=True)
class Condition:
    """A hypothesis of a named reason, at the values that the step gave it."""

    lemma: str
    formula: Term


@dataclass(frozen=True)
class Impasse:
    """Where the prover stopped."""

    step: int | None  # an index of `steps`, or None for the conclusion
    goal: Term  # the part of it that is open
    facts: tuple[Term, ...] = ()  # the hypotheses, earlier steps and assumptions that bear most on it
    unmet: tuple[Condition, ...] = ()


@dataclass(frozen=True)
class Lemma:
    """A result that looks like an open goal. It may not apply."""

    id: str
    name: str  # in Python
    module: str  # to import it from; empty if it is in the same file
    conclusion: Term


@dataclass(frozen=True)
class Repair:
    """A statement near a false one, with the verdict that it gets by itself."""

    kind: Literal["relation", "term", "sign", "constant", "range", "first", "slip"]
    change: str
    statement: Statement
    verdict: Verdict  # proved or tested
    counterexample: Counterexample | None = None  # to the original, at the first n that fails


@dataclass(frozen=True)
class Mutant:
    """A small change to a true statement, and what the audit made of it."""

    kind: MutantKind
    change: str
    outcome: Outcome = "survived"
    counterexample: Counterexample | None = None
    reason: str = ""


@dataclass(frozen=True)
class Reading:
    """How a link of a paper was understood."""

    written: str  # with the author's macros written out
    part: str  # the lemma or the section that it is in
    role: str  # "lemma" for a conclusion, "proof", "step" in running text, "question", or "source" for a missing file
    formula: str = ""  # in the language of claims
    assumed: tuple[str, ...] = ()  # the signs and conditions that are taken for granted
    notes: tuple[str, ...] = ()  # what its other names stand for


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
    constants: dict[str, str] = field(default_factory=dict)  # the values at which its absolute constants were checked
    evidence: Evidence = field(default_factory=Evidence)
    counterexample: Counterexample | None = None
    seconds: float = 0.0
    timings: dict[str, float] = field(default_factory=dict)  # search, kernel, numerics
    warnings: tuple[str, ...] = ()  # what went wrong without changing the verdict, such as a wrong witness
    bad_input: bool = False  # what the user wrote could not be read; `reason` says where and why
    curve: tuple[Sample, ...] = ()  # round the counterexample, if there is one variable
    seed: int = 0
    impasse: Impasse | None = None
    later_impasses: tuple[Impasse, ...] = ()  # where the proof stops again, if the steps before are taken for granted
    lemmas: tuple[Lemma, ...] = ()  # suggested for the impasse
    repairs: tuple[Repair, ...] = ()  # suggested for the counterexample
    mutants: tuple[Mutant, ...] = ()  # if it was audited
    cut_short: bool = False  # some search was ended by the time limit or by a crash
    at_fault: bool = False  # whatever the verdict, a mistake was found: a false step, say, or a run that breaks it
    laws: Laws | None = None  # if it is about probability: whether it covers every law, or finitely supported ones
    laws_reason: str = ""
    link: Reading | None = None  # if it is a link of a paper. Then `uses` has the paper's facts, with their places

    @property
    def status(self) -> Status:
        """A result that does not pass has failed if something is wrong, and is undecided if something is missing."""
        if self.passed:
            return "passed"
        lacks_proof = self.verdict == "proved" and self.expect in (None, "true", "tested")  # of a citation
        is_open = lacks_proof or self.verdict in ("tested", "cited", "unknown", "unread")
        return "undecided" if is_open and not self.at_fault and not self.bad_input else "failed"

    def _repr_html_(self) -> str:
        from regretless.report import result_html

        return result_html(self)
