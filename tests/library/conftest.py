"""How the library's tests show that a result can fail."""

import ast
import sys
from dataclasses import replace
from pathlib import Path

import pytest

from regretless.checking.api import check
from regretless.checking.audit.proofs import least_effort
from regretless.checking.summary import explain
from regretless.tactics import Stuck


def edited(result, changes):
    """The result with some text replaced in its statement and proof. Each text must occur there."""
    module = sys.modules[result.module]
    source = Path(module.__file__).read_text(encoding="utf-8")
    function = next(node for node in ast.parse(source).body if getattr(node, "name", None) == result.name)
    text = "\n".join(source.splitlines()[function.decorator_list[0].lineno - 1 : function.end_lineno])
    for old, new in changes.items():
        assert old in text, f"{result.id} does not say `{old}`"
        text = text.replace(old, new)
    namespace = dict(vars(module))
    exec(compile(text, f"<neighbour of {result.id}>", "exec"), namespace)
    return namespace[result.name]


@pytest.fixture
def proved():
    """proved(result): it is proved, with nothing cited, and every step is exercised."""

    def require(result):
        outcome = check(result, timeout=None)
        assert (outcome.verdict, outcome.cites, outcome.warnings) == ("proved", (), ()), explain(outcome)
        assert all(step.evidence.points for step in outcome.steps)
        return outcome

    return require


@pytest.fixture
def neighbour():
    """neighbour(result, {old text: new text}): the result so edited."""
    return edited


@pytest.fixture
def rejected():
    """rejected(result, {old text: new text}): so edited, its proof fails."""

    def require(result, changes, **metadata):
        result.prove()
        changed = replace(edited(result, changes), effort=least_effort(result), **metadata)
        with pytest.raises(Stuck):
            changed.prove()
        return changed

    return require


@pytest.fixture
def false_neighbour(rejected):
    """false_neighbour(result, {old text: new text}, witness=...): so edited, it is refuted and its proof fails."""

    def require(result, changes, **metadata):
        outcome = check(rejected(result, changes, **metadata), timeout=None)
        assert (outcome.verdict, outcome.warnings) == ("refuted", ()), explain(outcome)
        return outcome

    return require


@pytest.fixture
def bug_is_caught():
    """bug_is_caught(result), after a monkeypatch of its algorithm: the run breaks a hypothesis, so it does not pass."""

    def require(result):
        outcome = check(result, timeout=None)
        assert not outcome.passed and "on a run of the algorithm" in outcome.reason, explain(outcome)
        return outcome

    return require
