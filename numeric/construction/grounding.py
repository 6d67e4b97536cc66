"""Unrolling: once sizes and indices are known, a statement is about finitely many scalars, its *cells*.

At n = 2, `sum(p[i] for i in range(n)) == 1` becomes `p[0] + p[1] == 1`. The exact evaluator does this by itself when an
entry's value is a variable, so unrolling knows every operator that the judge knows.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache, partial
from typing import Any

from regretless.numeric.construction.sampling import Sampler
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact, as_term
from regretless.numeric.judge.formulas import is_first_order, meaning
from regretless.numeric.judge.functions import Function, Index, Point, Table, arguments_of, is_discrete
from regretless.numeric.judge.systems import TooLarge, Undefined
from regretless.terms import (
    BOOL,
    HISTORY,
    INT,
    ONE,
    Fn,
    Sort,
    Statement,
    Term,
    Variable,
    conjuncts,
    lam,
    node,
    open_binder,
    spine,
    subterms,
    var,
)

__all__ = [
    "Ground", "Point", "dimension", "identity", "indices", "is_first_order", "meaning", "most_paths", "prenex",
    "separate", "structure", "trees",
]  # fmt: skip

MAX_CELLS = 2_000


def separate(formulas: Iterable[Term]) -> list[Term]:
    """The conjuncts of the formulas, through notation, `all` and `surely`."""
    return [part for formula in formulas for conjunct in conjuncts(formula) for part in _separate(conjunct)]


@lru_cache(maxsize=1 << 10)
def _separate(formula: Term) -> tuple[Term, ...]:
    if formula.op == "notation":
        parts = separate(formula.args[:1])
    elif formula.op in ("all", "surely"):
        index, body = open_binder(formula.args[2], formula)
        name = index.data[0].rstrip("'")
        parts = [node(formula.op, *formula.args[:2], lam(index, part, name)) for part in separate([body])]
    else:
        return (formula,)
    return tuple(parts)


def prenex(formula: Term) -> Statement:
    """A formula as a statement about its free and its leading universal variables, with its premises as hypotheses."""
    premises: list[Term] = []
    while formula.op in ("implies", "forall"):
        if formula.op == "forall":
            _, formula = open_binder(formula.args[0], *premises)
        else:
            premises.append(formula.args[0])
            formula = formula.args[1]
    variables = [Variable(term) for term in subterms(*premises, formula) if term.op == "var"]
    return Statement(tuple(variables), tuple(premises), formula)


@lru_cache(maxsize=1 << 12)
def _indices(formula: Term) -> frozenset[Term]:
    places: list[Term] = []
    for term in meaning(formula):
        if term.op in ("sum", "prod", "bigmax", "bigmin", "all", "any", "surely"):
            places += term.args[:2]
        elif term.op in ("vec", "expect"):
            places += term.args[::2]
        elif term.op == "app" and isinstance(sort := term.args[0].sort, Fn) and sort.argument in (INT, HISTORY):
            places.append(term.args[1])
    return frozenset(part for part in subterms(*places) if part.op == "var")


def structure(variables: Sequence[Variable], formulas: Iterable[Term]) -> list[Variable]:
    """The variables that must be known before the formulas can be unrolled over the others."""
    sizes = [size for variable in variables for size in variable.shape if size is not None]
    needed = frozenset[Term]().union(*[size.free for size in sizes], *map(_indices, formulas))

    def is_structure(sort: Sort) -> bool:
        arguments, result = arguments_of(sort)
        return not is_discrete(sort) or result == BOOL or (result == INT and HISTORY in arguments)

    return [variable for variable in variables if variable.term in needed or is_structure(variable.term.sort)]


def dimension(function: Term, formulas: Iterable[Term]) -> Term:
    """The length of the vectors that a function is applied to."""
    uses = (spine(term) for formula in formulas for term in meaning(formula) if term.op == "app")
    vectors = (part for head, arguments in uses if head is function for part in arguments if part.op == "vec")
    return next((vector.args[0] for vector in vectors if not vector.args[0].depth), ONE)


def trees(formulas: Iterable[Term]) -> list[tuple[Term, Term]]:
    """The width and the depth of each tree of draws."""
    terms = (term for formula in formulas for term in meaning(formula) if term.op in ("expect", "surely"))
    shapes = ((term.args[0], term.args[2 if term.op == "expect" else 1]) for term in terms)
    return list(dict.fromkeys(shape for shape in shapes if not shape[1].depth))


def most_paths(shapes: Iterable[tuple[Term, Term]], evaluator: Evaluator) -> int:
    known = (shape for shape in shapes if all(size.free <= evaluator.values.keys() for size in shape))
    return max((evaluator.value(width) ** min(max(evaluator.value(depth), 0), 64) for width, depth in known), default=1)


def identity(point: Point) -> tuple[Any, ...]:
    return tuple(tuple(value.entries.items()) if isinstance(value, Table) else value for value in point.values())


class Ground:
    """Formulas over the cells of the unknown variables, at known values of the others."""

    def __init__(
        self,
        variables: Sequence[Variable],
        known: Mapping[Term, Any],
        unknown: Sequence[Variable],
        budget: int,
        numbers: Exact | None = None,
    ) -> None:
        self.known, self.unknown = dict(known), unknown
        self.cells: dict[Term, tuple[Variable, Index]] = {}
        self.skipped = False  # whether some formula could not be unrolled, and was taken to be true
        point = dict(known)
        for variable in unknown:
            cell = partial(self._cell, variable)
            point[variable.term] = Table(fill=cell) if isinstance(variable.term.sort, Fn) else cell(())
        self.evaluator = Evaluator(numbers or Exact(hints=Sampler), variables, point, budget)
        for variable in unknown:
            function = self.evaluator.values[variable.term]
            if isinstance(function, Function) and None not in function.sizes:
                for index in indices(function):
                    point[variable.term].at(index)

    def _cell(self, variable: Variable, index: Index) -> Term:
        if len(self.cells) >= MAX_CELLS:
            raise TooLarge("the arrays have too many entries")
        cell = var(f"{variable.name}{list(index)}", arguments_of(variable.term.sort)[1]) if index else variable.term
        self.cells[cell] = variable, index
        return cell

    def unroll(self, formula: Term) -> Term | None:
        """None if it is undefined whatever the cells are."""
        try:
            return as_term(self.evaluator.value(formula))
        except Undefined:
            return None


def indices(array: Function) -> Iterable[Index]:
    sizes = [max(size or 0, 0) for size in array.sizes]
    if max(sizes) > MAX_CELLS:
        raise TooLarge("an array has too many entries")
    return itertools.product(*map(range, sizes))
