"""The integers of an instance: its sizes, indices and tables such as a tree's parents, which are hard to guess."""

from __future__ import annotations

import random
from contextlib import suppress
from typing import Any

from regretless.numeric.construction.grounding import indices
from regretless.numeric.judge.evaluation import BUDGET, Evaluator
from regretless.numeric.judge.functions import Function, arguments_of, canonical, is_discrete
from regretless.numeric.trials.drawing import Source
from regretless.numeric.trials.instances import Instances
from regretless.numeric.trials.precise import Precise
from regretless.terms import INT, Statement

_DRAWS = 6


def skeletons(statement: Statement, instances: Instances, seed: int = 0) -> list[dict[str, Any]]:
    """Those of a few instances, the smallest first. Each can be `fixed` in a search for the reals."""
    source = Source(statement, [statement.conclusion], instances, random.Random(seed))
    found: dict[str, dict[str, Any]] = {}
    for attempt, given in enumerate([*instances.tight, *[{}] * min(_DRAWS, instances.count)]):
        with suppress(ArithmeticError):
            instance = source.draw(given, plain=attempt % 2 == 0, variant=0)
            if instance is not None and (evaluator := source.complete(instance, Precise(), BUDGET)) is not None:
                skeleton = _integers(statement, evaluator)
                found[repr(skeleton)] = skeleton
    return sorted(filter(None, found.values()), key=_size)


def _integers(statement: Statement, evaluator: Evaluator) -> dict[str, Any]:
    whole = [v for v in statement.variables if is_discrete(v.term.sort) and arguments_of(v.term.sort)[1] == INT]
    if any(None in variable.shape for variable in whole):  # a process is known by the entries that are read
        for formula in (*statement.hypotheses, statement.conclusion):
            evaluator.value(formula)
    return {variable.name: _written(evaluator.values[variable.term]) for variable in whole}


def _written(value: Any) -> Any:
    if not isinstance(value, Function):
        return value
    entries = {canonical(index): value[index] for index in (list(value) if None in value.sizes else indices(value))}
    return {index if len(index) > 1 else index[0]: entry for index, entry in entries.items()}


def _size(skeleton: dict[str, Any]) -> int:
    return sum(len(value) if isinstance(value, dict) else abs(value) for value in skeleton.values())
