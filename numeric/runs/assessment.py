"""What one recorded run says of a theorem: where its formulas apply, how near its bounds come, and what fails.

Hypotheses, steps and one-round conditional means are evaluated at every round of one path. Whole expectations are means
over the simulated paths. Those are used only for bounds in the conclusion: an equation between expectations may rest
on paths too rare to be seen. Such a bound fails only if it does so throughout confidence intervals of risk `RISK`.
"""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import lru_cache

import numpy as np

from regretless.numeric.judge.systems import TooLarge
from regretless.numeric.runs.clauses import Clause, has_expectation, split
from regretless.numeric.runs.evaluation import Evaluator, Scope
from regretless.numeric.runs.intervals import Array, Interval
from regretless.numeric.trials.examination import Failure
from regretless.numeric.trials.nearness import Nearness, small_and_large
from regretless.terms import ZERO, Fn, Term
from regretless.terms.logic import INEQUALITIES

Promise = tuple[bool, float, float]
RISK = 1e-6  # that the interval for one simulated expectation misses it, in any of up to three simulations
_DOUBT = 0.02  # the risk of an interval that is enough to ask for more paths


@lru_cache(maxsize=1 << 9)
def clauses_of(formula: Term) -> list[Clause]:
    return list(split(formula, list(formula.free)))


def can_decide(clause: Clause) -> bool:
    return clause.claim.op not in ("forall", "exists") and (clause.claim.op in INEQUALITIES or _is_pathwise(clause))


def _is_pathwise(clause: Clause) -> bool:
    return not has_expectation(clause.formula)


def fails(formula: Term, evaluator: Evaluator) -> bool:
    """Beyond what rounding can account for."""
    with suppress(TooLarge):
        return any(clause.failures(evaluator)[1].any() for clause in clauses_of(formula))
    return False


@dataclass
class LongRun:
    sizes: dict[str, int]
    paths: int = 0  # that were simulated for expectations in the conclusion
    applied: set[Term] = field(default_factory=set)  # the conjuncts and steps that it decided somewhere
    nearness: dict[Term, Nearness] = field(default_factory=dict)  # for the conjuncts that are bounds
    suspect: Term | None = None  # a formula without expectations that fails in float64
    failure: Failure | None = None  # of a suspect once mpmath agrees, or else of a simulated bound
    doubtful: bool = False  # a simulated bound seems to fail, but on too few paths to say so
    risk = RISK

    @property
    def place(self) -> str:
        return ", ".join(f"{name} = {size:,}" for name, size in self.sizes.items())

    @property
    def promise(self) -> Promise:
        """Among runs, one that fails ranks first, and then the nearest on average."""
        closeness, excess = np.mean(list(self.nearness.values()) or [Nearness(-1, 0)], axis=0)
        return (
            self.suspect is not None or self.failure is not None or self.doubtful,
            len(self.applied) + closeness,
            excess,
        )

    def assess(self, evaluator: Evaluator, tests: Sequence[Term], parts: Sequence[Term], steps: Sequence[Term]) -> None:
        """`tests` are the hypotheses that the run must meet, and `parts` the conjuncts of the conclusion."""
        self.suspect = next((test for test in tests if fails(test, evaluator)), None)
        for formula in (*parts, *steps):
            for clause in clauses_of(formula):
                if self.suspect is None and (can_decide(clause) if formula in parts else _is_pathwise(clause)):
                    with suppress(TooLarge):
                        self._decide(formula, clause, evaluator, measure=formula in parts)

    def _decide(self, formula: Term, clause: Clause, evaluator: Evaluator, measure: bool) -> None:
        claim, is_simulated = clause.claim, has_expectation(clause.formula)
        scope, applies = clause.applies(evaluator.for_guards if clause.guards else evaluator)
        if not applies.any():
            return
        truth = evaluator.truth(claim, scope)
        decided = applies & (truth.certain | ~truth.possible)
        if claim.op in (*INEQUALITIES, "eq") and not isinstance(claim.args[0].sort, Fn):
            sides = [evaluator.number(side, scope).flat() for side in claim.args]
            decided = decided | (applies & sides[0].is_finite & sides[1].is_finite)
            if measure and claim.op != "eq" and ZERO not in claim.args:
                self._measure(formula, decided, *small_and_large(claim.op, sides))
        if decided.any():
            self.applied.add(formula)
            self.paths = evaluator.paths if is_simulated else self.paths
        if (applies & ~truth.possible).any():
            if not is_simulated:
                self.suspect, self.failure = formula, None
            elif self.failure is None:
                sure, fair = (replace(evaluator, risk=risk / applies.sum()) for risk in (RISK / 3, _DOUBT))
                self.failure = self._beyond_chance(claim, sure, scope, applies)
                self.doubtful |= bool(self._beyond_chance(claim, fair, scope, applies))

    def _measure(self, formula: Term, decided: Array, small: Interval, large: Interval) -> None:
        """As `nearness.nearest` does, wherever rounding leaves the sides a few digits."""
        scale, excess = abs(small.middle) + abs(large.middle), small.middle - large.middle
        is_clear = decided & (small.high - small.low + large.high - large.low < 1e-3 * scale)
        if is_clear.any() and not (is_clear & (excess > 1e-6 * scale)).any():  # beyond a tie is noise, or a failure
            closeness, excess = np.broadcast_arrays(np.where(is_clear, excess / scale, -2), excess)
            nearness = Nearness(float(closeness.max()), float(excess.flat[closeness.argmax()]))
            self.nearness[formula] = max(nearness, self.nearness.get(formula, nearness))

    def _beyond_chance(self, claim: Term, evaluator: Evaluator, scope: Scope, applies: Array) -> Failure | None:
        if not (broken := applies & ~evaluator.truth(claim, scope).possible).any():
            return None

        def text(side: Term) -> str:
            value = evaluator.number(side, scope).flat()
            ends = (np.broadcast_to(end, broken.shape).flat[broken.argmax()] for end in (value.low, value.high))
            low, high = (f"{end:.4g}" for end in ends)
            return low if low == high else f"in [{low}, {high}]"

        left, right = map(text, claim.args)
        message = (
            f"fails in a simulation of {evaluator.paths} paths with {self.place}: the left side is {left} and the "
            f"right side {right}. An expectation is outside its interval with probability {RISK:g}"
        )
        arrays = {name: value for name, value in evaluator.values.items() if isinstance(value, Interval)}
        shown = {name: f"{value.middle:.6g}" for name, value in arrays.items() if not np.ndim(value.low)}
        return Failure("conclusion", None, message, shown)
