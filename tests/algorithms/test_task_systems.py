from fractions import Fraction as F
from itertools import product

import numpy as np
import pytest
from scipy.optimize import linprog

from regretless.numeric.algorithms.experts import play
from regretless.numeric.algorithms.marking import ExpectedMarking, Marking
from regretless.numeric.algorithms.metrics import Metric
from regretless.numeric.algorithms.offline import offline_optimum, schedule
from regretless.numeric.algorithms.star import StarFlow
from regretless.numeric.algorithms.task_systems import (
    GeneralAlgorithm,
    StarAlgorithm,
    TreeAlgorithm,
    general_expected_cost,
)
from regretless.numeric.algorithms.transport import optimal_coupling, round_path, rounded_cost, transition, wasserstein
from regretless.numeric.algorithms.trees import Tree
from regretless.numeric.algorithms.water_filling import discretise, water_fill

TREE = Tree([-1, 0, 0, 1, 1, 3, 3], [0, 2, 5, 1, F(1, 2), F(1, 4), 1])


def random_law(rng, n):
    counts = rng.multinomial(6, [1 / n] * n)
    return np.array([F(int(k), 6) for k in counts])


def test_the_offline_optimum_is_the_cheapest_of_all_paths(rng):
    metric = TREE.metric()
    for start in range(4):
        tasks = rng.integers(0, 9, (3, 4))
        d = metric.distances
        least = min(
            d[start, a] + d[a, b] + d[b, c] + tasks[0, a] + tasks[1, b] + tasks[2, c]
            for a, b, c in product(range(4), repeat=3)
        )
        best = offline_optimum(metric, tasks, start)
        assert best.cost == least and best.path[0] == start


def test_the_optimum_pays_2_when_three_states_are_hit_in_turn():
    assert offline_optimum(Metric.uniform(3), 10 * np.eye(3, dtype=int)).cost == 2
    assert offline_optimum(Metric.uniform(3), [], start=1).path == [1]


def test_tree_distances_add_the_edges_between_leaves():
    assert TREE.leaves.tolist() == [2, 4, 5, 6] and (TREE.depth, TREE.height) == (3, 5)
    assert TREE.metric().distances[:2].tolist() == [[0, F(15, 2), F(33, 4), 9], [F(15, 2), 0, F(7, 4), F(5, 2)]]


def test_tree_transport_agrees_with_two_linear_programs(rng):
    d, margins = TREE.metric().distances, np.vstack([np.repeat(np.eye(4), 4, axis=1), np.tile(np.eye(4), 4)])
    for _ in range(10):
        p, q = random_law(rng, 4), random_law(rng, 4)
        least = TREE.wasserstein(p, q)
        assert float(least) == pytest.approx(linprog(d.ravel(), A_eq=margins, b_eq=[*p, *q]).fun)
        for space in (TREE, d):
            plan = optimal_coupling(space, p, q)
            assert (plan.sum(axis=1) == p).all() and (plan.sum(axis=0) == q).all() and plan.min() >= 0
            assert (plan * d).sum() == wasserstein(space, p, q) == least
            assert (p @ transition(space, p, q) == q).all()


def test_rounded_paths_cost_what_their_laws_do():
    laws, tasks = [[1, 0, 0, 0], [F(1, 2), F(1, 2), 0, 0], [0, F(1, 4), F(1, 4), F(1, 2)]], [[1, 2, 3, 4], [4, 0, 1, 2]]
    grid = [F(k, 4) for k in range(4)]
    paid = [schedule(TREE.metric(), tasks, round_path(TREE, laws, [0, *u])) for u in product(grid, repeat=2)]
    mean = sum(run.service for run in paid) / 16, sum(run.movement for run in paid) / 16
    assert mean == rounded_cost(TREE, tasks, laws) == rounded_cost(TREE, tasks, laws, TREE.metric())


def test_water_filling_keeps_the_costs_and_the_optimum(rng):
    tasks = rng.integers(0, 5, (6, 4))
    rates, durations = water_fill(tasks)
    assert set(rates.flat) == {0, 1} and (durations @ rates == tasks.sum(axis=0)).all()
    assert offline_optimum(TREE.metric(), rates * durations[:, None]).cost == offline_optimum(TREE.metric(), tasks).cost


def test_deterministic_marking_pays_2n_minus_1_in_a_phase_of_chasing():
    marking = Marking(4)
    for _ in range(4):
        marking.run(marking.law())
    assert (marking.phases, marking.service, marking.movement, marking.states) == (1, 4, 3, [0, 1, 2, 3])


def test_discrete_marking_pays_no_more_than_continuous_marking(rng):
    tasks, marking, path = rng.integers(0, 4, (25, 4)) * F(1, 2), Marking(4), [0]
    for task in tasks:
        marking.update(task)
        path.append(marking.served)
    paid, best = schedule(Metric.uniform(4), tasks, path), offline_optimum(Metric.uniform(4), tasks).cost
    assert path == discretise(tasks, marking.times, marking.states)
    assert paid.service <= marking.service and paid.movement <= marking.movement
    assert 0 < marking.phases <= best and marking.cost <= 7 * (best + 1)


def test_expected_marking_is_the_mean_over_all_draws():
    tasks = [[1, F(1, 2), 0], [1, 1, 2], [F(1, 3), 0, 1]]

    def mean(script):
        sizes = []

        def choose(options):
            sizes.append(len(options))
            return options[script[len(sizes) - 1] if len(sizes) <= len(script) else 0]

        marking = Marking(3, choose=choose)
        for task in tasks:
            marking.fill(task)
        if len(sizes) == len(script):
            return np.array([marking.service, marking.movement])
        return sum(mean([*script, k]) for k in range(sizes[len(script)])) / sizes[len(script)]

    expected = ExpectedMarking(3)
    for task in tasks:
        expected.fill(task)
    assert mean([]).tolist() == [expected.service, expected.movement]


def test_a_phase_of_randomised_marking_serves_the_harmonic_number():
    expected = ExpectedMarking(3)
    for rates in np.eye(3):
        expected.run(rates)
    assert expected.service == F(11, 6) and expected.phases == 1


def test_time_averaging_keeps_the_service_and_shortens_the_path(rng):
    weights, tasks = [1, 2, 3], rng.integers(0, 5, (5, 3))
    flow, laws = StarFlow(weights, tasks), play(StarAlgorithm(weights), tasks)
    service, movement = rounded_cost(Tree.star(weights), tasks, laws)
    assert service == pytest.approx(flow.service()) and 0 < movement < flow.movement()
    assert play(TreeAlgorithm(Tree.star(weights)), tasks) == pytest.approx(laws, abs=1e-11)


def test_the_general_algorithm_has_its_expected_cost(rng):
    metric, tasks = Metric.euclidean([0, 2, 11]), [[9, 0, 9]]
    runs = []
    for _ in range(40):
        algorithm = GeneralAlgorithm(metric, rng)
        runs.append(sum(rounded_cost(algorithm.tree, tasks, play(algorithm, tasks), metric)))
    assert abs(np.mean(runs) - sum(general_expected_cost(metric, tasks))) < 4 * np.std(runs) / np.sqrt(40)


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: Metric([[0, 1, 3], [1, 0, 1], [3, 1, 0]]), r"d\(0, 2\) = 3 > d\(0, 1\) \+ d\(1, 2\) = 2"),
        (lambda: Metric([[0, 1], [2, 0]]), "symmetric"),
        (lambda: Metric([[1, 1], [1, 0]]), "0 on the diagonal"),
        (lambda: Metric([[0, 0], [0, 0]]), "positive between distinct points"),
        (lambda: Metric([[0, 1]]), "square"),
        (lambda: Metric([[0, 1], [1]]), "rows of different lengths"),
        (lambda: offline_optimum(Metric.uniform(2), [[0, -1]]), "costs must be nonnegative"),
        (lambda: Marking(2).update([0, -1]), "costs must be nonnegative"),
        (lambda: Marking(2).update([1e9, 1e9]), "at most 100000"),
        (lambda: StarAlgorithm([1, 1]).update([0, -1]), "costs must be nonnegative"),
        (lambda: TREE.wasserstein([1, 0, 0, 0], [1, 1, 0, 0]), "sum of q must be 1"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
