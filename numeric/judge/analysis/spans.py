"""Encloses a formula in one variable over a bounded interval.

`Formulas` reads a formula in any arithmetic that has the methods of `Span`. An answer shows that the formula is defined
at every point, and holds all its values. `Span` is interval arithmetic; `Taylor` is much sharper where a formula is
smooth. Unlike a ball, a span has exact ends, which may be infinite, so it can touch the edge of a domain.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import reduce
from typing import Any, NamedTuple

from flint import arb, arb_series, fmpq

from regretless.numeric.judge.systems import Undecided
from regretless.terms import INT, OPERATORS, Term, node
from regretless.terms.logic import COMPARISONS

End = Any  # an fmpq, or an arb with no radius
INFINITY = arb.pos_inf()
ORDER = 6  # of Taylor's remainder
_LONGEST = 400  # bits of an end that is kept as a rational


def _extreme(pick: Callable[..., Any], rounded: Callable[[arb], arb], values: Iterable[Any]) -> End:
    ends = list(values)
    if all(type(end) is fmpq for end in ends) and (best := pick(ends)).height_bits() < _LONGEST:
        return best
    ends = [rounded(arb(end)) for end in ends]
    if any(end.is_nan() for end in ends):
        raise Undecided("a value is too large or too sensitive to enclose")
    return pick(ends)


def between(*values: Any) -> Span:
    """The least span that holds these rationals and balls."""
    ends = [fmpq(value) if type(value) is int else value for value in values]
    return Span(_extreme(min, arb.lower, ends), _extreme(max, arb.upper, ends))


class Span:
    """The reals from `low` to `high`."""

    __slots__ = ("low", "high")

    def __init__(self, low: End, high: End) -> None:
        self.low, self.high = low, high

    def constant(self, value: Span) -> Span:
        return value

    vague = constant  # some function with values in the span

    def span(self) -> Span:
        return self

    signs = span  # a span whose members have the signs that the values have

    @property
    def is_finite(self) -> bool:
        return self.low > -INFINITY and self.high < INFINITY

    @property
    def is_zero(self) -> bool:
        return self.low == 0 == self.high

    @property
    def has_sign(self) -> bool:
        return self.low > 0 or self.high < 0

    def ball(self) -> arb:
        return arb(self.low).union(arb(self.high)) if self.is_finite else arb("nan")

    def hull(self, other: Span) -> Span:
        return between(self.low, self.high, other.low, other.high)

    def __add__(self, other: Span) -> Span:
        return between(self.low + other.low, self.high + other.high)

    def __neg__(self) -> Span:
        return between(-self.high, -self.low)

    def __mul__(self, other: Span) -> Span:
        return between(
            *[0 if x == 0 or y == 0 else x * y for x in (self.low, self.high) for y in (other.low, other.high)]
        )

    def inverse(self) -> Span:
        if not self.has_sign:
            raise Undecided("a divisor may be 0")
        return between(1 / self.low, 1 / self.high)

    def power(self, exponent: Span) -> Span:
        """Of a base that is not negative, unless the exponent is a known natural number."""
        if (count := whole(exponent)) is not None and 0 <= count <= 64:
            corners = (self.low, self.high, *[fmpq(0)] * (self.low < 0 < self.high))
            return between(*[reduce(lambda a, b: a * b, [end] * count, fmpq(1)) for end in corners])
        if self.low > 0:
            return (exponent * self.function("log")).function("exp")
        if not (self.low == 0 and exponent.low > 0):
            raise Undecided("a power may have no value")
        return between(0, between(self.high).power(exponent).high) if 0 < self.high < INFINITY else self

    def function(self, op: str) -> Span:
        if op in ("log", "gamma") and not self.low > 0:
            raise Undecided(f"{op} may have no value")
        if op in ("sin", "cos"):
            value = between(getattr(self.ball(), op)()) if self.is_finite else SIGNED
            return Span(value.low if value.low > -1 else fmpq(-1), value.high if value.high < 1 else fmpq(1))
        if op == "gamma" and not (self.low >= fmpq(3, 2) or self.high <= fmpq(7, 5)):  # its least value is in between
            return between(fmpq(22, 25), _at(op, self.low), _at(op, self.high))
        return between(_at(op, self.low), _at(op, self.high))


def _at(op: str, end: End) -> Any:
    """A monotone function at an end of a span."""
    if arb(end).is_finite():
        return getattr(arb(end), op)()
    return fmpq(1 if end > 0 else -1) if op == "erf" else INFINITY if end > 0 else fmpq(0)


NOUGHT, UNIT, SIGNED, FRACTION = between(0), between(1), between(-1, 1), between(0, 1)


def whole(value: Span) -> int | None:
    """The integer that a span is."""
    is_whole = type(value.low) is type(value.high) is fmpq and value.low == value.high and value.low.q == 1
    return int(value.low.p) if is_whole else None


class Taylor(NamedTuple):
    """A function's series at the middle of an interval, and at a ball that holds all of it."""

    middle: arb_series
    anywhere: arb_series

    @staticmethod
    def variable(middle: arb, anywhere: arb) -> Taylor:
        return Taylor(*(arb_series([at, 1], prec=ORDER + 1) for at in (middle, anywhere)))

    def coefficients(self) -> list[arb]:
        """With Lagrange's remainder last."""
        return [*(self.middle[k] for k in range(ORDER)), self.anywhere[ORDER]]

    def _map(self, change: Callable[[arb_series], arb_series]) -> Taylor:
        return Taylor(change(self.middle), change(self.anywhere))

    def constant(self, value: Span) -> Taylor:
        return self._map(lambda _: arb_series([value.ball()], prec=ORDER + 1))

    def vague(self, value: Span) -> Taylor:
        raise Undecided("a formula may not be smooth")

    def span(self) -> Span:
        return between(self.anywhere[0])

    def signs(self) -> Span:
        return self.span()

    def __add__(self, other: Taylor) -> Taylor:  # type: ignore[override]
        return Taylor(self.middle + other.middle, self.anywhere + other.anywhere)

    def __neg__(self) -> Taylor:
        return self._map(arb_series.__neg__)

    def __mul__(self, other: Taylor) -> Taylor:  # type: ignore[override]
        return Taylor(self.middle * other.middle, self.anywhere * other.anywhere)

    def inverse(self) -> Taylor:
        self.span().inverse()
        return self._map(arb_series.inv)

    def power(self, exponent: Span) -> Taylor:
        if (count := whole(exponent)) is not None and 0 <= count <= 64:
            return reduce(Taylor.__mul__, [self] * count, self.constant(UNIT))
        return (self.constant(exponent) * self.function("log")).function("exp")

    def function(self, op: str) -> Taylor:
        self.span().function(op)
        return self._map(getattr(arb_series, op))


Closed = Callable[[Term], Span]  # encloses a limit, a series, a supremum or an integral with no variable


class Formulas:
    """Encloses formulas, given the enclosure `x` of their one variable in some arithmetic."""

    def __init__(self, variable: Term, x: Any, closed: Closed) -> None:
        self.variable, self.x, self.closed = variable, x, closed
        self._known: dict[Term, Any] = {variable: x}

    def enclose(self, term: Term) -> Any:
        if term not in self._known:
            is_constant = self.variable not in term.free and type(self.x) is not Span
            self._known[term] = self.x.constant(self._constant(term)) if is_constant else self._rule(term)
        return self._known[term]

    def _constant(self, term: Term) -> Span:
        return Formulas(self.variable, NOUGHT, self.closed).enclose(term)

    def _rule(self, term: Term) -> Any:
        op, args, enclose = term.op, term.args, self.enclose
        match op, args:
            case "num", _:
                return between(fmpq(term.data.numerator, term.data.denominator))
            case (("pi" | "e"), _):
                return between(arb.pi() if op == "pi" else arb.const_e())
            case "add", _:
                return reduce(lambda a, b: a + b, map(enclose, args))
            case "mul", _:
                return reduce(lambda a, b: a * b, map(enclose, args))
            case "neg", (a,):
                return -enclose(a)
            case "inv", (a,):
                return enclose(a).inverse()
            case "sqrt", (a,):
                return enclose(a).power(between(fmpq(1, 2)))
            case "pow", (a, b):
                return self._power(a, b)
            case (("exp" | "log" | "sin" | "cos" | "erf" | "gamma"), (a,)):
                return enclose(a).function(op)
            case "factorial", (a,):  # the evaluator has put it under the condition that it is defined
                return (enclose(a) + self.x.constant(UNIT)).function("gamma")
            case "xlogy", (a, b) if enclose(a).span().is_zero:
                enclose(b)
                return enclose(a)
            case "abs", (a,) if (signs := enclose(a).signs()).low < 0 < signs.high:
                return self.x.vague(between(0, enclose(a).span().high, -enclose(a).span().low))
            case "max", (a, b):
                return self._larger(enclose(a), enclose(b))
            case "floor", (a,):
                return self._floor(a)
            case "int", (a,) if a.sort != INT and whole(enclose(a).span()) is None:
                raise Undecided("a number may not be an integer")
            case "ite", (condition, yes, no):
                if (truth := self.truth(condition)) is not None:
                    return enclose(yes if truth else no)
                return self.x.vague(enclose(yes).span().hull(enclose(no).span()))
        if op in OPERATORS and callable(means := OPERATORS[op].means) and op not in ("app", "provided", "notation"):
            return enclose(means(*args))
        if term.free or term.depth:
            raise Undecided(f"{op} cannot be enclosed over an interval")
        return self.closed(term)

    def _power(self, base: Term, exponent: Term) -> Any:
        a, b = self.enclose(base), self.enclose(exponent)
        if self.variable not in exponent.free:
            fixed = self._constant(exponent)
            return a.inverse().power(-fixed) if fixed.high < 0 else a.power(fixed)
        if a.signs().low > 0:
            return (b * a.function("log")).function("exp")
        if exponent.sort == INT and a.signs().high < 0:
            size, count = (b * (-a).function("log")).function("exp"), whole(b.span())
            return size * self.x.vague(SIGNED) if count is None else -size if count % 2 else size
        return self.x.vague(a.span().power(b.span()))

    def _larger(self, a: Any, b: Any) -> Any:
        gap = (a + -b).signs()
        if gap.low >= 0 or gap.high <= 0:
            return a if gap.low >= 0 else b
        x, y = a.span(), b.span()
        return self.x.vague(between(x.low if x.low > y.low else y.low, x.high, y.high))

    def _floor(self, argument: Term) -> Any:
        value = self.enclose(argument)
        if argument.sort == INT:
            return value
        span = value.span()
        if span.is_finite:
            low, high = (fmpq(end.floor()) if type(end) is fmpq else end.floor() for end in (span.low, span.high))
            if low == high:
                return self.x.constant(between(low))
        return value + self.x.vague(-FRACTION)

    def truth(self, formula: Term) -> bool | None:
        """True or False if it is so at every point, and None if that is not known. It is defined at every point."""
        op, args = formula.op, formula.args
        if op in ("true", "false"):
            return op == "true"
        if op == "not":
            return None if (inner := self.truth(args[0])) is None else not inner
        if op in ("or", "implies"):
            first = node("not", args[0]) if op == "or" else args[0]
            return self.truth(node("not", node("and", first, node("not", args[1]))))
        if op == "and":
            left = self.truth(args[0])
            right = left is not False and self.truth(args[1])
            return right and left
        if op not in COMPARISONS:
            raise Undecided(f"{op} cannot be decided over an interval")
        if op in ("gt", "ge", "ne"):
            return self.truth(node("not", node({"gt": "le", "ge": "lt", "ne": "eq"}[op], *args)))
        gap = self.enclose(node("sub", args[1], args[0])).signs()
        if op == "eq":
            return True if gap.is_zero or args[0] is args[1] else False if gap.has_sign else None
        if gap.low > 0 or (op == "le" and gap.low >= 0):
            return True
        return False if gap.high < 0 or (op == "lt" and gap.high <= 0) else None
