"""Determinants and inverses, up to their formulas for an update of rank one."""

from regretless.language import *
from regretless.theorems.foundations.matrices.cited import determinant
from regretless.theorems.sources import horn_johnson

SOURCE = horn_johnson("0.3")


@theorem("matrices.det.product", source=SOURCE)
def multiplicative(n: Natural, A: Square, B: Square, C: Square) -> None:
    """The determinant of a product."""
    given(C == A @ B)
    show(det(C) == det(A) * det(B), by=determinant)


@theorem("matrices.det.transpose", source=SOURCE)
def transposed(n: Natural, A: Square) -> None:
    """The determinant of the transpose."""
    show(det(A.T) == det(A), by=determinant(B=A, C=A))


@theorem("matrices.det.diagonal", source=SOURCE)
def diagonal(n: Natural, d: Vector) -> None:
    """The determinant of a diagonal matrix."""
    show(det(diag(d)) == product(d), by=determinant(A=diag(d), B=diag(d), C=diag(d)))


@theorem("matrices.det.identity", source=SOURCE)
def identity(n: Natural) -> None:
    """The determinant of the identity."""
    show(det(eye(n)) == 1, by=diagonal(d=ones(n)))
    by_induction(n, lambda k: product(k, lambda i: 1) == 1)


@theorem("matrices.det.equal", source=SOURCE)
def equal(n: Natural, A: Square, B: Square) -> None:
    """Matrices with the same entries have the same determinant."""
    given(B == A)
    show(det(B) == det(A), by=[multiplicative(A=A, B=eye(n), C=B), identity])


@theorem("matrices.det.scaled", source=SOURCE)
def scaled(n: Natural, c: Real, A: Square, B: Square) -> None:
    """Scaling a matrix scales each of its n columns."""
    given(B == c * A)
    C = diag(c * ones(n))
    show(det(B) == c**n * det(A), by=[multiplicative(A=C, B=A, C=B), diagonal(d=c * ones(n))])
    by_induction(n, lambda k: product(k, lambda i: c) == c**k)


@theorem("matrices.det.scaled.log", source=SOURCE)
def scaled_log(n: Natural, c: Positive, A: Square, B: Square) -> None:
    """The same, in logarithms."""
    given(det(A) > 0, B == c * A)
    show(det(B) > 0, log(det(B)) == n * log(c) + log(det(A)))
    have(det(B) == c**n * det(A), by=scaled)
    have(log(c**n * det(A)) == log(c**n) + log(det(A)))


@theorem("matrices.inverse.unique", source=horn_johnson("0.5"))
def unique(n: Natural, A: Square, B: Square) -> None:
    """An inverse on one side is the inverse."""
    given(A @ B == eye(n))
    show(det(A) * det(B) == 1, inv(A) == B)
    have(det(A) * det(B) == 1, by=[multiplicative(C=eye(n)), identity])
    have(det(A) != 0)


def has_formula(u: Expr) -> Expr:
    """The determinant lemma holds for the identity and this u."""
    n = u.shape[0]
    return for_all(lambda v: det(eye(n) + outer(u, v)) == 1 + dot(v, u), n)


@theorem("matrices.determinant_lemma.first_row", source=horn_johnson("0.8.5"))
def first_row(n: Size, v: Vector) -> None:
    """Adding v to the first row of the identity leaves it triangular."""
    e = vertex(n, 0)
    A = eye(n) + outer(e, v)
    show(det(A) == 1 + dot(v, e), by=determinant(A=A, B=A, C=A))
    by_induction(n, lambda k: product(k, lambda i: 1 + e[i] * v[i]) == 1 + v[0], first=1)


@theorem("matrices.determinant_lemma.similar", source=horn_johnson("0.8.5"))
def similar(n: Natural, e: Vector, u: Vector, v: Vector) -> None:
    """The formula passes from e to any u that is not orthogonal to it: an invertible P takes e to u."""
    formula = given(has_formula(e))
    given(dot(e, e) != 0, dot(e, u) != 0)
    show(det(eye(n) + outer(u, v)) == 1 + dot(v, u))
    w = (u - e) / dot(e, e)
    P = eye(n) + outer(w, e)
    A, B = eye(n) + outer(u, v), eye(n) + outer(e, P.T @ v)
    have(det(P) * dot(e, e) == dot(e, u), by=[formula(w), transposed(A=P)])
    have(det(B) == 1 + dot(v, u), by=formula(P.T @ v))
    have(det(A) * det(P) == det(P) * det(B), by=[multiplicative(A=A, B=P, C=A @ P), multiplicative(A=P, B=B, C=A @ P)])


@theorem("matrices.determinant_lemma.identity", source=horn_johnson("0.8.5"))
def rank_one(n: Natural, u: Vector, v: Vector) -> None:
    """From the first basis vector e, to u; by way of e + u, if u is orthogonal to e."""
    goal, e = det(eye(n) + outer(u, v)) == 1 + dot(v, u), vertex(n, 0)
    show(goal)
    with assuming(u == 0):
        have(goal)
    with assuming(some(n, lambda i: u[i] != 0)):
        have(n >= 1)
        have(dot(e, e) == 1)
        for w in arbitrary("w", n):
            have(det(eye(n) + outer(e, w)) == 1 + dot(w, e), by=first_row(v=w))
        with assuming(dot(e, u) != 0):
            have(goal, by=similar(e=e))
        with assuming(dot(e, u) == 0):
            have(dot(u, u) > 0)
            for w in arbitrary("w", n):
                have(det(eye(n) + outer(e + u, w)) == 1 + dot(w, e + u), by=similar(e=e, u=e + u, v=w))
            have(goal, by=similar(e=e + u))
        have(goal)


@theorem("matrices.determinant_lemma", source=horn_johnson("0.8.5"))
def determinant_lemma(n: Natural, A: Square, B: Square, u: Vector, v: Vector) -> None:
    """The matrix determinant lemma: an update of rank one multiplies the determinant by 1 + vᵀA⁻¹u."""
    given(det(A) != 0, B == A + outer(u, v))
    w = inv(A) @ u
    show(det(B) == det(A) * (1 + dot(v, w)), by=[multiplicative(A=A, B=eye(n) + outer(w, v), C=B), rank_one(u=w)])


@theorem("matrices.sherman_morrison", source=horn_johnson("0.7.4"))
def sherman_morrison(n: Natural, A: Square, B: Square, u: Vector, v: Vector) -> None:
    """The Sherman-Morrison formula, for the inverse after an update of rank one."""
    W = inv(A)
    given(det(A) != 0, 1 + dot(v, W @ u) != 0, B == A + outer(u, v))
    updated = W - outer(W @ u, v @ W) / (1 + dot(v, W @ u))
    show(det(B) != 0, inv(B) == updated, by=unique(A=B, B=updated))
