"""The pytest plugin: one item for each result. It loads in every project, so this module imports almost nothing."""

from __future__ import annotations

from collections.abc import Generator
from pathlib import Path

import pytest

from regretless.checking.files import Scanner, holds_claims
from regretless.pytest_plugin.gathering import Gatherer

_SCANNER = pytest.StashKey[Scanner]()


class Results:
    """In a test module, `library = Results()` is a test for each result of the targets of `regretless check`."""

    def __init__(self, *targets: str | Path) -> None:
        self.targets = targets


def pytest_addoption(parser: pytest.Parser) -> None:
    group = parser.getgroup("regretless", "proof checking")
    group.addoption("--proof-report", metavar="FILE", help="write the HTML report of the results that were checked")
    group.addoption("--proof-seed", metavar="N", type=int, default=0, help="seed of the numerical searches")
    group.addoption("--proof-depth", metavar="N", type=int, default=1, help="N times the work on instances and runs")
    group.addoption("--proof-timeout", metavar="SECONDS", type=float, help="time limit for each result")
    group.addoption("--proof-suggestions", metavar="N", type=int, help="suggest repairs for the first N failures")
    group.addoption("--proof-preamble", metavar="FILE", type=Path, action="append", help="the macros of a paper")
    group.addoption("--require-proof", action="store_true", help="pass nothing tested or cited by you")
    group.addoption("--allow-tested", action="store_true", help="pass results that are tested but not proved")


def pytest_configure(config: pytest.Config) -> None:
    config.stash[_SCANNER] = Scanner()
    if not hasattr(config, "workerinput"):  # under xdist, the controller alone gathers
        config.pluginmanager.register(Gatherer(config), "regretless-gatherer")


@pytest.hookimpl(wrapper=True)
def pytest_collect_file(
    file_path: Path, parent: pytest.Collector
) -> Generator[None, list[pytest.Collector], list[pytest.Collector]]:
    collectors = yield
    if not _holds_results(file_path, parent):
        return collectors
    from regretless.pytest_plugin.items import ResultsFile

    others = [collector for collector in collectors if type(collector) is not pytest.Module]
    return [*others, ResultsFile.from_parent(parent, path=file_path)]


def _holds_results(path: Path, parent: pytest.Collector) -> bool:
    if path.suffix in (".tex", ".md"):  # only if it is named, and Markdown only if it has a display
        return parent.session.isinitpath(path) and (path.suffix == ".tex" or b"$$" in path.read_bytes())
    if path.suffix == ".toml":
        return path.name.endswith(".claims.toml") or (parent.session.isinitpath(path) and holds_claims(path))
    is_test = any(map(path.match, parent.config.getini("python_files")))  # pytest imports it: see below
    return path.suffix == ".py" and not is_test and parent.config.stash[_SCANNER].holds_theorems(path)


def pytest_pycollect_makeitem(collector: pytest.Collector, name: str, obj: object) -> list[pytest.Item] | None:
    """Called for each global of a test module. `@theorem` leaves a list there, under this name."""
    if name != "__theorems__" and type(obj) is not Results:
        return None
    from regretless.pytest_plugin.items import file_items, target_items

    return target_items(collector, obj.targets) if isinstance(obj, Results) else file_items(collector)
