"""Proofs of a statement from the theorem of a neighbouring one.

The audit changes a result a little and asks whether it still holds. Often that follows from the result itself: a
changed conclusion from the old one, and a dropped hypothesis by a short search in the case where it fails.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from itertools import islice

from regretless import kernel as K
from regretless.kernel import Theorem, normal
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, at, by_cases, core
from regretless.tactics.core.method import ROUTINE, THOROUGH
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.search import part_by_part
from regretless.tactics.prover import opening
from regretless.tactics.series import has_arrays
from regretless.tactics.series.enumeration import few_values
from regretless.terms import FALSE, HISTORY, INT, ZERO, Statement, Term, apply, lam, node, num, substitute, var


def prove_from(statement: Statement, other: Theorem, hunches: Sequence[Term] = ()) -> Theorem | None:
    """From a theorem with the same hypotheses and another conclusion, and the first hunch that is easily proved."""
    context, admissible, goal = opening(statement)
    visible = {variable.term for variable in statement.variables}
    context.session.written += hunches
    attempts = (deepen(context, core(hunch), THOROUGH) for hunch in hunches if hunch.free <= visible)
    facts = islice(filter(None, attempts), 1)
    proof = deepen(context.add(K.modus_ponens(other, K.assume(admissible)), *facts, focus=True), goal, THOROUGH)
    return proof and K.discharge(admissible, proof)


def prove_in_turn(statement: Statement, theorems: Sequence[Theorem]) -> Theorem | None:
    """From theorems that each assume its hypotheses and the conclusions before them. The last has its conclusion."""
    context, admissible, _ = opening(statement)
    proof = None
    for theorem in theorems:
        if (proof := context.meet(theorem, ROUTINE)) is None:
            return None
        context = context.add(proof)
    return proof and K.discharge(admissible, proof)


def prove_without(statement: Statement, hypothesis: Term, weaker: Theorem, *lemmas: Theorem) -> Theorem | None:
    """From a theorem of the statement with one more hypothesis, and a short search for the case where that fails."""
    context, admissible, goal = opening(statement)
    condition = core(statement.definedness.holds(hypothesis))
    premises = deepen(context.add(K.assume(condition)), weaker.conclusion.args[0], ROUTINE)
    if premises is None:
        return None
    usual = K.modus_ponens(weaker, premises)

    def as_implied(effort: int) -> Theorem | None:
        implied = deepen(context, condition, effort)
        return implied and K.modus_ponens(K.discharge(condition, usual), implied)

    def in_two_cases() -> Theorem | None:
        otherwise = _exceptional(context.add(K.assume(K.negate(condition)), *lemmas), condition, goal)
        return otherwise and by_cases(condition, usual, otherwise)

    if has_arrays(condition):
        proof = as_implied(THOROUGH) or in_two_cases()
    else:
        proof = as_implied(ROUTINE) or in_two_cases() or as_implied(THOROUGH)
    return proof and K.discharge(admissible, proof)


def _exceptional(context: Context, condition: Term, goal: Term) -> Theorem | None:
    """The goal where the condition fails. That may be impossible, or leave a size no value but 0."""
    if absurd := deepen(_at_the_start(context), FALSE, ROUTINE):
        return K.by_contradiction(goal, absurd)
    if has_arrays(condition):
        return None
    only = few_values(context, condition, 1)
    if only is None or (known := context.settle(core(node("eq", only[0], num(only[1][0]))))) is None:
        return deepen(context, goal, THOROUGH)
    value = Equation(only[0], num(only[1][0]), known)
    facts = [value.carry(fact, _with(fact.conclusion, value.old)) for fact in context.known.values()]
    inner = _at_the_start(context.blank().add(*facts))
    absurd, there = deepen(inner, FALSE, ROUTINE), normal(_with(goal, value.old)(value.new))
    proof = K.by_contradiction(there, absurd) if absurd else part_by_part(inner, there, _one_part, Context.add)
    return proof and value.reversed().carry(proof, _with(goal, value.old))


def _with(formula: Term, variable: Term) -> Callable[[Term], Term]:
    return lambda value: substitute(formula, {variable: value})


def _at_the_start(context: Context) -> Context:
    """What holds surely, and in every round, holds in the first round of the path whose draws are all 0."""

    def instances(fact: Theorem, depth: int) -> Iterator[Theorem]:
        formula = fact.conclusion
        if formula.op == "and":
            for part in K.split(fact):
                yield from instances(part, depth)
        elif formula.op == "forall" and depth and (sort := formula.args[0].sort[0]) in (HISTORY, INT):
            first = at(fact, ZERO if sort == INT else lam(var("s", INT), ZERO))
            if met := context.meet(first, ROUTINE) if first.conclusion.op == "implies" else first:
                yield met
                yield from instances(met, depth - 1)

    return context.add(*(each for fact in context.known.values() for each in instances(fact, 3)), focus=True)


def _one_part(context: Context, goal: Term) -> Theorem | None:
    return _for_want_of_a_path(context, goal) or deepen(context, goal, THOROUGH)


def _for_want_of_a_path(context: Context, goal: Term) -> Theorem | None:
    """Anything holds surely if the first draw has no outcome."""
    if goal.op != "forall" or goal.args[0].sort[0] != HISTORY:
        return None
    inner, history = context.fix(HISTORY)
    if (claim := normal(apply(goal.args[0], history))).op != "implies":
        return None
    absurd = deepen(inner.add(at(K.assume(claim.args[0]), ZERO), focus=True), FALSE, ROUTINE)
    return absurd and K.generalize(goal, history, K.discharge(claim.args[0], K.by_contradiction(claim.args[1], absurd)))
