"""The basic words of every syntax: functions, ranges and quantifiers. Trusted. Definitions over them are in `words`."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from regretless.terms.definitions import definition, word
from regretless.terms.expr import (
    WORDS,
    Axis,
    Condition,
    Expr,
    Function,
    Value,
    as_integer,
    axis,
    describe,
    entrywise,
    function,
    index_name,
    parameters,
    shifted,
    wrap,
)
from regretless.terms.sorts import BOOL, INT, REAL, VECTOR, Sort, SortError
from regretless.terms.term import ZERO, make

__all__ = [
    "Body", "between", "ceil", "cosh", "during", "e", "every", "exists", "exp", "floor", "for_all", "indicator", "inf",
    "largest", "log", "maximum", "minimum", "path", "pi", "product", "sinh", "smallest", "some", "sqrt", "tanh",
    "total", "vector", "where", "xlogy",
]  # fmt: skip

Body = Callable[..., Value]


def operator_word(op: str, arity: int = 1) -> Callable[..., Expr]:
    """The word for an operator on numbers."""

    def use(*values: Value) -> Expr:
        if len(values) != arity:
            raise SortError(f"`{op}` takes {arity} argument(s), but has {len(values)} here")
        return entrywise(op, *values)

    return word(use, op)


pi, e, inf = Expr(make("pi")), Expr(make("e")), math.inf
exp, sqrt, cosh, sinh, tanh, floor, ceil = map(operator_word, ("exp", "sqrt", "cosh", "sinh", "tanh", "floor", "ceil"))
xlogy = operator_word("xlogy", 2)
operator_word("abs")
operator_word("implies", 2)


def log(x: Value, base: Value | None = None) -> Expr:
    return entrywise("log", x) if base is None else log_to_base(x, base)


word(log, "log", "ln")


@definition(". .", "log_{1}({0})", "the logarithm to a base", "log({0}, {1})")
def log_to_base(x: Expr, base: Expr) -> Expr:
    return log(x) / log(base)


def _extremum(op: str, *values: Value) -> Expr:
    """Of several values, entry by entry; of one array, its extreme entry."""
    if len(values) == 1 and wrap(values[0]).sizes:
        return over_entries(f"big{op}", values[0])
    if not values:
        raise SortError(f"the {op} of nothing has no value")
    return reduce(partial(entrywise, op), map(wrap, values))


maximum, minimum = word(partial(_extremum, "max"), "max"), word(partial(_extremum, "min"), "min")


def _one_choice(condition: Value) -> Expr:
    if isinstance(condition, Condition) and condition.about_arrays:
        raise SortError(
            f"`{condition}` compares arrays, which is ambiguous as a condition: for one choice in each entry, build "
            "the array entry by entry; for one choice in all, write out the `all` or `every` over the entries"
        )
    return wrap(condition)


def where(condition: Value, if_true: Value, if_false: Value) -> Expr:
    return entrywise("ite", _one_choice(condition), if_true, if_false)


@word
@definition("?", "𝟙[{0}]", "1 if the condition holds, and 0 if not")
def indicator(p: Expr) -> Expr:
    return where(p, 1, 0)


def between(low: Value, value: Value, high: Value) -> Expr:
    """low <= value <= high."""
    return (wrap(low) <= value) & (wrap(value) <= high)


def vector(size: Value | Axis, entry: Body) -> Expr:
    """The array of these entries, which may be arrays themselves."""
    start, count = axis(size)
    name = "s" if isinstance(entry, Expr) else (parameters(entry) or ["i"])[0]
    body = function(lambda i: entry(i if start is ZERO else i + start), INT, name)
    starts = (start, *(body.starts or [ZERO] * len(body.sizes)))
    return Expr(body.term, (count, *body.sizes), starts if any(each is not ZERO for each in starts) else ())


def _over(op: str, *arguments: Any) -> Expr:
    """A binder, written (array), (high, body) or (low, high, body)."""
    *bounds, body = arguments
    if isinstance(body, Expr) and body.sizes and not bounds:
        bounds, body = [body.sizes[0]], function(body.at, INT, index_name(body.sizes[0]))
    elif isinstance(body, Expr) and len(bounds) in (1, 2):
        body = function(body.__getitem__ if body.sizes else body.__call__, INT, "i")
    elif callable(body) and len(bounds) in (1, 2):
        body = function(body, INT)
    else:
        raise SortError("write (array), (n, lambda i: ...) or (low, high, lambda i: ...)")
    if isinstance(bounds[0], Axis):
        bounds = [bounds[0].start, shifted(bounds[0].size, bounds[0].start)]
    if body.sizes:  # a sum of vectors, entry by entry
        rows = Expr(body.term, (ZERO, *body.sizes))
        summed = vector(body.sizes[0], lambda j: _over(op, *bounds, lambda t: rows.at(t).at(j)))
        return Expr(summed.term, summed.sizes, body.starts)
    if bounds[-1] is inf:
        return onwards(op, [0, *bounds][-2], body)
    keep = [function(lambda i: True, INT)] if op in ("bigmax", "bigmin") else []
    return entrywise(op, *[as_integer(bound, "a range bound") for bound in [0, *bounds][-2:]], *keep, body)


def onwards(op: str, start: Value, body: Expr) -> Expr:
    """A sum or a quantifier over the integers from `start` on."""
    first = Expr(as_integer(start, "a range bound"))
    if op == "sum":
        return WORDS["series"](Function(body.term, ()), first)
    if op not in ("all", "any"):
        raise SortError("a range with no end serves only sum, all and any: take a `limit` of the finite ones")
    join, quantifier = ("implies", "forall") if op == "all" else ("and", "exists")
    return entrywise(quantifier, function(lambda k: entrywise(join, first <= k, body(k)), INT, body.term.data[1]))


def over_entries(op: str, array: Value) -> Expr:
    """The sum, the product or an extremum of all an array's entries, as in NumPy."""
    rows = wrap(array)
    if not rows.sizes:
        raise SortError(f"expected an array, or `... for i in range(n)`, but `{rows}` is {describe(rows)}")
    return _over(op, vector(rows.sizes[0], lambda i: over_entries(op, rows.at(i))) if rows.sizes[1:] else rows)


word(partial(over_entries, "sum"), "sum")
word(partial(over_entries, "prod"), "prod")
total, product = partial(_over, "sum"), partial(_over, "prod")
largest, smallest = partial(_over, "bigmax"), partial(_over, "bigmin")
every, some = partial(_over, "all"), partial(_over, "any")


def _condition(value: Value) -> Expr:
    if (formula := wrap(value)).term.sort != BOOL:
        raise SortError(f"expected a condition such as `a <= b`, but `{formula}` is {describe(formula)}")
    return formula


def _quantify(op: str, body: Body, size: Any = None, sort: Sort = REAL) -> Expr:
    """A quantifier for each parameter of `body`: over reals, over vectors of a size, or over `int`."""
    if size is int:
        size, sort = None, INT
    if not callable(body) or isinstance(body, Expr) or not parameters(body):
        raise SortError(
            "a quantifier takes a `lambda` with named variables, and a size for vectors: lambda u, v: ..., n"
        )
    names, sizes = parameters(body), () if size is None else (as_integer(size, "a size"),)

    def bind(*values: Expr) -> Value:
        if len(values) == len(names):
            return _condition(body(*values))
        inner = function(lambda x: bind(*values, Expr(x.term, sizes)), VECTOR if sizes else sort, names[len(values)])
        return entrywise(op, inner)

    return wrap(bind())


for_all, exists = word(partial(_quantify, "forall"), "forall"), word(partial(_quantify, "exists"), "exists")


def path(curve: Body, derivative: Body, start: Value, end: Value) -> Expr:
    """The curve is continuous on [start, end], with this right derivative on [start, end). It may be a vector."""
    values = function(curve, name="s")
    if values.sizes:
        return every(
            values.sizes[0],
            lambda i: path(lambda s: wrap(curve(s)).at(i), lambda s: wrap(derivative(s)).at(i), start, end),
        )
    return entrywise("path", values, function(derivative, name="s"), start, end)


def during(start: Value, end: Value, formula: Body, closed: bool = True) -> Expr:
    """The formula holds at every time in [start, end], or in [start, end) if the interval is not closed."""
    return for_all(lambda s: ((start <= s) & (s <= end if closed else s < end)) >> formula(s))
