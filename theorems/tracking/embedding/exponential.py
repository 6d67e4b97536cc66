"""Bartal's random partition: each point still free takes a ball of exponential radius.

The first ball to meet a set decides whether it is cut. Its radius has no memory, so once it has reached the set it
stops short of the far side with probability at most b times the set's width.
"""

from regretless.language import *
from regretless.theorems.foundations.basics import exp_linear, one_term
from regretless.theorems.foundations.probability import finite_law, union_bound
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.embedding import partition_runs as runs
from regretless.theorems.tracking.embedding.orders import subset
from regretless.theorems.tracking.embedding.space import (
    MetricSpace,
    gaps,
    groups_by,
    inside,
    ordered,
    round_centres,
    same_part,
)


def exponential_law(b: Expr, rho: Expr, L: Expr) -> Expr:
    """The chances that an exponential radius of rate b falls in each gap and, last, beyond them."""
    return vector(L + 1, lambda k: exp(-b * rho[k]) - where(k < L, exp(-b * rho[k + 1]), 0))


class Growth:
    """Point u has a radius in gap[u], and joins the ball of centre[u]. If the radius of a centre is beyond the gaps,
    every point is left single instead.
    """

    def __init__(self, space: MetricSpace, L: Expr, rho: Expr, gap: Expr, centre: Expr, part: Expr) -> None:
        self.n, self.d, self.L, self.rho, self.gap, self.centre, self.part = space.n, space.d, L, rho, gap, centre, part
        falls_back = some(space.n, lambda c: (centre[c] == c) & (gap[c] == L))
        self.falls_back = notation("a centre of {0} has too large a radius in {1}", falls_back, centre, gap)
        self.label = vector(space.n, lambda u: where(self.falls_back, u, centre[u]))

    def takes(self, c: Expr, u: Expr) -> Expr:
        return (c < u) & (self.centre[c] == c) & (self.d[c, u] <= self.rho[self.gap[c]])

    def taker(self, u: Expr) -> Expr:
        return smallest(self.n, lambda c: where(self.takes(c, u), c, u))

    def rules(self) -> tuple[Expr, ...]:
        joins = every(self.n, lambda u: self.centre[u] == self.taker(u))
        return (self.gap >= 0) & (self.gap <= self.L), joins, groups_by(self.part, lambda u: self.label[u])

    def reaches(self, A: Expr, c: Expr, k: Expr) -> Expr:
        return some(self.n, lambda u: (A[u] == 1) & (self.d[c, u] <= self.rho[k]))

    def covers(self, A: Expr, c: Expr, k: Expr) -> Expr:
        return every(self.n, lambda u: (A[u] == 1) >> (self.d[c, u] <= self.rho[k]))

    def meets(self, A: Expr, c: Expr, k: Expr) -> Expr:
        return indicator(self.reaches(A, c, k))

    def splits(self, A: Expr, c: Expr, k: Expr) -> Expr:
        """1 if a ball round c with a radius in gap k holds some of A, but not all."""
        return indicator(k < self.L) * self.meets(A, c, k) * (1 - indicator(self.covers(A, c, k)))

    def stops(self, A: Expr) -> Expr:
        return vector(self.n, lambda c: indicator(self.centre[c] == c) * self.meets(A, c, self.gap[c]))

    def cuts(self, A: Expr, x: Expr) -> Expr:
        return some(self.n, lambda u: (A[u] == 1) & (self.part[u] != self.part[x]))

    def is_to_blame(self, A: Expr, x: Expr, c: Expr) -> Expr:
        """If A is cut, but not by the fallback, then c is a centre whose ball splits it."""
        loss = indicator(self.centre[c] == c) * self.splits(A, c, self.gap[c])
        return indicator(self.cuts(A, x)) - indicator(self.falls_back) <= loss


class Grown(MetricSpace):
    """The partition for one choice of radii."""

    def __init__(self) -> None:
        super().__init__()
        self.Delta = positive("Delta")
        self.L, self.rho = gaps(self, 0, self.Delta / 2)
        self.growth = Growth(self, self.L, self.rho, *self.declare())
        given(*self.growth.rules())

    def declare(self) -> tuple[Expr, Expr, Expr]:
        return integer("gap", self.n), integer("centre", self.n), integer("part", self.n)


class RandomlyGrown(Grown):
    """Draw u gives point u an exponential radius of rate b, independent of the earlier ones."""

    def declare(self) -> tuple[Expr, Expr, Expr]:
        n = self.n
        draws(size("m"), n)
        return revealed("gap", n, sort=INT), known("centre", n, sort=INT), random("part", n, sort=INT)

    def has_rate(self, b: Expr) -> Expr:
        return are_exponential(self.growth, b)


def are_exponential(growth: Growth, b: Expr) -> Expr:
    law, L = exponential_law(b, growth.rho, growth.L), growth.L
    return every(growth.n, lambda u: every(L + 1, lambda k: E_t(u, indicator(growth.gap[u] == k)) == law[k]))


@theorem("embedding.partition_exponential.least")
def least(n: Size, a: Vector, c: Real) -> None:
    """The least entry is an entry, and none is smaller."""
    given(c == smallest(a))
    show(some(n, lambda i: c == a[i]), c <= a)


@theorem("embedding.partition_exponential.centre", source=bubeck(3), instances=runs.grown)
def has_centre(space: Grown, u: Index) -> None:
    """A point joins the first centre whose ball holds it, which is itself if there is no earlier one."""
    n, d, growth = space.n, space.d, space.growth
    c, centre = growth.centre[u], growth.centre
    held = (centre[c] == c) & (d[c, u] <= space.rho[growth.gap[c]])
    show(between(0, c, u), held, every(n, lambda a: growth.takes(a, u) >> (c <= a)))
    have(space.rho >= 0, by=ordered)
    offers = vector(n, lambda a: where(growth.takes(a, u), a, u))
    have(c == smallest(offers))
    for a in each(n, name="a"):
        have(c <= offers[a], by=least(a=offers, c=c))
    for a in obtain(lambda a: c == offers[a], below=n, by=least(a=offers, c=c)):
        for case in (a >= u, centre[a] != a, d[a, u] > space.rho[growth.gap[a]]):
            with assuming(case):
                have(c == u)
        with assuming(c != u):
            have(growth.takes(a, u))
            have(c == a)
            have(between(0, c, u) & held)
        with assuming(c == u):
            have(d[u, u] <= space.rho[growth.gap[u]])
            have(between(0, c, u) & held)
        have(between(0, c, u) & held)


@theorem("embedding.partition_exponential.bounded", source=bubeck(3), instances=runs.grown)
def bounded(space: Grown) -> None:
    """Two points of a part are within Δ/2 of its centre."""
    n, d, growth, Delta = space.n, space.d, space.growth, space.Delta
    centre = growth.centre
    show(space.is_bounded(growth.part, Delta))
    have(space.rho <= Delta / 2, by=ordered)
    for u in each(n, name="u"):
        have(between(0, centre[u], u) & (d[centre[u], u] <= Delta / 2), by=has_centre(u=u))
        have(between(0, growth.label[u], u) & (d[growth.label[u], u] <= Delta / 2))
    have(space.is_bounded(growth.part, Delta), by=round_centres(label=growth.label))


@theorem("embedding.partition_exponential.swallowed", source=bubeck(3), instances=runs.grown)
def swallowed(space: Grown, c: Index, u: Index) -> None:
    """If no ball before c's meets a set, then the members that c's ball holds join it."""
    growth, A = space.growth, subset("A", space.n)
    centre, gap, stops = growth.centre, growth.gap, growth.stops(A)
    given(centre[c] == c, total(c, stops) == 0, A[u] == 1, space.d[c, u] <= space.rho[gap[c]])
    show(centre[u] == c)
    a = centre[u]
    have(between(0, a, u) & (centre[a] == a) & (space.d[a, u] <= space.rho[gap[a]]), by=has_centre)
    have(growth.reaches(A, a, gap[a]), by=taking(u))
    have(stops[a] == 1)
    have(stops >= 0)
    with assuming(a < c):
        calc(1).eq(stops[a]).le(total(c, stops), by=one_term(c, vector(c, lambda s: stops[s]), a)).eq(0)
    have(c <= a)
    with assuming(c < u):
        have(growth.takes(c, u))
        have(a <= c, by=has_centre)


@theorem("embedding.partition_exponential.first", source=bubeck(3), instances=runs.grown)
def first_decides(space: Grown, x: Index, c: Index) -> None:
    """A set is cut only by the fallback, or by the first ball that meets it."""
    n, growth, A = space.n, space.growth, subset("A", space.n)
    centre, k, cuts = growth.centre, growth.gap[c], growth.cuts(A, x)
    stops, blamed = growth.stops(A), growth.is_to_blame(A, x, c)
    given(A[x] == 1, centre[c] == c, stops[c] == 1, total(c, stops) == 0)
    show(blamed)
    have(growth.meets(A, c, k) == 1)
    have(growth.splits(A, c, k) >= 0)
    with assuming(growth.falls_back):
        have(blamed)
    with assuming(~growth.falls_back):
        have(k < space.L, by=have(every(n, lambda s: (centre[s] == s) >> (growth.gap[s] != space.L)))(c))
        with assuming(~growth.covers(A, c, k)):
            have(growth.splits(A, c, k) == 1)
            have(blamed)
        with assuming(growth.covers(A, c, k)):
            for u in each(n, name="u"):
                with assuming(A[u] == 1):
                    have(space.d[c, u] <= space.rho[k])
                    calc(growth.label[u]).eq(centre[u]).eq(c, by=swallowed(u=u))
            have(growth.label[x] == c)
            for u in each(n, name="u"):
                with assuming(A[u] == 1):
                    have(growth.label[u] == growth.label[x])
                    have(growth.part[u] == growth.part[x], by=same_part(label=growth.label, u=u, v=x))
            have(~cuts)
            have(blamed)
        have(blamed)


@theorem("embedding.partition_exponential.no_memory", source=bubeck(3))
def no_memory(L: Size, b: NonNegative, D: NonNegative) -> None:
    """An exponential radius that has come far enough (h) stops in gaps (e) of total length D with chance at most bD."""
    rho, h, e = real("rho", L + 1), nonnegative("h", L + 1), nonnegative("e", L + 1)
    given(every(L, lambda k: (rho[k] <= rho[k + 1]) & (h[k] <= h[k + 1])), e[L] == 0)
    given(every(L, lambda k: (e[k] > 0) >> (h[k] >= 1)), total(L, lambda k: (rho[k + 1] - rho[k]) * e[k]) <= D)
    law, tail = exponential_law(b, rho, L), exp(-b * rho)
    show(dot(law, e) <= b * D * dot(law, h))

    def before(t: Value, f: Expr) -> Expr:
        return total(t, lambda k: (tail[k] - tail[k + 1]) * f[k])

    H = before(L, h) + tail[L] * h[L]
    for f in (h, e):
        calc(dot(law, f)).eq(total(L, lambda k: law[k] * f[k]) + tail[L] * f[L]).eq(before(L, f) + tail[L] * f[L])
    for k in each(L, name="k"):
        have(b * rho[k] <= b * rho[k + 1])
        have(tail[k + 1] <= tail[k])
        have(before(k, h) + tail[k] * h[k] <= before(k + 1, h) + tail[k + 1] * h[k + 1])
    rising = vector(L + 1, lambda k: before(k, h) + tail[k] * h[k])
    have(rising <= H, by=ordered(rho=rising))
    by_induction(L, lambda t: before(t, h) >= 0)
    have(H >= 0)
    for k in each(L, name="k"):
        width = rho[k + 1] - rho[k]
        share = (tail[k] - tail[k + 1]) * e[k] <= b * H * width * e[k]
        with assuming(e[k] > 0):
            calc(tail[k]).le(tail[k] * h[k]).le(rising[k]).le(H)
            (
                calc(tail[k] - tail[k + 1])
                .eq(tail[k] * (1 - exp(-b * width)))
                .le(tail[k] * (b * width), by=exp_linear(-b * width))
                .le(H * (b * width))
            )
            have(share)
        with assuming(e[k] == 0):
            have(share)
        have(share)
    calc(before(L, e)).le(b * H * total(L, lambda k: (rho[k + 1] - rho[k]) * e[k])).le(b * H * D)


@theorem("embedding.partition_exponential.one_ball", source=bubeck(3), instances=runs.grown)
def one_ball(space: Grown, c: Index, b: NonNegative, D: NonNegative, low: Real) -> None:
    """If the distances from c to a set lie in an interval of length D, a ball that meets it rarely splits it."""
    n, d, L, rho, growth, A = space.n, space.d, space.L, space.rho, space.growth, subset("A", space.n)
    given(every(n, lambda u: (A[u] == 1) >> between(low, d[c, u], low + D)))
    h, e = vector(L + 1, lambda k: growth.meets(A, c, k)), vector(L + 1, lambda k: growth.splits(A, c, k))
    law = exponential_law(b, rho, L)
    show(dot(law, e) <= b * D * dot(law, h))
    for k in each(L + 1, name="k"):
        have(between(0, e[k], 1))
    for k in each(L, name="k"):
        reaches, covers = growth.reaches(A, c, k), growth.covers(A, c, k)
        fits = (e[k] > 0) >> ((h[k] >= 1) & (low <= rho[k]) & (rho[k + 1] <= low + D))
        with assuming(reaches):
            for u in obtain(lambda u: (A[u] == 1) & (d[c, u] <= rho[k]), below=n):
                have(growth.reaches(A, c, k + 1), by=taking(u))
                have(low <= rho[k])
            have(h[k] <= h[k + 1])
            with assuming(~covers):
                for u in obtain(lambda u: (A[u] == 1) & (d[c, u] > rho[k]), below=n):
                    calc(rho[k + 1]).le(d[c, u]).le(low + D)
                have(fits)
            with assuming(covers):
                have(fits)
            have(fits)
        with assuming(~reaches):
            have((h[k] <= h[k + 1]) & fits)
        have(h[k] <= h[k + 1])
        have(fits)
    have(total(L, lambda k: (rho[k + 1] - rho[k]) * e[k]) <= D, by=inside(a=vector(L, lambda k: e[k]), high=low + D))
    have(dot(law, e) <= b * D * dot(law, h), by=no_memory(h=h, e=e))


def at_first(stops: Expr, value: Expr, t: Value) -> Expr:
    """The sum of the values up to the first stop, and before t."""
    return total(t, lambda c: indicator(total(c, stops) == 0) * value[c])


@theorem("embedding.partition_exponential.first_stop")
def first_stop(n: Size, B: Real) -> None:
    """What is at most the value at the first stop is at most the sum up to it."""
    stops, value = subset("stops", n), nonnegative("value", n)
    given(total(stops) >= 1, every(n, lambda c: ((stops[c] == 1) & (total(c, stops) == 0)) >> (B <= value[c])))
    show(at_first(stops, stops, n) <= 1, B <= at_first(stops, value, n))

    def so_far(t: Expr) -> Expr:
        count, paid = at_first(stops, stops, t), at_first(stops, value, t)
        waiting = (total(t, stops) == 0) & (count == 0) & (paid >= 0)
        return waiting | ((total(t, stops) >= 1) & (count == 1) & (B <= paid))

    for t in induction(n, so_far):
        have(stops[t] >= 0)
        with assuming(total(t, stops) == 0):
            have(so_far(t + 1))
        with assuming(total(t, stops) >= 1):
            have(so_far(t + 1))


@theorem("embedding.partition_exponential.stopped")
def stopped(n: Size, m: Size, K: Size, q: NonNegative) -> None:
    """If in each round a loss e is at most q times as likely as a stop h, the loss at the first stop has mean ≤ q."""
    draws(m, n)
    gap, centre, B = revealed("gap", n, sort=INT), known("centre", n, sort=INT), random("B")
    p, h, e = real("p", K), real("h", n, K), nonnegative("e", n, K)
    given((gap >= 0) & (gap < K), every(n, lambda c: every(K, lambda k: E_t(c, indicator(gap[c] == k)) == p[k])))
    given(every(n, lambda c: every(K, lambda k: (h[c, k] == 0) | (h[c, k] == 1))))
    given(every(n, lambda c: dot(p, e[c]) <= q * dot(p, h[c])))
    stops, loss = (vector(n, lambda c, f=f: indicator(centre[c] == c) * f[c, gap[c]]) for f in (h, e))
    is_first = vector(n, lambda c: (stops[c] == 1) & (total(c, stops) == 0))
    given(total(stops) >= 1, every(n, lambda c: ((centre[c] == c) & is_first[c]) >> (B <= loss[c])))
    show(E(B) <= q)
    going = vector(n, lambda c: indicator(total(c, stops) == 0))
    for c in each(n, name="c"):
        plays = going[c] * indicator(centre[c] == c)
        for f, value in ((h, stops), (e, loss)):
            have(E_t(c, f[c, gap[c]]) == dot(p, f[c]), by=finite_law(T=n, n=K, t=c, I=gap[c], p=p, f=f[c]))
            (
                calc(E(going[c] * value[c]))
                .eq(E(E_t(c, plays * f[c, gap[c]])))
                .eq(E(plays * E_t(c, f[c, gap[c]])))
                .eq(E(plays) * dot(p, f[c]))
            )
        have(E(going[c] * loss[c]) <= q * E(going[c] * stops[c]))
    have(
        (at_first(stops, stops, n) <= 1) & (B <= at_first(stops, loss, n)), by=first_stop(B=B, stops=stops, value=loss)
    )
    (
        calc(E(B))
        .le(E(at_first(stops, loss, n)))
        .eq(total(n, lambda c: E(going[c] * loss[c])))
        .le(total(n, lambda c: q * E(going[c] * stops[c])))
        .eq(q * E(at_first(stops, stops, n)))
        .le(q)
    )


@theorem("embedding.partition_exponential.some_ball", source=bubeck(3), instances=runs.grown)
def some_ball(space: Grown, x: Index) -> None:
    """Some ball meets a set that is not empty, and the first one is to blame if it is cut."""
    n, growth, A = space.n, space.growth, subset("A", space.n)
    given(A[x] == 1)
    centre, gap, stops, a = growth.centre, growth.gap, growth.stops(A), growth.centre[x]
    is_first = vector(n, lambda c: (centre[c] == c) & (stops[c] == 1) & (total(c, stops) == 0))
    show(total(stops) >= 1, every(n, lambda c: is_first[c] >> growth.is_to_blame(A, x, c)))
    have(between(0, a, x) & (centre[a] == a) & (space.d[a, x] <= space.rho[gap[a]]), by=has_centre(u=x))
    have(growth.reaches(A, a, gap[a]), by=taking(x))
    calc(1).eq(stops[a]).le(total(stops), by=one_term(a=stops, j=a))
    for c in each(n, name="c"):
        with assuming(is_first[c]):
            have(growth.is_to_blame(A, x, c), by=first_decides(c=c))


@theorem("embedding.partition_exponential.set", source=bubeck(3), instances=runs.exponential_set)
def rarely_cut(space: RandomlyGrown, x: Index, b: NonNegative, D: NonNegative, low: Vector) -> None:
    """A set whose distances from each point lie in an interval of length D is rarely cut."""
    n, L, growth, A = space.n, space.L, space.growth, subset("A", space.n)
    given(space.has_rate(b), A[x] == 1)
    given(space.pairs(lambda c, u: (A[u] == 1) >> between(low[c], space.d[c, u], low[c] + D)))
    show(Pr(growth.cuts(A, x)) <= b * D + n * exp(-b * space.Delta / 2))
    gap, law, on_path = growth.gap, exponential_law(b, space.rho, L), on_its_path(growth)
    h, e = (vector(n, lambda c, f=f: vector(L + 1, lambda k: f(A, c, k))) for f in (growth.meets, growth.splits))
    B = indicator(growth.cuts(A, x)) - indicator(growth.falls_back)
    for c in each(n, name="c"):
        have(dot(law, e[c]) <= b * D * dot(law, h[c]), by=one_ball(c=c, low=low[c], **on_path))
        calc(Pr(gap[c] == L)).eq(E(E_t(c, indicator(gap[c] == L)))).eq(exp(-b * space.Delta / 2))
        for k in each(L + 1, name="k"):
            have((h[c, k] == 0) | (h[c, k] == 1))
            have(e[c, k] >= 0)
    have(E(B) <= b * D, by=[some_ball(**on_path), stopped(K=L + 1, q=b * D, B=B, p=law, h=h, e=e)])
    too_large = vector(n, lambda c: gap[c] == L)
    with assuming(growth.falls_back):
        have(some(too_large))
    (
        calc(Pr(growth.falls_back))
        .le(Pr(some(too_large)))
        .le(total(n, lambda c: Pr(gap[c] == L)), by=union_bound(T=n, A=too_large))
        .eq(n * exp(-b * space.Delta / 2))
    )


def on_its_path(growth: Growth) -> dict[str, Expr]:
    return {"gap": growth.gap, "centre": growth.centre, "part": growth.part}


@theorem(
    "embedding.partition_exponential",
    source=bubeck(3),
    instances=runs.exponential,
    notes=(
        "The partition is that of Bartal (1996).",
        "The source leaves the constant in the rate to its O(·). With log(n)/Δ itself, the fallback would not be "
        "rare enough.",
        "A ball of radius r is cut when the radius falls in an interval of length 2r. The source's Θ(·) hides the 2.",
    ),
)
def exponential(space: RandomlyGrown, epsilon: Positive, x: Index, y: Index, r: NonNegative) -> None:
    """Each point still free, in order, takes the free points within an exponential radius of rate b. gap[u] is where
    u's radius falls, or L if that is above Δ/2: then, if u is a centre, every point is left single instead.
    """
    n, d, Delta, growth, part = space.n, space.d, space.Delta, space.growth, space.growth.part
    b = notation("b", space.exponential_rate(Delta, epsilon))
    given(epsilon <= 1, space.has_rate(b))
    cut = Pr(space.cuts(part, x, r))
    show(
        space.is_bounded(part, Delta),
        cut <= 2 * b * r + epsilon,
        Pr(part[x] != part[y]) <= b * d[x, y] + epsilon,
        (r >= epsilon * Delta) >> (cut <= (4 * log(n / epsilon) + 1) * r / Delta),
    )
    have(space.is_bounded(part, Delta), by=bounded(**on_its_path(growth)))
    calc(n * exp(-b * Delta / 2)).eq(n * exp(-log(n / epsilon))).eq(epsilon)
    ball, ends = vector(n, lambda u: indicator(d[x, u] <= r)), vector(n, lambda u: indicator((u == x) | (u == y)))
    near_ball, near_ends = vector(n, lambda c: d[c, x] - r), vector(n, lambda c: minimum(d[c, x], d[c, y]))
    for c in each(n, name="c"):
        have(d[c, x] <= d[c, y] + d[x, y], by=[space.triangle(c, y, x), space.symmetric(y, x)])
        for u in each(n, name="u"):
            reasons = [space.triangle(c, x, u), space.triangle(c, u, x), space.symmetric(u, x)]
            have((ball[u] == 1) >> between(near_ball[c], d[c, u], near_ball[c] + 2 * r), by=reasons)
            for end in (x, y):
                with assuming(u == end):
                    calc(near_ends[c]).le(d[c, end]).eq(d[c, u])
                    calc(d[c, u]).eq(d[c, end]).le(near_ends[c] + d[x, y])
            with assuming(ends[u] == 1):
                have((u == x) | (u == y))
                have(between(near_ends[c], d[c, u], near_ends[c] + d[x, y]))
    with assuming(space.cuts(part, x, r)):
        for u in obtain(lambda u: (d[x, u] <= r) & (part[u] != part[x]), below=n):
            have(growth.cuts(ball, x), by=taking(u))
    with assuming(part[x] != part[y]):
        have(growth.cuts(ends, x), by=taking(y))
    calc(cut).le(Pr(growth.cuts(ball, x))).le(2 * b * r + epsilon, by=rarely_cut(b=b, A=ball, D=2 * r, low=near_ball))
    (
        calc(Pr(part[x] != part[y]))
        .le(Pr(growth.cuts(ends, x)))
        .le(b * d[x, y] + epsilon, by=rarely_cut(b=b, A=ends, D=d[x, y], low=near_ends))
    )
    with assuming(r >= epsilon * Delta):
        have(epsilon <= r / Delta)
