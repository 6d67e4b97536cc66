"""Writing files so that a failed run never leaves half of one in place of a good one."""

from __future__ import annotations

import os
from collections.abc import Sequence
from pathlib import Path

from regretless.errors import BadInput
from regretless.result import Result


def prepare(path: Path) -> None:
    """Refuse, before any work is done, a path that cannot be written or that looks like an input."""
    if path.is_dir():
        raise BadInput(f"{path}: this is a folder; name a file")
    if path.suffix in (".py", ".toml"):
        raise BadInput(f"{path}: results are not written over a {path.suffix} file; name another")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: its folder cannot be made: {error.strerror}") from None
    if not os.access(path if is_stream(path) else path.parent, os.W_OK):
        raise BadInput(f"{path}: it cannot be written")


def is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def write(path: Path, text: str) -> None:
    final = path.resolve()
    draft = final.with_name(f".{final.name}.{os.getpid()}")
    try:
        (path if is_stream(path) else draft).write_text(text, encoding="utf-8", errors="replace")
        if not is_stream(path):
            draft.replace(final)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None
    finally:
        if draft.exists():
            draft.unlink()


def write_report(results: Sequence[Result], path: str | Path) -> None:
    """The HTML report, as one self-contained file."""
    from regretless.kernel import AXIOMS
    from regretless.report import render

    prepare(Path(path))
    write(Path(path), render(results, axioms=AXIOMS))
