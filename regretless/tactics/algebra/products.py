"""Multiply facts by monomials and by each other, so as to cancel the monomials of the goal.

A monomial of the goal can be cancelled only by a product in which it has the other sign. Those products are made, then
those that cancel their monomials, and so on up to a limit. Linear programming looks for a combination of them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import cache

from regretless.kernel import Monomial, Poly
from regretless.tactics.algebra.facts import Fact, Part, multiple
from regretless.tactics.algebra.polynomials import quotient
from regretless.tactics.algebra.programming import Row, combination
from regretless.tactics.algebra.signs import Signs
from regretless.terms import Term

Recipe = tuple[tuple[int, ...], Monomial]  # facts, by their places, times a monomial


def cancelling_products(facts: Sequence[Fact], signs: Signs, factors: int, limit: int) -> list[Part] | None:
    """A contradiction among about `limit` products, each of a monomial and at most so many facts."""
    index = _Index(facts, signs)
    rows: dict[Recipe, Row] = {
        ((k,), ()): Row(fact.poly, fact.relation, Part(1, (fact,))) for k, fact in enumerate(facts)
    }
    fresh = [row for row, fact in zip(rows.values(), facts, strict=True) if fact.focal] or list(rows.values())
    asked: set[tuple[Monomial, int]] = set()
    reached: set[Recipe] = set()
    for row in fresh:
        for monomial, value in row.poly.terms.items():
            for sign in (1, -1) if row.relation == "eq" else (-1 if value > 0 else 1,):
                if monomial and (monomial, sign) not in asked and len(reached) < limit:
                    asked.add((monomial, sign))
                    for places, rest in index.recipes(monomial, sign, factors):
                        if (recipe := (tuple(sorted(places)), rest)) not in reached:
                            reached.add(recipe)
                            rows[recipe] = rows.get(recipe) or index.row(recipe)
                            fresh.append(rows[recipe])
    return combination(list(rows.values()), signs.budget, floating=limit > 200)


class _Index:
    def __init__(self, facts: Sequence[Fact], signs: Signs) -> None:
        self.facts, self.budget, self.sign_of = facts, signs.budget, cache(signs.of_monomial)
        self.terms: dict[Term, list[tuple[int, Monomial, int]]] = {}  # by the first atom of the monomial
        for place, fact in enumerate(facts):
            if len(fact.poly.terms) > 1 or len(next(iter(fact.poly.terms))) > 1:
                for monomial, value in fact.poly.terms.items():
                    if monomial:
                        self.terms.setdefault(monomial[0], []).append((place, monomial, 1 if value > 0 else -1))

    def recipes(self, monomial: Monomial, sign: int, factors: int, start: int = 0) -> Iterator[Recipe]:
        """Products in which the monomial appears with this sign."""
        known = self.sign_of(monomial)
        if known and known[0] == sign:
            yield (), monomial
        for atom in dict.fromkeys(monomial) if factors else ():
            self.budget.spend(2 + len(self.terms.get(atom, ())) // 2)
            for place, divisor, direction in self.terms.get(atom, ()):
                if place < start or (rest := quotient(monomial, divisor)) is None:
                    continue
                if not self.facts[place].is_equation:
                    for places, last in self.recipes(rest, sign * direction, factors - 1, place):
                        if not places or not self.facts[places[0]].is_equation:
                            yield (place, *places), last
                else:
                    yield (place,), rest

    def row(self, recipe: Recipe) -> Row:
        places, monomial = recipe
        facts = [self.facts[place] for place in places]
        known = None if facts and facts[0].is_equation else self.sign_of(monomial)
        poly = Poly.product(*monomial)
        if known is None:
            part, relation = multiple(poly, facts[0]), "eq"
        else:
            part = Part(1, (*facts, *known[1].facts), known[1].root)
            poly, relation = poly if known[0] > 0 else -poly, "lt" if part.strict else "le"
        for fact in facts:
            self.budget.spend(5 + len(poly.terms) * len(fact.poly.terms))
            poly *= fact.poly
        return Row(poly, relation, part)
