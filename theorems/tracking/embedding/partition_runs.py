"""The reference partitions, at every order of centres and every gap of a radius."""

import itertools
from fractions import Fraction
from functools import cache
from types import SimpleNamespace
from typing import Any

from regretless.numeric.algorithms.partitions import carve, exponential_partition
from regretless.theorems.tracking.embedding.runs import Places, Values, line, metric_of, on_metrics


def _gaps(metric: Any, low: Any, high: Any) -> list[Any]:
    return [low, *sorted({d for d in metric.distances.flat if low < d < high}), high]


def _exponential(ctx: Any, places: Places, scale: int, epsilon: Any) -> Values:
    metric, n = metric_of(places), len(places)
    rho, rate = _gaps(metric, Fraction(0), Fraction(scale, 2)), 2 * ctx.log(n / epsilon) / scale
    radii = [(low + high) / 2 for low, high in itertools.pairwise([*rho, scale])]

    @cache
    def part(gap: tuple[int, ...]) -> list[int]:
        rng: Any = SimpleNamespace(exponential=lambda size: [rate * radii[k] for k in gap])
        return list(exponential_partition(metric, scale, epsilon, rng))

    def centre(gap: tuple[int, ...]) -> list[int]:
        centres: list[int] = []
        for u in range(n):
            centres.append(next((c for c in range(u) if centres[c] == c and metric.distances[c, u] <= rho[gap[c]]), u))
        return centres

    return {"d": metric.distances, "Delta": scale, "L": len(rho) - 1, "rho": rho, "part": part, "centre": centre}


def _orders(metric: Any, radii: list[Any]) -> Values:
    orders = list(itertools.permutations(range(metric.n)))
    return {
        "d": metric.distances,
        "m": len(orders),
        "rank": [[order.index(u) for u in range(metric.n)] for order in orders],
        "part": lambda history: [list(carve(metric, orders[history[0]], radius)) for radius in radii],
    }


def _ckr(places: Places, scale: int, sixteenths: int) -> Values:
    metric = metric_of(places)
    rho = _gaps(metric, Fraction(scale, 4), Fraction(scale, 2))
    return _orders(metric, rho[:-1]) | {
        "Delta": scale,
        "L": len(rho) - 1,
        "rho": rho,
        "r": Fraction(sixteenths * scale, 16),
    }


def _given_radius(places: Places, scale: int, sixteenths: int) -> Values:
    values = _orders(metric_of(places), [Fraction(scale, 4)])
    radii = {"R": Fraction(scale, 4), "r": Fraction(sixteenths * scale, 16)}
    return values | radii | {"part": lambda history: values["part"](history)[0]}


exponential = on_metrics(
    _exponential,
    line(0, 1, 400, scale=200, epsilon="1/100", x=0, y=1, r=2),
    scale=[3, 5, 60],
    epsilon=[1, Fraction(1, 2), Fraction(1, 20)],
)
ckr, ckr_given_radius = (
    on_metrics(run, line(0, 2, 5, 7, scale=16, sixteenths=2, x=1), scale=[8, 16, 32], sixteenths=[2, 1])
    for run in (_ckr, _given_radius)
)
