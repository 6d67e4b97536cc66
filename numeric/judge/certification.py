"""Judges one exact point: first that it meets every hypothesis, and then whether the conclusion holds there.

`judge` returns a `Finding` only if each of these was decided exactly. If not, it raises `Inadmissible` or `Undecided`.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any, Literal

from regretless.numeric.judge.evaluation import Evaluator, Leaf
from regretless.numeric.judge.exact import Exact, Settle
from regretless.numeric.judge.formulas import is_first_order
from regretless.numeric.judge.functions import Point
from regretless.numeric.judge.points import check_lengths, sides_text, write_point
from regretless.numeric.judge.quantifiers import Hints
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
    comparison: Term | None = field(default=None, compare=False)  # the one that fails


class Inadmissible(Exception):
    """A hypothesis is false or undefined at the point."""

    def __str__(self) -> str:
        return "the hypothesis {} is {}".format(*self.args)


def exactly(
    statement: Statement, point: Point, settle: Settle | None, budget: int = _BUDGET, hints: type[Hints] = Hints
) -> Evaluator:
    return Evaluator(Exact(settle, hints), statement.variables, point, budget)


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
        for presumption in statement.presumes:
            if not truth(evaluator.value(presumption)):
                raise Undefined(f"it presumes that {presumption}")
        if truth(evaluator.observe(statement.conclusion)):
            return None
    except Undefined as error:
        return Finding("undefined", write_point(statement, evaluator.point), reason=str(error))
    leaf = failing_leaf(evaluator)
    return Finding("refuted", write_point(statement, evaluator.point), _describe(leaf.sides), comparison=leaf.term)


def failing_leaf(evaluator: Evaluator) -> Leaf:
    return next((leaf for leaf in reversed(evaluator.leaves) if leaf.truth is False), Leaf("false", (), False))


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
