from fractions import Fraction
from math import log

import numpy as np
import pytest

from regretless.numeric.algorithms.marking import ExpectedMarking, Marking
from regretless.numeric.algorithms.metrics import Metric
from regretless.numeric.algorithms.offline import offline_optimum
from regretless.numeric.algorithms.star import StarFlow
from regretless.numeric.algorithms.task_systems import TreeAlgorithm, general_expected_cost
from regretless.numeric.algorithms.transport import rounded_cost
from regretless.numeric.algorithms.trees import Tree
from regretless.terms import INT, VECTOR
from regretless.terms.expr import function, wrap
from regretless.theorems.tracking.mts.lower_bounds import deterministic_lower
from regretless.theorems.tracking.mts.potential import potential
from regretless.theorems.tracking.mts.uniform import deterministic


def of_vector(body):
    return function(body, VECTOR).term


def of_time(body):
    return function(lambda s: function(lambda i: body(s), INT)).term


# On [−1, 1] with φ = x²/2 the flow rests at −1, and the comparator reaches 1 at unit speed.
INTERVAL = {
    "n": 1,
    "T": 1,
    "t_0": 0,
    "t_1": 1,
    "eta": 1,
    "Lambda": 2,
    "K": of_vector(lambda v: (v(0) >= -1) & (v(0) <= 1)),
    "phi": of_vector(lambda v: v(0) ** 2 / 2),
    "grad": of_vector(lambda v: function(lambda i: v(0), INT)),
    "hessian": of_vector(lambda v: function(lambda i: function(lambda j: wrap(1), INT), INT)),
    "length": of_vector(lambda h: abs(h(0))),
    "c": of_time(lambda s: 0),
    "lam": of_time(lambda s: 0),
    "x": of_time(lambda s: -1),
    "x_dot": of_time(lambda s: 0),
    "y": of_time(lambda s: s),
    "y_dot": of_time(lambda s: 1),
}


def test_the_potential_bound_is_proved(proved):
    proved(potential)


def test_the_price_of_movement_cannot_be_shaved(false_neighbour):
    false_neighbour(potential, {"+ phi.Lambda *": "+ 0.99 * phi.Lambda *"}, witness=INTERVAL)


@pytest.mark.parametrize(
    ("method", "bug"),
    [
        ("_velocity", lambda right: lambda flow, segment, x: right(flow, segment, x) / 2),
        ("hessian", lambda right: lambda flow, x: right(flow, x) / flow.weights),
        ("_on_face", lambda right: lambda flow, segment, elapsed: right(flow, segment, elapsed * 2)),
    ],
    ids=["half the velocity", "a Hessian without weights", "a clock that runs fast"],
)
def test_a_bug_in_the_star_flow_is_caught(monkeypatch, bug_is_caught, method, bug):
    monkeypatch.setattr(StarFlow, method, bug(getattr(StarFlow, method)))
    bug_is_caught(potential)


def test_marking_that_never_leaves_a_marked_state_is_caught(monkeypatch, bug_is_caught):
    monkeypatch.setattr(Marking, "_react", lambda *arguments, **named: None)
    bug_is_caught(deterministic)


def test_the_optimum_does_not_hide_for_n_rounds(false_neighbour):
    witness = {"n": 3, "T": 3, "penalty": 10, "p": [0, 1, 2, 0]}
    false_neighbour(deterministic_lower, {"ceil(t / (n - 1))": "ceil(t / n)"}, witness=witness)


def against_a_cruel_opponent(player, rounds, charge):
    """Each task charges the states that hold more than their share. Gives the tasks, and the laws that serve them."""
    tasks, laws = [], [player.probabilities()]
    for _ in range(rounds):
        tasks.append(charge * (laws[-1] >= laws[-1].mean()))
        player.update(tasks[-1])
        laws.append(player.probabilities())
    return np.array(tasks), np.array(laws)


@pytest.mark.parametrize("tree", [Tree.star([1.0, 0.5, 0.5]), Tree([-1, 0, 0, 1, 1], [0, 1.0, 0.5, 0.5, 0.25])])
def test_the_ratio_holds_over_a_run_long_enough_to_dwarf_the_additive_term(tree):
    tasks, laws = against_a_cruel_opponent(TreeAlgorithm(tree), 80, charge=2.0)
    paid, optimum = sum(rounded_cost(tree, tasks, laws)), offline_optimum(tree.metric(), tasks).cost
    additive = (6 * tree.depth - 1) * tree.height
    assert optimum + additive < paid <= (1 + 4 * tree.depth * log(tree.n + 1)) * optimum + additive


def test_randomised_marking_comes_near_its_bound():
    n, phases = 4, 20
    tasks = [vertex for _ in range(phases) for vertex in np.eye(n, dtype=int).tolist()]
    player = ExpectedMarking(n)
    for task in tasks:
        player.fill(task)
    harmonic, optimum = sum(Fraction(1, k + 1) for k in range(n)), offline_optimum(Metric.uniform(n), tasks).cost
    assert 1.8 * harmonic * (optimum + 1) < player.cost <= 2 * harmonic * (optimum + 1) + 1


def test_the_general_ratio_holds_for_the_discrete_algorithm():
    metric, tasks = Metric.euclidean([0.0, 1.0, 5.0]), np.tile(6.0 * np.eye(3), (6, 1))
    paid, optimum, J = sum(general_expected_cost(metric, tasks)), offline_optimum(metric, tasks).cost, 3
    assert optimum < paid <= (1 + 4 * J * log(4)) * (96 * log(3) + 32) * optimum + (6 * J - 1) * 5
