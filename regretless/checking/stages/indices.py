"""An index in a hypothesis must stay inside its array.

A hypothesis is undefined where an index runs off its array, and such points are not admissible. So one slip, such as
`x[t + 1]` for t in range(T) with x of size T, leaves only T = 0, and there any bound is true. To catch that, the
hypotheses are read as if no array had an end, and the kernel is asked to prove that each index is in range anyway.

Naming a fixed entry, such as x[0] or x[n - 1], only says that the array is long enough to have it. That is allowed.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction

from regretless import kernel
from regretless.checking.stages import refuting, steps
from regretless.checking.stages.check import Check
from regretless.checking.summary import assignment
from regretless.numeric.construction.grounding import separate
from regretless.numeric.judge.functions import arguments_of
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.core.plan import deepen
from regretless.tactics.prover import opening
from regretless.terms import (
    INT,
    ONE,
    TRUE,
    ZERO,
    Local,
    Statement,
    Step,
    Term,
    Variable,
    apply,
    conjunction,
    fits,
    lam,
    lower,
    node,
    num,
    open_binder,
    spine,
    substitute,
    within,
)
from regretless.terms.binding import map_body
from regretless.terms.text import Card, to_text
from regretless.terms.words.matrix_operators import MATRIX

Scope = tuple[Local, ...]


@dataclass(frozen=True)
class Access:
    """One index of one entry that a hypothesis reads."""

    hypothesis: Term
    entry: Term
    array: Variable
    axis: int
    size: Term
    scope: Scope  # the ranges and conditions under which it is read

    @property
    def index(self) -> Term:
        return spine(self.entry)[1][self.axis]

    @property
    def is_inside(self) -> Term:
        return Step(within(self.index, ZERO, self.size), self.scope).formula


def require_inside(check: Check) -> None:
    """The first stray index of each array is a fault."""
    statement = check.statement
    endless = _without_ends(statement)
    plain = endless.definedness.holds
    doubtful = [each for each in statement.hypotheses if statement.definedness.holds(each) is not plain(each)]
    accesses = [access for hypothesis in doubtful for access in _accesses(statement, hypothesis)]
    if not accesses:
        return
    endless = replace(endless, hypotheses=(conjunction(map(_long_enough, accesses)), *endless.hypotheses))
    if _is_proved(check, integral := _about_integers(endless), accesses):
        return
    strays: dict[Variable, Access] = {}
    for access in accesses:
        if access.array not in strays and not any(_is_proved(check, facts, [access]) for facts in (integral, endless)):
            strays[access.array] = access
    check.faults += [_message(check, integral, access) for access in strays.values()]


def _without_ends(statement: Statement) -> Statement:
    variables = tuple(replace(variable, shape=(None,) * len(variable.shape)) for variable in statement.variables)
    return Statement(variables, statement.conditions, TRUE)


def _long_enough(access: Access) -> Term:
    """What the access takes for granted: that there is an entry, and as many as a fixed index needs."""
    from_start, from_end = _value(access.index), _value(node("sub", access.size, access.index))
    least = from_start + 1 if from_start is not None else from_end if from_end is not None else 1
    return node("le", num(max(least, 1)), access.size) if access.size.free else TRUE


def _value(term: Term) -> Fraction | None:
    simplest = kernel.normal(lower(term))
    return simplest.data if simplest.op == "num" else None


def _is_integral(formula: Term) -> bool:
    return all(arguments_of(variable.sort)[1] == INT for variable in formula.free)


def _about_integers(statement: Statement) -> Statement:
    variables = tuple(variable for variable in statement.variables if _is_integral(variable.term))
    return Statement(variables, tuple(filter(_is_integral, separate(statement.hypotheses))), TRUE)


def _is_proved(check: Check, statement: Statement, accesses: Sequence[Access]) -> bool:
    def prove() -> bool:
        context = opening(statement)[0]
        goals = dict.fromkeys(access.is_inside for access in accesses)
        return all(deepen(context, kernel.normal(lower(goal)), ROUTINE) for goal in goals)

    if (is_proved := check.attempt("search", "the check of the indices", 0.3, prove)) is None:
        check.gaps.append("the check of the indices did not finish")
    return is_proved is not False


def _message(check: Check, integral: Statement, access: Access) -> str:
    card, name, index = Card(check.statement), access.array.name, access.index
    ranges = tuple(local for local in access.scope if local.op != "implies" or _is_integral(local.bounds[0]))
    found = refuting.falsify(check, steps.alone(integral, Step(within(index, ZERO, access.size), ranges)), seed=0)
    where = ""
    if found is not None and found.finding is not None:
        shown = {variable.data[0] for variable in index.free | access.size.free}
        where = ", as at " + assignment({key: value for key, value in found.finding.values.items() if key in shown})
    return (
        f"{card.text(access.entry)} {'runs' if where else 'may run'} off {name}: {card.declarations()[name]}{where},"
        f" in the hypothesis {card.text(access.hypothesis)}.\n"
        f"Such points would be left out of the claim. {_mend(access, check.proposition.is_claim)}"
    )


def _mend(access: Access, is_claim: bool) -> str:
    """An access counts positions from 0, and the advice is in the indices that the author writes."""
    name, position, size = access.array.name, access.index, access.size
    start = access.array.starts[access.axis] if access.array.starts else ZERO
    ranges = {each.variable: each.bounds for each in access.scope if each.op == "all" and each.variable is not None}
    first = substitute(position, {variable: low for variable, (low, _) in ranges.items()})
    last = substitute(position, {variable: node("sub", high, ONE) for variable, (_, high) in ranges.items()})
    lowest, excess = _value(first), _value(node("sub", node("add", last, ONE), size))

    def written(*parts: Term) -> str:
        return to_text(kernel.normal(lower(node("add", start, *parts))))

    def spanning(low: Term, high: Term) -> str:
        return f"{written(low)}..{written(high)}" if is_claim else f"indices({written(low)}, {written(high)})"

    if lowest is not None and lowest < 0:
        earlier = spanning(first, node("sub", size, ONE))
        return f"Declare {name} with {earlier}, or start the range {-lowest} later: no index counts back from the end"
    if excess is None or excess <= 0:
        return f"Add a hypothesis that gives {written(ZERO)} <= {written(position)} < {written(size)}"
    if start is ZERO and position in ranges and lowest == excess == 1:
        return f"Indices count from 0: to count from 1, declare {name} with {spanning(first, last)}"
    longer = f"the size {written(last, ONE)}" if start is ZERO else spanning(ZERO, last)
    return f"Declare {name} with {longer}, or end the range {excess} earlier"


def _accesses(statement: Statement, hypothesis: Term) -> Iterator[Access]:
    arrays = {variable.term: variable for variable in statement.variables if variable.shape}
    for entry, scope in dict.fromkeys(_entries(hypothesis, (), tuple(v.term for v in statement.variables))):
        head, indices = spine(entry)
        for axis, size in enumerate(arrays[head].shape[: len(indices)] if head in arrays else ()):
            if size is not None:
                yield Access(hypothesis, entry, arrays[head], axis, size, scope)


def _entries(term: Term, scope: Scope, taken: tuple[Term, ...]) -> Iterator[tuple[Term, Scope]]:
    """Each application that is evaluated, with what is known when it is. `taken` are the variables in use."""

    def given(condition: Term) -> Scope:
        return (*scope, Local("implies", None, (condition,)))

    def under(function: Term, op: str, *bounds: Term) -> Iterator[tuple[Term, Scope]]:
        variable, body = open_binder(function, *taken)
        return _entries(body, (*scope, Local(op, variable, bounds)), (*taken, variable))

    parts: list[tuple[Term, Scope]] = []
    match term.op, term.args:
        case "notation", (meaning, *_):
            parts = [(meaning, scope)]
        case "app", _:
            yield term, scope
            head, indices = spine(term)
            parts = [(part, scope) for part in (head, *indices)]
        case (("and" | "implies"), (first, second)):
            parts = [(first, scope), (second, given(first))]
        case "or", (first, second):
            parts = [(first, scope), (second, given(node("not", first)))]
        case "ite", (condition, yes, no):
            parts = [(condition, scope), (yes, given(condition)), (no, given(node("not", condition)))]
        case (("sum" | "prod" | "all" | "any"), (low, high, body)):
            parts = [(low, scope), (high, scope)]
            yield from under(body, "all", low, high)
        case (("bigmax" | "bigmin"), (low, high, keep, body)):
            index, value = open_binder(body, *taken)
            parts = [(node("sum", low, high, lam(index, node("ite", apply(keep, index), value, ZERO))), scope)]
        case "vec", (size, body):
            yield from under(body, "all", ZERO, size)
        case (("surely" | "expect"), (width, *_, depth, body)):
            yield from under(body, "surely", width, depth)
        case _, (size, entries, *_) if size.sort == INT and fits(entries.sort, MATRIX):
            parts = [(node("sum", ZERO, size, map_body(entries, lambda _, row: node("sum", ZERO, size, row))), scope)]
        case "lam", _:
            yield from under(term, "forall")
        case _:
            parts = [(part, scope) for part in term.args]
    for part, known in parts:
        yield from _entries(part, known, taken)
