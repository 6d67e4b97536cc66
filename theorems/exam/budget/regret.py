"""The pseudo-regret of the uncapped and the capped strategy."""

from regretless.language import *
from regretless.theorems.exam.budget import runs
from regretless.theorems.exam.budget.coins import overflow
from regretless.theorems.exam.budget.model import Capped, Losses, Uncapped, Weights, is_exponential_weights
from regretless.theorems.foundations.basics import extrema
from regretless.theorems.robustness.experts import hedge_second_order, is_hedge
from regretless.theorems.sources import stoltz


@theorem("budget.unbiased", source=stoltz(2), instances=runs.ESTIMATES)
def unbiased(game: Losses) -> None:
    """The estimated loss is unbiased, with a second moment of at most 1/ε."""
    t, j, epsilon = index("t", game.T), index("j", game.N), game.epsilon
    loss, estimate = game.loss[t, j], game.estimate[t, j]
    show(E_t(t, estimate) == loss, E_t(t, estimate**2) == loss**2 / epsilon, loss**2 / epsilon <= 1 / epsilon)
    calc(E_t(t, estimate**2)).eq(E_t(t, loss**2 * game.Z[t] / epsilon**2)).eq(loss**2 / epsilon)


class ExponentialWeights:
    """The weights q on any losses u."""

    def __init__(self) -> None:
        self.N, self.T, self.eta = N, T, eta = size("N"), size("T"), positive("eta")
        self.u, self.q = real("u", T, N), real("q", T + 1, N)
        given(is_exponential_weights(self.q, self.u, eta))


@theorem("budget.second_order.weights", source=stoltz(2), instances=runs.WEIGHTS)
def weights_are_hedge(weights: ExponentialWeights) -> None:
    """The exponential weights are distributions, and follow Hedge's recursion."""
    T, eta, u, q = weights.T, weights.eta, weights.u, weights.q
    show(every(T + 1, lambda t: in_simplex(q[t])), is_hedge(q, u, eta))
    w = vector(T + 1, lambda t: notation("w_{0}", exp(-eta * total(t, u)), t))
    for t in each(T + 1):
        have(total(w[t]) > 0)
        have(in_simplex(q[t]))
    for t in each(T):
        have(q[t] * exp(-eta * u[t]) == w[t + 1] / total(w[t]))
        have(total(q[t] * exp(-eta * u[t])) == total(w[t + 1]) / total(w[t]))
        have(q[t + 1] == q[t] * exp(-eta * u[t]) / total(q[t] * exp(-eta * u[t])))


@theorem("budget.second_order", source=stoltz(2), instances=runs.SECOND_ORDER)
def second_order(weights: ExponentialWeights) -> None:
    """The regret of exponential weights on nonnegative losses of any size, in terms of their second moments."""
    N, T, eta, u, q = weights.N, weights.T, weights.eta, weights.u, weights.q
    given(u >= 0)
    lost, totals = total(T, lambda t: dot(q[t], u[t])), total(u)
    bound = log(N) / eta + eta / 2 * total(T, lambda t: dot(q[t], u[t] ** 2))
    show(lost - smallest(totals) <= bound)
    have(is_hedge(q, u, eta), by=weights_are_hedge)
    for k in obtain(lambda k: totals[k] == smallest(totals), extrema(a=totals), below=N):
        (
            calc(lost - smallest(totals))
            .eq(total(T, lambda t: dot(u[t], q[t] - vertex(N, k))))
            .le(bound, by=hedge_second_order(g=u, p=q, q=vertex(N, k)))
        )


@theorem("budget.estimated_regret", source=stoltz(2), instances=runs.UNCAPPED)
def estimated_regret(game: Weights) -> None:
    """On every path, the regret of p̃ on the estimates is bounded through the number of coins that are 1."""
    N, T, Z, epsilon, eta, j = game.N, game.T, game.Z, game.epsilon, game.eta, index("j", game.N)
    q, u, r = game.p_tilde, game.estimate, game.excess(j)
    show(between(-1, r, 1), total(r * Z / epsilon) <= log(N) / eta + eta * game.S / (2 * epsilon**2))
    have(every(T + 1, lambda t: in_simplex(q[t])), by=weights_are_hedge(u=u, q=q))
    for t in each(T):
        have(between(0, dot(q[t], game.loss[t]), 1))
        have(u[t] ** 2 <= Z[t] / epsilon**2)
        have(dot(q[t], u[t] ** 2) <= Z[t] / epsilon**2)
    (
        calc(total(r * Z / epsilon))
        .le(total(T, lambda t: dot(q[t], u[t])) - smallest(total(u)))
        .le(log(N) / eta + eta / 2 * total(T, lambda t: dot(q[t], u[t] ** 2)), by=second_order(u=u, q=q))
        .le(log(N) / eta + eta * game.S / (2 * epsilon**2))
    )


@theorem("budget.estimated_regret.mean", source=stoltz(2), instances=runs.UNCAPPED)
def mean_excess(game: Weights) -> None:
    """The mean regret of p̃ on the true losses, whatever is actually played."""
    N, T, Z, epsilon, eta, r = game.N, game.T, game.Z, game.epsilon, game.eta, game.excess(index("j", game.N))
    show(E(total(r)) <= log(N) / eta + eta * T / (2 * epsilon))
    for t in each(T):
        have(E(r[t]) == E(r[t] * Z[t] / epsilon))
    have(E(game.S) == T * epsilon)
    (
        calc(E(total(r)))
        .eq(E(total(r * Z / epsilon)))
        .le(E(log(N) / eta + eta * game.S / (2 * epsilon**2)), by=estimated_regret)
        .eq(log(N) / eta + eta * T / (2 * epsilon))
    )


@theorem("budget.pseudo_regret", source=stoltz(2), instances=runs.UNCAPPED)
def pseudo_regret(game: Uncapped) -> None:
    """The uncapped strategy against any opponent, compared with any action j."""
    N, T, eta, loss, j = game.N, game.T, game.eta, game.loss, index("j", game.N)
    bound = log(N) / eta + eta * T / (2 * game.epsilon)
    show(E(game.regret_to(j)) <= bound)
    for t in each(T):
        have(E_t(t, game.suffered[t]) == dot(game.p[t], loss[t]), by=game.action_law(t))
        have(E(game.suffered[t]) == E(dot(game.p[t], loss[t])))
    calc(E(game.regret_to(j))).eq(E(total(game.excess(j)))).le(bound, by=mean_excess)


@theorem("budget.pseudo_regret.tuned", source=stoltz(2), instances=runs.TUNED)
def pseudo_regret_tuned(game: Uncapped) -> None:
    """The uncapped strategy at its best step."""
    N, T, epsilon, eta, regret = game.N, game.T, game.epsilon, game.eta, E(game.regret_to(index("j", game.N)))
    given(eta == sqrt(2 * epsilon * log(N) / T))
    show(regret <= sqrt(2 * T * log(N) / epsilon))
    calc(regret).le(log(N) / eta + eta * T / (2 * epsilon), by=pseudo_regret).eq(sqrt(2 * T * log(N) / epsilon))


@theorem("budget.coupling", source=stoltz(2), instances=runs.CAPPED)
def coupling(game: Capped) -> None:
    """The capped strategy keeps to its budget, and plays p̃ throughout unless the coins overflow."""
    T, m, S, eta, p, q = game.T, game.m, game.S, game.eta, game.p, game.p_tilde
    show(total(game.query) <= m, (S <= m) >> (p == q), game.price_of_cap <= T * indicator(S > m))
    by_induction(T, lambda t: total(t, game.query) == minimum(game.heads(t), m))
    with assuming(S <= m):
        for t in each(T):
            have(total(t + 1, T, game.Z) >= 0)
            calc(game.heads(t) + game.Z[t]).eq(game.heads(t + 1)).eq(S - total(t + 1, T, game.Z)).le(S)
            have(game.query[t] == game.Z[t])
        for t in each(T + 1):
            have(total(t, game.observed) == total(t, game.estimate))
            have(exp(-eta * total(t, game.observed)) == exp(-eta * total(t, game.estimate)))
            have(total(exp(-eta * total(t, game.observed))) == total(exp(-eta * total(t, game.estimate))))
            have(p[t] == q[t])
        have(game.price_of_cap == 0)
    have(every(T + 1, lambda t: in_simplex(p[t])), by=weights_are_hedge(u=game.observed, q=p))
    have(every(T + 1, lambda t: in_simplex(q[t])), by=weights_are_hedge(u=game.estimate, q=q))
    for t in each(T):
        calc(dot(p[t] - q[t], game.loss[t])).le(total(p[t])).eq(1)
    have(game.price_of_cap <= T)


@theorem("budget.capped_regret", source=stoltz(2), instances=runs.CAPPED, notes=("The exam takes m ≤ T for granted.",))
def capped_regret(game: Capped) -> None:
    """With at most m queries, the pseudo-regret is of order T √(log N / m) against any opponent."""
    N, T, m, S, eta, loss, j = game.N, game.T, game.m, game.S, game.eta, game.loss, index("j", game.N)
    regret, excess, main = E(game.regret_to(j)), E(total(game.excess(j))), 2 * T * sqrt(log(N) / m)
    show(total(game.query) <= m, regret <= main + 2 * T / m, main + 2 * T / m <= main + 4 * T / m)
    have(total(game.query) <= m, by=coupling)
    for t in each(T):
        have(E_t(t, game.suffered[t]) == dot(game.p[t], loss[t]), by=game.action_law(t))
        have(E(game.suffered[t]) == E(dot(game.p[t], loss[t])))
    calc(excess).le(log(N) / eta + eta * T / (2 * game.epsilon), by=mean_excess).eq(main)
    calc(Pr(S > m)).le(Pr(S >= m)).le(2 / m, by=overflow)
    calc(E(game.price_of_cap)).le(E(T * indicator(S > m)), by=coupling).le(2 * T / m)
    calc(regret).eq(excess + E(game.price_of_cap)).le(main + 2 * T / m)


@theorem("budget.capped_regret.full", source=stoltz(2), instances=runs.FULL_BUDGET)
def full_budget(game: Capped) -> None:
    """A budget of T queries gives back the order of the regret under full information."""
    N, T, m, regret = game.N, game.T, game.m, E(game.regret_to(index("j", game.N)))
    given(m == T)
    show(regret <= 2 * sqrt(T * log(N)) + 4)
    calc(regret).le(2 * T * sqrt(log(N) / m) + 4 * T / m, by=capped_regret).eq(2 * sqrt(T * log(N)) + 4)
