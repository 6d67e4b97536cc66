"""Comparing a sum term by term, after multiples of the constraints have been taken off it.

This is Lagrange's method. On the simplex, Σ f(p) >= c follows from f(p) >= c/n + λ (p - 1/n) for each term. The
multipliers tried are those that cancel a monomial, and the slope at the point where all entries are equal.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice, permutations
from typing import NamedTuple

from flint import fmpq

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, polynomial
from regretless.tactics.algebra import linear
from regretless.tactics.core.derived import RELATIONS, Equation, by_refutation, multiplied, side
from regretless.tactics.core.matching import quotient
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.series.hypotheses import on_sums
from regretless.tactics.series.sampled import SampledContext
from regretless.tactics.series.shapes import distinct, has_sums, monomials, split_by, summed
from regretless.tactics.symbolic import call, derivative, put, ratio, unknowns
from regretless.tactics.theories.sums import Range
from regretless.tactics.theories.termwise import hoist, separate
from regretless.terms import ZERO, Term

MAX_PLANS = 4  # that are tried for one goal and one range
_SMALL = (fmpq(1), fmpq(-1), fmpq(2), fmpq(-2), fmpq(1, 2), fmpq(-1, 2))


class Constraint(NamedTuple):
    """The sum of `inside`, plus `rest`, is 0 or at least 0."""

    inside: Poly
    rest: Poly
    relation: str


class Plan(NamedTuple):
    """What is left of a goal when these multiples of constraints are taken off."""

    inside: Poly
    rest: Poly
    taken: tuple[tuple[Poly, Constraint], ...] = ()

    def less(self, multiplier: Poly, constraint: Constraint, rest: Poly | None = None) -> Plan:
        rest = self.rest - multiplier * constraint.rest if rest is None else rest
        return Plan(self.inside - multiplier * constraint.inside, rest, (*self.taken, (multiplier, constraint)))


def stated_constraints(here: SampledContext, over: Range) -> list[Constraint]:
    index = here.enter(over)[1]
    parts = [(separate(poly, over, index), f.op) for f in on_sums(here.context) if (poly := side(f)) is not None]
    found = [Constraint(inside, rest, "eq" if op == "eq" else "le") for (inside, rest), op in parts if inside.terms]
    return sorted(found, key=lambda constraint: constraint.relation)


def _units(here: SampledContext, over: Range, poly: Poly) -> Iterator[Constraint]:
    """Weights that add up to 1: the terms of a sum that the goal divides by, and 1/n."""
    index = here.enter(over)[1]
    for atom in poly.atoms():
        if atom.op == "inv" and not (parts := separate(polynomial(atom.args[0]), over, index))[1].terms:
            yield Constraint(parts[0] * Poly.product(atom), -UNIT, "eq")
    if here.context.settle(K.compare("lt", length(over))):
        yield Constraint(call("inv", length(over)), -UNIT, "eq")


def length(over: Range) -> Poly:
    return polynomial(over.parameters[1]) - polynomial(over.parameters[0])


def _plans(here: SampledContext, over: Range, poly: Poly) -> Iterator[Plan]:
    index = here.enter(over)[1]
    start = Plan(*separate(poly, over, index))
    stated = stated_constraints(here, over)[:5]
    absorbing = [c for c in (*stated, *_units(here, over, poly)) if c.rest.terms]

    def finished(plan: Plan) -> Iterator[Plan]:
        """Move a multiple of the length inside, and then all or none of what is still outside."""
        share = quotient(plan.rest, length(over))[0] if plan.rest.terms else Poly()
        counted = share.terms and here.context.settle(K.compare("le", length(over)))
        for partial in [plan.less(-share, Constraint(UNIT, -length(over), "eq"))] * bool(counted) + [plan]:
            yield partial
            can_move = partial.rest.terms and not any(atom.op == "sum" for atom in partial.rest.atoms())
            for constraint in absorbing if can_move else ():
                multiplier = ratio(partial.rest, constraint.rest)
                is_spread = partial is plan and counted and constraint.inside == call("inv", length(over))
                if multiplier * constraint.rest == partial.rest and not is_spread:
                    yield partial.less(multiplier, constraint)

    yield from finished(start)
    for constraint in stated:
        for multiplier in _multipliers(start, constraint, over, index):
            yield from finished(start.less(multiplier, constraint))
    for first, second in permutations(stated[:3], 2):
        for multiplier in islice(_multipliers(start, first, over, index), 2):
            plan = start.less(multiplier, first)
            for other in islice(_multipliers(plan, second, over, index), 2):
                yield from finished(plan.less(other, second))


def _multipliers(plan: Plan, constraint: Constraint, over: Range, index: Term) -> Iterator[Poly]:
    """Those that cancel a monomial; the slope of the terms where all entries are equal; and small numbers."""
    own = [split_by(monomial, index) for monomial in monomials(plan.inside)]
    for scale, moving in (split_by(monomial, index) for monomial in monomials(constraint.inside)):
        if moving != UNIT and (matching := Poly.sum(fixed for fixed, other in own if other == moving)).terms:
            yield ratio(matching, scale)
    entries = [unknown for unknown in unknowns(plan.inside.term()) if index in unknown.free]
    if len(entries) == 1 and len(constraint.inside.terms) == 1:
        scale, moving = split_by(constraint.inside, index)
        mean = ratio(-constraint.rest, scale * length(over))
        x, slope = entries[0], derivative(plan.inside, entries[0])
        if moving == Poly.product(x):
            yield ratio(put(slope, x, mean), scale)
        elif moving == Poly.product(x, x):
            yield ratio(put(slope, x, call("sqrt", mean)), scale.scale(2) * call("sqrt", mean))
    for unit in distinct(Poly.product(*monomial).term() for fixed, _ in own for monomial in fixed.terms)[:3]:
        yield from (polynomial(unit).scale(number) for number in _SMALL)


def _likely(here: SampledContext, over: Range, relation: str, poly: Poly) -> Iterator[tuple[Plan, str, str]]:
    """The plans that the points allow, with the relations inside and outside the sum."""
    (inner, index), seen = here.enter(over), set()
    for plan in _plans(here, over, poly):
        key = (plan.inside.term(), plan.rest.term())
        signed = [multiplier for multiplier, constraint in plan.taken if constraint.relation != "eq"]
        is_idle = has_sums(key[0]) and index not in key[0].free
        if key in seen or is_idle or (signed and relation == "eq"):
            continue
        seen.add(key)
        within, outside = relation, relation
        if relation == "lt":
            within, outside = ("le", "lt") if plan.rest.terms and here.positive(plan.rest) else ("lt", "le")
        if (
            here.allows(K.compare(outside, plan.rest))
            and inner.allows(K.compare(within, plan.inside))
            and all(map(here.nonnegative, signed))
        ):
            yield plan, within, outside


def _candidates(here: SampledContext, goal: Term) -> Iterator[tuple[Range, Equation, Plan, str, str]]:
    poly = side(goal)
    if poly is None or goal.op not in RELATIONS:
        return
    for over in distinct(Range(atom.args[:2]) for atom in poly.atoms() if atom.op == "sum"):
        for whole in distinct([Equation.trivial(poly.term()), hoist(here.context, poly.term(), over)]):
            for found in islice(_likely(here, over, goal.op, polynomial(whole.new)), MAX_PLANS):
                yield over, whole, *found


def looks_termwise(here: SampledContext, goal: Term) -> bool:
    return here.allows(goal) and next(_candidates(here, goal), None) is not None


def by_terms(here: SampledContext, goal: Term, depth: int) -> Theorem | None:
    for over, whole, plan, within, outside in _candidates(here, goal):
        if not here.enter(over)[0].withstands(K.compare(within, plan.inside)):
            continue
        rest = here.prove(K.compare(outside, plan.rest), depth)
        each = rest and here.enter(over)[0].prove(K.compare(within, plan.inside), depth)
        if rest and (lifted := here.lift(over, within, plan.inside, each)):
            facts = [whole.theorem, rest, lifted, *(_multiple(here, over, *taken) for taken in plan.taken)]
            if all(facts) and (proof := combined(goal, *filter(None, facts))):
                here.context.session.proved.setdefault(goal, []).append(proof)
                return proof
    return None


def _multiple(here: SampledContext, over: Range, multiplier: Poly, constraint: Constraint) -> Theorem | None:
    whole = summed(over, here.enter(over)[1], constraint.inside) + constraint.rest
    formula = K.compare(constraint.relation, whole)
    fact = here.context.prove(formula, ROUTINE) or here.prove(formula)
    if fact and constraint.relation == "eq":
        return Equation(whole.term(), ZERO, fact).times(multiplier.term()).theorem
    sign = fact and here.prove(K.compare("le", multiplier))
    return fact and sign and (fact if multiplier.is_constant() else multiplied(fact, sign))


def combined(goal: Term, *facts: Theorem) -> Theorem | None:
    """The goal by linear arithmetic from these facts alone."""
    return by_refutation(goal, lambda denial: linear([denial, *facts]))
