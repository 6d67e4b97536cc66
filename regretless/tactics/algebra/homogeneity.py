"""Use an equation `a form == a number` to make the other facts homogeneous, after which it says nothing more."""

from __future__ import annotations

from regretless.kernel import UNIT, Poly
from regretless.tactics.algebra.facts import Fact, Part, follows, total
from regretless.tactics.algebra.problem import Problem


def homogenise(problem: Problem, questions: list[Poly]) -> bool:
    """Applies when that is the only equation, and is quadratic. Says whether it did."""
    equations = [fact for fact in problem.facts if fact.is_equation and len(fact.degrees) > 1]
    if len(equations) != 1 or set(map(len, equations[0].poly.terms)) != {0, 2}:
        return False
    (equation,) = equations
    others = [fact for fact in problem.facts if fact is not equation and len(set(map(len, fact.poly.terms))) > 1]
    if any(not fact.degrees.keys() <= equation.degrees.keys() for fact in others):
        return False
    even = [_of_one_parity(problem, fact, questions) for fact in others]
    if None in even:
        return False
    new = [_homogeneous(problem, fact, equation) for group in even for fact in group or ()]
    form = UNIT - equation.poly.scale(1 / equation.poly.constant)
    positive = follows(form, "lt", [Part(1), Part(-1 / equation.poly.constant, (equation,))])
    problem.replace([equation, *others], [*new, positive])
    return True


def _of_one_parity(problem: Problem, fact: Fact, questions: list[Poly]) -> list[Fact] | None:
    """Where terms of even and of odd degree are both present, compare the squares of the two parts."""
    parts = [Poly(term for term in fact.poly.terms.items() if len(term[0]) % 2 == parity) for parity in (0, 1)]
    if not all(part.terms for part in parts):
        return [fact]
    problem.budget.spend(len(fact.poly.terms) ** 2)
    signs = [problem.signs.of(part) for part in parts]
    for sign in signs:
        if sign and sign.sign < 0:
            other = total([Part(1, (fact,)), Part(1, (sign.fact,))])
            return [other, total([Part(1, (fact, fact)), Part(2, (fact, sign.fact))])]
    if all(signs):
        return []
    questions.append(parts[signs.index(None)])
    return None


def _homogeneous(problem: Problem, fact: Fact, equation: Fact) -> Fact:
    """Multiply each term by the power of form / number that brings it to the top degree."""
    scale = -1 / equation.poly.constant
    one = UNIT + equation.poly.scale(scale)
    lengths = list(map(len, fact.poly.terms))
    poly = multiplier = Poly()
    for length in range(min(lengths), max(lengths) + 1, 2):
        problem.budget.spend(len(poly.terms) * len(one.terms))
        multiplier += poly
        poly = poly * one + Poly(term for term in fact.poly.terms.items() if len(term[0]) == length)
    return follows(poly, fact.relation, [Part(1, (fact,)), Part(multiplier.scale(scale), (equation,))])
