"""What a search that finds nothing has shown: at how many points, how near it came, and at what sizes.

A point counts once, and only if the hypotheses were checked there and the conclusion was decided. A comparison that
rounding could have turned is not decided, so floats never report a tie: the least slack is 0 only at an exact one.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

import numpy as np

from regretless.numeric.judge.evaluation import Leaf
from regretless.numeric.judge.functions import Point
from regretless.numeric.search.batch import Array
from regretless.terms import INT, Term, Variable
from regretless.terms.logic import INEQUALITIES


class Coverage:
    def __init__(self, sizes: Iterable[Variable]) -> None:
        self._sizes = [variable for variable in sizes if variable.term.sort == INT]
        self._fingerprints: list[Array] = []
        self.exact = 0  # points that the judge decided
        self.least_slack = math.inf
        self.sizes: dict[str, int] = {}  # the largest value of each at an admissible point

    @property
    def points(self) -> int:
        """Exact points are mostly roundings of float ones, so the two counts are not added."""
        floats = len(np.unique(np.concatenate(self._fingerprints))) if self._fingerprints else 0
        return max(floats, self.exact)

    def reach(self, point: Point) -> None:
        for variable in self._sizes:
            if type(size := point.get(variable.term)) is int:
                self.sizes[variable.name] = max(size, self.sizes.get(variable.name, size))

    def add_floats(self, fingerprints: Array, least_slack: float) -> None:
        """Equal points have equal fingerprints."""
        self._fingerprints.append(fingerprints)
        self.least_slack = min(self.least_slack, least_slack)

    def add_exact(self, leaves: Iterable[Leaf]) -> None:
        self.exact += 1
        for left, right in (leaf.sides for leaf in leaves if leaf.op in INEQUALITIES):
            if left == right:
                self.least_slack = 0
            elif type(left) is not Term and type(right) is not Term and 1e-300 < abs(left - right) < 1e300:
                self.least_slack = min(self.least_slack, float(abs(left - right)))
