"""The falsifier's schedule: which sizes it tries, and how much work each gets.

Work is counted in operations and not in seconds, so that a seed gives the same search on every machine.
"""

from __future__ import annotations

import random
from fractions import Fraction
from typing import Any, NamedTuple

from regretless.numeric.construction.intervals import Interval
from regretless.numeric.construction.plan import Choose, Plan
from regretless.numeric.judge.exact import Number
from regretless.numeric.judge.functions import Index, arguments_of
from regretless.terms import BOOL, Term, Variable


class Sweep(NamedTuple):
    """A pass through growing sizes."""

    scales: tuple[int, ...]  # how far a size is past its bound
    rounds: int  # of climbing, for each plan
    repeats: int  # plans, for each choice of the sizes
    corners: int  # plans with one more equation, for each choice of the sizes
    budget: int  # operations on batches


_SMALL = (0, 1, 2, 3, 4, 5, 6)
_LARGE = (7, 8, 10, 12, 14, 16, 20, 26, 33, 42, 54, 70, 100, 150, 300, 1000, 4000, 16_000)
_BETWEEN = tuple(scale for scale in range(130) if scale not in _SMALL + _LARGE)


ON_THE_FIRST_MODEL, ON_A_MODEL = Sweep((0, 1, 1, 2), 8, 2, 0, 60_000), Sweep((0, 1), 6, 2, 0, 8_000)
NEAR_A_POINT = Sweep((0, 1, 2), 5, 2, 0, 8_000)


def sweeps(deep: bool, sized: bool, on_trees: bool) -> tuple[Sweep, ...]:
    if on_trees and sized and deep:
        return (Sweep((0, 1, 1, 2, 2, 3, 4, 6, 10), 8, 1, 0, 400_000),)
    if not deep:
        return (Sweep(_SMALL + _LARGE, 3, 1, 2, 6_000) if sized else Sweep((0,), 10, 1, 6, 3_000),)
    if not sized:
        return Sweep((0,), 25, 4, 24, 50_000), Sweep((0,), 150, 6, 0, 70_000)
    return (
        Sweep(_SMALL, 12, 1, 4, 25_000),
        Sweep(_LARGE, 3, 1, 0, 65_000),
        Sweep(_BETWEEN, 1, 1, 0, 12_000),
        Sweep(_SMALL[1:] + _LARGE[:6], 50, 2, 0, 90_000),
    )


class Scaled:
    """Chooses sizes and indices: one of them `scale` past its bound and the others small, or all alike."""

    repairs = 4

    def __init__(self, rng: random.Random, scale: int, alike: bool, in_turn: bool = False) -> None:
        """With `in_turn`, the entries of an integer array take each of their values in turn, as a law may need."""
        self.rng, self.scale, self.alike, self.in_turn = rng, scale, alike, alike or in_turn

    def choices(self, plan: Plan) -> Choose:
        rng = self.rng
        large = rng.choice(plan.free) if plan.free else None

        def choose(cell: Term, interval: Interval, revision: int) -> Number:
            if not interval.whole:
                return interval.pick(rng.choice((1, -1)) * rng.choice((0.0, 1, 2, 0.5, 0.2, 5, 0.1)), Fraction(1, 16))
            least, greatest = interval.integers()
            if least is not None and greatest is not None:
                index = plan.cells[cell][1]
                if self.in_turn and index and type(index[-1]) is int and not revision:
                    return least + index[-1] % (greatest - least + 1)  # every value in turn
                steps = min(greatest - least, self.scale if len(plan.free) == 1 else rng.randint(0, self.scale))
                return greatest - steps if greatest - least < 200 and rng.random() < 0.3 else least + steps
            small = rng.randint(0, min(self.scale, 2 if self.scale > 6 else 3))
            steps = self.scale if cell is large or (self.alike and self.scale <= 8) else small
            if least is not None:
                return least + steps
            if greatest is not None:
                return greatest - steps
            return steps if self.alike or rng.random() < 0.6 else -steps

        return choose

    def fill(self, variable: Variable, index: Index) -> Any:
        return self.rng.random() < 0.5 if arguments_of(variable.term.sort)[1] == BOOL else self.rng.randrange(2)
