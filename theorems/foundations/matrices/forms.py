"""A semidefinite matrix is an inner product, of vectors and of matrices alike."""

from regretless.language import *
from regretless.theorems.foundations.basics import one_term
from regretless.theorems.sources import horn_johnson


def pairing(U: Expr, A: Expr, V: Expr) -> Expr:
    return trace(U.T @ (A @ V))


@theorem("matrices.forms.nonnegative", source=horn_johnson("7.1"))
def nonnegative_pairing(n: Natural, k: Natural, A: Square) -> None:
    """The trace of UᵀAU adds up the form at the columns of U."""
    U = real("U", n, k)
    given(psd(A))
    show(pairing(U, A, U) >= 0)
    for j in each(k, name="j"):
        have(U.T[j] @ (A @ U.T[j]) >= 0)


@theorem("matrices.forms.discriminant", source=horn_johnson("5.1"))
def discriminant(a: Real, b: Real, c: NonNegative) -> None:
    """A parabola that is never negative has at most one root."""
    parabola = given(for_all(lambda s: a - 2 * s * b + s**2 * c >= 0))
    show(b**2 <= a * c)
    with assuming(c > 0):
        have(b**2 <= a * c, by=parabola(b / c))
    with assuming(c == 0):
        have((b == 0) | (a >= 2 * (a + 1)), by=parabola((a + 1) / b))
        have(b == 0, by=parabola(0))


@theorem("matrices.forms.cauchy_schwarz", source=horn_johnson("5.1"))
def cauchy_schwarz(n: Natural, k: Natural, A: Square) -> None:
    """The Cauchy-Schwarz inequality in the inner product of A. With k = 1 it is about vectors."""
    U, V = real("U", n, k), real("V", n, k)
    given(psd(A))
    a, b, c = pairing(U, A, U), pairing(U, A, V), pairing(V, A, V)
    show(b**2 <= a * c, by=discriminant(a, b, c))
    have(c >= 0)
    have(for_all(lambda s: a - 2 * s * b + s**2 * c >= 0))


def column(x: Expr) -> Expr:
    return vector(x.shape[0], lambda i: vector(1, lambda j: x[i]))


@theorem("matrices.forms.entries", source=horn_johnson("7.1"))
def entries(n: Natural, A: Square, i: Index, j: Index) -> None:
    """The same for basis vectors: the entries of a semidefinite matrix are bounded by those on its diagonal."""
    given(psd(A))
    u, v = vertex(n, i), vertex(n, j)
    show(A[i, i] >= 0, A[j, j] >= 0, A[i, j] ** 2 <= A[i, i] * A[j, j])
    have((dot(u, A @ u) == A[i, i]) & (dot(v, A @ v) == A[j, j]) & (dot(u, A @ v) == A[i, j]))
    have((dot(u, A @ u) >= 0) & (dot(v, A @ v) >= 0))
    have(dot(u, A @ v) ** 2 <= dot(u, A @ u) * dot(v, A @ v), by=cauchy_schwarz(k=1, U=column(u), V=column(v)))


@theorem("matrices.forms.diagonal", source=horn_johnson("7.1"))
def diagonal(n: Natural, d: Vector) -> None:
    """A diagonal matrix with no negative entry is semidefinite."""
    given(d >= 0)
    show(psd(diag(d)))


@theorem("matrices.forms.diagonal.definite", source=horn_johnson("7.1"))
def diagonal_definite(n: Natural, d: Vector) -> None:
    """And it is definite if they are all positive."""
    given(d > 0)
    show(pd(diag(d)))


def gram(x: Expr, rounds: Value) -> Expr:
    return total(rounds, lambda t: outer(x[t], x[t]))


@theorem("matrices.gram.one_round", source=horn_johnson("7.2"))
def one_round(n: Natural, T: Natural, x: Vectors) -> None:
    """A sum of outer products is at least each of them."""
    k = index("k", T)
    show(psd(gram(x, T) - outer(x[k], x[k])))
    for h in arbitrary("h", n):
        have(dot(x[k], h) ** 2 <= norm_squared(x @ h), by=one_term(n=T, a=(x @ h) ** 2, j=k))
        have(dot(h, (gram(x, T) - outer(x[k], x[k])) @ h) >= 0)


@theorem("matrices.gram.earlier", source=horn_johnson("7.2"))
def earlier(n: Natural, T: Natural, k: Natural, x: Vectors) -> None:
    """And it is at least the sum of the first few."""
    given(k <= T)
    show(psd(gram(x, T) - gram(x, k)))
    for h in arbitrary("h", n):
        have(total(k, T, lambda t: dot(x[t], h) ** 2) >= 0)
        have(total(k, lambda t: dot(x[t], h) ** 2) <= total(T, lambda t: dot(x[t], h) ** 2))
        have(dot(h, (gram(x, T) - gram(x, k)) @ h) >= 0)


@theorem("matrices.forms.vanishing", source=horn_johnson("5.6"))
def vanishing(m: Natural, n: Natural) -> None:
    """Only the zero matrix has norm 0."""
    A = real("A", m, n)
    given(norm_squared(A) <= 0)
    show(A == 0)
    for i in each(m):
        have(norm_squared(A[i]) <= 0, by=one_term(n=m, a=vector(m, lambda r: norm_squared(A[r])), j=i))
        for j in each(n, name="j"):
            have(A[i, j] ** 2 <= 0, by=one_term(a=A[i] ** 2, j=j))
