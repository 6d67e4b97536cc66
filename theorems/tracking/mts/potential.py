"""The potential argument: the flow's service is at most a moving comparator's service plus its movement."""

from regretless.language import *
from regretless.theorems.geometry.bregman import Potential
from regretless.theorems.potential.flow import Flow
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import flow_runs as runs


class Lipschitz(Potential):
    """On K, differences of gradients have dual norm at most Λ. The norm may be any function."""

    def __init__(self) -> None:
        super().__init__()
        n, grad = self.n, self.grad
        self.K, self.Lambda, self._length = K, Lambda, _ = (
            region("K", n),
            real("Lambda"),
            unknown_function("length", on=n),
        )
        self.spread = given(
            for_all(lambda a, b, h: (K(a) & K(b)) >> (dot(grad(a) - grad(b), h) <= Lambda * self.length(h)), n)
        )

    def length(self, h: Expr) -> Expr:
        return notation("‖{0}‖", self._length(h), h)

    def convex(self) -> Fact:
        """φ lies above its tangents on K."""
        return given(for_all(lambda a, b: (self.K(a) & self.K(b)) >> (self.divergence(a, b) >= 0), self.n))


def comparator(flow: Flow) -> tuple[Expr, Expr, Expr, Expr]:
    """A path y in K with its derivative, and the times within the flow's between which it runs."""
    start, end = real("t_0"), real("t_1")
    y, y_dot = (unknown_function(name, sizes=(flow.n,)) for name in ("y", "y_dot"))
    given(
        start >= 0, start <= end, end <= flow.T, path(y, y_dot, start, end), during(start, end, lambda s: flow.K(y(s)))
    )
    given(path(lambda s: flow.phi(y(s)), lambda s: dot(flow.grad(y(s)), y_dot(s)), start, end))
    return y, y_dot, start, end


def rate(flow: Flow, y: Expr, y_dot: Expr, s: Expr) -> Expr:
    """The derivative of D(y, x) at time s, where the comparator is at y with velocity ẏ."""
    x = flow.x(s)
    return dot(flow.eta * flow.c(s) + flow.lam(s), y - x) + dot(flow.grad(y) - flow.grad(x), y_dot)


@theorem(
    "mts.potential",
    source=bubeck(3),
    headline=True,
    instances=runs.tracking,
    notes=(
        "The flow is any path in K with ∇²φ(x)ẋ = −(ηc + λ) and λ in the normal cone. Bubeck, Cohen, Lee, Lee and "
        "Mądry (2018) show that one exists on a polytope; no result here needs that.",
        "As transcribed, y(t) stands for ηc(t) in the flow, and g(t) for ẏ(t) and for λ(t).",
    ),
)
def potential(flow: Flow, phi: Lipschitz) -> None:
    """The divergence from a moving comparator y falls when the flow pays more than y, and grows only as y moves.
    The norm may be any, and Λ bounds the dual norm of differences of gradients on K.
    """
    x, c, eta, grad = flow.x, flow.c, flow.eta, flow.grad
    y, y_dot, start, end = comparator(flow)

    def divergence(s: Expr) -> Expr:
        return flow.divergence(y(s), x(s))

    def chain_rule(s: Expr) -> Expr:
        return dot(grad(y(s)) - grad(x(s)), y_dot(s)) - dot(flow.hessian(x(s), flow.x_dot(s)), y(s) - x(s))

    def bound(s: Expr) -> Expr:
        return eta * dot(c(s), y(s) - x(s)) + phi.Lambda * phi.length(y_dot(s))

    show(
        path(divergence, lambda s: rate(flow, y(s), y_dot(s), s), start, end),
        during(start, end, lambda s: rate(flow, y(s), y_dot(s), s) <= bound(s), closed=False),
    )
    have(path(divergence, chain_rule, start, end))
    for s in arbitrary("s"):
        with assuming(s >= start, s < end):
            have(chain_rule(s) == rate(flow, y(s), y_dot(s), s))
            (
                calc(rate(flow, y(s), y_dot(s), s))
                .le(eta * dot(c(s), y(s) - x(s)) + dot(grad(y(s)) - grad(x(s)), y_dot(s)), by=flow.normal(s, y(s)))
                .le(bound(s), by=phi.spread(y(s), x(s), y_dot(s)))
            )


@theorem("mts.potential.gradient_bound", source=bubeck(3), instances=runs.tracking)
def gradient_bound(flow: Flow, L: Real) -> None:
    """If every gradient on K has dual norm at most L, then Λ = 2L will do."""
    n, K, x, grad = flow.n, flow.K, flow.x, flow.grad
    y, y_dot, start, end = comparator(flow)
    length = unknown_function("length", on=n)
    bounded = given(for_all(lambda a, h: K(a) >> (abs(dot(grad(a), h)) <= L * length(h)), n))

    def bound(s: Expr) -> Expr:
        return flow.eta * dot(flow.c(s), y(s) - x(s)) + 2 * L * length(y_dot(s))

    show(
        during(start, end, lambda s: rate(flow, y(s), y_dot(s), s) <= bound(s), closed=False),
        by=potential(Lambda=2 * L),
    )
    for a in arbitrary("a", n):
        for b in arbitrary("b", n):
            for h in arbitrary("h", n):
                with assuming(K(a), K(b)):
                    have(dot(grad(a) - grad(b), h) <= 2 * L * length(h), by=[bounded(a, h), bounded(b, h)])


@theorem("mts.potential.jump", source=bubeck(3), instances=runs.jump)
def jump(phi: Lipschitz, x: Vector, y: Vector, y_next: Vector) -> None:
    """A jump of the comparator raises the divergence by at most Λ times its length."""
    D, convex = phi.divergence, phi.convex()
    given(phi.K(x), phi.K(y), phi.K(y_next))
    show(D(y_next, x) - D(y, x) <= phi.Lambda * phi.length(y_next - y))
    (
        calc(D(y_next, x) - D(y, x))
        .le(dot(phi.grad(y_next) - phi.grad(x), y_next - y), by=convex(y, y_next))
        .le(phi.Lambda * phi.length(y_next - y), by=phi.spread(y_next, x, y_next - y))
    )
