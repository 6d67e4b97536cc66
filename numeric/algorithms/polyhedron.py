"""Polyhedra, with their exact Euclidean projection."""

from typing import Self

import numpy as np

from .arithmetic import Arithmetic, Array, Numbers, to_fractions
from .domains import Domain
from .maps import Euclidean, MirrorMap
from .programs import nearest_point
from .validation import count, require, rounding, vector, vectors


class Polyhedron(Domain):
    """normals @ x <= offsets. It may be unbounded or flat, but not empty."""

    def __init__(self, normals: Numbers, offsets: Numbers) -> None:
        arithmetic = Arithmetic.of(normals, offsets, rational=True)
        self.normals = vectors(arithmetic, normals, "normals").copy()
        if self.normals.ndim != 2 or not len(self.normals):
            raise ValueError(f"normals must be a matrix, but has shape {self.normals.shape}")
        self.offsets = vector(arithmetic, offsets, "offsets", len(self.normals))
        self.multipliers([0] * self.normals.shape[1])

    @classmethod
    def nonpositive_orthant(cls, n: int) -> Self:
        return cls(np.eye(count(n, "n"), dtype=int), [0] * n)

    def multipliers(self, z: Numbers) -> Array:
        """Weights >= 0 on the active normals that add up to z minus its projection."""
        arithmetic = self.arithmetic(Euclidean(), z)
        return arithmetic.array(self._nearest(vector(arithmetic, z, "z"))[1])

    def minimise(self, mirror: MirrorMap, theta: Array, arithmetic: Arithmetic) -> tuple[Array, Array]:
        if not isinstance(mirror, Euclidean):
            raise ValueError(f"a polyhedron projects with the Euclidean map only, not {type(mirror).__name__}")
        x = np.empty_like(theta)
        for run in np.ndindex(theta.shape[:-1]):
            x[run] = arithmetic.array(self._nearest(theta[run])[0])
        return x, x

    def check(self, x: Array, name: str, arithmetic: Arithmetic) -> None:
        normals, offsets = arithmetic.array(self.normals), arithmetic.array(self.offsets)
        excess = vectors(arithmetic, x, name, normals.shape[1]) @ normals.T - offsets
        allowed = abs(x) @ abs(normals.T) * rounding(arithmetic, x.shape[-1])
        require(excess <= allowed, excess, f"(normals @ {name} - offsets)", "at most 0")

    def _nearest(self, z: Array) -> tuple[Array, Array]:
        if len(z) != self.normals.shape[1]:
            raise ValueError(f"the polyhedron has dimension {self.normals.shape[1]}, but the point has {len(z)}")
        return nearest_point(to_fractions(self.normals), to_fractions(self.offsets), to_fractions(z))
