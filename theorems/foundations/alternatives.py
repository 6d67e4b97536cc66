"""Theorems of the alternative: linear inequalities have a solution, or multipliers show that they have none."""

from dataclasses import replace

from regretless.language import *
from regretless.theorems.foundations.analysis.estimates import Map, Number, one_more
from regretless.theorems.foundations.analysis.runs import tested_on

MATRIX = function_sort(INT, INT, REAL)
_SIZES = {"n": (2, 2), "m": (2, 2)}
_CONE = replace(tested_on(lambda: {"a": [[1, 0], [1, 1]], "theta": [3, 1]}, lam=[[2, 1]]), sizes=_SIZES)
_PENNIES = replace(tested_on(lambda: {"G": [[1, -1], [-1, 1]], "v": 1}, p=[[Fraction(1, 2)] * 2]), sizes=_SIZES)


def is_behind(a: Map, k: Number, w: Expr) -> Expr:
    return every(k, lambda j: dot(a(j), w) <= 0)


def follows(theta: Expr, a: Map, k: Number) -> Expr:
    """⟨θ, w⟩ ≤ 0 follows from the first k of the ⟨a_j, w⟩ ≤ 0."""
    return for_all(lambda w: is_behind(a, k, w) >> (dot(theta, w) <= 0), theta.sizes[0])


def combines(lam: Expr, theta: Expr, a: Map, k: Number) -> Expr:
    return every(k, lambda j: lam[j] >= 0) & (theta == total(k, lambda j: lam[j] * a(j)))


@theorem("alternatives.farkas", source="Bartl, A short algebraic proof of the Farkas lemma (2008)", instances=_CONE)
def farkas(n: Size, m: Natural, theta: Vector) -> None:
    """Farkas' lemma: an inequality that follows from others is a nonnegative combination of them. If the last one is
    needed, project along a direction that shows so, and use induction.
    """
    vectors = real("a", m, n)
    given(follows(theta, vectors.__getitem__, m))

    def is_generated(g: Expr, a: Map, k: Number) -> Expr:
        return exists(lambda lam: combines(lam, g, a, k), m)

    def rows(A: Expr) -> Map:
        return lambda j: vector(n, lambda i: A(j, i))

    def holds(k: Number) -> Expr:
        return for_all(
            lambda A: for_all(lambda g: follows(g, rows(A), k) >> is_generated(g, rows(A), k), n), sort=MATRIX
        )

    show(is_generated(theta, vectors.__getitem__, m), by=only(since(every(m + 1, holds))(m, vectors, theta)))
    for A in arbitrary("A", sort=MATRIX):
        for g in whenever(lambda g: follows(g, rows(A), 0), n):
            for i in each(n):
                have(g[i] == 0, only())
            have(is_generated(g, rows(A), 0), taking(0 * ones(m)))
    for k in induction(m, holds):
        for A in arbitrary("A", sort=MATRIX):
            a = rows(A)
            for g in whenever(lambda g: follows(g, a, k + 1), n):
                known, goal = since(follows(g, a, k + 1)), is_generated(g, a, k + 1)

                def extend(b: Map, h: Expr, last: Map) -> None:
                    """The goal, from multipliers for h over the first k of the b_j, and one more."""
                    smaller = since(holds(k))(vector(m, b), h)
                    for lam in obtain(lambda lam: combines(lam, h, b, k), only(smaller), size=m):
                        weight = last(lam)
                        longer = vector(m, lambda j: where(j == k, weight, lam[j]))
                        for i in each(n):
                            have(h[i] == total(k, lambda j: lam[j] * b(j)[i]), only(since(combines(lam, h, b, k))(i)))
                            calc(total(k + 1, lambda j: longer[j] * A(j, i))).eq(
                                total(k, lambda j: lam[j] * A(j, i)) + weight * A(k, i), only()
                            ).eq(g[i], only())
                        have(every(k + 1, lambda j: longer[j] >= 0), only(since(every(k, lambda j: lam[j] >= 0))))
                        have(goal, only(taking(longer)))

                with assuming(follows(g, a, k)):
                    extend(a, g, lambda lam: wrap(0))
                with assuming(~follows(g, a, k)):
                    for v in obtain(lambda v: is_behind(a, k, v) & (dot(g, v) > 0), size=n):
                        behind = since(is_behind(a, k, v))
                        with assuming(dot(a(k), v) <= 0):
                            one_more(k, lambda j: dot(a(j), v) <= 0)
                            have(dot(g, v) <= 0, only(known(v)))
                        have(dot(a(k), v) > 0)
                        for c in obtain(lambda c: c == 1 / dot(a(k), v), only()):

                            def projected(b: Expr) -> Expr:
                                return b - c * dot(b, v) * a(k)

                            def b(j: Expr) -> Expr:
                                return projected(a(j))

                            def last(lam: Expr) -> Expr:
                                rest = total(k, lambda j: lam[j] * dot(a(j), v))
                                have(rest <= 0, only(behind, since(every(k, lambda j: lam[j] >= 0))))
                                return c * (dot(g, v) - rest)

                            for w in whenever(lambda w: is_behind(b, k, w), n):
                                moved = w - c * dot(a(k), w) * v
                                one_more(k, lambda j: dot(a(j), moved) <= 0)
                                have(dot(projected(g), w) <= 0, only(known(moved)))
                            extend(b, projected(g), last)
                have(goal)


@theorem("alternatives.ville", source="Ville's theorem: Gale, The theory of linear economic models", instances=_PENNIES)
def ville(n: Size, m: Size, v: Real) -> None:
    """In a matrix game, if no mixture of the columns wins v against every row, then some mixture of the rows loses less
    against every column.
    """
    G = real("G", n, m)
    none = given(~exists(lambda q: in_simplex(q) & (G @ q >= v), m))
    goal = exists(lambda p: exists(lambda c: in_simplex(p) & (c < v) & (p @ G <= c)), n)
    show(goal)

    def a(i: Expr) -> Expr:
        return vector(m, lambda j: where(i < n, v - G[i, j], -indicator(j == i - n)))

    for w in whenever(lambda w: is_behind(a, n + m, w), m):
        behind = since(is_behind(a, n + m, w))
        for j in each(m, name="j"):
            calc(-w[j]).eq(dot(a(n + j), w), only()).le(0, only(behind(n + j)))
        with assuming(total(w) > 0):
            have(in_simplex(w / total(w)) & (G @ (w / total(w)) >= v))
            have(False, only(none(w / total(w))))
    cone = farkas(n=m, m=n + m, theta=ones(m), a=vector(n + m, a))
    for lam in obtain(lambda lam: combines(lam, ones(m), a, n + m), only(cone), size=n + m):
        signs, mass = since(every(n + m, lambda i: lam[i] >= 0)), total(n, lam)
        for j in each(m, name="j"):
            gain = total(n, lambda i: lam[i] * (v - G[i, j]))

            def so_far(k: Number) -> Expr:
                return total(k, lambda i: lam[i] * a(i)[j])

            by_induction(n + m, lambda k: so_far(k) <= gain, first=n, by=lambda k: only(signs(k)))
            have(so_far(n + m) <= gain)
            enough = have(gain >= 1, only(since(ones(m) == total(n + m, lambda i: lam[i] * a(i)))(j)))
        first = vector(n, lambda i: v - G[i, 0])
        have(mass >= 0, only(signs))
        calc(1).le(total(n, lambda i: lam[i] * first[i]), only(enough(0))).le(mass * largest(first))
        p = vector(n, lambda i: lam[i] / mass)
        have(in_simplex(p), only(signs))
        for j in each(m, name="j"):
            have((p @ G)[j] <= v - 1 / mass, only(enough(j)))
        have(exists(lambda c: in_simplex(p) & (c < v) & (p @ G <= c)), only(taking(v - 1 / mass)))
        have(goal, only(taking(p)))
