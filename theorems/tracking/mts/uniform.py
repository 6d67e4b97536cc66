"""The uniform metric, where every move costs 1: marking, and lower bounds."""

from regretless.language import *
from regretless.theorems.foundations.basics import extrema, harmonic_number, one_term
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import uniform_runs as runs
from regretless.theorems.tracking.mts.offline import cost, is_work_function, states
from regretless.theorems.tracking.mts.rounding import matrix


def uniform_metric(n: Expr) -> Expr:
    return matrix(n, lambda i, j: notation("1[{0} ≠ {1}]", 1 - indicator(i == j), i, j))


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
        self.incomplete = given(every(T, lambda t: (ends[t] == 0) >> some(n, lambda i: after[t, i] < 1)))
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
        "By mts.water_filling, the same holds in discrete time.",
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
    have(total(worth(load[0])) == 0)
    for t in induction(T, lambda t: game.cost(p, t) + due(t) <= allowance(t)):
        j, after = p[t + 1], load[t] + task[t]
        have(game.d[p[t], j] <= due(t))
        have(
            task[t, j] + indicator(after[j] >= 1) <= total(worth(after) - worth(load[t])),
            by=one_slot(n, load[t], task[t], j),
        )
        step = task[t, j] + due(t + 1) <= (2 * n - 1) * ends[t] + total(worth(load[t + 1]) - worth(load[t]))
        with assuming(ends[t] == 1):
            have((after >= 1) & (load[t + 1] == 0))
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


class Penalties:
    """Each task charges one state P ≥ 1, and V is the work function: OPT is the least entry of V_T."""

    def __init__(self, n: Expr, T: Expr, hit: Expr, V: Expr, start: Expr) -> None:
        penalty = real("penalty")
        self.task, self.d = vector(T, lambda t: penalty * vertex(n, hit[t])), uniform_metric(n)
        given(penalty >= 1, is_work_function(V, self.task, self.d, start))
        self.optimum = notation("OPT", smallest(V[T]))


def within(V: Expr, r: Value) -> Expr:
    """How many states can be reached at cost at most r."""
    return total(V.sizes[0], lambda i: indicator(V[i] <= r))


@theorem("mts.uniform.deterministic_lower.reach", source=bubeck(3))
def reachable(n: Size, V: Vector, r: Real) -> None:
    """If some state is within reach, the cheapest is."""
    given(within(V, r) >= 1)
    show(smallest(V) <= r)
    with assuming(smallest(V) > r):
        have(V > r)
        have(within(V, r) == 0)


@theorem("mts.uniform.deterministic_lower.hide", source=bubeck(3))
def hide(n: Size, V: Vector, V_next: Vector, j: Index, penalty: Real, r: Real) -> None:
    """A task at j spoils at most one of the states within reach at cost r, and one move reaches all the others."""
    d = uniform_metric(n)
    given(every(n, lambda i: V_next[i] == penalty * vertex(n, j)[i] + smallest(n, lambda k: V[k] + d[k, i])))
    show(within(V_next, r) >= within(V, r) - 1, (within(V, r) >= 1) >> (within(V_next, r + 1) >= n - 1))
    have(within(V, r) >= 0)
    for i in each(n):
        have(smallest(n, lambda k: V[k] + d[k, i]) <= V[i] + d[i, i])
        have(indicator(V_next[i] <= r) >= indicator(V[i] <= r) - indicator(i == j))
    have(within(V_next, r) >= total(n, lambda i: indicator(V[i] <= r) - indicator(i == j)))
    with assuming(within(V, r) >= 1):
        have(smallest(V) <= r, by=reachable)
        for a in obtain(lambda a: V[a] == smallest(V), by=extrema(a=V), below=n):
            for i in each(n):
                have(smallest(n, lambda k: V[k] + d[k, i]) <= V[a] + d[a, i])
                have(indicator(V_next[i] <= r + 1) >= 1 - indicator(i == j))
            have(within(V_next, r + 1) >= total(n, lambda i: 1 - indicator(i == j)))


@theorem("mts.uniform.deterministic_lower", source=bubeck(3), instances=runs.cruel)
def deterministic_lower(T: Size) -> None:
    """Charging the player's own state costs it 1 a round, while the optimum hides for n − 1 rounds at a time."""
    n = size("n", 2)
    p, V = states("p", n, T + 1), real("V", T + 1, n)
    game = Penalties(n, T, p, V, p[0])

    def blocks(t: Value) -> Expr:
        return ceil(t / (n - 1))

    show(cost(game.task, game.d, p, T) >= T, game.optimum <= blocks(T))
    have(every(T, lambda t: game.task[t, p[t + 1]] + game.d[p[t], p[t + 1]] >= 1))
    have(within(V[0], 0) >= 1, by=one_term(a=vector(n, lambda i: indicator(V[0, i] <= 0)), j=p[0]))
    for t in induction(T, lambda t: within(V[t], blocks(t)) >= 1 + blocks(t) * (n - 1) - t):
        r, r_next = blocks(t), blocks(t + 1)
        spoiled = hide(n, V[t], V[t + 1], p[t], r=r)
        have(within(V[t + 1], r) >= within(V[t], r) - 1, by=spoiled)
        have(r * (n - 1) >= t, by=next_block(n - 1, t))
        have(within(V[t + 1], r + 1) >= n - 1, by=spoiled)
        step = within(V[t + 1], r_next) >= r_next * (n - 1) - t
        with assuming(r * (n - 1) <= t):
            have(r_next == r + 1, by=next_block(n - 1, t))
            have(within(V[t + 1], r_next) >= within(V[t + 1], r + 1))
            have(step)
        with assuming(r * (n - 1) > t):
            have(r_next == r, by=next_block(n - 1, t))
            have(within(V[t + 1], r_next) >= within(V[t + 1], r))
            have(step)
        have(step)
    have(within(V[T], blocks(T)) >= 1, by=next_block(n - 1, T))
    have(game.optimum <= blocks(T), by=reachable(n, V[T], blocks(T)))


@theorem("mts.uniform.deterministic_lower.blocks", source=bubeck(3))
def next_block(b: Size, t: Natural) -> None:
    """One more round needs a new block of b rounds exactly when the last one is full."""
    r, r_next = ceil(t / b), ceil((t + 1) / b)
    show(r * b >= t, (r * b <= t) >> (r_next == r + 1), (r * b > t) >> (r_next == r))
    have((r * b >= t) & ((r - 1) * b < t))
    have((r_next * b >= t + 1) & ((r_next - 1) * b < t + 1))
    with assuming(r * b <= t):
        have((r_next > r) & (r_next < r + 2))
    with assuming(r * b > t):
        have(r * b >= t + 1)
        have((r_next > r - 1) & (r_next < r + 1))


class RandomTasks:
    """The states that are charged are independent and uniform."""

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n", 2), size("T")
        self.hit = draws(n, T, law=lambda t: vector(n, lambda i: 1 / n))


@theorem("mts.uniform.randomized_lower.player", source=bubeck(3))
def player_pays(game: RandomTasks, penalty: Real) -> None:
    """Each task finds the player with probability 1/n. Its own coins are independent of the tasks, so fix them."""
    n, T, hit, p = game.n, game.T, game.hit, known("p", game.T + 1, sort=INT)
    given(penalty >= 1, p >= 0, p < n)
    paid = vector(T, lambda t: penalty * indicator(p[t + 1] == hit[t]) + uniform_metric(n)[p[t], p[t + 1]])
    show(E(total(paid)) >= T / n)
    for t in each(T):
        found = indicator(p[t] == hit[t])
        have(paid[t] >= found)
        calc(E(paid[t])).ge(E(found)).eq(E(E_t(t, found))).eq(1 / n)
    calc(E(total(paid))).eq(total(T, lambda t: E(paid[t]))).ge(T / n)


@theorem(
    "mts.uniform.randomized_lower",
    source=bubeck(3),
    instances=runs.random_tasks,
    automatic=False,
    notes=("The optimal ratio on the uniform metric is between H_n and (1 + o(1))·H_n.",),
)
def randomized_lower(game: RandomTasks, start: Index) -> None:
    """On random tasks the optimum pays about once in n·H_(n−1) rounds, so no randomised ratio is below H_(n−1)."""
    n, T = game.n, game.T
    tasks = Penalties(n, T, game.hit, known("V", T + 1, n), start)
    show(E(tasks.optimum) <= T / (n * harmonic_number(n - 1)) + 1)
