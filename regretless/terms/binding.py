"""Binders and substitution. Capture cannot happen, since bound variables have no names."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

from regretless.terms.sorts import Fn, Sort, SortError, fits
from regretless.terms.term import Name, Term, make, var


def _rebuild(term: Term, args: list[Term]) -> Term:
    return _apply_one(args[0], args[1]) if term.op == "app" else make(term.op, tuple(args), term.data)


@lru_cache(maxsize=1 << 13)
def shift(term: Term, by: int, level: int = 0) -> Term:
    """The same term, moved under `by` more binders. Those below `level` are its own."""
    if term.depth <= level or not by:
        return term
    if term.op == "bound":
        return make("bound", (), (term.data[0] + by, term.sort))
    return _rebuild(term, [shift(arg, by, level + (term.op == "lam")) for arg in term.args])


@lru_cache(maxsize=1 << 13)
def _fill(term: Term, value: Term, level: int) -> Term:
    """Put a value for the variable that is bound `level` binders out, and remove that binder."""
    if term.depth <= level:
        return term
    if term.op == "bound":
        return shift(value, level) if term.data[0] == level else make("bound", (), (term.data[0] - 1, term.sort))
    inner, args = level + (term.op == "lam"), []
    for arg in term.args:
        args.append(_fill(arg, value, inner) if arg.depth > inner else arg)
    return _rebuild(term, args)


@lru_cache(maxsize=1 << 13)
def _abstract(term: Term, variable: Term, level: int) -> Term:
    if variable not in term.free:
        return term
    if term is variable:
        return make("bound", (), (level, variable.sort))
    inner, args = level + (term.op == "lam"), []
    for arg in term.args:
        args.append(_abstract(arg, variable, inner) if variable in arg.free else arg)
    return _rebuild(term, args)


@lru_cache(maxsize=1 << 13)
def _substitute(term: Term, values: tuple[tuple[Term, Term], ...]) -> Term:
    if term.op == "var":
        return values[0][1]
    args = []
    for arg in term.args:
        if not arg.free:
            args.append(arg)
        elif len(values) == 1:
            args.append(_substitute(arg, values) if values[0][0] in arg.free else arg)
        else:
            relevant = tuple([pair for pair in values if pair[0] in arg.free])
            args.append(_substitute(arg, relevant) if relevant else arg)
    return _rebuild(term, args)


def _apply_one(function: Term, argument: Term) -> Term:
    if function.op == "notation":
        value = _apply_one(function.args[0], argument)
        is_defined_word = type(function.data) is Name  # an entry of inv(A) keeps that name
        return make("notation", (value, *function.args[1:], argument), function.data) if is_defined_word else value
    if function.op == "provided":
        return make("provided", (_apply_one(function.args[0], argument), function.args[1]))
    if function.op != "lam":
        return make("app", (function, argument))
    if not fits(argument.sort, function.data[0]):
        raise SortError(f"expected {function.data[0]}, but {argument} is {argument.sort}")
    return _fill(function.args[0], argument, 0)


def apply(function: Term, *arguments: Term) -> Term:
    """f(a, b, ...), beta-reduced."""
    for argument in arguments:
        function = _apply_one(function, argument)
    return function


def lam(variable: Term, body: Term, name: str | None = None) -> Term:
    """The function variable -> body. `name` is how the variable prints, by default its own."""
    if variable.op != "var" or body.depth:
        raise SortError("only a variable can be bound, and only in a whole term")
    label = variable.data[0] if name is None else name
    return make("lam", (_abstract(body, variable, 0),), (variable.sort, label))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace variables, all at once, by terms that fit their sorts."""
    relevant = []
    for variable, value in values.items():
        if variable.op != "var" or value.depth or (value.sort != variable.sort and not fits(value.sort, variable.sort)):
            raise SortError(f"cannot put {value} ({value.sort}) for {variable} ({variable.sort})")
        if variable in term.free:
            relevant.append((variable, value))
    return _substitute(term, tuple(relevant)) if relevant else term


def replace(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace whole subterms, outermost first."""
    return _replace(term, dict(values))


def _replace(term: Term, done: dict[Term, Term]) -> Term:
    if term not in done:
        done[term] = _rebuild(term, [_replace(arg, done) for arg in term.args]) if term.args else term
    return done[term]


def map_body(function: Term, change: Callable[[Term, Term], Term]) -> Term:
    """The function x -> change(x, function(x)). Other terms that `change` uses must be shifted by 1."""
    if not isinstance(function.sort, Fn):
        raise SortError(f"{function} is not a function")
    x = make("bound", (), (0, function.sort.argument))
    return make("lam", (change(x, apply(shift(function, 1), x)),), (x.sort, ""))


def fresh(name: str, sort: Sort, *avoid: Term) -> Term:
    """A variable whose name, primed as needed, is free in none of the terms."""
    taken = {variable.data[0] for term in avoid for variable in term.free}
    while name in taken:
        name += "'"
    return var(name, sort)


def open_binder(function: Term, *avoid: Term) -> tuple[Term, Term]:
    """A fresh variable, and the function's value there."""
    if not isinstance(function.sort, Fn):
        raise SortError(f"{function} is not a function")
    name = function.data[1] if function.op == "lam" else ""
    variable = fresh(name or "i", function.sort.argument, function, *avoid)
    return variable, apply(function, variable)
