"""Case splits: on conditionals, maxima, bits, and the open conditions of facts.

Each case assumes a condition or its negation, which lets the rewriting remove the conditional that it came from. A case
whose proof does not use its assumption proves the goal outright.
"""

from __future__ import annotations

from collections.abc import Iterator

from regretless import kernel as K
from regretless.kernel import Theorem, negate, normal
from regretless.tactics.core.derived import by_cases
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.core.problem import Problem
from regretless.tactics.core.rewriting import simplify_fact
from regretless.terms import INT, ONE, ZERO, Term, node, subterms

MAX_CASES = (0, 4, 8, 12)  # nested splits, by effort


def _condition(atom: Term) -> Term:
    return atom.args[0] if atom.op == "ite" else normal(node("le", *atom.args))


def _own_conditions(goal: Term) -> list[Term]:
    """Those of the goal's conditionals and maxima that no binder depends on."""
    return [_condition(part) for part in subterms(goal) if part.op in ("ite", "max") and not part.depth]


def _conditions(problem: Problem) -> Iterator[Term]:
    """What the goal may turn on, the likeliest first."""
    yield from sorted(_own_conditions(problem.goal), key=lambda condition: condition.op != "eq")
    if problem.goal.op == "lt" and problem.settle(node("le", *problem.goal.args)):
        yield normal(node("eq", *problem.goal.args))
    yield from problem.undecided if problem.context.cases < 2 * problem.effort else ()
    for atom in problem.near(1 if problem.effort == ROUTINE else 2):
        if atom.op in ("ite", "max") and not atom.depth:
            yield _condition(atom)
        elif atom.op in ("app", "var") and atom.sort == INT and not atom.depth and _is_bit(problem, atom):
            yield normal(node("eq", atom, ZERO))


def _is_bit(problem: Problem, atom: Term) -> bool:
    return bool(problem.settle(node("le", ZERO, atom)) and problem.settle(node("le", atom, ONE)))


def split_cases(problem: Problem, limit: int = 0) -> Theorem | None:
    """Split on the likeliest open condition. If a case fails, no other condition is tried."""
    context, goal, effort = problem.context, problem.goal, problem.effort
    if context.cases >= max(limit, MAX_CASES[effort]):
        return None
    outer = context.add(*problem.facts.values()).changed(cases=context.cases + 1)
    undecided = (c for c in _conditions(problem) if not (outer.settle(c) or outer.settle(negate(c))))
    if (condition := next(undecided, None)) is None:
        simpler = [simplify_fact(outer, fact) for fact in outer.literals]
        is_news = any(fact.conclusion not in outer.known for fact in simpler)
        is_news = is_news or simplify_fact(outer, K.assume(goal)).conclusion is not goal
        return outer.add(*simpler).search(goal, effort) if is_news else None
    proofs = []
    for case in (condition, negate(condition)):
        inner = outer.supposing(case)
        proof = inner.search_gently(goal, effort)
        if proof is None or proof.assumptions <= outer.assumed:
            return proof
        proofs.append(proof)
    return by_cases(condition, *proofs)
