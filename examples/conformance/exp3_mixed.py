"""Exp3 with uniform exploration (Auer, Cesa-Bianchi, Freund and Schapire, 2002). It is stated, and not proved."""

from regretless.language import *
from regretless.theorems.geometry.bandit.protocol import Bandit


def mixed_exp3(ctx, n, gamma, table):
    """For `regretless check`: the algorithm on every path. Draw 2t picks a row of losses, and draw 2t + 1 an arm."""

    def loss(t, draws):
        return [ctx.mpf(entry) for entry in table[draws[2 * t]]]

    def w(t, draws):
        if t == 0:
            return [ctx.one] * n
        weights, arm = w(t - 1, draws), draws[2 * t - 1]
        weights[arm] *= ctx.exp(gamma * (1 - loss(t - 1, draws)[arm]) / x(t - 1, draws)[arm] / n)
        return weights

    def x(t, draws):
        weights = w(t, draws)
        return [(1 - gamma) * weight / sum(weights) + gamma / n for weight in weights]

    def law(k, draws):
        return x(k // 2, draws) if k % 2 else [ctx.one / n] * n

    return {"m": n, "P": law, "loss": loss, "w": w, "x": x, "I": lambda t, draws, outcome: outcome}


DRAW = {"n": [2], "T": [1, 2], "gamma": [Fraction(1, 2), 1], "table": [[[0, 1], [1, Fraction(1, 3)]]]}


@theorem("exp3_mixed.regret", automatic=False, instances=Instances(mixed_exp3, DRAW, count=4))
def regret(game: Bandit, gamma: Positive):
    """The weights grow with the estimated rewards, and a share γ of the probability is spread evenly."""
    n, T, x = game.n, game.T, game.x
    w = known("w", T + 1, n, before=lambda t: 2 * t)
    reward = vector(T, lambda t: (1 - game.loss[t]) * vertex(n, game.arm[t]) / x[t])
    given(gamma <= 1, w[0] == 1, every(T, lambda t: w[t + 1] == w[t] * exp(gamma * reward[t] / n)))
    given(every(T, lambda t: x[t] == (1 - gamma) * w[t] / total(w[t]) + gamma / n))
    show(game.regret <= (e - 1) * gamma * T + n * log(n) / gamma)
