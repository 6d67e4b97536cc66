"""Keeps an author's `os._exit` from ending the command.

Some of an author's code runs in the command's own process: a file's top level, and a policy under `conform`. There
`os._exit(0)` would end the command with status 0, which reads as a pass.
"""

from __future__ import annotations

import os
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn


@contextmanager
def exits_raised() -> Iterator[None]:
    """In the block `os._exit` raises SystemExit. Other threads and forked children, which need it, still get it."""
    exit_now, owner, is_open = os._exit, (os.getpid(), threading.get_ident()), True

    def exit_by_raising(status: int) -> NoReturn:
        if is_open and (os.getpid(), threading.get_ident()) == owner:
            raise SystemExit(status)
        exit_now(status)

    os._exit = exit_by_raising
    try:
        yield
    finally:
        is_open = False  # `from os import _exit` keeps the function
        if os._exit is exit_by_raising:
            os._exit = exit_now
