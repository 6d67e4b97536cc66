"""Searches for a counterexample. Floats propose points, which are rounded to small exact numbers and then judged."""

from __future__ import annotations

import itertools
import math
import random
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from regretless.numeric.batch import TIE, Array
from regretless.numeric.building import Builder, unrolled
from regretless.numeric.certification import Finding, Inadmissible, exactly, judge
from regretless.numeric.climbing import Climber, Scores
from regretless.numeric.corners import corners
from regretless.numeric.evaluation import NO_TRUTH
from regretless.numeric.exact import Settle
from regretless.numeric.functions import BadValue, Table, is_discrete
from regretless.numeric.genes import complexity
from regretless.numeric.grounding import Point, is_first_order, prenex
from regretless.numeric.plan import Plan
from regretless.numeric.points import read_point
from regretless.numeric.referee import ROUNDINGS, Referee, Refuted
from regretless.numeric.roots import admissible_root
from regretless.numeric.structures import Structures
from regretless.numeric.sweeps import ON_A_MODEL, Sweep, sweeps
from regretless.numeric.systems import TooLarge, Undecided, Undefined
from regretless.numeric.walk import Walk, is_abstract
from regretless.terms import TRUE, Statement, Term, conjuncts

_LANES = 384  # points in a batch
_TURNS, _WALKING = 10, 100_000  # of the search with unknown functions, and the operations in one walk
_CHEAP = 150  # operations: a plan this small can afford many exact points


@dataclass(frozen=True)
class Search:
    finding: Finding | None
    admissible: dict[str, Any] | None  # a certified admissible point
    points: int  # admissible points that were tried
    least_slack: str | None = None


class WrongWitness(ValueError):
    """A supplied point is not a counterexample, or cannot be shown to be one."""


def falsify(
    statement: Statement,
    settle: Settle | None = None,
    *,
    seed: int = 0,
    deep: bool = False,
    fixed: Mapping[str, Any] | None = None,
    failing: Sequence[Term] = (),
) -> Search:
    """The quick pass, or a different and longer one.

    `fixed` gives the values of some variables. The search keeps to points where the `failing` formulas are false.
    """
    return _Falsifier(statement, read_point(statement, fixed or {}, settle), settle, seed, deep, failing).search()


def confirm(statement: Statement, known: Point, settle: Settle | None, seed: int = 0) -> Finding | None:
    """A finding near a point that failed in mpmath: a small one if there is one, or else one with its values."""
    passes = [({}, False), (known, False), (known, True)] if known else [({}, False), ({}, True)]
    findings = (_Falsifier(statement, point, settle, seed, deep).search().finding for point, deep in passes)
    return next(filter(None, findings), None)


def certify(statement: Statement, witness: Mapping[str, Any], settle: Settle | None = None) -> Finding:
    """Judges a supplied point. Variables that it leaves out are built or searched for."""
    try:
        point = read_point(statement, witness, settle)
        if missing := [variable.name for variable in statement.variables if variable.term not in point]:
            passes = (_Falsifier(statement, point, settle, 0, deep).search().finding for deep in (False, True))
            if finding := next(filter(None, passes), None):
                return finding
            raise WrongWitness(f"no values of {', '.join(missing)} were found that make it a counterexample")
        if finding := judge(statement, exactly(statement, point, settle)):
            return finding
        raise WrongWitness("the conclusion is true there")
    except (BadValue, Inadmissible) as error:
        raise WrongWitness(str(error)) from None
    except (Undecided, Undefined) as error:
        raise WrongWitness(f"it cannot be judged: {error}") from None


class _Falsifier:
    def __init__(
        self,
        statement: Statement,
        known: Point,
        settle: Settle | None,
        seed: int,
        deep: bool,
        failing: Sequence[Term] = (),
    ) -> None:
        self.statement, self.known, self.deep, self.failing = statement, known, deep, failing
        self.referee = Referee(statement, settle, deep, _plainly_false)
        self.rng = random.Random(f"{seed} {deep}")
        self.generator = np.random.default_rng(self.rng.getrandbits(64))
        self.builder = Builder(statement, self.rng, [statement.conclusion], failing)
        self.points, self.least_slack, self._plans = 0, math.inf, 0

    def search(self) -> Search:
        missing = self.builder.missing(self.known)
        is_open = not self.known or not all(is_discrete(variable.term.sort) for variable in missing)
        on_models = self.deep and is_open and is_abstract(self.statement)
        with np.errstate(all="ignore"):
            if not (self.known and self._is_hopeless()) and not (on_models and self._refutes_on_models()):
                self._sweep()
        finding, admissible = self.referee.finding, self.referee.admissible
        if admissible is None:
            return Search(None, None, 0)
        slack = None if finding or self.least_slack == math.inf else f"{self.least_slack:.3g}"
        return Search(finding, admissible, max(self.points, 1), slack)

    def _is_hopeless(self) -> bool:
        """The known values already break a hypothesis, or meet a formula that is to fail."""

        def truth(formula: Term) -> bool | None:
            try:
                return exactly(self.statement, self.known, lambda closed: True).value(formula)
            except Undefined:
                return False
            except (Undecided, KeyError):  # a value may be a formula in a variable that comes later
                return None

        settled = [formula for formula in self.builder.formulas if formula.free <= self.known.keys()]
        wanted = dict.fromkeys(self.builder.conditions, True) | dict.fromkeys(
            filter(is_first_order, self.failing), False
        )
        return any(truth(formula) is (not wanted[formula]) for formula in settled if formula in wanted)

    def _sweep(self) -> None:
        structures = Structures(self.builder, self.known, self.rng, self.deep)
        schedule = sweeps(self.deep, bool(structures.unknown), bool(structures.trees))
        is_guess = self.builder.has_functions and not all(map(is_first_order, self.statement.hypotheses))
        for sweep in schedule[:1] if is_guess else schedule:  # arbitrary functions seldom meet such hypotheses
            if self._refutes(structures, sweep):  # then try the smaller sizes that the sweep jumped over
                before = max((scale for scale in sweep.scales if scale < structures.scale), default=structures.scale)
                skipped = range(before + 1, structures.scale)
                self._refutes(structures, sweep._replace(scales=tuple(skipped[:: len(skipped) // 8 + 1]), budget=8_000))
                break

    def _refutes_on_models(self) -> bool:
        """By turns: functions and sets that meet their hypotheses, with a search for the rest; and whole points."""
        referee = self.referee
        walk = Walk(self.statement, self.known, self.failing, referee.settle, self.rng)
        for _ in range(_TURNS):
            for model in itertools.islice(walk.models(_WALKING), 3):
                if self._refutes(Structures(self.builder, model, self.rng, True), ON_A_MODEL):
                    return True
            referee.allow(_WALKING)
            try:
                for point in walk.counterexamples(_WALKING):
                    referee.consider(point)
            except Refuted:
                return True
        return False

    def _refutes(self, structures: Structures, sweep: Sweep) -> bool:
        referee = self.referee
        referee.allow(sweep.budget)
        for point in structures.along(sweep):
            before = self.builder.work
            try:
                if point is not None:
                    self._explore(point, sweep)
            except Refuted:
                return True
            except (Undecided, Undefined, RecursionError) as error:
                referee.budget -= sweep.budget // 4 if isinstance(error, TooLarge) else 100
            referee.budget -= self.builder.work - before + 10
            if referee.budget <= 0:
                break
        return False

    def _explore(self, point: Point, sweep: Sweep) -> None:
        referee, rng = self.referee, self.rng
        missing, budget = self.builder.missing(point), max(referee.budget, 500)
        if (start := self.builder.unroll(point, missing, budget=budget, quantified=self.deep)) is None:
            return
        ground, hypotheses = start
        if not ground.cells:
            referee.budget -= 20
            self.points += referee.consider({**point, **{variable.term: Table() for variable in ground.unknown}})
            return
        goal, before = TRUE, ground.evaluator.budget
        if self.deep or is_first_order(self.statement.conclusion):
            unrolled_goal = unrolled(ground, self.statement.conclusion)
            goal = NO_TRUTH if unrolled_goal is None else unrolled_goal
        referee.budget -= before - ground.evaluator.budget
        for repeat in range(sweep.repeats):
            variant = repeat if sweep.rounds < 50 else (repeat + rng.randrange(2)) * rng.randrange(1, 4)
            self._climb(Plan(ground, hypotheses, rng, variant), hypotheses, goal, sweep.rounds, thorough=True)
        if self.deep and (cases := [part for part in conjuncts(goal) if part.op == "implies"]):
            premise, consequence = rng.choice(cases).args  # points are built to meet it too
            plan = Plan(ground, [*hypotheses, premise], rng)
            self._climb(plan, [*hypotheses, premise], consequence, sweep.rounds, thorough=False)
        thin = corners(goal) if sweep.corners and len(ground.cells) <= 12 else []
        for corner in thin if len(thin) <= sweep.corners else rng.sample(thin, sweep.corners):
            if referee.budget > 0:
                plan = Plan(ground, [*hypotheses, corner], rng, rng.randrange(3))
                self._climb(plan, hypotheses, goal, max(sweep.rounds // 4, 1), thorough=False)

    def _climb(self, plan: Plan, hypotheses: Sequence[Term], goal: Term, rounds: int, thorough: bool) -> None:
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
            self.points += climber.points
            self.least_slack = min(self.least_slack, climber.least_slack)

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


def _plainly_false(formula: Term) -> bool:
    statement = prenex(formula)
    return all(map(is_first_order, (*statement.hypotheses, statement.conclusion))) and bool(falsify(statement).finding)


def _note_doubts(doubts: dict[str, list[Any]], genes: Array, scores: Scores, rng: np.random.Generator) -> None:
    """Keeps the simplest point of each kind and one more, from two rounds."""
    kinds = {"admissible": True, "undefined": np.isnan(scores.margin), "tie": abs(scores.margin) <= 4 * TIE}
    for kind, mask in kinds.items():
        if len(doubts[kind]) < 4 and len(lanes := np.flatnonzero((scores.penalty == 0) & mask)[:64]):
            costs = complexity(genes[:, lanes]).sum(axis=0)
            doubts[kind] += [(costs[k], genes[:, lanes[k]]) for k in (costs.argmin(), rng.integers(len(lanes)))]
