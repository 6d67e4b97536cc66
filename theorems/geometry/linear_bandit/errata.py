"""False formulas on linear bandits, as transcribed."""

from regretless.language import *
from regretless.theorems.sources import bubeck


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
