"""The general search, which knows logic and arithmetic and no function.

A goal is taken apart until it is one comparison. Facts are gathered round its atoms, and arithmetic is tried after each
round. Then come the nested methods, and a split into cases. The effort says how far this goes: a side condition stops
after the first two rounds, and each level has a limit on the goals and facts that one comparison may use.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from typing import TypeVar

from regretless import kernel as K
from regretless.kernel import Theorem, negate, normal
from regretless.tactics.algebra import Linear, by_signs
from regretless.tactics.core.cases import MAX_CASES, split_cases
from regretless.tactics.core.congruence import relate, unfold
from regretless.tactics.core.context import Context, Session
from regretless.tactics.core.derived import ground_atoms, side
from regretless.tactics.core.method import FULL, QUICK, ROUTINE, THOROUGH, Theory
from regretless.tactics.core.problem import Problem
from regretless.tactics.core.rewriting import simplify_fact
from regretless.tactics.core.witnesses import prove_existence, with_witness
from regretless.terms import FALSE, HISTORY, Statement, Term, apply, subterms

C = TypeVar("C")  # a context of some kind
GOALS = (80, 300, 600, 1_000)  # goals attempted within one comparison, by effort
FACTS = (math.inf, math.inf, 10_000, 10_000)  # gathered for those goals: among many facts, each is slow
MAX_NESTING = 32  # of goals within goals
MAX_MISSES = 4  # goals on which the last resorts may fail, in one deepening
FEW_FACTS = 24  # so few are all taken in, linked to the goal or not


def start(theory: Theory, statement: Statement | None = None) -> Context:
    """A new search, with a budget and a memory of its own."""
    return Context(Session(theory, search, statement))


def search(context: Context, goal: Term, effort: int) -> Theorem | None:
    session = context.session
    if proof := context.lookup(goal):
        return proof
    context = context.home(goal)
    if context.memo.get(("failed", goal), -1) >= effort or len(session.attempting) > MAX_NESTING:
        return None
    if effort == QUICK and goal in session.attempting:
        return None
    if effort == QUICK and (goal, context.assumed) in session.failed and session.skimps():
        return context.settle(goal)
    budget, is_compound = session.budget, goal.op in ("and", "implies", "forall")
    budget.goals.spend()
    context.memo["failed", goal] = effort  # which also stops it from being attempted within itself
    proof = None
    try:
        if is_compound:
            proof = _decompose(context, goal, effort)
        else:
            with budget.goals.limit(GOALS[effort]), budget.facts.limit(FACTS[effort]):
                proof = _decompose(context, goal, effort)
    except K.TooManyTerms:
        return None
    except BaseException:  # an outer limit was reached, so this goal has not had its turn
        context.memo.pop(("failed", goal), None)
        raise
    if proof:
        session.proved.setdefault(goal, []).append(proof)
    elif effort == QUICK:
        session.failed.add((goal, context.assumed))
    return proof


def part_by_part(
    known: C, goal: Term, prove: Callable[[C, Term], Theorem | None], learn: Callable[[C, Theorem], C] | None
) -> Theorem | None:
    """The conjuncts of a goal in turn. `learn` makes each a fact for those after it."""
    if goal.op != "and":
        return prove(known, goal)
    left = part_by_part(known, goal.args[0], prove, learn)
    right = left and part_by_part(learn(known, left) if learn else known, goal.args[1], prove, learn)
    return left and right and K.conjoin(left, right)


def under_condition(context: Context, condition: Term) -> Context:
    return context.assuming(condition) if _is_range(condition) else context.supposing(condition)


def _by_methods(context: Context, goal: Term, effort: int, last: bool = False) -> Theorem | None:
    for method in context.session.theory.nested(effort, last=last):
        if proof := method.prove(context, goal, effort):
            return proof
    return None


def _decompose(context: Context, goal: Term, effort: int) -> Theorem | None:
    match goal.op, goal.args:
        case "and", _:
            return part_by_part(context, goal, lambda same, part: same.search_gently(part, effort), None)
        case "implies", (condition, consequence):
            is_existential = condition.op == "not" and condition.args[0].op == "forall"
            if is_existential and (other := search(context, negate(condition), min(effort, ROUTINE))):
                absurd = K.contradiction(other, K.assume(condition))  # the first half of an `or` holds
                return K.discharge(condition, K.by_contradiction(consequence, absurd))
            proof = search(under_condition(context, condition), consequence, effort)
            return proof and K.discharge(condition, proof)
        case "forall", (body,):
            return _universal(context, goal, body, effort)
        case "not", (inner,) if inner.op == "forall":
            return prove_existence(context, goal, effort)
    denial = simplify_fact(context, K.assume(negate(goal)))
    if (simpler := negate(denial.conclusion)) is not goal:
        if proof := search(context, simpler, effort):
            return K.by_contradiction(goal, K.contradiction(proof, denial))
        # Picking one term out of a sum, as in a sum over i != j, can hide a termwise comparison.
        return _by_methods(context, goal, effort) if any(part.op == "ite" for part in subterms(goal)) else None
    if proof := context.settle(goal) or by_signs(context.linear, goal):
        return proof
    if effort == QUICK and _is_false(context.linear, goal):
        return None
    with context.session.attempt(goal if effort == QUICK else None):
        return next(filter(None, _attempts(context, goal, effort)), None)


def _is_false(linear: Linear, goal: Term) -> bool:
    """Then only facts that contradict each other give it, and a side condition is not worth that search."""
    return side(goal) is not None and bool(linear.prove(negate(goal)) or by_signs(linear, negate(goal)))


def _is_range(condition: Term) -> bool:
    """It bounds a variable, or says that a history is a path: nothing that would simplify other facts."""
    are_bounds = condition.op == "and" and all(part.op in ("le", "lt") for part in condition.args)
    return are_bounds or condition.op == "forall"


def _universal(context: Context, goal: Term, body: Term, effort: int) -> Theorem | None:
    """Prove it of a new variable; or of the sample path at hand, about which more is known."""
    history = context.history
    if body.sort[0] == HISTORY and history is not None and history not in goal.free:
        instance = normal(apply(body, history))
        special = [formula for formula in context.assumed if history in formula.free]
        if instance.op == "implies" and special == [instance.args[0]]:
            proof = search(context, instance.args[1], effort)
            return proof and K.generalize(goal, history, K.discharge(instance.args[0], proof))
    inner, variable = context.fix(body.sort[0])
    instance = normal(apply(body, variable))
    if instance.op == "implies" and _is_range(instance.args[0]):
        context.enter(variable.sort, lambda _: instance.args[0])  # so that its search shares the work done here
    proof = search(inner, instance, effort)
    return proof and K.generalize(goal, variable, proof)


def _attempts(context: Context, goal: Term, effort: int) -> Iterator[Theorem | None]:
    """The ways to prove a goal with no logical structure left, cheapest first."""
    problem = Problem(context, goal, effort)
    poly = side(goal)
    if effort > QUICK and poly is not None and all(atom.op == "ite" for atom in poly.atoms()):
        yield split_cases(problem, MAX_CASES[FULL])  # a comparison of events
        return
    if effort > QUICK:
        problem.absorb((fact for fact in context.focus[-1:] if fact.conclusion.op == "not"), follow=False)
        yield with_witness(problem)  # of what was just supposed
    if goal is FALSE:  # within a case, a contradiction has to come from what was just supposed
        problem.absorb(context.focus if context.cases else context.literals)
    elif effort > QUICK:
        problem.absorb(context.focus)
    for round_ in range(2):
        problem.expand(use_rules=effort > QUICK or round_ == 0)
        yield problem.conclude()
        if effort == QUICK and _is_false(problem.linear, goal):
            return
    if poly is not None and not _is_linear(poly) and not context.rules:
        yield problem.conclude(1)
    relate(problem)
    yield problem.conclude() or problem.propagate()
    if not (effort == QUICK and poly is not None and _is_linear(poly) and context.session.skimps()):
        yield problem.conclude(1)
    if goal.op == "not" and poly is not None:
        for strict in (K.compare("lt", poly), K.compare("lt", -poly)):
            problem.absorb([search(context, strict, min(effort, THOROUGH))])
            yield problem.conclude()
    is_about_events = effort > QUICK and poly is not None and any(atom.op == "ite" for atom in poly.atoms())
    if is_about_events:
        yield split_cases(problem)
    yield _by_methods(context, goal, QUICK)
    if effort > QUICK:
        yield from _slower_attempts(problem, has_split=is_about_events)


def _is_linear(poly: K.Poly) -> bool:
    return all(not m or (len(m) == 1 and m[0].op not in ("inv", "sqrt")) for m in poly.terms)


def _slower_attempts(problem: Problem, has_split: bool) -> Iterator[Theorem | None]:
    context, goal, effort, theory = problem.context, problem.goal, problem.effort, problem.context.session.theory
    is_scalar = side(goal) is not None and not any(atom.op in ("sum", "expect", "ite") for atom in ground_atoms(goal))
    if is_scalar and not context.session.attempting[:-1]:  # the step itself, and not a goal within it
        yield problem.conclude(2)
    unfold(problem)
    for relation in theory.relations:
        for fact in filter(None, relation(problem)):
            problem.absorb([fact])
            yield problem.conclude()
    if effort > ROUTINE and len(context.literals) <= FEW_FACTS and not context.rules:
        problem.absorb(context.literals)
    problem.expand(use_rules=effort > ROUTINE)
    relate(problem)
    yield problem.conclude() or problem.propagate() or problem.conclude(1)
    if effort > ROUTINE:
        yield problem.conclude(2)
    if goal is FALSE and context.cases and effort == ROUTINE:
        return
    cases_first = any(part.op == "ite" and not part.depth for part in subterms(goal))
    if cases_first and not has_split:
        yield split_cases(problem)
    yield _by_methods(context, goal, effort)
    yield with_witness(problem)
    if not cases_first:
        yield split_cases(problem)
    if effort == FULL and context.session.misses < MAX_MISSES:
        yield _by_methods(context, goal, effort, last=True)
        yield problem.conclude(3)
        context.session.misses += 1
