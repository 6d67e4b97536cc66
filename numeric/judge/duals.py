"""The values of dual norms. Trusted on exact numbers.

A norm is recognised as a weighted p-norm, ‖w ⊙ u‖_p with w_i = N(e_i) > 0, whose dual is ‖g / w‖_q for 1/p + 1/q = 1.
Two points suggest p. On exact numbers the norm's formula is then shown to be that one's; in mpmath it is only sampled.
"""

from __future__ import annotations

from collections.abc import Sequence
from fractions import Fraction
from functools import reduce
from math import inf
from typing import TYPE_CHECKING, Any

from regretless.numeric.judge.compilation import WORTH_REMEMBERING, Compiled, compiled, integer, remembered
from regretless.numeric.judge.exact import Exact, as_term, is_open
from regretless.numeric.judge.gradients import at_symbols
from regretless.numeric.judge.systems import Undecided
from regretless.terms import Term, lam, node

if TYPE_CHECKING:
    from regretless.numeric.judge.evaluation import Evaluator

_ORDERS: tuple[Any, ...] = (2, 1, inf, 3, 4, Fraction(3, 2), Fraction(4, 3))


def _p_norm(s: Evaluator, entries: Sequence[Any], p: Any) -> Any:
    add, size, power, convert = (*(s.operators[op] for op in ("add", "abs", "pow")), s.numbers.convert)
    if len(entries) < 2 or p == 1:
        return reduce(add, map(size, entries), 0)
    if p == inf:
        return reduce(s.operators["max"], map(size, entries))
    if p == 2:
        return s.operators["sqrt"](reduce(add, [power(entry, 2) for entry in entries]))
    return power(reduce(add, [power(size(entry), convert(p)) for entry in entries]), convert(1 / Fraction(p)))


def _recognise(s: Evaluator, norm: Term, size: int) -> tuple[list[Any], Any]:
    """The weights and the order."""
    weights = [s.call(norm, (tuple(int(j == k) for j in range(size)),)) for k in range(size)]
    if any(map(is_open, weights)):
        raise Undecided("a norm depends on a variable")
    if not all(s.operators["lt"](0, weight) for weight in weights):
        s.numbers.undefined("only a norm has a dual")

    def weighted(u: Sequence[Any], p: Any) -> Any:
        return _p_norm(s, list(map(s.operators["mul"], weights, u)), p)

    samples = [tuple(3 + k for k in range(size)), tuple((-2) ** (k % 3 + 1) + 1 for k in range(size))]
    for p in _ORDERS:
        if all(s.operators["eq"](s.call(norm, (u,)), weighted(u, p)) is True for u in samples):
            if not isinstance(s.numbers, Exact):
                return weights, p
            symbols, formula = at_symbols(s, norm, size)
            if (expected := as_term(weighted(symbols, p))) is formula:
                return weights, p
            same = reduce(lambda body, u: node("forall", lam(u, body)), symbols, node("eq", formula, expected))
            if not same.free and s.numbers.decide(same):
                return weights, p
    raise Undecided("the dual is known only for weighted p-norms")


def _dual(term: Term, _: bool) -> Compiled:
    size, vector = compiled(term.args[0], False).code, compiled(term.args[2], False).code
    recognised = remembered(lambda s: _recognise(s, term.args[1], integer(size(s))), term.args[:2])

    def dual(s: Evaluator) -> Any:
        weights, p = recognised(s)
        q = inf if p == 1 else 1 if p == inf else Fraction(p) / (p - 1)
        return _p_norm(s, list(map(s.operators["div"], vector(s), weights)), q)

    return Compiled(dual, WORTH_REMEMBERING)


DUALS = {"dual": _dual}
