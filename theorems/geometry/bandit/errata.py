"""False formulas on bandits, as transcribed."""

from regretless.language import *
from regretless.theorems.geometry.bregman.examples import LOG_BARRIER, TSALLIS
from regretless.theorems.geometry.md.simplex import is_mirror_descent
from regretless.theorems.robustness.convexity import is_inside
from regretless.theorems.sources import bubeck


class Round:
    """One draw of an arm from x."""

    def __init__(self) -> None:
        n = size("n", 2)
        self.x, self.loss = x, loss = real("x", n), unit_interval("loss", n)
        given(is_inside(x))
        self.estimate = notation("ĝ", loss * vertex(n, draws(n, 1, law=lambda t: x)[0]) / x)


@erratum("errata.bandit.estimator", corrected_by="bandit.estimator.log_barrier", source=bubeck(4))
def log_barrier_moment(at: Round) -> None:
    """As transcribed, the second moment under x² keeps both factors of x. One cancels."""
    show(E(dot(at.x**2, at.estimate**2)) <= dot(at.x**2, at.loss**2))


@erratum("errata.bandit.exp3", corrected_by="bandit.estimator.entropy", source=bubeck(4))
def square_outside(at: Round) -> None:
    """As transcribed, the variance term has its square outside the sum."""
    show(E(dot(at.x, at.estimate**2)) == E(dot(at.x, at.estimate) ** 2))


def mean_pulls(T: Expr, p: Expr) -> Expr:
    """After k pulls the bad arm has probability p[k]; q[t, k] is the probability of k pulls before round t."""
    (K,) = p.shape
    q = real("q", T + 1, K)

    def arrivals(t: Expr) -> Expr:
        return vector(K, lambda k: where(k > 0, q[t, k - 1] * p[k - 1], 0))

    given(q[0] == vertex(K, 0), every(T, lambda t: q[t + 1] == q[t] * (1 - p) + arrivals(t)))
    return total(T, lambda t: dot(q[t], p))


@erratum(
    "errata.bandit.exp3.2",
    corrected_by="bandit.exp3.tuned",
    source=bubeck(4),
    witness={"T": 9, "K": 3},
    notes=("Whether some other step attains this bound is left open.",),
)
def exp3_constant(T: Size, K: Size) -> None:
    """As transcribed, Exp3 has regret at most √(nT log n/2). Take two arms with losses 0 and 1, so that the regret
    is the mean number of pulls of the bad arm, and count only the first K. After k such pulls its estimated loss is
    G_k and its probability p_k.
    """
    eta, G = sqrt(log(2) / T), real("G", K + 1)
    p = vector(K, lambda k: notation("p_{0}", 1 / (1 + exp(eta * G[k])), k))
    given(G[0] == 0, every(K, lambda k: G[k + 1] == G[k] + 1 / p[k]))
    show(mean_pulls(T, p) <= sqrt(2 * T * log(2) / 2))


@erratum("errata.bandit.log_barrier", corrected_by="bandit.log_barrier.comparator", source=bubeck(4))
def comparator(n: Size, delta: Positive) -> None:
    """As transcribed, the comparator is (1 − nδ, δ, ..., δ), which is not a distribution."""
    given(n >= 2, n * delta < 1)
    show(total(n, lambda i: where(i == 0, 1 - n * delta, delta)) == 1)


def _plays_after_one_loss() -> dict[tuple[int, tuple[int, ...], int], Fraction]:
    """At η = 3/4, a first pull of arm 1 that loses 1 takes its probability from 1/2 to 1/3."""
    histories = [(), (0,), (1,), (0, 0), (0, 1), (1, 0), (1, 1)]
    return {(len(h), h, i): Fraction(2 - i, 3) if h[:1] == (1,) else Fraction(1, 2) for h in histories for i in (0, 1)}


@erratum(
    "errata.bandit.log_barrier.2",
    corrected_by="bandit.log_barrier.tuned",
    source=bubeck(4),
    witness={"n": 2, "T": 2, "j": 0, "eta": "3/4", "loss": [[0, 1], [0, 0]], "x": _plays_after_one_loss()},
)
def small_loss(n: Size, T: Size, j: Index, eta: Positive, loss: Vectors) -> None:
    """As transcribed, the log-barrier has regret at most √(L* n log T). At L* = 0 its first round exceeds that,
    whatever the step.
    """
    x = known("x", T + 1, n)
    arm = draws(n, T, law=lambda t: x[t])
    given(T >= 2, between(0, loss, 1), x > 0)
    given(is_mirror_descent(LOG_BARRIER, x, vector(T, lambda t: loss[t] * vertex(n, arm[t]) / x[t]), eta))
    best = total(T, lambda t: loss[t, j])
    show(E(total(T, lambda t: loss[t, arm[t]])) - best <= sqrt(best * n * log(T)))


_PAIRS = 42  # of rounds, in which x goes from the centre to (9/25, 16/25) and back
_SEESAW = {
    "g": [["5/24", 0], [0, "5/24"]] * _PAIRS,
    "x": [*[["1/2", "1/2"], ["9/25", "16/25"]] * _PAIRS, ["1/2", "1/2"]],
}


@erratum(
    "errata.bandit.tsallis_fixed_step",
    corrected_by="bandit.tsallis_fixed_step.pathwise",
    source=bubeck(4),
    witness={"n": 2, "T": 2 * _PAIRS, "j": 0, "eta": 1, **_SEESAW},
)
def tsallis_variance(n: Size, T: Size, j: Index, eta: Positive, g: Vectors, x: Iterates) -> None:
    """As transcribed, the variance term of the Tsallis map has η/2 in place of 2η."""
    given(g >= 0, x > 0, is_mirror_descent(TSALLIS, x, g, eta))
    moments = total(T, lambda t: dot(x[t] * sqrt(x[t]), g[t] ** 2))
    show(total(T, lambda t: dot(g[t], x[t]) - g[t, j]) <= (sqrt(n) - 1) / eta + eta / 2 * moments)
