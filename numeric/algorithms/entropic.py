"""Exponential families on a convex body, and the entropic barrier: the conjugate of their log-partition function."""

import itertools
from abc import abstractmethod
from functools import lru_cache

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, exp, expm1, log, log1p
from .barriers import Barrier, damped_newton
from .linear_algebra import solve
from .roots import bracketed_root
from .validation import count, in_unit_interval, require, vector


class EntropicBarrier(Barrier):
    """P_theta has density exp(theta.a - log_partition(theta)) on the body."""

    def __init__(self, n: int) -> None:
        self.n = self.nu = count(n, "n")

    @abstractmethod
    def log_partition(self, theta: Numbers) -> Number: ...

    @abstractmethod
    def mean(self, theta: Numbers) -> Array: ...

    @abstractmethod
    def covariance(self, theta: Numbers) -> Array: ...

    @abstractmethod
    def sample(self, theta: Numbers, uniforms: Numbers) -> Array:
        """The draw from P_theta that n uniform numbers select, by inverting distribution functions."""

    @abstractmethod
    def explore(self, uniforms: Array) -> Array:
        """A draw from a law on the vertices whose second moment Q has b.Q^-1 b <= n on the body."""

    @abstractmethod
    def exploration_moment(self, arithmetic: Arithmetic) -> Array:
        """That Q."""

    @abstractmethod
    def _is_interior(self, x: Array) -> bool: ...

    def primal(self, theta: Numbers, guess: Array | None = None) -> Array:
        return self.mean(theta)

    def gradient(self, x: Numbers) -> Array:
        x = self._vector(x, "x")
        require(self._is_interior(x), str(x), "x", "strictly inside the body")
        return damped_newton(lambda theta: self.mean(theta) - x, self.covariance, x * 0)

    def value(self, x: Numbers) -> Number:
        theta = self.gradient(x)
        return theta @ self._vector(x, "x") - self.log_partition(theta)

    def hessian(self, x: Numbers) -> Array:
        covariance = self.covariance(self.gradient(x))
        return solve(covariance, Arithmetic.of(covariance).array(np.eye(self.n)))

    def _draw_inputs(self, theta: Numbers, uniforms: Numbers) -> tuple[Array, Array]:
        arithmetic = Arithmetic.of(theta, uniforms)
        uniforms = in_unit_interval(vector(arithmetic, uniforms, "uniforms", self.n), "uniforms")
        return vector(arithmetic, theta, "theta", self.n), uniforms


class EntropicBox(EntropicBarrier):
    """On [-1, 1]^n, where the coordinates are independent."""

    def log_partition(self, theta: Numbers) -> Number:
        return self._cumulants(theta)[0].sum()

    def mean(self, theta: Numbers) -> Array:
        return self._cumulants(theta)[1]

    def covariance(self, theta: Numbers) -> Array:
        return np.eye(self.n, dtype=int) * self._cumulants(theta)[2]

    def sample(self, theta: Numbers, uniforms: Numbers) -> Array:
        return np.array(list(map(_interval_quantile, *self._draw_inputs(theta, uniforms))))

    def explore(self, uniforms: Array) -> Array:
        return uniforms * 0 + np.where(uniforms * 2 < 1, -1, 1)

    def exploration_moment(self, arithmetic: Arithmetic) -> Array:
        return arithmetic.array(np.eye(self.n))

    def _is_interior(self, x: Array) -> bool:
        return bool((abs(x) < 1).all())

    def _cumulants(self, theta: Numbers) -> Array:
        theta = self._vector(theta, "theta")
        return np.array([_interval_cumulants(t, Arithmetic.of(t).eps) for t in theta]).T


@lru_cache(maxsize=64, typed=True)  # the value, the mean and the variance are asked for one after another
def _interval_cumulants(t: Number, precision: Number) -> tuple[Number, Number, Number]:
    """log(2 sinh t / t) and its first two derivatives; near 0, where the formulas cancel, from the moments' series.

    `precision` is there only for the cache, which must tell one precision from another.
    """
    if abs(t) >= 1:
        tail = exp(-2 * abs(t))
        mean = ((1 + tail) / (1 - tail) - 1 / abs(t)) * (1 if t > 0 else -1)
        return abs(t) + log((1 - tail) / abs(t)), mean, 1 / (t * t) - 4 * tail / (1 - tail) ** 2
    mass = first = second = t * 0
    term, k = mass + 1, 0  # t^k / k!, for even k
    while second + term != second:
        mass, first, second = mass + term / (k + 1), first + term * t / ((k + 1) * (k + 3)), second + term / (k + 3)
        term, k = term * t * t / ((k + 1) * (k + 2)), k + 2
    return log(2 * mass), first / mass, second / mass - (first / mass) ** 2


def _interval_quantile(t: Number, u: Number) -> Number:
    if t == 0 or u in (0, 1):
        return 2 * u - 1
    near, far = (1 - u, u) if t > 0 else (u, 1 - u)  # the masses towards and away from the likely end
    depth = log1p(near * expm1(-2 * abs(t))) if abs(t) < 1 else log(far + near * exp(-2 * abs(t)))
    return max(1 + depth / abs(t), t * 0 - 1) * (1 if t > 0 else -1)


class EntropicSimplex(EntropicBarrier):
    """On a >= 0 with sum a <= 1. The partition function is the divided difference of exp at 0 and the theta_i."""

    def log_partition(self, theta: Numbers) -> Number:
        return _log_partition(self._vector(theta, "theta"))

    def mean(self, theta: Numbers) -> Array:
        theta = self._vector(theta, "theta")
        return exp(np.array([_log_partition(np.append(theta, t)) for t in theta]) - _log_partition(theta))

    def covariance(self, theta: Numbers) -> Array:
        theta, mean = self._vector(theta, "theta"), self.mean(theta)
        logs = np.empty((self.n, self.n), dtype=theta.dtype)
        for i, j in zip(*np.triu_indices(self.n), strict=True):
            logs[i, j] = logs[j, i] = _log_partition(np.append(theta, theta[[i, j]]))
        return exp(logs - _log_partition(theta)) * (1 + np.eye(self.n, dtype=int)) - np.outer(mean, mean)

    def sample(self, theta: Numbers, uniforms: Numbers) -> Array:
        theta, uniforms = self._draw_inputs(theta, uniforms)
        point, left = theta * 0, theta[0] * 0 + 1
        for i, u in enumerate(uniforms):
            point[i] = left * _first_coordinate_quantile(theta[i:] * left, u)
            left -= point[i]
        return point

    def explore(self, uniforms: Array) -> Array:
        return uniforms * 0 + (np.arange(self.n) == min(int(uniforms[0] * self.n), self.n - 1)).astype(int)

    def exploration_moment(self, arithmetic: Arithmetic) -> Array:
        return arithmetic.array(np.eye(self.n)) / self.n

    def _is_interior(self, x: Array) -> bool:
        return bool((x > 0).all() and x.sum() < 1)


def _first_coordinate_quantile(theta: Array, u: Number) -> Number:
    whole = _log_partition(theta)

    def excess(s: Number) -> Number:  # the points with a[0] >= s form a smaller simplex
        return 1 - (1 - s) ** len(theta) * exp(theta[0] * s + _log_partition(theta * (1 - s)) - whole) - u

    return bracketed_root(excess, u * 0, u * 0 + 1)


def _log_partition(theta: Array) -> Number:
    """The log of the corner of exp(bidiagonal(0, theta)), by scaling and squaring on nonnegative numbers only."""
    nodes = np.append(theta[0] * 0, theta)
    size, spread = len(nodes), nodes.max() - nodes.min()
    halvings = int(spread).bit_length()
    diagonal = (nodes - nodes.min()) / 2**halvings
    power = term = np.eye(size, dtype=int) + np.zeros((size, size), dtype=int) * diagonal
    for k in itertools.count(1):
        term = (term * diagonal + np.column_stack([diagonal * 0, term[:, :-1] / 2**halvings])) / k
        if (power + term == power).all():
            break
        power = power + term
    power = power * exp(-spread / 2**halvings)
    for _ in range(halvings):
        power = power @ power
    return log(power[0, -1]) + nodes.max()
