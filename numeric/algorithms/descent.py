"""Mirror descent, with projected gradient descent and SGD as its Euclidean case."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from .arithmetic import Array, Numbers
from .domains import Domain
from .learner import Learner, StepSize, batch_shape, first_step
from .maps import Euclidean, MirrorMap
from .validation import count, vectors


class MirrorDescent(Learner):
    """The greedy form: x[t+1] minimises eta_t * g[t].v + D(v, x[t]) on the domain."""

    def __init__(self, mirror: MirrorMap, domain: Domain, start: Numbers, eta: StepSize) -> None:
        self.mirror, self.domain = mirror, domain
        self.arithmetic = domain.arithmetic(mirror, start, first_step(eta))
        self.eta = self._schedule(eta)
        x = vectors(self.arithmetic, start, "start")
        domain.check(x, "start", self.arithmetic)
        self.n = x.shape[-1]
        self.x = np.broadcast_to(x, (*batch_shape(x.shape[:-1], first_step(eta)), self.n)).copy(order="F")
        self.gradient = mirror.gradient(self.x)
        self.dual = self.gradient  # the gradient before the last projection

    @property
    def z(self) -> Array:
        """The point that the last step projected. A ValueError says that no point has gradient `dual`."""
        return self.mirror.primal(self.dual)

    def point(self) -> Array:
        return self.x

    def update(self, gradient: Numbers) -> None:
        self.step(self._vectors(gradient, "gradient", self.x))

    def step(self, gradient: Array) -> None:
        """`update` without the checks."""
        dual = self.gradient - self.eta(self.t) * gradient
        if (gradient != 0).any():  # else projecting again would only add rounding
            self.x, self.gradient = self.domain.minimise(self.mirror, dual, self.arithmetic)
        self.dual = dual
        self.t += 1


@dataclass(frozen=True)
class Descent:
    """A run, with time on the first axis: T + 1 points x, and T gradients g and dual points grad phi(x) - eta * g."""

    mirror: MirrorMap
    x: Array
    g: Array
    dual: Array

    @property
    def z(self) -> Array:
        """z[t] has gradient dual[t] and projects to x[t + 1]. A ValueError says that one does not exist."""
        return self.mirror.primal(self.dual)

    @property
    def average(self) -> Array:
        """The mean of the T points played."""
        return self.x[:-1].sum(axis=0) / count(len(self.g), "the number of rounds")


Gradients = Numbers | Callable[[int, Array], Numbers]


def mirror_descent(
    mirror: MirrorMap, domain: Domain, start: Numbers, gradients: Gradients, eta: StepSize, rounds: int | None = None
) -> Descent:
    """Run on the rows of `gradients`, or for `rounds` rounds on an oracle `gradients(t, x)`, which may be random."""
    arithmetic = domain.arithmetic(mirror, start, gradients, first_step(eta))
    learner = MirrorDescent(mirror, domain, arithmetic.array(start, "start"), eta)
    points, seen, duals = [learner.x], [], []
    for t in range(count(rounds, "rounds", least=0) if callable(gradients) else len(gradients)):
        given = gradients(t, learner.x) if callable(gradients) else gradients[t]
        seen.append(vectors(arithmetic, given, f"gradients[{t}]", learner.n).copy())
        learner.step(seen[-1])
        points.append(learner.x)
        duals.append(learner.dual)

    def stack(rows: list[Array]) -> Array:
        return np.array([np.broadcast_to(row, learner.x.shape) for row in rows]).reshape(-1, *learner.x.shape)

    return Descent(mirror, stack(points), stack(seen), stack(duals))


def gradient_descent(
    domain: Domain, start: Numbers, gradients: Gradients, eta: StepSize, rounds: int | None = None
) -> Descent:
    """Projected gradient descent; SGD when the oracle is random."""
    return mirror_descent(Euclidean(), domain, start, gradients, eta, rounds)
