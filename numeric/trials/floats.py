"""Float64 behind the interface of `Precise`, so that an author's `run` and the evaluator work in it unchanged.

Nothing is believed of it: it screens instances, and makes long runs, and whatever fails is judged again in mpmath.
"""

from __future__ import annotations

from typing import Any

import mpmath

from regretless.numeric.judge.balls import Balls
from regretless.numeric.trials.precise import Precise
from regretless.terms import Term

_ROUNDING = 1e-11


class _Context(mpmath.FPContext):
    """mpmath's own context of floats, with two functions that it lacks."""

    nint = staticmethod(round)

    def isfinite(self, x: float) -> bool:
        return x - x == 0


class Floats(Precise):
    takes_floats = True

    def __init__(self) -> None:
        self.digits, self.ctx, self.close = 15, _CONTEXT, False
        self._trusted_bits, self._balls = 36, Balls()

    def convert(self, value: Any) -> Any:
        return value if type(value) is int else float(self._balls.approximate(value) if type(value) is Term else value)

    def sign(self, a: Any, b: Any = 0) -> int:
        gap = a - b
        return 0 if abs(gap) <= _ROUNDING * abs(a) else 1 if gap > 0 else -1


_CONTEXT = _Context()
_CONTEXT._mp = mpmath.mp  # some of its methods borrow from this
