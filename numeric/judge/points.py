"""Writes out a point that was judged, exactly, so that it can be read back as a witness."""

from __future__ import annotations

from typing import Any

import mpmath

from regretless.numeric.judge.balls import Balls, schedule
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact, Number, as_term
from regretless.numeric.judge.functions import (
    BadValue,
    Function,
    Index,
    Point,
    Table,
)
from regretless.numeric.judge.systems import TooLarge
from regretless.terms import Statement, Term
from regretless.terms.text import to_text

_LONGEST = 6_000  # characters, roughly, in one written value


class Listed(Table):
    """An array given as nested lists, whose lengths are checked against its sizes."""

    lengths: list[tuple[int, int]]  # (depth, length) of each list


def check_lengths(evaluator: Evaluator) -> None:
    for function in list(evaluator.values.values()):
        if isinstance(function, Function) and isinstance(function.source, Listed):
            for depth, length in function.source.lengths:
                if (size := function.sizes[depth]) is not None and size != length:
                    raise BadValue(f"{function.variable.name} has a list of {length} entries where its size is {size}")


def write_point(statement: Statement, point: Point) -> dict[str, Any]:
    """Each variable as a formula, nested lists of formulas, or for a process the entries that were read."""
    evaluator = Evaluator(Exact(), statement.variables, point)
    return {v.name: _write(evaluator.values[v.term]) for v in statement.variables if v.term in point}


def _write(value: Any) -> Any:
    if not isinstance(value, Function):
        return str(value) if type(value) is bool else formula_text(value)
    if not isinstance(value.source, Table):
        return to_text(value.source) if type(value.source) is Term else "(computed)"
    if None in value.sizes:
        return {", ".join(map(_index_text, index)): _write(entry) for index, entry in value.source.entries.items()}

    def nested(index: Index) -> Any:
        if len(index) == len(value.sizes):
            return _write(value[index])
        return [nested((*index, position)) for position in range(value.sizes[len(index)] or 0)]

    return nested(())


def _index_text(part: Any) -> str:
    return str(list(part)) if type(part) is tuple else str(part)


def formula_text(value: Number) -> str:
    formula = as_term(value)
    sizes: dict[Term, int] = {}
    for term in schedule([formula]):
        digits = (term.data.numerator * term.data.denominator).bit_length() * 3 // 10 if term.op == "num" else 0
        sizes[term] = 3 + digits + sum(sizes[arg] for arg in term.args)
    if sizes[formula] > _LONGEST:
        raise TooLarge("a value is too long to write out")
    try:
        return to_text(formula)
    except RecursionError:
        raise TooLarge("a value is too long to write out") from None


def sides_text(left: Number, right: Number) -> tuple[str, ...]:
    """Both sides of a comparison: exactly where that is short, and to enough digits to tell them apart."""
    balls, ctx = Balls(), mpmath.mp
    with ctx.workprec(2400):
        a, b = (
            ctx.ldexp(*balls.midpoint(side, 2400)) if type(side) is Term else ctx.mpf(side.numerator) / side.denominator
            for side in (left, right)
        )
        agreeing = int(-ctx.log10(abs(a - b) / max(abs(a), abs(b)))) if a != b else 0
        digits = 6 if agreeing > 600 else max(6, agreeing + 3)
        return tuple(_side_text(side, ctx.nstr(near, digits)) for side, near in ((left, a), (right, b)))


def _side_text(value: Number, decimal: str) -> str:
    try:
        text = formula_text(value)
    except TooLarge:
        return f"≈ {decimal}"
    if len(text) > 40:
        return f"≈ {decimal}"
    return text if type(value) is not Term and (len(text) < 8 or "/" not in text) else f"{text} ≈ {decimal}"


def __getattr__(name: str) -> Any:
    if name != "read_point":
        raise AttributeError(name)
    return __import__("regretless.numeric.construction.witnesses", fromlist=[name]).read_point
