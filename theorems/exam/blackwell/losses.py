"""The losses of mixed actions: they are linear in each action, and no further apart than the pure ones."""

from regretless.language import *
from regretless.theorems.exam.blackwell import runs
from regretless.theorems.exam.blackwell.model import Game
from regretless.theorems.sources import stoltz


@theorem("blackwell.model.averages", source=stoltz(3))
def averages(n: Size, d: Size, p: Simplex, R: Real) -> None:
    """A ball that has some points has their averages."""
    x, y = real("x", n, d), real("y", d)
    given(every(n, lambda i: norm_squared(x[i] - y) <= R**2))
    mean = notation("x̄", total(n, lambda i: p[i] * x[i]))
    show(norm_squared(mean - y) <= R**2)
    for k in each(d, name="k"):
        spread = total(n, lambda i: p[i] * (x[i, k] - mean[k]) ** 2)
        have(spread >= 0)
        have(total(n, lambda i: p[i] * (x[i, k] - y[k]) ** 2) == (mean[k] - y[k]) ** 2 + spread)
    (
        calc(norm_squared(mean - y))
        .le(total(d, lambda k: total(n, lambda i: p[i] * (x[i, k] - y[k]) ** 2)))
        .eq(total(n, lambda i: p[i] * norm_squared(x[i] - y)))
        .le(R**2)
    )


@theorem("blackwell.model.diameter", source=stoltz(3), instances=runs.GAMES)
def diameter(game: Game) -> None:
    """Losses of norm at most L are within 2L of each other."""
    L, loss = game.radius(), game.loss
    show(game.has_diameter(2 * L))
    for i in each(game.N):
        for j in each(game.M, name="j"):
            for a in each(game.N, name="a"):
                for b in each(game.M, name="b"):
                    x, y = loss[i, j], loss[a, b]
                    calc(norm_squared(x - y)).le(total(2 * x**2 + 2 * y**2)).le((2 * L) ** 2)


@theorem("blackwell.model.mixed", source=stoltz(3), instances=runs.GAMES)
def mixed_losses(game: Game) -> None:
    """The losses of mixed actions are within the diameter of each other too."""
    N, M, loss, D = game.N, game.M, game.loss, game.diameter()
    p, u, j, b = simplex("p", N), simplex("u", N), index("j", M), index("b", M)
    x, y = game.against(p, j), game.against(u, b)
    show(norm_squared(x - y) <= D**2)
    for i in each(N):
        (
            calc(norm_squared(loss[i, j] - y))
            .eq(norm_squared(y - loss[i, j]))
            .le(D**2, by=averages(p=u, x=lambda a: loss[a, b], y=loss[i, j], R=D))
        )
    have(norm_squared(x - y) <= D**2, by=averages(p=p, x=lambda i: loss[i, j], y=y, R=D))


@theorem("blackwell.model.linear", source=stoltz(3))
def linear(game: Game) -> None:
    """Seen along a direction a from a point c, the game is a matrix game."""
    N, d = game.N, game.d
    p, j, a, c = simplex("p", N), index("j", game.M), real("a", d), real("c", d)
    show(total(N, lambda i: p[i] * dot(a, game.loss[i, j] - c)) == dot(a, game.against(p, j)) - dot(a, c))


@theorem("blackwell.model.bilinear", source=stoltz(3))
def bilinear(game: Game) -> None:
    """The same, against a mixed action."""
    N, M, d = game.N, game.M, game.d
    p, q, a, c = simplex("p", N), simplex("q", M), real("a", d), real("c", d)
    value = total(M, lambda j: q[j] * total(N, lambda i: p[i] * dot(a, game.loss[i, j] - c)))
    show(value == dot(a, game.mixed(p, q) - c))
    (
        calc(value)
        .eq(total(M, lambda j: q[j] * (dot(a, game.against(p, j)) - dot(a, c))), by=lambda j: linear(j=j))
        .eq(dot(a, game.mixed(p, q) - c))
    )
