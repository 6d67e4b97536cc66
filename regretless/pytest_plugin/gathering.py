"""Results gathered from pytest's reports, wherever they ran, into one summary and one HTML file."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import pytest

from regretless.errors import BadInput

if TYPE_CHECKING:
    from argparse import Namespace

    from regretless.checking.output import Journal
    from regretless.checking.settings import Settings


def settings_of(option: Namespace) -> Settings:
    from regretless.checking.settings import Settings, timeout_of

    timeout = timeout_of(option.proof_timeout)
    return Settings.asked(option.proof_seed, timeout, option.require_proof, option.allow_tested, option.proof_depth)


class Gatherer:
    """A plugin of the controlling process. It also refuses bad options before any test runs."""

    def __init__(self, config: pytest.Config) -> None:
        option = config.option
        self._path = config.invocation_params.dir / option.proof_report if option.proof_report else None
        self._entries: list[dict[str, Any]] = []
        self._journal: Journal | None = None
        self._lost = False
        self._finished = 0  # tests of any kind
        self._outcome = ""
        is_asked = option.proof_timeout is not None or option.proof_seed or option.allow_tested
        if self._path is not None or is_asked or option.proof_depth != 1:
            self._validate(option)

    def _validate(self, option: Namespace) -> None:
        from regretless.checking.output import REPORT, Journal, is_stream, prepare

        try:
            settings_of(option)
            if self._path is not None:
                prepare(self._path, REPORT)
                self._journal = None if is_stream(self._path) else Journal(self._path)
        except BadInput as error:
            raise pytest.UsageError(str(error)) from None

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        if hasattr(report, "regretless"):
            self._entries.append(report.regretless)
            if self._journal is not None:
                self._journal.add(report.regretless["result"])
        self._finished += report.when == "teardown"
        self._lost |= report.when not in ("setup", "call", "teardown")  # an xdist worker died during the test

    def pytest_sessionfinish(self, session: pytest.Session, exitstatus: int) -> None:
        if self._path is None:
            return
        from regretless.checking.output import write_report
        from regretless.checking.saved import decode

        kept = self._journal.remark() if self._journal else ""
        is_whole = not self._lost and self._finished >= session.testscollected  # not so after -x or --maxfail
        if not (self._entries and is_whole and exitstatus in (pytest.ExitCode.OK, pytest.ExitCode.TESTS_FAILED)):
            self._outcome = f"{self._path} was not written: the run was cut short or checked no results{kept}"
            return
        entries = sorted(self._entries, key=lambda entry: entry["position"])
        try:
            write_report([decode(entry["result"]) for entry in entries], self._path)
        except BadInput as error:
            self._outcome, session.exitstatus = f"{error}{kept}", pytest.ExitCode.USAGE_ERROR
            return
        if self._journal is not None:
            self._journal.discard()
        self._outcome = f"wrote {self._path}"

    def pytest_terminal_summary(self, terminalreporter: Any) -> None:
        lines = [f"warning: {warning}" for entry in self._entries for warning in entry["warnings"]]
        if self._entries:
            from regretless.checking.summary import tally

            lines.append(tally(entry["verdict"] for entry in self._entries))
        for line in filter(None, [*lines, self._outcome]):
            terminalreporter.write_line(f"regretless: {line}")
