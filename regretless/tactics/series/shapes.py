"""Reading normal terms: their unknowns, their ranges, and the sums in them."""

from __future__ import annotations

from collections.abc import Iterable
from functools import lru_cache
from typing import TypeVar

from flint import fmpq

from regretless.kernel import Poly, polynomial
from regretless.tactics.core.derived import side
from regretless.tactics.symbolic import OVER_RANGE, put, unknowns
from regretless.tactics.theories.sums import Range
from regretless.terms import Term, apply, lam, subterms

T = TypeVar("T")


def distinct(items: Iterable[T]) -> list[T]:
    return list(dict.fromkeys(items))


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


def entry(whole: Term, index: Term) -> Poly:
    """One term of a sum, a product or a maximum."""
    return polynomial(apply(whole.args[-1], index))


def summed(over: Range, index: Term, body: Poly) -> Poly:
    return polynomial(over.over(lam(index, body.term())))


def monomials(poly: Poly) -> list[Poly]:
    return [Poly([item]) for item in polynomial(poly.term()).terms.items()]


def split_by(poly: Poly, index: Term) -> tuple[Poly, Poly]:
    """A monomial as the product of what is free of the index and what is not."""
    ((monomial, coefficient),) = poly.terms.items()
    moving = Poly.product(*[atom for atom in monomial if index in atom.free])
    return Poly([(tuple(atom for atom in monomial if index not in atom.free), coefficient)]), moving


def moved(poly: Poly, t: Term, by: int | fmpq) -> Poly:
    return put(poly, t, Poly.product(t) + Poly.number(by))
