"""Adversarial bandits: `probabilities()`, then `update(arm, loss)` with the loss in [0, 1]."""

import numpy as np

from .arithmetic import Array, Numbers, pick
from .experts import Forecaster, GreedyMirrorDescent, Hedge, Reduction, tsallis_leader
from .learner import Batch, StepSize
from .maps import MirrorMap
from .validation import in_unit_interval, require

LEAST_FLOAT_PROBABILITY = 1e-200  # stands for one that has underflowed, so that estimates and their sums stay finite


class ImportanceWeighted(Reduction):
    """Feeds a full-information forecaster the estimate loss / x[arm] on the arm drawn, and 0 elsewhere."""

    def __init__(self, forecaster: Forecaster) -> None:
        self.forecaster, self.arithmetic, self.n = forecaster, forecaster.arithmetic, forecaster.n

    def estimate(self, arm: Numbers, loss: Numbers) -> Array:
        """The vector that `update(arm, loss)` would feed the forecaster."""
        x = self.probabilities()
        arm, loss = self._pull(arm, loss, "loss", x)
        in_unit_interval(loss, "loss")
        chance = pick(x, arm)
        if self.arithmetic.is_float:
            chance = np.maximum(chance, LEAST_FLOAT_PROBABILITY)
        require(chance[..., 0] > 0, arm, "arm", "one of positive probability")
        estimate = self.arithmetic.full(x.shape)
        np.put_along_axis(estimate, arm[..., None], loss[..., None] / chance, axis=-1)
        return estimate

    def update(self, arm: Numbers, loss: Numbers) -> None:
        self.forecaster.step(self.estimate(arm, loss))
        self.t += 1


class Exp3(ImportanceWeighted):
    """Hedge on the estimates, with no added exploration."""

    def __init__(self, n: int, eta: StepSize, batch: Batch = ()) -> None:
        super().__init__(Hedge(n, eta, batch))


class TsallisInf(ImportanceWeighted):
    """The lazy Tsallis leader on the estimates, with eta_t = a / sqrt(t + 1)."""

    def __init__(self, n: int, a: Numbers = 1, batch: Batch = (), greedy: bool = False) -> None:
        super().__init__(tsallis_leader(n, a, batch, greedy))


class BanditMirrorDescent(ImportanceWeighted):
    """Greedy mirror descent on the estimates, with a map that keeps every arm's probability positive."""

    def __init__(self, n: int, eta: StepSize, mirror: MirrorMap, batch: Batch = ()) -> None:
        if not mirror.on_positives:
            raise ValueError(f"the {type(mirror).__name__} map lets probabilities reach 0, which biases the estimates")
        super().__init__(GreedyMirrorDescent(n, eta, mirror, batch))
