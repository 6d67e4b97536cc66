"""Finite metric spaces, their balls and their partitions."""

from regretless.language import *


class MetricSpace:
    """n points, with distances d. A partition gives each point a label."""

    def __init__(self) -> None:
        self.n = n = size("n", 2)
        self.d = d = real("d", n, n)
        given(d >= 0, every(n, lambda u: d[u, u] == 0))
        given(self.pairs(lambda u, v: (d[u, v] == d[v, u]) & ((u != v) >> (d[u, v] > 0))))
        given(self.pairs(lambda u, v: every(n, lambda w: d[u, w] <= d[u, v] + d[v, w])))

    def pairs(self, formula: Body) -> Expr:
        return every(self.n, lambda u: every(self.n, lambda v: formula(u, v)))

    def ball(self, x: Expr, r: Expr) -> Expr:
        """The number of points within r of x."""
        return notation("|B({0}, {1})|", total(self.n, lambda u: indicator(self.d[x, u] <= r)), x, r)

    def is_bounded(self, part: Expr, Delta: Expr) -> Expr:
        narrow = self.pairs(lambda u, v: (part[u] == part[v]) >> (self.d[u, v] <= Delta))
        return notation("{0} has diameters at most {1}", narrow, part, Delta)

    def cuts(self, part: Expr, x: Expr, r: Expr) -> Expr:
        strays = some(self.n, lambda u: (self.d[x, u] <= r) & (part[u] != part[x]))
        return notation("{0} cuts B({1}, {2})", strays, part, x, r)

    def exponential_rate(self, Delta: Expr, epsilon: Expr) -> Expr:
        return 2 * log(self.n / epsilon) / Delta

    def ckr_bound(self, x: Expr, r: Expr, Delta: Expr) -> Expr:
        return 8 * r / Delta * log(self.ball(x, Delta) / self.ball(x, Delta / 8))
