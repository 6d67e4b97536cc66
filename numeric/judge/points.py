"""Exact points as people write them: reading a witness, and writing out a counterexample."""

from __future__ import annotations

import inspect
import json
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

import mpmath

from regretless.numeric.construction.grounding import Point, dimension
from regretless.numeric.construction.polynomials import close, parameters
from regretless.numeric.judge.balls import Balls, schedule
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact, Number, Settle, as_term
from regretless.numeric.judge.functions import BadValue, Function, Index, Table, arguments_of, canonical, is_discrete
from regretless.numeric.judge.systems import TooLarge, Undecided, Undefined
from regretless.terms import BOOL, INT, VECTOR, Fn, Statement, Term, Variable, fits
from regretless.terms.expr import Expr, Value, wrap
from regretless.terms.parse import ParseError, parse_number
from regretless.terms.text import to_text

_LONGEST = 6_000  # characters, roughly, in one written value


class Listed(Table):
    """An array given as nested lists, whose lengths are checked against its sizes."""

    lengths: list[tuple[int, int]]  # (depth, length) of each list


def read_point(statement: Statement, written: Mapping[str, Any], settle: Settle | None = None) -> Point:
    """The exact values of the variables that are named."""
    variables = {variable.name: variable for variable in statement.variables}
    evaluator = Evaluator(Exact(settle))
    point: Point = {}
    for name, value in written.items():
        if name not in variables:
            raise BadValue(f"{name} is not a variable of the statement")
        if inspect.isfunction(value):
            value = _formula(statement, variables[name], value)
        value = getattr(value, "term", value)
        if type(value) is Term and (value.depth or not value.free <= {other.term for other in statement.variables}):
            raise BadValue(f"the value of {name} mentions a variable that the statement does not have")
        point[variables[name].term] = _read(evaluator, variables[name], value)
    return point


def _formula(statement: Statement, variable: Variable, function: Callable[..., Value]) -> Term:
    """A Python function of all the arguments, called on symbols."""
    arguments = parameters(variable.term.sort)
    length = dimension(variable.term, (*statement.hypotheses, statement.conclusion))
    symbols = [Expr(each, (length,) if each.sort == VECTOR else ()) for each in arguments]
    try:
        return close(arguments, wrap(function(*symbols)).term)
    except TypeError as error:
        raise BadValue(f"{variable.name} needs a formula in {len(arguments)} argument(s): {error}") from None


def _read(evaluator: Evaluator, variable: Variable, value: Any) -> Any:
    sort = variable.term.sort
    if not isinstance(sort, Fn):
        return _number(evaluator, variable, value)
    if isinstance(value, Table) or (type(value) is Term and fits(value.sort, sort)):
        if type(value) is Term and variable.term in value.free:
            raise BadValue(f"{variable.name} is defined by itself")
        return value
    if not is_discrete(sort) or not isinstance(value, Mapping | list | tuple):
        raise BadValue(f"{variable.name} needs {'a list' if is_discrete(sort) else 'a formula'} of sort {sort}")
    rank = len(arguments_of(sort)[0])
    if isinstance(value, Mapping):
        entries = {_read_index(index, rank): entry for index, entry in value.items()}
        if any(type(index) is not tuple or len(index) != rank for index in entries):
            raise BadValue(f"each key of {variable.name} needs {rank} indices")
        return Table({canonical(index): _number(evaluator, variable, entry) for index, entry in entries.items()})
    table = Listed()
    table.lengths = []
    for index, entry in _flatten(variable, value, rank, (), table.lengths):
        table.entries[index] = _number(evaluator, variable, entry)
    return table


def _read_index(key: Any, rank: int) -> Any:
    """A key is the indices, or the text that `write_point` makes of them."""
    if not isinstance(key, str):
        return key if rank > 1 else (key,)
    try:
        return tuple(tuple(part) if isinstance(part, list) else part for part in json.loads(f"[{key}]"))
    except ValueError:
        raise BadValue(f"{key!r} is not a list of indices") from None


def _flatten(
    variable: Variable, value: Any, rank: int, index: Index, lengths: list[tuple[int, int]]
) -> Iterator[tuple[Index, Any]]:
    if len(index) == rank:
        yield index, value
    elif isinstance(value, list | tuple):
        lengths.append((len(index), len(value)))
        for position, part in enumerate(value):
            yield from _flatten(variable, part, rank, (*index, position), lengths)
    else:
        raise BadValue(f"{variable.name} needs lists nested {rank} deep")


def _number(evaluator: Evaluator, variable: Variable, value: Any) -> Number:
    sort, value = arguments_of(variable.term.sort)[1], getattr(value, "term", value)
    if sort == BOOL and isinstance(value, bool):
        return value
    if isinstance(value, bool) or not isinstance(value, str | int | float | Fraction | Term):
        raise BadValue(f"{variable.name} needs a number, not {value!r}")
    try:
        formula = parse_number(str(value)) if isinstance(value, str | float) else as_term(value)
        if formula.free or formula.sort == BOOL or isinstance(formula.sort, Fn):
            raise BadValue(f"{variable.name} needs a number, not {formula}")
        number = evaluator.value(formula)
        return evaluator.operators["int"](number) if sort == INT else number
    except (ParseError, Undefined, Undecided) as error:
        raise BadValue(f"the value {value} of {variable.name} cannot be used: {error}") from None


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
