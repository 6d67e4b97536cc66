"""`--watch` checks again what an edit touched, and never keeps a verdict that could have changed."""

from contextlib import closing

import pytest

from regretless.checking.settings import Settings
from regretless.checking.targets import discover
from regretless.checking.workers import Pool
from regretless.cli.run import Outputs
from regretless.cli.watch import CachingWorkers, Outdated, WatchedFiles

SOURCE = """
    from pathlib import Path
    from helper import B

    A, C = 2, int((Path(__file__).parents[1] / "c.txt").read_text())

    @theorem("lemma")
    def lemma(x: Real, y: Real):
        show(2 * x * y <= x * x + y * y)

    @theorem("corollary")
    def corollary(z: Real):
        show(2 * z <= z * z + 1, by=lemma(z, 1))

    @theorem("other")
    def other(z: Real):
        show((A + B + C) * z <= z * z + 9)
"""
ALL = ["lemma", "corollary", "other"]


class Counting(Pool):
    def run(self, tasks, settings):
        self.checked = [task.id for task in tasks]
        return super().run(tasks, settings)


@pytest.fixture
def watcher(write):
    write("c.txt", "2"), write("notes/helper.py", "B = 2")
    targets = [str(write("notes/mine.py", SOURCE))]
    files = WatchedFiles(targets, Outputs())

    def check(meanwhile=lambda: None):
        """The ids that fail in one round, and those that it checks."""
        files.begin_round()
        tasks = discover(targets)
        meanwhile()
        return [result.id for _, result in workers.run(tasks, Settings()) if not result.passed], pool.checked

    with closing(workers := CachingWorkers(pool := Counting(), files)):
        assert check() == ([], ALL) and not files.changed()
        yield files, check


def edit(path, old, new):
    path.write_text(path.read_text().replace(old, new))


def test_each_edit_is_noticed_and_checks_what_it_touched(watcher, tmp_path):
    files, check = watcher
    for name, old, new, failed, checked in [
        ("notes/mine.py", "A, C =", "# a remark\nA, C =", [], []),
        ("notes/mine.py", "z + 9", "z + 10", [], ["other"]),
        ("notes/mine.py", "2 * x * y <=", "3 * x * y <=", ["lemma", "corollary"], ["lemma", "corollary"]),
        ("notes/mine.py", "3 * x", "2 * x", [], []),  # as it was when it passed
        ("notes/helper.py", "2", "3", ["other"], ALL),
        ("c.txt", "2", "1", [], ALL),
        ("notes/mine.py", "A, C = 2", "A, C = 3", ["other"], ALL),
    ]:
        edit(tmp_path / name, old, new)
        assert files.changed() == [tmp_path / name]
        assert check() == (failed, checked)


def test_an_edit_during_a_round_ends_it_before_an_old_verdict_is_shown(watcher, tmp_path):
    with pytest.raises(Outdated):
        watcher[1](meanwhile=lambda: edit(tmp_path / "notes/mine.py", "z + 9", "z + 1"))


DATA_DRIVEN = """
    from pathlib import Path

    DATA = Path(__file__).parents[1] / "data"

    def program(ctx, x):
        (DATA.parent / "log.txt").write_text("ran")
        assert (DATA.parent / "log.txt").read_text() == "ran"
        return {"y": x * sum(int(file.read_text()) for file in DATA.glob("*.txt"))}

    @theorem("double", instances=Instances(run=program))
    def double(x: Positive, y: Real):
        given(y == 2 * x)
        show(y > x)
"""


def test_data_that_only_the_instances_read_is_watched_but_not_what_they_write(write, tmp_path):
    first, second = write("data/first.txt", "2"), tmp_path / "data/second.txt"
    targets = [str(write("notes/mine.py", DATA_DRIVEN))]
    files = WatchedFiles(targets, Outputs())

    def check():
        files.begin_round()
        ((_, result),) = workers.run(discover(targets), Settings())
        assert not files.changed()
        return result.passed, pool.checked

    with closing(workers := CachingWorkers(pool := Counting(), files)):
        assert [check(), check()] == [(True, ["double"]), (True, [])]
        first.write_text("3")
        assert files.changed() == [first] and check() == (False, ["double"])
        second.write_text("-1")
        assert files.changed() == [second.parent] and check() == (True, ["double"])
