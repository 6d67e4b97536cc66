"""The two sides of a false comparison in one variable, sampled round its counterexample for the report's plot."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping
from contextlib import suppress
from fractions import Fraction
from functools import partial
from typing import Any

from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.trials.precise import Precise
from regretless.result import Sample
from regretless.terms import INT, REAL, Statement, Term, conjuncts, node, num
from regretless.terms.parse import parse_number
from regretless.terms.text import RELATIONS

_SAMPLES = 40  # on each side of the counterexample
_BUDGET = 3000  # operations for one sample


def sample_curve(statement: Statement, values: Mapping[str, Any]) -> tuple[Sample, ...]:
    """Nothing, unless the statement has one scalar variable and a comparison that fails at this point."""
    if len(statement.variables) != 1 or statement.variables[0].term.sort not in (INT, REAL):
        return ()
    variable = statement.variables[0]
    witness = parse_number(values[variable.name])
    for claim in conjuncts(statement.conclusion):
        at = partial(_sample, statement, claim)
        if claim.op in RELATIONS and (centre := at(witness)) is not None and centre.fails:
            whole = variable.term.sort == INT
            left, right = (_side(at, witness, max(abs(centre.x), 1), way, whole) for way in (-1, 1))
            samples = (*reversed(left), Sample(centre.x, centre.left, centre.right, centre.gap, True, True), *right)
            return samples if len({sample.x for sample in samples}) > 2 else ()
    return ()


def _side(at: Callable[[Term], Sample | None], witness: Term, scale: float, way: int, whole: bool) -> list[Sample]:
    """Samples that reach well past the end of the failure, and stop where the hypotheses do."""

    def beside(distance: Fraction) -> Sample | None:
        return at(node("add", witness, num(way * (math.ceil(distance) if whole else distance))))

    distances = [Fraction(scale) * Fraction(2) ** k for k in range(-24, 4)]
    ends = (distance for distance in distances if (sample := beside(distance)) is None or not sample.fails)
    end = next(ends, distances[0])
    reach = max(Fraction(scale) if end == distances[0] else 2 * end, Fraction(6 * whole))
    samples: list[Sample] = []
    for k in range(1, _SAMPLES + 1):
        if (sample := beside(reach * k / _SAMPLES)) is None:
            break
        samples += [sample] * (sample not in samples[-1:])
    return samples


def _sample(statement: Statement, claim: Term, x: Term) -> Sample | None:
    """None where a hypothesis fails, or a side has no value that can be drawn."""
    with suppress(Undefined, Undecided, OverflowError):
        numbers = Precise()
        value = Evaluator(numbers).value(x)
        evaluator = Evaluator(numbers, statement.variables, {statement.variables[0].term: value}, _BUDGET)
        if all(evaluator.value(condition) for condition in statement.conditions):
            left, right = map(evaluator.value, claim.args)
            sample = Sample(float(value), float(left), float(right), float(left - right), not evaluator.value(claim))
            return sample if all(abs(number) < 1e150 for number in (sample.x, sample.left, sample.right)) else None
    return None
