"""The setting of mirror descent in continuous time."""

from regretless.language import *
from regretless.theorems.geometry.bregman import MirrorMap, Potential


class Curves(Potential):
    """Paths in a set K, from time 0 to T. Derivatives are from the right."""

    def __init__(self) -> None:
        super().__init__()
        self.T, self.K = nonnegative("T"), region("K", self.n)

    def curve(self, name: str) -> tuple[Expr, Expr]:
        """A path in K with its derivative. Along it, φ obeys the chain rule."""
        point, speed = (unknown_function(key, sizes=(self.n,)) for key in (name, f"{name}_dot"))
        given(path(point, speed, 0, self.T), during(0, self.T, lambda s: self.K(point(s))))
        given(path(lambda s: self.phi(point(s)), lambda s: dot(self.grad(point(s)), speed(s)), 0, self.T))
        return point, speed

    def always(self, formula: Body) -> Expr:
        return during(0, self.T, formula, closed=False)


class Flow(Curves):
    """∇²φ(x)ẋ = −(ηc + λ), with λ in the normal cone of K at x. Along x, ∇φ obeys the chain rule."""

    cost = "c"  # the name of the variable

    def __init__(self) -> None:
        super().__init__()
        n, self.eta = self.n, positive("eta")
        self._hessian = unknown_function("hessian", on=n, sizes=(n, n))
        self.c, self.lam = c, lam = unknown_function(self.cost, sizes=(n,)), unknown_function("lam", sizes=(n,))
        self.x, self.x_dot = x, x_dot = self.curve("x")
        given(path(lambda s: self.grad(x(s)), lambda s: self.hessian(x(s), x_dot(s)), 0, self.T))
        self.equation = given(self.always(lambda s: self.hessian(x(s), x_dot(s)) == -(self.eta * c(s) + lam(s))))
        self.normal = given(self.always(lambda s: for_all(lambda v: self.K(v) >> (dot(lam(s), v - x(s)) <= 0), n)))

    def hessian(self, x: Expr, h: Expr) -> Expr:
        return notation("∇²φ({0}){1}", vector(self.n, lambda i: dot(self._hessian(x)[i], h)), x, h)


class GradientFlow(Flow):
    """The flow, with its cost called g."""

    cost = "g"


class MirrorFlow(GradientFlow, MirrorMap):
    """The flow of a mirror map, which stays where that is differentiable."""

    def __init__(self) -> None:
        super().__init__()
        self.inside = given(during(0, self.T, lambda s: self.U(self.x(s))))
