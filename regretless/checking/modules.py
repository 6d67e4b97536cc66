"""Python files of theorems: importing each one once, wherever it is."""

from __future__ import annotations

import importlib
import importlib.util
import os
import re
import sys
import traceback
import zlib
from collections.abc import Iterable
from contextlib import redirect_stdout
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING

from regretless.errors import BadInput

if TYPE_CHECKING:
    from regretless.language.proposition import Proposition

LIBRARY = "regretless.theorems"
_imported: dict[str, tuple[Path, int]] = {}  # users' modules, with their files and when those were last changed


@cache
def library_folder() -> Path:
    return Path(importlib.import_module(LIBRARY).__path__[0]).resolve()


@dataclass(frozen=True)
class Module:
    """A theorem file. One of the library is named relative to it, and so means the same on every machine."""

    path: Path

    @classmethod
    def at(cls, path: Path) -> Module:
        path = path.resolve()
        return cls(path.relative_to(library_folder()) if path.is_relative_to(library_folder()) else path)

    @property
    def file(self) -> Path:
        return library_folder() / self.path

    def load(self) -> ModuleType:
        try:
            with redirect_stdout(sys.stderr):
                return self._import()
        except (Exception, SystemExit) as error:
            raise BadInput(self._blame(error)) from None

    def propositions(self) -> list[Proposition]:
        """The results that it states itself, in order. Raises BadInput if it cannot be imported."""
        from regretless.language.proposition import Proposition

        module = self.load()
        found = [value for value in vars(module).values() if isinstance(value, Proposition)]
        own = list(dict.fromkeys(value for value in found if value.module == module.__name__))
        self._refuse_hidden_results()
        return own

    def _refuse_hidden_results(self) -> None:
        """A second function of the same name would silently take the place of the first."""
        text = self.file.read_bytes()
        stated: set[bytes] = set()
        for found in re.finditer(rb"^(@(?:\w+\.)?(?:theorem|erratum)\b.*?^)?def (\w+)", text, re.MULTILINE | re.DOTALL):
            if found[2] in stated:
                line = text.count(b"\n", 0, found.start(2)) + 1
                raise BadInput(f"{self.file}:{line}: `{found[2].decode()}` is defined again, which hides a theorem")
            if found[1]:
                stated.add(found[2])

    def _import(self) -> ModuleType:
        parts = [part for part in self.path.with_suffix("").parts if part != "__init__"]
        if not self.path.is_absolute():
            return importlib.import_module(".".join([LIBRARY, *parts]))
        top = self.path
        while (top.parent / "__init__.py").is_file() and top.parent != top:
            top = top.parent
        _forget_edited_modules()
        known = set(sys.modules)
        # A cached compilation is dated to the second, so it could hide a quick edit.
        cached, sys.dont_write_bytecode = sys.dont_write_bytecode, True
        try:
            return importlib.import_module(".".join([_import_top(top), *parts[len(top.parts) :]]))
        finally:
            sys.dont_write_bytecode = cached
            _remember(sys.modules.keys() - known, top.parent)

    def _blame(self, error: BaseException) -> str:
        if isinstance(error, SyntaxError):
            return f"{error.filename or self.file}:{error.lineno}: SyntaxError: {error.msg}"
        frames = [
            frame for frame in traceback.extract_tb(error.__traceback__) if Path(frame.filename).resolve() == self.file
        ]
        cause = str(error) if isinstance(error, BadInput) else f"{type(error).__name__}: {error}"
        return f"{self.file}{f':{frames[-1].lineno}' if frames else ''}: {cause}"


def _remember(names: Iterable[str], folder: Path) -> None:
    """Note the user's own modules among those just imported: the ones that the folder itself provides."""
    for name in names:
        file = Path(getattr(sys.modules[name], "__file__", None) or os.devnull)
        if file.is_relative_to(folder) and "site-packages" not in file.parts and name.split(".")[0] != "regretless":
            _imported[name] = (file, file.stat().st_mtime_ns)


def _forget_edited_modules() -> None:
    """A notebook or a cluster's worker outlives an edit, and must not answer for the old text."""
    if any(not file.exists() or file.stat().st_mtime_ns != stamp for file, stamp in _imported.values()):
        for name in _imported:
            sys.modules.pop(name, None)
        _imported.clear()


def _import_top(top: Path) -> str:
    """Import a lone file or an outermost package: under its own name, as its neighbours would, if that is free."""
    file = top / "__init__.py" if top.is_dir() else top
    if str(top.parent) not in sys.path:
        sys.path.append(str(top.parent))
    importlib.invalidate_caches()
    spec = importlib.util.find_spec(top.stem) if top.stem.isidentifier() and top.stem != "__main__" else None
    if spec is not None and spec.origin is not None and Path(spec.origin).resolve() == file:
        return top.stem
    name = f"{top.stem.replace('.', '_')}_{zlib.crc32(bytes(top)):08x}"
    spec = importlib.util.spec_from_file_location(name, file)
    if name not in sys.modules and spec is not None and spec.loader is not None:
        module = sys.modules[name] = importlib.util.module_from_spec(spec)
        try:
            spec.loader.exec_module(module)
        except BaseException:
            del sys.modules[name]
            raise
    return name
