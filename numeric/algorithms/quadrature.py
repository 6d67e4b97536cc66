"""Integrals of smooth vector functions to the working precision."""

import itertools
from collections.abc import Callable
from functools import lru_cache

import numpy as np

from .arithmetic import Arithmetic, Array, Number, sqrt

MAX_HALVINGS = 2_000


@lru_cache(maxsize=16)
def _gauss_legendre(arithmetic: Arithmetic, eps: Number) -> tuple[Array, Array]:
    """Nodes and weights on [0, 1]; more of them at a higher precision."""
    order = 8 if arithmetic.is_float else max(8, arithmetic.context.dps // 2)
    x = arithmetic.array(np.polynomial.legendre.leggauss(order)[0])
    while True:  # Newton's method on the Legendre polynomial
        previous, value = x * 0 + 1, x
        for k in range(2, order + 1):
            previous, value = value, (x * value * (2 * k - 1) - previous * (k - 1)) / k
        slope = (previous - x * value) * order / (1 - x * x)
        step = value / slope
        x = x - step
        if abs(step).max() <= eps * 4:
            return (x + 1) / 2, 1 / ((1 - x * x) * slope * slope)


def integrate(f: Callable[[Number], Array], length: Number, scale: Number, size: Number = 1) -> Array:
    """The integral of an analytic f over [0, length], by adaptive Gauss-Legendre rules.

    f has about the given `size`, and may change within a time `scale` at first: no first panel steps over that.
    """
    arithmetic = Arithmetic.of(length)
    eps = arithmetic.eps
    nodes, weights = _gauss_legendre(arithmetic, eps)
    tolerance, noise, halvings = eps * 256 * size, sqrt(eps) * 64 * size, itertools.count()

    def rule(start: Number, width: Number) -> Array:
        return weights @ np.array([f(start + width * node) for node in nodes]) * width

    def refine(start: Number, width: Number, coarse: Array, last_error: Number) -> Array:
        half = width / 2
        left, right = rule(start, half), rule(start + half, half)
        error = abs(left + right - coarse).max() / width
        if error <= tolerance or last_error / 4 < error < noise:  # a small error that halving leaves is f's rounding
            return left + right
        if next(halvings) > MAX_HALVINGS:
            raise ArithmeticError("the integral does not converge: the scales are too far apart for this precision")
        return refine(start, half, left, error) + refine(start + half, half, right, error)

    cuts = [length * 0, min(length, scale)]
    while cuts[-1] < length:
        cuts.append(min(length, cuts[-1] * 4))
    panels = [(start, end - start) for start, end in itertools.pairwise(cuts)]
    return np.sum([refine(start, width, rule(start, width), size) for start, width in panels], axis=0)
