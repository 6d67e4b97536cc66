"""Exercise 2: prediction under a budget of queries."""

from regretless.language import *
from regretless.theorems.foundations.probability import chebyshev as chebyshev_inequality
from regretless.theorems.foundations.probability import martingale_variance, variance
from regretless.theorems.sources import stoltz


def coins(T: Expr, epsilon: Expr) -> Expr:
    """Z_t is Bernoulli(ε) given the past, whatever else is drawn."""
    Z = revealed("Z", T, sort=INT)
    given(between(0, Z, 1), every(T, lambda t: E_t(t, Z[t]) == epsilon))
    return Z


@theorem("budget.chebyshev", source=stoltz(2), headline=True)
def chebyshev(T: Size, m: Size, delta: Real, epsilon: Real) -> None:
    """Querying a little less often than m/T keeps within the budget m, except with probability δ."""
    given(m <= T, 1 / m < delta, delta < 1, epsilon == (m - sqrt(m / delta)) / T)
    draws(size("w"), T)
    Z = coins(T, epsilon)
    S, margin = notation("S_{0}", total(Z), T), sqrt(m / delta)
    show((epsilon > 0) & (epsilon < 1), Pr(S > m) <= Pr(S >= m), Pr(S >= m) <= delta)
    have((margin > 0) & (margin < m))
    calc(E(S)).eq(T * epsilon).eq(m - margin)
    for t in each(T):
        calc(E_t(t, (Z[t] - epsilon) ** 2)).eq(E_t(t, (1 - 2 * epsilon) * Z[t] + epsilon**2)).eq(epsilon * (1 - epsilon))
    (
        calc(variance(S))
        .eq(E(total(Z - epsilon) ** 2))
        .eq(total(E((Z - epsilon) ** 2)), by=martingale_variance(X=Z - epsilon))
        .eq(T * epsilon * (1 - epsilon))
        .le(m)
    )
    (
        calc(Pr(S >= m))
        .le(Pr(abs(S - E(S)) >= margin))
        .le(variance(S) / margin**2, by=chebyshev_inequality(X=S, a=margin))
        .le(delta)
    )
