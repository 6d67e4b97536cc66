"""No work is lost: not an input, not an earlier output, and not the results of a run that is cut short."""

import os
import stat
import subprocess
import sys

import pytest

from regretless import BadInput, Result, read_results, write_report
from regretless.checking import output, saved
from regretless.checking.settings import Settings
from regretless.checking.targets import discover
from regretless.checking.workers import Pool
from regretless.cli import run as running

RESULT = Result("a", "unknown", False)


@pytest.mark.parametrize("name", ["claims.txt", "notes.tex", "index.html", "data.json"])
def test_a_file_that_is_not_an_output_is_never_replaced(write, name):
    path = write(name, "mine")
    for attempt in (lambda: running.Outputs(html=path), lambda: running.Outputs(save=path)):
        with pytest.raises(BadInput, match="so it is kept"):
            attempt()
    with pytest.raises(BadInput, match="so it is kept"):
        write_report([RESULT], path)
    assert path.read_text() == "mine"


def test_a_report_and_results_do_not_replace_each_other(write, report, tmp_path):
    (tmp_path / "link").symlink_to("o")
    for html, save in [(write("a", saved.dumps([RESULT])), None), (None, report)]:
        with pytest.raises(BadInput, match="so it is kept"):
            running.Outputs(html=html, save=save)
    for other in (tmp_path / "sub/../o", tmp_path / "link"):
        with pytest.raises(BadInput, match="different files"):
            running.Outputs(html=tmp_path / "o", save=other)


def test_a_replaced_report_and_its_journal_keep_its_permissions(tmp_path):
    write_report([RESULT], path := tmp_path / "report.html")
    path.chmod(0o600)
    journal = output.Journal(path)
    journal.add(saved.encode(RESULT))
    write_report([Result("the_second", "unknown", False)], path)
    assert "the_second" in path.read_text()
    assert [stat.S_IMODE(file.stat().st_mode) for file in tmp_path.iterdir()] == [0o600, 0o600]


def test_two_runs_with_one_output_keep_separate_journals(tmp_path):
    first, second = output.Journal(tmp_path / "o"), output.Journal(tmp_path / "o")
    for journal in (first, second, second):
        journal.add(saved.encode(RESULT))
    first.discard()
    assert [path.name for path in tmp_path.iterdir()] == ["o.2.partial.json"]
    assert read_results(second.path) == [RESULT, RESULT]


def test_an_interruption_during_suggestions_still_writes_every_verdict(claims, tmp_path, monkeypatch):
    def interrupted(*_):
        raise KeyboardInterrupt

    monkeypatch.setattr(running, "advised", interrupted)
    outputs = running.Outputs(save=tmp_path / "out/results.json", suggestions=1)
    assert running.run(discover([claims(a="x > 0")]), Settings(timeout=None), Pool(), outputs, None) == 130
    assert [result.verdict for path in (tmp_path / "out").iterdir() for result in read_results(path)] == ["refuted"]


def test_a_reader_who_leaves_does_not_cancel_the_files(claims, tmp_path):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "regretless", "check", claims(a="x*x >= 0", b="x > 0"), "--save", "r.json"]
    done = subprocess.run([*command, "--suggestions", "0"], cwd=tmp_path, stdout=writer, stderr=writer)
    os.close(writer)
    assert done.returncode == 1 and len(read_results(tmp_path / "r.json")) == 2


def test_pytest_stopped_at_the_first_failure_leaves_the_whole_report(run, claims, report):
    before = report.read_text()
    done = run("pytest", claims(a="x > 0", b="x*x >= 0"), "-x", "--proof-report", report, "--proof-suggestions", "0")
    assert "what it had is in" in done.stdout and report.read_text() == before
