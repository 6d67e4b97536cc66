"""Comparing two laws."""

from regretless.language import *
from regretless.theorems.foundations.probability import runs
from regretless.theorems.foundations.probability.moments import hoeffding_for_unit_law
from regretless.theorems.foundations.probability.rules import Draws
from regretless.theorems.sources import stoltz


@theorem("probability.change_of_measure", source=stoltz(2), instances=runs.SECOND_LAW)
def change_of_measure(tree: Draws) -> None:
    """If each step of Q is r_t times as likely as under P, the product of the r_t turns means under P into Q's."""
    T, draw = tree.T, tree.draw
    Q, r, t = known("Q", T, tree.m), revealed("r", T), index("t", T + 1)
    f = random("f", before=t)
    given(every(T, lambda s: in_simplex(Q[s]) & (Q[s, draw[s]] == r[s] * chances(s)[draw[s]])))
    W = vector(T + 1, lambda s: notation("W_{0}", product(s, r), s))
    show(E(f, under=Q) == E(W[t] * f), E(W[t]) == 1)

    def holds(s: Expr) -> Expr:
        return for_all_random(lambda X: E(X, under=Q) == E(W[s] * X), before=s)

    for s in induction(T, holds):
        so_far = have(holds(s))
        for X in arbitrary_random("X", before=s + 1):
            have(E_t(s, X, under=Q) == E_t(s, r[s] * X))
            (
                calc(E(X, under=Q))
                .eq(E(E_t(s, X, under=Q), under=Q))
                .eq(E(W[s] * E_t(s, X, under=Q)), by=so_far(as_function(E_t(s, X, under=Q))))
                .eq(E(E_t(s, W[s + 1] * X)))
                .eq(E(W[s + 1] * X))
            )
    always = have(every(T + 1, holds))
    have(E(f, under=Q) == E(W[t] * f), by=always(t, as_function(f)))
    have(E(W[t]) == 1, by=always(t, as_function(1)))


@theorem("probability.two_point", source=stoltz(2), instances=runs.TWO_POINT)
def two_point(tree: Draws) -> None:
    """No test w tells two laws apart well if their densities A and B are never both small."""
    A, B, w = random("A"), random("B"), random("w")
    given(A >= 0, B >= 0, A * B >= Fraction(3, 4), between(0, w, 1), E(A) == 1, E(B) == 1)
    show(E(A * w + B * (1 - w)) >= Fraction(1, 2))
    have(3 * A + B >= 3)
    have(A + 3 * B >= 3)
    have(A * w + B * (1 - w) >= (3 - A - B) / 2)
    calc(E(A * w + B * (1 - w))).ge(E((3 - A - B) / 2)).eq(Fraction(1, 2))


@theorem("probability.pinsker", source=stoltz(2))
def pinsker(p: Positive, q: Positive) -> None:
    """Pinsker's inequality for two coins. As a function of q, the gap falls until p and rises after it."""
    given(p < 1, q < 1)

    def gap(s: Expr) -> Expr:
        return p * (log(p) - log(s)) + (1 - p) * (log(1 - p) - log(1 - s)) - 2 * (p - s) ** 2

    show(2 * (p - q) ** 2 <= notation("KL({0}, {1})", p * log(p / q) + (1 - p) * log((1 - p) / (1 - q)), p, q))
    with assuming(p <= q):
        have(gap(q) >= 0, by=increasing(gap, p, q))
    with assuming(q <= p):
        have(gap(q) >= 0, by=increasing(lambda s: -gap(s), q, p))


@theorem("probability.pinsker.events", source=stoltz(2))
def pinsker_for_events(n: Size, p: Simplex, q: Simplex) -> None:
    """Pinsker's inequality for an event A. Compare p with q tilted towards A, whose mass Hoeffding's lemma bounds."""
    A = integer("A", n)
    given(p > 0, q > 0, between(0, A, 1))
    difference, divergence = dot(p, A) - dot(q, A), notation("KL({0}, {1})", dot(p, log(p / q)), p, q)
    show(2 * difference**2 <= divergence)
    for h in obtain(lambda h: h == 4 * difference):
        tilt = h * (A - dot(q, A)) - h**2 / 8
        (
            calc(dot(q, exp(tilt)))
            .eq(exp(-(h**2) / 8) * dot(q, exp(h * (A - dot(q, A)))))
            .le(exp(-(h**2) / 8) * exp(h**2 / 8), by=hoeffding_for_unit_law(p=q, u=A, h=h))
            .eq(1)
        )
        for i in each(n):
            calc(1 + tilt[i] - log(p[i] / q[i])).le(exp(tilt[i] - log(p[i] / q[i]))).eq(q[i] * exp(tilt[i]) / p[i])
            have(p[i] * (1 + tilt[i] - log(p[i] / q[i])) <= q[i] * exp(tilt[i]))
        calc(dot(p, 1 + tilt - log(p / q))).le(dot(q, exp(tilt))).le(1)
        calc(2 * difference**2).eq(h * difference - h**2 / 8).eq(dot(p, tilt)).le(divergence)


@theorem("probability.pinsker.ratio")
def above_a_square(r: Positive, s: Real) -> None:
    """A term of the divergence, at the likelihood ratio r, lies above a square and so above that one's tangents."""
    show(2 * s * abs(r - 1) - s**2 * (2 * r + 4) / 3 <= r * log(r) - r + 1)
    square = 3 * (r - 1) ** 2 / (2 * r + 4)
    calc(2 * s * abs(r - 1) - s**2 * (2 * r + 4) / 3).le(square).le(r * log(r) - r + 1)


@theorem("probability.pinsker.finite", source="Lattimore and Szepesvári, Bandit Algorithms, section 14.2")
def pinsker_for_laws(n: Size, p: Simplex, q: Simplex) -> None:
    """Pinsker's inequality in the 1-norm."""
    given(every(n, lambda i: (q[i] > 0) | (p[i] == 0)))
    distance = total(abs(p - q))
    show(distance**2 / 2 <= kl(p, q))
    for s in obtain(lambda s: s == distance / 2):
        tangent, term = 2 * s * abs(p - q) - s**2 * (2 * p + 4 * q) / 3, xlogy(p, p) - xlogy(p, q) - p + q
        for i in each(n):
            with assuming(p[i] > 0):
                for r in obtain(lambda r: (r > 0) & (p[i] == r * q[i]), taking(p[i] / q[i])):
                    have((abs(p[i] - q[i]) == abs(r - 1) * q[i]) & (log(p[i]) == log(r) + log(q[i])))
                    have(tangent[i] <= term[i], above_a_square(r, s))
            with assuming(p[i] == 0):
                calc(tangent[i]).eq(q[i] * (2 * s - 4 * s**2 / 3)).le(q[i]).eq(term[i])
            have(tangent[i] <= term[i])
        calc(distance**2 / 2).eq(total(tangent)).le(total(term)).eq(kl(p, q))
