"""Lemmas on sums and products over a range, each by induction on its upper end."""

from __future__ import annotations

from functools import cache

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.derived import by_cases, core, generalized, instance
from regretless.tactics.core.method import Theory
from regretless.tactics.theories.lemmas import axiom, by_induction, derive, high, j, low, n, u, v
from regretless.terms import BOOL, INT, VECTOR, Fn, var
from regretless.terms.expr import Expr, Value, entrywise, function
from regretless.terms.vocabulary import every, product, total, where

_w = Expr(var("w", Fn(INT, VECTOR)))
_p = Expr(var("p", Fn(INT, BOOL)))
_low2, _high2 = Expr(var("low2", INT)), Expr(var("high2", INT))


def _sum(body: Expr) -> Expr:
    return entrywise("sum", low, high, body)


def _by_last_term(claim: Expr, *bodies: Expr, op: str = "sum") -> Theorem:
    """Induction on `high`, unfolding the sum or product of each body."""
    base = [axiom(f"{op}_empty", u=body) for body in bodies]
    return by_induction(Theory(), high, low, claim, base, lambda _: [axiom(f"{op}_step", u=body) for body in bodies])


def _sign(relation: str, value: Value) -> Expr:
    return entrywise(relation, 0, value)


@cache
def sum_sign(relation: str) -> Theorem:
    """Terms that are all >= 0, all 0, or all > 0 have such a sum; the last if there is a term."""
    claim = every(low, high, lambda i: _sign(relation, u(i))) >> _sign(relation, _sum(u))
    if relation != "lt":
        return _by_last_term(claim, u)
    return derive(Theory(), (low < high) >> claim, instance(sum_term(), j=low))


@cache
def sum_term() -> Theorem:
    claim = (every(low, high, lambda i: u(i) >= 0) & (low <= j) & (j < high)) >> (u(j) <= _sum(u))
    return by_induction(Theory(), high, low, claim, [], lambda _: [axiom("sum_step"), sum_sign("le")])


@cache
def sum_positive_with() -> Theorem:
    """Nonnegative terms u, which are positive wherever the terms v are, have a positive sum if v has."""
    follows = every(low, high, lambda i: (u(i) >= 0) & ((v(i) > 0) >> (u(i) > 0)))
    step = [axiom("sum_step"), axiom("sum_step", u=v), sum_sign("le")]
    claim = (follows & (_sum(v) > 0)) >> (_sum(u) > 0)
    return by_induction(Theory(), high, low, claim, [axiom("sum_empty", u=v)], lambda _: step)


@cache
def at_most_one() -> Theorem:
    """Events of which no two happen together."""
    counted, last = function(lambda i: where(_p(i), 1, 0), INT), _p(high)

    def exclusive(end: Value) -> Expr:
        return every(low, end, lambda i: _p(i) >> every(low, i, lambda k: ~_p(k)))

    def step(before: Theorem) -> list[Theorem]:
        given = K.assume(core(exclusive(high + 1)))
        few = K.modus_ponens(before, derive(Theory(), exclusive(high), given))
        zeros = instance(sum_sign("eq"), u=counted)
        facts = (given, K.assume(core(low <= high)), K.assume(last.term))
        none = K.modus_ponens(zeros, derive(Theory(), zeros.conclusion.args[0], *facts))
        cases = (none, K.assume(last.term)), (few, K.assume((~last).term))
        most = by_cases(last.term, *(derive(Theory(), _sum(counted) + counted(high) <= 1, *case) for case in cases))
        return [K.discharge(given.conclusion, most), axiom("sum_step", u=counted)]

    claim = exclusive(high) >> (_sum(counted) <= 1)
    return by_induction(Theory(), high, low, claim, [axiom("sum_empty", u=counted)], step)


@cache
def sum_split() -> Theorem:
    claim = ((low <= j) & (j <= high)) >> (_sum(u) == total(low, j, u) + total(j, high, u))
    base = [axiom("sum_empty", low=j)]
    return by_induction(Theory(), high, j, claim, base, lambda _: [axiom("sum_step"), axiom("sum_step", low=j)])


@cache
def sum_shift() -> Theorem:
    shifted = function(lambda i: u(i + j), INT)
    moved = {"low": low + j, "high": high + j}
    base = [axiom("sum_empty", **moved), axiom("sum_empty", u=shifted)]
    step = [axiom("sum_step", **moved), axiom("sum_step", u=shifted)]
    return by_induction(Theory(), high, low, total(low + j, high + j, u) == _sum(shifted), base, lambda _: step)


@cache
def telescope() -> Theorem:
    gaps = function(lambda i: u(i + 1) - u(i), INT)
    return _by_last_term((low <= high) >> (_sum(gaps) == u(high) - u(low)), gaps)


@cache
def sum_delta() -> Theorem:
    picked = function(lambda i: where(i == j, u(i), 0), INT)
    return _by_last_term(_sum(picked) == where((low <= j) & (j < high), u(j), 0), picked)


@cache
def sum_swap() -> Theorem:
    def inner(end: Value) -> Expr:
        return function(lambda k: total(low, end, lambda i: _w(i, k)), INT)

    def columns(name: str, gap: Expr) -> list[Theorem]:
        each = generalized(j.term, axiom(name, u=function(lambda i: _w(i, j), INT)))
        return [each, instance(sum_sign("eq"), low=_low2, high=_high2, u=gap)]

    rows = function(lambda i: total(_low2, _high2, _w(i)), INT)
    claim = _sum(rows) == total(_low2, _high2, inner(high))
    growth = function(lambda k: inner(high + 1)(k) - inner(high)(k) - _w(high, k), INT)
    base = [axiom("sum_empty", u=rows), *columns("sum_empty", inner(high))]
    step = [axiom("sum_step", u=rows), *columns("sum_step", growth)]
    return by_induction(Theory(), high, low, claim, base, lambda _: step)


@cache
def product_sign(relation: str) -> Theorem:
    claim = every(low, high, lambda i: _sign(relation, u(i))) >> _sign(relation, product(low, high, u))
    return _by_last_term(claim, u, op="prod")


@cache
def product_equal() -> Theorem:
    claim = every(low, high, lambda i: u(i) == v(i)) >> (product(low, high, u) == product(low, high, v))
    return _by_last_term(claim, u, v, op="prod")


@cache
def bounded_induction() -> Theorem:
    """p(low), and p(i) implies p(i + 1) on range(low, high), give p on range(low, high + 1)."""
    premise = core(_p(low) & every(low, high, lambda i: _p(i) >> _p(i + 1)))
    given = K.assume(premise)
    each = by_induction(Theory(), n, low, ((low <= n) & (n < high + 1)) >> _p(n), [given], lambda _: [given])
    return K.discharge(premise, generalized(n.term, each))
