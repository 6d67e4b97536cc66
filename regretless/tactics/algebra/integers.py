"""A goal about integers may hold only because nothing lies between 0 and 1, or between a root's two neighbours.

The other methods work over the reals, where n*(n - 1) >= 0 is false. A split at the right integer makes it true of the
reals in both cases.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from flint import fmpq_poly

from regretless.kernel import Poly, Theorem
from regretless.tactics.algebra.facts import Fact, cases, given
from regretless.tactics.algebra.polynomials import coefficients, degree
from regretless.terms import Term

MOST_CUTS = 3


def by_integer_cuts(facts: list[Fact], refute: Callable[[list[Fact]], Theorem | None]) -> Theorem | None:
    """Split into n <= k and n >= k + 1 at the likely places, using the facts that are about integers only."""
    goal, facts = facts[0], [fact for fact in facts if fact.poly.has_integer_atoms()]
    curved = [fact for fact in facts if degree(fact.poly) > 1]
    if not curved or goal not in facts:
        return None
    cuts = [Poly.product(atom) - Poly.number(k) for atom, k in dict.fromkeys(cut for f in curved for cut in _cuts(f))]

    def branch(known: list[Fact], cuts: list[Poly]) -> Theorem | None:
        def further(fact: Fact) -> Theorem | None:
            more = [*known, given(fact.theorem)]
            return refute(more) or (branch(more, cuts[1:]) if cuts[1:] else None)

        return cases(cuts[0], further, further)

    return branch([given(fact.theorem, fact.focal) for fact in facts], cuts[:MOST_CUTS])


def _cuts(fact: Fact) -> list[tuple[Term, int]]:
    if len(fact.degrees) > 1:
        return [(atom, 0) for monomial in fact.poly.terms if len(monomial) > 1 for atom in monomial]
    (atom,) = fact.degrees
    roots: list[Any] = fmpq_poly([part.constant for part in coefficients(fact.poly, atom)]).complex_roots()
    return [(atom, int(root.real.mid().floor().unique_fmpz() or 0)) for root, _ in roots if root.imag == 0] or [
        (atom, 0)
    ]
