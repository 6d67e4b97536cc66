"""Arithmetic for long sums and recursions: rationals while they are short, and Arb's balls after that.

`Exact` keeps a formula for each irrational number, so that the kernel can be asked about a tie. That is too slow for
a million operations, so this system keeps only the ball, and a tie is undecided unless its sides are one object.

A `range` is a number too. It stands for each of its integers in turn, and whatever is computed from it is a ball that
holds all the results. `blocks` uses this to take many terms of a sum in one step.
"""

from __future__ import annotations

from fractions import Fraction
from typing import Any

from flint import arb, fmpq

from regretless.numeric.judge.balls import Balls
from regretless.numeric.judge.blocks import Blocks
from regretless.numeric.judge.systems import Numbers, Undecided
from regretless.terms import OPERATORS, Term

Enclosure = Any  # an int, an fmpq, a finite arb or a range


def _finite(ball: arb) -> arb:
    if not ball.is_finite():
        raise Undecided("a value is too large or too sensitive to enclose")
    return ball


def _spread(a: Enclosure) -> Enclosure:
    return arb(a[0]).union(arb(a[-1])) if type(a) is range else a


def ball_of(a: Enclosure) -> arb:
    return a if type(a) is arb else arb(_spread(a))


class Enclosed(Numbers):
    """Use it under `ctx.workprec(bits)`."""

    def __init__(self, bits: int, blocks: Blocks) -> None:
        self.bits, self.blocks, self._longest = bits, blocks, 8 * bits

    def convert(self, value: Any) -> Enclosure:
        if type(value) is Term and value.op != "num":
            return _finite(Balls().enclose(value, self.bits))
        value = value.data if type(value) is Term else value
        return value.numerator if value.denominator == 1 else fmpq(value.numerator, value.denominator)

    def _short(self, a: Enclosure) -> Enclosure:
        kind = type(a)
        return a if kind is arb or (a.bit_length() if kind is int else a.height_bits()) < self._longest else arb(a)

    def _order(self, a: Enclosure, b: Enclosure) -> tuple[Enclosure, Enclosure]:
        return (0, 0) if a is b else (_spread(a), _spread(b))

    def sign(self, a: Enclosure, b: Enclosure = 0) -> int:
        a, b = self._order(a, b)  # a comparison of balls is true only if it is true of all their points
        if (sign := 1 if a > b else -1 if a < b else 0) or a == b:
            return sign
        raise Undecided("two values are too close to compare")

    def le(self, a: Enclosure, b: Enclosure) -> bool:
        a, b = self._order(a, b)
        return a <= b or self.sign(a, b) <= 0

    def ge(self, a: Enclosure, b: Enclosure) -> bool:
        return self.le(b, a)

    def add(self, a: Enclosure, b: Enclosure) -> Enclosure:
        if type(a) is not range and type(b) is not range:
            return self._short(a + b)
        if type(a) is int or type(b) is int:
            shift, block = (a, b) if type(a) is int else (b, a)
            return range(block.start + shift, block.stop + shift, block.step)
        return _spread(a) + _spread(b)

    def neg(self, a: Enclosure) -> Enclosure:
        return range(-a.start, -a.stop, -a.step) if type(a) is range else -a

    def sub(self, a: Enclosure, b: Enclosure) -> Enclosure:
        return 0 if a is b else self.add(a, self.neg(b))

    def mul(self, a: Enclosure, b: Enclosure) -> Enclosure:
        return self._short(_spread(a) * _spread(b))

    def div(self, a: Enclosure, b: Enclosure) -> Enclosure:
        a, b = _spread(a), _spread(b)
        if self.sign(b) == 0:
            return self.undefined("division by zero")
        quotient = (fmpq(a) if type(a) is int else a) / b
        return _finite(quotient) if type(quotient) is arb else self._short(quotient)

    def inv(self, a: Enclosure) -> Enclosure:
        return self.div(1, a)

    def pow(self, a: Enclosure, b: Enclosure) -> Enclosure:
        a, b = _spread(a), int(b) if type(b) is fmpq and b.q == 1 else _spread(b)
        if type(b) is int and b < 0:
            return self.inv(self.pow(a, -b))
        if type(b) is int and type(a) is not arb:
            if a in (0, 1, -1):
                return a ** min(b, 2 + b % 2)
            if fmpq(a).height_bits() * b < self._longest:
                return a**b
        if type(b) is int:
            return a * a if b == 2 else _finite(arb(a) ** b)
        if type(b) is fmpq and b.q == 2:
            return self.pow(self.sqrt(a), int(b.p))
        if (sign := self.sign(a)) > 0 or (sign == 0 and self.sign(b) > 0):
            return a if type(a) is not arb and a in (0, 1) else _finite(arb(a) ** arb(b))
        raise Undecided("a power has a base that is not positive")

    def sqrt(self, a: Enclosure) -> Enclosure:
        a = _spread(a)
        if not self.le(0, a):
            return self.undefined("the square root of a negative number")
        if type(a) is not arb and (a := fmpq(a)).p.is_square() and a.q.is_square():
            return fmpq(a.p.isqrt(), a.q.isqrt())
        return _finite(arb(a).sqrt())

    def exp(self, a: Enclosure) -> Enclosure:
        return _finite(ball_of(a).exp())

    def log(self, a: Enclosure) -> Enclosure:
        if self.sign(a) <= 0:
            return self.undefined("the logarithm of a number that is not positive")
        return _finite(ball_of(a).log())

    def xlogy(self, a: Enclosure, b: Enclosure) -> Enclosure:
        return 0 if not _spread(b) > 0 and self.sign(a) == 0 else self.mul(a, self.log(b))

    def function(self, op: str, a: Enclosure) -> Enclosure:
        record = OPERATORS[op].value
        if record is None:
            raise Undecided(f"{op} cannot be enclosed")
        return _finite(getattr(ball_of(a), record.ball)())

    def pi(self) -> Enclosure:
        return arb.pi()

    def e(self) -> Enclosure:
        return arb.const_e()

    def abs(self, a: Enclosure) -> Enclosure:
        return self.max(a, self.neg(a))

    def max(self, a: Enclosure, b: Enclosure) -> Enclosure:
        x, y = _spread(a), _spread(b)
        return a if x >= y else b if x <= y else ball_of(x).max(ball_of(y))

    def min(self, a: Enclosure, b: Enclosure) -> Enclosure:
        x, y = _spread(a), _spread(b)
        return a if x <= y else b if x >= y else ball_of(x).min(ball_of(y))

    def floor(self, a: Enclosure) -> Enclosure:
        if type(a) is not arb:
            return int(a.floor()) if type(a) is fmpq else a
        if not abs(a) < 2**self.bits:
            raise Undecided("a number is too large to round")
        whole = a.floor()
        return whole if (exact := whole.unique_fmpz()) is None or not whole.is_exact() else int(exact)

    def ceil(self, a: Enclosure) -> Enclosure:
        return self.neg(self.floor(self.neg(a)))

    def int(self, a: Enclosure) -> Enclosure:
        whole = self.floor(a)
        return whole if self.sign(a, whole) == 0 else self.undefined("a number that must be an integer is not")


def rational(a: Enclosure) -> Fraction | None:
    return Fraction(a) if type(a) is int else Fraction(int(a.p), int(a.q)) if type(a) is fmpq else None
