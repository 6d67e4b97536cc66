"""Inverses and square roots, and bounds on constants.

To the algebra 1/x and sqrt(x) are unknowns. It is told here that x * (1/x) == 1 and sqrt(x)**2 == x, and their signs,
whenever the sign of x can be shown.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from functools import cache

from flint import fmpq

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, by_cases, core
from regretless.tactics.core.method import Theory
from regretless.tactics.core.rewriting import parts
from regretless.tactics.theories.lemmas import axiom, derive, x, y
from regretless.tactics.theories.piecewise import PIECEWISE
from regretless.terms import ZERO, Term, node
from regretless.terms.vocabulary import exp, sqrt


@cache
def inverse_positive() -> Theorem:
    positive = K.assume(core(x > 0))
    unit = K.modus_ponens(axiom("inverse"), derive(Theory(), x != 0, positive))
    denial = K.assume(core(1 / x <= 0))
    absurd = K.arithmetic([K.Product(fmpq(1), [positive, denial])], [(K.UNIT, unit)])
    return K.discharge(
        positive.conclusion, K.conjoin(K.conjoin(positive, K.by_contradiction(core(1 / x > 0), absurd)), unit)
    )


@cache
def inverse_nonnegative() -> Theorem:
    zero, goal = core(x == 0), (x >= 0) >> (1 / x >= 0)
    at_zero = Equation(x.term, ZERO, K.assume(zero)).within(lambda z: node("inv", z)).theorem
    elsewhere = derive(Theory(), goal, K.assume(K.negate(zero)), inverse_positive())
    return by_cases(zero, derive(Theory(), goal, at_zero), elsewhere)


@cache
def sqrt_positive() -> Theorem:
    return derive(Theory(), (x > 0) >> ((x > 0) & (sqrt(x) > 0) & (sqrt(x) ** 2 == x)), axiom("sqrt"))


@cache
def sqrt_monotone(strict: bool) -> Theorem:
    goal = ((x >= 0) & (x < y)) >> (sqrt(x) < sqrt(y)) if strict else ((x >= 0) & (x <= y)) >> (sqrt(x) <= sqrt(y))
    return derive(FIELD, goal)


@cache
def square_monotone(strict: bool) -> Theorem:
    goal = ((y >= 0) & (x**2 < y**2)) >> (x < y) if strict else ((y >= 0) & (x**2 <= y**2)) >> (x <= y)
    return derive(Theory(), goal)


@cache
def exp_positive() -> Theorem:
    """It is a square, and it has an inverse."""
    square, unit = axiom("exp_add", x=x / 2, y=x / 2), axiom("exp_add", y=-x)
    return derive(Theory(), exp(x) > 0, square, unit)


def enclosure(atom: Term) -> Theorem | None:
    """Rational bounds on a constant."""
    with suppress(K.Rejected):
        return None if atom.free else K.enclose(atom, {})
    return None


def _inverse_facts(context: Context, atom: Term) -> Iterator[Theorem | None]:
    (base,) = atom.args
    signed = context.use(inverse_positive(), x=base) or context.use(inverse_positive(), x=node("neg", base))
    yield signed or context.use(K.axiom("inverse"), x=base)
    if not signed:
        yield context.use(inverse_nonnegative(), x=base) or context.use(inverse_nonnegative(), x=node("neg", base))


def _sqrt_facts(context: Context, atom: Term) -> Iterator[Theorem | None]:
    (radicand,) = atom.args
    is_slow = any(part.op == "sum" for part in parts(atom)) and not context.settle(core(node("lt", ZERO, radicand)))
    positive = None if is_slow and context.session.skimps() else context.use(sqrt_positive(), x=radicand)
    yield positive or context.use(K.axiom("sqrt"), x=radicand)
    yield enclosure(atom)


FIELD = PIECEWISE + Theory(
    facts={"inv": _inverse_facts, "sqrt": _sqrt_facts, "pi": lambda context, atom: [enclosure(atom)]}
)
