"""Writing reports and results so that no work is ever lost.

- An output replaces only an earlier output of its own kind. Anything else at that path is refused before work starts.
- It is written beside its place and then renamed, so a failure never leaves half of it there.
- Until then the results are kept in a journal, which no other run shares.
"""

from __future__ import annotations

import json
import os
import re
import stat
import uuid
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import IO, Any

from regretless.checking.saved import CLOSING, OPENING
from regretless.errors import BadInput
from regretless.result import Result

_HEAD = 1 << 22  # bytes of a file in which its mark is sought; a page's styles and font come first


@dataclass(frozen=True)
class Kind:
    name: str
    mark: bytes  # a pattern that every such file has


REPORT = Kind("a report", rb'(?s)\A\s*<!doctype html>.*<body class="regretless')
RESULTS = Kind("a file of results", rb'\A\s*\{\s*"schema":\s*\d+,\s*"results":')


def prepare(path: Path, kind: Kind) -> None:
    """Refuse a path that cannot be written, or where writing would destroy something else."""
    try:
        if path.is_dir():
            raise BadInput(f"{path}: this is a folder; name a file")
        if path.suffix.lower() in (".py", ".toml"):
            raise BadInput(f"{path}: results are not written over a {path.suffix} file; name another")
        if path.is_file():
            with path.open("rb") as file:
                head = file.read(_HEAD)
            if head.strip() and not re.search(kind.mark, head):
                raise BadInput(f"{path}: this is not {kind.name} from regretless, so it is kept; name another file")
        if not is_stream(path):
            path.resolve().parent.mkdir(parents=True, exist_ok=True)
    except (OSError, RuntimeError) as error:  # the second for a loop of symbolic links
        raise BadInput(f"{path}: it cannot be written: {getattr(error, 'strerror', error)}") from None
    needed = [path] if is_stream(path) else [path.resolve().parent, *[path] * path.exists()]
    if not all(os.access(place, os.W_OK) for place in needed):
        raise BadInput(f"{path}: it cannot be written")


def is_stream(path: Path) -> bool:
    return path.exists() and not path.is_file()


def same_file(first: Path, second: Path) -> bool:
    """Names that differ only in case count as one, as they are on most Macs and on Windows."""
    if first.exists() and second.exists():
        return first.samefile(second)
    return str(first.resolve()).casefold() == str(second.resolve()).casefold()


def write(path: Path, text: str, kind: Kind) -> None:
    prepare(path, kind)  # again, since the run may have been long
    final, content = path.resolve(), text.encode(errors="replace")
    draft = final.with_name(f".{final.name[:100]}.{uuid.uuid4().hex}")
    try:
        if is_stream(path):
            path.write_bytes(content)
            return
        try:
            with _create(draft, like=final) as file:
                file.write(content)
            draft.replace(final)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise BadInput(f"{path}: {error.strerror}") from None


def write_report(results: Sequence[Result], path: str | Path) -> None:
    """The HTML report, as one self-contained file."""
    from regretless.kernel import AXIOMS
    from regretless.report import render

    write(Path(path), render(results, axioms=AXIOMS), REPORT)


class Journal:
    """FILE.partial.json: a complete document after every result, so that an interrupted run keeps what it had.

    If that name is taken, by another run or by what an earlier one kept, it is FILE.2.partial.json, and so on.
    """

    def __init__(self, output: Path) -> None:
        self._output = output
        self.path: Path | None = None  # until the first result
        self._length = 0

    def add(self, encoded: dict[str, Any]) -> None:
        entry = ((",\n" if self._length else OPENING) + json.dumps(encoded)).encode()
        try:
            with self._open() as file:
                file.seek(self._length)
                file.write(entry + CLOSING.encode())
        except OSError as error:
            raise BadInput(f"{self.path or self._output}: {error.strerror}") from None
        self._length += len(entry)

    def remark(self) -> str:
        """For the end of a message about a run that did not finish."""
        return f"; what it had is in {self.path}" if self._length else ""

    def discard(self) -> None:
        if self.path is not None:
            self.path.unlink(missing_ok=True)
        self.path, self._length = None, 0

    def _open(self) -> IO[bytes]:
        numbers = count(1)
        while self.path is None:
            path = Path(f"{self._output}{f'.{number}' if (number := next(numbers)) > 1 else ''}.partial.json")
            try:
                _create(path, like=self._output).close()
            except FileExistsError:
                continue
            self.path = path
        return self.path.open("r+b")


def _create(path: Path, like: Path) -> IO[bytes]:
    """A new file, with the permissions of the one that it stands in for."""
    if not like.exists():
        return path.open("xb")
    path.touch(0o600, exist_ok=False)
    file = path.open("wb")
    path.chmod(stat.S_IMODE(like.stat().st_mode))
    return file
