"""Limits of sequences, from the definition.

A sequence is a term in the integer `N`. An `Event` is a formula in it that holds from some point on, and `deduce`
makes one event from others by ordinary proof. Each lemma here is then a choice of δ. Only `monotone_converges` needs
the axiom of completeness.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, reduce
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.analysis.support import certainly, described, meet, prove, use
from regretless.tactics.calculus import CALCULUS
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import (
    at,
    by_example,
    core,
    forget_witness,
    generalized,
    instance,
    witness_property,
)
from regretless.tactics.core.method import Theory
from regretless.tactics.core.search import start
from regretless.tactics.theories.exponentials import EXPONENTIALS
from regretless.tactics.theories.lemmas import a, axiom, b, by_induction, derive, j, n, u, v, x, y
from regretless.terms import BOOL, FALSE, INT, Fn, Term, lam, node, var
from regretless.terms.expr import Expr, Value, entrywise, function, wrap
from regretless.terms.vocabulary import floor, for_all, maximum
from regretless.terms.words.analysis import eventually, is_near, tends

N, i, epsilon = Expr(var("n′", INT)), Expr(var("i′", INT)), Expr(var("ε′"))
w = Expr(var("w", u.term.sort))
SCALARS = EXPONENTIALS + CALCULUS


def sequence(value: Value) -> Expr:
    return Expr(lam(N.term, wrap(value).term))


def onwards(first: Value, holds: Callable[[Expr], Value]) -> Expr:
    return entrywise("forall", function(lambda k: (k >= first) >> holds(k), INT))


def always(formula: Value) -> Term:
    return core(eventually(sequence(formula)))


def approaches(term: Value, value: Value) -> Term:
    return core(tends(sequence(term), value))


def diverges(term: Value) -> Term:
    """It tends to infinity."""
    return core(for_all(lambda bound: eventually(lambda k: sequence(term)(k) >= bound)))


class Event(NamedTuple):
    formula: Term
    theorem: Theorem


class Limit(NamedTuple):
    term: Expr
    value: Expr
    theorem: Theorem


def assumed(formula: Value) -> Event:
    return Event(core(formula), K.assume(always(formula)))


def supposed(term: Value, value: Value) -> Limit:
    return Limit(wrap(term), wrap(value), K.assume(approaches(term, value)))


def closed(theorem: Theorem | None, *premises: Term) -> Theorem:
    """A lemma: the conjunction of the premises implies what was proved from them."""
    result, whole = certainly(theorem), reduce(lambda p, q: node("and", p, q), premises)
    for premise in premises:
        result = K.discharge(premise, result)
    for _ in premises:
        result = certainly(meet(start(Theory()), result, K.assume(whole)))
    return K.discharge(whole, result)


def lemma_context(*conditions: Value) -> Context:
    return start(SCALARS).add(*[K.assume(core(condition)) for condition in conditions])


# Events


def starting(first: Value, formula: Value, proof: Theorem) -> Event:
    """From the theorem that it holds for all integers from `first` on."""
    return Event(core(formula), by_example(always(formula), core(first), proof))


def beyond(first: Value) -> Event:
    late = core(first <= N)
    return starting(first, late, generalized(N.term, K.discharge(late, K.assume(late))))


def opened(event: Event, first: Expr, work: Callable[[Theorem], Theorem | None]) -> Theorem | None:
    """What follows from the event holding from the new variable `first` on."""
    proof = work(K.assume(witness_property(event.theorem, first.term)))
    return proof and forget_witness(event.theorem, first.term, proof)


@cache
def _both() -> Theorem:
    p, q, r = (Expr(var(name, Fn(INT, BOOL))) for name in "pqr")
    left, right = assumed(p(N)), assumed(q(N))
    rule = core(entrywise("forall", sequence((p(N) & q(N)) >> r(N))))

    def later(from_i: Theorem, from_j: Theorem) -> Theorem:
        instances = [at(fact, N.term) for fact in (from_i, from_j, K.assume(rule))]
        proof = derive(SCALARS, (maximum(i, j) <= N) >> r(N), *instances)
        return starting(maximum(i, j), r(N), generalized(N.term, proof)).theorem

    proof = opened(left, i, lambda from_i: opened(right, j, lambda from_j: later(from_i, from_j)))
    return closed(proof, always(p(N)), always(q(N)), rule)


def _joined(left: Event, right: Event, proof: Theorem) -> Event:
    """The proof may assume the conjunction of the two."""
    step = generalized(N.term, K.discharge(node("and", left.formula, right.formula), proof))
    rule = instance(_both(), p=sequence(left.formula), q=sequence(right.formula), r=sequence(proof.conclusion))
    return Event(proof.conclusion, K.modus_ponens(rule, K.conjoin(K.conjoin(left.theorem, right.theorem), step)))


def deduce(
    context: Context,
    formula: Value | Callable[[Context], Theorem | None],
    *events: Event | None,
    facts: Iterable[Theorem] = (),
) -> Event | None:
    """An event that follows from these at each N. It is given as a formula, or by the function that proves it."""
    if not all(events):
        return None
    left, *others, right = [event for event in (beyond(1), *events) if event] + [beyond(1)] * (not events)
    for other in others:
        left = _joined(left, other, K.assume(node("and", left.formula, other.formula)))
    inner = context.changed(locals=(*context.locals, N.term)).assuming(node("and", left.formula, right.formula))
    inner = inner.add(*facts, focus=True)
    proof = prove(inner, formula) if isinstance(formula, Expr | Term) else formula(inner)  # type: ignore[operator]
    return proof and _joined(left, right, proof)


def near(context: Context, limit: Limit, delta: Value) -> Event | None:
    proof = meet(context, K.specialize(limit.theorem, core(delta)))
    return proof and Event(core(is_near(limit.term, limit.value, wrap(delta))), proof)


def above(term: Value, divergence: Theorem, bound: Value) -> Event:
    return Event(core(wrap(term) >= bound), K.specialize(divergence, core(bound)))


def by_epsilon(context: Context, term: Value, value: Value, near_: Callable[[Context, Expr], Event | None]) -> Theorem:
    """`near_` gives the event for an ε > 0, from its formula."""
    positive = core(epsilon > 0)
    event = certainly(near_(context.assuming(positive), is_near(wrap(term), wrap(value), epsilon)))
    return K.generalize(approaches(term, value), epsilon.term, K.discharge(positive, event.theorem))


# The lemmas, about the sequences u, v and w


U, V, W = u(N), v(N), w(N)
_U, _V = supposed(U, a), supposed(V, b)


@cache
def _constant() -> Theorem:
    return by_epsilon(lemma_context(), a, a, deduce)


@cache
def _sum() -> Theorem:
    def event(context: Context, goal: Expr) -> Event | None:
        return deduce(context, goal, near(context, _U, epsilon / 2), near(context, _V, epsilon / 2))

    return closed(by_epsilon(lemma_context(), U + V, a + b, event), approaches(U, a), approaches(V, b))


@cache
def _sandwich() -> Theorem:
    order = assumed((U <= W) & (W <= V))

    def event(context: Context, goal: Expr) -> Event | None:
        return deduce(context, goal, near(context, _U, epsilon), near(context, supposed(V, a), epsilon), order)

    return closed(
        by_epsilon(lemma_context(), W, a, event), approaches(U, a), approaches(V, a), order.theorem.conclusion
    )


@cache
def _damped() -> Theorem:
    """What tends to 0, times what is bounded."""
    bounded, c, d = assumed(is_near(V, 0, y)), Expr(var("c")), Expr(var("d"))
    product = derive(Theory(), (is_near(c, 0, x) & is_near(d, 0, y)) >> is_near(c * d, 0, x * y))

    def event(context: Context, goal: Expr) -> Event | None:
        facts = instance(product, c=U, d=V, x=epsilon / y), axiom("inverse", x=y)
        return deduce(context, goal, near(context, supposed(U, 0), epsilon / y), bounded, facts=facts)

    proof = by_epsilon(lemma_context(y > 0), U * V, 0, event)
    return closed(proof, approaches(U, 0), bounded.theorem.conclusion, core(y > 0))


def constant(value: Value) -> Limit:
    return Limit(wrap(value), wrap(value), instance(_constant(), a=value))


def plus(left: Limit, right: Limit) -> Limit:
    rule = instance(_sum(), u=sequence(left.term), v=sequence(right.term), a=left.value, b=right.value)
    proof = K.modus_ponens(rule, K.conjoin(left.theorem, right.theorem))
    return Limit(left.term + right.term, left.value + right.value, proof)


def between(context: Context, low: Limit, term: Value, high: Limit, order: Event | None) -> Limit | None:
    """The event is that low <= term <= high, and the two have one limit."""
    sequences = {"u": sequence(low.term), "v": sequence(high.term), "w": sequence(term)}
    proof = use(context, _sandwich(), low.theorem, high.theorem, order and order.theorem, a=low.value, **sequences)
    return proof and Limit(wrap(term), low.value, proof)


def squeezed(
    context: Context, low: Limit, term: Value, high: Limit, *events: Event | None, facts: Iterable[Theorem] = ()
) -> Limit | None:
    order = deduce(context, (low.term <= term) & (wrap(term) <= high.term), *events, facts=facts)
    return between(context, low, term, high, order)


def damped(context: Context, small: Limit, term: Value, bound: Value, *events: Event | None) -> Limit | None:
    """A sequence that tends to 0, times a term that the events keep within the bound."""
    within = deduce(context, is_near(wrap(term), 0, wrap(bound)), *events)
    values: dict[str, Value] = {"u": sequence(small.term), "v": sequence(term), "y": bound}
    proof = use(context, _damped(), small.theorem, within and within.theorem, **values)
    return proof and Limit(small.term * term, wrap(0), proof)


def error(limit: Limit) -> Limit:
    return plus(limit, constant(-limit.value))


@cache
def _product() -> Theorem:
    context = lemma_context()
    first = certainly(damped(context, error(_U), V, abs(b) + 1, near(context, _V, 1)))
    second = certainly(damped(context, error(_V), a, abs(a) + 1))
    return closed(plus(plus(first, second), constant(a * b)).theorem, approaches(U, a), approaches(V, b))


def times(left: Limit, right: Limit) -> Limit:
    rule = instance(_product(), u=sequence(left.term), v=sequence(right.term), a=left.value, b=right.value)
    proof = K.modus_ponens(rule, K.conjoin(left.theorem, right.theorem))
    return Limit(left.term * right.term, left.value * right.value, proof)


@cache
def _order() -> Theorem:
    context, order = lemma_context(a > b), assumed(U <= V)
    gap = (a - b) / 3
    never = certainly(deduce(context, _absurdity, near(context, _U, gap), near(context, _V, gap), order))
    absurd = certainly(opened(never, j, lambda fact: K.modus_ponens(K.specialize(fact, j.term), K.TRUTH)))
    return closed(K.by_contradiction(core(a <= b), absurd), approaches(U, a), approaches(V, b), always(U <= V))


def _absurdity(context: Context) -> Theorem | None:
    return context.prove(FALSE)


def ordered(context: Context, low: Limit, high: Limit, *events: Event | None) -> Theorem | None:
    """The limits are in the order that the events give the sequences."""
    order = deduce(context, low.term <= high.term, *events)
    values: dict[str, Value] = {"u": sequence(low.term), "v": sequence(high.term), "a": low.value, "b": high.value}
    return use(context, _order(), low.theorem, high.theorem, order and order.theorem, **values)


# Monotone sequences


def rises(values: Expr, first: Value) -> Expr:
    return onwards(first, lambda k: values(k) <= values(k + 1))


@cache
def rising() -> Theorem:
    """If u rises from j on, and j <= i <= n, then u(i) <= u(n)."""
    k = Expr(var("i", INT))
    claim, steps = (k <= n) >> (u(k) <= u(n)), K.assume(core(rises(u, j)))
    known = [steps, K.assume(core(j <= k))]
    proof = by_induction(Theory(), n, k, claim, known, lambda _: [at(steps, n.term), known[1]])
    return closed(K.modus_ponens(proof, K.assume(core(k <= n))), steps.conclusion, core(j <= k), core(k <= n))


@cache
def monotone_converges() -> Theorem:
    """A sequence that rises from j on and stays below y tends to its supremum."""
    steps, bounded = K.assume(core(rises(u, j))), K.assume(core(onwards(j, lambda k: u(k) <= y)))
    top, s, context = Expr(var("top")), Expr(var("s")), lemma_context()
    rule = axiom("completeness", f=function(lambda s: u(floor(s))), K=function(lambda s: j <= floor(s)), x=j)
    has_top = certainly(meet(context, rule, generalized(s.term, at(bounded, core(floor(s))))))
    is_bound, is_least = K.split(K.assume(witness_property(has_top, top.term)))

    def event(inner: Context, goal: Expr) -> Event | None:
        too_low = K.specialize(is_least, core(top - epsilon))
        false = K.modus_ponens(too_low, K.assume(too_low.conclusion.args[0]))
        exceeded = K.by_contradiction(K.negate(too_low.conclusion.args[0]), certainly(inner.add(false).prove(FALSE)))
        inner = inner.assuming(witness_property(exceeded, s.term))

        def close(late: Context) -> Theorem | None:
            grown = use(late, rising(), steps, i=floor(s), n=N)
            return grown and prove(late.add(grown, at(is_bound, N.term)), goal)

        found = certainly(deduce(inner, close, beyond(floor(s))))
        return Event(found.formula, forget_witness(exceeded, s.term, found.theorem))

    atom = core(entrywise("limit", sequence(U)))
    _, exists = described(atom, top.term, by_epsilon(context, U, top, event))
    return closed(forget_witness(has_top, top.term, exists), steps.conclusion, bounded.conclusion)
