"""Gradients, and the words built on them. A function of a number counts as one of a vector with a single entry.

The gradient is Fréchet's: the vector g for which f(u) - f(x) - ⟨g, u - x⟩ is o(‖u - x‖). Two described operators
carry it, so it needs no axiom. `grad(n, f, x, i)` is an entry of such a vector if there is one, and
`differentiable(n, f, x)` is 1 if there is and 0 if not. The kernel sees both as unknowns until a proof opens them.
"""

from __future__ import annotations

from collections.abc import Callable

from regretless.terms.binding import apply
from regretless.terms.definedness import Definedness
from regretless.terms.definitions import definition, word
from regretless.terms.expr import Expr, Function, Value, function, wrap
from regretless.terms.logic import conjunction
from regretless.terms.registry import Described, Operator, register, takes
from regretless.terms.sorts import INT, REAL, VECTOR, Fn
from regretless.terms.term import ONE, TRUE, Term, node
from regretless.terms.vocabulary import exists, for_all, total, vector

__all__ = ["bregman", "differentiable_at", "grad", "hessian"]

FIELD = Fn(VECTOR, REAL)  # the sort of a real function of vectors


def _near(n: Term, x: Term, holds: Callable[[Expr, Expr], Expr]) -> Expr:
    """`holds(u, u - x)` for every u in some ball round x."""

    def within(radius: Expr) -> Expr:
        def at(u: Expr) -> Expr:
            step = u - Expr(x, (n,))
            return (total(step**2) <= radius) >> holds(u, step)

        return (radius > 0) & for_all(at, n)

    return exists(within)


def is_gradient(n: Term, f: Term, x: Term, g: Term) -> Term:
    def error_is_small(epsilon: Expr) -> Expr:
        def at(u: Expr, step: Expr) -> Expr:
            error = Expr(f)(u) - Expr(apply(f, x)) - total(Expr(g, (n,)) * step)
            return error**2 <= epsilon * total(step**2)

        return (epsilon > 0) >> _near(n, x, at)

    return for_all(error_is_small).term


def has_slope(curve: Callable[[Expr], Value], slope: Value, at: Value) -> Expr:
    """The same for a function of a number: it has this derivative, from both sides."""

    def within(epsilon: Expr, radius: Expr) -> Expr:
        def is_close(y: Expr) -> Expr:
            error = wrap(curve(y)) - curve(wrap(at)) - slope * (y - at)
            return ((y - at) ** 2 <= radius) >> (error**2 <= epsilon * (y - at) ** 2)

        return (radius > 0) & for_all(is_close)

    return for_all(lambda epsilon: (epsilon > 0) >> exists(lambda radius: within(epsilon, radius)))


def _entries(n: Term, f: Term, x: Term) -> Expr:
    return vector(n, lambda i: node("grad", n, f, x, i.term))


def _tells_if_differentiable(n: Term, f: Term, x: Term, value: Term) -> Term:
    has_one = Expr(is_gradient(n, f, x, _entries(n, f, x).term))
    return ((has_one >> (Expr(value) == 1)) & (~has_one >> (Expr(value) == 0))).term


def _is_defined_near(at: Definedness, term: Term) -> Term:
    """A `lambda` need not have a value everywhere."""
    n, f, x = term.args[:3]
    nearby = everywhere = at.defined(f)
    if f.op == "lam" and everywhere is not TRUE:
        nearby = node("or", everywhere, at.holds(_near(n, x, lambda u, _: Function(f, (n,))(u) * 0 == 0).term))
    return conjunction([at.defined(x), nearby])


def _has_gradient(at: Definedness, term: Term) -> Term:
    return conjunction([_is_defined_near(at, term), node("eq", node("differentiable", *term.args[:3]), ONE)])


register(
    Operator("grad", takes(INT, FIELD, VECTOR, INT, gives=REAL), _has_gradient, Described(is_gradient, indices=1)),
    Operator(
        "differentiable", takes(INT, FIELD, VECTOR, gives=REAL), _is_defined_near, Described(_tells_if_differentiable)
    ),
)


def operands(f: Function, x: Expr) -> tuple[Term, Term, Term]:
    """The size, the function and the point, as the operators take them."""
    if f.domain:
        return f.domain[0], f.term, node("vec", *f.domain, x.term)
    return ONE, function(lambda u: f(u.at(0)), VECTOR, "u").term, node("vec", ONE, vector(1, lambda i: x).term)


def pairing(g: Expr, x: Expr) -> Expr:
    """The inner product of two vectors, or the product of two numbers."""
    return g @ x if g.sizes else g * x


@word
@definition("*>. *", "{0} is differentiable at {1}", "it has a gradient there")
def differentiable_at(f: Function, x: Expr) -> Expr:
    return Expr(node("differentiable", *operands(f, x))) == 1


@word
@definition("*>. *", "∇{0}({1})", "the gradient, which is undefined where there is none")
def grad(f: Function, x: Expr) -> Expr:
    entries = _entries(*operands(f, x))
    return entries if f.domain else entries.at(0)


@word
@definition("*>. *", "∇²{0}({1})", "the Hessian: row i is the gradient of the gradient's entry i")
def hessian(f: Function, x: Expr) -> Expr:
    if not f.domain:
        return grad(lambda u: grad(f, u), x)
    return vector(f.domain[0], lambda i: grad(lambda u: grad(f, u).at(i), x))


@word
@definition("*>. * *", "D_{0}({1}, {2})", "the Bregman divergence f(y) - f(x) - ⟨∇f(x), y - x⟩")
def bregman(f: Function, y: Expr, x: Expr) -> Expr:
    return f(y) - f(x) - pairing(grad(f, x), y - x)
