"""Use a constraint between forms of two degrees to make the other facts homogeneous. It then says nothing more.

Under a + b + c == 1, a term of low degree can be multiplied by a + b + c until all degrees agree. Scale then does not
matter, so the constraint is dropped, and the other methods have one equation less to respect.
"""

from __future__ import annotations

from regretless.kernel import Monomial, Poly
from regretless.tactics.algebra.facts import Fact, Part, follows, multiple, total
from regretless.tactics.algebra.problem import Problem


def scale_fixing(problem: Problem) -> Fact | None:
    """Such a constraint, in three variables or more, when the degrees differ by 2 or 4."""
    for fact in problem.facts:
        if (
            (fact.is_equation or not fact.focal)
            and len(fact.degrees) > 2
            and all(atom.op == "var" for atom in fact.degrees)
        ):
            weights = _weights(fact)
            if len(weights) == 2 < len(fact.poly.terms) and weights[1] - weights[0] in (2, 4):
                return fact
    return None


def homogenise(problem: Problem, constraint: Fact, questions: list[Poly]) -> bool:
    """Says whether that was possible with the signs that are known."""
    low, high = _weights(constraint)
    lower = problem.signs.of(_form(constraint, low))
    others = [fact for fact in problem.facts if fact is not constraint and len(_weights(fact)) > 1]
    if lower is None or not lower.fact.strict:
        return False
    congruent = others
    for gap in range(2, high - low + 1, 2):
        groups = [_squared(problem, fact, gap, questions) for fact in congruent]
        if None in groups:
            return False
        congruent = [fact for group in groups for fact in group or ()]
    higher, new = _form(constraint, high).scale(-lower.sign), []
    if constraint.is_equation or lower.sign < 0:
        new.append(follows(higher, "lt", [Part(1, (lower.fact,)), Part(-lower.sign, (constraint,))]))
    for fact in congruent:
        if len(_weights(fact)) == 1:
            new.append(fact)
            continue
        weights, poly, multiplier, powers = _weights(fact), Poly(), Poly(), list[Fact]()
        for step, weight in enumerate(range(weights[0], weights[-1] + 1, high - low)):
            problem.budget.spend(len(poly.terms) * len(higher.terms))
            powers = [lower.fact] * step
            multiplier = multiplier * lower.fact.poly + poly
            poly = poly * higher + _form(fact, weight) * lower.fact.poly**step
        if constraint.is_equation:
            added = multiple(multiplier.scale(-lower.sign), constraint)
        elif not fact.is_equation and (sign := problem.signs.of(multiplier)) and sign.sign == -lower.sign:
            added = Part(1, (sign.fact, constraint))
        else:
            return False
        new.append(follows(poly, fact.relation, [Part(1, (fact, *powers)), added]))
    problem.replace([constraint, *others], new)
    return True


def _weight(monomial: Monomial) -> int:
    """Its degree, not counting constants such as sqrt(3)."""
    return sum(bool(atom.free) for atom in monomial)


def _weights(fact: Fact) -> list[int]:
    return sorted(set(map(_weight, fact.poly.terms)))


def _form(fact: Fact, weight: int) -> Poly:
    return Poly(term for term in fact.poly.terms.items() if _weight(term[0]) == weight)


def _squared(problem: Problem, fact: Fact, gap: int, questions: list[Poly]) -> list[Fact] | None:
    """Where the degrees fall into two classes modulo the gap, compare the squares of the two parts."""
    weights = _weights(fact)
    part = Poly.sum(_form(fact, weight) for weight in weights if (weight - weights[0]) % gap)
    if not part.terms:
        return [fact]
    if fact.is_equation:
        return None
    parts = sorted((part, fact.poly - part), key=lambda poly: len(poly.terms))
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
