"""What all learners share. Draws are made outside a learner, so any history can be replayed."""

import copy
from collections.abc import Callable
from typing import Self

import numpy as np

from .arithmetic import Arithmetic, Array, Numbers
from .validation import positive

Batch = int | tuple[int, ...]
StepSize = Numbers | Callable[[int], Numbers]  # a constant, one per run, or a function of the round


class Learner:
    """An update replaces the learner's arrays and never writes into them: copies and old states stay valid."""

    arithmetic: Arithmetic
    t = 0  # rounds played

    def copy(self) -> Self:
        return copy.copy(self)

    def _per_run(self, values: Numbers, name: str) -> Array:
        """One number for all runs or one for each, shaped to broadcast against vectors."""
        return self.arithmetic.array(values, name)[..., None].copy()

    def _schedule(self, eta: StepSize) -> Callable[[int], Array]:
        if callable(eta):
            return lambda t: positive(self.arithmetic.array(eta(t), f"eta({t})"), f"eta({t})")[..., None]
        constant = self._per_run(positive(self.arithmetic.array(eta, "eta"), "eta"), "eta")
        return lambda t: constant


def first_step(eta: StepSize) -> Numbers:
    return eta(0) if callable(eta) else eta


def batch_shape(batch: Batch, *parameters: Numbers) -> tuple[int, ...]:
    return np.broadcast_shapes(batch, *map(np.shape, parameters))


def draw(probabilities: Array, uniform: Numbers) -> Array:
    """The outcome that a uniform number in [0, 1) selects, for each run. Never one of probability 0."""
    running, partial_sums = probabilities[..., 0], []
    for i in range(1, probabilities.shape[-1]):
        partial_sums.append(running)
        running = running + probabilities[..., i]
    if not partial_sums:
        return np.zeros(np.shape(uniform), dtype=np.intp)
    return (np.array(partial_sums) <= running * uniform).sum(axis=0)
