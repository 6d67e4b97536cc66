"""Randomness in theorem files. After `draws(...)` it is a finite tree, with processes that depend on the draws so far.

With no draws, `random` declares a variable with any law, and `E`, `Pr`, `known` and `surely` are as in claims files.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from inspect import isfunction
from typing import Any

from regretless.errors import BadInput
from regretless.language.script import current
from regretless.language.steps import given, new_variable
from regretless.language.variables import declare, sizes_of
from regretless.terms import HISTORY, INT, LAW, REAL, ZERO, Local, Sort, apply, lam, replace, substitute, var
from regretless.terms.expr import Axis, Expr, Value, axis, function, wrap
from regretless.terms.outcomes import of_outcome
from regretless.terms.ranges import unchecked
from regretless.terms.sorts import function_sort
from regretless.terms.trees import OMEGA, Tree, past, random_variable, redraw
from regretless.terms.vocabulary import for_all, vector
from regretless.terms.words import probability as any_law

Law = Expr | Callable[[Expr], Value]  # for each draw, its distribution given the past
DrawOfRound = Callable[[Expr], Value]  # needed where a round has several draws


def _same(t: Expr) -> Expr:
    return t


def draws(width: Value, rounds: Value, law: Law | None = None) -> Expr:
    """Declare the draws, and return them: draws(...)[t] is in range(width).

    `law[t]` is the distribution of draw t, known before it. If none is given, it is arbitrary.
    """
    script, (m, T) = current(), sizes_of((width, rounds))
    if any(variable.is_random for variable in script.variables.values()):
        raise BadInput("call draws(...) before random(...): with no draws, a random variable has any law")
    if script.tree is not None:
        raise BadInput("a theorem has one tree of draws: make each draw richer instead")
    chance = declare("P", LAW, (T, None, m)).term if law is None else _as_process(law, _same, revealed=False).term
    script.tree = Tree(Expr(m), Expr(chance), Expr(T))
    if law is None:
        given(script.tree.width >= 1, script.tree.has_distributions())
    else:
        _presume_law(script.tree)
    return Expr(OMEGA.term, (T,))


def _presume_law(tree: Tree) -> None:
    """A law that the author gives is not assumed to be one: where it is not, the statement is undefined."""
    script = current()
    if script.conclusion is None and (is_law := script.stated(tree.has_distributions())) not in script.presumes:
        script.presumes.append(is_law)


def known(name: str | Value, rounds: Value, *sizes: Value, sort: Sort = REAL, before: DrawOfRound = _same) -> Expr:
    """A process whose value [t] may depend on the draws before draw t, or before draw `before(t)`.

    Of a variable with any law, known(X, t) is the condition that it is known at time t.
    """
    if not isinstance(name, str):
        return any_law.known(name, rounds)
    shape = sizes_of((rounds, *sizes))
    current().processes[name] = lambda values: _as_process(values, before, revealed=False)
    process = declare(name, function_sort(INT, HISTORY, *[INT] * len(sizes), sort), (shape[0], None, *shape[1:])).term
    return vector(rounds, lambda t: Expr(apply(process, t.term, past(before(t)).term), shape[1:]))


def revealed(name: str, rounds: Value, *sizes: Value, sort: Sort = REAL, by: DrawOfRound = _same) -> Expr:
    """A process whose value [t] may depend on the draws up to and including draw t, or draw `by(t)`."""
    script, shape = current(), sizes_of((rounds, *sizes))
    script.processes[name] = lambda values: _as_process(values, by, revealed=True)
    arguments = (shape[0], None, script.require_tree().width.term, *shape[1:])
    process = declare(name, function_sort(INT, HISTORY, INT, *[INT] * len(sizes), sort), arguments).term
    return vector(rounds, lambda t: Expr(apply(process, t.term, past(by(t)).term, OMEGA(by(t)).term), shape[1:]))


def random(name: str, *sizes: Value | Axis, sort: Sort = REAL, before: Value | None = None) -> Expr:
    """A random variable, or an array of them: a function of all the draws, or of those before draw `before`."""
    if current().tree is None and before is None:
        return _with_any_law(name, [axis(size) for size in sizes], sort)
    script, shape = current(), sizes_of(sizes)
    script.processes[name] = lambda value: random_variable(vector(sizes[0], value) if isfunction(value) else value)
    variable = declare(name, function_sort(HISTORY, *[INT] * len(sizes), sort), (None, *shape)).term
    return Expr(apply(variable, past(script.require_tree().depth if before is None else before).term), shape)


def _with_any_law(name: str, axes: list[Axis], sort: Sort) -> Expr:
    def given_as(value: Any) -> Expr:
        array = vector(axes[0], value) if isfunction(value) else wrap(value)
        return Expr(of_outcome(unchecked(array.term)))

    current().processes[name] = given_as
    starts = (ZERO, *(start for start, _ in axes)) if any(start is not ZERO for start, _ in axes) else ()
    shape = (None, *(unchecked(size) for _, size in axes))
    return declare(name, function_sort(*[INT] * len(shape), sort), shape, starts=starts, is_random=True)


def _as_process(values: Expr | Callable[[Expr], Value], draw_of: DrawOfRound, revealed: bool) -> Expr:
    """A value for each round, as a function of the round, the history and (if revealed) the next draw."""
    history, outcome = var("#history", HISTORY), var("#outcome", INT)

    def at_round(t: Expr) -> Value:
        value, now = unchecked(wrap(values[t] if isinstance(values, Expr) else values(t)).term), wrap(draw_of(t))
        if not revealed:
            return lam(history, replace(value, {past(now).term: history, OMEGA.term: history}), "h")
        value = replace(value, {past(now).term: history, OMEGA(now).term: outcome})
        value = substitute(value, {OMEGA.term: redraw(history, now.term, outcome)})
        return lam(history, lam(outcome, value, "k"), "h")

    return function(at_round, INT, "t")


def _entrywise(operator: Callable[[Value], Expr], value: Value) -> Expr:
    array = wrap(value)
    return vector(array.sizes[0], lambda i: _entrywise(operator, array.at(i))) if array.sizes else operator(value)


def _tree(law: Law | None) -> Tree:
    tree = current().require_tree()
    if law is not None:
        tree = Tree(tree.width, _as_process(law, _same, revealed=False), tree.depth)
        _presume_law(tree)
    return tree


def E(value: Value, under: Any = None) -> Expr:
    """The mean; or what it would be if the draws had another law. With no draws, E(X, t) is the mean given F_t."""
    if current().tree is None:
        return any_law.E(value, under)
    return _entrywise(_tree(under).mean, value)


def E_t(round_: Value, value: Value, under: Law | None = None) -> Expr:
    """The expectation given the draws before this round, of a value that is known after it."""
    return _entrywise(lambda entry: _tree(under).average(round_, entry), value)


def Pr(event: Value, under: Any = None) -> Expr:
    """The probability of an event. The second argument is as for `E`."""
    return any_law.Pr(event, under) if current().tree is None else _tree(under).probability(event)


def chances(round_: Value) -> Expr:
    """The distribution of this round's draw, given the past."""
    return current().require_tree().chances(round_)


def outcomes(round_: Value, value: Value) -> Expr:
    """The value at each outcome of this round's draw: E_t(t, X) is dot(chances(t), outcomes(t, X))."""
    return current().require_tree().outcomes(round_, value)


def surely(formula: Value) -> Expr:
    """The formula holds on every path. A hypothesis, step or conclusion about the draws means this already."""
    tree = current().tree
    return any_law.surely(formula) if tree is None else tree.surely(formula)


def as_function(value: Value) -> Expr:
    """A random variable, as a value for the quantifier of `for_all_random`."""
    return random_variable(value)


def for_all_random(claim: Callable[[Expr], Value], before: Value) -> Expr:
    """The claim holds for every random variable that is known before this draw."""
    return for_all(lambda X: claim(X(past(before))), sort=function_sort(HISTORY, REAL))


def arbitrary_random(name: str, before: Value) -> Iterator[Expr]:
    """`for X in arbitrary_random("X", before=t):` steps about any random variable that is known before this draw."""
    variable = new_variable(name, function_sort(HISTORY, REAL))
    with current().within(Local("forall", variable)):
        yield Expr(variable)(past(before))
