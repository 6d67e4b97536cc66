"""What the flows of metrical task systems share: the shifted entropy, and movement."""

from abc import abstractmethod
from functools import cached_property
from itertools import accumulate
from numbers import Integral

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, log
from .flow import Flow, Segment
from .validation import distribution, index, vector


class TaskFlow(Flow):
    """phi(x) = sum of w (x + shift) log(x + shift), and |h| = sum of w |h|. Segments end where a coordinate turns."""

    weights: Array
    shift: Array

    def potential(self, x: Numbers) -> Number:
        """phi(x)."""
        z = self._shifted(x)
        return (self.weights * z * log(np.where(z == 0, z + 1, z))).sum()

    def gradient(self, x: Numbers) -> Array:
        return self.weights * (log(self._shifted(x)) + 1)

    def hessian(self, x: Numbers) -> Array:
        return self.weights / self._shifted(x)

    def divergence(self, y: Numbers, x: Numbers) -> Number:
        u, z = self._shifted(y), self._shifted(x)
        ratio = np.where(u == 0, z, u) / z  # used twice, so that its rounding cancels when y is near x
        return (self.weights * z * np.where(u == 0, ratio, ratio * log(ratio) - (ratio - 1))).sum()

    @abstractmethod
    def reduced_cost(self, t: Number) -> Array: ...

    def xi(self, t: Number) -> Array:
        """The multipliers of x >= 0 at the leaves, and 0 at a tree's other nodes."""
        return (self.cost(t) - self.reduced_cost(t)) * self.eta

    def movement(self, t: Number | None = None) -> Number:
        """The length of the path up to t, by default the horizon."""
        rise, fall = self._travel(self.horizon if t is None else t)
        return rise + fall

    def descent(self, t: Number | None = None) -> Number:
        """The part of the movement made by falling coordinates."""
        return self._travel(self.horizon if t is None else t)[1]

    def _shifted(self, x: Numbers) -> Array:
        return vector(self.arithmetic, x, "x", len(self.weights)) + self.shift

    def _moved(self, before: Array, after: Array) -> Array:
        change, zero = self.weights * (after - before), self.times[0]
        return np.array([sum(change[change > 0], zero), sum(-change[change < 0], zero)])

    @cached_property
    def _travels(self) -> list[Array]:
        pairs = zip(self.segments, self.segments[1:], strict=False)
        return list(accumulate((self._moved(a.x, b.x) for a, b in pairs), initial=self.arithmetic.full(2)))

    def _travel(self, t: Number) -> Array:
        k, elapsed = self._locate(t)
        return self._travels[k] + self._moved(self.segments[k].x, self._at(self.segments[k], elapsed))

    def _time_scale(self, segment: Segment) -> Number:
        # No coordinate of x + shift changes by more than a factor e in this time.
        return self.weights[segment.free].min() / (segment.cost[segment.free].max() * self.eta)


def starting_mass(arithmetic: Arithmetic, start: int | Numbers, n: int) -> Array:
    """A distribution on n states, or the point mass at one."""
    if isinstance(start, Integral):
        return arithmetic.array(np.arange(n) == index(start, n, "start"))
    return distribution(arithmetic, vector(arithmetic, start, "start", n), "start")
