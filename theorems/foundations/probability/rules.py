"""The rules of expectation, as theorems about any finite tree of draws."""

from regretless.language import *
from regretless.theorems.sources import stoltz


class Draws:
    """T draws from m outcomes, with any law."""

    def __init__(self) -> None:
        self.m, self.T = size("m"), size("T", 0)
        self.draw = draws(self.m, self.T)


def variance(X: Expr) -> Expr:
    return notation("Var({0})", E((X - E(X)) ** 2), X)


@theorem("probability.rules")
def linear(tree: Draws, a: Real, b: Real, c: Real) -> None:
    """The expectation and the conditional expectation are linear, and fix constants."""
    t = index("t", tree.T)
    X, Y = random("X"), random("Y")
    U, V = random("U", before=t + 1), random("V", before=t + 1)
    show(
        E(a * X + b * Y + c) == a * E(X) + b * E(Y) + c,
        E_t(t, a * U + b * V + c) == a * E_t(t, U) + b * E_t(t, V) + c,
    )


@theorem("probability.rules.monotone")
def monotone(tree: Draws) -> None:
    """The expectation and the conditional expectation keep inequalities."""
    t = index("t", tree.T)
    X, Y = random("X"), random("Y")
    U, V = random("U", before=t + 1), random("V", before=t + 1)
    given(X <= Y, U <= V)
    show(E(X) <= E(Y), E_t(t, U) <= E_t(t, V))


@theorem("probability.rules.known_factor")
def known_factor(tree: Draws) -> None:
    """A factor that is known before the draw comes out of the conditional expectation."""
    t = index("t", tree.T)
    W, X = random("W", before=t), random("X", before=t + 1)
    show(E_t(t, W * X) == W * E_t(t, X))


@theorem("probability.rules.tower")
def tower(tree: Draws) -> None:
    """The tower rule."""
    t = index("t", tree.T)
    X = random("X", before=t + 1)
    show(E(E_t(t, X)) == E(X))


@theorem("probability.rules.events")
def events(tree: Draws) -> None:
    """A probability is the mean of an indicator, so an event that implies another is no more likely."""
    A, B = random("A", sort=BOOL), random("B", sort=BOOL)
    given(A >> B)
    show(Pr(A) == E(indicator(A)), indicator(A) <= indicator(B), Pr(A) <= Pr(B))


@theorem("probability.rules.finite_law", source=stoltz(2))
def finite_law(tree: Draws, n: Size) -> None:
    """If I has the known law p given the past, then a known function of I has the mean that p gives it."""
    t = index("t", tree.T)
    I, p, f = random("I", sort=INT, before=t + 1), random("p", n, before=t), random("f", n, before=t)
    given((I >= 0) & (I < n), every(n, lambda i: E_t(t, indicator(I == i)) == p[i]))
    show(E_t(t, f[I]) == dot(p, f))
    calc(E_t(t, f[I])).eq(total(n, lambda i: E_t(t, indicator(I == i)) * f[i])).eq(dot(p, f))


@theorem("probability.rules.product_law", source=stoltz(3))
def product_law(tree: Draws, n: Size, k: Size) -> None:
    """Two draws that are independent given the past, with known laws p and q, are averaged by the product law."""
    t = index("t", tree.T)
    I, J = random("I", sort=INT, before=t + 1), random("J", sort=INT, before=t + 1)
    p, q, f = random("p", n, before=t), random("q", k, before=t), random("f", n, k, before=t)
    chance = vector(n, lambda i: vector(k, lambda j: E_t(t, indicator(I == i) * indicator(J == j))))
    given((I >= 0) & (I < n), (J >= 0) & (J < k), every(n, lambda i: chance[i] == p[i] * q))
    mean = total(n, lambda i: p[i] * dot(q, f[i]))
    show(E_t(t, f[I, J]) == mean)
    for i in each(n):
        have(E_t(t, indicator(I == i) * f[i, J]) == dot(chance[i], f[i]))
    (
        calc(E_t(t, f[I, J]))
        .eq(total(n, lambda i: E_t(t, indicator(I == i) * f[i, J])))
        .eq(total(n, lambda i: dot(chance[i], f[i])))
        .eq(mean)
    )
