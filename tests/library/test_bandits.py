"""The adversarial bandit bounds can fail, and they hold at horizons where they say something."""

from fractions import Fraction

import numpy as np
import pytest

from regretless.numeric.algorithms import bandits, experts, maps
from regretless.numeric.algorithms.learner import draw
from regretless.theorems.adaptivity.tsallis.best_of_both_worlds import best_of_both_worlds, self_bounding
from regretless.theorems.adaptivity.tsallis.key_lemma import key_lemma
from regretless.theorems.geometry.bandit.exp3 import exp3

HALF = Fraction(1, 2)
ONE_ROUND = {  # two arms that lose 0 and 1, drawn evenly
    "n": 2,
    "T": 1,
    "m": 2,
    "j": 0,
    "P": {(len(h), h, k): HALF for h in [(), (0,), (1,)] for k in (0, 1)},
    "loss": {(0, (coin,), i): i for coin in (0, 1) for i in (0, 1)},
    "I": {(0, (coin,), k): k for coin in (0, 1) for k in (0, 1)},
}
EVEN = {"x": {(0, (), i): HALF for i in (0, 1)}}
TIGHT = ONE_ROUND | EVEN | {"b": 0, "c": "sqrt(1/2)", "Delta": [0, 1]}


@pytest.mark.parametrize("result", [exp3, key_lemma, best_of_both_worlds], ids=lambda result: result.id)
def test_headline_is_proved(proved, result):
    proved(result)


def test_exp3_needs_its_variance_term(false_neighbour):
    false_neighbour(exp3, {" + eta * n * T / 2": ""}, witness=ONE_ROUND | {"eta": 2})


def test_exp3_needs_its_range_term(false_neighbour):
    false_neighbour(exp3, {"log(n) / eta + ": ""}, witness=ONE_ROUND | {"eta": "1/4"})


def test_key_lemma_is_tight_on_stochastic_losses(false_neighbour):
    false_neighbour(key_lemma, {"c**2 * harmonic_number(T)": "0.99 * c**2 * harmonic_number(T)"}, witness=TIGHT)


def test_key_lemma_needs_its_hypothesis(false_neighbour):
    changes = {"    given(R <= b + c * E(exploration(j, plays)))\n": ""}
    false_neighbour(key_lemma, changes, witness=TIGHT | {"c": "1/4"})


def test_exp3_without_importance_weights_is_caught(bug_is_caught, monkeypatch):
    estimate = bandits.ImportanceWeighted.estimate
    monkeypatch.setattr(bandits.Exp3, "estimate", lambda self, *pull: estimate(self, *pull) * self.probabilities())
    bug_is_caught(exp3)


def test_tsallis_weights_that_are_not_normalised_are_caught(bug_is_caught, monkeypatch):
    monkeypatch.setattr(maps, "_normalise_powers", lambda theta, squared: theta - 2)
    bug_is_caught(key_lemma)


@pytest.mark.parametrize("result", [self_bounding, best_of_both_worlds], ids=lambda result: result.id)
def test_greedy_tsallis_inf_is_caught(bug_is_caught, monkeypatch, result):
    monkeypatch.setattr(bandits, "tsallis_leader", lambda n, a, *_: experts.tsallis_leader(n, a, greedy=True))
    bug_is_caught(result)


def test_simulated_tsallis_inf_is_within_both_bounds_where_they_beat_uniform_play():
    T, runs, rng = 4000, 200, np.random.default_rng(0)
    switch = np.where(np.arange(T)[:, None] < T // 8, [1, 0], [0, 1])
    regrets = []
    for losses in (switch, np.broadcast_to([0, 1], (T, 2))):
        learner, paid = bandits.TsallisInf(2, 0.5, batch=runs), 0
        for row in losses:
            paid += (learner.probabilities() @ row).mean()
            arms = draw(learner.probabilities(), rng.random(runs))
            learner.update(arms, row[arms])
        regrets.append(paid - losses[:, 0].sum())
    assert regrets[0] < 8 * np.sqrt(2 * T) < T / 2 - T // 8
    assert 0 < regrets[1] < 16 * (1 + np.log(T)) < T / 2
