"""Any finite metric: draw a random tree, and run the tree's flow on it."""

from regretless.language import *
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.embedding.trees import Scales
from regretless.theorems.tracking.mts import general_runs as runs
from regretless.theorems.tracking.mts.offline import cost, states


class Forest(Scales):
    """Tree r has probability ρ_r, and is made from J partitions that meet the bound of embedding.partition_ckr."""

    def __init__(self) -> None:
        super().__init__()
        J, Delta, self.m = self.J, self.Delta, size("m")
        self.rho, self.part = rho, part = simplex("rho", self.m), integer("part", self.m, J, self.n)

        def rarely_cuts(j: Expr, u: Expr, radius: Expr) -> Expr:
            chance = total(self.m, lambda r: rho[r] * indicator(self.cuts(part[r, j], u, radius)))
            return (radius <= Delta[j + 1] / 8) >> (chance <= self.ckr_bound(u, radius, Delta[j + 1]))

        given(every(self.m, lambda r: every(J, lambda j: self.is_bounded(part[r, j], Delta[j + 1]))))
        rarely = every(J, lambda j: self.pairs(lambda u, v: rarely_cuts(j, u, self.d[u, v])))
        given(notation("under {1}, {0} rarely cuts a small ball", rarely, part, rho))

    def under(self, r: Expr, j: Expr, u: Expr, x: Expr) -> Expr:
        """The sum of x under the node of depth j + 1 above leaf u."""
        part = self.part[r]
        return total(self.n, lambda v: indicator(every(j + 1, lambda i: part[i, u] == part[i, v])) * x[v])

    def hessian(self, r: Expr, x: Expr, h: Expr) -> Expr:
        """∇²φ(x)h for the tree's shifted entropy, as a function of the masses at the leaves."""

        def entry(u: Expr) -> Expr:
            return total(
                self.J, lambda j: self.Delta[j + 1] * self.under(r, j, u, h) / self.under(r, j, u, x + 1 / self.n)
            )

        return notation("∇²φ_{0}({1}){2}", vector(self.n, entry), r, x, h)

    def length(self, r: Expr, h: Expr) -> Expr:
        """The tree's norm. Each edge is shared out among the leaves under it."""
        ones = vector(self.n, lambda v: 1)

        def level(j: Expr) -> Expr:
            return total(self.n, lambda u: abs(self.under(r, j, u, h)) / self.under(r, j, u, ones))

        return notation("‖{1}‖_{0}", total(self.J, lambda j: self.Delta[j + 1] * level(j)), r, h)


@theorem(
    "mts.general",
    source=bubeck(3),
    instances=runs.forest,
    automatic=False,
    notes=(
        "The discrete algorithm pays no more than this flow, by mts.time_averaging and mts.rounding and because the "
        "tree shortens no distance. The bound is mts.tree.competitive.flow, embedding.frt and embedding.transfer put "
        "together; the kernel has not joined them.",
        "Bubeck, Cohen, Lee and Lee (2019) give the ratio O(log² n) on every metric; as transcribed, it is Ω(log² n).",
        "The source conjectures O(log n). Bubeck, Coester and Rabani (2023) have since shown that some metrics need "
        "Ω(log² n), and that every metric needs Ω(log n).",
    ),
)
def general(forest: Forest, T: Size) -> None:
    """The flow's service and movement, averaged over the trees, are O(J log² n)-competitive in the original metric."""
    n, m, J, eta = forest.n, forest.m, forest.J, log(forest.n + 1)
    task, q = nonnegative("task", T, n), states("q", n, T + 1)
    x, x_dot, xi = (unknown_function(name, sizes=(m, n)) for name in ("x", "x_dot", "xi"))
    c, (mu, paid) = unknown_function("c", sizes=(n,)), (unknown_function(name, sizes=(m,)) for name in ("mu", "paid"))

    def moves(s: Expr, r: Expr) -> Expr:
        here, speed, held = x(s)[r], x_dot(s)[r], xi(s)[r]
        equation = forest.hessian(r, here, speed) == mu(s)[r] - eta * c(s) + held
        return equation & (held >= 0) & (held * here == 0) & (held * speed == 0)

    def rate(s: Expr) -> Expr:
        return vector(m, lambda r: dot(c(s), x(s)[r]) + forest.length(r, x_dot(s)[r]))

    steady = every(T, lambda t: during(t, t + 1, lambda s: c(s) == task[t], closed=False))
    inside = path(x, x_dot, 0, T) & during(0, T, lambda s: every(m, lambda r: in_simplex(x(s)[r])))
    descends = during(0, T, lambda s: every(m, lambda r: moves(s, r)), closed=False)
    given(notation("c holds each task for one unit of time", steady))
    given(notation("x is a path of distributions on each tree", inside), every(m, lambda r: x(0)[r] == vertex(n, q[0])))
    given(notation("x is the entropic flow of c on each tree", descends))
    given(notation("paid is the service and movement of x", (paid(0) == 0) & path(paid, rate, 0, T)))
    ratio = (1 + 4 * J * log(n + 1)) * (96 * log(n) + 32)
    show(dot(forest.rho, paid(T)) <= ratio * cost(task, forest.d, q, T) + (6 * J - 1) * forest.Delta[0])
