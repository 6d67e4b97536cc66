"""Upper bounds on the probability of an event: unions, Markov's and Chebyshev's inequalities, Chernoff's method."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import (
    by_example,
    core,
    forget_witness,
    instance,
    side,
    witness_property,
)
from regretless.tactics.core.method import ROUTINE, THOROUGH
from regretless.tactics.probability import lemmas
from regretless.tactics.probability.exponential import SLOPE, coefficient, cumulants
from regretless.tactics.probability.facts import Law, averaged, consequence, ends, follows
from regretless.tactics.probability.means import (
    Mean,
    is_absolute,
    is_random,
    product_of,
    split,
)
from regretless.tactics.probability.problem import Site, Solver, under
from regretless.terms import (
    BOOL,
    INT,
    ZERO,
    Term,
    apply,
    conjuncts,
    indicator,
    lam,
    node,
    replace,
    substitute,
    var,
    within,
)
from regretless.terms.expr import Expr, Value, wrap
from regretless.terms.vocabulary import exp, log

Event = tuple[tuple[Term, ...], Term]  # the levels round it, as in a `Law`, and a normal formula
_q = Expr(var("q", BOOL))
_p, _y, _c, _a, _v = Expr(var("p", BOOL)), *(Expr(var(name)) for name in "ycav")


def chance(mean: Mean, event: Term) -> Expr:
    return mean(indicator(event))


@cache
def _lemma(name: str) -> Theorem:
    happens = Expr(indicator(_p.term))
    claims = {
        "markov": lambda: ((_p >> (_y >= _c)) & (_y >= 0)) >> (_c * happens <= _y),
        "chebyshev": lambda: ((_p >> (_y >= _a)) & (_a >= 0)) >> (_a**2 * happens <= _y**2),
        "cantelli": lambda: (
            ((_p >> (_y >= _a)) & (_a >= 0) & (_v >= 0)) >> ((_a**2 + _v) ** 2 * happens <= (_a * _y + _v) ** 2)
        ),
        "divided": lambda: ((_a**2 + _v) ** 2 * _y <= _a**2 * _v + _v**2) >> ((_v >= 0) >> (_y * (_a**2 + _v) <= _v)),
        "on": lambda: (_p >> (_y >= 0)) >> (happens * _y >= 0),
        "implied": lambda: (_p >> _q) >> (happens <= indicator(_q.term)),
        "chernoff": lambda: (_p >> (_y >= _c)) >> (happens <= exp(-_c) * exp(_y)),
        "scaled": lambda: ((_y <= exp(_c) * _a) & (_a <= 1)) >> (_y <= exp(_c)),
    }
    return lemmas.scalar(claims[name]())


def pieces(solver: Solver, context: Context, mean: Mean, event: Event, found: list[Law]) -> Iterator[Event]:
    """Events that cover this one. `found` gets the union bounds."""
    levels, formula = event
    inner, covering = under(context, levels), cover(formula, len(levels))
    if covering is None:
        yield event
        return
    more, parts = covering
    if more:
        index, (low, high) = more[0], ends(more)
        rule = instance(lemmas.union(), p=formula, A=lam(index, parts[0]), low=low, high=high)
        fact = solver.meet(inner, rule)
    else:
        fact = solver.pathwise(inner, Expr(indicator(formula)) <= sum(Expr(indicator(part)) for part in parts))
    if (theorem := averaged(inner, mean, fact)) is None:
        yield event
        return
    found.append(Law(levels, theorem))
    for part in parts:
        yield from pieces(solver, context, mean, ((*levels, *more), part), found)


def cover(event: Term, depth: int) -> tuple[tuple[Term, ...], list[Term]] | None:
    index = var(f"?j{depth}", INT)
    if event.op == "implies":
        return (), [K.negate(event.args[0]), event.args[1]]
    if event.op == "not" and event.args[0].op == "forall" and event.args[0].args[0].sort[0] == INT:
        body = normal(apply(event.args[0].args[0], index))
        is_ranged = body.op == "implies" and body.args[0].op == "and" and not is_random(body.args[0])
        return ((index, body.args[0]), [K.negate(body.args[1])]) if is_ranged else None
    if event.op in ("le", "lt") and (poly := side(event)) is not None:
        for atom in (a for a in poly.atoms() if is_random(a) and a.op in ("max", "bigmax")):
            slope = Poly((tuple(f for f in m if f is not atom), c) for m, c in poly.terms.items() if atom in m)
            if len(slope.terms) == 1 and slope.leading() > 0 and not is_random(slope.term()):
                if atom.op == "max":
                    return (), [normal(replace(event, {atom: part})) for part in atom.args]
                guard = normal(within(index, *atom.args[:2]))
                return (index, guard), [normal(replace(event, {atom: apply(atom.args[3], index)}))]
    return None


def threshold(event: Term) -> tuple[Expr, Expr] | None:
    """Y and a, such that the event implies Y >= a."""
    if event.op not in ("le", "lt") or not is_random(event):
        return None
    Y, rest = split(event.args[1])
    return Y, Expr(core(-rest))


def by_moments(solver: Solver, context: Context, mean: Mean, event: Event, places: list[Site]) -> Iterator[list[Law]]:
    """Each list of facts is one way."""
    levels, formula = event
    inner = under(context, levels)
    if (found := threshold(formula)) is None:
        return
    Y, a = found

    def facts(*theorems: Theorem | None) -> list[Law]:
        return [Law(levels, theorem) for theorem in theorems if theorem]

    def bound(name: str, **values: Value) -> Theorem | None:
        return averaged(inner, mean, solver.meet(inner, instance(_lemma(name), p=formula, **values)))

    floors = [wrap(0), *solver.floors(inner, Y)]
    if markov := next(filter(None, (bound("markov", y=Y - floor, c=a - floor) for floor in floors)), None):
        yield facts(markov)
    is_second = any(len(factors) > 1 for _, _, factors in places)
    centre = mean(Y)
    if is_second and mean.time is None:
        spread = mean((Y - centre) ** 2)
        sign = averaged(inner, mean, instance(lemmas.square(), y=core(Y - centre)))
        gap = solver.conclude(inner, core(a >= centre), (), THOROUGH)
        if sign and gap:
            rule = instance(_lemma("cantelli"), p=formula, y=Y - centre, a=a - centre, v=spread)
            first = averaged(inner, mean, solver.meet(inner.add(sign, gap), rule))
            divided = instance(_lemma("divided"), y=chance(mean, formula), a=a - centre, v=spread)
            premise = first and solver.conclude(inner, divided.conclusion.args[0], facts(first), ROUTINE)
            if premise:
                yield facts(K.modus_ponens(K.modus_ponens(divided, premise), sign), sign, gap)
    atoms = polynomial(Y.term).atoms()
    if is_second and (square := bound("chebyshev", y=Y, a=a)):
        yield facts(square)
    for _, other, factors in places if len(atoms) == 1 and (atoms[0],) in polynomial(Y.term).terms else ():
        value, atom = product_of(factors), atoms[0]
        level = core(a * K.numeral(1 / polynomial(Y.term).terms[atom,]))
        for leaf in (atom, *atom.args) if is_absolute(atom) else (atom,):
            there = normal(replace(value, {leaf: level}))
            if (
                other == mean
                and value is not atom
                and value.op != "ite"
                and not is_random(there)
                and (fact := bound("markov", y=value, c=there))
            ):
                yield facts(fact)


def chebyshev(solver: Solver, context: Context, mean: Mean, event: Event) -> Iterator[Law]:
    """For |Y| >= a, which a union of two tails would bound less well."""
    levels, formula = event
    if (found := threshold(formula)) is not None:
        Y, a = found
        if any(atom.op in ("max", "sqrt") for atom in polynomial(Y.term).atoms()):
            inner = under(context, levels)
            rule = instance(_lemma("chebyshev"), p=formula, y=Y, a=a)
            if fact := averaged(inner, mean, solver.meet(inner, rule)):
                yield Law(levels, fact)


def chernoff(solver: Solver, context: Context, mean: Mean, event: Event, kind: str) -> Law | None:
    """Pr(Y >= a) <= exp(ψ(λ) - λa), at the best λ. The rest of the event may bound what is random in ψ."""
    levels, formula = event
    inner, parts = under(context, levels), conjuncts(formula)
    for part in parts:
        if (found := threshold(part)) is None:
            continue
        Y, a = found
        for general in (each for each in cumulants(solver, inner, mean, SLOPE * Y) if each.kind == kind):
            psi = _capped(general.psi, [other for other in parts if other is not part])
            psi = psi if psi is None else Expr(solver.canonical.simplified(inner, psi.term))
            if psi is None or (slope := best_slope(kind, psi, a)) is None:
                continue
            slope = Expr(solver.canonical.simplified(inner, slope.term))
            level = core(slope * a - Expr(substitute(psi.term, {SLOPE.term: slope.term})))
            if theorem := _at_slope(solver, inner, mean, formula, slope * Y, Expr(level), kind):
                return Law(levels, theorem)
    return None


def _capped(psi: Expr, others: list[Term]) -> Expr | None:
    for other in others:
        if (found := threshold(other)) is not None and len(terms := polynomial(found[0].term).terms) == 1:
            ((monomial, coefficient),) = terms.items()
            psi = Expr(normal(replace(psi.term, {product_of(monomial): (found[1] * K.numeral(1 / coefficient)).term})))
    return None if is_random(psi) else psi


def best_slope(kind: str, psi: Expr, a: Expr) -> Expr | None:
    excess = a - coefficient(psi, ["var"])
    if kind in ("law", "range"):
        return Expr(core(excess / (2 * coefficient(psi, ["var", "var"]))))
    odd = [atom for atom in polynomial(psi.term).atoms() if atom.op != "var" and SLOPE.term in atom.free]
    if len(odd) != 1 or odd[0].op != ("exp" if kind == "coin" else "inv"):
        return None
    inside = Expr(odd[0].args[0])
    rate, start = coefficient(inside, ["var"]), coefficient(inside, [])
    if kind == "coin":  # psi is mu (exp(rate λ) - 1)
        return Expr(core(log(excess / (rate * coefficient(psi, ["exp"]))) / rate))
    return Expr(core(excess / (2 * coefficient(psi, ["inv", "var", "var"]) / start - excess * rate / start)))


def _at_slope(
    solver: Solver, context: Context, mean: Mean, event: Term, exponent: Expr, level: Expr, kind: str
) -> Theorem | None:
    for each in (each for each in cumulants(solver, context, mean, exponent) if each.kind == kind):
        rule = instance(_lemma("chernoff"), p=event, y=exponent - each.psi, c=level)
        markov = averaged(context, mean, solver.meet(context, rule))
        if markov and (moment := each.prove()):
            scaled = instance(_lemma("scaled"), y=chance(mean, event), c=-level, a=mean(exp(exponent - each.psi)))
            return consequence(scaled, markov, moment)
    return None


def on_events(solver: Solver, context: Context, places: list[Site]) -> Iterator[Law]:
    """Bounds times the indicators of events: an event's own, those that always hold, and those that hold on it."""
    atoms = dict.fromkeys((mean, f) for levels, mean, factors in places if not levels for f in factors if f.op == "ite")
    sure = [law.theorem for law in solver.bounds if not law.levels]
    guarded = [law for law in solver.facts.random if law.levels and not law.variables and law.body.op in ("le", "lt")]
    for mean, atom in list(atoms)[:3]:
        for event in (atom.args[0], K.negate(atom.args[0])):
            yield from (
                Law((), fact) for fact in [averaged(context, mean, context.prove(Expr(indicator(event)) >= 0))] if fact
            )
            inner = context.assuming(event)
            own = [K.assume(event)] if event.op in ("le", "lt") else []
            for fact in filter(None, (*own, *sure, *(law.at(inner, {}) for law in guarded))):
                premise = K.discharge(event, follows(node("le", ZERO, fact.conclusion.args[1]), fact) or K.TRUTH)
                rule = instance(_lemma("on"), p=event, y=fact.conclusion.args[1])
                if rule.conclusion.args[0] is premise.conclusion and (
                    bound := averaged(context, mean, K.modus_ponens(rule, premise))
                ):
                    yield Law((), bound)


def covered(solver: Solver, context: Context, event: Term, inside: Law, crossing: Term, first: Term) -> Theorem | None:
    """1[event] <= 1[crossing]. `inside` says that an index at which the event happens, less `first`, is a crossing."""
    (t, guard), reached = inside.levels, inside.body.args[0]
    example, some = core(Expr(t) - first), K.negate(node("forall", lam(t, node("implies", guard, K.negate(reached)))))
    witness = K.assume(witness_property(K.assume(some), t))
    ranged, there = K.split(witness)
    fact = K.modus_ponens(K.modus_ponens(K.discharge(guard, inside.theorem), ranged), there)
    proof = context.add(ranged, fact).prove(K.negate(apply(crossing.args[0].args[0], example)), ROUTINE)
    rule = (
        K.discharge(event, K.assume(event)) if event is some else solver.pathwise(context, node("implies", event, some))
    )
    exists = rule and K.modus_ponens(rule, K.assume(event))
    if not (proof and exists):
        return None
    implied = K.discharge(event, forget_witness(exists, t, by_example(crossing, example, proof)))
    return K.modus_ponens(instance(_lemma("implied"), p=event, q=crossing), implied)
