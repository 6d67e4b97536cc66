"""Runs of the reference budgeted forecaster, on the tree of its coins and actions."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from regretless.language import Instances

History = tuple[int, ...]
Values = dict[str, Any]

HALF = Fraction(1, 2)
OPPONENTS = ["constant", "punishes the last action", "follows the coins"]


def _losses(ctx: Any, opponent: str, N: int, history: History) -> list[Any]:
    action, coin = divmod(history[-1] if history else 0, 2)
    if opponent == "constant":
        return [ctx.mpf(i > 0) for i in range(N)]
    if opponent == "punishes the last action":
        return [ctx.mpf(i == action) for i in range(N)]
    return [ctx.mpf((3 * i + 2 * coin + len(history)) % 5) / 4 for i in range(N)]


def _replay(ctx: Any, first: Any, opponent: str) -> Callable[[History], Any]:
    """The forecaster after each history. The outcome 2i + z is the action i with the coin z."""

    @cache
    def after(history: History) -> Any:
        if not history:
            return first
        later = after(history[:-1]).copy()
        later.update(history[-1] % 2, _losses(ctx, opponent, first.n, history[:-1]))
        return later

    return after


def _game(ctx: Any, forecaster: Any, opponent: str) -> Values:
    from regretless.numeric.algorithms.budget import BudgetedForecaster

    N, epsilon = forecaster.n, forecaster.epsilon
    played = _replay(ctx, forecaster, opponent)
    uncapped = _replay(ctx, BudgetedForecaster(N, epsilon, forecaster.eta), opponent)
    return {
        "w": 2 * N,
        "P": lambda t, history: [
            p * chance for p in played(history).probabilities() for chance in (1 - epsilon, epsilon)
        ],
        "I": lambda t, history, outcome: outcome // 2,
        "Z": lambda t, history, outcome: int(uncapped(history).asks(outcome % 2)),
        "loss": lambda t, history: _losses(ctx, opponent, N, history),
        "p": lambda t, history: played(history).probabilities(),
        "p_tilde": lambda t, history: uncapped(history).probabilities(),
    }


def _uncapped(ctx: Any, N: int, epsilon: Any, eta: Any, opponent: str) -> Values:
    from regretless.numeric.algorithms.budget import BudgetedForecaster

    return _game(ctx, BudgetedForecaster(N, epsilon, eta), opponent)


def _tuned(ctx: Any, N: int, T: int, epsilon: Any, opponent: str) -> Values:
    eta = ctx.sqrt(2 * epsilon * ctx.log(N) / T)
    return {**_uncapped(ctx, N, epsilon, eta, opponent), "eta": eta}


def _capped(ctx: Any, N: int, T: int, m: int, opponent: str) -> Values:
    from regretless.numeric.algorithms.budget import BudgetedForecaster

    forecaster = BudgetedForecaster.capped(N, T, m, like=ctx.one)
    return {**_game(ctx, forecaster, opponent), "epsilon": forecaster.epsilon, "eta": forecaster.eta}


def _queries(ctx: Any, epsilon: Any) -> Values:
    """The tree of the coins alone, which reaches further."""
    from regretless.numeric.algorithms.budget import BudgetedForecaster

    first = BudgetedForecaster(2, epsilon, ctx.one)
    after = _replay(ctx, first, "constant")
    return {
        "w": 2,
        "epsilon": epsilon,
        "P": lambda t, history: [1 - first.epsilon, first.epsilon],
        "Z": lambda t, history, coin: int(after((*history, coin)).queries - after(history).queries),
    }


def _coins(ctx: Any, rate: Any) -> Values:
    return _queries(ctx, rate)


def _with_margin(ctx: Any, T: int, m: int, delta: Any) -> Values:
    return _queries(ctx, (m - ctx.sqrt(m / delta)) / T)


def _half_budget(ctx: Any, T: int, m: int) -> Values:
    return _queries(ctx, ctx.mpf(m) / (2 * T))


def _weights(u: Any, eta: Any) -> Values:
    from regretless.numeric.algorithms.experts import Hedge, play

    return {"q": play(Hedge(len(u[0]), eta), u)}


def _long(forecaster: Any, T: int) -> Values:
    """The law of the coins, and the chance of the bad action after each number of coins that are 1."""
    from regretless.numeric.algorithms.expectations import binomial

    bad = [forecaster.probabilities()[1]]
    for _ in range(forecaster.budget or T):
        forecaster.update(1, [0, 1])
        bad.append(forecaster.probabilities()[1])
    return {"law": binomial(T, forecaster.epsilon), "bad": bad, "epsilon": forecaster.epsilon, "eta": forecaster.eta}


def _long_with_margin(ctx: Any, T: int, m: int, delta: Any) -> Values:
    from regretless.numeric.algorithms.budget import BudgetedForecaster

    return _long(BudgetedForecaster(2, (m - ctx.sqrt(m / delta)) / T, ctx.one, m), T)


def _long_uncapped(T: int, epsilon: Any, eta: Any) -> Values:
    from regretless.numeric.algorithms.budget import BudgetedForecaster

    return _long(BudgetedForecaster(2, epsilon, eta), T)


def _long_capped(ctx: Any, T: int, m: int) -> Values:
    from regretless.numeric.algorithms.budget import BudgetedForecaster

    return _long(BudgetedForecaster.capped(2, T, m, like=ctx.one), T)


def _budgets(T: int) -> list[int]:
    return list(range(1, T + 1))


_RATES = [Fraction(1, 10), Fraction(1, 3), HALF, Fraction(4, 5), 1]
_COIN_TREES = {"T": (2, 4)}

COINS = Instances(run=_coins, draw={"rate": _RATES}, sizes=_COIN_TREES, count=4)
CHEBYSHEV = Instances(
    run=_with_margin,
    draw={"m": lambda T: _budgets(T)[1:], "delta": lambda m: [1 - (1 - Fraction(1, m)) * k / 8 for k in range(1, 8)]},
    sizes=_COIN_TREES,
    tight=[{"T": 5, "m": 2, "delta": Fraction(99, 100)}],
    count=4,
    probes=[{"T": 2, "w": 2, "m": 2, "Z": lambda t, past, k: 1 - 15 * k}],  # a skewed coin, outside [0, 1]
)
HALF_BUDGET = Instances(run=_half_budget, draw={"m": _budgets}, sizes=_COIN_TREES, tight=[{"T": 4, "m": 3}], count=4)
DEVIATION = replace(
    COINS,
    draw={"rate": _RATES, "Lambda": lambda rate, T: [rate * T * Fraction(k, 16) for k in (1, 4, 16)]},
    tight=[{"T": 4, "rate": HALF, "Lambda": HALF, "r": lambda t, history: -1}],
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
    count=3,
)
ESTIMATES = replace(UNCAPPED, draw={**UNCAPPED.draw, "eta": [HALF]})
TUNED = replace(UNCAPPED, run=_tuned, tight=[{"N": 2, "T": 3, "epsilon": 1, "opponent": "constant", "j": 0}])
CAPPED = Instances(
    run=_capped,
    draw={"opponent": OPPONENTS, "m": _budgets},
    sizes={"N": (2, 2), "T": (1, 2)},
    tight=[{"N": 2, "T": 2, "m": 1, "opponent": "punishes the last action"}, {"N": 3, "T": 1}],
    count=3,
)
FULL_BUDGET = replace(CAPPED, draw={**CAPPED.draw, "m": lambda T: [T]}, tight=[])
LOW_LEVEL = replace(CAPPED, draw={**CAPPED.draw, "Lambda": [Fraction(1, 100), Fraction(1, 8)]})
ANY_LEVEL = replace(LOW_LEVEL, tight=[*CAPPED.tight, {"N": 2, "T": 2, "Lambda": 1}])

LONG_CHEBYSHEV = replace(
    CHEBYSHEV, run=_long_with_margin, sizes={"T": (2, 40)}, tight=[{"T": 100, "m": 20, "delta": Fraction(1, 5)}]
)
LONG_UNCAPPED = Instances(
    run=_long_uncapped, sizes={"T": (2, 20)}, tight=[{"T": 100, "epsilon": HALF, "eta": Fraction(1, 25)}], count=3
)
LONG_CAPPED = Instances(
    run=_long_capped, draw={"m": _budgets}, sizes={"T": (2, 30)}, tight=[{"T": 200, "m": 50}], count=3
)
