"""What follows from the spectral theorem: extreme eigenvalues, the signs of determinants, and square roots."""

from regretless.language import *
from regretless.theorems.foundations.matrices import determinants, forms
from regretless.theorems.foundations.matrices.cited import is_sorted, spectral
from regretless.theorems.sources import horn_johnson


def is_nonzero(h: Expr) -> Expr:
    return some(h.shape[0], lambda i: h[i] != 0)


@theorem("matrices.eigenvector", source=horn_johnson("4.1"))
def eigenvector(n: Natural, A: Square, k: Index) -> None:
    """Each eigenvalue has an eigenvector of length 1."""
    given(symmetric(A))
    Q, d = eigenvectors(A), eigenvalues(A)
    v = Q.T[k]
    show(A @ v == d[k] * v, dot(v, v) == 1, v @ A @ v == d[k])
    have((A @ Q == Q @ diag(d)) & (Q.T @ Q == eye(n)), by=spectral)


@theorem("matrices.rayleigh.largest", source=horn_johnson("4.2"))
def rayleigh_largest(n: Size, A: Square) -> None:
    """Rayleigh's theorem: xᵀAx is at most the largest eigenvalue times ‖x‖²."""
    given(symmetric(A))
    gaps = eigmax(A) - eigenvalues(A)
    show(psd(eigmax(A) * eye(n) - A), by=[spectral, forms.diagonal(d=gaps)])
    in_order = have(is_sorted(eigenvalues(A)), by=spectral)
    for i in each(n):
        have(gaps[i] >= 0, by=in_order(n - 1, i))


@theorem("matrices.rayleigh.least", source=horn_johnson("4.2"))
def rayleigh_least(n: Size, A: Square) -> None:
    """And it is at least the least eigenvalue times ‖x‖²."""
    given(symmetric(A))
    gaps = eigenvalues(A) - eigmin(A)
    show(psd(A - eigmin(A) * eye(n)), by=[spectral, forms.diagonal(d=gaps)])
    in_order = have(is_sorted(eigenvalues(A)), by=spectral)
    for i in each(n):
        have(gaps[i] >= 0, by=in_order(i, 0))


@theorem("matrices.det.eigenvalues", source=horn_johnson("1.2"))
def det_and_trace(n: Natural, A: Square) -> None:
    """The determinant is the product of the eigenvalues, and the trace is their sum."""
    given(symmetric(A))
    Q, d = eigenvectors(A), eigenvalues(A)
    show(det(A) == product(d), trace(A) == total(d), by=spectral)
    have((A == Q @ (diag(d) @ Q.T)) & (Q @ Q.T == eye(n)), by=spectral)
    have(det(Q) * det(Q.T) == 1, by=determinants.multiplicative(A=Q, B=Q.T, C=eye(n)))
    have(det(A) == product(d), by=determinants.multiplicative(A=Q, B=diag(d) @ Q.T, C=A))


@theorem("matrices.det.nonnegative", source=horn_johnson("7.1"))
def det_nonnegative(n: Natural, A: Square) -> None:
    """A semidefinite matrix has no negative eigenvalue."""
    given(psd(A))
    show(det(A) >= 0, by=det_and_trace)
    have(eigenvalues(A) >= 0)


@theorem("matrices.definite.det", source=horn_johnson("7.1"))
def det_positive(n: Natural, A: Square) -> None:
    """A definite matrix has positive eigenvalues."""
    given(pd(A))
    show(det(A) > 0, by=det_and_trace)
    have(eigenvalues(A) > 0)


@theorem("matrices.definite.inverse", source=horn_johnson("7.2"))
def inverse_definite(n: Natural, A: Square) -> None:
    """The inverse of a definite matrix is definite."""
    given(pd(A))
    show(det(A) > 0, pd(inv(A)))
    have(det(A) > 0)
    for h in arbitrary("h", n):
        z = inv(A) @ h
        with assuming(z == 0):
            have(h == 0)
        with assuming(is_nonzero(z)):
            have(dot(h, z) > 0)
        have(is_nonzero(h) >> (dot(h, z) > 0))


@theorem("matrices.definite.nonsingular", source=horn_johnson("7.2"))
def nonsingular(n: Natural, A: Square) -> None:
    """A semidefinite matrix that is not singular is definite."""
    given(psd(A), det(A) != 0)
    show(pd(A))
    for h in arbitrary("h", n):
        with assuming(is_nonzero(h)):
            have(dot(h, h) ** 2 <= (h @ A @ h) * (h @ inv(A) @ h))
            have(dot(h, A @ h) > 0)


@theorem("matrices.root", source=horn_johnson("7.2"))
def root(n: Natural, A: Square) -> None:
    """A semidefinite matrix has a semidefinite square root: take the roots of its eigenvalues."""
    given(psd(A))
    Q, d = eigenvectors(A), eigenvalues(A)
    show(psd(sqrtm(A)), sqrtm(A) @ sqrtm(A) == A, by=[spectral, taking(Q @ diag(sqrt(d)) @ Q.T)])
    have(d >= 0)
    have(psd(diag(sqrt(d))), by=forms.diagonal(d=sqrt(d)))
    have(diag(sqrt(d) * sqrt(d)) == diag(d))


@theorem("matrices.root.definite", source=horn_johnson("7.2"))
def root_definite(n: Natural, A: Square) -> None:
    """The root of a definite matrix is definite."""
    given(pd(A))
    show(pd(sqrtm(A)), by=nonsingular(A=sqrtm(A)))
    have(det(sqrtm(A)) != 0, by=determinants.multiplicative(A=sqrtm(A), B=sqrtm(A), C=A))
