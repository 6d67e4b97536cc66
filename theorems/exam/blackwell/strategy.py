"""Blackwell's strategy brings the average of its mean losses to the target, on every sequence of replies."""

from regretless.language import *
from regretless.theorems.exam.blackwell import runs
from regretless.theorems.exam.blackwell.losses import averages, bilinear, diameter, linear, mixed_losses
from regretless.theorems.exam.blackwell.minimax import one_answer
from regretless.theorems.exam.blackwell.model import AnyReplies, rounds
from regretless.theorems.foundations.basics import extrema
from regretless.theorems.robustness import convexity
from regretless.theorems.sources import stoltz


@theorem("blackwell.projection", source=stoltz(3), instances=runs.REPLIES)  # type: ignore[no-redef]
def projection(play: AnyReplies) -> None:
    """The target lies behind the hyperplane through c̄_t that faces m̄_t."""
    t, c = rounds(play.T), real("c", play.game.d)
    given(play.C(c))
    m, nearest = play.m_bar[t], play.c_bar[t]
    show(dot(m - nearest, c - nearest) <= 0, by=[play.nearest(t), convexity.projection(x=m, y=nearest, z=c, K=play.C)])  # type: ignore[call-arg]


@theorem("blackwell.projection.closest", source=stoltz(3), instances=runs.REPLIES)
def closest(play: AnyReplies) -> None:
    """No point of the target is nearer to m̄_t than d_t."""
    t, c = rounds(play.T), real("c", play.game.d)
    given(play.C(c))
    m, nearest = play.m_bar[t], play.c_bar[t]
    show(
        play.squared_distance(t) <= norm_squared(m - c),
        by=[play.nearest(t), convexity.projection(x=m, y=nearest, z=c, K=play.C)],  # type: ignore[call-arg]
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
                    .le(0, by=projection(c=game.mixed(u, v)))  # type: ignore[call-arg]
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
    (
        calc(dot(m[t] - c[t], x - c[t]))
        .eq(dot(m[t] - c[t], game.mixed(play.p[t], vertex(game.M, play.J[t])) - c[t]))
        .le(0, by=halfspace(q=vertex(game.M, play.J[t])))
    )
    (
        calc((t + 1) ** 2 * after)
        .le(norm_squared((t + 1) * (m[t + 1] - c[t])))
        .eq(norm_squared(t * m[t] + x - (t + 1) * c[t]))
        .eq((t**2 - 1) * before + 2 * (t + 1) * dot(m[t] - c[t], x - c[t]) + norm_squared(m[t] - x))
        .le((t**2 - 1) * before + D**2, by=step_length(u=play.p[t], b=play.J[t]))
    )


@theorem(
    "blackwell.recursion.radius",
    source=stoltz(3),
    instances=runs.REPLIES,
    notes=("The exam writes L with single bars. It is the largest Euclidean norm of a loss.",),
)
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
