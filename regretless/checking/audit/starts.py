"""Exact points that meet a result's hypotheses. The searches for all its mutants start from them."""

from __future__ import annotations

from itertools import islice
from typing import Any

from regretless.language.proposition import Proposition
from regretless.numeric.judge.functions import Point, Table, arguments_of, is_discrete
from regretless.terms import INT, Term

_MOST = 4  # points of each origin
_MOST_ENTRIES = 400  # in one point


class StartingPoints:
    def __init__(self, proposition: Proposition, seed: int) -> None:
        self.statement, self.instances, self.seed = proposition.statement, proposition.instances, seed
        self.certified: list[Point] = []  # by the searches so far, so the kernel's proofs about them are at hand
        self._drawn: list[Point] | None = None

    def points(self) -> list[Point]:
        """An instance gives its functions as code, so it is of use only if it has none."""
        has_functions = not all(is_discrete(variable.term.sort) for variable in self.statement.variables)
        return [*([] if has_functions else self._of_instances()), *self.certified[-_MOST:]]

    def skeletons(self, lost: Term | None) -> list[dict[str, Any]]:
        """The integers of instances, if some are in a table that is hard to guess, such as a tree's parents.

        A lost hypothesis on integers alone frees its tables, or else its scalars.
        """
        sorts = {v: v.term.sort for v in self.statement.variables if is_discrete(v.term.sort)}
        names = {v.term: v.name for v, sort in sorts.items() if arguments_of(sort)[1] == INT}
        tables = {term for term in names if term.sort != INT}
        loose = (lost.free & tables or lost.free) if lost is not None and lost.free <= names.keys() else frozenset()
        points = self._of_instances() if tables else []
        return [{names[term]: point[term] for term in point if term in names.keys() - loose} for point in points]

    def _of_instances(self) -> list[Point]:
        from regretless.numeric.trials.exact_points import exact_points

        if self._drawn is None:
            self._drawn = []  # if the time runs out, it keeps those that it has
            if self.instances is not None and not self.statement.is_random:
                points = exact_points(self.statement, self.instances, self.seed)
                self._drawn.extend(islice((point for point in points if _entries(point) <= _MOST_ENTRIES), _MOST))
        return sorted(self._drawn, key=_entries)


def _entries(point: Point) -> int:
    return sum(len(value.entries) for value in point.values() if isinstance(value, Table))
