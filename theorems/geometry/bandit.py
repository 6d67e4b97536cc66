"""Adversarial bandits."""

from regretless.language import *
from regretless.theorems.foundations.probability import finite_law
from regretless.theorems.robustness.experts import hedge_second_order, is_hedge
from regretless.theorems.sources import bubeck


class Bandit:
    """The protocol. In round t the player has fixed x_t; draw 2t settles the losses, which may depend on the past in
    any way; and draw 2t + 1 picks the arm I_t, with law x_t. The player is compared with arm j.
    """

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n", 2), size("T")
        self.j = index("j", n)
        draws(size("m"), 2 * T)
        self.x = x = known("x", T + 1, n, before=lambda t: 2 * t)
        self.loss = loss = known("loss", T, n, before=lambda t: 2 * t + 1)
        self.arm = arm = revealed("I", T, sort=INT, by=lambda t: 2 * t + 1)
        given(between(0, loss, 1), every(T, lambda t: (x[t] > 0) & (total(x[t]) == 1)), (arm >= 0) & (arm < n))
        given(every(T, lambda t: every(n, lambda i: self.over_arm(t, indicator(arm[t] == i)) == x[t, i])))
        self.estimate = vector(T, lambda t: notation("ĝ_{0}", loss[t] * vertex(n, arm[t]) / x[t], t))
        self.regret = notation("R_{0}({1})", E(total(T, lambda t: loss[t, arm[t]] - loss[t, self.j])), T, self.j)

    def over_arm(self, t: Expr, value: Expr) -> Expr:
        """The mean given the past and the losses of round t."""
        return notation("E_{0}[{1}]", E_t(2 * t + 1, value), t, value)

    def arm_law(self, t: Expr, f: Expr) -> object:
        """The reason that f[I_t] has mean ⟨x_t, f⟩."""
        return finite_law(t=2 * t + 1, I=self.arm[t], p=self.x[t], f=f)


@theorem("bandit.estimator", source=bubeck(4))
def estimator(game: Bandit) -> None:
    """The importance-weighted estimate is unbiased, and its product with x_t is the loss suffered."""
    t = index("t", game.T)
    show(
        game.over_arm(t, game.estimate[t]) == game.loss[t],
        dot(game.estimate[t], game.x[t]) == game.loss[t, game.arm[t]],
    )


@theorem("bandit.estimator.entropy", source=bubeck(4))
def second_moment(game: Bandit) -> None:
    """The estimate's second moment under x_t is at most n."""
    t = index("t", game.T)
    x, loss, arm = game.x[t], game.loss[t], game.arm[t]
    moment = game.over_arm(t, dot(x, game.estimate[t] ** 2))
    show(moment <= game.n)
    (
        calc(moment)
        .eq(game.over_arm(t, loss[arm] ** 2 / x[arm]))
        .eq(total(loss**2), by=game.arm_law(t, loss**2 / x))
        .le(game.n)
    )


@theorem("bandit.reduction.arm", source=bubeck(4))
def reduction(game: Bandit) -> None:
    """The pseudo-regret is the mean regret on the estimates."""
    T, j, g = game.T, game.j, game.estimate
    show(game.regret == E(total(T, lambda t: dot(g[t], game.x[t]) - g[t, j])))
    for t in each(T):
        have(E(g[t, j]) == E(game.loss[t, j]), by=estimator)


@theorem("bandit.exp3", source=bubeck(4), headline=True)
def exp3(game: Bandit, eta: Positive) -> None:
    """Exp3, which is Hedge on the importance-weighted estimates, against any adversary."""
    n, T, x, g = game.n, game.T, game.x, game.estimate
    given(is_hedge(x, g, eta))
    show(game.regret <= log(n) / eta + eta * n * T / 2)
    moments = total(T, lambda t: dot(x[t], g[t] ** 2))
    (
        calc(game.regret)
        .eq(E(total(T, lambda t: dot(g[t], x[t] - vertex(n, game.j)))), by=reduction)
        .le(E(log(n) / eta + eta / 2 * moments), by=hedge_second_order(g=g, p=x, q=vertex(n, game.j)))
        .le(log(n) / eta + eta * n * T / 2, by=lambda t: second_moment(t=t))
    )


@theorem("bandit.exp3.tuned", source=bubeck(4))
def exp3_tuned(game: Bandit, eta: Positive) -> None:
    """Exp3 at its best step."""
    n, T = game.n, game.T
    given(eta == sqrt(2 * log(n) / (n * T)), is_hedge(game.x, game.estimate, eta))
    show(game.regret <= sqrt(2 * n * T * log(n)))
    calc(game.regret).le(log(n) / eta + eta * n * T / 2, by=exp3).eq(sqrt(2 * n * T * log(n)))
