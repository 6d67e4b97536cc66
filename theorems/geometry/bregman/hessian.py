"""Twice differentiable mirror maps: two classical theorems, taken on trust. No other result uses them."""

from regretless.language import *
from regretless.theorems.geometry.bregman import runs
from regretless.theorems.geometry.bregman.divergence import MirrorMap
from regretless.theorems.geometry.bregman.duality import Conjugate
from regretless.theorems.robustness.convexity import is_convex_set
from regretless.theorems.sources import bubeck


def is_positive_definite(H: Expr) -> Expr:
    """Unlike `pd`, it does not ask for symmetry."""
    positive_form = for_all(lambda h: (dot(h, H @ h) >= 0) & ((dot(h, H @ h) <= 0) >> (h == 0)), H.shape[0])
    return notation("{0} is positive definite", positive_form, H)


def near(u: Expr, formula: Body) -> Expr:
    """The formula holds in some ball round u."""
    return exists(lambda delta: (delta > 0) & for_all(lambda w: (norm(w - u) <= delta) >> formula(w), u.sizes[0]))


class Smooth(MirrorMap):
    """U is open and convex, and there φ has a continuous Hessian."""

    def __init__(self) -> None:
        super().__init__()
        n, U = self.n, self.U
        self.H = H = unknown_function("hessian", on=n, sizes=(n, n))

        def differentiates(u: Expr, w: Expr) -> Expr:
            slope = path(lambda s: self.grad(u + s * (w - u)), lambda s: H(u + s * (w - u)) @ (w - u), 0, 1)
            return (U(u) & U(w)) >> slope

        def is_continuous(u: Expr) -> Expr:
            return for_all(lambda epsilon: (epsilon > 0) >> near(u, lambda w: U(w) & (abs(H(w) - H(u)) <= epsilon)))

        given(is_convex_set(U, n), for_all(differentiates, n), for_all(lambda u: U(u) >> is_continuous(u), n))

    def is_strictly_curved(self) -> Expr:
        return for_all(lambda u: self.U(u) >> is_positive_definite(self.H(u)), self.n)


class SmoothConjugate(Smooth, Conjugate):
    """Such a map, with its conjugate."""


@theorem("bregman.taylor.lagrange", source=bubeck(4), cited=True, instances=runs.segment)
def lagrange(mirror: Smooth, x: Vector, y: Vector) -> None:
    """Taylor-Lagrange: the divergence is half a squared local norm, at some point between x and y."""
    given(mirror.U(x), mirror.U(y))
    D, h = mirror.divergence(y, x), y - x
    show(exists(lambda share: between(0, share, 1) & (D == dot(h, mirror.H(x + share * h) @ h) / 2)))


@theorem("bregman.dual_hessian", source=bubeck(4), cited=True, instances=runs.inverse_hessian)
def dual_hessian(mirror: SmoothConjugate, x: Vector, g: Vector, v: Vector) -> None:
    """By the inverse function theorem, the Hessian of φ* at ∇φ(x) is the inverse of that of φ at x: along g, the
    second derivative of φ* is ⟨g, v⟩, where ∇²φ(x)v = g.
    """
    given(mirror.is_strictly_curved(), mirror.U(x), mirror.H(x) @ v == g)

    def is_parabola(epsilon: Expr, delta: Expr) -> Expr:
        def error(s: Expr) -> Expr:
            return mirror.dual_divergence(mirror.grad(x) + s * g, x) - s**2 * dot(g, v) / 2

        return (delta > 0) & during(-delta, delta, lambda s: abs(error(s)) <= epsilon * s**2)

    show(for_all(lambda epsilon: (epsilon > 0) >> exists(lambda delta: is_parabola(epsilon, delta))))
