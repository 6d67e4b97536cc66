"""The false formulas of exercise 2, as transcribed."""

from regretless.language import *
from regretless.theorems.exam.budget.regret import ExponentialWeights
from regretless.theorems.sources import stoltz


@erratum("errata.budget.chebyshev", corrected_by="budget.chebyshev", source=stoltz(2))
def least_confidence(T: Size, m: Size, delta: Real) -> None:
    """As transcribed, δ may be 1/m. Then ε is 0, and the estimated losses divide by it."""
    given(m <= T, 1 / m <= delta, delta < 1)
    show((m - sqrt(m / delta)) / T > 0)


@erratum("errata.budget.chebyshev.2", corrected_by="budget.chebyshev", source=stoltz(2))
def budget_above_horizon(T: Size, m: Size, delta: Real) -> None:
    """As transcribed, m may exceed T. Then ε need not be a probability."""
    given(1 / m < delta, delta < 1)
    show((m - sqrt(m / delta)) / T <= 1)


@erratum("errata.budget.capped_regret", corrected_by="budget.capped_regret", source=stoltz(2))
def regret_above_horizon(N: Size, m: Size) -> None:
    """As transcribed, m may exceed T. With T = 1, the uniform first play already has more regret than the bound."""
    loss, j = unit_interval("loss", N), index("j", N)
    given(N >= 2)
    show(total(loss) / N - loss[j] <= 2 * sqrt(log(N) / m) + 4 / m)


@erratum("errata.budget.second_order", corrected_by="budget.second_order", source=stoltz(2))
def equals_minimum(weights: ExponentialWeights) -> None:
    """As transcribed, the loss of the weights is divided by the total loss and set equal to the least."""
    q, u = weights.q, weights.u
    given(u >= 0, total(total(u)) > 0)
    show(total(weights.T, lambda t: dot(q[t], u[t])) / total(total(u)) == smallest(total(u)))


@erratum("errata.budget.second_order.2", corrected_by="basics.exp_quadratic", source=stoltz(2))
def hint_without_sign(x: Real) -> None:
    """As transcribed, the hint gives no range for x. It needs x ≥ 0, which holds where it is used."""
    show(exp(-x) <= 1 - x + x**2 / 2)


@erratum("errata.budget.lower_bound", corrected_by="budget.lower_bound", source=stoltz(2), witness={"T": 1})
def single_action(T: Size) -> None:
    """As transcribed, N may be 1. Then no losses give a positive regret, so no c > 0 will do."""

    def regret(loss: Expr) -> Expr:
        return total(loss) - smallest(1, lambda j: total(loss))

    show(exists(lambda loss: between(0, loss, 1) & (regret(loss) > 0), T))
