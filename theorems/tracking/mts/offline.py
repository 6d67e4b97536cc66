"""Tasks in discrete time: the offline optimum, and the reduction to continuous time by water-filling."""

from regretless.language import *
from regretless.theorems.foundations.basics import extrema
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import task_runs as runs


def states(name: str, n: Expr, *sizes: Value) -> Expr:
    """An array of states."""
    p = integer(name, *sizes)
    given(p >= 0, p < n)
    return p


def any_path(n: Expr, T: Expr, start: Expr | None = None) -> Expr:
    """The path q that the player is compared with. The cheapest one costs OPT."""
    q = integer("q", T + 1)
    with in_words("{0} is any path", q) if start is None else in_words("{0} is any path from {1}", q, start):
        given(q >= 0, q < n)
        if start is not None:
            given(q[0] == start)
    return q


def cost(task: Expr, d: Expr, p: Expr, T: Value) -> Expr:
    """Service plus movement, when the path starts at p_0 and serves task t at p_(t+1)."""
    return notation("cost_{1}({0})", total(T, lambda t: task[t, p[t + 1]] + d.at(p[t]).at(p[t + 1])), p, T)


def is_work_function(V: Expr, task: Expr, d: Expr, start: Expr) -> Expr:
    """V[t, i] is the least cost of serving t tasks and ending at i."""
    T, n = (Expr(bound) for bound in task.sizes)
    step = every(T, lambda t: every(n, lambda i: V[t + 1, i] == task[t, i] + smallest(n, lambda j: V[t, j] + d[j, i])))
    return notation("{0} is the work function from {1}", (V[0] == d[start]) & step, V, start)


class Tasks:
    """T tasks, fixed in advance, on a metric space with n states."""

    def __init__(self) -> None:
        self.n, self.T = n, T = size("n"), size("T")
        self.d, self.task = d, _ = nonnegative("d", n, n), nonnegative("task", T, n)
        given(every(n, lambda i: d[i, i] == 0))
        self.triangle = given(every(n, lambda i: every(n, lambda j: every(n, lambda k: d[i, k] <= d[i, j] + d[j, k]))))

    def cost(self, p: Expr, T: Expr | None = None) -> Expr:
        return cost(self.task, self.d, p, self.T if T is None else T)


class WorkFunction(Tasks):
    """The dynamic programme V, and a path p from the same start."""

    def __init__(self) -> None:
        super().__init__()
        self.V, self.p = real("V", self.T + 1, self.n), states("p", self.n, self.T + 1)
        given(is_work_function(self.V, self.task, self.d, self.p[0]))


@theorem(
    "mts.offline_dp",
    source=bubeck(3),
    instances=runs.any_path,
    notes=(
        "The player sees each task before it moves, and pays service plus movement. It is (α, β)-competitive if its "
        "expected cost is at most α·OPT + β for all tasks, where OPT is the least cost of a path from the same start.",
    ),
)
def offline_dp(game: WorkFunction) -> None:
    """No path costs less than the least entry of V_T. By the next result, that entry is OPT."""
    V, p, T = game.V, game.p, game.T
    show(smallest(V[T]) <= game.cost(p))
    for t in induction(T, lambda t: V[t, p[t]] <= game.cost(p, t)):
        have(smallest(game.n, lambda j: V[t, j] + game.d[j, p[t + 1]]) <= V[t, p[t]] + game.d[p[t], p[t + 1]])
    calc(smallest(V[T])).le(V[T, p[T]]).le(game.cost(p))


@theorem("mts.offline_dp.attained", source=bubeck(3), instances=runs.best_path)
def attained(game: WorkFunction) -> None:
    """Following the minimisers back from the least entry of V_T gives a path of that cost."""
    n, T, d, V, p = game.n, game.T, game.d, game.V, game.p

    def arrival(t: Expr, j: Expr) -> Expr:
        return V[t, j] + d[j, p[t + 1]]

    given(V[T, p[T]] == smallest(V[T]))
    given(every(1, T, lambda t: arrival(t, p[t]) == smallest(n, lambda j: arrival(t, j))))
    show(game.cost(p) == smallest(V[T]), by=offline_dp)
    first = vector(n, lambda j: arrival(wrap(0), j))
    for j in obtain(lambda j: first[j] == smallest(first), by=extrema(a=first), below=n):
        have(d[p[0], p[1]] <= smallest(first), by=game.triangle(p[0], j, p[1]))
    by_induction(T, lambda t: game.cost(p, t) <= V[t, p[t]], first=1)
    have(game.cost(p) <= V[T, p[T]])


def filled(task: Value, start: Value, end: Value) -> Expr:
    """What a state pays between two times of a block, where it is charged at rate 1 until the time `task`."""
    return minimum(task, end) - minimum(task, start)


@theorem(
    "mts.water_filling.held",
    source=bubeck(3),
    notes=("So the continuous optimum is at most the discrete one; by mts.water_filling they are equal.",),
)
def held(n: Size, c: Vector, j: Index) -> None:
    """A block lasts max c, so staying at one state costs what the task does."""
    given(c >= 0)
    show(filled(c[j], 0, largest(c)) == c[j])


@theorem("mts.water_filling", source=bubeck(3), instances=runs.water_filling)
def water_filling(game: Tasks, m: Size) -> None:
    """In the block of task t, a continuous path enters q[t, j + 1] at time τ[t, j]. Serving each task at the cheapest
    state at which the path spends time in its block costs no more service, and no more movement.
    """
    n, T, d, task = game.n, game.T, game.d, game.task
    tau, q, p, pick = real("tau", T, m + 1), states("q", n, T + 1, m + 1), states("p", n, T + 1), states("pick", m, T)

    def in_block(formula: Body) -> Expr:
        return every(T, lambda t: every(m, lambda j: formula(t, j)))

    def walked(t: Expr, count: Value) -> Expr:
        return total(count, lambda j: d[q[t, j], q[t, j + 1]])

    def served(t: Expr) -> Expr:
        return total(m, lambda j: filled(task[t, q[t, j + 1]], tau[t, j], tau[t, j + 1]))

    given(every(T, lambda t: (tau[t, 0] == 0) & (tau[t, m] == largest(task[t])) & (q[t + 1, 0] == q[t, m])))
    given(in_block(lambda t, j: tau[t, j] <= tau[t, j + 1]))
    given(p[0] == q[0, 0], every(T, lambda t: p[t + 1] == q[t, pick[t] + 1]))
    given(in_block(lambda t, j: (tau[t, j] < tau[t, j + 1]) >> (task[t, p[t + 1]] <= task[t, q[t, j + 1]])))
    show(
        total(T, lambda t: task[t, p[t + 1]]) <= total(T, served),
        total(T, lambda t: d[p[t], p[t + 1]]) <= total(T, lambda t: walked(t, m)),
    )
    for t in each(T):
        least = task[t, p[t + 1]]
        for j in each(m, name="j"):
            have(
                filled(least, tau[t, j], tau[t, j + 1]) <= filled(task[t, q[t, j + 1]], tau[t, j], tau[t, j + 1]),
                by=fills_more(least, task[t, q[t, j + 1]], tau[t, j], tau[t, j + 1]),
            )
        calc(least).eq(filled(least, tau[t, 0], tau[t, m])).eq(
            total(m, lambda j: filled(least, tau[t, j], tau[t, j + 1]))
        ).le(served(t))
        k = pick[t] + 1
        calc(d[q[t, 0], p[t + 1]]).eq(d[q[t, 0], q[t, k]]).le(walked(t, k), by=polygon(m, 0, k, q=q[t]))
        (
            calc(d[p[t + 1], q[t + 1, 0]])
            .eq(d[q[t, k], q[t, m]])
            .le(walked(t, m) - walked(t, k), by=polygon(m, k, m, q=q[t]))
        )
    by_induction(
        T, lambda t: total(t, lambda s: d[p[s], p[s + 1]]) + d[p[t], q[t, 0]] <= total(t, lambda s: walked(s, m))
    )


@theorem("mts.water_filling.dearer", source=bubeck(3))
def fills_more(least: Real, other: Real, a: Real, b: Real) -> None:
    """Over the same times, a dearer state pays at least as much."""
    given(a <= b, (a < b) >> (least <= other))
    show(filled(least, a, b) <= filled(other, a, b))


@theorem("mts.water_filling.polygon", source=bubeck(3), instances=runs.polygon)
def polygon(game: Tasks, m: Size, a: Natural, b: Integer) -> None:
    """A walk is at least as long as the distance between its ends."""
    d, q = game.d, states("q", game.n, m + 1)
    given(a <= b, b <= m)

    def walked(count: Expr) -> Expr:
        return total(count, lambda j: d[q[j], q[j + 1]])

    show(d[q[a], q[b]] <= walked(b) - walked(a))
    by_induction(
        b, lambda j: d[q[a], q[j]] <= walked(j) - walked(a), first=a, by=lambda j: game.triangle(q[a], q[j], q[j + 1])
    )
