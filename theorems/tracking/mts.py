"""Metrical task systems: the potential argument."""

from regretless.language import *
from regretless.theorems.geometry.bregman import Potential
from regretless.theorems.sources import bubeck


class Flow(Potential):
    """Mirror descent in continuous time on a set K, driven by costs c, from time 0 to T."""

    def __init__(self) -> None:
        super().__init__()
        n = self.n
        self.T, self.eta, self.K = nonnegative("T"), positive("eta"), region("K", n)
        self._hessian = unknown_function("hessian", on=n, sizes=(n, n))
        self.c, self.lam = c, lam = unknown_function("c", sizes=(n,)), unknown_function("lam", sizes=(n,))
        self.x, self.x_dot = x, x_dot = self.curve("x")
        given(path(lambda s: self.grad(x(s)), lambda s: self.hessian(x(s), x_dot(s)), 0, self.T))
        given(self.always(lambda s: self.hessian(x(s), x_dot(s)) == -(self.eta * c(s) + lam(s))))
        self.normal = given(self.always(lambda s: for_all(lambda v: self.K(v) >> (dot(lam(s), v - x(s)) <= 0), n)))

    def curve(self, name: str) -> tuple[Expr, Expr]:
        """A path in K with its right derivative. Along it, φ obeys the chain rule."""
        point, speed = (unknown_function(key, sizes=(self.n,)) for key in (name, f"{name}_dot"))
        given(path(point, speed, 0, self.T), during(0, self.T, lambda s: self.K(point(s))))
        given(path(lambda s: self.phi(point(s)), lambda s: dot(self.grad(point(s)), speed(s)), 0, self.T))
        return point, speed

    def hessian(self, x: Expr, h: Expr) -> Expr:
        return notation("∇²φ({0}){1}", vector(self.n, lambda i: dot(self._hessian(x)[i], h)), x, h)

    def always(self, formula: Body) -> Expr:
        return during(0, self.T, formula, closed=False)


@theorem("mts.potential", source=bubeck(3), headline=True)
def potential(flow: Flow, Lambda: Real) -> None:
    """The divergence from a moving comparator y falls when the flow pays more than y, and grows only as y moves.
    The norm may be any, and Λ bounds the dual norm of differences of gradients on K.
    """
    n, K, x, c, eta, grad = flow.n, flow.K, flow.x, flow.c, flow.eta, flow.grad
    y, y_dot = flow.curve("y")
    length = unknown_function("length", on=n)
    spread = given(for_all(lambda a, b, h: (K(a) & K(b)) >> (dot(grad(a) - grad(b), h) <= Lambda * length(h)), n))

    def rate(s: Expr) -> Expr:
        return dot(eta * c(s) + flow.lam(s), y(s) - x(s)) + dot(grad(y(s)) - grad(x(s)), y_dot(s))

    def chain_rule(s: Expr) -> Expr:
        return dot(grad(y(s)) - grad(x(s)), y_dot(s)) - dot(flow.hessian(x(s), flow.x_dot(s)), y(s) - x(s))

    def divergence(s: Expr) -> Expr:
        return flow.divergence(y(s), x(s))

    show(
        path(divergence, rate, 0, flow.T),
        flow.always(lambda s: rate(s) <= eta * dot(c(s), y(s) - x(s)) + Lambda * length(y_dot(s))),
    )
    have(path(divergence, chain_rule, 0, flow.T))
    for s in arbitrary("s"):
        with assuming(s >= 0, s < flow.T):
            (
                calc(chain_rule(s))
                .eq(rate(s))
            )
            (
                calc(rate(s))
                .le(eta * dot(c(s), y(s) - x(s)) + dot(grad(y(s)) - grad(x(s)), y_dot(s)), by=flow.normal(s, y(s)))
                .le(eta * dot(c(s), y(s) - x(s)) + Lambda * length(y_dot(s)), by=spread(y(s), x(s), y_dot(s)))
            )
