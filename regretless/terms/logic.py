"""Small builders for formulas, and the kinds of their operators."""

from __future__ import annotations

from collections.abc import Iterable

from regretless.terms.binding import lam
from regretless.terms.term import FALSE, ONE, TRUE, ZERO, Term, node

INEQUALITIES = ("le", "lt", "ge", "gt")
COMPARISONS = (*INEQUALITIES, "eq", "ne")
OVER_A_RANGE = ("sum", "prod", "bigmax", "bigmin", "all", "any")


def conjunction(parts: Iterable[Term]) -> Term:
    """The `and` of the parts, without repeats and without `true`."""
    result = TRUE
    for part in reversed(dict.fromkeys(part for part in parts if part is not TRUE)):
        result = part if result is TRUE else node("and", part, result)
    return result


def conjuncts(formula: Term) -> list[Term]:
    parts = []
    while formula.op == "and":
        parts += conjuncts(formula.args[0])
        formula = formula.args[1]
    return parts if formula is TRUE else [*parts, formula]


def implies(premise: Term, conclusion: Term) -> Term:
    if premise is TRUE or conclusion is TRUE:
        return conclusion
    return TRUE if premise is FALSE else node("implies", premise, conclusion)


def forall(variable: Term, body: Term) -> Term:
    return body if body is TRUE else node("forall", lam(variable, body))


def within(index: Term, low: Term, high: Term) -> Term:
    """low <= index < high."""
    return node("and", node("le", low, index), node("lt", index, high))


def indicator(condition: Term) -> Term:
    return node("ite", condition, ONE, ZERO)
