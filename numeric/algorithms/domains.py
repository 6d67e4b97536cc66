"""Convex sets, and Bregman projection on them."""

from abc import ABC, abstractmethod
from dataclasses import dataclass

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, norm, sqrt, total
from .maps import MirrorMap
from .roots import bracketed_root
from .validation import distribution, positive, require, rounding, vectors


class Domain(ABC):
    rational = True  # the Euclidean projection keeps Fractions exact

    @abstractmethod
    def minimise(self, mirror: MirrorMap, theta: Array, arithmetic: Arithmetic) -> tuple[Array, Array]:
        """The minimiser of phi(x) - theta.x on the set, and the gradient there, which survives an underflow of x."""

    @abstractmethod
    def check(self, x: Array, name: str, arithmetic: Arithmetic) -> None:
        """Refuse a point outside the set."""

    def arithmetic(self, mirror: MirrorMap, *inputs: Numbers) -> Arithmetic:
        return Arithmetic.of(*inputs, *vars(self).values(), rational=mirror.rational and self.rational)

    def project(self, mirror: MirrorMap, z: Numbers) -> Array:
        """The minimiser of D(x, z) on the set."""
        arithmetic = self.arithmetic(mirror, z)
        return self.minimise(mirror, mirror.gradient(vectors(arithmetic, z, "z")), arithmetic)[0]


class Space(Domain):
    """No constraint."""

    def minimise(self, mirror: MirrorMap, theta: Array, arithmetic: Arithmetic) -> tuple[Array, Array]:
        return mirror.primal(theta), theta

    def check(self, x: Array, name: str, arithmetic: Arithmetic) -> None:
        return None


class Simplex(Domain):
    def minimise(self, mirror: MirrorMap, theta: Array, arithmetic: Arithmetic) -> tuple[Array, Array]:
        return mirror.on_simplex(theta)

    def check(self, x: Array, name: str, arithmetic: Arithmetic) -> None:
        distribution(arithmetic, x, name)


@dataclass(frozen=True, eq=False)
class Box(Domain):
    """low <= x <= high, each bound a number or a vector."""

    low: Numbers
    high: Numbers

    def __post_init__(self) -> None:
        arithmetic = Arithmetic.of(self.low, self.high, rational=True)
        width = arithmetic.array(self.high, "high") - arithmetic.array(self.low, "low")
        require(width >= 0, width, "(high - low)", "nonnegative")

    def bounds(self, shape: tuple[int, ...], arithmetic: Arithmetic) -> tuple[Array, Array]:
        return _spread(arithmetic, self.low, "low", shape), _spread(arithmetic, self.high, "high", shape)

    def minimise(self, mirror: MirrorMap, theta: Array, arithmetic: Arithmetic) -> tuple[Array, Array]:
        low, high = self.bounds(theta.shape, arithmetic)
        require((high > 0) | (not mirror.on_positives), high, "high", f"positive for the {type(mirror).__name__} map")
        reachable = low > 0 if mirror.on_positives else np.ones(theta.shape, dtype=bool)
        top, bottom = mirror.gradient(high), mirror.gradient(np.where(reachable, low, high))
        above, below = theta >= top, reachable & (theta <= bottom)
        gradient = np.where(above, top, np.where(below, bottom, theta))
        inside = np.minimum(np.maximum(mirror.inverse_slope(gradient), low), high)
        return np.where(above, high, np.where(below, low, inside)), gradient

    def check(self, x: Array, name: str, arithmetic: Arithmetic) -> None:
        low, high = self.bounds(x.shape, arithmetic)
        require((low <= x) & (x <= high), x, name, "in the box")


@dataclass(frozen=True, eq=False)
class Ball(Domain):
    """|x - centre| <= radius in the Euclidean norm."""

    radius: Number = 1
    centre: Numbers = 0
    rational = False

    def __post_init__(self) -> None:
        positive(Arithmetic.of(self.radius).number(self.radius, "radius"), "radius")

    def minimise(self, mirror: MirrorMap, theta: Array, arithmetic: Arithmetic) -> tuple[Array, Array]:
        radius = arithmetic.number(self.radius)
        centre = _spread(arithmetic, self.centre, "centre", theta.shape)
        if not mirror.on_positives:
            offset = theta - centre
            length = sqrt(total(offset * offset))
            x = np.where(length <= radius, theta, centre + offset * radius / np.maximum(length, radius))
            return x, x
        x, gradient = np.empty_like(theta), np.empty_like(theta)
        for run in np.ndindex(theta.shape[:-1]):
            x[run], gradient[run] = _on_ball(mirror, theta[run], centre[run], radius)
        return x, gradient

    def check(self, x: Array, name: str, arithmetic: Arithmetic) -> None:
        radius, centre = arithmetic.number(self.radius), _spread(arithmetic, self.centre, "centre", x.shape)
        distance = norm(x - centre)
        allowed = radius + rounding(arithmetic, x.shape[-1]) * (radius + np.max(abs(centre)))
        require(distance <= allowed, distance, f"the distance of {name} from the centre", f"at most {radius}")


def _spread(arithmetic: Arithmetic, values: Numbers, name: str, shape: tuple[int, ...]) -> Array:
    """A number or a vector, repeated to the shape of the points."""
    result = vectors(arithmetic, values, name, shape[-1]) if np.ndim(values) else arithmetic.array(values, name)
    return np.broadcast_to(result, shape)


def _on_ball(mirror: MirrorMap, theta: Array, centre: Array, radius: Number) -> tuple[Array, Array]:
    """Solve f'(x_i) + pull * (x_i - centre_i) = theta_i, with the pull that puts x on the sphere."""
    one = radius * 0 + 1
    if not norm(np.minimum(centre, one * 0)) < radius:
        raise ValueError(f"the ball holds no positive point, which the {type(mirror).__name__} map needs")
    beyond = mirror.slope(np.maximum(centre, one * 0) + radius * 2)  # no point of the ball has such a gradient
    if (theta < beyond).all() and norm(mirror.inverse_slope(theta) - centre) <= radius:
        return mirror.inverse_slope(theta), theta

    def coordinate(pull: Number, i: int) -> Number:
        def excess(slope: Number) -> Number:
            return slope - theta[i] + pull * (mirror.inverse_slope(slope) - centre[i])

        if excess(beyond[i]) <= 0:
            return beyond[i]
        lowest = theta[i] - pull * (mirror.inverse_slope(beyond[i]) - centre[i])
        return bracketed_root(excess, lowest, beyond[i])

    def gradient(pull: Number) -> Array:
        return np.array([coordinate(pull, i) for i in range(len(theta))])

    def outside(pull: Number) -> Number:
        return norm(mirror.inverse_slope(gradient(pull)) - centre) - radius

    low, high = one * 0, one
    while outside(high) > 0:
        low, high = high, high * 4
    slopes = gradient(bracketed_root(outside, low, high))
    return mirror.inverse_slope(slopes), slopes
