"""False formulas on UCB, as transcribed."""

from regretless.language import *
from regretless.theorems.adaptivity.ucb.concentration import all_accurate
from regretless.theorems.adaptivity.ucb.regret import UCB
from regretless.theorems.exam.psi_ucb.model import Arms
from regretless.theorems.sources import bubeck

_FIRST_ARM = {(0, ()): 0, (1, (0,)): 0, (1, (1,)): 0}
_WIDE = {"K": 1, "T": 2, "m": 2, "nu": [["1/2", "1/2"]], "reward": [[-10, 10]], "mu": [0], "I": _FIRST_ARM}
_ONE_ROUND = {"K": 2, "T": 1, "m": 1, "a": 1, "nu": [[1], [1]], "reward": [[0], [1]], "mu": [0, 1], "I": {(0, ()): 0}}


@erratum("errata.ucb.concentration", corrected_by="ucb.concentration", source=bubeck(5), witness=_WIDE)
def unbounded_rewards(arms: Arms) -> None:
    """The averages are said to be within their radii with probability 1 - 1/T, with no range for the rewards."""
    given(arms.T**2 >= 2 * arms.K)
    show(Pr(all_accurate(arms)) >= 1 - 1 / arms.T)


@erratum("errata.ucb.pull_count", corrected_by="ucb.pull_count", source=bubeck(5))
def radius_of_half_the_gap(mu: UnitInterval, mu_hat: UnitInterval, mu_star: UnitInterval, r: Positive) -> None:
    """2r ≤ Δ is said to keep a worse arm's index below the best mean. At 2r = Δ they can be equal."""
    given(abs(mu_hat - mu) <= r, 2 * r <= mu_star - mu)
    show(mu_hat + r < mu_star)


@erratum("errata.ucb.regret_sharp", corrected_by="ucb.regret_sharp", source=bubeck(5), witness=_ONE_ROUND)
def one_round(ucb: UCB) -> None:
    """The bound has no condition on T, and is 0 at T = 1."""
    show(ucb.regret() <= ucb.over_worse_arms(lambda gap: 8 * log(ucb.T) / gap))
