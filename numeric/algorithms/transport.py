"""Rounding: from a path of distributions to a random path of states with those marginals."""

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, to_fractions
from .learner import draw
from .metrics import Metric
from .programs import maximise
from .trees import Tree
from .validation import distribution, nonnegative, require, rows, vector

Geometry = Tree | Metric | Numbers
MAX_EXACT_POINTS = 30


def optimal_coupling(space: Geometry, p: Numbers, q: Numbers) -> Array:
    """A joint law of p and q with the least mean distance: on a tree of any size, or a small metric by an exact LP."""
    if isinstance(space, Tree):
        return space.coupling(p, q)
    d = Metric.of(space).distances
    n, arithmetic = len(d), Arithmetic.of(d, p, q, rational=True)
    require(n <= MAX_EXACT_POINTS, n, "the number of points outside a tree", f"at most {MAX_EXACT_POINTS}")
    p, q = (distribution(arithmetic, vector(arithmetic, x, name, n), name) for x, name in ((p, "p"), (q, "q")))
    plan, spare = to_fractions(np.diag(np.minimum(p, q))), to_fractions(p) - to_fractions(q)
    givers, takers = np.flatnonzero(spare > 0), np.flatnonzero(spare < 0)
    if len(givers) and len(takers):
        routes, m, k = np.ix_(givers, takers), len(givers), len(takers)
        lengths = to_fractions(d[routes]).ravel()
        margins = np.vstack([np.repeat(np.eye(m, dtype=int), k, axis=1), np.tile(np.eye(k, dtype=int), m)])
        # Every route gains something, so all the surplus moves.
        moved, _ = maximise(2 * lengths.max() - lengths, margins, abs(spare[[*givers, *takers]]))
        plan[routes] = moved.reshape(m, k)
    return arithmetic.array(plan)


def wasserstein(space: Geometry, p: Numbers, q: Numbers) -> Number:
    if isinstance(space, Tree):
        return space.wasserstein(p, q)
    metric = Metric.of(space)
    plan = optimal_coupling(metric, p, q)
    return (plan * Arithmetic.of(plan, rational=True).array(metric.distances)).sum()


def transition(space: Geometry, p: Numbers, q: Numbers) -> Array:
    """Row i is the law of the next state, from state i. A state of no mass follows q."""
    plan = optimal_coupling(space, p, q)
    plan = np.where(plan.sum(axis=1, keepdims=True) > 0, plan, plan.sum(axis=0))
    return plan / plan.sum(axis=1, keepdims=True)


def round_path(space: Geometry, laws: Numbers, uniforms: Numbers) -> list[int]:
    """A path whose state t has the law laws[t], given one uniform number in [0, 1) per row of laws."""
    space = space if isinstance(space, Tree) else Metric.of(space)
    arithmetic = Arithmetic.of(laws, rational=True)
    laws = distribution(arithmetic, rows(arithmetic, laws, "laws", space.n), "laws")
    uniforms = vector(Arithmetic.of(uniforms, rational=True), uniforms, "uniforms", len(laws))
    require((uniforms >= 0) & (uniforms < 1), uniforms, "uniforms", "in [0, 1)")
    path = [int(draw(laws[0], uniforms[0]))]
    for p, q, uniform in zip(laws, laws[1:], uniforms[1:], strict=False):
        path.append(int(draw(transition(space, p, q)[path[-1]], uniform)))
    return path


def rounded_cost(
    space: Geometry, costs: Numbers, laws: Numbers, metric: Metric | Numbers | None = None
) -> tuple[Number, Number]:
    """The expected service and movement of `round_path`, where laws[t + 1] serves task t.

    Given a `metric`, moves are still coupled in `space`, but paid for in the metric.
    """
    space = space if isinstance(space, Tree) else Metric.of(space)
    d = None if metric is None else Metric.of(metric).distances
    arithmetic = Arithmetic.of(
        costs, laws, d, space.weights if isinstance(space, Tree) else space.distances, rational=True
    )
    laws, costs = (
        rows(arithmetic, laws, "laws", space.n),
        nonnegative(rows(arithmetic, costs, "costs", space.n), "costs"),
    )
    require(len(laws) == len(costs) + 1, len(laws), "the number of laws", "one more than the number of tasks")
    steps = zip(laws, laws[1:], strict=False)
    if d is None:
        moves = [wasserstein(space, p, q) for p, q in steps]
    else:
        moves = [(optimal_coupling(space, p, q) * arithmetic.array(d)).sum() for p, q in steps]
    zero = arithmetic.number(0)
    return zero + (costs * laws[1:]).sum(), sum(moves, zero)
