"""Explore-then-commit: pull each of K arms m times, and then only the one whose average was best."""

from regretless.language import *

SOURCE = "Lattimore and Szepesvári, Bandit algorithms, Theorem 6.1"


class Exploration:
    """N rounds on any fixed schedule that pulls each arm m times. The noise in a reward Y is 1-sub-Gaussian."""

    def __init__(self) -> None:
        self.K, self.m, self.N = K, m, N = size("K"), size("m"), size("N")
        self.mu, self.best, self.arm = mu, best, arm = real("mu", K), index("best", K), integer("arm", N)
        self.Y = Y = random("Y", N)
        self.noise = vector(N, lambda t: Y[t] - mu[arm[t]])
        self.gap = vector(K, lambda i: notation("Δ_{0}", mu[best] - mu[i], i))
        self.average = vector(K, lambda i: notation("μ̂_{0}", total(self.pulls(i) * Y) / m, i))
        given(mu <= mu[best], arm >= 0, arm < K, every(K, lambda i: total(self.pulls(i)) == m))
        given(every(N, lambda t: known(Y[t], t + 1) & subgaussian(self.noise[t], 1, t)))

    def pulls(self, i: Expr) -> Expr:
        return vector(self.N, lambda t: indicator(self.arm[t] == i))


@theorem("etc.tail", source=SOURCE)
def tail(N: Size) -> None:
    """Chernoff's bound for a weighted sum of sub-Gaussian noise."""
    a, D = real("a", N), random("D", N)
    given(every(N, lambda t: known(D[t], t + 1) & subgaussian(D[t], 1, t)))
    show(Pr(dot(a, D) >= norm_squared(a)) <= exp(-norm_squared(a) / 2))
    have(E(exp(total(a * D - a**2 / 2))) <= 1)
    have(indicator(dot(a, D) >= norm_squared(a)) <= exp(-norm_squared(a) / 2) * exp(total(a * D - a**2 / 2)))


@theorem("etc.mistake", source=SOURCE)
def mistake(arms: Exploration) -> None:
    """A worse arm seldom looks as good as the best."""
    i, m, mu, best, Y = index("i", arms.K), arms.m, arms.mu, arms.best, arms.Y
    gap, mine, its = arms.gap[i], arms.pulls(i), arms.pulls(best)
    given(i != best)
    show(Pr(arms.average[i] >= arms.average[best]) <= exp(-m * gap**2 / 4))
    a = gap / 2 * (mine - its)
    calc(norm_squared(a)).eq(total(gap**2 / 4 * (mine + its))).eq(m * gap**2 / 2)
    with at_each_outcome():
        (
            calc(dot(a, arms.noise))
            .eq(total(gap / 2 * (mine * (Y - mu[i]) - its * (Y - mu[best]))))
            .eq(m * gap / 2 * (arms.average[i] - arms.average[best] + gap))
        )
    have((arms.average[i] >= arms.average[best]) >> (dot(a, arms.noise) >= norm_squared(a)))
    (
        calc(Pr(arms.average[i] >= arms.average[best]))
        .le(Pr(dot(a, arms.noise) >= norm_squared(a)))
        .le(exp(-norm_squared(a) / 2), by=tail(a=a, D=arms.noise))
    )


@theorem("etc.regret", source=SOURCE)
def regret(arms: Exploration, T: Size) -> None:
    """Exploring costs m times the gaps. After that, an arm costs its gap as often as it is mistaken for the best."""
    K, m, N, gap, A = arms.K, arms.m, arms.N, arms.gap, random("A", sort=INT)
    given(N <= T, (A >= 0) & (A < K), arms.average <= arms.average[A])
    exploring = total(N, lambda t: gap[arms.arm[t]])
    show(exploring + (T - N) * E(gap[A]) <= m * total(gap) + (T - N) * total(gap * exp(-m * gap**2 / 4)))
    for i in each(K):
        with assuming(i != arms.best):
            calc(Pr(A == i)).le(Pr(arms.average[i] >= arms.average[arms.best])).le(
                exp(-m * gap[i] ** 2 / 4), by=mistake(i=i)
            )
        have(gap[i] * Pr(A == i) <= gap[i] * exp(-m * gap[i] ** 2 / 4))
    calc(exploring).eq(total(K, lambda i: gap[i] * total(arms.pulls(i)))).eq(m * total(gap))
    calc(E(gap[A])).eq(total(K, lambda i: gap[i] * Pr(A == i))).le(total(gap * exp(-m * gap**2 / 4)))
