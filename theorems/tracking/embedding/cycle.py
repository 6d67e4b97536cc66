"""The cycle embeds badly in any one tree, and well in a random one."""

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


@theorem("embedding.cycle_lower", source=bubeck(3), cited=True, instances=runs.cycle_in_tree)
def cycle_lower(n: Integer, N: Size, D: Real) -> None:
    """Rabinovich and Raz (1998): every embedding f of the n-cycle in a tree has distortion at least n/3 − 1. The tree
    has N nodes, and each but the first hangs from an earlier one.
    """
    given(n >= 3)
    parent, w, d_T, f = integer("parent", N), real("w", N), real("d_T", N, N), integer("f", n)
    given(every(1, N, lambda u: (parent[u] >= 0) & (parent[u] < u) & (w[u] > 0)), (f >= 0) & (f < N))
    given(every(N, lambda u: (d_T[u, u] == 0) & every(u, lambda v: d_T[v, u] == d_T[u, v])))
    given(every(N, lambda u: every(u, lambda v: d_T[u, v] == w[u] + d_T[parent[u], v])))
    given(every(n, lambda x: every(x, lambda y: between(1, d_T[f[x], f[y]] / round_cycle(n, x, y), D))))
    show(D >= n / 3 - 1)
