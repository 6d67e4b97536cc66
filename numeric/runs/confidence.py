"""What simulated paths say of an expectation: an interval that misses it with a stated probability, the risk."""

from __future__ import annotations

import numpy as np

from regretless.numeric.runs.intervals import Array


def student_radius(variance: Array, count: int, risk: float) -> Array:
    """Half the width of Student's interval, from the mean squared deviation of `count` samples.

    Its risk is exact for normal samples, and approximate for a sum over many rounds.
    """
    from scipy.special import stdtrit

    return stdtrit(count - 1, 1 - risk / 2) * np.sqrt(variance / (count - 1))


def binomial_interval(fewest: Array, most: Array, count: int, risk: float) -> tuple[Array, Array]:
    """Clopper and Pearson's interval for a probability, whose event happened on `fewest` to `most` of `count` paths.

    Its risk is exact, even when all paths agree.
    """
    from scipy.special import betaincinv

    low = np.where(fewest > 0, betaincinv(np.maximum(fewest, 1), count - fewest + 1, risk / 2), 0)
    high = np.where(most < count, betaincinv(most + 1, np.maximum(count - most, 1), 1 - risk / 2), 1)
    return low, high
