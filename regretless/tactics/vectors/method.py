"""Which goals are about vectors, and how one is taken apart."""

from __future__ import annotations

from functools import lru_cache, partial

from regretless import kernel as K
from regretless.kernel import Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import RELATIONS, by_refutation, side
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.search import part_by_part
from regretless.tactics.vectors.space import INDEX, Space, is_call
from regretless.terms import HISTORY, INT, ZERO, Statement, Term, apply, substitute, subterms, within
from regretless.terms.definitions import use_of
from regretless.terms.expr import Function
from regretless.terms.lowering import is_described


@lru_cache(maxsize=1 << 6)
def _has_properties(statement: Statement) -> bool:
    """It speaks of a function or a set by a defined word."""
    uses = (use_of(part) for part in subterms(*statement.hypotheses, statement.conclusion) if part.op == "notation")
    return any(isinstance(argument, Function) for use in uses if use for argument in use.arguments)


def _is_worded(context: Context) -> bool:
    return context.session.statement is not None and _has_properties(context.session.statement)


def _is_foreign(context: Context, goal: Term) -> bool:
    """Means and inverses are sums of products too, and have methods of their own."""
    is_random = context.session.statement is not None and context.session.statement.is_random
    return is_random or any(is_described(part.op) and part.op not in ("grad", "dual") for part in subterms(goal))


def by_vectors(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Where words such as `convex` are used this goes first. Elsewhere the routine search has its turn before it."""
    if not _is_worded(context) and (effort == ROUTINE or _is_foreign(context, goal)):
        return None
    parts = list(subterms(goal))
    if not any(part.op in ("sum", "grad", "dual", "app") for part in parts):
        return None
    if any(part.op in ("expect", "path") or part.sort == HISTORY for part in parts):
        return None
    if (space := Space.of([goal]) or Space.of(context.known)) is None:
        return None
    return opened(space, effort, context, goal, is_whole=True)


def opened(space: Space, effort: int, context: Context, goal: Term, is_whole: bool = False) -> Theorem | None:
    if proof := context.settle(goal):
        return proof
    if goal.op == "and":
        return part_by_part(context, goal, partial(opened, space, effort), Context.add)
    if goal.op == "implies":
        proof = opened(space, effort, context.assuming(goal.args[0]), goal.args[1])
        return proof and K.discharge(goal.args[0], proof)
    if goal.op == "forall":
        inner, variable = context.fix(goal.args[0].sort[0])
        proof = opened(space, effort, inner, normal(apply(goal.args[0], variable)))
        return proof and K.generalize(goal, variable, proof)
    return _once(space, effort, context, goal) or (
        None if is_whole else deepen(context, goal, effort if _is_worded(context) else ROUTINE)
    )


def _once(space: Space, effort: int, context: Context, goal: Term) -> Theorem | None:
    from regretless.tactics.vectors.rounds import by_rounds

    for way in (one_step, by_rounds)[: 1 + (effort > ROUTINE)]:
        key = way, goal, frozenset(context.known), context.assumed
        if proof := context.session.memory.remember(key, partial(way, context, space, goal)):
            return proof
    return None


def one_step(context: Context, space: Space, goal: Term) -> Theorem | None:
    from regretless.tactics.vectors.step import Step, refute

    if any(part.op in ("grad", "differentiable") and part.args[1].op == "lam" for part in subterms(goal)):
        from regretless.tactics.vectors.gradients import of_lambdas

        context = context.add(*of_lambdas(Step.about(context, space, K.assume(K.negate(goal))).laws, goal))
    if goal.op in RELATIONS and (poly := side(goal)) is not None:
        if goal.op == "le" and (root := space.root_of(poly)) is not None:
            return space.square(root).theorem
        if any(atom.op == "differentiable" for atom in poly.atoms()):
            return Step.about(context, space, K.assume(K.negate(goal))).laws.holds(goal)
        proof = _entry(context, space, goal) if goal.op == "eq" and space.size is not None else None
        return proof or by_refutation(goal, partial(refute, context, space))
    if is_call(goal):
        return Step.about(context, space, K.assume(K.negate(goal))).points.member(goal)
    return None


def _entry(context: Context, space: Space, goal: Term) -> Theorem | None:
    """Two vectors have equal entries, if the norm of their difference is at most 0."""
    for index in [
        local for local in context.locals if local in goal.free and local.sort == INT and local is not space.size
    ]:
        gap = polynomial(substitute(goal.args[1], {index: INDEX}))
        is_vector = all(sum(INDEX in atom.free for atom in monomial) == 1 for monomial in gap.terms)
        if is_vector and (inside := context.settle(normal(within(index, ZERO, space.n)))):
            small = one_step(context, space, K.compare("le", -space.dot(gap, gap)))
            return small and K.modus_ponens(
                K.specialize(space.everywhere(space.vanishing(gap, small).theorem), index), inside
            )
    return None
