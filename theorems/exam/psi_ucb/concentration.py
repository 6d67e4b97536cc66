"""Question 1: how far an arm's average can stray, whatever the sampling rule."""

from regretless.language import *
from regretless.theorems.exam.psi_ucb import runs
from regretless.theorems.exam.psi_ucb.model import Arms, Bonuses, LightTails, exceeds, is_conjugate
from regretless.theorems.foundations.probability import markov, supermartingale_mean
from regretless.theorems.sources import stoltz

NOTATION = (
    "As transcribed, the hypothesis on ψ has α in the exponents and d in ψ; they are one variable, here λ. "
    "Convexity of ψ is never used.",
    "As transcribed, the laws of the arms are 𝒥 and 𝒱, the first rounds play j_t for t, and μ_j is defined by Y_j.",
)
ROUND = ("As transcribed, the average and the count have the index t + 1, for t - 1.",)


def either_sign(name: str) -> Expr:
    sigma = integer(name)
    given((sigma == 1) | (sigma == -1))
    return sigma


@theorem("psi_ucb.supermartingale", source=stoltz(1), headline=True, notes=NOTATION, instances=runs.TAILS)
def supermartingale(arms: LightTails, lam: Real) -> None:
    """Under any sampling rule, the exponential of one arm's deviations is a supermartingale."""
    T, j, psi = arms.T, index("j", arms.K), arms.psi(abs(lam))
    M = vector(T + 1, lambda t: notation("M_{0}", arms.martingale(j, lam, t), t))
    show(M[0] == 1, every(T, lambda t: E_t(t, M[t + 1]) <= M[t]), E(M) <= 1, by=supermartingale_mean(M=M))
    mgf = dot(arms.nu[j], exp(lam * (arms.reward[j] - arms.mu[j])))
    calc(mgf).eq(exp(log(mgf)), by=arms.moment_bound(j, lam)).le(exp(psi), by=arms.moment_bound(j, lam))
    for t in each(T):
        with assuming(arms.arm[t] == j):
            calc(E_t(t, M[t + 1])).eq(M[t] * exp(-psi) * mgf).le(M[t] * exp(-psi) * exp(psi)).eq(M[t])
        with assuming(arms.arm[t] != j):
            have(E_t(t, M[t + 1]) == M[t])


def strays(arms: Arms, j: Expr, t: Expr, count: Value, sigma: Expr, epsilon: Expr) -> Expr:
    """Arm j has been pulled `count` times, and its average is ε or more to one side of its mean."""
    return (arms.pulls(j, t) == count) & (sigma * (arms.average(j, t) - arms.mu[j]) >= epsilon)


@theorem("psi_ucb.fixed_count", source=stoltz(1), notes=ROUND, instances=runs.COUNTS)
def fixed_count(arms: LightTails, ell: Size, epsilon: Positive, lam: NonNegative) -> None:
    """Chernoff's bound on the event that an arm has been pulled ℓ times. The exam states it for σ = -1."""
    j, t, sigma = index("j", arms.K), index("t", arms.T + 1), either_sign("sigma")
    event, level = strays(arms, j, t, ell, sigma, epsilon), ell * (lam * epsilon - arms.psi(lam))
    show(Pr(event) <= exp(-level))
    M = arms.martingale(j, sigma * lam, t)
    have(abs(sigma * lam) == lam)
    with assuming(event):
        have(sigma * arms.deviation(j, t) >= ell * epsilon)
        have(sigma * lam * arms.deviation(j, t) - arms.psi(abs(sigma * lam)) * arms.pulls(j, t) >= level)
        have(M >= exp(level))
    (
        calc(Pr(event))
        .le(Pr(M >= exp(level)))
        .le(E(M) / exp(level), by=markov(X=M, a=exp(level)))
        .le(1 / exp(level), by=supermartingale(lam=sigma * lam))
        .eq(exp(-level))
    )


@theorem("psi_ucb.fixed_count.conjugate", source=stoltz(1), instances=runs.BEST_COUNTS)
def fixed_count_conjugate(arms: LightTails, ell: Size, epsilon: Positive) -> None:
    """The same bound at the best λ. The supremum may be infinite: ψ* is any function that does not exceed it."""
    j, t, sigma = index("j", arms.K), index("t", arms.T + 1), either_sign("sigma")
    psi_star = unknown_function("psi_star")
    least = given(is_conjugate(psi_star, arms.psi)[1])
    chance = Pr(strays(arms, j, t, ell, sigma, epsilon))
    show(chance <= exp(-ell * psi_star(epsilon)))
    with assuming(chance > 0):
        rate = -log(chance) / ell
        for lam in arbitrary("lam"):
            with assuming(lam >= 0):
                have(log(chance) <= log(exp(-ell * (lam * epsilon - arms.psi(lam)))), by=fixed_count)
                bounded = have(~exceeds(arms.psi, epsilon, rate, lam))
        have(psi_star(epsilon) <= rate, by=[least(epsilon, rate), bounded])
        calc(chance).eq(exp(log(chance))).le(exp(-ell * psi_star(epsilon)))


@theorem("psi_ucb.confidence.pulls", source=stoltz(1), instances=runs.ANY_RULE)
def pulls_after_start(arms: Arms) -> None:
    """Once each arm has been tried, each has at least one pull, and none has the others' first pulls."""
    K, T, j = arms.K, arms.T, index("j", arms.K)
    given(arms.tries_each_arm_first(), K <= T)
    show(every(K, T + 1, lambda t: between(1, arms.pulls(j, t), t + 1 - K)))
    by_induction(K, lambda t: arms.pulls(j, t) == indicator(j < t))
    by_induction(T, lambda t: between(1, arms.pulls(j, t), t + 1 - K), first=K)


@theorem("psi_ucb.confidence", source=stoltz(1), notes=ROUND, instances=runs.CONFIDENCE)
def confidence(arms: Bonuses, t: Integer) -> None:
    """The bonus is a confidence radius: in round t it fails with probability at most (t + 1)^(1 - α)."""
    K, alpha, j, sigma = arms.K, arms.alpha, index("j", arms.K), either_sign("sigma")
    given(between(K, t, arms.T))
    failure = Pr(sigma * (arms.average(j, t) - arms.mu[j]) >= arms.bonus(j, t))
    show(failure <= (t + 1 - K) * (t + 1) ** -alpha, (t + 1 - K) * (t + 1) ** -alpha <= (t + 1) ** (1 - alpha))
    have(between(1, arms.pulls(j, t), t + 1 - K), by=pulls_after_start)
    level = vector(t + 1 - K, lambda k: alpha * log(t + 1) / (k + 1))
    pieces = vector(t + 1 - K, lambda k: Pr(strays(arms, j, t, k + 1, sigma, arms.b(level[k]))))
    for k in each(t + 1 - K, name="k"):
        radius = arms.b(level[k])
        have((radius > 0) & (arms.psi_star(radius) == level[k]), by=arms.inverse(level[k]))
        (
            calc(pieces[k])
            .le(exp(-(k + 1) * arms.psi_star(radius)), by=fixed_count_conjugate(ell=k + 1, epsilon=radius))
            .eq((t + 1) ** -alpha)
        )
    calc(failure).eq(total(pieces)).le((t + 1 - K) * (t + 1) ** -alpha)
    have((t + 1) ** (1 - alpha) == (t + 1) * (t + 1) ** -alpha)
