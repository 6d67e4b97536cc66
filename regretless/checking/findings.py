"""What is known so far of one proposition, and the verdict that follows from it. Trusted."""

from __future__ import annotations

from dataclasses import dataclass, field, replace

from regretless import kernel, numeric
from regretless.checking.clock import Clock
from regretless.checking.settings import Settings
from regretless.language.proposition import Proposition
from regretless.result import Counterexample, Evidence, Impasse, Result, Sample, StepResult, Verdict
from regretless.terms import Statement


def counterexample_of(finding: numeric.Finding | None) -> Counterexample | None:
    return None if finding is None else Counterexample(finding.values, tuple(finding.sides))


@dataclass
class Findings:
    proposition: Proposition
    settings: Settings
    clock: Clock
    examine: bool

    theorem: kernel.Theorem | None = None
    vacuous: bool = False
    finding: numeric.Finding | None = None
    admissible: bool = False  # some point is shown to meet the hypotheses
    is_buildable: bool = False  # the falsifier can make such points
    evidence: Evidence = Evidence()
    steps: list[StepResult] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)  # each one bars a pass
    warnings: list[str] = field(default_factory=list)
    curve: tuple[Sample, ...] = ()
    examined: bool = False
    stuck_at: int | None = None
    impasse: Impasse | None = None

    @property
    def statement(self) -> Statement:
        return self.proposition.statement

    @property
    def refuted(self) -> bool:
        return self.finding is not None and self.finding.verdict == "refuted"

    def warn(self, warning: str) -> None:
        if warning not in self.warnings:
            self.warnings.append(warning)

    def note(self, finding: numeric.Finding | None) -> None:
        if finding is not None and not self.refuted and (self.finding is None or finding.verdict == "refuted"):
            self.finding, self.admissible = finding, True

    def verdict(self) -> tuple[Verdict, str]:
        if (self.theorem is not None and self.finding is not None) or (self.vacuous and self.admissible):
            return "unknown", "BUG IN REGRETLESS: the kernel's proof and the numerical point contradict each other"
        if self.finding is not None:
            return self.finding.verdict, ""
        if self.vacuous:
            return "vacuous", "the hypotheses contradict each other"
        proved = "the kernel accepts its proof, but " if self.theorem is not None else ""
        if self.faults:
            return "unknown", proved + "\n".join(self.faults)
        if self.examine and not self.examined:
            return "unknown", f"{proved}the check on instances did not finish"
        if self.proposition.cited:
            return "cited", ""
        if not self.admissible:
            return "unknown", f"{proved}no point was found that meets the hypotheses and can be evaluated"
        if self.theorem is not None:
            return "proved", ""
        if self.proposition.written:
            return "unknown", "the check of its proof did not finish"
        return "tested", "no proof was found" if self.proposition.automatic else "no proof is written"

    def result(self) -> Result:
        proposition, (verdict, reason) = self.proposition, self.verdict()
        steps = [replace(step, verdict=verdict) if verdict in ("proved", "vacuous") else step for step in self.steps]
        theorem = self.theorem if verdict == "proved" else None
        return Result(
            id=proposition.id,
            verdict=verdict,
            passed=self.settings.passes(verdict, proposition.expect),
            statement=self.statement,
            description=proposition.description,
            source=proposition.source,
            notes=tuple(proposition.notes),
            place=proposition.place,
            expect=proposition.expect,
            headline=proposition.headline,
            corrected_by=proposition.corrected_by,
            reason=reason,
            steps=tuple(steps),
            uses=tuple(sorted(theorem.uses - {proposition.id})) if theorem else (),
            cites=tuple(sorted(theorem.cites)) if theorem else (),
            axioms=tuple(sorted(theorem.axioms)) if theorem else (),
            evidence=self.evidence,
            counterexample=counterexample_of(self.finding),
            seconds=round(self.clock.elapsed, 4),
            timings={phase: round(seconds, 4) for phase, seconds in self.clock.timings.items()},
            warnings=tuple(self.warnings),
            curve=self.curve,
            seed=self.settings.seed,
            impasse=self.impasse,
        )
