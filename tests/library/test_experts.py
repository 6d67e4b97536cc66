from dataclasses import replace

import pytest

from regretless.checking.api import check
from regretless.numeric.algorithms.experts import LazyMirrorDescent, MultiplicativeWeights
from regretless.theorems.robustness.experts import game, hedge, weights


@pytest.mark.parametrize("result", [game.gradient_descent, weights.mw_bound, hedge.hedge_hoeffding], ids=lambda r: r.id)
def test_the_regret_bounds_rest_on_nothing_cited(result, proved):
    proved(result)


def test_the_second_order_bound_needs_nonnegative_losses():
    statement = hedge.hedge_second_order.statement
    signed = tuple(h for h in statement.hypotheses if "g[t, i] >= 0" not in repr(h))
    assert check(replace(statement, hypotheses=signed), timeout=None).verdict == "refuted"


def test_hedge_that_forgets_its_past_is_caught(monkeypatch, bug_is_caught):
    step = LazyMirrorDescent.step
    monkeypatch.setattr(LazyMirrorDescent, "step", lambda self, losses: step(self, losses - self.totals))
    bug_is_caught(hedge.hedge_regret)


def test_weights_that_fall_too_slowly_are_caught(monkeypatch, bug_is_caught):
    step = MultiplicativeWeights.step
    monkeypatch.setattr(MultiplicativeWeights, "step", lambda self, losses: step(self, losses / 2))
    bug_is_caught(weights.mw_bound)
