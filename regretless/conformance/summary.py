"""A conformance result as text and as JSON."""

from __future__ import annotations

import json
import math
from collections.abc import Iterator
from dataclasses import fields, is_dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

from regretless.conformance.outcome import Conformance, Finding, History
from regretless.errors import BadInput
from regretless.terms import Statement, Term

_SHOWN = 10  # lines of a history


def explain(result: Conformance) -> str:
    settings = ", ".join(f"{name} = {value}" for name, value in result.settings.items())
    lines = [f"{result.policy} {result.verdict} to {result.id}{f' with {settings}' if settings else ''}"]
    return "\n".join(lines + [f"  {label:<9} {text}" for label, text in rows(result)])


def rows(result: Conformance) -> Iterator[tuple[str, str]]:
    if result.finding is not None:
        yield from _finding(result.finding)
    else:
        yield "runs", f"{result.runs}, with {result.rounds:,} rounds in all, by the {result.protocol} protocol"
        yield from (("holds" if k == 0 else "", repr(term)) for k, term in enumerate(result.tested))
    yield "bound", f"{result.bound.status}: {result.bound.basis}"
    if result.by_construction and result.finding is None:
        yield "provided", "the hypotheses on the law of the draws: they are not tested, as conform makes the draws"
    yield from (("assumed", repr(term)) for term in result.assumed)
    yield from (("note", note) for note in result.notes)


def _finding(finding: Finding) -> Iterator[tuple[str, str]]:
    yield "round", f"{finding.round:,}, counted from 0"
    yield "breaks" if finding.kind == "hypothesis" else finding.kind, finding.message
    if finding.at or finding.sides:
        sides = [f"the sides are {' and '.join(_numbers(*finding.sides))}"] if finding.sides else []
        yield "where", ", ".join([*(f"{name} = {value}" for name, value in finding.at.items()), *sides])
    if isinstance(finding.actual, int):
        yield from [("expected", " or ".join(map(str, finding.expected)))] if finding.expected else []
        yield "actual", str(finding.actual)
    elif finding.actual is not None:
        decisions = (
            {"expected": finding.expected, "actual": finding.actual} if finding.expected else {"actual": finding.actual}
        )
        yield from zip(decisions, _numbers(*decisions.values()), strict=True)
    history = finding.history
    calls = [
        f"update({', '.join(map(repr, move))})" + (f", {times:,} times" if (times := len(list(same))) > 1 else "")
        for move, same in groupby(history.moves)
    ]
    yield "history", f"n = {history.n}, horizon = {history.horizon}" + ("" if calls else ", before any update")
    yield from (("", call) for call in calls[:_SHOWN])
    if len(calls) > _SHOWN:
        yield "", f"... {len(history.moves):,} updates in all: --json has them"
    yield "found in", finding.found_in
    if finding.amendment:
        yield "hint", f"it would conform {finding.amendment}"


def _numbers(*values: Any) -> list[str]:
    """With just enough digits to tell them apart."""

    def text(value: Any, digits: int) -> str:
        return f"({', '.join(text(v, digits) for v in value)})" if isinstance(value, list) else f"{value:.{digits}g}"

    digits = next((k for k in range(6, 17) if len({text(value, k) for value in values}) == len(values)), 6)
    return [text(value, digits) for value in values]


def dumps(result: Conformance) -> str:
    entry = {"id": result.id, "verdict": result.verdict, "passed": result.passed, **_plain(result)}
    return json.dumps({"schema": 1, "results": [entry]}) + "\n"


def _plain(value: Any) -> Any:
    if isinstance(value, Term):
        return repr(value)
    if isinstance(value, Statement):
        return {"given": _plain(value.hypotheses), "show": _plain(value.conclusion)}
    if is_dataclass(value):
        return {field.name: _plain(getattr(value, field.name)) for field in fields(value)}
    if isinstance(value, list | tuple):
        return [_plain(entry) for entry in value]
    return str(value) if isinstance(value, float) and not math.isfinite(value) else value


def read_history(path: Path) -> History:
    """That of the finding in a saved result."""
    try:
        saved = json.loads(path.read_text(encoding="utf-8"))["results"][0]["finding"]["history"]
        return History(int(saved["n"]), int(saved["horizon"]), tuple(map(tuple, saved["moves"])))
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    except (ValueError, LookupError, TypeError):
        raise BadInput(f"{path}: it holds no finding saved by `regretless conform --json`") from None
