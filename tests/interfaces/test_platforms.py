"""Checking needs no fork, no Unix-only signal and no `resource` module, as on Windows."""

import json
import os

import pytest

WITHOUT_UNIX = """
    import os, signal, sys

    del os.fork, os.sched_getaffinity, signal.setitimer, signal.alarm
    del signal.SIGALRM, signal.SIGVTALRM, signal.SIGPROF, signal.SIGHUP
    sys.modules["resource"] = None
"""
THEOREMS = """
    import os

    for c in (2, 3):
        @theorem(f"amgm{c}")
        def amgm(x: Real, y: Real):
            show(c * x * y <= x * x + y * y)

    @theorem("crash")
    def crash(x: Real):
        os._exit(3)
"""
SCRIPT = """
    from regretless import check
    from regretless.checking.clock import Clock, OutOfTime

    print("once")

    @theorem("double", instances=Instances(run=lambda x: {"y": 2 * x}))
    def double(x: Positive):
        given(real("y") == 2 * x)
        show(real("y") > x)

    def endless():
        while True:
            pass

    print(check(double).verdict, check("x > 0").verdict)
    try:
        Clock(0.1).run("search", 1, endless)
    except OutOfTime:
        print("stopped")
"""


@pytest.fixture(autouse=True)
def without_unix(write, monkeypatch):
    folder = write("platform/sitecustomize.py", WITHOUT_UNIX).parent
    monkeypatch.setenv("PYTHONPATH", str(folder), prepend=os.pathsep)


def test_the_command_line_gives_the_same_verdicts_and_survives_a_crash(run, write):
    done = run("regretless", "check", write("mine.py", THEOREMS), "--json", "--jobs", "1")
    results = json.loads(done.stdout)["results"]
    assert [result["verdict"] for result in results] == ["proved", "refuted", "unknown"]
    assert "exit status 3" in results[2]["reason"]


def test_a_script_needs_no_main_guard_and_keeps_its_time_limits(run, write):
    write("script.py", SCRIPT)
    done = run("script")
    assert (done.stdout.split(), done.stderr) == (["once", "proved", "refuted", "stopped"], "")
