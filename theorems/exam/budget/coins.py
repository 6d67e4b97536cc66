"""How many queries the coins ask for, and how far they distort a sum."""

from regretless.language import *
from regretless.theorems.exam.budget import runs
from regretless.theorems.exam.budget.model import Coins
from regretless.theorems.foundations import probability
from regretless.theorems.foundations.probability import bernoulli_mgf, exponential_tail, martingale_variance, variance
from regretless.theorems.sources import stoltz


@theorem("budget.chebyshev.moments", source=stoltz(2), instances=runs.COINS)
def moments(coins: Coins) -> None:
    """The number of queries has the mean and the variance of a binomial law."""
    T, Z, S, epsilon = coins.T, coins.Z, coins.S, coins.epsilon
    show(E(S) == T * epsilon, variance(S) == T * epsilon * (1 - epsilon))
    have(E(S) == T * epsilon)
    for t in each(T):
        linear = (1 - 2 * epsilon) * Z[t] + epsilon**2
        calc(E_t(t, (Z[t] - epsilon) ** 2)).eq(E_t(t, linear)).eq(epsilon * (1 - epsilon))
    (
        calc(variance(S))
        .eq(E(total(Z - epsilon) ** 2))
        .eq(total(E((Z - epsilon) ** 2)), by=martingale_variance(X=Z - epsilon))
        .eq(T * epsilon * (1 - epsilon))
    )


@theorem(
    "budget.chebyshev",
    source=stoltz(2),
    headline=True,
    instances=runs.CHEBYSHEV,
    notes=(
        "As transcribed, ε carries an index t, the coin is z_t and the action is Î_t.",
        "The exam takes m ≤ T for granted, without which ε need not be a probability.",
    ),
)
def chebyshev(coins: Coins, m: Size, delta: Real) -> None:
    """Querying a little less often than m/T keeps within the budget m, except with probability δ."""
    T, S, epsilon, margin = coins.T, coins.S, coins.epsilon, sqrt(m / delta)
    given(m <= T, 1 / m < delta, delta < 1, epsilon == (m - margin) / T)
    show((epsilon > 0) & (epsilon < 1), Pr(S > m) <= Pr(S >= m), Pr(S >= m) <= delta)
    have((margin > 0) & (margin < m))
    calc(E(S)).eq(T * epsilon, by=moments).eq(m - margin)
    calc(variance(S)).eq(T * epsilon * (1 - epsilon), by=moments).le(m)
    (
        calc(Pr(S >= m))
        .le(Pr(abs(S - E(S)) >= margin))
        .le(variance(S) / margin**2, by=probability.chebyshev(X=S, a=margin))
        .le(delta)
    )


@theorem("budget.overflow", source=stoltz(2), instances=runs.HALF_BUDGET)
def overflow(coins: Coins) -> None:
    """Coins that ask for half the budget on average rarely exhaust it: by Chebyshev's and by Chernoff's method."""
    T, Z, S, epsilon, m = coins.T, coins.Z, coins.S, coins.epsilon, coins.half_budget()
    show(Pr(S >= m) <= 2 / m, Pr(S >= m) <= exp(-m / 8))
    have(between(0, epsilon, 1) & (T * epsilon == m / 2))
    calc(E(S)).eq(T * epsilon, by=moments).eq(m / 2)
    calc(variance(S)).eq(T * epsilon * (1 - epsilon), by=moments).le(m / 2)
    (
        calc(Pr(S >= m))
        .le(Pr(abs(S - E(S)) >= m / 2))
        .le(variance(S) / (m / 2) ** 2, by=probability.chebyshev(X=S, a=m / 2))
        .le(2 / m)
    )
    X = (Z - epsilon) / 2
    for t in each(T):
        have(E_t(t, exp(X[t])) <= exp(epsilon / 4), by=bernoulli_mgf(Z=Z[t], a=Fraction(1, 2)))
    (
        calc(Pr(S >= m))
        .le(Pr(total(X - epsilon / 4) >= m / 8))
        .le(exp(-m / 8), by=exponential_tail(X=X, v=lambda t: epsilon / 4, x=m / 8))
    )


@theorem("budget.deviation", source=stoltz(2), instances=runs.DEVIATION)
def deviation(coins: Coins, Lambda: Positive) -> None:
    """A bounded sum is rarely far above its estimate from the queried rounds."""
    T, Z, epsilon, r = coins.T, coins.Z, coins.epsilon, known("r", coins.T)
    given(epsilon > 0, epsilon <= 1, between(-1, r, 1), Lambda <= epsilon * T)
    error, threshold = total(r * (1 - Z / epsilon)), 2 * sqrt(T * Lambda / epsilon)
    show(Pr(error >= threshold) <= exp(-Lambda))
    for b in obtain(lambda b: b == sqrt(Lambda / (epsilon * T))):
        have((b > 0) & (b <= 1) & (T * epsilon * b**2 == Lambda) & (epsilon * b * threshold == 2 * Lambda))
        X, v = -b * r * (Z - epsilon), epsilon * b**2
        for t in each(T):
            have(abs(b * r[t]) <= 1)
            have(epsilon * (b * r[t]) ** 2 <= v)
            calc(E_t(t, exp(X[t]))).le(exp(epsilon * (b * r[t]) ** 2), by=bernoulli_mgf(Z=Z[t], a=-b * r[t])).le(exp(v))
        with assuming(error >= threshold):
            calc(total(X - v)).eq(epsilon * b * error - Lambda).ge(epsilon * b * threshold - Lambda).eq(Lambda)
        (
            calc(Pr(error >= threshold))
            .le(Pr(total(X - v) >= Lambda))
            .le(exp(-Lambda), by=exponential_tail(X=X, v=lambda t: v, x=Lambda))
        )
