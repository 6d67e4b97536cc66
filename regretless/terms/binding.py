"""Binders and substitution. Capture cannot happen, since bound variables have no names."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import lru_cache

from regretless.terms.sorts import Fn, Sort, SortError, fits
from regretless.terms.term import Term, make, var


def _transform(term: Term, change: Callable[[Term, int], Term | None]) -> Term:
    """Rebuild a term top down. `change` gets a node and the binders above it, and returns None to descend."""
    done: dict[tuple[Term, int], Term] = {}

    def visit(node: Term, level: int) -> Term:
        result = change(node, level)
        if result is None:
            result = done.get((node, level))
        if result is None:
            inner = level + (node.op == "lam")
            args = tuple([visit(arg, inner) for arg in node.args])
            result = done[node, level] = apply(*args) if node.op == "app" else make(node.op, args, node.data)
        return result

    return visit(term, 0)


@lru_cache(maxsize=1 << 14)
def shift(term: Term, by: int) -> Term:
    """The same term, moved under `by` more binders."""

    def change(node: Term, level: int) -> Term | None:
        if node.depth <= level:
            return node
        return make("bound", (), (node.data[0] + by, node.sort)) if node.op == "bound" else None

    return _transform(term, change) if by else term


@lru_cache(maxsize=1 << 15)
def _apply_one(function: Term, argument: Term) -> Term:
    while function.op == "notation":
        function = function.args[0]
    if function.op != "lam":
        return make("app", (function, argument))
    if not fits(argument.sort, function.data[0]):
        raise SortError(f"expected {function.data[0]}, but {argument} is {argument.sort}")

    def change(node: Term, level: int) -> Term | None:
        if node.depth <= level:
            return node
        if node.op != "bound":
            return None
        index = node.data[0]
        return shift(argument, level) if index == level else make("bound", (), (index - 1, node.sort))

    return _transform(function.args[0], change)


def apply(function: Term, *arguments: Term) -> Term:
    """f(a, b, ...), beta-reduced."""
    for argument in arguments:
        function = _apply_one(function, argument)
    return function


def lam(variable: Term, body: Term, name: str | None = None) -> Term:
    """The function variable -> body. `name` is how the variable prints, by default its own."""
    if variable.op != "var" or body.depth:
        raise SortError("only a variable can be bound, and only in a whole term")

    def change(node: Term, level: int) -> Term | None:
        if variable not in node.free:
            return node
        return make("bound", (), (level, variable.sort)) if node is variable else None

    return make("lam", (_transform(body, change),), (variable.sort, variable.data[0] if name is None else name))


def substitute(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace variables, all at once, by terms that fit their sorts."""
    for variable, value in values.items():
        if variable.op != "var" or value.depth or not fits(value.sort, variable.sort):
            raise SortError(f"cannot put {value} ({value.sort}) for {variable} ({variable.sort})")
    return _transform(term, lambda node, _: node if node.free.isdisjoint(values) else values.get(node))


def replace(term: Term, values: Mapping[Term, Term]) -> Term:
    """Replace whole subterms, outermost first."""
    return _transform(term, lambda node, _: values.get(node, None if node.args else node))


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
