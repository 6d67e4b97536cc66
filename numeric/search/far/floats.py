"""Evaluates a statement at one long point in float64, with each sum as a few NumPy operations. It only proposes points.

A bound index is an array with an axis of its own, so nested sums broadcast. A sum whose range depends on an outer index
is a running total, and a very long one is sampled at two nodes in each block. Only recursions need a loop.
"""

from __future__ import annotations

import functools
import graphlib
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from regretless.numeric.judge.blocks import blocks_of
from regretless.numeric.judge.completion import Rule, lead
from regretless.numeric.judge.formulas import meaning
from regretless.numeric.judge.systems import TooLarge, Undecided
from regretless.numeric.search.batch import Array
from regretless.terms import INT, ZERO, Fn, Term, apply, fresh, num, replace, spine, substitute, var
from regretless.terms.functions import FUNCTIONS
from regretless.terms.logic import COMPARISONS

MOST_ENTRIES = 1 << 21  # of one NumPy array
_EVERY_TERM = 1 << 12  # a longer range is sampled, if its arrays are formulas
_ROUNDING = 1e-10
_STEP = 150  # the work of one NumPy call, in entries


def _tolerance(a: Array, b: Array) -> Array:
    return _ROUNDING * (abs(a) + abs(b))


_OPERATORS: dict[str, Callable[..., Any]] = {
    **{op: getattr(operator, op) for op in ("add", "sub", "mul", "neg", "pow", "abs", *COMPARISONS)},
    "div": operator.truediv, "inv": lambda a: 1 / a, "max": np.maximum, "min": np.minimum, "floor": np.floor,
    "ceil": np.ceil, "int": np.rint, "pi": lambda: np.float64(np.pi), "e": lambda: np.exp(1.0),
    "xlogy": lambda a, b: np.where(a == 0, 0, a * np.log(b)), "true": lambda: np.True_, "false": lambda: np.False_,
    "not": np.logical_not, "and": np.logical_and, "or": np.logical_or, "implies": lambda p, q: np.logical_not(p) | q,
    "ite": np.where, "provided": lambda value, holds: np.where(holds, value, np.nan),
}  # fmt: skip
_UP_TO_ROUNDING: dict[str, Callable[..., Any]] = {
    "le": lambda a, b: a <= b + _tolerance(a, b),
    "ge": lambda a, b: a >= b - _tolerance(a, b),
    "eq": lambda a, b: abs(a - b) <= _tolerance(a, b) + 1e-13 * (b == 0),
}
_FOLDS: dict[str, tuple[Any, Any]] = {
    "sum": (np.add, 0.0), "prod": (np.multiply, 1.0), "bigmax": (np.maximum, -np.inf), "bigmin": (np.minimum, np.inf),
    "all": (np.logical_and, True), "any": (np.logical_or, False),
}  # fmt: skip

Code = Callable[["LongFloats"], Array]


class LongFloats:
    """The values of the variables: floats, NumPy arrays, or for an array also a formula in its indices."""

    def __init__(self, budget: int) -> None:
        self.values: dict[Term, Any] = {}
        self.budget, self.axes = budget, 0  # the work that is left, and the axes that bound indices have taken
        self.totals: dict[Term, Array] = {}  # of the folds that depend on no index

    def value(self, term: Term) -> Array:
        return _compiled(term)(self)

    def spend(self, work: float) -> None:
        self.budget -= int(work)
        if self.budget < 0:
            raise TooLarge("the evaluation needs too many operations")

    def store(self, array: Term, sizes: Sequence[int]) -> None:
        """Replaces an array's formula by its entries."""
        self.spend(4 * _entries(sizes))
        self.axes = len(sizes)
        self.values[array] = self.read(array, np.ix_(*(np.arange(float(n)) for n in sizes))) + np.zeros(sizes)
        self.axes = 0

    def read(self, array: Term, indices: Sequence[Array]) -> Array:
        source = self.values[array]
        if type(source) is not Term:
            try:
                return source[tuple([index.astype(int) if index.ndim else int(index) for index in indices])]
            except IndexError:  # under a guard, perhaps
                ends = zip(indices, source.shape, strict=True)
                return source[tuple(np.clip(index, 0, size - 1).astype(int) for index, size in ends)]
        parameters, code = _opened(source, array.data[0])
        self.values.update(zip(parameters, indices, strict=True))
        return code(self)

    def follow(self, rules: Sequence[Rule]) -> None:
        """Overwrites the entries that the rules give, round by round if they read each other's."""
        arrays = frozenset(rule.array for rule in rules)
        if all(rule.value.free.isdisjoint(arrays) for rule in rules):
            for rule in reversed(rules):
                self._assign(rule, rule.scope)
            return
        steps = [self._step(rule, arrays) for rule in _in_order(tuple(rules))]
        rounds = max(len(self.values[array]) for array in arrays)
        self.spend(rounds * sum(cost for _, cost in steps))
        for round_ in range(rounds):
            for step, _ in steps:
                step(round_)

    def _assign(self, rule: Rule, scope: Sequence[tuple[Term, Term, Term]]) -> None:
        for self.axes, (index, low, high) in enumerate(scope, 1):
            self.values[index] = np.arange(float(self.value(low)), float(self.value(high))).reshape(self._new_axis())
        value = self.value(rule.value)
        if rule.indices:
            self.values[rule.array][tuple([np.asarray(self.value(index), int) for index in rule.indices])] = value
        else:
            self.values[rule.array] = value
        self.axes = 0

    def _new_axis(self) -> tuple[int, ...]:
        return (-1,) + (1,) * (self.axes - 1)

    def _step(self, rule: Rule, arrays: frozenset[Term]) -> tuple[Callable[[int], None], int]:
        """What the rule does in one round, and the work of that. What needs no recursion is computed beforehand."""
        values, time = self.values, rule.runs_over(rule.indices[0]) if rule.indices else None
        if time is None:
            only = int(self.value(rule.indices[0])) if rule.indices else 0
            return (lambda round_: self._assign(rule, rule.scope) if round_ == only else None), 10
        shift = int(self.value(substitute(rule.indices[0], {time: ZERO})))
        low, high = next([int(self.value(end)) for end in bounds[1:]] for bounds in rule.scope if bounds[0] is time)
        inner = [bounds for bounds in rule.scope if bounds[0] is not time]
        rule, known = _hoisted(rule, time, arrays)
        values[time], self.axes = np.arange(float(low), high), 1
        times = values[time]
        tables = [(time, times), *((name, self.value(part) + 0 * times) for part, name in known.items())]
        self.axes, code, entries = 0, _compiled(rule.value), values[rule.array]

        def step(round_: int) -> None:
            if low <= round_ - shift < high:
                for name, table in tables:
                    values[name] = table[round_ - shift - low]
                if entries.ndim > 1:
                    self._assign(rule, inner)
                else:
                    entries[round_] = code(self)

        return step, len(meaning(rule.value)) * (_STEP if entries.ndim > 1 else _STEP // 2)

    def fold(
        self, op: str, slot: Term, low: Array, high: Array, body: Code, is_rough: bool, cost: int, beside: int
    ) -> Array:
        """A rough body cannot be sampled. `beside` is the number of values of the outer indices that the body reads."""
        combine, unit = _FOLDS[op]
        first, last = int(np.min(low)), int(np.max(high))
        if last <= first:
            return np.asarray(unit)
        is_sampled = last - first > _EVERY_TERM and not is_rough
        starts, counts, nodes = _blocks(first, last) if is_sampled else (_indices(first, last),) * 3
        outer, self.axes = self.values.get(slot), self.axes + 1
        shape = self._new_axis()
        self.spend(cost * (_STEP * 4 + _entries([len(starts), beside])))
        self.values[slot] = index = nodes.reshape(shape)
        values = body(self) + np.zeros(index.shape, type(unit))
        self.values[slot], self.axes = outer, self.axes - 1
        whole = _repeated(op, values, counts.reshape(shape)) if is_sampled else values
        if not np.ndim(low) and not np.ndim(high):
            return combine.reduce(whole)
        if values.size == len(starts) and not np.ndim(low):  # a running total, and the rest of the last block
            block = np.clip(np.searchsorted(starts, high) - 1, 0, None)
            totals = np.concatenate([[unit], combine.accumulate(whole.ravel())])
            rest = _repeated(op, values.ravel()[block], high - starts[block])
            return np.where(high > first, combine(totals[block], rest), unit)
        self.spend(4 * _entries(np.broadcast_shapes(whole.shape, np.shape(low), np.shape(high))))
        return combine.reduce(np.where((low <= index) & (index < high), whole, unit))


def _entries(sizes: Sequence[int]) -> int:
    if (count := math.prod(sizes)) > MOST_ENTRIES:
        raise TooLarge("an array has too many entries")
    return count


def _indices(first: int, last: int) -> Array:
    return np.arange(float(_entries([last - first]))) + first


def _repeated(op: str, values: Array, counts: Array) -> Array:
    return values * counts if op == "sum" else abs(values) ** counts if op == "prod" else values


@functools.lru_cache(maxsize=16)
def _blocks(low: int, high: int) -> tuple[Array, Array, Array]:
    """The starts and lengths of half blocks, and a node in each. The two nodes of a block sum any cubic exactly."""
    blocks = [(block.start, block.stop - block.start) for block in blocks_of(low, high, 32 if high < 1e20 else 8)]
    starts, counts = np.repeat(np.array(blocks, float), 2, axis=0).T
    half = np.arange(len(starts)) % 2
    nodes = starts + (counts - 1) / 2 + (2 * half - 1) * np.sqrt((counts**2 - 1) / 12)
    return starts + half * counts / 2, counts / 2, nodes


@functools.lru_cache(maxsize=1 << 10)
def _oscillates(term: Term) -> bool:
    return any(part.op in ("sin", "cos") or (part.op == "pow" and part.args[0] is num(-1)) for part in meaning(term))


@functools.lru_cache(maxsize=1 << 12)
def _compiled(term: Term) -> Code:
    op = term.op
    if op == "notation":
        return _compiled(term.args[0])
    if op == "num":
        value = np.float64(term.data if abs(term.data) < 1e300 else np.inf if term.data > 0 else -np.inf)
        return lambda s: value
    if op == "var":
        return lambda s: s.values[term]
    if op in _FOLDS:
        return _fold(term)
    if op == "app":
        array, indices = spine(term)
        if array.op == "vec":
            return _compiled(apply(array.args[1], *indices))
        if array.op != "var":
            raise Undecided(f"{array.op} is not evaluated at large sizes")
        codes = [_compiled(index) for index in indices]
        return lambda s: s.read(array, [code(s) for code in codes])
    is_rounded = op in _UP_TO_ROUNDING and any(side.sort != INT for side in term.args)
    function: Any = FUNCTIONS[op].floats if op in FUNCTIONS else (_UP_TO_ROUNDING if is_rounded else _OPERATORS).get(op)
    if function is None or any(isinstance(arg.sort, Fn) for arg in term.args):
        raise Undecided(f"{op} is not evaluated at large sizes")
    parts = [_compiled(arg) for arg in term.args]
    if len(parts) == 2:
        left, right = parts
        return lambda s: function(left(s), right(s))
    if op in ("add", "mul"):
        return lambda s: functools.reduce(function, [part(s) for part in parts])
    return lambda s: function(*[part(s) for part in parts])


def _fold(term: Term) -> Code:
    slot = fresh("index", INT, term)
    body = apply(term.args[-1], slot)
    low, high, code = (_compiled(part) for part in (*term.args[:2], body))
    if len(term.args) == 4:
        keep, values, unit = _compiled(apply(term.args[2], slot)), code, _FOLDS[term.op][1]
        code = lambda s: np.where(keep(s), values(s), unit)  # noqa: E731
    arrays, cost = [part for part in term.free if isinstance(part.sort, Fn)], len(meaning(body))
    outer = [part for part in body.free if part.data[0].startswith("index") and part is not slot]
    is_closed = not any(part.data[0].startswith("index") for part in term.free)

    def fold(s: LongFloats) -> Array:
        if term in s.totals:
            return s.totals[term]
        sources = [body, *(s.values[array] for array in arrays)]
        is_rough = any(type(source) is not Term or _oscillates(source) for source in sources)
        beside = math.prod(np.broadcast_shapes(*[np.shape(s.values[index]) for index in outer]))
        value = s.fold(term.op, slot, low(s), high(s), code, is_rough, cost, beside)
        if is_closed:
            s.totals[term] = value = np.reshape(value, ())[()]
        return value

    return fold


@functools.lru_cache(maxsize=1 << 10)
def _opened(formula: Term, name: str) -> tuple[list[Term], Code]:
    parameters: list[Term] = []
    while isinstance(formula.sort, Fn):
        parameters.append(var(f"index {len(parameters)} of {name}", INT))
        formula = apply(formula, parameters[-1])
    return parameters, _compiled(formula)


@functools.lru_cache(maxsize=1 << 6)
def _hoisted(rule: Rule, time: Term, arrays: frozenset[Term]) -> tuple[Rule, dict[Term, Term]]:
    """The rule with a name for each largest part that depends on the round and on nothing that is still to come."""
    later = arrays | {index for index, _, _ in rule.scope if index is not time}
    names: dict[Term, Term] = {}
    stack = [rule.value]
    while stack:
        part = stack.pop()
        if part.args and time in part.free and part.free.isdisjoint(later) and not part.depth and part.sort == "real":
            names.setdefault(part, var(f"index: known part {len(names)}"))
        else:
            stack += part.args
    return rule._replace(value=replace(rule.value, names)), names


@functools.lru_cache(maxsize=1 << 6)
def _in_order(rules: tuple[Rule, ...]) -> list[Rule]:
    """Within a round, a rule comes after those whose entries it reads. An entry's first rule has the last word."""

    def waits_for(rule: Rule, other: Rule) -> bool:
        if other.array is rule.array:
            return rules.index(other) > rules.index(rule)
        reads = (part.args[1] for part in meaning(rule.value) if part.op == "app" and part.args[0] is other.array)
        return bool(rule.indices) and any(lead(index, rule.indices[0]) >= 0 for index in reads)

    graph = {rule: [other for other in rules if waits_for(rule, other)] for rule in rules}
    try:
        return list(graphlib.TopologicalSorter(graph).static_order())
    except graphlib.CycleError:
        raise Undecided("the recursions wait for each other") from None
