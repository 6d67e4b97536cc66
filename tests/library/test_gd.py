from regretless.numeric.algorithms.descent import MirrorDescent
from regretless.theorems.robustness import gd


def test_the_regret_bound_is_attained_without_constraints(proved):
    assert proved(gd.regret).evidence.least_slack == "0"


def test_the_rate_is_attained_in_one_step(proved):
    assert proved(gd.online_convex_tuned).evidence.least_slack == "0"


def test_a_step_uphill_is_caught(monkeypatch, bug_is_caught):
    step = MirrorDescent.step
    monkeypatch.setattr(MirrorDescent, "step", lambda self, gradient: step(self, -gradient))
    bug_is_caught(gd.regret)
