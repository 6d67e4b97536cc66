"""Runs of the reference (α, ψ)-UCB on arms with rewards in [0, 1]."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import Any

from regretless.language import Instances, sqrt

HALF = Fraction(1, 2)


def choices(start: Any, reward: Any) -> Callable[[int, Sequence[int]], int]:
    """The arm that an index policy pulls after each history of draws."""

    @cache
    def policy(history: tuple[int, ...]) -> Any:
        if not history:
            return start
        later = policy(history[:-1]).copy()
        arm = int(later.choose())
        later.update(arm, reward[arm][history[-1]])
        return later

    return lambda t, history: int(policy(tuple(history)).choose())


def _run(ctx: Any, K: int, reward: Any, alpha: Any, tails: str) -> dict[str, Any]:
    from regretless.numeric.algorithms.ucb import PsiUCB

    return {
        "I": choices(PsiUCB(K, ctx.mpf(alpha)), reward),
        "psi": (lambda lam: lam**2 / 8) if tails == "bounded" else (lambda lam: ctx.log(ctx.cosh(lam / 2))),
        "psi_star": lambda x: 2 * x**2,
        "b": lambda y: ctx.sqrt(y / 2),
    }


def unit_rewards(K: int, m: int) -> Any:
    from hypothesis import strategies as st

    payments = st.lists(st.fractions(0, 1, max_denominator=8), min_size=m, max_size=m)
    return st.lists(payments, min_size=K, max_size=K)


_QUARTER = Fraction(1, 4)
FAIR_COINS = {"K": 2, "m": 2, "nu": [[HALF, HALF]] * 2, "reward": [[0, 1]] * 2}
_SURE_GAP = {"K": 2, "m": 1, "nu": [[1], [1]], "reward": [[1], [0]], "a": 0, "alpha": 4}

_QUADRATIC = {"psi": lambda s: s**2 / 4, "psi_star": lambda x: x**2, "b": lambda y: sqrt(abs(y))}
ANY_RULE = Instances(
    run=_run,
    draw={"reward": unit_rewards, "alpha": [Fraction(5, 2), 3, 4], "tails": ["bounded"]},
    sizes={"K": (2, 2), "m": (2, 2), "T": (2, 4)},
    samples={"slope": lambda x: [4 * x]},  # λx - λ²/8 is largest at λ = 4x
    count=6,
    probes=[
        _QUADRATIC | {"m": 1},
        _QUADRATIC | FAIR_COINS,
    ],
)


def _with(*tight: dict[str, Any]) -> Instances:
    return replace(ANY_RULE, tight=tight)


TAILS = _with({**FAIR_COINS, "T": 4, "lam": 1, "tails": "fair coins"})
COUNTS = _with({**FAIR_COINS, "T": 2, "t": 2, "ell": 1, "epsilon": HALF, "lam": 20, "tails": "fair coins"})
BEST_COUNTS = _with({**FAIR_COINS, "T": 2, "t": 2, "ell": 1, "epsilon": HALF})
CONFIDENCE = _with({**FAIR_COINS, "T": 4, "t": 4, "alpha": _QUARTER})
COUNTING = _with({**FAIR_COINS, "T": 4, "u": 0})
TRICHOTOMY = _with(
    {
        **FAIR_COINS,
        "nu": [[_QUARTER, 1 - _QUARTER], [1 - _QUARTER, _QUARTER]],
        "a": 0,
        "j": 1,
        "T": 4,
        "t": 3,
        "alpha": Fraction(1, 20),
    }
)
PULLS = _with({**_SURE_GAP, "T": 40, "j": 1})
REGRET = _with({**_SURE_GAP, "T": 40})  # the bound is below T from T = 29
CLASSICAL = replace(REGRET, draw={**ANY_RULE.draw, "alpha": [4]})
