"""`regretless conform` and `regretless simulate`, as typed."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

POLICIES = (
    Path(__file__).with_name("conftest.py").read_text().replace("import pytest", "").partition("@pytest")[0]
    + """
class Loud(Exp3):
    def update(self, arm, loss):
        print("chatter")
        raise ValueError("<b>broken</b>")

class Stuck(Exp3):
    def update(self, arm, loss):
        while True:
            try:
                math.sqrt(sum(range(1000)))
            except Exception:
                pass
"""
)
EXP3 = ("--theorem", "bandit.exp3", "--horizon", "20", "--set")


@pytest.fixture
def run(tmp_path):
    (tmp_path / "mine.py").write_text(POLICIES)

    def command(*words):
        return subprocess.run(
            [sys.executable, "-m", "regretless", *words], cwd=tmp_path, capture_output=True, text=True
        )

    return command


def test_a_finding_is_saved_and_replayed(run, tmp_path):
    wrong = run("conform", "mine.py:Exp3", *EXP3, "eta=0.2", "--json")
    (result,) = json.loads(wrong.stdout)["results"]
    assert (wrong.returncode, result["passed"], result["finding"]["round"]) == (1, False, 1)
    (tmp_path / "found.json").write_text(wrong.stdout)
    right = run("conform", "mine.py:Exp3", *EXP3, "eta=0.1", "--replay", "found.json", "--html", "page.html")
    assert right.returncode == 0 and "conforms to bandit.exp3" in right.stdout and "provided" in right.stdout
    assert "<math" in (tmp_path / "page.html").read_text()


def test_what_a_policy_prints_or_raises_stays_text(run, tmp_path):
    done = run("conform", "mine.py:Loud", *EXP3, "eta=0.1", "--json", "--html", "page.html")
    assert done.returncode == 1 and json.loads(done.stdout)["results"][0]["finding"]["kind"] == "exception"
    assert "&lt;b&gt;broken" in (tmp_path / "page.html").read_text()


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (("conform", "mine.py:Exp4", *EXP3, "eta=1"), "did you mean `Exp3`"),
        (("conform", "mine.py:Exp3", *EXP3, "eta"), "NAME=VALUE"),
        (("conform", "mine.py:Stuck", *EXP3, "eta=0.1", "--timeout", "0.5"), "the policy hangs: a round took more"),
        (("conform", "mine.py:Exp3", *EXP3, "eta=0.1", "--timeout", "0"), "the timeout is 0"),
        (("simulate", "ucb", "--set", "eta=1"), "not a parameter"),
    ],
)
def test_bad_input_has_status_two(run, words, cause):
    done = run(*words)
    assert done.returncode == 2 and cause in done.stderr and "Traceback" not in done.stderr


def test_a_simulation_is_plotted(run, tmp_path):
    done = run("simulate", "exp3", "ucb", "--horizon", "50", "--set", "eta=0.2", "--json", "--html", "plots.html")
    assert [result["parameters"] for result in json.loads(done.stdout)["results"]] == [{"eta": 0.2}, {}]
    assert (tmp_path / "plots.html").read_text().count("<figure") == 2
