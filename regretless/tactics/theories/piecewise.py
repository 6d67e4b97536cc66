"""Indicators, max and floor.

Each gets its bounds as facts, and a maximum is rewritten away when the order of its arguments is known. The rest is
left to `core.cases`.
"""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import permutations

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, by_cases, core, ground_atoms, instance, side
from regretless.tactics.core.matching import quotient
from regretless.tactics.core.method import ROUTINE, Theory
from regretless.tactics.core.problem import Problem
from regretless.tactics.theories.lemmas import axiom, derive, n, x, y
from regretless.terms import BOOL, INT, Term, node, var
from regretless.terms.expr import Expr
from regretless.terms.vocabulary import between, maximum, where

MAX_MULTIPLE = 4
_p = Expr(var("p", BOOL))


@cache
def indicator_range() -> Theorem:
    value = where(_p, 1, 0)
    goal = between(0, value, 1) & (value * value == value)
    return by_cases(_p.term, *(derive(Theory(), goal, K.assume(case.term)) for case in (_p, ~_p)))


@cache
def max_bounds() -> Theorem:
    return derive(Theory(), (x <= maximum(x, y)) & (y <= maximum(x, y)), axiom("max"))


@cache
def max_value() -> Theorem:
    return derive(Theory(), (x <= y) >> (maximum(x, y) == y), axiom("max"))


@cache
def no_integer_between() -> Theorem:
    goal = n * (n - 1) >= 0
    return by_cases(core(n >= 1), *(derive(Theory(), goal, K.assume(core(case))) for case in (n >= 1, n <= 0)))


def _integer_squares(problem: Problem) -> Iterator[Theorem]:
    poly = side(problem.goal)
    for monomial in poly.terms if poly is not None else ():
        for atom in dict.fromkeys(atom for atom in monomial if atom.sort == INT and monomial.count(atom) > 1):
            yield from (instance(no_integer_between(), n=value) for value in (atom, node("neg", atom)))


def _indirect_facts(problem: Problem) -> Iterator[Theorem]:
    """What is known of the inverse, root, maximum or floor of an atom at hand bears on that atom."""
    for fact in problem.context.literals if problem.effort > ROUTINE else ():
        outer = [atom for atom in ground_atoms(fact.conclusion) if atom.op in ("inv", "sqrt", "max", "floor")]
        if any(part in problem.atoms for atom in outer for part in ground_atoms(atom)):
            yield fact


def _related_floors(problem: Problem) -> Iterator[Theorem | None]:
    """floor(k x + c) - k floor(x) is an integer with few values: bound it, and offer them as cases."""
    for outer, inner in permutations(problem.with_op("floor")[:5], 2):
        multiple, offset = quotient(polynomial(outer.args[0]), polynomial(inner.args[0]))
        k = multiple.constant
        if multiple.is_constant() and offset.is_constant() and k.q == 1 and 0 < k <= MAX_MULTIPLE:
            excess = Poly.product(outer) - Poly.product(inner).scale(k) - Poly.number(int(offset.constant.floor()))
            yield problem.settle(K.compare("le", excess))
            yield problem.settle(K.compare("le", Poly.number(k) - excess))
            problem.undecided.update({K.compare("le", Poly.number(value) - excess): None for value in range(int(k.p))})


def _decide_max(context: Context, atom: Term) -> Equation | None:
    for smaller, larger in (atom.args, atom.args[::-1]):
        if order := context.settle(normal(node("le", smaller, larger))):
            return Equation(atom, larger, K.modus_ponens(instance(max_value(), x=smaller, y=larger), order))
    return None


def _indicator_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    yield instance(indicator_range(), p=atom.args[0])


def _max_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    yield instance(max_bounds(), x=atom.args[0], y=atom.args[1])


def _floor_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    yield axiom("floor", x=atom.args[0])


PIECEWISE = Theory(
    rewrites={"max": _decide_max},
    facts={"ite": _indicator_facts, "max": _max_facts, "floor": _floor_facts},
    relations=(_integer_squares, _related_floors, _indirect_facts),
)
