"""The uniform metric, where every move costs 1: phases, and deterministic marking."""

from regretless.language import *
from regretless.theorems.foundations.basics import one_term
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import uniform_runs as runs
from regretless.theorems.tracking.mts.offline import cost, states
from regretless.theorems.tracking.mts.rounding import square_matrix


def uniform_metric(n: Expr) -> Expr:
    return square_matrix(n, lambda i, j: notation("1[{0} ≠ {1}]", 1 - indicator(i == j), i, j))


class Phases:
    """Continuous time, cut into T slots so that states are marked, and paths move, only between slots.

    State i pays task[t, i] during slot t, and has collected load[t, i] in the phase before it. It is marked once its
    load is 1, and the phase ends when all are.
    """

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n"), size("T")
        self.task, self.load, self.d = task, load, _ = (
            nonnegative("task", T, n),
            nonnegative("load", T + 1, n),
            uniform_metric(n),
        )
        self.ends = ends = integer("ends", T)
        after = vector(T, lambda t: load[t] + task[t])
        given(load[0] == 0, between(0, ends, 1), every(T, lambda t: load[t + 1] == (1 - ends[t]) * after[t]))
        self.complete = given(every(T, lambda t: (ends[t] == 1) >> (after[t] >= 1)))
        given(every(T, lambda t: (ends[t] == 0) >> some(n, lambda i: after[t, i] < 1)))
        given(every(T, lambda t: every(n, lambda i: (load[t, i] < 1) >> (after[t, i] <= 1))))

    def completed(self, t: Value) -> Expr:
        return total(t, lambda s: self.ends[s])

    def cost(self, p: Expr, t: Value) -> Expr:
        return cost(self.task, self.d, p, t)


@theorem("mts.uniform.phase", source=bubeck(3), instances=runs.marking)
def phase(game: Phases) -> None:
    """Every path pays at least 1 in each completed phase: it moves, or its state collects a whole unit."""
    T, load, task, q = game.T, game.load, game.task, states("q", game.n, game.T + 1)
    show(game.completed(T) <= game.cost(q, T))
    for t in induction(T, lambda t: game.completed(t) + minimum(1, load[t, q[t]]) <= game.cost(q, t)):
        after = load[t, q[t + 1]] + task[t, q[t + 1]]
        have(minimum(1, after) <= minimum(1, load[t, q[t]]) + task[t, q[t + 1]] + game.d[q[t], q[t + 1]])
        with assuming(game.ends[t] == 1):
            have((after >= 1) & (load[t + 1, q[t + 1]] == 0))
        with assuming(game.ends[t] == 0):
            have(load[t + 1, q[t + 1]] == after)
        have(game.ends[t] + minimum(1, load[t + 1, q[t + 1]]) <= minimum(1, after))
    have(minimum(1, load[T, q[T]]) >= 0)
    calc(game.completed(T)).le(game.completed(T) + minimum(1, load[T, q[T]])).le(game.cost(q, T))


@theorem("mts.uniform.deterministic.slot", source=bubeck(3))
def one_slot(n: Size, before: Vector, paid: Vector, j: Index) -> None:
    """Let a state be worth its load while it is unmarked, and 2 once it is marked. A slot raises the total worth by
    the service at an unmarked state j, and by 1 more if j gets marked.
    """
    given(before >= 0, paid >= 0, before[j] < 1, before[j] + paid[j] <= 1)
    gain = worth(before + paid) - worth(before)
    show(paid[j] + indicator(before[j] + paid[j] >= 1) <= total(gain))
    have(gain >= 0)
    calc(paid[j] + indicator(before[j] + paid[j] >= 1)).le(gain[j]).le(total(gain), by=one_term(a=gain))


def worth(load: Expr) -> Expr:
    return vector(load.sizes[0], lambda i: where(load[i] < 1, load[i], 2))


@theorem(
    "mts.uniform.deterministic",
    source=bubeck(3),
    instances=runs.marking,
    notes=(
        "This is the game in continuous time. For any sequence of tasks see mts.uniform.deterministic.tasks.",
        "No deterministic ratio is below 2n − 1, on any metric (Borodin, Linial and Saks, 1992).",
        "As transcribed, dn stands for 2n.",
    ),
)
def deterministic(game: Phases) -> None:
    """Stay until the state is marked, then go to any unmarked one: a phase costs at most n stays and n − 1 moves."""
    n, T, load, task, ends = game.n, game.T, game.load, game.task, game.ends
    p, q = states("p", n, T + 1), states("q", n, T + 1)
    given(every(T, lambda t: (load[t, p[t + 1]] < 1) & ((load[t, p[t]] < 1) >> (p[t + 1] == p[t]))))

    def due(t: Value) -> Expr:
        return indicator(load[t, p[t]] >= 1)

    def allowance(t: Value) -> Expr:
        return (2 * n - 1) * game.completed(t) + total(worth(load[t]))

    show(game.cost(p, T) <= (2 * n - 1) * (game.cost(q, T) + 1))
    for t in induction(T, lambda t: game.cost(p, t) + due(t) <= allowance(t)):
        j, after = p[t + 1], load[t] + task[t]
        have(game.d[p[t], j] <= due(t))
        have(
            task[t, j] + indicator(after[j] >= 1) <= total(worth(after) - worth(load[t])),
            by=one_slot(n, load[t], task[t], j),
        )
        step = task[t, j] + due(t + 1) <= (2 * n - 1) * ends[t] + total(worth(load[t + 1]) - worth(load[t]))
        with assuming(ends[t] == 1):
            have((total(worth(after)) == 2 * n) & (total(worth(load[t + 1])) == 0))
            have(step)
        with assuming(ends[t] == 0):
            have(load[t + 1] == after)
            have(total(worth(load[t + 1])) == total(worth(after)))
            have(step)
        have(step)
    have(game.cost(p, T) + due(T) <= allowance(T))
    spare = 2 - worth(load[T])
    have(spare >= 0)
    calc(1 - due(T)).le(spare[p[T]]).le(total(spare), by=one_term(a=spare, j=p[T]))
    have(game.completed(T) <= game.cost(q, T), by=phase)
