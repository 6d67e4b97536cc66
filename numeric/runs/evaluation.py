"""Formulas along one recorded run, at all rounds at once.

Each index has an axis of its own. A sum up to round t is one cumulative sum, so the time is linear in the rounds.
"""

from __future__ import annotations

import math
import operator
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import reduce

import numpy as np

from regretless import terms
from regretless.numeric.runs.intervals import ULP, Array, Interval, Truth, choose, larger
from regretless.terms import INT, Term, apply, fresh, lower, open_binder, spine, subterms
from regretless.terms.trees import OMEGA

Values = Mapping[str, Interval]
Scope = Mapping[Term, Array]  # each index with its values; the innermost has the first axis

MOST_ENTRIES = 4_000_000
RISK = 1e-3  # that the interval for one expectation misses it
_LONG = 32


class TooLarge(Exception):
    """The formula needs work that grows faster than the rounds."""


def enter(scope: Scope, index: Term, low: Array, high: Array) -> Scope:
    """The scope with one more index, which takes every value that some range holds."""
    values = np.arange(np.min(low), np.max(high), dtype=float)
    return {**scope, index: values.reshape(-1, *[1] * len(scope))}


@dataclass(frozen=True)
class Evaluator:
    values: Values
    definitions: Mapping[str, Term]
    samples: Sequence[Values] = ()  # independent runs for expectations; with none, this run stands for them

    def truth(self, term: Term, scope: Scope) -> Truth:
        op, args = term.op, term.args
        match op:
            case "notation":
                return self.truth(args[0], scope)
            case "true" | "false":
                return Truth(np.bool_(op == "true"), np.bool_(op == "true"))
            case "not":
                return ~self.truth(args[0], scope)
            case "all" | "any":
                index, body = open_binder(args[2], *scope)
                fails = terms.node("not", body) if op == "all" else body
                count = self.number(terms.node("sum", *args[:2], terms.lam(index, terms.indicator(fails))), scope)
                some = Truth(count.high > 0, count.low > 0)
                return ~some if op == "all" else some
            case "and" | "or" | "implies" | "ite":
                p, q, *r = (self.truth(arg, scope) for arg in args)
                return p & q if op == "and" else p | q if op == "or" else (~p | q) & (p | r[0]) if r else ~p | q
        self._refuse_if_large(term, scope)
        a, b = (self.number(arg, scope) for arg in args)
        if op in ("eq", "ne"):
            equal = a.at_most(b) & b.at_most(a)
            return equal if op == "eq" else ~equal
        order = a.at_most(b) if op in ("le", "gt") else b.at_most(a)
        return order if op in ("le", "ge") else ~order

    def number(self, term: Term, scope: Scope) -> Interval:
        op, args = term.op, term.args
        match op:
            case "notation":
                return self.number(args[0], scope)
            case "num":
                value = Interval.exactly(float(term.data))
                return value if float(term.data) == term.data else value.rounded()
            case "pi" | "e":
                return Interval.exactly(getattr(math, op)).rounded()
            case "var" | "app":
                return self._entry(term, scope)
            case "sum" | "prod" | "bigmax" | "bigmin":
                return self._over_range(term, scope)
            case "expect":
                return self._mean(apply(args[3], OMEGA.term), scope)
            case "cosh" | "sinh" | "tanh":
                x = fresh("x", terms.REAL)
                return self.number(terms.substitute(lower(terms.node(op, x)), {x: args[0]}), scope)
        self._refuse_if_large(term, scope)
        if op == "ite":
            return choose(self.truth(args[0], scope), self.number(args[1], scope), self.number(args[2], scope))
        value = _operate(op, *(self.number(arg, scope) for arg in args))
        return value if term.sort == INT or op in ("neg", "abs", "max", "min") else value.rounded()

    def integer(self, term: Term, scope: Scope) -> tuple[Array, Array]:
        """Its values, and where they are known."""
        value = self.number(term, scope).flat()
        known = np.ceil(value.low) == np.floor(value.high)
        return np.where(known, np.ceil(value.low), 0).astype(np.int64), known

    def _refuse_if_large(self, term: Term, scope: Scope) -> None:
        if math.prod(scope[index].size for index in term.free if index in scope) > MOST_ENTRIES:
            raise TooLarge

    def _entry(self, term: Term, scope: Scope) -> Interval:
        head, arguments = spine(term)
        if head in scope:
            return Interval.exactly(scope[head])
        if head.op == "vec":
            inside = terms.within(arguments[0], terms.ZERO, head.args[0])
            return self.number(terms.node("ite", inside, apply(head.args[1], *arguments), terms.ZERO), scope)
        if head.data[0] in self.definitions:
            return self.number(apply(self.definitions[head.data[0]], *arguments), scope)
        self._refuse_if_large(term, scope)
        array, positions, recorded = self.values[head.data[0]], [], np.True_
        if not array.low.size:
            return Interval.exactly(0).only_where(False)
        for argument, size in zip(arguments, array.low.shape, strict=True):
            position, known = self.integer(argument, scope)
            recorded = recorded & known & (position >= 0) & (position < size)
            positions.append(np.clip(position, 0, size - 1))
        return array.map(lambda end: end[tuple(positions)]).only_where(recorded)

    def _over_range(self, term: Term, scope: Scope) -> Interval:
        (low, low_known), (high, high_known) = (self.integer(end, scope) for end in term.args[:2])
        high = np.maximum(low, high)
        if np.max(high) - np.min(low) > _LONG and (by_cases := self._by_cases(term, scope)) is not None:
            return by_cases
        index, body = open_binder(term.args[-1], *scope, term, *self.definitions.values())
        inner = enter(scope, index, low, np.max(high) + (np.max(high) == np.min(low)))
        positions, start, stop = inner[index], low - np.min(low), high - np.min(low)
        value = self.number(body, inner)
        if term.op == "sum":
            result = _sum(value, positions, start, stop, exact=term.sort == INT)
        elif term.op == "prod":
            negatives = _sum(Interval.exactly(value.low < 0), positions, start, stop, exact=True)
            result = _sum(value.log().rounded(), positions, start, stop).exp().rounded().only_where(negatives.high == 0)
        else:
            kept = self.truth(apply(term.args[2], index), inner)
            value = choose(kept, (value if term.op == "bigmax" else -value).flat(), Interval.exactly(-np.inf))
            result = _largest(value, positions, start, stop)
            result = result if term.op == "bigmax" else -result
        return result.only_where(low_known & high_known)

    def _by_cases(self, term: Term, scope: Scope) -> Interval | None:
        """A sum over the past that mentions this round's arm is made once for each arm, and not once for each round."""
        for part in subterms(term.args[-1]):
            if part.op == "app" and part.sort == INT and not part.depth and not part.free.isdisjoint(scope):
                arm, known = self.integer(part, scope)
                case = fresh("case", INT, term, *scope, *self.definitions.values())
                inner = enter(scope, case, arm, arm + 1)
                value = self.number(terms.replace(term, {part: case}), inner)
                low, high, scale = (
                    None if array is None else _take(_along(array, inner[case]), arm - np.min(arm))
                    for array in (value.low, value.high, value.scale)
                )
                return Interval(low, high, scale).only_where(known)
        return None

    def _mean(self, body: Term, scope: Scope) -> Interval:
        """Student's interval over the samples; Hoeffding's for a probability, whose samples may all agree."""
        if not self.samples:
            return self.number(body, scope)
        from scipy.special import stdtrit

        draws = [replace(self, values=values).number(body, scope).flat() for values in self.samples]
        low, high, count = np.array([d.low for d in draws]), np.array([d.high for d in draws]), len(draws)
        radius = stdtrit(count - 1, 1 - RISK / 2) * low.std(axis=0, ddof=1) / math.sqrt(count)
        if body.op == "ite" and body.args[1:] == (terms.ONE, terms.ZERO):
            radius = math.sqrt(math.log(2 / RISK) / (2 * count))
        return Interval(low.mean(axis=0) - radius, high.mean(axis=0) + radius).rounded()


def _operate(op: str, x: Interval, *others: Interval) -> Interval:
    match op, others:
        case "add" | "mul", _:
            return reduce(getattr(operator, op), others, x)
        case "sub", [y]:
            return x + -y
        case "div", [y]:
            return x * y.inverse()
        case "max", [y]:
            return larger(x, y)
        case "min", [y]:
            return -larger(-x, -y)
        case "xlogy", [y]:
            return x * y.log()
        case "pow", [y]:
            return _power(x, y.flat())
        case "floor" | "ceil", _:
            return x.flat().map(getattr(np, op))
        case "neg" | "abs", _:
            return getattr(operator, op)(x)
        case "inv", _:
            return x.inverse()
        case "int", _:
            return x
    return getattr(x, op)()


def _power(x: Interval, y: Interval) -> Interval:
    if y.low.ndim == 0 and y.low == y.high and y.low in range(-8, 9):
        whole = int(abs(y.low))
        power = reduce(operator.mul, [x if whole % 2 else abs(x)] * whole, Interval.exactly(1))
        return power if y.low >= 0 else power.inverse()
    return (y * x.log().rounded()).exp().only_where(x.low >= 0)


def _along(array: Array, positions: Array) -> Array:
    """The array with the whole of the innermost index's axis, even if it does not depend on that index."""
    return np.broadcast_to(array, np.broadcast_shapes(np.shape(array), positions.shape))


def _take(array: Array, at: Array) -> Array:
    return np.take_along_axis(array, np.reshape(at, (1,) * (array.ndim - np.ndim(at)) + np.shape(at)), axis=0)[0]


def _sum(value: Interval, positions: Array, start: Array, stop: Array, exact: bool = False) -> Interval:
    def add(x: Interval, start: Array) -> Interval:
        x = Interval(_along(x.low, positions), _along(x.high, positions), x.scale)
        if np.all(start == 0) and np.all(stop == len(positions)):
            return x.total()
        running = x.flat().map(lambda end: np.insert(end.cumsum(axis=0), 0, 0, axis=0))
        return running.map(lambda end: _take(end, stop) - _take(end, start)).rounded(0)

    if exact:
        return add(value, start)
    sizes = np.maximum(*(np.where(np.isfinite(end), abs(end), 0) for end in (value.low, value.high)))
    size = add(Interval(sizes, sizes, value.scale), 0)
    slack = size.high * stop * ULP
    return add(value, start) + Interval(-slack, slack, size.scale)


def _largest(value: Interval, positions: Array, start: Array, stop: Array) -> Interval:
    value = value.map(lambda end: _along(end, positions))
    if np.all(start == 0):
        result = value.map(lambda end: _take(np.maximum.accumulate(end, axis=0), np.maximum(stop - 1, 0)))
    elif value.low.size * np.size(start) > MOST_ENTRIES:
        raise TooLarge
    else:
        inside = (start <= positions - positions.min()) & (positions - positions.min() < stop)
        result = value.map(lambda end: np.where(inside, end, -np.inf).max(axis=0))
    return result.only_where((start < stop) & (result.high > -np.inf))
