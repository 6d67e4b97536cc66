"""Local search in float64 for a point of a plan at which the goal fails.

A point is a column of *genes*, one for each free cell of the plan. A few hundred columns are evaluated at once, each is
mutated, and a mutation is kept if it meets more of the hypotheses or comes nearer to breaking the goal.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np

from regretless.numeric.construction.intervals import NEARLY
from regretless.numeric.construction.plan import Plan, Rule
from regretless.numeric.judge.balls import schedule
from regretless.numeric.judge.exact import as_term
from regretless.numeric.search import batch
from regretless.numeric.search.analysis import ESTIMATES
from regretless.numeric.search.batch import TIE, Array
from regretless.numeric.search.genes import SIMPLE, Genes, complexity
from regretless.patience import checkpoint
from regretless.terms import INT, Term, conjuncts
from regretless.terms.logic import INEQUALITIES

_MOST_PARTS = 12  # of a conjunction that are climbed separately
_ESTIMATING = 400  # operations that an integral or the like counts for
_MEASURES = 3  # of a violation: the ratio of the sides, their difference, and the margin


class Scores(NamedTuple):
    """For each point."""

    penalty: Array  # 0 where the hypotheses hold
    margin: Array  # of the goal
    fitness: Array  # lower is nearer to a violation

    @property
    def violated(self) -> Array:
        return (self.penalty == 0) & (self.margin < -4 * TIE)


class Climber:
    def __init__(self, plan: Plan, hypotheses: Sequence[Term], goal: Term, rng: np.random.Generator) -> None:
        self.plan, self.goal, self.rng = plan, goal, rng
        self.hypotheses = list(dict.fromkeys(part for formula in hypotheses for part in conjuncts(formula)))
        parts = conjuncts(goal) or [goal]
        self.parts = parts if len(parts) <= _MOST_PARTS else [parts[0], parts[-1], goal]
        done = set(plan.cells)
        self._programs = []
        for cell, definition, bounds in plan.rules:
            needed = [as_term(part) for bound in bounds for part in bound[:2]] if definition is None else [definition]
            self._programs.append(schedule(needed, done))
            done.update(self._programs[-1], [cell])
        self._final = schedule([*self.hypotheses, goal], done)
        self.cost = len(done) + len(self._final) + 3 * len(plan.free) + 40  # of one round, in operations
        self.cost += _ESTIMATING * sum(term.op in ESTIMATES for term in (*done, *self._final))
        self.genes = self._genes([*done, *self._final])
        self._weights = np.sqrt(np.arange(len(plan.free)) + math.pi)
        self.is_admissible = False  # at some point
        self.passes: list[Array] = []  # the fingerprints of the admissible points at which the goal clearly holds
        self.least_slack = math.inf  # at those

    def _genes(self, terms: Sequence[Term]) -> Genes:
        blocks: dict[Term | None, list[int]] = {}
        for row, cell in enumerate(self.plan.free):
            variable, index = self.plan.cells[cell]
            blocks.setdefault(variable.term if index else None, []).append(row)
        numbers = {abs(term.data) for term in terms if term.op == "num" and 1e-150 < abs(term.data) < 1e150}
        return Genes(list(blocks.values()), sorted(map(float, numbers))[-8:], self.rng)

    def score(self, genes: Array) -> Scores:
        checkpoint()
        values: dict[Term, Any] = {}
        rows, lanes, chosen = itertools.count(), genes.shape[1], np.empty(genes.shape)
        for rule, program in zip(self.plan.rules, self._programs, strict=True):
            batch.run(program, values)
            if rule.definition is None:
                row = next(rows)
                chosen[row] = _place(rule, genes[row], values)
                values[rule.cell] = batch.given(chosen[row])
            else:
                value = values[rule.definition]
                values[rule.cell] = batch.whole(value) if rule.cell.sort == INT else value
        batch.run(self._final, values)
        penalty = np.zeros(lanes)
        for hypothesis in self.hypotheses:
            margin = values[hypothesis]
            penalty += np.where(margin > 0, 0, 0.01 + np.fmin(-margin, 2))
        self.is_admissible |= not penalty.all()
        passing = (penalty == 0) & (values[self.goal] > 4 * TIE)
        self.passes.append((self._weights @ np.arcsinh(chosen))[passing])
        fitness = np.empty(lanes)
        for number, part in enumerate(self.parts):
            for kind, measure in enumerate(self._measures(part, values, passing)):
                team = slice(number * _MEASURES + kind, None, _MEASURES * len(self.parts))
                fitness[team] = measure[team] if np.ndim(measure) else measure
        return Scores(penalty, values[self.goal] + np.zeros(lanes), np.where(np.isnan(fitness), np.inf, fitness))

    def _measures(self, part: Term, values: dict[Term, Any], passing: Array) -> list[Array]:
        """Ties are no guide: a true inequality has them wherever it is tight."""
        margin = values[part]
        if part.op not in INEQUALITIES:
            return [margin] * _MEASURES
        (left, _), (right, _) = (values[side] for side in part.args)
        gap = np.where(abs(margin) > 1e3 * TIE, right - left if part.op in ("le", "lt") else left - right, np.inf)
        self.least_slack = np.fmin.reduce(np.where(passing, abs(right - left), np.inf), initial=self.least_slack)
        return [gap / (abs(left) + abs(right)), gap, margin + 0 * gap]

    def climb(self, lanes: int, rounds: int) -> Iterator[tuple[Array, Scores]]:
        """Yields each round's new points, and last the best that were reached."""
        genes = self.genes.start(lanes if self.genes.rows else 1)
        best, steps = self.score(genes), np.full(lanes, 0.5)
        yield genes, best
        for round_ in range(1, rounds if self.genes.rows else 0):
            if round_ % 4 == 1 and rounds < 12 or round_ % 6 == 5:
                order = self._survivors(best)
                genes, steps, best = genes[:, order], steps[order], Scores(*(part[order] for part in best))
            trial, tried = self.genes.mutate(genes, steps)
            scores = self.score(trial)
            yield trial, scores
            better = np.where(
                scores.penalty == best.penalty, scores.fitness <= best.fitness, scores.penalty < best.penalty
            )
            genes, steps = np.where(better, trial, genes), np.where(better, tried, steps)
            best = Scores(*(np.where(better, new, old) for new, old in zip(scores, best, strict=True)))
        yield genes, best

    def _survivors(self, scores: Scores) -> Array:
        """Within each team, the worse half is replaced by copies from the best quarter."""
        order, teams = np.arange(len(scores.penalty)), _MEASURES * len(self.parts)
        for team in range(teams):
            lanes = order[team::teams].copy()
            ranked = lanes[np.lexsort((scores.fitness[lanes], scores.penalty[lanes]))]
            worse = ranked[(len(ranked) + 1) // 2 :]
            order[worse] = ranked[self.rng.integers(max(len(ranked) // 4, 1), size=len(worse))]
        return order

    def leaders(self, scores: Scores) -> list[int]:
        """The best point of each measure."""
        ranked = np.lexsort((scores.fitness, scores.penalty))
        return [int(lane) for kind in range(_MEASURES) for lane in ranked[ranked % _MEASURES == kind][:1]]

    def shrink(self, genes: Array) -> Array:
        """Makes one gene after another simple, while the goal still fails."""
        values = np.concatenate([SIMPLE, -SIMPLE])
        for _ in range(min(len(genes) + 1, 4000 // self.cost)):
            rows = np.repeat(np.argsort(-complexity(genes), kind="stable")[:24], len(values))
            trial = np.repeat(genes[:, None], len(rows), axis=1)
            trial[rows, np.arange(len(rows))] = np.resize(values, len(rows))
            costs = np.where(self.score(trial).violated, complexity(trial).sum(axis=0), np.inf)
            if not len(rows) or costs.min() >= complexity(genes).sum():
                break
            genes = trial[:, costs.argmin()]
        return genes


def _place(rule: Rule, gene: Array, values: dict[Term, Any]) -> Array:
    """As `Interval.pick`, without the rounding."""
    whole = rule.cell.sort == INT
    if not rule.bounds:
        return np.rint(gene) if whole else gene
    ends: list[list[Any]] = [[-np.inf, False], [-np.inf, False]]  # the lower bound, and minus the upper
    for bound in rule.bounds:
        value, side = (values[as_term(part)][0] for part in bound[:2])
        for end, sign in zip(ends, (1, -1), strict=True):
            if np.ndim(side) or side * sign > 0:
                tighter = (side * sign > 0) & ((sign * value >= end[0]) if bound.strict else (sign * value > end[0]))
                end[:] = np.where(tighter, sign * value, end[0]), np.where(tighter, bound.strict, end[1])
    if whole:
        for end in ends:
            end[:] = np.where(end[1], np.floor(end[0] + 1e-12) + 1, np.ceil(end[0] - 1e-12)), False
    low, high = ends[0][0], -ends[1][0]
    has_low, has_high = low > -np.inf, high < np.inf
    from_high = has_high & (~has_low | np.signbit(gene))
    if any(bound.strict for bound in rule.bounds):  # the gene itself changes, so that it does not pass for simple
        np.copyto(gene, np.copysign(NEARLY, gene), where=(gene == 0) & np.where(from_high, ends[1][1], ends[0][1]))
    size = abs(gene)
    inside = (high - low + whole) * (size / (1 + size))
    distance = np.where(has_low & has_high, np.floor(inside) if whole else inside, np.rint(size) if whole else size)
    return np.where(from_high, high - distance, np.where(has_low, low + distance, np.rint(gene) if whole else gene))
