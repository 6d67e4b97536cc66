"""Finite metric spaces."""

from typing import Self

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, norm
from .validation import count, positive, require, rounding, vector


class Metric:
    """A checked matrix of distances. The check takes n^3 steps; the constructors that need none skip it."""

    def __init__(self, distances: Numbers) -> None:
        arithmetic = Arithmetic.of(distances, rational=True)
        d = arithmetic.array(distances, "distances").copy()
        if d.ndim != 2 or d.shape[0] != d.shape[1] or d.size == 0:
            raise ValueError(f"not a metric: distances must be a square matrix, but has shape {d.shape}")
        self._store(d)
        shrunk = d * (1 - rounding(arithmetic))
        for k in range(self.n):
            broken = shrunk > d[:, k, None] + d[k]
            if broken.any():
                i, j = np.argwhere(broken)[0]
                detour = f"d({i}, {k}) + d({k}, {j}) = {d[i, k] + d[k, j]}"
                raise ValueError(f"not a metric: the triangle inequality fails, as d({i}, {j}) = {d[i, j]} > {detour}")

    def _store(self, d: Array) -> None:
        diagonal = np.eye(len(d), dtype=bool)
        require(~diagonal | (d == 0), d, "distances", "0 on the diagonal of a metric")
        require(diagonal | (d > 0), d, "distances", "positive between distinct points of a metric")
        require(d == d.T, d, "distances", "symmetric in a metric")
        self.distances, self.n = d, len(d)

    @classmethod
    def by_construction(cls, distances: Array) -> Self:
        """For a matrix that is known to obey the triangle inequality."""
        metric = cls.__new__(cls)
        metric._store(distances)
        return metric

    @classmethod
    def of(cls, metric: "Metric | Numbers") -> "Metric":
        return metric if isinstance(metric, Metric) else cls(metric)

    @classmethod
    def star(cls, weights: Numbers) -> Self:
        """d(i, j) = weights[i] + weights[j]."""
        w = positive(vector(Arithmetic.of(weights, rational=True), weights, "weights"), "weights")
        return cls.by_construction((w[:, None] + w) * (1 - np.eye(len(w), dtype=int)))

    @classmethod
    def uniform(cls, n: int) -> Self:
        return cls.by_construction(Arithmetic(exact=True).array(1 - np.eye(count(n, "n"), dtype=int)))

    @classmethod
    def cycle(cls, n: int) -> Self:
        steps = abs(np.arange(count(n, "n", least=3))[:, None] - np.arange(n))
        return cls.by_construction(Arithmetic(exact=True).array(np.minimum(steps, n - steps)))

    @classmethod
    def euclidean(cls, points: Numbers) -> Self:
        """Of rows of coordinates, or of numbers on the line."""
        on_line = np.ndim(points) == 1
        p = Arithmetic.of(points, rational=on_line).array(points, "points")
        count(len(p), "the number of points")
        return cls.by_construction(np.array([abs(p - q) if on_line else norm(p - q) for q in p]))

    @property
    def diameter(self) -> Number:
        return self.distances.max()

    @property
    def least_distance(self) -> Number:
        count(self.n, "the number of points", least=2)
        return self.distances[np.triu_indices(self.n, 1)].min()
