"""A closed convex set can be approached exactly when Blackwell's condition holds."""

from regretless.language import *
from regretless.theorems.exam.blackwell import noise, runs
from regretless.theorems.exam.blackwell.model import (
    Game,
    Play,
    Strategy,
    noise_size,
    radius,
    rounds,
)
from regretless.theorems.exam.blackwell.strategy import rate_by_radius
from regretless.theorems.foundations.analysis.closeness import close_forms, entry_below_norm, is_close, length
from regretless.theorems.foundations.analysis.compactness import (
    closed_has_limits,
    cluster_point,
    clusters_at,
    has_its_limits,
    is_closed,
    obtain_close,
    simplex_is_closed,
)
from regretless.theorems.foundations.analysis.estimates import Number, is_near, obtain_small
from regretless.theorems.foundations.basics import jensen_sqrt, one_term, triangle
from regretless.theorems.robustness.convexity import is_nearest
from regretless.theorems.sources import stoltz


@theorem("blackwell.model.nearest", source=stoltz(3), instances=runs.POINTS)
def detour(d: Size) -> None:
    """The distance from a to a set is at most the length of a way to it through x."""
    a, x, y, c, C = real("a", d), real("x", d), real("y", d), real("c", d), region("C", d)
    nearest = given(is_nearest(y, a, C))
    given(C(c))
    show(norm(a - y) <= norm(a - x) + norm(x - c))
    have(norm_squared(a - y) <= norm_squared(a - c), by=nearest(c))
    calc(norm(a - y)).le(norm(a - c)).le(norm(a - x) + norm(x - c), by=triangle(a=a - x, b=x - c))


class Approach(Play):
    """The player draws her actions from Blackwell's strategy, and his condition holds."""

    def __init__(self) -> None:
        super().__init__()
        self.strategy = Strategy(self, self.J, known)
        self.strategy.condition()
        self.distance = self.distance_to(self.strategy.C)
        self.X = revealed("X", self.T, self.d)
        given(self.X == self.suffered - self.strategy.step)


@theorem("blackwell.convergence.path", source=stoltz(3), instances=runs.APPROACH)
def on_every_path(play: Approach) -> None:
    """The distance to the target is at most the strategy's own, plus the noise."""
    t, L, plan = rounds(play.T), play.L, play.strategy
    a, m, c = play.average(t), plan.m_bar[t], plan.c_bar[t]
    show(play.distance[t] <= 2 * L / sqrt(t) + noise_size(play.X, t))
    have(plan.distance(t) <= 2 * L / sqrt(t), by=rate_by_radius(J=play.J, p=plan.p, m_bar=plan.m_bar, c_bar=plan.c_bar))
    have(norm_squared(a - play.y[t]) >= 0)
    have(a - m == total(t, play.X) / t)
    have(norm_squared(a - m) == norm_squared(total(t, play.X) / t))
    have(plan.C(c), by=plan.nearest(t))
    have(play.distance[t] <= norm(a - m) + plan.distance(t), by=[play.nearest(t), detour(a=a, x=m, y=play.y[t], c=c)])


@theorem(
    "blackwell.convergence",
    source=stoltz(3),
    instances=runs.APPROACH,
    notes=("As transcribed, the target is 𝒢 and then 𝒞, and the simplices are ℐ[…] and 𝒥[…].",),
)
def convergence(play: Approach, delta: Positive) -> None:
    """Against any opponent, the average loss is within O(1/√T) of the target with probability 1 - δ."""
    given(delta < 1)
    T, rho = play.T, radius(play.L, play.d, play.T, delta)
    near, noisy = play.distance[T] <= 2 * play.L / sqrt(T) + rho, noise_size(play.X, T) > rho
    show(Pr(near) >= 1 - delta)
    have(near | noisy, by=on_every_path(t=T))
    have(Pr(noisy) <= delta, by=noise.is_small(X=play.X, theta=1, t=T))
    calc(1).le(E(indicator(near) + indicator(noisy))).le(Pr(near) + delta)


@theorem("blackwell.convergence.mean", source=stoltz(3), instances=runs.APPROACH)
def convergence_in_mean(play: Approach) -> None:
    """The mean distance to the target."""
    T, L, square = play.T, play.L, norm_squared(total(play.X) / play.T)
    show(E(play.distance[T]) <= 3 * L / sqrt(T))
    have(square >= 0)
    have(E(square) <= L**2 / T, by=noise.second_moment(X=play.X, theta=1))
    calc(E(noise_size(play.X, T))).le(sqrt(E(square)), by=jensen_sqrt(X=square)).le(sqrt(L**2 / T)).eq(L / sqrt(T))
    calc(E(play.distance[T])).le(E(2 * L / sqrt(T) + noise_size(play.X, T)), by=on_every_path(t=T)).le(3 * L / sqrt(T))


@theorem("blackwell.gap", source=stoltz(3), instances=runs.GAP_ALONE)
def gap(game: Game) -> None:
    """A q_0 with no answer in a closed set keeps all mean losses away from it, since the simplex is compact."""
    C, q = region("C", game.d), simplex("q0", game.M)
    given(is_closed(C, game.d), ~game.can_answer(q, C))
    N, d, goal = game.N, game.d, exists(lambda gamma: (gamma > 0) & game.is_far(q, C, gamma))
    show(goal)
    closed = have(has_its_limits(C, d), only(closed_has_limits(n=d, K=C)))
    columns = vector(d, lambda k: vector(N, lambda i: total(game.M, lambda j: q[j] * game.loss[i, j, k])))
    sizes = vector(d, lambda k: length(columns[k]))

    def comes_near(p: Expr, c: Expr, eps: Number) -> Expr:
        return C(c) & (norm(game.mixed(p, q) - c) < eps)

    def A(eps: Number, p: Expr) -> Expr:
        return in_simplex(p) & exists(lambda c: comes_near(p, c, eps), d)

    with assuming(~goal):
        for p in obtain(lambda p: clusters_at(A, p), only(cluster_point(n=N, A=A, R=1)), size=N):
            x = game.mixed(p, q)
            for eps in whenever(lambda eps: eps > 0):
                for u in obtain_close(A, p, eps):
                    have(exists(lambda u: in_simplex(u) & is_close(u, p, eps), N), only(taking(u)))
            have(in_simplex(p), only(simplex_is_closed(n=N)))
            for eps in whenever(lambda eps: eps > 0):
                rate = 1 + total(sizes)
                for delta in obtain_small(eps, rate):
                    for u in obtain_close(A, p, delta):
                        for c in obtain(lambda c: comes_near(u, c, delta), size=d):
                            y = game.mixed(u, q)
                            for k in each(d, name="k"):
                                for w in (u, p):
                                    have(game.mixed(w, q)[k] == dot(columns[k], w), only())
                                have(
                                    is_near(y[k], x[k], delta * sizes[k]),
                                    only(close_forms(a=columns[k], epsilon=delta)),
                                )
                                have(delta * sizes[k] <= delta * total(sizes), only(one_term(a=sizes, j=k)))
                                have(is_near(y[k] - c[k], 0, delta), only(entry_below_norm(u=y - c, i=k)))
                                have(is_near(c[k], x[k], eps), only())
                            have(exists(lambda c: C(c) & is_close(c, x, eps), d), only(taking(c)))
            have(C(x), only(closed(x)))
            have(False, only(since(~game.can_answer(q, C))(p)))


class Blocked(Play):
    """The opponent always draws from a q_0 that keeps all mean losses γ away from C."""

    def __init__(self) -> None:
        super().__init__()
        self.C, self.q0, self.gamma = region("C", self.d), simplex("q0", self.M), positive("gamma")
        self.far = given(self.is_far(self.q0, self.C, self.gamma))
        given(every(self.T, lambda t: self.q[t] == self.q0))
        self.distance = self.distance_to(self.C)
        self.X = revealed("X", self.T, self.d)
        given(self.X == self.suffered - self.means()[1])


@theorem("blackwell.necessity.averages", source=stoltz(3), instances=runs.GAP)
def average_is_far(game: Game, T: Size, gamma: Positive) -> None:
    """An average of the ℓ(p_t, q_0) is the loss of the average of the p_t, so it is γ away from C too."""
    C, q, p, c = region("C", game.d), simplex("q0", game.M), real("p", T, game.N), real("c", game.d)
    far = given(game.is_far(q, C, gamma))
    given(every(T, lambda t: in_simplex(p[t])), C(c))
    x, mean = total(T, lambda t: game.mixed(p[t], q)) / T, notation("p̄", total(p) / T)
    show(norm(x - c) >= gamma)
    calc(total(mean)).eq(total(T, lambda t: total(p[t])) / T).eq(1)
    have(in_simplex(mean))
    have(x == game.mixed(mean, q))
    have(norm_squared(x - c) == norm_squared(game.mixed(mean, q) - c))
    have(
        norm(game.mixed(mean, q) - c) >= gamma,
        by=have(for_all(lambda c: C(c) >> (norm(game.mixed(mean, q) - c) >= gamma), game.d), by=far(mean))(c),
    )


@theorem("blackwell.necessity.path", source=stoltz(3), instances=runs.BLOCKED)
def kept_away(play: Blocked) -> None:
    """Only the noise can bring the average loss nearer to C than γ."""
    t = rounds(play.T)
    a, y, x = play.average(t), play.y[t], total(t, lambda s: play.mixed(play.p[s], play.q0)) / t
    show(play.distance[t] >= play.gamma - noise_size(play.X, t))
    for s in each(t, name="s"):
        have(play.mixed(play.p[s], play.q[s]) == play.mixed(play.p[s], play.q0))
    have(norm_squared(a - y) >= 0)
    have(a - x == total(t, play.X) / t)
    calc(norm_squared(x - a)).eq(norm_squared(a - x)).eq(norm_squared(total(t, play.X) / t))
    have(norm(x - a) <= noise_size(play.X, t))
    have(play.C(y), by=play.nearest(t))
    (
        calc(play.gamma)
        .le(norm(x - y), by=average_is_far(T=t, p=lambda s: play.p[s], c=y))
        .le(norm(x - a) + norm(a - y), by=triangle(a=x - a, b=a - y))
        .le(noise_size(play.X, t) + play.distance[t])
    )


@theorem("blackwell.necessity", source=stoltz(3), instances=runs.BLOCKED)
def necessity(play: Blocked, delta: Positive) -> None:
    """If Blackwell's condition fails, the opponent keeps every strategy away from C with probability 1 - δ."""
    given(delta < 1)
    T, rho = play.T, radius(play.L, play.d, play.T, delta)
    far, noisy = play.distance[T] >= play.gamma - rho, noise_size(play.X, T) > rho
    show(Pr(far) >= 1 - delta)
    have(far | noisy, by=kept_away(t=T))
    have(Pr(noisy) <= delta, by=noise.is_small(X=play.X, theta=0, t=T))
    calc(1).le(E(indicator(far) + indicator(noisy))).le(Pr(far) + delta)
