"""Repeats in mpmath a long run that failed in float64, and tries to make an exact counterexample of it.

The inputs and the draws are the same, and every hypothesis is checked, even those that intervals cannot evaluate.
"""

from __future__ import annotations

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

from regretless import terms
from regretless.numeric.construction.witnesses import read_point
from regretless.numeric.judge.certification import Finding, Inadmissible
from regretless.numeric.judge.exact import Settle
from regretless.numeric.judge.functions import is_discrete
from regretless.numeric.judge.long_points import is_supported, judge_long
from regretless.numeric.runs.clauses import has_expectation
from regretless.numeric.trials.drawing import Instance, Source
from regretless.numeric.trials.examination import Examiner, Failure
from regretless.terms import Statement, Term, Variable, apply, num, subterms
from regretless.terms.trees import OMEGA

BUDGET = 60_000_000  # operations


def in_mpmath(
    source: Source, short: Instance, inputs: Mapping[str, Any], path: list[int] | None, goal: Term
) -> Failure | None:
    """What fails of the hypotheses and the goal, at the exact inputs that were stretched from a short instance."""
    named, variables, hypotheses = source.named, source.statement.variables, source.builder.conditions
    if any(map(has_expectation, (*hypotheses, goal))):
        return None
    point = {named[name].term: value for name, value in inputs.items() if name in named}
    point |= {term: value for term, value in (short.point | short.later).items() if not is_discrete(term.sort)}
    extras = {name: value for name, value in inputs.items() if name not in named}
    if path is not None:
        variables, point[OMEGA.term] = (*variables, Variable(OMEGA.term, (num(len(path)),))), path
    setting = source.instances.setting
    instances = replace(source.instances, probes=(), setting=setting and (lambda: list(map(_on_path, setting()))))
    examiner = Examiner(
        Statement(variables, (*map(_on_path, hypotheses),), _on_path(goal)), (), instances, budget=BUDGET
    )
    with suppress(ArithmeticError):
        examiner.judge(Instance(point, extras, short.choices, 0))
    failure = examiner.failure
    return None if failure is None or failure.at_tie else failure  # a long run makes numbers as small as 1e-500


def certified(statement: Statement, inputs: Mapping[str, Any], settle: Settle | None) -> Finding | None:
    """The exact judge works out from the hypotheses what the algorithm made, if they are plain recursions."""
    if is_supported(statement):
        with suppress(ArithmeticError, Inadmissible):
            return judge_long(statement, read_point(statement, inputs), settle)
    return None


def _on_path(formula: Term) -> Term:
    """What is said of every path, said of the one that ω names."""
    sure = [part for part in subterms(formula) if part.op == "surely" and not part.depth]
    return terms.replace(formula, {part: _on_path(apply(part.args[2], OMEGA.term)) for part in sure})
