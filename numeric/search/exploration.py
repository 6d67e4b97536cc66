"""The second half of a point: its reals, once its sizes, indices and functions are chosen.

The statement is unrolled, a few plans are made, and each is climbed in floats. Violations go to the referee, and so do
the cases that floats cannot tell: ties, NaNs, and whether any point is admissible at all.
"""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence
from typing import Any

import numpy as np

from regretless.numeric.construction.building import Builder, unrolled
from regretless.numeric.construction.corners import corners
from regretless.numeric.construction.grounding import Point, identity, is_first_order
from regretless.numeric.construction.plan import Plan
from regretless.numeric.judge.evaluation import NO_TRUTH
from regretless.numeric.judge.functions import Table
from regretless.numeric.search.batch import TIE, Array
from regretless.numeric.search.climbing import Climber, Scores
from regretless.numeric.search.genes import complexity
from regretless.numeric.search.referee import ROUNDINGS, Referee
from regretless.numeric.search.roots import admissible_root
from regretless.numeric.search.sweeps import Sweep
from regretless.terms import TRUE, Term, conjunction, conjuncts

_LANES = 384  # points in a batch
_CHEAP = 150  # operations: a plan this small can afford many exact points


class Explorer:
    def __init__(self, builder: Builder, referee: Referee, rng: random.Random) -> None:
        self.builder, self.referee, self.rng = builder, referee, rng
        self.statement, self.deep = referee.statement, referee.deep
        self.generator = np.random.default_rng(rng.getrandbits(64))
        self._plans = 0
        self._places: dict[Any, int] = {}  # a number for each choice of sizes, to tell their points apart
        self._is_whole = False  # whether the floats see all of the statement, at the point that is being explored

    def explore(self, point: Point, sweep: Sweep) -> None:
        """Completes a point that has its sizes, indices and functions. Raises `Finished`."""
        referee, rng = self.referee, self.rng
        missing, budget = self.builder.missing(point), max(referee.budget, 500)
        if (start := self.builder.unroll(point, missing, budget=budget, quantified=self.deep)) is None:
            return
        ground, hypotheses = start
        if not ground.cells:
            referee.budget -= 20
            referee.consider({**point, **{variable.term: Table() for variable in ground.unknown}})
            return
        goal, before = TRUE, ground.evaluator.budget
        if self.deep or is_first_order(self.statement.conclusion):
            unrolled_goal = unrolled(ground, conjunction([*self.statement.presumes, self.statement.conclusion]))
            goal = NO_TRUTH if unrolled_goal is None else unrolled_goal
        referee.budget -= before - ground.evaluator.budget
        told = [*self.statement.conditions, self.statement.conclusion]
        self._is_whole = all(map(is_first_order, told)) and not ground.skipped
        # A plan picks one side of each alternative, and the instances of a quantifier have too many of those.
        definite = [part for part in conjuncts(conjunction(hypotheses)) if part.op not in ("or", "implies", "not")]
        for repeat in range(sweep.repeats):
            variant = repeat if sweep.rounds < 50 else (repeat + rng.randrange(2)) * rng.randrange(1, 4)
            built = definite if self.deep and self.builder.is_quantified and rng.random() < 0.5 else hypotheses
            plan = Plan(ground, built, rng, variant)
            self._climb(plan, hypotheses, goal, sweep.rounds, thorough=True)
            if plan.has_other_root and sweep.repeats == 1:
                self._climb(Plan(ground, built, rng, 1), hypotheses, goal, sweep.rounds, thorough=False)
            if self.deep and plan.narrowed and not repeat:
                self._climb(Plan(ground, built, rng, wide=True), hypotheses, goal, sweep.rounds, thorough=False)
        if self.deep and (cases := [part for part in conjuncts(goal) if part.op == "implies"]):
            premise, consequence = rng.choice(cases).args  # points are built to meet it too
            plan = Plan(ground, [*hypotheses, premise], rng)
            self._climb(plan, [*hypotheses, premise], consequence, sweep.rounds, thorough=False, counts=False)
        thin = corners(goal) if sweep.corners and len(ground.cells) <= 12 else []
        for corner in thin if len(thin) <= sweep.corners else rng.sample(thin, sweep.corners):
            if referee.budget > 0:
                plan = Plan(ground, [*hypotheses, corner], rng, rng.randrange(3))
                self._climb(plan, hypotheses, goal, max(sweep.rounds // 4, 1), thorough=False)

    def _climb(
        self, plan: Plan, hypotheses: Sequence[Term], goal: Term, rounds: int, thorough: bool, counts: bool = True
    ) -> None:
        climber, referee = Climber(plan, hypotheses, goal, self.generator), self.referee
        referee.budget -= 2 * climber.cost
        rounds = max(1, min(rounds, referee.budget // climber.cost))
        doubts: dict[str, list[tuple[float, Array]]] = {"admissible": [], "undefined": [], "tie": []}
        attempts = 3
        try:
            for genes, scores in climber.climb(_LANES, rounds):
                if attempts and (violated := scores.violated).any():
                    attempts -= 1
                    self._pursue(climber, genes[:, violated], scores.margin[violated])
                _note_doubts(doubts, genes, scores, self.generator)
            referee.budget -= rounds * climber.cost
            self._resolve(climber, doubts, thorough)
            self._last_resorts(climber, [genes[:, lane] for lane in climber.leaders(scores)], thorough)
        finally:
            if counts and self._is_whole and climber.is_admissible:
                referee.coverage.reach(plan.ground.known)
                if goal.free and climber.passes:  # the time may have run out in its first round
                    place = self._places.setdefault(identity(plan.ground.known), len(self._places))
                    referee.coverage.add_floats(np.concatenate(climber.passes) + place, climber.least_slack)

    def _pursue(self, climber: Climber, genes: Array, margins: Array) -> None:
        """Certifies a violation: the simplest one made simpler still, or else the largest."""
        simplest = genes[:, complexity(genes).sum(axis=0).argmin()]
        for candidate in (climber.shrink(simplest), genes[:, margins.argmin()]):
            for rational, rounding in itertools.product((True, False), ROUNDINGS):
                self.referee.propose(climber, candidate, rounding, rational)

    def _resolve(self, climber: Climber, doubts: dict[str, list[tuple[float, Array]]], thorough: bool) -> None:
        """Judges exactly what floats cannot: ties, NaNs, and that some point is admissible."""
        referee, small = self.referee, climber.cost < 2 * _CHEAP
        for kind, found in doubts.items():
            found.sort(key=lambda doubt: doubt[0])
            for _, genes in found[: (4 if thorough else 2) if small else 1]:
                admissible = referee.admissible is None or climber.goal is TRUE
                if {"admissible": admissible, "undefined": referee.finding is None, "tie": small}[kind]:
                    referee.propose(climber, genes, ROUNDINGS[-2])

    def _last_resorts(self, climber: Climber, leaders: list[Array], thorough: bool) -> None:
        """Near misses, which may round to a violation; implicit roots; and numbers that no float can hold."""
        referee, plan, cheap = self.referee, climber.plan, thorough and climber.cost < _CHEAP
        lacking = referee.admissible is None
        for genes in leaders if cheap or lacking else ():
            for rounding in ROUNDINGS[1::2] if self.deep or lacking else ROUNDINGS[2:3]:
                referee.propose(climber, genes, rounding)
        self._plans += cheap
        if cheap and referee.admissible is None and self._plans <= (8 if self.deep else 2):
            guess = np.ones(len(plan.free)) if self._plans == 1 else self.rng.choice(leaders)
            referee.admissible = admissible_root(
                self.statement, plan, dict(zip(plan.free, guess.tolist(), strict=True))
            )
        if cheap and self.deep and self._plans == 1 and len(plan.free) <= 4:
            rows = np.arange(len(plan.free))
            masks = [rows == row for row in rows] + [rows >= 0] * (len(rows) > 1)
            for mask, stretch, gene in itertools.product(masks, (4, 25), (1e100, 1e-100, -1e100, -1e-100)):
                referee.propose(climber, np.where(mask, gene, 1.0), ROUNDINGS[0], stretch=stretch)


def _note_doubts(doubts: dict[str, list[Any]], genes: Array, scores: Scores, rng: np.random.Generator) -> None:
    """Keeps the simplest point of each kind and one more, from two rounds."""
    kinds = {"admissible": True, "undefined": np.isnan(scores.margin), "tie": abs(scores.margin) <= 4 * TIE}
    for kind, mask in kinds.items():
        if len(doubts[kind]) < 4 and len(lanes := np.flatnonzero((scores.penalty == 0) & mask)[:64]):
            costs = complexity(genes[:, lanes]).sum(axis=0)
            doubts[kind] += [(costs[k], genes[:, lanes[k]]) for k in (costs.argmin(), rng.integers(len(lanes)))]
