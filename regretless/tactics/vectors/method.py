"""Which goals are about vectors."""

from __future__ import annotations

from regretless.kernel import Theorem
from regretless.tactics.core.context import Context
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.vectors.goals import is_worded, one_step, opened
from regretless.tactics.vectors.space import Space
from regretless.terms import HISTORY, Term, subterms
from regretless.terms.lowering import is_described


def _is_foreign(context: Context, goal: Term) -> bool:
    """Means and inverses are sums of products too, and have methods of their own."""
    is_random = context.session.statement is not None and context.session.statement.is_random
    return is_random or any(is_described(part.op) and part.op not in ("grad", "dual") for part in subterms(goal))


def by_vectors(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Where words such as `convex` are used this goes first. Elsewhere the routine search has its turn before it."""
    if not is_worded(context) and (effort == ROUTINE or _is_foreign(context, goal)):
        return None
    parts = list(subterms(goal))
    if not any(part.op in ("sum", "grad", "dual", "app") for part in parts):
        return None
    if any(part.op in ("expect", "path") or part.sort == HISTORY for part in parts):
        return None
    if (space := Space.of([goal]) or Space.of(context.known)) is None:
        return None
    from regretless.tactics.vectors.rounds import by_rounds

    return opened(space, effort, context, goal, (one_step, by_rounds)[: 1 + (effort > ROUTINE)], is_whole=True)
