"""Rooted trees with edge lengths, and optimal transport between their leaves."""

from typing import Self

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers
from .metrics import Metric
from .validation import distribution, indices, require, vector


class Tree:
    """Node 0 is the root, and node u > 0 hangs from parents[u] < u by an edge of length weights[u].

    parents[0] is -1 and weights[0] is 0. The states are the leaves, in the order of their node numbers.
    """

    def __init__(self, parents: Numbers, weights: Numbers) -> None:
        self.size = len(parents)
        if self.size < 2 or parents[0] != -1:
            raise ValueError("parents must start with -1, for the root, and name at least one more node")
        self.parents = indices([0, *parents[1:]], self.size, "parents")
        self.parents[0] = -1
        require(self.parents < np.arange(self.size), self.parents, "parents", "earlier nodes")
        self.weights = vector(Arithmetic.of(weights, rational=True), weights, "weights", self.size)
        valid = np.where(self.parents < 0, self.weights == 0, self.weights > 0)
        require(valid, self.weights, "weights", "0 at the root and positive elsewhere")
        self.leaves = np.setdiff1d(np.arange(self.size), self.parents)
        self.n = len(self.leaves)
        self.depths, self.heights = np.zeros(self.size, dtype=int), self.weights.copy()  # both from the root
        for u in range(1, self.size):
            self.depths[u] = self.depths[self.parents[u]] + 1
            self.heights[u] += self.heights[self.parents[u]]
        self.depth, self.height = int(self.depths.max()), self.heights.max()
        self.levels = np.split(np.argsort(self.depths, kind="stable"), np.bincount(self.depths).cumsum())[1:-1]

    @classmethod
    def star(cls, weights: Numbers) -> Self:
        return cls([-1] + [0] * len(weights), [0, *weights])

    def masses(self, on_leaves: Numbers) -> Array:
        """For each node, the sum over the leaves under it."""
        arithmetic = Arithmetic.of(on_leaves, rational=True)
        x = arithmetic.full(self.size)
        x[self.leaves] = vector(arithmetic, on_leaves, "the values on the leaves", self.n)
        for level in reversed(self.levels):
            np.add.at(x, self.parents[level], x[level])
        return x

    def metric(self) -> Metric:
        """The distances between the leaves."""
        climbed = np.zeros((self.n, self.n), dtype=int) * self.weights[:1]  # from leaf i to where it meets leaf j
        nodes = self.leaves
        for depth in range(self.depth, 0, -1):
            rising = self.depths[nodes] == depth
            climbed += ((nodes[:, None] != nodes) & rising[:, None]) * self.weights[nodes, None]
            nodes = np.where(rising, self.parents[nodes], nodes)
        return Metric.by_construction(climbed + climbed.T)

    def wasserstein(self, p: Numbers, q: Numbers) -> Number:
        """W_1(p, q): each edge carries the difference of the masses under it."""
        arithmetic, p, q = self._marginals(p, q)
        return (arithmetic.array(self.weights) * abs(self.masses(p - q))).sum()

    def coupling(self, p: Numbers, q: Numbers) -> Array:
        """An optimal joint law: surplus meets deficit within each subtree before it leaves."""
        arithmetic, p, q = self._marginals(p, q)
        plan = arithmetic.full((self.n, self.n))
        np.fill_diagonal(plan, np.minimum(p, q))
        spare = p - q
        waiting: list[list[int]] = [[] for _ in range(self.size)]
        for i, leaf in enumerate(self.leaves):
            waiting[leaf].append(i)
        for u in reversed(range(self.size)):
            givers, takers = [i for i in waiting[u] if spare[i] > 0], [j for j in waiting[u] if spare[j] < 0]
            while givers and takers:
                i, j = givers[-1], takers[-1]
                plan[i, j] = moved = min(spare[i], -spare[j])
                spare[i], spare[j] = spare[i] - moved, spare[j] + moved
                for side in (givers, takers):
                    if spare[side[-1]] == 0:
                        side.pop()
            if u > 0:
                waiting[self.parents[u]] += givers + takers
        return plan

    def _marginals(self, p: Numbers, q: Numbers) -> tuple[Arithmetic, Array, Array]:
        arithmetic = Arithmetic.of(self.weights, p, q, rational=True)
        p, q = (distribution(arithmetic, vector(arithmetic, x, name, self.n), name) for x, name in ((p, "p"), (q, "q")))
        return arithmetic, p, q
