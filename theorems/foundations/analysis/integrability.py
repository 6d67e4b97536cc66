"""Monotone functions, and continuous ones under an integrable bound, have integrals.

Both are limits of functions that are built from integrable ones by sums and minima, so Fatou's lemma applies.
"""

from collections.abc import Iterator

from regretless.language import *
from regretless.terms.words.analysis import eventually, is_gauge_integral, is_integral, over_interval, over_set
from regretless.theorems.foundations.analysis import runs
from regretless.theorems.foundations.analysis.cited import converges, fatou, is_modest
from regretless.theorems.foundations.analysis.estimates import (
    Map,
    Number,
    by_cases,
    is_far,
    is_near,
    reciprocal_is_small,
)
from regretless.theorems.foundations.analysis.integrals import (
    Piece,
    combine,
    companion_of,
    compare,
    fundamental,
    has_property,
    inside,
)
from regretless.theorems.foundations.analysis.reals import is_bound, obtain_supremum
from regretless.theorems.sources import bartle, rudin


def part(formula: Expr, *place: int) -> Expr:
    """An argument of a formula, or of one of its arguments. That of a quantifier takes a value."""
    term = formula.term
    for k in place:
        term = term.args[k]
    return Expr(term)


def same_sums(f: Map, g: Map, value: Expr) -> None:
    """The steps from the gauge integral of f to that of an equal g: the same gauges serve them."""
    known = since(is_gauge_integral(f, value))
    for s in arbitrary("s"):
        same = have(f(s) == g(s), only())
    for epsilon in whenever(lambda epsilon: epsilon > 0):
        old, new = (part(part(is_gauge_integral(h, value), 0)(epsilon), 1) for h in (f, g))
        for gauge in obtain(lambda gauge: part(old, 0)(gauge), only(known(epsilon)), sort=function_sort(REAL, REAL)):
            old_reach, new_reach = (part(part(each_, 0)(gauge), 1) for each_ in (old, new))
            for reach in obtain(lambda reach: part(old_reach, 0)(reach)):
                for n in arbitrary("n", sort=INT):
                    for x in arbitrary("x", sort=VECTOR):
                        for t in arbitrary("t", sort=VECTOR):
                            for end in (0, 1):
                                sums = (total(n, lambda i: h(t(i)) * x(i + end)) for h in (f, g))
                                have(next(sums) == next(sums), only(same))
                            claim = part(part(part(part(new_reach, 0)(reach), 0)(n), 0)(x), 0)(t)
                            have(claim, only(since(part(old_reach, 0)(reach))(n, x, t)))
                have(new_reach, only(taking(reach)))
            have(new, only(taking(gauge)))


@theorem("analysis.absolute", source=bartle(7), instances=runs.DOMINATED)
def absolute() -> None:
    """The size of an integrable function is integrable, as the definition asks."""
    f, K = unknown_function("f"), unknown_function("K", sort=BOOL)
    signed, size_ = Piece(f, K), Piece(lambda s: abs(f(s)), K)
    given(signed.converges)
    show(size_.converges)

    def is_area(piece: Piece, value: Expr) -> Expr:
        return is_integral(part(piece.area, 0), part(piece.area, 1), value)

    with assuming(~is_area(signed, signed.area)):
        have(False, only(by_definition(companion_of(signed.area), 0)))
    have(is_area(signed, signed.area))
    for mass in obtain(lambda mass: is_gauge_integral(size_.at, mass)):
        same_sums(size_.at, Piece(lambda s: abs(abs(f(s))), K).at, mass)
        have(is_area(size_, mass), only(taking(mass)))
        has_property(size_.area, mass, companion_of(size_.area), is_area(size_, size_.area))


@theorem("analysis.absolute.minimum", source=bartle(7), instances=runs.DOMINATED)
def smaller() -> None:
    """The smaller of two integrable functions is integrable."""
    f, g, K = unknown_function("f"), unknown_function("g"), unknown_function("K", sort=BOOL)
    first, second, least = Piece(f, K), Piece(g, K), Piece(lambda s: minimum(f(s), g(s)), K)
    given(first.converges, second.converges)
    show(least.converges)
    gap, both = Piece(lambda s: f(s) - g(s), K), Piece(lambda s: f(s) + g(s), K)
    combine(gap, (1, first), (-1, second))
    combine(both, (1, first), (1, second))
    size_ = Piece(lambda s: abs(gap.f(s)), K)
    have(size_.converges, only(absolute(f=gap.f)))
    combine(least, (Fraction(1, 2), both), (Fraction(-1, 2), size_))


def is_interval(S: Map) -> Expr:
    return for_all(lambda x, s, y: (S(x) & S(y) & between(x, s, y)) >> S(s))


def unit(K: Map) -> Piece:
    return Piece(lambda s: 1, K)


def has_length(a: Number, b: Number) -> None:
    """The step that integrates 1 from a to b."""
    have(unit(inside(a, b)).area == b - a, fundamental(a, b, f=lambda s: 1, df=lambda s: 0, F=lambda s: s))
    have(unit(inside(a, b)).converges, only(fundamental(a, b, f=lambda s: 1, df=lambda s: 0, F=lambda s: s)))


@theorem("analysis.interval", source=bartle(2), instances=runs.DOMINATED)
def interval(a: Real, b: Real) -> None:
    """A bounded set with no gaps has a length: but for its two ends, it is an open interval."""
    K = unknown_function("K", sort=BOOL)
    convex, bounded = given(is_interval(K)), given(for_all(lambda s: K(s) >> between(a, s, b)))
    goal, is_met = unit(K).converges, exists(lambda z: K(z))
    show(goal, by=only(by_cases(is_met, goal)))
    with assuming(~is_met):
        has_length(0, 1)
        combine(unit(K), (0, unit(inside(0, 1))), by=since(~is_met))
        have(goal)
    with assuming(is_met):
        for z in obtain(lambda z: K(z)):
            have(is_bound(K, b) & is_bound(lambda s: K(-s), -a), only(bounded))
            for high, below_high, near_high in obtain_supremum(K, z, b):
                for depth, above_low, near_low in obtain_supremum(lambda s: K(-s), -z, -a):
                    have(-depth <= high, only(below_high(z), above_low(-z)))
                    has_length(-depth, high)

                    def fill(s: Expr) -> list[Fact]:
                        with assuming(inside(-depth, high)(s)):
                            for y in near_high(s):
                                for x in near_low(-s):
                                    have(K(s), only(convex(-x, s, y)))
                            filled = have(K(s))
                        return [filled, below_high(s), above_low(-s)]

                    combine(unit(K), (1, unit(inside(-depth, high))), by=fill, but=(-depth, high))
                    have(goal)


@theorem("analysis.monotone", source=rudin("theorem 6.9"), instances=runs.FALLING)
def monotone(a: Real, b: Real) -> None:
    """A monotone function has an integral over a bounded interval. It is the limit of its roundings."""
    f, K = unknown_function("f"), inside(a, b)
    falls = given(for_all(lambda x, y: ((a <= x) & (x <= y) & (y <= b)) >> (f(y) <= f(x))))
    show(converges(over_interval(f, a, b)))
    rise, most = Piece(lambda s: f(s) - f(b), K), Piece(lambda s: f(a) - f(b), K)

    def rounded(n: Expr, s: Expr) -> Expr:
        return floor(n * rise.f(s)) / n

    for s in whenever(K):
        heights = have(between(0, rise.f(s), most.f(s)), only(falls(a, s), falls(s, b)))
    have(unit(K).converges, only(interval(K=K)))
    combine(most, (f(a) - f(b), unit(K)))
    for n in whenever(lambda n: n >= 1, sort=INT):

        def level(s: Expr) -> Expr:
            return floor(n * rise.f(s))

        def capped(k: Number) -> Piece:
            return Piece(lambda s: minimum(k, level(s)), K)

        last = maximum(0, floor(n * (f(a) - f(b))))
        for s in whenever(K):
            have(between(0, n * rise.f(s), n * most.f(s)), only(heights(s)))
            levels = have(between(0, level(s), last), only())
            have(between(0, rounded(n, s), most.f(s)), only())
        roundings = since(for_all(lambda s: K(s) >> between(0, rounded(n, s), most.f(s))))
        combine(capped(0), (0, unit(K)), by=levels)
        for k in induction(last, lambda k: capped(k).converges, by=only()):

            def is_high(s: Expr) -> Expr:
                return K(s) & (level(s) >= k + 1)

            for _, s, y in whenever(lambda x, s, y: is_high(x) & is_high(y) & between(x, s, y)):
                have(n * f(y) <= n * f(s), only(falls(s, y)))
                have(is_high(s), only())
            have(unit(is_high).converges, only(interval(K=is_high)))
            combine(capped(k + 1), (1, capped(k)), (1, unit(is_high)))
        have(capped(last).converges, only(since(every(last + 1, lambda k: capped(k).converges))(last)))
        steps = Piece(lambda s: rounded(n, s), K)
        combine(steps, (1 / n, capped(last)), by=levels)
        compare(steps, most, roundings)
        have(is_modest(steps.f, K, most.area), only(roundings))
    for s in whenever(K):
        for epsilon in whenever(lambda epsilon: epsilon > 0):
            for n in whenever(lambda n: is_far(epsilon, n), sort=INT):
                have((n >= 1) & (1 / n <= epsilon), only(reciprocal_is_small))
                have(is_near(rounded(n, s), rise.f(s), 1 / n), only())
                have(is_near(rounded(n, s), rise.f(s), epsilon), only())
            have(eventually(lambda n: is_near(rounded(n, s), rise.f(s), epsilon)), only(taking(floor(1 / epsilon) + 1)))
    have(rise.converges, only(fatou(f=rise.f, K=K, h=rounded, M=most.area, N=1)))
    combine(Piece(f, K), (1, rise), (f(b), unit(K)))


def has_room(K: Map, r: Expr, s: Expr) -> Expr:
    """K goes on for r beyond s, or it has a last point, which is not before s."""
    return exists(lambda d: K(d) & (s <= d) & ((s + r <= d) | is_bound(K, d)))


@theorem("analysis.dominated.before", source=bartle(9), instances=runs.DOMINATED)
def room_before(z: Real, r: Real, s: Real) -> None:
    """An earlier point has it too."""
    K = unknown_function("K", sort=BOOL)
    given(has_room(K, r, z), s <= z)
    show(has_room(K, r, s))
    for d in obtain(lambda d: K(d) & (z <= d) & ((z + r <= d) | is_bound(K, d))):
        with assuming(s + r > d):
            have(is_bound(K, d), only(since((z + r <= d) | is_bound(K, d))))
        have(has_room(K, r, s), only(taking(d)))


@theorem("analysis.dominated.room", source=bartle(9), instances=runs.DOMINATED)
def room(z: Real, r: Positive, R: Real) -> None:
    """The points up to R that have such room are all before one point of K."""
    K = unknown_function("K", sort=BOOL)
    given(K(z))

    def covers(d: Expr) -> Expr:
        return K(d) & for_all(lambda s: ((s <= R) & has_room(K, r, s)) >> (s <= d))

    goal, has_last = exists(covers), exists(lambda d: K(d) & is_bound(K, d))
    show(goal, by=only(by_cases(is_bound(K, R), goal)))
    with assuming(~is_bound(K, R)):
        for d in obtain(lambda d: K(d) & (d > R)):
            have(goal, only(taking(d)))
    with assuming(is_bound(K, R)):
        with assuming(has_last):
            for last in obtain(lambda last: K(last) & is_bound(K, last)):
                for s in whenever(lambda s: (s <= R) & has_room(K, r, s)):
                    for d in obtain(lambda d: K(d) & (s <= d) & ((s + r <= d) | is_bound(K, d))):
                        have(s <= last, only(since(is_bound(K, last))(d)))
                have(goal, only(taking(last)))
        with assuming(~has_last):
            for top, bound, member_above in obtain_supremum(K, z, R):
                for high in member_above(top - r):
                    for s in whenever(lambda s: (s <= R) & has_room(K, r, s)):
                        for d in obtain(lambda d: K(d) & (s <= d) & ((s + r <= d) | is_bound(K, d))):
                            have(~is_bound(K, d), only(since(~has_last)(d)))
                            with assuming(s + r > d):
                                have(is_bound(K, d), only(since((s + r <= d) | is_bound(K, d))))
                                have(False, only(since(~is_bound(K, d))))
                            have(s <= high, only(bound(d)))
                    have(goal, only(taking(high)))
        have(goal, only(by_cases(has_last, goal)))


@theorem("analysis.dominated.reached", source=bartle(9), instances=runs.DOMINATED)
def room_eventually(z: Real) -> None:
    """Each point of K has room exp(-n) from some n on."""
    K = unknown_function("K", sort=BOOL)
    given(K(z))

    def is_roomy(n: Expr) -> Expr:
        return (z <= n) & has_room(K, exp(-n), z)

    goal = exists(lambda N: every(N, inf, is_roomy), int)
    show(goal, by=only(by_cases(is_bound(K, z), goal)))

    def conclude(d: Expr, gap: Expr) -> None:
        for N in obtain(
            lambda N: (N >= z) & (N >= -log(gap)), only(taking(maximum(floor(z), floor(-log(gap))) + 1)), sort=INT
        ):
            for n in whenever(lambda n: n >= N, sort=INT):
                calc(exp(-n)).le(exp(log(gap)), only()).eq(gap, only())
                have(is_roomy(n), only(taking(d)))
            have(goal, only(taking(N)))

    with assuming(is_bound(K, z)):
        conclude(z, wrap(1))
    with assuming(~is_bound(K, z)):
        for d in obtain(lambda d: K(d) & (d > z)):
            conclude(d, d - z)


class Dominated:
    """f is continuous between any two points of K, and there it is at most g in size, which has an integral."""

    instances = runs.DOMINATED

    def __init__(self) -> None:
        self.f, self.df, self.g = f, df, g = tuple(map(unknown_function, ("f", "df", "g")))
        self.K = K = unknown_function("K", sort=BOOL)
        self.paths = given(for_all(lambda c, d: (K(c) & K(d) & (c <= d)) >> path(f, df, c, d)))
        self.bound = given(for_all(lambda s: K(s) >> ((-g(s) <= f(s)) & (f(s) <= g(s)))))
        given(converges(over_set(g, K)))

    def truncated(self, n: Expr, S: Map) -> Piece:
        return Piece(lambda s: where(S(s), minimum(n, self.f(s) + self.g(s)), 0), self.K)


@theorem("analysis.dominated.part", source=bartle(9))
def truncation(model: Dominated, n: Size, c: Real, d: Real) -> None:
    """On an interval S between two points of K, f + g cut off at the height n has an integral."""
    f, g, K, S = model.f, model.g, model.K, unknown_function("S", sort=BOOL)
    given(K(c), K(d), c <= d, is_interval(S))
    within = given(for_all(lambda s: S(s) >> between(c, s, d)))
    goal, middle = model.truncated(n, S), Piece(f, inside(c, d))
    show(is_modest(goal.f, K, 2 * over_set(g, K)))
    have(path(f, model.df, c, d), only(model.paths(c, d)))
    have(middle.converges, only(fundamental(c, d, F=f)))
    have(unit(S).converges, only(interval(c, d, K=S)))
    box, twice = Piece(lambda s: n * unit(S).at(s)), Piece(lambda s: 2 * Piece(g, K).at(s))
    lifted = Piece(lambda s: middle.at(s) + Piece(g, K).at(s))
    combine(box, (n, unit(S)))
    combine(twice, (2, Piece(g, K)))
    combine(lifted, (1, middle), (1, Piece(g, K)))
    roof, size_ = Piece(lambda s: minimum(box.f(s), twice.f(s))), Piece(lambda s: abs(lifted.f(s)))
    least = Piece(lambda s: minimum(roof.f(s), size_.f(s)))
    have(roof.converges & size_.converges, only(smaller(f=box.f, g=twice.f, K=box.K), absolute(f=lifted.f, K=box.K)))
    have(least.converges, only(smaller(f=roof.f, g=size_.f, K=box.K)))

    def cases(s: Expr) -> list[Fact]:
        claim = goal.at(s) == least.at(s)
        with assuming(K(s)):
            have(between(-g(s), f(s), g(s)), only(model.bound(s)))
            with assuming(S(s)):
                have(inside(c, d)(s), only(within(s)))
                have(claim, only())
            have(claim, only(by_cases(S(s), claim)))
        return by_cases(K(s), claim)

    combine(goal, (1, least), by=cases, but=(c, d))
    compare(goal, twice, model.bound)


@theorem("analysis.dominated", source=bartle(9))
def dominated(model: Dominated) -> None:
    """A continuous function has an integral if one that is larger in size has."""
    f, g, K = model.f, model.g, model.K
    goal, is_met, lifted = Piece(f, K).converges, exists(lambda z: K(z)), Piece(lambda s: f(s) + g(s), K)
    show(goal, by=only(by_cases(is_met, goal)))

    def mirrored(s: Expr) -> Expr:
        return K(-s)

    def is_roomy(L: Map, n: Expr, s: Expr) -> Expr:
        return (s <= n) & has_room(L, exp(-n), s)

    def S(n: Expr) -> Map:
        return lambda s: is_roomy(K, n, s) & is_roomy(mirrored, n, -s)

    def h(n: Expr, s: Expr) -> Expr:
        return model.truncated(n, S(n)).f(s)

    def obtain_end(L: Map, n: Expr, z: Expr) -> Iterator[tuple[Expr, Fact]]:
        def covers(end: Expr) -> Expr:
            return for_all(lambda s: is_roomy(L, n, s) >> (s <= end))

        for end in obtain(lambda end: L(end) & covers(end), only(room(z, exp(-n), n, K=L))):
            yield end, since(covers(end))

    with assuming(~is_met):
        combine(Piece(f, K), (0, Piece(g, K)), by=since(~is_met))
        have(goal)
    with assuming(is_met):
        for n in whenever(lambda n: n >= 1, sort=INT):
            for x, s, y in whenever(lambda x, s, y: S(n)(x) & S(n)(y) & between(x, s, y)):
                for L, far, near in ((K, y, s), (mirrored, -x, -s)):
                    have(has_room(L, exp(-n), near), only(room_before(r=exp(-n), z=far, s=near, K=L)))
                have(S(n)(s), only())
            for z in obtain(lambda z: K(z)):
                for d, below in obtain_end(K, n, z):
                    for c, above in obtain_end(mirrored, n, -z):
                        for s in whenever(S(n)):
                            have(between(minimum(-c, d), s, d), only(below(s), above(-s)))
                        have(
                            is_modest(lambda s: h(n, s), K, 2 * over_set(g, K)),
                            only(truncation(n, minimum(-c, d), d, S=S(n))),
                        )
        for s in whenever(lambda s: K(s)):
            for N1 in obtain(lambda N: every(N, inf, lambda n: is_roomy(K, n, s)), only(room_eventually(s)), sort=INT):
                for N2 in obtain(
                    lambda N: every(N, inf, lambda n: is_roomy(mirrored, n, -s)),
                    only(room_eventually(-s, K=mirrored)),
                    sort=INT,
                ):
                    for N in obtain(
                        lambda N: (N >= N1) & (N >= N2) & (N >= lifted.f(s)),
                        only(taking(maximum(N1, N2, floor(lifted.f(s)) + 1))),
                        sort=INT,
                    ):
                        for epsilon in whenever(lambda epsilon: epsilon > 0):
                            for n in whenever(lambda n: n >= N, sort=INT):
                                have(is_roomy(K, n, s), only(since(every(N1, inf, lambda n: is_roomy(K, n, s)))(n)))
                                have(
                                    is_roomy(mirrored, n, -s),
                                    only(since(every(N2, inf, lambda n: is_roomy(mirrored, n, -s)))(n)),
                                )
                                have(is_near(h(n, s), lifted.f(s), epsilon), only())
                            have(eventually(lambda n: is_near(h(n, s), lifted.f(s), epsilon)), only(taking(N)))
        have(lifted.converges, only(fatou(f=lifted.f, h=h, M=2 * over_set(g, K), N=1)))
        combine(Piece(f, K), (1, lifted), (-1, Piece(g, K)))
        have(goal)
