"""The words of the language: functions, sums, quantifiers and vectors, over `Expr`."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from regretless.terms.expr import AboutArrays, Expr, Value, entrywise, function, index_name, notation, wrap
from regretless.terms.sorts import INT, REAL, VECTOR, Sort, SortError
from regretless.terms.term import make

Body = Callable[..., Value]

pi, e = Expr(make("pi")), Expr(make("e"))
exp, log, sqrt = partial(entrywise, "exp"), partial(entrywise, "log"), partial(entrywise, "sqrt")
cosh, sinh, tanh = partial(entrywise, "cosh"), partial(entrywise, "sinh"), partial(entrywise, "tanh")
floor, ceil, xlogy = partial(entrywise, "floor"), partial(entrywise, "ceil"), partial(entrywise, "xlogy")


def maximum(*values: Value) -> Expr:
    return reduce(partial(entrywise, "max"), map(wrap, values))


def minimum(*values: Value) -> Expr:
    return reduce(partial(entrywise, "min"), map(wrap, values))


def where(condition: Value, if_true: Value, if_false: Value) -> Expr:
    if isinstance(condition, AboutArrays):
        raise SortError(
            f"`{condition}` compares arrays, which is ambiguous as a condition: write vector(n, lambda i: ...) for one "
            "choice in each entry, or every(n, lambda i: ...) for one choice in all"
        )
    return entrywise("ite", condition, if_true, if_false)


def indicator(condition: Value) -> Expr:
    return notation("1[{0}]", where(condition, 1, 0), condition)


def between(low: Value, value: Value, high: Value) -> Expr:
    """low <= value <= high."""
    return (wrap(low) <= value) & (wrap(value) <= high)


def vector(size: Value, entry: Body) -> Expr:
    """The array of these entries, which may be arrays themselves."""
    body = function(entry, INT)
    return Expr(body.term, (wrap(size).term, *body.sizes))


def _over(op: str, *arguments: Any) -> Expr:
    """A binder, written (array), (high, body) or (low, high, body)."""
    *bounds, body = arguments
    if isinstance(body, Expr) and body.sizes and not bounds:
        bounds, body = [body.sizes[0]], function(body.__getitem__, INT, index_name(body.sizes[0]))
    elif isinstance(body, Expr) and len(bounds) in (1, 2):
        body = function(body.__getitem__ if body.sizes else body.__call__, INT, "i")
    elif callable(body) and len(bounds) in (1, 2):
        body = function(body, INT)
    else:
        raise SortError("write (array), (n, lambda i: ...) or (low, high, lambda i: ...)")
    if body.sizes:  # a sum of vectors, entry by entry
        row = Expr(body.term, (wrap(bounds[-1]).term, *body.sizes))
        return vector(body.sizes[0], lambda j: _over(op, *bounds, lambda t: row[t][j]))
    keep = [function(lambda i: True, INT)] if op in ("bigmax", "bigmin") else []
    return entrywise(op, *[0, *bounds][-2:], *keep, body)


total, product = partial(_over, "sum"), partial(_over, "prod")
largest, smallest = partial(_over, "bigmax"), partial(_over, "bigmin")
every, some = partial(_over, "all"), partial(_over, "any")


def _quantify(op: str, body: Body, size: Value | None = None, sort: Sort = REAL) -> Expr:
    """A quantifier for each parameter of `body`: over reals, or over vectors if a size is given."""
    names = list(inspect.signature(body).parameters)
    sizes = () if size is None else (wrap(size).term,)

    def bind(*values: Expr) -> Value:
        if len(values) == len(names):
            return body(*values)
        inner = function(lambda x: bind(*values, Expr(x.term, sizes)), VECTOR if sizes else sort, names[len(values)])
        return entrywise(op, inner)

    return wrap(bind())


for_all, exists = partial(_quantify, "forall"), partial(_quantify, "exists")


def path(curve: Body, derivative: Body, start: Value, end: Value) -> Expr:
    """The curve is continuous on [start, end], with this right derivative on [start, end). It may be a vector."""
    values = function(curve, name="s")
    if values.sizes:
        return every(
            values.sizes[0], lambda i: path(lambda s: wrap(curve(s))[i], lambda s: wrap(derivative(s))[i], start, end)
        )
    return entrywise("path", values, function(derivative, name="s"), start, end)


def during(start: Value, end: Value, formula: Body, closed: bool = True) -> Expr:
    """The formula holds at every time in [start, end], or in [start, end) if the interval is not closed."""
    return for_all(lambda s: ((start <= s) & (s <= end if closed else s < end)) >> formula(s))


def dot(left: Expr, right: Expr) -> Expr:
    return notation("⟨{0}, {1}⟩", total(left * right), left, right)


def norm_squared(x: Expr) -> Expr:
    return notation("‖{0}‖²", total(x**2), x)


def norm(x: Expr) -> Expr:
    return notation("‖{0}‖", sqrt(total(x**2)), x)


def in_simplex(p: Expr) -> Expr:
    return notation("{0} ∈ Δ_{1}", (p >= 0) & (total(p) == 1), p, p.sizes[0])


def vertex(size: Value, j: Value) -> Expr:
    """The basis vector e_j."""
    return notation("e_{0}", vector(size, lambda i: indicator(i == j)), j)
