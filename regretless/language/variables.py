"""Declaring variables: by a call in a theorem's body, or by annotating its parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated, Any

from regretless.errors import BadInput
from regretless.language.script import current
from regretless.language.steps import given
from regretless.terms import BOOL, INT, REAL, VECTOR, ZERO, Sort, Term, Variable, conjuncts, var
from regretless.terms.definedness import Shape
from regretless.terms.expr import Axis, Expr, Value, axis, expression_of
from regretless.terms.ranges import unchecked
from regretless.terms.sorts import function_sort
from regretless.terms.words import Body, between, in_simplex, is_norm, path

Range = Callable[[Expr], Expr]


def declare(name: str, sort: Sort, shape: Shape = (), *, within: Range | None = None, **details: Any) -> Expr:
    """A variable of the theorem, assumed to be within a range. Declaring it again in the same way changes nothing."""
    script, variable = current(), Variable(var(name, sort), shape, **details)
    if not name.isidentifier() or name == "ω":
        raise BadInput(f"{name!r} cannot name a variable")
    if script.conclusion is not None and name not in script.variables:
        _refuse_new_sizes(variable)
    script.note_setting()
    value = expression_of(variable)
    assumed = () if within is None else (within(value).term,)
    if script.variables.setdefault(name, variable) != variable or script.ranges.setdefault(name, assumed) != assumed:
        before = " and ".join(str(part) for each in script.ranges[name] for part in conjuncts(each))
        raise BadInput(
            f"{name} is declared twice, in different ways{f' (first with {before})' * bool(before)}: declare it once, "
            "before whatever mentions it, and state the rest with given(...)"
        )
    given(*assumed)
    return value


def _refuse_new_sizes(variable: Variable) -> None:
    """Declaring an array assumes that its size is at least 0, which after show(...) would be a hidden hypothesis."""
    sizes = {size for known in current().variables.values() for size in (*known.shape, known.domain)}
    for size in (*variable.shape, variable.domain):
        if size is not None and size not in sizes and (size.op != "num" or size.data < 0):
            raise BadInput(f"declaring {variable.name} assumes that {size} >= 0, so it belongs before show(...)")


def sizes_of(sizes: tuple[Value | Axis, ...]) -> tuple[Term, ...]:
    axes = [axis(size) for size in sizes]
    if any(start is not ZERO for start, _ in axes):
        raise BadInput("indices(...) is for arrays of numbers; this counts from 0, so give its size")
    return tuple(unchecked(size) for _, size in axes)


def _array(name: str, sort: Sort, sizes: tuple[Value | Axis, ...], within: Range | None = None) -> Expr:
    axes = [axis(size) for size in sizes]
    starts = tuple(start for start, _ in axes) if any(start is not ZERO for start, _ in axes) else ()
    shape = tuple(unchecked(size) for _, size in axes)
    return declare(name, function_sort(*[INT] * len(sizes), sort), shape, within=within, starts=starts)


def real(name: str, *sizes: Value | Axis) -> Expr:
    """A real number, or an array of them: real("x", T + 1, n), or real("g", indices(1, T)) to count from 1."""
    return _array(name, REAL, sizes)


def integer(name: str, *sizes: Value | Axis) -> Expr:
    """An integer, or an array of them."""
    return _array(name, INT, sizes)


def size(name: str, at_least: int | None = None) -> Expr:
    """A number of things: at least 1, or as it is already declared. A bound that is given may only be raised."""
    script = current()
    script.note_setting()
    if name not in script.variables or script.variables[name].term.sort != INT:
        return _array(name, INT, (), lambda n: n >= (1 if at_least is None else at_least))
    n = expression_of(script.variables[name])
    if at_least is None:
        return n
    match script.ranges[name]:
        case [Term(op="ge", args=(_, Term(op="num", data=least)))] if least <= at_least:
            script.ranges[name] = ((n >= at_least).term,)
    return _array(name, INT, (), lambda n: n >= at_least)


def index(name: str, count: Value) -> Expr:
    """An integer in range(count)."""
    return _array(name, INT, (), lambda j: (j >= 0) & (j < count))


def constant(name: str) -> Expr:
    """An absolute constant: the theorem says that some positive value, which depends on no variable, will do."""
    return declare(name, REAL, within=lambda x: x > 0, is_constant=True)


def positive(name: str, *sizes: Value | Axis) -> Expr:
    return _array(name, REAL, sizes, lambda x: x > 0)


def nonnegative(name: str, *sizes: Value | Axis) -> Expr:
    return _array(name, REAL, sizes, lambda x: x >= 0)


def unit_interval(name: str, *sizes: Value | Axis) -> Expr:
    return _array(name, REAL, sizes, lambda x: between(0, x, 1))


def simplex(name: str | Expr, count: Value | Axis | None = None) -> Expr:
    """A new probability vector, simplex("p", n); or, as in a claims file, the condition simplex(p)."""
    if not isinstance(name, str):
        return in_simplex(name)
    if count is None:
        raise BadInput(f'give the size too: simplex("{name}", n)')
    return _array(name, REAL, (count,), in_simplex)


def unknown_function(
    name: str,
    *,
    on: Value | None = None,
    sizes: tuple[Value, ...] = (),
    sort: Sort = REAL,
    for_each: Value | Axis | None = None,
) -> Expr:
    """A function of a real, or of a vector with `on` entries. Its values are arrays if `sizes` are given.

    With `for_each=T` it is an array of such functions: f[t](x).
    """
    family = [] if for_each is None else [axis(for_each)]
    return declare(
        name,
        function_sort(*[INT] * len(family), REAL if on is None else VECTOR, *[INT] * len(sizes), sort),
        (*[count for _, count in family], None, *sizes_of(sizes)),
        starts=tuple(start for start, _ in family if start is not ZERO),
        domain=None if on is None else sizes_of((on,))[0],
    )


def running_integral(name: str, integrand: Body, end: Value) -> Expr:
    """The integral from time 0, as a function of its upper end: a path up to `end` whose slope is the integrand."""
    so_far = unknown_function(name)
    given(so_far(0) == 0, path(so_far, integrand, 0, end))
    return so_far


def unknown_norm(name: str, dimension: Value) -> Expr:
    """Any norm on the vectors of this size."""
    N = unknown_function(name, on=dimension)
    given(is_norm(N))
    return N


def region(name: str, dimension: Value) -> Expr:
    """A set of vectors: K(x) says that x is in K."""
    return unknown_function(name, on=dimension, sort=BOOL)


# Annotations. A vector has n entries and a series has T.
Real = Annotated[Expr, real]
Constant = Annotated[Expr, constant]
Positive = Annotated[Expr, positive]
NonNegative = Annotated[Expr, nonnegative]
UnitInterval = Annotated[Expr, unit_interval]
Integer = Annotated[Expr, integer]
Natural = Annotated[Expr, lambda name: size(name, 0)]
Size = Annotated[Expr, lambda name: size(name, 1)]
Index = Annotated[Expr, lambda name: index(name, size("n"))]
Vector = Annotated[Expr, lambda name: real(name, size("n"))]
Square = Annotated[Expr, lambda name: real(name, size("n"), size("n"))]
Simplex = Annotated[Expr, lambda name: simplex(name, size("n"))]
Series = Annotated[Expr, lambda name: real(name, size("T"))]
Vectors = Annotated[Expr, lambda name: real(name, size("T"), size("n"))]  # one for each round
Iterates = Annotated[Expr, lambda name: real(name, size("T") + 1, size("n"))]  # before each round, and at the end
