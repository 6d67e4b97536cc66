"""Prove a step as a claim of its own, from the few facts that bear on it.

Late in a proof dozens of facts are known, and they drown a method that would succeed on three of them. So the goal is
tried with ever wider circles of facts, nearest first. A circle is skipped if a sample point shows that it is not
enough. Whatever has no value at a sample point becomes a plain array first; so at the first tries does each inner sum,
such as a norm in a sum over rounds: whole as it was written, and then part by part.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import islice

from regretless import kernel as K
from regretless.kernel import Theorem, normal
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import generalized
from regretless.tactics.core.method import FULL
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.rewriting import simplify_throughout
from regretless.tactics.sampling.evaluation import is_transparent
from regretless.tactics.series.points import seems_to_follow
from regretless.tactics.series.search import is_crowded
from regretless.tactics.steps.abstraction import Abstraction
from regretless.tactics.steps.consequences import signs_of_squares, with_squared_norms
from regretless.tactics.steps.forms import unfolded
from regretless.tactics.symbolic import OVER_RANGE, SCALAR, quantified_range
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
    lam,
    lower,
    node,
    spine,
    subterms,
    var,
    within,
)

Ends = tuple[Term, ...]  # of a range
MAX_NEAR = 10  # facts that are each tried as the one that is missing
MAX_FACTS = 40  # in a circle
MAX_CLAIMS = 2  # that are tried at one level of detail


def by_isolation(context: Context, goal: Term, effort: int) -> Theorem | None:
    """A goal about all the rounds comes here early, unless it is a small claim already. Any other comes last."""
    if not (statement := context.session.statement):
        return None
    sizes = {size for variable in statement.variables for size in variable.shape}
    is_over_rounds = any(p.op in OVER_RANGE or (p.op == "app" and p.args[1] in sizes) for p in subterms(goal))
    if effort < FULL and not (is_over_rounds and is_crowded(context, goal)):
        return None
    known = with_squared_norms(context)
    facts = [fact for fact in known.known.values() if _is_about_indices(fact.conclusion)]
    facts += [simplify_throughout(known, f) for f in facts if any(p.op == "ite" for p in subterms(f.conclusion))]
    return alone(_knowing(known, facts), goal, [fact.conclusion for fact in facts], effort)


def alone(context: Context, goal: Term, facts: Sequence[Term], effort: int) -> Theorem | None:
    """The goal from some of these facts, which the context knows."""
    inner = _inner_ranges(context)
    rounds = [ends for ends in _ranges(goal, *facts) if ends not in inner and ends[1].free <= goal.free]
    rounds = sorted(rounds, key=lambda ends: ends not in _ranges(goal) and not _indexes(ends[1], goal))[:1]
    squares = [
        sign
        for rule in signs_of_squares(context)
        for sign in _in_every_round(context, rule.theorem, rule.variables, rounds)
    ]
    context, formulas = _knowing(context, squares), [goal, *facts, *(sign.conclusion for sign in squares)]
    written = [lower(context.as_written(formula)) for formula in (goal, *facts)]

    def is_inner(term: Term) -> bool:
        return _is_opaque(term) or (term.op == "sum" and (normal(term.args[0]), normal(term.args[1])) in inner)

    tried = set[frozenset[Term]]()
    for (goal, *facts), is_hidden in ((written, is_inner), (formulas, is_inner), (formulas, _is_opaque)):
        abstraction = Abstraction([goal, *facts], is_hidden)
        if (outcome := frozenset(map(normal, abstraction.values.values()))) in tried:
            continue
        tried.add(outcome)
        extra = dict(_about_arrays(context, abstraction, rounds))
        claim, premises = abstraction(goal), dict.fromkeys([*map(abstraction, facts), *extra])
        circles = _circles(claim, [f for f in premises if f is not TRUE and is_transparent(f)])
        most = MAX_FACTS if abstraction.values else min(MAX_FACTS, len(context.known) - 2)  # or nothing is gained
        plausible = (circle for circle in circles if len(circle) <= most and seems_to_follow(circle, claim))
        for circle in islice(plausible, MAX_CLAIMS if is_transparent(claim) else 0):
            if proof := _from(_knowing(context, [*extra.values()]), abstraction, claim, circle, effort):
                return proof
    return None


def _indexes(end: Term, goal: Term) -> bool:
    return any(entry.args[1] is end for entry in subterms(goal) if entry.op == "app")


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


def _from(context: Context, abstraction: Abstraction, goal: Term, facts: list[Term], effort: int) -> Theorem | None:
    blank, budget = context.blank().changed(locals=context.locals).add(*map(K.assume, facts)), context.session.budget
    with budget.goals.waived(), budget.facts.waived():
        proof = deepen(blank, goal, effort)
        used = [fact for fact in facts if proof and fact in proof.assumptions]
        for fact in used:
            proof = proof and K.discharge(fact, proof)
        proof = proof and K.instantiate(proof, abstraction.values)
        for _ in used:
            proof = proof and context.meet(proof)
        return proof


def _is_about_indices(formula: Term) -> bool:
    """It has no quantifier over anything else."""
    return all(part.args[0].sort[0] == INT for part in subterms(formula) if part.op == "forall")


def _is_opaque(term: Term) -> bool:
    if term.sort not in (INT, REAL):
        return False
    if term.op == "app":
        return any(isinstance(argument.sort, Fn) or argument.sort in (BOOL, REAL) for argument in spine(term)[1])
    return term.op not in (*SCALAR, *OVER_RANGE, "var", "bound")


def _ranges(*formulas: Term) -> list[Ends]:
    """Those of their sums and quantifiers."""
    found = (
        part.args[:2] if part.op == "sum" else part.op == "forall" and quantified_range(part)
        for part in subterms(*formulas)
    )
    return [ends for ends in found if ends and not (ends[0].depth or ends[1].depth)]


def _inner_ranges(context: Context) -> set[Ends]:
    """The ranges of the written sums that depend on an outer index, and that have no other range within them."""
    sums = [part for part in subterms(*map(lower, context.session.written)) if part.op == "sum"]
    ranges = {whole: whole.args[:2] for whole in sums if not (whole.args[0].depth or whole.args[1].depth)}
    outer = {ends for whole, ends in ranges.items() if any(ranges.get(part, ends) != ends for part in subterms(whole))}
    return {(normal(ends[0]), normal(ends[1])) for whole, ends in ranges.items() if whole.depth and ends not in outer}


def _about_arrays(context: Context, abstraction: Abstraction, rounds: list[Ends]) -> Iterator[tuple[Term, Theorem]]:
    """What hiding would lose, with its proof: that a term is never negative, and where a sequence starts."""
    index = var("?k", INT)
    for name, function in list(abstraction.values.items()):
        is_sequence = isinstance(function.sort, Fn) and not isinstance(function.sort.result, Fn)
        value, entry = (apply(function, index), apply(name, index)) if is_sequence else (function, name)
        if value.op in ("sum", "expect") and (sign := context.prove(node("le", ZERO, value))):
            signed = node("le", ZERO, entry)
            for low, high in rounds if is_sequence else ():
                guard = within(index, low, node("add", high, ONE))
                everywhere = normal(node("forall", lam(index, node("implies", guard, signed))))
                yield everywhere, generalized(index, K.discharge(guard, sign))
            if not is_sequence:
                yield normal(signed), sign
        if is_sequence:
            start = unfolded(context, normal(apply(function, ZERO)))
            yield normal(node("eq", apply(name, ZERO), abstraction.named(start.new))), start.theorem


def _circles(goal: Term, facts: list[Term]) -> Iterator[list[Term]]:
    """All that is said of the goal's unknowns; then of one more fact's, the latest first; then of ever more."""
    own = reached = _unknowns(goal)
    near = [own | _unknowns(fact) for fact in reversed(facts) if _is_linked(fact, own)]
    choices = [own, *sorted(dict.fromkeys(near), key=len)[:MAX_NEAR]]
    for _ in range(2):
        choices.append(reached := reached.union(*(_unknowns(fact) for fact in facts if _is_linked(fact, reached))))
    for unknowns in dict.fromkeys(choices):
        yield [fact for fact in facts if _unknowns(fact) <= unknowns]


def _unknowns(formula: Term) -> frozenset[Term]:
    """Sizes and indices link everything, and so do not count."""
    return frozenset(variable for variable in formula.free if variable.sort != INT or variable.data[0][0] == "?")


def _is_linked(fact: Term, reached: frozenset[Term]) -> bool:
    """Between two formulas about arrays or hidden terms, a shared constant is no link."""
    shared = reached & _unknowns(fact)
    return bool(_has_arrays(shared) if _has_arrays(reached) and _has_arrays(_unknowns(fact)) else shared)


def _has_arrays(unknowns: frozenset[Term]) -> bool:
    return any(isinstance(unknown.sort, Fn) or unknown.data[0][0] == "?" for unknown in unknowns)
