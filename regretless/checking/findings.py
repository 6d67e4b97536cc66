"""What is known so far of one proposition, and the verdict that follows from it. Trusted.

The stages of a check only record facts here. A proof counts once the kernel has matched it to the statement, and a
counterexample once the exact judge has certified it. Everything else can only hold a pass back.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal

from regretless import kernel, numeric
from regretless.language.proposition import Proposition
from regretless.result import Counterexample, Verdict
from regretless.tactics.probability.instances import instances_in
from regretless.terms import Statement, Term, node
from regretless.terms.consequences import consequence
from regretless.terms.constants import Escape
from regretless.terms.text import to_text


def counterexample_of(finding: numeric.Finding | None) -> Counterexample | None:
    return None if finding is None else Counterexample(finding.values, tuple(finding.sides), finding.comparison)


def _clash_text(clash: tuple[Term, ...]) -> str:
    if len(clash) == 1:
        return f"this hypothesis is never defined and true: {to_text(clash[0])}"
    named = f": {'; '.join(map(to_text, clash))}" if clash else ""
    return f"the hypotheses contradict each other{named}"


@dataclass
class Findings:
    proposition: Proposition
    theorem: kernel.Theorem | None = field(default=None, init=False)  # of the statement
    contradiction: kernel.Theorem | None = field(default=None, init=False)  # that no point is admissible
    clash: tuple[Term, ...] = field(default=(), init=False)  # the hypotheses that are needed for that
    finding: numeric.Finding | None = field(default=None, init=False)  # a point where it is false or undefined
    is_satisfiable: bool = field(default=False, init=False)  # an admissible point is certified
    is_nonempty: bool = field(default=False, init=False)  # its admissible points are enough for a pass
    faults: list[str] = field(default_factory=list, init=False)  # mistakes in what was written
    gaps: list[str] = field(default_factory=list, init=False)  # what a pass needs, and is not established

    @property
    def statement(self) -> Statement:
        return self.proposition.statement

    @property
    def is_open(self) -> bool:
        return self.theorem is None and self.contradiction is None and self.finding is None

    @property
    def is_refuted(self) -> bool:
        return self.finding is not None and self.finding.verdict == "refuted"

    @property
    def is_undefined(self) -> bool:
        return self.finding is not None and self.finding.verdict == "undefined"

    def accept_proof(self, theorem: kernel.Theorem) -> None:
        """Of hypotheses about infinitely many means it may assume instances, which are written out again here."""
        closed, formula = theorem, self.statement.formula
        for instance in instances_in(theorem):
            if (assumed := consequence(self.statement, instance)) is not None:
                closed, formula = kernel.discharge(assumed, closed), node("implies", assumed, formula)
        if not kernel.proves(closed, formula):
            raise kernel.Rejected("the proof is of some other statement")
        self.theorem = theorem

    def accept_contradiction(self, theorem: kernel.Theorem) -> None:
        if not kernel.establishes_vacuous(theorem, self.statement):
            raise kernel.Rejected("the contradiction is of some other hypotheses")
        self.contradiction = theorem

    def accept_finding(self, finding: numeric.Finding | None) -> None:
        """The first is kept, but a point where it is false outranks one where it is undefined."""
        if finding is not None and self.statement.constants:
            raise kernel.Rejected("one point cannot refute every value of a constant")
        if finding is not None and not self.is_refuted and (self.finding is None or finding.verdict == "refuted"):
            self.finding, self.is_satisfiable = finding, True

    def accept_escape(self, escape: Escape, theorem: kernel.Theorem) -> None:
        """A point that breaks the statement whatever its constants are."""
        if not kernel.establishes(theorem, escape.statement(self.statement)):
            raise kernel.Rejected("the proof is of some other escape")
        reason = "whatever the constants are, it fails at this point"
        kind: Literal["refuted", "undefined"] = "undefined" if escape.is_undefined else "refuted"
        self.finding, self.is_satisfiable = numeric.Finding(kind, escape.values(), reason=reason), True

    def verdict(self) -> tuple[Verdict, str]:
        """The verdict and the reason for it."""
        theorem, finding = self.theorem, self.finding
        if (theorem and finding and not theorem.cites) or (self.contradiction and self.is_satisfiable):
            return "unknown", "BUG IN REGRETLESS: the kernel's proof and the numerical point contradict each other"
        if finding and theorem:
            return finding.verdict, f"its proof is valid, so a citation is false: {' or '.join(sorted(theorem.cites))}"
        if finding:
            return finding.verdict, "\n".join(filter(None, [finding.reason, *self.faults]))
        if self.contradiction:
            return "vacuous", "\n".join([_clash_text(self.clash), *self.faults])
        but = "the kernel accepts its proof, but " if theorem else ""
        if self.faults or self.gaps:
            return "unknown", "\n".join(self.faults + self.gaps) if self.faults else but + "\n".join(self.gaps)
        if self.proposition.cited:
            return "cited", ""
        if not self.is_nonempty or (self.proposition.written and not theorem):
            return "unknown", f"{but}the check did not finish"
        if theorem:
            return "proved", ""
        return "tested", "no proof was found" if self.proposition.automatic else "no proof is written"
