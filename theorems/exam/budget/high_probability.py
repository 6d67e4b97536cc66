"""The regret of the capped strategy, with high probability."""

from regretless.language import *
from regretless.theorems.exam.budget import runs
from regretless.theorems.exam.budget.coins import deviation, overflow
from regretless.theorems.exam.budget.model import Capped
from regretless.theorems.exam.budget.regret import coupling, estimated_regret
from regretless.theorems.foundations.basics import extrema
from regretless.theorems.foundations.probability import azuma_uniform, union_bound
from regretless.theorems.sources import stoltz


def action_noise(game: Capped) -> Expr:
    """How much more the drawn actions lose than their distributions."""
    return notation("A", total(game.T, lambda t: game.suffered[t] - dot(game.p[t], game.loss[t])))


def coin_noise(game: Capped, j: Expr) -> Expr:
    """How far the regret of p̃ to action j is above its estimate."""
    return notation("B_{0}", total(game.excess(j) * (1 - game.Z / game.epsilon)), j)


def bound(T: Expr, N: Expr, m: Expr, level: Expr) -> Expr:
    return 3 * T * sqrt(log(N) / m) + 2 * T * sqrt(2 * level / m) + sqrt(T * level / 2)


@theorem("budget.high_probability.split", source=stoltz(2), instances=runs.CAPPED)
def split(game: Capped) -> None:
    """Unless the coins overflow, only the noise of the actions and of the coins can make the regret large."""
    N, T, m, S, epsilon, eta, j = game.N, game.T, game.m, game.S, game.epsilon, game.eta, index("j", game.N)
    regret, noise, main = game.regret_to(j), action_noise(game) + coin_noise(game, j), 3 * T * sqrt(log(N) / m)
    show((S <= m) >> (regret <= noise + main))
    estimated = total(game.excess(j) * game.Z / epsilon)
    have(log(N) / eta + eta * m / (2 * epsilon**2) == main)
    with assuming(S <= m):
        have(game.price_of_cap <= 0, by=coupling)
        (
            calc(estimated)
            .le(log(N) / eta + eta * S / (2 * epsilon**2), by=estimated_regret)
            .le(log(N) / eta + eta * m / (2 * epsilon**2))
        )
        calc(regret).eq(noise + game.price_of_cap + estimated).le(noise + main)


@theorem("budget.high_probability.actions", source=stoltz(2), instances=runs.ANY_LEVEL)
def actions(game: Capped, Lambda: Positive) -> None:
    """The noise of the actions, by the Hoeffding-Azuma inequality."""
    T, loss, X = game.T, game.loss, game.suffered
    threshold, innovations = sqrt(T * Lambda / 2), total(T, lambda t: X[t] - E_t(t, X[t]))
    show(Pr(action_noise(game) >= threshold) <= exp(-Lambda))
    for t in each(T):
        have(E_t(t, X[t]) == dot(game.p[t], loss[t]), by=game.action_law(t))
    have(action_noise(game) == innovations)
    (
        calc(Pr(action_noise(game) >= threshold))
        .le(Pr(innovations >= threshold))
        .le(exp(-Lambda), by=azuma_uniform(X=X, W=lambda t: 0, c=1, level=Lambda))
    )


@theorem("budget.high_probability.coins", source=stoltz(2), instances=runs.LOW_LEVEL)
def coins(game: Capped, Lambda: Positive) -> None:
    """The noise of the coins, for all N actions at once."""
    N, T, m, epsilon = game.N, game.T, game.m, game.epsilon
    given(Lambda <= m / 2)
    far = vector(N, lambda j: coin_noise(game, j) >= 2 * T * sqrt(2 * Lambda / m))
    show(Pr(some(far)) <= N * exp(-Lambda))
    have((Lambda <= epsilon * T) & (sqrt(T * Lambda / epsilon) == T * sqrt(2 * Lambda / m)))
    for j in each(N, name="j"):
        have(between(-1, game.excess(j), 1), by=estimated_regret(j=j))
        (
            calc(Pr(far[j]))
            .le(Pr(coin_noise(game, j) >= 2 * sqrt(T * Lambda / epsilon)))
            .le(exp(-Lambda), by=deviation(r=game.excess(j)))
        )
    calc(Pr(some(far))).le(total(N, lambda j: Pr(far[j])), by=union_bound(A=far)).le(N * exp(-Lambda))


@theorem("budget.high_probability.tail", source=stoltz(2), instances=runs.ANY_LEVEL)
def tail(game: Capped, Lambda: Positive) -> None:
    """The regret passes its bound only on N + 2 events, each of probability at most exp(-Λ)."""
    N, T, m, S, regret = game.N, game.T, game.m, game.S, game.regret()
    limit, by_coins = bound(T, N, m, Lambda), 2 * T * sqrt(2 * Lambda / m)
    show(Pr(regret > limit) <= (N + 2) * exp(-Lambda))
    unlucky, misled = action_noise(game) >= sqrt(T * Lambda / 2), some(N, lambda j: coin_noise(game, j) >= by_coins)
    with assuming(Lambda > m / 8):
        calc(T).le(by_coins).le(limit)
        for j in obtain(lambda j: game.regret_to(j) == regret, extrema(a=vector(N, game.regret_to)), below=N):
            calc(regret).eq(game.regret_to(j)).le(T)
        calc(Pr(regret > limit)).le(0).le((N + 2) * exp(-Lambda))
    with assuming(Lambda <= m / 8):
        with assuming(S <= m, ~unlucky, ~misled):
            for j in obtain(lambda j: game.regret_to(j) == regret, extrema(a=vector(N, game.regret_to)), below=N):
                have(coin_noise(game, j) < by_coins)
                calc(regret).eq(game.regret_to(j)).le(limit, by=split(j=j))
        calc(Pr(S >= m)).le(exp(-m / 8), by=overflow).le(exp(-Lambda))
        (
            calc(Pr(regret > limit))
            .le(E(indicator(S >= m) + indicator(unlucky) + indicator(misled)))
            .le((N + 2) * exp(-Lambda), by=[actions, coins])
        )


@theorem("budget.high_probability.simplified", source=stoltz(2))
def simplified(T: Size, N: Size, m: Size, Lambda: Real) -> None:
    """The three terms of the bound are of one order."""
    given(m <= T, log(N) <= Lambda)
    root = sqrt(Lambda / m)
    show(bound(T, N, m, Lambda) <= 7 * T * root)
    have(Lambda >= 0)
    have(sqrt(log(N) / m) <= root)
    have(sqrt(2 * Lambda / m) <= 3 * root / 2)
    calc(T * Lambda / 2).le(T**2 * Lambda / m).eq((T * root) ** 2)
    have(sqrt(T * Lambda / 2) <= T * root)


@theorem("budget.high_probability", source=stoltz(2), instances=runs.CAPPED)
def high_probability(game: Capped, delta: Positive) -> None:
    """With at most m queries, and without knowing δ, the regret is of order T √(log(N/δ)/m) with probability 1 - δ."""
    given(delta < 1)
    N, T, m, regret = game.N, game.T, game.m, game.regret()
    Lambda = notation("Λ", log((N + 2) / delta))
    limit = bound(T, N, m, Lambda)
    show(total(game.query) <= m, Pr(regret <= limit) >= 1 - delta, limit <= 7 * T * sqrt(Lambda / m))
    have(total(game.query) <= m, by=coupling)
    calc(0).lt(log(N)).le(Lambda)
    have(limit <= 7 * T * sqrt(Lambda / m), by=simplified(Lambda=Lambda))
    calc(Pr(regret > limit)).le((N + 2) * exp(-Lambda), by=tail(Lambda=Lambda)).eq(delta)
    calc(1).eq(E(indicator(regret <= limit) + indicator(regret > limit))).le(Pr(regret <= limit) + delta)
