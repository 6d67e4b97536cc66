"""Forecasters with a budget, written out as the tables of a finite memory."""

from collections.abc import Callable
from typing import Any

from regretless.language import Instances
from regretless.numeric.algorithms.budget import BudgetedForecaster

Seen = tuple[int, ...]  # for each round 0 without a query, else 1 + the bit
Strategy = Callable[[int, Seen], tuple[int, int]]  # from her coins and what she has seen, her action and her query

_TOSSES = [((1, 1, 1, 1), 0.45), ((0, 1, 0, 1), 0.55)]  # the coins of the queries, and the quantile of the actions


def _majority(m: int) -> Strategy:
    """The best one against the two biases: query first, then follow the majority and toss for a tie."""

    def strategy(r: int, seen: Seen) -> tuple[int, int]:
        lead = seen.count(2) - seen.count(1)
        return int(lead < 0) if lead else r, int(len(seen) < m)

    return strategy


def _reference(N: int, T: int, m: int) -> Strategy:
    def strategy(r: int, seen: Seen) -> tuple[int, int]:
        (coins, quantile), forecaster = _TOSSES[r], BudgetedForecaster.capped(N, T, min(m, T))
        for coin, digit in zip(coins, seen, strict=False):
            forecaster.update(coin, [int((j == 0) == (digit == 1)) for j in range(N)])
        return int((forecaster.probabilities().cumsum() < quantile).sum()), int(forecaster.asks(coins[len(seen)]))

    return strategy


def _tables(N: int, T: int, m: int, forecaster: str) -> dict[str, Any]:
    strategy = _majority(m) if forecaster == "majority" else _reference(N, T, m)
    states: list[list[tuple[int, Seen]]] = [[(r, ()) for r in range(len(_TOSSES))]]
    moves, successors = {}, {}
    for t in range(T):
        states.append([])
        for h, (r, seen) in enumerate(states[t]):
            moves[t, h] = strategy(r, seen)
            for digit in (1, 2) if moves[t, h][1] else (0,):
                successors[t, h, digit] = len(states[-1])
                states[-1].append((r, (*seen, digit)))

    def memory(t: int, bits: tuple[int, ...], h: int) -> int:
        for s in range(t):
            h = successors[s, h, moves[s, h][1] * (1 + bits[s])]
        return h

    return {
        "k": len(_TOSSES),
        "n": len(states[-1]),
        "act": lambda t, h: moves.get((t, h), (0, 0))[0],
        "ask": lambda t, h: moves.get((t, h), (0, 0))[1],
        "learn": lambda t, h, digit: successors.get((t, h, digit), 0),
        "H": memory,
    }


FORECASTERS = Instances(
    run=_tables,
    draw={"forecaster": ["majority", "reference"]},
    sizes={"N": (2, 3), "T": (1, 2), "m": (1, 2)},
    tight=[{"N": 2, "T": 3, "m": 1, "forecaster": "majority"}],
    long={},
)
