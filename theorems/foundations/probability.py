"""The tools of probability, on any finite tree of draws."""

from regretless.language import *
from regretless.theorems.sources import stoltz


class Draws:
    """T draws from m outcomes, with any law."""

    def __init__(self) -> None:
        self.m, self.T = size("m"), size("T", 0)
        draws(self.m, self.T)


def variance(X: Expr) -> Expr:
    return notation("Var({0})", E((X - E(X)) ** 2), X)


@theorem("probability.rules.finite_law", source=stoltz(2))
def finite_law(tree: Draws, n: Size) -> None:
    """If I has the known law p given the past, then a known function of I has the mean that p gives it."""
    t = index("t", tree.T)
    I, p, f = random("I", sort=INT, before=t + 1), random("p", n, before=t), random("f", n, before=t)
    given((I >= 0) & (I < n), every(n, lambda i: E_t(t, indicator(I == i)) == p[i]))
    show(E_t(t, f[I]) == dot(p, f))
    calc(E_t(t, f[I])).eq(total(n, lambda i: E_t(t, indicator(I == i)) * f[i])).eq(dot(p, f))


@theorem("probability.markov", source=stoltz(1))
def markov(tree: Draws, a: Positive) -> None:
    """Markov's inequality."""
    X = random("X")
    given(X >= 0)
    show(Pr(X >= a) <= E(X) / a)
    calc(a * Pr(X >= a)).eq(E(a * indicator(X >= a))).le(E(X))


@theorem("probability.chebyshev", source=stoltz(2))
def chebyshev(tree: Draws, a: Positive) -> None:
    """Chebyshev's inequality."""
    X = random("X")
    far = Pr(abs(X - E(X)) >= a)
    show(Pr(X - E(X) > a) <= far, far <= variance(X) / a**2)
    calc(far).le(Pr((X - E(X)) ** 2 >= a**2)).le(variance(X) / a**2, by=markov(X=(X - E(X)) ** 2, a=a**2))


@theorem("probability.martingale_variance", source=stoltz(2))
def martingale_variance(tree: Draws) -> None:
    """The variances of martingale differences add up."""
    T = tree.T
    X = revealed("X", T)
    given(every(T, lambda t: E_t(t, X[t]) == 0))
    show(E(total(X) ** 2) == total(E(X**2)))
    for t in induction(T, lambda t: E(total(t, X) ** 2) == total(t, E(X**2))):
        have(E(total(t, X) * X[t]) == 0)


@theorem("probability.supermartingale_mean", source=stoltz(1))
def supermartingale_mean(tree: Draws) -> None:
    """A supermartingale that starts at 1 has mean at most 1. Its sign plays no role."""
    T = tree.T
    M = known("M", T + 1)
    given(M[0] == 1, every(T, lambda t: E_t(t, M[t + 1]) <= M[t]))
    show(E(M) <= 1)
    for t in induction(T, lambda t: E(M[t]) <= 1):
        calc(E(M[t + 1])).eq(E(E_t(t, M[t + 1]))).le(E(M[t]))
