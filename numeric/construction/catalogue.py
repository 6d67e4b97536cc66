"""Closed formulas to try for unknown functions and sets."""

from __future__ import annotations

import random
from collections.abc import Mapping, Sequence
from typing import Any

from regretless.numeric.construction.grounding import dimension, meaning
from regretless.numeric.construction.polynomials import close, random_function
from regretless.numeric.construction.solving import Solver
from regretless.numeric.judge.exact import as_term
from regretless.numeric.judge.functions import arguments_of, is_discrete
from regretless.numeric.models.sketches import plainest, realise
from regretless.terms import (
    BOOL,
    INT,
    ONE,
    REAL,
    VECTOR,
    Term,
    Variable,
    apply,
    make,
    node,
    open_binder,
    replace,
    spine,
    substitute,
    var,
)  # fmt: skip
from regretless.terms.derivatives import derivative


def choose_functions(
    variables: Sequence[Variable], formulas: Sequence[Term], known: Mapping[Term, Any], rng: random.Random
) -> dict[Term, Term]:
    """Arbitrary polynomials, or else the Euclidean map with its derivatives on the whole space. A function that a
    `path` calls the derivative of another is made so.
    """
    constrained = any(part.op == "forall" for formula in formulas for part in meaning(formula))
    euclidean = rng.random() < (0.8 if constrained else 0.25)
    alike = rng.random() < 0.2  # functions of one sort are the same
    chosen: dict[Term, Term] = {}
    for variable in variables:
        sort = variable.term.sort
        arguments, result = arguments_of(sort)
        if euclidean and (result == BOOL or (VECTOR in arguments and result == REAL)):
            length = dimension(variable.term, formulas)
            chosen[variable.term] = realise(plainest(sort), sort, length if length.free <= known.keys() else ONE)
        else:
            chosen[variable.term] = random_function(sort, rng)
        if alike:
            chosen[variable.term] = next(value for other, value in chosen.items() if other.sort == variable.term.sort)
    for formula in formulas:
        for term in meaning(formula):
            if term.op == "path":
                _link(term, chosen, known)
    return chosen


def _link(path: Term, chosen: dict[Term, Term], known: Mapping[Term, Any]) -> None:
    """Makes an unknown in the slope of a path the function that the path needs."""
    curve, slope = path.args[:2]
    for level in range(path.depth):  # open the binders round the path, innermost first
        index = var(f"i{level}'", dict(curve.loose | slope.loose).get(0, INT))
        curve, slope = (apply(make("lam", (part,), (index.sort, "")), index) for part in (curve, slope))
    time, rate = open_binder(slope, curve)
    for use in meaning(rate):
        head, arguments = spine(use)
        plain = all(argument.op == "var" for argument in arguments) and len(set(arguments)) == len(arguments)
        if head not in chosen or head in curve.free or time not in arguments or use.sort != REAL or not plain:
            continue
        unknown, others = var("slope'"), {f: value for f, value in chosen.items() if f is not head}
        try:
            wanted = derivative(substitute(apply(curve, time), others), time)
        except ArithmeticError:
            return
        gap = node("sub", substitute(replace(rate, {use: unknown}), others), wanted)
        value = Solver().root(gap, unknown)
        if value is not None and as_term(value).free - set(arguments) <= _scalars(gap) | known.keys():
            chosen[head] = close(arguments, as_term(value))
        return


def _scalars(term: Term) -> set[Term]:
    return {part for part in term.free if is_discrete(part.sort) and not part.data[0].endswith("'")}
