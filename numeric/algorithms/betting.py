"""The Krichevsky-Trofimov bettor."""

from collections.abc import Iterable

from .arithmetic import Number


def kt_wealth(coins: Iterable[Number], start: Number) -> list[Number]:
    """The wealth before each coin in [-1, 1], and at the end. After t coins it stakes their sum over t + 1."""
    wealth, lead = [start], 0 * start
    for t, coin in enumerate(coins):
        wealth.append(wealth[t] * (1 + coin * lead / (t + 1)))
        lead += coin
    return wealth
