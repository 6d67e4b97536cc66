"""Mirror maps φ(x) = Σ f(x_i) on the positive orthant, by calculus in one variable."""

from collections.abc import Callable

from regretless.language import *
from regretless.theorems.geometry.bregman import runs
from regretless.theorems.sources import bubeck

Scalar = Callable[[Expr], Expr]


class Separable:
    """f with f′ and f″, and its domain X, which is (0, ∞) or [0, ∞)."""

    def __init__(self, f: Scalar, df: Scalar, ddf: Scalar, X: Scalar) -> None:
        self.f, self.df, self.ddf, self.X = f, df, ddf, X

    def d(self, y: Expr, x: Expr) -> Expr:
        return notation("d({0}, {1})", self.f(y) - self.f(x) - self.df(x) * (y - x), y, x)

    def divergence(self, y: Expr, x: Expr) -> Expr:
        return notation("D_φ({0}, {1})", total(x.sizes[0], lambda i: self.d(y[i], x[i])), y, x)

    def value(self, x: Expr) -> Expr:
        return notation("φ({0})", total(x.sizes[0], lambda i: self.f(x[i])), x)

    def grad(self, x: Expr) -> Expr:
        return notation("∇φ({0})", vector(x.sizes[0], lambda i: self.df(x[i])), x)

    def local_norm(self, g: Expr, x: Expr) -> Expr:
        """The square of the dual local norm."""
        return notation("‖{0}‖²_{1}", total(x.sizes[0], lambda i: g[i] ** 2 / self.ddf(x[i])), g, x)

    def is_optimal(self, x_next: Expr, x: Expr, step: Expr, y: Expr) -> Expr:
        """From x_next towards y, ⟨step, ·⟩ + D(·, x) does not fall."""
        return dot(step + self.grad(x_next) - self.grad(x), y - x_next) >= 0

    def contains(self, y: Expr) -> Expr:
        return every(y.sizes[0], lambda i: self.X(y[i]))

    def is_near_zero(self, s: Expr, epsilon: Expr) -> Expr:
        return (s > 0) & (s <= epsilon) & (self.f(s) <= self.f(wrap(0)) + epsilon)

    def is_closed(self) -> Expr:
        """All that is needed of continuity at 0, if that is in X."""
        near = for_all(
            lambda epsilon: ((epsilon > 0) & (epsilon <= 1)) >> exists(lambda s: self.is_near_zero(s, epsilon))
        )
        return self.X(wrap(0)) >> near

    def has_slope(self) -> Expr:
        return for_all(lambda a, b: (a > 0) >> path(self.f, self.df, a, b))

    def has_curvature(self) -> Expr:
        return for_all(lambda a, b: (a > 0) >> path(self.df, self.ddf, a, b))

    def is_curved(self) -> Expr:
        return for_all(lambda s: (s > 0) >> (self.ddf(s) > 0))

    def flattens(self) -> Expr:
        return for_all(lambda a, b: ((a > 0) & (a <= b)) >> (self.ddf(b) <= self.ddf(a)))

    @property
    def variables(self) -> dict[str, Scalar]:
        """To use a result about any f on this one."""
        return {"f": self.f, "df": self.df, "ddf": self.ddf, "X": self.X}


class Function(Separable):
    """Any f, f′, f″ and X. Each is declared when it is first used."""

    def __init__(self) -> None:
        super().__init__(
            lambda s: unknown_function("f")(s),
            lambda s: notation("f′({0})", unknown_function("df")(s), s),
            lambda s: notation("f″({0})", unknown_function("ddf")(s), s),
            lambda s: notation("{0} ∈ X", unknown_function("X", sort=BOOL)(s), s),
        )


class Differentiable(Function):
    """f is continuous on X, with derivative f′ on (0, ∞)."""

    def __init__(self) -> None:
        super().__init__()
        self.domain = given(for_all(lambda s: self.X(s) >> (s >= 0)))
        self.closed, self.slope = given(self.is_closed()), given(self.has_slope())


class Flattening(Differentiable):
    """Also f″ is positive and does not increase."""

    def __init__(self) -> None:
        super().__init__()
        self.curvature = given(self.has_curvature())
        given(self.is_curved())
        self.flatter = given(self.flattens())


def _between(f: Function, a: Expr, b: Expr, x: Expr, y: Expr) -> None:
    given(between(a, x, b), between(a, y, b), path(f.f, f.df, a, b), path(f.df, f.ddf, a, b))


@theorem("bregman.taylor.lower", source=bubeck(1), instances=runs.interval)
def taylor_lower(f: Function, a: Real, b: Real, x: Real, y: Real, m: Real) -> None:
    """A lower bound on f″ gives a parabola below the divergence."""
    _between(f, a, b, x, y)
    given(during(a, b, lambda s: m <= f.ddf(s)))
    show(m * (y - x) ** 2 / 2 <= f.d(y, x))
    for s in arbitrary("s"):
        with assuming(x <= s, s <= b):
            have(f.df(x) - m * x <= f.df(s) - m * s, by=increasing(lambda u: f.df(u) - m * u, x, s))
        with assuming(a <= s, s <= x):
            have(f.df(s) - m * s <= f.df(x) - m * x, by=increasing(lambda u: f.df(u) - m * u, s, x))
    with assuming(x <= y):
        have(m * (y - x) ** 2 / 2 <= f.d(y, x), by=increasing(lambda s: f.d(s, x) - m * (s - x) ** 2 / 2, x, y))
    with assuming(y < x):
        have(m * (y - x) ** 2 / 2 <= f.d(y, x), by=increasing(lambda s: m * (s - x) ** 2 / 2 - f.d(s, x), y, x))


@theorem("bregman.taylor", source=bubeck(1), instances=runs.interval)
def taylor(f: Function, a: Real, b: Real, x: Real, y: Real, m: Real, M: Real) -> None:
    """Bounds on f″ put the divergence between two parabolas."""
    _between(f, a, b, x, y)
    given(during(a, b, lambda s: between(m, f.ddf(s), M)))
    show(between(m * (y - x) ** 2 / 2, f.d(y, x), M * (y - x) ** 2 / 2))
    have(m * (y - x) ** 2 / 2 <= f.d(y, x), by=taylor_lower)
    negated = taylor_lower(f=lambda s: -f.f(s), df=lambda s: -f.df(s), ddf=lambda s: -f.ddf(s), m=-M)
    have(f.d(y, x) <= M * (y - x) ** 2 / 2, by=negated)


@theorem("bregman.nonneg.limit", instances=runs.at_zero)
def limit_at_zero(f: Function, x: Positive, p: Real, q: Real) -> None:
    """A line that lies below f near 0 does so at 0."""
    zero = wrap(0)
    given(f.X(zero), f.is_closed())
    below = given(for_all(lambda s: ((s > 0) & (s <= x)) >> (p + q * s <= f.f(s))))
    show(p <= f.f(zero))
    gap = p - f.f(zero)
    for epsilon in arbitrary("epsilon"):
        with assuming(epsilon > 0, epsilon <= 1, epsilon <= x):
            for s in obtain(lambda s: f.is_near_zero(s, epsilon)):
                have(gap <= (1 + abs(q)) * epsilon, by=below(s))
            small = have(gap <= (1 + abs(q)) * epsilon)
    with assuming(gap != 0):
        ratio = abs(gap) / (2 + 2 * abs(q))
        have(ratio > 0)
        epsilon = minimum(1, x, ratio)
        calc(gap).le((1 + abs(q)) * epsilon, by=small(epsilon)).le((1 + abs(q)) * ratio).eq(abs(gap) / 2)


@theorem("bregman.nonneg.scalar", source=bubeck(1), instances=runs.scalars)
def scalar_nonneg(f: Differentiable, x: Positive, y: Real) -> None:
    """If f′ increases, then f lies above its tangents."""
    given(for_all(lambda a, b: ((a > 0) & (a <= b)) >> (f.df(a) <= f.df(b))))
    given(f.X(y))
    show(f.d(y, x) >= 0, by=f.domain(y))
    for s in arbitrary("s"):
        with assuming(x <= s):
            have(f.d(s, x) >= 0, by=[f.slope(x, s), increasing(lambda u: f.d(u, x), x, s)])
        with assuming(s > 0, s < x):
            have(f.d(s, x) >= 0, by=[f.slope(s, x), increasing(lambda u: -f.d(u, x), s, x)])
    with assuming(y == 0):
        have(f.d(y, x) >= 0, by=limit_at_zero(p=f.f(x) - f.df(x) * x, q=f.df(x)))


@theorem("bregman.taylor.flattening", source=bubeck(4), instances=runs.scalars)
def flattening(f: Flattening, x: Positive, y: Real) -> None:
    """If f″ does not increase, then to the left of x the divergence is at least its parabola at x."""
    given(f.X(y))
    show(f.d(y, x) >= 0, (y <= x) >> (f.d(y, x) >= f.ddf(x) * (y - x) ** 2 / 2), by=f.domain(y))
    m = f.ddf(x)
    for a in arbitrary("a"):
        for b in arbitrary("b"):
            with assuming(a > 0, a <= b):
                have(f.df(a) <= f.df(b), by=[f.curvature(a, b), increasing(f.df, a, b)])
    have(f.d(y, x) >= 0, by=scalar_nonneg)
    for s in arbitrary("s"):
        with assuming(s > 0, s <= x):
            have(f.d(s, x) >= m * (s - x) ** 2 / 2, by=[f.slope(s, x), f.curvature(s, x), taylor_lower(s, x, x, s, m)])
            have(f.d(s, x) >= m * x**2 / 2 - m * x * s)
    with assuming(y == 0):
        have(f.d(y, x) >= m * x**2 / 2, by=limit_at_zero(p=f.f(x) - f.df(x) * x + m * x**2 / 2, q=f.df(x) - m * x))
