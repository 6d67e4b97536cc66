"""Following the leader, regularised by the Tsallis entropy with a growing weight."""

from regretless.language import *
from regretless.theorems.adaptivity.tsallis import runs
from regretless.theorems.geometry.bregman.examples import TSALLIS
from regretless.theorems.geometry.md import simplex as simplex_step
from regretless.theorems.geometry.md.simplex import (
    has_no_jump,
    is_constant,
    is_mirror_descent,
    is_simplex_step,
    normal_direction,
)
from regretless.theorems.robustness.convexity import is_inside
from regretless.theorems.sources import bubeck


def tsallis_entropy(x: Expr) -> Expr:
    return notation("h({0})", total(sqrt(x)) - 1, x)


def d(y: Expr, x: Expr) -> Expr:
    return (sqrt(y) - sqrt(x)) ** 2 / (2 * sqrt(x))


def divergence(y: Expr, x: Expr) -> Expr:
    return notation("D({0}, {1})", total(d(y, x)), y, x)


def objective(y: Expr, G: Expr, beta: Expr) -> Expr:
    return dot(G, y) - beta * tsallis_entropy(y)


def is_leader(x: Expr, G: Expr, beta: Value) -> Expr:
    """x is stationary for ⟨G, ·⟩ − βh on the simplex."""
    return is_inside(x) & is_constant(G - beta / (2 * sqrt(x)))


def so_far(g: Expr, t: Expr) -> Expr:
    return notation("G_{0}", total(t, g), t)


def gain(g: Expr, x: Expr, v: Expr, eta: Expr) -> Expr:
    """What moving from x to v gains on the losses g, less what the move costs."""
    return dot(g, x - v) - divergence(v, x) / eta


@theorem("tsallis.iterate", source=bubeck(5), instances=runs.leader)
def iterate(G: Vector, beta: Positive, x: Vector, y: Simplex) -> None:
    """The objective exceeds its value at the leader by exactly a divergence."""
    given(is_leader(x, G, beta))
    show(objective(y, G, beta) == objective(x, G, beta) + beta * divergence(y, x))
    level = G - beta / (2 * sqrt(x))
    for i in each(x.sizes[0]):
        have(d(y[i], x[i]) == sqrt(x[i]) - sqrt(y[i]) + (y[i] - x[i]) / (2 * sqrt(x[i])))
    have(divergence(y, x) == tsallis_entropy(x) - tsallis_entropy(y) + total((y - x) / (2 * sqrt(x))))
    (
        calc(objective(y, G, beta) - objective(x, G, beta))
        .eq(beta * divergence(y, x) + dot(level, y - x))
        .eq(beta * divergence(y, x), by=normal_direction(v=level))
    )


@theorem("tsallis.iterate.unique", source=bubeck(5), instances=runs.leader_twice)
def unique(n: Size, G: Vector, beta: Positive, x: Vector, y: Vector) -> None:
    """There is at most one leader."""
    given(is_leader(x, G, beta), is_leader(y, G, beta))
    show(x == y, by=simplex_step.unique(df=lambda s: -beta / (2 * sqrt(s)), theta=-G))


@theorem("tsallis.iterate.continuity", source=bubeck(5))
def slope_is_continuous(a: Positive, epsilon: Positive) -> None:
    """The slope of −√s has no jump."""
    show(has_no_jump(TSALLIS, a, epsilon))
    df, ratio = TSALLIS.df, 1 + epsilon * sqrt(a)
    before, after = a / ratio**2, a * ratio**2
    have((sqrt(before) == sqrt(a) / ratio) & (sqrt(after) == sqrt(a) * ratio))
    have((before > 0) & (before < a) & (df(a) - df(before) <= epsilon))
    have((after > a) & (df(after) - df(a) <= epsilon))


@theorem("tsallis.iterate.exists", source=bubeck(5), instances=runs.leader_exists)
def existence(n: Size, G: Vector, beta: Positive) -> None:
    """There is a leader."""
    show(exists(lambda x: is_leader(x, G, beta), n))
    for M in arbitrary("M"):
        small = 1 / (4 * (M**2 + 1))
        have((small > 0) & (TSALLIS.df(small) <= M))
        have(exists(lambda s: (s > 0) & (TSALLIS.df(s) <= M)))
    for a in arbitrary("a"):
        for epsilon in arbitrary("epsilon"):
            with assuming(a > 0, epsilon > 0):
                have(has_no_jump(TSALLIS, a, epsilon), by=slope_is_continuous(a, epsilon))
    step = simplex_step.existence(df=TSALLIS.df, theta=-G / beta)
    for x in obtain(lambda x: is_simplex_step(TSALLIS, x, -G / beta), by=step, size=n):
        have(is_leader(x, G, beta))
        have(exists(lambda x: is_leader(x, G, beta), n))


@theorem("tsallis.ftrl_regret", source=bubeck(5), instances=runs.leaders)
def ftrl_regret(n: Size, T: Size, g: Vectors, x: Vectors, sigma: Series, y: Simplex) -> None:
    """The leader's regret on any losses: the growth of the regulariser, and a bound σ_t on each round's gain.
    Round t has the weight β[t + 1].
    """
    beta = real("beta", T + 1)
    given(beta[0] == 0, every(T, lambda t: (beta[t + 1] > 0) & is_leader(x[t], so_far(g, t), beta[t + 1])))
    stable = given(
        every(T, lambda t: for_all(lambda v: in_simplex(v) >> (gain(g[t], x[t], v, 1 / beta[t + 1]) <= sigma[t]), n))
    )
    penalty = vector(T, lambda t: (beta[t + 1] - beta[t]) * tsallis_entropy(x[t]))
    show(total(T, lambda t: dot(g[t], x[t] - y)) <= total(penalty) + total(sigma) - beta[T] * tsallis_entropy(y))

    def net_loss(t: Expr) -> Expr:
        return total(t, lambda s: dot(g[s], x[s]) - penalty[s] - sigma[s])

    def claim(t: Expr) -> Expr:
        return for_all(lambda v: in_simplex(v) >> (net_loss(t) <= objective(v, so_far(g, t), beta[t])), n)

    for t in induction(T, claim):
        G, before = so_far(g, t), have(claim(t))
        have(net_loss(t) - penalty[t] <= objective(x[t], G, beta[t + 1]), by=before(x[t]))
        for v in arbitrary("v", n):
            with assuming(in_simplex(v)):
                (
                    calc(net_loss(t + 1))
                    .le(objective(x[t], G, beta[t + 1]) + dot(g[t], x[t]) - sigma[t])
                    .le(
                        objective(x[t], G, beta[t + 1]) + beta[t + 1] * divergence(v, x[t]) + dot(g[t], v),
                        by=stable(t, v),
                    )
                    .eq(objective(v, G, beta[t + 1]) + dot(g[t], v), by=iterate(G, beta[t + 1], x[t], v))
                    .eq(objective(v, so_far(g, t + 1), beta[t + 1]))
                )
    have(net_loss(T) <= objective(y, so_far(g, T), beta[T]), by=have(claim(T))(y))
    have(dot(so_far(g, T), y) == total(T, lambda t: dot(g[t], y)))


@theorem(
    "tsallis.greedy_differs",
    source=bubeck(5),
    instances=runs.greedy,
    notes=(
        "As transcribed, the algorithm is mirror descent with η_t = 1/√t. Read greedily, it weighs old losses too "
        "much: in simulation its regret grows linearly when the best arm changes once. Tsallis-INF is the lazy form.",
    ),
)
def greedy(n: Size, T: Size, eta: Series, g: Vectors, x: Iterates) -> None:
    """Greedy mirror descent follows the leader of the losses weighted by their own steps, not by the latest one."""
    given(is_mirror_descent(TSALLIS, x, g, eta))

    def claim(t: Expr) -> Expr:
        return is_leader(x[t], total(t, lambda s: eta[s] * g[s]), 1)

    show(every(T + 1, claim))
    by_induction(T, claim)


@theorem("tsallis.greedy_differs.constant_step", source=bubeck(5), instances=runs.constant_step)
def constant_step(n: Size, T: Size, eta: Positive, g: Vectors, x: Iterates) -> None:
    """With a constant step, greedy mirror descent is the lazy form."""
    given(is_mirror_descent(TSALLIS, x, g, eta))
    show(every(T + 1, lambda t: is_leader(x[t], so_far(g, t), 1 / eta)), by=greedy(eta=lambda t: eta))


@theorem("tsallis.greedy_differs.example", source=bubeck(5), instances=runs.two_rounds)
def greedy_example() -> None:
    """After the losses (1, 0) twice, with η_t = 1/√t, the first arm has about 0.05 if greedy and 0.09 if lazy."""
    x, lazy, g = real("x", 2), real("lazy", 2), vertex(2, 0)
    given(is_leader(x, (1 + 1 / sqrt(2)) * g, 1), is_leader(lazy, 2 * g, sqrt(3)))
    show(between(0.05, x[0], 0.051), between(0.088, lazy[0], 0.089))
    have((x[0] + x[1] == 1) & (1 / sqrt(x[0]) - 1 / sqrt(x[1]) == 2 + sqrt(2)))
    have((lazy[0] + lazy[1] == 1) & (1 / sqrt(lazy[0]) - 1 / sqrt(lazy[1]) == 4 / sqrt(3)))
