"""Stochastic bandits, round by round; the hypotheses (Hψ) and (H*); and the algorithm."""

from collections.abc import Callable

from regretless.language import *
from regretless.theorems.exam.psi_ucb import runs

Curve = Callable[[Expr], Expr]


class Play:
    """What a player of K arms sees in T rounds: the arms pulled, and their payments."""

    def __init__(self, K: Value, T: Expr, arm: Expr, payment: Expr) -> None:
        self.K, self.T, self.arm, self.payment = wrap(K), T, arm, payment

    def pulls(self, j: Value, t: Value) -> Expr:
        """How often arm j is pulled before round t."""
        return notation("N_{0}({1})", total(t, lambda s: indicator(self.arm[s] == j)), j, t)

    def paid(self, j: Value, t: Value) -> Expr:
        return total(t, lambda s: self.payment[s] * indicator(self.arm[s] == j))

    def average(self, j: Value, t: Value) -> Expr:
        return notation("μ̂_{0}({1})", self.paid(j, t) / self.pulls(j, t), j, t)

    def tries_each_arm_first(self) -> Expr:
        return every(self.T, lambda t: (t < self.K) >> (self.arm[t] == t))

    def plays_ucb(self, bonus: Callable[[Expr, Expr], Expr]) -> Expr:
        """After trying each arm, play any maximiser of the average plus the bonus."""

        def index_of(j: Expr, t: Expr) -> Expr:
            return self.average(j, t) + bonus(j, t)

        return every(self.K, self.T, lambda t: every(self.K, lambda j: index_of(j, t) <= index_of(self.arm[t], t)))


class Arms(Play):
    """K arms: arm j pays reward[j, k] with probability nu[j, k]. The arm I_t may depend on the past in any way.

    Outcomes with equal rewards give a sampling rule coins to toss.
    """

    instances = runs.ANY_RULE

    def __init__(self) -> None:
        K, T, m = size("K"), size("T"), size("m")
        self.nu, self.reward, self.mu = nu, reward, mu = real("nu", K, m), real("reward", K, m), real("mu", K)
        arm = known("I", T, sort=INT)
        outcome = draws(m, T, law=lambda t: nu[arm[t]])
        given(every(K, lambda j: in_simplex(nu[j]) & (mu[j] == dot(nu[j], reward[j]))), (arm >= 0) & (arm < K))
        super().__init__(K, T, arm, vector(T, lambda t: notation("Y_{0}", reward[arm[t], outcome[t]], t)))

    def deviation(self, j: Value, t: Value) -> Expr:
        return total(t, lambda s: (self.payment[s] - self.mu[j]) * indicator(self.arm[s] == j))

    def best(self) -> Expr:
        """An arm a of largest mean."""
        a = index("a", self.K)
        given(self.mu <= self.mu[a])
        return a

    def gaps(self) -> Expr:
        a = self.best()
        return vector(self.K, lambda j: notation("Δ_{0}", self.mu[a] - self.mu[j], j))

    def regret(self) -> Expr:
        return notation("R_{0}", self.T * self.mu[self.best()] - E(total(self.payment)), self.T)

    def over_worse_arms(self, term: Curve) -> Expr:
        """The sum of term(Δ_j) over the arms with Δ_j > 0."""
        gaps = self.gaps()
        return total(self.K, lambda j: where(gaps[j] > 0, term(gaps[j]), 0))

    def has_moment_bound(self, psi: Curve) -> Expr:
        """(Hψ)."""

        def bounded(j: Expr, lam: Expr) -> Expr:
            return log(dot(self.nu[j], exp(lam * (self.reward[j] - self.mu[j])))) <= psi(abs(lam))

        return every(self.K, lambda j: for_all(lambda lam: bounded(j, lam)))


def is_conjugate(psi_star: Curve, psi: Curve) -> tuple[Expr, Expr]:
    """ψ*(x) is the supremum of λx - ψ(λ) over λ ≥ 0: an upper bound, and the least."""
    return (
        for_all(lambda x, lam: ((x >= 0) & (lam >= 0)) >> (lam * x - psi(lam) <= psi_star(x))),
        for_all(lambda x, c: ((x >= 0) & (c < psi_star(x))) >> exists(lambda slope: exceeds(psi, x, c, slope))),
    )


def exceeds(psi: Curve, x: Value, c: Value, lam: Expr) -> Expr:
    return (lam >= 0) & (lam * x - psi(lam) > c)


def is_inverse(b: Curve, psi_star: Curve) -> tuple[Expr, Expr, Expr]:
    """(H*): ψ* is an increasing bijection of [0, ∞), with inverse b."""
    return (
        psi_star(wrap(0)) == 0,
        for_all(lambda x, y: ((x >= 0) & (x < y)) >> (psi_star(x) < psi_star(y))),
        for_all(lambda y: (y >= 0) >> ((b(y) >= 0) & (psi_star(b(y)) == y))),
    )


class LightTails(Arms):
    """Arms with (Hψ)."""

    def __init__(self) -> None:
        super().__init__()
        self.psi = unknown_function("psi")
        self.moment_bound = given(self.has_moment_bound(self.psi))

    def martingale(self, j: Expr, lam: Expr, t: Value) -> Expr:
        return exp(lam * self.deviation(j, t) - self.psi(abs(lam)) * self.pulls(j, t))


class Bonuses(LightTails):
    """Arms with (Hψ) and (H*), each tried once at the start, and their bonuses for a parameter α."""

    def __init__(self) -> None:
        super().__init__()
        self.alpha, self.b, self.psi_star = positive("alpha"), unknown_function("b"), unknown_function("psi_star")
        given(*is_conjugate(self.psi_star, self.psi))
        _, self.increasing, self.inverse = map(given, is_inverse(self.b, self.psi_star))
        given(self.tries_each_arm_first())

    def bonus(self, j: Expr, t: Expr) -> Expr:
        return notation("B_{0}({1})", self.b(self.alpha * log(t + 1) / self.pulls(j, t)), j, t)


class UCB(Bonuses):
    """The (α, ψ)-UCB algorithm."""

    instances = runs.ANY_RULE

    def __init__(self) -> None:
        super().__init__()
        self.greedy = given(self.plays_ucb(self.bonus))
