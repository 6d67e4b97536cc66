"""Prove a comparison after putting it, and the facts near it, in one form.

Facts are gathered outwards from the goal as it was written and as it is restated, since a hypothesis may match either.
After each round arithmetic is tried on the restated facts alone, which have the fewest unknowns. What is left at the
end may still need a comparison term by term, or Cauchy-Schwarz, so it goes to the other methods.
"""

from __future__ import annotations

from collections.abc import Iterator

from regretless import kernel as K
from regretless.kernel import Theorem, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import RELATIONS, side
from regretless.tactics.core.matching import applications
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH
from regretless.tactics.core.problem import Problem
from regretless.tactics.core.rewriting import parts
from regretless.tactics.steps.consequences import squares_within, weighted_sums, with_squared_norms
from regretless.tactics.steps.forms import shift, telescoped, unfolded
from regretless.tactics.steps.isolation import alone
from regretless.tactics.theories.everywhere import Rewrite, rewrite, rewrite_fact
from regretless.terms import REAL, TRUE, VECTOR, ZERO, Term, node

ROUNDS = 3
MAX_FACTS = 120  # beyond which no more are gathered
GOALS, FACTS, ARITHMETIC = 2_000, 1_500, 60_000  # that one attempt may spend


def by_restating(context: Context, goal: Term, effort: int) -> Theorem | None:
    if goal.op not in RELATIONS or side(goal) is None or not _is_about_arrays(context, goal):
        return None
    if ("restated", goal, effort) in context.memo or "restated" in context.session.running:
        return None
    context.memo["restated", goal, effort] = True
    with context.session.run("restated"), context.session.budget.goals.limit(GOALS):
        known = with_squared_norms(context)
        if context.session.attempting and not _has_wholes(goal) and unfolded(known, goal.args[1]).new is goal.args[1]:
            return None
        has_shifts = rewrite((shift,), known, goal.args[1]).new is not goal.args[1]
        for form in (telescoped, unfolded)[: 1 + has_shifts]:
            step = form(known, goal.args[1])
            if proof := next(
                filter(None, _attempts(form, effort, known, goal, K.compare(goal.op, polynomial(step.new)))), None
            ):
                return step.reversed().carry(proof, lambda value: node(goal.op, ZERO, value))
    return None


def _is_about_arrays(context: Context, goal: Term) -> bool:
    """It mentions one, or a real number that is compared with something that does."""
    reals = {variable for variable in goal.free if variable.sort == REAL}
    stated = (fact.conclusion for fact in context.literals if not reals.isdisjoint(fact.conclusion.free))
    return any(map(applications, (goal, *stated)))


def _has_wholes(goal: Term) -> bool:
    return any(part.op in ("sum", "expect") for part in parts(goal))


def _vectors(goal: Term) -> list[Term]:
    """Those whose entries the goal sums over."""
    rows = (entry.args[0] for entry in applications(goal) if entry.args[1].op == "bound")
    return list(dict.fromkeys(row for row in rows if row.sort == VECTOR and not row.depth))


def _attempts(form: Rewrite, effort: int, context: Context, written: Term, goal: Term) -> Iterator[Theorem | None]:
    yield context.settle(goal)
    near, facts = Problem(context, written, ROUTINE), dict[Term, Theorem]()
    near.notice(goal)
    near.guesses += tuple(_vectors(written))
    near.absorb(context.focus)
    near.absorb(
        f
        for f in context.literals
        if f.conclusion.op == "app" and f.conclusion.free - written.free <= f.conclusion.args[0].free
    )
    for _ in range(ROUNDS):
        count = len(facts)
        near.expand()
        near.absorb([*weighted_sums(near), *squares_within(near)])
        for fact in near.comparisons():
            if (restated := rewrite_fact(form, context, fact)).conclusion is not TRUE:
                facts.setdefault(restated.conclusion, restated)
        if len(facts) == count > 0:
            break
        near.absorb(facts.values())
        small = context.blank().changed(locals=context.locals).add(*facts.values())
        problem = Problem(small, goal, ROUTINE)
        problem.absorb(small.literals)
        problem.expand()
        yield problem.conclude() or problem.conclude(1)
        if len(facts) > MAX_FACTS:
            break
    budget, proof = context.session.budget, None
    with budget.arithmetic.limit(ARITHMETIC):
        proof = problem.conclude(2)
    yield proof
    known = context.add(*facts.values())
    if goal is not written or not facts.keys() <= context.known.keys():
        with budget.facts.limit(FACTS), context.session.frugally():
            proof = known.changed().search(goal, ROUTINE)
        yield proof
    if effort == FULL:
        yield alone(known, goal, list(facts), THOROUGH)
