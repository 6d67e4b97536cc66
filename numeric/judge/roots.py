"""Shows that hypotheses can be met when one of them is an equation with no closed-form solution.

The unknown becomes an interval on which Arb decides everything else. The equation's sides are continuous there and
change order between its ends, so some point of it is admissible. Such a point cannot be written, and refutes nothing.
"""

from __future__ import annotations

from fractions import Fraction

from regretless.numeric.judge.balls import UNKNOWN, Balls
from regretless.numeric.judge.certification import admit
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact
from regretless.numeric.judge.functions import Point
from regretless.terms import Statement, Term, node, num, replace


def admit_root(statement: Statement, point: Point, low: Fraction, high: Fraction) -> None:
    """As `admit`, for a point whose values are formulas in `UNKNOWN`, which lies between `low` and `high`."""
    solved: list[Term] = []

    def crosses(tie: Term) -> bool:
        """Only one equation may define the root."""
        if tie.op == "eq" and not solved:
            gap, numbers = node("sub", *tie.args), Exact()
            at_low, at_high = (numbers.sign(replace(gap, {UNKNOWN: num(end)})) for end in (low, high))
            solved.extend([tie] if at_low * at_high < 0 else [])
        return tie in solved

    admit(statement, Evaluator(Exact(crosses, balls=Balls((low, high))), statement.variables, point))
