from fractions import Fraction as F

import numpy as np
import pytest

from regretless.numeric.algorithms.descent import mirror_descent
from regretless.numeric.algorithms.domains import Ball, Box, Simplex, Space
from regretless.numeric.algorithms.maps import Entropy, Euclidean, LogBarrier, Tsallis
from regretless.numeric.algorithms.metrics import Metric
from regretless.numeric.algorithms.mirror_flow import mirror_flow
from regretless.numeric.algorithms.offline import offline_optimum
from regretless.numeric.algorithms.star import StarFlow
from regretless.numeric.algorithms.tree_flow import TreeFlow
from regretless.numeric.algorithms.trees import Tree

TASKS = [[5, 1, 0, 2], [0, 3, 4, 1], [2, 2, 0, 9]]
TREE = Tree([-1, 0, 0, 1, 1, 2, 2], [0, 2, 1, 1, F(1, 2), F(1, 4), 1])
SETTINGS = [
    (mirror, domain)
    for mirror in (Euclidean(), Entropy(), Tsallis(), LogBarrier())
    for domain in (Simplex(), Box(0.125, 0.5))
]
SETTINGS += [(Euclidean(), Ball(0.5, 0.25)), (Entropy(), Box(0, 1)), (Euclidean(), Space())]
MIRROR_FLOWS = pytest.mark.parametrize("mirror, domain", SETTINGS, ids=lambda x: type(x).__name__)
GRADIENTS = [[3, -1, 0], [-2, 1, 0.5]]


def inner_times(flow, fractions=(0, 0.3, 0.8)):
    ends = [*flow.events[1:], flow.horizon]
    return [a + (b - a) * f for a, b in zip(flow.events, ends, strict=True) for f in fractions if b - a > 1e-9]


def check_path(flow, mp):
    """x is continuous, and x and the service have the stated right derivatives."""
    h = mp.mpf(10) ** -22
    for t in inner_times(flow, (0, 0.6)):
        assert abs((flow.position(t + h) - flow.position(t)) / h - flow.velocity(t)).max() < 1e-17
        assert abs((flow.service(t + h) - flow.service(t)) / h - flow.cost(t) @ flow.position(t)) < 1e-17
    for t in flow.events[1:]:
        before = t - mp.mpf(10) ** -45
        assert abs(flow.position(t) - flow.position(before)).max() < 1e-42
        assert abs(flow.service(t) - flow.service(before)) < 1e-42


@MIRROR_FLOWS
def test_a_mirror_flow_is_the_limit_of_small_steps(mirror, domain):
    flow = mirror_flow(mirror, domain, [0.25, 0.25, 0.5], GRADIENTS, 0.5)
    run = mirror_descent(mirror, domain, [0.25, 0.25, 0.5], np.repeat(GRADIENTS, 300, axis=0), 0.5 / 300)
    for k in (40, 300, 450, 600):
        assert flow.position(k / 300) == pytest.approx(run.x[k], abs=3e-3)
    assert flow.service() == pytest.approx((flow.averages()[1:] * GRADIENTS).sum(), abs=1e-11)


@MIRROR_FLOWS
def test_a_mirror_flow_has_its_derivative_and_a_normal_multiplier(mirror, domain, mp):
    flow = mirror_flow(mirror, domain, [0.25, 0.25, 0.5], GRADIENTS, mp.one / 2)
    check_path(flow, mp)
    for t in inner_times(flow):
        x = flow.position(t)
        assert abs(domain.project(Euclidean(), x + flow.multiplier(t)) - x).max() < 1e-45


def test_a_flow_that_leaves_the_domain_of_its_map_is_refused():
    with pytest.raises(ValueError, match="gradient of the LogBarrier map"):
        mirror_flow(LogBarrier(), Space(), [1], [[-2]], 1)


def test_the_star_has_the_computed_multipliers():
    flow = StarFlow([1, 1, 1], [[2, 1, 0]], [0, 0.5, 0.5], eta=1)
    assert flow.mu(0) == 0.5 and flow.reduced_cost(0).tolist() == [0.5, 1, 0] and flow.xi(0).tolist() == [1.5, 0, 0]
    unshifted = StarFlow([1, 1], [[1, 0]], [0.1, 0.9], eta=1, delta=0)
    assert abs(unshifted.velocity(0)).sum() == pytest.approx(0.18)


def test_two_equal_leaves_empty_at_the_time_of_the_logistic_curve(system):
    one, tiny = system
    flow = StarFlow([one, 1], [[1, 0]], durations=[5])  # the odds of x + 1/2 go from 3 to 1/3 at the rate log 3
    assert abs(flow.events[1] - 2) < tiny and abs(flow.service() - 1) < tiny and abs(flow.movement() - 2) < tiny
    assert flow.position(3).tolist() == [0, 1] and not flow.velocity(flow.events[1]).any()


def test_the_star_flow_meets_its_definition(system):
    one, tiny = system
    flow = StarFlow([one, 2, 0.5, 1], TASKS, durations=[2, 1, 3])
    assert {segment.cause for segment in flow.segments} == {"cost", "hit", "turn"}
    for t in inner_times(flow):
        x, v, xi = flow.position(t), flow.velocity(t), flow.xi(t)
        assert abs(x.sum() - 1) < tiny and x.min() >= 0 and xi.min() >= 0 and not (xi * x).any() and not (xi * v).any()
        assert abs(flow.weights * v - (x + flow.delta) * (xi - flow.cost(t) * flow.eta + flow.mu(t))).max() < tiny
        assert (v[x == 0] >= 0).all()


def test_the_tree_flow_meets_its_definition(system):
    one, tiny = system
    flow, leaves = TreeFlow(TREE, TASKS[:2], durations=[one, 1]), TREE.leaves
    for t in inner_times(flow):
        x, v, xi, nu = flow.position(t), flow.velocity(t), flow.xi(t), flow.nu(t)
        assert abs(x[0] - 1) < tiny and x.min() >= 0 and xi.min() >= 0 and not (xi * x).any() and not (xi * v).any()
        assert abs(flow.weights * v - (x + flow.delta) * (nu[TREE.parents] - nu))[1:].max() < tiny
        assert abs(nu - flow.cost(t) * flow.eta + xi)[leaves].max() < tiny
        assert abs(TREE.masses(v[leaves]) - v).max() < tiny


def test_task_flows_have_their_derivatives(mp):
    check_path(StarFlow([mp.one, 2, 0.5, 1], TASKS, durations=[2, 1, 3]), mp)
    check_path(TreeFlow(TREE, TASKS[:2], durations=[mp.one, 1]), mp)


def test_quadrature_reaches_the_working_precision(system):
    one, tiny = system
    flow = StarFlow([one, 2], [[1, 0]])
    assert abs(flow.integral(0, 1)[0] - flow.service()) < tiny


def test_a_tree_of_depth_one_is_the_star(rng):
    for _ in range(15):
        weights, tasks = rng.integers(1, 4, 5), rng.integers(0, 4, (3, 5))
        star, tree = StarFlow(weights, tasks), TreeFlow(Tree.star(weights), tasks)
        assert tree.position(3)[1:] == pytest.approx(star.position(3), abs=1e-11)
        assert (tree.service(), tree.movement()) == pytest.approx((star.service(), star.movement()), abs=1e-10)


def test_no_multiplier_rises_within_a_task_so_no_empty_leaf_rejoins(rng):
    for task in rng.integers(0, 9, (8, 4)):
        flow = TreeFlow(TREE, [task], [0.5, 0, 0.25, 0.25])
        assert np.diff([flow.nu(t) for t in np.linspace(0, 1, 20)], axis=0).max() < 1e-12


def test_every_precision_finds_the_same_events(system):
    flow = StarFlow([system[0], 2, 0.5, 1], TASKS)  # a leaf empties exactly as the second task ends
    assert "".join(segment.cause[0] for segment in flow.segments) == "ctthhhcthhch"


def test_weights_far_apart_cost_the_star_no_digits(mp):
    weights, tasks = [2.0**-30, 2.0**-20, 2.0**20], [[2.0**20, 2.0**21, 0]]
    rough, fine = StarFlow(weights, tasks, [0.5, 0.25, 0.25]), StarFlow(weights, tasks, [mp.one / 2, 0.25, 0.25])
    assert rough.position(0.125) == pytest.approx(fine.position(0.125).astype(float), abs=1e-14)
    assert rough.averages()[1] @ tasks[0] == pytest.approx(float(fine.service()), rel=1e-13)


def test_a_tiny_cost_is_charged_to_full_relative_precision(mp):
    assert abs(StarFlow([mp.one, 1], [[mp.mpf("1e-40"), 0]]).service() / mp.mpf("1e-40") - 1) < 1e-39


def test_a_brief_event_late_in_a_run_is_charged_accurately():
    early = StarFlow([1, 1], [[1e9, 0]])
    late = StarFlow([1, 1], [[0, 0], [1e9, 0]], durations=[1e6, 1])
    assert early.service() == pytest.approx(1, rel=1e-12) and late.service() == pytest.approx(1, rel=1e-12)
    assert late.averages()[2, 0] * 1e9 == pytest.approx(1, rel=1e-12)


@pytest.mark.parametrize("seed", range(6))
def test_random_tree_flows_are_feasible_optimal_and_measured_right(seed):
    rng = np.random.default_rng(seed)
    tree = Tree([-1, 0, 0, *(rng.integers(u) for u in range(3, 10))], [0, *2.0 ** rng.integers(-3, 2, 9)])
    tasks = rng.integers(0, 5, (2, tree.n))
    flow = TreeFlow(tree, tasks)
    times = sorted([*np.linspace(0, 2, 60), *flow.events])
    points = np.array([flow.position(t) for t in times])
    assert flow.movement() == pytest.approx((abs(np.diff(points, axis=0)) @ flow.weights).sum(), abs=1e-10)
    assert flow.service() == pytest.approx((flow.averages()[1:, tree.leaves] * tasks).sum(), abs=1e-10)
    assert flow.service() <= offline_optimum(tree.metric(), tasks).cost + 1e-12
    for t in inner_times(flow):
        assert flow.nu(t)[tree.leaves] == pytest.approx(flow.eta * flow.reduced_cost(t)[tree.leaves], abs=1e-10)


@pytest.mark.parametrize("scale", [1e-9, 1, 1e9])
@pytest.mark.filterwarnings("error")
def test_the_star_is_competitive_at_extreme_scales(scale, rng):
    weights, tasks = 10.0 ** rng.integers(-3, 4, 6), rng.integers(0, 3, (12, 6)) * scale
    flow, best = StarFlow(weights, tasks), offline_optimum(Metric.star(weights), tasks).cost
    assert flow.service() <= best * (1 + 1e-6) + 1e-12
    assert flow.movement() <= 4 * flow.eta * flow.service() + 5 * weights.max()
    assert flow.movement() == pytest.approx(2 * flow.descent() + weights @ (flow.position(12) - flow.position(0)))


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: StarFlow([1, 1], [[0, -1]]), r"costs must be nonnegative, but costs\[0, 1\] is -1"),
        (lambda: StarFlow([1, 0], [[0, 1]]), r"weights\[1\] is 0"),
        (lambda: StarFlow([1, 1], [[0, 1]], start=2), "start must be between 0 and 1"),
        (lambda: StarFlow([1, 1], [[0, 1]]).position(2), "t must be between 0 and 1"),
        (lambda: StarFlow([1, 1], [[0, 1]], delta=0), "start must be positive"),
        (lambda: TreeFlow(TREE, [[0, 1]]), "rows of 4 entries"),
        (lambda: Tree([-1, 2, 0], [0, 1, 1]), "earlier nodes"),
        (lambda: Tree([-1, 0], [0, -1]), "positive elsewhere"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
