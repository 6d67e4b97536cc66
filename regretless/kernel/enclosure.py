"""Interval arithmetic with exact ends. Arb supplies exp, log, sqrt and pi, rounded outwards."""

from __future__ import annotations

from collections.abc import Mapping
from functools import reduce

from flint import arb, ctx, fmpq

from regretless.kernel.errors import Rejected
from regretless.kernel.normal_form import MAX_EXPANSION
from regretless.kernel.poly import rational
from regretless.terms import Term

Interval = tuple[fmpq, fmpq]

MAX_EXPONENT = fmpq(20_000)


def interval(term: Term, box: Mapping[Term, Interval], bits: int = 64) -> Interval:
    """Bounds on a term as it is written, given bounds on some of its subterms."""
    known = dict(box)

    def visit(part: Term) -> Interval:
        if part not in known:
            known[part] = _bounds(part, [visit(arg) for arg in part.args])
        return known[part]

    with ctx.workprec(bits):
        return visit(term)


def _bounds(term: Term, args: list[Interval]) -> Interval:
    match term.op, args:
        case "num", _:
            return rational(term.data), rational(term.data)
        case "pi", _:
            return _ends(arb.pi())
        case "add", _:
            return sum((low for low, _ in args), fmpq(0)), sum((high for _, high in args), fmpq(0))
        case "mul", _:
            return reduce(_times, args)
        case "max", [(a, b), (c, d)]:
            return max(a, c), max(b, d)
        case "floor", [(low, high)]:
            return fmpq(low.floor()), fmpq(high.floor())
        case "inv", [(low, high)] if low > 0 or high < 0:
            return 1 / high, 1 / low
        case "pow", [(low, high), _] if term.args[1].op == "num" and term.args[1].data in range(MAX_EXPANSION + 1):
            power = int(term.args[1].data)
            ends = [low**power, high**power, *([fmpq(0)] if low < 0 < high else [])]
            return min(ends), max(ends)
        case "exp", [(low, high)] if high <= MAX_EXPONENT:
            bottom = _ends(arb(low).exp())[0] if low >= -MAX_EXPONENT else fmpq(0)
            return bottom, _ends(arb(max(high, -MAX_EXPONENT)).exp())[1]
        case "log", [(low, high)] if low > 0:
            return _ends(arb(low).log())[0], _ends(arb(high).log())[1]
        case "sqrt", [(low, high)] if low >= 0:
            return _ends(arb(low).sqrt())[0], _ends(arb(high).sqrt())[1]
    raise Rejected(f"enclose: no bounds for this {term.op} on the box")


def _times(left: Interval, right: Interval) -> Interval:
    corners = [x * y for x in left for y in right]
    return min(corners), max(corners)


def _ends(ball: arb) -> Interval:
    if not ball.is_finite():
        raise Rejected("enclose: Arb gave no finite ball")
    middle, radius = (
        mantissa * fmpq(2) ** int(power) for mantissa, power in (ball.mid().man_exp(), ball.rad().man_exp())
    )
    return middle - radius, middle + radius
