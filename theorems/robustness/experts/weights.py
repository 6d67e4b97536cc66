"""Multiplicative weights."""

from regretless.language import *
from regretless.theorems.foundations.basics import am_gm_tuned, exp_linear, log_one_minus
from regretless.theorems.robustness.experts import runs
from regretless.theorems.robustness.experts.game import Game
from regretless.theorems.sources import bubeck


class MultiplicativeWeights(Game):
    """Each weight starts at 1 and is multiplied by 1 - η·loss. The player follows the weights."""

    instances = runs.WEIGHTS

    def __init__(self) -> None:
        super().__init__()
        T = self.T
        self.eta, self.w = eta, w = positive("eta"), real("w", T + 1, self.n)
        self.W = vector(T + 1, lambda t: notation("W_{0}", total(w[t]), t))
        given(eta < 1, w[0] == 1, every(T, lambda t: w[t + 1] == w[t] * (1 - eta * self.loss[t])))
        given(every(T + 1, lambda t: self.p[t] == w[t] / self.W[t]))


@theorem("experts.mw_potential.weights", source=bubeck(1))
def mw_weights(game: MultiplicativeWeights) -> None:
    """The weights stay positive, so the player has a distribution."""
    T, w, p = game.T, game.w, game.p
    show(w > 0, every(T + 1, lambda t: in_simplex(p[t])))
    have(1 - game.eta * game.loss > 0)
    by_induction(T, lambda t: w[t] > 0)
    for t in each(T + 1):
        have(game.W[t] > 0)
        have(p[t] >= 0)
        calc(total(p[t])).eq(total(w[t] / game.W[t])).eq(1)


@theorem(
    "experts.mw_potential",
    source=bubeck(1),
    notes=("Where the transcription bounds L* by the potential, read the best expert's weight.",),
)
def mw_potential(game: MultiplicativeWeights, j: Index) -> None:
    """The total weight falls with the player's loss, and is at least the weight of any one expert."""
    n, T, eta, loss, p, w, W = game.n, game.T, game.eta, game.loss, game.p, game.w, game.W
    mixed = vector(T, lambda t: dot(loss[t], p[t]))
    show(
        every(T, lambda t: W[t + 1] == W[t] * (1 - eta * mixed[t])),
        between(product(T, lambda t: 1 - eta * loss[t, j]), W[T], n * exp(-eta * game.suffered)),
    )
    have(w > 0, by=mw_weights)
    for t in each(T):
        have(W[t] > 0)
        calc(W[t] * mixed[t]).eq(W[t] * dot(loss[t], w[t] / W[t])).eq(dot(loss[t], w[t]))
        calc(W[t + 1]).eq(dot(w[t], 1 - eta * loss[t])).eq(W[t] * (1 - eta * mixed[t]))
    for t in induction(T, lambda t: W[t] <= n * exp(-eta * total(t, mixed))):
        (
            calc(W[t + 1])
            .le(W[t] * exp(-eta * mixed[t]), by=exp_linear(-eta * mixed[t]))
            .le(n * exp(-eta * total(t, mixed)) * exp(-eta * mixed[t]))
            .eq(n * exp(-eta * total(t + 1, mixed)))
        )
    by_induction(T, lambda t: w[t, j] == product(t, lambda s: 1 - eta * loss[s, j]))
    have(w[T, j] <= W[T])


@theorem("experts.mw_potential.binary", source=bubeck(1))
def mw_binary(T: Size, eta: Positive) -> None:
    """With losses 0 and 1, an expert's weight is 1 - η to the power of its mistakes."""
    loss = integer("loss", T)
    given(eta < 1, between(0, loss, 1))
    show(product(1 - eta * loss) == (1 - eta) ** total(loss))
    for t in induction(T, lambda t: product(t, 1 - eta * loss) == (1 - eta) ** total(t, loss)):
        have(1 - eta * loss[t] == (1 - eta) ** loss[t])


@theorem("experts.mw_bound", source=bubeck(1))
def mw_bound(game: MultiplicativeWeights) -> None:
    """Multiplicative weights loses little more than the best expert."""
    n, T, eta, loss, w = game.n, game.T, game.eta, game.loss, game.w
    given(2 * eta <= 1)
    show(game.suffered <= (1 + eta) * game.best + log(n) / eta)
    have(w > 0, by=mw_weights)
    for j in game.best_expert():
        for t in each(T):
            u = eta * loss[t, j]
            have(between(0, u, eta))
            calc(log(w[t + 1, j])).eq(log(w[t, j] * (1 - u))).eq(log(w[t, j]) + log(1 - u))
            calc(log(w[t, j]) - log(w[t + 1, j])).le(u + u**2, by=log_one_minus(u)).le((1 + eta) * u)
        calc(w[T, j]).le(game.W[T]).le(n * exp(-eta * game.suffered), by=mw_potential(j=j))
        calc(log(w[T, j])).le(log(n * exp(-eta * game.suffered))).eq(log(n) - eta * game.suffered)
        (
            calc(eta * game.suffered - log(n))
            .le(log(w[0, j]) - log(w[T, j]))
            .eq(total(T, lambda t: log(w[t, j]) - log(w[t + 1, j])))
            .le((1 + eta) * eta * game.totals[j])
            .eq((1 + eta) * eta * game.best)
        )


def mw_step(n: Expr, L_bar: Expr) -> Expr:
    """min(1/2, √(log n / L̄)), written so that it is 1/2 at L̄ = 0."""
    return where(L_bar <= 4 * log(n), Fraction(1, 2), sqrt(log(n) / L_bar))


@theorem("experts.mw_tuned", source=bubeck(1), instances=runs.WEIGHTS_SMALL_LOSS)
def mw_tuned(game: MultiplicativeWeights, L_bar: NonNegative) -> None:
    """Tuned to a bound L̄ on the best loss, the regret is of order √(L̄ log n)."""
    n, eta = game.n, game.eta
    given(game.best <= L_bar, eta == mw_step(n, L_bar))
    root = 2 * sqrt(L_bar * log(n))
    show(game.regret <= root + 2 * log(n), (L_bar >= 4 * log(n)) >> (game.regret <= root))
    have(log(n) > 0)
    have(2 * eta <= 1)
    calc(game.regret).le(eta * game.best + log(n) / eta, by=mw_bound).le(eta * L_bar + log(n) / eta)
    with assuming(L_bar >= 4 * log(n)):
        have(eta == sqrt(log(n) / L_bar))
        have(eta * L_bar + log(n) / eta == root, by=am_gm_tuned(A=log(n), B=L_bar))
    with assuming(L_bar <= 4 * log(n)):
        calc(eta * L_bar + log(n) / eta).eq(L_bar / 2 + 2 * log(n)).le(root + 2 * log(n))


@theorem("experts.mw_tuned.horizon", source=bubeck(1))
def mw_horizon(game: MultiplicativeWeights) -> None:
    """Tuned to the horizon, the regret is at most 2√(T log n), however short the game."""
    n, T, p = game.n, game.T, game.p
    given(game.eta == mw_step(n, T))
    show(game.regret <= 2 * sqrt(T * log(n)))
    have(every(T + 1, lambda t: in_simplex(p[t])), by=mw_weights)
    for j in game.best_expert():
        have(between(0, game.totals[j], T))
        have(between(0, game.best, T))
    for t in each(T):
        calc(dot(game.loss[t], p[t])).le(total(p[t])).eq(1)
    with assuming(T < 4 * log(n)):
        calc(game.regret).le(game.suffered).le(T).le(2 * sqrt(T * log(n)))
    with assuming(T >= 4 * log(n)):
        have(game.regret <= 2 * sqrt(T * log(n)), by=mw_tuned(L_bar=T))
