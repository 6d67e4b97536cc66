"""The embedding theorems can fail, and their constants hold against the exact laws on awkward metrics."""

import math

import numpy as np
import pytest

from regretless.numeric.algorithms import embeddings, partitions
from regretless.numeric.algorithms.metrics import Metric
from regretless.numeric.algorithms.trees import Tree
from regretless.theorems.tracking.embedding import bartal, ckr, cycle, frt, trees

NEAR_PAIR = {"n": 3, "d": [[0, 1, 128], [1, 0, 128], [128, 128, 0]], "x": 0, "y": 1, "d_min": 1, "J": 8}
SPLIT_AT_ONCE = {
    **NEAR_PAIR,
    "Delta": [f"128/{2**j}" for j in range(9)],
    "m": 1,
    "T": 1,
    "P": {(0, (), 0): 1},
    "part": {((0,), j, u): u for j in range(8) for u in range(3)},
    "A": {((0,), j): min(j, 1) for j in range(9)},
    "d_T": {(0,): 255},
}


@pytest.mark.parametrize("result", [frt.frt, bartal.bartal])
def test_the_embeddings_rest_on_nothing_cited(result):
    assert not result.prove().cites


def test_frt_needs_its_cut_bound(false_neighbour):
    false_neighbour(
        trees.frt_from_cuts, {"cut[j] <= tree.ckr_bound(x, r, Delta[j + 1])": "cut[j] <= 1"}, witness=SPLIT_AT_ONCE
    )


def test_the_stretch_of_the_cycle_is_tight(false_neighbour):
    false_neighbour(cycle.cycle_random, {"mean <= (2 - 2 / n) * s": "mean <= (2 - 3 / n) * s"})


def test_a_tree_with_short_edges_is_caught(monkeypatch, bug_is_caught):
    monkeypatch.setattr(embeddings, "Tree", lambda parents, weights: Tree(parents, [w / 2 for w in weights]))
    bug_is_caught(trees.frt_from_cuts)


def test_a_radius_that_is_not_random_is_caught(monkeypatch, bug_is_caught):
    monkeypatch.setattr(partitions, "_ckr_balls", lambda metric, bound: [(metric.distances <= bound * 0, bound**0)])
    bug_is_caught(trees.frt_from_cuts)


def test_carving_that_skips_taken_centres_is_caught(monkeypatch, bug_is_caught):
    carve = partitions._carve
    monkeypatch.setattr(partitions, "_carve", lambda d, order, radii, skip_taken: carve(d, order, radii, True))
    bug_is_caught(ckr.ckr)


def awkward_metrics(count):
    """Points of a line at very unequal gaps."""
    rng = np.random.default_rng(0)
    return [Metric.euclidean(np.exp(rng.uniform(0, 6, 5)).cumsum()) for _ in range(count)]


@pytest.mark.parametrize("metric", awkward_metrics(4))
def test_the_partition_bounds_hold_at_every_ball_and_scale(metric):
    d, epsilon = metric.distances, 0.01
    for Delta in embeddings.scales(metric):
        carved, exponential = partitions.ckr_law(metric, Delta), partitions.exponential_law(metric, Delta, epsilon)
        for row in d:
            growth = math.log((row <= Delta).sum() / (row <= Delta / 8).sum())
            for r in row[row <= Delta / 8]:
                ball = np.flatnonzero(row <= r)
                assert partitions.cut_probability(carved, ball) <= 8 * r / Delta * growth
                assert partitions.cut_probability(exponential, ball) <= 4 * math.log(5 / epsilon) * r / Delta + epsilon
