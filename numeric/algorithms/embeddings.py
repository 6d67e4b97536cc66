"""Random trees whose distances dominate a metric's. Point i of the metric is the tree's leaf `leaves[i]`."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from .arithmetic import Arithmetic, Array, Number, Numbers
from .metrics import Metric
from .partitions import (
    Partition,
    PartitionLaw,
    canonical,
    ckr_law,
    ckr_partition,
    ckr_together,
    exponential_law,
    exponential_partition,
    together,
)
from .trees import Tree
from .validation import index, require, rounding

MAX_TREES = 100_000


def scales(metric: Metric | Numbers) -> list[Number]:
    """diameter / 2, diameter / 4, and so on, to the first that is below every distance."""
    metric = Metric.of(metric)
    bounds, least = [metric.diameter / 2], metric.least_distance
    while bounds[-1] >= least:
        bounds.append(bounds[-1] / 2)
    return bounds


def tree_from_partitions(metric: Metric | Numbers, partitions: Sequence[Sequence[int]]) -> Tree:
    """The tree of the successive common refinements of one partition per scale, with the scales as edge lengths."""
    metric = Metric.of(metric)
    bounds, allowance = scales(metric), 1 + rounding(Arithmetic.of(metric.distances, rational=True))
    require(len(partitions) == len(bounds), len(partitions), "the number of partitions", str(len(bounds)))
    for j, (labels, bound) in enumerate(zip(partitions, bounds, strict=True)):
        require(len(labels) == metric.n, len(labels), f"the length of partitions[{j}]", str(metric.n))
        widest = metric.distances[np.equal.outer(labels, labels)].max()
        require(widest <= bound * allowance, widest, f"the diameter of a part of partitions[{j}]", f"at most {bound}")
    return _tree(partitions, bounds)


def _refine(coarse: Sequence[int], labels: Sequence[int]) -> Partition:
    return canonical(zip(coarse, labels, strict=True))


def _tree(partitions: Sequence[Sequence[int]], bounds: list[Number]) -> Tree:
    parents, weights, nodes = [-1], [bounds[0] * 0], [0] * len(partitions[0])
    for labels, bound in zip(partitions, bounds, strict=True):
        parts = _refine(nodes, labels)
        above = dict(zip(parts, nodes, strict=True))
        nodes = [len(parents) + part for part in parts]
        parents += above.values()
        weights += [bound] * len(above)
    return Tree(parents, weights)


def frt(metric: Metric | Numbers, rng: np.random.Generator) -> Tree:
    """Fakcharoenphol, Rao and Talwar's embedding, with an independent CKR partition at each scale."""
    metric = Metric.of(metric)
    bounds = scales(metric)
    return _tree([ckr_partition(metric, bound, rng) for bound in bounds], bounds)


def bartal(metric: Metric | Numbers, rng: np.random.Generator) -> Tree:
    """Bartal's embedding, with an independent exponential partition at each scale."""
    metric = Metric.of(metric)
    bounds, epsilon = scales(metric), metric.least_distance / metric.diameter
    return _tree([exponential_partition(metric, bound, epsilon, rng) for bound in bounds], bounds)


def _bartal_laws(metric: Metric) -> list[PartitionLaw]:
    return [exponential_law(metric, bound, metric.least_distance / metric.diameter) for bound in scales(metric)]


def frt_distances(metric: Metric | Numbers) -> Array:
    """The exact expected tree distances."""
    metric = Metric.of(metric)
    return _mean_distances(metric, [ckr_together(metric, bound) for bound in scales(metric)])


def bartal_distances(metric: Metric | Numbers) -> Array:
    """The exact expected tree distances, for a small metric."""
    metric = Metric.of(metric)
    return _mean_distances(metric, [together(law) for law in _bartal_laws(metric)])


def _mean_distances(metric: Metric, sharing: list[Array]) -> Array:
    apart = 1 - np.cumprod(sharing, axis=0)
    bounds = Arithmetic.of(apart, rational=True).array(scales(metric))
    return (apart * bounds[:, None, None]).sum(axis=0) * (2 - 2 * np.eye(metric.n, dtype=int))


def frt_law(metric: Metric | Numbers) -> list[tuple[Tree, Number]]:
    """Every tree with its probability, for a small metric."""
    metric = Metric.of(metric)
    return _tree_law(metric, [ckr_law(metric, bound) for bound in scales(metric)])


def bartal_law(metric: Metric | Numbers) -> list[tuple[Tree, Number]]:
    """Every tree with its probability, for a small metric."""
    metric = Metric.of(metric)
    return _tree_law(metric, _bartal_laws(metric))


def _tree_law(metric: Metric, laws: list[PartitionLaw]) -> list[tuple[Tree, Number]]:
    chains: dict[tuple[Partition, ...], Number] = {((0,) * metric.n,): 1}
    for law in laws:
        longer: dict[tuple[Partition, ...], Number] = defaultdict(int)
        for chain, chance in chains.items():
            for partition, mass in law.items():
                longer[(*chain, _refine(chain[-1], partition))] += chance * mass
            require(len(longer) <= MAX_TREES, len(longer), "the number of trees", f"at most {MAX_TREES}")
        chains = longer
    bounds = scales(metric)
    return [(_tree(chain[1:], bounds), chance) for chain, chance in chains.items()]


def cut_cycle(n: int, edge: int) -> Metric:
    """The path left of the n-cycle without the edge from `edge` to the next point."""
    return Metric.euclidean((np.arange(Metric.cycle(n).n) - index(edge, n, "edge") - 1) % n)
