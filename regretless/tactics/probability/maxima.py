"""Bounds on a maximum: of a martingale over time, by Ville's and Doob's results; of many light tails, by their sum."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache

from regretless import kernel as K
from regretless.kernel import Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import conjuncts, core, instance
from regretless.tactics.core.method import THOROUGH
from regretless.tactics.library import Chapter
from regretless.tactics.probability import dependence, lemmas, tails
from regretless.tactics.probability.exponential import SLOPE, coefficient, cumulants
from regretless.tactics.probability.facts import Law, averaged, consequence, ends, follows
from regretless.tactics.probability.means import EXPECTATION, Mean, entries, is_absolute, is_random, product_of
from regretless.tactics.probability.moments import tangent
from regretless.tactics.probability.problem import Solver
from regretless.tactics.theories.lemmas import derive
from regretless.tactics.theories.sums import SUMS
from regretless.terms import INT, Term, apply, lam, node, substitute, subterms, var, within
from regretless.terms.expr import Expr, Value
from regretless.terms.outcomes import OUTCOME
from regretless.terms.vocabulary import exp, log, some, sqrt

Prove = Callable[[Context, Term], Theorem | None]
_MARTINGALES = Chapter("foundations.probability.martingales")
_x, _m, _c, _L = (Expr(var(name)) for name in "xmcL")


@cache
def _logarithm() -> Theorem:
    return lemmas.scalar((exp(_x) <= _m) >> (_x <= log(_m)))


@cache
def _best() -> Theorem:
    """If λx - λ²c/2 <= L for every λ then x <= sqrt(2cL). Two values of λ show it: the second is for c = 0."""
    first, second = (slope * _x - slope**2 * _c / 2 <= _L for slope in (_x / _c, (_L + 1) / _x))
    signs, goal = (_c >= 0) & (_L >= 0), _x <= sqrt(2 * _c * _L)
    spread = lemmas.scalar(((_c > 0) & (_L >= 0) & first) >> goal)
    unit = lemmas.scalar((_x > 0) >> ((_L + 1) / _x * _x == _L + 1))
    a, b, y = (Expr(var(name)) for name in "aby")
    conditions = ((_c > 0) >> (_x <= y)) & ((_x > 0) >> (a == _L + 1)) & (a - b * _c / 2 <= _L) & (y >= 0)
    rule = derive(SUMS, (signs & conditions) >> (_x <= y))
    rule = instance(rule, a=(_L + 1) / _x * _x, b=((_L + 1) / _x) ** 2, y=sqrt(2 * _c * _L))
    given = K.assume(core(signs & first & second))
    return K.discharge(
        given.conclusion, K.modus_ponens(rule, derive(SUMS, rule.conclusion.args[0], given, spread, unit))
    )


def mean_of_maximum(solver: Solver, context: Context, mean: Mean, atom: Term) -> Iterator[Law]:
    """E max Y_i <= m + sqrt(2 v log n), if each Y_i has ψ(λ) = mλ + vλ²/2: by Jensen, with a sum for the maximum."""
    low, high, _, body = atom.args
    inner, i = context.enter(INT, lambda index: within(index, low, high))
    entry = normal(apply(body, i))
    parts = [Expr(part) for part in (entry.args if is_absolute(entry) else [entry])]
    general = next((c for c in cumulants(solver, inner, mean, SLOPE * parts[0]) if c.kind in ("law", "range")), None)
    if general is None or i in general.psi.term.free or is_random(general.psi):
        return
    count, proxy, centre = len(parts) * (Expr(high) - low), 2 * coefficient(general.psi, ["var", "var"]), mean(atom)

    def at_slope(slope: Expr) -> Theorem | None:
        psi = Expr(core(substitute(general.psi.term, {SLOPE.term: core(slope)})))
        terms = [exp(slope * part - psi) for part in parts]
        ways = (
            next((c for c in cumulants(solver, inner, mean, slope * Y) if c.kind == general.kind), None) for Y in parts
        )
        each = follows(mean(sum(terms)) <= len(parts), *(way and way.prove() for way in ways))
        values: dict[str, Value] = {
            "low": low,
            "high": high,
            "u": body,
            "v": lam(i, core(sum(terms))),
            "a": slope,
            "b": psi,
        }
        largest = each and averaged(context, mean, solver.meet(context, instance(lemmas.largest_term(), **values)))
        if not (each and largest):
            return None
        jensen = averaged(context, mean, instance(tangent("exp"), x=slope * atom - psi, m=slope * centre - psi))
        facts = [Law((i, normal(within(i, low, high))), each), Law((), largest), Law((), jensen or K.TRUTH)]
        bound = solver.conclude(context, core(exp(slope * centre - psi) <= count), facts, THOROUGH)
        return bound and consequence(instance(_logarithm(), x=slope * centre - psi, m=count), bound)

    excess = centre - coefficient(general.psi, ["var"])
    if (first := at_slope(excess / proxy)) and (second := at_slope((log(count) + 1) / excess)):
        signs = (solver.pathwise(context, each >= 0) for each in (proxy, log(count)))
        if bound := consequence(instance(_best(), x=excess, c=proxy, L=log(count)), first, second, *signs):
            yield Law((), bound)


def _applied(
    solver: Solver, context: Context, prove: Prove, name: str, path: Term, low: Term, high: Term, **values: Value
) -> Theorem | None:
    """A result about M_0, ..., M_T, for the values of a path on a range."""
    t = var("?t", INT)
    latest = apply(path, node("add", t, low))
    reads = [entry for part in subterms(normal(latest)) for entry in _last_entries(part)]
    times = dict.fromkeys(core(Expr(time) - t) for entry in reads for time in dependence.times(solver.facts, entry))
    starts = [time for time in times if t not in time.free]
    start = next((s for s in starts if all(context.settle(core(Expr(other) <= s)) for other in starts)), None)
    if start is None or (result := _MARTINGALES.result(name)) is None:
        return None
    values = {"M": lam(OUTCOME, lam(t, latest)), "T": Expr(high) - low - 1, "c": start, **values}
    met = prove(context, instance(K.discharge(result.statement.formula.args[0], K.TRUTH), **values).conclusion.args[0])
    return met and conjuncts(K.modus_ponens(instance(result.as_lemma(), **values), met))[-1]


def _last_entries(term: Term) -> Iterator[Term]:
    """The entries that a term reads, with the last term of a sum for the whole."""
    if not term.depth:
        last = normal(apply(term.args[2], core(Expr(term.args[1]) - 1))) if term.op == "sum" else term
        yield from (entry for entry in entries(last) if not entry.depth)


def over_time(solver: Solver, context: Context, prove: Prove, event: Term) -> Iterator[list[Law]]:
    """For the event that some Y_t reaches a level: Y itself, its square or its exponential may be a martingale."""
    if (cover := tails.cover(event, 0)) is None or not cover[0] or not solver.facts.timings:
        return
    (t, guard), (reached,) = cover
    (low, high), inner = ends((t, guard)), context.assuming(guard)
    if (found := tails.threshold(reached)) is None:
        return
    Y, a = found

    def bound(name: str, M: Expr, level: Expr, first: Term = low) -> list[Law]:
        path = lam(t, core(M))
        if (maximal := _applied(solver, context, prove, name, path, first, high, a=level)) is None:
            return []
        crossing = some(Expr(high) - first, lambda k: Expr(path)(k + first) >= level)
        inside = solver.pathwise(inner, core(node("implies", reached, (level <= M).term)))
        covered = inside and tails.covered(solver, context, event, Law((t, guard), inside), core(crossing), first)
        return [Law((), fact) for fact in (maximal, averaged(context, EXPECTATION, covered)) if fact]

    sums = [atom for atom in polynomial(Y.term).atoms() if atom.op == "sum" and t in atom.args[1].free]
    empty = core(Expr(t) + sums[0].args[0] - sums[0].args[1]) if sums else low  # the time at which a sum has no terms
    if t not in a.term.free:
        yield bound("probability.ville", Y, a)
        yield bound("probability.doob", Y, a)
        yield bound("probability.doob", Y**2, a**2)
    start = Expr(core(substitute(a.term, {t: empty})))
    yield bound("probability.ville", exp(Y - a + start), exp(start), empty) if sums else []
    for general in cumulants(solver, inner, EXPECTATION, SLOPE * Y) if sums and t not in a.term.free else ():
        last = Expr(core(substitute(general.psi.term, {t: core(Expr(high) - 1)})))
        last = Expr(solver.canonical.simplified(context, last.term))
        if not is_random(last) and (slope := tails.best_slope(general.kind, last, a)) is not None:
            psi, final = (Expr(core(substitute(each.term, {SLOPE.term: slope.term}))) for each in (general.psi, last))
            yield bound("probability.ville", exp(slope * Y - psi), exp(slope * a - final), empty)


def squares_over_time(solver: Solver, context: Context, prove: Prove, factors: tuple[Term, ...]) -> Iterator[Law]:
    """Doob's inequality, for the maximum of squares or the square of a maximum."""
    (low, high, keep, body), t = factors[0].args, var("?t", INT)
    monomials = list(polynomial(apply(body, t)).terms)
    if len(factors) == 1 and (len(monomials) != 1 or monomials[0][::2] != monomials[0][1::2]):
        return
    root = product_of(monomials[0][::2]) if len(factors) == 1 else normal(apply(body, t))
    size = lam(t, core(abs(Expr(root))) if len(factors) == 1 else root)
    if doob := _applied(solver, context, prove, "probability.doob.squares", size, low, high):
        largest = Expr(node("bigmax", core(0), core(Expr(high) - low), keep, lam(t, apply(size, node("add", t, low)))))
        below = averaged(context, EXPECTATION, solver.pathwise(context, product_of(factors) <= largest**2))
        yield from (Law((), fact) for fact in (doob, below) if fact)
