"""Polynomials as formulas: functions of them, substitution and derivatives. They guide a search and prove nothing."""

from __future__ import annotations

from functools import lru_cache

from regretless.kernel import UNIT, Poly, polynomial
from regretless.terms import Fn, Term, node, replace

OVER_RANGE = ("sum", "prod", "bigmax")


@lru_cache(maxsize=1 << 14)
def unknowns(term: Term) -> tuple[Term, ...]:
    """The variables, entries, sums and the like that scalar reasoning must take as they are."""
    if term.op in ("var", "app", "expect", *OVER_RANGE) and not isinstance(term.sort, Fn):
        return (term,)
    return tuple(dict.fromkeys(found for part in term.args for found in unknowns(part)))


def put(poly: Poly, old: Term, new: Poly) -> Poly:
    """The polynomial with a value for an atom, wherever that occurs."""
    return polynomial(replace(poly.term(), {old: new.term()}))


def call(op: str, *arguments: Poly) -> Poly:
    return polynomial(node(op, *[argument.term() for argument in arguments]))


def ratio(top: Poly, bottom: Poly) -> Poly:
    """top / bottom, with every x * (1/x) struck out."""
    terms = []
    for monomial, coefficient in (top * call("inv", bottom)).terms.items():
        factors = list(monomial)
        for factor in monomial:
            if factor.op == "inv" and factor.args[0] in factors:
                factors.remove(factor)
                factors.remove(factor.args[0])
        terms.append((tuple(factors), coefficient))
    return Poly(terms)


def derivative(poly: Poly, x: Term) -> Poly:
    """By the rules of the path axioms, with every other unknown held fixed."""
    return Poly.sum(partial_derivative(poly, atom) * _slope(atom, x) for atom in poly.atoms() if x in unknowns(atom))


def partial_derivative(poly: Poly, atom: Term) -> Poly:
    """The derivative in one atom, with the others held fixed."""
    having = ((m, m.index(atom), value) for m, value in poly.terms.items() if atom in m)
    return Poly((m[:k] + m[k + 1 :], value * m.count(atom)) for m, k, value in having)


@lru_cache(maxsize=1 << 12)
def _slope(atom: Term, x: Term) -> Poly:
    if atom is x or atom.op not in ("exp", "log", "inv", "sqrt", "pow"):
        return UNIT if atom is x else Poly()
    value, inner = Poly.product(atom), polynomial(atom.args[0])
    slope = derivative(inner, x)
    if atom.op == "pow":
        exponent = polynomial(atom.args[1])
        return ratio(value * exponent * slope, inner) + value * call("log", inner) * derivative(exponent, x)
    outer = {"exp": value, "log": call("inv", inner), "inv": -value * value, "sqrt": call("inv", value.scale(2))}
    return outer[atom.op] * slope
