"""The reference exponential families, on the cube and on the simplex, and the bandit that plays them."""

import itertools
import math
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from regretless.language import Instances
from regretless.numeric.algorithms.entropic import EntropicBox, EntropicSimplex
from regretless.numeric.algorithms.linear_bandits import EntropicBandit
from regretless.theorems.geometry.linear_bandit.runs import game, inverse, losses, rows
from regretless.theorems.geometry.runs import Point, Values, numbers


def _reference(body: str, n: int) -> Any:
    return EntropicBox(n) if body == "cube" else EntropicSimplex(n)


def _family(ctx: Any, body: str, n: int, slopes: list[Point]) -> Values:
    family, room = _reference(body, n), ctx.eps * 2**20

    def depth(v: Point) -> Any:
        return 1 - max(map(abs, v)) if body == "cube" else min(*v, 1 - sum(v))

    def error(theta: Point) -> Any:
        """The density's top, times the share of it that the cells can miss or misjudge."""
        top = ctx.norm(theta, 1) if body == "cube" else max(0, *theta)
        return 2**n * (1 + ctx.norm(theta, 1)) * ctx.exp(top - family.log_partition(numbers(ctx, theta)))

    slope = cache(lambda v: family.gradient(numbers(ctx, v)))
    return {
        "R": 1,
        "K": lambda v: depth(v) >= -room,
        "U": lambda v: depth(v) > room,
        "x": family.mean(slopes[0]),
        "psi": lambda theta: family.log_partition(numbers(ctx, theta)),
        "mean": lambda theta: family.mean(numbers(ctx, theta)),
        "Cov": lambda theta: family.covariance(numbers(ctx, theta)),
        "error": error,
        "slope": slope,
        "H": lambda v: inverse(ctx, family.covariance(slope(v))),
    }


def _barrier(ctx: Any, body: str, n: int, slopes: list[Point]) -> Values:
    values = _family(ctx, body, n, slopes)
    return values | {"theta": values["slope"], "y": values["mean"](slopes[1]), "z": [1] * n}


def _shrunk(ctx: Any, body: str, n: int, slopes: list[Point]) -> Values:
    """y is a corner."""
    return _barrier(ctx, body, n, slopes) | {"y": [1] * n}


def _player(ctx: Any, body: str, n: int, T: int, slopes: list[Point], table: list[Point]) -> Values:
    vertices = np.array(list(itertools.product((1, -1), repeat=n)))

    def law(player: Any) -> tuple[Any, Any]:
        """In P_θ's place, each coordinate is 1 or one other value, with the same mean and variance."""
        mean, gamma = player.x, player.gamma
        other = mean - player.barrier.covariance(player.theta).diagonal() / (1 - mean)
        high = (mean - other) / (1 - other)
        chances = [math.prod(np.where(vertex > 0, high, 1 - high)) * (1 - gamma) for vertex in vertices]
        return [*np.where(vertices > 0, 1, other), *vertices], chances + [gamma / 2**n] * 2**n

    values, after = game(EntropicBandit.tuned(_reference(body, n), T, like=ctx.one), table, law)
    exploration = {"k": 2**n, "b": vertices, "pi": [Fraction(1, 2**n)] * 2**n, "M_inv": np.eye(n, dtype=int)}
    theta = {"theta": lambda t, history: after(history).theta, "y": [-1] * n}
    return values | _family(ctx, body, n, slopes) | exploration | theta


def _on_bodies(run: Callable[..., Values], *tight: Values, samples: Any = (), **draw: Any) -> Instances:
    draw = {"n": [1], "body": ["cube"], "slopes": lambda n: rows(2, n, Fraction(3)), **draw}
    return Instances(run, draw, [*tight, {"n": 2}], samples={"delta": [Fraction(1, 10**30)], **dict(samples)}, count=2)


family = _on_bodies(_family, {"body": "simplex"}, samples={"preimage": lambda slopes: slopes[:1]})
barrier = _on_bodies(_barrier)
self_concordant = _on_bodies(_barrier, M=[3], samples={"share": [Fraction(999, 1000)]})
shrunk = _on_bodies(_shrunk, {"gamma": Fraction(1, 2)}, gamma=[Fraction(1, 100), Fraction(1, 2), 1])
player = replace(_on_bodies(_player, T=[2], table=losses), long={})  # it lists all 2ⁿ vertices in each round
