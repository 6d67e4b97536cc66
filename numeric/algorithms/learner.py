"""What all learners share. Draws are made outside a learner, so any history can be replayed."""

import copy
from collections.abc import Callable
from itertools import accumulate
from typing import Self

import numpy as np

from .arithmetic import Arithmetic, Array, Numbers
from .validation import indices, per_run, positive, vectors

Batch = int | tuple[int, ...]
StepSize = Numbers | Callable[[int], Numbers]  # a constant, one per run, or a function of the round


class Learner:
    """An update replaces the learner's arrays and never writes into them: copies and old states stay valid."""

    arithmetic: Arithmetic
    t = 0  # rounds played

    def copy(self) -> Self:
        return copy.copy(self)

    def _column(self, values: Numbers, name: str) -> Array:
        """One number for all runs or one for each, shaped to broadcast against vectors."""
        return self.arithmetic.array(values, name)[..., None].copy()

    def _vectors(self, values: Numbers, name: str, like: Array) -> Array:
        """A round's feedback, checked against the shape of the learner's state."""
        return per_run(vectors(self.arithmetic, values, name, like.shape[-1]), like.shape[:-1], name, of_vectors=True)

    def _pull(self, arm: Numbers, outcome: Numbers, name: str, like: Array) -> tuple[Array, Array]:
        """Each run's arm and what came of it, checked against the shape of the learner's state."""
        shape = like.shape[:-1]
        arm = per_run(indices(arm, like.shape[-1], "arm"), shape, "arm")
        arm = arm if arm.shape == shape else np.broadcast_to(arm, shape)
        return arm, per_run(self.arithmetic.array(outcome, name), shape, name)

    def _schedule(self, eta: StepSize) -> Callable[[int], Array]:
        if callable(eta):
            return lambda t: positive(self.arithmetic.array(eta(t), f"eta({t})"), f"eta({t})")[..., None]
        constant = self._column(positive(self.arithmetic.array(eta, "eta"), "eta"), "eta")
        return lambda t: constant


def first_step(eta: StepSize) -> Numbers:
    return eta(0) if callable(eta) else eta


def batch_shape(batch: Batch, *parameters: Numbers) -> tuple[int, ...]:
    return np.broadcast_shapes(batch, *map(np.shape, parameters))


def draw(probabilities: Array, uniform: Numbers) -> Array:
    """The outcome that a uniform number in [0, 1) selects, for each run. Never one of probability 0."""
    by_outcome = np.moveaxis(probabilities, -1, 0)
    many_runs = by_outcome[:1].size > len(by_outcome)  # where cumsum is several times slower than adding rows
    sums = np.array(list(accumulate(by_outcome))) if many_runs else by_outcome.cumsum(axis=0)
    threshold = sums[-1] * np.asarray(uniform)
    return (np.moveaxis(sums[:-1], 0, -1) <= np.asarray(threshold)[..., None]).sum(axis=-1)
