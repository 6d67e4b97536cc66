"""The search: prepare a goal, then try moves on an allowance that grows, until the steps run out.

Each move has a cost, and a proof may spend its allowance along every branch. So proofs made of the likeliest moves are
found first. Goals are shared between branches and between allowances.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from regretless import kernel as K
from regretless.kernel import Theorem, compare, negate
from regretless.tactics.calculus import bounds, changes, preparation, regions, slopes
from regretless.tactics.calculus.goal import Goal, Move, Plan, Prove
from regretless.tactics.calculus.scope import Scope, scope
from regretless.tactics.calculus.shapes import is_transcendental
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import antisymmetry
from regretless.tactics.core.rewriting import parts
from regretless.terms import FALSE, TRUE, Term

Source = tuple[int, Callable[[Goal], Iterator[Move]]]  # with the least cost of its moves

MAX_ALLOWANCE = 6
MAX_DEPTH = 40
MAX_SIZE = 1_000  # subterms of a goal and its hypotheses


class _Node:
    """What is known of one goal."""

    def __init__(self) -> None:
        self.proof: Theorem | None = None
        self.failed = -1  # the largest allowance that did not do
        self.is_prepared = False
        self.forced: Plan | None = None
        self.moves: dict[int, list[Move]] = {}


class Search:
    """It can be given more steps, and goes on from where it stopped."""

    def __init__(self, methods: Sequence[Source], goal: Goal) -> None:
        self.methods, self.goal = methods, goal
        self.nodes: dict[tuple[tuple[Term, ...], Term], _Node] = {}
        self.budget = goal.scope.outer.session.budget
        self.spent: float = 0  # moves, in earlier runs
        self.open: dict[_Node, None] = {}

    def run(self, moves: int) -> Theorem | None:
        """A proof, if it takes no more than so many moves in all."""
        self.open, before = {}, self.budget.moves.spent
        with self.budget.moves.limit(moves - self.spent), self.budget.goals.waived(), self.budget.facts.waived():
            with np.errstate(all="ignore"):
                proof = self._deepen()
            if proof:
                return proof
        self.spent += self.budget.moves.spent - before
        return None

    def _deepen(self) -> Theorem | None:
        lean = preparation.without_truisms(self.goal, lambda *_: True)
        for allowance in range(MAX_ALLOWANCE + 1):
            if proof := self.prove(allowance, lean, self.goal.formula) or self.prove(allowance - 1, *self.goal):
                return proof
        return None

    def prove(self, allowance: int, where: Scope, formula: Term) -> Theorem | None:
        if formula is TRUE or formula in where.hypotheses:
            return K.TRUTH if formula is TRUE else K.assume(formula)
        node = self.nodes.setdefault((where.hypotheses, formula), _Node())
        if node.proof or node.failed >= allowance or node in self.open or len(self.open) > MAX_DEPTH:
            return node.proof
        self.open[node] = None
        node.proof, node.failed = self._attempt(node, allowance, Goal(where, formula)), allowance
        del self.open[node]
        return node.proof

    def _attempt(self, node: _Node, allowance: int, goal: Goal) -> Theorem | None:
        if not node.is_prepared:
            node.forced, node.is_prepared = self._prepare(goal), True
        if node.forced:
            return node.forced(partial(self.prove, allowance))
        for place, (least, method) in enumerate(self.methods if _is_analytic(goal) else _INDIRECT):
            if least > allowance:
                continue
            if place not in node.moves:
                self.budget.moves.spend(1)
                node.moves[place] = list(method(goal))
            for cost, plan in node.moves[place]:
                if cost <= allowance and (proof := plan(partial(self.prove, allowance - cost))):
                    return proof
        return None

    def _prepare(self, goal: Goal) -> Plan | None:
        """The one way forward, if there is no choice to make."""
        where, formula = goal
        if absurd := where.context.known.get(FALSE) or where.context.linear.contradiction:
            return _done(K.by_contradiction(formula, absurd))
        if proof := where.context.settle(formula):
            return _done(proof)
        if formula.op in ("eq", "not"):
            return _equation(goal)
        size = sum(len(parts(other)) for other in (formula, *where.hypotheses))
        if size > MAX_SIZE:
            return _done(None)
        self.budget.moves.spend(1 + size // 50)
        if plan := _first(goal, preparation.disequalities, preparation.equalities, preparation.upper_maxima):
            return plan
        if where.is_solved and where.points and not where.points.allows(formula):
            return _done(None)
        if not formula.free and formula is not FALSE and (proof := regions.constant(goal)):
            return _done(proof)
        if where.is_solved and not where.points and (absurd := where.algebra(FALSE)):
            return _done(K.by_contradiction(formula, absurd))
        if plan := _first(goal, *_SIMPLIFICATIONS):
            return plan
        if proof := where.algebra(formula):
            return _done(proof)
        return _first(goal, preparation.projection, preparation.logarithmic_hypotheses)


def _done(proof: Theorem | None) -> Plan:
    return lambda _: proof


def _first(goal: Goal, *steps: Callable[[Goal], Plan | None]) -> Plan | None:
    return next(filter(None, (step(goal) for step in steps)), None)


def _equation(goal: Goal) -> Plan:
    where, formula = goal

    def plan(prove: Prove) -> Theorem | None:
        if formula.op == "eq":
            above = prove(where, compare("le", goal.poly))
            below = above and prove(where, compare("le", -goal.poly))
            return above and below and antisymmetry(formula.args[1], above, below)
        if sign := where.samples.sign(goal.poly):
            strict = prove(where, compare("lt", goal.poly.scale(sign)))
            return strict and where.context.add(strict).settle(formula)
        absurd = prove(where.plus(negate(formula)), FALSE)
        return absurd and K.by_contradiction(formula, absurd)

    return plan


def _is_analytic(goal: Goal) -> bool:
    """The goal itself has exp or log in it, and there are points to look at."""
    return is_transcendental(goal.formula) and goal.scope.is_solved and goal.scope.points is not None


def _algebra(effort: int, cost: int, goal: Goal) -> Iterator[Move]:
    """Slow methods are for goals that are all algebra."""
    extra = any(map(is_transcendental, (goal.formula, *goal.scope.hypotheses)))
    yield Move(cost + extra * effort // 2, lambda _: goal.scope.algebra(goal.formula, effort))


def _elementary(where: Scope, formula: Term) -> Theorem | None:
    return Search(_ELEMENTARY, Goal(where, formula)).run(2_000)


_SIMPLIFICATIONS = (
    preparation.squeezes,
    preparation.pieces,
    preparation.floors,
    regions.constants,
    preparation.canonical,
    preparation.monotone_hypotheses,
)

# Enough for the bounds on exp and log, which must not rest on themselves.
_ELEMENTARY: list[Source] = [(0, changes.factorisation), (0, slopes.monotonicity), (0, slopes.concavity)]

# For a goal of algebra, an unsolved equation, or hypotheses that no point was found to meet.
_INDIRECT: list[Source] = [
    (0, partial(_algebra, 2, 0)),
    (0, changes.weakenings),
    (0, regions.roundings),
    (0, changes.contrapositives),
    (1, regions.integers),
    (3, partial(_algebra, 3, 3)),
]

_MOVES: list[Source] = [
    (0, changes.factorisation),
    (0, bounds.assumed_bounds),
    (0, partial(regions.boxes, 8, 0)),
    (1, regions.turning_points),
    (1, partial(regions.boxes, 48, 1)),
    (0, changes.squares),
    (0, changes.powers),
    (0, changes.exponentials),
    (0, changes.logarithms),
    (0, partial(bounds.approximations, bounds.FIRST_ORDER, 0, _elementary)),
    (0, slopes.monotonicity),
    (0, slopes.concavity),
    (1, partial(bounds.approximations, bounds.HIGHER_ORDER, 1, _elementary)),
    (1, partial(_algebra, 2, 0)),
    (1, changes.arguments),
    (1, regions.roundings),
    (1, regions.integers),
    (1, regions.orders),
    (2, partial(regions.boxes, 256, 2)),
    (2, changes.contrapositives),
]


def solve(context: Context, hypotheses: tuple[Term, ...], formula: Term, moves: int) -> Theorem | None:
    """A comparison between scalars, assuming some of the hypotheses. The context lends its budget and memory."""
    goal = Goal(scope(context, hypotheses), formula)
    return context.session.memory.remember(("calculus", goal), lambda: Search(_MOVES, goal)).run(moves)
