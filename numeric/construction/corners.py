"""The thin sets on which a formula is likeliest to fail: kinks, poles, ties and stationary points.

A random point never lands on one, so each becomes an extra equation for a plan. The same points stand in for all reals
when the search has to unroll a quantifier.
"""

from __future__ import annotations

from contextlib import suppress
from functools import lru_cache

from regretless.numeric.construction.grounding import is_first_order, meaning
from regretless.numeric.construction.solving import Solver
from regretless.numeric.judge.exact import as_term
from regretless.numeric.judge.systems import TooLarge
from regretless.terms import (
    REAL,
    ZERO,
    Term,
    apply,
    conjunction,
    make,
    node,
    num,
    open_binder,
    replace,
)
from regretless.terms.derivatives import derivative
from regretless.terms.logic import COMPARISONS

_FAR = 1024
_LARGEST = 400  # subterms of a quantifier's body


def corners(formula: Term, unknowns: frozenset[Term] | None = None) -> list[Term]:
    """Equations that hold at kinks, poles, edges of domains, ties and extrema."""
    equations = []
    for term in meaning(formula):
        if term.op in ("abs", "log", "sqrt", "div", "xlogy", "pow"):
            equations.append(node("eq", term.args[0 if term.op == "pow" else -1], ZERO))
        elif term.op in ("max", "min", *COMPARISONS):
            equations.append(node("eq", *term.args))
        if (
            term.op in COMPARISONS
            and not term.depth
            and len(cells := term.free if unknowns is None else term.free & unknowns) < 4
        ):
            for cell in sorted(cells, key=lambda cell: cell.key):
                with suppress(ArithmeticError):
                    equations.append(node("eq", derivative(node("sub", *term.args), cell), ZERO))
    return [equation for equation in dict.fromkeys(equations) if equation.free and not equation.depth]


@lru_cache(maxsize=1 << 8)
def without_quantifiers(formula: Term) -> Term:
    """An unrolled formula, with each quantifier over the reals replaced by a few instances. Raises ArithmeticError."""
    if is_first_order(formula):
        return formula
    if formula.op == "path":
        return _same_slopes(*formula.args)
    if formula.op not in ("forall", "exists"):
        return make(formula.op, tuple(map(without_quantifiers, formula.args)), formula.data)
    variable, body = open_binder(formula.args[0], formula)
    if variable.sort != REAL or len(meaning(body := without_quantifiers(body))) > _LARGEST:
        raise TooLarge("a quantifier has too many instances")
    instances = [replace(body, {variable: value}) for value in _critical_values(body, variable)]
    if formula.op == "forall":
        return conjunction(instances)
    return node("not", conjunction(node("not", instance) for instance in instances))


def _critical_values(body: Term, variable: Term) -> list[Term]:
    """Where a guard ends or a gap is least, one value between, and far away. Roots that may not exist are left out."""
    values = []
    for equation in corners(body, frozenset([variable])):
        gap = node("sub", *equation.args)
        if variable in gap.free and (root := Solver().root(gap, variable)) is not None:
            root = as_term(root)
            divisors = (part.args[1] for part in meaning(root) if part.op == "div")
            if not any(part.op == "sqrt" for part in meaning(root)) and not any(part.free for part in divisors):
                values.append(root)
    values = list(dict.fromkeys(values))[:4]
    middle = [node("div", node("add", *values[:2]), num(2))] if len(values) > 1 else [num(_FAR), num(-_FAR)]
    return [*values, *middle]


def _same_slopes(curve: Term, slope: Term, start: Term, end: Term) -> Term:
    time, value = open_binder(curve, slope, start, end)
    same = node("eq", derivative(value, time), apply(slope, time))
    instances = (replace(same, {time: at}) for at in (start, node("div", node("add", start, end), num(2))))
    return node("or", node("ge", start, end), conjunction(instances))
