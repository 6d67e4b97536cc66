"""The bandit protocol, and the importance-weighted estimate."""

from typing import Any

from regretless.language import *
from regretless.theorems.foundations.basics import sum_sqrt_simplex
from regretless.theorems.foundations.probability import finite_law
from regretless.theorems.geometry.bandit import runs
from regretless.theorems.robustness.convexity import is_inside
from regretless.theorems.sources import bubeck


class Bandit:
    """The protocol. In round t the player has fixed x_t; draw 2t settles the losses, which may depend on the past in
    any way; and draw 2t + 1 picks the arm I_t, with law x_t. The player is compared with arm j.
    """

    instances = runs.any_player

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n", 2), size("T")
        self.j = index("j", n)
        draws(size("m"), 2 * T)
        self.x = x = known("x", T + 1, n, before=lambda t: 2 * t)
        self.loss = loss = known("loss", T, n, before=lambda t: 2 * t + 1)
        self.arm = arm = revealed("I", T, sort=INT, by=lambda t: 2 * t + 1)
        given(between(0, loss, 1), every(T, lambda t: is_inside(x[t])), (arm >= 0) & (arm < n))
        given(every(T, lambda t: every(n, lambda i: self.over_arm(t, indicator(arm[t] == i)) == x[t, i])))
        self.estimate = vector(T, lambda t: notation("ĝ_{0}", loss[t] * vertex(n, arm[t]) / x[t], t))
        self.regret = notation("R_{0}({1})", E(total(T, lambda t: loss[t, arm[t]] - loss[t, self.j])), T, self.j)

    def over_arm(self, t: Expr, value: Expr) -> Expr:
        """The mean given the past and the losses of round t."""
        return E_t(2 * t + 1, value)

    def arm_law(self, t: Expr, f: Expr) -> Any:
        """The reason that f[I_t] has mean ⟨x_t, f⟩."""
        return finite_law(t=2 * t + 1, I=self.arm[t], p=self.x[t], f=f)

    def regret_on(self, g: Expr, y: Expr) -> Expr:
        return total(self.T, lambda t: dot(g[t], self.x[t] - y))


@theorem("bandit.estimator", source=bubeck(4))
def estimator(game: Bandit) -> None:
    """The importance-weighted estimate is unbiased, and its product with x_t is the loss suffered."""
    t = index("t", game.T)
    show(
        game.over_arm(t, game.estimate[t]) == game.loss[t],
        dot(game.estimate[t], game.x[t]) == game.loss[t, game.arm[t]],
    )


@theorem("bandit.estimator.weighted", source=bubeck(4))
def weighted_moment(game: Bandit) -> None:
    """The estimate's second moment, under any weights that are known before the arm is drawn."""
    t = index("t", game.T)
    x, loss, arm, w = game.x[t], game.loss[t], game.arm[t], random("w", game.n, before=2 * t + 1)
    moment = game.over_arm(t, dot(w, game.estimate[t] ** 2))
    show(moment == total(w * loss**2 / x))
    (
        calc(moment)
        .eq(game.over_arm(t, w[arm] * loss[arm] ** 2 / x[arm] ** 2))
        .eq(total(w * loss**2 / x), by=game.arm_law(t, w * loss**2 / x**2))
    )


@theorem("bandit.estimator.power", source=bubeck(4))
def power_moment(game: Bandit, alpha: Real) -> None:
    """The second moment under a power of x_t."""
    t = index("t", game.T)
    x, loss = game.x[t], game.loss[t]
    moment = game.over_arm(t, dot(x**alpha, game.estimate[t] ** 2))
    show(moment == dot(x ** (alpha - 1), loss**2))
    for i in each(game.n):
        have(x[i] ** alpha / x[i] == x[i] ** (alpha - 1))
    calc(moment).eq(total(x**alpha * loss**2 / x), by=weighted_moment(w=x**alpha)).eq(dot(x ** (alpha - 1), loss**2))


@theorem("bandit.estimator.entropy", source=bubeck(4))
def second_moment(game: Bandit) -> None:
    """The second moment under x_t is at most n."""
    t = index("t", game.T)
    moment = game.over_arm(t, dot(game.x[t], game.estimate[t] ** 2))
    show(moment <= game.n)
    calc(moment).eq(total(game.loss[t] ** 2), by=weighted_moment(w=game.x[t])).le(game.n)


@theorem("bandit.estimator.tsallis", source=bubeck(4))
def tsallis_moment(game: Bandit) -> None:
    """The second moment under x_t^(3/2) is at most √n."""
    t = index("t", game.T)
    x, loss = game.x[t], game.loss[t]
    moment = game.over_arm(t, dot(x * sqrt(x), game.estimate[t] ** 2))
    show(moment <= sqrt(game.n))
    (
        calc(moment)
        .eq(dot(sqrt(x), loss**2), by=weighted_moment(w=x * sqrt(x)))
        .le(total(sqrt(x)))
        .le(sqrt(game.n), by=sum_sqrt_simplex(x=x))
    )


@theorem("bandit.estimator.log_barrier", source=bubeck(4))
def log_barrier_moment(game: Bandit) -> None:
    """The second moment under x_t² is at most the player's mean loss."""
    t = index("t", game.T)
    x, loss = game.x[t], game.loss[t]
    moment = game.over_arm(t, dot(x**2, game.estimate[t] ** 2))
    show(moment <= dot(loss, x))
    calc(moment).eq(dot(x, loss**2), by=weighted_moment(w=x**2)).le(dot(loss, x))


@theorem(
    "bandit.reduction",
    source=bubeck(4),
    notes=("The comparator must not depend on the draws: nothing is claimed of the best arm in hindsight.",),
)
def reduction(game: Bandit, y: Vector) -> None:
    """Against a fixed comparator, the regret on the estimates has the mean of the regret on the losses."""
    show(E(game.regret_on(game.estimate, y)) == E(game.regret_on(game.loss, y)))
    for t in each(game.T):
        g, loss, x, arm = game.estimate[t], game.loss[t], game.x[t], game.arm[t]
        excess = loss * (x - y) / x
        calc(E(dot(g, x - y))).eq(E(excess[arm])).eq(E(dot(loss, x - y)), by=game.arm_law(t, excess))


@theorem("bandit.reduction.arm", source=bubeck(4))
def arm_reduction(game: Bandit) -> None:
    """The pseudo-regret is the mean regret on the estimates."""
    show(game.regret == E(game.regret_on(game.estimate, vertex(game.n, game.j))))
    for t in each(game.T):
        have(E(game.estimate[t, game.j]) == E(game.loss[t, game.j]), by=estimator)
