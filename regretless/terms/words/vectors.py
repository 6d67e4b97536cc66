"""Words about vectors and distributions, spelt as in NumPy."""

from __future__ import annotations

from regretless.terms.definitions import definition, provided, word
from regretless.terms.expr import WORDS, Expr, Value, wrap
from regretless.terms.term import ONE, num
from regretless.terms.vocabulary import indicator, inf, largest, sqrt, total, vector, where, xlogy

__all__ = ["dot", "entropy", "in_simplex", "kl", "norm", "norm_squared", "ones", "vertex", "zeros"]


@word
@definition("#", "0_{0}", "the vector of zeros")
def zeros(n: Expr) -> Expr:
    return vector(n, lambda i: 0)


@word
@definition("#", "1_{0}", "the vector of ones")
def ones(n: Expr) -> Expr:
    return vector(n, lambda i: 1)


@word
@definition("# #", "e_{1}", "the basis vector with a 1 at this index")
def vertex(n: Expr, j: Expr) -> Expr:
    return vector(n, lambda i: indicator(i == j))


@definition("n n", "⟨{0}, {1}⟩", "the inner product", "dot({0}, {1})")
def inner(x: Expr, y: Expr) -> Expr:
    return total(x * y)


@word
def dot(left: Value, right: Value) -> Expr:
    """The inner product; with a matrix, the matrix product."""
    has_matrix = len(wrap(left).sizes) == 2 or len(wrap(right).sizes) == 2
    return WORDS["matmul"](left, right) if has_matrix else inner(left, right)


@definition("n", "‖{0}‖²", "the square of the Euclidean norm", "norm_squared({0})")
def squared_norm(x: Expr) -> Expr:
    return total(x**2)


@definition("n", "‖{0}‖", "the Euclidean norm", "norm({0})")
def euclidean_norm(x: Expr) -> Expr:
    return sqrt(total(x**2))


@definition("n", "‖{0}‖₁", "the sum of the entries' absolute values", "norm({0}, 1)")
def one_norm(x: Expr) -> Expr:
    return total(abs(x))


@definition("n", "‖{0}‖_∞", "the largest absolute value of an entry", "norm({0}, inf)")
def max_norm(x: Expr) -> Expr:
    return where(x.shape[0] > 0, largest(abs(x)), 0)


@definition("n .", "‖{0}‖_{1}", "the p-norm, for p ≥ 1", "norm({0}, {1})")
def p_norm(x: Expr, p: Expr) -> Expr:
    return provided(total(abs(x) ** p) ** (1 / p), p >= 1)


@definition("mn", "‖{0}‖²_F", "the sum of the squares of the entries", "norm_squared({0})")
def squared_frobenius_norm(A: Expr) -> Expr:
    return total(A.sizes[0], lambda i: total(A.at(i) ** 2))


@definition("mn", "‖{0}‖_F", "the Frobenius norm", "norm({0})")
def frobenius_norm(A: Expr) -> Expr:
    return sqrt(total(A.sizes[0], lambda i: total(A.at(i) ** 2)))


@word
def norm_squared(x: Value) -> Expr:
    return squared_frobenius_norm(x) if len(wrap(x).sizes) == 2 else squared_norm(x)


@word
def norm(x: Value, p: Value | None = None) -> Expr:
    """The Euclidean norm, or the p-norm; of a matrix, the Frobenius norm."""
    if p is None:
        return frobenius_norm(x) if len(wrap(x).sizes) == 2 else euclidean_norm(x)
    if p is inf or (isinstance(p, float) and p == inf):
        return max_norm(x)
    order = wrap(p).term
    return one_norm(x) if order is ONE else euclidean_norm(x) if order is num(2) else p_norm(x, p)


@definition("n", "{0} is a distribution", "its entries are at least 0, and add up to 1", "simplex({0})")
def in_simplex(p: Expr) -> Expr:
    return (p >= 0) & (total(p) == 1)


word(in_simplex, "simplex", "in_simplex")


@word
@definition("n n", "KL({0}, {1})", "the Kullback-Leibler divergence, with 0 log 0 = 0")
def kl(p: Expr, q: Expr) -> Expr:
    return total(xlogy(p, p) - xlogy(p, q))


@word
@definition("n", "H({0})", "the entropy, with 0 log 0 = 0")
def entropy(p: Expr) -> Expr:
    return -total(xlogy(p, p))
