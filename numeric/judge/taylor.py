"""Encloses the sum of a smooth formula over a block of indices, far more tightly than one ball for all its terms.

Round the block's centre c, Taylor's theorem gives f(t) = f(c) + ... + f'''(c)(t - c)³/6 + f''''(ξ)(t - c)⁴/24 with ξ in
the block. The odd powers cancel in the sum, and the even ones add up to known numbers. Arb's power series supply the
derivatives: at c, and for the last term on a ball that holds the whole block.
"""

from __future__ import annotations

import operator
from collections.abc import Callable
from functools import reduce
from typing import Any

from flint import arb, arb_series, fmpq

from regretless.numeric.judge.systems import Undecided
from regretless.terms import Term

_ORDER = 5
_SMOOTH: dict[str, Callable[..., arb_series]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "pow")},
    **{op: getattr(arb_series, op) for op in ("inv", "exp", "log", "sqrt")},
    "div": lambda a, b: a * b.inv(),
}


def is_smooth(term: Term, index: Term) -> bool:
    if index not in term.free or term is index:
        return True
    alternates = term.op == "pow" and term.args[0].op == "num" and term.args[0].data < 0
    return term.op in _SMOOTH and not alternates and all(is_smooth(arg, index) for arg in term.args)


def block_sum(term: Term, index: Term, block: range, value: Callable[[Term], Any]) -> arb:
    """`value` gives the parts that do not depend on the index."""
    first, last, count = block[0], block[-1], block.stop - block.start
    anywhere = _series(term, index, arb(first).union(arb(last)), value)
    centre = _series(term, index, arb(fmpq(first + last, 2)), value)
    squares = fmpq(count * (count**2 - 1), 12)
    return centre[0] * count + centre[2] * squares + anywhere[4] * (squares * fmpq(3 * count**2 - 7, 20))


def _series(term: Term, index: Term, at: arb, value: Callable[[Term], Any]) -> arb_series:
    """Raises Undecided unless each part is defined and smooth all over the ball."""
    if term is index or index not in term.free:
        return arb_series([at, 1] if term is index else [arb(value(term))], prec=_ORDER)
    args = [_series(arg, index, at, value) for arg in term.args]
    is_polynomial = term.op == "pow" and term.args[1].op == "num" and term.args[1].data in range(100)
    if term.op in ("log", "sqrt", "pow") and not is_polynomial and not args[0][0] > 0:
        raise Undecided("a term may not be smooth")
    if term.op in ("inv", "div") and args[-1][0].contains(0):
        raise Undecided("a divisor may be 0")
    result = _SMOOTH[term.op](*args) if len(args) < 3 else reduce(_SMOOTH[term.op], args)
    if not all(coefficient.is_finite() for coefficient in result.coeffs()):
        raise Undecided("a term is too large to enclose")
    return result
