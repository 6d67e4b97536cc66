"""The first half of a point: its sizes, indices and unknown functions. Only reals are then left to search for.

They are tried from small to large, so that the first counterexample is one that a reader can check by hand.
"""

from __future__ import annotations

import math
import random
from collections.abc import Iterator, Sequence
from contextlib import suppress

from regretless.numeric.construction.building import Builder
from regretless.numeric.construction.grounding import Point, identity, most_paths, trees
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.search.sweeps import Scaled, Sweep
from regretless.terms import Fn, Variable

_MOST_PATHS = 81


class Structures:
    def __init__(self, builder: Builder, known: Point, rng: random.Random, deep: bool) -> None:
        self.builder, self.known, self.rng, self.deep = builder, known, rng, deep
        self.unknown = builder.first(builder.missing(known))
        self.trees = trees(builder.formulas)
        sizes = [size for variable in builder.variables for size in variable.shape if size is not None]
        self._sizes = [v.term for v in builder.variables if any(v.term in size.free for size in sizes)]
        self.scale = 0  # of the latest

    def along(self, sweep: Sweep) -> Iterator[Point | None]:
        """From small to large, and None for a try that gave nothing new."""
        if self.trees and self.deep:  # a second plan for the same point may go another way
            yield from self._on_trees(sweep)
            return
        seen = set()
        for point in self._by_scale(sweep):
            key = None if point is None else identity(point)
            yield None if key in seen else point
            seen.add(key)

    def _by_scale(self, sweep: Sweep) -> Iterator[Point | None]:
        """A size that an equation defines is also chosen first."""
        bare = [variable for variable in self.unknown if variable in self.builder.structure]
        for self.scale in sweep.scales:
            tries = min(len(self.unknown) + 1, 3) * (2 if self.deep and self.unknown and self.scale <= 3 else 1)
            for attempt in range(tries):
                chooser = Scaled(self.rng, self.scale, alike=attempt == 0)
                yield self._extend(self.known, bare if attempt % 2 else self.unknown, chooser)

    def _on_trees(self, sweep: Sweep) -> Iterator[Point | None]:
        """Sizes have to fit each other, and only the smallest are affordable: all those are tried, cheapest first."""
        scalars = [variable for variable in self.unknown if not isinstance(variable.term.sort, Fn)]
        others = [variable for variable in self.unknown if variable not in scalars]
        choosers = (Scaled(self.rng, scale, alike=False) for scale in sweep.scales for _ in range(16))
        points = filter(None, (self._extend(self.known, scalars, chooser) for chooser in choosers))
        shapes: dict[tuple[int, ...], list[Point]] = {}
        for point in points if scalars else [self.known]:
            evaluator = Evaluator(Exact(), self.builder.variables, point)
            with suppress(Undecided, Undefined):
                sizes = (abs(point[size]) for size in self._sizes if type(point.get(size)) is int)
                shapes.setdefault((most_paths(self.trees, evaluator), *sizes), []).append(point)
        tries = ((shape, attempt) for shape in shapes if shape[0] <= _MOST_PATHS for attempt in range(8))
        for shape, attempt in sorted(tries, key=lambda pair: _cost(*pair[0]) * (1 + pair[1])):
            chooser = Scaled(self.rng, self.rng.choice((2, 8)), alike=False, in_turn=attempt % 3 != 1)
            yield self._extend(self.rng.choice(shapes[shape]), others, chooser)

    def _extend(self, point: Point, unknown: Sequence[Variable], chooser: Scaled) -> Point | None:
        try:
            return self.builder.extend(point, unknown, chooser)
        except (Undecided, Undefined):
            return None


def _cost(paths: int, *sizes: int) -> int:
    return (paths + 8) * math.prod(size + 1 for size in sizes)
