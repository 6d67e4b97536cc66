"""Correct float64 code conforms, and its nearest faulty neighbours do not."""

import math
import os
import signal
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest

from regretless import BadInput, conform
from regretless.numeric.algorithms import bandits, experts, ucb
from regretless.numeric.algorithms.maps import LogBarrier

EXP3 = {"theorem": "bandit.exp3", "eta": 0.1}
TSALLIS = {"theorem": "tsallis.self_bounding", "a": 1}
HEDGE = {"theorem": "experts.hedge_regret", "eta": 0.1}
UCB = {"theorem": "psi_ucb.hoeffding_case"}


@pytest.mark.parametrize(("name", "target"), [("exp3", EXP3), ("tsallis", TSALLIS), ("hedge", HEDGE), ("ucb", UCB)])
def test_correct_code_conforms_for_twenty_thousand_rounds(policies, name, target):
    result = conform(getattr(policies, name)(), **target)
    assert result
    assert result.rounds > 6 * 20_000
    assert (result.bound.status, result.notes, result.assumed) == ("not seen broken", (), ())


@pytest.mark.parametrize(
    ("make", "theorem", "settings"),
    [
        (lambda n, T: bandits.Exp3(n, math.sqrt(2 * math.log(n) / (n * T))), "bandit.exp3.tuned", {}),
        (lambda n, T: bandits.Exp3(n, 30 / T), "bandit.exp3", {"eta": "30/T"}),
        (lambda n, T: bandits.BanditMirrorDescent(n, 0.5, LogBarrier()), "bandit.log_barrier", {"eta": "1/2"}),
        (lambda n, T: experts.MultiplicativeWeights(n, 0.5), "experts.mw_bound", {"eta": 0.5}),
        (lambda n, T: ucb.FixedHorizonUCB(n, T), "ucb.regret", {}),
        (lambda n, T: ucb.PsiUCB(n, 3), "psi_ucb.regret", {"alpha": 3, "b": "lambda y: sqrt(y/2)"}),
    ],
)
def test_a_reference_algorithm_conforms_to_its_theorem_and_not_to_another(make, theorem, settings):
    assert conform(make, theorem, settings, horizon=60)
    other = UCB if "ucb" in theorem else HEDGE if "experts" in theorem else EXP3
    assert not conform(make, **other, horizon=200)


@pytest.mark.parametrize("eta", [1e-4, 3, 200])
def test_probabilities_near_the_least_float_are_no_false_alarm(policies, eta):
    for seed in (1, 2):
        assert conform(policies.hedge(eta=eta), "experts.hedge_regret", eta=eta, n=10, T=20, seed=seed)
        assert conform(policies.exp3(eta=eta), "bandit.exp3", eta=eta, n=10, T=20, seed=seed)


def test_a_step_one_percent_off_is_shrunk_to_one_update(policies):
    result = conform(policies.exp3(eta=0.101), **EXP3, horizon=20)
    finding = result.finding
    assert (finding.kind, finding.round, finding.history.n, len(finding.history.moves)) == ("hypothesis", 1, 2, 1)
    arm, loss = finding.history.moves[0]
    assert finding.expected[arm] == pytest.approx(1 / (1 + math.exp(0.2 * loss)), rel=1e-9)
    assert finding.actual[arm] == pytest.approx(1 / (1 + math.exp(0.202 * loss)), rel=1e-9)
    assert result.bound.status == "not seen broken"
    assert conform(policies.exp3(eta=0.101), **EXP3, replay=finding.history).finding.round == 1
    assert conform(policies.exp3(), **EXP3, replay=finding.history)


@pytest.mark.parametrize(("name", "target"), [("exp3", EXP3), ("tsallis", TSALLIS)])
@pytest.mark.parametrize(
    "estimate", [lambda _, loss, p: min(loss / p, 1000), lambda _, loss, p: loss / max(p, 1e-5)], ids=["cap", "floor"]
)
def test_a_clipped_estimator_is_caught(policies, name, target, estimate):
    assert conform(getattr(policies, name)(estimate=estimate), **target, horizon=200).finding.kind == "hypothesis"


def test_a_round_counter_off_by_one_is_caught_with_the_decision_that_was_due(policies):
    finding = conform(policies.tsallis(first_round=2), **TSALLIS, horizon=20).finding
    right = policies.tsallis()(finding.history.n, finding.history.horizon)
    for move in finding.history.moves:
        right.update(*move)
    assert finding.expected == pytest.approx(right.probabilities(), rel=1e-7)
    finding = conform(policies.ucb(first_round=0), **UCB, horizon=200).finding
    assert finding.expected and finding.actual not in finding.expected


def test_ucb1_as_published_conforms_to_its_own_theorem_and_not_to_its_neighbour(policies):
    assert conform(policies.ucb(first_round=0), "ucb1.regret", horizon=200)
    assert not conform(policies.ucb(first_round=1), "ucb1.regret", horizon=200)


@pytest.mark.parametrize(
    ("name", "changes", "target", "amendment"),
    [
        ("ucb", {"first_round": 0}, UCB, "with the round t shifted by -1 (t in place of t + 1)"),
        ("tsallis", {"first_round": 2}, TSALLIS, "with the round t shifted by +1 (t + 2 in place of t + 1)"),
        ("ucb", {"width": 1.5}, UCB, "with 1.5 in place of the constant 2"),
        ("exp3", {"eta": 0.125}, EXP3, "with eta = 0.125"),
        ("exp3", {"estimate": lambda self, loss, chance: loss}, EXP3, ""),
    ],
)
def test_a_finding_names_the_shift_or_constant_that_would_conform(policies, name, changes, target, amendment):
    result = conform(getattr(policies, name)(**changes), **target, T=200)
    assert result.finding.amendment == amendment and (f"would conform {amendment}" in repr(result)) == bool(amendment)


def test_a_counter_that_slips_only_late_is_caught_in_that_round(policies):
    slips = policies.tsallis(first_round=property(lambda self: 1 + (self.t >= 19_000)))
    assert conform(slips, **TSALLIS, n=2, T=20_000).finding.round == 19_000


class RawWeights:
    def __init__(self, n, horizon):
        self.weights = np.ones(n)

    def probabilities(self):
        return self.weights / self.weights.sum()

    def update(self, arm, loss):
        self.weights[arm] *= math.exp(-0.1 * loss / self.probabilities()[arm])


class Rescaled(RawWeights):
    def update(self, losses):
        self.weights = self.probabilities() * np.exp(-0.1 * losses)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
@pytest.mark.parametrize(("policy", "target"), [(RawWeights, EXP3), (Rescaled, HEDGE)])
def test_underflow_is_caught_by_the_long_runs_alone(policy, target):
    """Raw weights all vanish. Rescaled ones forget how far behind an expert is, which shows when it comes back."""
    assert conform(policy, **target, horizon=200)
    finding = conform(policy, **target, n=2, T=20_000).finding
    assert finding.round > 5_000
    assert finding.expected != pytest.approx(finding.actual, rel=1e-8, abs=0)


@pytest.mark.parametrize(
    ("answer", "kind", "words"),
    [
        (lambda: 1 / 0, "exception", "ZeroDivisionError"),
        (lambda: [math.nan, math.nan], "protocol", "nan"),
        (lambda: None, "protocol", "None"),
        (lambda: [1.0], "protocol", "2 points"),
    ],
)
def test_an_exception_or_a_nan_is_a_finding(policies, answer, kind, words):
    right = policies.exp3().probabilities
    faulty = policies.exp3(probabilities=lambda self: answer() if self.t == 7 else right(self))
    finding = conform(faulty, **EXP3, horizon=20).finding
    assert (finding.kind, finding.round, len(finding.history.moves)) == (kind, 7, 7)
    assert words in finding.message


@pytest.mark.parametrize("arm", [0.0, -1, 10, None])
def test_a_choice_must_be_an_arm(policies, arm):
    assert conform(policies.ucb(choose=lambda self: arm), **UCB, horizon=20).finding.kind == "protocol"


def test_a_policy_that_ends_the_process_does_not_conform(policies):
    assert conform(policies.exp3(update=lambda *_: os._exit(7)), **EXP3, horizon=20).finding.kind == "exception"


def test_a_broken_bound_says_what_it_rests_on(policies):
    sampled = conform(policies.exp3(eta=0), **EXP3, horizon=200).bound
    assert sampled.status == "broken" and "confidence interval" in sampled.basis
    certain = conform(policies.hedge(eta=0), **HEDGE, horizon=200).bound
    assert certain.status == "broken" and "every run" in certain.basis


def test_a_loose_root_is_named_as_small_and_can_be_allowed(policies):
    loose = policies.exp3(eta=0.1 + 1e-7)
    assert "--tolerance" in conform(loose, **EXP3, horizon=20).notes[0]
    assert conform(loose, **EXP3, horizon=20, tolerance=1e-3)


@pytest.mark.parametrize("theorem", ["bandit.reduction", "tsallis.key_lemma", "ucb.decomposition"])
def test_a_theorem_about_every_policy_gives_no_verdict(policies, theorem):
    with pytest.raises(BadInput, match="would mean nothing"):
        conform(policies.exp3(), theorem)


@pytest.mark.parametrize(
    ("theorem", "settings", "words"),
    [
        ("bandit.exp3", {}, "--set eta="),
        ("bandit.exp3", {"etta": 1}, "did you mean `eta`"),
        ("bandit.exp3", {"eta": -1}, "eta > 0"),
        ("bandit.exp3", {"eta": "1 +"}, "--set eta=1 +"),
        ("bandit.exp3", {"eta": "1/0"}, "is defined"),
        ("bandit.exp3", {"eta": 1, "x": 1}, "its own value"),
        ("bandit.exp3", {"eta": 1, "n": 1}, "n >= 2"),
        ("bandit.exp3", {"eta": 1, "T": 10**9}, "at most"),
        ("bandit.exp3.tuned", {"eta": 0.123}, "eta == "),
        ("bandit", {}, "name one theorem"),
        ("experts.gradient_descent", {"eta": 1}, "cannot test"),
        ("tsallis.iterate", {}, "not about a policy"),
        ("ucb.regret", {}, r"no method `choose\(\)`"),
        ("experts.hedge_regret", {"eta": 1}, r"no method `update\(losses\)`"),
    ],
)
def test_bad_input_names_its_cause(policies, theorem, settings, words):
    with pytest.raises(BadInput, match=words):
        conform(policies.exp3(), theorem, settings, horizon=20)


def test_the_time_limit_leaves_the_callers_alarm_alone_and_allows_other_threads(policies):
    test = partial(conform, policies.exp3(), "bandit.exp3", eta=0.1, n=2, T=3)
    handler = signal.getsignal(signal.SIGALRM)
    signal.alarm(10_000)
    try:
        assert test() and signal.getsignal(signal.SIGALRM) is handler
    finally:
        assert signal.alarm(0) > 1_000
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(test).result()
