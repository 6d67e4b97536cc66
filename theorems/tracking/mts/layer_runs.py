"""Runs of the reference discrete algorithm on small trees, seen from their leaves."""

from collections.abc import Callable, Sequence
from fractions import Fraction
from typing import Any

import numpy as np

from regretless.language import Instances
from regretless.numeric.algorithms.experts import play
from regretless.numeric.algorithms.offline import offline_optimum
from regretless.numeric.algorithms.transport import transition
from regretless.numeric.algorithms.tree_step import TreeStep
from regretless.numeric.algorithms.trees import Tree
from regretless.theorems.geometry.runs import Point, Values

# Parents and edge lengths: a cherry beside a leaf, a star, two cherries, and a cherry between two leaves.
TREES = {
    "cherry": ([-1, 0, 0, 1, 1], [0, 1, Fraction(1, 2), Fraction(1, 2), Fraction(1, 4)]),
    "star": ([-1, 0, 0, 0], [0, 1, Fraction(1, 2), 2]),
    "pairs": ([-1, 0, 0, 1, 1, 2, 2], [0, 2, 1, 1, Fraction(1, 2), 1, 1]),
    "between": ([-1, 0, 0, 0, 2, 2], [0, 1, 1, 1, Fraction(1, 2), Fraction(1, 2)]),
}
COSTS = [[1, 0, Fraction(1, 2), 0], [0, 3, Fraction(1, 4), 1], [6, 1, 0, 2]]


def layers_of(tree: Any) -> Values:
    nodes: list[Point] = []
    lengths: list[Point] = []
    above = tree.leaves
    for depth in range(tree.depth, 0, -1):
        is_deep = tree.depths[above] == depth
        nodes.insert(0, above.tolist())
        lengths.insert(0, tree.weights[above] * is_deep)
        above = np.where(is_deep, tree.parents[above], above)
    return {"n": tree.n, "k": tree.depth, "node": nodes, "w": lengths, "h": tree.height}


def moves(ctx: Any, tree: Any, tasks: Sequence[Point]) -> tuple[Any, list[Any]]:
    """The laws from leaf 0, and the transitions between them."""
    x = play(TreeStep(tree, like=ctx.one), tasks)
    return x, [transition(tree, before, after) for before, after in zip(x, x[1:], strict=False)]


def _game(ctx: Any, shape: str, first: Point, second: Point) -> Values:
    tree = Tree(*TREES[shape])
    tasks = [first[: tree.n], second[: tree.n]]
    (x, Q), best = moves(ctx, tree, tasks), offline_optimum(tree.metric(), tasks).path
    walk = {"x": x, "Q": Q, "start": 0, "p": lambda t, history: history[t - 1] if t else 0}
    return layers_of(tree) | walk | {"T": 2, "task": tasks, "q": best, "reference": tree}


def _step(ctx: Any, shape: str, first: Point, second: Point) -> Values:
    """The second round."""
    values = _game(ctx, shape, first, second)
    _, x, y = values["x"]
    plan = values["reference"].coupling(x, y)
    return values | {"c": values["task"][1], "x": x, "x_next": y, "y": y, "other": plan, "moves": values["Q"][1]}


def _multipliers(ctx: Any, shape: str, first: Point, second: Point) -> Values:
    values = _step(ctx, shape, first, second)
    n, x, y, falls = values["n"], values["x"], values["y"], [0 * values["x"]]
    for node, w in zip(values["node"], values["w"], strict=True):
        masses = [np.equal.outer(node, node) @ (law + ctx.one / n) for law in (y, x)]
        falls.append(falls[-1] + [ctx.log(new / old) * length for new, old, length in zip(*masses, w, strict=True)])
    mu = (np.array(values["c"]) * ctx.log(n + 1) + falls[-1]) @ y
    return values | {"mu": mu, "nu": [-fall + mu for fall in falls]}


def _on_star(run: Callable[..., Values]) -> Callable[..., Values]:
    def on_star(ctx: Any, shape: str, first: Point, second: Point) -> Values:
        values = run(ctx, "star", first, second)
        return values | {"w": values["w"][0], "W": values["h"]}

    return on_star


def _layer(node: list[int], lengths: Point) -> Values:
    """One depth, with a function of its nodes and a plan that stays under them."""
    shared = [lengths[u] for u in node]
    plan = [[int(u == v) * (i + 1) for v in node] for i, u in enumerate(node)]
    return {"n": len(node), "w": shared, "f": shared, "nu": [4 - 2 * w for w in shared], "inner": plan}


def _rise(ctx: Any, node: list[int], lengths: Point, a: Point, b: Point) -> Values:
    """The least multipliers that will do."""
    under = np.equal.outer(node, node)
    gains = [max(0, ctx.log(new / old)) for new, old in zip(under @ a, under @ b, strict=True)]
    return _layer(node, lengths) | {"nu": [gain * lengths[u] for gain, u in zip(gains, node, strict=True)]}


def _two_plans(ctx: Any, shape: str, first: Point, second: Point) -> Values:
    """An optimal coupling, cut into what stays under the nodes of depth 1 and the rest."""
    tree = Tree(*TREES[shape])
    a, b = (np.array(row[: tree.n]) * ctx.one / sum(row[: tree.n]) for row in (first, second))
    plan, values = tree.coupling(a, b), layers_of(tree)
    near = plan * np.equal.outer(values["node"][0], values["node"][0])
    return values | {"j": 0, "a": a, "b": b, "near": near, "far": plan - near, "x": a, "y": b, "other": plan}


def _on_trees(run: Callable[..., Values], *more: Values, **options: Any) -> Instances:
    always = {"shape": "cherry", "first": COSTS[0], "second": COSTS[1]}
    return Instances(run, {"shape": list(TREES), "first": COSTS, "second": COSTS}, [always, *more], count=2, **options)


def _matrix(rows: Any) -> list[Any]:
    return [lambda i, j: rows[i][j]]


def _kept(a: Point, b: Point) -> list[Any]:
    return _matrix(np.diag(np.minimum(a, b)))


def _move(run: Callable[..., Values]) -> Values:
    """The reference's next law and transitions, for the claim that there are some."""
    return {
        "y": lambda ctx, shape, first, second: [run(ctx, shape, first, second)["y"]],
        "A": lambda ctx, shape, first, second: _matrix(run(ctx, shape, first, second)["moves"]),
    }


_LAYERS = {"node": [[0, 1, 0], [0, 0, 1], [1, 1, 1]], "lengths": [[1, 2], [Fraction(1, 2), 0]]}
layer = Instances(_layer, _LAYERS, sizes={"n": (3, 3)}, count=3)
rise = Instances(_rise, _LAYERS, sizes={"n": (3, 3)}, count=3)
matching, same_mass = (
    Instances(run, samples={"A": _kept}, sizes={"n": (2, 2)}, count=4, with_steps=False)
    for run in (lambda: {"node": [0, 1]}, lambda a: {"b": a})
)
two_plans = _on_trees(_two_plans)
_PAST_A_CHERRY = {"shape": "between", "first": [1, 0, 1, 0], "second": [0, 1, 0, 1]}  # which must settle its own
coupling = _on_trees(_two_plans, _PAST_A_CHERRY, samples={"A": lambda other: _matrix(other)}, with_steps=False)
tree, multipliers, game = _on_trees(_step), _on_trees(_multipliers), _on_trees(_game)
existence, star_existence = (_on_trees(run, samples=_move(run), with_steps=False) for run in (_step, _on_star(_step)))
star_game = _on_trees(_on_star(_game))
bowl = Instances(
    lambda: {"n": 2, "f": lambda u: u[0] ** 2, "df": lambda u: [2 * u[0], 0]},
    samples={"p": [[0, 1]]},
    count=1,
    with_steps=False,
)
