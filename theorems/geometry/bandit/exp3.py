"""Exp3."""

from regretless.language import *
from regretless.theorems.geometry.bandit import runs
from regretless.theorems.geometry.bandit.protocol import Bandit, arm_reduction, second_moment
from regretless.theorems.robustness.experts import hedge_second_order, is_hedge
from regretless.theorems.sources import bubeck


@theorem(
    "bandit.exp3",
    source=bubeck(4),
    headline=True,
    instances=runs.exp3,
    notes=("As transcribed, the first line has no E, the range term reads (log n)/m, and Tm stands for Tn.",),
)
def exp3(game: Bandit, eta: Positive) -> None:
    """Exp3, which is Hedge on the importance-weighted estimates, against any adversary."""
    n, T, x, g = game.n, game.T, game.x, game.estimate
    given(is_hedge(x, g, eta))
    show(game.regret <= log(n) / eta + eta * n * T / 2)
    best, moments = vertex(n, game.j), total(T, lambda t: dot(x[t], g[t] ** 2))
    (
        calc(game.regret)
        .eq(E(game.regret_on(g, best)), by=arm_reduction)
        .le(E(log(n) / eta + eta / 2 * moments), by=hedge_second_order(g=g, p=x, q=best))
        .le(log(n) / eta + eta * n * T / 2, by=lambda t: second_moment(t=t))
    )


@theorem("bandit.exp3.tuned", source=bubeck(4), instances=runs.exp3)
def exp3_tuned(game: Bandit, eta: Positive) -> None:
    """Exp3 at its best step."""
    n, T = game.n, game.T
    given(eta == sqrt(2 * log(n) / (n * T)), is_hedge(game.x, game.estimate, eta))
    show(game.regret <= sqrt(2 * n * T * log(n)))
    calc(game.regret).le(log(n) / eta + eta * n * T / 2, by=exp3).eq(sqrt(2 * n * T * log(n)))
