"""A step on the simplex, for a separable map whose slope falls to −∞ at 0."""

from regretless.language import *
from regretless.theorems.foundations.basics import one_term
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


@theorem("md.simplex_step.exists", source=bubeck(4), cited=True, instances=runs.simplex_step_exists)
def existence(f: Function, n: Size, theta: Vector) -> None:
    """There is such a point, by the intermediate value theorem, if f′ is continuous and falls to −∞ at 0."""
    given(rises(f), for_all(lambda a, epsilon: ((a > 0) & (epsilon > 0)) >> has_no_jump(f, a, epsilon)))
    given(for_all(lambda M: exists(lambda s: (s > 0) & (f.df(s) <= M))))
    show(exists(lambda x: is_simplex_step(f, x, theta), n))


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
