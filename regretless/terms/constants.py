"""Absolute constants: "there is a C > 0, which depends on no variable, such that ...". Trusted.

Such a statement is proved by proving it at one value of each constant. It is refuted by a point that depends on the
constants, and breaks it whatever they are. Both are ordinary statements, which are made here.
"""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from regretless.terms.binding import substitute
from regretless.terms.logic import conjunction
from regretless.terms.sorts import INT
from regretless.terms.statement import Statement, Variable
from regretless.terms.term import ZERO, Term, node, num, var

FAR = var("m′", INT)  # no user can write this name


def is_positive(constant: Term) -> Term:
    return node("gt", constant, ZERO)


def at_values(statement: Statement, values: Mapping[Term, Fraction], keeping_names: bool = False) -> Statement:
    """With positive values for all its constants: written in, or else assumed."""
    if set(values) != set(statement.constants) or min(values.values()) <= 0:
        raise ValueError("each constant needs a positive value")
    numerals = {constant: num(value) for constant, value in values.items()}
    if keeping_names:
        variables = tuple(replace(variable, is_constant=False) for variable in statement.variables)
        equations = (node("eq", *pair) for pair in numerals.items())
        return replace(statement, variables=variables, hypotheses=(*statement.hypotheses, *equations))
    hypotheses = (each for each in statement.hypotheses if each not in map(is_positive, values))
    return Statement(
        tuple(variable for variable in statement.variables if not variable.is_constant),
        tuple(substitute(each, numerals) for each in hypotheses),
        substitute(statement.conclusion, numerals),
        tuple(substitute(each, numerals) for each in statement.presumes),
    )


class Escape(NamedTuple):
    """A point that depends on an integer `FAR`, which is at least `bound`, a formula in the constants."""

    point: Mapping[Term, Term]
    bound: Term
    is_undefined: bool = False  # what it shows of the conclusion, if not that it is false

    def statement(self, original: Statement) -> Statement:
        """That it breaks the original for all positive values of the constants."""
        constants, at = original.constants, original.definedness
        others = {variable.term for variable in original.variables} - set(constants)
        if (
            set(self.point) != others
            or not self.bound.free <= set(constants)
            or original.is_random
            or original.presumes
        ):
            raise ValueError("an escape gives each variable a value, from a bound in the constants alone")
        conclusion = original.conclusion
        fails = node("not", at.defined(conclusion)) if self.is_undefined else at.holds(node("not", conclusion))
        there = substitute(conjunction([*map(at.holds, original.conditions), fails]), self.point)
        far_enough = node("implies", node("ge", FAR, self.bound), there)  # it asks that the bound be defined
        return Statement(tuple(map(Variable, (*constants, FAR))), tuple(map(is_positive, constants)), far_enough)

    def values(self) -> dict[str, str]:
        """The nearest such point, in the constants."""
        first = {FAR: node("ceil", self.bound)}
        return {variable.data[0]: repr(substitute(value, first)) for variable, value in self.point.items()}
