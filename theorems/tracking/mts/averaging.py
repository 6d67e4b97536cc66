"""Time averaging: from a path in continuous time to one distribution for each task."""

from regretless.language import *
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts import task_runs as runs
from regretless.theorems.tracking.mts.calculus import integrate


class Averages:
    """Task t is the cost during [t, t + 1), and is served at the mean x̄_(t+1) of x over that time. X integrates x."""

    def __init__(self, c: Expr, x: Expr, T: Expr) -> None:
        n = x.sizes[0]
        self.task, self.x_bar, self.X = task, x_bar, X = (
            real("task", T, n),
            real("x_bar", T + 1, n),
            unknown_function("X", sizes=(n,)),
        )
        self.steady = given(every(T, lambda t: during(t, t + 1, lambda s: c(s) == task[t], closed=False)))
        given(path(X, x, 0, T), x_bar[0] == x(0), every(T, lambda t: x_bar[t + 1] == X(t + 1) - X(t)))
        self.service = total(T, lambda t: dot(task[t], x_bar[t + 1]))

    def movement(self, length: Body) -> Expr:
        return total(self.task.sizes[0], lambda t: length(self.x_bar[t + 1] - self.x_bar[t]))


def signs(v: Expr) -> Expr:
    return vector(v.sizes[0], lambda i: where(v[i] >= 0, 1, -1))


@theorem("mts.time_averaging.detour", source=bubeck(3), instances=runs.one_task)
def detour(n: Size, a: Real, x_bar: Vector, p: Vector, q: Vector) -> None:
    """Over one unit of time, going from the start to the mean and on to the end is no longer than the path.
    Here p and q are any vectors of dual norm at most 1.
    """
    w, M = nonnegative("w", n), unknown_function("M")
    x, x_dot, X = (unknown_function(name, sizes=(n,)) for name in ("x", "x_dot", "X"))
    b = a + 1
    given(path(x, x_dot, a, b), path(X, x, a, b), path(M, lambda s: dot(w, abs(x_dot(s))), a, b))
    given(x_bar == X(b) - X(a), between(-w, p, w), between(-w, q, w))

    def gain(s: Expr) -> Expr:
        return dot(p - q, X(s)) + (b - s) * dot(p, x(s)) + (s - a) * dot(q, x(s))

    def slope(s: Expr) -> Expr:
        return (b - s) * dot(p, x_dot(s)) + (s - a) * dot(q, x_dot(s))

    integrated = integrate(a, b, f=gain, df=slope, g=M, dg=lambda s: dot(w, abs(x_dot(s))))
    show(dot(p, x_bar - x(a)) + dot(q, x(b) - x_bar) <= M(b) - M(a), by=integrated)
    for s in arbitrary("s"):
        with assuming(s >= a, s < b):
            for dual in (p, q):
                have(dual * x_dot(s) <= w * abs(x_dot(s)))
                have(dot(dual, x_dot(s)) <= dot(w, abs(x_dot(s))))
            have(slope(s) <= dot(w, abs(x_dot(s))))
    have(dot(p - q, x_bar) == dot(p - q, X(b) - X(a)))


@theorem(
    "mts.time_averaging",
    source=bubeck(3),
    instances=runs.averages,
    notes=("The mean x̄_(t+1) is known once task t is, so the averaged player is online if the path is.",),
)
def time_averaging(n: Size, T: Size) -> None:
    """The averages pay the same service as the path, and move no more, in any weighted ℓ¹ norm."""
    w = nonnegative("w", n)
    c, x, x_dot = (unknown_function(name, sizes=(n,)) for name in ("c", "x", "x_dot"))

    def length(h: Expr) -> Expr:
        return notation("‖{0}‖_w", dot(w, abs(h)), h)

    given(path(x, x_dot, 0, T))
    S, M = running_integral("S", lambda s: dot(c(s), x(s)), T), running_integral("M", lambda s: length(x_dot(s)), T)
    mean = Averages(c, x, T)
    task, x_bar, X = mean.task, mean.x_bar, mean.X
    show(mean.service == S(T), mean.movement(length) <= M(T))
    for t in each(T):
        for s in arbitrary("s"):
            with assuming(s >= t, s < t + 1):
                have(dot(c(s), x(s)) == dot(task[t], x(s)), by=mean.steady(t, s))
        both_ways = [increasing(lambda s: k * (S(s) - dot(task[t], X(s))), t, t + 1) for k in (1, -1)]
        calc(dot(task[t], x_bar[t + 1])).eq(dot(task[t], X(t + 1) - X(t))).eq(S(t + 1) - S(t), by=both_ways)
        out, back, behind = x_bar[t + 1] - x(t), x(t + 1) - x_bar[t + 1], x(t) - x_bar[t]
        p, q = w * signs(out), w * signs(back)
        (
            calc(length(out) + length(back))
            .eq(dot(p, out) + dot(q, back))
            .le(M(t + 1) - M(t), by=detour(n, t, x_bar[t + 1], p, q))
        )
        have(abs(x_bar[t + 1] - x_bar[t]) <= abs(out) + abs(behind))
        have(length(x_bar[t + 1] - x_bar[t]) <= length(out) + length(behind))
    by_induction(T, lambda t: total(t, lambda s: dot(task[s], x_bar[s + 1])) == S(t))
    have(length(x(0) - x_bar[0]) == 0)
    by_induction(T, lambda t: total(t, lambda s: length(x_bar[s + 1] - x_bar[s])) + length(x(t) - x_bar[t]) <= M(t))
    have(mean.movement(length) + length(x(T) - x_bar[T]) <= M(T))


@theorem("mts.time_averaging.linear", source=bubeck(3), instances=runs.one_task)
def keeps_equations(n: Size, a: Real, x_bar: Vector, normal: Vector, level: Real) -> None:
    """The mean obeys any linear equation that the path does."""
    x, X = (unknown_function(name, sizes=(n,)) for name in ("x", "X"))
    given(path(X, x, a, a + 1), x_bar == X(a + 1) - X(a), during(a, a + 1, lambda s: dot(normal, x(s)) == level))
    show(dot(normal, x_bar) == level)
    both_ways = [increasing(lambda s: k * (dot(normal, X(s)) - level * s), a, a + 1) for k in (1, -1)]
    calc(dot(normal, x_bar)).eq(dot(normal, X(a + 1) - X(a))).eq(level, by=both_ways)
