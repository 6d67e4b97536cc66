"""The flow on a weighted star, and its multipliers."""

from regretless.language import *
from regretless.theorems.foundations.basics import one_term
from regretless.theorems.robustness.convexity import in_normal_cone
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import flow_runs as runs
from regretless.theorems.tracking.mts.calculus import conserved
from regretless.theorems.tracking.mts.entropy import Entropy


def negative_part(a: Expr) -> Expr:
    return notation("({0})₋", maximum(-a, 0), a)


def is_tangent(x_dot: Expr, x: Expr) -> Expr:
    """The velocity keeps x in the simplex."""
    return (total(x_dot) == 0) & every(x.sizes[0], lambda i: (x[i] == 0) >> (x_dot[i] >= 0))


class Star(Entropy):
    """Leaf i hangs by an edge of length w_i ≤ W. The shift is δ = 1/n."""

    def __init__(self) -> None:
        super().__init__()
        self.W, self.u = real("W"), notation("u", vector(self.n, lambda i: self.delta))
        given(self.w <= self.W)

    def shift(self) -> Expr:
        return notation("δ", 1 / self.n)

    def moves(self, eta: Expr, c: Expr, x: Expr, x_dot: Expr, mu: Expr, xi: Expr) -> Expr:
        """The flow at one instant. The multiplier μ keeps the total mass, and ξ holds empty leaves at 0."""
        equation = self.w * x_dot == (x + self.delta) * (mu - eta * c + xi)
        return (c >= 0) & equation & (xi >= 0) & (xi * x == 0) & (xi * x_dot == 0)


class Instant(Star):
    """The flow at any one time, with its reduced cost ĉ = c − ξ/η."""

    def __init__(self) -> None:
        super().__init__()
        self.eta, self.mu, self.x = positive("eta"), real("mu"), simplex("x", self.n)
        self.c, self.x_dot, self.xi = (real(name, self.n) for name in ("c", "x_dot", "xi"))
        given(self.moves(self.eta, self.c, self.x, self.x_dot, self.mu, self.xi), is_tangent(self.x_dot, self.x))
        self.c_hat = notation("ĉ", self.c - self.xi / self.eta)


class StarPath(Star):
    """A path in the simplex from time 0 to T."""

    def __init__(self) -> None:
        super().__init__()
        self.T = nonnegative("T")
        self.x, self.x_dot = x, x_dot = [unknown_function(name, sizes=(self.n,)) for name in ("x", "x_dot")]
        given(path(x, x_dot, 0, self.T))
        self.inside = given(during(0, self.T, lambda s: in_simplex(x(s))))

    def movement(self) -> Expr:
        return running_integral("M", lambda s: self.length(self.x_dot(s)), self.T)


class StarFlow(StarPath):
    """The flow, with its service S."""

    def __init__(self) -> None:
        super().__init__()
        self.eta, self.mu = eta, mu = positive("eta"), unknown_function("mu")
        self.c, self.xi = c, xi = [unknown_function(name, sizes=(self.n,)) for name in ("c", "xi")]
        with in_words("{0} is the mirror descent flow on the costs {1}", self.x, c):
            self.rule = given(self.always(lambda s: self.moves(eta, c(s), self.x(s), self.x_dot(s), mu(s), xi(s))))
        self.S = running_integral("S", lambda s: dot(c(s), self.x(s)), self.T)

    def always(self, formula: Body) -> Expr:
        return during(0, self.T, formula, closed=False)

    def c_hat(self, s: Expr) -> Expr:
        return notation("ĉ({0})", self.c(s) - self.xi(s) / self.eta, s)

    def at(self, s: Expr) -> dict[str, Expr]:
        """The variables of a result about one instant."""
        return {name: getattr(self, name)(s) for name in ("c", "x", "x_dot", "mu", "xi")}


@theorem("mts.star.multipliers.tangent", source=bubeck(3), instances=runs.star)
def tangent(star: StarPath) -> None:
    """A path that stays in the simplex keeps its mass, and does not fall where it is 0."""
    x, x_dot, T = star.x, star.x_dot, star.T
    show(during(0, T, lambda s: is_tangent(x_dot(s), x(s)), closed=False))
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            have(total(x_dot(s)) == 0, by=conserved(s, T, 1, f=lambda r: total(x(r)), df=lambda r: total(x_dot(r))))
            for i in each(star.n):
                with assuming(x(s)[i] == 0):
                    have(x_dot(s)[i] >= 0, by=least_at(lambda r: x(r)[i], s, T))


@theorem("mts.star.multipliers.normal", source=bubeck(3), instances=runs.instant)
def is_normal(n: Size, x: Simplex, xi: Vector, mu: Real) -> None:
    """Any such multipliers give a vector in the normal cone of the simplex."""
    given(xi >= 0, xi * x == 0)
    show(in_normal_cone(-xi - mu, x, in_simplex))
    have(dot(xi, x) == 0)
    for v in arbitrary("v", n):
        with assuming(in_simplex(v)):
            calc(dot(-xi - mu, v - x)).eq(-dot(xi, v)).le(0)


@theorem("mts.star.multipliers.cone", source=bubeck(3), instances=runs.instant)
def normal_cone(n: Size, x: Simplex, lam: Vector) -> None:
    """Every vector in the normal cone is −ξ − μ1 for such multipliers, with μ = −⟨λ, x⟩."""
    normal = given(in_normal_cone(lam, x, in_simplex))
    xi = dot(lam, x) - lam
    show(xi >= 0, xi * x == 0)
    for i in each(n):
        have(xi[i] >= 0, by=normal(vertex(n, i)))
        have(xi[i] * x[i] >= 0)
    for j in each(n, name="j"):
        calc(xi[j] * x[j]).le(dot(xi, x), by=one_term(a=xi * x, j=j)).eq(0)


@theorem(
    "mts.star.multipliers",
    source=bubeck(3),
    instances=runs.instant,
    notes=(
        "As transcribed, η(t) and ȧ stand for λ, ẍ for ẋ, and g for ξ.",
        "The source's reduced cost includes the multiplier μ, and so vanishes at an empty leaf that stays empty. "
        "Here ĉ leaves μ out.",
        "Where the source has ξ_i > 0 when x_i = 0, read: only when.",
    ),
)
def multipliers(now: Instant) -> None:
    """The flow follows the reduced cost ĉ, which lies between 0 and c and differs from c only at empty leaves."""
    w, eta, mu, c, c_hat, x, x_dot = now.w, now.eta, now.mu, now.c, now.c_hat, now.x, now.x_dot
    z = x + now.delta
    show(
        w * x_dot == z * (mu - eta * c_hat),
        mu >= 0,
        between(0, c_hat, c),
        dot(c_hat, x) == dot(c, x),
        every(now.n, lambda i: (x[i] == 0) >> (c_hat[i] == minimum(c[i], mu / eta))),
    )
    with assuming(mu < 0):
        calc(0).eq(total(now.W * x_dot)).le(total(x * mu)).eq(mu)


@theorem("mts.star.closed_form.level", source=bubeck(3), instances=runs.instant)
def level(now: Instant) -> None:
    """μ is a weighted mean of ηc over the leaves that have mass or are about to gain some."""
    w, x, x_dot, price = now.w, now.x, now.x_dot, now.eta * now.c
    share = vector(now.n, lambda i: where((x[i] > 0) | (price[i] < now.mu), (x[i] + now.delta) / w[i], 0))
    show(now.mu * total(share) == dot(share, price))
    for i in each(now.n):
        z, gain = x[i] + now.delta, now.mu - price[i]
        have(z > 0)
        with assuming(now.xi[i] > 0):
            have((x[i] == 0) & (x_dot[i] == 0))
            have(gain == -now.xi[i])
            have(x_dot[i] == share[i] * gain)
        with assuming(now.xi[i] <= 0):
            have(x_dot[i] == z / w[i] * gain)
            with assuming(x[i] <= 0, gain <= 0):
                have((x_dot[i] >= 0) & (z / w[i] * gain <= 0))
                have(x_dot[i] == 0)
            have(x_dot[i] == share[i] * gain)
        have(x_dot[i] == share[i] * gain)
    calc(dot(share, now.mu - price)).eq(total(x_dot)).eq(0)
