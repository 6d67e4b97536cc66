"""Prove a step as a claim of its own, from the few facts that bear on it.

Late in a proof dozens of facts are known, and they drown a method that would succeed on three of them. So the goal is
tried with ever wider circles of facts, nearest first. A circle is skipped if a sample point shows that it is not
enough. Whatever has no value at a sample point becomes a plain array first; so at the first try does each inner sum,
such as a norm in a sum over rounds.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice

from regretless import kernel as K
from regretless.kernel import Theorem, normal
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import generalized
from regretless.tactics.core.method import FULL, Prove
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.rewriting import simplify_throughout
from regretless.tactics.series.floats import is_transparent
from regretless.tactics.series.points import seems_to_follow
from regretless.tactics.series.shapes import quantified_range
from regretless.tactics.steps.abstraction import Abstraction
from regretless.tactics.steps.consequences import signs_of_squares, with_squared_norms
from regretless.tactics.steps.forms import unfolded
from regretless.terms import (
    BOOL,
    HISTORY,
    INT,
    ONE,
    REAL,
    TRUE,
    ZERO,
    Fn,
    Term,
    apply,
    lower,
    node,
    spine,
    subterms,
    var,
    within,
)
from regretless.terms.lowering import is_described

Ends = tuple[Term, ...]  # of a range
FEW_FACTS = 16  # so few drown nothing
MAX_NEAR = 10  # facts that are each tried as the one that is missing
MAX_FACTS = 40  # in a circle
MAX_CLAIMS = 3  # that are tried at one level of detail
GUESSES = 300  # for each of them, short of the full effort


def when_crowded(prove: Prove) -> Prove:
    """A small claim about plain arrays goes to the methods for sums as it stands, and comes here only at the last."""

    def method(context: Context, goal: Term, effort: int) -> Theorem | None:
        is_crowded = len(context.known) > FEW_FACTS or not all(map(is_transparent, (goal, *context.known)))
        return prove(context, goal, effort) if context.session.statement and (is_crowded or effort == FULL) else None

    return method


def by_isolation(context: Context, goal: Term, effort: int) -> Theorem | None:
    known = with_squared_norms(context)
    denial = simplify_throughout(known, K.assume(K.negate(goal)))
    facts = [simplify_throughout(known, fact) for fact in known.known.values() if _is_about_indices(fact.conclusion)]
    known = _knowing(known, facts)
    proof = alone(known, K.negate(denial.conclusion), [fact.conclusion for fact in facts], effort)
    return proof and K.by_contradiction(goal, K.contradiction(proof, denial))


def alone(context: Context, goal: Term, facts: Sequence[Term], effort: int) -> Theorem | None:
    """The goal from some of these facts, which the context knows."""
    inner = _inner_ranges(context)
    rounds = [over for over in _ranges(goal) if over not in inner][:1]
    squares = [
        sign
        for rule in signs_of_squares(context)
        for sign in _in_every_round(context, rule.theorem, rule.variables, rounds)
    ]
    context, facts = _knowing(context, squares), [*facts, *(sign.conclusion for sign in squares)]
    levels = [lambda term: _is_opaque(term) or (term.op == "sum" and term.args[:2] in inner)] * bool(inner)
    for is_hidden in (*levels, _is_opaque):
        abstraction = Abstraction([goal, *facts], is_hidden)
        extra = list(_about_arrays(context, abstraction, rounds))
        known = _knowing(context, extra)
        claim, premises = abstraction(goal), [*map(abstraction, (*facts, *(fact.conclusion for fact in extra)))]
        premises = [formula for formula in dict.fromkeys(premises) if formula is not TRUE and is_transparent(formula)]
        circles = _circles(claim, premises) if is_transparent(claim) else ()
        is_new = partial(_is_new, known, abstraction)
        plausible = (circle for circle in circles if is_new(circle) and seems_to_follow(circle, claim))
        for circle in islice(plausible, 1 if effort == FULL else MAX_CLAIMS):
            if proof := _from(known, abstraction, claim, circle, effort):
                return proof
    return None


def _knowing(context: Context, facts: Sequence[Theorem]) -> Context:
    """They can be looked up, and are not used in any other way."""
    return context.changed(known=context.known | {fact.conclusion: fact for fact in facts})


def _in_every_round(
    context: Context, fact: Theorem, variables: Sequence[Term], rounds: list[Ends]
) -> Iterator[Theorem]:
    """What holds at every index, said of the goal's rounds and of its local indices, on the path at hand."""
    if context.history is not None:
        fact = K.instantiate(fact, {variable: context.history for variable in variables if variable.sort == HISTORY})
    indices = [variable for variable in variables if variable.sort == INT]
    if not indices:
        yield fact
    for index in indices if len(indices) == 1 else ():
        for low, high in rounds:
            yield generalized(index, K.discharge(within(index, low, node("add", high, ONE)), fact))
        for local in context.locals if not rounds else ():
            yield from [K.instantiate(fact, {index: local})] if local.sort == INT else ()


def _is_new(context: Context, abstraction: Abstraction, circle: list[Term]) -> bool:
    """It is not the very problem that the other methods get."""
    return bool(abstraction.values) or len(circle) < len(context.known) - 1


def _from(context: Context, abstraction: Abstraction, goal: Term, facts: list[Term], effort: int) -> Theorem | None:
    blank, budget = context.blank().changed(locals=context.locals).add(*map(K.assume, facts)), context.session.budget
    with budget.goals.waived(), budget.guesses.limit(budget.guesses.left if effort == FULL else GUESSES):
        proof = deepen(blank, goal, effort)
        used = [fact for fact in facts if proof and fact in proof.assumptions]
        for fact in used:
            proof = proof and K.discharge(fact, proof)
        proof = proof and K.instantiate(proof, abstraction.values)
        for _ in used:
            proof = proof and context.meet(proof)
        return proof
    return None


def _is_about_indices(formula: Term) -> bool:
    """It has no quantifier over anything else."""
    return all(part.args[0].sort[0] == INT for part in subterms(formula) if part.op == "forall")


def _is_opaque(term: Term) -> bool:
    if term.sort not in (INT, REAL):
        return False
    if term.op == "app":
        return any(isinstance(argument.sort, Fn) or argument.sort in (BOOL, REAL) for argument in spine(term)[1])
    return term.op == "expect" or is_described(term.op)


def _ranges(goal: Term) -> list[Ends]:
    """Those of its sums and quantifiers."""
    wholes = [part.args[:2] for part in subterms(goal) if part.op == "sum"]
    wholes += filter(None, (quantified_range(part) for part in subterms(goal) if part.op == "forall"))
    return [(low, high) for low, high in wholes if not (low.depth or high.depth)]


def _inner_ranges(context: Context) -> set[Ends]:
    """The ranges of the written sums that depend on an outer index, and that have no other range within them."""
    sums = [part for part in subterms(*map(lower, context.session.written)) if part.op == "sum"]
    ranges = {whole: whole.args[:2] for whole in sums if not (whole.args[0].depth or whole.args[1].depth)}
    outer = {ends for whole, ends in ranges.items() if any(ranges.get(part, ends) != ends for part in subterms(whole))}
    return {(normal(ends[0]), normal(ends[1])) for whole, ends in ranges.items() if whole.depth and ends not in outer}


def _about_arrays(context: Context, abstraction: Abstraction, rounds: list[Ends]) -> Iterator[Theorem]:
    """What hiding would lose: that a term is never negative, and the value of a sequence at its start."""
    index = var("?k", INT)
    for function in list(abstraction.values.values()):
        is_sequence = isinstance(function.sort, Fn) and not isinstance(function.sort.result, Fn)
        value = normal(apply(function, index)) if is_sequence else function
        if value.op in ("sum", "expect") and (sign := context.prove(node("le", ZERO, value))):
            yield from _in_every_round(context, sign, [index] * is_sequence, rounds)
        if is_sequence and (start := unfolded(context, normal(apply(function, ZERO)))).new is not start.old:
            yield start.theorem


def _circles(goal: Term, facts: list[Term]) -> Iterator[list[Term]]:
    """All that is said of the goal's unknowns; then of one more fact's, the latest first; then of ever more."""
    own = reached = _unknowns(goal)
    near = [own | _unknowns(fact) for fact in reversed(facts) if _is_linked(fact, own)]
    choices = [own, *sorted(dict.fromkeys(near), key=len)[:MAX_NEAR]]
    for _ in range(2):
        choices.append(reached := reached.union(*(_unknowns(fact) for fact in facts if _is_linked(fact, reached))))
    for unknowns in dict.fromkeys(choices):
        if len(circle := [fact for fact in facts if _unknowns(fact) <= unknowns]) <= MAX_FACTS:
            yield circle


def _unknowns(formula: Term) -> frozenset[Term]:
    """Sizes and indices link everything, and so do not count."""
    return frozenset(variable for variable in formula.free if variable.sort != INT or variable.data[0][0] == "?")


def _is_linked(fact: Term, reached: frozenset[Term]) -> bool:
    """Between two formulas about arrays or hidden terms, a shared constant is no link."""
    shared = reached & _unknowns(fact)
    return bool(_has_arrays(shared) if _has_arrays(reached) and _has_arrays(_unknowns(fact)) else shared)


def _has_arrays(unknowns: frozenset[Term]) -> bool:
    return any(isinstance(unknown.sort, Fn) or unknown.data[0][0] == "?" for unknown in unknowns)
