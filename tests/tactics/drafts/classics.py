"""Projections do not expand distances, and the perceptron's mistake bound."""

from regretless.language import *


@theorem("draft.projection")
def projection(n: Size, z: Vector, p: Vector, u: Vector):
    K = region("K", n)
    given(for_all(lambda a, b: for_all(lambda s: (K(a) & K(b) & (s >= 0) & (s <= 1)) >> K(a + s * (b - a))), n))
    given(K(p), K(u), for_all(lambda v: K(v) >> (norm(p - z) <= norm(v - z)), n))
    show(norm(p - u) <= norm(z - u))
    for lam in arbitrary("lam"):
        with assuming(lam > 0, lam <= 1):
            have(K(p + lam * (u - p)))
            have(norm_squared(p - z) <= norm_squared(p + lam * (u - p) - z))
    have(dot(z - p, u - p) <= 0)
    have(norm_squared(p - u) <= norm_squared(z - u))


@theorem("draft.perceptron")
def perceptron(n: Size, T: Size, gamma: Positive, R: Positive, w: Iterates, z: Vectors, u: Vector):
    given(w[0] == 0, every(T, lambda t: w[t + 1] == w[t] + z[t]), norm(u) == 1)
    given(every(T, lambda t: (dot(w[t], z[t]) <= 0) & (norm(z[t]) <= R) & (dot(u, z[t]) >= gamma)))
    show(T <= R**2 / gamma**2)
    for t in each(T):
        have(dot(w[t + 1], u) >= dot(w[t], u) + gamma)
        have(norm_squared(w[t + 1]) <= norm_squared(w[t]) + R**2)
    have(dot(w[T], u) >= gamma * T)
    have(norm_squared(w[T]) <= R**2 * T)
    calc(gamma * T).le(dot(w[T], u)).le(norm(w[T])).le(R * sqrt(T))
