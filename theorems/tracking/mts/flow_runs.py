"""Runs of the reference flow on a weighted star, with the offline optimum as its comparator."""

from fractions import Fraction
from typing import Any

from regretless.language import Instances
from regretless.theorems.geometry.runs import Point, Values, map_variables, membership, reference
from regretless.theorems.potential.md_runs import flow_variables


def rows_of(entries: list[Any], least: int, most: int) -> Any:
    """Draws a few rows of n entries."""

    def strategy(n: int) -> Any:
        from hypothesis import strategies as st

        return st.lists(row_of(entries)(n), min_size=least, max_size=most)

    return strategy


def row_of(entries: list[Any]) -> Any:
    def strategy(n: int) -> Any:
        from hypothesis import strategies as st

        return st.lists(st.sampled_from(entries), min_size=n, max_size=n)

    return strategy


def star_flow(ctx: Any, w: Point, tasks: list[Point]) -> Any:
    from regretless.numeric.algorithms.star import StarFlow

    return StarFlow([ctx.mpf(weight) for weight in w], tasks)


def optimal_vertices(w: Point, tasks: list[Point]) -> list[list[int]]:
    """The offline optimum's states as point masses: the start, then one for each task."""
    from regretless.numeric.algorithms.metrics import Metric
    from regretless.numeric.algorithms.offline import offline_optimum

    return [[int(i == state) for i in range(len(w))] for state in offline_optimum(Metric.star(w), tasks).path]


def _geometry(ctx: Any, flow: Any) -> Values:
    n, delta = len(flow.weights), flow.delta
    return {
        "phi": flow.potential,
        "grad": flow.gradient,
        "hessian": lambda v: ctx.diag(flow.hessian(v)).tolist(),
        "K": membership(ctx, "Entropy", "simplex"),
        "length": lambda h: ctx.fdot(flow.weights, map(abs, h)),
        "Lambda": ctx.log(n + 1),
        "L": max(abs(1 + ctx.log(delta)), 1 + ctx.log(1 + delta)),
    }


def _interval(ctx: Any) -> Values:
    """The tight case: on [−1, 1] the flow rests at −1, and the comparator reaches 1 at unit speed."""
    from regretless.numeric.algorithms.domains import Box
    from regretless.numeric.algorithms.mirror_flow import mirror_flow

    flow = mirror_flow(reference("Euclidean"), Box(-1, 1), [-ctx.one], [[0]], ctx.one)
    geometry = {"K": lambda v: abs(v[0]) <= 1, "length": lambda h: abs(h[0]), "Lambda": 2, "L": 1}
    comparator = {"T": 1, "eta": 1, "y": lambda s: [s], "y_dot": lambda s: [1]}
    return map_variables(ctx, "Euclidean") | flow_variables(flow) | geometry | comparator


def _tracking(ctx: Any, w: Point, tasks: list[Point]) -> Values:
    """During each task, the comparator slides to the state at which the optimum serves it."""
    if len(w) == 1:
        return _interval(ctx)
    flow, vertices = star_flow(ctx, w, tasks), optimal_vertices(w, tasks)

    def task(s: Any) -> int:
        return min(int(s), len(tasks) - 1)

    def y_dot(s: Any) -> list[int]:
        return [b - a for a, b in zip(vertices[task(s)], vertices[task(s) + 1], strict=True)]

    def y(s: Any) -> list[Any]:
        return [a + (s - task(s)) * speed for a, speed in zip(vertices[task(s)], y_dot(s), strict=True)]

    return _geometry(ctx, flow) | flow_variables(flow) | {"T": len(tasks), "eta": flow.eta, "y": y, "y_dot": y_dot}


def _jump(ctx: Any, w: Point, tasks: list[Point]) -> Values:
    flow, vertices = star_flow(ctx, w, tasks), optimal_vertices(w, tasks)
    return _geometry(ctx, flow) | {"x": flow.position(1), "y": vertices[0], "y_next": vertices[-1]}


STARS = {"w": row_of([1, Fraction(1, 2), 2]), "tasks": rows_of([3, 0, 1, Fraction(1, 2)], 2, 2)}
# The optimum moves at both tasks, and the flow empties a leaf under each.
CHASE = {"n": 3, "w": [1, Fraction(1, 2), Fraction(1, 2)], "tasks": [[4, 0, 2], [1, 3, 0]]}

tracking = Instances(_tracking, STARS, [CHASE, {"n": 1}], sizes={"n": (2, 3)}, count=1)
jump = Instances(_jump, STARS, [CHASE], sizes={"n": (2, 3)}, count=3)
