"""Prediction with expert advice: gradient descent, multiplicative weights and Hedge."""

from collections.abc import Iterator

from regretless.language import *
from regretless.theorems.foundations.basics import (
    am_gm_tuned,
    exp_linear,
    exp_quadratic,
    extrema,
    hoeffding_lemma,
    log_linear,
    log_one_minus,
    self_bounding,
    self_bounding_tuned,
    small_loss_step,
)
from regretless.theorems.foundations.probability import finite_law
from regretless.theorems.robustness import experts_runs as runs
from regretless.theorems.robustness.convexity import simplex_is_convex
from regretless.theorems.robustness.gd import is_gradient_descent, regret_within
from regretless.theorems.sources import bubeck


class Experts:
    """n experts have losses in [0, 1] for T rounds. The best has the total loss L*."""

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n", 2), size("T")
        self.loss = loss = unit_interval("loss", T, n)
        self.totals = vector(n, lambda j: notation("L({0})", total(T, lambda t: loss[t, j]), j))
        self.best = notation("L*", smallest(self.totals))

    def best_expert(self) -> Iterator[Expr]:
        return obtain(lambda j: self.totals[j] == self.best, by=extrema(a=self.totals), below=self.n)


class Game(Experts):
    """A player mixes the experts by p_t, and has the total loss L_T."""

    def __init__(self) -> None:
        super().__init__()
        self.p = real("p", self.T + 1, self.n)
        self.suffered = notation("L_{0}", total(self.T, lambda t: dot(self.loss[t], self.p[t])), self.T)
        self.regret = self.suffered - self.best


@theorem("experts.linearisation", source=bubeck(1))
def linearisation(experts: Experts) -> None:
    """No fixed mixture beats the best expert, and a vertex matches it."""
    n, best, q = experts.n, experts.best, simplex("q", experts.n)

    def mixed(weights: Expr) -> Expr:
        return total(experts.T, lambda t: dot(experts.loss[t], weights))

    show(mixed(q) >= best, some(n, lambda j: mixed(vertex(n, j)) == best))
    calc(mixed(q)).eq(dot(q, experts.totals)).ge(best)
    for j in experts.best_expert():
        have(mixed(vertex(n, j)) == best)
        have(some(n, lambda i: mixed(vertex(n, i)) == best))


@theorem("experts.linearisation.sampling", source=bubeck(1))
def sampling(n: Size, T: Size) -> None:
    """Drawing one expert from p_t loses as much as the mixture, in the mean. Draw 2t may change the losses."""
    draws(size("m"), 2 * T)
    p, loss = (known(name, T, n, before=lambda t: 2 * t + 1) for name in ("p", "loss"))
    I = revealed("I", T, sort=INT, by=lambda t: 2 * t + 1)
    given((I >= 0) & (n > I), every(T, lambda t: every(n, lambda i: E_t(2 * t + 1, indicator(I[t] == i)) == p[t, i])))
    show(E(total(T, lambda t: loss[t, I[t]])) == E(total(T, lambda t: dot(loss[t], p[t]))))
    for t in each(T):
        (
            calc(E(loss[t, I[t]]))
            .eq(E(E_t(2 * t + 1, loss[t, I[t]])))
            .eq(E(dot(loss[t], p[t])), by=finite_law(t=2 * t + 1, I=I[t], p=p[t], f=loss[t]))
        )


@theorem(
    "experts.gradient_descent",
    source=bubeck(1),
    instances=runs.GRADIENT_DESCENT,
    notes=("The source quotes √(T log n) as the optimal rate. That lower bound is neither checked nor used here.",),
)
def gradient_descent(game: Game, eta: Positive) -> None:
    """Gradient descent on the simplex pays for the dimension: the losses may have squared norm n."""
    n, T, p, loss = game.n, game.T, game.p, game.loss
    given(p[0] == 1 / n, is_gradient_descent(p, loss, eta, in_simplex))
    show(game.regret <= (1 - 1 / n) / (2 * eta) + eta * n * T / 2)
    for t in each(T):
        have(loss[t] ** 2 <= 1)
        have(norm_squared(loss[t]) <= n)
    energy = total(T, lambda t: norm_squared(loss[t]))
    have(energy <= n * T)
    for j in game.best_expert():
        y = vertex(n, j)
        calc(norm_squared(p[0] - y)).eq(total((1 / n - y) ** 2)).eq(1 - 1 / n)
        descent = regret_within(x=p, g=loss, y=y, K=in_simplex, R=norm(p[0] - y))
        (
            calc(game.regret)
            .eq(total(T, lambda t: dot(loss[t], p[t] - y)))
            .le(norm(p[0] - y) ** 2 / (2 * eta) + eta / 2 * energy, by=[simplex_is_convex, descent])
            .le((1 - 1 / n) / (2 * eta) + eta * n * T / 2)
        )


@theorem("experts.gradient_descent.tuned", source=bubeck(1), instances=runs.GRADIENT_DESCENT)
def gradient_descent_tuned(game: Game, eta: Positive) -> None:
    """Tuned, its regret is √(nT)."""
    n, T = game.n, game.T
    given(eta == 1 / sqrt(n * T), game.p[0] == 1 / n, is_gradient_descent(game.p, game.loss, eta, in_simplex))
    show(game.regret <= sqrt(n * T))
    (
        calc(game.regret)
        .le((1 - 1 / n) / (2 * eta) + eta * n * T / 2, by=gradient_descent)
        .le(1 / (2 * eta) + eta * n * T / 2)
        .eq(sqrt(n * T))
    )


class MultiplicativeWeights(Game):
    """Each weight starts at 1 and is multiplied by 1 - η·loss. The player follows the weights."""

    def __init__(self) -> None:
        super().__init__()
        T = self.T
        self.eta, self.w = eta, w = positive("eta"), real("w", T + 1, self.n)
        self.W = vector(T + 1, lambda t: notation("W_{0}", total(w[t]), t))
        given(eta < 1, w[0] == 1, every(T, lambda t: w[t + 1] == w[t] * (1 - eta * self.loss[t])))
        given(every(T + 1, lambda t: self.p[t] == w[t] / self.W[t]))


@theorem("experts.mw_potential.weights", source=bubeck(1), instances=runs.WEIGHTS)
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


@theorem("experts.mw_potential", source=bubeck(1), instances=runs.WEIGHTS)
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


@theorem("experts.mw_bound", source=bubeck(1), instances=runs.WEIGHTS_SMALL_STEP)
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


@theorem("experts.mw_tuned", source=bubeck(1), instances=runs.WEIGHTS_TUNED)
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


@theorem("experts.mw_tuned.horizon", source=bubeck(1), instances=runs.WEIGHTS_HORIZON)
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
    with assuming(4 * log(n) > T):
        calc(game.regret).le(game.suffered).le(T).le(2 * sqrt(T * log(n)))
    with assuming(4 * log(n) <= T):
        have(game.regret <= 2 * sqrt(T * log(n)), by=mw_tuned(L_bar=T))


def normalisers(p: Expr, g: Expr, eta: Expr) -> Expr:
    return vector(g.shape[0], lambda t: notation("Z_{0}", total(p[t] * exp(-eta * g[t])), t))


def is_hedge(p: Expr, g: Expr, eta: Expr) -> Expr:
    """Start uniform; then multiply each weight by exp(-η g), and normalise."""
    T, n = g.shape
    update = every(T, lambda t: p[t + 1] == p[t] * exp(-eta * g[t]) / total(p[t] * exp(-eta * g[t])))
    return (p[0] == 1 / n) & update


class Hedge(Game):
    """The player runs Hedge with the step η."""

    def __init__(self) -> None:
        super().__init__()
        self.eta = positive("eta")
        given(is_hedge(self.p, self.loss, self.eta))


@theorem("experts.hedge_second_order.weights", source=bubeck(4), instances=runs.HEDGE_ANY_LOSSES)
def hedge_weights(n: Size, T: Size, eta: Real, g: Vectors, p: Iterates) -> None:
    """Hedge plays distributions that give every expert some weight."""
    given(is_hedge(p, g, eta))
    show(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)))
    by_induction(T, lambda t: (p[t] > 0) & (total(p[t]) == 1))


@theorem("experts.hedge_second_order.potential", source=bubeck(4), instances=runs.HEDGE_ANY_LOSSES)
def hedge_potential(n: Size, T: Size, eta: Real, g: Vectors, p: Iterates, j: Index) -> None:
    """The normalisers cannot shrink much faster than one expert's weight, since its share never passes 1."""
    given(is_hedge(p, g, eta))
    Z = normalisers(p, g, eta)
    show(-total(log(Z)) <= log(n) + eta * total(T, lambda t: g[t, j]))
    have(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)), by=hedge_weights)
    calc(p[T, j]).le(total(p[T])).eq(1)
    for t in each(T):
        calc(log(p[t + 1, j])).eq(log(p[t, j] * exp(-eta * g[t, j]) / Z[t])).eq(
            log(p[t, j]) - eta * g[t, j] - log(Z[t])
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
    have(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)), by=hedge_weights)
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


@theorem("experts.hedge_small_loss.self_bound", source=bubeck(4), instances=runs.HEDGE)
def hedge_self_bound(game: Hedge) -> None:
    """For losses in [0, 1] the second moments are at most the player's own loss."""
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


@theorem("experts.hedge_regret", source=bubeck(4), instances=runs.HEDGE)
def hedge_regret(game: Hedge) -> None:
    """Hedge's regret on losses in [0, 1]."""
    n, T, eta, p = game.n, game.T, game.eta, game.p
    show(game.regret <= log(n) / eta + eta * T / 2)
    have(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)), by=hedge_weights(g=game.loss))
    for t in each(T):
        calc(dot(game.loss[t], p[t])).le(total(p[t])).eq(1)
    have(game.suffered <= T)
    calc(game.regret).le(log(n) / eta + eta / 2 * game.suffered, by=hedge_self_bound).le(log(n) / eta + eta * T / 2)


@theorem("experts.hedge_regret.tuned", source=bubeck(4), instances=runs.HEDGE_TUNED)
def hedge_regret_tuned(game: Hedge) -> None:
    """That bound at its best step."""
    n, T, eta = game.n, game.T, game.eta
    given(eta == sqrt(2 * log(n) / T))
    show(game.regret <= sqrt(2 * T * log(n)))
    calc(game.regret).le(log(n) / eta + eta * T / 2, by=hedge_regret).eq(sqrt(2 * T * log(n)))


@theorem(
    "experts.hedge_hoeffding",
    source=bubeck(4),
    instances=runs.HEDGE,
    notes=("The constant is known to be optimal as T, then n, grow. That is neither checked nor used here.",),
)
def hedge_hoeffding(game: Hedge) -> None:
    """Hoeffding's lemma divides the second term by four."""
    n, T, eta, p, loss = game.n, game.T, game.eta, game.p, game.loss
    show(game.regret <= log(n) / eta + eta * T / 8)
    Z = normalisers(p, loss, eta)
    have(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)), by=hedge_weights(g=loss))
    for t in each(T):
        have(log(Z[t]) <= -eta * dot(loss[t], p[t]) + eta**2 / 8, by=hoeffding_lemma(p=p[t], x=loss[t], lam=-eta))
    for j in game.best_expert():
        (
            calc(eta * game.suffered - eta**2 * T / 8)
            .le(-total(log(Z)))
            .le(log(n) + eta * game.totals[j], by=hedge_potential(g=loss, j=j))
            .eq(log(n) + eta * game.best)
        )


@theorem("experts.hedge_hoeffding.tuned", source=bubeck(4), instances=runs.HEDGE_TUNED)
def hedge_hoeffding_tuned(game: Hedge) -> None:
    """The source's constant, which holds at twice the step that its own bound suggests."""
    n, T, eta = game.n, game.T, game.eta
    given(eta == sqrt(8 * log(n) / T))
    show(game.regret <= sqrt(T * log(n) / 2))
    calc(game.regret).le(log(n) / eta + eta * T / 8, by=hedge_hoeffding).eq(sqrt(T * log(n) / 2))


@theorem(
    "experts.hedge_small_loss",
    source=bubeck(4),
    instances=runs.HEDGE_SMALL_STEP,
    notes=('As transcribed, "LT" stands for the player\'s loss L_T.',),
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
