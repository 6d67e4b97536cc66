"""Positive atoms: order them and their quotients, until a fact fails termwise in the quotients' excess over 1.

This is the multiplicative twin of `cells`. It suits inequalities that are tight where every atom is 1, those under
a constraint such as abc == 1, and those whose terms balance along curves y == x**k, which no linear cut follows.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable
from functools import partial
from itertools import chain, combinations, repeat
from operator import mul, sub

from flint import fmpq_mpoly, fmpq_mpoly_ctx

from regretless.kernel import Poly, Theorem
from regretless.tactics.algebra.facts import Fact, Part, absurd, cases
from regretless.tactics.algebra.problem import Problem
from regretless.tactics.budget import Exhausted

MOST_ATOMS = 4
DEEPEST = 12

Vector = tuple[int, ...]
Plan = Callable[[list[Fact]], Theorem | None]  # given the facts that each quotient is at least 1


def order_quotients(problem: Problem) -> Theorem | None:
    atoms = list(problem.occurrences())
    signs = [sign for atom in atoms if (sign := problem.signs.of_atom(atom)) and sign.fact.strict and sign.sign > 0]
    facts = [fact for fact in problem.facts if len(fact.poly.terms) > 1 and not fact.is_equation]
    if not 2 <= len(atoms) == len(signs) <= MOST_ATOMS or len(facts) > 2 or not facts:
        return None
    search = _Search(problem, [sign.fact for sign in signs], facts)
    return search.orthants([])([])


class _Search:
    """A cone is a basis of quotients (exponent vectors), with the dual basis of rays on which just one exceeds 1."""

    def __init__(self, problem: Problem, positive: list[Fact], facts: list[Fact]) -> None:
        self.budget, self.positive = problem.budget, positive
        self.atoms = [next(iter(fact.degrees)) for fact in positive]
        self.facts = {f: {tuple(map(m.count, self.atoms)): c for m, c in f.poly.terms.items()} for f in facts}
        self.context = fmpq_mpoly_ctx.get(("x", len(positive)), "lex")

    def orthants(self, basis: list[Vector]) -> Plan:
        if len(basis) == len(self.atoms):
            return self.cover(basis, basis, {}, 0)
        sides = [tuple(sign * (k == len(basis)) for k in range(len(self.atoms))) for sign in (1, -1)]
        above, below = (self.orthants([*basis, side]) for side in sides)
        gap = self.excess(sides[0])
        return lambda known: cases(gap, lambda fact: above([*known, fact]), lambda fact: below([*known, fact]))

    def cover(self, basis: list[Vector], rays: list[Vector], above: dict[int, int], depth: int) -> Plan:
        """`above` holds, for this round of sorting, what each quotient was last found to exceed."""
        for fact, terms in self.facts.items():
            powers = {tuple(sum(map(mul, ray, vector)) for ray in rays): value for vector, value in terms.items()}
            least = tuple(map(min, zip(*powers, strict=True)))
            form = self.context.from_dict({tuple(map(sub, p, least)): value for p, value in powers.items()})
            self.budget.spend(20 + 3 * len(terms) + math.prod(int(power) + 1 for power in form.degrees()) // 2)
            form = form.compose(*(x + 1 for x in self.context.gens()))
            if max(form.coeffs()) <= 0 and (fact.strict or form(*[0] * len(basis)) < 0):
                self.budget.spend(2 * len(form))
                return partial(self.close, fact, form, basis, least)
        if depth == DEEPEST:
            raise Exhausted(self.budget)
        siblings = [(i, j) for i, j in combinations(range(len(basis)), 2) if above.get(i) == above.get(j)]
        (i, j), above = (siblings[0], above) if siblings else ((0, 1), {})

        def half(large: int, small: int) -> Callable[[list[Fact], Fact], Theorem | None]:
            quotients, dual = basis.copy(), rays.copy()
            quotients[large] = tuple(map(sub, basis[large], basis[small]))
            dual[small] = tuple(map(sum, zip(rays[large], rays[small], strict=True)))
            plan = self.cover(quotients, dual, {**above, large: small}, depth + 1)
            return lambda known, fact: plan([*known[:large], fact, *known[large + 1 :]])

        first, second, gap = half(i, j), half(j, i), self.excess(tuple(map(sub, basis[i], basis[j])))
        return lambda known: cases(gap, partial(first, known), partial(second, known))

    def monomial(self, powers: list[int]) -> Poly:
        return Poly.product(*(atom for atom, power in zip(self.atoms, powers, strict=True) for _ in range(power)))

    def excess(self, quotient: Vector) -> Poly:
        """Its numerator less its denominator."""
        return self.monomial(list(quotient)) - self.monomial([-power for power in quotient])

    def close(self, fact: Fact, form: fmpq_mpoly, basis: list[Vector], least: Vector, known: list[Fact]) -> Theorem:
        """Each excess over 1 is a known fact over a monomial; one more monomial clears all the denominators."""
        columns = list(zip(*basis, strict=True))
        parts, monomials = [Part(1, [fact])], [[-sum(map(mul, least, column)) for column in columns]]
        for counts, value in form.terms():
            powers = list(map(int, counts))
            parts.append(Part(-value, _repeated(known, powers)))
            monomials.append([sum(n * p for n, p in zip(powers, column, strict=True) if p < 0) for column in columns])
        lowest = list(map(min, zip(*monomials, strict=True)))
        return absurd(
            Part(part.weight, _repeated(self.positive, map(sub, monomial, lowest)) + list(part.facts))
            for part, monomial in zip(parts, monomials, strict=True)
        )


def _repeated(facts: list[Fact], powers: Iterable[int]) -> list[Fact]:
    return list(chain(*map(repeat, facts, powers)))
