"""Runs of the reference (α, ψ)-UCB on arms with rewards in [0, 1]."""

from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from regretless.language import Instances, arrays, replayed, sqrt
from regretless.numeric.algorithms.ucb import PsiUCB
from regretless.theorems.geometry.runs import History, Values

HALF = Fraction(1, 2)


def choices(start: Any, reward: Any) -> Callable[[int, History], Any]:
    """The arm that an index policy pulls after each history of draws."""
    payments, chosen = start.arithmetic.array(reward), cache(lambda history: after(history).choose())
    after = replayed(start, lambda policy, past: policy.update(arm := chosen(past[:-1]), payments[arm, past[-1]]))
    return lambda t, history: chosen(history)


def _run(ctx: Any, batch: Any, K: int, reward: Any, tails: str, alpha: Any) -> Values:
    return {
        "I": choices(PsiUCB(K, ctx.mpf(alpha), batch=batch), reward),
        "psi": (lambda lam: lam**2 / 8) if tails == "bounded" else (lambda lam: ctx.log(ctx.cosh(lam / 2))),
        "psi_star": lambda x: 2 * x**2,
        "b": lambda y: ctx.sqrt(y / 2),
    }


def unit_rewards(K: int, m: int) -> Any:
    return arrays([Fraction(k, 8) for k in (0, 8, 4, 1, 7, 2, 6, 3, 5)], K, m)


_QUARTER = Fraction(1, 4)
FAIR_COINS = {"K": 2, "m": 2, "nu": [[HALF, HALF]] * 2, "reward": [[0, 1]] * 2}
_SURE_GAP = {"K": 2, "m": 1, "nu": [[1], [1]], "reward": [[1], [0]], "a": 0, "alpha": 4}

_QUADRATIC = {"psi": lambda s: s**2 / 4, "psi_star": lambda x: x**2, "b": lambda y: sqrt(abs(y))}
ANY_RULE = Instances(
    run=_run,
    draw={"reward": unit_rewards, "alpha": [Fraction(5, 2), 3, 4], "tails": ["bounded"]},
    sizes={"K": (2, 2), "m": (2, 2), "T": (2, 4)},
    samples={"slope": lambda x: [4 * x]},  # λx - λ²/8 is largest at λ = 4x
    long={"K": 50},
    probes=[_QUADRATIC | {"m": 1}, _QUADRATIC | FAIR_COINS],
)


def _with(*tight: dict[str, Any]) -> Instances:
    return replace(ANY_RULE, tight=tight)


TAILS = _with({**FAIR_COINS, "T": 4, "lam": 1, "tails": "fair coins"})
COUNTS = _with({**FAIR_COINS, "T": 2, "t": 2, "ell": 1, "epsilon": HALF, "lam": 20, "tails": "fair coins"})
BEST_COUNTS = _with({**FAIR_COINS, "T": 2, "t": 2, "ell": 1, "epsilon": HALF})
CONFIDENCE = _with({**FAIR_COINS, "T": 4, "t": 4, "alpha": _QUARTER})
COUNTING = _with({**FAIR_COINS, "T": 4, "u": 0})
_SKEWED = [[_QUARTER, 1 - _QUARTER], [1 - _QUARTER, _QUARTER]]
TRICHOTOMY = _with({**FAIR_COINS, "nu": _SKEWED, "a": 0, "j": 1, "T": 4, "t": 3, "alpha": Fraction(1, 20)})
PULLS = _with({**_SURE_GAP, "T": 40, "j": 1})
REGRET = _with({**_SURE_GAP, "T": 40})  # the bound is below T from T = 29
CLASSICAL = replace(REGRET, draw={**ANY_RULE.draw, "alpha": [4]})
