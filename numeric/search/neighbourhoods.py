"""Which variables of a known point to search for again, while the others keep their values.

With many hypotheses, a point built from nothing seldom meets them all. One that an algorithm made already does, and
a change to a few of its variables concerns only the hypotheses about those.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from regretless.numeric.construction.building import Builder
from regretless.numeric.construction.grounding import Point, trees
from regretless.numeric.judge.functions import arguments_of, is_discrete
from regretless.terms import REAL, Term


def neighbourhoods(builder: Builder, points: Sequence[Point], aims: Sequence[Term]) -> Iterator[Point]:
    """Each point without some of its variables, the fewest first. The `aims` are the formulas that are to fail."""
    for freed in dict.fromkeys(_freed(builder, aims)):
        for point in points:
            yield {term: value for term, value in point.items() if term not in freed}


def _freed(builder: Builder, aims: Sequence[Term]) -> Iterator[frozenset[Term]]:
    """One variable of the aims; then also the reals that share a hypothesis with it; then also all the reals."""
    lengths = [size for v in builder.variables for size in (*v.shape, v.domain) if size is not None]
    lengths += [size for tree in trees(builder.formulas) for size in tree]
    sizes = frozenset[Term]().union(*(length.free for length in lengths))
    movable = [v.term for v in reversed(builder.variables) if is_discrete(v.term.sort) and v.term not in sizes]
    reals = frozenset(term for term in movable if arguments_of(term.sort)[1] == REAL)
    aimed = [term for term in movable if any(term in aim.free for aim in aims)]
    yield from (frozenset([term]) for term in aimed)
    for term in aimed:
        yield reals & frozenset[Term]().union(*(c.free for c in builder.conditions if term in c.free)) | {term}
    yield from (reals | {term} for term in aimed)
