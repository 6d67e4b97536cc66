"""The Loewner order, in which A ≽ B if A - B is semidefinite: what keeps it, and what turns it round."""

from regretless.language import *
from regretless.theorems.foundations.basics import log_linear, triangle
from regretless.theorems.foundations.matrices import determinants, forms, spectra
from regretless.theorems.sources import ABBASI_YADKORI, HAZAN_AGARWAL_KALE, horn_johnson

SOURCE = horn_johnson("7.7")


@theorem("matrices.inverse.antitone", source=SOURCE)
def antitone(n: Natural, A: Square, B: Square) -> None:
    """Inverting turns the order round."""
    given(pd(B), psd(A - B))
    show(psd(inv(B) - inv(A)))
    for h in arbitrary("h", n):
        y, z = inv(A) @ h, inv(B) @ h
        have((y @ (A - B) @ y >= 0) & ((y - z) @ B @ (y - z) >= 0))
        have(h @ ((inv(B) - inv(A)) @ h) >= 0)


@theorem("matrices.inverse.antitone.scaled", source=SOURCE)
def antitone_scaled(n: Natural, a: Positive, b: Positive, A: Square, B: Square) -> None:
    """The same, for multiples of the two matrices."""
    given(pd(A), pd(B), psd(a * A - b * B))
    show(psd(a * inv(B) - b * inv(A)))
    for h in arbitrary("h", n):
        y, z = inv(A) @ h, inv(B) @ h
        have((y @ (a * A - b * B) @ y >= 0) & ((b * y - a * z) @ B @ (b * y - a * z) >= 0))
        have(h @ ((a * inv(B) - b * inv(A)) @ h) >= 0)


@theorem("matrices.inverse.at_most", source=SOURCE)
def inverse_at_most(n: Natural, c: Positive, A: Square) -> None:
    """A lower bound on a matrix is an upper bound on its inverse."""
    given(psd(A - c * eye(n)))
    show(psd(eye(n) / c - inv(A)), by=antitone(B=c * eye(n)))


@theorem("matrices.inverse.at_least", source=SOURCE)
def inverse_at_least(n: Natural, c: Positive, A: Square) -> None:
    """And an upper bound is a lower bound."""
    given(pd(A), psd(c * eye(n) - A))
    show(psd(inv(A) - eye(n) / c), by=antitone(A=c * eye(n), B=A))


@theorem("matrices.opnorm.symmetric", source=horn_johnson("5.6"))
def opnorm_symmetric(n: Natural, A: Square) -> None:
    """A symmetric matrix lies between its operator norm and the negative of that."""
    given(symmetric(A))
    show(psd(opnorm(A) * eye(n) - A), psd(opnorm(A) * eye(n) + A))
    for h in arbitrary("h", n):
        have(norm(A @ h) <= opnorm(A) * norm(h))
        have(abs(dot(h, A @ h)) <= norm(h) * norm(A @ h))
        have(abs(dot(h, A @ h)) <= opnorm(A) * dot(h, h))
        have(dot(h, (opnorm(A) * eye(n) - A) @ h) >= 0)
        have(dot(h, (opnorm(A) * eye(n) + A) @ h) >= 0)


@theorem("matrices.opnorm.triangle", source=horn_johnson("5.6"))
def opnorm_triangle(m: Natural, n: Natural) -> None:
    """The triangle inequality, at the vector that the sum stretches most."""
    A, B, C = (real(name, m, n) for name in "ABC")
    given(C == A + B)
    show(opnorm(C) <= opnorm(A) + opnorm(B))
    with assuming(n >= 1):
        v = eigenvectors(C.T @ C).T[n - 1]
        (
            calc(opnorm(C))
            .eq(norm(A @ v + B @ v))
            .le(norm(A @ v) + norm(B @ v), by=triangle(n=m, a=A @ v, b=B @ v))
            .le(opnorm(A) + norm(B @ v))
            .le(opnorm(A) + opnorm(B))
        )


@theorem("matrices.projection", source=f"{HAZAN_AGARWAL_KALE}, lemma 8")
def projection_in_a_norm(n: Natural, A: Square, y: Vector, z: Vector, u: Vector) -> None:
    """The point of a convex set that is nearest to y in the norm of A makes an obtuse angle with y and any other."""
    K = region("K", n)
    given(psd(A), K(u))
    is_convex, nearest = given(convex(K)), given(minimizes(z, lambda v: (v - y) @ A @ (v - y), K))
    slope, curvature = (z - y) @ A @ (u - z), (u - z) @ A @ (u - z)
    show(slope >= 0, (z - u) @ A @ (z - u) <= (y - u) @ A @ (y - u))
    for s in arbitrary("s"):
        with assuming((s > 0) & (s <= 1)):
            v = s * u + (1 - s) * z
            have(K(v), by=is_convex(u, z, s))
            have((z - y) @ A @ (z - y) <= (v - y) @ A @ (v - y), by=nearest(v))
            have(2 * slope + s * curvature >= 0)
    have(slope >= 0)


@theorem("matrices.trace.product", source=horn_johnson("7.2"))
def trace_of_product(n: Natural, A: Square, B: Square) -> None:
    """Two semidefinite matrices have a nonnegative inner product."""
    given(psd(A), psd(B))
    show(trace(A @ B) >= 0)
    have(forms.pairing(sqrtm(B), A, sqrtm(B)) >= 0)


@theorem("matrices.trace.bound", source=horn_johnson("7.1"))
def trace_bound(n: Natural, A: Square) -> None:
    """No eigenvalue of a semidefinite matrix is above its trace."""
    given(psd(A))
    show(psd(trace(A) * eye(n) - A))
    for h in arbitrary("h", n):
        P = outer(h, h)
        have(
            forms.pairing(eye(n), A, P) ** 2 <= trace(A) * forms.pairing(P, A, P),
            by=forms.cauchy_schwarz(U=eye(n), V=P),
        )
        have(h @ ((trace(A) * eye(n) - A) @ h) >= 0)


def by_least_eigenvalue(A: Expr) -> None:
    """The steps from a least eigenvalue that is not negative, if there is one, to a form that is not."""
    n = A.shape[0]
    for h in arbitrary("h", n):
        have((n >= 1) >> (dot(h, A @ h) >= 0))
        have(dot(h, A @ h) >= 0)


@theorem("matrices.commuting_product", source=horn_johnson("7.6"))
def commuting_product(n: Natural, A: Square, B: Square) -> None:
    """The product of semidefinite matrices is semidefinite if they commute."""
    given(psd(A), psd(B), A @ B == B @ A)
    show(psd(A @ B))
    with assuming(n >= 1):
        v, least = eigenvectors(A @ B).T[0], eigmin(A @ B)
        have(least * (v @ B @ v) == (B @ v) @ A @ (B @ v))
        have(
            least**2 <= ((A @ v) @ B @ (A @ v)) * (v @ B @ v),
            by=forms.cauchy_schwarz(k=1, A=B, U=forms.column(A @ v), V=forms.column(v)),
        )
        have(least >= 0)
    by_least_eigenvalue(A @ B)


@theorem("matrices.root.squares", source=SOURCE)
def squares_in_order(n: Natural, R: Square, S: Square) -> None:
    """Semidefinite matrices are in the order of their squares. Look at the least eigenvector of R - S."""
    given(psd(R), psd(S), psd(R @ R - S @ S))
    show(psd(R - S))
    with assuming(n >= 1):
        v, least = eigenvectors(R - S).T[0], eigmin(R - S)
        have(least * (v @ R @ v + v @ S @ v) >= 0)
        have(least >= 0)
    by_least_eigenvalue(R - S)


@theorem("matrices.root.unique", source=horn_johnson("7.2"))
def root_unique(n: Natural, A: Square, R: Square) -> None:
    """There is only one semidefinite square root."""
    given(psd(A), psd(R), A == R @ R)
    D = sqrtm(A) - R
    show(sqrtm(A) == R, by=forms.vanishing(m=n, A=D))
    have(psd(D), by=squares_in_order(R=sqrtm(A), S=R))
    have(psd(-D), by=squares_in_order(R=R, S=sqrtm(A)))
    have((trace(D) >= 0) & (trace(-D) >= 0))
    have(
        trace(D.T @ (D @ eye(n))) ** 2 <= forms.pairing(D, D, D) * trace(D),
        by=forms.cauchy_schwarz(k=n, A=D, U=D, V=eye(n)),
    )
    have(norm_squared(D) <= 0)


@theorem("matrices.root.monotone", source=SOURCE)
def root_monotone(n: Natural, A: Square, B: Square) -> None:
    """The square root keeps the order, although the square does not."""
    given(psd(B), psd(A - B))
    show(psd(sqrtm(A) - sqrtm(B)), by=squares_in_order(R=sqrtm(A), S=sqrtm(B)))


@theorem("matrices.root.tangent", source="Duchi, Hazan and Singer, Adaptive subgradient methods, lemma 8")
def root_tangent(n: Natural, A: Square, B: Square) -> None:
    """The trace of the square root is concave: it lies below its tangent at A."""
    given(pd(A), psd(B))
    W, D = inv(sqrtm(A)), sqrtm(A) - sqrtm(B)
    show(trace(W @ (A - B)) <= 2 * trace(D))
    have(forms.pairing(D, W, D) >= 0, by=forms.nonnegative_pairing(k=n, A=W, U=D))


@theorem("matrices.log_det.identity", source=horn_johnson("7.8"))
def log_det_linear(n: Natural, A: Square) -> None:
    """log x <= x - 1, at each eigenvalue."""
    given(pd(A))
    d = eigenvalues(A)
    show(log(det(A)) <= trace(A) - n, by=spectra.det_and_trace)
    have(d > 0)
    for k in induction(n, lambda k: (product(k, d) > 0) & (log(product(k, d)) <= total(k, d) - k)):
        have(d[k] > 0)
        have(log(product(k, d) * d[k]) <= log(product(k, d)) + d[k] - 1, by=log_linear(d[k]))


@theorem("matrices.log_det.tangent", source=horn_johnson("7.6"))
def log_det_tangent(n: Natural, A: Square, B: Square) -> None:
    """The logarithm of the determinant is concave: it lies below its tangent at A."""
    given(pd(A), pd(B))
    W = inv(sqrtm(A))
    C = W @ (B @ W)
    show(log(det(B)) <= log(det(A)) + trace(inv(A) @ B) - n)
    have(det(C) * det(A) == det(B))
    have(pd(C), by=spectra.nonsingular(A=C))
    have(log(det(C)) <= trace(inv(A) @ B) - n, by=log_det_linear(A=C))


@theorem("matrices.det.monotone", source=SOURCE)
def det_monotone(n: Natural, A: Square, B: Square) -> None:
    """The determinant keeps the order."""
    given(psd(B), psd(A - B))
    show(det(B) <= det(A))
    have(det(A) >= 0)
    with assuming(det(B) != 0):
        have(pd(B), by=spectra.nonsingular(A=B))
        have(trace(inv(A) @ (A - B)) >= 0, by=trace_of_product(A=inv(A), B=A - B))
        have(log(det(B)) <= log(det(A)), by=log_det_tangent)
        have(det(B) <= det(A))


@theorem("matrices.det.ratio", source=f"{ABBASI_YADKORI}, lemma 12")
def det_ratio(n: Natural, A: Square, B: Square) -> None:
    """No direction grows by more than the determinant does. In a direction h, a part of A - B of rank one will do."""
    given(pd(B), psd(A - B))
    show(psd(det(A) * B - det(B) * A))
    have((det(B) > 0) & (det(B) <= det(A)), by=det_monotone)
    for h in arbitrary("h", n):
        u, gain, goal = (A - B) @ h, h @ (A - B) @ h, dot(h, (det(A) * B - det(B) * A) @ h) >= 0
        with assuming(gain <= 0):
            have(goal)
        with assuming(gain > 0):
            C, width = B + outer(u, u) / gain, u @ inv(B) @ u
            for y in arbitrary("y", n):
                have(
                    dot(y, u) ** 2 <= (y @ (A - B) @ y) * gain,
                    by=forms.cauchy_schwarz(k=1, A=A - B, U=forms.column(y), V=forms.column(h)),
                )
                have(dot(y, (A - C) @ y) >= 0)
            have(det(C) <= det(A), by=det_monotone(B=C))
            have(det(C) == det(B) * (1 + width / gain), by=determinants.determinant_lemma(A=B, B=C, u=u / gain, v=u))
            have(
                gain**2 <= width * (h @ B @ h),
                by=forms.cauchy_schwarz(k=1, A=B, U=forms.column(inv(B) @ u), V=forms.column(h)),
            )
            have(goal)
        have(goal)


@theorem("matrices.log_det.split", source=horn_johnson("7.8"))
def log_split(n: Natural, a: Positive, b: Positive) -> None:
    """How a regulariser b comes out of a bound on the logarithm of a determinant."""
    show(n * log(a * b) == n * log(a) + n * log(b), log(b**n) == n * log(b))


@theorem("matrices.det.mean", source=horn_johnson("7.8"))
def det_mean(n: Size, c: NonNegative, A: Square) -> None:
    """The geometric mean of the eigenvalues is at most their arithmetic mean."""
    given(psd(A), trace(A) <= n * c)
    show(det(A) <= c**n, (det(A) > 0) >> (log(det(A)) <= n * log(c)))
    with assuming(det(A) != 0):
        have(pd(A), by=spectra.nonsingular)
        have(trace(A) >= n * eigmin(A))
        have(eigmin(A) > 0)
        have(c > 0)
        have(det(A) == c**n * det(A / c), by=determinants.scaled(A=A / c, B=A))
        have(log(det(A / c)) <= 0, by=log_det_linear(A=A / c))
        have(det(A / c) <= 1)
        have(det(A) <= c**n)
        have(log(det(A)) <= n * log(c))
