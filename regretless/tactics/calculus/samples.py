"""Floating-point samples of the hypotheses. They choose among moves and rule out false goals; they prove nothing."""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from regretless.kernel import Poly, polynomial
from regretless.tactics.calculus.shapes import line, variables
from regretless.terms import FALSE, INT, Term

Array = np.ndarray
POINTS = 384
_NEAR_DIAGONAL = 24  # points at which the variables are drawn alike, where symmetric goals are tight
ROUNDING = 200 * np.finfo(np.longdouble).eps
_ONES = np.ones(POINTS, np.longdouble)


class SamplePoints:
    """Points. A term has a value at each, and a size to which its rounding error is proportional."""

    def __init__(self, values: dict[Term, Array]) -> None:
        self.values = values

    def moved(self, variable: Term, values: Array) -> SamplePoints:
        samples = SamplePoints({**self.values, variable: values})
        _memory(samples).pairs.update(item for item in _memory(self).pairs.items() if variable not in item[0].free)
        return samples

    def __call__(self, value: Term | Poly) -> Array:
        return self._pair(value.term() if isinstance(value, Poly) else value)[0]

    def signs(self, value: Term | Poly) -> Array:
        """1 or -1; 0 where rounding hides the sign; NaN where there is no value."""
        term = value.term() if isinstance(value, Poly) else value
        known = _memory(self).signs
        if term not in known:
            number, size = self._pair(term)
            margin = ROUNDING * size
            known[term] = np.where(margin < np.inf, 1.0 * (number > margin) - (number < -margin), np.nan)
        return known[term]

    def sign(self, value: Term | Poly) -> int:
        """1 if it is never negative, -1 if it is never positive, and 0 if it is both."""
        signs = self.signs(value)
        return 1 if not (signs < 0).any() else 0 if (signs > 0).any() else -1

    def vanishes(self, value: Term | Poly) -> bool:
        signs = self.signs(value)
        return bool((signs == 0).any() and not (abs(signs) == 1).any())

    def slack(self, value: Poly) -> Array:
        """The value relative to the size of its terms."""
        number, size = self._pair(value.term())
        return np.nan_to_num(number / size, nan=1)

    def tightest(self, poly: Poly, value: Term) -> list[Poly]:
        """A simple number near the value that a term has where the polynomial is least, if that is moderate."""
        near = float(self(value)[np.argmin(self.slack(poly))])
        return (
            [Poly.number(simplest_fraction(near - abs(near) / 20, near + abs(near) / 20))]
            if 1e-2 < abs(near) < 1e6
            else []
        )

    def allows(self, formula: Term) -> bool:
        """No point shows the comparison to be false."""
        if formula.op not in ("le", "lt"):
            return formula is not FALSE
        return self.sign(formula.args[1]) > 0

    def meets(self, formula: Term) -> Array:
        """Where a comparison surely holds."""
        signs = self.signs(formula.args[1])
        return signs >= 0 if formula.args[1].sort == INT else signs > 0

    def _pair(self, term: Term) -> tuple[Array, Array]:
        known = _memory(self).pairs
        if term not in known:
            known[term] = self._evaluate(term)
        return known[term]

    def _evaluate(self, term: Term) -> tuple[Array, Array]:
        if term.op in ("var", "num", "pi"):
            value = self.values[term] if term in self.values else _leaf(term)
            return value, abs(value)
        if term.op == "ite":
            condition = term.args[0]
            signs = self.signs(condition.args[1])
            return _ONES * (signs == 0 if condition.op == "eq" else signs >= 0), _ONES * (signs * 0 + 1)
        (x, size), *others = map(self._pair, term.args)
        match term.op:
            case "add":
                for y, more in others:
                    x, size = x + y, size + more
                return x, size
            case "mul":
                for y, more in others:
                    x, size = x * y, size * abs(y) + more * abs(x)
                return x, size
            case "max":
                return np.maximum(x, others[0][0]), np.maximum(size, others[0][1])
            case "floor":
                return np.floor(x), np.where(abs(x - np.rint(x)) > ROUNDING * size, size, np.nan)
            case "inv":
                return 1 / x, size / x / x
            case "sqrt":
                value = np.sqrt(x)
                return value, np.where(size == 0, 0, size / value)
            case "log":
                value = np.log(x)
                return value, abs(value) + size / x
            case "exp":
                value = np.exp(x)
                return value, np.where(value > 0, value * (1 + size), np.nan)
        y, more = others[0]
        value = x**y
        return value, abs(value) * (1 + np.nan_to_num(abs(y * size / x) + more * abs(np.log(abs(x))), posinf=0))


class _Memory(NamedTuple):
    pairs: dict[Term, tuple[Array, Array]]
    signs: dict[Term, Array]


@lru_cache(maxsize=12)
def _memory(samples: SamplePoints) -> _Memory:
    """Only the stations in use keep what they have computed."""
    return _Memory({}, {})


@lru_cache(maxsize=1 << 10)
def _leaf(term: Term) -> Array:
    if term.op == "var":
        return _draw(term, -np.inf * _ONES, np.inf * _ONES, 0)
    if term.op == "pi":
        return 4 * np.arctan(_ONES)
    top, bottom = term.data.numerator, term.data.denominator
    cuts = [max(0, abs(whole).bit_length() - 128) for whole in (top, bottom)]
    return np.ldexp(_ONES * np.longdouble(top >> cuts[0]) / np.longdouble(bottom >> cuts[1]), cuts[0] - cuts[1])


@lru_cache(maxsize=1 << 9)
def _noise(variable: Term, round_: int) -> tuple[Array, Array, Array, Array]:
    """A fraction of an interval, a distance from one end, a number with no end in sight, and a coin."""
    random = np.random.default_rng([variable.key % 2**32, round_])
    spread = random.normal(size=POINTS) * random.choice((1, 1, 2.5, 6), POINTS)
    shared = np.random.default_rng(round_).normal(size=_NEAR_DIAGONAL)
    spread[:_NEAR_DIAGONAL] = shared + spread[:_NEAR_DIAGONAL] / 100
    distance, coin = _ONES * np.exp(spread), random.random(POINTS)
    signs = random.choice((-1, 1), POINTS)
    coin[:_NEAR_DIAGONAL], signs[:_NEAR_DIAGONAL] = 0.5, 1
    return distance / (1 + distance), distance, distance * signs, coin


def _draw(variable: Term, low: Array, high: Array, round_: int) -> Array:
    fraction, distance, free, coin = _noise(variable, round_)
    if variable.sort == INT:
        low, high = np.ceil(low) - 0.499, np.floor(high) + 0.499
    above, below = np.isfinite(low), np.isfinite(high)
    stride = distance * np.where(coin > 0.8, 1 + abs(np.where(above, low, high)), 1)
    one_sided = np.where(above, low + stride, np.where(below, high - stride, free))
    value = np.where(above & below, low + (high - low) * fraction, one_sided)
    value = np.where((coin < 0.3) & (low < free) & (free < high), free, value)
    return np.rint(value) if variable.sort == INT else value


@lru_cache(maxsize=1 << 12)
def _line(formula: Term, variable: Term) -> tuple[Term, Term] | None:
    found = line(polynomial(formula.args[1]), variable)
    return found and (found[0].term(), found[1].term())


def _redrawn(samples: SamplePoints, variable: Term, formulas: Sequence[Term], round_: int) -> Array:
    """New values between the bounds that the formulas linear in the variable put on it."""
    low, high = -np.inf * _ONES, np.inf * _ONES
    for formula in formulas:
        if variable in formula.free and (found := _line(formula, variable)):
            slope = samples(found[1])
            end = -samples(found[0]) / slope
            low, high = np.where(slope > 0, np.fmax(low, end), low), np.where(slope < 0, np.fmin(high, end), high)
    return _draw(variable, low, high, round_)


def _order(formulas: list[Term]) -> list[tuple[Term, list[Term]]]:
    """Each variable with the formulas that it completes. Those that are easiest to solve for come last."""
    order: list[tuple[Term, list[Term]]] = []
    for _ in (left := variables(*formulas))[:]:
        own = {x: [formula for formula in formulas if x in formula.free] for x in left}
        last = min(left, key=lambda x: (sum(_line(formula, x) is None for formula in own[x]), -_shared(own[x])))
        order.insert(0, (last, own[last]))
        left.remove(last)
        formulas = [formula for formula in formulas if last not in formula.free]
    return order


def _shared(formulas: list[Term]) -> int:
    return min((len(formula.free) for formula in formulas), default=0)


def sample(hypotheses: Sequence[Term]) -> SamplePoints | None:
    """Points that meet the inequalities among the hypotheses, if any are found."""
    formulas = [formula for formula in hypotheses if formula.op in ("le", "lt")]
    order, samples = _order(formulas), SamplePoints({})

    def faults(points: SamplePoints) -> Array:
        return sum((~points.meets(formula) for formula in formulas), np.zeros(POINTS))

    for variable, own in order:
        samples = samples.moved(variable, _redrawn(samples, variable, own, 0))
    count, sweeps = faults(samples), 0
    for round_ in range(1, 8):
        if not count.any():
            return samples
        if not count.all():
            if sweeps == 2 or (count == 0).mean() > 0.7:
                break
            samples, count, sweeps = _survivors(samples, count), count * 0, sweeps + 1
        for variable, _ in order:
            trial = _redrawn(samples, variable, formulas, round_)
            after = faults(samples.moved(variable, trial))
            samples = samples.moved(variable, np.where(after <= count, trial, samples(variable)))
            count = np.minimum(after, count)
    return None if count.all() else _survivors(samples, count)


def _survivors(samples: SamplePoints, faults: Array) -> SamplePoints:
    chosen = np.resize(np.flatnonzero(faults == 0), POINTS)
    return SamplePoints({variable: values[chosen] for variable, values in samples.values.items()})


def simplest_fraction(low: float, high: float) -> Fraction:
    """The fraction with the least denominator between two numbers."""
    start, end = Fraction(float(low)), Fraction(float(high))

    def between(a: Fraction, b: Fraction) -> Fraction:
        whole = -(-a // 1)
        return Fraction(whole) if whole <= b else whole - 1 + 1 / between(1 / (b - whole + 1), 1 / (a - whole + 1))

    return Fraction(0) if start <= 0 <= end else between(start, end) if start > 0 else -between(-end, -start)
