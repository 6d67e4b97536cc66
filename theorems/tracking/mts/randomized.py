"""Randomised marking on the uniform metric."""

from regretless.language import *
from regretless.theorems.foundations.basics import harmonic_number as H
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import uniform_runs as runs
from regretless.theorems.tracking.mts.offline import states
from regretless.theorems.tracking.mts.rounding import Walk, couplings, rounding, square_matrix, transport
from regretless.theorems.tracking.mts.uniform import Phases, phase, uniform_metric


@theorem("mts.uniform.randomized.harmonic", source=bubeck(3))
def harmonic_gap(a: Natural, b: Size) -> None:
    """Each term of H_b − H_a is at least 1/b."""
    given(a <= b)
    show((b - a) / b <= H(b) - H(a))
    for j in induction(b, lambda j: (j - a) / b <= H(j) - H(a), first=a):
        have(1 / b <= 1 / (j + 1))


def unmarked(load: Expr) -> Expr:
    return vector(load.sizes[0], lambda i: indicator(load[i] < 1))


def redraw(stays: Expr, target: Expr) -> Expr:
    """The law of the next state, from each state: it stays if it may, and is otherwise drawn from the target."""
    return square_matrix(stays.sizes[0], lambda i, j: stays[i] * indicator(i == j) + (1 - stays[i]) * target[j])


@theorem("mts.uniform.randomized.move", source=bubeck(3))
def one_move(n: Size, x: Simplex, stays: Vector, target: Simplex) -> None:
    """The mass that may not stay is spread over the target, and only that mass moves."""
    Q, kept = real("Q", n, n), dot(stays, x)
    given(between(0, stays, 1), Q == redraw(stays, target))
    plan, d = square_matrix(n, lambda i, j: x[i] * Q[i, j]), uniform_metric(n)
    show(
        every(n, lambda j: total(n, lambda i: plan[i, j]) == stays[j] * x[j] + (1 - kept) * target[j]),
        transport(plan, d) <= 1 - kept,
    )
    for j in each(n, name="j"):
        (
            calc(total(n, lambda i: plan[i, j]))
            .eq(total(n, lambda i: x[i] * redraw(stays, target)[i, j]))
            .eq(stays[j] * x[j] + (1 - kept) * target[j])
        )
    for i in each(n):
        have(plan[i] * d[i] <= x[i] * (1 - stays[i]) * target)
    calc(transport(plan, d)).le(total(n, lambda i: total(x[i] * (1 - stays[i]) * target))).eq(1 - kept)


@theorem("mts.uniform.randomized.slot", source=bubeck(3), instances=runs.slot)
def one_slot(n: Size, before: Vector, paid: Vector, k: Size, k_next: Natural) -> None:
    """If k states are unmarked before a slot and k′ after it, then H_k − H_k′ covers both the chance of a move and
    the service at the states that were marked.
    """
    after = before + paid
    old, new = unmarked(before), unmarked(after)
    given(paid >= 0, every(n, lambda i: (before[i] < 1) >> (after[i] <= 1)), k == total(old), k_next == total(new))
    gap = H(k) - H(k_next)
    show(k_next <= k, dot(paid, old) / k + 1 - k_next / k <= 2 * gap + (dot(new, after) - dot(old, before)) / k)
    have((new <= old) & (old * after == new * after + old - new))
    have(k_next <= k)
    calc(dot(old, after)).eq(total(new * after + old - new)).eq(dot(new, after) + k - k_next)
    (
        calc(dot(paid, old) / k + 1 - k_next / k)
        .eq(2 * (k - k_next) / k + (dot(new, after) - dot(old, before)) / k)
        .le(2 * gap + (dot(new, after) - dot(old, before)) / k, by=harmonic_gap(k_next, k))
    )


class RandomMarking(Phases):
    """Draw one of the k_t unmarked states when a phase is fresh, and whenever the state is marked."""

    def __init__(self) -> None:
        super().__init__()
        n, T = self.n, self.T
        self.k, self.fresh = k, fresh = integer("k", T + 1), integer("fresh", T + 1)
        given(k >= 1, every(T + 1, lambda t: k[t] == total(unmarked(self.load[t]))))
        given(between(0, fresh, 1), fresh[0] == 1, every(T, lambda t: fresh[t + 1] == self.ends[t]))
        self.walk = walk = Walk(real("x", T + 1, n), T)
        given(every(T, lambda t: walk.Q[t] == redraw(self.stays(t), self.target(t))))

    def stays(self, t: Value) -> Expr:
        return (1 - self.fresh[t]) * unmarked(self.load[t])

    def target(self, t: Value) -> Expr:
        return unmarked(self.load[t]) / self.k[t]

    def kept(self, t: Value) -> Expr:
        """The chance that no draw is due before slot t."""
        return dot(self.stays(t), self.walk.x[t])


@theorem("mts.uniform.randomized.law", source=bubeck(3), instances=runs.random_marking)
def law(game: RandomMarking) -> None:
    """During each slot the state is uniform on the unmarked states."""
    n, T, k, x, load, stays, kept = game.n, game.T, game.k, game.walk.x, game.load, game.stays, game.kept

    def is_level(t: Value) -> Expr:
        return stays(t) * x[t] == stays(t) * kept(t) / k[t]

    def facts(t: Expr) -> Expr:
        moved = transport(game.walk.plan(t), game.d) <= 1 - kept(t)
        return (x[t + 1] == game.target(t)) & moved & (kept(t + 1) == (1 - game.ends[t]) * k[t + 1] / k[t])

    show(every(T, facts))
    have(every(T + 1, lambda t: in_simplex(x[t])), by=couplings)
    for t in each(T, name="r"):
        with assuming(is_level(t)):
            move = one_move(n, x[t], stays(t), game.target(t), Q=game.walk.Q[t])
            have(x[t + 1] == stays(t) * x[t] + (1 - kept(t)) * game.target(t), by=move)
            have(transport(game.walk.plan(t), game.d) <= 1 - kept(t), by=move)
            with assuming(game.fresh[t] == 1):
                have(x[t + 1] == game.target(t))
            with assuming(game.fresh[t] == 0):
                have(x[t + 1] == game.target(t))
            with assuming(game.ends[t] == 0):
                have(load[t + 1] >= load[t])
                have(unmarked(load[t + 1]) * game.target(t) == unmarked(load[t + 1]) / k[t])
            have(stays(t + 1) * x[t + 1] == stays(t + 1) / k[t])
            calc(kept(t + 1)).eq(total(stays(t + 1)) / k[t]).eq((1 - game.ends[t]) * k[t + 1] / k[t])
            for i in each(n):
                (
                    calc(stays(t + 1)[i] * kept(t + 1) / k[t + 1])
                    .eq(stays(t + 1)[i] * (1 - game.ends[t]) / k[t])
                    .eq(stays(t + 1)[i] / k[t])
                )
    by_induction(T, is_level)


@theorem(
    "mts.uniform.randomized",
    source=bubeck(3),
    instances=runs.random_marking,
    notes=(
        "This is the game in continuous time. For any sequence of tasks see mts.uniform.randomized.tasks.",
        "By basics.harmonic, log(n + 1) ≤ H_n ≤ 1 + log n.",
        "As transcribed, the heading says O(n), and the service is left out of the count.",
        "The source rounds the harmonic number to log n.",
    ),
)
def randomized(game: RandomMarking) -> None:
    """A phase costs at most H_n in movement and H_n in service."""
    n, T, k, x, load, task, ends = game.n, game.T, game.k, game.walk.x, game.load, game.task, game.ends
    q = states("q", n, T + 1)

    def paid(t: Expr) -> Expr:
        return dot(task[t], x[t + 1]) + transport(game.walk.plan(t), game.d)

    def potential(t: Value) -> Expr:
        return 2 * (H(n) - H(k[t])) + dot(unmarked(load[t]), load[t]) / k[t]

    def step(t: Expr) -> Expr:
        return paid(t) + game.kept(t) - game.kept(t + 1) <= 2 * H(n) * ends[t] + potential(t + 1) - potential(t)

    show(game.walk.cost(task, game.d) <= 2 * H(n) * (game.cost(q, T) + 1) + 1)
    for t in each(T + 1, name="r"):
        with assuming(load[t] == 0):
            calc(k[t]).eq(total(unmarked(load[t]))).eq(n)
            have(dot(unmarked(load[t]), load[t]) == 0)
    for t in each(T):
        after, old = load[t] + task[t], unmarked(load[t])
        served = dot(task[t], old) / k[t]
        have(x[t + 1] == game.target(t), by=law)
        have(dot(task[t], x[t + 1]) == served)
        have(paid(t) + game.kept(t) <= served + 1, by=law)
        have(game.kept(t + 1) == (1 - ends[t]) * k[t + 1] / k[t], by=law)
        with assuming(ends[t] == 1):
            have((unmarked(after) == 0) & (load[t + 1] == 0))
            have((dot(unmarked(after), after) == 0) & (potential(t + 1) == 0))
            have(total(unmarked(after)) == 0)
            have(served + 1 <= 2 * H(k[t]) - dot(old, load[t]) / k[t], by=one_slot(n, load[t], task[t], k[t], 0))
            have(step(t))
        with assuming(ends[t] == 0):
            have(unmarked(load[t + 1]) == unmarked(after))
            slot, left = one_slot(n, load[t], task[t], k[t], k[t + 1]), dot(unmarked(load[t + 1]), load[t + 1])
            calc(dot(unmarked(after), after) / k[t]).eq(left / k[t]).le(left / k[t + 1], by=slot)
            have(step(t), by=slot)
        have(step(t))
    have((game.kept(0) == 0) & (potential(0) == 0))
    by_induction(T, lambda t: total(t, paid) - game.kept(t) <= 2 * H(n) * game.completed(t) + potential(t))
    have(in_simplex(x[T]), by=couplings)
    calc(game.kept(T)).le(total(x[T])).eq(1)
    have(unmarked(load[T]) * load[T] <= unmarked(load[T]))
    calc(dot(unmarked(load[T]), load[T])).le(total(unmarked(load[T]))).eq(k[T])
    have(H(k[T]) >= 1, by=harmonic_gap(0, k[T]))
    have(potential(T) <= 2 * H(n))
    have(H(n) >= 0)
    (
        calc(game.walk.cost(task, game.d))
        .eq(total(T, paid), by=rounding(d=game.d))
        .le(2 * H(n) * (game.completed(T) + 1) + 1)
        .le(2 * H(n) * (game.cost(q, T) + 1) + 1, by=phase)
    )
