"""The linear algebra of local norms."""

from regretless.language import *
from regretless.theorems.geometry.bregman.hessian import is_positive_definite
from regretless.theorems.geometry.linear_bandit import runs
from regretless.theorems.sources import bubeck


def entries(n: Expr, formula: Body) -> Expr:
    return every(n, lambda i: every(n, lambda j: formula(i, j)))


def is_semidefinite(A: Expr) -> Expr:
    """Unlike `psd`, it does not ask for symmetry."""
    return notation("{0} has no negative curvature", for_all(lambda h: dot(h, A @ h) >= 0, A.shape[0]), A)


@theorem("linear_bandit.matrices.compose", source=bubeck(4))
def compose(n: Size, v: Vector) -> None:
    """A product of matrices acts one factor at a time."""
    A, B = real("A", n, n), real("B", n, n)
    show(A @ (B @ v) == (A @ B) @ v)


@theorem("linear_bandit.matrices.inverse", source=bubeck(4), instances=runs.matrices)
def undo(n: Size, v: Vector) -> None:
    """A matrix undoes its inverse."""
    A, B = real("A", n, n), real("B", n, n)
    given(A @ B == eye(n))
    show(A @ (B @ v) == v)


@theorem("linear_bandit.matrices.symmetric", source=bubeck(4), instances=runs.matrices)
def symmetric_form(n: Size, u: Vector, v: Vector) -> None:
    """A symmetric matrix gives a symmetric form."""
    A = real("A", n, n)
    given(symmetric(A))
    show(dot(u, A @ v) == dot(v, A @ u))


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
    given(psd(A), A @ B == eye(n))
    show(dot(g, B @ g) >= 0, dot(g, h) <= sqrt(dot(g, B @ g)) * sqrt(dot(h, A @ h)))


@theorem("linear_bandit.matrices.scaled", source=bubeck(4))
def scaled(n: Size, c: Real, g: Vector, w: Vector) -> None:
    """A quadratic form is homogeneous."""
    B = real("B", n, n)
    given(g == c * w)
    show(dot(g, B @ g) == c**2 * dot(w, B @ w))


@theorem("linear_bandit.matrices.definite", source=bubeck(4), instances=runs.null_h)
def definite(n: Size, h: Vector) -> None:
    """A vector with a positive length for one matrix has a positive length for any positive definite one."""
    A, B = real("A", n, n), real("B", n, n)
    curved = given(is_positive_definite(B))
    show((dot(h, A @ h) > 0) >> (dot(h, B @ h) > 0))
    with assuming(dot(h, B @ h) <= 0):
        have(h == 0, by=curved(h))
        have(dot(h, A @ h) == 0)
