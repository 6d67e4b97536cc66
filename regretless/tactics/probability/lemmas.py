"""The rules of means, proved from what holds of every finite space. Each assumes those facts, and nothing else.

U and V are random variables. A lemma about a conditional mean is read at the outcome `w` and the time `t`.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.calculus import CALCULUS
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import (
    Equation,
    at,
    by_cases,
    core,
    forget_witness,
    generalized,
    instance,
    multiplied,
    witness_property,
)
from regretless.tactics.core.method import FULL, THOROUGH, Theory
from regretless.tactics.core.plan import deepen
from regretless.tactics.core.search import start
from regretless.tactics.probability.means import EXPECTATION, Mean, inside
from regretless.tactics.theories import sum_lemmas
from regretless.tactics.theories.lemmas import a, axiom, b, derive, high, j, low, u, v
from regretless.tactics.theories.sums import SUMS
from regretless.terms import BOOL, INT, VECTOR, ZERO, Fn, Term, lam, var, within
from regretless.terms.expr import Expr, Value, entrywise, function
from regretless.terms.outcomes import KERNEL, OUTCOME, OUTCOMES, SPACE
from regretless.terms.vocabulary import every, exp, largest, some, where
from regretless.terms.words.probability import known_at

s, t, w, _v, _x = (Expr(var(name, INT)) for name in ("s", "t", "w", "?v", "?x"))
U, V = (Expr(var(name, VECTOR)) for name in "UV")
X, Y = U(OUTCOME), V(OUTCOME)
_K, _GIVEN = Expr(KERNEL), Mean(t.term, w.term)
_READY = (t >= 0) & Expr(inside(w.term))


def space(name: str, *values: Value) -> Theorem:
    """A fact about the space at these times and outcomes, under its conditions."""
    theorem = K.assume(core(SPACE[name]))
    for value in values:
        theorem = at(theorem, core(value))
    return theorem


def _granted(theorem: Theorem, *facts: Theorem) -> Theorem:
    """With its leading conditions met from these facts."""
    context = start(Theory()).add(*facts)
    while theorem.conclusion.op == "implies" and (met := context.settle(theorem.conclusion.args[0])):
        theorem = K.modus_ponens(theorem, met)
    return theorem


def summed(index: Expr, fact: Theorem, body: Value) -> Theorem:
    """From 0 <= body, or 0 == body, at any outcome: the same of the sum."""
    relation = "eq" if fact.conclusion.op == "eq" else "le"
    rule = instance(sum_lemmas.sum_sign(relation), low=0, high=OUTCOMES, u=lam(index.term, core(body)))
    return K.modus_ponens(rule, generalized(index.term, K.discharge(inside(index.term), fact)))


def _setting(is_given: bool) -> tuple[Mean, Theorem]:
    return (_GIVEN, K.assume(core(_READY))) if is_given else (EXPECTATION, K.TRUTH)


def _weight(is_given: bool) -> Theorem:
    """The weight of the outcome ?v is not negative."""
    mean, ready = _setting(is_given)
    fact = _granted(space("nonnegative", t, w, _v) if is_given else space("positive", _v), ready, _in(_v))
    return derive(Theory(), Expr(mean.weight(_v.term)) >= 0, fact)


def _in(outcome: Expr) -> Theorem:
    return K.assume(inside(outcome.term))


@cache
def total(is_given: bool) -> Theorem:
    """The mean of 1 is 1. Like each lemma that follows, it is an implication from `_READY` or from `true`."""
    _, ready = _setting(is_given)
    return K.discharge(ready.conclusion, _granted(space("averaging", t, w), ready) if is_given else space("total"))


@cache
def sign(is_given: bool, relation: str) -> Theorem:
    """What is 0, at least 0 or positive at every outcome has such a mean."""
    mean, ready = _setting(is_given)
    premise = K.assume(core(every(OUTCOMES, lambda v: entrywise(relation, 0, U(v)))))
    here, weight = _granted(at(premise, _v.term), _in(_v)), Expr(mean.weight(_v.term))
    if relation == "eq":
        whole = summed(_v, derive(Theory(), weight * U(_v) == 0, here), weight * U(_v))
    else:
        term = multiplied(_weight(is_given), derive(Theory(), U(_v) >= 0, here))
        whole = summed(_v, term, weight * U(_v))
    if relation == "lt":
        values: dict[str, Value] = {"u": lam(_v.term, (weight * U(_v)).term), "v": lam(_v.term, weight.term)}
        rule = instance(sum_lemmas.sum_positive_with(), low=0, high=OUTCOMES, **values)
        each = K.conjoin(term, derive(Theory(), (weight > 0) >> (weight * U(_v) > 0), here))
        each = generalized(_v.term, K.discharge(inside(_v.term), each))
        whole = start(SUMS).add(each, K.modus_ponens(total(is_given), ready)).meet(rule, THOROUGH) or whole
    return K.discharge(ready.conclusion, K.discharge(premise.conclusion, whole))


@cache
def vanishing() -> Theorem:
    """What is at least 0 at every outcome, and has a mean of at most 0, is at most 0 at the outcome w."""
    premise = K.assume(core(every(OUTCOMES, lambda v: U(v) >= 0)))
    weight = Expr(EXPECTATION.weight(_v.term))
    each = multiplied(_weight(False), _granted(at(premise, _v.term), _in(_v)))
    each = generalized(_v.term, K.discharge(inside(_v.term), each))
    rule = instance(sum_lemmas.sum_term(), low=0, high=OUTCOMES, j=w, u=lam(_v.term, (weight * U(_v)).term))
    term = K.modus_ponens(rule, derive(Theory(), rule.conclusion.args[0], each, _in(w)))
    whole = derive(Theory(), (EXPECTATION(X) <= 0) >> (U(w) <= 0), term, _granted(space("positive", w), _in(w)))
    return K.discharge(inside(w.term), K.discharge(premise.conclusion, whole))


def is_known(value: Value, time: Value) -> Term:
    return core(known_at(Expr(core(value)), Expr(core(time))))


@cache
def taking_out() -> Theorem:
    """If U is known at t, then E(UV, t) = U E(V, t)."""
    ready, premise = K.assume(core(_READY)), K.assume(is_known(X, t))
    same = _granted(at(_granted(at(premise, w.term), ready), _v.term), _in(_v))
    gap = _K(t, w, _v) * (U(_v) - U(w)) * V(_v)
    whole = summed(_v, derive(Theory(), gap == 0, same), gap)
    return K.discharge(ready.conclusion, K.discharge(premise.conclusion, whole))


@cache
def tower(is_given: bool) -> Theorem:
    """For t <= s, E(E(U, s), t) = E(U, t); and for 0 <= s, E(E(U, s)) = E(U)."""
    mean, ready = _setting(is_given)
    order = K.assume(core(t <= s if is_given else s >= 0))
    law = space("tower", t, s, w, _v) if is_given else space("stationary", s, _v)
    law = _granted(_granted(law, ready, order), ready, order, _in(_v))
    chain = Expr(mean.weight(_x.term)) * _K(s, _x, _v)
    gap = (entrywise("sum", 0, OUTCOMES, lam(_x.term, chain.term)) - mean.weight(_v.term)) * U(_v)
    weighted = summed(_v, derive(Theory(), gap == 0, law), gap)
    ends: dict[str, Value] = {"low": 0, "high": OUTCOMES, "low2": 0, "high2": OUTCOMES}
    swapped = instance(sum_lemmas.sum_swap(), w=lam(_x.term, lam(_v.term, (chain * U(_v)).term)), **ends)
    whole = derive(Theory(), mean(Mean(s.term)(X)) == mean(X), weighted, swapped)
    return K.discharge(ready.conclusion, K.discharge(order.conclusion, whole))


@cache
def cauchy_schwarz(is_given: bool) -> Theorem:
    """E(UV)² <= E(U²) E(V²), since the mean of (aU - bV)² is never negative."""
    mean, ready = _setting(is_given)
    A, B, C = mean(X * X), mean(X * Y), mean(Y * Y)

    def squared(a: Value, b: Value) -> Theorem:
        value = a * U(_v) - b * V(_v)
        term = multiplied(_weight(is_given), K.instantiate(square(), {var("y"): core(value)}))
        return summed(_v, term, Expr(mean.weight(_v.term)) * value**2)

    a, b, c = (Expr(var(name)) for name in "abc")
    premise = (c * (a * c - b * b) >= 0) & (c >= 0) & (b * b * a - 2 * b * b * (a + 1) + c * (a + 1) ** 2 >= 0)
    rule = instance(derive(Theory(), (a >= 0) >> (premise >> (b * b <= a * c))), a=A, b=B, c=C)
    facts = squared(1, 0), squared(C, B), squared(0, 1), squared(B, A + 1)
    return K.discharge(ready.conclusion, _granted(rule, *facts))


@cache
def square() -> Theorem:
    return derive(Theory(), Expr(var("y")) ** 2 >= 0)


def scalar(claim: Value) -> Theorem:
    """A lemma about numbers, by the methods for those."""
    if (proof := deepen(start(SUMS + CALCULUS), core(claim), FULL)) is None:
        raise RuntimeError(f"a built-in lemma was not proved: {claim}")
    return proof


@cache
def absolute_square() -> Theorem:
    return derive(SUMS, abs(Expr(var("x"))) ** 2 == Expr(var("x")) ** 2)


@cache
def indicator_square() -> Theorem:
    return derive(SUMS, where(var("p", BOOL), 1, 0) ** 2 == where(var("p", BOOL), 1, 0))


@cache
def exp_sign() -> Theorem:
    return derive(SUMS, exp(Expr(var("x"))) >= 0)


@cache
def union() -> Theorem:
    """If p implies that some A(i) holds, its indicator is at most the sum of theirs."""
    p, A = Expr(var("p", BOOL)), Expr(var("A", Fn(INT, BOOL)))
    each = function(lambda i: where(A(i), 1, 0), INT)
    count, premise = entrywise("sum", low, high, each), K.assume(core(p >> some(low, high, A)))
    exists = K.modus_ponens(premise, K.assume(p.term))
    term = instance(sum_lemmas.sum_term(), low=low, high=high, j=j, u=each)
    one = forget_witness(exists, j.term, derive(SUMS, count >= 1, K.assume(witness_property(exists, j.term)), term))
    whole = derive(SUMS, where(p, 1, 0) <= count, K.discharge(p.term, one), derive(SUMS, count >= 0))
    return K.discharge(premise.conclusion, whole)


def under_sum(mean: Mean, index: Term, equation: Theorem) -> Theorem:
    """The weighted sum of an equation that holds for every index, and that may mention the outcome too."""
    if equation.conclusion.op != "eq":
        return equation
    gap = Expr(mean.weight(index)) * equation.conclusion.args[1]
    return summed(
        Expr(index), Equation(equation.conclusion.args[1], ZERO, equation).times(mean.weight(index)).theorem, gap
    )


def is_distribution(context: Context, mean: Mean) -> list[Theorem]:
    is_given = mean.time is not None
    values = {"t": mean.time, "w": mean.at} if mean.time is not None else {}
    signs = generalized(_v.term, K.discharge(inside(_v.term), _weight(is_given)))
    both = instance(K.discharge(_setting(is_given)[1].conclusion, signs), **values), instance(total(is_given), **values)
    return [space("inhabited"), *filter(None, map(context.meet, both))]


def up_to(
    context: Context,
    index: Term,
    low: Term,
    high: Term,
    claim: Callable[[Value], Term],
    step: Theorem,
    start: Callable[[Context, Term], Theorem | None],
) -> Theorem | None:
    """claim(high), by induction. `step` has claim(index + 1) from claim(index), and `start` the claim up to `low`."""
    rule = instance(sum_lemmas.bounded_induction(), p=lam(index, claim(index)), low=low, high=high)
    steps = generalized(index, K.discharge(within(index, low, high), K.discharge(claim(index), step)))
    order = core(Expr(low) <= high)
    first, empty = start(context, low), start(context.assuming(K.negate(order)), high)
    last = first and context.assuming(order).meet(K.specialize(K.modus_ponens(rule, K.conjoin(first, steps)), high))
    return last and empty and by_cases(order, last, empty)


@cache
def largest_term() -> Theorem:
    """A maximum is attained, so exp(a max u - b) is at most a sum of nonnegative terms v(i) >= exp(a u(i) - b)."""
    premise = K.assume(core((low < high) & every(low, high, lambda i: exp(a * u(i) - b) <= v(i))))
    top, keep = largest(low, high, u), function(lambda i: True, INT)
    first = axiom("bigmax", keep=keep, i=low)
    attained = K.split(K.modus_ponens(first, derive(Theory(), first.conclusion.args[0], premise)))[1]
    witness, term = K.assume(witness_property(attained, j.term)), instance(sum_lemmas.sum_term(), u=v)
    there = derive(SUMS, exp(a * top - b) <= v(j), witness, premise)
    below = derive(SUMS, exp(a * top - b) <= entrywise("sum", low, high, v), there, witness, term, premise)
    return K.discharge(premise.conclusion, forget_witness(attained, j.term, below))
