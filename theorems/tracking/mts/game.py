"""The discrete game on stars and trees: run the flow on each task, average it over time, and round."""

from typing import Any

from regretless.language import *
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import star_ratio, tree_ratio
from regretless.theorems.tracking.mts import task_runs as runs
from regretless.theorems.tracking.mts.averaging import Averages, keeps_equations, time_averaging
from regretless.theorems.tracking.mts.masses import same_point
from regretless.theorems.tracking.mts.offline import cost, states
from regretless.theorems.tracking.mts.rounding import (
    Leaves,
    Walk,
    couplings,
    is_cheapest,
    is_coupling,
    rounding,
    star_metric,
    star_wasserstein,
    transport,
    tree_wasserstein,
)
from regretless.theorems.tracking.mts.star import StarFlow
from regretless.theorems.tracking.mts.tree import TreeFlow


class StarGame(StarFlow):
    """The flow on a star, for a whole number of tasks."""

    def horizon(self) -> Expr:
        return size("T")


class TreeGame(TreeFlow):
    """The flow on a tree, for a whole number of tasks."""

    def horizon(self) -> Expr:
        return size("T")


class OptimalWalk(Walk):
    """A random path with the laws x_t, whose moves follow optimal couplings."""

    def __init__(self, x: Expr, T: Expr, d: Expr) -> None:
        super().__init__(x, T)
        self.cheapest = given(every(T, lambda t: is_cheapest(self.plan(t), x[t], x[t + 1], d)))


def held_at(points: Expr, mean: Averages, c: Expr, T: Expr) -> dict[str, Any]:
    """The comparator that starts at points[0] and rests at points[t + 1] during task t, with the step that it needs."""
    for t in each(T):
        for s in arbitrary("s"):
            with assuming(s >= t, s < t + 1):
                have(dot(c(s), points[t + 1]) == dot(mean.task[t], points[t + 1]), by=mean.steady(t, s))
    return {
        "m": T,
        "tau": lambda k: k,
        "z": points,
        "y": lambda s, k: points[k + 1],
        "y_dot": lambda s, k, i: 0,
        "S_star": lambda s, k: s * dot(mean.task[k], points[k + 1]),
        "M_star": lambda s, k: 0,
    }


@theorem("mts.star.competitive.discrete", source=bubeck(3), instances=runs.star_game)
def star_game(flow: StarGame) -> None:
    """The same ratio holds for the expected cost in the discrete game, against any path q from the same start."""
    n, T, S, M, d = flow.n, flow.T, flow.S, flow.movement(), star_metric(flow.w)
    mean, q = Averages(flow.c, flow.x, T), states("q", n, T + 1)
    task, x_bar, walk = mean.task, mean.x_bar, OptimalWalk(mean.x_bar, T, d)
    given(flow.eta == log(n + 1), q[0] == walk.start)
    ratio, points = 1 + 4 * log(n + 1), vector(T + 1, lambda t: vertex(n, q[t]))
    show(walk.cost(task, d) <= ratio * cost(task, d, q, T) + 5 * flow.W)
    have(every(T + 1, lambda t: in_simplex(x_bar[t])), by=couplings(x=x_bar))
    comparator = held_at(points, mean, flow.c, T)
    for t in each(T):
        optimal = star_wasserstein(n, x_bar[t], x_bar[t + 1], plan=walk.plan(t))
        have(transport(walk.plan(t), d) <= flow.length(x_bar[t + 1] - x_bar[t]), by=[walk.cheapest(t), optimal])
        have(flow.length(points[t + 1] - points[t]) == d[q[t], q[t + 1]], by=star_distance(n, q[t], q[t + 1]))
    have(points[0] == flow.x(0))
    fractional = total(T, lambda t: task[t, q[t + 1]] + flow.length(points[t + 1] - points[t]))
    (
        calc(walk.cost(task, d))
        .eq(mean.service + total(T, lambda t: transport(walk.plan(t), d)), by=rounding(x=x_bar, d=d))
        .le(mean.service + mean.movement(flow.length))
        .le(S(T) + M(T), by=time_averaging)
        .le(ratio * fractional + 5 * flow.W, by=star_ratio.competitive(**comparator))
    )
    have(fractional == cost(task, d, q, T))


@theorem("mts.tree_wasserstein.vertices", source=bubeck(3))
def star_distance(n: Size, i: Index, j: Index) -> None:
    """On a star, the norm puts two point masses as far apart as their leaves."""
    w, gap = positive("w", n), abs(vertex(n, j) - vertex(n, i))
    show(dot(w, gap) == star_metric(w)[i, j])
    have(gap == (1 - indicator(i == j)) * (vertex(n, i) + vertex(n, j)))
    have(dot(w, gap) == dot(w, (1 - indicator(i == j)) * (vertex(n, i) + vertex(n, j))))


@theorem("mts.time_averaging.tree", source=bubeck(3), instances=runs.tree_game)
def stays_on_tree(flow: TreeGame) -> None:
    """The averages of the flow on a tree carry the mass 1, and the tasks charge only leaves."""
    N, T, mean = flow.N, flow.T, Averages(flow.c, flow.x, flow.T)
    x_bar = mean.x_bar
    show(
        every(T, lambda t: flow.carries(x_bar[t + 1], 1)), every(T, lambda t: mean.task[t] == flow.leaf * mean.task[t])
    )
    for t in each(T):
        have(mean.task[t] == flow.c(t), by=mean.steady(t, t))
        have(mean.task[t] == flow.leaf * mean.task[t])
        root = vector(N, lambda v: indicator(flow.parent[v] == -1))
        have(flow.children(x_bar[t + 1], -1) == 1, by=keeps_equations(N, t, x_bar[t + 1], root, 1))
        for u in each(N, name="u"):
            leak = vector(N, lambda v: indicator(flow.parent[v] == u) - (1 - flow.leaf[u]) * indicator(v == u))
            have(dot(leak, x_bar[t + 1]) == 0, by=keeps_equations(N, t, x_bar[t + 1], leak, 0))
            have(flow.children(x_bar[t + 1], u) == (1 - flow.leaf[u]) * x_bar[t + 1, u])


@theorem(
    "mts.tree.competitive",
    source=bubeck(3),
    instances=runs.tree_game,
    notes=("As transcribed, δ_u is not defined and the bound has no additive term.",),
)
def tree_game(flow: TreeGame, leaves: Leaves) -> None:
    """On a tree of depth k the algorithm is (1 + 4k log(n + 1))-competitive, against any path q from the same start."""
    N, T, leaf, d, under = flow.N, flow.T, flow.leaf, leaves.d, leaves.under
    mean, q = Averages(flow.c, flow.x, T), states("q", N, T + 1)
    task, x_bar = mean.task, mean.x_bar
    laws = vector(T + 1, lambda t: leaf * x_bar[t])
    walk = OptimalWalk(laws, T, d)
    given(every(T + 1, lambda t: leaf[q[t]] == 1), q[0] == walk.start, flow.x(0) == under[q[0]])
    given(flow.eta == log(flow.leaves + 1))
    ratio, extra = 1 + 4 * flow.k * log(flow.leaves + 1), (6 * flow.k - 1) * flow.h
    points = vector(T + 1, lambda t: under[q[t]])
    show(walk.cost(task, d) <= ratio * cost(task, d, q, T) + extra)
    have(every(T + 1, lambda t: flow.K(points[t]) & (leaf * points[t] == vertex(N, q[t]))))
    have(
        every(T + 1, lambda t: laws[t] >= 0) & every(T, lambda t: is_coupling(walk.plan(t), laws[t], laws[t + 1])),
        by=couplings(N, x=laws),
    )
    have(every(T, lambda t: flow.carries(x_bar[t + 1], 1) & (task[t] == leaf * task[t])), by=stays_on_tree)
    have(flow.K(flow.x(0)), by=flow.inside(0))
    have(flow.K(x_bar[0]), by=same_point(x=flow.x(0), y=x_bar[0]))
    by_induction(T, lambda t: flow.K(x_bar[t]))
    comparator = held_at(points, mean, flow.c, T)
    for t in each(T):
        have(flow.K(x_bar[t]) & flow.K(x_bar[t + 1]))
        optimal = tree_wasserstein(x=x_bar[t], y=x_bar[t + 1], plan=walk.plan(t))
        have(transport(walk.plan(t), d) == flow.length(x_bar[t + 1] - x_bar[t]), by=[walk.cheapest(t), optimal])
        calc(dot(task[t], laws[t + 1])).eq(dot(task[t], x_bar[t + 1]))
        calc(dot(task[t], points[t + 1])).eq(dot(task[t], leaf * points[t + 1])).eq(dot(task[t], vertex(N, q[t + 1])))
    fractional = total(T, lambda t: dot(task[t], points[t + 1]) + d[q[t], q[t + 1]])
    (
        calc(walk.cost(task, d))
        .eq(total(T, lambda t: dot(task[t], laws[t + 1]) + transport(walk.plan(t), d)), by=rounding(N, x=laws, d=d))
        .eq(mean.service + mean.movement(flow.length))
        .le(flow.S(T) + flow.M(T), by=time_averaging(N))
        .le(ratio * fractional + extra, by=tree_ratio.competitive(**comparator))
    )
    have(fractional == cost(task, d, q, T))
