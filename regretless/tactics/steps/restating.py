"""Prove a comparison after putting it, and the facts near it, in one form.

Facts are gathered outwards from the goal as it was written and as it is restated, since a hypothesis may match either.
After each round arithmetic is tried on the restated facts alone, which have the fewest unknowns. What is left at the
end may still need a comparison term by term, or Cauchy-Schwarz, so it goes to the other methods.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import islice

from regretless import kernel as K
from regretless.kernel import Theorem, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import RELATIONS, side
from regretless.tactics.core.matching import applications
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH
from regretless.tactics.core.problem import Problem
from regretless.tactics.steps.combinations import at_its_points, vectors
from regretless.tactics.steps.consequences import means_of_bounds, squares_within, weighted_sums, with_squared_norms
from regretless.tactics.steps.forms import shift, telescoped, unfolded
from regretless.tactics.steps.isolation import alone
from regretless.tactics.theories.everywhere import Rewrite, rewrite, rewrite_fact
from regretless.terms import REAL, TRUE, ZERO, Term, node

ROUNDS, BRIEF = 3, 3  # of gathering; and the attempts of a brief visit, which end with the second round
MAX_FACTS = 120  # beyond which no more are gathered
GOALS, FACTS, ARITHMETIC = 2_000, 1_500, 60_000  # that one attempt may spend


def by_restating(context: Context, goal: Term, effort: int) -> Theorem | None:
    """The first visit is brief, since the goal may be one for the methods that come next."""
    session = context.session
    if goal.op not in RELATIONS or side(goal) is None or "restating" in session.attempting:
        return None
    if not _is_about_arrays(context, goal):
        return None
    is_brief = effort < FULL
    with session.attempt("restating"), session.budget.goals.limit(GOALS):
        known, whole = with_squared_norms(context), goal.args[1]
        has_shifts = not is_brief and rewrite((shift,), known, whole).new is not whole
        for form in (telescoped, unfolded)[: 1 + has_shifts]:
            step = form(known, whole)
            attempts = _attempts(form, known, goal, K.compare(goal.op, polynomial(step.new)))
            if proof := next(filter(None, islice(attempts, BRIEF if is_brief else None)), None):
                return step.reversed().carry(proof, lambda value: node(goal.op, ZERO, value))
    return None


def _is_about_arrays(context: Context, goal: Term) -> bool:
    """It mentions one, or a real number that is compared with something that does."""
    reals = {variable for variable in goal.free if variable.sort == REAL}
    stated = (fact.conclusion for fact in context.literals if not reals.isdisjoint(fact.conclusion.free))
    return any(map(applications, (goal, *stated)))


def _attempts(form: Rewrite, context: Context, written: Term, goal: Term) -> Iterator[Theorem | None]:
    yield context.settle(goal)
    budget, facts = context.session.budget, list[Theorem]()
    for round_, facts in enumerate(_gathered(form, context, written, goal)):
        problem, proof = Problem(context.blank().changed(locals=context.locals).add(*facts), goal, ROUTINE), None
        problem.absorb(problem.context.literals)
        problem.expand()
        with budget.arithmetic.limit(ARITHMETIC):
            proof = problem.conclude() or problem.conclude(1) or (problem.conclude(2) if round_ else None)
        yield proof
    known, proof = context.add(*facts), None
    if goal is not written or known is not context:
        with budget.facts.limit(FACTS), context.session.frugally():
            proof = known.changed().search(goal, ROUTINE)
        yield proof
    if len(context.session.attempting) == 1:  # not for a goal within a goal
        yield alone(known, goal, [fact.conclusion for fact in facts], THOROUGH)


def _gathered(form: Rewrite, context: Context, written: Term, goal: Term) -> Iterator[list[Theorem]]:
    """All the restated facts so far, after each round."""
    near, facts = Problem(context, written, ROUTINE), dict[Term, Theorem]()
    near.notice(goal)
    near.guesses += tuple(vectors(written))
    near.absorb([*context.focus, *at_its_points(context, written), *means_of_bounds(context, written)])
    for _ in range(ROUNDS):
        near.expand()
        near.absorb([*weighted_sums(near), *squares_within(near)])
        for fact in near.comparisons():
            if (restated := rewrite_fact(form, context, fact)).conclusion is not TRUE:
                facts.setdefault(restated.conclusion, restated)
        near.absorb(facts.values())
        yield list(facts.values())
        if len(facts) > MAX_FACTS:
            return
