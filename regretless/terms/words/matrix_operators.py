"""The operators behind the words about matrices. Trusted.

Each takes a size n and a square matrix, and then the indices of an entry if its value is an array. All but `psd` and
`pd` are described: the kernel knows only that if some value has the property written here, then theirs has. That such
values exist is classical, and is cited in the library's chapter on matrices.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, partial
from typing import TypeVar

from regretless.terms.binding import apply, lam
from regretless.terms.definedness import Definedness, strict
from regretless.terms.expr import Expr, Value, entrywise, function, placeholder, wrap
from regretless.terms.logic import conjunction
from regretless.terms.lowering import lower
from regretless.terms.registry import Described, Operator, register, takes
from regretless.terms.sorts import BOOL, INT, REAL, VECTOR, Fn, Sort
from regretless.terms.term import ZERO, Term, node
from regretless.terms.vocabulary import Body, every, for_all, indicator, product, some, total, vector, where

MATRIX = Fn(INT, VECTOR)
Entry = TypeVar("Entry")


def matrix(rows: Value, columns: Value, entry: Body) -> Expr:
    return vector(rows, lambda i: vector(columns, lambda j: entry(i, j)))


def operate(op: str, A: Expr, *indices: Value) -> Expr:
    entries = matrix(A.sizes[0], A.sizes[0], lambda i, j: A.at(i).at(j))
    return Expr(node(op, A.sizes[0], entries.term, *[wrap(index).term for index in indices]))


def _over_matrices(quantifier: str, n: Term, body: Body) -> Expr:
    return entrywise(quantifier, function(lambda M: body(Expr(M.term, (n, n))), MATRIX))


def _diagonal(n: Term, entry: Body) -> Expr:
    return matrix(n, n, lambda i, j: indicator(i == j) * entry(i))


def _are_inverse(A: Expr, B: Expr) -> Expr:
    identity = _diagonal(A.sizes[0], lambda i: 1)
    return (identity == A @ B) & (identity == B @ A)


def _is_determinant(A: Expr, value: Expr) -> Expr:
    """It is the value of each function that is multiplicative, and multiplies the entries of a diagonal matrix."""
    n = A.sizes[0]

    def agrees(D: Expr) -> Expr:
        def at(M: Expr) -> Expr:
            return Expr(apply(D.term, M.term))

        def every_matrix(body: Body) -> Expr:
            return _over_matrices("forall", n, body)

        on_products = every_matrix(
            lambda B: every_matrix(lambda C: every_matrix(lambda P: (P == B @ C) >> (at(P) == at(B) * at(C))))
        )
        on_diagonals = for_all(lambda d: at(_diagonal(n, d.at)) == product(d), n)
        return (on_products & on_diagonals) >> (at(A) == value)

    return entrywise("forall", function(agrees, Fn(MATRIX, REAL)))


def _diagonalises(A: Expr, Q: Expr, eigenvalue: Body) -> Expr:
    return _are_inverse(Q, Q.T) & (Q @ _diagonal(A.sizes[0], eigenvalue) == A @ Q)


def _are_eigenvalues(A: Expr, d: Expr) -> Expr:
    increasing = every(A.sizes[0], lambda j: every(j, lambda i: d.at(i) <= d.at(j)))
    return increasing & _over_matrices("exists", A.sizes[0], lambda Q: _diagonalises(A, Q, d.at))


def _are_eigenvectors(A: Expr, Q: Expr) -> Expr:
    return _diagonalises(A, Q, lambda k: operate("eigenvalue", A, k))


def is_symmetric(A: Expr) -> Expr:
    return every(A.sizes[0], lambda i: every(A.sizes[0], lambda j: A.at(i).at(j) == A.at(j).at(i)))


def _is_semidefinite(A: Expr) -> Expr:
    return is_symmetric(A) & for_all(lambda h: h @ (A @ h) >= 0, A.sizes[0])


def _is_definite(A: Expr) -> Expr:
    n = A.sizes[0]
    return is_symmetric(A) & for_all(lambda h: some(n, lambda i: h.at(i) != 0) >> (h @ (A @ h) > 0), n)


def _is_root(A: Expr, R: Expr) -> Expr:
    return _is_semidefinite(R) & (A == R @ R)


def _on_terms(formula: Callable[..., Expr], *ranks: int) -> Callable[..., Term]:
    """A formula about a matrix, and arrays with so many indices, as a function of the size and of their terms."""

    @cache
    def template() -> Term:
        n = placeholder(INT)
        arrays = [Expr(placeholder((REAL, VECTOR, MATRIX)[rank]), (n,) * rank) for rank in (2, *ranks)]
        body = lower(formula(*arrays).term)
        for variable in reversed((n, *[array.term for array in arrays])):
            body = lam(variable, body)
        return body

    return lambda *terms: apply(template(), *terms)


def _defined(domain: Callable[..., Term] | None = None) -> Callable[[Definedness, Term], Term]:
    """Every entry in range has a value, and the matrix is in the domain."""

    def defined(at: Definedness, term: Term) -> Term:
        n, A, *indices = term.args
        entries = total(n, lambda i: total(n, lambda j: apply(A, i.term, j.term))).term
        return conjunction([*map(at.defined, (entries, *indices)), *([domain(n, A)] if domain else [])])

    return defined


def _signature(indices: int = 0, gives: Sort = REAL) -> Callable[..., Sort | None]:
    return takes(INT, MATRIX, *[INT] * indices, gives=gives)


def _described(name: str, has: Callable[..., Expr], rank: int, domain: Callable[..., Term] | None = None) -> Operator:
    return Operator(name, _signature(rank), _defined(domain), Described(_on_terms(has, rank), rank))


register(
    Operator("psd", _signature(gives=BOOL), _defined(), _on_terms(_is_semidefinite)),
    Operator("pd", _signature(gives=BOOL), _defined(), _on_terms(_is_definite)),
    _described("det", _is_determinant, 0),
    _described("inverse", _are_inverse, 2, lambda n, A: node("ne", node("det", n, A), ZERO)),
    _described("sqrtm", _is_root, 2, partial(node, "psd")),
    _described("eigenvalue", _are_eigenvalues, 1, _on_terms(is_symmetric)),
    _described("eigenvector", _are_eigenvectors, 2, _on_terms(is_symmetric)),
)


# An eigenvalue has no formula in the entries, so once they are written out the judge needs an operator to hold them.


def from_triangle(entries: tuple[Entry, ...]) -> list[list[Entry]]:
    """The symmetric matrix whose lower triangle is listed row by row."""
    indices = range(math.isqrt(2 * len(entries)))
    return [[entries[max(i, j) * (max(i, j) + 1) // 2 + min(i, j)] for j in indices] for i in indices]


def _listed_sort(*sorts: Sort) -> Sort | None:
    return takes(INT, *[REAL] * (len(sorts) - 1), gives=REAL)(*sorts)


def _listed_eigenvalue(k: Term, *entries: Term) -> Term:
    names = tuple(placeholder(REAL) for _ in entries)
    rows = from_triangle(names)
    cells = [(r, c, name) for r, row in enumerate(rows) for c, name in enumerate(row)]
    A = matrix(len(rows), len(rows), lambda i, j: sum(where((i == r) & (j == c), x, 0) for r, c, x in cells))
    body = lower(function(lambda index: operate("eigenvalue", A, index), INT).term)
    for name in reversed(names):
        body = lam(name, body)
    return apply(body, *entries, k)


register(Operator("listed_eigenvalue", _listed_sort, strict(), _listed_eigenvalue))  # k, then the lower triangle
