from collections import Counter
from fractions import Fraction as F
from itertools import permutations

import numpy as np
import pytest

from regretless.numeric.algorithms import embeddings, partitions
from regretless.numeric.algorithms.metrics import Metric

LINE = Metric.euclidean([0, 3, 5, 9, 12])


def test_the_ckr_law_is_that_of_all_orders_and_radii():
    counts = Counter(partitions.carve(LINE, order, r) for order in permutations(range(5)) for r in (3, 4, 5))
    law = partitions.ckr_law(LINE, 12)
    assert law == {partition: F(k, 360) for partition, k in counts.items()}
    assert (partitions.together(law) == partitions.ckr_together(LINE, 12)).all()


@pytest.mark.parametrize(
    "sample, law",
    [
        (lambda rng: partitions.ckr_partition(LINE, 12, rng), partitions.ckr_law(LINE, 12)),
        (lambda rng: partitions.exponential_partition(LINE, 16, 1, rng), partitions.exponential_law(LINE, 16, 1)),
    ],
    ids=["ckr", "exponential"],
)
def test_samples_follow_the_exact_law(sample, law, rng):
    counts = Counter(sample(rng) for _ in range(2000))
    assert set(counts) <= set(law) and sum(law.values()) == pytest.approx(1)
    assert all(abs(counts[partition] - 2000 * p) <= 4 * (2000 * p) ** 0.5 for partition, p in law.items())


def test_two_points_stay_together_when_the_radius_is_between_their_distance_and_the_cap(system):
    one, tiny = system
    law = partitions.exponential_law(Metric.uniform(2), 4, one / 8)  # the rate is log 4
    assert abs(partitions.cut_probability(law, [0, 1]) - one * 13 / 16) < tiny


def test_a_fixed_order_can_always_cut_a_ball():
    assert partitions.carve(Metric.euclidean([5, 0, 1]), [0, 1, 2], 4.5) == (0, 1, 0)


def test_trees_have_the_computed_distances_and_depths(rng):
    tree = embeddings.tree_from_partitions(Metric.euclidean([0, 1, 3]), [[0, 1, 2], [0, 1, 2]])
    assert tree.metric().distances[0, 1] == F(9, 2)
    assert embeddings.frt(Metric.uniform(2), rng).metric().distances[0, 1] == 1
    assert embeddings.frt(Metric.euclidean([0, 1, 2**20]), rng).depth == 21


@pytest.mark.parametrize("embed", [embeddings.frt, embeddings.bartal])
def test_sampled_trees_dominate_the_metric(embed, rng):
    metric = Metric.euclidean(rng.random((30, 2)))
    tree = embed(metric, rng)
    assert (tree.metric().distances >= metric.distances).all() and tree.height < metric.diameter


def test_expected_frt_distances_are_exactly_the_mean_over_all_trees():
    mean = sum(tree.metric().distances * chance for tree, chance in embeddings.frt_law(LINE))
    assert (mean == embeddings.frt_distances(LINE)).all() and isinstance(mean[0, 1], F)


def test_expected_bartal_distances_are_the_mean_over_all_trees(system):
    one, tiny = system
    metric = Metric.euclidean(np.array([0, 1, 2, 11]) * one)
    mean = sum(tree.metric().distances * chance for tree, chance in embeddings.bartal_law(metric))
    assert abs(mean - embeddings.bartal_distances(metric)).max() < tiny


def test_a_randomly_cut_cycle_stretches_distance_s_to_2s_times_1_minus_s_over_n():
    s = Metric.cycle(7).distances
    assert (sum(embeddings.cut_cycle(7, edge).distances for edge in range(7)) / 7 == 2 * s * (1 - s / 7)).all()


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match=r"diameter of a part of partitions\[0\] must be at most 3/2"):
        embeddings.tree_from_partitions(Metric.euclidean([0, 1, 3]), [[0, 1, 1], [0, 1, 2]])
    with pytest.raises(ValueError, match="at most 10"):
        partitions.ckr_law(Metric.uniform(11), 1)
