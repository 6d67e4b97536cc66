"""Runs the algorithm that a theorem's hypotheses spell out, for a theorem whose author gave no `run`.

Equations such as `x[0] == 0` and `x[t + 1] == x[t] - eta*g[t]` are read as assignments, and carried out round by round.
"""

from __future__ import annotations

import inspect
from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.functions import arguments_of
from regretless.numeric.runs.clauses import Clause, entry_of, function_of, meaning, split
from regretless.numeric.trials.drawing import as_argument
from regretless.numeric.trials.floats import Floats
from regretless.numeric.trials.precise import Precise
from regretless.terms import INT, Statement, Term, Variable, subterms

_BUDGET = 50_000_000  # operations


class Assignment(NamedTuple):
    """v[t + shift, i, ...] = value(t, i, ...) for t in the range; or v[shift, i, ...] = value(i, ...) with no range."""

    shift: int
    rounds: tuple[Term, Term] | None
    value: Term


def implied_run(statement: Statement, horizon: Variable) -> Callable[..., dict[str, Any]] | None:
    """A `run` that takes every variable, and recomputes the entries that equations define. None if there are none."""
    arrays = [v for v in statement.variables if v.shape and set(arguments_of(v.term.sort)[0]) == {INT}]
    assignments: dict[Variable, list[Assignment]] = {v: [] for v in arrays if horizon.term in v.shape[0].free}  # type: ignore[union-attr]
    taken = [variable.term for variable in statement.variables]
    for clause in (clause for hypothesis in statement.hypotheses for clause in split(hypothesis, taken)):
        found = [(variable, each) for variable in assignments for each in _assignments(variable, clause)]
        if found:
            variable, assignment = max(found, key=lambda pair: (pair[1].shift, taken.index(pair[0].term)))
            assignments[variable].append(assignment)
    if not (defined := {variable: rules for variable, rules in assignments.items() if rules}):
        return None

    def run(ctx: Any, **inputs: Any) -> dict[str, Any]:
        numbers = Floats() if ctx is Floats().ctx else Precise(ctx.dps)
        point = {v.term: inputs[v.name] for v in statement.variables if v.name in inputs}
        point |= {v.term: _entries(v, rules, inputs[v.name], lambda: evaluator) for v, rules in defined.items()}
        evaluator = Evaluator(numbers, statement.variables, point, _BUDGET)
        rows = {v: as_argument(numbers, v, evaluator.values[v.term], lazily=True) for v in defined}
        made: dict[str, list[Any]] = {variable.name: [] for variable in defined}
        for t in range(
            max(len(inputs[variable.name]) for variable in defined)
        ):  # in order, so that no recursion is deep
            for variable in defined:
                made[variable.name] += [rows[variable](t)] if t < len(inputs[variable.name]) else []
        return made

    names = ["ctx", *(variable.name for variable in statement.variables)]
    run.__signature__ = inspect.Signature([inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY) for name in names])  # type: ignore[attr-defined]
    return run


def _assignments(variable: Variable, clause: Clause) -> Iterator[Assignment]:
    if (
        clause.claim.op != "eq"
        or clause.guards
        or any(part.op in ("expect", "forall") for part in subterms(clause.claim))
    ):
        return
    indices = [index for index, _, _ in clause.ranges]
    for entry, value in (clause.claim.args, clause.claim.args[::-1]):
        if not (at := entry_of(entry, variable.name)) or meaning(entry) in subterms(value):
            continue
        first, *rest = at
        if first.op == "num" and rest == indices:
            yield Assignment(int(first.data), None, function_of(indices, value))
        elif indices and rest == indices[1:] and (shift := _shift(first, indices[0])) is not None:
            yield Assignment(shift, clause.ranges[0][1:], function_of(indices, value))


def _shift(position: Term, t: Term) -> int | None:
    """The whole number c, if the position is t + c."""
    if position is t:
        return 0
    if position.op in ("add", "sub") and len(position.args) == 2 and position.args[1].op == "num":
        inner, sign = _shift(position.args[0], t), 1 if position.op == "add" else -1
        return None if inner is None else inner + sign * int(position.args[1].data)
    return None


def _entries(
    variable: Variable, rules: list[Assignment], given: Any, evaluator_of: Callable[[], Evaluator]
) -> Callable[..., Any]:
    """An entry that no assignment reaches, such as a free start, keeps its given value."""

    def entry(t: int, *indices: int) -> Any:
        evaluator = evaluator_of()
        for shift, rounds, value in rules:
            if rounds is None and t == shift:
                return evaluator.call(value, indices)
            if rounds is not None and evaluator.value(rounds[0]) <= t - shift < evaluator.value(rounds[1]):
                return evaluator.call(value, (t - shift, *indices))
        row = given[t]
        for index in indices:
            row = row[index]
        return row

    return entry
