"""The tuned bounds at horizons where they say something, which are too long for a tree of draws.

Take two arms with losses 0 and 1. The regret is the mean number of pulls of the bad arm, and the player's state is
the number of such pulls so far. Only the first K are counted; the runs take K so large that the next is negligible.
"""

from regretless.language import *
from regretless.theorems.foundations.basics import small_loss_step
from regretless.theorems.geometry.bandit import runs
from regretless.theorems.geometry.bregman.examples import ENTROPY, LOG_BARRIER, TSALLIS
from regretless.theorems.geometry.bregman.separable import Separable
from regretless.theorems.sources import bubeck


def mean_pulls(T: Expr, p: Expr) -> Expr:
    """After k pulls the bad arm has probability p[k]; q[t, k] is the probability of k pulls before round t."""
    (K,) = p.shape
    q = real("q", T + 1, K)

    def arrivals(t: Expr) -> Expr:
        return vector(K, lambda k: where(k > 0, q[t, k - 1] * p[k - 1], 0))

    given(q[0] == vertex(K, 0), every(T, lambda t: q[t + 1] == q[t] * (1 - p) + arrivals(t)))
    return total(T, lambda t: dot(q[t], p))


def regret(f: Separable, T: Expr, K: Expr, eta: Expr) -> Expr:
    """Of mirror descent on the estimates."""
    p = real("p", K)
    tilt = vector(K, lambda k: f.df(p[k]) - f.df(1 - p[k]))
    given((p > 0) & (p < 1), 2 * p[0] == 1, every(K - 1, lambda k: tilt[k + 1] == tilt[k] - eta / p[k]))
    return mean_pulls(T, p)


@theorem("bandit.exp3.bites", source=bubeck(4), automatic=False, instances=runs.one_bad_arm("Entropy"))
def exp3(T: Size, K: Size, eta: Real) -> None:
    """Tuned Exp3 on two arms with losses 0 and 1, counting up to K pulls of the bad one."""
    given(eta == sqrt(log(2) / T))
    show(regret(ENTROPY, T, K, eta) <= sqrt(4 * T * log(2)))


@theorem("bandit.tsallis_fixed_step.bites", source=bubeck(4), automatic=False, instances=runs.one_bad_arm("Tsallis"))
def tsallis(T: Size, K: Size, eta: Real) -> None:
    """The tuned Tsallis entropy on two arms with losses 0 and 1, counting up to K pulls of the bad one."""
    given(eta == sqrt((sqrt(2) - 1) / (2 * T * sqrt(2))))
    show(regret(TSALLIS, T, K, eta) <= sqrt(8 * T * (2 - sqrt(2))))


@theorem("bandit.log_barrier.bites", source=bubeck(4), automatic=False, instances=runs.one_bad_arm("LogBarrier"))
def log_barrier(T: Size, K: Size, eta: Real) -> None:
    """The tuned log-barrier on two arms with losses 0 and 1, counting up to K pulls of the bad one."""
    given(T >= 2, eta == small_loss_step(log(T), wrap(1)))
    show(regret(LOG_BARRIER, T, K, eta) <= 1 + sqrt(2 * log(T)) + 2 * log(T))
