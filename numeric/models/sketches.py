"""Sketches: the values of a variable that a few rules describe, such as "0, but 1 in the last column"."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, lru_cache, partial
from typing import Any

from regretless.numeric.construction.grounding import meaning
from regretless.numeric.construction.polynomials import close, parameters
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact
from regretless.numeric.judge.functions import Index, Table, arguments_of, is_discrete
from regretless.terms import (
    BOOL,
    INT,
    REAL,
    TRUE,
    VECTOR,
    ZERO,
    Fn,
    Sort,
    Term,
    Variable,
    apply,
    conjunction,
    lam,
    node,
    num,
    substitute,
    var,
)
from regretless.terms.derivatives import derivative
from regretless.terms.parse import parse

Pattern = tuple[Any, ...]  # an index, with None where any value will do
Sketch = tuple[tuple[Pattern, Any], ...]  # the first rule that matches decides, and the last matches everything

_U, _TOTAL = var("u"), var("total")
_NUMBERS: dict[Sort, tuple[Any, ...]] = {
    BOOL: (True, False),
    INT: (0, 1, 2, -1),
    REAL: (0, 1, -1, 2, *map(Fraction, ("1/2", "-1/2", "1/4", "3/4", "1/10", "9/10", "1/100")), -2, 3, 10, -10, 100),
}
_CURVES = """
    0; 1; -1; u; -u; u**2/2; -u**2/2; abs(u); 2; 1/2; 1 - u; u - 1; u + 1; 2*u; u/2; u**2; -2; -1/2; -u/2; -2*u; u**2/4;
    u - u**2/2; u**2/2 - u; u**2/2 + u; -u**2; -u**2/4; u**3/3; u**3/6; max(u, 0); 1 if u > 0 else 0; sqrt(abs(u));
    -log(u); -1/u; 1/u**2; -2/u**3; log(u); 1/u
"""
_SETS = """
    u == u; u >= 0; u > 0; u <= 0; u == 0; u >= 0 and u <= 1; u >= -1 and u <= 1; u > -1 and u < 1; u >= 1; u == 1;
    u != 0; u == 0 or u == 1; u >= 0 and total == 1
"""


@dataclass(frozen=True, eq=False)
class Given:
    """In place of a rule's value: the variable's whole value, which is not to be changed."""

    value: Any


@cache
def _shapes(result: Sort) -> tuple[Term, ...]:
    """Formulas in one coordinate u, the plainest first."""
    if result == INT:
        return tuple(map(num, _NUMBERS[INT]))
    texts = (_SETS if result == BOOL else _CURVES).split(";")
    return tuple(parse(text.strip(), map(Variable, (_U, _TOTAL))) for text in texts)


def choices(sort: Sort) -> tuple[Any, ...]:
    """What a rule may give: a number, or for an unknown function a formula in one coordinate."""
    result = arguments_of(sort)[1]
    return _NUMBERS[result] if is_discrete(sort) else _shapes(result)


def plainest(sort: Sort) -> Sketch:
    """Scalars are 1 and arrays 0, sets are everything, and functions of a vector are ‖v‖²/2 and its derivatives."""
    arguments, result = arguments_of(sort)
    value = choices(sort)[not arguments and result != BOOL]
    if VECTOR in arguments and result == REAL:
        order = len(arguments) - arguments.index(VECTOR) - 1
        value = _shapes(REAL)[(5, 3, 1, 0)[min(order, 3)]]
    return (((None,) * len(_keys(sort)), value),)


def _keys(sort: Sort) -> list[int]:
    """The arguments that patterns look at. Indices after a vector are coordinates, and its formula covers them."""
    arguments = arguments_of(sort)[0]
    if is_discrete(sort):
        return list(range(len(arguments)))
    end = arguments.index(VECTOR) if VECTOR in arguments else len(arguments)
    return [position for position in range(end) if arguments[position] == INT]


def pattern_of(sort: Sort, index: Index) -> Pattern:
    return tuple(index[position] for position in _keys(sort))


def _covers(pattern: Pattern, index: Pattern) -> bool:
    return all(wanted is None or wanted == part for wanted, part in zip(pattern, index, strict=True))


def entry(sketch: Sketch, index: Pattern) -> Any:
    return next(value for pattern, value in sketch if _covers(pattern, index))


def revised(sketch: Sketch, pattern: Pattern, value: Any) -> Sketch:
    return ((pattern, value), *(rule for rule in sketch if not _covers(pattern, rule[0])))


def slopes(variables: Sequence[Term], formulas: Iterable[Term]) -> dict[Term, Term]:
    """For an unknown function, the one that is meant to be its derivative.

    A `path` says so of curves. Functions of a vector are taken to be a potential, its gradient, and so on.
    """
    by_order = {}
    for function in reversed(variables):
        arguments, result = arguments_of(function.sort)
        if arguments[:1] == [VECTOR] and result == REAL:
            by_order[len(arguments)] = function
    found = {by_order[order]: by_order[order + 1] for order in by_order if order + 1 in by_order}
    for path in (term for formula in formulas for term in meaning(formula) if term.op == "path"):
        curve, slope = (_head(part) for part in path.args[:2])
        if curve in variables and slope in variables and curve.sort == slope.sort and curve is not slope:
            found.setdefault(curve, slope)
    return found


def _head(function: Term) -> Term:
    while function.op in ("lam", "notation", "app", "vec"):
        function = function.args[function.op == "vec"]
    return function


def differentiated(sketch: Sketch) -> Sketch | None:
    table = _derivatives()
    return tuple((at, table[shape]) for at, shape in sketch) if all(shape in table for _, shape in sketch) else None


def integrated(sketch: Sketch) -> Sketch | None:
    table = {slope: shape for shape, slope in reversed(_derivatives().items())}
    return tuple((at, table[shape]) for at, shape in sketch) if all(shape in table for _, shape in sketch) else None


@cache
def _derivatives() -> dict[Term, Term]:
    """Each shape whose derivative is also one. Two values tell them apart."""

    def values(shape: Term) -> tuple[Any, ...]:
        return tuple(Evaluator(Exact(), [Variable(_U)], {_U: at}).value(shape) for at in (3, Fraction(5, 7)))

    known, table = {values(shape): shape for shape in reversed(_shapes(REAL))}, {}
    for shape in _shapes(REAL):
        with suppress(ArithmeticError, KeyError):
            table[shape] = known[values(derivative(shape, _U))]
    return table


def realise(sketch: Sketch, sort: Sort, length: Term) -> Any:
    """The value as a point holds it."""
    if isinstance(sketch[0][1], Given):
        return sketch[0][1].value
    if not is_discrete(sort):
        return _function(sketch, sort, length)
    return Table(fill=partial(entry, sketch)) if isinstance(sort, Fn) else sketch[0][1]


@lru_cache(maxsize=1 << 12)
def _function(sketch: Sketch, sort: Sort, length: Term) -> Term:
    arguments, keys = parameters(sort), _keys(sort)
    others = [argument for position, argument in enumerate(arguments) if position not in keys]
    body = _spread(sketch[-1][1], others, length)
    for pattern, shape in reversed(sketch[:-1]):
        tests = [node("eq", arguments[key], num(at)) for key, at in zip(keys, pattern, strict=True) if at is not None]
        body = node("ite", conjunction(tests), _spread(shape, others, length), body)
    return close(arguments, body)


def _spread(shape: Term, arguments: list[Term], length: Term) -> Term:
    """Over a vector: summed, or asked of each coordinate, or on the diagonal of a vector or matrix of results."""
    first, *coordinates = arguments
    if shape.op == "eq" and shape.args[0] is shape.args[1]:
        return TRUE
    if first.sort != VECTOR:
        return substitute(shape, {_U: first, _TOTAL: first}) if first.sort == REAL else _constant(shape)
    if any(coordinate.sort != INT for coordinate in coordinates):
        return _constant(shape)
    i = var("i", INT)
    total = node("sum", ZERO, length, lam(i, apply(first, i)))
    at = substitute(shape, {_U: apply(first, coordinates[0] if coordinates else i), _TOTAL: total})
    if not coordinates:
        return node("all" if shape.sort == BOOL else "sum", ZERO, length, lam(i, at)) if shape.free else shape
    diagonal = conjunction(node("eq", coordinates[0], other) for other in coordinates[1:])
    return at if diagonal is TRUE or shape.sort == BOOL else node("ite", diagonal, at, ZERO)


def _constant(shape: Term) -> Term:
    return substitute(shape, {_U: num(1), _TOTAL: num(1)})
