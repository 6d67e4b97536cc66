"""What to hide when a step becomes a claim about plain arrays, and what has to be said of it.

The first try hides the most: each inner sum, such as a norm in a sum over rounds, whole as it was written. The second
hides the parts into which the normal form scatters those, so that they can cancel. The last hides only what has no
value at a sample point, such as an expectation or f(x[t]).
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import Theorem, normal
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import generalized
from regretless.tactics.sampling.evaluation import is_transparent
from regretless.tactics.steps.abstraction import Abstraction
from regretless.tactics.steps.consequences import signs_of_squares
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


class PlainClaim(NamedTuple):
    goal: Term
    facts: list[Term]
    values: dict[Term, Term]  # what each new variable stands for
    support: list[Theorem]  # of those facts that the context did not know


def plain_claims(context: Context, goal: Term, facts: Sequence[Term]) -> Iterator[PlainClaim]:
    inner = _inner_ranges(context)
    rounds = _rounds(goal, facts, inner)
    rules = signs_of_squares(context)
    squares = [sign for rule in rules for sign in _in_every_round(context, rule.theorem, rule.variables, rounds)]
    written = [lower(context.as_written(formula)) for formula in (goal, *facts)]
    scattered = [goal, *facts, *(sign.conclusion for sign in squares)]

    def is_inner(term: Term) -> bool:
        return _is_opaque(term) or (term.op == "sum" and (normal(term.args[0]), normal(term.args[1])) in inner)

    tried = []
    for formulas, is_hidden in ((written, is_inner), (scattered, is_inner), (scattered, _is_opaque)):
        abstraction = Abstraction(formulas, is_hidden)
        if (hidden := set(map(normal, abstraction.values.values()))) not in tried:
            tried.append(hidden)
            extra = dict(_about_arrays(context, abstraction, rounds))
            claim, *premises = map(abstraction, formulas)
            premises = [
                fact for fact in dict.fromkeys([*premises, *extra]) if fact is not TRUE and is_transparent(fact)
            ]
            if is_transparent(claim):
                yield PlainClaim(claim, premises, abstraction.values, [*squares, *extra.values()])


def _rounds(goal: Term, facts: Sequence[Term], inner: set[Ends]) -> list[Ends]:
    """The range that the goal is about, if any: it sums over it, or else reads an entry at its end."""
    outer = [ends for ends in _ranges(goal, *facts) if ends not in inner and ends[1].free <= goal.free]
    indices = {entry.args[1] for entry in subterms(goal) if entry.op == "app"}
    return sorted(outer, key=lambda ends: ends not in _ranges(goal) and ends[1] not in indices)[:1]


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
