"""Words about numbers and conditions."""

from __future__ import annotations

from regretless.terms.definitions import definition, word
from regretless.terms.expr import Expr, entrywise
from regretless.terms.vocabulary import floor, log, where

__all__ = ["iff", "log2", "sign"]


@word
@definition(".", "log₂({0})", "the logarithm to base 2")
def log2(x: Expr) -> Expr:
    return log(x) / log(2)


@word
@definition(".", "sign({0})", "1, 0 or -1, as the number is positive, zero or negative")
def sign(x: Expr) -> Expr:
    return where(x > 0, 1, where(x < 0, -1, 0))


@word
@definition(". .", "⌊{0}/{1}⌋", "the quotient, rounded down", "{0} // {1}")
def floor_divide(a: Expr, b: Expr) -> Expr:
    return floor(a / b)


@word
@definition(". .", "{0} mod {1}", "the remainder, which has the sign of the divisor", "{0} % {1}")
def remainder(a: Expr, b: Expr) -> Expr:
    return a - b * floor(a / b)


@word
@definition("? ?", "{0} ⇔ {1}", "both hold, or neither does")
def iff(p: Expr, q: Expr) -> Expr:
    return entrywise("ite", p, q, entrywise("not", q))
