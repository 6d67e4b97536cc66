from fractions import Fraction as F

import numpy as np
import pytest

from regretless.numeric.algorithms.bandits import Exp3, TsallisInf
from regretless.numeric.algorithms.budget import BudgetedForecaster
from regretless.numeric.algorithms.expectations import (
    bandit_regret,
    bernoulli,
    binomial,
    crossing_probability,
    majority_regret,
    ucb_pulls,
    worst_budgeted_regret,
)
from regretless.numeric.algorithms.ucb import PsiUCB


def after(learner, *outcome):
    twin = learner.copy()
    twin.update(*outcome)
    return twin


def test_exp3_has_the_computed_regret(system):
    found = bandit_regret(Exp3(2, system[0] * np.sqrt(np.log(2) / 10)), [[0, 1]] * 10)
    assert float(found.value[0]) == pytest.approx(2.826, abs=1e-3) and found.lost < 1e-58


def test_merging_states_agrees_with_the_whole_tree(rng):
    losses = rng.integers(0, 2, (5, 3))

    def walk(learner):
        if learner.t == len(losses):
            return 0
        row = losses[learner.t]
        return sum(p * (row[i] - row + walk(after(learner, i, row[i]))) for i, p in enumerate(learner.probabilities()))

    assert bandit_regret(TsallisInf(3), losses).value == pytest.approx(walk(TsallisInf(3)))
    with pytest.raises(ValueError, match="more than 3 states"):
        bandit_regret(TsallisInf(3), losses, max_states=3)


def test_ucb_has_the_computed_regret():
    pulls = ucb_pulls(PsiUCB(2), [bernoulli(0.9), bernoulli(0.1)], 100, cutoff=1e-14)
    assert pulls.value[1] * 0.8 == pytest.approx(6.33, abs=0.005) and 0 < pulls.lost < 1e-8


def test_ucb_programme_agrees_with_the_whole_tree(mp):
    arms = [[(0, mp.one / 4), (0.5, mp.one / 4), (1, mp.one / 2)], bernoulli(mp.one / 3)]

    def walk(policy):
        arm = int(policy.choose())
        return policy.counts[1] if policy.t == 6 else sum(p * walk(after(policy, arm, y)) for y, p in arms[arm])

    assert abs(ucb_pulls(PsiUCB(2, mp.one), arms, 6).value[1] - walk(PsiUCB(2, mp.one))) < 1e-48


@pytest.mark.parametrize("alpha, first", [(1.1, 6), (2.5, 16), (4, 29)])
def test_the_confidence_event_is_empty_before_the_computed_round(alpha, first):
    def chance(t):
        return crossing_probability(0.5, lambda k: np.sqrt(alpha * np.log(t) / (2 * k)), t - 2)

    assert chance(first - 1) == 0 and chance(first) == 0.5 ** (first - 2)


def test_crossing_is_counted_once():
    assert crossing_probability(F(1, 3), lambda k: F(1, 3), 3, sign=-1) == F(2, 3)
    assert crossing_probability(F(1, 2), lambda k: F(1, 6) if k > 1 else 1, 3) == F(1, 2)


@pytest.mark.parametrize(
    "forecaster, horizon, regret",
    [
        (BudgetedForecaster(2, 0.25, np.sqrt(0.5 * np.log(2) / 200)), 200, 19.23),
        (BudgetedForecaster(2, 0.5, 0.005), 2000, 139.7),
        (BudgetedForecaster.capped(2, 200, 50), 200, 26.50),
        (BudgetedForecaster.capped(2, 400, 100), 400, 38.43),
    ],
)
def test_budgeted_forecasters_have_the_computed_worst_regret(forecaster, horizon, regret):
    assert worst_budgeted_regret(forecaster, horizon) == pytest.approx(regret, rel=4e-4)


@pytest.mark.parametrize("budget", [None, 0, 2, 9])
def test_the_worst_opponent_agrees_with_the_whole_game_tree(budget, mp):
    def walk(f):
        if f.t == 4:
            return 0
        unseen = walk(after(f, 0, [0, 0])) * 0.25
        return unseen + max(
            f.probabilities() @ row - row[0] + walk(after(f, 1, row)) * 0.75 for row in ([0, 0], [0, 1], [1, 0])
        )

    forecaster = BudgetedForecaster(2, 0.75, mp.mpf(3), budget)
    assert abs(worst_budgeted_regret(forecaster, 4) - walk(forecaster)) < 1e-48


def test_the_majority_forecaster_pays_the_computed_constant():
    for budget, constant in [(1, 0.125), (2, 0.162)]:
        assert majority_regret(10**6, budget) * np.sqrt(budget) / 10**6 == pytest.approx(constant, abs=1e-3)
    assert majority_regret(1, 4) == 1 / 8


def test_binomial_tails_are_the_computed_ones():
    assert binomial(100, 0.1)[21:].sum() == pytest.approx(0.00081, abs=5e-6)
    assert binomial(2, F(1, 3)).tolist() == [F(4, 9), F(4, 9), F(1, 9)]
