from fractions import Fraction as F

import numpy as np
import pytest

from regretless.numeric.algorithms.blackwell import Blackwell, regret_game
from regretless.numeric.algorithms.domains import Ball, Box
from regretless.numeric.algorithms.polyhedron import Polyhedron
from regretless.numeric.algorithms.programs import solve_game


def test_both_strategies_certify_the_value_exactly(rng):
    for _ in range(40):
        game = rng.integers(-2, 3, rng.integers(1, 5, 2))
        p, q, value = solve_game(game)
        assert p.sum() == q.sum() == 1 and min(*p, *q) >= 0
        assert (p @ game).max() == value == (game @ q).min()


@pytest.mark.parametrize("target", [Polyhedron.nonpositive_orthant(3), Ball(2, -1)], ids=["orthant", "ball"])
def test_the_strategy_is_a_minimiser_to_the_working_precision(target, system, rng):
    one, tiny = system
    losses = regret_game(rng.integers(0, 5, (3, 2))) * one
    strategy = Blackwell(losses, target)
    for reply in [0, 1, 1, 0, 1]:
        strategy.update(reply)
        game = losses @ (strategy.mean - strategy.nearest)
        assert (strategy.probabilities() @ game).max() - (game @ solve_game(game)[1]).min() < tiny


def test_the_regret_game_is_approached_at_the_computed_rate():
    states, worst = [Blackwell(regret_game([[0, 1], [1, 0]]), Polyhedron.nonpositive_orthant(2))], 0
    for t in range(1, 7):
        states = [state.copy() for state in states for _ in range(2)]
        for k, state in enumerate(states):
            state.update(k % 2)
            gap = state.mean - state.nearest
            assert max(gap @ (state.probabilities() @ state.losses[:, j] - state.nearest) for j in range(2)) <= 0
            worst = max(worst, t * gap @ gap)
    assert F(1, 4) <= worst <= 2  # the squared diameter of the game is 2


def test_another_minimiser_can_be_replayed_to_the_tight_instance():
    strategy = Blackwell([[[-1], [-1]], [[-1], [1]]], Box(-1, -1))
    strategy.update(0)
    strategy.update(1, played=[0, 1])
    assert (strategy.mean - strategy.nearest).tolist() == [1]


def test_the_nearest_point_can_be_longer_than_every_loss():
    strategy = Blackwell([[[0, 1]], [[1, 0]]], Polyhedron([[0, 1], [0, -1]], [1, -1]))
    strategy.update(0)
    assert strategy.nearest.tolist() == [F(1, 2), 1]


def test_bad_input_names_its_cause():
    with pytest.raises(ValueError, match="actions, replies, dimension"):
        Blackwell(np.eye(2), Box(0, 1))
    with pytest.raises(ValueError, match="reply must be between 0 and 1"):
        Blackwell(np.ones((2, 2, 1)), Box(0, 1)).update(2)
