"""Closed and bounded sets of vectors are compact: the theorems of Bolzano and Weierstrass, in every dimension."""

from collections.abc import Callable, Iterator
from functools import partial

from regretless.language import *
from regretless.language.variables import declare
from regretless.theorems.foundations.analysis import runs
from regretless.theorems.foundations.analysis.closeness import (
    close_distance,
    close_forms,
    is_close,
    is_nonzero,
    length,
    length_bounds,
)
from regretless.theorems.foundations.analysis.estimates import (
    Map,
    Number,
    for_small,
    is_near,
    is_small,
    obtain_small,
    vanishing,
)
from regretless.theorems.foundations.analysis.reals import obtain_supremum
from regretless.theorems.sources import rudin


def is_closed(K: Map, n: Expr) -> Expr:
    formula = for_all(lambda u: K(u) | exists(lambda r: keeps_away(K, u, r)), n)
    return notation("{0} is closed", formula, K) if isinstance(K, Expr) else formula


def keeps_away(K: Map, u: Expr, r: Expr) -> Expr:
    return (r > 0) & for_all(lambda v: K(v) >> (norm_squared(v - u) >= r), u.sizes[0])


def is_bounded(K: Map, n: Expr, R: Number) -> Expr:
    return for_all(lambda u: K(u) >> every(n, lambda i: is_near(u[i], 0, R)), n)


def clusters_at(A: Map, p: Expr, k: Expr | int | None = None) -> Expr:
    """Each of the sets A(ε, ·) has a point within ε of p."""
    return for_all(lambda eps: (eps > 0) >> exists(lambda u: A(eps, u) & is_close(u, p, eps, k), p.sizes[0]))


def obtain_close(A: Map, p: Expr, epsilon: Number, k: Expr | int | None = None) -> Iterator[Expr]:
    """The scope of such a point."""
    fact = since(clusters_at(A, p, k))(epsilon)
    return obtain(lambda u: A(epsilon, u) & is_close(u, p, epsilon, k), only(fact), size=p.sizes[0])


def are_nested(A: Map, n: Expr) -> Expr:
    return for_all(lambda small, large: for_all(lambda u: ((small <= large) & A(small, u)) >> A(large, u), n))


@theorem("analysis.bolzano_weierstrass", source=rudin("theorems 2.40 and 2.42"), instances=runs.SHRINKING)
def cluster_point(n: Natural, R: Real) -> None:
    """Bounded sets A(ε, ·) that shrink with ε > 0, and are never empty, cluster at some point. Its entries are found
    in turn, each as the supremum of those that the sets keep reaching.
    """
    family = declare("A", function_sort(REAL, VECTOR, BOOL), (None, None), domain=n.term)

    def A(epsilon: Number, u: Expr) -> Expr:
        return family(epsilon)(u)

    nested, bounded = given(are_nested(A, n)), given(is_bounded(lambda u: A(1, u), n, R))
    nonempty = given(for_all(lambda eps: (eps > 0) >> exists(lambda u: A(eps, u), n)))
    show(exists(lambda p: clusters_at(A, p), n))
    origin = 0 * ones(n)
    for eps in whenever(lambda eps: eps > 0):
        have(exists(lambda u: A(eps, u) & is_close(u, origin, eps, 0), n), only(nonempty(eps)))
    for k in induction(n, lambda k: exists(lambda p: clusters_at(A, p, k), n), base=only(taking(origin))):
        for p in obtain(lambda p: clusters_at(A, p, k), size=n):

            def reaches(y: Number, eps: Number, u: Expr) -> Expr:
                return A(eps, u) & is_close(u, p, eps, k) & (u[k] >= y)

            def is_reached(y: Number, eps: Number) -> Expr:
                return exists(lambda u: reaches(y, eps, u), n)

            def K(y: Number) -> Expr:
                return for_all(lambda eps: (eps > 0) >> is_reached(y, eps))

            def widen(u: Expr, small: Number, large: Number) -> None:
                have(A(large, u), only(nested(small, large, u)))
                have(is_close(u, p, large, k), only(since(is_close(u, p, small, k))))

            for eps in whenever(lambda eps: eps > 0):
                for u in obtain_close(A, p, minimum(eps, 1), k):
                    widen(u, minimum(eps, 1), eps)
                    have(u[k] >= -R, only(nested(minimum(eps, 1), 1, u), bounded(u, k)))
                    have(is_reached(-R, eps), only(taking(u)))
            for y in whenever(K):
                for u in obtain(lambda u: reaches(y, 1, u), only(since(K(y))(1)), size=n):
                    have(y <= R, only(bounded(u, k)))
            for top, bound, member_above in obtain_supremum(K, -R, R):
                q = vector(n, lambda i: where(i == k, top, p[i]))
                for eps in whenever(lambda eps: eps > 0):
                    for far in obtain(lambda far: (far > 0) & ~is_reached(top + eps, far), only(bound(top + eps))):
                        for y in member_above(top - eps):
                            small = minimum(eps, far)
                            for u in obtain(lambda u: reaches(y, small, u), only(since(K(y))(small)), size=n):
                                widen(u, small, eps)
                                widen(u, small, far)
                                have(u[k] < top + eps, only(since(~is_reached(top + eps, far))(u)))
                                have(is_close(u, q, eps, k + 1), only(since(is_close(u, p, eps, k))))
                                have(exists(lambda u: A(eps, u) & is_close(u, q, eps, k + 1), n), only(taking(u)))
                have(exists(lambda p: clusters_at(A, p, k + 1), n), only(taking(q)))


def is_limit_point(K: Map, p: Expr) -> Expr:
    return clusters_at(lambda epsilon, u: K(u), p)


def has_its_limits(K: Map, n: Expr) -> Expr:
    return for_all(lambda p: is_limit_point(K, p) >> K(p), n)


@theorem("analysis.closed", source=rudin("theorem 2.23"), instances=runs.BALL)
def closed_has_limits(n: Natural) -> None:
    """A set whose complement is open has its limit points."""
    K = region("K", n)
    closed = given(is_closed(K, n))
    show(has_its_limits(K, n))
    for p in whenever(lambda p: is_limit_point(K, p), n):
        with assuming(~K(p)):
            for r in obtain(lambda r: keeps_away(K, p, r), only(closed(p))):
                for epsilon in whenever(is_small):
                    for u in obtain_close(lambda _, u: K(u), p, epsilon):
                        have(r <= n * epsilon, only(since(keeps_away(K, p, r))(u), close_distance))
                have(False, only(vanishing(x=r, C=n)))
        have(K(p))


@theorem("analysis.closed.simplex", instances=runs.CENTRE)
def simplex_is_closed(n: Size, p: Vector) -> None:
    """A limit of distributions is one."""
    given(is_limit_point(in_simplex, p))
    show(in_simplex(p))
    for epsilon in whenever(is_small):
        for u in obtain_close(lambda _, u: in_simplex(u), p, epsilon):
            have(is_near(total(p), 1, n * epsilon), only(close_forms(a=ones(n))))
            signs = have(-p <= epsilon, only(since(u >= 0), since(is_close(u, p, epsilon))))
        have(total(p) - 1 <= n * epsilon)
        have(1 - total(p) <= n * epsilon)
        signs = have(-p <= epsilon)
    have(total(p) == 1, only(vanishing(x=total(p) - 1, C=n), vanishing(x=1 - total(p), C=n)))
    for i in each(n):
        for epsilon in whenever(is_small):
            have(-p[i] <= epsilon, only(signs(epsilon, i)))
        have(p[i] >= 0, only(vanishing(x=-p[i], C=1)))


def hardly_falls(f: Map, p: Expr, epsilon: Number, delta: Number) -> Expr:
    return for_all(lambda u: is_close(u, p, delta) >> (f(u) >= f(p) - epsilon), p.sizes[0])


def is_lower_semicontinuous(f: Map, n: Expr) -> Expr:
    return for_all(lambda p: for_small(lambda epsilon, delta: hardly_falls(f, p, epsilon, delta)), n)


def falls_at_rate(f: Map, p: Expr, rate: Number, drop: Callable[[Expr, Expr], object]) -> None:
    """The steps that show f to be lower semicontinuous at p. `drop(u, δ)` gives those for f(u) ≥ f(p) - δ·rate."""
    for epsilon in whenever(lambda epsilon: epsilon > 0):
        for delta in obtain_small(epsilon, rate):
            for u in whenever(lambda u: is_close(u, p, delta), p.sizes[0]):
                drop(u, delta)
                have(f(u) >= f(p) - epsilon, only())
            have(exists(lambda delta: (delta > 0) & hardly_falls(f, p, epsilon, delta)), only(taking(delta)))


@theorem("analysis.closed.sublevel", source=rudin("theorem 4.8"), instances=runs.BOWL)
def sublevel_is_closed(n: Natural, y: Real) -> None:
    """The part of a closed set where a lower semicontinuous function is at most y is closed."""
    f, K = unknown_function("f", on=n), region("K", n)
    closed, continuous = given(has_its_limits(K, n)), given(is_lower_semicontinuous(f, n))

    def is_low(u: Expr) -> Expr:
        return K(u) & (f(u) <= y)

    show(has_its_limits(is_low, n))
    for p in whenever(lambda p: is_limit_point(is_low, p), n):
        for eps in whenever(lambda eps: eps > 0):
            for u in obtain_close(lambda _, u: is_low(u), p, eps):
                have(exists(lambda u: K(u) & is_close(u, p, eps), n), only(taking(u)))
        have(K(p), only(closed(p)))
        for epsilon in whenever(is_small):
            for delta in obtain(lambda d: (d > 0) & hardly_falls(f, p, epsilon, d), only(continuous(p, epsilon))):
                for u in obtain_close(lambda _, u: is_low(u), p, delta):
                    have(f(p) - y <= epsilon, only(since(hardly_falls(f, p, epsilon, delta))(u)))
        have(f(p) <= y, only(vanishing(x=f(p) - y, C=1)))
        have(is_low(p))


def is_least(f: Map, K: Map, p: Expr) -> Expr:
    return K(p) & for_all(lambda v: K(v) >> (f(p) <= f(v)), p.sizes[0])


def hardly_falls_within(K: Map, f: Map, p: Expr, epsilon: Number, delta: Number) -> Expr:
    return for_all(lambda u: (K(u) & is_close(u, p, delta)) >> (f(u) >= f(p) - epsilon), p.sizes[0])


@theorem("analysis.extreme_value.within", source=rudin("theorem 4.16"), instances=runs.BOWL)
def extreme_value_within(n: Natural, z: Vector, R: Real, low: Real) -> None:
    """Weierstrass's theorem, for a function that is lower semicontinuous within the set and may be anything outside."""
    f, K = unknown_function("f", on=n), region("K", n)
    given(K(z))
    closed, bounded = given(has_its_limits(K, n)), given(is_bounded(K, n, R))
    continuous = given(for_all(lambda p: K(p) >> for_small(partial(hardly_falls_within, K, f, p)), n))
    floor_ = given(for_all(lambda u: K(u) >> (f(u) >= low), n))
    goal = exists(lambda p: is_least(f, K, p), n)
    show(goal)

    def is_depth(y: Number) -> Expr:
        return exists(lambda u: K(u) & (f(u) <= -y), n)

    for y in whenever(is_depth):
        for u in obtain(lambda u: K(u) & (f(u) <= -y), size=n):
            have(y <= -low, only(floor_(u)))
    for top, bound, member_above in obtain_supremum(is_depth, -f(z), -low):

        def A(eps: Number, u: Expr) -> Expr:
            return K(u) & (f(u) <= eps - top)

        for eps in whenever(lambda eps: eps > 0):
            for y in member_above(top - eps):
                for u in obtain(lambda u: K(u) & (f(u) <= -y), size=n):
                    have(exists(lambda u: A(eps, u), n), only(taking(u)))
        for u in whenever(lambda u: A(1, u), n):
            have(every(n, lambda i: is_near(u[i], 0, R)), only(bounded(u)))
        for p in obtain(lambda p: clusters_at(A, p), only(cluster_point(A=A)), size=n):
            for eps in whenever(lambda eps: eps > 0):
                for u in obtain_close(A, p, eps):
                    have(exists(lambda u: K(u) & is_close(u, p, eps), n), only(taking(u)))
            have(K(p), only(closed(p)))
            for epsilon in whenever(is_small):
                for delta in obtain(
                    lambda delta: (delta > 0) & hardly_falls_within(K, f, p, epsilon, delta),
                    only(continuous(p, epsilon)),
                ):
                    for u in obtain_close(A, p, minimum(epsilon, delta)):
                        have(f(p) + top <= 2 * epsilon, only(since(hardly_falls_within(K, f, p, epsilon, delta))(u)))
            have(f(p) <= -top, only(vanishing(x=f(p) + top, C=2)))
            for v in whenever(lambda v: K(v), n):
                have(f(p) <= f(v), only(bound(-f(v))))
            have(goal, only(taking(p)))


@theorem("analysis.extreme_value", source=rudin("theorem 4.16"), instances=runs.BOWL)
def extreme_value(n: Natural, z: Vector, R: Real, low: Real) -> None:
    """Weierstrass's theorem: a lower semicontinuous function that is bounded below has a minimum on a closed and
    bounded set with a point z.
    """
    f, K = unknown_function("f", on=n), region("K", n)
    given(K(z), has_its_limits(K, n), is_bounded(K, n, R))
    continuous = given(is_lower_semicontinuous(f, n))
    given(for_all(lambda u: K(u) >> (f(u) >= low), n))
    show(exists(lambda p: is_least(f, K, p), n), by=extreme_value_within)
    for p in arbitrary("p", n):
        for epsilon in whenever(lambda epsilon: epsilon > 0):
            for delta in obtain(lambda d: (d > 0) & hardly_falls(f, p, epsilon, d), only(continuous(p, epsilon))):
                have(hardly_falls_within(K, f, p, epsilon, delta), only(since(hardly_falls(f, p, epsilon, delta))))
                have(exists(lambda d: (d > 0) & hardly_falls_within(K, f, p, epsilon, d)), only(taking(delta)))


def is_above_on_sphere(f: Map, n: Expr, mu: Expr) -> Expr:
    return (mu > 0) & for_all(lambda u: (length(u) == 1) >> (f(u) >= mu), n)


@theorem("analysis.extreme_value.sphere", source=rudin("theorem 4.16"), instances=runs.SQUARES)
def positive_on_sphere(n: Natural) -> None:
    """A lower semicontinuous function that is positive away from 0 has a positive lower bound on a sphere."""
    f = unknown_function("f", on=n)
    given(is_lower_semicontinuous(f, n))
    positive_ = given(for_all(lambda u: is_nonzero(u) >> (f(u) > 0), n))
    goal = exists(lambda mu: is_above_on_sphere(f, n, mu))
    show(goal)

    def K(u: Expr) -> Expr:
        return length(u) == 1

    for p in whenever(lambda p: is_limit_point(K, p), n):
        for epsilon in whenever(is_small):
            for u in obtain_close(lambda _, u: K(u), p, epsilon):
                for i in each(n):
                    near = have(is_near(abs(u[i]), abs(p[i]), epsilon), only(since(is_close(u, p, epsilon))(i)))
                have(total(abs(p) - abs(u)) <= total(n, lambda i: epsilon), only(near))
                have(total(abs(u) - abs(p)) <= total(n, lambda i: epsilon), only(near))
                have((length(p) - 1 <= n * epsilon) & (1 - length(p) <= n * epsilon), only())
            have(length(p) - 1 <= n * epsilon)
            have(1 - length(p) <= n * epsilon)
        have(K(p), only(vanishing(x=length(p) - 1, C=n), vanishing(x=1 - length(p), C=n)))
    for u in whenever(K, n):
        have(every(n, lambda i: is_near(u[i], 0, 1)), only(length_bounds))
        have(is_nonzero(u), only(length_bounds))
        above = have(f(u) > 0, only(positive_(u)))
        have(f(u) >= 0)
    with assuming(exists(K, n)):
        for z in obtain(lambda z: K(z), size=n):
            for p in obtain(lambda p: is_least(f, K, p), only(extreme_value(K=K, z=z, R=1, low=0)), size=n):
                have(goal, only(above(p), since(is_least(f, K, p)), taking(f(p))))
    with assuming(~exists(K, n)):
        have(goal, only(since(~exists(K, n)), taking(1)))
