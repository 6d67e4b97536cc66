"""Instances that break one hypothesis. A run of the algorithm meets them all, so one of its variables is disturbed."""

from __future__ import annotations

from collections.abc import Iterator

from regretless.terms import (
    BOOL,
    HISTORY,
    INT,
    ONE,
    REAL,
    ZERO,
    Fn,
    Statement,
    Step,
    Term,
    Variable,
    apply,
    conjunction,
    fresh,
    lam,
    node,
    substitute,
)
from regretless.terms.expr import Expr
from regretless.terms.text import to_text
from regretless.terms.vocabulary import where

_NAMES: dict[object, str] = {INT: "i", REAL: "s", HISTORY: "ω"}


def disturbances(statement: Statement, lost: Term) -> Iterator[list[Step]]:
    """For each variable of the lost hypothesis, claims that fail only where the statement without it does.

    Each says: if the disturbed values meet the other hypotheses and not the lost one, they meet the conclusion.
    Its one reason describes the disturbance.
    """
    holds = statement.definedness.holds
    sizes = {
        part for variable in statement.variables for size in variable.shape if size is not None for part in size.free
    }
    for variable in reversed(statement.variables):
        if variable.term in lost.free - sizes:
            others = [holds(hypothesis) for hypothesis in statement.hypotheses if variable.term in hypothesis.free]
            claim = node("implies", conjunction([node("not", holds(lost)), *others]), statement.conclusion)
            yield [
                Step(substitute(claim, {variable.term: value}), reasons=(description,))
                for description, value in _replacements(variable)
            ]


def _replacements(variable: Variable) -> Iterator[tuple[str, Term]]:
    arguments: list[Term] = []
    entry, sizes = variable.term, [size for size in variable.shape if size is not None]
    while isinstance(entry.sort, Fn):
        arguments.append(fresh(_NAMES.get(entry.sort.argument, "v"), entry.sort.argument, entry, *sizes))
        entry = apply(entry, arguments[-1])
    for value in _values(variable, arguments, Expr(entry)):
        description = f"{to_text(entry)} replaced by {to_text(value)}"
        for argument in reversed(arguments):
            value = lam(argument, value)
        yield description, value


def _values(variable: Variable, arguments: list[Term], entry: Expr) -> Iterator[Term]:
    """Each reads the old entry, so that it is defined at the same indices."""
    if entry.term.sort == BOOL:
        yield from ((entry | ~entry).term, (~entry).term)
        return
    changed = [-entry, entry + 1, entry - 1, 0 * entry, 8 * entry, entry + 30, entry - 30]
    yield from (value.term for value in changed + [entry / 8] * (entry.term.sort == REAL))
    indexed = [(index, size) for index, size in zip(arguments, variable.shape, strict=False) if size is not None]
    for index, size in dict.fromkeys(indexed[:1] + indexed[-1:]):
        last = node("sub", size, ONE)
        if None not in variable.shape[arguments.index(index) :]:  # a round goes with a history of that length
            yield substitute(entry.term, {index: node("sub", last, index)})
        for place in (ZERO, last):
            for value in (-entry, entry + 3, entry - 3):
                yield where(Expr(index) == Expr(place), value, entry).term
