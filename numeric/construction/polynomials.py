"""Arbitrary functions of any sort, as closed formulas."""

from __future__ import annotations

import random
from collections.abc import Sequence
from fractions import Fraction

from regretless.numeric.judge.functions import arguments_of
from regretless.terms import BOOL, INT, ONE, ZERO, Fn, Sort, Term, apply, lam, node, num, var


def parameters(sort: Sort) -> list[Term]:
    """A variable for each argument of a function."""
    return [var(f"{'v' if isinstance(each, Fn) else 'u'}{k}'", each) for k, each in enumerate(arguments_of(sort)[0])]


def close(arguments: Sequence[Term], body: Term) -> Term:
    for argument in reversed(arguments):
        body = lam(argument, body, argument.data[0].rstrip("'"))
    return body


def random_function(sort: Sort, rng: random.Random) -> Term:
    """A quadratic in the arguments and the first entries of vectors; or its floor, or where it is not negative."""
    arguments, result, features = parameters(sort), arguments_of(sort)[1], [ONE]
    for argument in arguments:
        features += [apply(argument, num(k)) for k in range(3)] if isinstance(argument.sort, Fn) else [argument]
    weights = [num(Fraction(weight)) for weight in ("1", "2", "-1", "1/2", "-1/3", "3")]
    terms = [node("mul", rng.choice(weights), feature) for feature in features]
    terms += [node("mul", rng.choice(weights), *rng.choices(features[1:], k=2)) for _ in range(len(features) // 2)]
    value = node("add", *terms)
    return close(
        arguments, node("ge", value, ZERO) if result == BOOL else node("floor", value) if result == INT else value
    )
