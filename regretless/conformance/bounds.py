"""Whether a policy's runs break the theorem's conclusion, whatever they say of its hypotheses.

One run can break a bound that is claimed of every run. For a bound on expectations, a run on the wrong side only names
a suspect: that game is played several times more, and the bound is broken if it fails throughout a confidence interval.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from regretless.conformance.outcome import Bound
from regretless.conformance.protocols import Game, Run
from regretless.conformance.specification import Specification
from regretless.numeric.runs.clauses import Clause, has_expectation
from regretless.numeric.runs.evaluation import Evaluator, OnPaths
from regretless.numeric.runs.intervals import Interval
from regretless.terms.text import RELATIONS

REPEATS = 8  # fresh runs behind an expectation
RISK = 1e-3  # that the interval for one expectation misses it
SUSPECTS = 2  # games that are repeated


@dataclass(frozen=True)
class Breach:
    game: Game
    clause: Clause
    comparator: dict[str, int]
    sides: tuple[Interval, ...]

    @property
    def excess(self) -> float:
        """In units of √T, the scale of a regret's noise."""
        return float(abs(np.diff([side.middle for side in self.sides])).sum()) / self.game.horizon**0.5

    def __str__(self) -> str:
        def text(side: Interval) -> str:
            low, high = f"{side.low:.4g}", f"{side.high:.4g}"
            return low if low == high else f"[{low}, {high}]"

        chosen = "".join(f", {name} = {value}" for name, value in self.comparator.items())
        sides = f": its sides are {' and '.join(map(text, self.sides))}" if self.sides else ""
        return f"{self.clause.formula} fails for {self.game}{chosen}{sides}"


def _is_decided(clause: Clause, evaluator: Evaluator) -> bool:
    """The run gives values to what the clause compares, at some point where it applies."""
    scope, applies = clause.applies(evaluator)
    for side in clause.claim.args if clause.claim.op in RELATIONS else ():
        applies = applies & np.isfinite(evaluator.number(side, scope).middle)
    return bool(np.any(applies))


def _on_paths(arrays: Sequence[Interval]) -> Interval | OnPaths:
    """One variable in several runs of a game."""
    if all(np.array_equal(array.low, arrays[0].low) for array in arrays[1:]):
        return arrays[0]
    return OnPaths(Interval(np.array([array.low for array in arrays]), np.array([array.high for array in arrays])))


class Assessment:
    """Gathers the runs that seem to break the bound, and then says whether it is broken."""

    def __init__(self, spec: Specification) -> None:
        self.spec, self.runs, self.unfinished = spec, 0, 0
        self.suspects: list[Breach] = []

    def add(self, run: Run) -> None:
        self.unfinished += run.error is not None
        if run.error is None and self.spec.protocol.is_fair(run.game) and not self.spec.assumed:
            evaluators = list(self._admissible([run]))
            self.runs += any(_is_decided(clause, at) for _, at in evaluators for clause in self.spec.conclusions)
            breaches = (breach for chosen, at in evaluators for breach in self._breaches(run.game, chosen, at))
            self.suspects += sorted(breaches, key=lambda breach: -breach.excess)[:1]

    def conclude(self, again: Callable[[Game], Run]) -> Bound:
        spec = self.spec
        if spec.assumed:
            return Bound("not assessed", "the runs may not meet the hypotheses that were assumed")
        if not spec.conclusions:
            return Bound("not assessed", "the conclusion has a variable with no value, or a part that no run decides")
        if not self.runs:
            return Bound("not assessed", "no finished run both fits the theorem's model and decides its conclusion")
        suspects = sorted(self.suspects, key=lambda breach: -breach.excess)
        random_premise = any(has_expectation(clause.formula) for clause in spec.premises)
        for breach in suspects:
            if not random_premise and not has_expectation(breach.clause.formula):
                return Bound("broken", f"{breach}. It is claimed of every run, so this one refutes it")
        for suspect in suspects[:SUSPECTS]:
            runs = [again(suspect.game) for _ in range(REPEATS)]
            if all(run.error is None for run in runs):
                for chosen, evaluator in self._admissible(runs):
                    for breach in self._breaches(suspect.game, chosen, evaluator):
                        interval = f"a {1 - RISK:.1%} confidence interval from {REPEATS} fresh runs"
                        return Bound("broken", f"{breach}. Each expectation is {interval}: evidence, not proof")
        basis = f"it held on {self.runs - len(suspects)} of {self.runs} finished runs"
        if suspects:
            basis += f"; it is on expectations, and {REPEATS} repeats of the worst did not confirm a breach"
        if self.unfinished:
            basis += f"; the policy failed in {self.unfinished} more"
        if not spec.all_conclusions:
            basis += "; a part of the conclusion could not be evaluated"
        return Bound("not seen broken", basis)

    def _admissible(self, runs: Sequence[Run]) -> Iterator[tuple[dict[str, int], Evaluator]]:
        """Each choice of the comparators that certainly meets the premises. A lone run stands for its expectations."""
        spec, recorded = self.spec, [self.spec.values(run) for run in runs]
        values = {name: _on_paths([each[name] for each in recorded]) for name in recorded[0]}
        for choice in itertools.product(range(runs[0].game.n), repeat=len(spec.comparators)):
            chosen = dict(zip(spec.comparators, choice, strict=True))
            extra = {name: Interval.exactly(value) for name, value in chosen.items()}
            evaluator = Evaluator(values | extra, spec.definitions, len(runs), risk=RISK if runs[1:] else None)
            if all(evaluator.truth(clause.formula, {}).certain for clause in spec.premises):
                yield chosen, evaluator

    def _breaches(self, game: Game, chosen: dict[str, int], evaluator: Evaluator) -> Iterator[Breach]:
        for clause in self.spec.conclusions:
            if clause.failures(evaluator)[1].any():
                compared = clause.claim.args if clause.claim.op in RELATIONS and not clause.ranges else ()
                yield Breach(game, clause, chosen, tuple(evaluator.number(side, {}).flat() for side in compared))
