"""Instances as exact points, from which the falsifier can search.

An algorithm runs in mpmath, but on small inputs most of what it makes is rational, or the root of a rational. Such
numbers are recognised from their digits. A variable with any other entry is left out, and so is a function given as
code. A wrong guess only loses the point, since the judge evaluates every hypothesis again.
"""

from __future__ import annotations

import random
from collections.abc import Iterator
from contextlib import suppress
from fractions import Fraction
from typing import Any

from regretless.numeric.construction.grounding import Point, indices
from regretless.numeric.judge.evaluation import BUDGET, Evaluator
from regretless.numeric.judge.exact import Exact, Number
from regretless.numeric.judge.functions import Function, Table, canonical, is_discrete
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.trials.drawing import Source
from regretless.numeric.trials.instances import Instances
from regretless.numeric.trials.precise import Precise
from regretless.terms import Statement

_DRAWS = 6
_LARGEST_DENOMINATOR, _ERROR = 10**12, Fraction(1, 10**35)


def exact_points(statement: Statement, instances: Instances, seed: int = 0) -> Iterator[Point]:
    """Those of a few drawn instances, and then of the tight ones."""
    source = Source(statement, [statement.conclusion], instances, random.Random(seed))
    for attempt, given in enumerate([*[{}] * min(_DRAWS, instances.count), *instances.tight]):
        with suppress(ArithmeticError):
            instance = source.draw(given, plain=attempt % 3 == 0, variant=0)
            if instance is not None and (evaluator := source.complete(instance, Precise(), BUDGET)) is not None:
                if any(None in variable.shape and is_discrete(variable.term.sort) for variable in statement.variables):
                    for formula in (*statement.hypotheses, statement.conclusion):
                        evaluator.value(formula)
                yield exact_point(statement, evaluator)


def exact_point(statement: Statement, evaluator: Evaluator) -> Point:
    """Of a process, it has the entries that the evaluator has read."""
    point: Point = {}
    for variable in statement.variables:
        value = evaluator.values[variable.term]
        with suppress(Undecided, Undefined):
            if not isinstance(value, Function):
                point[variable.term] = _recognised(value)
            elif is_discrete(variable.term.sort):
                read = list(value) if None in value.sizes else indices(value)
                point[variable.term] = Table({canonical(index): _recognised(value[index]) for index in read})
    return point


def _recognised(value: Any) -> Number:
    if isinstance(value, int):
        return value
    exact = Exact()
    number = Fraction(exact.convert(value))
    for power in (1, 2):
        simple = (number**power).limit_denominator(_LARGEST_DENOMINATOR)
        if abs(simple - number**power) <= _ERROR:
            return exact.convert(simple) if power == 1 else exact.mul(exact.sign(number), exact.sqrt(simple))
    raise Undecided("a number is not recognised")
