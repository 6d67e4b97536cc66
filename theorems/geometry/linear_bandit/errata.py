"""False formulas on linear bandits, as transcribed."""

from regretless.language import *
from regretless.theorems.sources import bubeck


@erratum("errata.linear_bandit.estimator", corrected_by="linear_bandit.estimator", source=bubeck(4))
def invertible(p: Positive) -> None:
    """As transcribed, the covariance is inverted on a path polytope. With two parallel edges, of which the first is
    played with probability p, its determinant is 0.
    """
    given(p < 1)
    first, second, both = p - p**2, (1 - p) - (1 - p) ** 2, -p * (1 - p)
    show(first * second - both**2 != 0)


@erratum("errata.linear_bandit.regret", corrected_by="linear_bandit.regret.pathwise", source=bubeck(4))
def signed_estimate(n: Size, eta: Positive, g: Real) -> None:
    """As transcribed, the local norm at x_t bounds the regret whatever the sign and size of the estimate. This is one
    round for the entropy on the simplex, from its centre, with the estimate g·e_0 and the comparator e_0.
    """
    given(n >= 2)
    show(g / n - g <= log(n) / eta + eta / 2 * g**2 / n)


@erratum("errata.linear_bandit.regret.2", corrected_by="linear_bandit.regret.tuned", source=bubeck(4))
def tuned_constant(V: Positive, T: Size, spread: Positive) -> None:
    """As transcribed, the best step gives √(VT·range). A factor √2 is missing."""
    eta = notation("η", sqrt(2 * spread / (V * T)))
    show(spread / eta + eta * V * T / 2 <= sqrt(V * T * spread))


@erratum("errata.linear_bandit.variance", corrected_by="linear_bandit.variance", source=bubeck(4))
def variance_is_trace(r: Positive, loss: Real) -> None:
    """As transcribed, the mean square equals the trace, although the loss seen was bounded by 1 on the way. Here
    φ = −log(1 − x²), x = 0, and a is r or −r.
    """
    given(r <= 1, abs(loss) <= 1)
    C, H = r**2, 2
    show(sum((a / C * (loss * a)) ** 2 / H for a in (r, -r)) / 2 == 1 / (C * H))


@erratum("errata.linear_bandit.range", corrected_by="linear_bandit.range", source=bubeck(4))
def range_sign(y: Real) -> None:
    """As transcribed, the range is at most n times the log of the distance to the boundary, which has the wrong sign.
    Here φ = −log(1 − x²) on [−1, 1].
    """
    given(abs(y) < 1)
    show(-log(1 - y**2) <= log(1 - abs(y)))
