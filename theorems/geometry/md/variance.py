"""The stability term of a separable map, as a local norm."""

from regretless.language import *
from regretless.theorems.geometry.bregman.separable import Differentiable, Flattening, Scalar
from regretless.theorems.geometry.md import runs
from regretless.theorems.geometry.md.local_norms import scalar_stability
from regretless.theorems.sources import bubeck


def is_continuous(f: Scalar, a: Expr) -> Expr:
    def close(epsilon: Expr, delta: Expr) -> Expr:
        return (delta > 0) & during(-delta, delta, lambda h: abs(f(a + h) - f(a)) <= epsilon)

    formula = for_all(lambda epsilon: (epsilon > 0) >> exists(lambda delta: (delta < a) & close(epsilon, delta)))
    return notation("{0} is continuous at {1}", formula, f(a), a)


@theorem(
    "md.variance_mean_value",
    source=bubeck(4),
    automatic=False,
    instances=runs.mean_value,
    notes=(
        "As transcribed, x_t·y stands for x_t − y, and the divergence of φ for that of φ* at dual points.",
        "It is not proved: the point comes from the intermediate value theorem for f″, which the library lacks.",
    ),
)
def variance_mean_value(f: Differentiable, n: Size, eta: Positive, g: Vector, x: Vector, z: Vector) -> None:
    """The stability term is a local norm at some point between z and x."""
    given(f.has_curvature(), f.is_curved(), for_all(lambda s: (s > 0) >> is_continuous(f.ddf, s)))
    given(x > 0, z > 0, f.grad(z) == f.grad(x) - eta * g)

    def is_mean(w: Expr) -> Expr:
        return between(minimum(x, z), w, maximum(x, z)) & (f.divergence(x, z) == eta**2 / 2 * f.local_norm(g, w))

    show(exists(is_mean, n))


@theorem("md.variance_mean_value.bounds", source=bubeck(4), instances=runs.mean_value_bounds)
def variance_bounds(f: Flattening, n: Size, eta: Positive, g: Vector, x: Vector, z: Vector) -> None:
    """If f″ does not increase and g ≥ 0, then the local norms at z and at x bound the stability term."""
    given(g >= 0, x > 0, z > 0, f.contains(z), f.grad(z) == f.grad(x) - eta * g)
    show(z <= x, between(eta**2 / 2 * f.local_norm(g, z), f.divergence(x, z), eta**2 / 2 * f.local_norm(g, x)))
    for i in each(n):
        a, b, u = z[i], x[i], eta * g[i]
        low = minimum(a, b)
        have(low > 0)
        steep = increasing(lambda s: f.df(s) - f.ddf(a) * s, low, a)
        have(f.df(a) - f.df(low) >= f.ddf(a) * (a - low), by=[f.curvature(low, a), steep])
        have(a <= b)
        calc(f.d(b, a)).eq(u * (b - a) - f.d(a, b)).le(u**2 / (2 * f.ddf(b)), by=scalar_stability(1, u, b, a))
        for s in arbitrary("s"):
            with assuming(a <= s):
                have(f.df(a) <= f.df(s), by=[f.curvature(a, s), increasing(f.df, a, s)])
        excess = increasing(lambda s: f.d(s, a) - (f.df(s) - f.df(a)) ** 2 / (2 * f.ddf(a)), a, b)
        have(f.d(b, a) >= (f.df(b) - f.df(a)) ** 2 / (2 * f.ddf(a)), by=[f.slope(a, b), f.curvature(a, b), excess])
        have(f.d(b, a) >= u**2 / (2 * f.ddf(a)))
