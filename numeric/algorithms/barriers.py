"""Self-concordant barriers of a box and of a polytope."""

from abc import ABC, abstractmethod
from collections.abc import Callable

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, log, sqrt, to_fractions
from .linear_algebra import inverse_square_root, solve
from .polyhedron import Polyhedron
from .programs import EXACT, nearest_point, nonnegative_least_squares
from .validation import count, require, vector

MAX_NEWTON_STEPS = 5_000


class Barrier(ABC):
    """A `nu`-barrier of a convex body in dimension `n`."""

    n: int
    nu: int

    @abstractmethod
    def value(self, x: Numbers) -> Number: ...

    @abstractmethod
    def gradient(self, x: Numbers) -> Array: ...

    @abstractmethod
    def hessian(self, x: Numbers) -> Array: ...

    @abstractmethod
    def primal(self, theta: Numbers, guess: Array | None = None) -> Array:
        """The point with gradient theta. A nearby interior point may be given as a guess."""

    def arithmetic(self, *inputs: Numbers) -> Arithmetic:
        return Arithmetic.of(*inputs)

    def divergence(self, y: Numbers, x: Numbers) -> Number:
        arithmetic = self.arithmetic(y, x)
        y, x = vector(arithmetic, y, "y", self.n), vector(arithmetic, x, "x", self.n)
        return self.value(y) - self.value(x) - self.gradient(x) @ (y - x)

    def axes(self, x: Numbers) -> Array:
        """H^(-1/2), which maps the unit ball on the Dikin ellipsoid."""
        return inverse_square_root(self.hessian(x))

    def _vector(self, values: Numbers, name: str) -> Array:
        return vector(self.arithmetic(values), values, name, self.n)


class BoxBarrier(Barrier):
    """-sum of log(1 - x_i^2), on [-1, 1]^n."""

    def __init__(self, n: int) -> None:
        self.n = self.nu = count(n, "n")

    def value(self, x: Numbers) -> Number:
        return -log(self._room(x)[1]).sum()

    def gradient(self, x: Numbers) -> Array:
        x, room = self._room(x)
        return 2 * x / room

    def hessian(self, x: Numbers) -> Array:
        return np.eye(self.n, dtype=int) * self._curvature(x)

    def axes(self, x: Numbers) -> Array:
        return np.eye(self.n, dtype=int) / sqrt(self._curvature(x))

    def primal(self, theta: Numbers, guess: Array | None = None) -> Array:
        theta = self._vector(theta, "theta")
        return theta / (1 + sqrt(1 + theta * theta))

    def _curvature(self, x: Numbers) -> Array:
        x, room = self._room(x)
        return 2 * (1 + x * x) / (room * room)

    def _room(self, x: Numbers) -> tuple[Array, Array]:
        x = self._vector(x, "x")
        require(abs(x) < 1, x, "x", "strictly inside [-1, 1]")
        return x, (1 - x) * (1 + x)


class PolytopeBarrier(Barrier):
    """-sum of log(offsets - normals @ x), on a bounded polyhedron with an interior."""

    def __init__(self, normals: Numbers, offsets: Numbers) -> None:
        self.body = Polyhedron(normals, offsets)
        self.nu, self.n = self.body.normals.shape
        a, b = to_fractions(self.body.normals), to_fractions(self.body.offsets)
        # It is bounded if and only if the normals generate every direction, and these n + 1 do.
        for direction in EXACT.array([*np.eye(self.n, dtype=int), [-1] * self.n]):
            if (nonnegative_least_squares(a.T, direction) @ a != direction).any():
                raise ValueError("the polytope is unbounded")
        try:  # a @ y - b * s <= -1 and s >= 1 put y / s strictly inside
            cone = np.vstack([np.column_stack([a, -b]), EXACT.array([0] * self.n + [-1])])
            inside, _ = nearest_point(cone, EXACT.full(self.nu + 1, -1), EXACT.full(self.n + 1))
        except ValueError:
            raise ValueError("the polytope has no interior") from None
        self._inside = inside[:-1] / inside[-1]

    def arithmetic(self, *inputs: Numbers) -> Arithmetic:
        return Arithmetic.of(*inputs, self.body.normals)

    def value(self, x: Numbers) -> Number:
        return -log(self._slack(x)[1]).sum()

    def gradient(self, x: Numbers) -> Array:
        normals, slack = self._slack(x)
        return (1 / slack) @ normals

    def hessian(self, x: Numbers) -> Array:
        normals, slack = self._slack(x)
        scaled = normals / slack[:, None]
        return scaled.T @ scaled

    def primal(self, theta: Numbers, guess: Array | None = None) -> Array:
        theta = self._vector(theta, "theta")
        start = self.arithmetic(theta).array(self._inside if guess is None else guess)
        return damped_newton(lambda x: self.gradient(x) - theta, self.hessian, start)

    def _slack(self, x: Numbers) -> tuple[Array, Array]:
        x = self._vector(x, "x")
        arithmetic = self.arithmetic(x)
        normals = arithmetic.array(self.body.normals)
        slack = arithmetic.array(self.body.offsets) - normals @ x
        require(slack > 0, slack, "(offsets - normals @ x)", "positive")
        return normals, slack


def damped_newton(gradient: Callable[[Array], Array], hessian: Callable[[Array], Array], x: Array) -> Array:
    """The minimiser of a self-concordant function. Steps stay in the Dikin ellipsoid, and at last square the error."""
    converged, last = sqrt(Arithmetic.of(x).eps) / 4, None
    for _ in range(MAX_NEWTON_STEPS):
        slope = gradient(x)
        step = solve(hessian(x), slope)
        decrement = sqrt(abs(slope @ step))
        x = x - step / (1 + decrement)
        if decrement <= converged or (last is not None and last <= decrement < 0.01):  # or down to rounding noise
            return x
        last = decrement
    raise ArithmeticError("Newton's method did not converge: the point is too near the boundary for this precision")
