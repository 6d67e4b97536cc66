"""A user's own statement drives the test, and so do those of the task systems."""

import math
from pathlib import Path

import numpy as np
import pytest

from regretless import check_all, conform
from regretless.language import *
from regretless.theorems.robustness.experts.game import Game

EXAMPLES = Path(__file__).parents[2] / "examples"
MIXED, STAR = str(EXAMPLES / "conformance/exp3_mixed.py"), EXAMPLES / "conformance/star_step.py"


def mixed(policies, gamma):
    def probabilities(self):
        n = len(self.totals)
        weights = np.exp(gamma / n * (self.totals - self.totals.max()))
        return (1 - gamma) * weights / weights.sum() + gamma / n

    return policies.exp3(probabilities=probabilities, estimate=lambda _, loss, p: (1 - loss) / p)


def test_hidden_weights_are_followed_far_beyond_the_range_of_float64(policies):
    assert conform(mixed(policies, 0.5), MIXED, gamma=0.5, n=2, T=8_000)
    right = mixed(policies, 0.5)
    late = type("Late", (right,), {"estimate": lambda self, loss, p: (1 - loss) / p * (1.01 if self.t > 7_000 else 1)})
    assert conform(late, MIXED, gamma=0.5, n=2, T=8_000).finding.round > 7_000


def test_river_overflows_in_a_long_run():
    pytest.importorskip("river")
    result = conform(f"{EXAMPLES}/conformance/river_exp3.py:Exp3", MIXED, gamma=0.5, horizon=4_000)
    assert result.finding.kind == "exception" and result.finding.round > 1_000


def test_the_draws_may_be_the_arms(policies):
    target = {"theorem": f"{EXAMPLES}/exp3_ix.py:exp3ix.regret", "eta": 0.1, "delta": 0.01, "horizon": 20}
    result = conform(policies.exp3(estimate=lambda _, loss, p: loss / (p + 0.05)), **target)
    assert result and result.bound.status == "not seen broken"
    assert not conform(policies.exp3(), **target)


def softmax(v):
    return exp(v) / total(exp(v))


@theorem("mine.anytime")
def anytime(game: Game, c: NonNegative):
    n, T, L, eta = game.n, game.T, real("L", game.T + 1, game.n), real("eta", game.T)
    given(L[0] == 0, every(T, lambda t: (L[t + 1] == L[t] + game.loss[t]) & (eta[t] == sqrt(log(n) / (t + 1)))))
    given(every(T, lambda t: game.p[t] == softmax(-eta[t] * L[t])))
    show(game.regret <= c * sqrt(T * log(n)))


@theorem("mine.fading")
def fading(game: Game):
    past = vector(game.T, lambda t: total(t, lambda s: game.loss[s] / (t - s)))
    given(every(game.T, lambda t: game.p[t] == softmax(-past[t])))
    show(game.regret <= game.T)


anytime.__test__ = fading.__test__ = False  # specimens, with no proof


def test_a_false_bound_fails_a_policy_that_meets_the_definition(policies):
    eta = property(lambda self: math.sqrt(math.log(len(self.totals)) / (self.t + 1)))
    policy = policies.hedge(
        eta=eta, update=lambda self, losses: vars(self).update(totals=self.totals + losses, t=self.t + 1)
    )
    assert conform(policy, anytime, c=2, horizon=200)
    assert conform(policy, anytime, horizon=20).bound.status == "not assessed"
    result = conform(policy, anytime, c=0.1, horizon=200)
    assert (result.passed, result.finding, result.bound.status) == (False, None, "broken")
    assert conform(policies.hedge(), anytime, c=2, horizon=20).finding.round == 1


class Fading:
    def __init__(self, n, horizon):
        self.losses, self.t = np.zeros((horizon, n)), 0

    def probabilities(self):
        weights = np.exp(-(1 / np.arange(self.t, 0, -1)) @ self.losses[: self.t])
        return weights / weights.sum()

    def update(self, losses):
        self.losses[self.t], self.t = losses, self.t + 1


def test_runs_too_long_for_a_quadratic_statement_are_not_counted_as_tested():
    result = conform(Fading, fading, n=2, horizon=2_100)
    assert result.rounds < 3_000 and "2,100 rounds were NOT tested" in result.notes[0]
    assert not result and not result.failed and result.verdict == "is not shown to conform"


class Marking:
    threshold = 1

    def __init__(self, n, horizon):
        self.load, self.state, self.law = np.zeros(n), 0, np.eye(n)[0]

    def choose(self):
        return self.state

    def probabilities(self):
        return self.law

    def update(self, costs):
        unmarked = self.load < self.threshold
        self.law = unmarked / unmarked.sum()
        self.state = self.state if unmarked[self.state] else int(self.load.argmin())
        self.load = (self.load + costs) * ((self.load + costs).min() < 1)


@pytest.mark.parametrize("theorem", ["mts.uniform.deterministic", "mts.uniform.randomized"])
def test_marking_conforms_and_marking_late_does_not(theorem):
    assert conform(Marking, theorem, horizon=20)
    assert conform(type("Late", (Marking,), {"threshold": 1.1}), theorem, horizon=20).finding.kind == "hypothesis"


def test_the_step_on_a_star_conforms_and_one_that_is_too_long_does_not(tmp_path):
    assert conform(f"{STAR}:StarStep", "star_step.competitive", horizon=20)
    hasty = tmp_path / "hasty.py"
    hasty.write_text(STAR.read_text().replace("np.log(len(weights) + 1)", "1.01 * np.log(len(weights) + 1)"))
    assert conform(f"{hasty}:StarStep", "star_step.competitive", horizon=20).finding.round == 1


def test_the_statements_of_the_examples_pass_their_own_check():
    assert [result.verdict for result in check_all(EXAMPLES / "conformance")] == ["tested", "tested"]
