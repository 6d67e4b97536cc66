"""Upper confidence bounds: `choose()`, then `update(arm, reward)`. Any arm may be replayed, chosen or not."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from fractions import Fraction
from typing import Self

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, log, sqrt
from .learner import Batch, Learner, batch_shape
from .validation import count, positive


class IndexPolicy(Learner, ABC):
    """Plays an arm of largest mean reward plus bonus, the first of them on a tie. Unplayed arms come first."""

    def __init__(self, n: int, arithmetic: Arithmetic, shape: tuple[int, ...]) -> None:
        self.n, self.arithmetic = count(n, "n"), arithmetic
        self.counts = np.zeros((*shape, n), dtype=np.int64, order="F")
        self.sums = arithmetic.full((*shape, n))

    @abstractmethod
    def bonus(self, counts: Array, t: int) -> Array:
        """The bonus in round t of arms pulled `counts` >= 1 times."""

    def indices(self) -> Array:
        pulls = np.maximum(self.counts, 1).astype(self.sums.dtype)
        values = self.sums / pulls
        values += self.bonus(pulls, self.t)
        if not self.counts.all():
            values[self.counts == 0] = np.inf if self.arithmetic.is_float else self.arithmetic.context.inf
        return values

    def after(self, counts: Array, sums: Array, t: int) -> Self:
        """This policy in a batch of given states, after t rounds."""
        twin = self.copy()
        twin.counts, twin.sums, twin.t = counts, sums, t
        return twin

    def choose(self) -> Array:
        return self.indices().argmax(axis=-1)

    def update(self, arm: Numbers, reward: Numbers) -> None:
        arm, reward = self._pull(arm, reward, "reward", self.counts)
        pulled = (*np.indices(arm.shape, sparse=True), arm)
        counts, sums = self.counts.copy(order="F"), self.sums.copy(order="F")
        counts[pulled] += 1
        sums[pulled] += reward[()]
        self.counts, self.sums = counts, sums
        self.t += 1


def subgaussian(variance: Number) -> Callable[[Array], Array]:
    """The inverse of psi* for psi(s) = variance * s^2 / 2. Rewards in [0, 1] have variance 1/4."""
    positive(Arithmetic.of(variance).number(variance, "variance"), "variance")
    return lambda y: sqrt(y * (Arithmetic.of(y).number(variance, "variance") * 2))


HOEFFDING = subgaussian(Fraction(1, 4))


class PsiUCB(IndexPolicy):
    """(alpha, psi)-UCB: the bonus is inverse(alpha * log(t + 1) / pulls), where `inverse` inverts psi* on arrays."""

    def __init__(
        self, n: int, alpha: Numbers = 4, inverse: Callable[[Array], Array] = HOEFFDING, batch: Batch = ()
    ) -> None:
        super().__init__(n, Arithmetic.of(alpha), batch_shape(batch, alpha))
        self.alpha = self._column(positive(self.arithmetic.array(alpha, "alpha"), "alpha"), "alpha")
        self.inverse = inverse

    def bonus(self, counts: Array, t: int) -> Array:
        return self.inverse(self.alpha * log(self.arithmetic.number(t + 1)) / counts)


class UCB1(IndexPolicy):
    """After t plays the bonus is sqrt(2 log(t) / pulls). Give an mpf as `like` to compute in its context."""

    def __init__(self, n: int, batch: Batch = (), like: Number = 1.0) -> None:
        super().__init__(n, Arithmetic.of(like), batch_shape(batch))

    def bonus(self, counts: Array, t: int) -> Array:
        return sqrt(2 * log(self.arithmetic.array([max(t, 1)])) / counts)


class FixedHorizonUCB(IndexPolicy):
    """The bonus is sqrt(2 log(horizon) / pulls). Give an mpf as `like` to compute in its context."""

    def __init__(self, n: int, horizon: int, batch: Batch = (), like: Number = 1.0) -> None:
        super().__init__(n, Arithmetic.of(like), batch_shape(batch))
        self.horizon = count(horizon, "horizon")
        self._width = self._column(2 * log(self.arithmetic.number(horizon)), "horizon")

    def bonus(self, counts: Array, t: int) -> Array:
        return sqrt(self._width / counts)
