"""Random partitions of a metric into parts of diameter at most `bound`, and their exact laws for small metrics.

A partition is a tuple of labels, one per point, numbered in order of first appearance.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cache, reduce

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers, exp, expm1, log
from .metrics import Metric
from .validation import indices, nonnegative, positive, require

Partition = tuple[int, ...]
PartitionLaw = dict[Partition, Number]
Points = tuple[int, ...]
MAX_LAW_POINTS = 10


def canonical(labels: Iterable[Hashable]) -> Partition:
    numbers: dict[Hashable, int] = {}
    return tuple(numbers.setdefault(label, len(numbers)) for label in labels)


def carve(metric: Metric | Numbers, order: Numbers, radii: Numbers) -> Partition:
    """Each point joins the first centre in `order` whose ball holds it. `radii` is one radius, or one per point."""
    d = Metric.of(metric).distances
    order = indices(order, len(d), "order")
    require(sorted(order) == list(range(len(d))), str(order), "order", "a permutation of the points")
    radii = np.broadcast_to(nonnegative(np.asarray(radii), "radii"), len(d))
    return _carve(d, order, radii, skip_taken=False)


def _carve(d: Array, order: Iterable[int], radii: Array, skip_taken: bool) -> Partition:
    labels, remaining = np.full(len(d), -1), np.arange(len(d))
    for centre in order:
        if not len(remaining):
            break
        if not (skip_taken and labels[centre] >= 0):
            inside = d[centre, remaining] <= radii[centre]
            labels[remaining[inside]], remaining = centre, remaining[~inside]
    return canonical(labels.tolist())


def _scale(metric: Metric | Numbers, bound: Number, *more: Number, rational: bool) -> tuple[Arithmetic, Array, Number]:
    d = Metric.of(metric).distances
    arithmetic = Arithmetic.of(d, bound, *more, rational=rational)
    return arithmetic, arithmetic.array(d), positive(arithmetic.number(bound, "bound"), "bound")


def ckr_partition(metric: Metric | Numbers, bound: Number, rng: np.random.Generator) -> Partition:
    """Calinescu, Karloff and Rabani: one radius, uniform in [bound / 4, bound / 2], and a uniform order of centres."""
    arithmetic, d, bound = _scale(metric, bound, rational=True)
    radius = bound * (1 + arithmetic.number(rng.random())) / 4
    return _carve(d, rng.permutation(len(d)), arithmetic.full(len(d), radius), skip_taken=False)


def _ckr_balls(metric: Metric | Numbers, bound: Number) -> Iterator[tuple[Array, Number]]:
    """Each value that the matrix d <= radius can take, with its probability."""
    _, d, bound = _scale(metric, bound, rational=True)
    cuts = [bound / 4, *np.unique(d[(d > bound / 4) & (d < bound / 2)]), bound / 2]
    for low, high in zip(cuts, cuts[1:], strict=False):
        yield d <= low, (high - low) * 4 / bound


def ckr_together(metric: Metric | Numbers, bound: Number) -> Array:
    """The chance that two points share a part: given the radius, |both balls| / |either ball|."""

    def given(balls: Array, chance: Number) -> Array:
        both = balls.astype(int) @ balls.T
        return both.astype(np.asarray(chance).dtype) * chance / (both.diagonal()[:, None] + both.diagonal() - both)

    return reduce(np.add, (given(*case) for case in _ckr_balls(metric, bound)))


def ckr_law(metric: Metric | Numbers, bound: Number) -> PartitionLaw:
    law: PartitionLaw = defaultdict(int)
    for balls, chance in _ckr_balls(metric, bound):

        def next_part(left: Points, balls: Array = balls, one: Number = chance * 0 + 1) -> list[tuple[Points, Number]]:
            parts = [part for ball in balls if (part := tuple(p for p in left if ball[p]))]
            return [(part, one / len(parts)) for part in parts]  # the next centre that takes anything is uniform

        for partition, mass in _law(len(balls), next_part).items():
            law[partition] += mass * chance
    return dict(law)


def _exponential_setting(metric: Metric | Numbers, bound: Number, epsilon: Number) -> tuple[Array, Number, Number]:
    """The distances, the largest radius allowed, and the rate of the radii."""
    arithmetic, d, bound = _scale(metric, bound, epsilon, rational=False)
    epsilon = arithmetic.number(epsilon, "epsilon")
    require(0 < epsilon <= 1, epsilon, "epsilon", "in (0, 1]")
    return d, bound / 2, 2 * log(len(d) / epsilon) / bound


def exponential_partition(
    metric: Metric | Numbers, bound: Number, epsilon: Number, rng: np.random.Generator
) -> Partition:
    """Bartal: the first point left takes a ball of exponential radius; one above bound / 2 makes all points single."""
    d, cap, rate = _exponential_setting(metric, bound, epsilon)
    if len(d) == 1:
        return (0,)
    radii = Arithmetic.of(rate).array(rng.exponential(size=len(d))) / rate
    partition = _carve(d, range(len(d)), radii, skip_taken=True)
    centres = np.unique(partition, return_index=True)[1]
    return partition if (radii[centres] <= cap).all() else tuple(range(len(d)))


def exponential_law(metric: Metric | Numbers, bound: Number, epsilon: Number) -> PartitionLaw:
    d, cap, rate = _exponential_setting(metric, bound, epsilon)

    def next_part(left: Points) -> Iterator[tuple[Points, Number]]:
        reach = d[left[0]]
        cuts = [*sorted({reach[p] for p in left if reach[p] < cap}), cap]
        for low, high in zip(cuts, cuts[1:], strict=False):
            yield tuple(p for p in left if reach[p] <= low), -exp(-rate * low) * expm1(-rate * (high - low))

    law, singletons = _law(len(d), next_part), tuple(range(len(d)))
    law[singletons] = 1 - sum((mass for partition, mass in law.items() if partition != singletons), cap * 0)
    return law


def _law(n: int, next_part: Callable[[Points], Iterable[tuple[Points, Number]]]) -> PartitionLaw:
    """The law of taking parts one by one from the points left."""
    require(n <= MAX_LAW_POINTS, n, "the number of points of an exact law", f"at most {MAX_LAW_POINTS}")

    @cache
    def split(left: Points) -> dict[tuple[Points, ...], Number]:
        if not left:
            return {(): 1}
        law: dict[tuple[Points, ...], Number] = defaultdict(int)
        for part, chance in next_part(left):
            for rest, mass in split(tuple(p for p in left if p not in part)).items():
                law[tuple(sorted((part, *rest)))] += chance * mass
        return law

    return {
        canonical(next(part for part in parts if p in part) for p in range(n)): mass
        for parts, mass in split(tuple(range(n))).items()
    }


def together(law: PartitionLaw) -> Array:
    """The chance that two points share a part."""
    return reduce(np.add, (np.where(np.equal.outer(p, p), mass, mass * 0) for p, mass in law.items()))


def cut_probability(law: PartitionLaw, points: Iterable[int]) -> Number:
    """The chance that the points lie in no single part."""
    points = list(points)
    return sum(mass * (len({partition[p] for p in points}) > 1) for partition, mass in law.items())
