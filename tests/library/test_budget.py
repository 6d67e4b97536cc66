"""Budgeted prediction: its results can fail, and they hold at horizons where they bite."""

import math

import numpy as np
import pytest

from regretless.language import Instances
from regretless.numeric.algorithms.budget import BudgetedForecaster
from regretless.numeric.algorithms.expectations import majority_regret, worst_budgeted_regret
from regretless.numeric.algorithms.learner import draw
from regretless.theorems.exam.budget import coins, lower_bound, regret


def test_the_budget_holds_with_chebyshevs_margin(proved):
    proved(coins.chebyshev)


@pytest.mark.parametrize(
    "changes",
    [
        {"epsilon == (m - margin) / T": "epsilon == m / T"},
        {"1 / m < delta": "1 / m <= delta"},
        {"Pr(S >= m) <= delta": "Pr(S >= m) <= delta / 100"},
    ],
    ids=["no margin", "least confidence", "smaller probability"],
)
def test_chebyshevs_margin_has_false_neighbours(false_neighbour, changes):
    false_neighbour(coins.chebyshev, changes, instances=Instances())


def test_a_forecaster_that_queries_on_the_wrong_coin_is_caught(monkeypatch, bug_is_caught):
    monkeypatch.setattr(BudgetedForecaster, "asks", lambda self, coin: np.asarray(coin == 0))
    bug_is_caught(coins.chebyshev)


def test_a_forecaster_that_queries_again_after_a_query_is_caught(monkeypatch, bug_is_caught):
    monkeypatch.setattr(BudgetedForecaster, "asks", lambda self, coin: np.asarray(coin == 1 or self.queries > 0))
    bug_is_caught(coins.chebyshev)


def test_a_forecaster_that_ignores_its_budget_is_caught(monkeypatch, bug_is_caught):
    monkeypatch.setattr(BudgetedForecaster, "asks", lambda self, coin: np.asarray(coin == 1))
    bug_is_caught(regret.coupling)


def test_the_lower_bound_is_proved_with_nothing_cited(proved):
    proved(lower_bound.lower_bound)


def test_the_worst_adaptive_opponent_stays_below_both_regret_bounds():
    T, m, epsilon = 200, 50, 1 / 4
    uncapped = worst_budgeted_regret(BudgetedForecaster(2, epsilon, math.sqrt(2 * epsilon * math.log(2) / T)), T)
    capped = worst_budgeted_regret(BudgetedForecaster.capped(2, T, m), T)
    assert (uncapped, capped) == pytest.approx((19.23, 26.50), abs=0.01)
    assert uncapped < math.sqrt(2 * T * math.log(2) / epsilon) < T / 2
    assert capped < 2 * T * math.sqrt(math.log(2) / m) + 2 * T / m < T / 2


def test_the_best_forecaster_nearly_attains_the_lower_bound_with_one_query():
    assert majority_regret(1000, 1) == pytest.approx(1001 / 8)
    assert all(majority_regret(1000, m) > 1000 / (8 * math.sqrt(m)) for m in (2, 5, 20))


def test_simulated_regret_stays_below_the_high_probability_bound():
    T, m, delta, runs, rng = 1000, 250, 0.05, 200, np.random.default_rng(0)
    forecaster, regrets = BudgetedForecaster.capped(2, T, m, batch=runs), np.zeros((runs, 2))
    for _ in range(T):
        p = forecaster.probabilities()
        losses = np.eye(2)[p.argmax(axis=1)]  # the opponent penalises the favoured action
        regrets += losses[np.arange(runs), draw(p, rng.random(runs))][:, None] - losses
        forecaster.update((rng.random(runs) < forecaster.epsilon).astype(int), losses)
    level = math.log(4 / delta)
    bound = 3 * T * math.sqrt(math.log(2) / m) + 2 * T * math.sqrt(2 * level / m) + math.sqrt(T * level / 2)
    assert forecaster.queries.max() <= m
    assert 0 < np.quantile(regrets.max(axis=1), 1 - delta) < bound < T
