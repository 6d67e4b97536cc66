"""Comparisons between monomials of positive atoms are linear in their logarithms.

So x**2 <= y and y**3 <= z give x**6 <= z by linear programming on the exponents. No logarithm reaches the kernel: the
solution says which powers of the facts to multiply.
"""

from __future__ import annotations

import math
from functools import reduce

from flint import fmpq, fmpz

from regretless.kernel import Monomial, Theorem
from regretless.tactics.algebra.facts import Fact, Part, absurd, both_ways, total
from regretless.tactics.algebra.polynomials import times
from regretless.tactics.algebra.problem import Problem
from regretless.tactics.algebra.simplex import CONSTANT, Row, Tableau

LONGEST_CHAIN = 200

Size = tuple[fmpq, Monomial]  # a positive number times the absolute value of a monomial


def multiply_comparisons(problem: Problem) -> Theorem | None:
    """Multiply powers of comparisons together so that both sides become multiples of one monomial."""
    comparisons = [found for fact in problem.facts for side in both_ways(fact) for found in _comparisons(problem, side)]
    tableau = Tableau()
    for index, (fact, large, small) in enumerate(comparisons):
        tableau.add(index, _logarithm(large, small), fact.relation)
    weights = tableau.conflict(problem.budget.left)
    problem.budget.spend(tableau.work + 20 * len(comparisons))
    if (
        weights is None
        or sum(weights.values()) * (scale := math.lcm(*(int(w.q) for w in weights.values()))) > LONGEST_CHAIN
    ):
        return None
    chain = [comparisons[index] for index, weight in weights.items() for _ in range(int(weight * scale))]

    def product(k: int, skip: int, facts: list[Fact]) -> Part:
        """The larger sides before place k, and the smaller ones from `skip` places later."""
        sides = [large for _, large, _ in chain[:k]] + [small for _, _, small in chain[k + skip :]]
        known = problem.signs.of_monomial(reduce(times, (monomial for _, monomial in sides), ()))
        return Part(math.prod(value for value, _ in sides), [*facts, *(known[1].facts if known else ())])

    larger, smaller = product(len(chain), 0, []), product(0, 0, [])
    gap = fmpq(smaller.weight) - larger.weight
    if gap < 0 or (gap == 0 and not any(fact.strict for fact, _, _ in chain)):
        return None
    return absurd([*(product(k, 1, [fact]) for k, (fact, _, _) in enumerate(chain)), larger._replace(weight=gap)])


def _comparisons(problem: Problem, fact: Fact) -> list[tuple[Fact, Size, Size]]:
    """If a fact has one positive term, that term exceeds each of the others."""
    above: list[tuple[Size, Part]] = []
    below: list[tuple[Size, Part]] = []
    for monomial, value in fact.poly.terms.items():
        known = problem.signs.of_monomial(monomial)
        if known is None or not known[1].strict:
            return []
        above_or_below = above if known[0] * value > 0 else below
        above_or_below.append(((abs(value), monomial), known[1]._replace(weight=abs(value))))
    if len(above) != 1 or len(below) > 6:
        return []
    return [
        (total([Part(1, (fact,)), *(part for other, part in below if other is not size)]), above[0][0], size)
        for size, _ in below
    ]


def _logarithm(large: Size, small: Size) -> Row:
    """Logarithms of numbers are rounded factor by factor, so that equal products stay equal."""
    ratio = large[0] / small[0]
    row: dict[Monomial, fmpq] = {
        (atom,): fmpq(large[1].count(atom) - small[1].count(atom)) for atom in large[1] + small[1]
    }
    return {key: value for key, value in {**row, CONSTANT: _rounded(ratio.p) - _rounded(ratio.q)}.items() if value}


def _rounded(number: fmpz) -> fmpq:
    return fmpq(sum(power * round(math.log(int(base)) * 2**40) for base, power in number.factor_smooth(10)), 2**40)
