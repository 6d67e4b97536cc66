"""A search that has had its turn stops between two steps, and its worker is kept."""

import pytest

from regretless import check, numeric
from regretless.checking.alarm import Alarm, TooSlow
from regretless.checking.claims import read_statement
from regretless.checking.clock import Clock, GaveUp
from regretless.checking.stages import steps
from regretless.language import *
from regretless.patience import Overdue, allowing, checkpoint, one_off, own_time
from regretless.tactics import Stuck, steps_within


def forever(step):
    while True:
        step()


def test_a_search_with_checkpoints_is_not_broken_off():
    clock, true = Clock(600), read_statement("x <= exp(x)", infer=True)
    with pytest.raises(GaveUp):
        clock.run("numerics", 1, lambda: forever(lambda: numeric.falsify(true)), patience=0.01)
    assert not clock.interrupted
    checkpoint()  # the next search may go on


def test_work_without_checkpoints_is_broken_off(monkeypatch):
    monkeypatch.setattr("regretless.checking.clock._GRACE", 0.01)
    clock = Clock(600)
    with pytest.raises(GaveUp):
        clock.run("numerics", 1, lambda: forever(int), patience=0.01)
    assert clock.interrupted


def test_a_block_with_no_time_of_its_own_may_hold_one_that_has_some():
    with pytest.raises(Overdue), allowing(1e-9):
        with allowing(600):
            for _ in range(100):
                checkpoint()
        is_reached = True
        forever(checkpoint)
    assert is_reached
    checkpoint()


def test_a_step_that_runs_out_of_time_is_reported_and_is_tried_again_with_more():
    @theorem("hurried")
    def hurried(x: Positive):
        show(log(1 + x) > x - x**2 / 2 - 1)
        have(log(1 + x) >= x - x**2 / 2)

    with steps_within(1e-9), pytest.raises(Stuck, match="a timeout allows longer") as stuck:
        hurried.prove()
    assert stuck.value.step == 0
    assert not hurried.prove().cites


def test_one_off_work_costs_a_search_no_time():
    with allowing(1e-9), one_off():
        before = own_time()
        for _ in range(10_000):
            checkpoint()
        assert own_time() == before


@pytest.mark.parametrize(("share", "verdict"), [(2, "proved"), (4, "refuted")])
def test_a_slow_step_is_searched_for_a_counterexample_and_then_gets_its_time(monkeypatch, share, verdict):
    @theorem("slow")
    def slow(x: Positive):
        show(log(1 + x) > x - x**2 / 2 - 1)
        have(log(1 + x) >= x - x**2 / share)

    monkeypatch.setattr("regretless.checking.stages.instances.examine", lambda *_, **__: None)
    monkeypatch.setattr("regretless.checking.stages.proving._SLOW", 1e-9)
    stopped = []
    monkeypatch.setattr(steps, "refute", lambda *a, refute=steps.refute: (stopped.append(a[1]), refute(*a)))
    assert check(slow, timeout=None).steps[0].verdict == verdict and stopped[0] == [0]


@pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
def test_an_alarm_that_strikes_in_a_finaliser_is_silent_and_rings_again():
    class Endless:
        def __del__(self):
            forever(int)

    with pytest.raises(TooSlow), Alarm(0.01):
        Endless()
        forever(int)
