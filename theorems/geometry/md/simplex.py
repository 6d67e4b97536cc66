"""A step on the simplex, for a separable map whose slope falls to −∞ at 0."""

from regretless.language import *
from regretless.theorems.foundations.analysis.continuity import intermediate_value, stays_near
from regretless.theorems.foundations.analysis.estimates import Number, finite_choice, is_near
from regretless.theorems.foundations.analysis.reals import obtain_supremum
from regretless.theorems.foundations.basics import at_most_largest, extrema, one_term
from regretless.theorems.geometry.bregman.examples import ENTROPY
from regretless.theorems.geometry.bregman.separable import Differentiable, Function, Separable, scalar_nonneg
from regretless.theorems.geometry.md import runs
from regretless.theorems.robustness.convexity import is_inside
from regretless.theorems.robustness.experts import is_hedge
from regretless.theorems.sources import bubeck


def is_constant(v: Expr) -> Expr:
    return notation("{0} is constant", v == v[0], v)


def is_simplex_step(f: Separable, x: Expr, theta: Expr) -> Expr:
    return is_inside(x) & is_constant(f.grad(x) - theta)


def is_mirror_descent(f: Separable, x: Expr, g: Expr, eta: Expr) -> Expr:
    """Mirror descent on the simplex from its centre. The step may be a series."""
    T, n = g.shape
    steps = every(T, lambda t: is_simplex_step(f, x[t + 1], f.grad(x[t]) - (eta[t] if eta.sizes else eta) * g[t]))
    return (x[0] == 1 / n) & steps


def rises(f: Separable) -> Expr:
    return for_all(lambda a, b: ((a > 0) & (a < b)) >> (f.df(a) < f.df(b)))


def has_no_jump(f: Separable, a: Expr, epsilon: Expr) -> Expr:
    """For an increasing f′ this is continuity at a."""
    before = exists(lambda delta: (delta > 0) & (delta < a) & (f.df(a) - f.df(a - delta) <= epsilon))
    return before & exists(lambda delta: (delta > 0) & (f.df(a + delta) - f.df(a) <= epsilon))


@theorem("md.simplex_step.normal", source=bubeck(4))
def normal_direction(n: Size, v: Vector, x: Vector, y: Vector) -> None:
    """A constant vector is normal to the simplex."""
    given(is_constant(v), total(x) == 1, total(y) == 1)
    show(dot(v, y - x) == 0)
    calc(dot(v, y - x)).eq(total(v[0] * (y - x))).eq(0)


@theorem(
    "md.simplex_step",
    source=bubeck(4),
    instances=runs.simplex_step,
    notes=("As transcribed, the step is called gradient descent, and the normal cone has the wrong sign.",),
)
def simplex_step(f: Differentiable, theta: Vector, x: Vector, y: Simplex) -> None:
    """A point of the simplex where ∇φ − θ is constant minimises φ − ⟨θ, ·⟩ there."""
    given(rises(f), is_simplex_step(f, x, theta), f.contains(y))
    show(f.value(x) - dot(theta, x) <= f.value(y) - dot(theta, y))
    for i in each(x.sizes[0]):
        have(f.d(y[i], x[i]) >= 0, by=scalar_nonneg(x[i], y[i]))
    (
        calc(f.value(y) - dot(theta, y) - f.value(x) + dot(theta, x))
        .eq(f.divergence(y, x), by=normal_direction(v=f.grad(x) - theta))
        .ge(0)
    )


@theorem("md.simplex_step.unique", source=bubeck(4), instances=runs.simplex_step_twice)
def unique(f: Function, n: Size, theta: Vector, x: Vector, y: Vector) -> None:
    """There is at most one such point."""
    rising = given(rises(f))
    given(is_simplex_step(f, x, theta), is_simplex_step(f, y, theta))
    show(x == y)
    terms = (f.grad(y) - f.grad(x)) * (y - x)
    have(total(terms) == 0, by=[normal_direction(v=f.grad(x) - theta), normal_direction(v=f.grad(y) - theta)])
    for i in each(n):
        have(terms[i] >= 0, by=[rising(x[i], y[i]), rising(y[i], x[i])])
    for i in each(n, name="k"):
        calc(terms[i]).le(total(terms), by=one_term(a=terms, j=i)).eq(0)
        have(x[i] == y[i], by=[rising(x[i], y[i]), rising(y[i], x[i])])


class Steep(Function):
    """f′ is continuous, increases strictly, and falls to −∞ at 0."""

    def __init__(self) -> None:
        super().__init__()
        self.rising = given(rises(self))
        self.steady = given(for_all(lambda a, epsilon: ((a > 0) & (epsilon > 0)) >> has_no_jump(self, a, epsilon)))
        self.falling = given(for_all(lambda M: exists(lambda s: (s > 0) & (self.df(s) <= M))))

    def keeps_order(self) -> Fact:
        """The steps that show f′ not to decrease."""
        for a, b in whenever(lambda a, b: (a > 0) & (a <= b)):
            with assuming(a == b):
                have(self.df(a) <= self.df(b), only())
            order = have(self.df(a) <= self.df(b), self.rising(a, b))
        return order


@theorem("md.simplex_step.exists.slope", source=bubeck(4), instances=runs.slope_exists)
def takes_slope(f: Steep, y: Real) -> None:
    """Such an f′ takes every value up to f′(1), by the intermediate value theorem."""
    one = wrap(1)
    given(y <= f.df(one))
    goal = exists(lambda s: (s > 0) & (f.df(s) == y))
    show(goal)
    order = f.keeps_order()
    for a in obtain(lambda a: (a > 0) & (f.df(a) <= y), only(f.falling(y))):
        have(a <= 1, only(f.rising(1, a)))
        for x in whenever(lambda x: between(a, x, 1)):
            for eps in whenever(lambda eps: eps > 0):
                steady = only(f.steady(x, eps))
                for left in obtain(lambda d: (d > 0) & (d < x) & (f.df(x) - f.df(x - d) <= eps), steady):
                    for right in obtain(lambda d: (d > 0) & (f.df(x + d) - f.df(x) <= eps), steady):
                        delta = minimum(left, right)
                        for s in whenever(lambda s: between(a, s, 1) & is_near(s, x, delta)):
                            have(is_near(f.df(s), f.df(x), eps), only(order(x - left, s), order(s, x + right)))
                        have(exists(lambda d: (d > 0) & stays_near(f.df, a, 1, x, eps, d)), only(taking(delta)))
        for s in obtain(lambda s: between(a, s, 1) & (f.df(s) == y), only(intermediate_value(f=f.df, a=a, b=1))):
            have(goal, only(taking(s)))


@theorem("md.simplex_step.exists", source=bubeck(4), instances=runs.simplex_step_exists)
def existence(f: Steep, n: Size, theta: Vector) -> None:
    """There is such a point, if f′ is continuous and falls to −∞ at 0. The constant is the highest level that all the
    entries of ∇φ − θ can reach together.
    """
    goal = exists(lambda x: is_simplex_step(f, x, theta), n)
    show(goal)
    order, one = f.keeps_order(), wrap(1)

    def levels(x: Expr) -> Expr:
        return vector(n, lambda i: f.df(x[i]) - theta[i])

    def reaches(x: Expr, level: Number) -> Expr:
        return is_inside(x) & (levels(x) >= level)

    def is_reached(level: Number) -> Expr:
        return exists(lambda x: reaches(x, level), n)

    centre, lowest = ones(n) / n, f.df(1 / n) - largest(theta)
    have(is_reached(lowest), only(taking(centre)))
    for level in whenever(is_reached):
        capped = have(every(n, lambda i: level <= f.df(one) - theta[i]))
        have(level <= f.df(one) - theta[0], only(capped(0)))
    for top, bound, member_above in obtain_supremum(is_reached, lowest, f.df(one) - theta[0]):

        def solves(i: Expr, s: Expr) -> Expr:
            return (s > 0) & (f.df(s) == top + theta[i])

        for i in each(n):
            with assuming(top > f.df(one) - theta[i]):
                for level in member_above(f.df(one) - theta[i]):
                    have(False, only(capped(level, i)))
            have(exists(lambda s: solves(i, s)), only(takes_slope(y=top + theta[i])))
        for x in obtain(lambda x: every(n, lambda i: solves(i, x[i])), only(finite_choice(P=solves)), size=n):
            solved = since(every(n, lambda i: solves(i, x[i])))
            have(total(x) > 0, only(solved, one_term(a=x, j=0)))
            for c in obtain(lambda c: (c > 0) & (c * total(x) == 1), only(taking(1 / total(x)))):
                z = c * x
                have(is_inside(z), only(solved))
                with assuming(c > 1):
                    for j in obtain(lambda j: levels(z)[j] == smallest(levels(z)), only(extrema(a=levels(z))), below=n):
                        have(is_reached(levels(z)[j]), only(taking(z)))
                        have(False, only(bound(levels(z)[j]), solved(j), f.rising(x[j], z[j])))
                with assuming(c < 1):
                    for j in obtain(lambda j: levels(z)[j] == largest(levels(z)), only(extrema(a=levels(z))), below=n):
                        highest = have(levels(z) <= levels(z)[j], only(lambda i: at_most_largest(x=levels(z), j=i)))
                        have(levels(z)[j] < top, only(solved(j), f.rising(z[j], x[j])))
                        for level in member_above(levels(z)[j]):
                            for w in obtain(lambda w: reaches(w, level), size=n):
                                for i in each(n):
                                    above = have(
                                        w[i] > z[i], only(since(reaches(w, level))(i), highest(i), order(w[i], z[i]))
                                    )
                                have(total(w - z) > 0, only(above, one_term(a=w - z, j=0)))
                                have(False, only())
                have(is_simplex_step(f, x, theta), only(solved, solved(0)))
                have(goal, only(taking(x)))


@theorem("md.simplex_step.entropy", source=bubeck(4), instances=runs.entropy_step)
def softmax(n: Size, theta: Vector, x: Vector) -> None:
    """For the entropy the point is proportional to exp(θ)."""
    given(is_simplex_step(ENTROPY, x, theta))
    show(x == exp(theta) / total(exp(theta)))
    scale = exp(log(x[0]) - theta[0])
    for i in each(n):
        calc(x[i]).eq(exp(log(x[i]))).eq(exp(theta[i] + log(x[0]) - theta[0])).eq(scale * exp(theta[i]))
    calc(scale * total(exp(theta))).eq(total(x)).eq(1)


@theorem("md.simplex_step.hedge", source=bubeck(4), instances=runs.entropy_descent)
def entropy_gives_hedge(n: Size, T: Size, eta: Positive, g: Vectors, x: Iterates) -> None:
    """Mirror descent with the entropy is Hedge."""
    given(x > 0, is_mirror_descent(ENTROPY, x, g, eta))
    show(is_hedge(x, g, eta))
    for t in each(T):
        theta, weights = log(x[t]) - eta * g[t], x[t] * exp(-eta * g[t])
        have(exp(theta) == weights)
        have(total(exp(theta)) == total(weights))
        have(x[t + 1] == weights / total(weights), by=softmax(theta=theta, x=x[t + 1]))
