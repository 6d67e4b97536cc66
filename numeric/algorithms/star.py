"""The mirror descent flow on a weighted star (Bubeck, The five miracles of mirror descent, chapter 3)."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, exp, log
from .flow import Segment, moving_coordinates, task_rows
from .roots import bracketed_root
from .task_flow import TaskFlow, starting_mass
from .validation import nonnegative, positive, vector


class StarFlow(TaskFlow):
    """w_i x_i' = (x_i + delta)(mu - eta c_i + xi_i) on the simplex, with xi >= 0 and xi_i x_i = xi_i x_i' = 0.

    `start` is a leaf or a distribution. By default eta = log(n + 1) and delta = 1 / n.
    """

    def __init__(
        self,
        weights: Numbers,
        costs: Numbers,
        start: int | Numbers = 0,
        durations: Numbers | None = None,
        eta: Number | None = None,
        delta: Number | None = None,
    ) -> None:
        arithmetic = Arithmetic.of(weights, costs, start, durations, eta, delta)
        self.weights = positive(vector(arithmetic, weights, "weights"), "weights")
        n = len(self.weights)
        self.delta = arithmetic.number(1) / n if delta is None else arithmetic.number(delta, "delta")
        self.shift = arithmetic.full(n, nonnegative(self.delta, "delta"))
        x = starting_mass(arithmetic, start, n)
        if self.delta == 0:
            positive(x, "start")
        eta = log(arithmetic.number(n + 1)) if eta is None else eta
        super().__init__(arithmetic, x, task_rows(arithmetic, costs, n), durations, eta)

    def mu(self, t: Number) -> Number:
        """The multiplier of sum x = 1."""
        segment, x = self._state(t)
        return self._level(x, segment.cost, segment.free) * self.eta

    def reduced_cost(self, t: Number) -> Array:
        """c - xi / eta."""
        segment, x = self._state(t)
        return np.where(
            segment.free, segment.cost, np.minimum(segment.cost, self._level(x, segment.cost, segment.free))
        )

    def _base_cost(self, cost: Array, free: Array) -> Number:
        """That of the lightest free leaf: with costs measured from it, no small weight divides a cancellation."""
        return cost[free][self.weights[free].argmin()]

    def _level(self, x: Array, cost: Array, free: Array) -> Number:
        """mu / eta: a mean of the free costs, exact when they are equal."""
        share, base = (x + self.shift)[free] / self.weights[free], self._base_cost(cost, free)
        return max(base + (share * (cost[free] - base)).sum() / share.sum(), cost[free].min())

    def _pull(self, segment: Segment, x: Array) -> Array:
        """mu / eta - c, which has the sign of a free leaf's velocity."""
        cost = segment.cost - self._base_cost(segment.cost, segment.free)
        return -cost + self._level(x, cost, segment.free)

    def _velocity(self, segment: Segment, x: Array) -> Array:
        return np.where(segment.free, (x + self.shift) * self._pull(segment, x) * self.eta / self.weights, x * 0)

    def _advance(self, segment: Segment, elapsed: Number) -> Array:
        return np.maximum(self._on_face(segment, elapsed), self.times[0])

    def _on_face(self, segment: Segment, elapsed: Number) -> Array:
        """x_i + delta grows by exp((m - eta c_i t) / w_i), where m keeps the mass; here x may go negative."""
        free, x = segment.free, segment.x.copy()
        z, w = (x + self.shift)[free], self.weights[free]
        paid, mass = (segment.cost[free] - self._base_cost(segment.cost, free)) * (self.eta * elapsed), z.sum()
        if not (paid != 0).any():
            return x
        # The log of the mass is convex in m, so Newton's method falls to the root from any m above it.
        m = min((z / w * paid).sum() / (z / w).sum(), (paid - w * log(z / mass)).min())
        while True:
            grown = z * exp((-paid + m) / w)
            excess = log(grown.sum() / mass)
            lower = m - excess * grown.sum() / (grown / w).sum()
            if excess <= self.arithmetic.eps or not lower < m:
                x[free] += grown * (mass / grown.sum()) - z
                return x if self.delta > 0 else np.where(free, grown * (mass / grown.sum()), x)
            m = lower

    def _split(self, x: Array, cost: Array, end: Number) -> Iterator[Segment]:
        """mu only falls, so each leaf rises, turns, falls, and stays empty once it is."""
        segment = Segment(end * 0, x, cost, moving_coordinates(x, cost, 1 / self.hessian(x)), "cost")
        falling = np.zeros(len(x), dtype=bool)
        while True:
            yield segment
            free = segment.free
            costly = free & (cost > cost[free].min())
            falling = costly & (falling | (self._pull(segment, segment.x) <= 0))
            event = self._next_event(segment, end - segment.time, falling, costly & ~falling)
            if event is None or segment.time + event[0] >= end:
                return
            elapsed, cause = event
            x = self._at(segment, elapsed).copy()
            if cause == "turn":
                falling = falling | (cost == cost[costly & ~falling].max())
            else:
                emptied = falling & (x <= max(x[falling].min(), self.delta * self.arithmetic.eps * 8))
                x[emptied], free = self.times[0], free & ~emptied
                x /= x.sum()
            segment = Segment(segment.time + elapsed, x, cost, free, cause)

    def _next_event(self, segment: Segment, limit: Number, falling: Array, rising: Array) -> tuple[Number, str] | None:
        at = cache(lambda s: self._on_face(segment, s) if s > 0 else segment.x)

        def lowest(s: Number) -> Number:
            return at(s)[falling].min()

        def headroom(s: Number) -> Number:
            return self._pull(segment, at(s))[rising].min()

        event = None
        for cause, watched, distance in (("turn", rising, headroom), ("hit", falling & (self.delta > 0), lowest)):
            if watched.any() and distance(limit) < 0:
                limit = bracketed_root(distance, limit * 0, limit)
                event = limit, cause
        return event
