"""Weighted stars: the flow's movement is at most 4η times its service, so it is O(log n)-competitive."""

from regretless.language import *
from regretless.theorems.foundations.basics import one_term
from regretless.theorems.robustness.convexity import in_normal_cone
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import flow_runs as runs
from regretless.theorems.tracking.mts.calculus import conserved, integral, integrate, same_slope
from regretless.theorems.tracking.mts.entropy import Entropy, convex, entropy_service, from_shift
from regretless.theorems.tracking.mts.service import Comparator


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
        self.T = self.horizon()
        self.x, self.x_dot = x, x_dot = [unknown_function(name, sizes=(self.n,)) for name in ("x", "x_dot")]
        given(path(x, x_dot, 0, self.T))
        self.inside = given(during(0, self.T, lambda s: in_simplex(x(s))))

    def horizon(self) -> Expr:
        return nonnegative("T")

    def movement(self) -> Expr:
        return integral("M", lambda s: self.length(self.x_dot(s)), self.T)


class StarFlow(StarPath):
    """The flow, with its service S."""

    def __init__(self) -> None:
        super().__init__()
        self.eta, self.mu = eta, mu = positive("eta"), unknown_function("mu")
        self.c, self.xi = c, xi = [unknown_function(name, sizes=(self.n,)) for name in ("c", "xi")]
        self.rule = given(self.always(lambda s: self.moves(eta, c(s), self.x(s), self.x_dot(s), mu(s), xi(s))))
        self.S = integral("S", lambda s: dot(c(s), self.x(s)), self.T)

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
    notes=("As transcribed, η(t) and ȧ stand for λ, ẍ for ẋ, and g for ξ.",),
)
def multipliers(now: Instant) -> None:
    """The flow follows the reduced cost ĉ, which lies between 0 and c and differs from c only at empty leaves."""
    w, eta, mu, c, c_hat, x, x_dot, xi = now.w, now.eta, now.mu, now.c, now.c_hat, now.x, now.x_dot, now.xi
    z = x + now.delta
    show(
        w * x_dot == z * (mu - eta * c_hat),
        mu >= 0,
        between(0, c_hat, c),
        dot(c_hat, x) == dot(c, x),
        every(now.n, lambda i: (x[i] == 0) >> (c_hat[i] == minimum(c[i], mu / eta))),
    )
    for i in each(now.n):
        have(z[i] > 0)
        with assuming(xi[i] > 0):
            have((x[i] == 0) & (x_dot[i] == 0))
            have(mu == eta * c_hat[i])
    have(now.W >= w[0])
    with assuming(mu < 0):
        for i in each(now.n):
            with assuming(xi[i] <= 0):
                calc(w[i] * x_dot[i]).le(z[i] * mu).le(x[i] * mu)
                have(now.W * x_dot[i] <= x[i] * mu)
            have(now.W * x_dot[i] <= x[i] * mu)
        calc(0).eq(total(now.W * x_dot)).le(total(x * mu)).eq(mu)
    have(mu >= 0)
    for i in each(now.n):
        have(c_hat[i] >= 0)
        with assuming(x[i] == 0):
            have(x_dot[i] >= 0)
            calc(z[i] * (mu - eta * c_hat[i])).eq(w[i] * x_dot[i]).ge(0)
            have(c_hat[i] <= mu / eta)
            have(c_hat[i] == minimum(c[i], mu / eta))
    have(dot(xi, x) == 0)


@theorem("mts.star.reduced_cost.rate", source=bubeck(3), instances=runs.instant)
def reduced_rate(now: Instant) -> None:
    """The chain rule's derivative of D(u, x), in terms of ĉ. The multiplier μ drops out, as u and x have equal mass."""
    x, u, eta, c_hat = now.x, now.u, now.eta, now.c_hat
    push = now.w * now.x_dot / (x + now.delta)
    show(dot(push, x - u) == eta * dot(c_hat, u - x), dot(c_hat, u - x) == now.delta * total(c_hat) - dot(now.c, x))
    have(x + now.delta > 0)
    have(push == now.mu - eta * c_hat)
    calc(dot(push, x - u)).eq(dot(now.mu - eta * c_hat, x - u)).eq(eta * dot(c_hat, u - x))
    have(dot(now.xi, x) == 0)


@theorem("mts.star.reduced_cost.bounded", source=bubeck(3))
def bounded(star: Star, x: Simplex) -> None:
    """On the simplex, the divergence from the uniform distribution is at most 2W."""
    D = star.divergence(star.u, x)
    show(between(0, D, 2 * star.W), by=convex(star.u, x, delta=star.u))
    calc(D).le(dot(star.w, x + star.delta), by=from_shift(delta=star.u)).le(star.W * total(x + star.delta)).eq(
        2 * star.W
    )


@theorem("mts.star.reduced_cost", source=bubeck(3), instances=runs.star)
def reduced_cost(flow: StarFlow) -> None:
    """Averaged over the leaves, the reduced cost integrates to the service, up to a change in the divergence from u."""
    x, u, eta, T = flow.x, flow.u, flow.eta, flow.T

    def D(s: Expr) -> Expr:
        return flow.divergence(u, x(s))

    def chain_rule(s: Expr) -> Expr:
        return dot(flow.w * flow.x_dot(s) / (x(s) + flow.delta), x(s) - u)

    def slope(s: Expr) -> Expr:
        return eta * dot(flow.c_hat(s), u - x(s))

    def average(s: Expr) -> Expr:
        return flow.delta * total(flow.c_hat(s))

    def corrected(s: Expr) -> Expr:
        return flow.S(s) + (D(s) - D(0)) / eta

    def correction(s: Expr) -> Expr:
        return dot(flow.c(s), x(s)) + chain_rule(s) / eta

    rewritten = same_slope(0, T, f=D, df=chain_rule, dg=slope), same_slope(0, T, f=corrected, df=correction, dg=average)
    show(path(D, slope, 0, T), path(corrected, average, 0, T), by=rewritten)
    have(during(0, T, lambda s: x(s) + flow.delta > 0))
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            have(is_tangent(flow.x_dot(s), x(s)), by=tangent)
            have(chain_rule(s) == slope(s), by=reduced_rate(**flow.at(s)))
            have(correction(s) == average(s), by=reduced_rate(**flow.at(s)))
    have(path(D, chain_rule, 0, T) & path(corrected, correction, 0, T))


@theorem("mts.star.one_sided", source=bubeck(3), instances=runs.star)
def one_sided(star: StarPath) -> None:
    """What goes up must come down: the movement is twice the fall F, up to a term that is at most W."""
    w, x, x_dot, T, M = star.w, star.x, star.x_dot, star.T, star.movement()
    F = integral("F", lambda s: dot(w, negative_part(x_dot(s))), T)
    show(M(T) == 2 * F(T) + dot(w, x(T) - x(0)), dot(w, x(T) - x(0)) <= star.W)
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            have(star.length(x_dot(s)) == dot(w, 2 * negative_part(x_dot(s)) + x_dot(s)))
    have(M(T) <= 2 * F(T) + dot(w, x(T) - x(0)), by=increasing(lambda s: 2 * F(s) + dot(w, x(s)) - M(s), 0, T))
    have(M(T) >= 2 * F(T) + dot(w, x(T) - x(0)), by=increasing(lambda s: M(s) - 2 * F(s) - dot(w, x(s)), 0, T))
    have(dot(w, x(0)) >= 0, by=star.inside(0))
    have(dot(w, x(T)) <= star.W, by=star.inside(T))


@theorem("mts.star.movement.fall", source=bubeck(3), instances=runs.instant)
def fall(now: Instant) -> None:
    """Since μ and ĉ are not negative, mass falls no faster than the reduced cost pushes it."""
    eta, z, c_hat = now.eta, now.x + now.delta, now.c_hat
    show(dot(now.w, negative_part(now.x_dot)) <= eta * (dot(now.c, now.x) + now.delta * total(c_hat)))
    have((now.mu >= 0) & (c_hat >= 0) & (dot(c_hat, now.x) == dot(now.c, now.x)), by=multipliers)
    for i in each(now.n):
        have((z[i] * now.mu >= 0) & (eta * z[i] * c_hat[i] >= 0))
        have(now.w[i] * negative_part(now.x_dot[i]) <= eta * z[i] * c_hat[i])
    calc(dot(now.w, negative_part(now.x_dot))).le(eta * dot(z, c_hat)).eq(
        eta * (dot(now.c, now.x) + now.delta * total(c_hat))
    )


@theorem("mts.star.movement", source=bubeck(3), instances=runs.star)
def movement(flow: StarFlow) -> None:
    """The flow moves at most 4η times as much as it pays in service, up to a constant."""
    w, x, x_dot, eta, T, S, M = flow.w, flow.x, flow.x_dot, flow.eta, flow.T, flow.S, flow.movement()

    def D(s: Expr) -> Expr:
        return flow.divergence(flow.u, x(s))

    def allowance(s: Expr) -> Expr:
        return 4 * eta * S(s) + 2 * D(s) + dot(w, x(s))

    def slope(s: Expr) -> Expr:
        return (
            4 * eta * dot(flow.c(s), x(s))
            + 2 * dot(w * x_dot(s) / (x(s) + flow.delta), x(s) - flow.u)
            + dot(w, x_dot(s))
        )

    show(M(T) <= 4 * eta * S(T) + 5 * flow.W)
    have(during(0, T, lambda s: x(s) + flow.delta > 0))
    have(path(allowance, slope, 0, T))
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            have(is_tangent(x_dot(s), x(s)), by=tangent)
            (
                calc(flow.length(x_dot(s)))
                .eq(dot(w, 2 * negative_part(x_dot(s)) + x_dot(s)))
                .le(
                    2 * eta * (dot(flow.c(s), x(s)) + flow.delta * total(flow.c_hat(s))) + dot(w, x_dot(s)),
                    by=fall(**flow.at(s)),
                )
                .eq(slope(s), by=reduced_rate(**flow.at(s)))
            )
    have(
        M(T) <= allowance(T) - allowance(0),
        by=integrate(0, T, f=M, df=lambda s: flow.length(x_dot(s)), g=allowance, dg=slope),
    )
    have((D(0) >= 0) & (dot(w, x(0)) >= 0), by=[flow.inside(0), bounded(x=x(0))])
    have((D(T) <= 2 * flow.W) & (dot(w, x(T)) <= flow.W), by=[flow.inside(T), bounded(x=x(T))])


@theorem(
    "mts.star.competitive",
    source=bubeck(3),
    instances=runs.service,
    notes=(
        "The order log n is optimal: see mts.uniform.randomized_lower. As transcribed, Fierster stands for Herbster.",
    ),
)
def competitive(flow: StarFlow) -> None:
    """With η = log(n + 1) the flow is (1 + 4 log(n + 1))-competitive against any comparator from its start."""
    n, eta, T, S, M = flow.n, flow.eta, flow.T, flow.S, flow.movement()
    rival = Comparator(flow.c, T, in_simplex, flow.length)
    given(eta == log(n + 1), rival.z[0] == flow.x(0))
    OPT = rival.service + rival.movement
    show(S(T) <= OPT, S(T) + M(T) <= (1 + 4 * log(n + 1)) * OPT + 5 * flow.W)

    def lam(s: Expr) -> Expr:
        return -flow.xi(s) - flow.mu(s)

    for v in arbitrary("v", n):
        with assuming(in_simplex(v)):
            have(v <= 1, by=lambda i: one_term(a=v, j=i))
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            have(flow.x(s) + flow.delta > 0)
            have(flow.w * flow.x_dot(s) / (flow.x(s) + flow.delta) == -(eta * flow.c(s) + lam(s)))
            have(in_normal_cone(lam(s), flow.x(s), in_simplex), by=is_normal(x=flow.x(s), xi=flow.xi(s), mu=flow.mu(s)))
    have(S(T) <= OPT, by=entropy_service(epsilon=flow.delta, delta=flow.u, K=in_simplex, lam=lam))
    calc(S(T) + M(T)).le((1 + 4 * eta) * S(T) + 5 * flow.W, by=movement).le((1 + 4 * eta) * OPT + 5 * flow.W)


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


@theorem("mts.star.closed_form", source=bubeck(3), instances=runs.closed_form, automatic=False)
def closed_form(flow: StarFlow, c_bar: Vector, m: Real) -> None:
    """Under a constant cost the flow is one projected step, where m is the number that keeps the total mass."""
    x, T = flow.x, flow.T
    step = maximum(0, (x(0) + flow.delta) * exp((m - flow.eta * c_bar * T) / flow.w) - flow.delta)
    given(flow.always(lambda s: flow.c(s) == c_bar), total(step) == 1)
    show(x(T) == step)
