"""Mirror descent on the estimates, with the log-barrier and with the Tsallis entropy."""

from regretless.language import *
from regretless.theorems.foundations.basics import self_bounding_tuned, small_loss_step
from regretless.theorems.geometry.bandit import runs
from regretless.theorems.geometry.bandit.protocol import (
    Bandit,
    arm_reduction,
    log_barrier_moment,
    reduction,
    tsallis_moment,
)
from regretless.theorems.geometry.bregman import examples
from regretless.theorems.geometry.bregman.examples import LOG_BARRIER, TSALLIS, uniform_point
from regretless.theorems.geometry.md.local_norms import regret_on_simplex
from regretless.theorems.geometry.md.simplex import is_mirror_descent
from regretless.theorems.sources import bubeck


def shrunk_vertex(n: Expr, j: Expr, T: Expr) -> Expr:
    return notation("y_{0}", (1 - 1 / T) * vertex(n, j) + uniform_point(n) / T, j)


@theorem("bandit.log_barrier.comparator", source=bubeck(4))
def comparator(n: Size, T: Size, j: Index) -> None:
    """Moving a vertex 1/T of the way to the centre brings it within (n − 1) log T of the centre."""
    y = shrunk_vertex(n, j, T)
    show(y > 0, total(y) == 1, LOG_BARRIER.divergence(y, uniform_point(n)) <= (n - 1) * log(T))
    have((y > 0) & (total(y) == 1))
    for i in each(n):
        with assuming(i == j):
            have(n * y[i] >= 1)
        have(-log(n * y[i]) <= indicator(i != j) * log(T))
    (
        calc(LOG_BARRIER.divergence(y, uniform_point(n)))
        .eq(-total(log(n * y)), by=examples.log_barrier_range(y=y))
        .le(total(n, lambda i: indicator(i != j) * log(T)))
        .eq((n - 1) * log(T))
    )


@theorem("bandit.log_barrier.pathwise", source=bubeck(4), instances=runs.log_barrier_path)
def log_barrier_path(n: Size, T: Size, j: Index, eta: Positive, g: Vectors, x: Iterates) -> None:
    """The log-barrier's regret on nonnegative losses of any size."""
    given(g >= 0, is_mirror_descent(LOG_BARRIER, x, g, eta))
    y, moments = shrunk_vertex(n, j, T), total(T, lambda t: dot(x[t] ** 2, g[t] ** 2))
    regret = total(T, lambda t: dot(g[t], x[t] - y))
    show(regret <= (n - 1) * log(T) / eta + eta / 2 * moments)
    by_induction(T, lambda t: x[t] > 0)
    have((y > 0) & (total(y) == 1), by=comparator)
    descent = (examples.log_barrier, regret_on_simplex(**LOG_BARRIER.variables, y=y))
    (
        calc(regret)
        .le(LOG_BARRIER.divergence(y, uniform_point(n)) / eta + eta / 2 * moments, by=descent)
        .le((n - 1) * log(T) / eta + eta / 2 * moments, by=comparator)
    )


def mean_losses(game: Bandit) -> tuple[Expr, Expr]:
    """Of the player, and of arm j."""
    player, arm = (total(game.T, lambda t: dot(game.loss[t], game.x[t])), total(game.T, lambda t: game.loss[t, game.j]))
    return notation("X", E(player)), notation("L", E(arm))


@theorem(
    "bandit.log_barrier",
    source=bubeck(4),
    instances=runs.log_barrier,
    notes=("As transcribed, φ″ < 0 stands for φ‴ < 0, and the entries of the comparator do not sum to 1.",),
)
def log_barrier(game: Bandit, eta: Positive) -> None:
    """With the log-barrier, the player's mean loss X bounds its own regret."""
    n, T, j, x, g, loss = game.n, game.T, game.j, game.x, game.estimate, game.loss
    given(is_mirror_descent(LOG_BARRIER, x, g, eta))
    (X, L), A, y = mean_losses(game), (n - 1) * log(T), shrunk_vertex(n, j, T)
    show(X <= L + 1 + A / eta + eta * X / 2)
    for t in each(T):
        have(dot(loss[t], uniform_point(n)) <= 1)
        have(dot(loss[t], y) <= loss[t, j] + 1 / T)
    (
        calc(X - L - 1)
        .le(E(game.regret_on(loss, y)))
        .eq(E(game.regret_on(g, y)), by=reduction(y=y))
        .le(E(A / eta + eta / 2 * total(T, lambda t: dot(x[t] ** 2, g[t] ** 2))), by=log_barrier_path(g=g, x=x))
        .le(A / eta + eta * X / 2, by=lambda t: log_barrier_moment(t=t))
    )


@theorem("bandit.log_barrier.tuned", source=bubeck(4), instances=runs.log_barrier_tuned)
def log_barrier_tuned(game: Bandit, L_bar: NonNegative, eta: Positive) -> None:
    """The regret grows with the square root of a bound on the loss of arm j."""
    (X, L), A = mean_losses(game), (game.n - 1) * log(game.T)
    given(game.T >= 2, eta == small_loss_step(A, L_bar + 1), L <= L_bar)
    given(is_mirror_descent(LOG_BARRIER, game.x, game.estimate, eta))
    show(game.regret <= 1 + sqrt(2 * A * (L_bar + 1)) + 2 * A)
    for t in each(game.T):
        have(E(game.loss[t, game.arm[t]]) == E(dot(game.loss[t], game.x[t])), by=game.arm_law(t, game.loss[t]))
    have((A > 0) & (L >= 0))
    have(X <= L + 1 + A / eta + eta * X / 2, by=log_barrier)
    tuned = self_bounding_tuned(A=A, L=L + 1, L_bar=L_bar + 1, X=X)
    calc(game.regret).eq(X - L).le(1 + sqrt(2 * A * (L_bar + 1)) + 2 * A, by=tuned)


@theorem("bandit.tsallis_fixed_step.pathwise", source=bubeck(4), instances=runs.tsallis_path)
def tsallis_path(n: Size, T: Size, eta: Positive, g: Vectors, x: Iterates, y: Simplex) -> None:
    """The Tsallis entropy's regret on nonnegative losses of any size."""
    given(g >= 0, is_mirror_descent(TSALLIS, x, g, eta))
    regret, moments = total(T, lambda t: dot(g[t], x[t] - y)), total(T, lambda t: dot(x[t] * sqrt(x[t]), g[t] ** 2))
    show(regret <= (sqrt(n) - 1) / eta + 2 * eta * moments)
    by_induction(T, lambda t: x[t] > 0)
    descent = (examples.tsallis, regret_on_simplex(**TSALLIS.variables))
    (
        calc(regret)
        .le(TSALLIS.divergence(y, uniform_point(n)) / eta + 2 * eta * moments, by=descent)
        .le((sqrt(n) - 1) / eta + 2 * eta * moments, by=examples.tsallis_range)
    )


@theorem(
    "bandit.tsallis_fixed_step",
    source=bubeck(4),
    instances=runs.tsallis,
    notes=(
        "As transcribed, the double sum of second moments is at most √n, for T√n, and the regret is at most √(2nT). "
        "Simulation exceeds that at the step implied; whether another step attains it is left open.",
    ),
)
def tsallis_fixed_step(game: Bandit, eta: Positive) -> None:
    """The Tsallis entropy removes the logarithm from Exp3's bound."""
    n, T, x, g = game.n, game.T, game.x, game.estimate
    given(is_mirror_descent(TSALLIS, x, g, eta))
    show(game.regret <= (sqrt(n) - 1) / eta + 2 * eta * T * sqrt(n))
    best, moments = vertex(n, game.j), total(T, lambda t: dot(x[t] * sqrt(x[t]), g[t] ** 2))
    (
        calc(game.regret)
        .eq(E(game.regret_on(g, best)), by=arm_reduction)
        .le(E((sqrt(n) - 1) / eta + 2 * eta * moments), by=tsallis_path(g=g, x=x, y=best))
        .le((sqrt(n) - 1) / eta + 2 * eta * T * sqrt(n), by=lambda t: tsallis_moment(t=t))
    )


@theorem("bandit.tsallis_fixed_step.tuned", source=bubeck(4), instances=runs.tsallis)
def tsallis_tuned(game: Bandit, eta: Positive) -> None:
    """The Tsallis entropy at its best step."""
    n, T = game.n, game.T
    given(eta == sqrt((sqrt(n) - 1) / (2 * T * sqrt(n))), is_mirror_descent(TSALLIS, game.x, game.estimate, eta))
    bound = sqrt(8 * T * (n - sqrt(n)))
    show(game.regret <= bound, bound <= sqrt(8 * n * T))
    have((sqrt(n) > 1) & (sqrt(n) < n))
    have(2 * T * sqrt(n) * eta**2 == sqrt(n) - 1)
    have((4 * eta * T * sqrt(n)) ** 2 == 8 * T * (n - sqrt(n)))
    (
        calc(game.regret)
        .le((sqrt(n) - 1) / eta + 2 * eta * T * sqrt(n), by=tsallis_fixed_step)
        .eq(4 * eta * T * sqrt(n))
        .eq(bound)
    )
