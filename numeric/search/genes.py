"""Starting genes and their mutations, for many points at once: a row for each free cell, a column for each point.

A gene is a float that places a cell between its bounds (see `construction/intervals.py`). Counterexamples are seldom
random, so genes start from simple numbers, extreme scales, and patterns across an array.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np

from regretless.numeric.search.batch import Array

SIMPLE = np.array([0, 1, 2, 1 / 2, 3, 4, 1 / 3, 1 / 4, 10, 1 / 10, 100, 1 / 100, 1000, 1 / 1000])


def complexity(genes: Array) -> Array:
    """For each gene, how awkward a number it makes."""
    size = abs(genes)
    cost = len(SIMPLE) + abs(np.log(size + 1e-300))
    for rank, value in enumerate(SIMPLE):
        cost[size == value] = rank
    return cost + 0.5 * np.signbit(genes)


class Genes:
    def __init__(self, blocks: Sequence[Sequence[int]], constants: Sequence[float], rng: np.random.Generator) -> None:
        """A block is the rows of one array, or of all the scalars. `constants` are the formula's own numbers."""
        self.blocks, self.rng = blocks, rng
        self.rows = sum(map(len, blocks))
        self.special = np.array([*SIMPLE[:10], 0, 0, 1, 1, 1, *constants, *(1 / constant for constant in constants)])
        self.block_of = np.zeros((self.rows, 1), int)
        for number, rows in enumerate(blocks):
            self.block_of[list(rows)] = number

    def _sizes(self, shape: tuple[int, ...], kind: Array) -> Array:
        """By kind: simple, moderate, moderate, wide, extreme."""
        spread = np.array([0, 0.8, 2, 7, 50])[kind]
        special = self.special[self.rng.integers(len(self.special), size=shape)]
        return np.where(kind == 0, special, np.exp(spread * self.rng.standard_normal(shape)))

    def _kinds(self, shape: tuple[int, ...]) -> Array:
        return np.array([0, 0, 0, 1, 1, 1, 2, 2, 2, 3, 3, 4])[self.rng.integers(12, size=shape)]

    def start(self, lanes: int) -> Array:
        genes = np.empty((self.rows, lanes))
        mood = self._kinds((lanes,))
        for rows in self.blocks:
            kind = np.where(self.rng.random(lanes) < 0.6, mood, self._kinds((lanes,)))
            genes[list(rows)] = self._block(len(rows), lanes, kind) * self._signs(len(rows), lanes)
        return genes

    def _block(self, length: int, lanes: int, kind: Array) -> Array:
        """Independent entries, or a pattern: constant, nearly so, geometric, a power, two levels, a spike, a cycle."""
        rng, shape, place = self.rng, (length, lanes), np.arange(length)[:, None]
        independent = self._sizes(shape, kind)
        if length == 1:
            return independent
        level, other = independent[0], independent[1]
        cut = rng.integers(length, size=lanes)
        edge = np.where(rng.random(lanes) < 0.7, (length - 1) * (cut % 2), cut)
        rate = rng.standard_normal(lanes) * np.exp(rng.uniform(-2.5, 1.5, lanes))
        patterns = [
            independent,
            self._sizes(shape, self._kinds(shape)),
            level,
            level * (1 + rng.standard_normal(shape) * 10 ** rng.uniform(-5, -0.5, lanes)),
            level * np.exp(np.clip(rate * (place - edge), -300, 300)),
            level * (place + 1.0) ** np.clip(2 * rate, -6, 6),
            np.where(place < cut, level, other),
            np.where(place == edge, level, other * (rng.random(lanes) < 0.5)),
            np.where(place % rng.integers(2, 4 + math.isqrt(length), size=lanes) == 0, level, other),
            0.0,
        ]
        styles = np.array([0, 0, 0, 0, 1, 1, 2, 2, 3, 4, 4, 5, 6, 7, 8, 9])
        return np.choose(styles[rng.integers(len(styles), size=lanes)], patterns)

    def _signs(self, length: int, lanes: int) -> Array:
        rng, place = self.rng, np.arange(length)[:, None]
        mixed = rng.random((length, lanes)) < 0.5
        cycle = place % rng.integers(2, 4 + math.isqrt(length), size=lanes) == 0
        patterns: list[Array] = [
            False,
            True,
            mixed,
            (place % 2 == 0) ^ mixed[0],
            cycle ^ mixed[0],
            (place < rng.integers(length, size=lanes)) ^ mixed[0],
        ]
        styles = np.array([0, 0, 0, 1, 2, 2, 2, 2, 3, 4, 5])
        return 1.0 - 2 * np.choose(styles[rng.integers(len(styles), size=lanes)], patterns)

    def mutate(self, genes: Array, steps: Array) -> tuple[Array, Array]:
        """New genes, and the sizes of the steps taken. `steps` are those that last worked."""
        rng, (rows, lanes) = self.rng, genes.shape
        move, row, lane = rng.random(lanes), rng.integers(rows, size=lanes), np.arange(lanes)
        fresh = rng.random(lanes) < 0.3
        steps = np.where(fresh, 10 ** rng.uniform(-3, 0.7, lanes), steps * np.exp(rng.normal(-0.2, 1, lanes)))
        noise = rng.standard_normal(genes.shape)
        one, block = np.arange(rows)[:, None] == row, self.block_of == self.block_of[row, 0]
        tilt = noise[0] * np.linspace(-1, 1, rows)[:, None]
        directions = [noise, noise * one, noise[0] * block, noise * (rng.random(genes.shape) < 0.3), tilt * block, 0.0]
        direction = np.choose(np.searchsorted([0.25, 0.45, 0.55, 0.62, 0.67], move), directions)
        result = genes * np.exp(np.clip(steps * direction, -30, 30))
        old = genes[row, lane]
        jumps = [
            result[row, lane],
            np.copysign(self._sizes((lanes,), self._kinds((lanes,))), np.where(fresh, -old, old)),
            old * np.where(fresh, -0.0, 0.0),
            -old,
            genes[rng.integers(rows, size=lanes), lane],
            np.where(old == 0, np.copysign(steps, old), old + steps * noise[0]),
        ]
        result[row, lane] = np.choose(np.searchsorted([0.67, 0.77, 0.85, 0.89, 0.94], move), jumps)
        return np.copysign(np.minimum(abs(result), 1e300), result), np.clip(steps, 1e-9, 10)
