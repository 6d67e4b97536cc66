"""Use an equation `a quadratic form == a number` to make the other facts homogeneous. It then says nothing more."""

from __future__ import annotations

from regretless.kernel import UNIT, Monomial, Poly
from regretless.tactics.algebra.facts import Fact, Part, follows, total
from regretless.tactics.algebra.problem import Problem


def scale_fixing(problem: Problem) -> Fact | None:
    """Such an equation, in three variables or more."""
    for fact in problem.facts:
        plain = fact.is_equation and len(fact.degrees) > 2 and all(atom.op == "var" for atom in fact.degrees)
        if plain and set(map(len, fact.poly.terms)) == {0, 2}:
            return fact
    return None


def homogenise(problem: Problem, equation: Fact, questions: list[Poly]) -> bool:
    """Says whether that was possible with the signs that are known."""
    others = [fact for fact in problem.facts if fact is not equation and len(set(map(_weight, fact.poly.terms))) > 1]
    even = [_of_one_parity(problem, fact, questions) for fact in others]
    if None in even:
        return False
    new = [_homogeneous(problem, fact, equation) for group in even for fact in group or ()]
    form = UNIT - equation.poly.scale(1 / equation.poly.constant)
    positive = follows(form, "lt", [Part(1), Part(-1 / equation.poly.constant, (equation,))])
    problem.replace([equation, *others], [*new, positive])
    return True


def _weight(monomial: Monomial) -> int:
    """Its degree, not counting constants such as sqrt(3)."""
    return sum(bool(atom.free) for atom in monomial)


def _of_one_parity(problem: Problem, fact: Fact, questions: list[Poly]) -> list[Fact] | None:
    """Where terms of even and of odd degree are both present, compare the squares of the two parts."""
    parts = [Poly(term for term in fact.poly.terms.items() if _weight(term[0]) % 2 == parity) for parity in (0, 1)]
    if not all(part.terms for part in parts):
        return [fact]
    if fact.is_equation:
        return None
    problem.budget.spend(len(fact.poly.terms) ** 2)
    signs = [problem.signs.of(part) for part in parts]
    for sign in signs:
        if sign and sign.sign < 0:
            other = total([Part(1, (fact,)), Part(1, (sign.fact,))])
            return [other, total([Part(1, (fact, fact)), Part(2, (fact, sign.fact))])]
    if all(signs):
        return []
    questions.append(
        min((part for part, sign in zip(parts, signs, strict=True) if not sign), key=lambda p: len(p.terms))
    )
    return None


def _homogeneous(problem: Problem, fact: Fact, equation: Fact) -> Fact:
    """Multiply each term by the power of form / number that brings it to the top degree."""
    scale = -1 / equation.poly.constant
    one = UNIT + equation.poly.scale(scale)
    weights = list(map(_weight, fact.poly.terms))
    poly = multiplier = Poly()
    for weight in range(min(weights), max(weights) + 1, 2):
        problem.budget.spend(len(poly.terms) * len(one.terms))
        multiplier += poly
        poly = poly * one + Poly(term for term in fact.poly.terms.items() if _weight(term[0]) == weight)
    return follows(poly, fact.relation, [Part(1, (fact,)), Part(multiplier.scale(scale), (equation,))])
