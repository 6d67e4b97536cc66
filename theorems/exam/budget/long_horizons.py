"""The bounds at horizons where they bite, which no tree reaches: there the number of queries is binomial."""

from regretless.language import *
from regretless.theorems.exam.budget import runs
from regretless.theorems.sources import stoltz


def binomial(T: Expr, epsilon: Expr) -> Expr:
    """The law of S_T, for independent coins."""
    law, odds = real("law", T + 1), epsilon / (1 - epsilon)
    given(law[0] == (1 - epsilon) ** T, every(T, lambda k: law[k + 1] == law[k] * odds * (T - k) / (k + 1)))
    return law


def at_least(law: Expr, count: Expr) -> Expr:
    return notation("P(S ≥ {0})", total(count, law.shape[0], law), count)


def regret(T: Expr, m: Expr, epsilon: Expr, eta: Expr) -> Expr:
    """The pseudo-regret with up to m queries, on two actions that always lose 0 and 1.

    After k queries she takes the bad action with probability bad[k]. For k < m that lasts P(S > k)/ε rounds on average.
    """
    law, bad = binomial(T, epsilon), real("bad", m + 1)
    given(every(m + 1, lambda k: bad[k] == 1 / (1 + exp(eta * k / epsilon))))
    return T * bad[m] + total(m, lambda k: (bad[k] - bad[m]) * at_least(law, k + 1) / epsilon)


@theorem("budget.chebyshev.bites", source=stoltz(2), automatic=False, instances=runs.LONG_CHEBYSHEV)
def chebyshev(T: Size, m: Size, delta: Real, epsilon: Real) -> None:
    """The exact chance of exhausting the budget, with Chebyshev's margin."""
    given(m <= T, 1 / m < delta, delta < 1, epsilon == (m - sqrt(m / delta)) / T)
    show(at_least(binomial(T, epsilon), m) <= delta)


@theorem("budget.overflow.bites", source=stoltz(2), automatic=False, instances=runs.LONG_CAPPED)
def overflow(T: Size, m: Size, epsilon: Real) -> None:
    """The exact chance of exhausting the budget, with coins that ask for half of it."""
    given(m <= T, epsilon == m / (2 * T))
    show(at_least(binomial(T, epsilon), m) <= minimum(2 / m, exp(-m / 8)))


@theorem("budget.pseudo_regret.bites", source=stoltz(2), automatic=False, instances=runs.LONG_UNCAPPED)
def pseudo_regret(T: Size, epsilon: Positive, eta: Positive) -> None:
    """The uncapped strategy's exact pseudo-regret, on two actions that always lose 0 and 1."""
    given(epsilon < 1)
    show(regret(T, T, epsilon, eta) <= log(2) / eta + eta * T / (2 * epsilon))


@theorem("budget.capped_regret.bites", source=stoltz(2), automatic=False, instances=runs.LONG_CAPPED)
def capped_regret(T: Size, m: Size, epsilon: Real, eta: Real) -> None:
    """The capped strategy's exact pseudo-regret, on two actions that always lose 0 and 1."""
    given(m <= T, epsilon == m / (2 * T), eta == sqrt(m * log(2)) / T)
    show(regret(T, m, epsilon, eta) <= 2 * T * sqrt(log(2) / m) + 2 * T / m)
