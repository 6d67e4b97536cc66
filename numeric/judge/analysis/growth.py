"""Encloses a formula for all x from some large number on, by how fast it grows.

A value is offset + scale * exp(rate*x) * x**power * log(x)**logs. Each of the five is a span, and the claim is that at
every x some members of them give the value. So exp(-x**2) has a rate in (-inf, -start], and sin(x) is just [-1, 1].
The offset lets 1 cancel in log(1 + 1/x). These have the methods of `Span`, so the same reader of formulas serves.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, fmpq

from regretless.numeric.judge.analysis.spans import FRACTION, INFINITY, NOUGHT, UNIT, Span, Taylor, between, whole
from regretless.numeric.judge.systems import Undecided

EARLIEST = 4  # start: log(x) is then above 1, so each of the three factors rises with its exponent


class Order(NamedTuple):
    rate: Span = NOUGHT
    power: Span = NOUGHT
    logs: Span = NOUGHT

    def times(self, other: Order) -> Order:
        return Order(*(a + b for a, b in zip(self, other, strict=True)))

    def to(self, exponent: Span) -> Order:
        return Order(*(part * exponent for part in self))

    def over(self, other: Order) -> Order:
        return self.times(other.to(-UNIT))


class Part(NamedTuple):
    scale: Span
    order: Order = Order()


class Growth:
    __slots__ = ("start", "offset", "rest")

    def __init__(self, start: fmpq, offset: Span, rest: Part = Part(NOUGHT)) -> None:  # noqa: B008
        is_constant = all(part.is_zero for part in rest.order)
        self.start = start
        self.offset, self.rest = (offset + rest.scale, Part(NOUGHT)) if is_constant else (offset, rest)

    @staticmethod
    def variable(start: fmpq) -> Growth:
        return Growth(start, NOUGHT, Part(UNIT, Order(power=UNIT)))

    def _with(self, offset: Span, *parts: Part) -> Growth:
        return Growth(self.start, offset, reduce(self._sum, parts, Part(NOUGHT)))

    def _greatest(self, order: Order) -> Any:
        """Its value at the start, if it falls from there on."""
        x, (rate, power, logs) = arb(self.start), (arb(part.high) for part in order)
        if not (rate + power + logs).is_finite():
            return INFINITY
        if not (rate <= 0 and rate * x + power + logs.max(0) / x.log() <= 0):  # x times the slope of its logarithm
            return INFINITY
        return (rate * x + power * x.log() + logs * x.log().log()).exp().upper()

    def _range(self, part: Part) -> Span:
        least = 1 / self._greatest(part.order.to(-UNIT))
        return part.scale * between(least, self._greatest(part.order))

    def _sum(self, a: Part, b: Part) -> Part:
        if a.scale.is_zero or b.scale.is_zero:
            return b if a.scale.is_zero else a
        for large, small in ((a, b), (b, a)):
            if (ratio := self._range(Part(UNIT, small.order.over(large.order)))).is_finite:
                return Part(large.scale + small.scale * ratio, large.order)
        highs = [x.hull(y) for x, y in zip(a.order, b.order, strict=True)]
        if not all(span.high < INFINITY for span in highs):
            return Part(self._range(a) + self._range(b))
        return Part(a.scale * FRACTION + b.scale * FRACTION, Order(*(between(span.high) for span in highs)))

    def flat(self) -> Part:
        """With no offset."""
        return self._sum(Part(self.offset), self.rest)

    def relative_to(self, order: Order) -> Span:
        """Its values, divided by this order."""
        scale, own = self.flat()
        return self._range(Part(scale, own.over(order)))

    def constant(self, value: Span) -> Growth:
        return Growth(self.start, value)

    vague = constant

    def span(self) -> Span:
        return self.offset + self._range(self.rest)

    def signs(self) -> Span:
        return self.flat().scale

    def is_unbounded_above(self) -> bool:
        scale, (rate, power, logs) = self.flat()
        leading = next((part for part in (rate, power, logs) if arb(part.low) != 0), NOUGHT)
        return scale.low > 0 and leading.low > 0 and all(part.low > -INFINITY for part in (power, logs))

    def tends_to_offset(self) -> bool:
        scale, order = self.rest
        return scale.is_finite and self._with(NOUGHT, Part(UNIT, order.to(-UNIT))).is_unbounded_above()

    def __add__(self, other: Growth) -> Growth:
        return self._with(self.offset + other.offset, self.rest, other.rest)

    def __neg__(self) -> Growth:
        return self._with(-self.offset, Part(-self.rest.scale, self.rest.order))

    def __mul__(self, other: Growth) -> Growth:
        (a, left), (b, right) = self.rest, other.rest
        crossed = Part(a * other.offset, left), Part(b * self.offset, right)
        return self._with(self.offset * other.offset, Part(a * b, left.times(right)), *crossed)

    def _near_offset(self, function: Callable[[Any], Any]) -> Growth | None:
        """By the mean value theorem, if the rest is small and the function is smooth there."""
        try:
            if not self.span().is_finite:
                return None
            if self.rest.scale.is_zero:
                return self.constant(function(self.offset))
            ball = self.span().hull(self.offset).ball()
            slope = between(function(Taylor.variable(ball, ball)).anywhere[1])
            return self._with(function(self.offset), Part(slope * self.rest.scale, self.rest.order))
        except Undecided:
            return None

    def inverse(self) -> Growth:
        scale, order = self.flat()
        return self._near_offset(lambda x: x.inverse()) or self._with(NOUGHT, Part(scale.inverse(), order.to(-UNIT)))

    def power(self, exponent: Span) -> Growth:
        if (count := whole(exponent)) is not None and 0 <= count <= 1:
            return self if count else self.constant(UNIT)
        scale, order = self.flat()
        near = None if self.offset.is_zero else self._near_offset(lambda x: x.power(exponent))
        return near or self._with(NOUGHT, Part(scale.power(exponent), order.to(exponent)))

    def function(self, op: str) -> Growth:
        if near := self._near_offset(lambda x: x.function(op)):
            return near
        span = self.span()
        if op == "exp":
            rest = self._with(NOUGHT, self.rest)
            rate, power = rest.relative_to(Order(power=UNIT)), rest.relative_to(Order(logs=UNIT))
            return self._with(
                NOUGHT, Part(self.offset.function(op), Order(rate) if rate.has_sign else Order(power=power))
            )
        if op == "log":
            scale, (rate, power, logs) = self.flat()
            log_log = Part(logs * between(0, 3), Order(logs=between(fmpq(1, 8))))  # log(y) <= 3 y**(1/8)
            return self._with(scale.function(op), Part(rate, Order(power=UNIT)), Part(power, Order(logs=UNIT)), log_log)
        if op == "gamma" and span.low >= 2:  # Stirling's formula, whose remainder is between 0 and 1/(12 x)
            log, half = self.function("log"), self.constant(between(fmpq(-1, 2)))
            rest = self.constant(between(fmpq(9, 10), 1))
            return (self * (log + -self.constant(UNIT)) + half * log + rest).function("exp")
        if op == "erf" and span.has_sign:  # 0 <= erfc(x) <= exp(-x**2) for x >= 0
            sign = self.constant(UNIT if span.low > 0 else -UNIT)
            return sign + -sign * self.vague(FRACTION) * (-self.power(between(2))).function("exp")
        return self.vague(span.function(op))
