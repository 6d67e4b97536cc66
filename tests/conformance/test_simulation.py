"""Simulated regret agrees with exact expectations, and the bounds are the theorems' own."""

import math
import tracemalloc

import pytest

from regretless import BadInput, simulate
from regretless.numeric.algorithms.bandits import Exp3
from regretless.numeric.algorithms.expectations import bandit_regret, bernoulli, ucb_pulls
from regretless.numeric.algorithms.ucb import PsiUCB
from regretless.simulation import LEARNERS


def test_the_band_holds_the_exact_regret_and_is_narrow():
    exact = {
        ("exp3", (0, 1)): bandit_regret(Exp3(2, math.sqrt(math.log(2) / 10)), [[0, 1]] * 10).value[0],
        ("ucb", (0.2, 0.7)): 0.5 * ucb_pulls(PsiUCB(2), [bernoulli(0.8), bernoulli(0.3)], 10).value[1],
    }
    for (learner, means), regret in exact.items():
        result = simulate(learner, means, horizon=10, runs=30_000)
        assert result.low[-1] < regret < result.high[-1] < result.low[-1] + 0.03


@pytest.mark.parametrize("learner", LEARNERS)
def test_regret_stays_under_the_bound_and_a_seed_repeats(learner):
    first, second = (simulate(learner, [0.1, 0.9, 0.9], horizon=150, runs=20) for _ in range(2))
    assert first.regret == second.regret
    assert all(0 <= regret <= bound < math.inf for regret, bound in zip(first.regret, first.bound, strict=True))


def test_the_bound_is_the_least_that_applies():
    def bound(learner, means, **more):
        return simulate(learner, means, horizon=1_000, runs=1, **more).bound[-1]

    assert bound("exp3", [0, 1], eta=0.1) == pytest.approx(math.log(2) / 0.1 + 100)
    assert bound("tsallis", [0, 1]) == pytest.approx(16 * (1 + math.log(1_000)))
    assert bound("tsallis", [0.5, 0.5]) == pytest.approx(8 * math.sqrt(2_000))
    assert bound("ucb", [0.25, 0.75]) == pytest.approx(16 * math.log(1_000) + 1)


def test_memory_grows_with_neither_runs_nor_horizon():
    def peak(runs, horizon):
        tracemalloc.start()
        simulate("exp3", [0.5] * 10, runs=runs, horizon=horizon)
        _, most = tracemalloc.get_traced_memory()
        tracemalloc.stop()
        return most

    peak(2, 2)
    assert peak(15_000, 150) < 1.3 * peak(2_500, 10)


@pytest.mark.parametrize("wrong", [{"means": [0.5]}, {"means": [0, math.nan]}, {"runs": 0}, {"eta": -1}, {"a": 1}])
def test_bad_input_is_refused(wrong):
    with pytest.raises(BadInput):
        simulate("exp3", **{"means": [0, 1], **wrong})


def test_one_run_gives_no_confidence_band():
    one, two = (simulate("exp3", [0.3, 0.6], horizon=50, runs=runs) for runs in (1, 2))
    assert one.low == one.high == [] and len(two.low) == len(two.high) == len(one.regret)
