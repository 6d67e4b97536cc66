"""Declaring variables: by a call in a theorem's body, or by annotating its parameters."""

from __future__ import annotations

from collections.abc import Callable
from typing import Annotated

from regretless.errors import BadInput
from regretless.language.script import as_expr, current
from regretless.language.steps import given
from regretless.terms import BOOL, INT, REAL, VECTOR, Sort, Term, Variable, var
from regretless.terms.definedness import Shape
from regretless.terms.expr import Expr, Value, wrap
from regretless.terms.sorts import function_sort
from regretless.terms.vocabulary import between, in_simplex


def declare(name: str, sort: Sort, shape: Shape = ()) -> Expr:
    """A variable of the theorem. Declaring it again in the same way gives the same variable."""
    variable = Variable(var(name, sort), shape)
    if not name.isidentifier() or name == "ω":
        raise BadInput(f"{name!r} cannot name a variable")
    if current().variables.setdefault(name, variable) != variable:
        raise BadInput(f"{name} is declared twice, in different ways")
    return as_expr(variable)


def sizes_of(sizes: tuple[Value, ...]) -> tuple[Term, ...]:
    terms = tuple(wrap(size).term for size in sizes)
    for term in terms:
        if term.sort != INT:
            raise BadInput(f"the size {term} is not an integer")
    return terms


def real(name: str, *sizes: Value) -> Expr:
    """A real number, or an array of them: real("x", T + 1, n)."""
    return declare(name, function_sort(*[INT] * len(sizes), REAL), sizes_of(sizes))


def integer(name: str, *sizes: Value) -> Expr:
    """An integer, or an array of them."""
    return declare(name, function_sort(*[INT] * len(sizes), INT), sizes_of(sizes))


def _such_that(variable: Expr, condition: Callable[[Expr], Expr]) -> Expr:
    given(condition(variable))
    return variable


def size(name: str, at_least: int = 1) -> Expr:
    """A number of things. If it is already declared, that declaration stands."""
    known = name in current().variables
    return integer(name) if known else _such_that(integer(name), lambda n: n >= at_least)


def index(name: str, count: Value) -> Expr:
    """An integer in range(count)."""
    return _such_that(integer(name), lambda j: (j >= 0) & (j < count))


def positive(name: str, *sizes: Value) -> Expr:
    return _such_that(real(name, *sizes), lambda x: x > 0)


def nonnegative(name: str, *sizes: Value) -> Expr:
    return _such_that(real(name, *sizes), lambda x: x >= 0)


def unit_interval(name: str, *sizes: Value) -> Expr:
    return _such_that(real(name, *sizes), lambda x: between(0, x, 1))


def simplex(name: str, count: Value) -> Expr:
    return _such_that(real(name, count), in_simplex)


def unknown_function(name: str, *, on: Value | None = None, sizes: tuple[Value, ...] = (), sort: Sort = REAL) -> Expr:
    """A function of a real, or of a vector with `on` entries. Its values are arrays if `sizes` are given."""
    if on is not None:
        current().domains[name] = wrap(on).term
    argument = REAL if on is None else VECTOR
    return declare(name, function_sort(argument, *[INT] * len(sizes), sort), (None, *sizes_of(sizes)))


def region(name: str, dimension: Value) -> Expr:
    """A set of vectors: K(x) says that x is in K."""
    return unknown_function(name, on=dimension, sort=BOOL)


# Annotations. A vector has n entries and a series has T.
Real = Annotated[Expr, real]
Positive = Annotated[Expr, positive]
NonNegative = Annotated[Expr, nonnegative]
UnitInterval = Annotated[Expr, unit_interval]
Integer = Annotated[Expr, integer]
Natural = Annotated[Expr, lambda name: size(name, 0)]
Size = Annotated[Expr, size]
Index = Annotated[Expr, lambda name: index(name, size("n"))]
Vector = Annotated[Expr, lambda name: real(name, size("n"))]
Simplex = Annotated[Expr, lambda name: simplex(name, size("n"))]
Series = Annotated[Expr, lambda name: real(name, size("T"))]
Vectors = Annotated[Expr, lambda name: real(name, size("T"), size("n"))]  # one for each round
Iterates = Annotated[Expr, lambda name: real(name, size("T") + 1, size("n"))]  # before each round, and at the end
