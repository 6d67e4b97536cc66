"""What every number system offers the evaluator: one method for each operator of the language.

`Exact` and `Enclosed` are the trusted systems. An operation raises `Undefined` where the mathematics has no value, and
`Undecided` where the system cannot tell. The two are never confused: only the first can become a verdict.
"""

from __future__ import annotations

from collections.abc import Callable
from fractions import Fraction
from functools import cached_property, partial
from typing import Any

from regretless.terms import OPERATORS
from regretless.terms.logic import COMPARISONS

ARITHMETIC = (
    "add", "sub", "mul", "div", "neg", "inv", "pow", "abs", "max", "min", "floor", "ceil", "int",
    "exp", "log", "sqrt", "xlogy", "pi", "e",
)  # fmt: skip
MAX_BITS = 20_000  # of an exact number


class Undefined(ArithmeticError):
    """The term has no value at this point."""


class Undecided(ArithmeticError):
    """This number system cannot tell."""


class TooLarge(Undecided):
    """The evaluation is past a limit on work or on the size of a number."""


class _Operators(dict[str, Callable[..., Any]]):
    """A system's operators by name. Most systems serve one point, so each is looked up only when it is first used."""

    def __init__(self, numbers: Numbers) -> None:
        self._numbers = numbers

    def __missing__(self, op: str) -> Callable[..., Any]:
        if op in ARITHMETIC or op in COMPARISONS:
            return self.setdefault(op, getattr(self._numbers, op))
        if OPERATORS[op].value is None:
            raise KeyError(op)
        return self.setdefault(op, partial(self._numbers.function, op))


class Numbers:
    """The operators that follow from `sign` and the four rules. Integers are Python's in every scalar system."""

    hints: Any = None  # the `Hints` class that offers values for quantifiers, if any does
    blocks: Any = None  # the `Blocks` that long ranges are taken in, if they are
    takes_floats = False  # whether a float is a value, and not a slip that would cost digits
    total = False  # whether undefined terms have some value, as in the kernel's logic

    @cached_property
    def operators(self) -> dict[str, Callable[..., Any]]:
        return _Operators(self)

    def function(self, op: str, a: Any) -> Any:
        """A real function that is known by its record, at a point of its domain."""
        raise NotImplementedError

    def analytic(self, op: str, *operands: Any) -> Any:
        """An integral or the like, of Python functions. Exact numbers have their own way."""
        raise Undecided(f"this number system has no {op}")

    def convert(self, value: Any) -> Any:
        """A given number as one of this system's."""
        raise NotImplementedError

    def real(self, value: Any) -> Any:
        """The same number, but not as an int."""
        return Fraction(value) if type(value) is int else value

    def sign(self, a: Any, b: Any = 0) -> int:
        """The sign of a - b."""
        raise NotImplementedError

    def undefined(self, reason: str) -> Any:
        raise Undefined(reason)

    def le(self, a: Any, b: Any) -> Any:
        return self.sign(a, b) <= 0

    def lt(self, a: Any, b: Any) -> Any:
        return self.sign(a, b) < 0

    def ge(self, a: Any, b: Any) -> Any:
        return self.sign(a, b) >= 0

    def gt(self, a: Any, b: Any) -> Any:
        return self.sign(a, b) > 0

    def eq(self, a: Any, b: Any) -> Any:
        return self.sign(a, b) == 0

    def ne(self, a: Any, b: Any) -> Any:
        return self.sign(a, b) != 0
