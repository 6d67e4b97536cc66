"""No forecaster with m queries has a regret of smaller order than T/√m."""

from regretless.language import *
from regretless.theorems.exam.budget import lower_bound_runs as runs
from regretless.theorems.foundations.basics import at_most_largest
from regretless.theorems.foundations.probability import two_point
from regretless.theorems.sources import stoltz


class Sequences:
    """A forecaster with at most m queries, on the sequences in which action 0 loses exactly when the others do not.

    A sequence is a path of bits, and ξ_t = 1 says that action 0 is right. Her memory H_t has any number n of states.
    It decides her action and whether she asks, and is updated from what she sees: 0 without a query, else 1 + the
    bit. She tosses all her coins at the start, and their outcome r, one of k, decides her first state.
    """

    def __init__(self) -> None:
        self.N, self.T, self.m = N, T, m = size("N", 2), size("T"), size("m")
        self.k, self.n = k, n = size("k"), size("n")
        self.bit = bit = draws(2, T, law=self.biased(0))
        self.xi = vector(T, lambda t: notation("ξ_{0}", 2 * bit[t] - 1, t))
        self.act, self.ask, self.learn = integer("act", T, n), integer("ask", T, n), integer("learn", T, n, 3)
        self.memory = H = known("H", T + 1, k, sort=INT)
        given((self.act >= 0) & (self.act < N), between(0, self.ask, 1), (H >= 0) & (H < n))
        given(every(T, lambda t: every(k, lambda r: H[t + 1, r] == self.next_state(t, H[t, r], bit[t]))))
        given(every(k, lambda r: total(self.queries(r)) <= m))
        self.g = notation("g", 1 / (2 * sqrt(m)))

    def loss(self, t: Expr, j: Value) -> Expr:
        return notation("ℓ_{0}({1})", where(wrap(j) == 0, 1 - self.bit[t], self.bit[t]), t, j)

    def biased(self, mean: Value) -> Body:
        """The law under which the ξ_t are independent, with this mean."""
        return lambda t: notation("coin({0})", vector(2, lambda b: (1 + mean * (2 * b - 1)) / 2), mean)

    def next_state(self, t: Expr, state: Expr, bit: Expr) -> Expr:
        return self.learn[t, state, self.ask[t, state] * (1 + bit)]

    def queries(self, r: Expr) -> Expr:
        return vector(self.T, lambda t: notation("Q_{0}({1})", self.ask[t, self.memory[t, r]], t, r))

    def action(self, r: Expr, t: Expr) -> Expr:
        return notation("I_{0}({1})", self.act[t, self.memory[t, r]], t, r)

    def ratio(self, r: Expr, mean: Value, t: Value) -> Expr:
        """How much likelier what she has seen is when the ξ_t have this mean than when they are fair."""
        return notation("W_{0}({1}, {2})", product(t, 1 + mean * self.queries(r) * self.xi), t, r, mean)

    def excess(self, r: Expr, j: Value) -> Expr:
        return vector(self.T, lambda t: self.loss(t, self.action(r, t)) - self.loss(t, j))

    def regret_to(self, r: Expr, j: Value) -> Expr:
        return total(self.excess(r, j))

    def regret(self, r: Expr) -> Expr:
        return notation("R_{0}({1})", largest(self.N, lambda j: self.regret_to(r, j)), self.T, r)


@theorem("budget.lower_bound.change_of_measure", source=stoltz(2), instances=runs.FORECASTERS)
def change_of_measure(game: Sequences, mu: Real) -> None:
    """For any function of her memory, only the queried rounds count in the likelihood ratio."""
    T, n, r, t, f = game.T, game.n, index("r", game.k), index("t", game.T + 1), real("f", game.n)
    given(between(-1, mu, 1))
    H, W = vector(T + 1, lambda s: game.memory[s, r]), vector(T + 1, lambda s: game.ratio(r, mu, s))
    law = game.biased(mu)
    show(E(f[H[t]], under=law) == E(W[t] * f[H[t]]))

    def state_by_state(s: Expr, F: Expr) -> None:
        (
            calc(E(F[H[s]], under=law))
            .eq(total(n, lambda h: F[h] * Pr(H[s] == h, under=law)))
            .eq(total(n, lambda h: F[h] * E(W[s] * indicator(H[s] == h))))
            .eq(E(W[s] * F[H[s]]))
        )

    for s in induction(T, lambda s: every(n, lambda h: Pr(H[s] == h, under=law) == E(W[s] * indicator(H[s] == h)))):
        for x in each(n, name="x"):
            reaches = vector(n, lambda h: indicator(game.next_state(s, h, game.bit[s]) == x))
            chance, step = E_t(s, reaches, under=law), 1 + mu * game.queries(r)[s] * game.xi[s]
            have(indicator(H[s + 1] == x) == reaches[H[s]])
            have(chance[H[s]] == E_t(s, step * reaches[H[s]]))
            state_by_state(s, chance)
            (
                calc(Pr(H[s + 1] == x, under=law))
                .eq(E(reaches[H[s]], under=law))
                .eq(E(chance[H[s]], under=law))
                .eq(E(W[s] * chance[H[s]]))
                .eq(E(W[s] * E_t(s, step * reaches[H[s]])))
                .eq(E(W[s] * step * reaches[H[s]]))
                .eq(E(W[s + 1] * indicator(H[s + 1] == x)))
            )
    state_by_state(t, f)


@theorem("budget.lower_bound.ratios", source=stoltz(2), instances=runs.FORECASTERS)
def ratios(game: Sequences) -> None:
    """With m queries, her record cannot be unlikely under both of the biases ±g."""
    T, m, g, r, t = game.T, game.m, game.g, index("r", game.k), index("t", game.T + 1)
    A, B, Q = (
        vector(T + 1, lambda s: game.ratio(r, g, s)),
        vector(T + 1, lambda s: game.ratio(r, -g, s)),
        game.queries(r),
    )
    show(A[t] >= 0, B[t] >= 0, A[t] * B[t] >= Fraction(3, 4))
    have((g > 0) & (g <= 1) & (g**2 * m == Fraction(1, 4)))
    for s in each(T):
        have(between(0, Q[s], 1))
        have(between(-1, g * Q[s] * game.xi[s], 1))
        have((Q[s] * game.xi[s]) ** 2 == Q[s])
    by_induction(T, lambda s: (A[s] >= 0) & (B[s] >= 0))
    for s in induction(T, lambda s: A[s] * B[s] >= 1 - g**2 * total(s, Q)):
        have((total(s, Q) >= 0) & between(0, g**2 * Q[s], 1))
        (
            calc(A[s + 1] * B[s + 1])
            .eq(A[s] * B[s] * (1 - g**2 * (Q[s] * game.xi[s]) ** 2))
            .eq(A[s] * B[s] * (1 - g**2 * Q[s]))
            .ge((1 - g**2 * total(s, Q)) * (1 - g**2 * Q[s]))
            .ge(1 - g**2 * total(s + 1, Q))
        )
    calc(total(t, Q)).le(total(Q)).le(m)
    calc(A[t] * B[t]).ge(1 - g**2 * total(t, Q)).ge(1 - g**2 * m).eq(Fraction(3, 4))


def errors(game: Sequences, r: Expr, t: Expr) -> Expr:
    """The chances of a wrong action under the two biases, added."""
    action = game.action(r, t)
    return Pr(action != 0, under=game.biased(game.g)) + Pr(action == 0, under=game.biased(-game.g))


@theorem("budget.lower_bound.errors", source=stoltz(2), instances=runs.FORECASTERS)
def often_wrong(game: Sequences) -> None:
    """In every round she errs with probability at least 1/4, on average over the two biases."""
    g, r, t = game.g, index("r", game.k), index("t", game.T)
    A, B, w = game.ratio(r, g, t), game.ratio(r, -g, t), indicator(game.action(r, t) != 0)
    show(errors(game, r, t) >= Fraction(1, 2), (t == 0) >> (errors(game, r, t) == 1))
    have(between(0, g, 1))
    have(E(A) == 1, by=change_of_measure(mu=g, f=lambda h: 1))
    have(E(B) == 1, by=change_of_measure(mu=-g, f=lambda h: 1))
    reasons = [
        change_of_measure(mu=g, f=lambda h: indicator(game.act[t, h] != 0)),
        change_of_measure(mu=-g, f=lambda h: indicator(game.act[t, h] == 0)),
    ]
    have(errors(game, r, t) == E(A * w + B * (1 - w)), by=reasons)
    have((A >= 0) & (B >= 0) & (A * B >= Fraction(3, 4)), by=ratios)
    have(E(A * w + B * (1 - w)) >= Fraction(1, 2), by=two_point(A=A, B=B, w=w))
    with assuming(t == 0):
        have(E(A * w + B * (1 - w)) == 1)


def average(game: Sequences, value: Expr) -> Expr:
    """The mean over sequences, when the bias is g or -g with equal chances."""
    return (E(value, under=game.biased(game.g)) + E(value, under=game.biased(-game.g))) / 2


@theorem("budget.lower_bound.price", source=stoltz(2), instances=runs.FORECASTERS)
def price_of_errors(game: Sequences) -> None:
    """Action 0 is the better one under the bias g, and action 1 under -g. Each wrong action costs g on average."""
    T, g, r = game.T, game.g, index("r", game.k)
    plus, minus = game.biased(g), game.biased(-g)
    regrets = E(game.regret_to(r, 0), under=plus) + E(game.regret_to(r, 1), under=minus)
    show(regrets == g * total(T, lambda t: errors(game, r, t)))
    have(between(0, g, 1))
    for t in each(T):
        action = game.action(r, t)
        for j, law, wrong, sign in ((0, plus, action != 0, 1), (1, minus, action == 0, -1)):
            (
                calc(E(game.loss(t, action) - game.loss(t, j), under=law))
                .eq(E(sign * game.xi[t] * indicator(wrong), under=law))
                .eq(g * Pr(wrong, under=law))
            )
    for_each_round = total(T, lambda t: E(game.excess(r, 0)[t], under=plus) + E(game.excess(r, 1)[t], under=minus))
    calc(regrets).eq(for_each_round).eq(total(T, lambda t: g * errors(game, r, t)))


@theorem("budget.lower_bound.average", source=stoltz(2), instances=runs.FORECASTERS)
def average_regret(game: Sequences) -> None:
    """Whatever her coins were, her mean regret over the sequences is large."""
    T, g, r = game.T, game.g, index("r", game.k)
    plus, minus = game.biased(g), game.biased(-g)
    show(average(game, game.regret(r)) >= (T + 1) / (8 * sqrt(game.m)))
    have(between(0, g, 1))
    for t in each(T):
        have(errors(game, r, t) >= (1 + indicator(t == 0)) / 2, by=often_wrong)
    calc(total(T, lambda t: errors(game, r, t))).ge(total(T, lambda t: (1 + indicator(t == 0)) / 2)).eq((T + 1) / 2)
    for j, law in enumerate((plus, minus)):
        have(
            game.regret(r) >= game.regret_to(r, j), by=at_most_largest(x=lambda i: game.regret_to(r, i), n=game.N, j=j)
        )
        have(E(game.regret(r), under=law) >= E(game.regret_to(r, j), under=law))
    (
        calc(average(game, game.regret(r)))
        .ge(g / 2 * total(T, lambda t: errors(game, r, t)), by=price_of_errors)
        .ge(g * (T + 1) / 4)
    )


@theorem(
    "budget.lower_bound",
    source=stoltz(2),
    instances=runs.FORECASTERS,
    notes=("The exam takes for granted that there are at least two actions.",),
)
def lower_bound(game: Sequences) -> None:
    """Whatever a forecaster does with m queries, on some fixed sequence her mean regret is at least T/(8√m)."""
    k, rho, bound = game.k, simplex("rho", game.k), game.T / (8 * sqrt(game.m))
    regret = total(k, lambda r: rho[r] * game.regret(r))
    show(~surely(regret < bound))
    have(between(0, game.g, 1))
    (
        calc(average(game, regret))
        .eq(total(k, lambda r: rho[r] * average(game, game.regret(r))))
        .ge((game.T + 1) / (8 * sqrt(game.m)), by=lambda r: average_regret(r=r))
        .gt(bound)
    )
    for c in arbitrary("c"):
        with assuming(surely(regret < c)):
            have(average(game, regret) <= c)
    below_maximum = have(for_all(lambda c: surely(regret < c) >> (average(game, regret) <= c)))
    have(~surely(regret < bound), by=below_maximum(bound))
