"""Factorials, binomials, and the functions that are defined by a series or an integral.

To the kernel sin, cos, erf and gamma are described operators: each equals its series or its integral, and no axiom
speaks of it.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from fractions import Fraction

from regretless.terms.definitions import definition, provided, word
from regretless.terms.expr import Expr, function
from regretless.terms.logic import conjunction
from regretless.terms.lowering import lower
from regretless.terms.operators import real_function
from regretless.terms.registry import Described, register
from regretless.terms.sorts import INT
from regretless.terms.term import ONE, TRUE, ZERO, Term, node, num
from regretless.terms.vocabulary import exp, floor, operator_word, pi, product, sqrt
from regretless.terms.words.analysis import integral, series

__all__ = ["comb", "cos", "erf", "erfc", "factorial", "gamma", "sin"]

_LARGEST = 1_500  # factorial that is written out in digits


def _is_natural(x: Term) -> Term:
    return conjunction([node("le", ZERO, x), TRUE if x.sort == INT else node("eq", node("floor", x), x)])


def _factorial(x: Fraction) -> int | None:
    return math.factorial(int(x)) if x.denominator == 1 and 0 <= x <= _LARGEST else None


def _product_up_to(x: Term) -> Term:
    return node("prod", ZERO, node("floor", x), lower(function(lambda i: i + 1, INT).term))


def _equal_to(formula: Callable[[Expr], Expr]) -> Described:
    return Described(lambda x, value: node("eq", value, formula(Expr(x)).term))


def _alternating(x: Expr, first: int) -> Expr:
    return series(lambda k: (-1) ** k * x ** (2 * k + first) / factorial(2 * k + first))


register(
    real_function("factorial", _product_up_to, _factorial, _is_natural, ball="fac"),
    real_function("sin", _equal_to(lambda x: _alternating(x, 1)), lambda x: None if x else 0),
    real_function("cos", _equal_to(lambda x: _alternating(x, 0)), lambda x: None if x else 1),
    real_function(
        "erf", _equal_to(lambda x: 2 / sqrt(pi) * integral(lambda t: exp(-(t**2)), 0, x)), lambda x: None if x else 0
    ),
    real_function("erfc", lambda x: node("add", ONE, node("mul", num(-1), node("erf", x))), lambda x: None if x else 1),
    real_function(
        "gamma",
        _equal_to(lambda x: integral(lambda t: t ** (x - 1) * exp(-t), 0, math.inf)),
        lambda x: _factorial(x - 1),
        lambda x: node("lt", ZERO, x),
    ),
)
factorial, sin, cos, erf, erfc, gamma = map(operator_word, ("factorial", "sin", "cos", "erf", "erfc", "gamma"))


@word
@definition(". .", "C({0}, {1})", "the binomial coefficient of integers ≥ 0, which is 0 if k > n")
def comb(n: Expr, k: Expr) -> Expr:
    ways = product(k if k.term.sort == INT else floor(k), lambda j: (n - j) / (j + 1))
    return provided(ways, conjunction(_is_natural(each.term) for each in (n, k)))
