"""The prover with every theory in it, and its plan for a statement that comes with no proof."""

from __future__ import annotations

from regretless import kernel as K
from regretless.kernel import Theorem, normal
from regretless.tactics.analysis import ANALYSIS
from regretless.tactics.any_size import AnySize, for_any_size
from regretless.tactics.calculus import CALCULUS
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import core
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH, Theory
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.search import start
from regretless.tactics.lookup import FOUNDATIONS, LATE_LOOKUPS, NAMED
from regretless.tactics.matrices import MATRICES
from regretless.tactics.probability import PROBABILITY
from regretless.tactics.series import SERIES
from regretless.tactics.steps import FROM_STEPS, SEQUENCES, STEPS
from regretless.tactics.tableau import TABLEAU
from regretless.tactics.theories.expectation import EXPECTATION
from regretless.tactics.theories.quotients import QUOTIENTS
from regretless.tactics.vectors import VECTORS
from regretless.terms import FALSE, INT, Statement, Term, lower

THEORIES = (  # methods of one effort are tried in this order
    FROM_STEPS,
    NAMED,
    PROBABILITY,
    ANALYSIS,
    EXPECTATION,
    QUOTIENTS,
    SEQUENCES,
    MATRICES,
    VECTORS,
    CALCULUS,
    STEPS,
    TABLEAU,
    FOUNDATIONS,
    SERIES,
    LATE_LOOKUPS,
)
THEORY = sum(THEORIES, Theory())


def opening(statement: Statement) -> tuple[Context, Term, Term]:
    """The context of an admissible point, what it assumes, and the goal."""
    admissible, goal = normal(lower(statement.formula)).args
    indices = tuple(variable.term for variable in statement.variables if variable.term.sort == INT)
    context = start(THEORY, statement).changed(locals=indices)
    context.session.written += map(statement.definedness.holds, (*statement.conditions, statement.conclusion))
    return context.add(K.assume(admissible)), admissible, goal


def _search(context: Context, goal: Term, effort: int) -> Theorem | None:
    with context.session.memory:
        return deepen(context, goal, effort)


def prove(formula: Term, effort: int = FULL) -> Theorem | None:
    """Search for a proof of a formula of the total logic."""
    return _search(start(THEORY), core(formula), effort)


def prove_statement(statement: Statement, effort: int = FULL) -> Theorem | None:
    """A claim about arrays of a fixed size takes turns with the same claim for any size."""
    if (general := for_any_size(statement)) is None:
        return _as_stated(statement, effort)
    early = _as_a_case(statement, general, min(effort, THOROUGH))
    return early or _as_stated(statement, effort) or _as_a_case(statement, general, effort)


def _as_stated(statement: Statement, effort: int) -> Theorem | None:
    context, admissible, goal = opening(statement)
    proof = _search(context, goal, effort)
    return proof and K.discharge(admissible, proof)


def _as_a_case(statement: Statement, general: AnySize, effort: int) -> Theorem | None:
    if (theorem := _as_stated(general.statement, effort)) is None:
        return None
    context, admissible, goal = opening(statement)
    case = context.meet(K.instantiate(theorem, general.sizes), ROUTINE)
    proof = case and deepen(context.add(case), goal, ROUTINE)
    return proof and K.discharge(admissible, proof)


def prove_vacuous(statement: Statement, effort: int = FULL) -> Theorem | None:
    context, admissible, _ = opening(statement)
    proof = _search(context, FALSE, effort)
    return proof and K.discharge(admissible, proof)
