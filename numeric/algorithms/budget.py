"""Label-efficient prediction: `probabilities()`, then `update(coin, losses)` with a Bernoulli(epsilon) coin."""

from typing import Self

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, log, sqrt
from .experts import Hedge, Reduction
from .learner import Batch, batch_shape
from .validation import count, in_unit_interval, per_run, require


class BudgetedForecaster(Reduction):
    """Hedge on losses / epsilon from the rounds queried: those whose coin is 1, while the budget lasts."""

    def __init__(self, n: int, epsilon: Numbers, eta: Numbers, budget: int | None = None, batch: Batch = ()) -> None:
        self.arithmetic = Arithmetic.of(epsilon, eta)
        rate = self.arithmetic.array(epsilon, "epsilon")
        require((rate > 0) & (rate <= 1), rate, "epsilon", "in (0, 1]")
        self.epsilon, self.eta = rate.copy()[()], self.arithmetic.array(eta, "eta").copy()[()]
        self.budget = None if budget is None else count(budget, "budget", least=0)
        shape = batch_shape(batch, epsilon, eta)
        self.n, self.forecaster = n, Hedge(n, self.eta, shape)
        self.queries = np.zeros(shape, dtype=np.int64)

    @classmethod
    def capped(cls, n: int, horizon: int, budget: int, batch: Batch = (), like: Number = 1.0) -> Self:
        """The tuning epsilon = m / 2T, eta = sqrt(m log n) / T. Give an mpf as `like` to compute in its context."""
        require(count(budget, "budget") <= count(horizon, "horizon"), budget, "budget", "at most the horizon")
        number = Arithmetic.of(like).number
        eta = sqrt(log(number(count(n, "n", least=2))) * budget) / horizon
        return cls(n, number(budget) / (2 * horizon), eta, budget, batch)

    def asks(self, coin: Numbers) -> Array:
        """Whether this coin makes the forecaster query the round's losses."""
        coin = np.broadcast_to(per_run(np.asarray(coin), self.queries.shape, "coin"), self.queries.shape)
        require((coin == 0) | (coin == 1), coin, "coin", "0 or 1")
        return np.asarray((coin == 1) & (self.budget is None or self.queries < self.budget))

    def update(self, coin: Numbers, losses: Numbers) -> None:
        """The losses have an effect only where `asks(coin)`."""
        losses = in_unit_interval(self._vectors(losses, "losses", self.probabilities()), "losses")
        asked = self.asks(coin).astype(np.int64)
        self.forecaster.step(losses * asked[..., None] / self._column(self.epsilon, "epsilon"))
        self.queries = self.queries + asked
        self.t += 1
