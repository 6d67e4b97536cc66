"""Exercise 1: (α, ψ)-UCB."""

from regretless.language import *
from regretless.theorems.foundations.probability import supermartingale_mean
from regretless.theorems.sources import stoltz


class Arms:
    """K arms. Arm j pays reward[j, k] with probability nu[j, k], and ψ bounds its log-moment generating function.
    The arm I_t may depend on the past in any way.
    """

    def __init__(self) -> None:
        self.K, self.T, m = K, T, m = size("K"), size("T"), size("m")
        nu, reward, self.mu = real("nu", K, m), real("reward", K, m), real("mu", K)
        self.psi, self.arm = unknown_function("psi"), known("I", T, sort=INT)
        outcome = draws(m, T, law=lambda t: nu[self.arm[t]])
        given(every(K, lambda j: in_simplex(nu[j]) & (self.mu[j] == dot(nu[j], reward[j]))))
        given((self.arm >= 0) & (self.arm < K))

        def bounded(j: Expr, lam: Expr) -> Expr:
            return log(dot(nu[j], exp(lam * (reward[j] - self.mu[j])))) <= self.psi(abs(lam))

        self.moment_bound = given(every(K, lambda j: for_all(lambda lam: bounded(j, lam))))
        self.payment = vector(T, lambda t: notation("Y_{0}", reward[self.arm[t], outcome[t]], t))

    def pulls(self, j: Expr, t: Value) -> Expr:
        return notation("N_{0}({1})", total(t, lambda s: indicator(self.arm[s] == j)), j, t)

    def martingale(self, j: Expr, lam: Expr, t: Value) -> Expr:
        deviation = total(t, lambda s: (self.payment[s] - self.mu[j]) * indicator(self.arm[s] == j))
        return exp(lam * deviation - self.psi(abs(lam)) * self.pulls(j, t))


@theorem("psi_ucb.supermartingale", source=stoltz(1), headline=True)
def supermartingale(arms: Arms, lam: Real) -> None:
    """Under any sampling rule, the exponential of one arm's deviations is a supermartingale."""
    T, j, psi = arms.T, index("j", arms.K), arms.psi(abs(lam))
    M = vector(T + 1, lambda t: arms.martingale(j, lam, t))
    show(M[0] == 1, every(T, lambda t: E_t(t, M[t + 1]) <= M[t]), E(M) <= 1, by=supermartingale_mean(M=M))
    for t in each(T):
        with assuming(arms.arm[t] == j):
            mgf = E_t(t, exp(lam * (arms.payment[t] - arms.mu[j])))
            calc(mgf).eq(exp(log(mgf)), by=arms.moment_bound(j, lam)).le(exp(psi), by=arms.moment_bound(j, lam))
            calc(E_t(t, M[t + 1])).eq(M[t] * exp(-psi) * mgf).le(M[t] * exp(-psi) * exp(psi)).eq(M[t])
        with assuming(arms.arm[t] != j):
            have(E_t(t, M[t + 1]) == M[t])
