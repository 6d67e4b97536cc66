import pytest

from regretless import read_results

SQUARE = '@theorem("{}")\ndef square(x: Vector):\n    show(total(x * x) >= 0)\n'


@pytest.fixture
def project(write, claims):
    write("lemmas/mine.py", SQUARE.format("mine.square"))
    claims("notes.claims.toml", holds="x**2 + 1 > 0", too_strong="x**2 > 0")


def test_results_are_collected_with_no_registration(run, project):
    done = run("pytest", "-v")
    for part in ("mine.py::mine.square PASSED", "toml::holds PASSED", "toml::too_strong FAILED", "x = 0", "2 proved"):
        assert part in done.stdout
    assert done.returncode == 1
    assert "1 passed, 2 deselected" in run("pytest", "-k", "mine.square").stdout


@pytest.mark.parametrize("workers", ["0", "2"])
def test_one_complete_report_is_written(run, project, tmp_path, workers):
    done = run("pytest", "-n", workers, "--proof-report", "out/report.html")
    page = (tmp_path / "out/report.html").read_text()
    assert "2 proved, 1 refuted" in done.stdout
    assert all(name in page for name in ("mine.square", "holds", "too_strong"))
    assert [path.name for path in (tmp_path / "out").iterdir()] == ["report.html"]


@pytest.mark.parametrize(("workers", "stop"), [("0", "raise KeyboardInterrupt"), ("1", "os._exit(1)")])
def test_a_run_that_is_cut_short_keeps_what_it_had_and_the_good_report(report, run, project, write, workers, stop):
    write("test_stop.py", f"import os\ndef test_stop():\n    {stop}\n")
    done = run("pytest", "lemmas", "test_stop.py", "-n", workers, "--proof-report", report)
    assert "what it had is in" in done.stdout and report.read_text().endswith("a good report")
    assert [result.id for result in read_results(f"{report}.partial.json")] == ["mine.square"]


def test_a_run_with_no_results_leaves_a_good_report_alone(report, run, project):
    run("pytest", "-k", "nothing_at_all", "--proof-report", report)
    assert report.read_text().endswith("a good report")


def test_a_broken_file_fails_alone(run, project, write):
    write("lemmas/broken.py", SQUARE.format("broken") + "def (")
    done = run("pytest", "lemmas/broken.py", "lemmas/mine.py")
    assert "1 failed, 1 passed" in done.stdout and "broken.py:5: SyntaxError" in done.stdout


def test_a_test_module_can_name_its_targets(run, project, write):
    write("checks/test_all.py", 'from regretless.pytest_plugin import Results\nresults = Results("lemmas")\n')
    assert "checks/test_all.py::mine.square PASSED" in run("pytest", "checks", "-v").stdout


def test_an_unrelated_project_loads_nothing_heavy_and_sees_nothing(run, write):
    write("helper.py", "raise SystemExit('not to be run')")
    write("other.toml", "[[claim]]\n")
    heavy = {"regretless.terms", "regretless.kernel", "flint", "mpmath", "sympy", "typer"}
    write("test_other.py", f"import sys\ndef test_it():\n    assert not {heavy} & set(sys.modules)\n")
    done = run("pytest", "-q")
    assert "1 passed" in done.stdout and "regretless" not in done.stdout
