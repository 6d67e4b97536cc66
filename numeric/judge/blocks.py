"""Takes a long sum, product, extremum or `all` in blocks of indices, so that 10**30 terms cost a few thousand steps.

The body is evaluated once for a whole block. The ball that comes out holds each of the block's terms, so their sum
lies in that ball times their number. A block that is undecided is halved, down to single indices. Blocks are short near
the two ends of the range, where terms change fastest, and grow in proportion to their distance from the nearer end.
The blocks of a smooth sum are enclosed by `taylor`.
"""

from __future__ import annotations

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from functools import reduce
from typing import Any

from flint import arb, ctx

from regretless.numeric.judge.compilation import Code, compiled, fold, integer, slot_for
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.formulas import meaning, without_notation
from regretless.numeric.judge.systems import TooLarge, Undecided
from regretless.numeric.judge.taylor import block_sum, is_smooth
from regretless.terms import INT, TRUE, Term, apply, node

_COMBINE = {"sum": "add", "prod": "mul", "bigmax": "max", "bigmin": "min"}
_TAYLOR = 16  # times longer, the blocks of a smooth sum


def blocks_of(low: int, high: int, fineness: int) -> Iterator[range]:
    start = low
    while start < high:
        stop = start + max(1, min(start - low, high - start) // fineness)
        yield range(start, stop)
        start = stop


def has_running_total(term: Term) -> bool:
    """Some range in it ends at an outer index, and so differs within a block."""
    return any(part.op in _COMBINE and (part.args[0].depth or part.args[1].depth) for part in meaning(term))


@dataclass
class Blocks:
    """For `Enclosed` numbers."""

    fineness: int = 256  # a block's distance from the nearer end, over its length
    stepwise: Container[Term] = ()  # arrays that can be read only one entry at a time
    is_coarse: bool = False  # whether some value was widened by a block

    def value(self, s: Evaluator, term: Term, one_by_one: Code) -> Any:
        low, high = (integer(s.value(end)) for end in term.args[:2])
        slot = slot_for(INT, *term.args[2:])
        is_filtered = len(term.args) == 4 and apply(term.args[2], slot) is not TRUE
        is_stepwise = is_filtered or has_running_total(term) or any(part in self.stepwise for part in term.free)
        if high - low < 16 * self.fineness or is_stepwise:
            return one_by_one(s)
        if (term, Blocks) not in s.memo:
            values = self._values(s, term.op, slot, without_notation(apply(term.args[-1], slot)), low, high)
            if term.op in _COMBINE:
                combine: Callable[[Any, Any], Any] = s.operators[_COMBINE[term.op]]
                s.memo[term, Blocks] = reduce(combine, values)
            else:
                s.memo[term, Blocks] = fold("and" if term.op == "all" else "or", values)
        return s.memo[term, Blocks]

    def _values(self, s: Evaluator, op: str, slot: Term, body: Term, low: int, high: int) -> Iterator[Any]:
        """What each block comes to, from left to right."""
        code, cost = compiled(body, False)
        outer = s.values.get(slot)
        summand = node("log", body) if op == "prod" else body
        by_taylor = op in ("sum", "prod") and is_smooth(body, slot) and slot in body.free
        blocks = blocks_of(low, high, self.fineness // (_TAYLOR if by_taylor else 1))
        for whole in blocks if op in _COMBINE else [range(low, high)]:  # a truth value is never too wide
            pending = [whole]
            while pending:
                block = pending.pop()
                count = block.stop - block.start
                s.spend((2 * cost + 6) * (10 if by_taylor and count > 1 else 1))
                s.values[slot] = block if count > 1 else block.start
                try:
                    if count > 1 and by_taylor:
                        value, self.is_coarse = block_sum(summand, slot, block, s.value), True
                        value = s.operators["exp"](value) if op == "prod" else value
                    else:
                        value = code(s) if count == 1 else self._repeated(s, op, code(s), count)
                except Undecided as error:
                    if count == 1 or isinstance(error, TooLarge):
                        raise
                    pending += [block[count // 2 :], block[: count // 2]]
                    continue
                finally:
                    s.values[slot] = outer
                yield value

    def _repeated(self, s: Evaluator, op: str, value: Any, count: int) -> Any:
        """What `count` terms come to, each of which lies in the value."""
        if op not in _COMBINE:
            return value
        value = s.operators["mul"](value, 1)  # a range becomes a ball
        if op == "prod" and not value >= 0:
            raise Undecided("the factors may differ in sign")
        self.is_coarse |= type(value) is arb and value.rel_accuracy_bits() < ctx.prec // 2
        return s.operators["mul" if op == "sum" else "pow"](value, count) if op in ("sum", "prod") else value
