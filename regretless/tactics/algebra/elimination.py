"""Eliminate an atom from inequalities, losing nothing: by pairing its bounds, by pushing it to a bound, or by
completing the square. Where that needs a sign which is not known, the polynomial is noted as a question.
"""

from __future__ import annotations

from itertools import product

from regretless.kernel import Poly
from regretless.tactics.algebra.equations import remainder
from regretless.tactics.algebra.facts import Fact, Part, follows, total
from regretless.tactics.algebra.polynomials import coefficients
from regretless.tactics.algebra.problem import Problem
from regretless.tactics.algebra.signs import Sign
from regretless.terms import Term

Bound = tuple[Fact, Sign]  # a fact that is linear in the atom, and the sign of its slope


def eliminate(problem: Problem, questions: list[Poly], growth: int) -> bool:
    """Take one step, making at most `growth` more facts than it removes. Says whether there was one."""
    choices = [item for item in problem.occurrences().items() if not any(fact.is_equation for fact in item[1])]
    choices.sort(key=lambda item: _cost(*item))
    for atom, facts in choices:
        problem.signs.forget_unused()
        new = _without(problem, atom, facts, questions, growth)
        if new is not None:
            problem.signs.forget_unused(atom)
            problem.replace([fact for fact in facts if fact not in new], [fact for fact in new if fact not in facts])
            return True
    return False


def _cost(atom: Term, facts: list[Fact]) -> tuple[int, int]:
    cofactors = sum(len(monomial) - 1 for fact in facts for monomial in fact.poly.terms if atom in monomial)
    return max(fact.degrees[atom] for fact in facts), cofactors + len(facts)


def _without(problem: Problem, atom: Term, facts: list[Fact], questions: list[Poly], growth: int) -> list[Fact] | None:
    bounds: list[Bound] = []
    curved: list[tuple[Fact, Sign | None]] = []
    unknown = []
    for fact in facts:
        problem.budget.spend(5 + len(fact.poly.terms))
        lead = coefficients(fact.poly, atom)[-1]
        sign = problem.signs.of(lead)
        if fact.degrees[atom] > 1:
            curved.append((fact, sign))
        elif sign:
            bounds.append((fact, sign))
        else:
            unknown.append(lead)
    if unknown:
        questions += unknown if len(curved) < 2 and len(unknown) < 3 else []
        return None
    leads = [*bounds, *curved]
    if any(all(sign and sign.sign * end ** fact.degrees[atom] > 0 for fact, sign in leads) for end in (1, -1)):
        return _at_infinity(leads, questions)
    lower, upper = ([bound for bound in bounds if bound[1].sign == side] for side in (1, -1))
    if not curved:
        return _paired(problem, lower, upper, questions) if len(lower) * len(upper) <= len(facts) + growth else None
    for side in (lower, upper):
        if side and all(sign.fact.strict for _, sign in side):
            pushed = [_pushed(problem, fact, bound, atom) for fact, _ in curved for bound in side]
            if all(pushed):
                return [*(fact for fact, _ in bounds), *filter(None, pushed)]
    if len(curved) == 1:
        questions += [sign.fact.poly for _, sign in bounds if not sign.fact.strict]
    if len(curved) == 1 and curved[0][0].degrees[atom] == 2:
        return _maximised(problem, *curved[0], bounds, atom, questions)
    return None


def _at_infinity(leads: list[tuple[Fact, Sign | None]], questions: list[Poly]) -> list[Fact] | None:
    """Every fact holds once the atom is far enough out, unless a leading coefficient is 0."""
    weak = [sign.fact.poly for _, sign in leads if sign and not sign.fact.strict]
    questions += weak
    return None if weak else []


def _paired(problem: Problem, lower: list[Bound], upper: list[Bound], questions: list[Poly]) -> list[Fact] | None:
    weak = [[sign.fact.poly for _, sign in side if not sign.fact.strict] for side in (lower, upper)]
    if all(weak):
        questions += weak[len(weak[1]) < len(weak[0])]
        return None
    new = []
    for low, up in product(lower, upper):
        parts = [_scaled(low[0], up[1].fact), _scaled(up[0], low[1].fact)]
        if (low[0].strict or up[0].strict) and not any(part.strict for part in parts):
            questions += [sign.fact.poly for _, sign in (low, up) if not sign.fact.strict]
            return None
        problem.budget.spend(10 + len(low[0].poly.terms) * len(up[0].poly.terms))
        new.append(total(parts))
    return new


def _scaled(fact: Fact, factor: Fact) -> Part:
    constant = factor.poly.is_constant()
    return Part(factor.poly.constant, (fact,)) if constant else Part(1, (fact, factor))


def _pushed(problem: Problem, fact: Fact, bound: Bound, atom: Term) -> Fact | None:
    """The fact at the bound, if moving there can only help it."""
    multiple, slope, value = remainder(problem, fact, bound[0].poly, atom, bound[1])
    sign = problem.signs.of(slope)
    if sign is None or sign.sign > 0 or _loses_strictness(fact, bound[0], sign):
        return None
    parts = [multiple, Part(1, (bound[0], sign.fact))]
    return follows(value, "lt" if any(part.strict for part in parts) else "le", parts)


def _maximised(
    problem: Problem, fact: Fact, lead: Sign | None, bounds: list[Bound], atom: Term, questions: list[Poly]
) -> list[Fact] | None:
    """A concave quadratic is largest at its vertex, or at a bound that cuts the vertex off."""
    c, b, a = coefficients(fact.poly, atom)
    if lead is None or (lead.sign < 0 and not lead.fact.strict):
        questions.append(a)
        return None
    if lead.sign > 0:
        return None
    problem.budget.spend(len(fact.poly.terms) ** 2 // 2)
    derivative = (a * Poly.product(atom)).scale(2) + b
    unknown = []
    for bound, slope in bounds:
        r, s = coefficients(bound.poly, atom)
        at_vertex = s * b - (a * r).scale(2)  # the bound's value there, times -2a
        side = problem.signs.of(at_vertex)
        if side is None or (side.sign > 0 and _loses_strictness(fact, bound, side)):
            unknown.append(at_vertex)
        elif side.sign < 0 and not slope.fact.strict:
            unknown.append(s)
        elif side.sign < 0:
            parts = [
                Part(1, (fact, slope.fact, slope.fact)),
                Part(1, (bound, side.fact)),
                Part(1, (lead.fact, bound, bound)),
            ]
            if len(bounds) == 1 or all(other is bound or sign.sign != slope.sign for other, sign in bounds):
                return [*(other for other, _ in bounds), total(parts)]
            return None
    if unknown:
        questions += unknown[:1]
        return None
    parts = [Part(4, (fact, lead.fact)), Part(1, (), derivative)]
    return [*(bound for bound, _ in bounds), follows(b * b - (a * c).scale(4), fact.relation, parts)]


def _loses_strictness(fact: Fact, bound: Fact, sign: Sign) -> bool:
    """Whether it matters that the bound is never reached."""
    return bound.strict and not fact.strict and not sign.fact.strict
