"""The derivative of a term, written or normal, to guide a search. Nothing is concluded from it.

A real function's slope comes from its record. The result is tidied only by dropping zeros and ones and by working out
numerals, so it keeps the shape that the rules of calculus give it.

>>> from regretless.terms import var
>>> x = var("x")
>>> derivative(node("mul", x, node("exp", x)), x)
exp(x) + x*exp(x)
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, reduce

from regretless.terms.binding import apply, lam, open_binder
from regretless.terms.functions import FUNCTIONS
from regretless.terms.term import ONE, ZERO, Term, node, num, subterms


class NotSmooth(ArithmeticError):
    """The variable is under an operator that has no rule here."""


def derivative(term: Term, x: Term) -> Term:
    """`x` is a variable, or any subterm that is to be taken for one."""

    @cache
    def slope(part: Term) -> Term:
        if part is x or not x.free <= part.free or (x.op != "var" and x not in subterms(part)):
            return ONE if part is x else ZERO
        return _rule(part, slope, x)

    return slope(term)


def _rule(term: Term, slope: Callable[[Term], Term], x: Term) -> Term:
    match term.op, term.args:
        case (("notation" | "provided"), (meaning, *_)):
            return slope(meaning)
        case "app", (vector, index) if vector.op == "vec":
            return slope(apply(vector.args[1], index))
        case "sum", (low, high, body):
            index, summand = open_binder(body, x)
            return node("sum", low, high, lam(index, slope(summand)))
        case "add", summands:
            return _sum(*map(slope, summands))
        case "neg", (u,):
            return _difference(ZERO, slope(u))
        case "sub", (u, v):
            return _difference(slope(u), slope(v))
        case "mul", factors:
            return _sum(*(_product(*factors[:k], slope(u), *factors[k + 1 :]) for k, u in enumerate(factors)))
        case "inv", (u,):
            return _difference(ZERO, _product(slope(u), term, term))
        case "div", (u, v) if slope(v) is ZERO:
            return _quotient(slope(u), v)
        case "div", (u, v):
            return _quotient(_difference(_product(slope(u), v), _product(u, slope(v))), _product(v, v))
        case "xlogy", (u, v):
            return _sum(_product(slope(u), node("log", v)), slope(v) if u is v else _quotient(_product(u, slope(v)), v))
        case "pow", (u, v):
            lesser = _difference(v, ONE)
            power = ONE if lesser is ZERO else u if lesser is ONE else node("pow", u, lesser)
            return _sum(_product(v, slope(u), power), _product(node("log", u), slope(v), term))
        case op, (u,) if op in FUNCTIONS and (slope_at := FUNCTIONS[op].slope):
            outer = slope_at(u)
            return _quotient(slope(u), outer.args[0]) if outer.op == "inv" else _product(slope(u), outer)
    raise NotSmooth(f"{term.op} is not smooth")


def _sum(*terms: Term) -> Term:
    constant = sum(term.data for term in terms if term.op == "num")
    summands = [term for term in terms if term.op != "num"] + [num(constant)] * bool(constant)
    return reduce(lambda u, v: node("add", u, v), summands) if summands else ZERO


def _product(*terms: Term) -> Term:
    constant = math.prod(term.data for term in terms if term.op == "num")
    factors = [num(constant)] * (constant != 1) + [term for term in terms if term.op != "num"]
    return ZERO if not constant else reduce(lambda u, v: node("mul", u, v), factors) if factors else ONE


def _difference(u: Term, v: Term) -> Term:
    if u.op == v.op == "num":
        return num(u.data - v.data)
    return u if v is ZERO else node("neg", v) if u is ZERO else node("sub", u, v)


def _quotient(u: Term, v: Term) -> Term:
    if u.op == v.op == "num" and v is not ZERO:
        return num(u.data / v.data)
    return u if u is ZERO or v is ONE else node("div", u, v)
