"""Reads a point as people write it, and as a counterexample is printed. The judge then says what holds there."""

from __future__ import annotations

import inspect
import json
import re
from collections.abc import Callable, Iterator, Mapping
from fractions import Fraction
from typing import Any

from regretless.numeric.construction.grounding import dimension
from regretless.numeric.construction.polynomials import close, parameters
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact, Number, Settle, as_term
from regretless.numeric.judge.functions import BadValue, Index, Point, Table, arguments_of, canonical, is_discrete
from regretless.numeric.judge.points import Listed, shifted
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.terms import BOOL, INT, VECTOR, Fn, Statement, Term, Variable, fits, node, substitute, var
from regretless.terms.expr import Expr, Value, wrap
from regretless.terms.parse import Names, ParseError, parse_number
from regretless.terms.ranges import unchecked

_LAMBDA = re.compile(r"\s*lambda\s([^:]*):(.*)", re.DOTALL)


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
        elif isinstance(value, str) and (formula := _LAMBDA.fullmatch(value)):
            read = _array_formula if is_discrete(variables[name].term.sort) else _function_formula
            value = read(statement, variables[name], formula[1].replace(",", " ").split(), formula[2])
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


def _array_formula(statement: Statement, array: Variable, names: list[str], body: str) -> Term:
    """The text `lambda i, j: ...`, in the array's indices as they are declared. It may mention the other variables."""
    if len(set(names)) != len(array.shape) or arguments_of(array.term.sort)[0] != [INT] * len(names):
        raise BadValue(f"{array.name} has {len(array.shape)} indices, but its `lambda` has {len(names)}")
    indices, others = [var(name, INT) for name in names], [v for v in statement.variables if v.name not in names]
    try:
        value = parse_number(body, [*others, *map(Variable, indices)])
    except ParseError as error:
        raise BadValue(f"the formula for {array.name} cannot be read: {error}") from None
    starts = {index: node("add", index, start) for index, start in zip(indices, array.starts, strict=False)}
    return close(indices, substitute(value, starts))


def _function_formula(statement: Statement, function: Variable, names: list[str], body: str) -> Term:
    """The text `lambda u: ...` of a function, a set or a norm; for one of a family, `lambda t, u: ...`."""
    count = function.shape.index(None) + 1 if None in function.shape else 0
    if len(set(names)) != count:
        raise BadValue(f"the `lambda` for {function.name} needs {count} argument(s), but has {len(names)}")
    arguments = [var(name, sort) for name, sort in zip(names, arguments_of(function.term.sort)[0], strict=False)]
    point = Variable(arguments[-1], () if function.domain is None else (function.domain,))
    others = [variable for variable in statement.variables if variable.name not in names]
    reader = Names((*others, *map(Variable, arguments[:-1]), point))
    try:
        reader.define("value'", body)
        value = unchecked(wrap(reader.meanings["value'"]).term)
    except (ParseError, TypeError) as error:
        raise BadValue(f"the formula for {function.name} cannot be read: {error}") from None
    starts = {index: node("add", index, start) for index, start in zip(arguments, function.starts, strict=False)}
    return close(arguments, substitute(value, starts))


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
        starts = [-evaluator.value(start) for start in variable.starts if not start.free]
        entries = {_read_index(index, rank, starts): entry for index, entry in value.items()}
        if any(type(index) is not tuple or len(index) != rank for index in entries):
            raise BadValue(f"each key of {variable.name} needs {rank} indices")
        return Table({canonical(index): _number(evaluator, variable, entry) for index, entry in entries.items()})
    table = Listed()
    table.lengths = []
    for index, entry in _flatten(variable, value, rank, (), table.lengths):
        table.entries[index] = _number(evaluator, variable, entry)
    return table


def _read_index(key: Any, rank: int, offsets: list[int]) -> Any:
    """A key is the positions from 0, or the text of the indices that `write_point` makes."""
    if not isinstance(key, str):
        return key if rank > 1 else (key,)
    try:
        return shifted(tuple(tuple(p) if isinstance(p, list) else p for p in json.loads(f"[{key}]")), offsets)
    except (ValueError, TypeError):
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
