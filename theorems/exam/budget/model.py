"""The coins, the game and the two strategies.

There is one draw a round, with any law. It settles the coin Z_t, the action I_t and whatever the opponent tosses for
the next round, so the losses ℓ_t may depend on the past in any way and are known before draw t.
"""

from typing import Any

from regretless.language import *
from regretless.theorems.exam.budget import runs
from regretless.theorems.foundations.probability import finite_law


def is_exponential_weights(q: Expr, u: Expr, eta: Expr) -> Expr:
    """q_t is proportional to exp(-η (u_0 + ... + u_{t-1}))."""

    def weights(t: Expr) -> Expr:
        return exp(-eta * total(t, u))

    return every(q.shape[0], lambda t: q[t] == weights(t) / total(weights(t)))


class Coins:
    """Z_t is Bernoulli(ε) given the past, whatever else is drawn."""

    instances = runs.COINS

    def __init__(self) -> None:
        self.T, self.epsilon = T, epsilon = size("T"), real("epsilon")
        draws(size("w"), T)
        self.Z = Z = revealed("Z", T, sort=INT)
        given(between(0, Z, 1), every(T, lambda t: E_t(t, Z[t]) == epsilon))
        self.S = self.heads(T)

    def heads(self, t: Value) -> Expr:
        return notation("S_{0}", total(t, self.Z), t)

    def half_budget(self) -> Expr:
        """A budget m, of which the coins ask for half on average."""
        m = size("m")
        given(m <= self.T, self.epsilon == m / (2 * self.T))
        return m


class Losses(Coins):
    """The losses of N actions, and their estimates from the rounds whose coin is 1."""

    def __init__(self) -> None:
        super().__init__()
        self.N = size("N", 2)
        self.loss = known("loss", self.T, self.N)
        given(self.epsilon > 0, self.epsilon <= 1, between(0, self.loss, 1))
        self.estimate = vector(self.T, lambda t: notation("ℓ̂_{0}", self.loss[t] * self.Z[t] / self.epsilon, t))


class Weights(Losses):
    """The exponential weights p̃ on the estimates, whether or not they are played."""

    def __init__(self) -> None:
        super().__init__()
        self.eta, self.p_tilde = positive("eta"), known("p_tilde", self.T + 1, self.N)
        given(is_exponential_weights(self.p_tilde, self.estimate, self.eta))

    def excess(self, j: Expr) -> Expr:
        """In each round, how much more p̃ loses than action j."""
        return vector(
            self.T, lambda t: notation("r_{0}({1})", dot(self.p_tilde[t], self.loss[t]) - self.loss[t, j], t, j)
        )


class Forecaster(Weights):
    """A forecaster who draws her action I_t from a distribution p_t."""

    def plays(self, p: Expr) -> None:
        T, N = self.T, self.N
        self.p, self.action = p, revealed("I", T, sort=INT)
        given((self.action >= 0) & (self.action < N))
        given(every(T, lambda t: every(N, lambda i: E_t(t, indicator(self.action[t] == i)) == p[t, i])))
        self.suffered = vector(T, lambda t: self.loss[t, self.action[t]])

    def action_law(self, t: Expr) -> Any:
        """The reason that the loss suffered in round t has the mean ⟨p_t, ℓ_t⟩."""
        return finite_law(t=t, I=self.action[t], p=self.p[t], f=self.loss[t])

    def regret_to(self, j: Expr) -> Expr:
        return notation("R_{0}({1})", total(self.T, lambda t: self.suffered[t] - self.loss[t, j]), self.T, j)

    def regret(self) -> Expr:
        return notation("R_{0}", largest(self.N, self.regret_to), self.T)


class Uncapped(Forecaster):
    """Query whenever the coin is 1, and play p̃."""

    instances = runs.UNCAPPED

    def __init__(self) -> None:
        super().__init__()
        self.plays(self.p_tilde)


class Capped(Forecaster):
    """Query at the first m coins that are 1, and play the exponential weights on those rounds."""

    instances = runs.CAPPED

    def __init__(self) -> None:
        super().__init__()
        T, N, m = self.T, self.N, self.half_budget()
        self.m, p = m, known("p", T + 1, N)
        self.query = vector(T, lambda t: notation("Q_{0}", self.Z[t] * indicator(self.heads(t) < m), t))
        self.observed = vector(T, lambda t: self.loss[t] * self.query[t] / self.epsilon)
        given(self.eta == sqrt(m * log(N)) / T, is_exponential_weights(p, self.observed, self.eta))
        self.plays(p)
        self.price_of_cap = total(T, lambda t: dot(p[t] - self.p_tilde[t], self.loss[t]))
