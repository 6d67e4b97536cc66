"""Climbs from drawn instances towards those where a bound has the least room.

A neighbour of an instance differs in one choice, and still meets the hypotheses by construction. Neighbours are
screened in float64, on the bound alone. Only one that comes nearer is judged in mpmath, and the climb goes on from it.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from regretless.numeric.trials.drawing import Instance, Source
from regretless.numeric.trials.floats import Floats
from regretless.numeric.trials.nearness import Nearness, nearest
from regretless.terms import Term

_BUDGET = 50_000  # operations, for one neighbour
_GAIN = 1e-3  # in closeness: a smaller one is not worth judging
_PATIENCE = 150  # neighbours in a row that come no nearer


@dataclass
class Adversary:
    source: Source
    judge: Callable[[Instance], bool]  # in mpmath: whether the instance is admissible and passes
    screened: int = 0
    work: int = 0  # operations

    def climb(self, bound: Term, instance: Instance, nearness: Nearness, goes_on: Callable[[], bool]) -> None:
        idle = 0
        while idle < _PATIENCE and abs(nearness.closeness) > 1e-9 and goes_on():
            neighbour, found = self._screen(bound, instance)
            idle += 1 if found else 10
            if neighbour and found and _is_nearer(found, nearness) and self.judge(neighbour):
                instance, nearness, idle = neighbour, found, 0

    def _screen(self, bound: Term, instance: Instance) -> tuple[Instance | None, Nearness | None]:
        self.work += 100
        try:
            neighbour = self.source.vary(instance)
            if neighbour is None or (evaluator := self.source.complete(neighbour, Floats(), _BUDGET)) is None:
                return None, None
            evaluator.observe(bound)
        except Exception:  # an author's `run` need not work in floats, and its faults show in mpmath
            return None, None
        self.screened, self.work = self.screened + 1, self.work + (_BUDGET - evaluator.budget) // 2
        return neighbour, nearest(evaluator.leaves)


def _is_nearer(new: Nearness, old: Nearness) -> bool:
    if old.closeness == -1 == new.closeness:
        return new.excess > 0.7 * old.excess
    return new.closeness > min(old.closeness + _GAIN, 1e-9)
