"""The first half of a point: its sizes, indices and unknown functions. Only real numbers are then left to search for."""

from __future__ import annotations

import random
from collections.abc import Iterator, Sequence
from contextlib import suppress

from regretless.numeric.building import Builder
from regretless.numeric.evaluation import Evaluator
from regretless.numeric.exact import Exact
from regretless.numeric.grounding import Point, identity, most_paths, trees
from regretless.numeric.sweeps import Scaled, Sweep
from regretless.numeric.systems import Undecided, Undefined
from regretless.terms import Fn, Variable


class Structures:
    def __init__(self, builder: Builder, known: Point, rng: random.Random, deep: bool) -> None:
        self.builder, self.known, self.rng, self.deep = builder, known, rng, deep
        self.unknown = builder.first(builder.missing(known))
        self.trees = trees(builder.formulas)
        self.scale = 0  # of the latest

    def along(self, sweep: Sweep) -> Iterator[Point | None]:
        """From small to large, and None for a try that gave nothing new.

        A size that an equation defines is also chosen first.
        """
        bare, seen = [variable for variable in self.unknown if variable in self.builder.structure], set()
        for self.scale in sweep.scales:
            tries = min(len(self.unknown) + 1, 3) * (2 if self.deep and self.unknown and self.scale <= 3 else 1)
            for attempt in range(tries):
                point = None
                with suppress(Undecided, Undefined):
                    chooser = Scaled(self.rng, self.scale, alike=attempt == 0, on_trees=bool(self.trees))
                    point = self._build(bare if attempt % 2 else self.unknown, chooser, sweep.paths)
                is_new = point is not None and identity(point) not in seen
                seen.add(identity(point or {}) if is_new else None)
                yield point if is_new else None

    def _build(self, unknown: Sequence[Variable], chooser: Scaled, paths: int) -> Point | None:
        if not self.trees:
            return self.builder.extend(self.known, unknown, chooser)
        sizes = [variable for variable in unknown if not isinstance(variable.term.sort, Fn)]
        for _ in range(6):
            point = self.builder.extend(self.known, sizes, chooser)
            if point is not None and most_paths(self.trees, Evaluator(Exact(), self.builder.variables, point)) <= paths:
                return self.builder.extend(point, [variable for variable in unknown if variable not in sizes], chooser)
        return None
