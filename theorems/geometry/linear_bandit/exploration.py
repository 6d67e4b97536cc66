"""Exponential weights for linear bandits, mixed with a law that explores every direction.

The argument is the same for every exponential family. It needs one inequality about the log-partition function ψ, and
a bound on its conjugate. `finite` supplies these for a finite set of actions, and `body` for a convex body.
"""

from regretless.language import *
from regretless.theorems.foundations.analysis.estimates import Map
from regretless.theorems.geometry.linear_bandit import entropic_runs as runs
from regretless.theorems.geometry.linear_bandit.estimator import LinearBandit, covariance
from regretless.theorems.geometry.linear_bandit.matrices import dual_norm, scaled, undo
from regretless.theorems.sources import bubeck


def outer_product(u: Expr) -> Expr:
    return notation("{0}{0}ᵀ", vector(u.shape[0], lambda i: u[i] * u), u)


def second_moment(weight: Expr, b: Expr) -> Expr:
    """Of the law that gives the point b_j this weight."""
    return total(weight.shape[0], lambda j: weight[j] * outer_product(b[j]))


def mixture(weight: Expr, b: Expr) -> Expr:
    return total(weight.shape[0], lambda j: weight[j] * b[j])


class Exploration:
    """The estimate is g_t = Q_t⁻¹a_t⟨ℓ_t, a_t⟩, where Q_t is the second moment of a_t. With probability γ = ηn the
    player draws one of the points b from the law π, whose second moment is M. The parameter θ is −η times the estimates
    so far.
    """

    def __init__(self, game: LinearBandit, eta: Expr, weight: Expr, b: Expr) -> None:
        n, T, a = game.n, game.T, game.a
        self.game, self.eta, self.gamma, self.weight, self.b = game, eta, notation("γ", eta * n), weight, b
        self.M, self.M_inv = M, M_inv = notation("M", second_moment(weight, b)), real("M_inv", n, n)
        self.Q, self.Q_inv, self.g = Q, Q_inv, g = known("Q", T, n, n), known("Q_inv", T, n, n), revealed("g", T, n)
        self.theta = theta = known("theta", T + 1, n)
        moments = every(T, lambda t: Q[t] == covariance(t, a[t]))
        inverts = every(T, lambda t: (Q_inv[t] @ Q[t] == eye(n)) & (Q[t] @ Q_inv[t] == eye(n)))
        given(M @ M_inv == eye(n))
        given(notation("{0} is the second moment of {1}, with the inverse {2}", moments & inverts, Q, a, Q_inv))
        given(every(T, lambda t: g[t] == dot(game.loss[t], a[t]) * (Q_inv[t] @ a[t])))
        given(theta[0] == 0, every(T, lambda t: theta[t + 1] == theta[t] - eta * g[t]))
        self.variables = {"a": a, "theta": theta, "Q": Q, "Q_inv": Q_inv, "g": g}

    def is_explored(self, u: Expr) -> Expr:
        return dot(u, self.M_inv @ u) <= self.game.n

    def mixes(self, t: Expr, mean: Expr, S: Expr) -> Expr:
        """When it does not explore in round t, it plays a point with this mean and second moment."""
        gamma, first = self.gamma, E_t(t, self.game.a[t])
        return (first == (1 - gamma) * mean + gamma * mixture(self.weight, self.b)) & (
            self.Q[t] == (1 - gamma) * S + gamma * self.M
        )


def grows_slowly(psi: Map, mean: Map, S: Map, theta: Expr, v: Expr) -> Expr:
    """ψ is at most its expansion to second order, with the second moment S in place of half the covariance."""
    return psi(theta - v) - psi(theta) <= -dot(v, mean(theta)) + dot(v, S(theta) @ v)


class AnyFamily(LinearBandit):
    """The player's own law may have any mean and any second moment S, as functions of θ."""

    def __init__(self) -> None:
        super().__init__()
        n, T, k, a = self.n, self.T, size("k"), self.a
        self.plays = plays = Exploration(self, positive("eta"), simplex("pi", k), real("b", k, n))
        self.mean, self.S = mean, S = (
            unknown_function("mean", on=n, sizes=(n,)),
            unknown_function("S", on=n, sizes=(n, n)),
        )
        given(plays.gamma <= 1, every(T, lambda t: plays.mixes(t, mean(plays.theta[t]), S(plays.theta[t]))))
        given(every(T, lambda t: plays.is_explored(a[t]) & (abs(dot(self.loss[t], a[t])) <= 1)))
        self.semidefinite = given(for_all(lambda u, h: dot(h, S(u) @ h) >= 0, n))


@theorem("linear_bandit.entropic_regret.form", source=bubeck(4))
def form_of_moment(n: Size, k: Natural, v: Vector) -> None:
    """A second moment, as a quadratic form."""
    weight, b = real("weight", k), real("b", k, n)
    show(dot(v, second_moment(weight, b) @ v) == total(k, lambda j: weight[j] * dot(v, b[j]) ** 2))


@theorem("linear_bandit.entropic_regret.explores", source=bubeck(4), instances=runs.exploring)
def explores(n: Size, k: Size, v: Vector, u: Vector) -> None:
    """A point u that is short in the norm of M⁻¹ has no large product with a vector that is short in that of M."""
    weight, b, M_inv = simplex("pi", k), real("b", k, n), real("M_inv", n, n)
    M = second_moment(weight, b)
    given(M @ M_inv == eye(n), dot(u, M_inv @ u) <= n)
    show(dot(v, M @ v) >= 0, dot(v, u) ** 2 <= n * dot(v, M @ v), (n * dot(v, M @ v) <= 1) >> (dot(v, u) >= -1))
    for h in arbitrary("h", n):
        have(dot(h, M @ h) >= 0, by=form_of_moment(v=h, weight=weight))
    have(psd(M))
    short, long = dot(u, M_inv @ u), dot(v, M @ v)
    have(long >= 0, by=form_of_moment(weight=weight))
    have(
        (short >= 0) & (abs(dot(v, u)) <= sqrt(short) * sqrt(long)),
        only([dual_norm(n, u, h, A=M, B=M_inv) for h in (v, -v)]),
    )
    calc(dot(v, u) ** 2).le(short * long, only()).le(n * long, only())
    have((n * long <= 1) >> (dot(v, u) >= -1), only())


@theorem("linear_bandit.entropic_regret.bounded", source=bubeck(4))
def small_step(n: Size, eta: Positive, form: NonNegative, seen: Real, played: Real) -> None:
    """With γ = ηn of exploration, a step is short. Here `form` is gᵀMg, and `played` is ⟨g, a⟩."""
    given(abs(seen) <= 1, eta * n * form <= seen * played, played**2 <= n * form)
    show(eta**2 * n * form <= 1)
    have(eta * n * form <= abs(played))
    have(eta * played**2 <= abs(played))
    calc(eta * (eta * n * form)).le(eta * abs(played)).le(1)


@theorem("linear_bandit.entropic_regret.square", source=bubeck(4), instances=runs.finite)
def square_of_estimate(game: AnyFamily) -> None:
    """The square of the estimate in the norm of Q_t has two parts. That of the exploration keeps the step small."""
    plays, n, t = game.plays, game.n, index("t", game.T)
    a, g, Q, gamma, S = game.a[t], plays.g[t], plays.Q[t], plays.gamma, game.S(plays.theta[t])
    seen, w, square, form = dot(game.loss[t], a), plays.Q_inv[t] @ a, dot(g, Q @ g), dot(g, plays.M @ g)
    show((1 - gamma) * dot(g, S @ g) <= dot(w, a), plays.eta**2 * n * form <= 1)
    have((Q == (1 - gamma) * S + gamma * plays.M) & (g == seen * w) & (abs(seen) <= 1) & plays.is_explored(a))
    for v in (g, w):
        own, explored = dot(v, S @ v), dot(v, plays.M @ v)
        have(dot(v, Q @ v) == (1 - gamma) * own + gamma * explored, by=mixed_form(n, gamma, v, Q=Q, S=S, M=plays.M))
        have((1 - gamma) * own >= 0, only(game.semidefinite(plays.theta[t], v)))
        have(gamma * explored >= 0, by=explores(v=v, u=a))
    have(Q @ w == a, by=undo(A=Q, B=plays.Q_inv[t], v=a))
    calc(dot(w, Q @ w)).eq(dot(w, a))
    calc(square).eq(seen**2 * dot(w, Q @ w), by=scaled(c=seen, g=g, w=w, B=Q)).eq(seen**2 * dot(w, a), only())
    have(dot(g, a) == seen * dot(w, a))
    have(dot(w, a) >= 0, only())
    have(square <= dot(w, a), only())
    have(gamma * form <= seen * dot(g, a), only())
    have((form >= 0) & (dot(g, a) ** 2 <= n * form), by=explores(v=g, u=a))
    have(plays.eta**2 * n * form <= 1, only(small_step(n, plays.eta, form, seen, dot(g, a))))


@theorem("linear_bandit.entropic_regret.mixed", source=bubeck(4))
def mixed_form(n: Size, gamma: Real, v: Vector, Q: Square, S: Square, M: Square) -> None:
    """A quadratic form is linear in its matrix."""
    given(Q == (1 - gamma) * S + gamma * M)
    show(dot(v, Q @ v) == (1 - gamma) * dot(v, S @ v) + gamma * dot(v, M @ v))


@theorem("linear_bandit.entropic_regret.estimate", source=bubeck(4), instances=runs.finite)
def estimate(game: AnyFamily) -> None:
    """The estimate is unbiased, and aᵀQ⁻¹a has the mean n."""
    Q, g, n, t = game.plays.Q, game.plays.g, game.n, index("t", game.T)
    loss, a, Q_inv = game.loss[t], game.a[t], game.plays.Q_inv[t]
    seen, w = dot(loss, a), Q_inv @ a
    show(E_t(t, g[t]) == loss, E_t(t, dot(w, a)) == n)
    for j in each(n):
        calc(E_t(t, a[j] * seen)).eq(dot(covariance(t, a)[j], loss)).eq(dot(Q[t, j], loss))
    for i in each(n):
        (
            calc(E_t(t, g[t, i]))
            .eq(E_t(t, seen * w[i]))
            .eq(dot(Q_inv[i], E_t(t, a * seen)))
            .eq(dot(Q_inv[i], Q[t] @ loss))
            .eq(loss[i], by=undo(A=Q_inv, B=Q[t], v=loss))
        )
        calc(E_t(t, a[i] * w[i])).eq(total(n, lambda j: Q_inv[i, j] * covariance(t, a)[j, i])).eq(
            (Q_inv @ Q[t])[i, i]
        ).eq(1)
    calc(E_t(t, dot(w, a))).eq(total(n, lambda i: E_t(t, a[i] * w[i]))).eq(n)


@theorem("linear_bandit.entropic_regret.potential", source=bubeck(4), instances=runs.finite)
def potential(game: AnyFamily, z: Vector, B: NonNegative) -> None:
    """If ψ grows slowly on short steps, and its conjugate at z is within B of its least value, then the regret against
    z is at most B/η + 3ηnT.
    """
    plays, n, T, loss, a, Psi = game.plays, game.n, game.T, game.loss, game.a, unknown_function("psi", on=game.n)
    eta, gamma, g, theta, centre = plays.eta, plays.gamma, plays.g, plays.theta, mixture(plays.weight, plays.b)
    given(every(T, lambda t: (dot(loss[t], z) >= -1) & (dot(loss[t], centre) <= 1)))
    slow = given(for_all(lambda u, v: (n * dot(v, plays.M @ v) <= 1) >> grows_slowly(Psi, game.mean, game.S, u, v), n))
    conjugate = given(for_all(lambda u: Psi(u) - Psi(zeros(n)) >= dot(u, z) - B, n))
    show(game.regret(z) <= B / eta + 3 * eta * n * T)
    psi, mean = vector(T + 1, lambda t: Psi(theta[t])), vector(T, lambda t: game.mean(theta[t]))

    def excess(t: Expr) -> Expr:
        return (1 - gamma) * dot(g[t], mean[t] - z) - eta * dot(plays.Q_inv[t] @ a[t], a[t])

    def fall(t: Expr) -> Expr:
        return psi[t] - psi[t + 1] - eta * dot(g[t], z)

    for t in each(T):
        own, leverage, ahead = (
            dot(g[t], game.S(theta[t]) @ g[t]),
            dot(plays.Q_inv[t] @ a[t], a[t]),
            dot(loss[t], mean[t] - z),
        )
        have(((1 - gamma) * own <= leverage) & (eta**2 * n * dot(g[t], plays.M @ g[t]) <= 1), only(square_of_estimate))
        have(psi[t + 1] == Psi(theta[t] - eta * g[t]))
        have(eta * dot(g[t], mean[t] - z) <= fall(t) + eta**2 * own, only(slow(theta[t], eta * g[t])))
        have((E_t(t, g[t]) == loss[t]) & (E_t(t, leverage) == n), by=estimate)
        have(dot(E_t(t, g[t]), mean[t] - z) == ahead)
        calc(E_t(t, excess(t))).eq((1 - gamma) * dot(E_t(t, g[t]), mean[t] - z) - eta * E_t(t, leverage)).eq(
            (1 - gamma) * ahead - eta * n, only()
        )
        have(dot(loss[t], centre - z) <= 2)
        (
            calc(E_t(t, dot(loss[t], a[t] - z)))
            .eq(dot(loss[t], E_t(t, a[t]) - z))
            .eq((1 - gamma) * ahead + gamma * dot(loss[t], centre - z))
            .le(E_t(t, excess(t)) + 3 * eta * n, only())
        )
        (
            calc(E(dot(loss[t], a[t] - z)))
            .eq(E(E_t(t, dot(loss[t], a[t] - z))))
            .le(E(E_t(t, excess(t)) + 3 * eta * n))
            .eq(E(excess(t)) + 3 * eta * n, only())
        )
    by_induction(T, lambda t: total(t, fall) == psi[0] - psi[t] + dot(theta[t], z))
    calc(total(T, fall)).eq(psi[0] - psi[T] + dot(theta[T], z)).le(B, only(conjugate(theta[T])))
    calc(eta * total(T, excess)).le((1 - gamma) * total(T, fall)).le(B, only())
    (
        calc(game.regret(z))
        .eq(total(T, lambda t: E(dot(loss[t], a[t] - z))))
        .le(total(T, lambda t: E(excess(t)) + 3 * eta * n))
        .eq(E(total(T, excess)) + 3 * eta * n * T)
        .le(B / eta + 3 * eta * n * T)
    )


@theorem("linear_bandit.entropic_regret.round", source=bubeck(4))
def one_round(eta: Positive, gamma: Real, ahead: Real, fall: Real, own: Real, leverage: Real) -> None:
    """The player follows its own law for a share 1 − γ of the time."""
    given(gamma <= 1, eta * ahead <= fall + eta**2 * own, (1 - gamma) * own <= leverage)
    show(eta * ((1 - gamma) * ahead - eta * leverage) <= (1 - gamma) * fall)


@theorem("linear_bandit.entropic_regret.mean", source=bubeck(4))
def mean_loss(n: Size, k: Size, loss: Vector) -> None:
    """A mixture of points of loss at most 1 has loss at most 1."""
    weight, b = simplex("pi", k), real("b", k, n)
    given(b @ loss <= 1)
    show(dot(loss, mixture(weight, b)) <= 1)
    calc(dot(loss, mixture(weight, b))).eq(dot(weight, b @ loss)).le(1)


@theorem("linear_bandit.entropic_regret.weights", source=bubeck(4))
def second_order(n: Size, k: Natural, v: Vector) -> None:
    """The mean of an exponential with a small exponent, to second order, for any weights."""
    weight, b = nonnegative("weight", k), real("b", k, n)
    given(every(k, lambda j: (weight[j] > 0) >> (dot(v, b[j]) >= -1)))
    expansion = total(weight) - dot(v, mixture(weight, b)) + dot(v, second_moment(weight, b) @ v)
    show(total(k, lambda j: weight[j] * exp(-dot(v, b[j]))) <= expansion)
    for u in whenever(lambda u: u >= -1):
        quadratic = have(exp(-u) <= 1 - u + u**2)
    for j in each(k, name="j"):
        u = dot(v, b[j])
        have(weight[j] >= 0)
        with assuming(weight[j] > 0):
            have(u >= -1)
            have(weight[j] * exp(-u) <= weight[j] * (1 - u + u**2), only(quadratic(u)))
        have(weight[j] * exp(-u) <= weight[j] * (1 - u + u**2))
    calc(total(k, lambda j: weight[j] * exp(-dot(v, b[j])))).le(
        total(k, lambda j: weight[j] * (1 - dot(v, b[j]) + dot(v, b[j]) ** 2))
    ).eq(expansion, by=form_of_moment)
