"""The linear algebra of local norms."""

from regretless.language import *
from regretless.theorems.geometry.bregman.hessian import form, is_positive_definite, times
from regretless.theorems.geometry.linear_bandit import runs
from regretless.theorems.sources import bubeck


def entries(n: Expr, formula: Body) -> Expr:
    return every(n, lambda i: every(n, lambda j: formula(i, j)))


def composed(A: Expr, B: Expr) -> Expr:
    n = A.shape[0]
    return notation("{0}{1}", vector(n, lambda i: vector(n, lambda j: total(n, lambda k: A[i, k] * B[k, j]))), A, B)


def trace(A: Expr) -> Expr:
    return notation("tr({0})", total(A.shape[0], lambda i: A[i, i]), A)


def is_symmetric(A: Expr) -> Expr:
    return notation("{0} is symmetric", entries(A.shape[0], lambda i, j: A[i, j] == A[j, i]), A)


def are_inverse(A: Expr, B: Expr) -> Expr:
    return notation("{0}{1} = I", entries(A.shape[0], lambda i, j: composed(A, B)[i, j] == indicator(i == j)), A, B)


def is_semidefinite(A: Expr) -> Expr:
    return notation("{0} ≽ 0", for_all(lambda h: form(h, A, h) >= 0, A.shape[0]), A)


@theorem("linear_bandit.matrices.compose", source=bubeck(4))
def compose(n: Size, v: Vector) -> None:
    """A product of matrices acts one factor at a time."""
    A, B = real("A", n, n), real("B", n, n)
    show(times(A, times(B, v)) == times(composed(A, B), v))


@theorem("linear_bandit.matrices.inverse", source=bubeck(4), instances=runs.matrices)
def undo(n: Size, v: Vector) -> None:
    """A matrix undoes its inverse."""
    A, B = real("A", n, n), real("B", n, n)
    given(are_inverse(A, B))
    show(times(A, times(B, v)) == v)
    for i in each(n):
        calc(dot(A[i], times(B, v))).eq(dot(composed(A, B)[i], v), by=compose).eq(dot(vertex(n, i), v)).eq(v[i])


@theorem("linear_bandit.matrices.symmetric", source=bubeck(4), instances=runs.matrices)
def symmetric(n: Size, u: Vector, v: Vector) -> None:
    """A symmetric matrix gives a symmetric form."""
    A = real("A", n, n)
    given(is_symmetric(A))
    show(form(u, A, v) == form(v, A, u))
    calc(form(u, A, v)).eq(total(n, lambda j: v[j] * total(n, lambda i: A[i, j] * u[i]))).eq(form(v, A, u))


@theorem("linear_bandit.matrices.discriminant", source=bubeck(4), instances=runs.parabola)
def discriminant(a: NonNegative, b: Real, c: NonNegative) -> None:
    """A parabola that is never negative."""
    parabola = given(for_all(lambda s: a - 2 * s * b + s**2 * c >= 0))
    show(b <= sqrt(c) * sqrt(a))
    with assuming(c > 0):
        have(b**2 <= c * a, by=parabola(b / c))
        have(b <= sqrt(c) * sqrt(a))
    with assuming(c == 0):
        either = have((b <= 0) | (a >= 2 * (a + 1)), by=parabola((a + 1) / b))
        calc(b).le(0, by=either).le(sqrt(c) * sqrt(a))


@theorem("linear_bandit.matrices.dual_norm", source=bubeck(4), instances=runs.matrices)
def dual_norm(n: Size, g: Vector, h: Vector) -> None:
    """The Cauchy-Schwarz inequality between the norms of a positive definite matrix A and of its inverse B."""
    A, B = real("A", n, n), real("B", n, n)
    given(is_symmetric(A), are_inverse(A, B))
    nonnegative_ = given(is_semidefinite(A))
    v, a, b, c = times(B, g), form(h, A, h), dot(g, h), form(g, B, g)
    show(c >= 0, b <= sqrt(c) * sqrt(a), by=discriminant(a, b, c))
    have(times(A, v) == g, by=undo(v=g))
    have((form(v, A, v) == c) & (form(h, A, v) == b))
    have(form(v, A, h) == b, by=symmetric(u=h, v=v))
    have(c >= 0, by=nonnegative_(v))
    have(a >= 0, by=nonnegative_(h))
    for s in arbitrary("s"):
        have(form(h - s * v, A, h - s * v) >= 0, by=nonnegative_(h - s * v))
        have(a - 2 * s * b + s**2 * c >= 0)


@theorem("linear_bandit.matrices.scaled", source=bubeck(4))
def scaled(n: Size, c: Real, g: Vector, w: Vector) -> None:
    """A quadratic form is homogeneous."""
    B = real("B", n, n)
    given(g == c * w)
    show(form(g, B, g) == c**2 * form(w, B, w))
    for i in each(n):
        have(dot(B[i], g) == c * dot(B[i], w))
    calc(form(g, B, g)).eq(dot(c * w, c * times(B, w))).eq(c**2 * form(w, B, w))


@theorem("linear_bandit.matrices.definite", source=bubeck(4), instances=runs.null_h)
def definite(n: Size, h: Vector) -> None:
    """A vector with a positive length for one matrix has a positive length for any positive definite one."""
    A, B = real("A", n, n), real("B", n, n)
    curved = given(is_positive_definite(B))
    show((form(h, A, h) > 0) >> (form(h, B, h) > 0))
    with assuming(form(h, B, h) <= 0):
        have(h == 0, by=curved(h))
        have(form(h, A, h) == 0)
