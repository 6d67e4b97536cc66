"""Runs of the reference learners for experts."""

from dataclasses import replace
from typing import Any

import numpy as np

from regretless.language import Fraction, Instances
from regretless.numeric.algorithms.descent import gradient_descent
from regretless.numeric.algorithms.domains import Simplex
from regretless.numeric.algorithms.experts import Hedge, MultiplicativeWeights, play


def _descent(ctx: Any, n: int, eta: Any, loss: Any) -> dict[str, Any]:
    return {"p": gradient_descent(Simplex(), [ctx.mpf(1) / n] * n, loss, eta).x}


def _weights(n: int, eta: Any, loss: Any) -> dict[str, Any]:
    learner = MultiplicativeWeights(n, eta)
    p, w = play(learner, loss), [learner.weights]
    for row in loss:
        learner.update(row)
        w.append(learner.weights)
    return {"p": p, "w": np.array(w)}


def _hedge(n: int, eta: Any, loss: Any) -> dict[str, Any]:
    return {"p": play(Hedge(n, eta), loss)}


def _hedge_on_any(n: int, eta: Any, g: Any) -> dict[str, Any]:
    return _hedge(n, eta, g)


def _one_good_expert(T: int, **more: Any) -> dict[str, Any]:
    """The losses (0, 1) in every round: the regret nears (log n)/η as ηT grows."""
    return {"n": 2, "T": T, "loss": [[0, 1]] * T, **more}


_STEPS = [Fraction(1, 20), Fraction(1, 4), Fraction(1, 2), 1, Fraction(19, 10)]
_TUNED = Instances(sizes={"n": (2, 4), "T": (1, 12)}, tight=[_one_good_expert(24)])
_ANY_STEP = replace(_TUNED, tight=[_one_good_expert(24, eta="1/4")])
_SMALL_LOSS = replace(_TUNED, tight=[_one_good_expert(24, L_bar=0), _one_good_expert(12, L_bar=4)])

GRADIENT_DESCENT = replace(_TUNED, run=_descent)
WEIGHTS = replace(_ANY_STEP, run=_weights, draw={"eta": [*_STEPS[:3], Fraction(9, 10)]})
WEIGHTS_SMALL_STEP = replace(WEIGHTS, draw={"eta": _STEPS[:3]})
WEIGHTS_TUNED = replace(_SMALL_LOSS, run=_weights)
WEIGHTS_HORIZON = replace(_TUNED, run=_weights)
HEDGE = replace(_ANY_STEP, run=_hedge)
HEDGE_SMALL_STEP = replace(HEDGE, draw={"eta": _STEPS})
HEDGE_TUNED = replace(_TUNED, run=_hedge)
HEDGE_SMALL_LOSS = replace(_SMALL_LOSS, run=_hedge)
HEDGE_ANY_LOSSES = Instances(run=_hedge_on_any, draw={"eta": _STEPS})
HEDGE_LARGE_LOSSES = replace(HEDGE_ANY_LOSSES, tight=[{"n": 2, "T": 24, "eta": "1/4", "g": [[0, 1]] * 24, "q": [1, 0]}])
