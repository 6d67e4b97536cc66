"""Mirror descent as a gradient flow, in the geometry that the Hessian of φ gives."""

from regretless.language import *
from regretless.theorems.foundations.basics import cauchy_schwarz_norms
from regretless.theorems.geometry.bregman import nonneg
from regretless.theorems.geometry.bregman.hessian import is_positive_definite
from regretless.theorems.potential import md_runs as runs
from regretless.theorems.potential.flow import Curves, GradientFlow, MirrorFlow
from regretless.theorems.sources import bubeck


class LocalNorm:
    """The Hessian H at one point, and the vector v with Hv = g."""

    def __init__(self) -> None:
        self.n = n = size("n")
        self.H, self.g, self.v = H, g, v = real("H", n, n), real("g", n), real("v", n)
        given(every(n, lambda i: every(n, lambda k: H[i, k] == H[k, i])))
        self.positive = given(is_positive_definite(H))
        given(every(n, lambda i: dot(H[i], v) == g[i]))


@theorem("md.riemannian_gradient.represents", source=bubeck(2), instances=runs.metric)
def represents(at: LocalNorm, h: Vector) -> None:
    """In the inner product of H, v stands for g."""
    show(dot(h, at.H @ at.v) == dot(at.g, h), dot(at.v, at.H @ h) == dot(at.g, h))
    (
        calc(dot(at.v, at.H @ h))
        .eq(total(at.n, lambda i: total(at.n, lambda k: at.v[k] * at.H[k, i] * h[i])))
        .eq(dot(h, at.H @ at.v))
    )
    have(dot(h, at.H @ at.v) == dot(at.g, h))


@theorem("md.riemannian_gradient.unique", source=bubeck(2), instances=runs.metric)
def unique(at: LocalNorm, w: Vector) -> None:
    """No other vector stands for g."""
    also = given(for_all(lambda h: dot(w, at.H @ h) == dot(at.g, h), at.n))
    show(w == at.v, by=at.positive(w - at.v))
    have(dot(w - at.v, at.H @ (w - at.v)) == 0, by=[also(w - at.v), represents(h=w - at.v)])


@theorem(
    "md.riemannian_gradient",
    source=bubeck(2),
    instances=runs.metric,
    notes=("As transcribed, the step lacks its dt, and x_t − ηg_t is equated to a minimiser over K.",),
)
def riemannian_gradient(at: LocalNorm, eta: Real, h: Vector) -> None:
    """The step −ηv minimises the linear loss plus half the squared local norm. ⟨g, v⟩ is the squared dual norm of g."""
    H, g, v = at.H, at.g, at.v

    def cost(step: Expr) -> Expr:
        return eta * dot(g, step) + dot(step, H @ step) / 2

    show(cost(-eta * v) == -(eta**2) * dot(g, v) / 2, cost(-eta * v) <= cost(h))
    have(cost(-eta * v) == -(eta**2) * dot(g, v) / 2, by=represents(h=v))
    (
        calc(cost(h) - cost(-eta * v))
        .eq(dot(h + eta * v, H @ (h + eta * v)) / 2, by=[represents(h=h), represents(h=v)])
        .ge(0, by=at.positive(h + eta * v))
    )


def rate(flow: GradientFlow, y: Expr, s: Expr) -> Expr:
    return dot(flow.eta * flow.c(s) + flow.lam(s), y - flow.x(s))


@theorem("md.flow_potential", source=bubeck(2), instances=runs.flow)
def flow_potential(flow: GradientFlow, y: Vector) -> None:
    """The divergence from y falls at least as fast as the flow pays more than y."""
    x = flow.x
    given(flow.K(y))

    def chain_rule(s: Expr) -> Expr:
        return -dot(flow.hessian(x(s), flow.x_dot(s)), y - x(s))

    show(
        path(lambda s: flow.divergence(y, x(s)), lambda s: rate(flow, y, s), 0, flow.T),
        flow.always(lambda s: rate(flow, y, s) <= flow.eta * dot(flow.c(s), y - x(s))),
    )
    have(path(lambda s: flow.divergence(y, x(s)), chain_rule, 0, flow.T))
    for s in arbitrary("s"):
        with assuming(s >= 0, s < flow.T):
            have(chain_rule(s) == rate(flow, y, s))
            have(rate(flow, y, s) <= flow.eta * dot(flow.c(s), y - x(s)), by=flow.normal(s, y))


@theorem("md.flow_regret", source=bubeck(2), instances=runs.flow)
def flow_regret(flow: MirrorFlow, y: Vector) -> None:
    """In continuous time there is no stability term. R(T) is the integral of ⟨g, x − y⟩."""
    x, T, eta, D, R = flow.x, flow.T, flow.eta, flow.divergence, unknown_function("R")
    given(flow.K(y), flow.X(y), R(0) == 0, path(R, lambda s: dot(flow.c(s), x(s) - y), 0, T))
    drop = (D(y, x(0)) - D(y, x(T))) / eta
    show(R(T) <= drop, drop <= D(y, x(0)) / eta, by=[flow.inside(T), nonneg(y, x(T))])
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            (
                calc(-dot(flow.hessian(x(s), flow.x_dot(s)), y - x(s)))
                .eq(rate(flow, y, s))
                .le(eta * dot(flow.c(s), y - x(s)), by=flow_potential)
            )
    have(eta * R(T) + D(y, x(T)) <= D(y, x(0)), by=increasing(lambda s: -eta * R(s) - D(y, x(s)), 0, T))


@theorem(
    "md.moving_comparator",
    source=bubeck(2),
    instances=runs.comparator,
    notes=(
        "As transcribed, the right side is illegible and ∂φ stands for the divergence; this is the reading that fits.",
    ),
)
def moving_comparator(phi: Curves, x: Vector, Lambda: Real) -> None:
    """A comparator that moves changes the divergence in proportion to its speed."""
    y, y_dot = phi.curve("y")

    def speed(s: Expr) -> Expr:
        return dot(phi.grad(y(s)) - phi.grad(x), y_dot(s))

    def is_bounded(s: Expr) -> Expr:
        return (norm(phi.grad(x)) <= Lambda) & (norm(phi.grad(y(s))) <= Lambda)

    show(
        path(lambda s: phi.divergence(y(s), x), speed, 0, phi.T),
        phi.always(lambda s: is_bounded(s) >> (speed(s) <= 2 * Lambda * norm(y_dot(s)))),
    )
    for s in arbitrary("s"):
        with assuming(s >= 0, s < phi.T, is_bounded(s)):
            slopes = [phi.grad(y(s)), phi.grad(x)]
            (
                calc(speed(s))
                .le(
                    (norm(slopes[0]) + norm(slopes[1])) * norm(y_dot(s)),
                    by=[cauchy_schwarz_norms(a=a, b=y_dot(s)) for a in slopes],
                )
                .le(2 * Lambda * norm(y_dot(s)))
            )


@theorem("md.flow_second_derivative", source=bubeck(2), instances=runs.free_flow)
def second_derivative(flow: GradientFlow, g_bar: Vector, y: Vector) -> None:
    """With no constraint and a constant cost, the potential bends by η²⟨g, v⟩, where ∇²φ(x)v = g."""
    x, x_dot, eta, T = flow.x, flow.x_dot, flow.eta, flow.T
    given(flow.K(y), flow.always(lambda s: (flow.c(s) == g_bar) & (flow.lam(s) == 0)))

    def slope(s: Expr) -> Expr:
        return eta * dot(g_bar, y - x(s))

    def v(s: Expr) -> Expr:
        return notation("v({0})", -x_dot(s) / eta, s)

    show(
        path(lambda s: flow.divergence(y, x(s)), slope, 0, T),
        path(slope, lambda s: eta**2 * dot(g_bar, v(s)), 0, T),
        flow.always(lambda s: flow.hessian(x(s), v(s)) == g_bar),
        by=flow_potential,
    )
    for s in arbitrary("s"):
        with assuming(s >= 0, s < T):
            have(rate(flow, y, s) == slope(s))
            have(flow.hessian(x(s), v(s)) == g_bar, by=flow.equation(s))
