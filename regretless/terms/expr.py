"""Operators for writing terms. Nothing is simplified: `x / x` stays `x / x`, and a comparison is not a `bool`."""

from __future__ import annotations

import inspect
import itertools
import math
from collections.abc import Callable
from fractions import Fraction
from typing import NoReturn, TypeAlias

from regretless.terms.binding import apply, lam
from regretless.terms.sorts import HISTORY, INT, REAL, Sort, SortError
from regretless.terms.term import FALSE, TRUE, ZERO, Term, make, node, num, var

Value: TypeAlias = "Expr | Term | int | float | Fraction"

_SHORT_DECIMAL = 10  # significant digits
_COMPARISONS = ("le", "lt", "ge", "gt", "eq", "ne")
_CONNECTIVES = ("and", "or", "not", "implies")
_placeholders = itertools.count()


def _operator(op: str, reflected: bool = False) -> Callable[[Expr, Value], Expr]:
    return lambda self, other: entrywise(op, other, self) if reflected else entrywise(op, self, other)


class Expr:
    """A number, a formula, a function, or an array with these `sizes`.

    Arithmetic on arrays is entrywise, and a comparison of arrays holds when it holds in every entry.
    On formulas `&`, `|`, `~` and `>>` are and, or, not and implies.
    """

    __slots__ = ("term", "sizes")

    def __init__(self, term: Term, sizes: tuple[Term, ...] = ()) -> None:
        self.term, self.sizes = term, sizes

    @property
    def shape(self) -> tuple[Expr, ...]:
        return tuple(map(Expr, self.sizes))

    __add__, __radd__ = _operator("add"), _operator("add", True)
    __sub__, __rsub__ = _operator("sub"), _operator("sub", True)
    __mul__, __rmul__ = _operator("mul"), _operator("mul", True)
    __truediv__, __rtruediv__ = _operator("div"), _operator("div", True)
    __pow__, __rpow__ = _operator("pow"), _operator("pow", True)
    __le__, __lt__, __ge__, __gt__ = _operator("le"), _operator("lt"), _operator("ge"), _operator("gt")
    __and__, __or__, __rshift__ = _operator("and"), _operator("or"), _operator("implies")

    def __eq__(self, other: Value) -> Expr:  # type: ignore[override]
        return entrywise("eq", self, other)

    def __ne__(self, other: Value) -> Expr:  # type: ignore[override]
        return entrywise("ne", self, other)

    def __neg__(self) -> Expr:
        return entrywise("neg", self)

    def __abs__(self) -> Expr:
        return entrywise("abs", self)

    def __invert__(self) -> Expr:
        return entrywise("not", self)

    def __getitem__(self, index: Value | tuple[Value, ...]) -> Expr:
        indices = index if isinstance(index, tuple) else (index,)
        if len(indices) > len(self.sizes):
            raise SortError(f"{self} takes {len(self.sizes)} indices, not {len(indices)}")
        return Expr(apply(self.term, *[wrap(i).term for i in indices]), self.sizes[len(indices) :])

    def __call__(self, *arguments: Value) -> Expr:
        """A function's value. It sees only the entries of a vector that are in range; `sizes` are its value's."""
        values = map(wrap, arguments)
        terms = [node("vec", *value.sizes, value.term) if value.sizes else value.term for value in values]
        return Expr(apply(self.term, *terms), self.sizes)

    def __bool__(self) -> NoReturn:
        raise SortError(
            f"`{self}` is a formula, not True or False: write & | ~ for and, or, not; "
            "between(a, x, b) for a <= x <= b; and where(c, a, b) for a conditional"
        )

    def __iter__(self) -> NoReturn:
        raise SortError(f"`{self}` has no fixed length to loop over: use total(n, lambda i: ...) or every(...)")

    def __repr__(self) -> str:
        return repr(self.term)


class AboutArrays(Expr):
    """A formula in which arrays are compared. As the condition of `where`, it could be taken entry by entry."""

    __slots__ = ()


def wrap(value: Value) -> Expr:
    if isinstance(value, Expr):
        return value
    if isinstance(value, Term):
        return Expr(value)
    if isinstance(value, bool):
        return Expr(TRUE if value else FALSE)
    if isinstance(value, float):
        if not math.isfinite(value) or float(f"{value:.{_SHORT_DECIMAL}g}") != value:
            raise SortError(f"{value!r} is a rounded float: write an exact number, such as Fraction(1, 3) or x / 3")
        return Expr(num(Fraction(repr(float(value)))))
    if isinstance(value, int | Fraction):
        return Expr(num(value))
    raise SortError(f"{value!r} is not a number or a formula")


def entrywise(op: str, *values: Value) -> Expr:
    """Apply an operator to scalars, or entry by entry to arrays of one shape and scalars."""
    operands = [wrap(value) for value in values]
    shapes = list(dict.fromkeys(operand.sizes for operand in operands if operand.sizes))
    if not shapes:
        is_about_arrays = op in _CONNECTIVES and any(isinstance(operand, AboutArrays) for operand in operands)
        return (AboutArrays if is_about_arrays else Expr)(node(op, *[operand.term for operand in operands]))
    if len(shapes) > 1:
        raise SortError(f"arrays of different shapes, {list(shapes[0])} and {list(shapes[1])}, cannot be combined")

    def entry(i: Expr) -> Expr:
        return entrywise(op, *[operand[i] if operand.sizes else operand for operand in operands])

    size = shapes[0][0]
    body = function(entry, INT, name=index_name(size))
    return AboutArrays(node("all", ZERO, size, body.term)) if op in _COMPARISONS else Expr(body.term, shapes[0])


def index_name(size: Term) -> str:
    """Rounds print as t, and everything else as i."""
    return "t" if any(variable.data[0] == "T" for variable in size.free) else "i"


def function(body: Callable[[Expr], Value], sort: Sort = REAL, name: str | None = None) -> Expr:
    """The term for a Python function of one argument, with the sizes of its value."""
    placeholder = var(f"#{next(_placeholders)}", sort)
    value = wrap(body(Expr(placeholder)))
    name = name or ("s" if isinstance(body, Expr) else next(iter(inspect.signature(body).parameters)))
    return Expr(lam(placeholder, value.term, name), value.sizes)


def notation(template: str, meaning: Value, *shown: Value) -> Expr:
    """`meaning`, printed as the template: notation("⟨{0}, {1}⟩", total(x * y), x, y)."""
    value = wrap(meaning)

    def closed(part: Term) -> Term:
        """P(X >= a) is not random, though its event is: what is shown binds the sample path too."""
        paths = [variable for variable in part.free - value.term.free if variable.sort == HISTORY]
        return lam(paths[0], part) if paths else part

    return Expr(make("notation", (value.term, *[closed(wrap(part).term) for part in shown]), template), value.sizes)
