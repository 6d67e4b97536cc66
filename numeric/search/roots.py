"""Looks for an admissible point when one hypothesis is an equation with no closed-form solution.

Bisection narrows down one unknown to an interval, and the judge then shows that the interval holds a root.
"""

from __future__ import annotations

import itertools
import json
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from regretless.numeric.construction.grounding import is_first_order
from regretless.numeric.construction.intervals import Interval
from regretless.numeric.construction.plan import Plan
from regretless.numeric.judge.balls import UNKNOWN, Balls
from regretless.numeric.judge.certification import Inadmissible
from regretless.numeric.judge.exact import Exact, Number
from regretless.numeric.judge.points import write_point
from regretless.numeric.judge.roots import admit_root
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import INT, Statement, Term

_GRID = [sign * 4.0**power for sign in (-1, 1) for power in range(-10, 11)]
_HALVINGS = 40


def admissible_root(statement: Statement, plan: Plan, genes: Mapping[Term, float]) -> dict[str, Any] | None:
    """The values of such a point, with the genes of the other cells given."""
    if len(plan.unsolved) != 1 or not all(map(is_first_order, statement.hypotheses)):
        return None
    for cell in [cell for cell in plan.sources(plan.unsolved) if cell.sort != INT][-2:]:
        with suppress(Undecided, Undefined):
            if values := _Unknown(statement, plan, genes, cell).solve():
                return values
    return None


class _Unknown:
    def __init__(self, statement: Statement, plan: Plan, genes: Mapping[Term, float], cell: Term) -> None:
        self.statement, self.plan, self.genes, self.cell = statement, plan, genes, cell

    def _choose(self, value: Number) -> Any:
        def choose(cell: Term, bounds: Interval, _: int) -> Number:
            if cell is self.cell and type(value) is not float:
                return value
            return bounds.pick(value if cell is self.cell else self.genes[cell], Fraction(1, 16))

        return choose

    def _sample(self, value: Number) -> tuple[Number, int] | None:
        """The unknown's value, from itself or from a gene, and the sign of the equation's gap there."""
        with suppress(Undecided, Undefined):
            if (evaluator := self.plan.assign(self._choose(value))) is not None:
                return evaluator.values[self.cell], Exact().sign(evaluator.value(self.plan.unsolved[0]))
        return None

    def solve(self) -> dict[str, Any] | None:
        samples = sorted(sample for gene in _GRID if (sample := self._sample(gene)) and type(sample[0]) is not Term)
        for (low, sign), (high, other) in itertools.pairwise(samples):
            for _ in range(_HALVINGS if sign != other else 0):
                middle = low + (high - low) * Fraction(3, 7)
                low, high = (middle, high) if self._sample(middle) == (middle, sign) else (low, middle)
            if sign != other and (values := self._verify(low, high)):
                return values
        return None

    def _verify(self, low: Fraction, high: Fraction) -> dict[str, Any] | None:
        with suppress(Inadmissible, Undecided):
            if (point := self.plan.build(self._choose(UNKNOWN), balls=Balls((low, high)))) is not None:
                admit_root(self.statement, point, low, high)
                written = json.dumps(write_point(self.statement, point))
                return json.loads(written.replace(str(UNKNOWN), f"≈{float(low):.9g}"))
        return None
