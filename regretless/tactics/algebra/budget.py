"""The two ways in which a search gives up. Neither depends on the clock."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager, suppress


class Satisfiable(Exception):
    """The facts seem to have a solution, so no method will refute them."""


class Exhausted(Exception):
    """The search has used up its steps."""


class Budget:
    """A step is about one operation on one term of a polynomial."""

    def __init__(self, steps: int) -> None:
        self.steps = steps

    def spend(self, steps: int) -> None:
        self.steps -= steps
        if self.steps < 0:
            raise Exhausted

    @contextmanager
    def share(self, percent: int) -> Iterator[Budget]:
        """A part of the steps that are left. Running out of it only ends the block."""
        allowed = self.steps * percent // 100
        part = Budget(allowed)
        with suppress(Exhausted):
            yield part
        self.steps -= allowed - max(part.steps, 0)
