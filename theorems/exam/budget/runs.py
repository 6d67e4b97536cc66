"""Runs of the reference budgeted forecaster, on the tree of its coins and actions."""

from dataclasses import replace
from fractions import Fraction
from typing import Any

import numpy as np

from regretless.language import Instances, replayed
from regretless.numeric.algorithms.budget import BudgetedForecaster
from regretless.numeric.algorithms.experts import Hedge, play
from regretless.theorems.geometry.runs import History, Values

HALF = Fraction(1, 2)
OPPONENTS = ["constant", "punishes the last action", "follows the coins"]


def _game(forecaster: Any, batch: Any, opponent: str) -> Values:
    """The outcome 2i + z is the action i with the coin z."""
    N, epsilon, actions = forecaster.n, forecaster.epsilon, np.arange(forecaster.n)

    def loss(t: int, history: History) -> Any:
        action, coin = divmod(np.asarray(history[-1] if t else 0)[..., None], 2)
        quarters = [4 * (actions > 0), 4 * (actions == action), (3 * actions + 2 * coin + t) % 5]
        return forecaster.arithmetic.array(quarters[OPPONENTS.index(opponent)]) / 4

    def update(state: Any, history: History) -> None:
        state.update(history[-1] % 2, loss(len(history) - 1, history[:-1]))

    played, free = replayed(forecaster, update), BudgetedForecaster(N, epsilon, forecaster.eta, batch=batch)
    uncapped, coins = played if forecaster.budget is None else replayed(free, update), np.array([1 - epsilon, epsilon])
    return {
        "epsilon": epsilon,
        "w": 2 * N,
        "eta": forecaster.eta,
        "P": lambda t, history: (played(history).probabilities()[..., None] * coins).reshape(*batch, 2 * N),
        "I": lambda t, history, outcome: outcome // 2,
        "Z": lambda t, history, outcome: uncapped(history).asks(outcome % 2) * 1,
        "loss": loss,
        "p": lambda t, history: played(history).probabilities(),
        "p_tilde": lambda t, history: uncapped(history).probabilities(),
    }


def _uncapped(batch: Any, N: int, epsilon: Any, eta: Any, opponent: str) -> Values:
    return _game(BudgetedForecaster(N, epsilon, eta, batch=batch), batch, opponent)


def _tuned(ctx: Any, batch: Any, N: int, T: int, epsilon: Any, opponent: str) -> Values:
    return _uncapped(batch, N, epsilon, ctx.sqrt(2 * epsilon * ctx.log(N) / T), opponent)


def _capped(ctx: Any, batch: Any, N: int, T: int, m: int, opponent: str) -> Values:
    return _game(BudgetedForecaster.capped(N, T, m, batch, like=ctx.one), batch, opponent)


def _coins(epsilon: Any, batch: Any) -> Values:
    """The tree of the coins alone, which reaches further."""
    first, chances = BudgetedForecaster(2, epsilon, 1, batch=batch), [1 - epsilon, epsilon]
    after = replayed(first, lambda state, history: state.update(history[-1], [0, 1]))
    return {"w": 2, "epsilon": epsilon, "P": lambda t, past: chances, "Z": lambda t, past, k: after(past).asks(k) * 1}


def _weights(u: Any, eta: Any) -> Values:
    return {"q": play(Hedge(len(u[0]), eta), u)}


def _budgets(T: int) -> range:
    return range(1, T + 1)


_RATES = [Fraction(1, 10), Fraction(1, 3), HALF, Fraction(4, 5), 1]
_COIN_TREES = {"T": (2, 4)}

COINS = Instances(run=_coins, draw={"epsilon": _RATES}, sizes=_COIN_TREES)
CHEBYSHEV = Instances(
    run=lambda ctx, batch, T, m, delta: _coins((m - ctx.sqrt(m / delta)) / T, batch),
    draw={
        "m": lambda T: _budgets(T)[1:],
        "delta": lambda m: [1 - (1 - Fraction(1, m)) * k / 64 for k in range(1, 64)],
    },
    sizes=_COIN_TREES,
    tight=[{"T": 5, "m": 2, "delta": Fraction(99, 100)}],
    probes=[{"T": 2, "w": 2, "m": 2, "Z": lambda t, past, k: 1 - 15 * k}],  # a skewed coin, outside [0, 1]
)
HALF_BUDGET = Instances(
    run=lambda ctx, batch, T, m: _coins(ctx.mpf(m) / (2 * T), batch),
    draw={"m": _budgets},
    sizes=_COIN_TREES,
    tight=[{"T": 4, "m": 3}],
)
DEVIATION = replace(
    COINS,
    draw={"epsilon": _RATES, "Lambda": lambda epsilon, T: [epsilon * T * Fraction(k, 16) for k in (1, 4, 16)]},
    tight=[{"T": 4, "epsilon": HALF, "Lambda": HALF, "r": lambda t, history: -1}],
)

WEIGHTS = Instances(run=_weights)
SECOND_ORDER = replace(
    WEIGHTS,
    tight=[
        {"N": 2, "T": 30, "eta": Fraction(1, 5), "u": [[0, 1]] * 30},
        {"N": 2, "T": 2, "eta": 1, "u": [[0, 5], [9, 0]]},
    ],
)

UNCAPPED = Instances(
    run=_uncapped,
    draw={"opponent": OPPONENTS, "epsilon": _RATES},
    sizes={"N": (2, 2), "T": (1, 2)},
    tight=[{"N": 2, "T": 3, "epsilon": 1, "eta": Fraction(2, 3), "opponent": "constant"}, {"N": 3, "T": 1}],
    long={"N": 50},
)
ESTIMATES = replace(UNCAPPED, draw={**UNCAPPED.draw, "eta": [HALF]})
TUNED = replace(UNCAPPED, run=_tuned, tight=[{"N": 2, "T": 3, "epsilon": 1, "opponent": "constant", "j": 0}])
CAPPED = Instances(
    run=_capped,
    draw={"opponent": OPPONENTS, "m": _budgets},
    sizes={"N": (2, 2), "T": (1, 2)},
    tight=[{"N": 2, "T": 2, "m": 1, "opponent": "punishes the last action"}, {"N": 3, "T": 1}],
    long={"N": 50},
)
FULL_BUDGET = replace(CAPPED, draw={**CAPPED.draw, "m": lambda T: [T]}, tight=[])
LOW_LEVEL = replace(CAPPED, draw={**CAPPED.draw, "Lambda": [Fraction(1, 100), Fraction(1, 8)]})
ANY_LEVEL = replace(LOW_LEVEL, tight=[*CAPPED.tight, {"N": 2, "T": 2, "Lambda": 1}])
