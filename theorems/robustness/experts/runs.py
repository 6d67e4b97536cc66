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


_STEPS = [Fraction(1, 20), Fraction(1, 4), Fraction(1, 2), 1, Fraction(19, 10)]
_ONE_GOOD_EXPERT = {"n": 2, "T": 24, "loss": [[0, 1]] * 24}  # the regret nears (log n)/η as ηT grows

GRADIENT_DESCENT = Instances(_descent, tight=[_ONE_GOOD_EXPERT], sizes={"n": (2, 4), "T": (1, 6)})
HEDGE = replace(GRADIENT_DESCENT, run=_hedge, tight=[_ONE_GOOD_EXPERT | {"eta": "1/4"}])
WEIGHTS = replace(HEDGE, run=_weights)
_SMALL_LOSS = [_ONE_GOOD_EXPERT | {"L_bar": 0}, _ONE_GOOD_EXPERT | {"L_bar": 4}]
HEDGE_SMALL_LOSS, WEIGHTS_SMALL_LOSS = replace(HEDGE, tight=_SMALL_LOSS), replace(WEIGHTS, tight=_SMALL_LOSS)
HEDGE_ANY_LOSSES = Instances(lambda n, eta, g: _hedge(n, eta, g), {"eta": _STEPS})
HEDGE_LARGE_LOSSES = replace(HEDGE_ANY_LOSSES, tight=[{"n": 2, "T": 24, "eta": "1/4", "g": [[0, 1]] * 24, "q": [1, 0]}])
