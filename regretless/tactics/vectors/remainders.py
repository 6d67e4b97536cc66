"""Remainders that are o(‖h‖), called tiny here: their sums are, and a slope that leaves one is the gradient.

Each lemma is proved from the ε-δ definition when it is first needed.
"""

from __future__ import annotations

from collections.abc import Callable
from functools import cache

from regretless import kernel as K
from regretless.kernel import Poly, Theorem
from regretless.tactics.core.derived import Equation, at, by_example, core, generalized, instance
from regretless.tactics.core.method import Theory
from regretless.tactics.theories.lemmas import axiom, by_induction, high, low, n
from regretless.tactics.vectors import lemmas
from regretless.tactics.vectors.facts import Fact, Opened, combine, consequence, example, follows, poly_of
from regretless.tactics.vectors.lemmas import F, c, cut, delta, epsilon, gamma, h, obtain, reciprocal, u, v, x
from regretless.terms import INT, ONE, ZERO, Fn, Term, apply, lam, node, var, within
from regretless.terms.expr import Expr, Value, function
from regretless.terms.vocabulary import every, exists, for_all, total
from regretless.terms.words import differentiable_at, grad
from regretless.terms.words.gradients import FIELD, is_gradient

R, Q = (Expr(var(name, FIELD)) for name in "RQ")
W = Expr(var("W", Fn(INT, FIELD)))
LENGTH = total(h**2)


def _rest(function: Expr) -> Callable[[Expr], Expr]:
    return lambda step: Expr(apply(function.term, step.term))


def is_tiny(rest: Callable[[Expr], Expr]) -> Expr:
    """rest(h) is o(‖h‖)."""

    def within(epsilon: Expr, delta: Expr) -> Expr:
        return (delta > 0) & for_all(lambda h: (total(h**2) <= delta) >> (rest(h) ** 2 <= epsilon * total(h**2)), n)

    return for_all(lambda epsilon: (epsilon > 0) >> exists(lambda delta: within(epsilon, delta)))


def _within(goal: Term, radius: Value, is_positive: Fact | Theorem, prove: Callable[[Opened], Theorem]) -> Theorem:
    """Show that a radius will do."""
    sign, body = example(goal, radius).args
    inner = Opened(body, "h")
    return by_example(goal, core(radius), K.conjoin(follows(sign, is_positive), inner.close(prove(inner))))


def _length() -> Fact:
    return Fact.of(instance(lemmas.square_sum(), u=h), LENGTH)


@cache
def tiny_square() -> Theorem:
    """A remainder that is at most c‖h‖² in size."""
    goal = Opened(
        ((c > 0) & for_all(lambda h: _rest(R)(h) ** 2 <= c * total(h**2) ** 2, n)) >> is_tiny(_rest(R)), "epsilon"
    )
    (sign, bound), tolerance = K.split(goal.assumptions[0]), Fact.of(goal.assumptions[1], epsilon)
    k, shrink, unit = reciprocal(size := Fact.of(sign, c))

    def prove(inner: Opened) -> Theorem:
        near = Fact.of(inner.assumptions[0], epsilon * k - LENGTH)
        return follows(
            inner.goal, at(bound, h.term), combine((size, near, _length()), (poly_of(-epsilon * LENGTH), unit))
        )

    return goal.close(_within(goal.goal, epsilon * k, combine((tolerance, shrink)), prove))


@cache
def tiny_sum() -> Theorem:
    first, second = _rest(R), _rest(Q)
    goal = Opened((is_tiny(first) & is_tiny(second)) >> is_tiny(lambda h: first(h) + c * second(h)), "epsilon")
    k, shrink, unit = reciprocal(size := combine((poly_of(c), poly_of(c)), (1,)))
    share = combine((Fact.of(goal.assumptions[1], epsilon), shrink))
    halves = [consequence(at(part, core(epsilon * k / 2)), share) for part in K.split(goal.assumptions[0])]

    def within(*known: Theorem) -> Theorem:
        def prove(inner: Opened, *bounds: Fact) -> Theorem:
            small = [
                Fact.of(
                    consequence(at(near, h.term), inner.assumptions[0], *bounds),
                    epsilon * k * LENGTH / 2 - rest(h) ** 2,
                )
                for near, rest in zip(known[1::2], (first, second), strict=True)
            ]
            cross = poly_of(c * first(h) - second(h))
            return combine(
                *[(size, each) for each in small], (cross, cross), (poly_of(-epsilon * LENGTH), unit)
            ).theorem

        def below(radius: Expr, *bounds: Fact) -> Theorem:
            return _within(goal.goal, radius, bounds[0], lambda inner: prove(inner, *bounds))

        return lemmas.below_both(Fact.of(known[0], delta), Fact.of(known[2], gamma), below)

    return goal.close(obtain(halves[0], delta, lambda *a: obtain(halves[1], gamma, lambda *b: within(*a, *b))))


def tiny_by_bound(size: Value, step: Term, rest: Poly, constant: Fact, bound: Fact) -> Theorem:
    """From a bound on its square by a constant times ‖h‖⁴."""
    rule = instance(tiny_square(), n=size, R=lam(step, rest.term()), c=constant.poly.term())
    return consequence(rule, constant, generalized(step, bound.theorem))


@cache
def tiny_zero() -> Theorem:
    return tiny_by_bound(n, h.term, Poly(), combine((1,)), combine((_length(), _length())))


@cache
def tiny_equal() -> Theorem:
    old, new = _rest(R), _rest(Q)
    goal = Opened((is_tiny(old) & for_all(lambda h: old(h) == new(h), n)) >> is_tiny(new), "epsilon")
    tiny, same = K.split(goal.assumptions[0])

    def prove(inner: Opened, near: Theorem) -> Theorem:
        squares = combine((poly_of(old(h) + new(h)), Fact.of(at(same, h.term), old(h) - new(h))))
        return follows(inner.goal, consequence(at(near, h.term), inner.assumptions[0]), squares)

    def within(sign: Theorem, near: Theorem) -> Theorem:
        return _within(goal.goal, delta, sign, lambda inner: prove(inner, near))

    return goal.close(obtain(consequence(at(tiny, epsilon.term), goal.assumptions[1]), delta, within))


def tiny_by_value(tiny: Theorem, size: Value, step: Term, old: Term, new: Term, same: Theorem) -> Theorem:
    """One remainder is o(‖h‖), and the other has the same value at an arbitrary step."""
    rule = instance(tiny_equal(), n=size, R=lam(step, old), Q=lam(step, new))
    return K.modus_ponens(rule, K.conjoin(tiny, generalized(step, same)))


@cache
def tiny_total() -> Theorem:
    def rest(i: Value) -> Callable[[Expr], Expr]:
        return _rest(Expr(apply(W.term, core(i))))

    def each(end: Value) -> Expr:
        return every(low, end, lambda i: is_tiny(rest(i)))

    terms = function(lambda i: rest(i)(h), INT)
    so_far, last = total(low, high, terms), rest(high)(h)

    def step(before: Theorem) -> list[Theorem]:
        given, started = K.assume(core(each(high + 1))), K.assume(core(low <= high))
        i = var("i", INT)
        inside = K.assume(core(within(i, low.term, high.term)))
        earlier = generalized(i, K.discharge(inside.conclusion, consequence(at(given, i), *K.split(inside))))
        both = K.conjoin(K.modus_ponens(before, earlier), consequence(at(given, high.term), started))
        tiny = K.modus_ponens(instance(tiny_sum(), R=lam(h.term, so_far.term), Q=lam(h.term, last.term), c=1), both)
        same = K.modus_ponens(axiom("sum_step", u=terms), started)
        longer = tiny_by_value(tiny, n, h.term, core(so_far + last), core(total(low, high + 1, terms)), same)
        return [K.discharge(given.conclusion, longer)]

    empty = K.modus_ponens(axiom("sum_empty", u=terms), K.assume(core(high <= low)))
    base = K.discharge(core(each(high)), tiny_by_value(tiny_zero(), n, h.term, ZERO, core(so_far), empty))
    claim = each(high) >> is_tiny(lambda h: total(low, high, lambda i: rest(i)(h)))
    return by_induction(Theory(), high, low, claim, [base], step)


def _error(slope: Expr) -> Callable[[Expr], Expr]:
    return lambda step: F(x + step) - F(x) - total(slope * step)


def _same(old: Expr, new: Expr, entries: Theorem) -> Equation:
    return Equation(core(cut(old)), core(cut(new)), K.modus_ponens(axiom("extensionality", u=old, v=new), entries))


@cache
def tiny_error() -> Theorem:
    goal = Opened(differentiable_at(F, x) >> is_tiny(_error(grad(F, x))), "epsilon")
    close = consequence(at(K.modus_ponens(lemmas.frechet(), goal.assumptions[0]), epsilon.term), goal.assumptions[1])
    same = _same(cut(x) + h, x + h, instance(lemmas.cut_entry(), u=x))

    def prove(inner: Opened, near: Theorem) -> Theorem:
        bound = consequence(at(near, core(cut(x) + h)), inner.assumptions[0])
        return same.carry(
            bound, lambda p: core((Expr(F.term)(p) - F(x) - total(grad(F, x) * h)) ** 2 <= epsilon * LENGTH)
        )

    return goal.close(
        obtain(close, delta, lambda sign, near: _within(goal.goal, delta, sign, lambda i: prove(i, near)))
    )


@cache
def tiny_linear() -> Theorem:
    """Only 0 is a linear function that is o(‖h‖)."""
    goal, size = Opened(is_tiny(lambda h: total(u * h)) >> (total(u**2) <= 0)), total(u**2)
    k, shrink, unit = reciprocal(denial := Fact.of(K.assume(core(size > 0)), size))

    def within(sign: Theorem, near: Theorem) -> Theorem:
        def below(t: Expr, positive: Fact, room: Fact, short: Fact) -> Theorem:
            inside = combine((denial, room), (denial, positive, short), (poly_of(-delta), unit))
            return follows(
                False, consequence(at(near, core(t * u)), inside), combine((positive, positive, denial, denial))
            )

        return lemmas.below_both(combine((Fact.of(sign, delta), shrink)), combine((1,)), below)

    return goal.close(
        K.by_contradiction(
            goal.goal, obtain(consequence(at(goal.assumptions[0], core(size / 2)), denial), delta, within)
        )
    )


@cache
def has_gradient() -> Theorem:
    """If R is the error of the slope v, and is o(‖h‖), then v is the gradient."""
    premise = is_tiny(_rest(R)) & for_all(lambda h: _rest(R)(h) == _error(v)(h), n)
    goal = Opened(premise >> (differentiable_at(F, x) & (total((grad(F, x) - v) ** 2) <= 0)))
    tiny, is_error = K.split(goal.assumptions[0])

    def rewritten(claim: Term, name: str, step: Expr, carry: Callable[[Theorem], Theorem]) -> Theorem:
        outer = Opened(claim, "epsilon")

        def within(sign: Theorem, near: Theorem) -> Theorem:
            inner = Opened(example(outer.goal, delta).args[1], name)
            gap = Fact.of(at(is_error, core(step)), _rest(R)(step) - _error(v)(step))
            bound = (
                consequence(at(near, core(step)), inner.assumptions[0]),
                combine((poly_of(_rest(R)(step) + _error(v)(step)), gap)),
            )
            small = follows(_error(v)(step) ** 2 <= epsilon * total(step**2), *bound)
            return by_example(outer.goal, delta.term, K.conjoin(sign, inner.close(carry(small))))

        return outer.close(obtain(consequence(at(tiny, epsilon.term), outer.assumptions[0]), delta, within))

    step, same = u - cut(x), _same(x + u - cut(x), u, instance(lemmas.cut_entry(), u=x))
    bound = lambda p: core((Expr(F.term)(p) - F(x) - total(v * step)) ** 2 <= epsilon * total(step**2))  # noqa: E731
    frechet = rewritten(
        is_gradient(n.term, F.term, cut(x).term, v.term), "u", step, lambda small: same.carry(small, bound)
    )
    described = K.modus_ponens(K.description(core(grad(F, x).at(0)), v.term), frechet)
    rule = K.description(core(node("differentiable", n.term, F.term, cut(x).term)), ONE)
    yes, no = rule.conclusion.args[0].args
    never = K.discharge(no.args[0], K.contradiction(described, K.assume(no.args[0])))
    flag = K.modus_ponens(
        K.split(K.modus_ponens(rule, K.conjoin(K.discharge(yes.args[0], K.TRUTH), never)))[0], described
    )
    errors = {name: lam(h.term, _error(slope)(h).term) for name, slope in (("R", v), ("Q", grad(F, x)))}
    both = K.conjoin(
        rewritten(is_tiny(_error(v)).term, "h", h, lambda small: small), K.modus_ponens(tiny_error(), flag)
    )
    gap = K.modus_ponens(instance(tiny_sum(), c=-1, **errors), both)
    return goal.close(K.conjoin(flag, K.modus_ponens(instance(tiny_linear(), u=grad(F, x) - v), gap)))
