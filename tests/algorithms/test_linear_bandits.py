import numpy as np
import pytest
from scipy.integrate import dblquad

from regretless.numeric.algorithms.barriers import BoxBarrier, PolytopeBarrier
from regretless.numeric.algorithms.entropic import EntropicBox, EntropicSimplex
from regretless.numeric.algorithms.linear_bandits import CentredEntropicBandit, DikinBandit, EntropicBandit

TRIANGLE = PolytopeBarrier([[-1, 0], [0, -1], [1, 2]], [0, 0, 1])
SQUARE = PolytopeBarrier([[1, 0], [0, 1], [-1, 0], [0, -1]], [1, 1, 1, 1])
BARRIERS = pytest.mark.parametrize(
    "barrier", [BoxBarrier(2), TRIANGLE, EntropicBox(2), EntropicSimplex(2)], ids=lambda b: type(b).__name__
)


@BARRIERS
def test_primal_inverts_the_gradient_to_the_working_precision(barrier, system):
    one, tiny = system
    theta = np.array([0.25, -7]) * one
    assert abs(barrier.gradient(barrier.primal(theta)) - theta).max() < tiny


@BARRIERS
def test_gradient_and_hessian_are_the_derivatives(barrier):
    x, h = np.array([0.2, 0.3]), np.array([1e-5, -2e-5])
    assert barrier.value(x + h) - barrier.value(x - h) == pytest.approx(2 * barrier.gradient(x) @ h, rel=1e-6)
    assert barrier.gradient(x + h) - barrier.gradient(x - h) == pytest.approx(2 * barrier.hessian(x) @ h, rel=1e-6)


@pytest.mark.parametrize("barrier", [BoxBarrier(2), TRIANGLE], ids=["box", "triangle"])
def test_dikin_sampling_is_unbiased_with_covariance_h_inverse_over_n(barrier, system):
    one, tiny = system
    learner, loss = DikinBandit(barrier, one / 4), np.array([0.25, -0.5])
    learner.update(learner.action([3, 4]), 1)
    actions, offsets = learner.actions(), learner.actions() - learner.x
    assert abs(offsets.T @ offsets / 2 @ barrier.hessian(learner.x) - np.eye(2)).max() < tiny
    assert abs(sum(learner.estimate(a, a @ loss) for a in actions) / 4 - loss).max() < tiny


def test_the_square_as_a_polytope_runs_like_the_box(rng):
    box, polytope = DikinBandit(BoxBarrier(2), 0.2), DikinBandit(SQUARE, 0.2)
    for direction in rng.normal(size=(100, 2)):
        for learner in (box, polytope):
            action = learner.action(direction)
            assert abs(action).max() <= 1
            learner.update(action, action @ [0.7, -0.3])
    assert polytope.x == pytest.approx(box.x) and box.x[0] < -0.5


def test_the_interval_has_the_computed_moments():
    interval = EntropicSimplex(1)
    assert interval.mean([2])[0] == pytest.approx(0.6565, abs=1e-4)
    assert interval.hessian(interval.mean([2]))[0, 0] == pytest.approx(14.496, abs=1e-3)


@pytest.mark.parametrize("theta", [0, 1e-30, -0.5, 1, -3, 1e4])
def test_the_box_and_the_simplex_agree_in_one_dimension(theta, system):
    one, tiny = system
    box, unit, theta = EntropicBox(1), EntropicSimplex(1), theta * one
    assert abs(box.mean([theta]) - (2 * unit.mean([2 * theta]) - 1))[0] < tiny * (1 + abs(theta))
    assert abs(box.covariance([theta]) - 4 * unit.covariance([2 * theta]))[0, 0] < tiny * (1 + abs(theta))
    assert abs(box.sample([theta], [0.3]) - (2 * unit.sample([2 * theta], [0.3]) - 1))[0] < tiny


def test_the_simplex_agrees_with_quadrature_and_with_its_samples(rng):
    simplex, theta = EntropicSimplex(2), np.array([3.0, -2.0])
    mass = dblquad(lambda b, a: np.exp(theta @ [a, b]), 0, 1, 0, lambda a: 1 - a)[0]
    assert simplex.log_partition(theta) == pytest.approx(np.log(mass))
    samples = np.array([simplex.sample(theta, u) for u in rng.random((100, 2))])
    assert (
        abs(samples.mean(axis=0) - simplex.mean(theta)) < 4 * np.sqrt(simplex.covariance(theta).diagonal() / 100)
    ).all()
    assert samples.min() >= 0 and samples.sum(axis=1).max() <= 1


@pytest.mark.parametrize(
    "learner, draws", [(EntropicBandit(EntropicBox(1), 1, 0.25), 2), (CentredEntropicBandit(EntropicBox(1), 1), 1)]
)
def test_entropic_estimates_are_unbiased(learner, draws):
    learner = learner.copy()
    learner.update([0.5], 0.75)
    coins = [[0.125], [0.375], [0.625], [0.875]] if draws == 2 else [[]]
    actions = [learner.action([*coin, u]) for coin in coins for u in (np.arange(200) + 0.5) / 200]
    assert np.mean([learner.estimate(a, a[0] / 2) for a in actions]) == pytest.approx(0.5, abs=2e-3)


@pytest.mark.parametrize("barrier", [EntropicBox(2), EntropicSimplex(2)], ids=["box", "simplex"])
def test_exploration_has_its_stated_second_moment(barrier):
    learner = EntropicBandit(barrier, 0.1, 1)
    actions = np.array([learner.action([0, u, v]) for u in (0.25, 0.75) for v in (0.25, 0.75)])
    assert actions.T @ actions / 4 == pytest.approx(learner.second_moment())


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: PolytopeBarrier([[1, 0], [-1, 0], [0, 1]], [1, 1, 1]), "unbounded"),
        (lambda: PolytopeBarrier([[1], [-1]], [0, 0]), "no interior"),
        (lambda: BoxBarrier(2).value([0, 1]), "strictly inside"),
        (lambda: EntropicSimplex(2).gradient([0.5, 0.5]), "strictly inside"),
        (lambda: DikinBandit.tuned(BoxBarrier(2), 10), "at least 4 nu log"),
        (lambda: EntropicBandit.tuned(EntropicBox(9), 10), "above n"),
        (lambda: DikinBandit(BoxBarrier(1), 1).update([0.5], 2), r"loss must be in \[-1, 1\]"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
