"""Imports for one theorem file, kept apart from every other's.

Python imports a name once in a process. So a helper `common.py` would serve the files of another folder too, and an
edited file would keep its old text. A `Sandbox` gives a file what `python FILE` would: it sets aside the authors'
modules that are already imported, and compiles the file and its helpers from their sources. Installed packages are
shared, and so is the library unless it has been edited since this process began.

It keeps files from disturbing each other by accident. It does not confine their code.
"""

from __future__ import annotations

import importlib
import importlib.util
import os
import sys
import time
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import lru_cache
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder, SourceFileLoader
from pathlib import Path
from types import CodeType, ModuleType

from regretless.checking.files import outermost
from regretless.language.authorship import LIBRARY, STARTED, in_library, is_authors, is_installed


class Sandbox:
    def __init__(self, folder: Path | None, own_library: bool) -> None:
        """`folder` is searched for imports, after the installed packages and before anything else."""
        installed = [entry for entry in sys.path if is_installed(entry)]
        self._path = list(dict.fromkeys([*installed, str(folder), *sys.path])) if folder else list(sys.path)
        self._own_library = own_library
        self._modules: dict[str, ModuleType] = {}
        self._is_entered = False

    @contextmanager
    def entered(self) -> Iterator[None]:
        if self._is_entered:
            yield
            return
        outer_modules, outer_path = self._exchange(self._modules), sys.path[:]
        sys.path[:], self._is_entered = self._path, True
        sys.meta_path.insert(0, self)
        try:
            yield
        finally:
            sys.meta_path.remove(self)
            self._path, sys.path[:], self._is_entered = sys.path[:], outer_path, False
            self._modules = self._exchange(outer_modules)

    def imported(self) -> list[ModuleType]:
        """While it is entered: the modules that are its own."""
        return [sys.modules[name] for name in self._own_names()]

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        """The import system's hook: an author's file is read from its source."""
        top = name.partition(".")[0]
        if top in sys.stdlib_module_names or (top == "regretless" and not (self._own_library and in_library(name))):
            return None
        spec = PathFinder.find_spec(name, path)
        if spec is None or not isinstance(spec.loader, SourceFileLoader) or is_installed(spec.loader.path):
            return None
        spec.loader = _FromSource(name, spec.loader.path)
        return spec

    def _own_names(self) -> list[str]:
        return _authors_modules() + (list(filter(in_library, list(sys.modules))) if self._own_library else [])

    def _exchange(self, modules: dict[str, ModuleType]) -> dict[str, ModuleType]:
        """Put these in the place of the authors' modules that are imported now, and give those."""
        taken = {name: sys.modules.pop(name) for name in self._own_names()}
        sys.modules.update(modules)
        if self._own_library:
            parent, _, child = LIBRARY.partition(".")
            vars(sys.modules[parent]).pop(child, None)
            vars(sys.modules[parent]).update({child: modules[LIBRARY]} if LIBRARY in modules else {})
        return taken


def import_file(file: Path) -> ModuleType:
    """Within a sandbox: import a file as its neighbours would, or under a name of its own if that one is taken."""
    top = outermost(file)
    source = top / "__init__.py" if top.is_dir() else top
    importlib.invalidate_caches()
    name = top.stem
    if not _leads_to(name, source):
        name = f"{name.replace('.', '_')}_{zlib.crc32(bytes(top)):08x}"
        spec = importlib.util.spec_from_file_location(name, source, loader=_FromSource(name, str(source)))
        if name not in sys.modules and spec is not None and spec.loader is not None:
            sys.modules[name] = importlib.util.module_from_spec(spec)
            spec.loader.exec_module(sys.modules[name])
    inner = [part for part in file.with_suffix("").parts[len(top.parts) :] if part != "__init__"]
    return importlib.import_module(".".join([name, *inner]))


def library_is_edited() -> bool:
    """Whether an imported file of the library may differ from what is on the disk now."""
    files = [vars(module).get("__file__") for name, module in list(sys.modules.items()) if in_library(name)]
    try:
        changes = [max(status.st_mtime, status.st_ctime) for status in map(os.stat, filter(None, files))]
    except OSError:
        return True
    now = time.time()
    return any(STARTED < change <= now for change in changes)


def _leads_to(name: str, source: Path) -> bool:
    if not name.isidentifier() or name == "__main__":
        return False
    spec = importlib.util.find_spec(name)
    return spec is not None and spec.origin is not None and Path(spec.origin).resolve() == source


def _authors_modules() -> list[str]:
    """A package with compiled parts is left out, since those cannot be imported twice."""
    modules = {name: getattr(module, "__dict__", {}) for name, module in list(sys.modules.items()) if "." not in name}
    tops = {name for name, namespace in modules.items() if namespace.get("__spec__") and is_authors(namespace)}
    tops -= {"__main__", "__mp_main__", "regretless"}
    names = [name for name in list(sys.modules) if name.partition(".")[0] in tops] if tops else []
    files = {name: getattr(sys.modules[name], "__dict__", {}).get("__file__") or "" for name in names}
    compiled = {name.partition(".")[0] for name in names if files[name].endswith(tuple(EXTENSION_SUFFIXES))}
    return [name for name in names if name.partition(".")[0] not in compiled]


class _FromSource(SourceFileLoader):
    """Cached bytecode is dated to the second, so it could hide a quick edit."""

    def get_code(self, fullname: str) -> CodeType:
        return _compiled(self.get_data(self.path), self.path)


@lru_cache(maxsize=1024)
def _compiled(source: bytes, file: str) -> CodeType:
    return compile(source, file, "exec", dont_inherit=True)
