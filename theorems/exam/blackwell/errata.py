"""The false formulas of exercise 3, as transcribed.

Each is stated for the first rounds of a game in which the opponent has M = 1 action and the target is a single loss.
"""

from regretless.language import *
from regretless.theorems.sources import stoltz


class OneReply:
    """The player has two losses in ℝ^d, and the target is the first. She plays uniformly, and then the first."""

    def __init__(self) -> None:
        self.M, d = size("M"), size("d")
        self.target, self.other = real("target", d), real("other", d)
        given(self.M == 1)
        self.m_bar = (self.target + self.other) / 2
        self.first = notation("d_1²", norm_squared(self.m_bar - self.target))
        self.second = notation("d_2²", norm_squared((self.m_bar + self.target) / 2 - self.target))


@erratum("errata.blackwell.halfspace", corrected_by="blackwell.halfspace", source=stoltz(3))
def unshifted_hint(game: OneReply) -> None:
    """As transcribed, the hint subtracts c̄ from the loss on one side of the minimax equation only."""
    away, c = game.m_bar - game.target, game.target
    show(
        minimum(dot(away, game.target - c), dot(away, game.other - c))
        == minimum(dot(away, game.target), dot(away, game.other))
    )


@erratum("errata.blackwell.recursion", corrected_by="blackwell.recursion.radius", source=stoltz(3))
def actions_for_radius(game: OneReply) -> None:
    """As transcribed, the recursion has 4M², with M the number of the opponent's actions. Here t = 1."""
    show(game.second <= (1 - Fraction(2, 2)) * game.first + 4 * game.M**2 / 2**2)


@erratum("errata.blackwell.rate", corrected_by="blackwell.rate.radius", source=stoltz(3))
def rate_in_actions(game: OneReply) -> None:
    """As transcribed, the rate is 2M/√t, with M the number of the opponent's actions. Here t = 1."""
    show(sqrt(game.first) <= 2 * game.M / sqrt(1))
