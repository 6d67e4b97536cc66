"""Printing for the command line.

It keeps what an author's code prints out of `--json`, and carries on quietly when a pipe is closed, as by `| head`.
"""

from __future__ import annotations

import os
import sys
from typing import TextIO

_abandoned: set[int] = set()
_reserved: list[TextIO] = []


def say(text: str, end: str = "\n") -> None:
    _write(_reserved[0] if _reserved else sys.stdout, text + end)


def complain(text: str) -> None:
    _write(sys.stderr, f"{text}\n")


def reserve_stdout() -> None:
    """From now on only `say` reaches standard output. What authors' code, its subprocesses, threads, exit hooks and
    compiled libraries print goes to standard error.
    """
    sys.stdout.flush()
    _reserved.append(os.fdopen(os.dup(1), "w", encoding="utf-8"))
    os.dup2(2, 1)


def is_abandoned(stream: TextIO) -> bool:
    """Whether its reader has left, as `head` does."""
    return stream.fileno() in _abandoned


def _write(stream: TextIO, text: str) -> None:
    try:
        stream.write(text)
        stream.flush()
    except BrokenPipeError:
        _abandoned.add(stream.fileno())
        with open(os.devnull, "w") as nothing:
            os.dup2(nothing.fileno(), stream.fileno())
