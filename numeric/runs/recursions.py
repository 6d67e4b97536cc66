"""Closed forms for variables that hypotheses define by a recursion, such as the weights of Hedge.

`w[0] == 1` and `w[t + 1] == w[t] * f(t)` give w[t] as a product, which the evaluator of runs computes for all rounds at
once. `conform` needs this for the variables that a policy does not report.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from regretless.numeric.runs.clauses import Clause, entry_of, function_of, meaning, names_in
from regretless.terms import INT, ONE, ZERO, Term, apply, lam, node, substitute, var


def explicit(name: str, clauses: Sequence[Clause]) -> Iterator[Term]:
    """From v[t, i] == f, the function (t, i) -> f."""
    for clause, _, indices, value in _equations(name, clauses):
        if indices == _indices(clause):
            yield function_of(indices, value)


def unrolled(name: str, clauses: Sequence[Clause]) -> Iterator[tuple[Clause, Term, Term]]:
    """v[t] in closed form, from v[0] and a step that ignores v[t], adds to it, multiplies it, or also normalises it.

    Yields the step, its entry v[t + 1, ...], and the function of (t, ...).
    """
    equations = list(_equations(name, clauses))
    starts = [function_of(at[1:], value) for clause, _, at, value in equations if at == [ZERO, *_indices(clause)]]
    for step, entry, at, value in equations:
        if not starts or not step.ranges:
            continue
        t, *rest = _indices(step)
        if at not in ([node("add", t, ONE), *rest], [node("add", ONE, t), *rest]):
            continue
        now = var("#now", INT)
        before, start = apply(_head(entry), t, *rest), apply(starts[0], *rest)
        if name not in names_in(value):
            later = substitute(value, {t: node("sub", now, ONE)})
            yield step, entry, function_of([now, *rest], node("ite", node("eq", now, ZERO), start, later))
        normaliser = _normaliser(value, rest)
        for op, over in (("add", "sum"), ("mul", "prod")):
            change = _without(value if normaliser is None else value.args[0], before, op)
            if change is None or (normaliser is not None and op == "add"):
                continue
            closed = node(op, start, node(over, ZERO, now, lam(t, change, "s")))
            if normaliser is not None:
                total = node("sum", *normaliser.args[:2], lam(rest[0], closed))
                closed = node("ite", node("eq", now, ZERO), start, node("div", closed, total))
            yield step, entry, function_of([now, *rest], closed)


def consequences(name: str, clauses: Sequence[Clause]) -> Iterator[Clause]:
    """The recursions of a reported variable, unrolled. One step cannot tell 0 from 1e-400; all of them together can."""
    for step, entry, closed in unrolled(name, clauses):
        t, *rest = _indices(step)
        yield Clause(node("eq", entry, apply(closed, node("add", t, ONE), *rest)), step.ranges)


def _equations(name: str, clauses: Sequence[Clause]) -> Iterator[tuple[Clause, Term, list[Term], Term]]:
    for clause in clauses:
        if clause.claim.op == "eq" and not clause.guards and all(low is ZERO for _, low, _ in clause.ranges):
            for entry, value in (clause.claim.args, clause.claim.args[::-1]):
                if (indices := entry_of(entry, name)) is not None and (indices or name not in names_in(value)):
                    yield clause, meaning(entry), indices, meaning(value)


def _indices(clause: Clause) -> list[Term]:
    return [index for index, _, _ in clause.ranges]


def _head(entry: Term) -> Term:
    return _head(entry.args[0]) if entry.op == "app" else entry


def _normaliser(value: Term, indices: Sequence[Term]) -> Term | None:
    """The sum in f(i) / sum of f."""
    if value.op != "div" or len(indices) != 1 or (total := meaning(value.args[1])).op != "sum":
        return None
    k = var("#k", INT)
    return total if meaning(apply(total.args[2], k)) is meaning(substitute(value.args[0], {indices[0]: k})) else None


def _without(term: Term, part: Term, op: str) -> Term | None:
    """The rest of a sum or a product of which this is a part."""
    term = meaning(term)
    if term is part:
        return ZERO if op == "add" else ONE
    places = len(term.args) if term.op == op else 1 if term.op == {"add": "sub", "mul": "div"}[op] else 0
    for k in range(places):
        if (rest := _without(term.args[k], part, op)) is not None:
            if term.op == op and len(term.args) == 2 and meaning(term.args[k]) is part:
                return term.args[1 - k]
            return node(term.op, *term.args[:k], rest, *term.args[k + 1 :])
    return None
