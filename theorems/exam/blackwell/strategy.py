"""Blackwell's strategy brings the average of its mean losses to the target, on every sequence of replies."""

from regretless.language import *
from regretless.theorems.exam.blackwell import runs
from regretless.theorems.exam.blackwell.model import AnyReplies, Game, rounds
from regretless.theorems.foundations.basics import extrema
from regretless.theorems.robustness import convexity
from regretless.theorems.sources import stoltz


class Matrix:
    """A zero-sum game, in which the row player loses G[i, j]."""

    def __init__(self) -> None:
        self.N, self.M = size("N"), size("M")
        self.G = real("G", self.N, self.M)

    def columns(self, p: Expr) -> Expr:
        return vector(self.M, lambda j: total(self.N, lambda i: p[i] * self.G[i, j]))

    def value(self, p: Expr, q: Expr) -> Expr:
        return notation("{0}ᵀG{1}", dot(q, self.columns(p)), p, q)

    def is_saddle(self, p: Expr, q: Expr) -> Expr:
        """The most that p can lose is at most the least that q can win."""
        guarantees = every(self.N, lambda i: self.columns(p) <= dot(self.G[i], q))
        return in_simplex(p) & in_simplex(q) & guarantees


@theorem(
    "blackwell.minimax",
    source=stoltz("appendix"),
    cited=True,
    instances=runs.MATRICES,
    notes=("As transcribed, Sion's lemma is for a function with values in ℝ^d. It must be real-valued.",),
)
def minimax(game: Matrix) -> None:
    """Von Neumann's theorem: a matrix game has a saddle point, at which min max and max min are attained and equal."""
    show(exists(lambda p: exists(lambda q: game.is_saddle(p, q), game.M), game.N))


@theorem("blackwell.minimax.one_answer", source=stoltz(3), instances=runs.FAVOURABLE_MATRICES)
def one_answer(game: Matrix) -> None:
    """If every q has an answer that loses nothing, then one answer does so against them all."""
    N, M, G = game.N, game.M, game.G

    def answers(u: Expr, q: Expr) -> Expr:
        return in_simplex(u) & (game.value(u, q) <= 0)

    def is_safe(p: Expr) -> Expr:
        return in_simplex(p) & (game.columns(p) <= 0)

    answered = given(for_all(lambda q: in_simplex(q) >> exists(lambda u: answers(u, q), N), M))
    show(exists(is_safe, N))
    for p in obtain(lambda p: exists(lambda q: game.is_saddle(p, q), M), by=minimax, size=N):
        for q in obtain(lambda q: game.is_saddle(p, q), size=M):
            for u in obtain(lambda u: answers(u, q), by=answered(q), size=N):
                for j in each(M, name="j"):
                    for i in each(N):
                        have(game.columns(p)[j] <= dot(G[i], q))
                    (
                        calc(game.columns(p)[j])
                        .eq(total(N, lambda i: u[i] * game.columns(p)[j]))
                        .le(total(N, lambda i: u[i] * dot(G[i], q)))
                        .eq(game.value(u, q))
                        .le(0)
                    )
                have(exists(is_safe, N), by=taking(p))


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
        calc(norm_squared(loss[i, j] - y)).eq(norm_squared(y - loss[i, j])).le(
            D**2, by=averages(p=u, x=lambda a: loss[a, b], y=loss[i, j], R=D)
        )
    have(norm_squared(x - y) <= D**2, by=averages(p=p, x=lambda i: loss[i, j], y=y, R=D))


@theorem("blackwell.projection", source=stoltz(3), instances=runs.REPLIES)
def projection(play: AnyReplies) -> None:
    """The target lies behind the hyperplane through c̄_t that faces m̄_t."""
    t, c = rounds(play.T), real("c", play.game.d)
    given(play.C(c))
    m, nearest = play.m_bar[t], play.c_bar[t]
    show(dot(m - nearest, c - nearest) <= 0, by=[play.nearest(t), convexity.projection(x=m, y=nearest, z=c, K=play.C)])


@theorem("blackwell.projection.closest", source=stoltz(3), instances=runs.REPLIES)
def closest(play: AnyReplies) -> None:
    """No point of the target is nearer to m̄_t than d_t."""
    t, c = rounds(play.T), real("c", play.game.d)
    given(play.C(c))
    m, nearest = play.m_bar[t], play.c_bar[t]
    show(
        play.squared_distance(t) <= norm_squared(m - c),
        by=[play.nearest(t), convexity.projection(x=m, y=nearest, z=c, K=play.C)],
    )


@theorem("blackwell.halfspace", source=stoltz(3), instances=runs.REPLIES)
def halfspace(play: AnyReplies) -> None:
    """Whatever the opponent does, the next mean loss lies behind that hyperplane too."""
    game, C, t, condition = play.game, play.C, rounds(play.T), play.condition()
    N, M, p, c, q = game.N, game.M, play.p[t], play.c_bar[t], simplex("q", game.M)
    away = play.m_bar[t] - c
    show(dot(away, game.mixed(p, q) - c) <= 0)
    G = vector(N, lambda i: vector(M, lambda j: notation("G_{0}({1})", dot(away, game.loss[i, j] - c), i, j)))

    def columns(u: Expr) -> Expr:
        return vector(M, lambda j: total(N, lambda i: u[i] * G[i, j]))

    for v in arbitrary("v", M):
        with assuming(in_simplex(v)):
            for u in obtain(lambda u: in_simplex(u) & C(game.mixed(u, v)), by=condition(v), size=N):
                (
                    calc(dot(v, columns(u)))
                    .eq(dot(away, game.mixed(u, v) - c), by=bilinear(p=u, q=v, a=away, c=c))
                    .le(0, by=projection(c=game.mixed(u, v)))
                )
                have(exists(lambda u: in_simplex(u) & (dot(v, columns(u)) <= 0), N), by=taking(u))
    for u in obtain(lambda u: in_simplex(u) & (columns(u) <= 0), by=one_answer(G=G), size=N):
        for j in obtain(lambda j: play.push(t, u)[j] == play.worst(t, u), extrema(a=play.push(t, u)), below=M):
            have(columns(u)[j] == play.push(t, u)[j] - dot(away, c), by=linear(p=u, j=j, a=away, c=c))
            calc(play.worst(t, p)).le(play.worst(t, u), by=play.best(t)).le(dot(away, c))
    for j in each(M, name="j"):
        have(columns(p)[j] == play.push(t, p)[j] - dot(away, c), by=linear(p=p, j=j, a=away, c=c))
        have(columns(p)[j] <= 0)
    calc(dot(away, game.mixed(p, q) - c)).eq(dot(q, columns(p)), by=bilinear(p=p, q=q, a=away, c=c)).le(0)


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


@theorem("blackwell.recursion.step", source=stoltz(3), instances=runs.REPLIES)
def step_length(play: AnyReplies) -> None:
    """The loss of a mixed action is within the diameter of the average m̄_t."""
    game, t, D = play.game, rounds(play.T), play.game.diameter()
    x = game.against(u := simplex("u", game.N), b := index("b", game.M))
    show(norm_squared(play.m_bar[t] - x) <= D**2)
    for s in each(t, name="s"):
        have(norm_squared(play.step[s] - x) <= D**2, by=mixed_losses(p=play.p[s], j=play.J[s], u=u, b=b))
    (
        calc(norm_squared(play.m_bar[t] - x))
        .eq(norm_squared(total(t, lambda s: play.step[s] / t) - x))
        .le(D**2, by=averages(n=t, p=lambda s: 1 / t, x=lambda s: play.step[s], y=x, R=D))
    )


@theorem(
    "blackwell.recursion",
    source=stoltz(3),
    instances=runs.REPLIES,
    notes=("The proof cannot go through ‖c̄_t‖ ≤ L, which may fail: the target need not lie among the losses.",),
)
def recursion(play: AnyReplies) -> None:
    """One round shrinks the squared distance to the target, up to a term of second order."""
    game, t, D, _ = play.game, rounds(play.T - 1), play.game.diameter(), play.condition()
    m, c, x, before, after = (
        play.m_bar,
        play.c_bar,
        play.step[t],
        play.squared_distance(t),
        play.squared_distance(t + 1),
    )
    show(after <= (1 - 2 / (t + 1)) * before + D**2 / (t + 1) ** 2)
    have((t + 1) * m[t + 1] == t * m[t] + x)
    have(play.C(c[t]), by=play.nearest(t))
    have(after <= norm_squared(m[t + 1] - c[t]), by=closest(t=t + 1, c=c[t]))
    calc(dot(m[t] - c[t], x - c[t])).eq(dot(m[t] - c[t], game.mixed(play.p[t], vertex(game.M, play.J[t])) - c[t])).le(
        0, by=halfspace(q=vertex(game.M, play.J[t]))
    )
    (
        calc((t + 1) ** 2 * after)
        .le(norm_squared((t + 1) * (m[t + 1] - c[t])))
        .eq(norm_squared(t * m[t] + x - (t + 1) * c[t]))
        .eq((t**2 - 1) * before + 2 * (t + 1) * dot(m[t] - c[t], x - c[t]) + norm_squared(m[t] - x))
        .le((t**2 - 1) * before + D**2, by=step_length(u=play.p[t], b=play.J[t]))
    )


@theorem("blackwell.recursion.radius", source=stoltz(3), instances=runs.REPLIES)
def recursion_by_radius(play: AnyReplies) -> None:
    """The recursion, in terms of the largest norm of a loss."""
    t, L, _ = rounds(play.T - 1), play.game.radius(), play.condition()
    before, after = play.squared_distance(t), play.squared_distance(t + 1)
    show(after <= (1 - 2 / (t + 1)) * before + 4 * L**2 / (t + 1) ** 2, by=recursion(D=2 * L))
    have(play.game.has_diameter(2 * L), by=diameter)


@theorem("blackwell.rate", source=stoltz(3), instances=runs.LONG_REPLIES)
def rate(play: AnyReplies) -> None:
    """The distance to the target falls like 1/√t."""
    game, C, t, D, condition = play.game, play.C, rounds(play.T), play.game.diameter(), play.condition()
    show(play.distance(t) <= D / sqrt(t))
    square, first = play.squared_distance, vertex(game.M, 0)
    for u in obtain(lambda u: in_simplex(u) & C(game.mixed(u, first)), by=condition(first), size=game.N):
        (
            calc(square(1))
            .le(norm_squared(play.m_bar[1] - game.mixed(u, first)), by=closest(t=1, c=game.mixed(u, first)))
            .eq(norm_squared(play.m_bar[1] - game.against(u, wrap(0))))
            .le(D**2, by=step_length(t=1, u=u, b=0))
        )
    for s in induction(t, lambda s: s * square(s) <= D**2, first=1):
        have(square(s) >= 0)
        (
            calc((s + 1) ** 2 * square(s + 1))
            .le((s + 1) ** 2 * ((1 - 2 / (s + 1)) * square(s) + D**2 / (s + 1) ** 2), by=recursion(t=s))
            .eq((s**2 - 1) * square(s) + D**2)
            .le((s + 1) * D**2)
        )
    calc(play.distance(t) ** 2).eq(square(t)).le(D**2 / t).eq((D / sqrt(t)) ** 2)


@theorem("blackwell.rate.radius", source=stoltz(3), instances=runs.REPLIES)
def rate_by_radius(play: AnyReplies) -> None:
    """The rate, in terms of the largest norm of a loss."""
    t, L, _ = rounds(play.T), play.game.radius(), play.condition()
    show(play.distance(t) <= 2 * L / sqrt(t), by=rate(D=2 * L))
    have(play.game.has_diameter(2 * L), by=diameter)
