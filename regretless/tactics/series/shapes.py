"""Reading normal terms: their unknowns, their ranges, and the sums in them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from flint import fmpq

from regretless.kernel import Poly, normal, polynomial
from regretless.tactics.core.derived import side
from regretless.tactics.theories.sums import Range
from regretless.terms import INT, ONE, ZERO, Fn, Term, apply, conjuncts, lam, make, node, replace, shift, subterms

T = TypeVar("T")
OVER_RANGE = ("sum", "prod", "bigmax")


def distinct(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))


@lru_cache(maxsize=1 << 14)
def unknowns(term: Term) -> tuple[Term, ...]:
    """The variables, entries, sums and the like that scalar reasoning must take as they are."""
    if term.op in ("var", "app", "expect", *OVER_RANGE) and not isinstance(term.sort, Fn):
        return (term,)
    return tuple(distinct(found for part in term.args for found in unknowns(part)))


def has_sums(term: Term) -> bool:
    return any(unknown.op in OVER_RANGE for unknown in unknowns(term))


@lru_cache(maxsize=1 << 14)
def is_quantifier_free(formula: Term) -> bool:
    if formula.op in ("and", "implies", "not"):
        return all(map(is_quantifier_free, formula.args))
    return side(formula) is not None or formula.op in ("true", "false")


def ranges(*terms: Term) -> list[Range]:
    """The ranges with fixed ends, at any depth."""
    wholes = (part for part in subterms(*terms) if part.op in OVER_RANGE)
    return distinct(Range(part.args[:2]) for part in wholes if not (part.args[0].depth or part.args[1].depth))


def quantified_range(formula: Term) -> tuple[Term, Term] | None:
    """The low and high of `forall i: low <= i < high implies ...`."""
    function = formula.args[0]
    body, index = function.args[0], make("bound", (), (0, INT))
    ends: dict[int, Term] = {}
    for guard in conjuncts(body.args[0]) if function.sort[0] == INT and body.op == "implies" else ():
        poly = polynomial(guard.args[1]) if guard.op == "le" else Poly()
        if (slope := poly.terms.get((index,))) in (1, -1):
            end = (Poly.product(index) - poly.scale(slope) + Poly.number(int(slope == -1))).term()
            if index.data not in end.loose and end.sort == INT:
                ends.setdefault(int(slope.p), normal(shift(end, -1)))
    return (ends[1], ends[-1]) if len(ends) == 2 else None


def entry(whole: Term, index: Term) -> Poly:
    """One term of a sum, a product or a maximum."""
    return polynomial(apply(whole.args[-1], index))


def summed(over: Range, index: Term, body: Poly) -> Poly:
    return polynomial(over.over(lam(index, body.term())))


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


def monomials(poly: Poly) -> list[Poly]:
    return [Poly([item]) for item in polynomial(poly.term()).terms.items()]


def split_by(poly: Poly, index: Term) -> tuple[Poly, Poly]:
    """A monomial as the product of what is free of the index and what is not."""
    ((monomial, coefficient),) = poly.terms.items()
    moving = Poly.product(*[atom for atom in monomial if index in atom.free])
    return Poly([(tuple(atom for atom in monomial if index not in atom.free), coefficient)]), moving


def derivative(poly: Poly, x: Term) -> Poly:
    """By the usual rules, with every other unknown held fixed. It guides the search and proves nothing."""
    return Poly.sum(
        Poly([(monomial[:k] + monomial[k + 1 :], coefficient)]) * _slope(atom, x)
        for monomial, coefficient in poly.terms.items()
        for k, atom in enumerate(monomial)
        if x in unknowns(atom)
    )


def _slope(atom: Term, x: Term) -> Poly:
    if atom is x or atom.op not in ("exp", "log", "inv", "sqrt", "pow"):
        return polynomial(ONE if atom is x else ZERO)
    value, inner = Poly.product(atom), polynomial(atom.args[0])
    slope = derivative(inner, x)
    if atom.op == "pow":
        exponent = polynomial(atom.args[1])
        return ratio(value * exponent * slope, inner) + value * call("log", inner) * derivative(exponent, x)
    outer = {"exp": value, "log": call("inv", inner), "inv": -value * value, "sqrt": call("inv", value.scale(2))}
    return outer[atom.op] * slope


def moved(poly: Poly, t: Term, by: int | fmpq) -> Poly:
    return put(poly, t, Poly.product(t) + Poly.number(by))
