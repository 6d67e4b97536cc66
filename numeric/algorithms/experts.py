"""Full-information learners on the simplex: `probabilities()`, then `update(losses)`. All start uniform."""

from abc import ABC, abstractmethod
from typing import Protocol, Self

import numpy as np

from .arithmetic import Arithmetic, Array, Numbers, log1p, sqrt, total
from .descent import MirrorDescent
from .domains import Simplex
from .learner import Batch, Learner, StepSize, batch_shape, first_step
from .maps import Entropy, MirrorMap, Tsallis
from .validation import count, in_unit_interval, positive, require


class Forecaster(Learner, ABC):
    n: int
    x: Array

    def probabilities(self) -> Array:
        return self.x

    def update(self, losses: Numbers) -> None:
        self.step(self._vectors(losses, "losses", self.x))

    @abstractmethod
    def step(self, losses: Array) -> None:
        """`update` without the checks."""

    @property
    @abstractmethod
    def state(self) -> Array:
        """With the round, all that the future depends on."""

    def _start_uniform(self, n: int, shape: tuple[int, ...]) -> None:
        self.n = count(n, "n")
        self.x = self.arithmetic.full((*shape, n), 1) / n


class LazyMirrorDescent(Forecaster):
    """Follow the regularised leader: x[t] minimises eta_t * (g[0] + ... + g[t-1]).v + phi(v)."""

    def __init__(self, n: int, eta: StepSize, mirror: MirrorMap, batch: Batch = ()) -> None:
        self.arithmetic = Arithmetic.of(first_step(eta), rational=mirror.rational)
        self.mirror, self.eta = mirror, self._schedule(eta)
        self._start_uniform(n, batch_shape(batch, first_step(eta)))
        self.totals = self.x * 0

    @property
    def state(self) -> Array:
        return self.totals

    def step(self, losses: Array) -> None:
        totals = self.totals + losses
        self.x = self.mirror.on_simplex(totals * -self.eta(self.t + 1))[0]
        self.totals = totals
        self.t += 1


class GreedyMirrorDescent(MirrorDescent, Forecaster):
    """x[t+1] minimises eta_t * g[t].v + D(v, x[t])."""

    def __init__(self, n: int, eta: StepSize, mirror: MirrorMap, batch: Batch = ()) -> None:
        self.arithmetic = Arithmetic.of(first_step(eta), rational=mirror.rational)
        self._start_uniform(n, batch_shape(batch))
        super().__init__(mirror, Simplex(), self.x, eta)

    @property
    def state(self) -> Array:
        return self.gradient


class Hedge(LazyMirrorDescent):
    """x[t] is proportional to exp(-eta * total losses). Losses may be any real numbers."""

    def __init__(self, n: int, eta: StepSize, batch: Batch = ()) -> None:
        super().__init__(n, eta, Entropy(), batch)


class MultiplicativeWeights(Forecaster):
    """Each round multiplies weight i by 1 - eta * losses[i], for 0 < eta < 1 and losses in [0, 1]."""

    def __init__(self, n: int, eta: Numbers, batch: Batch = ()) -> None:
        self.arithmetic = Arithmetic.of(eta, rational=True)
        eta = self.arithmetic.array(eta, "eta")
        require((eta > 0) & (eta < 1), eta, "eta", "strictly between 0 and 1")
        self.eta = self._column(eta, "eta")
        self._start_uniform(n, batch_shape(batch, eta))
        self.weights = self.x * 0 + 1
        self._log_weights = self.x * 0

    @property
    def state(self) -> Array:
        return self._log_weights if self.arithmetic.is_float else self.weights

    def update(self, losses: Numbers) -> None:
        self.step(in_unit_interval(self._vectors(losses, "losses", self.x), "losses"))

    def step(self, losses: Array) -> None:
        self.weights = self.weights * (1 - self.eta * losses)
        if self.arithmetic.is_float:  # the weights themselves underflow in a long run
            self._log_weights = self._log_weights + log1p(-self.eta * losses)
            self.x = Entropy().on_simplex(self._log_weights)[0]
        else:
            self.x = self.weights / total(self.weights)
        self.t += 1


def tsallis_leader(n: int, a: Numbers = 1, batch: Batch = (), greedy: bool = False) -> Forecaster:
    """The Tsallis map with eta_t = a / sqrt(t + 1). Only the lazy form has a regret bound."""
    arithmetic = Arithmetic.of(a)
    scale = positive(arithmetic.array(a, "a"), "a").copy()
    form = GreedyMirrorDescent if greedy else LazyMirrorDescent
    return form(n, lambda t: scale / sqrt(arithmetic.number(t + 1)), Tsallis(), batch)


class Reduction(Learner):
    """A learner with partial feedback, which plays a forecaster that it feeds estimates of the losses."""

    forecaster: Forecaster

    def copy(self) -> Self:
        twin = super().copy()
        twin.forecaster = self.forecaster.copy()
        return twin

    def probabilities(self) -> Array:
        return self.forecaster.probabilities()


class FullInformation(Protocol):
    def probabilities(self) -> Array: ...

    def update(self, losses: Numbers, /) -> None: ...

    def copy(self) -> Self: ...


def play(forecaster: FullInformation, losses: Numbers) -> Array:
    """The T + 1 distributions of a copy of a forecaster on T rows of losses, or of a task-system algorithm on tasks."""
    forecaster = forecaster.copy()
    played = [forecaster.probabilities()]
    for row in losses:
        forecaster.update(row)
        played.append(forecaster.probabilities())
    return np.array(np.broadcast_arrays(*played))
