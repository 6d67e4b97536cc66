"""Separable mirror maps phi(x) = sum of f(x_i). Vectors lie along the last axis."""

from abc import ABC, abstractmethod
from typing import Any

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, common, exp, log, sqrt, total
from .validation import nonnegative, positive, require


class MirrorMap(ABC):
    rational = False  # keeps Fractions exact
    on_positives = True  # differentiable on the positive orthant only, with f'(0+) = -infinity

    @abstractmethod
    def f(self, s: Any) -> Any: ...

    @abstractmethod
    def slope(self, s: Any) -> Any:
        """f'."""

    @abstractmethod
    def curvature(self, s: Any) -> Any:
        """f''."""

    @abstractmethod
    def inverse_slope(self, theta: Any) -> Any:
        """The s with f'(s) = theta, where `attains(theta)`."""

    @abstractmethod
    def on_simplex(self, theta: Array) -> tuple[Array, Array]:
        """The minimiser of phi(x) - theta.x on the simplex, and the gradient there."""

    def attains(self, theta: Array) -> Array:
        """Which entries of theta are values of f'."""
        return np.ones(theta.shape, dtype=bool)

    def value(self, x: Numbers) -> Number:
        (x,) = common(x, rational=self.rational)
        return self.f(nonnegative(x, "x") if self.on_positives else x).sum(axis=-1)

    def gradient(self, x: Numbers) -> Array:
        return self.slope(self._interior(x))

    def hessian(self, x: Numbers) -> Array:
        """The diagonal of the Hessian."""
        return self.curvature(self._interior(x))

    def divergence(self, y: Numbers, x: Numbers) -> Number:
        """D(y, x). Only y may lie on the boundary."""
        y, x = common(y, x, rational=self.rational)
        return self.value(y) - self.value(x) - (self.gradient(x) * (y - x)).sum(axis=-1)

    def primal(self, theta: Numbers) -> Array:
        """The z with gradient theta."""
        (theta,) = common(theta, rational=self.rational)
        require(self.attains(theta), theta, "theta", f"a gradient of the {type(self).__name__} map")
        return self.inverse_slope(theta)

    def conjugate(self, theta: Numbers) -> Number:
        """phi*(theta)."""
        theta, z = common(theta, self.primal(theta), rational=self.rational)
        return (theta * z).sum(axis=-1) - self.value(z)

    def _interior(self, x: Numbers) -> Array:
        (x,) = common(x, rational=self.rational)
        return positive(x, "x") if self.on_positives else x


class Euclidean(MirrorMap):
    """f(s) = s^2 / 2."""

    rational = True
    on_positives = False

    def f(self, s: Any) -> Any:
        return s * s / 2

    def slope(self, s: Any) -> Any:
        return s

    def curvature(self, s: Any) -> Any:
        return s * 0 + 1

    def inverse_slope(self, theta: Any) -> Any:
        return theta

    def on_simplex(self, theta: Array) -> tuple[Array, Array]:
        theta = theta - theta.max(axis=-1, keepdims=True)
        largest_first = np.sort(theta, axis=-1)[..., ::-1]
        levels = (largest_first.cumsum(axis=-1) - 1) / np.arange(1, theta.shape[-1] + 1)
        x = np.maximum(theta - levels.max(axis=-1, keepdims=True), abs(theta) * 0)
        return x, x


class Entropy(MirrorMap):
    """f(s) = s log s - s."""

    def f(self, s: Any) -> Any:
        return s * log(np.where(s == 0, s + 1, s)) - s

    def slope(self, s: Any) -> Any:
        return log(s)

    def curvature(self, s: Any) -> Any:
        return 1 / s

    def inverse_slope(self, theta: Any) -> Any:
        return exp(theta)

    def on_simplex(self, theta: Array) -> tuple[Array, Array]:
        theta = theta - theta.max(axis=-1, keepdims=True)
        weights = exp(theta)
        mass = total(weights)
        weights /= mass
        theta -= log(mass)
        return weights, theta


class Tsallis(MirrorMap):
    """f(s) = -sqrt(s)."""

    def f(self, s: Any) -> Any:
        return -sqrt(s)

    def slope(self, s: Any) -> Any:
        return -1 / (sqrt(s) * 2)

    def curvature(self, s: Any) -> Any:
        return 1 / (s * sqrt(s) * 4)

    def inverse_slope(self, theta: Any) -> Any:
        root = 1 / (theta * 2)
        return root * root

    def attains(self, theta: Array) -> Array:
        return theta < 0

    def on_simplex(self, theta: Array) -> tuple[Array, Array]:
        gradient = _normalise_powers(theta * 2, squared=True) / 2
        return self.inverse_slope(gradient), gradient


class LogBarrier(MirrorMap):
    """f(s) = -log s."""

    def f(self, s: Any) -> Any:
        return -log(positive(s, "x"))

    def slope(self, s: Any) -> Any:
        return -1 / s

    def curvature(self, s: Any) -> Any:
        return 1 / (s * s)

    def inverse_slope(self, theta: Any) -> Any:
        return -1 / theta

    def attains(self, theta: Array) -> Array:
        return theta < 0

    def on_simplex(self, theta: Array) -> tuple[Array, Array]:
        gradient = _normalise_powers(theta, squared=False)
        return self.inverse_slope(gradient), gradient


def _normalise_powers(theta: Array, squared: bool) -> Array:
    """The negative vector v = theta - constant with sum of |v_i|^-p equal to 1, for p = 2 if squared, else 1.

    Newton's method on (sum of (gap_i + u)^-p)^(-1/p), which is concave, increasing and nearly linear in u: from u = 1
    it rises to the root and cannot reach a wrong one. Its error is squared by each step.
    """
    gaps = theta.max(axis=-1, keepdims=True) - theta
    arithmetic = Arithmetic.of(gaps)
    level, converged = arithmetic.full((*gaps.shape[:-1], 1), 1), sqrt(arithmetic.eps) / 2
    while True:
        inverse = 1 / (gaps + level)
        powers = inverse * inverse if squared else inverse
        mass = total(powers)
        inverse *= powers
        step = ((sqrt(mass) if squared else mass) - 1) * mass / total(inverse)
        level = level + step
        if not (step / level).max() > converged:
            return -level - gaps
