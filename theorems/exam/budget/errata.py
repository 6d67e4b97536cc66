"""The false formulas of exercise 2, as transcribed."""

from regretless.language import *
from regretless.theorems.exam.budget.regret import ExponentialWeights
from regretless.theorems.sources import stoltz


@erratum("errata.budget.chebyshev", corrected_by="budget.chebyshev", source=stoltz(2))
def least_confidence(T: Size, m: Size, delta: Real) -> None:
    """As transcribed, δ may be 1/m. Then ε is 0, and the estimated losses divide by it."""
    given(m <= T, 1 / m <= delta, delta < 1)
    show((m - sqrt(m / delta)) / T > 0)


@erratum("errata.budget.second_order", corrected_by="budget.second_order", source=stoltz(2))
def equals_minimum(weights: ExponentialWeights) -> None:
    """As transcribed, the loss of the weights is divided by the total loss and set equal to the least."""
    q, u = weights.q, weights.u
    given(u >= 0, total(total(u)) > 0)
    show(total(weights.T, lambda t: dot(q[t], u[t])) / total(total(u)) == smallest(total(u)))
