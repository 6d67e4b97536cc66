"""The one float evaluator of the search: a normal term is compiled once, to a function of a point.

The compiled term knows the structure, and asks the point for the arithmetic. So the same one serves a single `Point`,
which has arrays of any size, and a `Batch` of many. It knows the kernel's primitive operators. Any other, such as an
expectation or a gradient, is `Opaque` on purpose: a method has to put a variable in its place first.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from functools import lru_cache
from typing import Any

from regretless.patience import checkpoint
from regretless.tactics.symbolic import OVER_RANGE, quantified_range
from regretless.terms import ONE, ZERO, Fn, Term, spine, subterms

Place = tuple[Any, ...]  # a variable, then its indices
Indices = tuple[float, ...]  # the values of the bound variables, innermost first
Value = Callable[[Any, Indices], Any]  # of a `Point` or a `Batch`
Summands = list[tuple[Term, float, list[Value]]]  # a coefficient, its value as a float, and the other factors

ROUNDING = 1e-10  # relative to the sizes of the terms that are added
MAX_LENGTH = 400


class Opaque(Exception):
    """The term has no value in floating point."""


class Point:
    """Values for the variables and the entries of arrays, drawn when they are first read."""

    __slots__ = ("values", "draw", "indices", "memo", "_read", "work")

    def __init__(self, draw: Callable[[Place], float]) -> None:
        self.values: dict[Place, float] = {}
        self.draw = draw
        self.indices: dict[Place, float] = {}  # of the variables that stand for an arbitrary index
        self.memo: dict[Place, float] = {}  # the values of sums
        self._read: list[Place] | None = None
        self.work = 0  # ranges run through, and entries read in repairing it

    def change(self, values: Mapping[Place, float]) -> None:
        self.values.update(values)
        self.memo = {}

    def places_read(self, value: Value, bound: Indices = ()) -> list[Place]:
        """The variables and entries on which a value depends here, as often as it reads them."""
        read: list[Place] = []
        self._read, self.memo = read, {}
        value(self, bound)
        self._read = None
        return read

    def number(self, numeral: Term) -> float:
        return _number(numeral)

    def total(self, summands: Summands, bound: Indices) -> tuple[float, float]:
        """A polynomial's value, and the size of its summands."""
        total = size = 0.0
        for _, product, factors in summands:
            for factor in factors:
                value = factor(self, bound)
                if value == 0:  # even times log(0)
                    break
                product *= value
            else:
                total += product
                size += abs(product)
        return total, size

    def value_of(self, total: tuple[float, float]) -> float:
        return total[0]

    def call(self, term: Term, arguments: list[Value], bound: Indices) -> float:
        if len(arguments) == 1:
            return _FUNCTIONS[term.op](arguments[0](self, bound))
        return _FUNCTIONS[term.op](*[argument(self, bound) for argument in arguments])

    def at(self, place: Place) -> float:
        if self.indices and place in self.indices:
            return self.indices[place]
        if self._read is not None:
            self._read.append(place)
        value = self.values.get(place)
        if value is None:
            value = self.values[place] = self.draw(place)
        return value

    def with_index(self, variable: Term, value: float) -> Point:
        point = Point(self.draw)
        point.values, point.indices, point.memo = self.values, {**self.indices, (variable,): value}, {}
        return point


def _power(base: float, exponent: float) -> float:
    try:
        return math.pow(base, exponent)
    except ValueError:
        return math.nan
    except OverflowError:
        return math.inf


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "inv": lambda x: 1 / x if x else 0.0,
    "exp": lambda x: math.inf if x > 700 else math.exp(x),
    "log": lambda x: math.log(x) if x > 0 else math.nan,
    "sqrt": lambda x: math.sqrt(max(x, 0)) if x > -ROUNDING else math.nan,
    "floor": lambda x: float(math.floor(x + ROUNDING)) if math.isfinite(x) else x,
    "gamma": lambda x: math.gamma(x) if 1e-300 < x < 170 else math.inf if x > 0 else math.nan,
    "pow": _power,
    "max": max,
    "pi": lambda: math.pi,
    "true": lambda: True,
    "false": lambda: False,
    "not": lambda p: not p,
    "ite": lambda p, yes, no: yes if p else no,
}
_RELATIONS: dict[str, Callable[[float, float], bool]] = {
    "le": lambda value, size: value >= -ROUNDING * size > -math.inf,
    "lt": lambda value, size: value > ROUNDING * size,
    "eq": lambda value, size: abs(value) <= ROUNDING * size < math.inf,
}


def steps(low: float, high: float) -> range:
    return range(int(low), int(min(high, low + MAX_LENGTH))) if math.isfinite(high - low) else range(0)


@lru_cache(maxsize=1 << 14)
def measure(term: Term) -> Callable[[Point, Indices], tuple[float, float]]:
    """A number's value, and the size of its summands."""
    summands = _summands(term)
    return lambda point, bound: point.total(summands, bound)


def _summands(term: Term) -> Summands:
    summands = []
    for part in term.args if term.op == "add" else (term,):
        factors = part.args if part.op == "mul" else (part,)
        numeral, *rest = factors if factors[0].op == "num" else (ONE, *factors)
        summands.append((numeral, _number(numeral), [evaluator(factor) for factor in rest]))
    return summands


@lru_cache(maxsize=1 << 10)
def _number(numeral: Term) -> float:
    return float(numeral.data) if abs(numeral.data) < 1e300 else math.inf


@lru_cache(maxsize=1 << 15)
def evaluator(term: Term) -> Value:
    """The value of a number or a formula. Raises `Opaque`."""
    op = term.op
    if isinstance(term.sort, Fn):
        raise Opaque
    if op == "num":
        return lambda point, bound: point.number(term)
    if op == "var":
        place = (term,)
        return lambda point, bound: point.at(place)
    if op == "bound":
        position = term.data[0]
        return lambda point, bound: bound[position]
    if op == "app":
        array, indices = spine(term)
        if array.op != "var" or term.sort == "bool":
            raise Opaque
        parts = [evaluator(index) for index in indices]
        if len(parts) == 1 and indices[0].op == "bound":
            index = indices[0].data[0]
            return lambda point, bound: point.at((array, bound[index]))
        if len(parts) == 1:
            return lambda point, bound: point.at((array, parts[0](point, bound)))
        return lambda point, bound: point.at((array, *[part(point, bound) for part in parts]))
    if op in OVER_RANGE:
        return _over_range(term)
    if op == "forall":
        return _universal(term)
    if op in _RELATIONS and term.args[0] is ZERO:
        relation, measured = _RELATIONS[op], measure(term.args[1])
        return lambda point, bound: relation(*measured(point, bound))
    if op in ("add", "mul"):
        summands = _summands(term)
        return lambda point, bound: point.value_of(point.total(summands, bound))
    parts = [evaluator(part) for part in term.args]
    if op == "and":
        return lambda point, bound: parts[0](point, bound) and parts[1](point, bound)
    if op == "implies":
        return lambda point, bound: not parts[0](point, bound) or parts[1](point, bound)
    if op not in _FUNCTIONS:
        raise Opaque
    return lambda point, bound: point.call(term, parts, bound)


def _over_range(term: Term) -> Value:
    low, high = map(evaluator, term.args[:2])
    *keep, body = (evaluator(function.args[0]) for function in term.args[2:])
    combine: Any = {"sum": sum, "prod": math.prod, "bigmax": lambda values: max(values, default=math.nan)}[term.op]

    outer, alone = sorted(position for position, _ in term.loose), (term,)

    def whole(point: Point, bound: Indices) -> float:
        key = (term, *[bound[position] for position in outer]) if outer else alone
        if key in point.memo:
            return point.memo[key]
        start, end = low(point, bound), high(point, bound)
        if end - start > MAX_LENGTH:
            return math.inf  # which counts neither for a formula nor against it
        scopes = _scopes(point, bound, start, end)
        value = combine([body(point, scope) for scope in scopes if not keep or keep[0](point, scope)])
        point.memo[key] = value
        return value

    return whole


@lru_cache(maxsize=1 << 12)
def scopes_of(formula: Term) -> Callable[[Point, Indices], list[Indices]]:
    """The values that the variable of a bounded `forall` takes."""
    if (ends := quantified_range(formula)) is None:
        raise Opaque
    low, high = map(evaluator, ends)
    return lambda point, bound: _scopes(point, bound, low(point, bound), high(point, bound))


def _scopes(point: Point, bound: Indices, low: float, high: float) -> list[Indices]:
    """Ranges within ranges can take minutes to run through, so each counts as work and may end the search."""
    checkpoint()
    point.work += 1
    return [(i, *bound) for i in steps(low, high)]


def _universal(formula: Term) -> Value:
    scopes, body = scopes_of(formula), evaluator(formula.args[0].args[0])
    return lambda point, bound: all(body(point, scope) for scope in scopes(point, bound))


def is_transparent(term: Term) -> bool:
    try:
        evaluator(term)
    except Opaque:
        return False
    return True


def holds(formula: Term, point: Point) -> bool:
    """A formula with no value is taken to hold."""
    return not is_transparent(formula) or evaluator(formula)(point, ())


def fails(formula: Term, point: Point, bound: Indices = ()) -> bool:
    """It is false or undefined by more than rounding and overflow can explain."""
    if formula.op == "and":
        return any(fails(part, point, bound) for part in formula.args)
    if formula.op == "implies":
        return evaluator(formula.args[0])(point, bound) and fails(formula.args[1], point, bound)
    if formula.op == "forall":
        return any(fails(formula.args[0].args[0], point, scope) for scope in scopes_of(formula)(point, bound))
    if formula.op not in _RELATIONS:
        return not evaluator(formula)(point, bound)
    value, size = measure(formula.args[1])(point, bound)
    if math.isinf(size):
        return False
    if size == 0 and formula.op == "lt":
        return not any(part.op in ("exp", "pow") for part in subterms(formula))
    return not (-abs(value) if formula.op == "eq" else value) >= -1e-7 * size - 1e-11
