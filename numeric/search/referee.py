"""Takes the points that a search proposes: makes them exact, has them judged, and keeps the best finding.

The prover is the costly part of judging. So a point is first judged as if the prover said yes to every question, and
the prover is asked only if that would be a finding, or the first admissible point.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from fractions import Fraction
from typing import Any

import numpy as np

from regretless.numeric.construction.grounding import Point, identity, is_first_order, meaning
from regretless.numeric.construction.plan import Plan
from regretless.numeric.construction.sampling import Expectant, Sampler
from regretless.numeric.judge.certification import Finding, Inadmissible, admit, exactly, judge
from regretless.numeric.judge.exact import Exact, Settle
from regretless.numeric.judge.points import write_point
from regretless.numeric.judge.systems import TooLarge, Undecided, Undefined
from regretless.numeric.search.batch import Array
from regretless.numeric.search.climbing import Climber
from regretless.numeric.search.coverage import Coverage
from regretless.numeric.search.genes import SIMPLE, complexity
from regretless.patience import checkpoint
from regretless.terms import TRUE, Statement, Term

ROUNDINGS = tuple(Fraction(1, n) for n in (2, 16, 300, 10**4, 10**7, 10**11, 10**15))
_JUDGING = 10_000  # operations for one point; the deep pass allows ten times as many
_FINELY_JUDGED, _BITS = 2, 1 << 12  # after so many points, the precision is limited: a true tie would use all there is
_HOPES = 2  # points that pass only if the prover agrees, about which the deep pass asks it
_FAILURES = 4  # points that the prover left open, after which it is no longer asked; twice as many in the deep pass


class Finished(Exception):
    """Ends a search that has what it was looking for."""


class Referee:
    """`doubtful` says that a formula about all reals is not worth asking the prover."""

    def __init__(
        self,
        statement: Statement,
        prover: Settle | None,
        deep: bool,
        doubtful: Callable[[Term], bool],
        coverage: Coverage,
    ) -> None:
        self.statement, self.prover, self.deep, self.doubtful = statement, prover, deep, doubtful
        self.coverage, self.allowance = coverage, _JUDGING * (10 if deep else 1)
        self.finding: Finding | None = None
        self.admissible: dict[str, Any] | None = None
        self.point: Point | None = None  # of the finding, or else the admissible one
        self.enough: tuple[str, ...] = ("refuted",)  # the verdicts that end the search
        self.budget = self._overdraft = self._failures = self._checked_hopes = 0
        self._claims_existence = deep and any(part.op == "exists" for part in meaning(statement.conclusion))
        self._seen: set[Any] = set()
        self._proofs: dict[Term, bool] = {}

    def allow(self, budget: int) -> None:
        """The search stops when the budget is spent, and judging somewhat later."""
        self.budget, self._overdraft = budget, budget // 2 + 2_000

    def consider(self, point: Point, shorten: Callable[[Finding], Finding] = lambda finding: finding) -> None:
        """The point is first judged in the hope that the prover says yes. It is asked only if its answer counts."""
        if (key := identity(point)) in self._seen:
            return
        self._seen.add(key)
        asked: list[Term] = []

        def hopeful(formula: Term) -> bool:
            asked.append(formula)
            return True

        try:
            finding = self._judge(point, hopeful, is_sure=lambda: not asked)
        except (Inadmissible, Undecided, Undefined) as error:
            self.budget -= self._overdraft // 4 if isinstance(error, TooLarge) else 0
            return
        proofs = len(self._proofs)
        wanted = finding is not None and (self.finding is None or finding.verdict == "refuted")
        if asked and self.finding is None and self.deep:  # hope may be all that made the conclusion true
            self._checked_hopes += 1
            wanted |= self._claims_existence or self._checked_hopes <= _HOPES
        try:
            if wanted and (finding := self._judge(point, self.settle) if asked else finding):
                self.finding, self.admissible = shorten(finding), self.admissible or finding.values
                self.point = point
                if finding.verdict in self.enough:
                    raise Finished
            elif self.admissible is None:
                if asked:  # some other point may need no prover
                    settle = self.settle if self.deep or len(self._seen) > 3 else None
                    admit(self.statement, exactly(self.statement, point, settle, hints=Expectant))
                self.admissible, self.point = write_point(self.statement, point), point
                self.coverage.reach(point)
        except (Inadmissible, Undecided):
            self._failures += len(self._proofs) > proofs
        if self.admissible is not None and self.statement.conclusion is TRUE:
            raise Finished

    def propose(
        self, climber: Climber, genes: Array, rounding: Fraction, rational: bool = False, stretch: int = 1
    ) -> None:
        if self.budget >= -self._overdraft:
            self.budget -= climber.cost // 2
            if (point := _build(climber.plan, genes, rounding, rational, stretch)) is not None:
                self.consider(point, lambda finding: self._shorten(finding, climber, genes, rounding))

    def _shorten(self, finding: Finding, climber: Climber, genes: Array, rounding: Fraction) -> Finding:
        """Tries coarser roundings and simpler genes, in exact arithmetic."""
        worst = np.argsort(-complexity(genes), kind="stable")[:4]
        awkward = [row for row in worst if abs(genes[row]) not in SIMPLE[:6]]
        changes: list[tuple[Any, Any]] = [(None, coarse) for coarse in ROUNDINGS[::2] if coarse > rounding]
        changes += [(rows, value) for rows in (awkward, *awkward) for value in (1, 0.5, 2, 0.1, 10) if awkward]
        for rows, value in changes[: 2_000 // climber.cost]:
            if len(str(finding.values)) < 12 * len(climber.plan.cells):
                break
            trial, coarse = genes.copy(), max(value, rounding) if rows is None else rounding
            if rows is not None:
                trial[rows] = np.copysign(value, genes[rows])
            with suppress(Inadmissible, Undecided):
                point = _build(climber.plan, trial, coarse)
                other = None if point is None else self._judge(point, None)
                if other and other.verdict == finding.verdict and len(str(other.values)) < len(str(finding.values)):
                    finding, genes, rounding = other, trial, coarse
        return finding

    def _judge(self, point: Point, settle: Settle | None, is_sure: Callable[[], bool] = lambda: True) -> Finding | None:
        checkpoint()
        evaluator = exactly(self.statement, point, settle, self.allowance, Sampler)
        if len(self._seen) > _FINELY_JUDGED and isinstance(evaluator.numbers, Exact):
            evaluator.numbers.most_bits = _BITS * (16 if settle == self.settle else 4 if self.deep else 1)
        try:
            if settle == self.settle:  # samples have had their chance to deny the hypotheses
                sampler, evaluator.sampler = evaluator.sampler, Expectant(evaluator)
                with suppress(Undecided):
                    admit(self.statement, evaluator)
                evaluator.sampler = sampler
            finding = judge(self.statement, evaluator)
            if finding is None and is_sure():
                self.coverage.reach(point)
                self.coverage.add_exact(evaluator.leaves)
            return finding
        finally:
            self.budget -= 2 * (self.allowance - evaluator.budget)

    def settle(self, formula: Term) -> bool:
        """A formula about all reals is slow to fail, so it waits for the deep pass."""
        if formula not in self._proofs:
            quantified = not is_first_order(formula)
            if self.prover is None or self._failures >= _FAILURES * (1 + self.deep) or (quantified and not self.deep):
                return False
            if quantified and self.doubtful(formula):
                self.budget -= 2_000
                self._proofs[formula] = False
            else:
                self._proofs[formula] = self.prover(formula)
        return self._proofs[formula]


def _build(plan: Plan, genes: Array, rounding: Fraction, rational: bool = False, stretch: int = 1) -> Point | None:
    chosen = dict(zip(plan.free, genes.tolist(), strict=True))
    return plan.build(lambda cell, interval, _: interval.pick(chosen[cell], rounding, rational, stretch))
