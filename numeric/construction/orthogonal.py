"""Builds a matrix whose rows or columns are orthonormal, as a product of plane rotations.

Its equations are too tangled to solve one by one, however they are written. They are recognised by what they do: they
are many, and they hold at a rotation that has nothing special about it. A rotation by the angle 2 atan(t) has rational
entries wherever t is rational, so the points can be judged exactly.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction

from regretless.numeric.construction.solving import Algebra, Constraint
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Number, as_term
from regretless.numeric.judge.functions import Index
from regretless.terms import Term

_EVERY_PLANE = 5  # up to this dimension; a larger matrix is turned only in neighbouring coordinates


def rotation(signs: Sequence[int], parameters: Iterator[Number]) -> list[list[Number]]:
    """The diagonal matrix of the signs, turned in one plane after another."""
    a, size = Algebra(), len(signs)
    rows: list[list[Number]] = [[sign * (i == j) for j in range(size)] for i, sign in enumerate(signs)]
    for i, j in itertools.combinations(range(size), 2) if size <= _EVERY_PLANE else itertools.pairwise(range(size)):
        square = a.pow(t := next(parameters), 2)
        cos, sin = (a.div(top, a.add(1, square)) for top in (a.sub(1, square), a.mul(2, t)))
        pairs = list(zip(rows[i], rows[j], strict=True))
        rows[i] = [a.sub(a.mul(cos, x), a.mul(sin, y)) for x, y in pairs]
        rows[j] = [a.add(a.mul(sin, x), a.mul(cos, y)) for x, y in pairs]
    return rows


def orthogonality(matrix: dict[Term, Index], equations: Sequence[Constraint]) -> list[Constraint]:
    """The equations that say that the matrix with these cells is orthogonal, or none if they do not say so."""
    shorter, longer = sorted(max(index[axis] for index in matrix.values()) + 1 for axis in (0, 1))
    own = [each for each in equations if as_term(each.left).free | as_term(each.right).free <= matrix.keys()]
    if shorter < 2 or len(own) < (needed := shorter * (shorter + 1) // 2):
        return []
    sample, evaluator = rotation([1] * longer, (Fraction(1, k) for k in itertools.count(2))), Evaluator(Algebra())
    evaluator.values.update({cell: sample[i][j] for cell, (i, j) in matrix.items()})
    with suppress(ArithmeticError):
        met = [each for each in own if evaluator.value(as_term(each.left)) == evaluator.value(as_term(each.right))]
        return met if len(met) >= needed else []
    return []
