"""Each plot shows what its caption says."""

import numpy as np
import pytest

from regretless.report.plots import runs


def lines(chart):
    return [np.asarray(series.y) for series in chart.series if series.kind != "faint"]


@pytest.mark.parametrize(
    "name", ["hedge", "mirror_descent", "exp3", "mts_potential", "supermartingale", "budget_overflow", "blackwell"]
)
def test_a_run_stays_under_its_bound_and_is_not_far_under(name):
    run, bound = lines(getattr(runs, name)())
    assert (run <= bound + 1e-9).all()
    assert (run / bound).max() > 0.05


def test_tsallis_inf_does_well_in_both_worlds_and_the_others_in_one():
    tsallis, exp3, ucb = (line[-1] for line in lines(runs.stochastic_world()))
    assert max(tsallis, ucb) < exp3
    tsallis, exp3, ucb = (line[-1] for line in lines(runs.adversarial_world()))
    assert 10 * max(tsallis, exp3) < ucb


def test_a_chart_takes_every_colour_from_the_page():
    svg = runs.supermartingale().svg
    assert "var(--first)" in svg
    assert ": #" not in svg
