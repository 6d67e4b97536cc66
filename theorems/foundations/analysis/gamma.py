"""The gamma function, from its integral."""

from regretless.language import *
from regretless.terms.words.analysis import eventually
from regretless.theorems.foundations.analysis import runs
from regretless.theorems.foundations.analysis.cited import error_function
from regretless.theorems.foundations.analysis.estimates import (
    Map,
    Number,
    is_far,
    is_near,
    obtain_small,
    reciprocal_is_small,
)
from regretless.theorems.foundations.analysis.integrability import dominated, has_length, unit
from regretless.theorems.foundations.analysis.integrals import Piece, combine, compare, exhaustion, fundamental, inside
from regretless.theorems.foundations.basics import exp_linear, log_linear
from regretless.theorems.sources import rudin

SOURCE = rudin("theorem 8.18 and section 8.21")


def is_positive(s: Expr) -> Expr:
    return s > 0


def has_slopes(f: Map, df: Map) -> Expr:
    return for_all(lambda c, d: ((c > 0) & (d > 0) & (c <= d)) >> path(f, df, c, d))


def settles(F: Map, L: Number, C: Number, p: Value, n: Expr) -> Expr:
    """F(n) - F(1/n) is within C/n + C/n^p of L."""
    return is_near(F(n) - F(1 / n), L, C * (1 / n + exp(-log(n) * p)))


@theorem("analysis.half_line", source=SOURCE, instances=runs.DECAY)
def half_line(L: Real, C: NonNegative, p: Positive) -> None:
    """An antiderivative that settles at both ends gives the integral over (0, ∞) of a function that is not negative."""
    F, f, df = map(unknown_function, ("F", "f", "df"))
    smooth, primitive = given(has_slopes(f, df)), given(has_slopes(F, f))
    given(for_all(lambda s: (s > 0) >> (f(s) >= 0)))
    near = given(for_all(lambda n: (n >= 1) >> settles(F, L, C, p, n)))

    def gain(n: Expr) -> Expr:
        return F(n) - F(1 / n)

    def part(n: Expr) -> Piece:
        return Piece(f, inside(1 / n, n))

    fills = exhaustion(L, K=is_positive, c=lambda n: 1 / n, d=lambda n: n, areas=gain)
    show(Piece(f, is_positive).area == L, by=only(fills))
    for s in whenever(is_positive):
        for n in whenever(lambda n: is_far(s, n) & (n > s), sort=INT):
            covered = have(between(1 / n, s, n), only(reciprocal_is_small(s, n)))
        for N in obtain(lambda N: is_far(s, N) & (N > s), only(taking(maximum(floor(1 / s), floor(s)) + 1)), sort=INT):
            have(eventually(lambda n: between(1 / n, s, n)), only(covered, taking(N)))
    for n in whenever(lambda n: n >= 1, sort=INT):
        have(path(f, df, 1 / n, n) & path(F, f, 1 / n, n), only(smooth(1 / n, n), primitive(1 / n, n)))
        have(part(n).converges & (gain(n) == part(n).area), only(fundamental(1 / n, n)))
        have(during(1 / n, n, is_positive) & part(n).converges, only())
    for epsilon in whenever(lambda epsilon: epsilon > 0):
        for delta in obtain_small(epsilon, 2 * C):
            start = exp(-log(delta) / p)
            for N in obtain(
                lambda N: is_far(delta, N) & (N > start),
                only(taking(maximum(floor(1 / delta), floor(start)) + 1)),
                sort=INT,
            ):
                for n in whenever(lambda n: n >= N, sort=INT):
                    have((n >= 1) & (1 / n <= delta), only(reciprocal_is_small(delta, n)))
                    calc(log(n)).ge(log(start), only()).eq(-log(delta) / p, only())
                    have(-p * log(n) <= log(delta), only())
                    have(C * (1 / n + exp(-p * log(n))) <= 2 * C * delta, only())
                    have(is_near(gain(n), L, epsilon), only(near(n)))
                have(eventually(lambda n: is_near(gain(n), L, epsilon)), only(taking(N)))


def integrate(F: Map, f: Map, df: Map, L: Number, C: Number, p: Value) -> None:
    """The steps that differentiate F and f, once f's sign and F's ends are known, and so find the integral."""
    for c, d in whenever(lambda c, d: (c > 0) & (d > 0) & (c <= d)):
        have(path(f, df, c, d), only())
        have(path(F, f, c, d), only())
    whole, ends = Piece(f, is_positive), since(for_all(lambda n: (n >= 1) >> settles(F, L, C, p, n)))
    have(whole.converges & (whole.area == L), only(ends, half_line(L, C, p, F=F, f=f, df=df)))


def weight(x: Value, t: Expr) -> Expr:
    return notation("{1}^{0} exp(-{1})", exp(x * log(t) - t), x, t)


def integrand(x: Value) -> Piece:
    return Piece(lambda t: weight(x, t) / t, is_positive)


@theorem("analysis.gamma.bound", source=SOURCE)
def weight_bound(x: Positive, t: Positive) -> None:
    """The exponential outgrows each power."""
    m = x + 2
    show(weight(x, t) <= exp(m * log(m)) / (1 + t) ** 2)
    calc(log(1 + t) - log(m)).eq(log((1 + t) / m), only()).le(t / m, only(log_linear((1 + t) / m)))
    have(m * log(1 + t) <= m * log(m) + t, only())
    have(log(t) <= log(1 + t), only())
    have(x * log(t) <= x * log(1 + t), only())
    calc(weight(x, t)).le(exp(m * log(m) - 2 * log(1 + t)), only()).eq(exp(m * log(m)) / (1 + t) ** 2, only())


@theorem("analysis.gamma.parts", source=SOURCE, instances=runs.GAMMA)
def by_parts(x: Positive) -> None:
    """The integral converges, and has its recursion: t^x exp(-t) vanishes at both ends."""
    this, following = integrand(x), integrand(x + 1)
    show(following.area == x * this.area)
    for C in obtain(lambda C: C == exp((x + 2) * log(x + 2)), only()):
        W, roof = Piece(lambda t: weight(x, t), is_positive), Piece(lambda t: C / (1 + t) ** 2, is_positive)
        lifted = Piece(lambda t: roof.f(t) + x * this.f(t) - W.f(t), is_positive)

        def dW(t: Expr) -> Expr:
            return (x / t - 1) * W.f(t)

        def lifted_slope(t: Expr) -> Expr:
            return -2 * C / (1 + t) ** 3 + x * (dW(t) / t - W.f(t) / t**2) - dW(t)

        for t in whenever(is_positive):
            bound = have((W.f(t) > 0) & (W.f(t) <= roof.f(t)), only(weight_bound(x, t)))
            have(lifted.f(t) >= 0)
            have((-roof.f(t) <= W.f(t)) & (W.f(t) <= roof.f(t)))
            same = have(following.f(t) == W.f(t), only())
        for n in whenever(lambda n: n >= 1):
            have(W.f(1 / n) <= exp(-x * log(n)), only())
            have(settles(lambda t: W.f(t) - C / (1 + t), C, 3 * C + 1, x, n), only(bound(n)))
        integrate(lambda t: -C / (1 + t), roof.f, lambda t: -2 * C / (1 + t) ** 3, C, 3 * C + 1, x)
        integrate(lambda t: W.f(t) - C / (1 + t), lifted.f, lifted_slope, C, 3 * C + 1, x)
        have(W.converges, only(dominated(f=W.f, df=dW, g=roof.f, K=is_positive)))
        combine(following, (1, W), by=same)
        scaled = Piece(lambda t: x * this.f(t) + roof.f(t), is_positive)
        combine(scaled, (1, lifted), (1, W))
        combine(this, (1 / x, scaled), (-1 / x, roof))
        have(this.converges & following.converges & (following.area == x * this.area), only())


@theorem("analysis.gamma.integral", source=SOURCE, instances=runs.GAMMA)
def as_integral(x: Positive) -> None:
    """So Γ is that integral. It is positive, since on [1, 2] the integrand is at least exp(-2)/2."""
    this, plain = integrand(x), Piece(lambda t: t ** (x - 1) * exp(-t), is_positive)
    show(gamma(x) == this.area, gamma(x) > 0)
    have(this.converges, only(by_parts))
    for t in whenever(is_positive):
        same = have(plain.f(t) == this.f(t), only())
    combine(plain, (1, this), by=same)
    have(gamma(x) == this.area, only(by_definition(gamma(x), plain.area)))
    has_length(1, 2)
    low = Piece(lambda t: exp(-2) / 2, inside(1, 2))
    combine(low, (exp(-2) / 2, unit(inside(1, 2))))

    def cases(t: Expr) -> list[Fact]:
        with assuming(t > 0):
            positive_ = have(this.f(t) >= 0, only())
        with assuming(inside(1, 2)(t)):
            have(x * log(t) >= 0, only())
            have(weight(x, t) >= exp(-2), only())
            above = have(this.f(t) >= exp(-2) / 2, only())
        return [positive_, above]

    compare(low, this, cases)


@theorem("analysis.gamma.values", source=SOURCE, instances=runs.ALONE)
def values() -> None:
    """At 1 the antiderivative is -exp(-t), and at 1/2 it is √π erf(√t)."""
    half = Fraction(1, 2)
    show((gamma(1) == 1) & (gamma(half) == sqrt(pi)), by=only(as_integral(1), as_integral(half)))
    one, other = Piece(lambda t: exp(-t), is_positive), Piece(lambda t: exp(-t) / sqrt(t), is_positive)
    have(between(1, sqrt(pi), 2), only())
    for a in whenever(lambda a: a >= 0):
        have(exp(-(a**2)) <= 1, only())
        tail = have(between(1 - exp(-(a**2)), erf(a), 1), only(error_function(a, a, f=lambda s: s, df=lambda s: 1)))
    have(erf(0) == 0, only(error_function(0, 0, f=lambda s: s, df=lambda s: 1)))
    for n in whenever(lambda n: n >= 1):
        root = sqrt(1 / n)
        have((1 / n > 0) & (root > 0) & (exp(-log(n) / 2) == root), only())
        have(exp(-n) <= 1 / n, only(exp_linear(n)))
        have(between(1 - 1 / n, exp(-1 / n), 1) & (exp(-n) > 0), only(exp_linear(-1 / n)))
        have(settles(lambda t: -exp(-t), 1, 2, half, n), only())
        have(sqrt(pi) * erf(root) <= 2 * root, only(increasing(lambda s: 2 * s - sqrt(pi) * erf(s), 0, root)))
        have(between(0, 1 - erf(sqrt(n)), 1 / n) & (erf(root) >= 0), only(tail(sqrt(n)), tail(root)))
        have(between(0, sqrt(pi) * (1 - erf(sqrt(n))), 2 / n) & (sqrt(pi) * erf(root) >= 0), only())
        have(settles(lambda t: sqrt(pi) * erf(sqrt(t)), sqrt(pi), 2, half, n), only())
    for t in whenever(is_positive):
        have(one.f(t) >= 0, only())
        have(other.f(t) >= 0, only())
        have(exp(log(t) / 2) == sqrt(t), only())
        same = have((integrand(1).f(t) == one.f(t)) & (integrand(half).f(t) == other.f(t)), only())
    integrate(lambda t: -exp(-t), one.f, lambda t: -exp(-t), 1, 2, half)
    integrate(
        lambda t: sqrt(pi) * erf(sqrt(t)),
        other.f,
        lambda t: -other.f(t) - exp(-t) / (2 * sqrt(t) ** 3),
        sqrt(pi),
        2,
        half,
    )
    combine(integrand(1), (1, one), by=same)
    combine(integrand(half), (1, other), by=same)


@theorem("analysis.gamma.parabola")
def parabola(u: Real, v: Real, w: Positive, c: Real) -> None:
    """A parabola with a double root is never negative."""
    given(v**2 == u * w)
    show(2 * c * v <= u + c**2 * w)
    calc(w * (u + c**2 * w - 2 * c * v)).eq((v - c * w) ** 2).ge(0)


@theorem("analysis.gamma", source=SOURCE, instances=runs.ALONE)
def gamma_function(x: Positive, y: Positive) -> None:
    """Γ is positive and log-convex, has Γ(x + 1) = x Γ(x), and is 1 at 1 and √π at 1/2."""
    middle = (x + y) / 2
    show(
        gamma(x) > 0,
        gamma(x + 1) == x * gamma(x),
        gamma(middle) ** 2 <= gamma(x) * gamma(y),
        (gamma(1) == 1) & (gamma(Fraction(1, 2)) == sqrt(pi)),
        by=only(values),
    )
    for z in (x, y, middle, x + 1):
        have(integrand(z).converges & (gamma(z) == integrand(z).area) & (gamma(z) > 0), only(as_integral(z)))
    have(gamma(x + 1) == x * gamma(x), only(by_parts(x)))
    for c in obtain(lambda c: c * gamma(y) == gamma(middle), only(taking(gamma(middle) / gamma(y)))):
        outer = Piece(lambda t: integrand(x).f(t) + c**2 * integrand(y).f(t), is_positive)
        inner = Piece(lambda t: 2 * c * integrand(middle).f(t), is_positive)
        combine(outer, (1, integrand(x)), (c**2, integrand(y)))
        combine(inner, (2 * c, integrand(middle)))
        for t in whenever(is_positive):
            have(weight(middle, t) ** 2 == weight(x, t) * weight(y, t), only())
            have(
                2 * c * weight(middle, t) <= weight(x, t) + c**2 * weight(y, t),
                only(parabola(weight(x, t), weight(middle, t), weight(y, t), c)),
            )
            below = have(inner.f(t) <= outer.f(t), only())
        compare(inner, outer, below)
        have(2 * c * gamma(middle) <= gamma(x) + c**2 * gamma(y), only())
        have(c * gamma(middle) <= gamma(x), only())
        calc(gamma(middle) ** 2).eq(c * gamma(middle) * gamma(y), only()).le(gamma(x) * gamma(y), only())
