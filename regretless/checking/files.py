"""Which files hold results. They are judged by their text, since a folder may hold scripts that must not be run."""

from __future__ import annotations

import os
import re
from collections.abc import Iterator
from pathlib import Path


def holds_theorems(path: Path) -> bool:
    text = _text(path)
    return b"regretless" in text and re.search(rb"^@(\w+\.)?(theorem|erratum)\b", text, re.MULTILINE) is not None


def holds_claims(path: Path) -> bool:
    return path.name.endswith(".claims.toml") or re.search(rb"\[\[\s*claims?\s*\]\]", _text(path)) is not None


def result_files(folder: Path, *, every_module: bool = False) -> Iterator[Path]:
    """The claims files and theorem files under a folder, in a fixed order."""
    for parent, folders, names in os.walk(folder):
        hidden = [name for name in folders if name[0] == "." or Path(parent, name, "pyvenv.cfg").exists()]
        folders[:] = sorted(set(folders) - {*hidden, "__pycache__", "node_modules", "site-packages"})
        for path in (Path(parent, name) for name in sorted(names) if name[0] != "."):
            is_module = path.suffix == ".py" and not path.name.startswith("test_")
            if (is_module and (every_module or holds_theorems(path))) or (
                path.suffix == ".toml" and holds_claims(path)
            ):
                yield path


def _text(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
