"""Results as pytest items. They run on one warm worker, which lasts for the session."""

from __future__ import annotations

from collections.abc import Generator, Iterable
from itertools import count
from pathlib import Path
from typing import Any

import pytest

from regretless.checking import saved
from regretless.checking.modules import Run
from regretless.checking.settings import DEFAULT_SUGGESTIONS
from regretless.checking.suggestions.advice import advised, wants_advice
from regretless.checking.summary import explain
from regretless.checking.targets import discover, file_tasks, with_distinct_ids
from regretless.checking.tasks import Task
from regretless.checking.workers import Pool
from regretless.errors import BadInput
from regretless.pytest_plugin.gathering import settings_of
from regretless.result import Result


class Runner:
    """What the items of one session share."""

    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        self.settings = settings_of(option)
        self.suggestions = DEFAULT_SUGGESTIONS if option.proof_suggestions is None else option.proof_suggestions
        self.run = Run.within(self.settings.timeout, option.proof_preamble or ())
        self.pool = Pool()
        self.positions = count()
        config.add_cleanup(self.pool.close)

    @classmethod
    def of(cls, config: pytest.Config) -> Runner:
        if not config.pluginmanager.has_plugin("regretless-runner"):
            config.pluginmanager.register(cls(config), "regretless-runner")
        return config.pluginmanager.getplugin("regretless-runner")  # type: ignore[return-value]

    @pytest.hookimpl(trylast=True)
    def pytest_collection_modifyitems(self, items: list[pytest.Item]) -> None:
        """A result may be collected from its file and by `Results` too, and two files may use one id."""
        ours = {item.task.key: item for item in reversed(items) if isinstance(item, ResultItem)}
        items[:] = [item for item in items if not isinstance(item, ResultItem) or ours[item.task.key] is item]
        kept = [item for item in items if isinstance(item, ResultItem)]
        for item, task in zip(kept, list(with_distinct_ids(item.task for item in kept)), strict=True):
            item.task = task

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_makereport(self, item: pytest.Item) -> Generator[None, Any, pytest.TestReport]:
        """A report's own attributes travel from an xdist worker to the controller."""
        report = yield
        if isinstance(item, ResultItem) and item.result is not None and report.when == "call":
            result = item.result
            whole = saved.encode(result) if item.config.option.proof_report else None
            report.regretless = {"position": item.position, "verdict": result.verdict, "result": whole}
            report.regretless["warnings"] = [f"{result.id}: {warning}" for warning in result.warnings if result.passed]
        return report


class ResultItem(pytest.Item):
    def __init__(self, *, task: Task, **node: Any) -> None:
        super().__init__(**node)
        self.task = task
        self.runner = Runner.of(self.config)
        self.position = next(self.runner.positions)
        self.result: Result | None = None

    def runtest(self) -> None:
        [(_, result)] = self.runner.pool.run([self.task], self.runner.settings)
        if self.runner.suggestions > 0 and wants_advice(result):
            self.runner.suggestions -= 1
            [result] = advised([self.task], [result], self.runner.settings, self.runner.pool, 1)
        self.result = result
        self.user_properties.append(("verdict", result.verdict))
        if not result.passed:
            pytest.fail(explain(result), pytrace=False)

    def reportinfo(self) -> tuple[Path, int, str]:
        return self.path, 0, f"[{self.name}]"  # pytest would print a bare md.regret as md::regret


class ResultsFile(pytest.File):
    def collect(self) -> list[pytest.Item]:
        return file_items(self)


def file_items(parent: pytest.Collector) -> list[pytest.Item]:
    return _items(parent, file_tasks(parent.path, Runner.of(parent.config).run))


def target_items(parent: pytest.Collector, targets: Iterable[str | Path]) -> list[pytest.Item]:
    try:
        return _items(parent, discover(targets, Runner.of(parent.config).run))
    except BadInput as error:
        raise parent.CollectError(str(error)) from None


def _items(parent: pytest.Collector, tasks: Iterable[Task]) -> list[pytest.Item]:
    return [ResultItem.from_parent(parent, name=task.id, task=task) for task in tasks]
