"""Bounds on exponential moments: for an exponent Y, some ψ for which the mean of exp(Y - ψ) is at most 1.

For one variable ψ comes from its law, from its range (Hoeffding), or from its variance and one bound (Bernstein). For a
sum it is the sum of its terms', if they are independent, or if each is bounded given the past and then becomes known.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, at, by_cases, core, instance, multiplied
from regretless.tactics.core.method import ROUTINE, THOROUGH
from regretless.tactics.library import Chapter
from regretless.tactics.probability import dependence, lemmas
from regretless.tactics.probability.facts import (
    Law,
    at_every_outcome,
    averaged,
    consequence,
    follows,
    granted,
    rule_of,
    variable,
)
from regretless.tactics.probability.means import (
    EXPECTATION,
    Mean,
    entries,
    inside,
    is_random,
    moved,
)
from regretless.tactics.probability.named import at_value
from regretless.tactics.probability.problem import Solver
from regretless.tactics.theories.lemmas import axiom
from regretless.terms import INT, ONE, ZERO, Term, apply, lam, node, var, within
from regretless.terms.expr import Expr, Value, wrap
from regretless.terms.outcomes import OUTCOME, OUTCOMES
from regretless.terms.vocabulary import exp, log

Lazy = Callable[[], Theorem | None]
Earlier = tuple[Expr, Lazy]  # an exponent, and the proof that the mean of its exponential is at most 1
SLOPE = Expr(var("?slope"))  # the λ of Chernoff's method, before it is chosen
_MOMENTS = Chapter("foundations.probability.moments")
x, y, h, m, a, b, c = (Expr(var(name)) for name in "xyhmabc")


class Cumulant(NamedTuple):
    kind: str  # of the bound on each term
    psi: Expr
    prove: Lazy  # that the mean of exp(Y - psi) is at most 1


@cache
def _lemma(name: str) -> Theorem:
    claims = {
        "compensated": lambda: (m <= exp(c)) >> (exp(-c) * m <= 1),
        "logarithm": lambda: ((m > 0) & (m <= exp(c))) >> (log(m) <= c),
        "tangent": lambda: 1 + x <= exp(x),
        "chord": lambda: ((x >= 0) & (x <= 1)) >> (exp(h * x) <= 1 + x * (exp(h) - 1)),
        "bernstein": lambda: ((x <= b) & (b >= 0) & (b < 3)) >> (exp(x) <= 1 + x + x**2 / (2 * (1 - b / 3))),
        "both": lambda: ((x >= 0) & (x <= 1) & (y <= 1)) >> (x * y <= 1),
    }
    return lemmas.scalar(claims[name]())


def split_exponent(first: Value, second: Value) -> Theorem:
    return axiom("exp_add", x=core(first), y=core(second))


def scaled(exponent: Expr, fact: Theorem) -> Theorem:
    """An inequality, times the exponential."""
    sign = instance(lemmas.exp_sign(), x=exponent)
    return fact if K.TRUTH.conclusion in (sign.conclusion, fact.conclusion) else multiplied(sign, fact)


def cumulants(solver: Solver, context: Context, mean: Mean, exponent: Value) -> Iterator[Cumulant]:
    """The proofs are made only when they are asked for."""
    poly = polynomial(core(exponent))

    def is_early(atom: Term) -> bool:
        return not is_random(atom) or (mean.time is not None and bool(solver.known(context, atom, mean.time)))

    late = {atom: None for atom in poly.atoms() if not is_early(atom)}
    slopes = {atom: _slope(poly, atom, late) for atom in late}
    if not late or None in slopes.values():
        return
    parts = [(atom, Expr(slope)) for atom, slope in slopes.items() if slope is not None]
    rest = Expr(core(wrap(exponent) - sum(slope * atom for atom, slope in parts)))
    if all(atom.op == "sum" for atom, _ in parts) and mean.time is None:
        found = _of_blocks(solver, context, parts)
    elif len(parts) == 1:
        found = _of_one(solver, context, mean, *parts[0])
    else:
        found = _of_independent(solver, context, parts) if mean.time is None else iter(())
    yield from (each._replace(psi=Expr(core(each.psi + rest))) for each in found)


def moment_bounds(solver: Solver, context: Context, mean: Mean, atom: Term) -> Iterator[list[Theorem]]:
    """Bounds mean(exp(Y)) <= exp(ψ), with the same for the logarithm."""
    Y, moment = Expr(atom.args[0]), mean(atom)
    for each in cumulants(solver, context, mean, Y):
        psi = Expr(core(each.psi))
        is_early = not is_random(psi) or (mean.time is not None and solver.known(context, psi.term, mean.time))
        if not is_early or (bound := each.prove()) is None:
            continue
        facts = [averaged(context, mean, split_exponent(psi, Y - psi)), scaled(psi, bound)]
        if is_random(psi):
            facts.append(solver.canonical.taken_out(context, mean, core(exp(psi)), core(exp(Y - psi))))
        if whole := follows(core(moment <= exp(psi)), *facts):
            positive = averaged(context, mean, context.prove(Expr(atom) > 0))
            logarithm = positive and consequence(instance(_lemma("logarithm"), m=moment, c=psi), whole, positive)
            yield [whole, *filter(None, [logarithm])]


def coefficient(psi: Expr, operators: list[str]) -> Expr:
    """Of the terms of ψ whose factors with `SLOPE` in them have these operators."""
    terms = polynomial(psi.term).terms.items()
    own = ((m, c) for m, c in terms if sorted(f.op for f in m if SLOPE.term in f.free) == operators)
    return Expr(Poly((tuple(f for f in m if SLOPE.term not in f.free), c) for m, c in own).term())


def _slope(poly: Poly, atom: Term, late: dict[Term, None]) -> Term | None:
    own = [(monomial, coefficient) for monomial, coefficient in poly.terms.items() if atom in monomial]
    if any(sum(factor in late for factor in monomial) > 1 for monomial, _ in own):
        return None
    return Poly((tuple(f for f in monomial if f is not atom), coefficient) for monomial, coefficient in own).term()


# One variable


def _of_one(solver: Solver, context: Context, mean: Mean, atom: Term, slope: Expr) -> Iterator[Cumulant]:
    X = Expr(atom)

    def cumulant(kind: str, psi: Expr, bound: Callable[[Expr], Theorem | None]) -> Cumulant:
        psi = Expr(core(psi))
        return Cumulant(kind, psi, lambda: _compensated(solver, context, mean, slope * X, psi, bound(psi)))

    for psi, shift, prove in at_value(solver, context, mean, atom, slope):  # the law is that of X + shift
        Y, psi = slope * (X + shift), Expr(core(psi))
        yield Cumulant("law", psi - slope * shift, partial(_by_law, solver, context, mean, Y, psi, prove))
    centre = Expr(solver.canonical(context, mean(X).term).new)
    lows, highs = solver.ends(context, mean, atom)
    for low, high in zip(lows[:1], highs[:1], strict=False):
        psi = slope * centre + slope**2 * (high - low) ** 2 / 8
        yield cumulant("range", psi, partial(_hoeffding, solver, context, mean, X, slope, low, high))
        if (core(low), core(high)) == (ZERO, ONE):
            yield cumulant("coin", centre * (exp(slope) - 1), partial(_coin, solver, context, mean, X, slope))
    is_falling = polynomial(core(slope)).leading() < 0
    for end in (lows if is_falling else highs)[:1]:
        second = solver.second_moment(context, mean, atom)
        psi = slope * centre + slope**2 * second / (2 * (1 - slope * end / 3))
        yield cumulant("variance", psi, partial(_bernstein, solver, context, mean, slope * X, slope * end))


def _by_law(solver: Solver, context: Context, mean: Mean, Y: Expr, psi: Expr, prove: Lazy) -> Theorem | None:
    return _compensated(solver, context, mean, Y, psi, prove())


def _compensated(
    solver: Solver, context: Context, mean: Mean, Y: Expr, psi: Expr, bound: Theorem | None
) -> Theorem | None:
    """From mean(exp(Y)) <= exp(psi)."""
    if bound is None:
        return None
    facts = [averaged(context, mean, split_exponent(-psi, Y))]
    facts.append(consequence(instance(_lemma("compensated"), m=mean(exp(Y)), c=psi), bound))
    if is_random(psi):
        facts.append(solver.canonical.taken_out(context, mean, core(exp(-psi)), core(exp(Y))))
    return follows(core(mean(exp(Y - psi)) <= 1), *facts)


def _below_exponential(
    solver: Solver, context: Context, mean: Mean, Y: Expr, psi: Expr, pointwise: Theorem | None
) -> Theorem | None:
    """From a bound on exp(Y) whose mean is at most 1 + psi."""
    whole = averaged(context, mean, pointwise)
    goal = core(mean(exp(Y)) <= 1 + psi)
    linear = whole and solver.conclude(context, goal, [Law((), whole)], THOROUGH)
    return linear and follows(mean(exp(Y)) <= exp(psi), linear, instance(_lemma("tangent"), x=psi))


def _coin(solver: Solver, context: Context, mean: Mean, X: Expr, slope: Expr, psi: Expr) -> Theorem | None:
    return _below_exponential(
        solver, context, mean, slope * X, psi, solver.meet(context, instance(_lemma("chord"), x=X, h=slope))
    )


def _bernstein(solver: Solver, context: Context, mean: Mean, Y: Expr, end: Expr, psi: Expr) -> Theorem | None:
    return _below_exponential(
        solver, context, mean, Y, psi, solver.meet(context, instance(_lemma("bernstein"), x=Y, b=end))
    )


def _hoeffding(
    solver: Solver, context: Context, mean: Mean, X: Expr, slope: Expr, low: Expr, high: Expr, psi: Expr
) -> Theorem | None:
    """The library has the lemma for a distribution on n points. What is known may stand outside the mean."""
    ends = [solver.pathwise(context, bound) for bound in (low <= X, high >= X)]
    sure = [fact and at_every_outcome(fact) for fact in ends]
    if (lemma := _MOMENTS.result("probability.hoeffding_lemma.law")) is None or not all(sure):
        return None
    v = var("?v", INT)
    values: dict[str, Value] = {
        "n": OUTCOMES,
        "p": lam(v, mean.weight(v)),
        "x": variable(X),
        "a": low,
        "b": high,
        "lam": slope,
    }
    rule = instance(lemma.as_lemma(), **values)
    centred = context.add(*filter(None, sure), *lemmas.is_distribution(context, mean)).meet(rule, ROUTINE)
    if centred is None:
        return None
    # Its exponent has the mean at the outcome itself, so the sum is taken apart by hand.
    shift, spread = slope * mean(X), slope**2 * (high - low) ** 2 / 8
    there = Expr(moved(X.term, v))
    facts = [lemmas.under_sum(mean, v, split_exponent(shift, slope * there - shift)), split_exponent(shift, spread)]
    facts.append(scaled(shift, centred))
    facts.append(_frozen(solver, context, mean, slope, lambda factor: exp(factor * there), v) or K.TRUTH)
    moment = mean(exp(slope * X))
    bound = follows(core(moment <= exp(shift + spread)), *facts)
    same = solver.canonical(context, mean(X).term)
    return bound and same.carry(bound, lambda centre: core(moment <= exp(slope * centre + spread)))


def _frozen(
    solver: Solver, context: Context, mean: Mean, slope: Expr, body: Callable[[Expr], Expr], v: Term
) -> Theorem | None:
    """Within a conditional mean, a slope that is known has its value at the outcome itself."""
    known = is_random(slope) and mean.time is not None and solver.known(context, core(slope), mean.time)
    rule = known and granted(context, at(known, OUTCOME))
    if not rule:
        return None
    rule, weight = K.modus_ponens(K.specialize(rule, v), K.assume(inside(v))), mean.weight(v)
    linked, here, there = rule.conclusion.args[0], core(slope), moved(core(slope), v)
    same = Equation(there, here, K.modus_ponens(rule, K.assume(linked))).within(lambda s: body(Expr(s)).term)
    gap = core(Expr(same.old) - same.new)
    idle = Equation(weight, ZERO, K.assume(K.negate(linked))).times(gap).theorem
    return lemmas.summed(Expr(v), by_cases(linked, same.times(weight).theorem, idle), Expr(weight) * gap)


# Sums


def _of_independent(solver: Solver, context: Context, parts: list[tuple[Term, Expr]]) -> Iterator[Cumulant]:
    (atom, slope), *others = parts
    rest = sum((each * other for other, each in others), wrap(0))
    for first in _of_one(solver, context, EXPECTATION, atom, slope):
        for second in [c for c in cumulants(solver, context, EXPECTATION, rest) if c.kind == first.kind][:1]:

            def prove(first: Cumulant = first, second: Cumulant = second) -> Theorem | None:
                return _together(
                    solver, context, slope * atom - first.psi, rest - second.psi, first.prove(), second.prove()
                )

            yield Cumulant(first.kind, first.psi + second.psi, prove)


def _together(
    solver: Solver, context: Context, A: Expr, B: Expr, first: Theorem | None, second: Theorem | None
) -> Theorem | None:
    """Two independent exponentials with means at most 1 have such a product."""
    U, V = core(exp(A)), core(exp(B))
    factors = first and second and dependence.factorised(solver.facts, context, (U, V))
    if not (first and second and factors):
        return None
    facts = [first, second, factors, averaged(context, EXPECTATION, split_exponent(A, B))]
    facts.append(averaged(context, EXPECTATION, instance(lemmas.exp_sign(), x=A)))
    both = consequence(instance(_lemma("both"), x=EXPECTATION(U), y=EXPECTATION(V)), *facts)
    return follows(EXPECTATION(exp(A + B)) <= 1, both, *facts)


def _after_the_past(
    solver: Solver, context: Context, mean: Mean, A: Expr, B: Expr, first: Theorem, second: Theorem | None
) -> Theorem | None:
    """The same, if A is known at the time at which exp(B) has a conditional mean of at most 1."""
    U, V = core(exp(A)), core(exp(B))
    taken = second and mean.time is not None and solver.canonical.taken_out(context, mean, U, V)
    if not (second and taken and mean.time is not None):
        return None
    pointwise = (split_exponent(A, B), taken, scaled(A, second))
    facts = [first, solver.canonical.tower(context, EXPECTATION, node("mul", U, V), mean.time)]
    facts += [averaged(context, EXPECTATION, fact) for fact in pointwise]
    return follows(core(EXPECTATION(exp(A + B)) <= 1), *facts)


def _of_blocks(solver: Solver, context: Context, parts: list[tuple[Term, Expr]]) -> Iterator[Cumulant]:
    """Sums over several ranges, as of two samples. The induction over each starts from the bound on those before it."""
    ranges = [*dict.fromkeys(atom.args[:2] for atom, _ in parts)]
    last = next((r for r in ranges if all(context.settle(core(Expr(s[0]) <= r[0])) for s in ranges)), ranges[-1])
    own, others = ([part for part in parts if (part[0].args[:2] == last) == is_own] for is_own in (True, False))
    if not others:
        yield from _of_sum(solver, context, own, None)
        return
    exponent = sum((slope * atom for atom, slope in others), wrap(0))
    for first in _of_blocks(solver, context, others):
        later = _of_sum(solver, context, own, (Expr(core(exponent - first.psi)), first.prove))
        yield from [each._replace(psi=first.psi + each.psi) for each in later if each.kind == first.kind][:1]


def _of_sum(
    solver: Solver, context: Context, parts: list[tuple[Term, Expr]], earlier: Earlier | None
) -> Iterator[Cumulant]:
    low, high = parts[0][0].args[:2]
    if is_random(low) or is_random(high):
        return
    inner, i = context.enter(INT, lambda index: within(index, low, high))
    term = Expr(core(sum((slope * apply(atom.args[2], i) for atom, slope in parts), wrap(0))))
    times = [core(Expr(time) - 1) for entry in entries(term.term) for time in dependence.times(solver.facts, entry)]
    latest = [t for t in dict.fromkeys(times) if all(inner.settle(normal(node("le", s, t))) for s in times)]
    for mean in [*map(Mean, latest[:1]), *[EXPECTATION] * bool(solver.facts.families)]:
        for each in cumulants(solver, inner, mean, term):
            step = lam(i, core(term - each.psi))
            prove = partial(by_induction, solver, context, (inner, i), mean, (low, high, step), each.prove, earlier)
            yield Cumulant(each.kind, Expr(normal(node("sum", low, high, lam(i, each.psi.term)))), prove)


def by_induction(
    solver: Solver,
    context: Context,
    entered: tuple[Context, Term],
    mean: Mean,
    whole: tuple[Term, Term, Term],
    one: Lazy,
    earlier: Earlier | None = None,
) -> Theorem | None:
    """The mean of exp of a sum is at most 1, if that of each term is, given the earlier ones."""
    (inner, i), (low, high, step) = entered, whole

    def so_far(end: Value) -> Expr:
        return Expr(normal(node("sum", low, core(end), step)))

    start, bound = earlier or (wrap(0), lambda: rule_of(context, EXPECTATION, lemmas.total(False)))

    def claim(end: Value) -> Term:
        return core(EXPECTATION(exp(start + so_far(end))) <= 1)

    def grown(more: Term) -> Term:
        return exp(start + more).term

    def trivially(where: Context, end: Term) -> Theorem | None:
        empty = granted(where, axiom("sum_empty", low=low, high=end, u=step))
        is_one = empty and Equation(so_far(end).term, ZERO, empty).within(grown).theorem
        return follows(claim(end), averaged(where, EXPECTATION, is_one), first)

    first, before, A, B = bound(), K.assume(claim(i)), start + so_far(i), Expr(normal(apply(step, i)))
    if mean.time is None:
        after = _together(solver, inner, A, B, before, one())
    else:
        after = _after_the_past(solver, inner, mean, A, B, before, one())
    longer = granted(inner, axiom("sum_step", low=low, high=i, u=step))
    same = longer and Equation(so_far(Expr(i) + 1).term, core(so_far(i) + B), longer).within(grown).theorem
    following = after and follows(claim(Expr(i) + 1), after, averaged(inner, EXPECTATION, same))
    return following and lemmas.up_to(context, i, low, high, claim, following, trivially)
