"""Dropping the checks on indices that cannot fail. Trusted.

An entry of a computed array, such as `vector(T, ...)[t]`, is defined only if the index is in range, and its term says
so. Nearly always that is plain from the enclosing ranges, from a hypothesis, or from the entry itself. The check is
then dropped, so that only the doubtful ones are proved and printed.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from fractions import Fraction
from functools import lru_cache

from regretless.terms.binding import lam, open_binder
from regretless.terms.definedness import Definedness, Shape, split_offset
from regretless.terms.expr import IN_RANGE
from regretless.terms.logic import INEQUALITIES, OVER_A_RANGE, conjuncts
from regretless.terms.sorts import INT, Fn
from regretless.terms.statement import Statement, Variable
from regretless.terms.term import TRUE, ZERO, Term, make, node, subterms


def _is_check(term: Term) -> bool:
    return term.op == "provided" and term.args[1].data == IN_RANGE


@lru_cache(maxsize=1 << 13)
def unchecked(term: Term) -> Term:
    """With no checks at all, for the steps of a proof: their truth is not claimed, and the kernel's logic is total."""
    if _is_check(term):
        return unchecked(term.args[0])
    return make(term.op, tuple(map(unchecked, term.args)), term.data) if term.args else term


def without_idle_checks(formula: Term, variables: Iterable[Variable], hypotheses: Iterable[Term] = ()) -> Term:
    if unchecked(formula) is formula:
        return formula
    known = Statement(tuple(variables), tuple(hypotheses), formula)
    return _pruned(formula, known.definedness, {part for fact in known.conditions for part in conjuncts(fact)})


def _gap(fact: Term) -> tuple[Term, Term, Fraction] | None:
    """An inequality between integers, as (a, b, k) for a + k <= b."""
    if fact.op not in INEQUALITIES or any(side.sort != INT for side in fact.args):
        return None
    (low, more), (high, less) = map(split_offset, fact.args if fact.op[0] == "l" else fact.args[::-1])
    return low, high, more - less + (fact.op[1] == "t")


def _follows(doubt: Term, facts: Iterable[Term]) -> bool:
    wanted = _gap(doubt)
    return any(wanted and gap and gap[:2] == wanted[:2] and gap[2] >= wanted[2] for gap in map(_gap, facts))


def _pruned(term: Term, at: Definedness, facts: set[Term]) -> Term:
    if unchecked(term) is term:
        return term
    args = term.args
    if _is_check(term):
        entry, (_, position, size) = _pruned(args[0], at, facts), unchecked(args[1]).args
        doubts = [doubt for doubt in conjuncts(at.inside(position, size)) if not _follows(doubt, facts)]
        if doubts and not isinstance(entry.sort, Fn):
            doubts = [doubt for doubt in doubts if not _follows(doubt, conjuncts(at.defined(entry)))]
        is_idle = not doubts and (position in subterms(entry) or at.defined(position) is TRUE)
        return entry if is_idle else node("provided", entry, unchecked(args[1]))
    if term.op == "notation":  # what it shows stands outside the ranges that its meaning has
        meaning = _pruned(args[0], at, facts)
        shown = [unchecked(part) if unchecked(meaning) is meaning else _pruned(part, at, facts) for part in args[1:]]
        return make(term.op, (meaning, *shown), term.data)
    if term.op == "lam":
        return _under(term, at, facts, None)
    bounds = (
        args[:2] if term.op in OVER_A_RANGE else (ZERO, args[0]) if term.op in ("vec", "surely", "expect") else None
    )
    parts = [
        _under(part, at, facts, bounds)
        if part.op == "lam" and (term.op != "expect" or part is args[3])
        else _pruned(part, at, facts)
        for part in args
    ]
    return make(term.op, tuple(parts), term.data)


def _under(function: Term, at: Definedness, facts: set[Term], bounds: tuple[Term, ...] | None) -> Term:
    """For a history, the bounds are those of each draw."""
    variable, body = open_binder(function, *at.shapes, *at.ranges, *facts)
    shapes: Mapping[Term, Shape] = {**at.shapes, variable: ()}
    ranges = at.ranges if bounds is None else {**at.ranges, variable: (unchecked(bounds[0]), unchecked(bounds[1]))}
    return lam(variable, _pruned(body, Definedness(shapes, ranges), facts), function.data[1])
