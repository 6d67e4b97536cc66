"""Certified eigenvalues of symmetric matrices, as the isolated roots of the characteristic polynomial. Trusted."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq, fmpq_mat, fmpq_poly

from regretless.numeric.judge.systems import MAX_BITS, TooLarge, Undecided
from regretless.terms.words.matrix_operators import from_triangle


def _roots(polynomial: fmpq_poly) -> list[arb]:
    """Balls round the roots, which are all real: in increasing order, each as often as it is a root."""
    isolated: list[Any] = polynomial.complex_roots()
    found = sorted(((root.real, count) for root, count in isolated), key=lambda pair: pair[0].mid())
    if not all(low < high for (low, _), (high, _) in itertools.pairwise(found)):
        raise Undecided("two eigenvalues are too close to put in order")
    return [root for root, count in found for _ in range(count)]


def rational_eigenvalues(rows: Sequence[Sequence[int | Fraction]]) -> dict[int, Fraction]:
    """Those that are rational, by their places in increasing order."""
    polynomial = fmpq_mat([[fmpq(a.numerator, a.denominator) for a in row] for row in rows]).charpoly()
    if not (roots := polynomial.roots()):
        return {}
    with ctx.workprec(200):
        balls = _roots(polynomial)
        places = [
            (root, count, [k for k, ball in enumerate(balls) if ball.overlaps(arb(root))]) for root, count in roots
        ]
    return {k: Fraction(int(root.p), int(root.q)) for root, count, ks in places if len(ks) == count for k in ks}


def enclose_eigenvalue(k: arb, *triangle: arb) -> arb:
    """That of the midpoints. By Weyl's inequality it moves by at most the sum of what the entries move."""
    if not all(entry.is_finite() for entry in triangle):
        return arb("nan")
    rows = from_triangle(triangle)
    root = _roots(fmpq_mat([list(map(_midpoint, row)) for row in rows]).charpoly())[int(_midpoint(k).p)]
    return root + sum((entry - entry.mid() for row in rows for entry in row), arb(0))


def _midpoint(ball: arb) -> fmpq:
    mantissa, exponent = ball.mid().man_exp()
    if abs(exponent) > MAX_BITS:
        raise TooLarge("a number has too many digits")
    return mantissa * fmpq(2) ** int(exponent)
