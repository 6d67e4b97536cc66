"""Exp3-IX (Neu, Explore no more: improved high-probability regret bounds for non-stochastic bandits, 2015)."""

from regretless.language import *
from regretless.theorems.foundations.probability import exponential_tail, union_bound
from regretless.theorems.robustness.experts import hedge_second_order, hedge_weights, is_hedge


def exp3_ix(ctx, n, eta, table):
    """The reference algorithm, against an adversary that turns its table of losses by the last arm played."""

    def loss(t, arms):
        return [ctx.mpf(table[(i + t + sum(arms[-1:])) % len(table)]) for i in range(n)]

    def p(t, arms):
        if t == 0:
            return [ctx.one / n] * n
        weights, arm = p(t - 1, arms[:-1]), arms[-1]
        weights[arm] *= ctx.exp(-eta * loss(t - 1, arms[:-1])[arm] / (weights[arm] + eta / 2))
        return [weight / sum(weights) for weight in weights]

    return {"p": p, "loss": loss}


RUNS = Instances(run=exp3_ix, draw={"table": [[0, 1], [1, 1], [1, Fraction(1, 3), 0]]}, count=6)


class Exp3IX:
    """Hedge on estimates that are biased downwards by γ = η/2. The losses may depend on the arms played so far."""

    def __init__(self):
        self.n, self.T, self.eta = n, T, eta = size("n"), size("T"), positive("eta")
        self.p, self.loss = p, loss = known("p", T + 1, n), known("loss", T, n)
        self.arm = arm = draws(n, T, law=p)
        self.estimate = vector(T, lambda t: notation("ĝ_{0}", loss[t] * vertex(n, arm[t]) / (p[t] + eta / 2), t))
        given(between(0, loss, 1), is_hedge(p, self.estimate, eta))


@theorem("exp3ix.scalar")
def implicit_exploration(p: Positive, eta: Positive, u: UnitInterval):
    """The bias makes the exponential of an estimate no larger than one plus the unbiased estimate."""
    z = eta * u / p
    show(exp(eta * u / (p + eta / 2)) <= 1 + z)
    slope = increasing(lambda s: log(1 + s) - s / (1 + s / 2), 0, z)
    calc(eta * u / (p + eta / 2)).le(z / (1 + z / 2)).le(log(1 + z), by=slope)
    calc(exp(eta * u / (p + eta / 2))).le(exp(log(1 + z))).eq(1 + z)


@theorem("exp3ix.concentration", instances=RUNS)
def concentration(game: Exp3IX, a: Vector, x: Real):
    """Weighted sums of the estimates are seldom much above those of the losses."""
    T, eta, p, loss, g = game.T, game.eta, game.p, game.loss, game.estimate
    given(between(0, a, 1))
    X, v = vector(T, lambda t: eta * dot(a, g[t])), vector(T, lambda t: eta * dot(a, loss[t]))
    show(Pr(total(X - v) >= x) <= exp(-x), by=exponential_tail(X=X, v=v))
    have(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)), by=hedge_weights(g=g, p=p))
    for t in each(T):
        u = a * loss[t]
        (
            calc(E_t(t, exp(X[t])))
            .eq(dot(p[t], exp(eta * u / (p[t] + eta / 2))))
            .le(dot(p[t], 1 + eta * u / p[t]), by=lambda i: implicit_exploration(p=p[t, i], u=u[i]))
            .eq(1 + v[t])
            .le(exp(v[t]))
        )


@theorem("exp3ix.pathwise", instances=RUNS)
def pathwise(game: Exp3IX, j: Index):
    """On every path, the loss suffered is bounded by the estimates."""
    n, T, eta, p, loss, g, arm = game.n, game.T, game.eta, game.p, game.loss, game.estimate, game.arm
    mass, moments = total(T, lambda t: total(g[t])), total(T, lambda t: dot(p[t], g[t] ** 2))
    show(total(T, lambda t: loss[t, arm[t]] - g[t, j]) <= log(n) / eta + eta * mass)
    have(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)), by=hedge_weights(g=g, p=p))
    for t in each(T):
        have(loss[t, arm[t]] == dot(g[t], p[t]) + eta / 2 * total(g[t]))
        have(dot(p[t], g[t] ** 2) <= total(g[t]))
    (
        calc(total(T, lambda t: loss[t, arm[t]] - g[t, j]))
        .eq(total(T, lambda t: dot(g[t], p[t] - vertex(n, j))) + eta / 2 * mass)
        .le(log(n) / eta + eta / 2 * moments + eta / 2 * mass, by=hedge_second_order(g=g, p=p, q=vertex(n, j)))
        .le(log(n) / eta + eta * mass)
    )


@theorem("exp3ix.regret", headline=True, instances=RUNS)
def regret(game: Exp3IX, delta: Positive):
    """With probability 1 - δ, no arm beats the player by more than a bound of order √(nT log(n/δ)) at the best η."""
    n, T, eta, p, loss, g, arm = game.n, game.T, game.eta, game.p, game.loss, game.estimate, game.arm
    x = log((n + 1) / delta)
    regret = vector(n, lambda j: notation("R({0})", total(T, lambda t: loss[t, arm[t]] - loss[t, j]), j))
    bound = (log(n) + x) / eta + eta * n * T + x
    show(Pr(some(n, lambda j: regret[j] > bound)) <= delta)
    have(every(T + 1, lambda t: (p[t] > 0) & (total(p[t]) == 1)), by=hedge_weights(g=g, p=p))
    have(exp(-x) == delta / (n + 1))
    one = vector(n, lambda j: eta * total(T, lambda t: g[t, j] - loss[t, j]) >= x)
    whole = eta * total(T, lambda t: total(g[t] - loss[t])) >= x
    for j in each(n, name="j"):
        have(Pr(one[j]) <= delta / (n + 1), by=concentration(a=vertex(n, j), x=x))
    have(Pr(whole) <= delta / (n + 1), by=concentration(a=vector(n, lambda i: 1), x=x))
    have(total(T, lambda t: total(loss[t])) <= n * T)
    with assuming(~whole, ~some(one)):
        for j in each(n, name="j"):
            have(total(T, lambda t: g[t, j] - loss[t, j]) <= x / eta)
            have(regret[j] <= bound, by=pathwise(j=j))
    (
        calc(Pr(some(n, lambda j: regret[j] > bound)))
        .le(E(indicator(whole) + indicator(some(one))))
        .le(Pr(whole) + total(n, lambda j: Pr(one[j])), by=union_bound(A=one))
        .le(delta / (n + 1) + n * delta / (n + 1))
        .eq(delta)
    )
