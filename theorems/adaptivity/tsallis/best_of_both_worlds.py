"""Tsallis-INF, from its definition to its regret on adversarial and on stochastic losses."""

from regretless.language import *
from regretless.theorems.adaptivity.tsallis import runs
from regretless.theorems.adaptivity.tsallis.key_lemma import exploration, is_stochastic, key_lemma, others, root_mass
from regretless.theorems.adaptivity.tsallis.leader import ftrl_regret, gain, is_leader, so_far, tsallis_entropy
from regretless.theorems.adaptivity.tsallis.stability import any_arm, best_arm
from regretless.theorems.foundations.basics import sqrt_increment, sum_sqrt_simplex
from regretless.theorems.geometry.bandit.protocol import Bandit, arm_reduction
from regretless.theorems.robustness.convexity import is_inside
from regretless.theorems.sources import bubeck


def step(a: Expr, t: Expr) -> Expr:
    return notation("η_{0}", a / sqrt(t + 1), t)


def is_tsallis_inf(x: Expr, g: Expr, a: Value) -> Expr:
    """Play the leader of the estimates so far, with the step a/√(t + 1)."""
    return every(g.sizes[0], lambda t: is_leader(x[t], so_far(g, t), sqrt(t + 1) / a))


def gain_bound(j: Expr, x: Expr, eta: Expr) -> Expr:
    """For each arm, a bound on the gain from drawing it."""
    return vector(x.sizes[0], lambda k: 2 * eta * where(k == j, root_mass(j, x) / x[j], 1 / sqrt(x[k])))


@theorem("tsallis.self_bounding.gain", source=bubeck(5))
def stability(n: Size, j: Index, k: Index, eta: Positive, loss: Vector, x: Vector, v: Simplex) -> None:
    """The gain from the estimate, when arm k is drawn."""
    given(between(0, loss, 1), is_inside(x))
    bounded = gain(loss * vertex(n, k) / x, x, v, eta) <= gain_bound(j, x, eta)[k]
    show(bounded)
    with assuming(k == j):
        have(bounded, by=best_arm(loss=loss[k]))
    with assuming(k != j):
        have(bounded, by=any_arm(loss=loss[k]))


@theorem("tsallis.self_bounding.penalty", source=bubeck(5))
def penalty(n: Size, j: Index, t: Natural, x: Simplex) -> None:
    """The growth of the regulariser in one round costs no more than the exploration in that round."""
    growth = sqrt(t + 1) - sqrt(t)
    show(growth * tsallis_entropy(x) <= root_mass(j, x) / sqrt(t + 1))
    calc(x[j]).le(total(x)).eq(1)
    have(between(0, tsallis_entropy(x), root_mass(j, x)), by=sum_sqrt_simplex)
    (
        calc(growth * tsallis_entropy(x))
        .le(tsallis_entropy(x) / sqrt(t + 1), by=sqrt_increment(t=t + 1))
        .le(root_mass(j, x) / sqrt(t + 1))
    )


@theorem("tsallis.self_bounding.pathwise", source=bubeck(5), instances=runs.one_path)
def pathwise(n: Size, T: Size, j: Index, a: Positive, loss: Vectors, x: Vectors) -> None:
    """The regret of Tsallis-INF on its estimates, whichever arms are drawn."""
    arm = integer("I", T)
    g = vector(T, lambda t: notation("ĝ_{0}", loss[t] * vertex(n, arm[t]) / x[t], t))
    given(between(0, loss, 1), (arm >= 0) & (arm < n), x > 0, is_tsallis_inf(x, g, a))
    sigma = vector(T, lambda t: notation("σ_{0}", gain_bound(j, x[t], step(a, t))[arm[t]], t))
    best, beta = vertex(n, j), vector(T + 1, lambda t: sqrt(t) / a)
    regret, growth = (
        total(T, lambda t: dot(g[t], x[t] - best)),
        total(T, lambda t: (beta[t + 1] - beta[t]) * tsallis_entropy(x[t])),
    )
    show(regret <= exploration(j, x) / a + total(sigma))
    for t in each(T):
        have(
            (beta[t + 1] - beta[t]) * tsallis_entropy(x[t]) <= root_mass(j, x[t]) / sqrt(t + 1) / a, by=penalty(x=x[t])
        )
        for v in arbitrary("v", n):
            with assuming(in_simplex(v)):
                bounded = stability(k=arm[t], eta=step(a, t), loss=loss[t], x=x[t])
                calc(gain(g[t], x[t], v, 1 / beta[t + 1])).eq(gain(g[t], x[t], v, step(a, t))).le(sigma[t], by=bounded)
    have(sqrt(best) == best)
    have(tsallis_entropy(best) == 0)
    (
        calc(regret)
        .le(growth + total(sigma), by=ftrl_regret(g=g, beta=beta, sigma=sigma, y=best))
        .le(exploration(j, x) / a + total(sigma))
    )


@theorem("tsallis.self_bounding.mean_gain", source=bubeck(5))
def mean_gain(n: Size, j: Index, eta: Real, x: Vector) -> None:
    """Half of the mean gain comes from arm j, and half from the others."""
    given(x > 0)
    S = root_mass(j, x)
    show(dot(x, gain_bound(j, x, eta)) == 4 * eta * S)
    calc(dot(x, gain_bound(j, x, eta))).eq(total(n, lambda k: 2 * eta * where(k == j, S, sqrt(x[k])))).eq(4 * eta * S)


@theorem("tsallis.self_bounding", source=bubeck(5), instances=runs.tsallis_inf)
def self_bounding(game: Bandit, a: Positive) -> None:
    """Tsallis-INF meets the hypothesis of the key lemma, with b = 0 and c = 1/a + 4a."""
    n, T, j, g = game.n, game.T, game.j, game.estimate
    x = vector(T, lambda t: game.x[t])
    given(is_tsallis_inf(x, g, a))
    show(game.regret <= (1 / a + 4 * a) * E(exploration(j, x)))
    bounds = vector(T, lambda t: gain_bound(j, x[t], step(a, t)))
    sigma = vector(T, lambda t: notation("σ_{0}", bounds[t, game.arm[t]], t))
    for t in each(T):
        (
            calc(game.over_arm(t, sigma[t]))
            .eq(dot(x[t], bounds[t]), by=game.arm_law(t, bounds[t]))
            .eq(4 * step(a, t) * root_mass(j, x[t]), by=mean_gain(eta=step(a, t), x=x[t]))
        )
        have(E(sigma[t]) == E(4 * step(a, t) * root_mass(j, x[t])))
    (
        calc(game.regret)
        .eq(E(game.regret_on(g, vertex(n, j))), by=arm_reduction)
        .le(E(exploration(j, x) / a + total(sigma)), by=pathwise(loss=game.loss, x=x, I=game.arm))
        .eq((1 / a + 4 * a) * E(exploration(j, x)))
    )


@theorem("tsallis.best_of_both_worlds.any_step", source=bubeck(5), instances=runs.both_worlds(*runs.STEPS))
def any_step(game: Bandit, a: Positive, Delta: Vector) -> None:
    """Tsallis-INF has both guarantees for every scale a of its steps."""
    n, T, j, R, c = game.n, game.T, game.j, game.regret, 1 / a + 4 * a
    given(is_tsallis_inf(game.x, game.estimate, a))
    gentle = c**2 * (1 + log(T)) * others(j, 1 / Delta)
    show(R <= 2 * c * sqrt(n * T), is_stochastic(game, Delta) >> (R <= gentle), by=key_lemma(c=c, b=0))
    have(R <= c * E(exploration(j, vector(T, lambda t: game.x[t]))), by=self_bounding)


@theorem(
    "tsallis.best_of_both_worlds",
    source=bubeck(5),
    instances=runs.both_worlds(1),
    notes=("The step is 1/√t, in the lazy form: see tsallis.greedy_differs.",),
)
def best_of_both_worlds(game: Bandit, Delta: Vector) -> None:
    """Without being told which it faces, Tsallis-INF has regret 10√(nT) against any adversary, and logarithmic
    regret on stochastic losses with one best arm.
    """
    n, T, R, hardness = game.n, game.T, game.regret, others(game.j, 1 / Delta)
    given(is_tsallis_inf(game.x, game.estimate, 1))
    show(R <= 10 * sqrt(n * T), is_stochastic(game, Delta) >> (R <= 25 * (1 + log(T)) * hardness), by=any_step(a=1))


@theorem("tsallis.best_of_both_worlds.tuned", source=bubeck(5), instances=runs.both_worlds(Fraction(1, 2)))
def tuned(game: Bandit, Delta: Vector) -> None:
    """The step 1/(2√t) gives the best constants of this proof."""
    n, T, R, hardness, a = game.n, game.T, game.regret, others(game.j, 1 / Delta), Fraction(1, 2)
    given(is_tsallis_inf(game.x, game.estimate, a))
    show(R <= 8 * sqrt(n * T), is_stochastic(game, Delta) >> (R <= 16 * (1 + log(T)) * hardness), by=any_step(a=a))
