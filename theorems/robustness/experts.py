"""Prediction with expert advice."""

from regretless.language import *
from regretless.theorems.foundations.basics import exp_linear, exp_quadratic
from regretless.theorems.sources import bubeck


def normaliser(p: Expr, g: Expr, eta: Expr, t: Expr) -> Expr:
    return notation("Z_{0}", total(p[t] * exp(-eta * g[t])), t)


def is_hedge(p: Expr, g: Expr, eta: Expr) -> Expr:
    """Start uniform; then multiply each weight by exp(-η g), and normalise."""
    T, n = g.shape
    update = every(T, lambda t: p[t + 1] == p[t] * exp(-eta * g[t]) / total(p[t] * exp(-eta * g[t])))
    return (p[0] == 1 / n) & update


@theorem("experts.hedge_second_order.weights", source=bubeck(4))
def hedge_weights(n: Size, T: Size, eta: Real, g: Vectors, p: Iterates) -> None:
    """Hedge plays distributions that give every expert some weight."""
    given(is_hedge(p, g, eta))
    show(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)))
    by_induction(T, lambda t: (p[t] > 0) & (total(p[t]) == 1))


@theorem("experts.hedge_second_order", source=bubeck(4))
def hedge_second_order(n: Size, T: Size, eta: Positive, g: Vectors, p: Iterates, q: Simplex) -> None:
    """Hedge's regret on nonnegative losses of any size, in terms of their second moments."""
    given(g >= 0, is_hedge(p, g, eta))
    Z, moment = vector(T, lambda t: normaliser(p, g, eta, t)), vector(T, lambda t: dot(p[t], g[t] ** 2))
    show(total(T, lambda t: dot(g[t], p[t] - q)) <= log(n) / eta + eta / 2 * total(moment))
    have(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)), by=hedge_weights)
    for t in each(T):
        (
            calc(log(Z[t]))
            .le(Z[t] - 1, by=exp_linear(log(Z[t])))
            .le(dot(p[t], 1 - eta * g[t] + (eta * g[t]) ** 2 / 2) - 1, by=exp_quadratic)
            .eq(-eta * dot(g[t], p[t]) + eta**2 / 2 * moment[t])
        )
    for i in each(n):
        calc(p[T, i]).le(total(p[T])).eq(1)
        for t in each(T):
            have(log(p[t + 1, i]) == log(p[t, i] * exp(-eta * g[t, i]) / Z[t]))
        (
            calc(total(T, lambda t: eta * (dot(g[t], p[t]) - g[t, i]) - eta**2 / 2 * moment[t]))
            .le(total(T, lambda t: log(p[t + 1, i]) - log(p[t, i])))
            .eq(log(p[T, i]) - log(p[0, i]))
            .le(-log(p[0, i]))
            .eq(log(n))
        )
    regret = vector(n, lambda i: total(T, lambda t: dot(g[t], p[t]) - g[t, i]))
    calc(total(T, lambda t: dot(g[t], p[t] - q))).eq(dot(q, regret)).le(log(n) / eta + eta / 2 * total(moment))
