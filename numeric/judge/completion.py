"""Fills in what a point leaves out and the hypotheses determine, such as the iterates of a recursion.

A hypothesis `x[t + 1] == step` is a *rule* for x. Its right side gets a name, as a new array `R[t]` with that formula,
and the hypothesis is restated as `x[t + 1] == R[t]`, which says the same. Then x is given the formula `R[i - 1]`. The
judge still evaluates every hypothesis, and finds this one true because its two sides are the very same number. So
a rule that is wrong, circular or in conflict with another leaves the point undecided or inadmissible, and no worse.

A recursive inequality such as `a[t + 1] <= a[t] - a[t]**2` is a rule too, and is met with equality.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

from regretless.numeric.judge.compilation import NO_VALUE
from regretless.numeric.judge.exact import as_term, linear_parts
from regretless.numeric.judge.formulas import meaning, without_notation
from regretless.numeric.judge.functions import Point, Table, arguments_of
from regretless.terms import (
    INT,
    ONE,
    ZERO,
    Fn,
    Statement,
    Term,
    Variable,
    apply,
    conjunction,
    fits,
    lam,
    node,
    num,
    spine,
    substitute,
    var,
    within,
)

Scope = tuple[tuple[Term, Term, Term], ...]  # each index of the enclosing `all`s, with the ends of its range
_MIRROR = {"eq": "eq", "le": "ge", "ge": "le"}


class Rule(NamedTuple):
    """For all indices in the scope, `array[indices]` is `value`. A scalar is an array with no indices."""

    array: Term
    indices: tuple[Term, ...]
    value: Term
    scope: Scope
    relation: str  # of the entry to the value: eq, le or ge

    def runs_over(self, index: Term) -> Term | None:
        """The variable of the scope that this index is, up to a shift."""
        return next((variable for variable, _, _ in self.scope if variable in index.free), None)


def map_leaves(formula: Term, change: Callable[[Term, Scope], Term], scope: Scope = ()) -> Term:
    """The formula with a change to each claim that it makes under `and` and `all`."""
    if formula.op == "and":
        return node("and", *(map_leaves(part, change, scope) for part in formula.args))
    if formula.op != "all":
        return change(formula, scope)
    low, high, body = formula.args
    index = var(f"index {len(scope)}", INT)
    return node("all", low, high, lam(index, map_leaves(apply(body, index), change, (*scope, (index, low, high)))))


def leaves(statement: Statement) -> list[tuple[Term, Scope]]:
    found: list[tuple[Term, Scope]] = []

    def note(leaf: Term, scope: Scope) -> Term:
        found.append((leaf, scope))
        return leaf

    for hypothesis in statement.hypotheses:
        map_leaves(without_notation(hypothesis), note)
    return found


def rules(statement: Statement, unknown: Collection[Term]) -> list[Rule]:
    """Equations come first. Of several rules for an entry, the first gives it."""
    found = (next(_rules(leaf, scope, unknown), None) for leaf, scope in leaves(statement))
    return sorted(filter(None, found), key=lambda rule: rule.relation != "eq")


def _rules(leaf: Term, scope: Scope, unknown: Collection[Term]) -> Iterator[Rule]:
    if leaf.op not in _MIRROR or isinstance(leaf.args[0].sort, Fn):
        return
    for entry, relation, value in _solved_forms(leaf):
        array, indices = spine(entry)
        rule = Rule(array, tuple(indices), value, scope, relation)
        if array not in unknown or not fits(value.sort, entry.sort) or not _names_each_entry_once(rule):
            continue
        reads = [spine(part)[1][:1] for part in meaning(value) if part.op == "app" and spine(part)[0] is array]
        is_recursion = bool(reads) and not any(lead(index, indices[0]) >= 0 for (index,) in reads)
        if is_recursion or (relation == "eq" and array not in value.free):
            yield rule


def _solved_forms(leaf: Term) -> Iterator[tuple[Term, str, Term]]:
    """The same comparison, defined at the same points, with one of its sides or of their terms alone on the left."""
    left, right = leaf.args
    yield left, leaf.op, right
    yield right, _MIRROR[leaf.op], left
    parts = linear_parts(node("sub", left, right))
    for entry, weight in parts.items():
        if entry is not None and entry.op == "app" and weight:
            rest = (node("mul", num(-w / weight), ONE if p is None else p) for p, w in parts.items() if p is not entry)
            yield entry, leaf.op if weight > 0 else _MIRROR[leaf.op], node("add", ZERO, ZERO, *rest)


def lead(index: Term, other: Term) -> float:
    """How far one index is past another. It is NaN unless they differ by a constant."""
    if index.depth or other.depth:
        return float("nan")
    parts = linear_parts(node("sub", index, other))
    return float(parts.pop(None, 0)) if not any(parts[part] for part in parts if part is not None) else float("nan")


def _names_each_entry_once(rule: Rule) -> bool:
    variables = [variable for variable, _, _ in rule.scope]
    running = [(index, variable) for index in rule.indices for variable in variables if variable in index.free]
    is_shift = all(lead(index, node("add", v, substitute(index, {v: ZERO}))) == 0 for index, v in running)
    return is_shift and len(running) == len(dict(running)) == len({v for _, v in running}) == len(variables)


def unknowns(statement: Statement, point: Point) -> list[Term]:
    """The variables that the point leaves out, and the arrays of which it gives only some entries."""
    plain = [
        v for v in statement.variables if len(v.shape) == len(arguments_of(v.term.sort)[0]) and None not in v.shape
    ]
    sizes = {part for v in statement.variables for size in v.shape if size is not None for part in size.free}
    return [v.term for v in plain if v.term not in sizes and (v.term not in point or type(point[v.term]) is Table)]


def complete(statement: Statement, point: Point) -> tuple[Statement, Point]:
    """An equivalent statement with more variables, and the point with a formula for each unknown that has a rule."""
    found = rules(statement, unknown := unknowns(statement, point))
    names = {rule: _name(rule, number) for number, rule in enumerate(found)}

    def restate(leaf: Term, scope: Scope) -> Term:
        rule = next(_rules(leaf, scope, unknown), None)
        return leaf if rule is None else node(rule.relation, apply(rule.array, *rule.indices), names[rule][1])

    scalars = {rule.array: names[rule][1] for rule in reversed(found) if not rule.indices}
    completed = dict(point)
    for rule, (array, _) in names.items():
        completed[array] = _close([variable for variable, _, _ in rule.scope] or [var("index 0", INT)], rule.value)
    for array in dict.fromkeys(rule.array for rule in found if rule.indices):
        completed[array] = _formula(array, point.get(array), {r: names[r][1] for r in found if r.array is array})
    variables = [v for v in statement.variables if v.term not in scalars] + [Variable(a) for a, _ in names.values()]
    hypotheses = tuple(
        substitute(map_leaves(part, restate), scalars) for part in map(without_notation, statement.hypotheses)
    )
    conclusion = substitute(statement.conclusion, scalars)
    completed |= {term: substitute(value, scalars) for term, value in completed.items() if type(value) is Term}
    return replace(statement, variables=tuple(variables), hypotheses=hypotheses, conclusion=conclusion), completed


def _name(rule: Rule, number: int) -> tuple[Term, Term]:
    """A new array for the rule's value, and its entry that stands for it."""
    indices, sort = [variable for variable, _, _ in rule.scope] or [ZERO], rule.value.sort
    for _ in indices:
        sort = Fn(INT, sort)
    return (array := var(f"rule {number}", sort)), apply(array, *indices)


def _formula(array: Term, given: Table | None, values: dict[Rule, Term]) -> Term:
    """The entries that are given, then those of each rule, and no others."""
    position = [var(f"position {k}", INT) for k in range(len(arguments_of(array.sort)[0]))]
    cases = [
        (conjunction(node("eq", at, num(k)) for at, k in zip(position, index, strict=True)), as_term(value))
        for index, value in (given.entries.items() if given else ())
    ]
    for rule, value in values.items():
        tests, inverse = [within(*bounds) for bounds in rule.scope], {}
        for at, index in zip(position, rule.indices, strict=True):
            if (variable := rule.runs_over(index)) is None:
                tests.append(node("eq", at, index))
            else:
                inverse[variable] = node("sub", at, substitute(index, {variable: ZERO}))
        cases.append((substitute(conjunction(tests), inverse), substitute(value, inverse)))
    body = NO_VALUE
    for test, value in reversed(cases):
        body = node("ite", test, value, body)
    return _close(position, body)


def _close(indices: list[Term], body: Term) -> Term:
    for index in reversed(indices):
        body = lam(index, body, "i")
    return body
