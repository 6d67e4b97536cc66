"""Following the leader: play the best point in hindsight so far, with a regulariser to steady it."""

from regretless.language import *
from regretless.theorems.classics import runs
from regretless.theorems.sources import hazan


@theorem("ftrl.be_the_leader", source=hazan("section 5.2"))
def be_the_leader(n: Size, T: Size, x: Iterates, u: Vector) -> None:
    """Playing the leader one round early costs no more than the regulariser's range. Nothing need be convex."""
    R, f, K = unknown_function("R", on=n), unknown_function("f", on=n, for_each=T), region("K", n)

    def so_far(t: Expr, v: Expr) -> Expr:
        return R(v) + total(t, lambda s: f[s](v))

    given(K(u), every(T + 1, lambda t: minimizes(x[t], lambda v: so_far(t, v), K)))
    show(total(T, lambda t: f[t](x[t + 1]) - f[t](u)) <= R(u) - R(x[0]))
    for t in induction(T, lambda t: R(x[0]) + total(t, lambda s: f[s](x[s + 1])) <= so_far(t, x[t])):
        have(so_far(t, x[t]) <= so_far(t, x[t + 1]))
    have(so_far(T, x[T]) <= so_far(T, u))


@theorem("ftrl.stability", source=hazan("section 5.2"))
def stability(n: Size, eta: Positive, G: Vector, g: Vector, x: Vector, y: Vector) -> None:
    """One more loss g costs the leader x, against any point y, at most η/2 times the square of its dual norm."""
    R, K, N = unknown_function("R", on=n), region("K", n), unknown_norm("N", n)
    given(convex(K), strongly_convex(R, 1, N, on=K), minimizes(x, lambda v: R(v) / eta + dot(G, v), K), K(y))
    show(R(x) / eta + dot(G + g, x) <= R(y) / eta + dot(G + g, y) + eta / 2 * dual(N, g) ** 2)


@theorem("ftrl.regret", source=hazan("section 5.2"), instances=runs.LEADERS)
def regret(n: Size, T: Size, eta: Positive, g: Vectors, x: Iterates, u: Vector) -> None:
    """The regret of following the regularised leader, for a regulariser that is strongly convex in any norm."""
    R, K, N = unknown_function("R", on=n), region("K", n), unknown_norm("N", n)

    def so_far(t: Expr, v: Expr) -> Expr:
        return R(v) / eta + dot(total(t, lambda s: g[s]), v)

    def paid(t: Expr) -> Expr:
        return total(t, lambda s: dot(g[s], x[s]) - eta / 2 * dual(N, g[s]) ** 2)

    given(convex(K), strongly_convex(R, 1, N, on=K), K(u))
    given(every(T + 1, lambda t: minimizes(x[t], lambda v: so_far(t, v), K)))
    show(
        total(T, lambda t: dot(g[t], x[t] - u))
        <= (R(u) - R(x[0])) / eta + eta / 2 * total(T, lambda t: dual(N, g[t]) ** 2)
    )
    for t in induction(T, lambda t: R(x[0]) / eta + paid(t) <= so_far(t, x[t])):
        have(
            so_far(t, x[t]) + dot(g[t], x[t]) <= so_far(t + 1, x[t + 1]) + eta / 2 * dual(N, g[t]) ** 2,
            by=stability(G=total(t, lambda s: g[s]), g=g[t], x=x[t], y=x[t + 1]),
        )
    have(so_far(T, x[T]) <= so_far(T, u))
