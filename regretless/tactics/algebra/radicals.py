"""Eliminate an atom of known sign that an equation a * s**2 == q defines, by isolating it and squaring.

To the algebra, sqrt(q) is an atom s with s >= 0 and s**2 == q. A fact 0 <= a + b*s becomes a comparison of a**2 with
b**2*q, once the signs of a and b are known.
"""

from __future__ import annotations

from collections.abc import Iterator

from regretless.kernel import Poly
from regretless.tactics.algebra.equations import reduce
from regretless.tactics.algebra.facts import Fact, Part, follows, multiple, total
from regretless.tactics.algebra.polynomials import coefficients
from regretless.tactics.algebra.problem import Problem
from regretless.tactics.algebra.signs import Sign
from regretless.terms import Term


def radicals(problem: Problem) -> Iterator[tuple[Fact, Term, Sign]]:
    """Each defining equation, its radical, and the sign of a. One radical an equation, outer ones first."""
    found = []
    for equation in problem.facts:
        atoms = [atom for atom, power in equation.degrees.items() if power == 2] if equation.is_equation else []
        for atom in sorted(atoms, key=lambda atom: (atom.op != "sqrt", -_height(atom))):
            _, middle, lead = coefficients(equation.poly, atom)
            if not middle.terms and (sign := problem.signs.of(lead)) and sign.fact.strict:
                found.append((equation, atom, sign))
                break
    return iter(sorted(found, key=lambda item: -_height(item[1])))


def _height(term: Term) -> int:
    return (term.op == "sqrt") + max(map(_height, term.args), default=0)


def lower_powers(problem: Problem) -> bool:
    """Rewrite squares of a radical. Says whether there were any."""
    for equation, atom, lead in radicals(problem):
        high = [fact for fact in problem.facts if not fact.is_equation and fact.degrees.get(atom, 0) > 1]
        if high and not any(atom in other.degrees for other, *_ in radicals(problem) if other is not equation):
            problem.replace(high, [reduce(problem, fact, equation, atom, lead) for fact in high])
            return True
    return False


def drop_even_radical(problem: Problem) -> bool:
    """Remove a square root of which only the square is used. Says whether there was one."""
    roots = [(f, atom) for f in problem.facts if f.is_equation for atom, k in f.degrees.items() if k == 2]
    for equation, atom in roots:
        facts = [fact for fact in problem.facts if atom in fact.degrees]
        odd = [fact for fact in facts if any(monomial.count(atom) % 2 for monomial in fact.poly.terms)]
        if (
            atom.op == "sqrt"
            and len(odd) == 1 == len(odd[0].poly.terms) == len(odd[0].degrees)
            and not odd[0].is_equation
        ):
            lead = problem.signs.of(coefficients(equation.poly, atom)[2])
            if lead and lead.fact.strict:
                even = [fact for fact in facts if fact not in (equation, *odd)] + [total([Part(1, 2 * odd)])]
                problem.replace(facts, [reduce(problem, fact, equation, atom, lead) for fact in even])
                return True
    return False


def square_out(problem: Problem, questions: list[Poly]) -> bool:
    """Remove one radical. Says whether that was possible with the signs that are known."""
    for equation, atom, lead in radicals(problem):
        facts = [fact for fact in problem.facts if atom in fact.degrees and fact is not equation]
        problem.signs.forget_unused()
        sign = problem.signs.of_atom(atom)
        if sign is None:
            questions.append(Poly.product(atom))
            continue
        squared = [_squared(problem, fact, atom, sign.fact, sign.sign, questions) for fact in facts]
        if None not in squared:
            new = [fact for group in squared for fact in group or ()]
            if all(fact.degrees.get(atom) != 1 for fact in new):
                new.append(total([Part(1, (sign.fact, sign.fact))]))
                reduced = [reduce(problem, f, equation, atom, lead) if atom in f.degrees else f for f in new]
                problem.replace([equation, *facts], reduced)
                return True
    return False


def _squared(
    problem: Problem, fact: Fact, atom: Term, root: Fact, side: int, questions: list[Poly]
) -> list[Fact] | None:
    """Facts with even powers of the radical only, from one about a + b * root."""
    a, b, *higher = coefficients(fact.poly, atom)
    if higher:
        return None if any(part.terms for part in [b, *higher][::2]) else [fact]
    b = b.scale(side)
    problem.budget.spend(len(a.terms) ** 2 + len(b.terms) ** 2)
    slope = problem.signs.of(b)
    if slope is None:
        questions.append(b)
        return None
    term = Part(1, (slope.fact, root))
    if fact.is_equation:
        signed = follows(a.scale(-slope.sign), "lt" if term.strict else "le", [term, Part(-slope.sign, (fact,))])
        conjugate = a - b * root.poly
        return [signed, follows(fact.poly * conjugate, "eq", [multiple(conjugate, fact)])]
    if slope.sign < 0:
        return [total([Part(1, (fact,)), term]), total([Part(1, (fact, fact)), Part(2, (fact, *term.facts))])]
    offset = problem.signs.of(a)
    if offset is None:
        questions.append(a)
        return None
    if offset.sign > 0 and a.terms:
        if fact.strict and not (offset.fact.strict or term.strict):
            questions.append(a)
            return None
        return []
    return [total([Part(1, (fact, fact)), *([Part(2, (fact, offset.fact))] if a.terms else [])])]
