"""The weighted and shifted entropy: the mirror map of stars and of trees."""

from regretless.language import *
from regretless.theorems.foundations.basics import log_linear
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import flow_runs as runs
from regretless.theorems.tracking.mts.service import Comparator, below_optimum


class Entropy:
    """φ(x) = Σ w_i (x_i + δ_i) log(x_i + δ_i), and the norm ‖h‖ = Σ w_i |h_i|."""

    coordinates = "n"  # the name of their number

    def __init__(self) -> None:
        self.n = size(self.coordinates)
        self.w = positive("w", self.n)
        self.delta = self.shift()

    def shift(self) -> Expr:
        return positive("delta", self.n)

    def phi(self, x: Expr) -> Expr:
        return notation("φ({0})", dot(self.w, (x + self.delta) * log(x + self.delta)), x)

    def grad(self, x: Expr) -> Expr:
        return notation("∇φ({0})", self.w * (1 + log(x + self.delta)), x)

    def divergence(self, y: Expr, x: Expr) -> Expr:
        return notation("D_φ({0}, {1})", self.phi(y) - self.phi(x) - dot(self.grad(x), y - x), y, x)

    def length(self, h: Expr) -> Expr:
        return notation("‖{0}‖_w", dot(self.w, abs(h)), h)


class EvenEntropy(Entropy):
    """Every coordinate has the same shift."""

    def shift(self) -> Expr:
        return positive("delta")


@theorem(
    "mts.star.lipschitz",
    source=bubeck(3),
    notes=(
        "With no shift, Λ and L are infinite.",
        "The source rounds the bound on the gradient to log(1/δ).",
    ),
    instances=Instances(tight=[{"n": 2, "epsilon": 1, "delta": [1, 1], "a": [1, 0], "b": [0, 1], "h": [1, -1]}]),
)
def bounded_gradient(phi: Entropy, epsilon: Positive, a: Vector, b: Vector, h: Vector) -> None:
    """If no shift is below ε, then Λ = log(1 + 1/ε). On a star every shift is ε = 1/n, so Λ = log(n + 1)."""
    given(phi.delta >= epsilon, between(0, a, 1), between(0, b, 1))
    Lambda, w = log(1 + 1 / epsilon), phi.w
    show(dot(phi.grad(a) - phi.grad(b), h) <= Lambda * phi.length(h))
    for i in each(phi.n):
        high, low = a[i] + phi.delta[i], b[i] + phi.delta[i]
        for p, q in ((high, low), (low, high)):
            have(p <= (1 + 1 / epsilon) * q)
            calc(log(p)).le(log((1 + 1 / epsilon) * q)).eq(Lambda + log(q))
        have((log(high) - log(low)) * h[i] <= Lambda * abs(h[i]))
        have(w[i] * (log(high) - log(low)) * h[i] <= w[i] * Lambda * abs(h[i]))


@theorem("mts.star.lipschitz.tight", source=bubeck(3))
def lipschitz_is_attained(phi: EvenEntropy, j: Index, k: Index) -> None:
    """Two distinct vertices attain Λ."""
    given(j != k)
    gap = phi.grad(vertex(phi.n, j)) - phi.grad(vertex(phi.n, k))
    show(gap[j] == log(1 + 1 / phi.delta) * phi.w[j])
    have(log(1 + 1 / phi.delta) == log(1 + phi.delta) - log(phi.delta))


@theorem("mts.star.lipschitz.gradient", source=bubeck(3))
def gradient_size(phi: EvenEntropy, x: Vector) -> None:
    """The dual norm of the gradient itself is at most L = max(|1 + log δ|, 1 + log(1 + δ))."""
    given(between(0, x, 1))
    delta = phi.delta
    L = maximum(abs(1 + log(delta)), 1 + log(1 + delta))
    show(abs(phi.grad(x) / phi.w) <= L)
    for i in each(phi.n):
        have(between(log(delta), log(x[i] + delta), log(1 + delta)))
        have(abs(1 + log(x[i] + delta)) <= L)


@theorem("mts.star.lipschitz.derivatives", source=bubeck(3), instances=runs.shifted)
def derivatives(phi: Entropy, a: Real, b: Real) -> None:
    """φ has the gradient ∇φ and the Hessian diag(w/(x + δ)), along any path."""
    x, x_dot = (unknown_function(name, sizes=(phi.n,)) for name in ("x", "x_dot"))
    given(path(x, x_dot, a, b), during(a, b, lambda s: x(s) >= 0))
    show(
        path(lambda s: phi.phi(x(s)), lambda s: dot(phi.grad(x(s)), x_dot(s)), a, b),
        path(lambda s: phi.grad(x(s)), lambda s: phi.w * x_dot(s) / (x(s) + phi.delta), a, b),
    )
    have(during(a, b, lambda s: x(s) + phi.delta > 0))


@theorem(
    "mts.star.drift",
    source=bubeck(3),
    notes=("As transcribed, ‖g‖ is defined from h, and w·x·log s stands for w·s·log s.",),
)
def drift(n: Size, delta: NonNegative, x: Vector, c: Vector) -> None:
    """The speed that the cost alone would give the flow. It leaves out the movement that the constraints cause."""
    w = positive("w", n)
    given(c >= 0, x >= 0, x + delta > 0)
    hessian = w / (x + delta)
    show(dot(w, abs(c / hessian)) == dot(c, x) + delta * total(c))
    for i in each(n):
        have(c[i] / hessian[i] >= 0)
        have(w[i] * abs(c[i] / hessian[i]) == (x[i] + delta) * c[i])


@theorem("mts.star.reduced_cost.convex", source=bubeck(3))
def not_negative(phi: Entropy, y: Vector, x: Vector) -> None:
    """The divergence is not negative."""
    given(y >= 0, x >= 0)
    p, q = y + phi.delta, x + phi.delta
    terms = p * (log(p) - log(q)) - p + q
    show(phi.divergence(y, x) >= 0)
    for i in each(phi.n):
        calc(log(q[i]) - log(p[i])).eq(log(q[i] / p[i])).le(q[i] / p[i] - 1, by=log_linear(q[i] / p[i]))
        have(terms[i] >= 0)
    calc(phi.divergence(y, x)).eq(dot(phi.w, terms)).ge(0)


@theorem("mts.star.reduced_cost.range", source=bubeck(3))
def from_shift(phi: Entropy, x: Vector) -> None:
    """The divergence from the shift itself is small, because log 2 ≤ 1."""
    given(x >= 0)
    delta, z = phi.delta, x + phi.delta
    terms = 2 * delta * (log(2 * delta) - log(z)) + x - delta
    show(phi.divergence(delta, x) <= dot(phi.w, z))
    for i in each(phi.n):
        calc(log(2 * delta[i]) - log(z[i])).le(log(2)).le(1)
        have(terms[i] <= z[i])
    calc(phi.divergence(delta, x)).eq(dot(phi.w, terms)).le(dot(phi.w, z))


@theorem("mts.service.entropy", source=bubeck(3), instances=runs.entropy_service)
def entropy_service(phi: Entropy, epsilon: Positive, T: NonNegative, eta: Real) -> None:
    """On a subset K of the unit cube and with η ≥ log(1 + 1/ε), the service is at most any comparator's cost."""
    n, w, delta, K, Lambda = phi.n, phi.w, phi.delta, region("K", phi.n), log(1 + 1 / epsilon)
    c, lam, x, x_dot = (unknown_function(name, sizes=(n,)) for name in ("c", "lam", "x", "x_dot"))
    given(delta >= epsilon, eta >= Lambda, path(x, x_dot, 0, T), during(0, T, lambda s: K(x(s))))
    cube = given(for_all(lambda v: K(v) >> between(0, v, 1), n))
    given(during(0, T, lambda s: w * x_dot(s) / (x(s) + delta) == -(eta * c(s) + lam(s)), closed=False))
    given(during(0, T, lambda s: for_all(lambda v: K(v) >> (dot(lam(s), v - x(s)) <= 0), n), closed=False))
    S, rival = running_integral("S", lambda s: dot(c(s), x(s)), T), Comparator(c, T, K, phi.length)
    given(rival.z[0] == x(0))
    tau, y = rival.tau, rival.y
    abstract = below_optimum(
        phi=phi.phi,
        grad=phi.grad,
        hessian=lambda v, i, j: indicator(i == j) * w[i] / (v[i] + delta[i]),
        length=phi.length,
        Lambda=Lambda,
    )
    show(S(T) <= rival.service + rival.movement, by=abstract)
    for a in arbitrary("a", n):
        for b in arbitrary("b", n):
            with assuming(K(a), K(b)):
                have(between(0, a, 1) & between(0, b, 1), by=[cube(a), cube(b)])
                have(phi.divergence(a, b) >= 0, by=not_negative(a, b))
                for h in arbitrary("h", n):
                    have(dot(phi.grad(a) - phi.grad(b), h) <= Lambda * phi.length(h), by=bounded_gradient)
    for s in arbitrary("s"):
        with assuming(s >= 0, s <= T):
            have(x(s) >= 0, by=cube(x(s)))
    have(path(lambda s: phi.phi(x(s)), lambda s: dot(phi.grad(x(s)), x_dot(s)), 0, T), by=derivatives(0, T))
    for k in each(rival.m, name="k"):
        for s in arbitrary("s"):
            with assuming(s >= tau[k], s <= tau[k + 1]):
                have(y(s)[k] >= 0, by=[rival.inside(k, s), cube(y(s)[k])])
