"""Trees of depth k: the flow's movement is at most 4ηk times its service."""

from regretless.language import *
from regretless.theorems.foundations.basics import one_term
from regretless.theorems.robustness.convexity import in_normal_cone
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import tree_runs as runs
from regretless.theorems.tracking.mts.calculus import conserved, integral, integrate
from regretless.theorems.tracking.mts.entropy import Entropy, convex, entropy_service, from_shift
from regretless.theorems.tracking.mts.masses import Shape, bounds, by_parts, in_cube, up_to
from regretless.theorems.tracking.mts.service import Comparator
from regretless.theorems.tracking.mts.star import negative_part


class Tree(Shape, Entropy):
    """A tree with n leaves, depth at most k and height at most h. The shift δ is the uniform distribution."""

    coordinates = "N"

    def __init__(self) -> None:
        Shape.__init__(self)
        Entropy.__init__(self)
        self.leaves, self.k, self.h = size("n"), real("k"), real("h")
        self.depth, self.height = depth, height = real("depth", self.N), real("height", self.N)
        given(
            self.carries(self.delta, 1),
            every(self.N, lambda u: (self.leaf[u] == 1) >> (self.delta[u] == 1 / self.leaves)),
        )
        given(depth == self.above(depth, 0) + 1, between(1, depth, self.k))
        given(height == self.above(height, 0) + self.w, height <= self.h)

    def theta(self, x: Expr) -> Expr:
        return notation("Θ({0})", dot((2 * self.depth - 1) * self.w, x), x)

    def moves(self, eta: Expr, c: Expr, x: Expr, x_dot: Expr, mu: Expr, nu: Expr, xi: Expr) -> Expr:
        """The flow at one instant. The multipliers are μ at the root, ν at the other nodes, and ξ at empty leaves."""
        equation = self.w * x_dot == (x + self.delta) * (self.above(nu, mu) - nu)
        at_leaves = (c >= 0) & (c == self.leaf * c) & (self.leaf * nu == eta * c - xi)
        return equation & at_leaves & (xi >= 0) & (xi * x == 0) & (xi * x_dot == 0)


class Instant(Tree):
    """The flow at any one time, with its reduced cost ĉ = c − ξ/η."""

    def __init__(self) -> None:
        super().__init__()
        self.eta, self.mu = positive("eta"), real("mu")
        self.c, self.x, self.x_dot, self.nu, self.xi = (real(name, self.N) for name in ("c", "x", "x_dot", "nu", "xi"))
        given(self.K(self.x), self.carries(self.x_dot, 0))
        given(self.moves(self.eta, self.c, self.x, self.x_dot, self.mu, self.nu, self.xi))
        self.c_hat, self.z = notation("ĉ", self.c - self.xi / self.eta), notation("z", self.x + self.delta)


class TreeFlow(Tree):
    """The flow from time 0 to T, with its service S and its movement M."""

    def __init__(self) -> None:
        super().__init__()
        self.T, self.eta, self.mu = T, eta, _ = self.horizon(), positive("eta"), unknown_function("mu")
        curves = [unknown_function(name, sizes=(self.N,)) for name in ("c", "x", "x_dot", "nu", "xi")]
        self.c, self.x, self.x_dot, self.nu, self.xi = c, x, x_dot, _, _ = curves
        given(path(x, x_dot, 0, T))
        self.inside = given(during(0, T, lambda s: self.K(x(s))))
        given(during(0, T, lambda s: self.moves(eta, **self.at(s)), closed=False))
        self.S, self.M = integral("S", lambda s: dot(c(s), x(s)), T), integral("M", lambda s: self.length(x_dot(s)), T)

    def horizon(self) -> Expr:
        return nonnegative("T")

    def at(self, s: Expr) -> dict[str, Expr]:
        """The variables of a result about one instant."""
        return {name: getattr(self, name)(s) for name in ("c", "x", "x_dot", "mu", "nu", "xi")}


@theorem("mts.tree.multipliers.tangent", source=bubeck(3), instances=runs.flow)
def tangent(flow: TreeFlow) -> None:
    """A path in K has a velocity that carries no mass."""
    x, x_dot, T = flow.x, flow.x_dot, flow.T
    show(during(0, T, lambda s: flow.carries(x_dot(s), 0), closed=False))
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            root = conserved(s, T, 1, f=lambda r: flow.children(x(r), -1), df=lambda r: flow.children(x_dot(r), -1))
            have(flow.children(x_dot(s), -1) == 0, by=root)
            for u in each(flow.N, name="u"):

                def leak(v: Expr) -> Expr:
                    return flow.children(v, u) - (1 - flow.leaf[u]) * v[u]

                have(leak(x_dot(s)) == 0, by=conserved(s, T, 0, f=lambda r: leak(x(r)), df=lambda r: leak(x_dot(r))))


@theorem("mts.tree.multipliers.normal", source=bubeck(3), instances=runs.instant)
def is_flow(now: Instant) -> None:
    """The multipliers make up a vector λ in the normal cone of K: this is the flow of the potential argument."""
    x, nu = now.x, now.nu
    drop = nu - now.above(nu, now.mu)
    lam = drop - now.eta * now.c
    show(now.w * now.x_dot / now.z == -drop, in_normal_cone(lam, x, now.K))
    have(x >= 0, by=in_cube)
    have(now.z > 0)
    have(dot(now.xi, x) == 0)
    calc(dot(drop, x)).eq(dot(now.leaf * nu, x) - now.mu, by=by_parts(1, now.mu, f=nu)).eq(
        dot(now.eta * now.c - now.xi, x) - now.mu
    )
    for v in arbitrary("v", now.N):
        with assuming(now.K(v)):
            have(v >= 0, by=in_cube(x=v))
            (
                calc(dot(drop, v))
                .eq(dot(now.leaf * nu, v) - now.mu, by=by_parts(1, now.mu, f=nu, x=v))
                .eq(dot(now.eta * now.c - now.xi, v) - now.mu)
                .le(now.eta * dot(now.c, v) - now.mu)
            )
            have(dot(lam, v - x) <= 0)


@theorem("mts.tree.multipliers.edge", source=bubeck(3))
def edge(w: Positive, z: Positive, a: Real, b: Real, speed: Real, step: Real) -> None:
    """Mass runs along an edge from the multiplier a to b only if b is lower, so its negative part is no less."""
    given(w * speed == z * (a - b), step == negative_part(b) - negative_part(a))
    show(step * speed >= 0, (step * speed <= 0) >> (step == 0))
    have(step * (a - b) >= step**2)
    calc(w * (step * speed)).eq(z * (step * (a - b))).ge(z * step**2)


@theorem("mts.tree.multipliers.level", source=bubeck(3), instances=runs.instant)
def level(now: Instant, g_root: Real) -> None:
    """The negative part g of ν is the same at both ends of each edge, since the work Σ ẋ Δg is 0 and has one sign."""
    N, w, x_dot, nu, g = now.N, now.w, now.x_dot, now.nu, real("g", now.N)
    given(g == negative_part(nu), g_root == negative_part(now.mu))
    step = g - now.above(g, g_root)
    show(step == 0, now.leaf * g * now.x == 0)
    have(now.x >= 0, by=in_cube)
    for u in each(N, name="u"):
        with assuming(now.leaf[u] == 1, nu[u] < 0):
            have(now.xi[u] > 0)
            have((now.x[u] == 0) & (x_dot[u] == 0))
        have((now.leaf[u] * g[u] * x_dot[u] == 0) & (now.leaf[u] * g[u] * now.x[u] == 0))
        up = now.above(nu, now.mu)[u]
        have(step[u] == negative_part(nu[u]) - negative_part(up))
        one_edge = edge(w[u], now.z[u], up, nu[u], x_dot[u], step[u])
        have(step[u] * x_dot[u] >= 0, by=one_edge)
        have((step[u] * x_dot[u] <= 0) >> (step[u] == 0), by=one_edge)
    calc(dot(step, x_dot)).eq(dot(now.leaf * g, x_dot), by=by_parts(0, g_root, f=g, x=x_dot)).eq(0)
    for v in each(N, name="v"):
        have(step[v] * x_dot[v] <= 0, by=one_term(a=step * x_dot, j=v))
        have(step[v] == 0)


@theorem(
    "mts.tree.multipliers",
    source=bubeck(3),
    instances=runs.instant,
    notes=("So the flow is the same if each node may carry less than its children together.",),
)
def multipliers(now: Instant) -> None:
    """No multiplier is negative: a negative one would spread to every node, and some leaf has mass."""
    g, g_root = negative_part(now.nu), negative_part(now.mu)
    step = g - now.above(g, g_root)
    show(now.mu >= 0, now.nu >= 0)
    have((step == 0) & (now.leaf * g * now.x == 0), by=level(g_root, g=g))
    calc(g_root).eq(dot(now.leaf * g, now.x) - dot(step, now.x), by=by_parts(1, g_root, f=g)).eq(0)
    have(now.mu >= 0)
    for t in induction(now.N, lambda t: every(t, lambda v: now.nu[v] >= 0)):
        have(now.above(g, g_root)[t] == 0)
        have(step[t] == 0)
        have(now.nu[t] >= 0)
        up_to(t, lambda v: now.nu[v] >= 0)


@theorem("mts.tree.movement.rate", source=bubeck(3), instances=runs.instant)
def speed(now: Instant) -> None:
    """Up to the derivative of Θ, the speed is at most 2k times the push of the reduced cost at the leaves."""
    w, x_dot, z, nu, depth = now.w, now.x_dot, now.z, now.nu, now.depth
    up, f = now.above(nu, now.mu), depth * nu
    show(now.length(x_dot) <= now.theta(x_dot) + 2 * now.eta * now.k * dot(now.c_hat, z))
    have(now.x >= 0, by=in_cube)
    have((now.mu >= 0) & (nu >= 0), by=multipliers)
    have(now.carries(z, 2))
    for u in each(now.N, name="u"):
        have((z[u] * up[u] >= 0) & (z[u] * nu[u] >= 0))
        have(w[u] * abs(x_dot[u]) <= z[u] * (up[u] + nu[u]))
        have(now.above(f, 0)[u] == (depth[u] - 1) * up[u])
        (
            calc(w[u] * abs(x_dot[u]) - (2 * depth[u] - 1) * w[u] * x_dot[u])
            .le(2 * (f[u] - (depth[u] - 1) * up[u]) * z[u])
            .eq(2 * (f[u] - now.above(f, 0)[u]) * z[u])
        )
        calc(now.leaf[u] * f[u] * z[u]).le(now.k * (now.leaf[u] * nu[u]) * z[u]).eq(
            now.eta * now.k * now.c_hat[u] * z[u]
        )
    (
        calc(now.length(x_dot) - now.theta(x_dot))
        .le(2 * dot(f - now.above(f, 0), z))
        .eq(2 * dot(now.leaf * f, z), by=by_parts(2, 0, f=f, x=z))
        .le(2 * now.eta * now.k * dot(now.c_hat, z))
    )


@theorem("mts.tree.movement.reduced_cost", source=bubeck(3), instances=runs.instant)
def reduced_rate(now: Instant) -> None:
    """As on a star, the derivative of D(δ, x) is ηĉ·(δ − x), which is ηĉ·z less twice the service."""
    x, delta, nu, eta = now.x, now.delta, now.nu, now.eta
    drop = nu - now.above(nu, now.mu)
    show(dot(now.w * now.x_dot / now.z, x - delta) == eta * dot(now.c_hat, now.z) - 2 * eta * dot(now.c, x))
    have(now.w * now.x_dot / now.z == -drop, by=is_flow)
    have(dot(now.xi, x) == 0)
    (
        calc(dot(now.w * now.x_dot / now.z, x - delta))
        .eq(dot(drop, delta - x))
        .eq(dot(now.leaf * nu, delta - x), by=[by_parts(1, now.mu, f=nu, x=point) for point in (x, delta)])
        .eq(dot(eta * now.c - now.xi, delta - x))
        .eq(eta * dot(now.c_hat, now.z) - 2 * eta * dot(now.c, x))
    )


@theorem("mts.tree.movement.bounded", source=bubeck(3), instances=runs.instant)
def bounded(tree: Tree) -> None:
    """On K, Θ is at most (2k − 1)h and the divergence from δ at most 2h."""
    x, w, h, height = real("x", tree.N), tree.w, tree.h, tree.height
    given(tree.K(x))
    D = tree.divergence(tree.delta, x)
    show(between(0, tree.theta(x), (2 * tree.k - 1) * h), between(0, D, 2 * h))
    for point in (x, tree.delta):
        have((point >= 0) & (dot(tree.leaf, point) == 1), by=in_cube(x=point))
        (
            calc(dot(w, point))
            .eq(dot(height - tree.above(height, 0), point))
            .eq(dot(tree.leaf * height, point), by=by_parts(1, 0, f=height, x=point))
            .le(h * dot(tree.leaf, point))
            .eq(h)
        )
    have(tree.k >= tree.depth[0])
    calc(tree.theta(x)).le((2 * tree.k - 1) * dot(w, x)).le((2 * tree.k - 1) * h)
    have(between(0, D, dot(w, x + tree.delta)), by=[convex(tree.delta, x), from_shift(x)])


@theorem("mts.tree.movement", source=bubeck(3), instances=runs.flow, notes=("The source gives no proof.",))
def movement(flow: TreeFlow) -> None:
    """The flow moves at most 4ηk times as much as it pays in service, up to a constant."""
    x, x_dot, delta, eta, k, T = flow.x, flow.x_dot, flow.delta, flow.eta, flow.k, flow.T

    def potential(s: Expr) -> Expr:
        return flow.theta(x(s)) + 2 * k * flow.divergence(delta, x(s))

    def allowance(s: Expr) -> Expr:
        return 4 * eta * k * flow.S(s) + potential(s)

    def slope(s: Expr) -> Expr:
        chain_rule = dot(flow.w * x_dot(s) / (x(s) + delta), x(s) - delta)
        return 4 * eta * k * dot(flow.c(s), x(s)) + flow.theta(x_dot(s)) + 2 * k * chain_rule

    show(flow.M(T) <= 4 * eta * k * flow.S(T) + (6 * k - 1) * flow.h)
    have(k >= flow.depth[0])
    for s in arbitrary("s"):
        with assuming(s >= 0, s <= T):
            have(x(s) + delta > 0, by=in_cube(x=x(s)))
    have(path(allowance, slope, 0, T))
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            have(flow.carries(x_dot(s), 0), by=tangent)
            have(flow.length(x_dot(s)) <= slope(s), by=[speed(**flow.at(s)), reduced_rate(**flow.at(s))])
    integrated = integrate(0, T, f=flow.M, df=lambda s: flow.length(x_dot(s)), g=allowance, dg=slope)
    have(flow.M(T) <= allowance(T) - allowance(0), by=integrated)
    have(potential(0) >= 0, by=[flow.inside(0), bounded(x=x(0))])
    have(potential(T) <= (6 * k - 1) * flow.h, by=[flow.inside(T), bounded(x=x(T))])


@theorem("mts.tree.competitive.flow", source=bubeck(3), instances=runs.service)
def competitive(flow: TreeFlow) -> None:
    """With η = log(n + 1) the flow is (1 + 4k log(n + 1))-competitive against any comparator from its start."""
    N, n, eta, k, T, S = flow.N, flow.leaves, flow.eta, flow.k, flow.T, flow.S
    rival = Comparator(flow.c, T, flow.K, flow.length)
    given(eta == log(n + 1), rival.z[0] == flow.x(0))
    OPT, extra = rival.service + rival.movement, (6 * k - 1) * flow.h
    show(S(T) <= OPT, S(T) + flow.M(T) <= (1 + 4 * k * log(n + 1)) * OPT + extra)

    def lam(s: Expr) -> Expr:
        return flow.nu(s) - flow.above(flow.nu(s), flow.mu(s)) - eta * flow.c(s)

    have(flow.delta >= 1 / n, by=bounds(1 / n, x=flow.delta))
    have(between(0, rival.z, 1), by=lambda j: in_cube(x=rival.z[j]))
    for s in arbitrary("s"):
        for j in each(rival.m, name="j"):
            with assuming(rival.tau[j] <= s, s <= rival.tau[j + 1]):
                have(between(0, rival.y(s)[j], 1), by=in_cube(x=rival.y(s)[j]))
        with assuming(s >= 0, s <= T):
            have(between(0, flow.x(s), 1), by=in_cube(x=flow.x(s)))
        with assuming(s >= 0, s < T):
            have(flow.carries(flow.x_dot(s), 0), by=tangent)
            equation = flow.w * flow.x_dot(s) / (flow.x(s) + flow.delta) == -(eta * flow.c(s) + lam(s))
            have(equation & in_normal_cone(lam(s), flow.x(s), flow.K), by=is_flow(**flow.at(s)))
    have(S(T) <= OPT, by=entropy_service(n=N, epsilon=1 / n, K=lambda v: flow.K(v) & between(0, v, 1), lam=lam))
    have(k >= flow.depth[0])
    calc(S(T) + flow.M(T)).le((1 + 4 * k * eta) * S(T) + extra, by=movement).le((1 + 4 * k * eta) * OPT + extra)
