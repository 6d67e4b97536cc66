"""Turns what an author's `run` returns into values for the evaluator of runs, and samples its paths of draws.

A `run` gives arrays as nested lists, and processes and unknown functions as Python functions. No tree is walked: draws
are sampled round by round from the statement's own law, and a process is asked only about the histories that occurred.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from regretless.numeric.judge.functions import BadValue, _arity, arguments_of
from regretless.numeric.runs.clauses import meaning
from regretless.numeric.runs.evaluation import PATH, UNKNOWN, Evaluator, OnPaths, Scope, Source, enter, redrawn_round
from regretless.numeric.runs.intervals import Array, Interval
from regretless.terms import (
    HISTORY,
    INT,
    REAL,
    TRUE,
    VECTOR,
    Fn,
    Statement,
    Term,
    Variable,
    apply,
    fresh,
    node,
    subterms,
)
from regretless.terms.trees import OMEGA

ALLOWANCE = 1e-9  # the relative error of a number that an algorithm computed
_UNDERFLOW = 1e-300
_MOST_CALLS = 25_000  # of an unknown function, for one term


class Unrecordable(Exception):
    """The statement has a variable or a tree of a kind that a long run cannot give values to."""


@dataclass(frozen=True)
class Tree:
    width: Term
    depth: Term
    law: Term | None  # None if nothing is averaged, so that any path will do

    @staticmethod
    def of(statement: Statement) -> Tree | None:
        formulas = subterms(statement.conclusion, *statement.hypotheses)
        parts = [part for part in formulas if not any(arg.depth for arg in part.args[:-1])]
        if (mean := next((part for part in parts if part.op == "expect"), None)) is not None:
            declared = (v.term for v in statement.variables if v.name == "P" and v.term.sort == mean.args[1].sort)
            return Tree(mean.args[0], mean.args[2], next(declared, mean.args[1]))
        if (sure := next((part for part in parts if part.op == "surely"), None)) is not None:
            return Tree(sure.args[0], sure.args[1], next((v.term for v in statement.variables if v.name == "P"), None))
        return None


class Histories:
    """The first draws of many paths at once, read as one history is: `history[s]` has draw s of each path."""

    __slots__ = ("draws", "length")

    def __init__(self, draws: Array, length: int) -> None:
        self.draws, self.length = draws, length

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, at: int | slice) -> Any:
        if not isinstance(at, slice):
            return self.draws[range(self.length)[at]]
        rounds = range(self.length)[at]
        return Histories(self.draws, len(rounds)) if rounds == range(len(rounds)) else tuple(self.draws[rounds])

    def __hash__(self) -> int:
        return self.length

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Histories) and other.length == self.length


@dataclass
class Draws:
    table: Array  # the outcome of each draw on each path
    at_once: bool  # the author's functions take the histories of all paths together

    def histories(self, length: int) -> list[Any]:
        return [Histories(self.table, length)] if self.at_once else list(map(tuple, self.table[:length].T.tolist()))


def tabulate(value: Any, arguments: tuple[Any, ...], sizes: Sequence[int]) -> Array:
    """A function or a nest of lists at these arguments, and then at every index. A batch of paths comes first."""
    while arguments or (callable(value) and sizes):
        if not callable(value):
            value, arguments = value[arguments[0]], arguments[1:]
        elif (arity := _arity(value, len(arguments) + len(sizes))) <= len(arguments):
            value, arguments = value(*arguments[:arity]), arguments[arity:]
        else:
            rows = [tabulate(value, (*arguments, index), sizes[1:]) for index in range(sizes[0])]
            table = np.array(np.broadcast_arrays(*rows) if len({row.shape for row in rows}) > 1 else rows)
            return table.swapaxes(0, 1) if table.ndim > len(sizes) else table
    table = np.asarray(value, dtype=float)
    if table.shape[table.ndim - len(sizes) :] != tuple(sizes):
        raise BadValue(f"an array of shape {table.shape} is given for one of shape {tuple(sizes)}")
    return table


def _enclosed(table: Array, is_exact: bool) -> Interval:
    if is_exact:
        return Interval.exactly(table)
    return Interval.around(table, ALLOWANCE, _UNDERFLOW).rounded(0)


@dataclass
class Process:
    """A function of the round (unless it is one random variable), the draws so far, and then indices."""

    function: Any
    draws: Draws
    rounds: int | None
    sizes: Sequence[int]
    is_exact: bool
    _rows: dict[tuple[int, int], Array] = field(default_factory=dict)
    _tables: dict[bytes, Interval] = field(default_factory=dict)

    def row(self, t: int, length: int) -> Array:
        """On each path, or once for all of them."""
        if (t, length) not in self._rows:
            lead = () if self.rounds is None else (t,)
            rows = [tabulate(self.function, (*lead, past), self.sizes) for past in self.draws.histories(length)]
            self._rows[t, length] = rows[0] if len(rows) == 1 else np.array(rows)
        return self._rows[t, length]

    def read(self, evaluator: Evaluator, arguments: Sequence[Term], scope: Scope) -> Interval:
        t, known = (np.int64(0), np.True_) if self.rounds is None else evaluator.integer(arguments[0], scope)
        history, *indices = arguments[self.rounds is not None :]
        length, occurred = self._length(evaluator, meaning(history), scope)
        known = known & occurred & (t >= 0) & (t < (self.rounds or 1))
        if not known.any():
            return UNKNOWN
        span = len(self.draws.table) + 1
        keys = t * span + length
        wanted = np.unique(np.broadcast_to(keys, known.shape)[known])
        if (name := wanted.tobytes()) not in self._tables:
            table = np.empty((len(wanted), evaluator.paths, *self.sizes))
            for position, key in enumerate(wanted.tolist()):
                table[position] = self.row(*divmod(key, span))
            self._tables[name] = _enclosed(table, self.is_exact)
        rows = wanted.searchsorted(keys).clip(max=len(wanted) - 1)
        return evaluator.look_up(self._tables[name], indices, scope, rows, scope.get(PATH, 0)).only_where(known)

    def _length(self, evaluator: Evaluator, history: Term, scope: Scope) -> tuple[Array, Array]:
        """How many draws the history has, and where they are those of the path."""
        if history.op != "vec":
            return np.int64(0), np.False_
        length, known = evaluator.integer(history.args[0], scope)
        known = known & (length >= 0) & (length <= len(self.draws.table))
        if history.args[1] is OMEGA.term:
            return length, known
        if (changed := redrawn_round(history.args[1])) is None:
            return length, np.False_
        first_changed, is_known = evaluator.integer(changed, scope)
        return length, known & is_known & (length <= first_changed)


@dataclass
class UnknownFunction:
    """A function of one real or one vector, and then indices. It is called at the middle of its argument."""

    function: Any
    sizes: Sequence[int]
    is_exact: bool
    _tables: dict[tuple[bytes, tuple[int, ...]], Interval] = field(default_factory=dict)

    def read(self, evaluator: Evaluator, arguments: Sequence[Term], scope: Scope) -> Interval:
        argument, *indices = map(meaning, arguments)
        is_vector = argument.sort == VECTOR
        points = (
            _entries(evaluator, argument, scope) if is_vector else evaluator.number(argument, scope).middle[..., None]
        )
        taken = indices[: _arity(self.function, 1 + len(indices)) - 1]  # such as the round, in f(v, t)
        columns = [evaluator.number(index, scope).middle[..., None] for index in taken]
        shape = np.broadcast_shapes(*(column.shape[:-1] for column in (points, *columns)))
        calls = np.concatenate([np.broadcast_to(c, (*shape, c.shape[-1])) for c in (*columns, points)], axis=-1)
        known = np.isfinite(calls).all(axis=-1)
        if not 0 < known.sum() <= _MOST_CALLS:
            return UNKNOWN
        wanted = calls[known]
        if (name := (wanted.tobytes(), wanted.shape)) not in self._tables:
            table = np.array([self._at(row[len(taken) :], row[: len(taken)], is_vector) for row in wanted.tolist()])
            self._tables[name] = Interval.exactly(table).rounded(0) if self.is_exact else _with_cancellation(table)
        rows = np.maximum(known.cumsum().reshape(known.shape) - 1, 0)
        return evaluator.look_up(self._tables[name], indices[len(taken) :], scope, rows).only_where(known)

    def _at(self, point: list[float], indices: list[float], is_vector: bool) -> Array:
        sizes = self.sizes[len(indices) :]
        try:
            return tabulate(self.function, (tuple(point) if is_vector else point[0], *map(int, indices)), sizes)
        except (ArithmeticError, ValueError, IndexError):  # outside its domain, where an untaken branch may ask
            return np.full(sizes, np.nan)


def _with_cancellation(table: Array) -> Interval:
    return Interval.around(table, ALLOWANCE, ALLOWANCE**1.5).rounded(0)


def _entries(evaluator: Evaluator, vector: Term, scope: Scope) -> Array:
    """Along the last axis."""
    if vector.op != "vec" or not vector.args[0].free.isdisjoint(scope):
        return np.array([np.nan])
    index = fresh("entry", INT, vector, *scope)
    inner = enter(scope, index, 0, evaluator.integer(vector.args[0], scope)[0])
    entries = evaluator.number(apply(vector.args[1], index), inner).middle
    return np.moveaxis(np.broadcast_to(entries, np.broadcast_shapes(entries.shape, inner[index].shape)), 0, -1)


def record(
    statement: Statement,
    given: Mapping[str, Any],
    computed: Mapping[str, Any],
    paths: int,
    at_once: bool,
    most_entries: int,
) -> Evaluator:
    """The evaluator of one run. What was `given` to the algorithm is exact, and what it `computed` has an allowance."""
    values: dict[str, Interval | Source] = {}
    tree, draws = Tree.of(statement), Draws(np.empty((0, paths), dtype=np.int64), at_once)
    law = TRUE if tree is None or tree.law is None else tree.law  # with no law to draw from, no mean is known
    evaluator = Evaluator(values, paths=paths, law=law, most_entries=most_entries)
    present = [variable for variable in statement.variables if variable.name in given or variable.name in computed]
    for variable in sorted(present, key=lambda variable: isinstance(variable.term.sort, Fn)):
        is_exact = variable.name not in computed or arguments_of(variable.term.sort)[1] != REAL
        value = computed[variable.name] if variable.name in computed else given[variable.name]
        values[variable.name] = _values(variable, value, is_exact, evaluator, draws)
    if tree is not None:
        _sample(tree, draws, values, evaluator)
    return replace(evaluator)


def _values(variable: Variable, value: Any, is_exact: bool, evaluator: Evaluator, draws: Draws) -> Interval | Source:
    sorts = arguments_of(variable.term.sort)[0]
    sizes = [_size(size, evaluator) for size in variable.shape if size is not None]
    if len(sizes) == sorts.count(INT):
        if len(sizes) == len(sorts):
            return _enclosed(tabulate(value, (), sizes), is_exact)
        if len(sizes) == len(sorts) - 1 and sorts[0] in (REAL, VECTOR) and callable(value):
            return UnknownFunction(value, sizes, arguments_of(variable.term.sort)[1] != REAL)
        if len(sizes) == len(sorts) - 1 and HISTORY in sorts[:2]:
            has_rounds = sorts[0] == INT
            return Process(value, draws, sizes[0] if has_rounds else None, sizes[has_rounds:], is_exact)
    raise Unrecordable(f"{variable.name} is a function of a kind that only small instances have")


def _size(term: Term, evaluator: Evaluator) -> int:
    return int(evaluator.integer(term, {})[0])


def _sample(tree: Tree, draws: Draws, values: dict[str, Interval | Source], evaluator: Evaluator) -> None:
    """The seed is fixed, so that what a simulation finds does not depend on the seed of the check."""
    width, depth, paths = _size(tree.width, evaluator), _size(tree.depth, evaluator), evaluator.paths
    draws.table, uniforms = np.zeros((depth, paths), dtype=np.int64), np.random.default_rng(0).random((depth, paths))
    recorded = draws.table.T.astype(float)
    values[OMEGA.term.data[0]] = OnPaths(Interval(recorded, recorded))
    if tree.law is None:
        draws.table[:] = uniforms * width
    elif isinstance(law := values.get(tree.law.data[0]) if tree.law.op == "var" else None, Process):
        for t in range(depth):
            draws.table[t] = _outcomes(law.row(t, t), uniforms[t])
    else:
        round_, outcome = fresh("round", INT, tree.law), fresh("outcome", INT, tree.law)
        chance = apply(tree.law, round_, node("vec", round_, OMEGA.term), outcome)
        scope = enter(enter(enter({}, round_, 0, 1), outcome, 0, width), PATH, 0, paths)
        for t in range(depth):
            chances = evaluator.number(chance, {**scope, round_: np.array([float(t)])}).middle
            chances = np.broadcast_to(chances, (paths, width, 1))[..., 0]
            recorded[:, t] = draws.table[t] = _outcomes(chances, uniforms[t])
    recorded[:] = draws.table.T


def first_path(evaluator: Evaluator) -> list[int]:
    draws = evaluator.values[OMEGA.term.data[0]]
    return draws.table.low[0].astype(int).tolist() if isinstance(draws, OnPaths) else []


def _outcomes(chances: Array, uniforms: Array) -> Array:
    sums = chances.cumsum(axis=-1)
    return (sums[..., :-1] <= (sums[..., -1] * uniforms)[:, None]).sum(axis=-1)
