"""Eliminate an atom by an equation that is linear in it. With d * inv(d) == 1 this clears a denominator.

From a*x + b == 0 with a of known sign, each other fact is multiplied by a power of a and divided by the equation. The
remainder has no x, and says the same.
"""

from __future__ import annotations

from collections.abc import Iterator

from regretless.kernel import Poly
from regretless.tactics.algebra.facts import Fact, Part, follows, multiple, square
from regretless.tactics.algebra.polynomials import coefficients, pseudo_divide
from regretless.tactics.algebra.problem import Problem
from regretless.tactics.algebra.signs import Sign
from regretless.terms import Term


def substitute(problem: Problem, spare: Fact | None = None) -> bool:
    """Use up one equation, the cheapest. Says whether there was one."""
    for _, equation, atom, others in sorted(_choices(problem, spare), key=lambda choice: choice[0]):
        problem.signs.forget_unused()
        rest, slope = coefficients(equation.poly, atom)
        sign = problem.signs.of(slope)
        if sign and sign.fact.strict:
            new = [reduce(problem, fact, equation, atom, sign) for fact in others]
        elif rest.is_constant() and rest.terms:
            x = Poly.product(atom)
            parts = [Part(rest.constant**2), multiple(slope * x - rest, equation)]
            nonzero = follows(slope * slope, "lt", parts, [square(x)])
            scaled = follows(equation.poly * slope, "eq", [multiple(slope, equation)])
            new = [nonzero, *(reduce(problem, fact, scaled, atom, Sign(1, nonzero)) for fact in others)]
        else:
            continue
        problem.replace([equation, *others], new)
        return True
    return False


def _choices(problem: Problem, spare: Fact | None) -> Iterator[tuple[tuple[int, ...], Fact, Term, list[Fact]]]:
    equations = [fact for fact in problem.facts if fact.is_equation and fact is not spare]
    occurrences = problem.occurrences() if equations else {}
    for equation in equations:
        size = len(equation.poly.terms)
        problem.budget.spend(3 * size)
        for atom in (atom for atom, power in equation.degrees.items() if power == 1):
            others = [fact for fact in occurrences[atom] if fact is not equation]
            cofactor = sum(2 * len(monomial) - 1 for monomial in equation.poly.terms if atom in monomial)
            growth = sum(min(size - 1, 9) ** fact.degrees[atom] for fact in others)
            yield (size > 2, atom.op != "inv", cofactor > 1, size, cofactor * growth), equation, atom, others


def remainder(problem: Problem, fact: Fact, divisor: Poly, atom: Term, lead: Sign) -> tuple[Part, Poly, Poly]:
    """A positive multiple of the fact, and its quotient and remainder. `lead` is the divisor's leading sign."""
    problem.budget.spend(20 + 3 * len(fact.poly.terms))
    if lead.fact.poly.is_constant():
        scale = lead.sign / lead.fact.poly.constant
        _, quotient, rest = pseudo_divide(fact.poly, divisor.scale(scale), atom, problem.budget)
        return Part(1, (fact,)), quotient.scale(scale), rest
    count, quotient, rest = pseudo_divide(fact.poly, divisor.scale(lead.sign), atom, problem.budget)
    return Part(1, (fact, *[lead.fact] * count)), quotient.scale(lead.sign), rest


def reduce(problem: Problem, fact: Fact, equation: Fact, atom: Term, lead: Sign) -> Fact:
    """The fact, with its degree in the atom brought below the equation's."""
    scaled, quotient, rest = remainder(problem, fact, equation.poly, atom, lead)
    return follows(rest, fact.relation, [scaled, multiple(-quotient, equation)])
