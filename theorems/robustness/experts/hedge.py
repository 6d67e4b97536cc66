"""Hedge, the exponentially weighted forecaster."""

from regretless.language import *
from regretless.theorems.foundations.basics import (
    exp_quadratic,
    hoeffding_lemma,
    log_linear,
    self_bounding,
    self_bounding_tuned,
    small_loss_step,
)
from regretless.theorems.robustness.convexity import is_inside
from regretless.theorems.robustness.experts import runs
from regretless.theorems.robustness.experts.game import Game
from regretless.theorems.sources import bubeck


def normalisers(p: Expr, g: Expr, eta: Expr) -> Expr:
    return vector(g.shape[0], lambda t: notation("Z_{0}", total(p[t] * exp(-eta * g[t])), t))


def is_hedge(p: Expr, g: Expr, eta: Expr) -> Expr:
    """Start uniform; then multiply each weight by exp(-η g), and normalise."""
    T, n = g.shape
    update = every(T, lambda t: p[t + 1] == p[t] * exp(-eta * g[t]) / total(p[t] * exp(-eta * g[t])))
    return (p[0] == 1 / n) & update


class Hedge(Game):
    """The player runs Hedge with the step η."""

    instances = runs.HEDGE

    def __init__(self) -> None:
        super().__init__()
        self.eta = positive("eta")
        given(is_hedge(self.p, self.loss, self.eta))


@theorem("experts.hedge_second_order.weights", source=bubeck(4), instances=runs.HEDGE_ANY_LOSSES)
def hedge_weights(n: Size, T: Size, eta: Real, g: Vectors, p: Iterates) -> None:
    """Hedge plays distributions that give every expert some weight."""
    given(is_hedge(p, g, eta))
    show(every(T + 1, lambda t: is_inside(p[t])))
    by_induction(T, lambda t: is_inside(p[t]))


@theorem("experts.hedge_second_order.potential", source=bubeck(4), instances=runs.HEDGE_ANY_LOSSES)
def hedge_potential(n: Size, T: Size, eta: Real, g: Vectors, p: Iterates, j: Index) -> None:
    """The normalisers cannot shrink much faster than one expert's weight, since its share never passes 1."""
    given(is_hedge(p, g, eta))
    Z = normalisers(p, g, eta)
    show(-total(log(Z)) <= log(n) + eta * total(T, lambda t: g[t, j]))
    have(every(T + 1, lambda t: is_inside(p[t])), by=hedge_weights)
    calc(p[T, j]).le(total(p[T])).eq(1)
    for t in each(T):
        (
            calc(log(p[t + 1, j]))
            .eq(log(p[t, j] * exp(-eta * g[t, j]) / Z[t]))
            .eq(log(p[t, j]) - eta * g[t, j] - log(Z[t]))
        )
    (
        calc(total(T, lambda t: -eta * g[t, j] - log(Z[t])))
        .eq(total(T, lambda t: log(p[t + 1, j]) - log(p[t, j])))
        .eq(log(p[T, j]) - log(p[0, j]))
        .le(-log(p[0, j]))
        .eq(log(n))
    )


@theorem(
    "experts.hedge_second_order",
    source=bubeck(4),
    instances=runs.HEDGE_LARGE_LOSSES,
    notes=(
        "As transcribed, the braces are misplaced, the range term has x_t in it, and the sum over i is missing. "
        "The range term is (log n)/η, which is not ≤ 0 as marked.",
    ),
)
def hedge_second_order(n: Size, T: Size, eta: Positive, g: Vectors, p: Iterates, q: Simplex) -> None:
    """Hedge's regret on nonnegative losses of any size, in terms of their second moments."""
    given(g >= 0, is_hedge(p, g, eta))
    Z, moment = normalisers(p, g, eta), vector(T, lambda t: dot(p[t], g[t] ** 2))
    bound = log(n) / eta + eta / 2 * total(moment)
    show(total(T, lambda t: dot(g[t], p[t] - q)) <= bound)
    have(every(T + 1, lambda t: is_inside(p[t])), by=hedge_weights)
    for t in each(T):
        (
            calc(log(Z[t]))
            .le(Z[t] - 1, by=log_linear(Z[t]))
            .le(dot(p[t], 1 - eta * g[t] + (eta * g[t]) ** 2 / 2) - 1, by=exp_quadratic)
            .eq(-eta * dot(g[t], p[t]) + eta**2 / 2 * moment[t])
        )
    regret = vector(n, lambda i: total(T, lambda t: dot(g[t], p[t]) - g[t, i]))
    for j in each(n, name="j"):
        (
            calc(total(T, lambda t: eta * dot(g[t], p[t]) - eta**2 / 2 * moment[t]))
            .le(-total(log(Z)))
            .le(log(n) + eta * total(T, lambda t: g[t, j]), by=hedge_potential(j=j))
        )
        have(regret[j] <= bound)
    calc(total(T, lambda t: dot(g[t], p[t] - q))).eq(dot(q, regret)).le(bound)


@theorem("experts.hedge_small_loss.self_bound", source=bubeck(4))
def hedge_self_bound(game: Hedge) -> None:
    """For losses in [0, 1], the player's own loss can replace the second moments in the bound."""
    n, T, eta, p, loss = game.n, game.T, game.eta, game.p, game.loss
    show(game.regret <= log(n) / eta + eta / 2 * game.suffered)
    have(every(T + 1, lambda t: p[t] > 0), by=hedge_weights(g=loss))
    have(loss**2 <= loss)
    moments = total(T, lambda t: dot(p[t], loss[t] ** 2))
    have(moments <= game.suffered)
    for j in game.best_expert():
        (
            calc(game.regret)
            .eq(total(T, lambda t: dot(loss[t], p[t] - vertex(n, j))))
            .le(log(n) / eta + eta / 2 * moments, by=hedge_second_order(g=loss, q=vertex(n, j)))
            .le(log(n) / eta + eta / 2 * game.suffered)
        )


@theorem("experts.hedge_regret", source=bubeck(4))
def hedge_regret(game: Hedge) -> None:
    """Hedge's regret on losses in [0, 1]."""
    n, T, eta, p = game.n, game.T, game.eta, game.p
    show(game.regret <= log(n) / eta + eta * T / 2)
    have(every(T + 1, lambda t: is_inside(p[t])), by=hedge_weights(g=game.loss))
    for t in each(T):
        calc(dot(game.loss[t], p[t])).le(total(p[t])).eq(1)
    have(game.suffered <= T)
    calc(game.regret).le(log(n) / eta + eta / 2 * game.suffered, by=hedge_self_bound).le(log(n) / eta + eta * T / 2)


@theorem("experts.hedge_regret.tuned", source=bubeck(4))
def hedge_regret_tuned(game: Hedge) -> None:
    """That bound at its best step."""
    n, T, eta = game.n, game.T, game.eta
    given(eta == sqrt(2 * log(n) / T))
    show(game.regret <= sqrt(2 * T * log(n)))
    calc(game.regret).le(log(n) / eta + eta * T / 2, by=hedge_regret).eq(sqrt(2 * T * log(n)))


@theorem(
    "experts.hedge_hoeffding",
    source=bubeck(4),
    notes=("The constant is known to be optimal as T, then n, grow. That is neither checked nor used here.",),
)
def hedge_hoeffding(game: Hedge) -> None:
    """Hoeffding's lemma divides the second term by four."""
    n, T, eta, p, loss = game.n, game.T, game.eta, game.p, game.loss
    show(game.regret <= log(n) / eta + eta * T / 8)
    Z = normalisers(p, loss, eta)
    have(every(T + 1, lambda t: is_inside(p[t])), by=hedge_weights(g=loss))
    for t in each(T):
        have(log(Z[t]) <= -eta * dot(loss[t], p[t]) + eta**2 / 8, by=hoeffding_lemma(p=p[t], x=loss[t], lam=-eta))
    for j in game.best_expert():
        (
            calc(eta * game.suffered - eta**2 * T / 8)
            .le(-total(log(Z)))
            .le(log(n) + eta * game.totals[j], by=hedge_potential(g=loss, j=j))
            .eq(log(n) + eta * game.best)
        )


@theorem("experts.hedge_hoeffding.tuned", source=bubeck(4))
def hedge_hoeffding_tuned(game: Hedge) -> None:
    """The source's constant, which holds at twice the step that its own bound suggests."""
    n, T, eta = game.n, game.T, game.eta
    given(eta == sqrt(8 * log(n) / T))
    show(game.regret <= sqrt(T * log(n) / 2))
    calc(game.regret).le(log(n) / eta + eta * T / 8, by=hedge_hoeffding).eq(sqrt(T * log(n) / 2))


@theorem(
    "experts.hedge_small_loss",
    source=bubeck(4),
    notes=(
        'As transcribed, "LT" stands for the player\'s loss L_T.',
        "The source divides by 1 − η/2, taking η < 2 for granted.",
    ),
)
def hedge_small_loss(game: Hedge) -> None:
    """Hedge's regret in terms of the best expert's loss, in place of the horizon."""
    n, eta = game.n, game.eta
    given(eta < 2)
    bound = self_bounding(A=log(n), L=game.best, X=game.suffered)
    show(game.regret <= (log(n) / eta + eta * game.best / 2) / (1 - eta / 2), by=bound)
    have(game.best >= 0)
    have(game.regret <= log(n) / eta + eta / 2 * game.suffered, by=hedge_self_bound)


@theorem("experts.hedge_small_loss.tuned", source=bubeck(4), instances=runs.HEDGE_SMALL_LOSS)
def hedge_small_loss_tuned(game: Hedge, L_bar: NonNegative) -> None:
    """Tuned to a bound L̄ on the best loss, the regret is of order √(L̄ log n)."""
    n, eta = game.n, game.eta
    given(game.best <= L_bar, eta == small_loss_step(log(n), L_bar))
    bound = self_bounding_tuned(A=log(n), L=game.best, X=game.suffered)
    show(game.regret <= sqrt(2 * L_bar * log(n)) + 2 * log(n), by=bound)
    have(game.best >= 0)
    have(game.regret <= log(n) / eta + eta / 2 * game.suffered, by=hedge_self_bound)
