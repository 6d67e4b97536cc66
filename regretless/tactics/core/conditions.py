"""Meeting the conditions of a rule, with no more search than each deserves.

Rules are tried far more often than they are needed. So a condition on indices gets linear arithmetic, and the instance
is dropped if that fails. Any other gets a quick search, and stays open as a clause if that fails.
"""

from __future__ import annotations

from functools import lru_cache

from regretless import kernel as K
from regretless.kernel import Theorem, negate, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import ground_atoms, side
from regretless.tactics.core.matching import Binding, Rule, applications
from regretless.tactics.core.method import QUICK, ROUTINE, THOROUGH
from regretless.tactics.core.rewriting import is_inert, simplify_fact, simplify_throughout
from regretless.terms import FALSE, HISTORY, INT, TRUE, ZERO, Term

MAX_OPEN = 3  # conditions of a rule that are left to propagation and cases


def instantiate_rule(
    context: Context, rule: Rule, binding: Binding, effort: int, goal_effort: int
) -> tuple[Theorem | None, list[Term]]:
    """The rule's conclusion at these values, assuming the conditions that are open; None if that is of no use."""
    is_strict, guards = bool(rule.variables) and goal_effort < THOROUGH, []
    for guard in rule.conditions_at(binding):  # most instances are dropped for an index that is out of range
        if guard is FALSE or (is_strict and _is_about_indices(guard) and not _guard(context, guard, effort, effort)):
            return None, [guard]
        guards.append(guard)
    proofs = {TRUE: K.TRUTH}
    unmet: list[Term] = []
    for guard in sorted(guards, key=lambda guard: not _is_about_indices(guard)):
        if proof := _guard(context, guard, effort, goal_effort):
            proofs[guard] = proof
            continue
        if guard.op in ("forall", "implies") or len(unmet) == MAX_OPEN or context.settle(negate(guard)):
            return None, [guard]
        denial = simplify_fact(context, K.assume(negate(guard)))
        unmet.append(negate(denial.conclusion))
        proofs[guard] = K.by_contradiction(guard, K.contradiction(K.assume(unmet[-1]), denial))
    theorem = K.instantiate(rule.theorem, binding)
    for _ in range(rule.guards):
        theorem = K.modus_ponens(theorem, _assembled(theorem.conclusion.args[0], proofs))
    return simplify_fact(context, theorem) if unmet else theorem, unmet


def _guard(context: Context, guard: Term, effort: int, goal_effort: int) -> Theorem | None:
    if _is_about_indices(guard):
        return context.settle(guard) if effort == QUICK else context.prove(guard)
    is_minor = effort == goal_effort == QUICK and guard.op != "forall"  # a side condition of a side condition
    if is_minor and ((proof := context.settle(guard)) or context.session.skimps()):
        return proof
    if guard.op == "forall" and _is_about_redrawing(guard):
        return context.prove(guard, max(effort, ROUTINE))
    if guard.op == "forall" and context.lookup(guard) is None:
        denial = context.remember(("denied", guard), lambda: simplify_throughout(context, K.assume(negate(guard))))
        if proof := context.lookup(negate(denial.conclusion)):
            return K.by_contradiction(guard, K.contradiction(proof, denial))
        if goal_effort == QUICK:
            return None
    if effort == QUICK and side(guard) is not None and any(part.op == "sum" for part in ground_atoms(guard)):
        return context.settle(guard) or context.search_briefly(guard)
    return context.prove(guard, effort)


def _assembled(formula: Term, proofs: dict[Term, Theorem]) -> Theorem:
    return K.conjoin(*(_assembled(part, proofs) for part in formula.args)) if formula.op == "and" else proofs[formula]


def _is_about_redrawing(formula: Term) -> bool:
    """That a history with one draw changed is still a path: it takes a case split."""
    unknowns = applications(formula)
    return not is_inert(formula) and all(part.args[0].sort == HISTORY for part in unknowns)


@lru_cache(maxsize=1 << 11)
def _is_about_indices(formula: Term) -> bool:
    if formula.op != "le" or formula.args[0] is not ZERO:
        return False
    return all(
        len(m) <= 1 and all(a.op == "var" and a.sort == INT for a in m) for m in polynomial(formula.args[1]).terms
    )
