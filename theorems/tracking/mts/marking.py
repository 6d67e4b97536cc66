"""Marking on the uniform metric, for any sequence of tasks.

As in water-filling, a task may run over the end of a phase. Each state adds its cost to its level, the phases that
every state has filled are taken off, and what is left, up to 1, stays for the next task.
"""

from regretless.language import *
from regretless.theorems.foundations.basics import extrema, one_term
from regretless.theorems.foundations.basics import harmonic_number as H
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import uniform_runs as runs
from regretless.theorems.tracking.mts.offline import any_path, cost
from regretless.theorems.tracking.mts.randomized import harmonic_gap, one_move, redraw, unmarked
from regretless.theorems.tracking.mts.rounding import Walk, couplings, rounding, transport
from regretless.theorems.tracking.mts.uniform import uniform_metric, worth

POURED = (
    "The lecture reaches tasks of any size by water-filling, in which all states are charged at one rate. Here each is"
    " charged what it lacks to end the phase, and keeps the rest, up to 1. The rule looks at no later task."
)


def fills(before: Expr, paid: Expr, ends: Expr, after: Expr) -> Expr:
    """The cost `paid` ends this many phases, and turns the levels `before` into `after`."""
    return (ends == floor(smallest(before + paid))) & (after == minimum(1, before + paid - ends))


class Filling:
    """Any tasks. A state is marked when its level is 1, and a phase ends when all are."""

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n"), size("T")
        self.task, self.level, self.phases = task, level, phases = (
            nonnegative("task", T, n),
            real("level", T + 1, n),
            integer("phases", T),
        )
        self.d = uniform_metric(n)
        with in_words(
            "{0} is what each state has paid in the phase, and {1} counts the phases that a task ends", level, phases
        ):
            given(level[0] == 0, every(T, lambda t: fills(level[t], task[t], phases[t], level[t + 1])))

    def keeps_marks(self, t: Expr) -> Expr:
        return (self.phases[t] == 0) >> every(self.n, lambda i: self.level[t, i] <= self.level[t + 1, i])

    def completed(self, t: Value) -> Expr:
        return total(t, lambda s: self.phases[s])

    def cost(self, p: Expr, t: Value) -> Expr:
        return cost(self.task, self.d, p, t)


@theorem("mts.uniform.filling", source=bubeck(3), instances=runs.filling)
def levels(game: Filling) -> None:
    """Levels are between 0 and 1, and some state is always unmarked, so the marking algorithms always have a move."""
    n, T, level = game.n, game.T, game.level
    show(between(0, level, 1), game.phases >= 0, every(T + 1, lambda t: some(n, lambda i: level[t, i] < 1)))
    for t in each(T):
        poured = level[t] + game.task[t]
        have(game.phases[t] <= poured)
        have(between(0, level[t + 1], 1))
        for i in obtain(lambda i: poured[i] == smallest(poured), by=extrema(a=poured), below=n):
            have(level[t + 1, i] < 1)
            have(some(n, lambda i: level[t + 1, i] < 1), by=taking(i))
    have(some(n, lambda i: level[0, i] < 1), by=taking(0))
    by_induction(T, lambda t: between(0, level[t], 1) & some(n, lambda i: level[t, i] < 1))
    for t in each(T):
        have(smallest(level[t] + game.task[t]) >= 0)
        have(game.phases[t] >= 0)


@theorem("mts.uniform.phase.tasks", source=bubeck(3), instances=runs.filling)
def phase(game: Filling) -> None:
    """Every path pays at least 1 for each completed phase."""
    T, level, q = game.T, game.level, any_path(game.n, game.T)
    show(game.completed(T) <= game.cost(q, T))
    have(between(0, level, 1), by=levels)
    for t in induction(T, lambda t: game.completed(t) + level[t, q[t]] <= game.cost(q, t)):
        have(level[t, q[t + 1]] <= level[t, q[t]] + game.d[q[t], q[t + 1]])
        have(game.phases[t] + level[t + 1, q[t + 1]] <= level[t, q[t + 1]] + game.task[t, q[t + 1]])
    calc(game.completed(T)).le(game.completed(T) + level[T, q[T]]).le(game.cost(q, T))


@theorem("mts.uniform.deterministic.task", source=bubeck(3), instances=runs.one_filling)
def one_task(n: Size, paid: Vector, ends: Natural, after: Vector, i: Index, j: Index) -> None:
    """Let a state be worth its level while it is unmarked, and 2 once it is marked. The rise in worth pays for a task
    that takes the player from i to j, with 2n − 1 for each phase that it ends.
    """
    before = unit_interval("before", n)
    given(paid >= 0, after >= 0, after == minimum(1, before + paid - ends))
    given(before[i] < 1, after[j] < 1, (after[i] < 1) >> (j == i))
    gain, spent = worth(after) - worth(before), paid[j] + uniform_metric(n)[i, j]
    goal = spent <= (2 * n - 1) * ends + total(gain)
    show(goal)
    slack = gain + 2 * indicator(ends >= 1)
    have(slack >= 0)
    with assuming(i == j):
        calc(slack[j]).le(total(slack), by=one_term(a=slack, j=j))
        have(spent <= ends + gain[j])
    with assuming(i != j):
        have(slack * (vertex(n, i) + vertex(n, j)) <= slack)
        calc(slack[i] + slack[j]).eq(dot(slack, vertex(n, i) + vertex(n, j))).le(total(slack))
        with assuming(ends == 0):
            have(before[j] < 1)
            have(spent <= slack[i] + slack[j])
        with assuming(ends >= 1):
            have(spent <= ends - 2 + slack[i] + slack[j])
    have(spent <= ends + total(gain) + (2 * n - 2) * indicator(ends >= 1))
    have((n - 1) * indicator(ends >= 1) <= (n - 1) * ends)


@theorem(
    "mts.uniform.deterministic.tasks",
    source=bubeck(3),
    instances=runs.filling,
    notes=(POURED,),
)
def deterministic(game: Filling) -> None:
    """Stay unless the task marks the state, and else go to any unmarked one. On any tasks this is
    (2n − 1)-competitive, against every path q.
    """
    n, T, level = game.n, game.T, game.level
    p, q = integer("p", T + 1), any_path(n, T)
    with in_words("{0} stays until its state is marked, and then goes to an unmarked one", p):
        given(p >= 0, p < n)
        given(every(T, lambda t: (level[t + 1, p[t + 1]] < 1) & ((level[t + 1, p[t]] < 1) >> (p[t + 1] == p[t]))))
    show(game.cost(p, T) <= (2 * n - 1) * (game.cost(q, T) + 1))
    have(between(0, level, 1) & (game.phases >= 0), by=levels)
    by_induction(T, lambda t: level[t, p[t]] < 1)
    have(total(worth(level[0])) == 0)
    by_induction(
        T,
        lambda t: game.cost(p, t) <= (2 * n - 1) * game.completed(t) + total(worth(level[t])),
        by=lambda t: one_task(n, game.task[t], game.phases[t], level[t + 1], p[t], p[t + 1], before=level[t]),
    )
    spare = 2 - worth(level[T])
    have(spare >= 0)
    calc(1).le(spare[p[T]]).le(total(spare), by=one_term(a=spare, j=p[T]))
    have(game.completed(T) <= game.cost(q, T), by=phase)
    have(game.cost(p, T) <= (2 * n - 1) * (game.completed(T) + 1))


def spread(level: Expr) -> Expr:
    """The uniform law on the unmarked states."""
    return notation("unif({0})", unmarked(level) / total(unmarked(level)), level)


def potential(level: Expr, k: Expr) -> Expr:
    """With k states unmarked."""
    return dot(unmarked(level), level) / k - 2 * H(k)


@theorem("mts.uniform.randomized.task", source=bubeck(3), instances=runs.one_filling)
def one_random_task(n: Size, paid: Vector, ends: Natural, after: Vector, k: Size, k_next: Size) -> None:
    """The rise in the potential pays for a task and the chance of a move, with 2H_n for each phase that it ends."""
    before = unit_interval("before", n)
    old, new = unmarked(before), unmarked(after)
    given(paid >= 0, after == minimum(1, before + paid - ends), k == total(old), k_next == total(new))
    moved = 1 - indicator(ends == 0) * k_next / k
    goal = dot(paid, new) / k_next + moved <= 2 * H(n) * ends + potential(after, k_next) - potential(before, k)
    show(goal)
    was, stayed = dot(old, before), dot(new, before)
    calc(dot(paid, new)).eq(total(new * (ends + after - before))).eq(ends * k_next + dot(new, after) - stayed)
    for i in each(n):
        have((new[i] * before[i] >= 0) & (old[i] * before[i] <= old[i]))
    with assuming(ends == 0):
        for i in each(n):
            have(after[i] >= before[i])
            have(new[i] <= old[i])
        calc(was).le(total(new * before + old - new)).eq(stayed + k - k_next)
        calc(was / k).le(stayed / k + 1 - k_next / k).le(stayed / k_next + 1 - k_next / k)
        have(goal, by=harmonic_gap(k_next, k))
    with assuming(ends >= 1):
        have(H(k_next) <= H(n), by=harmonic_gap(k_next, n))
        have(H(n) * (ends - 1) >= ends - 1)
        with assuming(k >= 2):
            have(H(k) >= Fraction(3, 2), by=harmonic_gap(2, k))
            have((was / k <= 1) & (stayed / k_next >= 0))
            have(goal)
        with assuming(k == 1):
            for i in each(n):
                have(old[i] * (1 - before[i]) <= dot(old, 1 - before), by=one_term(a=old * (1 - before), j=i))
                have(was <= before[i])
            calc(was * k_next).eq(total(was * new)).le(stayed)
            have(goal)


class RandomFilling(Filling):
    """Stay if the state is unmarked after the task. If it is marked, at the end of a phase, and at the first task, draw
    one of the unmarked states.
    """

    def __init__(self) -> None:
        super().__init__()
        self.walk = walk = Walk(real("x", self.T + 1, self.n), self.T)
        with in_words("{0} stays, but draws a uniform unmarked state if a phase begins or its own is marked", walk.Q):
            given(every(self.T, lambda t: walk.Q[t] == redraw(self.stays(t), spread(self.level[t + 1]))))

    def stays(self, t: Expr) -> Expr:
        return indicator((t > 0) & (self.phases[t] == 0)) * unmarked(self.level[t + 1])

    def kept(self, t: Expr) -> Expr:
        """The chance of staying."""
        return total(self.stays(t)) / total(unmarked(self.level[t]))


@theorem("mts.uniform.randomized.unmarked", source=bubeck(3), instances=runs.filling)
def some_unmarked(game: Filling) -> None:
    """At least one state is unmarked, and within a phase no mark is lost."""
    n, T, level = game.n, game.T, game.level
    show(every(T + 1, lambda t: total(unmarked(level[t])) >= 1), every(T, game.keeps_marks))
    have(level <= 1, by=levels)
    have(every(T + 1, lambda t: some(n, lambda i: level[t, i] < 1)), by=levels)
    for t in each(T + 1):
        for i in obtain(lambda i: level[t, i] < 1, below=n):
            have(total(unmarked(level[t])) >= 1, by=one_term(a=unmarked(level[t]), j=i))


@theorem("mts.uniform.randomized.task_law", source=bubeck(3), instances=runs.random_filling)
def law(game: RandomFilling) -> None:
    """Each task is served at a uniform unmarked state. Within a phase, only the newly marked states move."""
    n, T, level, walk, x = game.n, game.T, game.level, game.walk, game.walk.x
    k = vector(T + 1, lambda t: total(unmarked(level[t])))

    def is_spread(t: Expr) -> Expr:
        return (t > 0) >> (x[t] == spread(level[t]))

    def facts(t: Expr) -> Expr:
        return (x[t + 1] == spread(level[t + 1])) & (transport(walk.plan(t), game.d) <= 1 - game.kept(t))

    show(every(T, facts), by=some_unmarked)
    have(k >= 1, by=some_unmarked)
    have(every(T, game.keeps_marks), by=some_unmarked)
    have(every(T + 1, lambda t: in_simplex(x[t])), by=couplings)
    for t in each(T, name="r"):
        stays, target, within = game.stays(t), spread(level[t + 1]), (t > 0) & (game.phases[t] == 0)
        have(in_simplex(target))
        have(between(0, stays, 1))
        with assuming(is_spread(t)):
            with assuming(within):
                for i in each(n):
                    have((level[t, i] <= level[t + 1, i]) & (x[t, i] == spread(level[t])[i]))
                    have(stays[i] * x[t, i] == stays[i] / k[t], only())
            have(stays * x[t] == stays / k[t])
            calc(dot(stays, x[t])).eq(total(stays / k[t])).eq(indicator(within) * k[t + 1] / k[t])
            move = one_move(n, x[t], stays, target, Q=walk.Q[t])
            have(x[t + 1] == stays * x[t] + (1 - dot(stays, x[t])) * target, by=move)
            for i in each(n):
                have(stays[i] * x[t, i] == stays[i] / k[t])
                have(x[t + 1, i] == stays[i] * x[t, i] + (1 - dot(stays, x[t])) * target[i])
                have((k[t] >= 1) & (k[t + 1] >= 1))
                have(x[t + 1, i] == target[i], only())
            have(facts(t), by=move)
    by_induction(T, is_spread)


@theorem(
    "mts.uniform.randomized.tasks",
    source=bubeck(3),
    instances=runs.random_filling,
    notes=(POURED, "By basics.harmonic, H_n ≤ 1 + log n."),
)
def randomized(game: RandomFilling) -> None:
    """On any tasks, randomised marking is 2H_n-competitive, against every path q."""
    n, T, level, task, walk, x = game.n, game.T, game.level, game.task, game.walk, game.walk.x
    q, k = any_path(n, T), vector(T + 1, lambda t: total(unmarked(level[t])))
    show(walk.cost(task, game.d) <= 2 * H(n) * (game.cost(q, T) + 1) + 1)

    def paid(t: Expr) -> Expr:
        return dot(task[t], x[t + 1]) + transport(walk.plan(t), game.d)

    def Psi(t: Value) -> Expr:
        return potential(level[t], k[t])

    have(between(0, level, 1) & (game.phases >= 0), by=levels)
    for t in each(T):
        have(x[t + 1] == spread(level[t + 1]), by=law)
        have(dot(task[t], x[t + 1]) == dot(task[t], unmarked(level[t + 1])) / k[t + 1])
        with assuming(game.phases[t] == 0):
            for i in each(n):
                have(level[t, i] <= level[t + 1, i], by=some_unmarked)
                have(unmarked(level[t + 1])[i] <= unmarked(level[t])[i], only())
            have(k[t + 1] <= k[t])
        kept = indicator(game.phases[t] == 0) * k[t + 1] / k[t]
        have((k[t] >= 1) & (transport(walk.plan(t), game.d) <= 1 - game.kept(t)), by=law)
        with assuming(t == 0):
            have(game.kept(t) == 0, only())
            have(kept <= 1)
        with assuming(t > 0):
            have(game.kept(t) == kept, only())
        have(kept <= game.kept(t) + indicator(t == 0))
        step = one_random_task(n, task[t], game.phases[t], level[t + 1], k[t], k[t + 1], before=level[t])
        have(paid(t) <= 2 * H(n) * game.phases[t] + Psi(t + 1) - Psi(t) + indicator(t == 0), by=step)
    have((k[0] == n) & (dot(unmarked(level[0]), level[0]) == 0))
    have(H(k[0]) == H(n))
    have(Psi(0) == -2 * H(n))
    have(dot(unmarked(level[T]), level[T]) <= k[T])
    have(Psi(T) <= 0, by=harmonic_gap(0, k[T]))
    have(H(n) >= 0)
    (
        calc(walk.cost(task, game.d))
        .eq(total(T, paid), by=rounding(d=game.d))
        .le(total(T, lambda t: 2 * H(n) * game.phases[t] + Psi(t + 1) - Psi(t) + indicator(t == 0)))
        .le(2 * H(n) * (game.completed(T) + 1) + 1)
        .le(2 * H(n) * (game.cost(q, T) + 1) + 1, by=phase)
    )
