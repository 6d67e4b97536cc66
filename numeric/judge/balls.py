"""Encloses closed formulas, such as `sqrt(2) + log(3)`, in Arb's balls.

A ball is a midpoint and a radius, and is certain to hold the true value. Two balls that do not overlap settle a
comparison. A NaN or an overlap settles nothing.
"""

from __future__ import annotations

import operator
from collections.abc import Callable, Container, Iterable, Sequence
from fractions import Fraction
from typing import Any

from flint import arb, ctx, fmpq

from regretless.numeric.judge.analysis import values
from regretless.numeric.judge.eigenvalues import enclose_eigenvalue
from regretless.numeric.judge.systems import MAX_BITS, TooLarge, Undecided
from regretless.terms import OPERATORS, REAL, Term, make
from regretless.terms.words.analysis import ANALYTIC

UNKNOWN = make("bound", (), (0, REAL))  # one real of which only bounds are known; it never reaches the prover
_SLOW, _SLOW_BITS = ("gamma", "factorial", "erf", "erfc"), 2_500  # which would take minutes at the highest precisions
_OPERATORS: dict[str, Callable[..., arb]] = {
    "add": operator.add,
    "sub": operator.sub,
    "mul": operator.mul,
    "div": operator.truediv,
    "neg": operator.neg,
    "pow": operator.pow,
    "pi": arb.pi,
    "e": arb.const_e,
    "listed_eigenvalue": enclose_eigenvalue,
    **{name: getattr(arb, name) for name in ("exp", "log", "sqrt")},
    **{name: getattr(arb, record.value.ball) for name, record in OPERATORS.items() if record.value},
}


def _is_whole(term: Term) -> bool:
    return term.op.removeprefix("has_") in ANALYTIC


def schedule(terms: Iterable[Term], done: Container[Term] = ()) -> list[Term]:
    """The subterms that are not done yet, each after its arguments. An integral or the like is taken whole."""
    order: dict[Term, None] = {}
    stack = list(terms)[::-1]
    while stack:
        term = stack[-1]
        if term in order or term in done:
            stack.pop()
            continue
        missing = [arg for arg in term.args if arg not in order and arg not in done and not _is_whole(term)]
        if missing:
            stack += missing
        else:
            order[stack.pop()] = None
    return list(order)


class Balls:
    """Encloses the closed formulas that exact arithmetic leaves, remembering them at each precision."""

    def __init__(self, unknown: Sequence[Fraction] = ()) -> None:
        """`unknown` is the two ends of the interval in which `UNKNOWN` lies."""
        self._unknown = unknown
        self._known: dict[int, dict[Term, arb]] = {}

    def enclose(self, formula: Term, bits: int) -> arb:
        known = self._known.setdefault(bits, {})
        if formula not in known:
            with ctx.workprec(bits):
                for term in schedule([formula], known):
                    if term.op == "num":
                        known[term] = _ball(term.data)
                    elif term is UNKNOWN and self._unknown:
                        known[term] = arb.union(*map(_ball, self._unknown))
                    elif term.op in ANALYTIC and not term.free:
                        known[term] = values.ball(term, is_fine=bits > 64)
                    elif term.op in _SLOW and bits > _SLOW_BITS:
                        with ctx.workprec(_SLOW_BITS):
                            known[term] = _OPERATORS[term.op](known[term.args[0]])
                    elif term.op not in _OPERATORS:
                        raise Undecided(f"`{term}` is not a formula that can be enclosed")
                    else:
                        known[term] = _OPERATORS[term.op](*[known[arg] for arg in term.args])
        return known[formula]

    def spread(self, formula: Term) -> int:
        """How many binary places the largest or the smallest of its parts is from 1."""
        balls = (self.enclose(part, 64) for part in schedule([formula]))
        sizes = (ball.mid().man_exp() for ball in balls if ball.is_finite() and not ball.contains(0))
        return max((abs(int(exponent) + mantissa.bit_length()) for mantissa, exponent in sizes), default=0)

    def midpoint(self, formula: Term, bits: int) -> tuple[int, int]:
        """Mantissa and exponent of a value good to `bits` bits, or of a zero that is hidden by cancellation."""
        for working in (bits + 64, 4 * bits + 256):
            ball = self.enclose(formula, working)
            if ball.is_finite() and ball.rel_accuracy_bits() >= bits:
                break
        else:
            if not ball.is_finite():
                raise Undecided("a value is too large or too sensitive to enclose")
            if ball.contains(0):
                return 0, 0
        mantissa, exponent = ball.mid().man_exp()
        return int(mantissa), int(exponent)

    def approximate(self, value: Any, bits: int = 128) -> Fraction:
        if not isinstance(value, Term):
            return Fraction(value)
        return dyadic(*self.midpoint(value, bits))


def _ball(value: Fraction) -> arb:
    return arb(fmpq(value.numerator, value.denominator))


def dyadic(mantissa: int, exponent: int) -> Fraction:
    if abs(exponent) > MAX_BITS:
        raise TooLarge("a number has too many digits")
    return mantissa * Fraction(2) ** exponent
