"""What a run shows in the terminal: a line for each result, the failures in full, and a progress bar."""

from __future__ import annotations

import os
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Protocol

import typer

from regretless.checking.summary import explain, mention, outcome, suggest, tally
from regretless.cli.streams import say
from regretless.result import Result

_LABELS = {"passed": "pass", "failed": "FAIL", "undecided": "OPEN"}


class Display(Protocol):
    def add(self, result: Result) -> None: ...

    def finish(self, results: Sequence[Result]) -> None: ...


class Listing:
    """A line for each result as it comes, then the failures in full, then the counts.

    Of a paper it shows each slip as it comes, and at the end the links that are left to the reader.
    """

    def __init__(self, verbose: bool) -> None:
        self._verbose = verbose
        self._started = time.monotonic()

    def add(self, result: Result) -> None:
        if result.link is not None:
            if result.status == "failed":
                say(_explained(result) + "\n")
            return
        remarks = [f"{result.seconds:.2f} s"]
        if result.passed and result.expect not in (None, "true") and result.verdict != "proved":
            remarks.append("as expected")
        if result.cites and result.verdict == "proved":
            remarks.append(f"rests on the cited {', '.join(result.cites)}")
        label = f"{_LABELS[result.status]}  {result.verdict:<9}"
        say(f"{_paint(label, result)}  {printable(result.id)}  ({', '.join(remarks)})")

    def finish(self, results: Sequence[Result]) -> None:
        for result in results:
            if result.link is not None:
                if result.status != "failed" and (self._verbose or not result.passed):
                    say(_explained(result) if self._verbose else printable(mention(result)))
            elif (self._verbose or not result.passed or result.warnings) and not result.bad_input:
                say("\n" + _explained(result))
        colour = "green" if all(result.passed for result in results) else "red"
        counts = tally(result.verdict for result in results)
        seconds = time.monotonic() - self._started
        say(f"\n{_style(outcome(results), colour)} in {seconds:.1f} s: {counts}")


class Answer:
    """The one result of `ask`, in full."""

    def add(self, result: Result) -> None:
        say(_explained(result))

    def finish(self, results: Sequence[Result]) -> None:
        for lines in filter(None, map(suggest, results)):
            say(printable(lines))


@contextmanager
def progress(total: int) -> Iterator[Callable[[], None]]:
    """A bar on standard error, if that is a terminal. The function advances it."""
    if total < 2 or not sys.stderr.isatty():
        yield lambda: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeElapsedColumn

    columns = ("checking", BarColumn(), MofNCompleteColumn(), TimeElapsedColumn())
    console = Console(stderr=True, soft_wrap=True)
    with Progress(*columns, console=console, transient=True, redirect_stdout=sys.stdout.isatty()) as bar:
        task = bar.add_task("", total=total)
        yield lambda: bar.advance(task)


def printable(text: str) -> str:
    """Users' text, with nothing in it that could steer a terminal."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def _explained(result: Result) -> str:
    title, newline, rest = printable(explain(result)).partition("\n")
    return _paint(title, result) + newline + rest


def _paint(text: str, result: Result) -> str:
    return _style(text, "red" if not result.passed else "yellow" if result.verdict in ("tested", "cited") else "green")


def _style(text: str, colour: str) -> str:
    return typer.style(text, fg=colour, bold=True) if sys.stdout.isatty() and not os.environ.get("NO_COLOR") else text
