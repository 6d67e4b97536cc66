"""The evaluator's rules for limits, series, suprema and integrals.

The function is evaluated at a symbol, which leaves a term in that alone. Once an enclosure shows that the term has a
value, it is a number like any other closed formula. With a variable left open it stays a formula.
"""

from __future__ import annotations

from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING, Any

from flint import arb

from regretless.numeric.judge.analysis.values import Trouble, enclose, interval_of
from regretless.numeric.judge.compilation import NO_TRUTH, NO_VALUE, WORTH_REMEMBERING, Compiled
from regretless.numeric.judge.exact import Exact, as_term, is_open
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import BOOL, INT, TRUE, Fn, Term, lam, node
from regretless.terms.words.analysis import ANALYTIC

if TYPE_CHECKING:
    from regretless.numeric.judge.evaluation import Evaluator

_WORK = 300  # operations that one enclosure counts for


def _at_a_symbol(s: Evaluator, operand: Term) -> Term:
    if not isinstance(operand.sort, Fn):
        return as_term(s.value(operand))
    symbol = s.symbol(operand.sort.argument)
    try:
        value = as_term(s.call(operand, (symbol,)))
    except Undefined:
        value = NO_TRUTH if operand.sort.result == BOOL else NO_VALUE
    return lam(symbol, value, "k" if symbol.sort == INT else "s")


def _seek_hole(s: Evaluator, op: str, operands: tuple[Term, ...], trouble: Trouble) -> None:
    """Raises Undefined if the function has no value at a simple point of its range near the trouble."""
    place = trouble.place
    mantissa, exponent = (arb(place.low + place.high) / 2).mid().man_exp()
    if not place.is_finite or abs(exponent) > 1_000:
        return
    middle = int(mantissa) * Fraction(2) ** int(exponent)
    for denominator in (1,) if op == "series" else (1, 100, 10**6):
        point = s.numbers.convert(middle.limit_denominator(denominator))
        with suppress(Undecided):
            if point >= s.value(operands[1]) if op == "series" else s.call(operands[1], (point,)) is True:
                s.call(operands[0], (point,))


def _call(s: Evaluator, function: Term, argument: Any) -> Any:
    s.spend(20)
    return s.call(function, (argument,))


def _value(s: Evaluator, op: str, operands: tuple[Term, ...]) -> Any:
    if not isinstance(s.numbers, Exact):
        values = [partial(_call, s, part) if isinstance(part.sort, Fn) else s.value(part) for part in operands]
        if op == "integral" and (interval := interval_of(operands[1])).others is TRUE:
            values.append([None if end is None else s.value(end) for end in (interval.low, interval.high)])
        return s.numbers.analytic(op, *values)
    term = node(op, *[_at_a_symbol(s, operand) for operand in operands])
    if not term.free:
        s.spend(_WORK)
        try:
            enclose(term)
        except Trouble as trouble:
            _seek_hole(s, op, operands, trouble)
            raise
    return term


def _operator(term: Term, _: bool) -> Compiled:
    return Compiled(lambda s: _value(s, term.op, term.args), 3 * WORTH_REMEMBERING)


def _companion(term: Term, _: bool) -> Compiled:
    def has_value(s: Evaluator) -> Any:
        try:
            value = _value(s, term.op.removeprefix("has_"), term.args)
        except Undefined:  # the function may be what has no value, and then this has none
            raise Undecided("it is not known why a value is missing") from None
        return node(term.op, *value.args) if is_open(value) else 1

    return Compiled(has_value, 3 * WORTH_REMEMBERING)


ANALYSIS = {**dict.fromkeys(ANALYTIC, _operator), **{f"has_{op}": _companion for op in ANALYTIC}}
