"""The command contract, through real processes."""

import json
import resource
import subprocess
import sys
from fractions import Fraction
from functools import partial

import pytest

from regretless import check_all, read_results
from regretless.checking import saved

SQUARE = '@theorem("{}")\ndef square(x: Real):\n    print("noise")\n    show(x * x >= 0)\n'


def verdicts(done):
    return [(result["id"], result["verdict"]) for result in json.loads(done.stdout)["results"]]


def test_json_is_all_that_is_printed_and_follows_the_contract(run, claims, write):
    noisy = write("noisy.py", 'print("noise")\n' + SQUARE.format("square"))
    done = run("regretless", "check", claims(cube="x**3 >= 0"), noisy, "--json")
    document = json.loads(done.stdout)
    cube, square = document["results"]
    assert (done.returncode, document["schema"]) == (1, 1)
    assert (cube["id"], cube["verdict"], cube["passed"], cube["cites"]) == ("cube", "refuted", False, [])
    assert Fraction(cube["counterexample"]["x"]) < 0 and cube["seconds"] > 0
    assert (square["verdict"], square["passed"], "counterexample" in square) == ("proved", True, False)


def test_the_summary_names_the_failure_and_its_point(run, claims):
    done = run("regretless", "check", claims(fine="x**2 >= 0", strict="x**2 > 0").name)
    assert done.returncode == 1
    for part in ("a.claims.toml:5  strict: REFUTED", "x = 0", "1 of 2 failed", "1 proved, 1 refuted"):
        assert part in done.stdout


def test_ask_infers_reals_and_takes_declarations(run):
    assert run("regretless", "ask", "-x <= 0", "--given", "x >= 1").returncode == 0
    assert verdicts(run("regretless", "ask", "n^2 >= n", "--json")) == [("claim", "refuted")]
    assert run("regretless", "ask", "n^2 >= n", "--let", "n=int").returncode == 0
    assert run("regretless", "ask", "sum(x[i]^2 for i in range(n)) >= 0", "--let", "x=real[n]").returncode == 0


def test_ask_takes_definitions_and_steps(run):
    question = ("regretless", "ask", "y >= 2*x", "--define", "y = x^2 + 1", "--suggestions", "0", "--step")
    assert run(*question, "(x - 1)^2 >= 0").returncode == 0
    wrong = run(*question, "(x - 1)^2 > 0")
    assert wrong.returncode == 1 and "step 1    REFUTED" in wrong.stdout


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["check", "missing.toml"], "missing.toml: no such file"),
        (["check", "no.such.id"], "no such file, folder or library id"),
        (["check", "bad.claims.toml", "--json"], "bad.claims.toml:1: claim 'one': show: `y` is not declared"),
        (["check", "empty"], "it holds no claims and no theorems"),
        (["check", "a.claims.toml", "--timeout", "nan"], "timeout"),
        (["check", "a.claims.toml", "--jobs", "0"], "--jobs"),
        (["check", "a.claims.toml", "--html", "empty"], "this is a folder"),
        (["check", "--html", "a.claims.toml"], "not written over"),
        (["check", "a.claims.toml", "--scheduler", "nonsense://"], "no Dask scheduler"),
        (["ask", "x <"], "show: invalid syntax"),
        (["report", "a.claims.toml"], "these are not results"),
        (["new", "not a name"], "use letters"),
    ],
)
def test_bad_input_exits_with_2_and_its_cause(run, claims, tmp_path, arguments, cause):
    claims(one="x > 0"), claims("bad.claims.toml", one="y > 0"), (tmp_path / "empty").mkdir()
    done = run("regretless", *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr


def test_one_broken_file_hides_no_other_result(run, write):
    write("lemmas/a.py", SQUARE.format("a") + "oops\n")
    write("lemmas/b.py", SQUARE.format("b") + '@theorem("c")\ndef c(x: Real):\n    show(x <= y)\n')
    write("lemmas/script.py", "raise SystemExit('a script must not be run')")
    done = run("regretless", "check", "lemmas", "--json")
    assert verdicts(done) == [("lemmas/a.py", "unknown"), ("b", "proved"), ("c", "unknown")]
    assert done.returncode == 2 and "a.py:6: NameError" in done.stderr and "b.py:8: NameError" in done.stderr


def test_users_files_may_have_any_name_and_import_each_other(run, write):
    write("one/random.py", SQUARE.format("first"))
    write("two/random.py", SQUARE.format("second"))
    write("two/theorems/__init__.py", "")
    write("two/theorems/base.py", SQUARE.format("base"))
    built = 'from .base import square\n@theorem("built")\ndef built(x: Real):\n    show(x * x + 1 > 0, by=square(x))\n'
    write("two/theorems/built.py", built)
    done = run("regretless", "check", "one", "two", "one/random.py", "--json")
    assert verdicts(done) == [(name, "proved") for name in ("first", "second", "base", "built")]


def test_saved_results_come_back_whole(run, write, claims, tmp_path):
    run("regretless", "new", "mine")
    results = check_all(tmp_path / "mine.py", claims(chain="0 <= x**2 <= 1e4000*x/7", pole="1/x**2 > 0"))
    assert read_results(write("results.json", saved.dumps(results))) == results


def test_a_report_is_written_from_a_run_and_again_from_its_results(run, claims, tmp_path):
    run("regretless", "check", claims(my_square="x**2 >= 0"), "--save", "out/results.json", "--html", "out/run.html")
    assert run("regretless", "report", "out/results.json").returncode == 0
    assert sorted(path.name for path in (tmp_path / "out").iterdir()) == ["results.html", "results.json", "run.html"]
    assert all("my_square" in (tmp_path / "out" / name).read_text() for name in ("results.html", "run.html"))


@pytest.mark.parametrize(("name", "file"), [("my-lemma", "my_lemma.py"), ("notes.toml", "notes.claims.toml")])
def test_new_writes_a_working_example_and_never_overwrites(run, tmp_path, name, file):
    assert run("regretless", "new", name).returncode == 0
    assert run("regretless", "check", file, "--require-proof").returncode == 0
    (tmp_path / file).write_text("mine")
    assert run("regretless", "new", name).returncode == 2
    assert (tmp_path / file).read_text() == "mine"


def test_list_and_show_find_what_to_build_on(run):
    run("regretless", "new", "mine")
    assert run("regretless", "list", "mine.py", "--search", "BARE exp").stdout.split()[0] == "mine.tangent"
    assert "mean_weight" not in run("regretless", "list", "mine.py", "--search", "bare").stdout
    shown = run("regretless", "show", "mine.py").stdout
    assert "from mine import tangent" in shown
    assert "exp(x) >= 1 + x" in shown and "i in range(0, n)" in shown and "p: real[n]" in shown


@pytest.mark.parametrize(("room", "file"), [(100, "report.html.partial.json"), (50_000, "report.html")])
def test_a_full_disk_leaves_the_good_report(report, claims, tmp_path, room, file):
    command = [sys.executable, "-B", "-m", "regretless", "check", claims(one="x**2 >= 0"), "--html", report]
    limit = partial(resource.setrlimit, resource.RLIMIT_FSIZE, (room, room))
    done = subprocess.run(command, capture_output=True, text=True, preexec_fn=limit)
    assert done.returncode == 2 and done.stderr.startswith(f"error: {tmp_path / file}: File too large")
    assert report.read_text().endswith("a good report") and not list(tmp_path.glob(".report*"))
