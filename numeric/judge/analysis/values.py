"""Encloses a limit, a series, a supremum or an integral that has no free variable, or shows that it has no value.

A finite enclosure also shows that the value exists. For a sum or an integral the parts converge absolutely. A bounded
sequence converges if its formula has nothing periodic in it, since such a formula is monotone from some point on:
van den Dries and Speissegger, The field of reals with multisummable series and the exponential function, 2000, and
for erf Speissegger, The Pfaffian closure of an o-minimal structure, 1999.
"""

from __future__ import annotations

import heapq
import itertools
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import lru_cache, partial
from typing import Any, NamedTuple

from flint import arb, ctx, fmpq

from regretless.numeric.judge.analysis.growth import EARLIEST, Growth, Order
from regretless.numeric.judge.analysis.spans import INFINITY, NOUGHT, UNIT, Formulas, Span, Taylor, between
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import ONE, TRUE, ZERO, Term, apply, conjunction, conjuncts, lam, node, num, open_binder, subterms
from regretless.terms.logic import INEQUALITIES

_BITS = 128
_FAR = 1 << 2_000  # a piece that starts here is not cut again


class Effort(NamedTuple):
    accuracy: float  # relative
    pieces: int


ROUGH, FINE = Effort(1e-3, 150), Effort(1e-8, 300)


class Trouble(Undecided):
    """A formula could not be enclosed near `place`, where it may have no value."""

    def __init__(self, place: Span) -> None:
        super().__init__("a function cannot be enclosed near some point")
        self.place = place


def enclose(term: Term, effort: Effort = ROUGH) -> Span:
    """Raises Undefined if it certainly has no value, and Undecided if that is not known."""
    outcome = _outcome(term, effort)
    if isinstance(outcome, ArithmeticError):
        raise outcome.with_traceback(None)
    return outcome


def ball(term: Term, is_fine: bool) -> arb:
    """The enclosure of a term that is known to have a value."""
    attempts = [partial(enclose, term, effort) for effort in (ROUGH, FINE)[: 1 + is_fine]]
    return arb("nan") if (span := _narrowest(*attempts)) is None else span.ball()


@lru_cache(maxsize=1 << 9)
def _outcome(term: Term, effort: Effort) -> Span | ArithmeticError:
    if term.op not in _METHODS:
        return Undecided(f"{term.op} cannot be enclosed")
    try:
        with ctx.workprec(_BITS):
            return _METHODS[term.op](*term.args, effort=effort)
    except (Undecided, Undefined) as error:
        return error


def _formulas(variable: Term, x: Any, effort: Effort) -> Formulas:
    def closed(term: Term) -> Span:
        try:
            return enclose(term, effort)
        except Undefined:  # it may stand in a branch that is never taken
            raise Undecided("a part of a formula may have no value") from None

    return Formulas(variable, x, closed)


def _width(span: Span | None) -> float:
    return float(arb(span.high - span.low)) if span is not None and span.is_finite else float("inf")


def _size(span: Span) -> float:
    return max(abs(float(arb(end))) for end in (span.low, span.high))


# Sequences


def _magnitude(term: Term) -> Term:
    """A formula for the absolute value, in which a factor such as (-1)**k has lost its sign."""
    if term.op in ("mul", "div", "neg", "inv"):
        parts = [_magnitude(arg) for arg in term.args]
        return parts[0] if term.op == "neg" else node(term.op, *parts)
    return node("pow", node("abs", term.args[0]), term.args[1]) if term.op == "pow" else node("abs", term)


def _tail(terms: Growth, is_sum: bool) -> Span | None:
    """The sum or the integral from the start on, by comparison with a known one. Raises Undefined if it diverges."""
    if terms.relative_to(Order(power=-UNIT, logs=-UNIT)).has_sign:
        raise Undefined(f"the {'series' if is_sum else 'integral'} diverges")
    if terms.signs().is_zero:
        return NOUGHT
    start, (rate, power, logs) = between(terms.start), terms.flat().order
    most = between(fmpq(3, 4))  # the rest of an exponent pays for the slower factors, if those grow
    if rate.high < 0:
        rate = between((between(rate.high) * (UNIT if power.high <= 0 and logs.high <= 0 else most)).high)
        first, order = (rate * start).function("exp"), Order(rate)
        mass = first * (-rate).inverse()
    elif power.high < -1:
        excess = between(((between(power.high) + UNIT) * (UNIT if logs.high <= 0 else most)).high)
        first, order = start.power(excess + -UNIT), Order(power=excess + -UNIT)
        mass = first * start * (-excess).inverse()
    elif logs.high < -1:
        logs, log = between(logs.high), start.function("log")
        first, order = log.power(logs) * start.inverse(), Order(power=-UNIT, logs=logs)
        mass = first * start * log * (-(logs + UNIT)).inverse()
    else:
        return None
    tail = terms.relative_to(order) * (mass.hull(mass + first) if is_sum else mass)
    return tail if tail.is_finite else None


def _series(sequence: Term, start: Term, effort: Effort) -> Span:
    (k, formula), total, best = open_binder(sequence), NOUGHT, None
    if start.op != "num":
        raise Undecided("a series does not start at a known integer")
    first = done = int(start.data)
    for count in (16 * 4**j for j in range(4 if effort == ROUGH else 5)):
        for index in range(done, first + count):
            try:
                total += _formulas(k, between(index), effort).enclose(formula)
            except Undecided:
                raise Trouble(between(index)) from None
        done = first + count
        if done >= EARLIEST:
            later = _formulas(k, Growth.variable(fmpq(done)), effort)
            with suppress(Undecided):
                terms = later.enclose(formula)
                if (tail := _tail(terms, is_sum=True)) is not None:
                    best = total + tail
                elif later.enclose(_magnitude(formula)).span().low > 0:
                    raise Undefined("the series diverges, as its terms do not tend to 0")
        if best is not None and _width(best) <= effort.accuracy * _size(best):
            break
    if best is None:
        with suppress(Undecided):  # it may still be plain that it diverges
            _tail(_formulas(k, Growth.variable(fmpq(abs(done) << 200)), effort).enclose(formula), is_sum=True)
        raise Undecided("it is not known whether a series converges")
    return best


def _is_periodic(term: Term, k: Term, x: Growth) -> bool:
    """It may be, for all that is known."""
    if k not in term.free:
        return False
    if term.op == "pow" and k in term.args[1].free:
        return not _formulas(k, x, ROUGH).enclose(term.args[0]).signs().low >= 0
    return term.op in ("sin", "cos", "floor", "ceil", "int")


def _limit(sequence: Term, effort: Effort) -> Span:
    k, formula = open_binder(sequence)
    far = Growth.variable(fmpq(1 << (64 if effort == ROUGH else 2_000)))
    later = _formulas(k, far, effort)
    values = later.enclose(formula)
    if values.is_unbounded_above() or (-values).is_unbounded_above():
        raise Undefined("the sequence has no finite limit")
    span = values.offset if values.tends_to_offset() else values.span()
    is_tame = not any(_is_periodic(part, k, far) for part in subterms(formula))
    if span.is_finite and (is_tame or span.low == span.high):
        return span
    with suppress(Undecided):
        even, odd = (later.enclose(_at_parity(formula, k, parity)).span() for parity in (0, 1))
        if (even + -odd).has_sign:
            raise Undefined("the sequence has no limit: its even terms stay away from its odd ones")
    raise Undecided("it is not known whether a sequence has a limit")


def _at_parity(term: Term, k: Term, parity: int) -> Term:
    """The same value wherever k has this parity, with each (-c)**k written without its sign."""
    if term.op == "pow" and term.args[1] is k and term.args[0].op == "num" and term.args[0].data < 0:
        return node("mul", num((-1) ** parity), node("pow", num(-term.args[0].data), k))
    is_arithmetic = term.op in ("add", "sub", "mul", "div", "neg")
    return node(term.op, *[_at_parity(arg, k, parity) for arg in term.args]) if is_arithmetic else term


# Intervals. Each is cut in two halves, and each half is the image of y >= 1, with its end at y = infinity.


class Interval(NamedTuple):
    variable: Term
    low: Term | None
    high: Term | None
    closed: list[Term]  # the ends that belong to it
    others: Term  # what else is asked of a member


def interval_of(members: Term) -> Interval:
    """The first lower and the first upper bound of a set."""
    s, condition = open_binder(members)
    ends: dict[bool, Term] = {}
    closed, others = [], []
    for part in conjuncts(condition):
        is_bound = part.op in INEQUALITIES and s in part.args
        end, is_upper = (
            (part.args[part.args[0] is s], (part.args[0] is s) == (part.op[0] == "l")) if is_bound else (s, False)
        )
        if s in end.free or is_upper in ends:
            others.append(part)
        else:
            ends[is_upper] = end
            closed += [end] * (part.op[1] == "e")
    return Interval(s, ends.get(False), ends.get(True), closed, conjunction(others))


class Piece(NamedTuple):
    point: Term  # as a formula in y
    stretch: Term  # the size of its derivative
    low: fmpq
    high: fmpq | None  # None where y has no end

    def halves(self) -> list[Piece]:
        low, high = self.low, self.high
        if high is None:
            cut = max(fmpq(EARLIEST), min(low * low, low * (1 << 64)))
        else:
            cut = fmpq((low * high).floor().isqrt()) if high > 8 * low else (low + high) / 2
        return [self._replace(high=cut), self._replace(low=cut)]

    @property
    def is_last(self) -> bool:
        """It is not worth cutting again."""
        return self.low > _FAR if self.high is None else self.high - self.low < self.low / (1 << 48)

    def span(self) -> Span | Growth:
        return Growth.variable(self.low) if self.high is None else between(self.low, self.high)


def _pieces(y: Term, low: Term | None, high: Term | None) -> Iterator[Piece]:
    if low is not None and high is not None:
        middle = node("div", node("add", low, high), num(2))
    else:
        middle = node("add", low, ONE) if low is not None else ZERO if high is None else node("sub", high, ONE)
    for end, sign in ((low, -1), (high, 1)):
        if end is None:
            point, stretch = node("add", node("sub", middle, num(sign)), node("mul", num(sign), y)), ONE
        else:
            point = node("add", end, node("div", node("sub", middle, end), y))
            stretch = node("div", node("abs", node("sub", middle, end)), node("pow", y, num(2)))
        yield from Piece(point, stretch, fmpq(1), None).halves()


def _taylor(y: Term, formula: Term, piece: Piece, effort: Effort) -> tuple[list[arb], arb]:
    """Coefficients about the middle of a bounded piece, and its radius."""
    if piece.high is None:
        raise Undecided("a piece with no end has no Taylor series")
    middle, radius = arb((piece.low + piece.high) / 2), arb((piece.high - piece.low) / 2)
    x = Taylor.variable(middle, between(piece.low, piece.high).ball())
    return _formulas(y, x, effort).enclose(formula).coefficients(), radius


def _narrowest(*attempts: Callable[[], Span | None]) -> Span | None:
    found = []
    for attempt in attempts:
        with suppress(Undecided):
            found.append(attempt())
    return min(found, key=_width, default=None)


def _trouble(y: Term, piece: Piece) -> Undecided:
    if piece.high is None:
        return Undecided("it is not known how a function behaves at an end")
    return Trouble(_formulas(y, piece.span(), ROUGH).enclose(piece.point))


def _area(y: Term, function: Term, piece: Piece, effort: Effort) -> Span | None:
    formula = node("mul", apply(function, piece.point), piece.stretch)

    def plain() -> Span | None:
        values = _formulas(y, piece.span(), effort).enclose(formula)
        return _tail(values, is_sum=False) if piece.high is None else values * between(piece.high - piece.low)

    def smooth() -> Span:
        coefficients, radius = _taylor(y, formula, piece, effort)  # the remainder's order is even
        return between(sum(2 * c * radius ** (k + 1) / (k + 1) for k, c in enumerate(coefficients) if k % 2 == 0))

    return _narrowest(plain, smooth)


def _integral(function: Term, members: Term, effort: Effort) -> Span:
    y, low, high, _, others = interval_of(members)
    if others is not TRUE:
        raise Undecided("an integral is over a set that is no interval")
    if low is not None and high is not None:
        if (is_ordered := _formulas(y, NOUGHT, effort).truth(node("lt", low, high))) is None:
            raise Undecided("the ends of an integral are too close to compare")
        if not is_ordered:
            return NOUGHT
    heap: list[tuple[float, int, Piece, Span | None]] = []
    ages, new = itertools.count(0, -1), list(_pieces(y, low, high))
    for _ in range(effort.pieces):
        for piece in new:
            area = _area(y, function, piece, effort)
            heapq.heappush(heap, (-_width(area), next(ages), piece, area))
        error, _, worst, area = heap[0]
        if worst.is_last or (area is not None and -error * len(heap) <= effort.accuracy * _mass(heap)):
            break
        new = heapq.heappop(heap)[2].halves()
    else:
        heap += [(0, 0, piece, _area(y, function, piece, effort)) for piece in new]
    total = NOUGHT
    for _, _, piece, area in heap:
        if area is None or not area.is_finite:
            raise _trouble(y, piece)
        total += area
    return total


def _mass(heap: list[tuple[float, int, Piece, Span | None]]) -> float:
    """Roughly the integral of the absolute value, from some of the pieces."""
    return sum(abs(float(arb(area.low + area.high))) / 2 for *_, area in heap[:60] if area and area.is_finite)


class _Heights:
    """Bounds on a function's values on a set. `reached` is a number that some value is at least."""

    def __init__(self, function: Term, interval: Interval, effort: Effort) -> None:
        self.function, self.interval, self.effort = function, interval, effort
        self.reached = -INFINITY

    def over(self, point: Term, x: Span | Growth) -> arb:
        """A bound where the point, a formula in y, is in the set. Minus infinity if it never is."""
        y, *_, others = self.interval
        formulas = _formulas(y, x, self.effort)
        if (is_member := formulas.truth(apply(lam(y, others), point))) is False:
            return -INFINITY
        values = formulas.enclose(apply(self.function, point))
        if is_member and type(values) is Growth and values.is_unbounded_above():
            raise Undefined("the supremum is infinite")
        if is_member:
            self.reached = max(self.reached, arb(values.span().low).lower())
        return arb(values.span().high).upper()

    def on(self, piece: Piece) -> arb:
        y, bound = self.interval.variable, INFINITY
        with suppress(Undecided):
            if piece.high is not None:
                self.over(piece.point, between((piece.low + piece.high) / 2))
        with suppress(Undecided):
            bound = self.over(piece.point, piece.span())
            if piece.high is not None and bound > self.reached:
                (value, *slopes), radius = _taylor(y, apply(self.function, piece.point), piece, self.effort)
                rise = sum((c.max(0) if k % 2 == 0 else abs(c)) * radius**k for k, c in enumerate(slopes, 1))
                bound = min(bound, arb(between(value + rise).high))
        return bound


def _supremum(function: Term, members: Term, effort: Effort) -> Span:
    """By branch and bound."""
    interval = interval_of(members)
    y, low, high, closed, _ = interval
    heights, ends = _Heights(function, interval, effort), -INFINITY
    is_ordered: bool | None = True
    if low is not None and high is not None:
        is_ordered = _formulas(y, NOUGHT, effort).truth(node("lt", low, high))
        if is_ordered is False:
            closed = [low] * (len(closed) == 2 and low is high)
            if not closed and _formulas(y, NOUGHT, effort).truth(apply(members, low)) is not False:
                raise Undecided("it is not known whether a set is empty")
    if is_ordered is None:
        raise Undecided("the ends of a set are too close to compare")
    for end in closed:
        try:
            ends = max(ends, heights.over(end, NOUGHT))
        except Undecided:
            raise Trouble(_formulas(y, NOUGHT, effort).enclose(end)) from None
    open_ = [(heights.on(piece), piece) for piece in _pieces(y, low, high)] if is_ordered else []
    for _ in range(effort.pieces):
        open_ = [(bound, piece) for bound, piece in open_ if bound > heights.reached]
        bound, worst = max(reversed(open_), key=lambda entry: entry[0], default=(ends, None))
        is_sharp = heights.reached.is_finite() and bound - heights.reached <= effort.accuracy * abs(heights.reached)
        if worst is None or worst.is_last or is_sharp:
            break
        open_.remove((bound, worst))
        open_ += [(heights.on(piece), piece) for piece in worst.halves()]
    for bound, piece in open_:
        if not bound < INFINITY:
            raise _trouble(y, piece)
    top = max(ends, heights.reached, *(bound for bound, _ in open_))
    if not top > -INFINITY:
        raise Undefined("the supremum is over an empty set")
    if not heights.reached.is_finite():
        raise Undecided("it is not known whether a set is empty")
    return between(heights.reached, top)


_METHODS: dict[str, Callable[..., Span]] = {
    "limit": _limit,
    "series": _series,
    "supremum": _supremum,
    "integral": _integral,
}
