"""Trees of depth k: the flow's movement is at most 4ηk times its service."""

from regretless.language import *
from regretless.theorems.robustness.convexity import in_normal_cone
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import tree_runs as runs
from regretless.theorems.tracking.mts.calculus import integrate
from regretless.theorems.tracking.mts.entropy import entropy_service, from_shift, not_negative
from regretless.theorems.tracking.mts.masses import bounds, by_parts, in_cube
from regretless.theorems.tracking.mts.service import Comparator
from regretless.theorems.tracking.mts.tree import Instant, Tree, TreeFlow, is_flow, multipliers, tangent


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
    have((now.w * now.x_dot / now.z == -drop) & every(now.N, lambda i: now.z[i] != 0), by=is_flow)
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
    have(between(0, D, dot(w, x + tree.delta)), by=[not_negative(tree.delta, x), from_shift(x)])


@theorem("mts.tree.movement", source=bubeck(3), instances=runs.flow, notes=("The source gives no proof.",))
def movement(flow: TreeFlow) -> None:
    """The flow moves at most 4ηk times as much as it pays in service, up to a constant."""
    x, x_dot, delta, eta, k, T = flow.x, flow.x_dot, flow.delta, flow.eta, flow.k, flow.T

    def potential(s: Value) -> Expr:
        return flow.theta(x(s)) + 2 * k * flow.divergence(delta, x(s))

    def allowance(s: Value) -> Expr:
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
