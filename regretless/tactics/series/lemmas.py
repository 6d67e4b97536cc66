"""The classical inequalities for sums, and the laws of products. Each is proved when it is first needed."""

from __future__ import annotations

from functools import cache

from regretless import kernel as K
from regretless.kernel import Theorem
from regretless.tactics.core.derived import Equation, core, generalized, instance
from regretless.tactics.core.method import Theory
from regretless.tactics.theories import sum_lemmas
from regretless.tactics.theories.exponentials import exp_tangent, log_exp, log_monotone
from regretless.tactics.theories.field import FIELD, exp_positive
from regretless.tactics.theories.lemmas import a, axiom, b, by_induction, derive, high, j, low, n, u, v, x, y
from regretless.terms import INT, VECTOR, node, var
from regretless.terms.expr import Expr, function
from regretless.terms.vocabulary import every, exp, log, product, sqrt, total

w, c, d = Expr(var("w", VECTOR)), Expr(var("c")), Expr(var("d"))
_PLAIN = Theory()


def _sum(body: Expr) -> Expr:
    return total(low, high, body)


def _lifted(premise: Expr, gap: Expr, *facts: Theorem) -> Theorem:
    """The sum of gap(j) is nonnegative, assuming the premise, from facts about j."""
    inside = core((low <= j) & (j < high))
    each = K.modus_ponens(K.specialize(K.assume(core(premise)), j.term), K.assume(inside))
    pointwise = generalized(j.term, K.discharge(inside, derive(_PLAIN, gap(j) >= 0, each, *facts)))
    return K.modus_ponens(instance(sum_lemmas.sum_sign("le"), u=gap), pointwise)


@cache
def cauchy_schwarz() -> Theorem:
    """If u, v >= 0 and w² <= u v term by term, the same holds of their sums."""

    def dominated(p: Expr, q: Expr, r: Expr) -> Expr:
        return (p >= 0) & (q >= 0) & (r**2 <= p * q)

    crossed = derive(_PLAIN, (dominated(a, b, c) & dominated(x, y, d)) >> (2 * c * d <= a * y + b * x))
    adding = derive(_PLAIN, (dominated(a, b, c) & dominated(x, y, d)) >> dominated(a + x, b + y, c + d), crossed)
    claim = every(low, high, lambda i: dominated(u(i), v(i), w(i))) >> dominated(_sum(u), _sum(v), _sum(w))
    base = [axiom("sum_empty", u=body) for body in (u, v, w)]
    step = [axiom("sum_step", u=body) for body in (u, v, w)]
    step.append(instance(adding, a=_sum(u), b=_sum(v), c=_sum(w), x=u(high), y=v(high), d=w(high)))
    return by_induction(_PLAIN, high, low, claim, base, lambda _: step)


@cache
def sum_positive() -> Theorem:
    """Nonnegative terms have a positive sum if they are positive wherever those of another positive sum are."""
    claim = every(low, high, lambda i: (u(i) >= 0) & ((v(i) > 0) >> (u(i) > 0))) >> (
        (_sum(u) >= 0) & ((_sum(v) > 0) >> (_sum(u) > 0))
    )
    base, step = ([axiom(name, u=body) for body in (u, v)] for name in ("sum_empty", "sum_step"))
    return by_induction(_PLAIN, high, low, claim, base, lambda _: step)


def _weighted() -> Expr:
    return every(low, high, lambda i: (w(i) >= 0) & (v(i) >= 0) & ((w(i) > 0) >> (w(i) * exp(u(i)) <= v(i))))


@cache
def jensen_exp() -> Theorem:
    """For weights w with total a > 0, if w exp(u) <= v then a exp(mean of u) <= sum of v."""
    tangent = instance(exp_tangent(), x=u(j) - x), axiom("exp_add", y=u(j) - x), exp_positive()
    below = derive(_PLAIN, exp(x) * (1 + u(j) - x) <= exp(u(j)), *tangent)
    gaps = _lifted(_weighted(), function(lambda i: v(i) - w(i) * exp(x) * (1 + u(i) - x), INT), below)
    mean = total(low, high, lambda i: w(i) * u(i)) / a
    gaps = K.modus_ponens(instance(K.discharge(core(_weighted()), gaps), x=mean), K.assume(core(_weighted())))
    goal = ((a > 0) & (_sum(w) == a)) >> (a * exp(mean) <= _sum(v))
    return K.discharge(core(_weighted()), derive(_PLAIN, goal, gaps, axiom("inverse", x=a)))


@cache
def jensen_log() -> Theorem:
    """The same, solved for the weighted sum of u."""
    facts = instance(log_monotone(False), x=exp(x), y=b / a), log_exp(), exp_positive()
    solved = derive(FIELD, ((a > 0) & (a * exp(x) <= b)) >> (a * x <= a * log(b / a)), *facts)
    weighted = total(low, high, lambda i: w(i) * u(i))
    premise, mass = K.assume(core(_weighted())), core((a > 0) & (_sum(w) == a))
    bound = K.modus_ponens(K.modus_ponens(jensen_exp(), premise), K.assume(mass))
    positive = K.split(K.assume(mass))[0]
    mean = K.modus_ponens(instance(solved, x=weighted / a, b=_sum(v)), K.conjoin(positive, bound))
    unit = K.modus_ponens(axiom("inverse", x=a), derive(_PLAIN, a != 0, positive))
    cancelled = Equation(core(a / a), core(1), unit).times(core(weighted)).theorem
    proof = derive(_PLAIN, weighted <= a * log(_sum(v) / a), mean, cancelled)
    return K.discharge(premise.conclusion, K.discharge(mass, proof))


@cache
def exp_of_log(sign: int) -> Theorem:
    """exp(y ± log x) is exp(y) x or exp(y) / x."""
    laws = axiom("exp_log"), axiom("exp_add", x=log(x), y=y if sign > 0 else y - log(x))
    return derive(FIELD, (x > 0) >> (exp(y + sign * log(x)) == exp(y) * x**sign), *laws)


@cache
def power_step_back() -> Theorem:
    return derive(FIELD, (x != 0) >> (x ** (n - 1) == x**n / x), axiom("power_step", n=n - 1))


@cache
def sqrt_product() -> Theorem:
    return derive(FIELD, ((x >= 0) & (y >= 0)) >> (sqrt(x * y) == sqrt(x) * sqrt(y)))


@cache
def product_as_exp() -> Theorem:
    logs = function(lambda i: log(u(i)), INT)
    claim = every(low, high, lambda i: u(i) > 0) >> (product(low, high, u) == exp(_sum(logs)))

    def exponential(fact: Theorem, value: Expr, end: Expr) -> Theorem:
        equation = K.modus_ponens(fact, K.assume(fact.conclusion.args[0]))
        step = Equation(core(total(low, end, logs)), core(value), equation).within(lambda z: node("exp", z))
        return K.discharge(fact.conclusion.args[0], step.theorem)

    base = [axiom("prod_empty"), exponential(axiom("sum_empty", u=logs), Expr(core(0)), high)]
    step = [
        axiom("prod_step"),
        exponential(axiom("sum_step", u=logs), _sum(logs) + logs(high), high + 1),
        axiom("exp_add", x=_sum(logs), y=logs(high)),
        axiom("exp_log", x=u(high)),
    ]
    return by_induction(_PLAIN, high, low, claim, base, lambda _: step)


@cache
def product_monotone() -> Theorem:
    ordered = every(low, high, lambda i: (u(i) >= 0) & (u(i) <= v(i)))
    claim = ordered >> ((product(low, high, u) >= 0) & (product(low, high, u) <= product(low, high, v)))
    base, step = ([axiom(name, u=body) for body in (u, v)] for name in ("prod_empty", "prod_step"))
    return by_induction(_PLAIN, high, low, claim, base, lambda _: step)
