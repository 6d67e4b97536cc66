"""SymPy: simplification and `ask` under the hypotheses, and solving where there is one variable.

It is not asked to show that anything is defined.
"""

from __future__ import annotations

import sympy

from regretless.terms import Statement
from regretless.terms.interchange import to_sympy

_ASSUMPTIONS = {sympy.Gt: "positive", sympy.Ge: "nonnegative"}


def with_sympy(statement: Statement, seconds: float) -> tuple[str, int]:
    hypotheses, conclusion = sympy.And(*map(to_sympy, statement.conditions)), to_sympy(statement.conclusion)
    signed = {}
    for hypothesis in sympy.And.make_args(hypotheses):
        fact = hypothesis.canonical if hypothesis.is_Relational else hypothesis
        if type(fact) in _ASSUMPTIONS and fact.lhs.is_Symbol and fact.rhs.is_nonnegative:
            sign = "positive" if fact.rhs.is_positive else _ASSUMPTIONS[type(fact)]
            signed[fact.lhs] = sympy.Symbol(fact.lhs.name, integer=fact.lhs.is_integer, **{sign: True})
    if sympy.simplify(conclusion.subs(signed).doit()) == sympy.true:
        return "proved", 0
    if len(symbols := hypotheses.free_symbols | conclusion.free_symbols) == 1:
        failing = sympy.And(hypotheses, sympy.Not(conclusion)).as_set()
        if failing.is_empty:
            return "proved", 0
        if failing.is_empty is False and not symbols.pop().is_integer:
            return "refuted", 0
    return ("proved" if sympy.ask(conclusion, hypotheses) else "unknown"), 0
