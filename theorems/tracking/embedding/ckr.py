"""The random partition of Calinescu, Karloff and Rabani: one radius, and the centres in a uniform order.

A ball is whole if the first centre to reach it covers it. That centre is uniform among those that reach it, and each
centre reaches without covering only while the radius is in a window of length 2r.
"""

from regretless.language import *
from regretless.theorems.foundations.basics import log_linear
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.embedding import partition_runs as runs
from regretless.theorems.tracking.embedding.orders import (
    AllRankings,
    first_is_uniform,
    is_first,
    is_ranking,
    leads,
    no_ties,
    one_first,
    subset,
)
from regretless.theorems.tracking.embedding.space import MetricSpace, gaps, groups_by, inside, ordered, same_part


def claim_on(space: MetricSpace, rank: Expr, R: Expr, u: Expr) -> Expr:
    """The least rank of a centre within R of u."""
    return smallest(space.n, lambda c: where(space.d[c, u] <= R, rank[c], space.n))


def carves(space: MetricSpace, part: Expr, rank: Expr, R: Expr) -> Expr:
    """Each point joins the centre of least rank within R of it."""
    meaning = groups_by(part, lambda u: claim_on(space, rank, R, u))
    return notation("{0} is carved by balls of radius {2} in the order {1}", meaning, part, rank, R)


class Carving(MetricSpace):
    """The partition for one order and one radius."""

    def __init__(self) -> None:
        super().__init__()
        self.rank, self.part, self.R = integer("rank", self.n), integer("part", self.n), nonnegative("R")
        given(self.rank < self.n, is_ranking(self.rank))
        given(carves(self, self.part, self.rank, self.R))

    def label(self, u: Expr) -> Expr:
        return claim_on(self, self.rank, self.R, u)


class Ball:
    """B(x, r), and the sets of centres whose balls of radius R meet it or hold it."""

    def __init__(self, space: MetricSpace, x: Expr, r: Expr) -> None:
        self.n, self.d, self.x, self.r = space.n, space.d, x, r

    def reaches(self, R: Expr, c: Expr) -> Expr:
        return some(self.n, lambda u: (self.d[self.x, u] <= self.r) & (self.d[c, u] <= R))

    def covers(self, R: Expr, c: Expr) -> Expr:
        return every(self.n, lambda u: (self.d[self.x, u] <= self.r) >> (self.d[c, u] <= R))

    def reaching(self, R: Expr) -> Expr:
        return notation("reach({0})", vector(self.n, lambda c: indicator(self.reaches(R, c))), R)

    def covering(self, R: Expr) -> Expr:
        return notation("cover({0})", vector(self.n, lambda c: indicator(self.covers(R, c))), R)

    def exposed(self, R: Expr, c: Expr) -> Expr:
        """1 if c reaches the ball without covering it."""
        return self.reaching(R)[c] - self.covering(R)[c]

    def at_risk(self, rank: Expr, R: Expr) -> Expr:
        """1 if the first centre to reach the ball does not cover it."""
        return 1 - leads(rank, self.reaching(R), self.covering(R))


@theorem("embedding.partition_ckr.bounded", source=bubeck(3), instances=runs.carving_alone)
def bounded(carving: Carving, Delta: Real) -> None:
    """Two points of a part are within R of the same centre."""
    n, d, rank, part, R, label = carving.n, carving.d, carving.rank, carving.part, carving.R, carving.label
    given(2 * R <= Delta)
    show(carving.is_bounded(part, Delta))
    for u in each(n, name="u"):
        have(label(u) <= where(d[u, u] <= R, rank[u], n))
        for c in obtain(lambda c: label(u) == where(d[c, u] <= R, rank[c], n), below=n):
            have((d[c, u] <= R) & (label(u) == rank[c]))
            claimed = some(n, lambda c: (d[c, u] <= R) & (label(u) == rank[c]))
            have(claimed, by=taking(c))
    for u in each(n, name="u"):
        for v in each(n, name="v"):
            with assuming(part[u] == part[v]):
                have(label(u) == label(v), by=same_part(label=vector(n, label), u=u, v=v))
                for a in obtain(lambda a: (d[a, u] <= R) & (label(u) == rank[a]), below=n):
                    for b in obtain(lambda b: (d[b, v] <= R) & (label(v) == rank[b]), below=n):
                        have(a == b, by=no_ties(u=a, v=b))
                        have(d[a, v] <= R)
                        have(d[u, v] <= Delta, by=[carving.triangle(u, a, v), carving.symmetric(u, a)])


@theorem("embedding.partition_ckr.whole", source=bubeck(3), instances=runs.carving)
def whole(carving: Carving, x: Index, r: NonNegative) -> None:
    """Let S hold every centre that reaches a ball, and A only some that cover it. If A has S's first, it is not cut."""
    n, d, rank, part, R, label = carving.n, carving.d, carving.rank, carving.part, carving.R, carving.label
    S, A, ball, cuts = subset("S", n), subset("A", n), Ball(carving, x, r), carving.cuts(part, x, r)
    given(every(n, lambda c: ball.reaches(R, c) >> (S[c] == 1)))
    given(every(n, lambda c: (A[c] == 1) >> ball.covers(R, c)))
    show(leads(rank, S, A) <= 1 - indicator(cuts))
    for c in each(n, name="c"):
        with assuming(A[c] == 1, is_first(rank, S, c)):
            have(ball.covers(R, c))
            for u in each(n, name="u"):
                with assuming(d[x, u] <= r):
                    for a in each(n, name="a"):
                        have(rank[c] <= where(d[a, u] <= R, rank[a], n))
                    have(label(u) == rank[c])
            for u in each(n, name="u"):
                with assuming(d[x, u] <= r):
                    have(part[u] == part[x], by=same_part(label=vector(n, label), u=u, v=x))
        first = indicator(is_first(rank, S, c))
        counted = A[c] * first <= (1 - indicator(cuts)) * first
        with assuming(is_first(rank, S, c)):
            have(A[c] <= 1 - indicator(cuts))
            have(counted)
        with assuming(~is_first(rank, S, c)):
            have(counted)
        have(counted)
    firsts = total(n, lambda c: indicator(is_first(rank, S, c)))
    have(firsts == 1, by=one_first)
    calc(leads(rank, S, A)).le((1 - indicator(cuts)) * firsts).eq(1 - indicator(cuts))


@theorem("embedding.partition_ckr.centres", source=bubeck(3), instances=runs.carving)
def centres(space: MetricSpace, x: Index, r: NonNegative, R: Real, c: Index) -> None:
    """A centre within R − r of x covers B(x, r), one within R reaches it, and none beyond R + r does."""
    d, ball = space.d, Ball(space, x, r)
    reaches, covers = ball.reaches(R, c), ball.covers(R, c)
    show(
        (d[x, c] <= R - r) >> covers, covers >> (d[x, c] <= R), (d[x, c] <= R) >> reaches, reaches >> (d[x, c] <= R + r)
    )
    have(d[c, x] == d[x, c])
    with assuming(d[x, c] <= R - r):
        for u in each(space.n, name="u"):
            have((d[x, u] <= r) >> (d[c, u] <= R), by=space.triangle(c, x, u))
        have(covers)
    with assuming(covers):
        have(d[x, c] <= R, by=have(covers)(x))
    with assuming(d[x, c] <= R):
        have(reaches, by=taking(x))
    with assuming(reaches):
        for u in obtain(lambda u: (d[x, u] <= r) & (d[c, u] <= R), below=space.n):
            have(d[x, c] <= R + r, by=[space.triangle(x, u, c), space.symmetric(u, c)])


@theorem("embedding.partition_ckr.at_risk", source=bubeck(3), instances=runs.carving)
def cut_is_at_risk(carving: Carving, x: Index, r: NonNegative) -> None:
    """A ball is cut only if the first centre to reach it does not cover it."""
    ball, R = Ball(carving, x, r), carving.R
    S, A, cut = ball.reaching(R), ball.covering(R), indicator(carving.cuts(carving.part, x, r))
    show(cut <= ball.at_risk(carving.rank, R))
    for c in each(carving.n, name="c"):
        have(ball.reaches(R, c) >> (S[c] == 1))
        with assuming(A[c] == 1):
            have(ball.covers(R, c))
        have((S[c] == 0) | (S[c] == 1))
        have((A[c] == 0) | (A[c] == 1))
    have(cut <= ball.at_risk(carving.rank, R), by=whole(S=S, A=A))


@theorem("embedding.partition_ckr.exposed", source=bubeck(3), instances=runs.radii)
def exposure(space: MetricSpace, Delta: Positive, x: Index, r: NonNegative, c: Index) -> None:
    """If c reaches the ball without covering it, then the radius's whole gap is within r of d(x, c)."""
    (L, rho), ball, d = gaps(space, Delta / 4, Delta / 2), Ball(space, x, r), space.d
    k = index("t", L)
    reaches, covers = ball.reaches(rho[k], c), ball.covers(rho[k], c)
    fits = (ball.exposed(rho[k], c) > 0) >> ((d[x, c] - r <= rho[k]) & (rho[k + 1] <= d[x, c] + r))
    show(fits)
    for case in (~reaches, covers):
        with assuming(case):
            have(ball.exposed(rho[k], c) <= 0)
    with assuming(reaches, ~covers):
        have(d[x, c] - r <= rho[k], by=centres(R=rho[k]))
        for u in obtain(lambda u: (d[x, u] <= r) & (d[c, u] > rho[k]), below=space.n):
            have(d[c, u] >= rho[k + 1])
            have(rho[k + 1] <= d[x, c] + r, by=[space.triangle(c, x, u), space.symmetric(c, x)])


@theorem("embedding.partition_ckr.window", source=bubeck(3), instances=runs.radii)
def window(space: MetricSpace, Delta: Positive, x: Index, r: NonNegative, c: Index) -> None:
    """A centre reaches the ball without covering it for radii of total length at most 2r; if it is near x, for none."""
    given(r <= Delta / 8)
    (L, rho), ball, d = gaps(space, Delta / 4, Delta / 2), Ball(space, x, r), space.d
    t, near = index("t", L), indicator(d[x, c] <= Delta / 8)
    exposed = vector(L, lambda k: ball.exposed(rho[k], c))
    length = total(t + 1, lambda k: (rho[k + 1] - rho[k]) * exposed[k])
    bound = length <= 2 * r * (ball.reaching(rho[t])[c] - near)
    show(bound)
    have(every(t + 1, lambda k: between(Delta / 4, rho[k], rho[t])), by=ordered)
    for k in each(t + 1, name="k"):
        have(exposed[k] <= 1)
        fits = (d[x, c] - r <= rho[k]) & (rho[k + 1] <= d[x, c] + r)
        have((exposed[k] > 0) >> fits, by=exposure(t=k))
    have(length <= 2 * r, by=inside(L=t + 1, a=exposed, low=d[x, c] - r, high=d[x, c] + r))
    with assuming(d[x, c] <= Delta / 8):
        for k in each(t + 1, name="k"):
            have(ball.covers(rho[k], c), by=centres(R=rho[k]))
            have((rho[k + 1] - rho[k]) * exposed[k] <= 0)
        have(length <= 0)
        have(ball.reaches(rho[t], c), by=centres(R=rho[t]))
        have(bound)
    with assuming(d[x, c] > Delta / 8):
        with assuming(~ball.reaches(rho[t], c)):
            for k in each(t + 1, name="k"):
                have(~ball.reaches(rho[k], c))
                have((rho[k + 1] - rho[k]) * exposed[k] <= 0)
            have(length <= 0)
            have(bound)
        with assuming(ball.reaches(rho[t], c)):
            have(bound)
        have(bound)
    have(bound)


@theorem("embedding.partition_ckr.harmonic", source=bubeck(3))
def harmonic(L: Size, w: NonNegative, b: Positive) -> None:
    """A set grows from b members, and each new one brings at most w. Shared among the members, that is w·log(s/b)."""
    s, y = real("s", L + 1), real("y", L)
    given(s >= b, every(L, lambda k: s[k] <= s[k + 1]))
    brought = given(every(L, lambda t: total(t + 1, y) <= w * (s[t] - b)))
    show(total(L, lambda k: y[k] / s[k]) <= w * log(s[L] / b))

    def spare(t: Value) -> Expr:
        return (w * (s[t] - b) - total(t, y)) / s[t]

    def grows(low: Expr, high: Expr) -> None:
        have(1 - low / high <= log(high) - log(low), by=log_linear(low / high))
        have(w * (high - low) / high <= w * (log(high) - log(low)))

    grows(b, s[0])
    for t in induction(L, lambda t: total(t, lambda k: y[k] / s[k]) + spare(t) <= w * (log(s[t]) - log(b))):
        left = w * (s[t] - b) - total(t + 1, y)
        have(left >= 0, by=brought(t))
        have(1 / s[t + 1] <= 1 / s[t])
        have(left / s[t + 1] <= left / s[t])
        grows(s[t], s[t + 1])
    have(w * s[L - 1] <= w * s[L])
    have(total(L, y) <= w * (s[L] - b), by=brought(L - 1))
    have(spare(L) >= 0)
    have(log(s[L] / b) == log(s[L]) - log(b))


class Orders(MetricSpace, AllRankings):
    """A metric space, and the n! rankings of its points."""

    def __init__(self) -> None:
        MetricSpace.__init__(self)
        AllRankings.__init__(self)


@theorem("embedding.partition_ckr.sweep", source=bubeck(3), instances=runs.radii)
def sweep(space: MetricSpace, Delta: Positive, x: Index, r: NonNegative) -> None:
    """Summed over the radii, the share of the centres that reach the ball without covering it is small."""
    given(r <= Delta / 8)
    (L, rho), ball, n, d = gaps(space, Delta / 4, Delta / 2), Ball(space, x, r), space.n, space.d
    s, b = vector(L + 1, lambda k: total(ball.reaching(rho[k]))), space.ball(x, Delta / 8)

    def risky(k: Expr, c: Expr) -> Expr:
        return (rho[k + 1] - rho[k]) * ball.exposed(rho[k], c)

    y = vector(L, lambda k: total(n, lambda c: risky(k, c)))
    shares = total(L, lambda k: (rho[k + 1] - rho[k]) * (1 - total(ball.covering(rho[k])) / s[k]))
    show(s >= 1, shares <= 2 * r * log(space.ball(x, Delta) / b))
    have(rho >= Delta / 4, by=ordered)
    calc(1).eq(indicator(d[x, x] <= Delta / 8)).le(b)
    for k in each(L + 1, name="k"):
        for c in each(n, name="c"):
            have(indicator(d[x, c] <= Delta / 8) <= ball.reaching(rho[k])[c], by=centres(R=rho[k], c=c))
        have(s[k] >= 1)
    for c in each(n, name="c"):
        have(ball.reaching(rho[L])[c] <= indicator(d[x, c] <= Delta), by=centres(R=rho[L], c=c))
    have(s[L] <= space.ball(x, Delta))
    for t in each(L):
        have(s[t] <= s[t + 1])
        (
            calc(total(t + 1, y))
            .eq(total(n, lambda c: total(t + 1, lambda k: risky(k, c))))
            .le(
                total(n, lambda c: 2 * r * (ball.reaching(rho[t])[c] - indicator(d[x, c] <= Delta / 8))),
                by=lambda c: window(t=t, c=c),
            )
            .eq(2 * r * (s[t] - b))
        )
    have(log(s[L] / b) <= log(space.ball(x, Delta) / b))
    (
        calc(shares)
        .eq(total(L, lambda k: y[k] / s[k]))
        .le(2 * r * log(s[L] / b), by=harmonic(w=2 * r, b=b, s=s, y=y))
        .le(2 * r * log(space.ball(x, Delta) / b))
    )


@theorem("embedding.partition_ckr.risk", source=bubeck(3), instances=runs.radii)
def risk(space: Orders, Delta: Positive, x: Index, r: NonNegative) -> None:
    """On average over the radius and the order, the first centre to reach a small ball rarely fails to cover it."""
    given(r <= Delta / 8)
    (L, rho), ball, m = gaps(space, Delta / 4, Delta / 2), Ball(space, x, r), space.m

    def mean(k: Expr) -> Expr:
        return total(m, lambda i: ball.at_risk(space.table[i], rho[k])) / m

    def share(k: Expr) -> Expr:
        return 1 - total(ball.covering(rho[k])) / total(ball.reaching(rho[k]))

    overall = total(L, lambda k: (rho[k + 1] - rho[k]) / (Delta / 4) * mean(k))
    show(overall <= space.ckr_bound(x, r, Delta))
    have(rho >= Delta / 4, by=ordered)
    calc(1).eq(indicator(space.d[x, x] <= Delta / 8)).le(space.ball(x, Delta / 8)).le(space.ball(x, Delta))
    for k in each(L, name="k"):
        S, A = ball.reaching(rho[k]), ball.covering(rho[k])
        have(ball.reaches(rho[k], x), by=taking(x))
        for c in each(space.n, name="c"):
            have(A[c] <= S[c], by=centres(R=rho[k], c=c))
        have(mean(k) == share(k), by=first_is_uniform(S=S, A=A, a=x))
    (
        calc(overall)
        .eq(4 / Delta * total(L, lambda k: (rho[k + 1] - rho[k]) * share(k)))
        .le(4 / Delta * 2 * r * log(space.ball(x, Delta) / space.ball(x, Delta / 8)), by=sweep)
        .eq(space.ckr_bound(x, r, Delta))
    )


class RandomOrder(Orders):
    """The draw picks one of the n! rankings of the points, uniformly."""

    def __init__(self) -> None:
        super().__init__()
        m = self.m
        self.rank = self.table[draws(m, 1, lambda t: vector(m, lambda k: 1 / m))[0]]


@theorem(
    "embedding.partition_ckr",
    source=bubeck(3),
    instances=runs.ckr,
    notes=(
        "The partition is that of Calinescu, Karloff and Rabani (2001).",
        "As transcribed, the range of the radius is [Δ/2, Δ/4].",
        "The source's bound is meant for balls that are small beside Δ.",
    ),
)
def ckr(space: RandomOrder, Delta: Positive, x: Index, r: NonNegative) -> None:
    """With one radius, uniform in [Δ/4, Δ/2], and a uniform order of centres, a small ball is rarely cut."""
    given(r <= Delta / 8)
    L, rho = gaps(space, Delta / 4, Delta / 2)
    part, ball, m = random("part", L, space.n, sort=INT), Ball(space, x, r), space.m
    given(every(L, lambda k: carves(space, part[k], space.rank, rho[k])))
    cut = total(L, lambda k: (rho[k + 1] - rho[k]) / (Delta / 4) * Pr(space.cuts(part[k], x, r)))
    show(every(L, lambda k: space.is_bounded(part[k], Delta)), cut <= space.ckr_bound(x, r, Delta))

    def mean(k: Expr) -> Expr:
        return total(m, lambda i: ball.at_risk(space.table[i], rho[k])) / m

    have(between(Delta / 4, rho, Delta / 2), by=ordered)
    calc(1).eq(indicator(space.d[x, x] <= Delta / 8)).le(space.ball(x, Delta / 8)).le(space.ball(x, Delta))
    for k in each(L, name="k"):
        at_gap, cuts = {"rank": space.rank, "part": part[k], "R": rho[k]}, space.cuts(part[k], x, r)
        have(space.is_bounded(part[k], Delta), by=bounded(**at_gap))
        have(indicator(cuts) <= ball.at_risk(space.rank, rho[k]), by=cut_is_at_risk(**at_gap))
        calc(Pr(cuts)).le(E(ball.at_risk(space.rank, rho[k]))).eq(mean(k))
        weight = (rho[k + 1] - rho[k]) / (Delta / 4)
        have(weight >= 0)
        have(weight * Pr(cuts) <= weight * mean(k))
    (
        calc(cut)
        .le(total(L, lambda k: (rho[k + 1] - rho[k]) / (Delta / 4) * mean(k)))
        .le(space.ckr_bound(x, r, Delta), by=risk(rank=space.table))
    )


@theorem(
    "embedding.partition_ckr.given_radius",
    source=bubeck(3),
    instances=runs.ckr_given_radius,
    notes=("The centres must come in a random order, although the transcription shows that line struck out.",),
)
def given_radius(space: RandomOrder, R: Real, x: Index, r: NonNegative) -> None:
    """Of the centres that reach the ball, the first is uniform, and one within R − r of x takes all of it."""
    n, d, m, ball = space.n, space.d, space.m, Ball(space, x, r)
    part = random("part", n, sort=INT)
    given(r <= R, carves(space, part, space.rank, R))
    spared = ~space.cuts(part, x, r)
    show(Pr(spared) >= space.ball(x, R - r) / space.ball(x, R + r))
    S, A = (vector(n, lambda c, radius=radius: indicator(d[x, c] <= radius)) for radius in (R + r, R - r))
    for c in each(n, name="c"):
        have(ball.reaches(R, c) >> (S[c] == 1), by=centres(c=c))
        have((A[c] == 1) >> ball.covers(R, c), by=centres(c=c))
    calc(1).eq(S[x]).le(space.ball(x, R + r))
    have(leads(space.rank, S, A) <= indicator(spared), by=whole(rank=space.rank, part=part, S=S, A=A))
    (
        calc(Pr(spared))
        .ge(E(leads(space.rank, S, A)))
        .eq(total(m, lambda k: leads(space.table[k], S, A)) / m)
        .eq(space.ball(x, R - r) / space.ball(x, R + r), by=first_is_uniform(S=S, A=A, a=x))
    )
