"""The examples are proved from a copy outside the checkout, and their programs are really tested."""

import shutil
from pathlib import Path

import pytest

from regretless import check_all

EXAMPLES = Path(__file__).parents[2] / "examples"


def copied(name, folder, old="", new=""):
    path = Path(shutil.copy(EXAMPLES / f"{name}.py", folder))
    text = path.read_text(encoding="utf-8")
    assert old in text
    path.write_text(text.replace(old, new), encoding="utf-8")
    return path


@pytest.mark.parametrize("name", ["adagrad", "optimistic_mirror_descent", "exp3_ix"])
def test_an_example_is_proved_with_nothing_taken_on_trust(name, tmp_path):
    results = check_all(copied(name, tmp_path))
    assert {(result.verdict, result.cites, result.warnings) for result in results} == {("proved", (), ())}
    assert results[-1].id.endswith(".regret")
    assert all(step.evidence.points for result in results for step in result.steps)


@pytest.mark.parametrize(
    ("name", "right", "wrong"),
    [
        ("adagrad", "s + d**2", "s + abs(d)"),
        ("optimistic_mirror_descent", "for a in hint", "for a in gradient"),
        ("exp3_ix", "weights[arm] + eta / 2", "weights[arm]"),
    ],
)
def test_a_bug_in_its_program_is_caught(name, right, wrong, tmp_path):
    regret = check_all(copied(name, tmp_path, right, wrong))[-1]
    assert not regret.passed
    assert "on a run of the algorithm" in regret.reason
