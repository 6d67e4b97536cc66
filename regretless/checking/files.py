"""Which files hold results. They are judged by their text, since a folder may hold scripts that must not be run.

A Python file holds theorems if importing it may make one: its top level uses `theorem` or `erratum`, or a function
that leads to them, its own or a neighbour's. pytest asks this of every file in any project, so this module imports
nothing of ours, and parses only files that lead to regretless.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache, cached_property, partial
from pathlib import Path

_DECORATORS = frozenset({"theorem", "erratum"})
_MOST_IMPORTS = 4  # between a file and the one that names regretless
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|.*)", re.MULTILINE)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Scanner:
    """Tells which files make theorems. It reads each file once, so make a new one after an edit."""

    def __init__(self) -> None:
        self._neighbours = cache(partial(_neighbours, cache(_listing)))
        self._outline = cache(_Outline)
        self._offered = cache(self._offered_to)

    def holds_theorems(self, path: Path) -> bool:
        file = os.path.abspath(path)
        offered = self._offered(file, _MOST_IMPORTS)
        return bool(offered) and self._outline(file).makes_theorems(offered)

    def _offered_to(self, file: str, depth: int) -> frozenset[str]:
        """The makers that a file could import: names of functions that make a theorem when they are called."""
        offered = set(_DECORATORS if self._outline(file).imports_the_language else ())
        for other in self._neighbours(file) if depth else ():
            if theirs := self._offered(other, depth - 1):
                offered |= self._outline(other).makers(theirs)
        return frozenset(offered)


class _Outline:
    """What one file imports, defines and uses."""

    def __init__(self, file: str) -> None:
        self._source = _bytes(Path(file))
        self.imports_the_language = b"regretless" in self._source and b"language" in self._source

    def makes_theorems(self, offered: frozenset[str]) -> bool:
        if self._tree is None:  # the loader will report the error, if the file is meant to hold any
            return re.search(rb"^\s*@(\w+\.)*(theorem|erratum)\b", self._source, re.MULTILINE) is not None
        return not _uses(self._top).isdisjoint(self._spellings(offered))

    def makers(self, offered: frozenset[str]) -> set[str]:
        """Those that it imports or defines, and so offers in turn."""
        return {name for name in self._spellings(offered) if "." not in name}

    def _spellings(self, offered: frozenset[str]) -> set[str]:
        found: set[str] = set()
        for alias in (alias for node in self._imports for alias in node.names):
            local = alias.asname or alias.name.partition(".")[0]
            found |= (
                offered if local == "*" else {local} if alias.name in offered else {f"{local}.{m}" for m in offered}
            )
        while more := {name for name, uses in self._definitions if not uses.isdisjoint(found)} - found:
            found |= more
        return found

    @cached_property
    def _tree(self) -> ast.Module | None:
        try:
            return ast.parse(self._source)
        except (SyntaxError, ValueError, RecursionError):
            return None

    @cached_property
    def _top(self) -> list[ast.AST]:
        return list(_top_level(self._tree)) if self._tree else []

    @cached_property
    def _definitions(self) -> list[tuple[str, set[str]]]:
        return [(name, _uses(ast.walk(node))) for node in self._top for name in _defined(node)]

    @cached_property
    def _imports(self) -> list[ast.Import | ast.ImportFrom]:
        inner = [line for node in self._top if isinstance(node, _Function) for line in node.body]
        return [node for node in (*self._top, *inner) if isinstance(node, ast.Import | ast.ImportFrom)]


def holds_claims(path: Path) -> bool:
    return path.name.endswith(".claims.toml") or re.search(rb"\[\[\s*claims?\s*\]\]", _bytes(path)) is not None


def result_files(folder: Path, *, every_module: bool = False) -> Iterator[Path]:
    """The claims files and theorem files under a folder, in a fixed order."""
    scanner = Scanner()
    for path in source_files(folder):
        if holds_claims(path) if path.suffix == ".toml" else every_module or scanner.holds_theorems(path):
            yield path


def source_files(folder: Path) -> Iterator[Path]:
    """The Python and TOML files under a folder, but for hidden ones and virtual environments."""
    for parent, folders, names in os.walk(folder):
        hidden = [name for name in folders if name[0] == "." or Path(parent, name, "pyvenv.cfg").exists()]
        folders[:] = sorted(set(folders) - {*hidden, "__pycache__", "node_modules", "site-packages"})
        yield from (Path(parent, name) for name in sorted(names) if name[0] != "." and name.endswith((".py", ".toml")))


def outermost(file: Path) -> Path:
    """The outermost package that a file is in, or the file if it stands alone."""
    top = file
    while (top.parent / "__init__.py").is_file() and top.parent != top:
        top = top.parent
    return top


def _neighbours(listing: Callable[[str], set[str]], file: str) -> set[str]:
    """The files that it imports from its own folder or package, or from the working folder."""
    path, found = Path(file), set()
    roots = {str(outermost(path).parent), os.getcwd()}
    for dots, module, names in _IMPORT.findall(_bytes(path).decode(errors="replace")):
        for base in [str(path.parents[min(len(dots), len(path.parents)) - 1])] if dots else roots:
            for name in [] if module.startswith("regretless") else ["", *re.findall(r"[\w.]+", names)]:
                folder, _, last = os.sep.join([base, *filter(None, f"{module}.{name}".split("."))]).rpartition(os.sep)
                if f"{last}.py" in listing(folder):
                    found.add(os.path.join(folder, f"{last}.py"))
                elif last in listing(folder):
                    found.add(os.path.join(folder, last, "__init__.py"))
    return found


def _listing(folder: str) -> set[str]:
    try:
        return set(os.listdir(folder))
    except (OSError, ValueError):
        return set()


def _top_level(node: ast.AST) -> Iterator[ast.AST]:
    """What runs on import: not the bodies of functions, nor what is under `if __name__ == "__main__"`."""
    yield node
    is_main = isinstance(node, ast.If) and {"__name__", "==", "'__main__'"} == set(ast.unparse(node.test).split())
    if isinstance(node, _Function):
        children: Iterable[ast.AST] = node.decorator_list
    else:
        children = node.orelse if is_main else ast.iter_child_nodes(node)  # type: ignore[attr-defined]
    for child in children:
        yield from _top_level(child)


def _defined(node: ast.AST) -> list[str]:
    """The names of what may be a maker. A theorem itself is none, nor is what a call returns, `partial` aside."""
    if isinstance(node, _Function | ast.ClassDef):
        marks = [ast.unparse(mark).partition("(")[0].rpartition(".")[2] for mark in node.decorator_list]
        return [] if _DECORATORS.intersection(marks) else [node.name]
    if isinstance(node, ast.Assign):
        is_alias = not isinstance(node.value, ast.Call) or "partial" in ast.dump(node.value.func)
        return [target.id for target in node.targets if is_alias and isinstance(target, ast.Name)]
    return []


def _uses(nodes: Iterable[ast.AST]) -> set[str]:
    """The names that are read and not bound here. A call of `a.b.c` is given as `a.c`."""
    read, bound = set[str](), set[str]()
    for node in nodes:
        if isinstance(node, ast.Name):
            (read if isinstance(node.ctx, ast.Load) else bound).add(node.id)
        elif isinstance(node, ast.arg):
            bound.add(node.arg)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            owner = node.func.value
            while isinstance(owner, ast.Attribute):
                owner = owner.value
            read.add(f"{getattr(owner, 'id', '')}.{node.func.attr}")
    return read - bound


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
