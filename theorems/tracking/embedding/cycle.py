"""The cycle embeds badly in any one tree, and well in a random one."""

import itertools
from collections.abc import Iterator

from regretless.language import *
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.embedding import runs


def round_cycle(n: Expr, x: Expr, y: Expr) -> Expr:
    return notation("d({0}, {1})", minimum(abs(x - y), n - abs(x - y)), x, y)


class CutCycle:
    """d_Y[k] is the distance from x to y in the n-cycle without its edge from k to the next point."""

    def __init__(self) -> None:
        self.n = n = size("n", 3)
        self.x, self.y, self.d_Y = x, y, d_Y = index("x", n), index("y", n), real("d_Y", n)

        def place(u: Expr, k: Expr) -> Expr:
            return where(u > k, u, u + n)

        given(x <= y, every(n, lambda k: d_Y[k] == abs(place(x, k) - place(y, k))))
        self.s, self.mean = round_cycle(n, x, y), notation("mean({0})", total(d_Y) / n, d_Y)


@theorem(
    "embedding.cycle_random",
    source=bubeck(3),
    instances=runs.cut_cycle,
    notes=(
        "The observation is Karp's. As transcribed, Alon is Ahn, and Bartal is Barter.",
        "The source rounds the length n − 1 of the detour to n, and so the mean to 2.",
    ),
)
def cycle_random(cycle: CutCycle) -> None:
    """Deleting a uniform edge of the cycle shortens no distance, and less than doubles each on average."""
    n, x, y, s, d_Y, mean = cycle.n, cycle.x, cycle.y, cycle.s, cycle.d_Y, cycle.mean
    show(d_Y >= s, mean == 2 * s * (1 - s / n), mean <= (2 - 2 / n) * s, (s == 1) >> (mean == 2 - 2 / n))
    gap = y - x
    for k in each(n, name="k"):
        have(d_Y[k] == where((x <= k) & (k < y), n - gap, gap))
    by_induction(x, lambda k: total(k, d_Y) == k * gap)
    by_induction(y, lambda k: total(k, d_Y) == x * gap + (k - x) * (n - gap), first=x)
    by_induction(n, lambda k: total(k, d_Y) == x * gap + gap * (n - gap) + (k - y) * gap, first=y)
    calc(mean).eq(2 * gap * (n - gap) / n).eq(2 * s * (1 - s / n))
    have(s <= s**2)


def is_tree_like(d: Expr, a: Value, b: Value, c: Value, e: Value) -> Expr:
    """The four-point condition: of the three ways to pair four points, the first is not alone the longest."""
    return d[a, b] + d[c, e] <= maximum(d[a, c] + d[b, e], d[a, e] + d[b, c])


class WeightedTree:
    """A tree with N nodes and the distances d_T. Each node but the first hangs from an earlier one."""

    def __init__(self) -> None:
        self.N = N = size("N")
        self.parent, self.w, self.d = parent, w, d = integer("parent", N), real("w", N), real("d_T", N, N)
        edges = every(1, N, lambda u: (parent[u] >= 0) & (parent[u] < u) & (w[u] > 0))
        symmetric = every(N, lambda u: every(N, lambda v: d[v, u] == d[u, v]))
        zero = every(N, lambda u: d[u, u] == 0)
        climbs = every(N, lambda u: every(u, lambda v: d[u, v] == w[u] + d[parent[u], v]))
        given(
            notation(
                "{0} is the metric of the tree {1} with the edge lengths {2}",
                edges & symmetric & zero & climbs,
                d,
                parent,
                w,
            )
        )
        self.edges, self.symmetric, self.zero = map(since, (edges, symmetric, zero))

    def is_tree_like(self, count: Value) -> Expr:
        """Among the first nodes."""

        def with_any(a: Expr, b: Expr) -> Expr:
            return every(count, lambda c: every(count, lambda e: is_tree_like(self.d, a, b, c, e)))

        return every(count, lambda a: every(count, lambda b: with_any(a, b)))

    def reach(self, u: Expr, A: Expr, B: Expr, C: Expr) -> Expr:
        """The distance from u to A, less that from A to where the paths between A, B and C meet."""
        d = self.d
        return d[u, A] - (d[A, B] + d[A, C] - d[B, C]) / 2

    def is_central(self, u: Expr, A: Expr, B: Expr, C: Expr, radius: Expr) -> Expr:
        """u is within this radius of that meeting point."""
        first, second, third = (self.reach(u, *ends) <= radius for ends in ((A, B, C), (B, C, A), (C, A, B)))
        return first & second & third


@theorem("embedding.cycle_lower.last", instances=runs.tree_nodes)
def lift_last(tree: WeightedTree, t: Size) -> None:
    """The four-point condition passes from the nodes before t to t: put its parent in its place."""
    d, above, points = tree.d, tree.parent[t], [index(name, t + 1) for name in "abce"]
    given(t < tree.N)
    earlier = given(tree.is_tree_like(t))
    show(is_tree_like(d, *points))
    have(between(0, above, t - 1) & (tree.w[t] > 0), only(tree.edges(t)))
    have((d[t, t] == 0) & (d[above, above] == 0), only(tree.zero(t), tree.zero(above)))

    def is_lifted(u: Expr) -> Expr:
        return (d[t, u] == tree.w[t] + d[above, u]) & (d[u, t] == d[t, u]) & (d[u, above] == d[above, u])

    lifts = have(every(t, is_lifted))

    def by_cases(chosen: list[Expr], lifted: list[Expr]) -> None:
        if len(chosen) == len(points):
            have(is_tree_like(d, *chosen), only(earlier(*lifted), *[lifts(u) for u in chosen if u is not t]))
        else:
            u = points[len(chosen)]
            with assuming(u == t):
                by_cases([*chosen, t], [*lifted, above])
                have(is_tree_like(d, *chosen, *points[len(chosen) :]))
            with assuming(u < t):
                by_cases([*chosen, u], [*lifted, u])
            have(is_tree_like(d, *chosen, *points[len(chosen) :]))

    by_cases([], [])


@theorem("embedding.cycle_lower.four_points", instances=runs.tree_nodes)
def four_points(tree: WeightedTree) -> None:
    """A tree's metric meets the four-point condition."""
    points = [index(name, tree.N) for name in "abce"]
    show(is_tree_like(tree.d, *points))
    for a, b, c, e in whenever(lambda a, b, c, e: (a == 0) & (b == 0) & (c == 0) & (e == 0), sort=INT):
        have(is_tree_like(tree.d, a, b, c, e), only())
    by_induction(tree.N, tree.is_tree_like, first=1, by=lambda t: [lambda a, b, c, e: lift_last(t, a=a, b=b, c=c, e=e)])


@theorem("embedding.cycle_lower.edge", instances=runs.crossing)
def crossing(tree: WeightedTree, D: NonNegative) -> None:
    """A step of length D from the side of A towards B has an end within D/2 of the meeting point."""
    d, (A, B, C, u, v) = tree.d, [index(name, tree.N) for name in "ABCuv"]

    def leans(x: Expr) -> Expr:
        return tree.reach(x, A, B, C) < tree.reach(x, B, C, A)

    given(leans(u), ~leans(v), d[u, v] <= D)
    show(tree.is_central(u, A, B, C, D / 2) | tree.is_central(v, A, B, C, D / 2))
    for x, y in itertools.combinations((A, B, C, v), 2):
        have(d[x, y] == d[y, x], only(tree.symmetric(x, y)))
    have(tree.reach(u, C, A, B) <= tree.reach(u, B, C, A), only(four_points(a=u, b=C, c=A, e=B)))
    have(tree.reach(v, C, A, B) <= tree.reach(v, A, B, C), only(four_points(a=v, b=C, c=A, e=B)))
    have(tree.reach(u, B, C, A) + tree.reach(v, A, B, C) <= D, only(four_points(a=u, b=B, c=v, e=A)))


@theorem("embedding.cycle_lower.arc", instances=runs.arc)
def arc(tree: WeightedTree, n: Size, D: NonNegative, low: Natural, high: Integer) -> None:
    """A walk from A to B with steps of length at most D comes within D/2 of the meeting point."""
    d, g, (A, B, C) = tree.d, integer("g", n + 1), [index(name, tree.N) for name in "ABC"]
    given((g >= 0) & (g < tree.N), low <= high, high <= n, every(n, lambda x: d[g[x], g[x + 1]] <= D))
    given(g[low] == A, g[high] == B)

    def is_central(x: Expr) -> Expr:
        return tree.is_central(g[x], A, B, C, D / 2)

    goal = some(n + 1, lambda x: between(low, x, high) & is_central(x))
    show(goal)
    for x, y in itertools.combinations((A, B, C), 2):
        have((d[x, y] == d[y, x]) & (d[x, x] == 0), only(tree.symmetric(x, y), tree.zero(x)))
    have(d[B, C] <= d[A, B] + d[A, C], only(four_points(a=B, b=C, c=A, e=A)))
    have(d[A, C] <= d[A, B] + d[B, C], only(four_points(a=A, b=C, c=B, e=B)))
    with assuming(~goal):
        far = since(~goal)

        def leans(x: Expr) -> Expr:
            return tree.reach(g[x], A, B, C) < tree.reach(g[x], B, C, A)

        misses = have(every(low, high + 1, lambda x: ~is_central(x)), far)
        have((d[g[low], A] == 0) & (d[g[low], B] == d[A, B]) & (d[g[low], C] == d[A, C]))
        have((d[g[high], A] == d[A, B]) & (d[g[high], B] == 0))
        for x in induction(high, leans, first=low, base=only(misses(low))):
            have(between(0, g[x], tree.N - 1) & between(0, g[x + 1], tree.N - 1) & (d[g[x], g[x + 1]] <= D))
            with assuming(~leans(x + 1)):
                have(leans(x + 1), only(crossing(A=A, B=B, u=g[x], v=g[x + 1]), misses(x), misses(x + 1)))
        have(leans(high))
        have(goal, only())


@theorem("embedding.cycle_lower", source=bubeck(3), instances=runs.cycle_in_tree)
def cycle_lower(tree: WeightedTree, n: Integer, D: Real) -> None:
    """Rabinovich and Raz (1998): every embedding f of the n-cycle in a tree has distortion at least n/3 − 1. Each third
    of the cycle passes within D/2 of one point of the tree.
    """
    given(n >= 3)
    d, f = tree.d, integer("f", n)
    given((f >= 0) & (f < tree.N))
    distorts = given(every(n, lambda x: every(x, lambda y: between(1, d[f[x], f[y]] / round_cycle(n, x, y), D))))
    show(D >= n / 3 - 1)
    have(D >= 1, only(distorts(1, 0)))
    for g in obtain(
        lambda g: every(n, lambda x: g(x) == f[x]) & (g(n) == f[0]),
        taking(vector(n + 1, lambda x: f[where(x == n, 0, x)])),
        sort=function_sort(INT, INT),
    ):
        for x in each(n + 1, name="x"):
            in_tree = have(between(0, g(x), tree.N - 1))
        for x in each(n + 1, name="x"):
            for y in each(x + 1, name="y"):
                gap, length = minimum(x - y, n - x + y), d[g(x), g(y)]
                goal = between(gap, length, D * gap) & (d[g(y), g(x)] == length)
                with assuming(gap == 0):
                    have(g(x) == g(y))
                    have(goal)
                for case, (u, v) in ((x < n, (x, y)), (x == n, (y, 0))):
                    with assuming(gap > 0, case):
                        have(length == d[f[u], f[v]])
                        have(goal)
                apart = have(goal)
        for x in each(n, name="x"):
            have(minimum(1, n - 1) == 1)
            have(d[g(x), g(x + 1)] <= D, only(apart(x + 1, x)))
        for p in obtain(lambda p: (3 * p <= n) & (n <= 3 * p + 2), only(taking(n // 3)), sort=INT):
            A, B, C, walk = g(0), g(p), g(n - p), vector(n + 1, g)
            have(g(n) == A)

            def central(low: Value, high: Value, ends: tuple[Expr, Expr, Expr]) -> Iterator[Expr]:
                def passes(x: Expr) -> Expr:
                    return between(low, x, high) & tree.is_central(g(x), *ends, D / 2)

                return obtain(
                    passes, arc(low=low, high=high, g=walk, **dict(zip("ABC", ends, strict=True))), below=n + 1
                )

            for x in central(0, p, (A, B, C)):
                for y in central(p, n - p, (B, C, A)):
                    for z in central(n - p, n, (C, A, B)):
                        for u, v in ((y, x), (z, y), (z, x)):
                            ends = [in_tree(point) for point in (u, v, 0, p)]
                            have(is_tree_like(d, g(u), g(v), A, B), only(ends, four_points(a=g(u), b=g(v), c=A, e=B)))
                            have(d[g(u), g(v)] <= D, only(apart(p, 0), apart(n - p, 0), apart(n - p, p)))
                            have(minimum(u - v, n - u + v) <= D, only(apart(u, v)))
                        have(D >= n / 3 - 1, only())
