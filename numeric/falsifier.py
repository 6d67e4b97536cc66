"""Searches for a counterexample. Floats propose points, which are rounded to small exact numbers and then judged."""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, NamedTuple

import numpy as np

from regretless.numeric.batch import TIE, Array
from regretless.numeric.building import Builder
from regretless.numeric.certification import Finding, Inadmissible, admit, exactly, judge
from regretless.numeric.climbing import Climber, Scores
from regretless.numeric.evaluation import NO_TRUTH
from regretless.numeric.exact import Number, Settle
from regretless.numeric.functions import BadValue, Index, Table, arguments_of
from regretless.numeric.genes import SIMPLE, complexity
from regretless.numeric.grounding import Point, is_first_order, meaning, prenex
from regretless.numeric.intervals import Interval
from regretless.numeric.plan import Choose, Plan
from regretless.numeric.points import read_point, write_point
from regretless.numeric.roots import admissible_root
from regretless.numeric.systems import COMPARISONS, TooLarge, Undecided, Undefined
from regretless.terms import BOOL, TRUE, ZERO, Statement, Term, Variable, node


@dataclass(frozen=True)
class Search:
    finding: Finding | None
    admissible: dict[str, Any] | None  # a certified admissible point
    points: int  # admissible points that were tried
    least_slack: str | None = None


class WrongWitness(ValueError):
    """A supplied point is not a counterexample, or cannot be shown to be one."""


class _Sweep(NamedTuple):
    """A pass through growing sizes."""

    scales: tuple[int, ...]
    rounds: int  # of climbing, at each choice of the sizes
    repeats: int  # plans for each choice of the sizes
    corners: int  # plans with one more equation, for each choice of the sizes
    budget: int  # operations on batches


_SMALL = (0, 1, 2, 3, 4, 5, 6)
_LARGE = (7, 8, 10, 12, 14, 16, 20, 26, 33, 42, 54, 70, 100, 150, 300, 1000, 4000, 16_000)
_QUICK = (_Sweep(_SMALL + _LARGE, 3, 1, 2, 6_000),)
_QUICK_SCALAR = (_Sweep((0,), 10, 1, 6, 3_000),)
_DEEP = (
    _Sweep(_SMALL, 12, 1, 4, 25_000),
    _Sweep(_LARGE, 3, 1, 0, 65_000),
    _Sweep(tuple(scale for scale in range(130) if scale not in _SMALL + _LARGE), 1, 1, 0, 12_000),
    _Sweep(_SMALL[1:] + _LARGE[:5], 50, 2, 0, 70_000),
)
_DEEP_SCALAR = (_Sweep((0,), 25, 4, 16, 40_000), _Sweep((0,), 150, 3, 0, 40_000))
_LANES = 384
_ROUNDINGS = tuple(Fraction(1, n) for n in (2, 16, 300, 10**4, 10**7, 10**11, 10**15))
_JUDGING = 10_000  # operations, for one point in the quick pass
_PROOFS = 4  # that may fail, before the prover is no longer asked


def falsify(
    statement: Statement,
    settle: Settle | None = None,
    *,
    seed: int = 0,
    deep: bool = False,
    fixed: Mapping[str, Any] | None = None,
) -> Search:
    """The quick pass, or a different and longer one. `fixed` gives the values of some variables."""
    return _Falsifier(statement, read_point(statement, fixed or {}, settle), settle, seed, deep).search()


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


class _Structure:
    """Chooses sizes and indices: about `scale` past their bounds, and some of them small."""

    repairs = 4

    def __init__(self, rng: random.Random, scale: int, uniform: bool) -> None:
        self.rng, self.scale, self.uniform = rng, scale, uniform

    def choices(self, plan: Plan) -> Choose:
        rng = self.rng
        large = rng.choice(plan.free) if plan.free else None

        def choose(cell: Term, interval: Interval, revision: int) -> Number:
            if not interval.whole:
                return interval.pick(rng.choice((1, -1)) * rng.choice((0.0, 1, 2, 0.5, 0.2, 5, 0.1)), _ROUNDINGS[1])
            least, greatest = interval.integers()
            small = rng.randint(0, min(self.scale, 2 if self.scale > 6 else 3))
            steps = self.scale if cell is large or (self.uniform and self.scale <= 3) else small
            if least is not None and greatest is not None:
                index = plan.cells[cell][1]
                if self.uniform and index and type(index[-1]) is int and not revision:
                    return least + index[-1] % (greatest - least + 1)  # every value in turn
                near = min(greatest - least, self.scale if len(plan.free) == 1 else rng.randint(0, self.scale))
                return (
                    greatest - near
                    if greatest - least < 200 and not self.uniform and rng.random() < 0.3
                    else least + near
                )
            if least is None and greatest is None:
                return steps if self.uniform or rng.random() < 0.6 else -steps
            return least + steps if least is not None else greatest - steps  # type: ignore[operator]

        return choose

    def fill(self, variable: Variable, index: Index) -> Any:
        return self.rng.random() < 0.5 if arguments_of(variable.term.sort)[1] == BOOL else self.rng.randrange(2)


class _Refuted(Exception):
    """Ends the search."""


class _Falsifier:
    def __init__(self, statement: Statement, known: Point, settle: Settle | None, seed: int, deep: bool) -> None:
        self.statement, self.known, self.prover, self.deep = statement, known, settle, deep
        self.rng = random.Random(f"{seed} {deep}")
        self.generator = np.random.default_rng(self.rng.getrandbits(64))
        self.builder = Builder(statement, self.rng, [statement.conclusion])
        unknown = self.builder.missing(known)
        self.first = self.builder.first(unknown)
        self.rest = [variable for variable in unknown if variable not in self.first]
        self.finding: Finding | None = None
        self.admissible: dict[str, Any] | None = None
        self.points, self.least_slack, self.budget, self._scale = 0, math.inf, 0, 0
        self._judged: set[Any] = set()
        self._overdraft = 0  # that judging may add to the budget
        self._reached, self._roots = False, 0
        self._fresh = False  # the finding has just been made
        self._failures = 0  # of the prover
        self._proofs: dict[Term, bool] = {}

    def search(self) -> Search:
        sweeps = ((_QUICK, _DEEP) if self.first else (_QUICK_SCALAR, _DEEP_SCALAR))[self.deep]
        with np.errstate(all="ignore"):
            for sweep in sweeps:
                if self._sweep(sweep):
                    smaller = max((scale for scale in sweep.scales if scale < self._scale), default=self._scale)
                    skipped = range(smaller + 1, self._scale)
                    self._sweep(sweep._replace(scales=tuple(skipped[:: len(skipped) // 8 + 1]), budget=8_000))
                    break
        slack = None if self.finding or self.least_slack == math.inf else f"{self.least_slack:.3g}"
        return Search(self.finding, self.admissible, max(self.points, int(self.admissible is not None)), slack)

    def _sweep(self, sweep: _Sweep) -> bool:
        """Whether it refutes the statement."""
        self.budget, self._overdraft = sweep.budget, sweep.budget // 2 + 2_000
        for point in self._structures(sweep):
            before = self.builder.work
            try:
                self._explore(point, sweep)
            except _Refuted:
                return True
            except TooLarge:
                self.budget -= sweep.budget // 4
            except (Undecided, Undefined, RecursionError):
                self.budget -= 100
            self.budget -= self.builder.work - before
            if self.budget <= 0:
                break
        return False

    def _structures(self, sweep: _Sweep) -> Iterator[Point]:
        """Points that give the sizes, indices and functions, from small to large."""
        seen = set()
        for scale in sweep.scales:
            self._scale = scale
            tries = 1 if not self.first else (2 if len(self.first) == 1 else 3) * (2 if self.deep and scale <= 3 else 1)
            for attempt in range(tries):
                self.budget -= 10
                with suppress(Undecided, Undefined):
                    point = self.builder.extend(self.known, self.first, _Structure(self.rng, scale, attempt == 0))
                    if point is not None and (key := _identity(point)) not in seen:
                        seen.add(key)
                        yield point

    def _explore(self, point: Point, sweep: _Sweep) -> None:
        allowance = max(self.budget, 500)
        unrolled = self.builder.unroll(point, self.rest, budget=allowance)
        if unrolled is None:
            return
        ground, hypotheses = unrolled
        if not ground.cells:
            self.budget -= (allowance - ground.evaluator.budget) + 20
            point = {**point, **{variable.term: Table() for variable in self.rest}}
            self.points += self._judge(point)
            self._stop_if_refuted()
            return
        goal, before = TRUE, ground.evaluator.budget
        if is_first_order(self.statement.conclusion):
            unrolled_goal = ground.unroll(self.statement.conclusion)
            goal = NO_TRUTH if unrolled_goal is None else unrolled_goal
        self.budget -= before - ground.evaluator.budget
        for repeat in range(sweep.repeats):
            variant = repeat if sweep.rounds < 50 else (repeat + self.rng.randrange(2)) * self.rng.randrange(1, 4)
            self._climb(Plan(ground, hypotheses, self.rng, variant), hypotheses, goal, sweep.rounds)
        corners = _corners(goal) if len(ground.cells) <= 12 else []
        for corner in corners if len(corners) <= sweep.corners else self.rng.sample(corners, sweep.corners):
            if self.budget > 0:
                plan = Plan(ground, [*hypotheses, corner], self.rng, self.rng.randrange(3))
                self._climb(plan, hypotheses, goal, max(sweep.rounds // 4, 1), suspects=1)

    def _climb(self, plan: Plan, hypotheses: Sequence[Term], goal: Term, rounds: int, suspects: int = 2) -> None:
        climber = Climber(plan, hypotheses, goal, self.generator)
        self.budget -= 2 * climber.cost
        rounds = max(1, min(rounds, self.budget // climber.cost))
        doubts: dict[str, list[tuple[float, Array]]] = {"admissible": [], "undefined": [], "tie": []}
        attempts = 3
        try:
            for genes, scores in climber.climb(_LANES, rounds):
                if attempts and (violated := scores.violated).any():
                    attempts -= 1
                    self._pursue(climber, genes[:, violated], scores.margin[violated])
                if len(doubts["admissible"]) < 4 or len(doubts["undefined"]) < 4:
                    _note_doubts(doubts, genes, scores, self.generator)
            self.budget -= rounds * climber.cost
            self._resolve(climber, doubts, [genes[:, lane] for lane in climber.leaders(scores)], suspects)
            if self.admissible is None and plan.unsolved and climber.cost < 150 and self._roots < 2 + 6 * self.deep:
                guess = (
                    np.ones(len(plan.free)) if not self._roots else genes[:, self.rng.choice(climber.leaders(scores))]
                )
                self._roots += 1
                self.admissible = admissible_root(
                    self.statement, plan, dict(zip(plan.free, guess.tolist(), strict=True))
                )
            if self.deep and not self._reached and 0 < len(plan.free) <= 4 and climber.cost < 150:
                self._reached = True
                self._reach(climber)
        finally:
            self.points += climber.points
            self.least_slack = min(self.least_slack, climber.least_slack)

    def _pursue(self, climber: Climber, genes: Array, margins: Array) -> None:
        """Certifies a violation: the simplest one made simpler still, or else the largest."""
        simplest = genes[:, complexity(genes).sum(axis=0).argmin()]
        for candidate in (climber.shrink(simplest), genes[:, margins.argmin()]):
            for rational in (True, False):
                for rounding in _ROUNDINGS:
                    self._try(climber, candidate, rounding, rational)

    def _resolve(self, climber: Climber, doubts: dict[str, list[Any]], leaders: list[Array], count: int) -> None:
        """Judges exactly what floats cannot: ties, NaNs, and near misses that may round to a violation."""
        for kind, found in doubts.items():
            found.sort(key=lambda doubt: doubt[0])
            needed = {"admissible": self.admissible is None or climber.goal is TRUE, "undefined": self.finding is None}
            small = climber.cost < 250
            for _, genes in found[: 2 * count if small else 1] if needed.get(kind, small) else ():
                self._try(climber, genes, _ROUNDINGS[-2], False)
        if climber.cost < 150 and count > 1 or self.admissible is None:
            for genes in leaders:
                for rounding in _ROUNDINGS[1::2] if self.deep or self.admissible is None else _ROUNDINGS[2:3]:
                    self._try(climber, genes, rounding, False)

    def _reach(self, climber: Climber) -> None:
        """Tries numbers that no float can hold: one gene at a time, and all together."""
        rows = np.arange(len(climber.plan.free))
        for chosen in [rows == row for row in rows] + [rows >= 0] * (len(rows) > 1):
            for stretch in (4, 25):
                for gene in (1e100, 1e-100, -1e100, -1e-100):
                    self._try(climber, np.where(chosen, gene, 1.0), _ROUNDINGS[0], False, stretch)

    def _try(self, climber: Climber, genes: Array, rounding: Fraction, rational: bool, stretch: int = 1) -> None:
        if self.budget < -self._overdraft:
            return
        self.budget -= climber.cost // 2
        if (point := _build(climber.plan, genes, rounding, rational, stretch)) is not None:
            self._judge(point)
            if self._fresh and self.finding is not None:
                self.finding = self._polish(self.finding, climber, genes, rounding)
            self._stop_if_refuted()

    def _stop_if_refuted(self) -> None:
        fresh, self._fresh = self._fresh, False
        if fresh and self.finding is not None and self.finding.verdict == "refuted":
            raise _Refuted

    def _polish(self, finding: Finding, climber: Climber, genes: Array, rounding: Fraction) -> Finding:
        """Shortens a finding in exact arithmetic, by coarser roundings and simpler genes."""
        awkward = [
            row for row in np.argsort(-complexity(genes), kind="stable")[:4] if abs(genes[row]) not in SIMPLE[:6]
        ]
        changes: list[tuple[Any, Any]] = [(None, coarse) for coarse in _ROUNDINGS[::2] if coarse > rounding]
        changes += [(rows, value) for rows in (awkward, *awkward) for value in (1, 0.5, 2, 0.1, 10) if awkward]
        for rows, value in changes[: 2000 // climber.cost]:
            if len(str(finding.values)) < 12 * len(climber.plan.cells):
                break
            trial, coarse = genes.copy(), max(value, rounding) if rows is None else rounding
            if rows is not None:
                trial[rows] = np.copysign(value, genes[rows])
            with suppress(Inadmissible, Undecided):
                point = _build(climber.plan, trial, coarse, False)
                other = None if point is None else self._verdict(point, None)
                if other and other.verdict == finding.verdict and len(str(other.values)) < len(str(finding.values)):
                    finding, genes, rounding = other, trial, coarse
        return finding

    def _verdict(self, point: Point, settle: Settle | None) -> Finding | None:
        allowance = _JUDGING * (10 if self.deep else 1)
        evaluator = exactly(self.statement, point, settle, allowance)
        try:
            return judge(self.statement, evaluator)
        finally:
            self.budget -= 2 * (allowance - evaluator.budget)

    def _judge(self, point: Point) -> bool:
        """Whether the point is new and looks admissible. The prover is asked only if its answer would count."""
        if (key := _identity(point)) in self._judged:
            return False
        self._judged.add(key)
        asked: list[Term] = []

        def hopeful(formula: Term) -> bool:
            asked.append(formula)
            return True

        try:
            finding = self._verdict(point, hopeful)
        except TooLarge:
            self.budget -= self._overdraft // 4
            return False
        except (Inadmissible, Undecided, Undefined):
            return False
        wanted = finding is not None and (self.finding is None or finding.verdict == "refuted")
        with suppress(Inadmissible, Undecided):
            if wanted and (finding := self._verdict(point, self._settle) if asked else finding):
                self.finding, self.admissible, self._fresh = finding, self.admissible or finding.values, True
            elif self.admissible is None:
                if asked:
                    settle = self._settle if self.deep or len(self._judged) > 3 else None
                    admit(self.statement, exactly(self.statement, point, settle))
                self.admissible = write_point(self.statement, point)
        return True

    def _settle(self, formula: Term) -> bool:
        """A formula about all reals is slow to fail: it waits for the deep pass, and must survive a search itself."""
        if formula not in self._proofs:
            if self.prover is None or self._failures >= _PROOFS * (1 + self.deep):
                return False
            quantified = not is_first_order(formula)
            if quantified and not self.deep:
                return False
            if quantified and _plainly_false(formula):
                self.budget -= 2_000
                self._proofs[formula] = False
            else:
                self._proofs[formula] = self.prover(formula)
                self._failures += 0 if self._proofs[formula] else _PROOFS if quantified else 1
        return self._proofs[formula]


def _plainly_false(formula: Term) -> bool:
    statement = prenex(formula)
    return all(map(is_first_order, (*statement.hypotheses, statement.conclusion))) and bool(falsify(statement).finding)


def _build(plan: Plan, genes: Array, rounding: Fraction, rational: bool, stretch: int = 1) -> Point | None:
    chosen = dict(zip(plan.free, genes.tolist(), strict=True))
    return plan.build(lambda cell, interval, _: interval.pick(chosen[cell], rounding, rational, stretch))


def _identity(point: Point) -> tuple[Any, ...]:
    return tuple(tuple(value.entries.items()) if isinstance(value, Table) else value for value in point.values())


def _note_doubts(doubts: dict[str, list[Any]], genes: Array, scores: Scores, rng: np.random.Generator) -> None:
    """Keeps the simplest point of each kind, and one more."""
    admissible = scores.penalty == 0
    kinds = {"admissible": True, "undefined": np.isnan(scores.margin), "tie": abs(scores.margin) <= 4 * TIE}
    for kind, mask in kinds.items():
        lanes = np.flatnonzero(admissible & mask)[:64]
        if len(lanes) and len(doubts[kind]) < 4:
            costs = complexity(genes[:, lanes]).sum(axis=0)
            doubts[kind] += [(costs[k], genes[:, lanes[k]]) for k in (costs.argmin(), rng.integers(len(lanes)))]


def _corners(goal: Term) -> list[Term]:
    """Equations that hold on thin sets where a goal may fail: at kinks, poles, edges of domains and ties."""
    equations = []
    for term in meaning(goal):
        if term.op in ("abs", "log", "sqrt", "div", "xlogy", "pow"):
            equations.append(node("eq", term.args[0 if term.op == "pow" else -1], ZERO))
        elif term.op in ("max", "min", *COMPARISONS):
            equations.append(node("eq", *term.args))
    return [equation for equation in dict.fromkeys(equations) if equation.free]
