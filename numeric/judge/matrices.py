"""The values of the operators on matrices, in every number system. Trusted.

Entries that are numbers are eliminated as by hand, so that `psd` and `det` are exact on rationals. Entries that still
have variables give a formula: a determinant is expanded, and `psd` is a sign for each principal minor. Each of those is
linear in a diagonal entry, which is how the falsifier comes to build such matrices.
"""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, partial, reduce
from typing import TYPE_CHECKING, Any

from regretless.numeric.judge.compilation import (
    WORTH_REMEMBERING,
    Compiled,
    compiled_parts,
    fold,
    integer,
    known_if,
    remembered,
)
from regretless.numeric.judge.eigenvalues import rational_eigenvalues
from regretless.numeric.judge.exact import Exact, as_term, is_open
from regretless.numeric.judge.systems import TooLarge, Undecided
from regretless.terms import ZERO, Term, node, num
from regretless.terms.words.matrix_operators import from_triangle

if TYPE_CHECKING:
    from regretless.numeric.judge.evaluation import Evaluator

Rows = list[list[Any]]
MAX_EXPANDED = 5  # the largest matrix with variables in it


class _Square:
    """One matrix, at one point."""

    def __init__(self, s: Evaluator, rows: Rows) -> None:
        self.s, self.rows, self.indices = s, rows, tuple(range(len(rows)))
        self.add, self.sub, self.mul, self.div = (s.operators[op] for op in ("add", "sub", "mul", "div"))
        self.is_open = any(is_open(entry) for row in rows for entry in row)
        if self.is_open and len(rows) > MAX_EXPANDED:
            raise TooLarge("a matrix with unknown entries is too large to expand")
        s.spend(len(rows) ** 3)
        self.minor = cache(self._minor)

    def _minor(self, rows: tuple[int, ...], columns: tuple[int, ...]) -> Any:
        """Laplace's expansion along the last row."""
        result = int(not rows)
        for k, column in enumerate(reversed(columns)):
            term = self.mul(self.rows[rows[-1]][column], self.minor(rows[:-1], _without(columns, column)))
            result = self.sub(result, term) if k % 2 else self.add(result, term)
        return result

    def _subtract(self, row: list[Any], pivot_row: list[Any], k: int) -> list[Any]:
        """The row, less the multiple of the other that clears its entry k."""
        ratio = self.div(row[k], pivot_row[k])
        return [0 if j == k else self.sub(a, self.mul(ratio, pivot_row[j])) for j, a in enumerate(row)]

    def _eliminate(self, beside: Rows) -> tuple[Any, Rows]:
        """Gauss and Jordan: the determinant, and if that is not 0 the inverse times the columns `beside`."""
        rows, determinant = [row + extra for row, extra in zip(self.rows, beside, strict=True)], 1
        for k in self.indices:
            pivot = next((i for i in self.indices[k:] if self.s.numbers.sign(rows[i][k])), None)
            if pivot is None:
                return 0, []
            rows[k], rows[pivot] = rows[pivot], rows[k]
            determinant = self.mul(determinant, rows[k][k] if pivot == k else self.sub(0, rows[k][k]))
            rows = [row if i == k else self._subtract(row, rows[k], k) for i, row in enumerate(rows)]
        return determinant, [[self.div(a, row[k]) for a in row[len(rows) :]] for k, row in enumerate(rows)]

    def det(self) -> Any:
        return self.minor(self.indices, self.indices) if self.is_open else self._eliminate([[]] * len(self.rows))[0]

    def inverse(self) -> Rows:
        def by_cofactor(i: int, j: int) -> Any:
            minor = self.minor(_without(self.indices, j), _without(self.indices, i))
            return self.div(self.sub(0, minor) if (i + j) % 2 else minor, self.det())

        if self.is_open:
            return self._table(by_cofactor)
        return self._eliminate(self._table(lambda i, j: int(i == j)))[1] or self._undefined("is singular")

    def _symmetry(self) -> Iterator[Any]:
        pairs = itertools.combinations(self.indices, 2)
        return (self.s.operators["eq"](self.rows[j][i], self.rows[i][j]) for i, j in pairs)

    def definite(self, strictly: bool) -> Any:
        signs = self._signs_of_minors(strictly) if self.is_open else self._signs_of_pivots(strictly)
        truth = fold("and", itertools.chain(self._symmetry(), signs))
        if self.is_open and self.s.nesting:  # the formula goes to the prover, and must need a value for every entry
            whole = node("add", ZERO, *[as_term(entry) for row in self.rows for entry in row])
            return node("and", node("eq", whole, whole), as_term(truth))
        return truth

    def _signs_of_minors(self, strictly: bool) -> Iterator[Any]:
        """Sylvester's criterion."""
        for count in range(1, len(self.rows) + 1):
            for chosen in [self.indices[:count]] if strictly else itertools.combinations(self.indices, count):
                yield self.s.operators["lt" if strictly else "le"](0, self.minor(chosen, chosen))

    def _signs_of_pivots(self, strictly: bool) -> Iterator[bool]:
        """Each pivot is positive, or else its whole row is 0."""
        rows, sign = list(self.rows), self.s.numbers.sign
        for k in self.indices:
            if sign(rows[k][k]) > 0:
                rows[k + 1 :] = [self._subtract(row, rows[k], k) for row in rows[k + 1 :]]
            else:
                yield not strictly and not any(map(sign, rows[k][k:]))

    def eigenvalue(self) -> list[Any]:
        if (truth := fold("and", self._symmetry())) is False:
            return self._undefined("is not symmetric")[0]
        return [known_if(truth, value) for value in self.spectrum()]

    def spectrum(self) -> list[Any]:
        if not isinstance(self.s.numbers, Exact):
            return self._decomposed()[0]
        if len(self.rows) < 2:
            return [row[0] for row in self.rows]
        if len(self.rows) == 2:
            (a, _), (b, d) = self.rows
            mean, half = self.div(self.add(a, d), 2), self.div(self.sub(a, d), 2)
            radius = self.s.operators["sqrt"](self.add(self.mul(half, half), self.mul(b, b)))
            return [self.sub(mean, radius), self.add(mean, radius)]
        triangle = [entry for i, row in enumerate(self.rows) for entry in row[: i + 1]]
        is_rational = all(isinstance(entry, int | Fraction) for entry in triangle)
        rational = rational_eigenvalues(self.rows) if is_rational else {}
        listed = partial(node, "listed_eigenvalue")
        return [self.s.numbers.convert(rational.get(k, listed(num(k), *map(as_term, triangle)))) for k in self.indices]

    def eigenvector(self) -> Rows:
        if isinstance(self.s.numbers, Exact):
            raise Undecided("a matrix does not determine its eigenvectors")
        return self._decomposed()[1] if all(self._symmetry()) else self._undefined("is not symmetric")

    def _decomposed(self) -> tuple[list[Any], Rows]:
        ctx = self.s.numbers.ctx  # type: ignore[attr-defined]
        values, vectors = ctx.eigsy(ctx.matrix(self.rows))
        return list(values), vectors.tolist()

    def sqrtm(self) -> Rows:
        if (truth := self.definite(strictly=False)) is False:
            return self._undefined("is not positive semidefinite")
        sqrt = self.s.operators["sqrt"]
        if isinstance(self.s.numbers, Exact):
            root = self._root(list(map(sqrt, dict.fromkeys(self.spectrum()))))
            return self._table(lambda i, j: known_if(truth, root[max(i, j)][min(i, j)]))
        values, vectors = self._decomposed()
        scaled = [[self.mul(a, sqrt(value)) for a, value in zip(row, values, strict=True)] for row in vectors]
        return self._product(scaled, self._table(lambda i, j: vectors[j][i]))

    def _root(self, roots: list[Any]) -> Rows:
        """The root R is a zero of the product of x - r over its eigenvalues r, which is x odd(x²) + even(x²).

        So R = -odd(A)⁻¹ even(A). If odd(A) were singular, two of the r would be 0.
        """
        if sum(not is_open(r) and self.s.numbers.sign(r) == 0 for r in roots) > 1:
            raise Undecided("an eigenvalue is repeated")
        coefficients = [1]  # lowest first
        for r in roots:
            pairs = zip([0, *coefficients], [*coefficients, 0], strict=True)
            coefficients = [self.sub(lower, self.mul(r, same)) for lower, same in pairs]
        odd, even = (self._polynomial(coefficients[start::2]) for start in (1, 0))
        return self._product(_Square(self.s, odd).inverse(), self._table(lambda i, j: self.sub(0, even[i][j])))

    def _polynomial(self, coefficients: list[Any]) -> Rows:
        result = self._table(lambda i, j: 0)
        for coefficient in reversed(coefficients):
            result = self._product(result, self.rows)
            for k in self.indices:
                result[k][k] = self.add(result[k][k], coefficient)
        return result

    def _product(self, left: Rows, right: Rows) -> Rows:
        return self._table(lambda i, j: reduce(self.add, (self.mul(left[i][k], right[k][j]) for k in self.indices)))

    def _table(self, entry: Callable[[int, int], Any]) -> Rows:
        return [[entry(i, j) for j in self.indices] for i in self.indices]

    def _undefined(self, why: str) -> Rows:
        nothing = self.s.numbers.undefined(f"a matrix {why}")
        return self._table(lambda i, j: nothing)


def _without(indices: tuple[int, ...], index: int) -> tuple[int, ...]:
    return tuple(other for other in indices if other != index)


def _operator(compute: Callable[[_Square], Any], term: Term, _: bool) -> Compiled:
    """The whole value is worked out once, however many of its entries are read."""
    size, entries, *places = term.args
    (count, *indices), _cost = compiled_parts([size, *places])

    def whole(s: Evaluator) -> Any:
        span = range(integer(count(s)))
        s.spend(len(span) ** 2)
        return compute(_Square(s, [[s.call(entries, (i, j)) for j in span] for i in span]))

    array = remembered(whole, [node(term.op, size, entries, *[ZERO] * len(places)), entries])

    def entry(s: Evaluator) -> Any:
        place = [integer(index(s)) for index in indices]
        if not all(0 <= k < count(s) for k in place):
            return s.numbers.undefined("an index is outside a matrix")
        return reduce(list.__getitem__, place, array(s))

    return Compiled(entry, WORTH_REMEMBERING - 1)


def _listed_eigenvalue(term: Term, _: bool) -> Compiled:
    (k, *entries), cost = compiled_parts(term.args)

    def value(s: Evaluator) -> Any:
        return _Square(s, from_triangle(tuple(entry(s) for entry in entries))).spectrum()[k(s)]

    return Compiled(value, cost + WORTH_REMEMBERING)


MATRICES: dict[str, Callable[[Term, bool], Compiled]] = {
    **{op: partial(_operator, getattr(_Square, op)) for op in ("det", "inverse", "sqrtm", "eigenvalue", "eigenvector")},
    "psd": partial(_operator, partial(_Square.definite, strictly=False)),
    "pd": partial(_operator, partial(_Square.definite, strictly=True)),
    "listed_eigenvalue": _listed_eigenvalue,
}
