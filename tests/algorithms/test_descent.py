from fractions import Fraction as F

import mpmath
import numpy as np
import pytest
from scipy.optimize import minimize

from regretless.numeric.algorithms.acceleration import accelerated_descent
from regretless.numeric.algorithms.betting import kt_wealth
from regretless.numeric.algorithms.descent import MirrorDescent, gradient_descent, mirror_descent
from regretless.numeric.algorithms.domains import Ball, Box, Simplex, Space
from regretless.numeric.algorithms.maps import Entropy, Euclidean, LogBarrier, Tsallis
from regretless.numeric.algorithms.polyhedron import Polyhedron
from regretless.numeric.algorithms.roots import bracketed_root

MAPS = pytest.mark.parametrize(
    "mirror", [Euclidean(), Entropy(), Tsallis(), LogBarrier()], ids=lambda m: type(m).__name__
)
THIRDS = [F(1, 3)] * 3
GRADIENTS = [[1, 0, -3], [2, 5, 0], [-9, 1, 1], [0, 0, 0], [F(1, 100), 0, 0], [40, -40, 3]]


def steps(run):
    """Each new point, with minus the gradient of its objective: optimality puts that in the normal cone."""
    return zip(run.x[1:], run.dual - run.mirror.gradient(run.x[1:]), strict=True)


@MAPS
def test_simplex_steps_are_optimal_to_the_working_precision(mirror, system):
    one, tiny = system
    for x, normal in steps(mirror_descent(mirror, Simplex(), THIRDS, GRADIENTS, one / 2)):
        assert abs(x.sum() - 1) < tiny and x.min() >= 0
        assert normal.max() - normal[x > 0].min() < tiny


@MAPS
@pytest.mark.parametrize("low", [0, F(1, 10)])
def test_box_steps_are_optimal_to_the_working_precision(mirror, low, system):
    one, tiny = system
    for x, normal in steps(mirror_descent(mirror, Box(low, [1, 2, 1]), THIRDS, GRADIENTS, one / 2)):
        assert (x >= low * one - tiny).all() and (x <= [1, 2, 1]).all()
        assert max(normal @ (np.where(normal > 0, [1, 2, 1], low * one) - x), 0) < tiny


@MAPS
@pytest.mark.parametrize("centre", [0, 0.25, 0.5])
def test_ball_steps_are_optimal_to_the_working_precision(mirror, centre, system):
    one, tiny = system
    for x, normal in steps(mirror_descent(mirror, Ball(0.75, centre), THIRDS, GRADIENTS[:3], one / 2)):
        offset = x - centre
        assert offset @ offset < one * 0.75**2 + tiny
        assert (normal @ normal) ** 0.5 * 0.75 - normal @ offset < tiny


@MAPS
def test_projection_on_the_simplex_agrees_with_a_general_optimiser(mirror):
    z = np.array([0.9, 0.02, 0.6])
    found = minimize(
        lambda x: mirror.divergence(x, z),
        [1 / 3] * 3,
        bounds=[(1e-9, 1)] * 3,
        constraints={"type": "eq", "fun": lambda x: x.sum() - 1},
        tol=1e-13,
    )
    assert Simplex().project(mirror, z) == pytest.approx(found.x, abs=1e-5)


@MAPS
def test_slope_curvature_and_conjugate_follow_from_f(mirror, mp):
    s = mp.mpf(3) / 7
    assert abs(mp.diff(mirror.f, s) - mirror.slope(s)) < 1e-40
    assert abs(mp.diff(mirror.slope, s) - mirror.curvature(s)) < 1e-40
    assert abs(mp.diff(lambda t: mirror.conjugate([t]), mirror.slope(s)) - s) < 1e-40


def test_divergence_ranges_are_attained_at_a_vertex():
    vertex, uniform = [1, 0, 0, 0], [0.25] * 4
    assert Entropy().divergence(vertex, uniform) == pytest.approx(np.log(4))
    assert Tsallis().divergence(vertex, uniform) == pytest.approx(1)
    with pytest.raises(ValueError, match=r"x\[1\] is 0"):
        LogBarrier().divergence(vertex, uniform)


def test_euclidean_descent_on_rationals_is_exact():
    run = gradient_descent(Simplex(), THIRDS, [[1, 0, 0], [3, 0, 1]], F(1, 4))
    assert run.z[0].tolist() == [F(1, 12), F(1, 3), F(1, 3)]
    assert run.x[1:].tolist() == [[F(1, 6), F(5, 12), F(5, 12)], [0, F(5, 8), F(3, 8)]]
    assert run.average.tolist() == [F(1, 4), F(3, 8), F(3, 8)]


def test_the_last_iterate_can_miss_the_bound_that_the_average_meets():
    scale = np.array([0.6, 0.8])
    run = gradient_descent(Space(), [1, 0], lambda t, x: np.where(x >= 0, scale, -scale), 2**-0.5, rounds=2)
    assert scale @ abs(run.x[1]) == pytest.approx(0.798, abs=1e-3)
    assert scale @ abs(run.average) < 2**-0.5


def test_a_step_exists_even_where_its_dual_point_does_not():
    run = mirror_descent(Tsallis(), Box(0, 1), [0.25], [[-2]], 1)
    assert run.x[1] == 1
    with pytest.raises(ValueError, match="gradient of the Tsallis map"):
        _ = run.z


def test_entropic_descent_returns_from_an_underflow():
    run = mirror_descent(Entropy(), Simplex(), [0.5, 0.5], [[2000, 0], [0, 2000]], 1)
    assert run.x[1, 0] == 0 and run.x[2] == pytest.approx([0.5, 0.5])


@MAPS
@pytest.mark.parametrize("domain", [Simplex(), Box(0, 1), Ball(1)], ids=["simplex", "box", "ball"])
def test_a_batch_equals_its_single_runs(mirror, domain, rng):
    gradients, etas = rng.normal(size=(2, 4, 3)), [0.1, 0.5, 1, 2]
    batch = mirror_descent(mirror, domain, THIRDS, gradients, etas)
    for k, eta in enumerate(etas):
        assert batch.x[:, k] == pytest.approx(mirror_descent(mirror, domain, THIRDS, gradients[:, k], eta).x)


def test_no_rounds_leave_the_start():
    run = gradient_descent(Simplex(), THIRDS, [], 1)
    assert run.x.tolist() == [THIRDS] and run.z.shape == (0, 3)


def test_polyhedral_projection_has_exact_multipliers(rng):
    for _ in range(30):
        normals = rng.integers(-2, 3, (5, 3))
        offsets = normals @ rng.integers(-2, 3, 3) + rng.integers(0, 2, 5)
        body, z = Polyhedron(normals, offsets), rng.integers(-6, 7, 3)
        x, multipliers = body.project(Euclidean(), z), body.multipliers(z)
        slack = offsets - normals @ x
        assert (slack >= 0).all() and (multipliers >= 0).all() and slack @ multipliers == 0
        assert (z - x == multipliers @ normals).all()


def test_roots_reach_the_working_precision(system):
    one, tiny = system
    assert abs(bracketed_root(lambda x: x * x - 2, one * 0, one * 2) ** 2 - 2) < tiny
    assert abs(bracketed_root(lambda x: (3 * x - 1) ** 3, one * 0, one) * 3 - 1) < tiny
    assert abs(bracketed_root(lambda x: 1 if x > 0 else -1, -one, one * 2)) < tiny


def test_runs_stay_in_their_own_context(mp):
    run = mirror_descent(Tsallis(), Simplex(), THIRDS, GRADIENTS, mp.one)
    assert all(x.context is mp for x in run.x.flat) and mpmath.mp.prec == 53


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: gradient_descent(Simplex(), [0.5, 0.6], [], 1), "sum of start must be 1"),
        (lambda: gradient_descent(Box(0, 1), [0, 2], [], 1), r"start\[1\] is 2"),
        (lambda: gradient_descent(Ball(1), [1, 1], [], 1), "distance of start"),
        (lambda: gradient_descent(Space(), [1], [], 0), "eta must be positive"),
        (lambda: gradient_descent(Space(), [1], [[1, 2]], 1), r"gradients\[0\] must have 1 entries"),
        (lambda: gradient_descent(Space(), [1], [[float("nan")]], 1), "must be finite"),
        (lambda: gradient_descent(Space(), [1], lambda t, x: x, 1), "rounds must be an integer"),
        (lambda: MirrorDescent(Entropy(), Simplex(), [1, 0], 1), "must be positive"),
        (lambda: Box([0, 0], 1).project(Euclidean(), [1, 2, 3]), "low must have 3 entries"),
        (lambda: Box(-1, 0).project(Entropy(), [1]), "high must be positive for the Entropy map"),
        (lambda: Box(1, 0), "nonnegative"),
        (lambda: Ball(1, -2).project(Entropy(), [1, 1]), "no positive point"),
        (lambda: Polyhedron([[1], [-1]], [0, -1]), "empty"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()


def test_two_accelerated_steps_on_a_parabola():
    x, z = accelerated_descent(lambda v: v, np.array([F(1)]), F(2), 2)
    assert (x[:, 0].tolist(), z[:, 0].tolist()) == ([1, F(1, 2), F(1, 3)], [1, F(3, 4), F(5, 12)])


def test_the_kt_bettor_has_its_estimator_s_probability_doubled_each_round():
    assert kt_wealth([1, 1, -1], F(1)) == [1, 2 * F(1, 2), 4 * F(1, 2) * F(3, 4), 8 * F(1, 2) * F(3, 4) * F(1, 6)]
