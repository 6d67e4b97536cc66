from fractions import Fraction as F

import numpy as np
import pytest
from scipy.optimize import brentq

from regretless.numeric.algorithms.bandits import BanditMirrorDescent, Exp3, TsallisInf
from regretless.numeric.algorithms.budget import BudgetedForecaster
from regretless.numeric.algorithms.experts import (
    GreedyMirrorDescent,
    Hedge,
    MultiplicativeWeights,
    play,
    tsallis_leader,
)
from regretless.numeric.algorithms.learner import draw
from regretless.numeric.algorithms.maps import Entropy, Euclidean, LogBarrier, Tsallis
from regretless.numeric.algorithms.ucb import FixedHorizonUCB, PsiUCB, subgaussian

BANDITS = pytest.mark.parametrize(
    "make",
    [
        Exp3,
        TsallisInf,
        lambda n, a, batch=(): TsallisInf(n, a, batch, greedy=True),
        lambda n, eta, batch=(): BanditMirrorDescent(n, eta, LogBarrier(), batch),
    ],
    ids=["exp3", "tsallis-inf", "greedy tsallis", "log-barrier"],
)


def regret(forecaster, losses):
    losses = np.array(losses)
    return (play(forecaster, losses)[:-1] * losses).sum() - losses.sum(axis=0)


def test_hedge_has_the_computed_regrets():
    assert regret(Hedge(2, np.sqrt(np.log(2) / 50)), [[0, 1]] * 100)[0] == pytest.approx(6.139, abs=1e-3)
    assert regret(Hedge(2, 0.01), [[0, 1]] * 2000)[0] == pytest.approx(69.565, abs=1e-3)
    assert regret(Hedge(2, 1), [[0, 5], [0, -10]]).max() == pytest.approx(7.433, abs=1e-3)


def test_hedge_is_entropic_mirror_descent(system, rng):
    one, tiny = system
    losses = rng.random((8, 4))
    assert abs(play(Hedge(4, one), losses) - play(GreedyMirrorDescent(4, one, Entropy()), losses)).max() < tiny


def test_multiplicative_weights_are_exact_on_rationals():
    learner = MultiplicativeWeights(2, F(1, 2))
    learner.update([1, 0])
    learner.update([F(1, 2), 0])
    assert learner.weights.tolist() == [F(3, 8), 1] and learner.probabilities().tolist() == [F(3, 11), F(8, 11)]


def test_multiplicative_weights_lose_21_78_when_experts_err_in_turn():
    losses = np.tile(np.eye(10), (10, 1))
    assert regret(MultiplicativeWeights(10, 0.9), losses).max() + 10 == pytest.approx(21.78, abs=0.01)


def test_multiplicative_weights_recover_from_underflow():
    final = play(MultiplicativeWeights(2, 0.99), [[1, 0]] * 200 + [[0, 1]] * 200)[-1]
    assert final == pytest.approx([0.5, 0.5])


def test_greedy_and_lazy_tsallis_differ_only_when_the_step_varies():
    lazy, greedy = (play(tsallis_leader(2, greedy=form), [[1, 0]] * 2)[2, 0] for form in (False, True))
    assert (lazy, greedy) == pytest.approx((0.0887, 0.0507), abs=1e-4)
    losses = [[1, 0]] * 1000 + [[0, 1]] * 3000
    assert regret(tsallis_leader(2), losses)[0] == pytest.approx(4.1, abs=0.05)
    assert regret(tsallis_leader(2, greedy=True), losses)[0] == pytest.approx(1904.0, abs=0.05)


def test_fixed_step_tsallis_has_the_computed_regret():
    losses = [[1, 0], [0, 1]] * 500
    assert regret(GreedyMirrorDescent(2, 0.1, Tsallis()), losses).max() == pytest.approx(34.92, abs=0.005)


def test_tsallis_inf_agrees_with_its_definition_solved_by_brentq(rng):
    learner, totals = TsallisInf(3, 0.5), np.zeros(3)
    for t in range(60):
        scaled = (totals - totals.min()) * 0.5 / np.sqrt(t + 1)
        level = brentq(lambda u, g=scaled: (0.25 / (g + u) ** 2).sum() - 1, 0.49, 2, xtol=1e-15)
        x = 0.25 / (scaled + level) ** 2
        assert learner.probabilities() == pytest.approx(x, rel=1e-9)
        arm, loss = rng.choice(3, p=x), rng.random()
        learner.update(arm, loss)
        totals[arm] += loss / x[arm]


@BANDITS
def test_float_batches_and_mpmath_runs_agree(make, mp, rng):
    arms, losses = rng.integers(0, 3, (6, 4)), rng.random((6, 4))
    batch = make(3, 0.25, batch=4)
    for arm, loss in zip(arms, losses, strict=True):
        batch.update(arm, loss)
    for run in range(4):
        single = make(3, mp.mpf(0.25))
        for arm, loss in zip(arms[:, run], losses[:, run], strict=True):
            single.update(arm, loss)
        assert single.t == 6 and abs(single.probabilities().sum() - 1) < 1e-48
        assert batch.probabilities()[run] == pytest.approx(single.probabilities().astype(float))


@BANDITS
def test_a_copy_has_its_own_future(make):
    learner = make(2, 1)
    twin = learner.copy()
    twin.update(0, 1)
    assert learner.probabilities().tolist() == [0.5, 0.5] and twin.probabilities()[0] < 0.5 and learner.t == 0


@BANDITS
@pytest.mark.filterwarnings("error")
def test_even_impossible_histories_leave_a_distribution(make):
    learner = make(3, 5, batch=2)
    for t in range(600):
        learner.update([0, t // 200], 1)
    assert learner.probabilities().sum(axis=-1) == pytest.approx([1, 1])


@pytest.mark.filterwarnings("error")
def test_exp3_neither_overflows_nor_forgets_in_20000_rounds():
    learner = Exp3(2, 0.5)
    for _ in range(20_000):
        learner.update(learner.probabilities().argmax(), 1)
    assert learner.probabilities().min() > 0.25


def test_exp3_refuses_a_tower_of_exponentials_quickly(mp):
    learner = Exp3(2, mp.one)
    with pytest.raises(OverflowError, match="too improbable"):
        for _ in range(12):
            learner.update(0, 1)


def test_the_estimate_is_unbiased(mp):
    learner, losses = TsallisInf(3, mp.one), [0.25, 1, 0.5]
    learner.update(1, 1)
    mean = sum(learner.estimate(i, losses[i]) * p for i, p in enumerate(learner.probabilities()))
    assert abs(mean - losses).max() < 1e-48


def test_draw_follows_the_law_and_skips_impossible_outcomes():
    uniforms = np.arange(8) / 8
    assert draw(np.tile([0, 0.25, 0, 0.75, 0], (8, 1)), uniforms).tolist() == [1, 1, 3, 3, 3, 3, 3, 3]
    assert draw(np.array([0.1] * 10 + [0]), np.nextafter(1, 0)) == 9


def pulls(policy, reward, rounds):
    chosen = []
    for _ in range(rounds):
        chosen.append(int(policy.choose()))
        policy.update(chosen[-1], reward(chosen[-1], policy))
    return chosen


def test_psi_ucb_returns_to_the_bad_arm_in_round_134(system):
    chosen = pulls(PsiUCB(2, system[0] * 4), lambda arm, _: 1 - arm, 134)
    assert chosen[:2] == [0, 1] and chosen[133] == 1 and sum(chosen[:133]) == 6


def test_the_index_uses_the_given_psi(mp):
    policy = PsiUCB(2, mp.mpf(3), subgaussian(1))
    assert pulls(policy, lambda arm, _: 100 * (1 - arm), 2) == [0, 1]
    assert abs(policy.indices() - [100 + mp.sqrt(6 * mp.log(3)), mp.sqrt(6 * mp.log(3))]).max() < 1e-47


def test_74_corrupted_rewards_cost_ucb_its_best_arm():
    policy = FixedHorizonUCB(2, 10_000)
    pulls(policy, lambda arm, p: 0.5 if arm else p.counts[0] >= 74, 10_000)
    assert policy.counts[0] == 63


def test_a_ucb_batch_equals_its_single_runs(rng):
    rewards, batch = rng.random((30, 4, 3)), PsiUCB(3, batch=4)
    for row in rewards:
        arms = batch.choose()
        batch.update(arms, row[range(4), arms])
    for run in range(4):
        single = PsiUCB(3)
        pulls(single, lambda arm, p, run=run: rewards[p.t, run, arm], 30)
        assert single.counts.tolist() == batch.counts[run].tolist()


def test_the_capped_forecaster_follows_the_uncapped_one_until_its_budget_is_spent(mp):
    capped = BudgetedForecaster.capped(2, 8, 2, like=mp.one)
    free = BudgetedForecaster(2, capped.epsilon, capped.eta)
    assert capped.epsilon == 0.125 and abs(capped.eta - mp.sqrt(2 * mp.log(2)) / 8) < 1e-49
    agree = []
    for coin in [1, 0, 1, 0, 1]:
        capped.update(coin, [0, 1])
        free.update(coin, [0, 1])
        agree.append((capped.probabilities() == free.probabilities()).all())
    assert agree == [True] * 4 + [False] and (capped.queries, free.queries) == (2, 3)
    assert abs(capped.probabilities()[1] - 1 / (1 + mp.exp(16 * capped.eta))) < 1e-49


def test_each_run_of_a_batch_has_its_own_budget():
    forecaster = BudgetedForecaster(2, 0.5, 1, budget=1, batch=2)
    forecaster.update([1, 0], [0, 1])
    assert forecaster.asks(1).tolist() == [False, True]


def test_a_float_learner_refuses_to_round_an_mpf(mp):
    with pytest.raises(TypeError, match="give it an mpf parameter"):
        Hedge(2, 1).update([mp.one, 0])


@pytest.mark.parametrize(
    "attempt, message",
    [
        (lambda: Hedge(0, 1), "n must be an integer of at least 1"),
        (lambda: Exp3(2, 1).update(2, 0), "arm must be between 0 and 1"),
        (lambda: Exp3(2, 1).update(-1, 0), "arm must be between 0 and 1"),
        (lambda: Exp3(2, 1).update(0, 1.5), r"loss must be in \[0, 1\]"),
        (lambda: Exp3(2, 1).update(0, [0, 1]), "loss must be one number"),
        (lambda: Hedge(2, 1).update([[0, 1], [1, 0]]), "losses must be one vector"),
        (lambda: MultiplicativeWeights(2, 1), "strictly between 0 and 1"),
        (lambda: BanditMirrorDescent(2, 1, Euclidean()), "biases"),
        (lambda: PsiUCB(2, 0), "alpha must be positive"),
        (lambda: BudgetedForecaster(2, 0, 1), "epsilon"),
        (lambda: BudgetedForecaster.capped(2, 4, 16), "at most the horizon"),
        (lambda: BudgetedForecaster(2, 1, 1).update(2, [0, 0]), "coin must be 0 or 1"),
    ],
)
def test_bad_input_names_its_cause(attempt, message):
    with pytest.raises(ValueError, match=message):
        attempt()
