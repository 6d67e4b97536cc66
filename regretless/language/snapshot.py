"""What a theorem's function would have read at the moment when it was written.

A theorem's body runs only when its statement is wanted, so that importing a file is cheap and one bad body costs one
result. By then a loop has moved on, a global is rebound, or a list has grown. So `@theorem` notes the contents of
every container that the function can reach: its globals and closure, and through them lists, objects, classes, other
functions and the author's modules. While the body runs those contents are put back, in place.

Some state cannot be put back, such as an iterator's or a NumPy array's. Then the snapshot is not `complete`, and the
body has to run at once.
"""

from __future__ import annotations

import builtins
import inspect
import operator
import re
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from types import CellType, CodeType, FunctionType, GenericAlias, MappingProxyType, MethodType, ModuleType
from typing import Any, get_args

from regretless.language.authorship import is_authors

_CONSTANTS = (int, float, str, bytes, type(None), range)
_STATE_OF_MODULES = ("random", "environ", "getenv")


class Snapshot:
    def __init__(self, function: Callable[..., object]) -> None:
        self.complete = True
        self._saved: dict[int, tuple[Any, Any]] = {}  # by identity: a container, and a copy of its contents
        self._namespaces: set[int] = set()  # those of them that hold globals
        self._home = getattr(inspect.unwrap(function), "__globals__", None)
        seen: dict[object, object] = {}
        waiting: list[tuple[object, frozenset[str]]] = [(function, frozenset())]
        while waiting:
            value, names = waiting.pop()
            key = (id(value), names) if isinstance(value, ModuleType) else id(value)
            if not isinstance(value, _CONSTANTS) and key not in seen:
                seen[key] = value
                if isinstance(value, FunctionType) and self._is_authors(value.__globals__):
                    names = _names(value)
                waiting += [(part, names) for part in self._open(value, names)]

    @contextmanager
    def restored(self) -> Iterator[None]:
        """Everything as it was. A global that was first bound later stays, so a body may use a helper below it."""
        present = [(container, _contents(container)) for container, _ in self._saved.values()]
        try:
            for (container, then), (_, now) in zip(self._saved.values(), present, strict=True):
                later = now.keys() - then.keys() - vars(builtins).keys() if id(container) in self._namespaces else ()
                _fill(container, then | {name: now[name] for name in later} if later else then)
            yield
        finally:
            for container, now in present:
                _fill(container, now)

    def _open(self, value: Any, names: frozenset[str]) -> Iterable[object]:
        """Save a value's own contents, and give what it leads to. `names` are those in the code that reached it."""
        match value:
            case FunctionType() if self._is_authors(value.__globals__):
                parts = [
                    *(value.__closure__ or ()),
                    value.__defaults__,
                    value.__kwdefaults__,
                    *value.__annotations__.values(),
                ]
                return [*parts, vars(value), *self._globals(value.__globals__, names)]
            case FunctionType():  # another's, which may wrap one of the author's
                return (getattr(value, "__wrapped__", None),)
            case ModuleType() if is_authors(vars(value)):
                return self._globals(vars(value), names)
            case ModuleType():
                self.complete &= names.isdisjoint(_STATE_OF_MODULES)
                return ()
            case type():
                return [*self._save(value).values(), *value.__bases__] if self._is_authors_class(value) else ()
            case MethodType():
                return value.__func__, value.__self__
            case partial():
                return value.func, value.args, value.keywords
            case property():
                return (value.fget,)
            case cached_property():
                return (value.func,)
            case MappingProxyType() | GenericAlias():
                return ()
            case dict():
                return [*self._save(value).values(), *self._attributes(value)]
            case list() | set() | CellType():
                return [*self._save(value), *self._attributes(value)]
            case tuple() | frozenset():
                return [*value, *self._attributes(value)]
        kind = type(value)
        if self._is_authors_class(kind):
            self.complete &= hasattr(value, "__dict__") and not getattr(kind, "__slots__", ())
            return self._attributes(value)
        if kind.__module__.startswith("regretless."):
            return ()
        is_stateful = kind.__hash__ is None or isinstance(value, Iterator) or "random" in kind.__module__
        self.complete &= not is_stateful
        return [*get_args(value), *(getattr(value, link, None) for link in ("__wrapped__", "__self__"))]

    def _attributes(self, value: object) -> list[object]:
        return [type(value), getattr(value, "__dict__", None)] if self._is_authors_class(type(value)) else []

    def _is_authors_class(self, kind: type) -> bool:
        module = sys.modules.get(kind.__module__)
        return module is None or self._is_authors(vars(module))

    def _is_authors(self, namespace: dict[str, Any]) -> bool:
        return namespace is self._home or is_authors(namespace)

    def _globals(self, namespace: dict[str, Any], names: frozenset[str]) -> list[object]:
        self._namespaces.add(id(namespace))
        self._save(namespace)
        return [namespace[name] for name in names if name in namespace and not name.startswith("__")]

    def _save(self, container: Any) -> Any:
        if id(container) not in self._saved:
            self._saved[id(container)] = (container, _contents(container))
        return self._saved[id(container)][1]


def _names(function: FunctionType) -> frozenset[str]:
    """Every word that its code could look up, as a global or an attribute. Annotations may be strings."""
    texts = [annotation for annotation in function.__annotations__.values() if isinstance(annotation, str)]
    return frozenset([*_words(function.__code__), *re.findall(r"\w+", " ".join(texts))])


def _words(code: CodeType) -> Iterator[str]:
    yield from code.co_names
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _words(constant)
        elif isinstance(constant, str):  # as for getattr
            yield constant


def _contents(container: Any) -> Any:
    """A dict for what has named parts, and otherwise a list."""
    if isinstance(container, CellType):
        with suppress(ValueError):
            return [container.cell_contents]
        return []
    if isinstance(container, type):
        return {name: value for name, value in vars(container).items() if name != "__annotations__"}
    return dict(container) if isinstance(container, dict) else list(container)


def _fill(container: Any, contents: Any) -> None:
    now = _contents(container)
    if _is_same(now, contents):
        return
    if isinstance(contents, dict):
        is_class = isinstance(container, type)
        put, remove = (setattr, delattr) if is_class else (operator.setitem, operator.delitem)
        for name in now.keys() - contents.keys():
            remove(container, name)
        for name, value in contents.items():
            if name not in now or now[name] is not value:
                put(container, name, value)
        if not is_class and list(container) != list(contents):  # a key that came back is now last
            for name in contents:
                container[name] = container.pop(name)
    elif isinstance(container, CellType):
        if contents:  # a variable that was first bound later stays, as a global does
            container.cell_contents = contents[0]
    else:
        container.clear()
        (container.update if isinstance(container, set) else container.extend)(contents)


def _is_same(first: Any, second: Any) -> bool:
    """By identity, since == on terms makes a formula."""
    if isinstance(first, dict):
        return _is_same([*first, *first.values()], [*second, *second.values()])
    return len(first) == len(second) and all(map(operator.is_, first, second))
