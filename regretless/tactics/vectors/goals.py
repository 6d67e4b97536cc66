"""How a goal about vectors is taken apart, and a part that is about one step proved."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import lru_cache, partial

from regretless import kernel as K
from regretless.kernel import Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import RELATIONS, by_refutation, side
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.search import part_by_part
from regretless.tactics.vectors.space import INDEX, Space, is_call
from regretless.terms import INT, ZERO, Statement, Term, apply, substitute, subterms, within
from regretless.terms.definitions import use_of
from regretless.terms.expr import Function

Way = Callable[[Context, Space, Term], Theorem | None]


@lru_cache(maxsize=1 << 6)
def _has_properties(statement: Statement) -> bool:
    """It speaks of a function or a set by a defined word."""
    uses = (use_of(part) for part in subterms(*statement.hypotheses, statement.conclusion) if part.op == "notation")
    return any(isinstance(argument, Function) for use in uses if use for argument in use.arguments)


def is_worded(context: Context) -> bool:
    return context.session.statement is not None and _has_properties(context.session.statement)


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


def opened(
    space: Space, effort: int, context: Context, goal: Term, ways: Sequence[Way] = (one_step,), is_whole: bool = False
) -> Theorem | None:
    """Open the goal's connectives, and try the ways on each part. A part may also go to the other methods."""
    if proof := context.settle(goal):
        return proof
    part = partial(opened, space, effort, ways=ways)
    if goal.op == "and":
        return part_by_part(context, goal, part, Context.add)
    if goal.op == "implies":
        proof = part(context.assuming(goal.args[0]), goal.args[1])
        return proof and K.discharge(goal.args[0], proof)
    if goal.op == "forall":
        inner, variable = context.fix(goal.args[0].sort[0])
        proof = part(inner, normal(apply(goal.args[0], variable)))
        return proof and K.generalize(goal, variable, proof)
    for way in ways:
        key = way, goal, frozenset(context.known), context.assumed
        if proof := context.session.memory.remember(key, partial(way, context, space, goal)):
            return proof
    return None if is_whole else deepen(context, goal, effort if is_worded(context) else ROUTINE)
