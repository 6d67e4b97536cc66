"""Exponential weights on any finite set of actions. Each point is drawn from the exponential family itself."""

from regretless.language import *
from regretless.theorems.foundations.analysis.estimates import Map
from regretless.theorems.foundations.basics import am_gm_tuned, log_linear, one_term
from regretless.theorems.geometry.linear_bandit import entropic_runs as runs
from regretless.theorems.geometry.linear_bandit.estimator import LinearBandit
from regretless.theorems.geometry.linear_bandit.exploration import (
    Exploration,
    explores,
    form_of_moment,
    grows_slowly,
    mean_loss,
    mixture,
    potential,
    second_moment,
    second_order,
)
from regretless.theorems.sources import bubeck


def log_partition(b: Expr, theta: Expr) -> Expr:
    return notation("ψ({0})", log(total(exp(b @ theta))), theta)


def family(b: Expr, theta: Expr) -> Expr:
    return notation("P_{0}", exp(b @ theta) / total(exp(b @ theta)), theta)


@theorem("linear_bandit.entropic_regret.finite.family", source=bubeck(4))
def finite_family(n: Size, k: Size, theta: Vector, v: Vector) -> None:
    """P_θ is a law. ψ is at least each exponent, and at most its second-order expansion for a small step."""
    b, j = real("b", k, n), index("j", k)
    P, Z, ahead = family(b, theta), total(exp(b @ theta)), total(exp(b @ (theta - v)))
    growth = -dot(v, mixture(P, b)) + dot(v, second_moment(P, b) @ v)
    show(
        Z > 0,
        in_simplex(P),
        log_partition(b, theta) >= dot(theta, b[j]),
        (b @ v >= -1) >> (log_partition(b, theta - v) - log_partition(b, theta) <= growth),
    )
    for point in (theta, theta - v):
        calc(0).lt(exp(b @ point)[j]).le(total(exp(b @ point)), by=one_term(a=exp(b @ point)))
    calc(dot(theta, b[j])).eq(log(exp(b @ theta)[j])).le(log(Z))
    have(in_simplex(P))
    with assuming(b @ v >= -1):
        for i in each(k):
            have(exp(b @ (theta - v))[i] / Z == P[i] * exp(-dot(v, b[i])))
        (
            calc(log(ahead) - log(Z))
            .le(ahead / Z - 1, by=log_linear(ahead / Z))
            .eq(total(k, lambda i: P[i] * exp(-dot(v, b[i]))) - 1)
            .le(growth, by=second_order(weight=P))
        )


@theorem("linear_bandit.entropic_regret.finite.moments", source=bubeck(4))
def mixed_moments(n: Size, k: Size, gamma: Real) -> None:
    """The moments of a mixture of two laws."""
    b, law, own, weight = real("b", k, n), real("law", k), real("own", k), real("weight", k)
    given(law == (1 - gamma) * own + gamma * weight)
    show(
        *(
            moment(law, b) == (1 - gamma) * moment(own, b) + gamma * moment(weight, b)
            for moment in (mixture, second_moment)
        )
    )


class FiniteBandit(LinearBandit):
    """There are k actions b_j. Draw t picks one from (1 − γ)P_θ + γπ."""

    def __init__(self) -> None:
        self.n, self.T, self.k = n, T, k = size("n"), size("T"), size("k", 2)
        self.b, self.eta, self.law = b, eta, law = real("b", k, n), positive("eta"), known("law", T, k)
        drawn = draws(k, T, law=law)
        given(every(T, lambda t: in_simplex(law[t])))
        self.loss, self.a = known("loss", T, n), vector(T, lambda t: b[drawn[t]])
        self.plays = plays = Exploration(self, eta, simplex("pi", k), b)
        gamma = plays.gamma
        given(every(T, lambda t: law[t] == (1 - gamma) * family(b, plays.theta[t]) + gamma * plays.weight))
        given(every(k, lambda j: plays.is_explored(b[j])), every(T, lambda t: abs(b @ self.loss[t]) <= 1))


@theorem(
    "linear_bandit.entropic_regret.finite",
    source=bubeck(4),
    instances=runs.finite,
    notes=(
        "Such a π exists by the theorem of Kiefer and Wolfowitz, if the actions span the space.",
        "A convex body has a net of about Tⁿ points that loses O(1), which gives the order n√(T log T) again.",
    ),
)
def finite_regret(game: FiniteBandit) -> None:
    """Exponential weights on k actions, mixed with a law π that explores every direction."""
    n, T, k, b, eta, plays, j = game.n, game.T, game.k, game.b, game.eta, game.plays, index("j", game.k)
    given(n * log(k) <= 3 * T, eta == sqrt(log(k) / (3 * n * T)))
    show(game.regret(b[j]) <= 2 * sqrt(3 * n * T * log(k)))
    functions: dict[str, Map] = {
        "psi": lambda u: log_partition(b, u),
        "mean": lambda u: mixture(family(b, u), b),
        "S": lambda u: second_moment(family(b, u), b),
    }
    psi, mean, S = functions.values()
    have(plays.gamma <= 1, only())
    for u in arbitrary("u", n):
        have(psi(u) - psi(zeros(n)) >= dot(u, b[j]) - log(k), only(finite_family(theta=u, v=u)))
        for v in arbitrary("v", n):
            have(family(b, u) >= 0, only(finite_family(theta=u, v=u)))
            have(dot(v, S(u) @ v) >= 0, by=form_of_moment(v=v, weight=family(b, u)))
            with assuming(n * dot(v, plays.M @ v) <= 1):
                for i in each(k):
                    have(dot(v, b[i]) >= -1, by=explores(v=v, u=b[i]))
                have(b @ v >= -1)
                have(grows_slowly(psi, mean, S, u, v), only(finite_family(theta=u, v=v)))
    for t in each(T):
        theta, law = plays.theta[t], game.law[t]
        have((E_t(t, game.a[t]) == mixture(law, b)) & (plays.Q[t] == second_moment(law, b)))
        have(
            plays.mixes(t, mean(theta), S(theta)),
            by=mixed_moments(n, k, plays.gamma, law=law, own=family(b, theta), weight=plays.weight),
        )
        for i in each(k):
            have(abs((b @ game.loss[t])[i]) <= 1)
            have(between(-1, dot(game.loss[t], b[i]), 1), only())
        have(plays.is_explored(game.a[t]) & (abs(dot(game.loss[t], game.a[t])) <= 1))
        have(dot(game.loss[t], mixture(plays.weight, b)) <= 1, by=mean_loss(loss=game.loss[t]))
    (
        calc(game.regret(b[j]))
        .le(log(k) / eta + 3 * n * T * eta, by=potential(**plays.variables, **functions, z=b[j], B=log(k)))
        .eq(2 * sqrt(3 * n * T * log(k)), only(am_gm_tuned(log(k), 3 * n * T, eta)))
    )
