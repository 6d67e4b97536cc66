"""The constants of a formula, and the values that a person would put for them."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cache, partial

from regretless.terms import ONE, Term, make, node, num
from regretless.terms.logic import INEQUALITIES

# Every number of three digits from 0.001 to 9,990.
MAGNITUDES = [Fraction(digits * 10**power, 10**5) for power in range(7) for digits in range(100, 1000)]
_BINDERS = ("all", "surely", "forall", "lam", "implies", "sum", "expect")  # only the last argument has constants
_OPEN = ("add", "sub", "mul", "div", "neg", "sqrt", "exp", "and", *INEQUALITIES)  # not indices, powers or notations

Fill = Callable[[Term], Term]


@dataclass(frozen=True)
class Slot:
    """One place in a formula that holds a positive number, or could hold a factor."""

    value: Fraction
    fill: Fill


def slots(term: Term, around: Fill = lambda term: term, compared: bool = False) -> Iterator[Slot]:
    """From right to left, the numerals on each side of an inequality, and then a factor for that whole side."""
    if term.op == "num" and term.data > 0 and compared:
        yield Slot(term.data, around)
    places = range(len(term.args))[::-1][: 1 if term.op in _BINDERS else None if term.op in _OPEN else 0]
    for k in places:
        inside, part = partial(_put, around, term, k), term.args[k]
        if part is not ONE or not term.loose and term.op != "div":  # the 1 of 1/x or of t + 1 is not there to be tuned
            yield from slots(part, inside, compared or term.op in INEQUALITIES)
        if term.op in INEQUALITIES and part.op != "num":
            yield Slot(Fraction(1), partial(_put, inside, node("mul", ONE, part), 0))


def weights(formula: Term) -> Iterator[Slot]:
    """A factor for the last term on each side of an inequality, from right to left."""
    for k in (1, 0) if formula.op in INEQUALITIES else ():
        if (side := formula.args[k]).op in ("add", "sub"):
            last = partial(_put, partial(_put, lambda term: term, formula, k), side, len(side.args) - 1)
            yield Slot(Fraction(1), partial(_put, last, node("mul", ONE, side.args[-1]), 0))


def _put(around: Fill, parent: Term, place: int, value: Term) -> Term:
    return around(make(parent.op, (*parent.args[:place], value, *parent.args[place + 1 :]), parent.data))


def closed_forms(one: Fraction, other: Fraction) -> list[Term]:
    """Short exact numbers between these two, the simplest first."""
    low, high = sorted((float(one), float(other)))
    if high < 0:
        return [num(-term.data) if term.op == "num" else node("neg", term) for term in closed_forms(-one, -other)]
    return [term for value, term in _closed_forms() if low <= value <= high]


def beyond(value: Fraction, way: float) -> list[Fraction]:
    """The value; then rounded that way to two digits, and to one."""
    if not value:
        return [value]
    units = [Fraction(10) ** (math.floor(math.log10(abs(value))) - places) for places in (1, 0)]
    return [value, *[(math.ceil if way > 0 else math.floor)(value / unit) * unit for unit in units]]


@cache
def _closed_forms() -> list[tuple[float, Term]]:
    fractions = dict.fromkeys(Fraction(top, bottom) for bottom in range(1, 10) for top in range(1, 2 * bottom + 7))
    named = [(math.sqrt(k), node("sqrt", num(k))) for k in (2, 3, 5, 6, 8)]
    named += [(math.e, node("e")), (math.pi, node("pi")), (math.log(2), node("log", num(2)))]
    named += [(math.e - k, node("sub", node("e"), num(k))) for k in (1, 2)]
    inverses = [(1 / value, node("div", ONE, term)) for value, term in named[:-2]]
    return [*[(float(value), num(value)) for value in fractions], *named, *inverses]
