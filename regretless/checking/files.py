"""Which files hold results. They are judged by their text, since a folder may hold scripts that must not be run.

A Python file holds theorems if importing it may make one: its top level uses `theorem` or `erratum`, or a function
that leads to them, its own or a neighbour's. pytest asks this of every file in every project, so this module imports
nothing of ours, and parses only files that lead to regretless.
"""

from __future__ import annotations

import ast
import os
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

_DECORATORS = frozenset({"theorem", "erratum"})
_IMPORT = re.compile(r"^[ \t]*(?:from[ \t]+(\.*)([\w.]*)[ \t]+)?import[ \t]+(\([^)]*\)|.*)", re.MULTILINE)
_Function = ast.FunctionDef | ast.AsyncFunctionDef


class Scanner:
    """Reads each file once, so it is for one look at a folder."""

    def __init__(self) -> None:
        self._makers: dict[Path, set[str]] = {}
        self._holders: set[Path] = set()

    def holds_theorems(self, path: Path) -> bool:
        self._makers_in(path.absolute())
        return path.absolute() in self._holders

    def _makers_in(self, path: Path) -> set[str]:
        """The names in a file that make a theorem when they are called."""
        if path in self._makers:
            return self._makers[path]
        makers = self._makers[path] = set()
        source = _bytes(path)
        offered = set(_DECORATORS if b"regretless" in source else ())
        offered.update(*map(self._makers_in, _neighbours(path, source)))
        if not offered:
            return makers
        try:
            tree = ast.parse(source)
        except (SyntaxError, ValueError, RecursionError):  # the loader will report it, if it is meant to hold any
            if re.search(rb"^\s*@(\w+\.)*(theorem|erratum)\b", source, re.MULTILINE):
                self._holders.add(path)
            return makers
        for imported in (node for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)):
            for alias in imported.names:
                if alias.name == "*":
                    makers |= offered
                elif alias.name in offered:
                    makers.add(alias.asname or alias.name)
        definitions = [(name, _uses(ast.walk(node))) for node in _top_level(tree) for name in _defined(node)]
        while more := {name for name, uses in definitions if _mentions(uses, makers, offered)} - makers:
            makers |= more
        if _mentions(_uses(_top_level(tree)), makers, offered):
            self._holders.add(path)
        return makers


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


def _neighbours(path: Path, source: bytes) -> Iterator[Path]:
    """The files that it imports from its own folder or package."""
    root = outermost(path).parent
    for dots, module, names in _IMPORT.findall(source.decode(errors="replace")):
        base = path.parents[min(len(dots), len(path.parents)) - 1] if dots else root
        for name in ["", *re.findall(r"[\w.]+", names)]:
            target = os.path.join(base, *filter(None, f"{module}.{name}".split(".")))
            yield from map(Path, filter(os.path.isfile, (f"{target}.py", os.path.join(target, "__init__.py"))))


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


def _uses(nodes: Iterable[ast.AST]) -> tuple[set[str], set[str]]:
    """The names that are read, and the attributes that are called."""
    names, attributes = set(), set()
    for node in nodes:
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Load):
            names.add(node.id)
        elif isinstance(node, ast.Call) and isinstance(node.func, ast.Attribute):
            attributes.add(node.func.attr)
    return names, attributes


def _mentions(uses: tuple[set[str], set[str]], makers: set[str], offered: set[str]) -> bool:
    names, attributes = uses
    return bool(names & makers or attributes & offered)


def _bytes(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError:
        return b""
