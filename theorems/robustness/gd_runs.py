"""Runs of the reference gradient descent."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from regretless.language import Fraction, Instances, replayed
from regretless.numeric.algorithms.descent import MirrorDescent, gradient_descent
from regretless.numeric.algorithms.maps import Euclidean
from regretless.theorems.geometry.runs import History, Point, Values, points
from regretless.theorems.robustness.convexity_runs import SHAPES, array, convex_set


class Problem:
    """A convex set with a start and a comparator y, and the function Σ w_i |v_i - centre_i| with w_i = i + 1."""

    def __init__(self, ctx: Any, shape: str, start: Point, target: Point, centre: Point) -> None:
        self.ctx, self.K, self.centre = ctx, convex_set(ctx, shape), array(ctx, centre)
        self.start, self.y = self.K.project(start), self.K.project(target)
        self.weights = array(ctx, range(1, len(start) + 1))
        self.R, self.L = max(ctx.norm(self.start - self.y), ctx.mpf(1) / 8), ctx.norm(self.weights)
        self.values = {"K": self.K.contains, "f": self.f, "y": self.y, "R": self.R, "L": self.L}

    def f(self, v: Point) -> Any:
        return self.weights @ abs(array(self.ctx, v) - self.centre)

    def subgradient(self, v: Any) -> Any:
        return np.where(v >= self.centre, self.weights, -self.weights)

    def descend(self, gradients: Any, eta: Any, rounds: int) -> Values:
        run = gradient_descent(self.K.domain, self.start, gradients, eta, rounds)
        return {**self.values, "x": run.x, "g": run.g}


def _linear(ctx: Any, T: int, eta: Any, g: Any, shape: str, start: Point, target: Point) -> Values:
    return Problem(ctx, shape, start, target, target).descend(g, eta, T)


def _online(ctx: Any, T: int, eta: Any, shape: str, start: Point, target: Point, centre: Point) -> Values:
    """The kink of f_t is at the centre in even rounds, and opposite it in odd ones."""
    sides = [Problem(ctx, shape, start, target, [sign * c for c in centre]) for sign in (1, -1)]
    run = sides[0].descend(lambda t, x: sides[t % 2].subgradient(x), eta, T)
    return {**run, "f": lambda v, t: sides[t % 2].f(v)}


def _online_tuned(ctx: Any, T: int, shape: str, start: Point, target: Point, centre: Point) -> Values:
    problem = Problem(ctx, shape, start, target, centre)
    eta = problem.R / (problem.L * ctx.sqrt(T))
    return {**_online(ctx, T, eta, shape, start, target, centre), "eta": eta}


def _convex(ctx: Any, T: int, shape: str, start: Point, target: Point, centre: Point) -> Values:
    problem = Problem(ctx, shape, start, target, centre)
    eta = problem.R / (problem.L * ctx.sqrt(T))
    return {**problem.descend(lambda t, x: problem.subgradient(x), eta, T), "eta": eta}


def _noisy(problem: Problem, m: int, T: int, P: Any, noise: Any, corrupt: Callable[[int, History], bool]) -> Any:
    """Outcome k adds noise·(k - its mean) to each entry of the subgradient. A corrupt round goes uphill."""
    ctx = problem.ctx
    B = problem.L + noise * (m - 1) * ctx.sqrt(len(problem.start))
    eta = problem.R / (B * ctx.sqrt(T))

    def g(t: int, history: History, k: int) -> Any:
        slope = problem.subgradient(x(t, history))
        mean = sum(j * P(t, history, j) for j in range(m))
        return -slope if corrupt(t, history) else slope + noise * (k - mean)

    def x(t: int, history: History) -> Any:
        return after((*history, *[0] * t)[:t]).x

    start = MirrorDescent(Euclidean(), problem.K.domain, problem.start, eta)
    after = replayed(start, lambda learner, past: learner.update(g(len(past) - 1, past[:-1], past[-1])))
    return {**problem.values, "x": x, "g": g, "eta": eta, "B": B}


def _stochastic(
    ctx: Any, m: int, T: int, P: Any, noise: Any, shape: str, start: Point, target: Point, centre: Point
) -> Values:
    return _noisy(Problem(ctx, shape, start, target, centre), m, T, P, noise, lambda t, history: False)


def _corrupted(
    ctx: Any, n: int, m: int, T: int, P: Any, noise: Any, shape: str, start: Point, target: Point, centre: Point
) -> Values:
    """Each odd round is corrupt if it follows an outcome other than 0."""

    def corrupt(t: int, history: History) -> bool:
        return t % 2 == 1 and any(history[t - 1 :])

    problem, D = Problem(ctx, shape, start, target, centre), 2 * ctx.sqrt(n)
    bounds = {"G": problem.L, "D": D, "M": problem.L * D, "epsilon": Fraction(T // 2, T)}
    return {**_noisy(problem, m, T, P, noise, corrupt), **bounds, "corrupt": corrupt}


_PLACES = {"shape": SHAPES, "start": points, "target": points}
_PROBLEMS = {**_PLACES, "centre": points}
_ONE_STEP = {"n": 1, "T": 1, "shape": "space", "start": [1], "target": [0], "centre": [0]}  # f = |v|: an equality

LINEAR = Instances(run=_linear, draw=_PLACES, tight=[{"n": 2, "T": 3, "shape": "space"}])
ONLINE = Instances(run=_online, draw=_PROBLEMS, sizes={"T": (1, 8)}, tight=[{**_ONE_STEP, "eta": 1}])
ONLINE_TUNED = replace(ONLINE, run=_online_tuned, tight=[_ONE_STEP])
CONVEX = replace(ONLINE_TUNED, run=_convex)
STOCHASTIC = Instances(
    run=_stochastic,
    draw={**_PROBLEMS, "noise": [0, Fraction(1, 2), 2]},
    sizes={"n": (1, 2), "m": (1, 2), "T": (1, 3)},
    tight=[{**_ONE_STEP, "noise": 0}],
)
CORRUPTED = replace(STOCHASTIC, run=_corrupted, draw={**STOCHASTIC.draw, "shape": ["box", "ball", "simplex"]}, tight=())
