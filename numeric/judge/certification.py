"""Judges one exact point. Trusted: `refuted` and `undefined` come from here and nowhere else."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from regretless.numeric.construction.grounding import Point, is_first_order
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact, Settle
from regretless.numeric.judge.points import check_lengths, sides_text, write_point
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import Statement, Term

_BUDGET = 2_000_000  # operations


@dataclass(frozen=True)
class Finding:
    """A certified admissible point at which the conclusion is false, or is undefined."""

    verdict: Literal["refuted", "undefined"]
    values: dict[str, Any]
    sides: tuple[str, ...] = ()  # of the comparison that fails
    reason: str = ""  # why the conclusion is undefined


class Inadmissible(Exception):
    """A hypothesis is false or undefined at the point."""

    def __str__(self) -> str:
        return "the hypothesis {} is {}".format(*self.args)


def exactly(statement: Statement, point: Point, settle: Settle | None, budget: int = _BUDGET) -> Evaluator:
    return Evaluator(Exact(settle), statement.variables, point, budget)


def admit(statement: Statement, evaluator: Evaluator) -> None:
    """Certifies that the point is admissible, or raises Inadmissible or Undecided."""
    for condition in sorted(statement.conditions, key=lambda condition: not is_first_order(condition)):
        try:
            holds = truth(evaluator.value(condition))
        except Undefined as error:
            raise Inadmissible(condition, f"undefined there: {error}") from None
        if not holds:
            raise Inadmissible(condition, "false there")
    check_lengths(evaluator)


def judge(statement: Statement, evaluator: Evaluator) -> Finding | None:
    """None if the conclusion is true at the point."""
    admit(statement, evaluator)
    try:
        if truth(evaluator.observe(statement.conclusion)):
            return None
    except Undefined as error:
        return Finding("undefined", write_point(statement, evaluator.point), reason=str(error))
    sides = next((leaf.sides for leaf in reversed(evaluator.leaves) if leaf.truth is False), ())
    return Finding("refuted", write_point(statement, evaluator.point), _describe(sides))


def truth(value: Any) -> bool:
    if type(value) is not bool:
        raise Undecided("the point leaves a variable open")
    return value


def _describe(sides: tuple[Any, ...]) -> tuple[str, ...]:
    if not sides or any(type(side) is Term and side.free for side in sides):
        return ()
    try:
        return sides_text(*sides)
    except Undecided:
        return ()
