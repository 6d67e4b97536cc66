"""The record of an operator, and the table of them all. Trusted.

Sorts, definedness and lowering each read their own part of a record, and have no default case: a term whose operator
has no record cannot be made. The records themselves are in `operators`.
"""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from fractions import Fraction
from typing import TYPE_CHECKING

from regretless.terms.sorts import INT, REAL, VECTOR, Sort, fits

if TYPE_CHECKING:
    from regretless.terms.definedness import Definedness
    from regretless.terms.term import Term

LEAVES = frozenset({"num", "var", "bound", "true", "false"})  # they have no arguments, and so need no record
JOIN = "join"  # as a result: an integer when every operand is one


@dataclass(frozen=True)
class Primitive:
    """The meaning of an operator for which the kernel has axioms."""


@dataclass(frozen=True)
class Described:
    """The meaning "a value with this property, if there is one", as for an inverse or a gradient. It needs no axiom.

    `has(*arguments, value)` is the property. A value that is an array is written entry by entry: the operator's last
    `indices` arguments are the entry's, and `has` takes the others and the whole array.
    """

    has: Callable[..., Term]
    indices: int = 0


@dataclass(frozen=True)
class ExactValue:
    """How the judge evaluates a real function of one real."""

    domain: Callable[[Term], Term]
    ball: str  # the method of an Arb ball
    rational: Callable[[Fraction], Fraction | int | None]  # its value, where that is known to be rational


@dataclass(frozen=True)
class Operator:
    name: str
    signature: Callable[..., Sort | None]  # from the sorts of the arguments to the result's, if they fit
    defined: Callable[[Definedness, Term], Term]  # the formula that says that a use of it has a value
    means: Callable[..., Term] | Primitive | Described  # a function gives it in other operators, from its arguments
    value: ExactValue | None = None  # if it is a real function that the number systems know only by its record


OPERATORS: dict[str, Operator] = {}


def register(*operators: Operator) -> None:
    for operator in operators:
        if OPERATORS.setdefault(operator.name, operator) is not operator:
            raise ValueError(f"there are two operators called {operator.name}")


def takes(*expected: Sort, gives: Sort) -> Callable[..., Sort | None]:
    """The signature of an operator with fixed sorts."""

    def signature(*sorts: Sort) -> Sort | None:
        if len(sorts) != len(expected) or not all(map(fits, sorts, expected)):
            return None
        return gives if gives != JOIN else REAL if REAL in sorts or VECTOR in sorts else INT

    return signature
