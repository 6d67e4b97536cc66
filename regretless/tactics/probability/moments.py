"""Inequalities between moments that may bear on a goal: Jensen, Cauchy-Schwarz, and the means of known bounds."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from itertools import combinations

from regretless import kernel as K
from regretless.kernel import Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import core, instance, multiplied
from regretless.tactics.core.method import ROUTINE
from regretless.tactics.probability import lemmas
from regretless.tactics.probability.facts import (
    Law,
    at_every_outcome,
    averaged,
    consequence,
    granted,
    rule_of,
    variable,
)
from regretless.tactics.probability.means import (
    EXPECTATION,
    Mean,
    entries,
    is_absolute,
    is_random,
    product_of,
    read,
    without,
)
from regretless.tactics.probability.problem import Site, Solver, under
from regretless.tactics.theories.everywhere import solved_for
from regretless.terms import (
    INT,
    ONE,
    TRUE,
    VECTOR,
    ZERO,
    Term,
    apply,
    conjuncts,
    lam,
    node,
    replace,
    subterms,
    var,
    within,
)
from regretless.terms.definitions import use_of
from regretless.terms.expr import Expr, Value
from regretless.terms.outcomes import OUTCOME, OUTCOMES
from regretless.terms.transfer import word_of
from regretless.terms.vocabulary import exp, log

_MOST_ROOTS = 6  # of which pairs are tried in Cauchy-Schwarz


def squares(solver: Solver, context: Context, places: list[Site]) -> Iterator[Law]:
    """An even moment is not negative, and is at least the square of the mean of its root."""
    for levels, mean, factors in places:
        if (root := _root(factors)) is not None:
            inner = under(context, levels)
            centred = Expr(root) - (mean(root) if mean.time is None else 0)
            spread = averaged(inner, mean, _nonnegative(centred**2))
            cauchy = rule_of(inner, mean, lemmas.cauchy_schwarz(mean.time is not None), U=variable(root), V=variable(1))
            yield from (Law(levels, fact) for fact in (spread, mean.time is not None and cauchy) if fact)


def _nonnegative(square: Expr) -> Theorem:
    return instance(lemmas.square(), y=square.term.args[0])


def _root(factors: tuple[Term, ...]) -> Term | None:
    return product_of(factors[::2]) if factors and factors[::2] == factors[1::2] else None


def cauchy_schwarz(solver: Solver, context: Context, places: list[Site], written: list[Site]) -> Iterator[Law]:
    """For each way to write an integrand as a product whose squares have means that are spoken of too."""
    spoken = {(mean, factors) for levels, mean, factors in places if not levels}

    def is_spoken(mean: Mean, value: Value) -> bool:
        whole = solver.canonical(context, mean(value).term).new
        return all(found in spoken for atom in polynomial(whole).atoms() if (found := read(atom)))

    for mean, factors in dict.fromkeys((mean, factors) for levels, mean, factors in written if not levels):
        halves = (part for count in range(1, len(factors) + 1) for part in combinations(range(len(factors)), count))
        for chosen in [part for part in halves if 0 in part][: 2 * _MOST_ROOTS]:
            U, V = (
                Expr(product_of([f for k, f in enumerate(factors) if (k in chosen) == side])) for side in (True, False)
            )
            pairs = [(U, V)]
            if len(factors) == 1 and is_absolute(factors[0]):  # |XY| = |X| |Y|
                pairs += _absolute_factors(factors[0])
            for U, V in pairs:
                is_size = V.term is ONE and (U.term.op == "sqrt" or is_absolute(U.term))
                if is_size or (is_spoken(mean, U * U) and is_spoken(mean, V * V)):
                    yield from _products(solver, context, mean, U, V, factors)


def differences(solver: Solver, context: Context, written: list[Site]) -> Iterator[Law]:
    """For two things whose squares are averaged, so are their sum and their difference."""
    roots = [(levels, mean, Expr(root)) for levels, mean, factors in written if (root := _root(factors)) is not None]
    for (levels, mean, U), (others, same, V) in combinations(roots[:_MOST_ROOTS], 2):
        for value in (U - V, U + V) if (levels, mean) == (others, same) else ():
            if fact := averaged(under(context, levels), mean, _nonnegative(value**2)):
                yield Law(levels, fact)


def _absolute_factors(atom: Term) -> list[tuple[Expr, Expr]]:
    monomials = list(polynomial(atom.args[0]).terms)
    is_product = len(monomials) == 1 and len(monomials[0]) == 2
    return [(abs(Expr(monomials[0][0])), abs(Expr(monomials[0][1])))] if is_product else []


def _products(
    solver: Solver, context: Context, mean: Mean, U: Expr, V: Expr, factors: tuple[Term, ...]
) -> Iterator[Law]:
    centred = [(U - mean(U), V - mean(V))] if V.term is not ONE else []
    facts = [averaged(context, mean, _nonnegative(each**2)) for pair in [(U, V), *centred] for each in pair]
    for first, second in [(U, V), *centred]:
        lemma = lemmas.cauchy_schwarz(mean.time is not None)
        facts.append(rule_of(context, mean, lemma, U=variable(first), V=variable(second)))
    if core(U * V) is not product_of(factors):
        facts.append(averaged(context, mean, solver.pathwise(context, product_of(factors) == U * V)))
    yield from (Law((), fact) for fact in facts if fact)


def jensen(solver: Solver, context: Context, places: list[Site]) -> Iterator[Law]:
    """A convex function is above its tangent at the mean, and a concave one below."""
    for levels, mean, factors in places:
        inner = under(context, levels)
        for more, fact in _tangents(solver, inner, mean, factors, len(levels)):
            if theorem := averaged(under(inner, more), mean, fact):
                yield Law((*levels, *more), theorem)


def convex_functions(solver: Solver, context: Context, places: list[Site]) -> Iterator[Law]:
    """Jensen's inequality for an unknown function, whose tangent need not exist."""
    from regretless.tactics.vectors.jensen import jensen as at_average

    u, i, v = var("?u", VECTOR), var("?i", INT), var("?v", INT)
    names = {word_of(clause.body) for clause in solver.facts.clauses}
    for levels, mean, factors in places:
        call = factors[0] if len(factors) == 1 and factors[0].op == "app" else None
        if call is None or call.args[1].sort == INT or is_random(call.args[0]):
            continue
        (f, point), inner = call.args, under(context, levels)
        size, entry = (point.args[0], apply(point.args[1], i)) if point.op == "vec" else (ONE, point)
        value = apply(f, u if point.op == "vec" else apply(u, ZERO))
        for sign in [1] * bool(names & {"convex_function", "strongly_convex"}) + [-1] * ("concave" in names):
            values: dict[str, Value] = {
                "n": size,
                "low": 0,
                "high": OUTCOMES,
                "w": lam(v, mean.weight(v)),
                "S": lam(u, TRUE),
            }
            rule = instance(at_average(), F=lam(u, (sign * Expr(value)).term), X=lam(OUTCOME, lam(i, entry)), **values)
            *shape, weights = _conjuncts(rule.conclusion.args[0])
            known = inner.add(*lemmas.is_distribution(inner, mean))
            met = [*(solver.pathwise(inner, part) for part in shape), known.prove(weights, ROUTINE)]
            if all(met) and (proof := known.add(*filter(None, met)).meet(rule)) and (proof := known.meet(proof)):
                centre = lam(i, mean(entry).term)
                if (proof := known.meet(proof)) and (both := _at_unit_mass(known, mean, K.specialize(proof, centre))):
                    yield Law(levels, K.split(both)[1])


def _conjuncts(formula: Term) -> list[Term]:
    return [part for half in formula.args for part in _conjuncts(half)] if formula.op == "and" else [formula]


def _at_unit_mass(context: Context, mean: Mean, rule: Theorem) -> Theorem | None:
    unit = solved_for(mean(1).term, rule_of(context, mean, lemmas.total(mean.time is not None)))
    rule = unit.carry(rule, lambda mass: replace(rule.conclusion, {unit.old: mass})) if unit else rule
    return context.meet(rule, ROUTINE)


def _tangents(
    solver: Solver, context: Context, mean: Mean, factors: tuple[Term, ...], depth: int
) -> Iterator[tuple[tuple[Term, ...], Theorem | None]]:
    atom = factors[0] if len(set(factors)) == 1 else ONE
    if len(factors) > 1 and len(factors) % 2 == 0 and atom is not ONE:
        yield (), instance(tangent("power", len(factors)), x=atom, m=mean(atom))
    elif len(factors) > 1 and atom is not ONE:
        yield (), _where_defined(solver, context, mean, tangent("power", len(factors)), atom)
    elif atom.op == "max":
        yield from (((), context.prove(node("le", part, atom))) for part in atom.args)
    elif atom.op == "bigmax" and not any(map(is_random, atom.args[:3])):
        index = var(f"?j{depth}", atom.args[3].sort[0])
        guard = normal(within(index, *atom.args[:2]))
        rule = instance(K.axiom("bigmax"), **dict(zip(("low", "high", "keep", "u"), atom.args, strict=True)), i=index)
        yield (index, guard), (both := context.assuming(guard).meet(rule)) and K.split(both)[0]
    elif atom.op == "exp":
        yield (), instance(tangent("exp"), x=atom.args[0], m=mean(atom.args[0]))
    elif atom.op in ("log", "inv"):
        yield (), _where_defined(solver, context, mean, tangent(atom.op), atom.args[0])
        yield (), solver.pathwise(context, Expr(atom.args[0]) > 0)
    elif atom.op == "sqrt":
        yield (), solver.pathwise(context, Expr(atom) >= 0)


def _where_defined(solver: Solver, context: Context, mean: Mean, lemma: Theorem, x: Term) -> Theorem | None:
    rule = instance(lemma, x=x, m=mean(x))
    here = solver.pathwise(context, conjuncts(rule.conclusion.args[0])[0])
    there = averaged(context, mean, here)
    return here and there and consequence(rule, here, there)


@cache
def tangent(op: str, power: int = 1) -> Theorem:
    x, m = Expr(var("x")), Expr(var("m"))
    positive, above = (x > 0) & (m > 0), x**power >= m**power + power * m ** (power - 1) * (x - m)
    claims = {
        "exp": exp(x) >= exp(m) * (1 + x - m),
        "log": positive >> (log(x) <= log(m) + x / m - 1),
        "inv": positive >> (1 / x >= 2 / m - x / m**2),
        "power": above if power % 2 == 0 else ((x >= 0) & (m >= 0)) >> above,
    }
    return lemmas.scalar(claims[op])


def ranges(solver: Solver, context: Context, places: list[Site]) -> Iterator[Law]:
    """The product of two bounds on one variable, such as (X - a)(b - X) >= 0, has a mean that is at least 0."""
    means = dict.fromkeys(mean for levels, mean, factors in places if len(factors) > 1 and not levels)
    bounds = [law for law in solver.bounds if law.body.op == "le"]
    for mean in means or [EXPECTATION]:
        for first, second in combinations(bounds[:8], 2):
            if (
                first.levels == second.levels
                and set(entries(first.body)) & set(entries(second.body))
                and (fact := averaged(first.within(context), mean, multiplied(first.theorem, second.theorem)))
            ):
                yield first.saying(fact)


def vanishing(solver: Solver, context: Context, places: list[Site]) -> Iterator[Law]:
    """What is never negative, and has mean 0, is 0 almost surely."""
    roots = (root for levels, mean, factors in places if not levels and (root := _root(factors)) is not None)
    facts = [law.theorem for law in solver.bounds if not law.levels and law.body.op == "le"]
    facts += [_nonnegative((Expr(root) - centre) ** 2) for root in roots for centre in (0, EXPECTATION(root))]
    events = (Expr(factors[0]) for levels, _, factors in places if not levels and [f.op for f in factors] == ["ite"])
    facts += [fact for event in events for bound in (event >= 0, event <= 1) if (fact := context.prove(bound))]
    for fact in facts:
        rule = granted(context, instance(lemmas.vanishing(), w=OUTCOME, U=variable(fact.conclusion.args[1])))
        if rule and (everywhere := at_every_outcome(fact)):
            yield Law((), K.modus_ponens(rule, everywhere))


def smoothness(solver: Solver, context: Context, places: list[Site]) -> Iterator[Law]:
    """The bounds on f(y) from a point x where its gradient is spoken of, if f is smooth or convex."""
    from regretless.terms.words import dot, grad, norm_squared

    uses = [(word_of(c.body), use) for c in solver.facts.clauses if not c.scope and (use := use_of(c.body))]
    for levels, mean, factors in places:
        call = product_of(factors)
        for name, use in uses if call.op == "app" and call.args[1].op == "vec" else ():
            f = use.arguments[0]
            if f.term is not call.args[0] or name not in ("smooth", "convex_function", "strongly_convex"):
                continue
            y, inner = Expr(call.args[1].args[1], call.args[1].args[:1]), under(context, levels)
            for x in _anchors(solver, inner, f.term, y):
                gap = f(y) - f(x) - dot(grad(f, x), y - x)
                scale = use.arguments[1] / 2 * norm_squared(y - x) if use.arguments[1:] else 0
                fact = solver.pathwise(inner, gap <= scale if name == "smooth" else gap >= scale)
                if theorem := averaged(inner, mean, fact):
                    yield Law(levels, theorem)


def _anchors(solver: Solver, context: Context, f: Term, y: Expr) -> Iterator[Expr]:
    """Points at which the hypotheses take the gradient, and whose arrays the point y is made from."""
    calls = (part for law in solver.facts.random for part in subterms(law.body) if part.op == "grad" and f in part.free)
    for point in dict.fromkeys(call.args[2] for call in calls if not call.args[2].depth):
        if point.free <= y.term.free | y.sizes[0].free and point.args[1] is not y.term:
            yield Expr(point.args[1], y.sizes)


def given_the_past(solver: Solver, context: Context, places: list[Site]) -> Iterator[Law]:
    """A bound on E(Z, t) bounds the mean of YZ, if Y is known at t and has a sign."""
    bounds = [law for law in solver.stated if law.body.op == "le" and is_random(law.body)]
    for levels, mean, factors in places:
        inner = under(context, levels)
        for given, fact in solver.canonical.instances(inner, mean, factors, bounds):
            conditional, theirs = read(given) or (mean, ())
            rest = without(factors, theirs)
            Y = Expr(product_of(rest))
            if conditional.time is None or not solver.known(inner, Y.term, conditional.time):
                continue
            weights = [Y, 1 - Y] if Y.term.op == "ite" else [Y]
            for sign in [K.TRUTH] if not rest else filter(None, (solver.pathwise(inner, w >= 0) for w in weights)):
                if theorem := averaged(inner, mean, multiplied(sign, fact) if rest else fact):
                    yield Law(levels, theorem)
