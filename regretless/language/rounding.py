"""Finds arithmetic that Python rounds before the language sees it.

A float with many digits is refused when it meets a formula. But `1 + 1e-30` arrives as 1.0, and `x * (1 + 1e-30) <= x`
would be proved. So a theorem is traced as it is recorded, through its helpers and settings too, and the arithmetic on
plain numbers in each line that runs is done again, exactly.
"""

from __future__ import annotations

import ast
import inspect
import linecache
import math
import numbers
import operator
import sys
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache, lru_cache
from itertools import islice, takewhile
from types import FrameType
from typing import Any

import numpy as np

from regretless.errors import BadInput
from regretless.terms import SortError
from regretless.terms.expr import wrap

_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow, ast.USub: operator.neg,
}  # fmt: skip
_SYMPY_NAMES = {
    "pow": "Pow", "power": "Pow", "fabs": "Abs", "absolute": "Abs", "ceil": "ceiling",
    "maximum": "Max", "minimum": "Min",
}  # fmt: skip
_BUILTINS: dict[str, Callable[..., Any]] = {"abs": abs, "max": max, "min": min, "sum": lambda *terms: sum(terms)}
_RATIONAL = {*_OPERATIONS.values(), *_BUILTINS.values()}  # they are exact on fractions
_LARGEST_POWER = 10_000
_NOT_AUTHORS = {*sys.stdlib_module_names, "regretless", "numpy", "sympy", "mpmath"}
End = tuple[int | None, int | None]  # the line and the column at which a call ends


class _Rounded(Exception):
    """At this part of the source, with this value."""


class _Result(float):
    """Of arithmetic, with its exact value: 2 / 3 * 3 loses nothing in the end."""

    exact: Fraction


@contextmanager
def exact_arithmetic() -> Iterator[None]:
    """Raises BadInput if the code that ran inside rounded a number to one that would pass for exact."""
    faults: list[str] = []
    sources: dict[str, _Source] = {}
    returned: dict[FrameType, dict[End, Any]] = defaultdict(dict)

    def check(frame: FrameType) -> None:
        path = frame.f_code.co_filename
        if path not in sources:
            linecache.checkcache(path)
            sources[path] = _read("".join(linecache.getlines(path, frame.f_globals)))
        source = sources[path]
        try:
            for part in source.arithmetic.get(frame.f_lineno, ()):
                _Values(frame, returned.get(frame, {})).of(part)
            for part in source.definitions.get(frame.f_lineno, ()):
                _Values(frame, {}, is_global=True).of(part)
        except _Rounded as rounded:
            part, value = rounded.args
            faults.append(f"Python rounds {ast.unparse(part)} to {value}, on line {part.lineno} of {path}")

    def on_line(frame: FrameType, event: str, value: Any) -> Any:
        if event == "line":
            check(frame)
        elif event == "return" and _is_plain(value) and (caller := frame.f_back) and caller.f_trace is on_line:
            is_yielded = frame.f_code.co_flags & inspect.CO_GENERATOR  # and so is not the value of the call
            _, line, _, column = next(islice(caller.f_code.co_positions(), caller.f_lasti // 2, None))
            returned[caller][line, column] = None if is_yielded else value
            check(caller)
        return on_line

    earlier = sys.gettrace()
    sys.settrace(lambda frame, *_: on_line if _is_an_authors(frame.f_globals.get("__name__")) else None)
    try:
        yield
    finally:
        sys.settrace(earlier)
        if faults:
            raise BadInput(f"{faults[0]}: write exact numbers, such as Fraction(1, 10**30), and regretless's functions")


@cache
def _is_an_authors(module: str | None) -> bool:
    return module is None or module.startswith("regretless.theorems") or module.partition(".")[0] not in _NOT_AUTHORS


@dataclass
class _Source:
    """By line: its own arithmetic, and that which defines the constants and default values that it names."""

    arithmetic: dict[int, list[ast.expr]] = field(default_factory=lambda: defaultdict(list))
    definitions: dict[int, list[ast.expr]] = field(default_factory=lambda: defaultdict(list))


@lru_cache(maxsize=256)
def _read(text: str) -> _Source:
    source = _Source()
    try:
        tree = ast.parse(text)
    except SyntaxError:  # edited since it was run
        return source
    constants = dict(_constants(tree))

    def defining(part: ast.AST, seen: frozenset[str]) -> Iterator[ast.expr]:
        if (name := _name(part)) in constants and name not in seen:
            for inner in ast.walk(constants[name]):
                yield from [inner] if isinstance(inner, ast.BinOp | ast.Call) else defining(inner, seen | {name})

    for part in ast.walk(tree):
        if isinstance(part, ast.AugAssign):
            part = ast.copy_location(ast.BinOp(part.target, part.op, part.value), part)
        if isinstance(part, ast.BinOp | ast.Call):
            source.arithmetic[part.lineno].append(part)
        elif isinstance(part, ast.Name | ast.Attribute) and _name(part) in constants:
            source.definitions[part.lineno] += defining(part, frozenset())
    return source


def _constants(scope: ast.Module | ast.ClassDef) -> Iterator[tuple[str, ast.expr]]:
    """What is worked out when the file is imported."""
    for line in scope.body:
        match line:
            case ast.Assign([ast.Name(name)], value) | ast.AnnAssign(ast.Name(name), _, ast.expr() as value):
                yield name, value
            case ast.FunctionDef(name, arguments) if arguments.defaults or arguments.kw_defaults:
                yield name, ast.Tuple([*arguments.defaults, *filter(None, arguments.kw_defaults)])
            case ast.ClassDef():
                yield from _constants(line)


def _name(part: ast.AST) -> str:
    return part.id if isinstance(part, ast.Name) else part.attr if isinstance(part, ast.Attribute) else ""


@dataclass
class _Values:
    """Evaluates what needs none of the author's code to run again. Anything else is None."""

    frame: FrameType
    returned: Mapping[End, Any]  # by the helpers and properties that it has called
    is_global: bool = False

    def of(self, part: ast.AST) -> Any:
        match part:
            case ast.Constant(value):
                return value
            case ast.Name(name):
                value = self.frame.f_globals.get(name)
                return value if self.is_global else self.frame.f_locals.get(name, value)
            case ast.Call() | ast.Attribute() if (end := (part.end_lineno, part.end_col_offset)) in self.returned:
                return self.returned[end]
            case ast.Attribute(owner, name):
                holder = self.of(owner)
                return getattr(holder, "__dict__", {}).get(name, getattr(type(holder), name, None))
            case ast.Subscript(owner, index) if type(table := self.of(owner)) in (list, tuple, dict, np.ndarray):
                with suppress(LookupError):
                    return table[key] if isinstance(key := self.of(index), int | str) else None
            case ast.UnaryOp(op, operand) if type(op) in _OPERATIONS:
                return self._applied(part, _OPERATIONS[type(op)], operand)
            case ast.BinOp(left, op, right) if type(op) in _OPERATIONS:
                return self._applied(part, _OPERATIONS[type(op)], left, right)
            case ast.IfExp(_, first, second):  # the branch that is the likelier to be lost
                return min(
                    filter(_is_plain, map(self.of, (first, second))), key=lambda x: abs(x) or math.inf, default=None
                )
            case ast.Call(ast.Name(name), [ast.List(arguments) | ast.Tuple(arguments)] | arguments, []) if (
                name in _BUILTINS and self.of(part.func) is None
            ):
                return self._applied(part, _BUILTINS[name], *arguments)
            case ast.Call(function, arguments, []) if _works_in_floats(called := self.of(function)):
                return self._applied(part, called, *arguments)
        return None

    def _applied(self, part: ast.AST, function: Callable[..., Any], *arguments: ast.expr) -> Any:
        values = [*takewhile(_is_plain, map(self.of, arguments))]
        if len(values) < len(arguments) or (function is operator.pow and abs(values[1]) > _LARGEST_POWER):
            return None
        with suppress(ArithmeticError, ValueError, TypeError), np.errstate(all="ignore"):
            value = function(*values)
            if not (isinstance(value, float) and math.isfinite(value)):
                return value
            written, result = [*map(_as_written, values)], _Result(value)
            is_rational = function in _RATIONAL and (function is not operator.pow or written[1] % 1 == 0)
            result.exact = function(*written) if is_rational else _as_written(value)
            if _passes_for_exact(value) and not (
                result.exact == _as_written(value) and (is_rational or _takes_value(function, written, result.exact))
            ):
                raise _Rounded(part, value)
            return result
        return None


def _is_plain(value: Any) -> bool:
    return math.isfinite(value) if isinstance(value, float) else isinstance(value, numbers.Rational)


def _works_in_floats(function: Any) -> bool:
    return isinstance(function, np.ufunc) or (inspect.isbuiltin(function) and function.__self__ is math)


def _as_written(number: Any) -> Fraction:
    if isinstance(number, _Result):
        return number.exact
    return Fraction(str(float(number))) if isinstance(number, float) else Fraction(number)


def _passes_for_exact(value: float) -> bool:
    with suppress(SortError):
        return wrap(value) is not None
    return False


def _takes_value(function: Callable[..., Any], arguments: list[Fraction], value: Fraction) -> bool:
    """For a root, or a function of `math` or numpy. One that SymPy does not have is taken to round."""
    import sympy
    from sympy.codegen import cfunctions

    name = _SYMPY_NAMES.get(function.__name__, function.__name__)
    exact = getattr(sympy, name, None) or getattr(cfunctions, name, None)
    return exact is not None and bool(exact(*map(sympy.Rational, arguments)) == sympy.Rational(value))
