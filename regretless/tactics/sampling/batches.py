"""Many points at once, in extended precision.

A term has a value at each point, and a size to which its rounding error is proportional. So a sign is only reported
where rounding cannot explain it, which matters near the points where an inequality is tight.
"""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache, reduce

import numpy as np

from regretless.kernel import Poly
from regretless.tactics.sampling.evaluation import Indices, Place, Summands, Value, evaluator
from regretless.terms import FALSE, INT, ONE, Term

Array = np.ndarray
Rounded = tuple[Array, Array]  # values, and their sizes
ROUNDING = 200 * np.finfo(np.longdouble).eps


def _root(x: Array, size: Array) -> Rounded:
    value = np.sqrt(x)
    return value, np.where(size == 0, 0, size / value)


def _logarithm(x: Array, size: Array) -> Rounded:
    value = np.log(x)
    return value, abs(value) + size / x


def _exponential(x: Array, size: Array) -> Rounded:
    value = np.exp(x)
    return value, np.where(value > 0, value * (1 + size), np.nan)


def _power(x: Array, size: Array, y: Array, more: Array) -> Rounded:
    value = x**y
    return value, abs(value) * (1 + np.nan_to_num(abs(y * size / x) + more * abs(np.log(abs(x))), posinf=0))


_FUNCTIONS: dict[str, Callable[..., Rounded]] = {
    "inv": lambda x, size: (1 / x, size / x / x),
    "exp": _exponential,
    "log": _logarithm,
    "sqrt": _root,
    "floor": lambda x, size: (np.floor(x), np.where(abs(x - np.rint(x)) > ROUNDING * size, size, np.nan)),
    "pow": _power,
    "max": lambda x, size, y, more: (np.maximum(x, y), np.maximum(size, more)),
    "pi": lambda: (4 * np.arctan(np.longdouble(1)),) * 2,
}


@lru_cache(maxsize=1 << 10)
def _number(numeral: Term) -> Rounded:
    top, bottom = numeral.data.numerator, numeral.data.denominator
    cuts = [max(0, abs(whole).bit_length() - 128) for whole in (top, bottom)]
    value = np.ldexp(np.longdouble(top >> cuts[0]) / np.longdouble(bottom >> cuts[1]), cuts[0] - cuts[1])
    return value, abs(value)


class Batch:
    """`values` has those of each variable. Any other variable gets them from `draw`."""

    def __init__(self, values: Mapping[Term, Array], draw: Callable[[Term], Array], count: int) -> None:
        self.values, self.draw, self.count = values, draw, count
        self._known: dict[Term, Rounded] = {}  # of functions
        self._signs: dict[Term, Array] = {}

    def moved(self, variable: Term, values: Array) -> Batch:
        batch = Batch({**self.values, variable: values}, self.draw, self.count)
        batch._known = {term: pair for term, pair in self._known.items() if variable not in term.free}
        return batch

    # What a compiled term asks of it.

    def number(self, numeral: Term) -> Rounded:
        return _number(numeral)

    def at(self, place: Place) -> Rounded:
        value = self.values[place[0]] if place[0] in self.values else self.draw(place[0])
        return value, abs(value)

    def total(self, summands: Summands, bound: Indices) -> Rounded:
        products: dict[tuple[Value, ...], Rounded] = {}  # monomials share their first factors
        parts = []
        for numeral, _, factors in summands:
            coefficient, magnitude = _number(numeral)
            x, size = self._product(tuple(factors), products) if factors else _number(ONE)
            parts.append((x, size) if numeral is ONE else (coefficient * x, magnitude * size))
        return reduce(lambda left, right: (left[0] + right[0], left[1] + right[1]), parts)

    def _product(self, factors: tuple[Value, ...], known: dict[tuple[Value, ...], Rounded]) -> Rounded:
        if factors not in known:
            y, more = known[factors] = factors[-1](self, ())
            if len(factors) > 1:
                x, size = self._product(factors[:-1], known)
                known[factors] = x * y, size * abs(y) + more * abs(x)
        return known[factors]

    def call(self, term: Term, arguments: list[Value], bound: Indices) -> Rounded:
        if term not in self._known:
            if term.op == "ite":
                signs = self.signs(term.args[0].args[1])
                self._known[term] = 1.0 * (signs == 0 if term.args[0].op == "eq" else signs >= 0), signs * 0 + 1
            else:
                self._known[term] = _FUNCTIONS[term.op](*(x for argument in arguments for x in argument(self, bound)))
        return self._known[term]

    def value_of(self, total: Rounded) -> Rounded:
        return total

    # What a search asks of it.

    def _rounded(self, value: Term | Poly) -> Rounded:
        number, size = evaluator(value.term() if isinstance(value, Poly) else value)(self, ())
        return (number, size) if np.ndim(number) else (np.full(self.count, number), np.full(self.count, size))

    def __call__(self, value: Term | Poly) -> Array:
        return self._rounded(value)[0]

    def signs(self, value: Term | Poly) -> Array:
        """1 or -1; 0 where rounding hides the sign; NaN where there is no value."""
        term = value.term() if isinstance(value, Poly) else value
        if term not in self._signs:
            number, size = self._rounded(term)
            margin = ROUNDING * size
            signs = np.where(margin < np.inf, 1.0 * (number > margin) - (number < -margin), np.nan)
            self._signs[term] = signs.astype(np.float32)
        return self._signs[term]

    def sign(self, value: Term | Poly) -> int:
        """1 if it is never negative, -1 if it is never positive, and 0 if it is both."""
        signs = self.signs(value)
        return 1 if not (signs < 0).any() else 0 if (signs > 0).any() else -1

    def vanishes(self, value: Term | Poly) -> bool:
        signs = self.signs(value)
        return bool((signs == 0).any() and not (abs(signs) == 1).any())

    def slack(self, value: Term | Poly, undefined: float = 1) -> Array:
        """The value relative to the size of its terms."""
        number, size = self._rounded(value)
        return np.nan_to_num(number / size, nan=undefined)

    def allows(self, formula: Term) -> bool:
        """No point shows the comparison to be false."""
        if formula.op not in ("le", "lt"):
            return formula is not FALSE
        return self.sign(formula.args[1]) > 0

    def meets(self, formula: Term) -> Array:
        """Where a comparison surely holds."""
        signs = self.signs(formula.args[1])
        return signs >= 0 if formula.args[1].sort == INT else signs > 0
