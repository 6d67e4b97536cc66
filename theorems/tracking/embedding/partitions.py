"""The two partition lemmas, taken on trust. A random radius matters only through the gap between distances that it
falls in, so both are statements about finite laws.
"""

from regretless.language import *
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.embedding import partition_runs as runs
from regretless.theorems.tracking.embedding.space import MetricSpace


def gaps(space: MetricSpace, low: Value, high: Value) -> tuple[Expr, Expr]:
    """ρ_0 < ... < ρ_L run from low to high, and no distance lies strictly between two of them."""
    L, d = size("L"), space.d
    rho = real("rho", L + 1)
    given(rho[0] == low, rho[L] == high, every(L, lambda k: rho[k] < rho[k + 1]))
    given(every(L, lambda k: space.pairs(lambda u, v: (d[u, v] <= rho[k]) | (d[u, v] >= rho[k + 1]))))
    return L, rho


def groups_by(space: MetricSpace, part: Expr, label: Body) -> Expr:
    """Two points share a part exactly when they have the same label."""
    return every(
        space.n, lambda u: every(u, lambda v: indicator(part[u] == part[v]) == indicator(label(u) == label(v)))
    )


def carves(space: MetricSpace, part: Expr, rank: Expr, R: Expr) -> Expr:
    """Each point joins the centre of least rank within R of it."""
    n = space.n
    return groups_by(space, part, lambda u: smallest(n, lambda c: where(space.d[c, u] <= R, rank[c], n)))


@theorem(
    "embedding.partition_exponential",
    source=bubeck(3),
    cited=True,
    instances=runs.exponential,
    notes=(
        "The partition is that of Bartal (1996).",
        "The source leaves the constant in the rate to its O(·). With log(n)/Δ itself, the fallback would not be "
        "rare enough.",
        "A ball of radius r is cut when the radius falls in an interval of length 2r. The source's Θ(·) hides the 2.",
    ),
)
def exponential(space: MetricSpace, Delta: Positive, epsilon: Positive, x: Index, y: Index, r: NonNegative) -> None:
    """Each point still free, in order, takes the free points within an exponential radius of rate b. Draw u is the gap
    of u's radius, or L if that is above Δ/2: then, if u is a centre, every point is left single instead.
    """
    given(epsilon <= 1)
    n, d, b, (L, rho) = (
        space.n,
        space.d,
        notation("b", space.exponential_rate(Delta, epsilon)),
        gaps(space, 0, Delta / 2),
    )
    law = vector(L + 1, lambda k: exp(-b * rho[k]) - where(k < L, exp(-b * rho[k + 1]), 0))
    gap, centre, part = draws(L + 1, n, lambda u: law), random("centre", n, sort=INT), random("part", n, sort=INT)

    def taker(u: Expr) -> Expr:
        return smallest(n, lambda c: where((c < u) & (centre[c] == c) & (d[c, u] <= rho[gap[c]]), c, u))

    falls_back = some(n, lambda c: (centre[c] == c) & (gap[c] == L))
    given(every(n, lambda u: centre[u] == taker(u)), groups_by(space, part, lambda u: where(falls_back, u, centre[u])))
    cut = Pr(space.cuts(part, x, r))
    show(
        space.is_bounded(part, Delta),
        cut <= 2 * b * r + epsilon,
        Pr(part[x] != part[y]) <= b * d[x, y] + epsilon,
        (r >= epsilon * Delta) >> (cut <= (4 * log(n / epsilon) + 1) * r / Delta),
    )


class RandomOrder(MetricSpace):
    """The draw picks one of the n! rankings of the points, uniformly."""

    def __init__(self) -> None:
        super().__init__()
        n, m = self.n, size("m")
        rankings = integer("rank", m, n)
        given(m == product(n, lambda i: i + 1), (rankings >= 0) & (rankings < n))
        given(every(m, lambda k: every(n, lambda u: every(u, lambda v: rankings[k, u] != rankings[k, v]))))
        given(every(m, lambda k: every(k, lambda j: some(n, lambda u: rankings[k, u] != rankings[j, u]))))
        self.rank = rankings[draws(m, 1, lambda t: vector(m, lambda k: 1 / m))[0]]


@theorem(
    "embedding.partition_ckr",
    source=bubeck(3),
    cited=True,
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
    part = random("part", L, space.n, sort=INT)
    given(every(L, lambda k: carves(space, part[k], space.rank, rho[k])))
    cut = total(L, lambda k: (rho[k + 1] - rho[k]) / (Delta / 4) * Pr(space.cuts(part[k], x, r)))
    show(every(L, lambda k: space.is_bounded(part[k], Delta)), cut <= space.ckr_bound(x, r, Delta))


@theorem(
    "embedding.partition_ckr.given_radius",
    source=bubeck(3),
    cited=True,
    instances=runs.ckr_given_radius,
    notes=("The centres must come in a random order, although the transcription shows that line struck out.",),
)
def given_radius(space: RandomOrder, R: Real, x: Index, r: NonNegative) -> None:
    """Of the centres that reach the ball, the first is uniform, and one within R − r of x takes all of it."""
    part = random("part", space.n, sort=INT)
    given(r <= R, carves(space, part, space.rank, R))
    show(Pr(~space.cuts(part, x, r)) >= space.ball(x, R - r) / space.ball(x, R + r))
