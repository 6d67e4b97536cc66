"""Weighted stars: the flow's movement is at most 4η times its service, so it is O(log n)-competitive."""

from regretless.language import *
from regretless.theorems.foundations.basics import one_term
from regretless.theorems.robustness.convexity import in_normal_cone
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import flow_runs as runs
from regretless.theorems.tracking.mts.calculus import integrate, same_slope
from regretless.theorems.tracking.mts.entropy import entropy_service, from_shift, not_negative
from regretless.theorems.tracking.mts.service import Comparator
from regretless.theorems.tracking.mts.star import (
    Instant,
    Star,
    StarFlow,
    StarPath,
    is_normal,
    is_tangent,
    multipliers,
    negative_part,
    tangent,
)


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
    show(between(0, D, 2 * star.W), by=not_negative(star.u, x, delta=star.u))
    calc(D).le(dot(star.w, x + star.delta), by=from_shift(delta=star.u)).le(star.W * total(x + star.delta)).eq(
        2 * star.W
    )


@theorem(
    "mts.star.reduced_cost",
    source=bubeck(3),
    instances=runs.star,
    notes=(
        "The argument carries over to {x ≥ 0, Ax ≤ b}, for any u in it with Au = b: those multipliers drop out.",
        "The source first argues with c itself, assuming that x ≥ 0 is inactive. The reduced cost removes that "
        "assumption.",
    ),
)
def reduced_cost(flow: StarFlow) -> None:
    """Averaged over the leaves, the reduced cost integrates to the service, up to a change in the divergence from u."""
    x, u, eta, T = flow.x, flow.u, flow.eta, flow.T

    def D(s: Value) -> Expr:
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


@theorem(
    "mts.star.one_sided",
    source=bubeck(3),
    instances=runs.star,
    notes=("The source says: up to a factor 2. There is also an additive constant, for the two ends of the path.",),
)
def one_sided(star: StarPath) -> None:
    """What goes up must come down: the movement is twice the fall F, up to a term that is at most W."""
    w, x, x_dot, T, M = star.w, star.x, star.x_dot, star.T, star.movement()
    F = running_integral("F", lambda s: dot(w, negative_part(x_dot(s))), T)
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


@theorem(
    "mts.star.movement",
    source=bubeck(3),
    instances=runs.star,
    notes=("The source designs the map on the movement that is due to c alone. The multipliers move the point too.",),
)
def movement(flow: StarFlow) -> None:
    """The flow moves at most 4η times as much as it pays in service, up to a constant."""
    w, x, x_dot, eta, T, S, M = flow.w, flow.x, flow.x_dot, flow.eta, flow.T, flow.S, flow.movement()

    def D(s: Value) -> Expr:
        return flow.divergence(flow.u, x(s))

    def allowance(s: Value) -> Expr:
        return 4 * eta * S(s) + 2 * D(s) + dot(w, x(s))

    def slope(s: Expr) -> Expr:
        return (
            4 * eta * dot(flow.c(s), x(s))
            + 2 * dot(w * x_dot(s) / (x(s) + flow.delta), x(s) - flow.u)
            + dot(w, x_dot(s))
        )

    show(M(T) <= 4 * eta * S(T) + 5 * flow.W)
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
    "mts.star.competitive.flow",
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
