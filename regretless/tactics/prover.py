"""The prover with every theory in it, and its plan for a statement that comes with no proof."""

from __future__ import annotations

from regretless import kernel as K
from regretless.kernel import Theorem, normal
from regretless.tactics.calculus import CALCULUS
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import core
from regretless.tactics.core.method import FULL, ROUTINE, Theory
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.search import part_by_part, start
from regretless.tactics.series import SERIES, by_series, has_arrays, without_series
from regretless.tactics.series.enumeration import by_values, few_values
from regretless.tactics.theories.expectation import EXPECTATION
from regretless.terms import FALSE, INT, Statement, Term, lower

THEORIES = (  # methods of one effort are tried in this order
    EXPECTATION,
    CALCULUS,
    SERIES,
)
THEORY = sum(THEORIES, Theory())
MAX_VALUES = 128  # of an integer, that are tried one by one


def opening(statement: Statement) -> tuple[Context, Term, Term]:
    """The context of an admissible point, what it assumes, and the goal."""
    admissible, goal = normal(lower(statement.formula)).args
    indices = tuple(variable.term for variable in statement.variables if variable.term.sort == INT)
    context = start(THEORY, statement).changed(locals=indices)
    context.session.written += map(statement.definedness.holds, (*statement.conditions, statement.conclusion))
    return context.add(K.assume(admissible)), admissible, goal


def prove(formula: Term, effort: int = FULL) -> Theorem | None:
    """Search for a proof of a formula of the total logic."""
    return deepen(start(THEORY), core(formula), effort)


def prove_statement(statement: Statement) -> Theorem | None:
    context, admissible, goal = opening(statement)
    proof = _unaided(context, goal)
    return proof and K.discharge(admissible, proof)


def prove_vacuous(statement: Statement) -> Theorem | None:
    context, admissible, _ = opening(statement)
    proof = _unaided(context, FALSE)
    return proof and K.discharge(admissible, proof)


def _unaided(context: Context, goal: Term) -> Theorem | None:
    """With arrays, the search that is steered by points goes first: it wastes the least on false subgoals."""
    if not has_arrays(goal, *context.known):
        return _in_turn(context, goal)
    if proof := deepen(context, goal, ROUTINE) or by_series(context, goal, FULL):
        return proof
    with without_series(context):
        return _in_turn(context, goal)


def _in_turn(context: Context, goal: Term) -> Theorem | None:
    return part_by_part(context, goal, _one_part)


def _one_part(context: Context, goal: Term) -> Theorem | None:
    proof = deepen(context, goal, ROUTINE)
    if not proof and all(v.sort == INT for v in goal.free) and (few := few_values(context, goal, MAX_VALUES)):
        return by_values(context, goal, *few, _in_turn)
    return proof or deepen(context, goal)
