"""The prover with every theory in it."""

from __future__ import annotations

from regretless import kernel as K
from regretless.kernel import Theorem, normal
from regretless.tactics.core.context import FULL, Context
from regretless.tactics.core.derived import core
from regretless.tactics.core.search import deepen, start
from regretless.tactics.theories.expectation import EXPECTATION
from regretless.terms import FALSE, INT, Statement, Term, lower

THEORY = EXPECTATION


def opening(statement: Statement) -> tuple[Context, Term, Term]:
    """The context of an admissible point, what it assumes, and the goal."""
    admissible, goal = normal(lower(statement.formula)).args
    indices = tuple(variable.term for variable in statement.variables if variable.term.sort == INT)
    return start(THEORY).changed(locals=indices).add(K.assume(admissible)), admissible, goal


def prove(formula: Term, effort: int = FULL) -> Theorem | None:
    """Search for a proof of a formula of the total logic."""
    return deepen(start(THEORY), core(formula), effort)


def prove_statement(statement: Statement) -> Theorem | None:
    context, admissible, goal = opening(statement)
    proof = deepen(context, goal)
    return proof and K.discharge(admissible, proof)


def prove_vacuous(statement: Statement) -> Theorem | None:
    context, admissible, _ = opening(statement)
    proof = deepen(context, FALSE)
    return proof and K.discharge(admissible, proof)
