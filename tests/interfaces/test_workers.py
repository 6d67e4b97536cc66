"""A worker that crashes, hangs or eats memory costs one result."""

import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path

import pytest

from regretless import check, check_all, read_results
from regretless.checking.alarm import Alarm, TooSlow
from regretless.checking.audit.auditor import Auditor
from regretless.checking.modules import Module
from regretless.checking.settings import Settings
from regretless.checking.targets import discover
from regretless.checking.tasks import Task
from regretless.checking.workers import Pool, _Backlog
from regretless.language import Instances, Positive, Real, given, real, show, theorem

TROUBLE = """
    import os, signal, time

    @theorem("before")
    def before(x: Real):
        show(x * x >= 0)

    @theorem("trouble")
    def trouble(x: Real):
        {}

    @theorem("after")
    def after(x: Real):
        show(x * x > 0)
"""


def wait_for(condition):
    for _ in range(1200):
        if condition():
            return
        time.sleep(0.05)
    raise TimeoutError


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("os._exit(3)", "the worker crashed (exit status 3)"),
        ("os.kill(os.getpid(), signal.SIGKILL)", "the worker crashed (Killed"),
        ("time.sleep(600)", "the time limit of 4 s was reached"),
    ],
)
def test_a_crash_or_a_hang_costs_one_result(write, body, reason):
    results = check_all(write("trouble.py", TROUBLE.format(body)), timeout=4)
    assert [result.verdict for result in results] == ["proved", "unknown", "refuted"]
    assert results[1].reason.startswith(reason)


@pytest.mark.skipif(sys.platform != "linux", reason="memory is capped on Linux")
def test_a_worker_cannot_take_two_gigabytes(write, run):
    done = run("regretless", "check", write("trouble.py", TROUBLE.format("bytearray(2 << 30)")))
    assert (
        "MemoryError" in done.stderr and "pass  proved     before" in done.stdout and "refuted    after" in done.stdout
    )


@pytest.mark.parametrize(
    ("show", "truth"),
    [
        ("9**9**9**9 > 0", "proved"),
        ("9**9**9**9 < 0", "refuted"),
        ("(x + 1)**100000000 >= 0", "proved"),
        ("sum(1/(k + 1) for k in range(10**15)) < 30", "refuted"),
    ],
)
def test_an_enormous_formula_ends_without_a_wrong_verdict(show, truth):
    assert check(show, timeout=1).verdict in (truth, "unknown", *["tested"] * (truth == "proved"))


def test_results_do_not_depend_on_the_number_of_workers(claims):
    path = claims(a="x**2 >= 0", b="x**3 >= 0", c="exp(x) >= 1 + x + x**2/2", d="1/x**2 > 0", e="x <= x + 1 <= 2*x")
    one, three = ([replace(r, seconds=0, timings={}) for r in check_all(path, jobs=jobs)] for jobs in (1, 3))
    assert one == three
    assert [result.id for result in one] == list("abcde")


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_what_it_had_and_leaves_no_process(report, write, tmp_path, stop):
    write("trouble.py", TROUBLE.format("os.symlink(str(os.getpid()), 'pid'); time.sleep(600)"))
    command = [sys.executable, "-m", "regretless", "check", "trouble.py", "--jobs", "1", "--html", report]
    restore = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)  # noqa: E731  (a background shell ignores it)
    with subprocess.Popen(command, cwd=tmp_path, stderr=subprocess.PIPE, text=True, preexec_fn=restore) as process:
        try:
            wait_for((tmp_path / "pid").is_symlink)
        finally:
            process.send_signal(stop)
        assert "Interrupted after 1 of 3" in process.stderr.read()
    assert process.returncode == 130
    with pytest.raises(ProcessLookupError):
        os.kill(int(os.readlink(tmp_path / "pid")), 0)
    assert report.read_text().endswith("a good report")
    assert [result.id for result in read_results(Path(f"{report}.partial.json"))] == ["before"]


def test_a_time_limit_that_strikes_in_a_finaliser_prints_no_traceback(write, run):
    source = """
        import time

        class Slow:
            def __del__(self):
                time.sleep(600)

        @theorem("slow", instances=Instances(run=lambda x: Slow() and {}))
        def slow(x: Real):
            show(x * x >= 0)
    """
    done = run("regretless", "check", write("slow.py", source), "--timeout", "2")
    assert "time" in done.stdout and done.stderr == ""


def test_each_worker_has_a_run_of_neighbouring_theorems_and_none_is_lost():
    backlog = _Backlog([Task(str(k), "", Module(Path("some.py"))) for k in range(8)])
    assert [backlog.take(seat) for seat in (0, 1, 1, 1, 1, 1, 0, 0)] == [0, 4, 5, 6, 7, 2, 1, 3]
    assert backlog.size == 0


def test_a_kept_worker_checks_theorems_and_lemmas_that_are_younger_than_it():
    check("x*x >= 0")

    def verdict(c):
        @theorem("lemma")
        def lemma(x: Real, y: Real):
            show(c * x * y <= x * x + y * y)

        @theorem("corollary")
        def corollary(z: Positive):
            show(c * z <= z * z + 1, by=lemma(z, 1))

        return check(corollary).verdict

    assert [verdict(2), verdict(3)] == ["proved", "refuted"]


@pytest.mark.parametrize("held", [None, threading.Lock()], ids=["sent to the worker", "cannot be sent"])
def test_a_run_is_of_the_authors_code_as_it_stands_now(held):
    factor = [2]

    @theorem("double", instances=Instances(run=lambda x: (held, {"y": factor[0] * x})[1]))
    def double(x: Positive):
        given(real("y") == 2 * x)
        show(real("y") > x)

    assert check(double).passed
    factor[0] = 3
    assert "on a run of the algorithm" in check(double).reason


def test_a_theorem_with_the_instances_of_its_setting_is_checked_in_a_worker():
    caller = os.getpid()

    class Doubling:
        instances = Instances(run=lambda x: {"y": (3 if os.getpid() == caller else 2) * x})

        def __init__(self):
            self.x, self.y = real("x"), real("y")
            given(self.x > 0, self.y == 2 * self.x)

    @theorem("double")
    def double(setting: Doubling):
        show(setting.y > setting.x)

    assert check(double).passed and not check(double, timeout=None).passed


def test_a_theorem_whose_function_never_returns_is_unknown():
    @theorem("endless")
    def endless(x: Real):
        while True:
            pass

    assert "time limit" in check(endless, timeout=0.1).reason


def test_an_alarm_ends_a_loop_outside_the_main_thread_too():
    def loop():
        with pytest.raises(TooSlow), Alarm(0.01):
            while True:
                pass

    with ThreadPoolExecutor(1) as thread:
        thread.submit(loop).result()


def test_a_mutant_whose_worker_is_lost_is_no_survivor(claims):
    class Losing(Pool):
        def run(self, tasks, settings):
            if not any(task.work for task in tasks):
                return super().run(tasks, settings)
            return enumerate(task.unknown("the cluster lost it") for task in tasks)

    [(_, result)] = Auditor(Losing()).run(discover([claims(a="x**2 + 1 >= 2*x")]), Settings(timeout=None))
    assert {(mutant.outcome, mutant.reason) for mutant in result.mutants} == {("lost", "the cluster lost it")}
