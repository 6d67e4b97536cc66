"""Shortens the history of a finding, so that a person can replay it by hand.

Moves are dropped in ever smaller blocks, and the numbers in them are rounded. A change is kept if the replay still
breaks the same hypothesis.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import Any

from regretless.conformance.outcome import Finding, History

BUDGET = 60_000  # rounds replayed
_OVERHEAD = 250  # what judging one replay costs, in rounds
_READABLE = 12  # moves


def shrink(finding: Finding, replay: Callable[[History], Finding | None], fixed: dict[str, int]) -> Finding:
    """`fixed` holds the sizes that must stay."""
    budget, tried = BUDGET, set()
    while True:
        for history in _simpler(finding.history, fixed):
            if (key := hash(repr(history))) in tried:
                continue
            tried.add(key)
            budget -= len(history.moves) + _OVERHEAD
            if budget < 0:
                return finding
            if (found := replay(history)) is not None and _kind(found) == _kind(finding):
                finding = found
                break
        else:
            return finding


def _kind(finding: Finding) -> tuple[Any, ...]:
    return finding.kind, finding.hypothesis, finding.message.partition(":")[0] if finding.kind == "exception" else ""


def _simpler(history: History, fixed: dict[str, int]) -> Iterator[History]:
    n, moves = history.n, history.moves
    if n > 2 and "n" not in fixed:
        narrow = [(move[0][:2],) if len(move) == 1 else (min(move[0], 1), move[1]) for move in moves]
        yield replace(history, n=2, moves=tuple(narrow))
    if len(moves) > _READABLE:
        yield replace(history, moves=moves[-1:] * len(moves))
    size = len(moves)
    while size:
        for start in range(0, len(moves), size):
            yield replace(history, moves=moves[:start] + moves[start + size :])
        size //= 2
    if len(moves) + 1 < history.horizon and "T" not in fixed:
        yield replace(history, horizon=len(moves) + 1)
    for t, move in enumerate(moves if len(moves) <= _READABLE else ()):
        for plainer in _plainer(move[-1]):
            yield replace(history, moves=(*moves[:t], (*move[:-1], plainer), *moves[t + 1 :]))


def _plainer(value: Any) -> Iterator[Any]:
    if isinstance(value, list):
        for i, entry in enumerate(value):
            yield from ([*value[:i], plainer, *value[i + 1 :]] for plainer in _plainer(entry))
    else:
        ladder = [0.0, 1.0, 0.5, float(f"{value:.1g}"), float(f"{value:.3g}"), value]
        yield from ladder[: ladder.index(value)]
