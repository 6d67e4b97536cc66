"""Sorts: truth values, integers, reals and functions. Every integer is a real."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias


class SortError(TypeError):
    """A term was put where its sort does not fit."""


class Fn(NamedTuple):
    argument: Sort
    result: Sort

    def __str__(self) -> str:
        return f"({self.argument} -> {self.result})"


Sort: TypeAlias = "str | Fn"

BOOL, INT, REAL = "bool", "int", "real"
VECTOR = Fn(INT, REAL)
HISTORY = Fn(INT, INT)  # the outcomes of the draws, round by round
CURVE = Fn(REAL, REAL)
LAW = Fn(INT, Fn(HISTORY, VECTOR))  # round, history so far, outcome -> probability


def function_sort(*sorts: Sort) -> Sort:
    """The curried sort with these arguments and, last, this result."""
    return sorts[0] if len(sorts) == 1 else Fn(sorts[0], function_sort(*sorts[1:]))


def fits(actual: Sort, expected: Sort) -> bool:
    if actual == expected:
        return True
    if isinstance(actual, Fn) and isinstance(expected, Fn):
        return actual.argument == expected.argument and fits(actual.result, expected.result)
    return actual == INT and expected == REAL
