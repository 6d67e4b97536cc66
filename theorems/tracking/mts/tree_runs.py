"""Runs of the reference flow on small trees. Node u of the theorems is node u + 1 of the reference, whose root is 0."""

from fractions import Fraction
from typing import Any

from regretless.language import Instances
from regretless.numeric.algorithms.offline import offline_optimum
from regretless.numeric.algorithms.tree_flow import TreeFlow
from regretless.numeric.algorithms.trees import Tree
from regretless.theorems.geometry.runs import Point, Values
from regretless.theorems.tracking.mts.flow_runs import jumping_comparator

# Parents and edge lengths: a fork with one long prong, a cherry beside a leaf, and a tree of depth 3.
TREES = {
    "fork": ([-1, 0, 0, 1], [0, 1, Fraction(1, 2), 1]),
    "cherry": ([-1, 0, 0, 1, 1], [0, 1, Fraction(1, 2), Fraction(1, 2), Fraction(1, 4)]),
    "deep": ([-1, 0, 0, 1, 1, 3], [0, Fraction(1, 2), 1, 1, Fraction(1, 4), Fraction(1, 2)]),
}
COSTS = [[4, 0, 1], [1, 3, 0], [0, 2, 3], [2, 2, 0], [1, 0, 4], [3, 1, 2]]


def reference_tree(ctx: Any, shape: str) -> Any:
    parents, weights = TREES[shape]
    return Tree(parents, [ctx.convert(weight) for weight in weights])


def tree_variables(tree: Any) -> Values:
    return {
        "N": tree.size - 1,
        "n": tree.n,
        "parent": [int(u) - 1 for u in tree.parents[1:]],
        "leaf": [int(u in tree.leaves) for u in range(1, tree.size)],
        "w": tree.weights[1:],
        "delta": tree.masses([tree.height**0 / tree.n] * tree.n)[1:],
        "depth": tree.depths[1:].tolist(),
        "height": tree.heights[1:],
        "under": [tree.masses([int(u == node) for u in tree.leaves])[1:] for node in range(1, tree.size)],
        "k": tree.depth,
        "h": tree.height,
    }


def run_flow(ctx: Any, shape: str, rows: list[Point]) -> tuple[Any, Values]:
    tree = reference_tree(ctx, shape)
    flow = TreeFlow(tree, [row[: tree.n] for row in rows])
    curves = {"c": flow.cost, "x": flow.position, "x_dot": flow.velocity, "nu": flow.nu, "xi": flow.xi}
    values = {name: lambda s, curve=curve: curve(s)[1:] for name, curve in curves.items()}
    others = {"T": len(rows), "eta": flow.eta, "mu": lambda s: flow.nu(s)[0], "S": flow.service, "M": flow.movement}
    return flow, tree_variables(tree) | values | others


def _flow(ctx: Any, shape: str, first: Point) -> Values:
    return run_flow(ctx, shape, [first])[1]


def _instant(ctx: Any, shape: str, first: Point, time: Any) -> Values:
    flow, values = run_flow(ctx, shape, [first])
    now = {name: values[name](time) for name in ("c", "x", "x_dot", "mu", "nu", "xi")}
    now["lam"] = flow.multiplier(time)[1:]
    return values | now | {"g": [max(-nu, 0) for nu in now["nu"]], "g_root": max(-now["mu"], 0)}


def _service(ctx: Any, shape: str, first: Point, second: Point) -> Values:
    flow, values = run_flow(ctx, shape, [first, second])
    tree = flow.tree
    states = offline_optimum(tree.metric(), flow.costs[:, tree.leaves]).path
    points = [tree.masses([int(i == state) for i in range(tree.n)])[1:] for state in states]
    return values | jumping_comparator(values["w"], flow.costs[:, 1:], points)


def _masses(ctx: Any, shape: str, first: Point) -> Values:
    tree = reference_tree(ctx, shape)
    law = [ctx.mpf(share) / sum(first[: tree.n]) for share in first[: tree.n]]
    x = tree.masses(law)[1:]
    return tree_variables(tree) | {
        "x": x,
        "y": x,
        "f": [ctx.sin(u) for u in range(len(x))],
        "mass": 1,
        "epsilon": min(law),
    }


DRAW = {"shape": list(TREES), "first": COSTS}
CHERRY = {"shape": "cherry", "first": COSTS[0]}
_MOMENTS: list[Values] = [
    *(CHERRY | {"time": time} for time in (0, Fraction(7, 8))),  # on the move, and at rest
    CHERRY | {"first": COSTS[-1], "time": Fraction(1, 8)},  # no leaf is free of cost
]
masses = Instances(_masses, DRAW, [CHERRY])
instant = Instances(_instant, DRAW | {"time": [Fraction(1, 8), 0]}, _MOMENTS, count=2)
flow = Instances(_flow, DRAW, [CHERRY], count=1)
service = Instances(_service, DRAW | {"second": COSTS}, [CHERRY | {"second": COSTS[1]}], count=0)
