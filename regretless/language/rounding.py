"""Finds arithmetic that Python rounds before the language sees it.

A float with many digits is refused when it meets a formula. But `1 + 1e-30` arrives as 1.0, and `x * (1 + 1e-30) <= x`
would be proved. So the arithmetic on plain numbers in a theorem's source is done again, exactly.
"""

from __future__ import annotations

import ast
import inspect
import operator
import textwrap
from collections.abc import Callable, Iterator
from contextlib import suppress
from fractions import Fraction
from types import CodeType, FunctionType
from typing import Any

from regretless.errors import BadInput
from regretless.terms import SortError
from regretless.terms.expr import wrap

_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add, ast.Sub: operator.sub, ast.Mult: operator.mul, ast.Div: operator.truediv,
    ast.Pow: operator.pow, ast.USub: operator.neg,
}  # fmt: skip
_LARGEST_POWER = 10_000
Number = tuple[float, Fraction]  # as Python has it, and as it is written


def require_exact(function: FunctionType) -> None:
    """Raises BadInput at arithmetic whose rounded value would pass for an exact one."""
    values = {name: function.__globals__.get(name) for code in _codes(function.__code__) for name in code.co_names}
    for outer, cell in zip(function.__code__.co_freevars, function.__closure__ or (), strict=True):
        with suppress(ValueError):  # not assigned yet
            values[outer] = cell.cell_contents
    with suppress(OSError, SyntaxError):  # a function that was typed at a prompt has no source
        lines, first = inspect.getsourcelines(function)
        names = {name: _as_number(value) for name, value in values.items()}
        (definition,) = ast.parse(textwrap.dedent("".join(lines))).body
        for part in (part for line in getattr(definition, "body", ()) for part in ast.walk(line)):
            if isinstance(part, ast.Assign) and isinstance(name := part.targets[0], ast.Name):
                names[name.id] = _value(part.value, names)
            if isinstance(part, ast.BinOp) and (number := _value(part, names)) and _is_disguised(*number):
                raise BadInput(
                    f"Python rounds {ast.unparse(part)} to {number[0]}, on line {first + part.lineno - 1}: write exact"
                    " numbers, such as Fraction(1, 10**30)"
                )


def _codes(code: CodeType) -> Iterator[CodeType]:
    yield code
    yield from (inner for constant in code.co_consts if isinstance(constant, CodeType) for inner in _codes(constant))


def _as_number(value: Any) -> Number | None:
    with suppress(ValueError):  # inf
        return (value, Fraction(str(value))) if type(value) in (int, float) else None
    return None


def _value(part: ast.AST, names: dict[str, Number | None]) -> Number | None:
    """None unless it is arithmetic on plain numbers, with a rational value."""
    match part:
        case ast.Constant(value):
            return _as_number(value)
        case ast.Name(name):
            return names.get(name)
        case ast.UnaryOp(op, operand):
            operands = [_value(operand, names)]
        case ast.BinOp(left, op, right):
            operands = [_value(left, names), _value(right, names)]
        case _:
            return None
    numbers = list(filter(None, operands))
    if numbers != operands or type(op) not in _OPERATIONS:
        return None
    if isinstance(op, ast.Pow) and (numbers[1][1].denominator != 1 or abs(numbers[1][1]) > _LARGEST_POWER):
        return None
    with suppress(ArithmeticError):
        rounded, exact = (_OPERATIONS[type(op)](*arguments) for arguments in zip(*numbers, strict=True))
        return rounded, exact
    return None


def _is_disguised(rounded: float, exact: Fraction) -> bool:
    with suppress(SortError):
        return wrap(rounded).term is not wrap(exact).term
    return False
