"""Shows that hypotheses can be met when one of them is an equation with no closed-form solution.

The unknown becomes an interval on which Arb decides everything else. The equation's sides are continuous there and
change order between its ends, so some point of it is admissible. Such a point cannot be written, and refutes nothing.
"""

from __future__ import annotations

import itertools
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from regretless.numeric.construction.grounding import Point, is_first_order
from regretless.numeric.construction.intervals import Interval
from regretless.numeric.construction.plan import Plan
from regretless.numeric.judge.balls import interval
from regretless.numeric.judge.certification import Inadmissible, admit, exactly
from regretless.numeric.judge.exact import Exact, Number
from regretless.numeric.judge.points import write_point
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import INT, Statement, Term, node, num, replace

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
            if sign != other and (point := self.plan.build(self._choose(root := interval(low, high)))) is not None:
                with suppress(Inadmissible, Undecided):
                    return self._verify(point, root, low, high)
        return None

    def _verify(self, point: Point, root: Term, low: Fraction, high: Fraction) -> dict[str, Any]:
        solved: list[Term] = []

        def crosses(tie: Term) -> bool:
            """Only one equation may define the root."""
            gap, numbers = node("sub", *tie.args), Exact()
            ends = [numbers.sign(replace(gap, {root: num(end)})) for end in (low, high)]
            if not solved and ends[0] * ends[1] < 0:
                solved.append(tie)
            return tie in solved

        admit(self.statement, exactly(self.statement, point, crosses))
        return write_point(self.statement, point)
