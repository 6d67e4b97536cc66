"""Bounds on exponential moments, and the Hoeffding-Azuma inequality."""

from regretless.language import *
from regretless.theorems.foundations.probability import runs
from regretless.theorems.foundations.probability.rules import Draws
from regretless.theorems.foundations.probability.tails import exponential_tail
from regretless.theorems.sources import stoltz


@theorem("probability.hoeffding_lemma.coin", source=stoltz(1))
def hoeffding_for_coin(p: UnitInterval, h: Real) -> None:
    """Hoeffding's lemma for a coin: the log-moment generating function has curvature at most 1/4."""

    def moment(s: Expr) -> Expr:
        return 1 - p + p * exp(s)

    def gap(s: Expr) -> Expr:
        return p * s + s**2 / 8 - log(moment(s))

    def slope(s: Expr) -> Expr:
        return p + s / 4 - p * exp(s) / moment(s)

    show(moment(h) <= exp(p * h + h**2 / 8))
    for s in arbitrary("s"):
        have(moment(s) > 0)
    for s in arbitrary("s"):
        with assuming(s >= 0):
            have(slope(s) >= 0, by=increasing(slope, 0, s))
        with assuming(s <= 0):
            have(slope(s) <= 0, by=increasing(slope, s, 0))
    with assuming(h >= 0):
        have(gap(h) >= 0, by=increasing(gap, 0, h))
    with assuming(h <= 0):
        have(gap(h) >= 0, by=increasing(lambda s: -gap(s), h, 0))
    calc(moment(h)).eq(exp(log(moment(h)))).le(exp(p * h + h**2 / 8))


@theorem("probability.hoeffding_lemma.chord")
def exp_below_chord(u: UnitInterval, h: Real) -> None:
    """The exponential is convex: mix its tangent at hu, taken at 0 and at h."""
    show(exp(h * u) <= 1 - u + u * exp(h))
    have(1 - h * u <= exp(-h * u))
    have(1 + h * (1 - u) <= exp(h * (1 - u)))
    have((1 - u) * exp(-h * u) + u * exp(h * (1 - u)) >= 1)
    calc(exp(h * u)).le(exp(h * u) * ((1 - u) * exp(-h * u) + u * exp(h * (1 - u)))).eq(1 - u + u * exp(h))


@theorem("probability.hoeffding_lemma.unit", source=stoltz(1))
def hoeffding_for_unit_law(n: Size, p: Simplex, u: Vector, h: Real) -> None:
    """Among the laws on [0, 1] with a given mean, the coin has the largest exponential moments."""
    given(between(0, u, 1))
    mu = notation("μ", dot(p, u))
    show(dot(p, exp(h * (u - mu))) <= exp(h**2 / 8))
    have(between(0, mu, 1))
    (
        calc(dot(p, exp(h * u)))
        .le(dot(p, 1 - u + u * exp(h)), by=lambda i: exp_below_chord(u=u[i]))
        .eq(1 - mu + mu * exp(h))
        .le(exp(mu * h + h**2 / 8), by=hoeffding_for_coin(p=mu))
    )
    (
        calc(dot(p, exp(h * (u - mu))))
        .eq(exp(-h * mu) * dot(p, exp(h * u)))
        .le(exp(-h * mu) * exp(mu * h + h**2 / 8))
        .eq(exp(h**2 / 8))
    )


@theorem("probability.hoeffding_lemma.law", source=stoltz(1))
def hoeffding_for_law(n: Size, p: Simplex, x: Vector, a: Real, b: Real, lam: Real) -> None:
    """Hoeffding's lemma, for a variable in [a, b] that takes the value x_i with probability p_i."""
    given(between(a, x, b))
    moment, bound = dot(p, exp(lam * (x - dot(p, x)))), exp(lam**2 * (b - a) ** 2 / 8)
    show(moment <= bound)
    calc(a).le(x[0]).le(b)
    with assuming(a == b):
        have(dot(p, x) == a)
        have(every(n, lambda i: x[i] - dot(p, x) == 0))
        calc(moment).eq(total(p)).le(bound)
    with assuming(a < b):
        u, h = (x - a) / (b - a), lam * (b - a)
        have(dot(p, u) == (dot(p, x) - a) / (b - a))
        for i in each(n):
            have(lam * (x[i] - dot(p, x)) == h * (u[i] - dot(p, u)))
        calc(moment).eq(dot(p, exp(h * (u - dot(p, u))))).le(bound, by=hoeffding_for_unit_law(u=u, h=h))


@theorem("probability.hoeffding_lemma", source=stoltz(1), instances=runs.HOEFFDING)
def hoeffding_lemma(tree: Draws, a: Real, b: Real, lam: Real) -> None:
    """Hoeffding's lemma given the past, for a variable in a known interval of length b - a."""
    t = index("t", tree.T)
    X, W = random("X", before=t + 1), random("W", before=t)
    given(between(W + a, X, W + b))
    law = hoeffding_for_law(p=chances(t), x=outcomes(t, X), a=W + a, b=W + b)
    show(E_t(t, exp(lam * (X - E_t(t, X)))) <= exp(lam**2 * (b - a) ** 2 / 8), by=law)


class BoundedSteps(Draws):
    """X_t lies between W_t + a_t and W_t + b_t, where W_t is known before draw t. S sums its innovations."""

    def __init__(self) -> None:
        super().__init__()
        T = self.T
        X, W, a, b = revealed("X", T), known("W", T), real("a", T), real("b", T)
        self.X, self.W, self.a, self.b = X, W, a, b
        self.innovation, self.V = innovations(X), positive("V")
        self.S = notation("S", total(self.innovation))
        given(between(W + a, X, W + b), self.V == total((b - a) ** 2))


def innovations(X: Expr) -> Expr:
    return vector(X.shape[0], lambda t: X[t] - E_t(t, X[t]))


@theorem(
    "probability.azuma",
    source=stoltz("appendix"),
    notes=("As transcribed, the σ-field of the past is added to a_t and b_t. A known variable is meant: W_t here.",),
)
def azuma(steps: BoundedSteps, x: NonNegative) -> None:
    """The Hoeffding-Azuma inequality."""
    X, W, a, b, S, V = steps.X, steps.W, steps.a, steps.b, steps.S, steps.V
    show(Pr(S >= x) <= exp(-2 * x**2 / V))
    lam, level = notation("λ", 4 * x / V), 2 * x**2 / V
    Y, v = lam * steps.innovation, lam**2 * (b - a) ** 2 / 8
    for t in each(steps.T):
        have(E_t(t, exp(Y[t])) <= exp(v[t]), by=hoeffding_lemma(X=X[t], W=W[t], a=a[t], b=b[t], lam=lam))
    have(lam * x - lam**2 * V / 8 == level)
    with assuming(S >= x):
        calc(total(Y - v)).eq(lam * S - lam**2 * V / 8).ge(lam * x - lam**2 * V / 8).eq(level)
    calc(Pr(S >= x)).le(Pr(total(Y - v) >= level)).le(exp(-level), by=exponential_tail(X=Y, v=v, x=level))


@theorem("probability.azuma.confidence", source=stoltz("appendix"))
def azuma_confidence(steps: BoundedSteps, delta: Positive) -> None:
    """The Hoeffding-Azuma inequality, as a bound that holds with probability 1 - δ."""
    given(delta < 1)
    S, V = steps.S, steps.V
    x = sqrt(V / 2 * log(1 / delta))
    show(Pr(S <= x) >= 1 - delta)
    have(log(1 / delta) >= 0)
    have(-2 * x**2 / V == log(delta))
    calc(Pr(S >= x)).le(exp(-2 * x**2 / V), by=azuma(X=steps.X, W=steps.W, x=x)).eq(exp(log(delta))).eq(delta)
    calc(1).le(E(indicator(S <= x) + indicator(S >= x))).le(Pr(S <= x) + delta)


@theorem("probability.azuma.uniform", source=stoltz("appendix"))
def azuma_uniform(tree: Draws, c: Positive, level: NonNegative) -> None:
    """The Hoeffding-Azuma inequality when every step lies in a known interval of the same length c."""
    T = tree.T
    X, W = revealed("X", T), known("W", T)
    given(T >= 1, between(W, X, W + c))
    S, x = notation("S", total(innovations(X))), c * sqrt(T * level / 2)
    show(Pr(S >= x) <= exp(-level))
    have(2 * x**2 / (T * c**2) == level)
    (
        calc(Pr(S >= x))
        .le(exp(-2 * x**2 / (T * c**2)), by=azuma(X=X, W=W, a=lambda t: 0, b=lambda t: c, V=T * c**2, x=x))
        .eq(exp(-level))
    )


@theorem("probability.bernoulli_mgf.exp")
def exp_below_parabola(a: Real) -> None:
    """A second-order bound on the exponential, up to 1."""
    given(a <= 1)
    show(exp(a) <= 1 + a + a**2)
    with assuming(a >= 0):
        have((1 + a + a**2) * exp(-a) >= 1, by=increasing(lambda s: (1 + s + s**2) * exp(-s), 0, a))
    with assuming(a <= 0):
        have((1 + a + a**2) * exp(-a) >= 1, by=increasing(lambda s: -(1 + s + s**2) * exp(-s), a, 0))
    have((1 + a + a**2) * exp(-a) >= 1)
    calc(exp(a)).le(exp(a) * (1 + a + a**2) * exp(-a)).eq(1 + a + a**2)


@theorem("probability.bernoulli_mgf", source=stoltz(2), instances=runs.ONE_COIN)
def bernoulli_mgf(tree: Draws, epsilon: UnitInterval) -> None:
    """A coin's exponential moment, bounded in proportion to its bias ε. Hoeffding's lemma would lose that factor."""
    t = index("t", tree.T)
    Z, a = random("Z", sort=INT, before=t + 1), random("a", before=t)
    given(between(0, Z, 1), E_t(t, Z) == epsilon, abs(a) <= 1)
    show(E_t(t, exp(a * (Z - epsilon))) <= exp(epsilon * a**2))
    have(exp(a * Z) == 1 + Z * (exp(a) - 1))
    (
        calc(E_t(t, exp(a * Z)))
        .eq(E_t(t, 1 + Z * (exp(a) - 1)))
        .eq(1 + epsilon * (exp(a) - 1))
        .le(1 + epsilon * (a + a**2), by=exp_below_parabola(a))
        .le(exp(epsilon * (a + a**2)))
    )
    (
        calc(E_t(t, exp(a * (Z - epsilon))))
        .eq(exp(-a * epsilon) * E_t(t, exp(a * Z)))
        .le(exp(-a * epsilon) * exp(epsilon * (a + a**2)))
        .eq(exp(epsilon * a**2))
    )
