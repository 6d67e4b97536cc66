"""The flows of the separable mirror maps, under piecewise constant gradients of any sign."""

from collections.abc import Iterator

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, exp, log, norm, sqrt
from .domains import Ball, Box, Domain, Simplex, Space
from .flow import Flow, Segment, moving_coordinates
from .maps import MirrorMap
from .validation import rounding, rows, vector


class MirrorFlow(Flow):
    """The unconstrained flow, whose gradient moves in a straight line. Subclasses add the constraints."""

    def __init__(
        self, mirror: MirrorMap, domain: Domain, start: Numbers, gradients: Numbers, eta: Number, durations: Numbers
    ) -> None:
        arithmetic = Arithmetic.of(start, gradients, eta, durations, *vars(domain).values())
        self.mirror, self.domain = mirror, domain
        x = vector(arithmetic, start, "start")
        domain.check(x, "start", arithmetic)
        super().__init__(arithmetic, x, rows(arithmetic, gradients, "gradients", len(x)), durations, eta)

    def hessian(self, x: Array) -> Array:
        return self.mirror.hessian(x)

    def divergence(self, y: Numbers, x: Numbers) -> Number:
        return self.mirror.divergence(self.arithmetic.array(y, "y"), self.arithmetic.array(x, "x"))

    def _split(self, x: Array, cost: Array, end: Number) -> Iterator[Segment]:
        yield Segment(end * 0, x, cost, np.ones(len(x), dtype=bool), "cost")

    def _advance(self, segment: Segment, elapsed: Number) -> Array:
        dual = self.mirror.gradient(segment.x) - segment.cost * (self.eta * elapsed)
        return self.domain.minimise(self.mirror, dual, self.arithmetic)[0]

    def _velocity(self, segment: Segment, x: Array) -> Array:
        return np.where(segment.free, segment.cost * -self.eta / self.hessian(x), x * 0)

    def _time_scale(self, segment: Segment) -> Number:
        reach = (self.hessian(segment.x) * segment.x).min() if self.mirror.on_positives else self.horizon
        return reach / (abs(segment.cost).max() * self.eta)


class BoxFlow(MirrorFlow):
    """Each coordinate moves alone, and stops at a bound."""

    domain: Box

    def _split(self, x: Array, cost: Array, end: Number) -> Iterator[Segment]:
        low, high = self.domain.bounds(x.shape, self.arithmetic)
        bound = np.where(cost > 0, low, high)
        stops = np.flatnonzero((cost != 0) & ((bound > 0) | (not self.mirror.on_positives)))
        arrival = self.arithmetic.full(len(x), end)
        rise = self.mirror.gradient(x[stops]) - self.mirror.gradient(bound[stops])
        arrival[stops] = rise / (cost[stops] * self.eta)
        first = Segment(end * 0, x, cost, arrival > 0, "cost")
        yield first
        for time in np.unique(arrival[(arrival > 0) & (arrival < end)]):
            free = arrival > time
            yield Segment(time, np.where(free, self._advance(first, time), bound), cost, free, "hit")


class SimplexFlow(MirrorFlow):
    """Only the Euclidean flow reaches the faces; it is piecewise linear."""

    def _velocity(self, segment: Segment, x: Array) -> Array:
        share, cost = 1 / self.hessian(x), segment.cost - segment.cost[segment.free].min()
        level = (share * cost)[segment.free].sum() / share[segment.free].sum()
        return np.where(segment.free, share * (-cost + level) * self.eta, x * 0)

    def _split(self, x: Array, cost: Array, end: Number) -> Iterator[Segment]:
        segment = Segment(end * 0, x, cost, moving_coordinates(x, cost, 1 / self.hessian(x)), "cost")
        yield segment
        while not self.mirror.on_positives:
            velocity = self._velocity(segment, segment.x)
            falling = np.flatnonzero(velocity < 0)
            waits = segment.x[falling] / -velocity[falling]
            if not len(waits) or segment.time + waits.min() >= end:
                return
            free = segment.free.copy()
            free[falling[waits == waits.min()]] = False
            x = np.where(free, np.maximum(segment.x + velocity * waits.min(), x * 0), x * 0)
            segment = Segment(segment.time + waits.min(), x, cost, free, "hit")
            yield segment


class BallFlow(MirrorFlow):
    """The Euclidean flow: straight to the sphere, then along a great circle. `free` is all false on the sphere."""

    domain: Ball

    def _shape(self) -> tuple[Array, Number]:
        return self.arithmetic.array(self.domain.centre), self.arithmetic.number(self.domain.radius)

    def _split(self, x: Array, cost: Array, end: Number) -> Iterator[Segment]:
        centre, radius = self._shape()
        inside = Segment(end * 0, x, cost, np.ones(len(x), dtype=bool), "cost")
        yield inside
        if (cost != 0).any():
            offset, velocity = x - centre, cost * -self.eta
            outward, speed_squared, room = offset @ velocity, velocity @ velocity, radius * radius - offset @ offset
            if room <= rounding(self.arithmetic) * radius * (radius + np.max(abs(centre))):
                room *= 0
            wait = max(sqrt(outward * outward + speed_squared * room) - outward, room * 0) / speed_squared
            if room == 0 and outward >= 0:
                wait *= 0
            if wait < end:
                yield Segment(wait, x + velocity * wait, cost, ~inside.free, "hit")

    def _slide(self, segment: Segment, elapsed: Number) -> tuple[Array, Number]:
        """The position and the service: tan(angle / 2) decays exponentially, the angle being that to -g."""
        centre, radius = self._shape()
        size = norm(segment.cost)
        downhill, start, rate = segment.cost / -size, (segment.x - centre) / radius, self.eta * size / radius
        cosine, decay = start @ downhill, exp(-rate * elapsed)
        scale = 1 + cosine + (1 - cosine) * decay * decay
        direction = downhill * (2 * (1 + cosine) / scale - 1) + (start - downhill * cosine) * (2 * decay / scale)
        service = (segment.cost * centre).sum() * elapsed - size * radius * (elapsed + log(scale / 2) / rate)
        return centre + direction * radius, service

    def _advance(self, segment: Segment, elapsed: Number) -> Array:
        return super()._advance(segment, elapsed) if segment.free.all() else self._slide(segment, elapsed)[0]

    def _service(self, segment: Segment, elapsed: Number, x: Array) -> Number:
        return super()._service(segment, elapsed, x) if segment.free.all() else self._slide(segment, elapsed)[1]

    def _velocity(self, segment: Segment, x: Array) -> Array:
        velocity, normal = segment.cost * -self.eta, x - self._shape()[0]
        return velocity if segment.free.all() else velocity - normal * (normal @ velocity / (normal @ normal))

    def _time_scale(self, segment: Segment) -> Number:
        return self._shape()[1] / (norm(segment.cost) * self.eta)


def mirror_flow(
    mirror: MirrorMap, domain: Domain, start: Numbers, gradients: Numbers, eta: Number, durations: Numbers | None = None
) -> MirrorFlow:
    """The flow in which gradients[k] acts for durations[k], by default 1."""
    kinds: dict[type, type[MirrorFlow]] = {Space: MirrorFlow, Box: BoxFlow, Simplex: SimplexFlow}
    if not mirror.on_positives:
        kinds[Ball] = BallFlow
    if type(domain) not in kinds:
        raise ValueError(f"there is no flow here for the {type(mirror).__name__} map on a {type(domain).__name__}")
    return kinds[type(domain)](mirror, domain, start, gradients, eta, durations)
