"""Exact points that meet a result's hypotheses. The searches of all its mutants start from them."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from regretless.language.proposition import Proposition
from regretless.terms import Term

Point = dict[Term, Any]
_MOST = 4  # points of each origin
_MOST_ENTRIES = 400  # in one point


class StartingPoints:
    def __init__(self, proposition: Proposition, seed: int) -> None:
        self.proposition, self.seed = proposition, seed
        self.certified: list[Point] = []  # by the searches so far, so the kernel's proofs about them are at hand
        self._instances: list[Point] | None = None

    def nearest(self) -> list[Point]:
        if self._instances is None:
            self._instances = []  # if the time runs out, it keeps those that it has
            self._instances.extend(self._of_instances())
        return [*self._instances[:_MOST], *self.certified[-_MOST:]]

    def _of_instances(self) -> Iterator[Point]:
        from regretless.numeric.search.falsifier import has_functions_in
        from regretless.numeric.trials.exact_points import exact_points

        statement, instances = self.proposition.statement, self.proposition.instances
        if instances is None or statement.is_random or not has_functions_in(statement, {}):
            return
        for point in exact_points(statement, instances, self.seed):
            if sum(len(getattr(value, "entries", ())) for value in point.values()) <= _MOST_ENTRIES:
                yield point
