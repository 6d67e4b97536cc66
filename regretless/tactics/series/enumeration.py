"""An integer with few possible values takes each in turn.

The range is halved until one value is left, which is then substituted. Sums of known length are written out by the
normal form.
"""

from __future__ import annotations

from collections.abc import Callable

from regretless import kernel as K
from regretless.kernel import Theorem, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import by_cases, core
from regretless.tactics.core.rewriting import simplify_fact
from regretless.terms import INT, Term
from regretless.terms.expr import Expr

Prover = Callable[[Context, Term], Theorem | None]


def few_values(context: Context, goal: Term, most: int) -> tuple[Term, range] | None:
    """A variable of the goal whose stated bounds leave it at most this many values."""
    for n in sorted(goal.free, key=K.by_key):
        if n.sort == INT and n not in context.values:
            formulas = [fact.conclusion for fact in context.literals if fact.conclusion.op == "le"]
            polys = [polynomial(formula.args[1]) for formula in formulas]
            ends = [(p.terms[n,], int(p.constant.p)) for p in polys if p.terms.keys() - {()} == {(n,)}]
            lows, highs = [-c for slope, c in ends if slope > 0], [c for slope, c in ends if slope < 0]
            if lows and highs and 0 <= min(highs) - max(lows) < most:
                return n, range(max(lows), min(highs) + 1)
    return None


def by_values(context: Context, goal: Term, n: Term, values: range, prove: Prover) -> Theorem | None:
    if len(values) == 1:
        if (known := context.settle(core(Expr(n) == values[0]))) is None:
            return None
        inner = context.add(known).substituting(known)
        return prove(inner.add(*[simplify_fact(inner, fact) for fact in context.literals]), goal)
    low, high = values[: len(values) // 2], values[len(values) // 2 :]
    condition = core(Expr(n) < high[0])
    below = by_values(context.assuming(condition), goal, n, low, prove)
    above = below and by_values(context.assuming(K.negate(condition)), goal, n, high, prove)
    return below and above and by_cases(condition, below, above)
