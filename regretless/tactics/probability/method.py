"""The order of the attempts on a goal about random variables."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import takewhile

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import RELATIONS, core, generalized, side
from regretless.tactics.core.method import ROUTINE, THOROUGH
from regretless.tactics.probability import dependence, exponential, maxima, moments, named, recursions, tails
from regretless.tactics.probability.facts import HERE, Facts, Law, averaged, is_over_outcomes
from regretless.tactics.probability.means import Mean, is_random, read
from regretless.tactics.probability.problem import Site, Solver, sites, under
from regretless.terms import ZERO, Term, apply, lam, node, open_binder, subterms
from regretless.terms.definitions import use_of
from regretless.terms.outcomes import OUTCOME
from regretless.terms.transfer import word_of


def by_means(context: Context, goal: Term, effort: int) -> Theorem | None:
    solver = context.session.memory.remember(("means", goal, frozenset(context.known)), lambda: _solver(context, goal))
    proof = prove(solver, solver.facts.base, goal, effort)
    proof = proof and solver.facts.settled(proof)
    if proof is None or HERE not in proof.assumptions or HERE in context.assumed:
        return proof
    first = K.specialize(generalized(OUTCOME, K.discharge(HERE, proof)), ZERO)  # there is an outcome
    return context.meet(first) if OUTCOME not in goal.free else None


def _solver(context: Context, goal: Term) -> Solver:
    facts = Facts(context)
    facts.learn(named.evident(facts, goal))
    recursions.learn_timings(facts)
    return Solver(facts)


def prove(solver: Solver, context: Context, goal: Term, effort: int) -> Theorem | None:
    if proof := context.settle(goal) or solver.facts.outer.lookup(goal):
        return proof
    if goal.op == "and":
        left = prove(solver, context, goal.args[0], effort)
        right = left and prove(solver, context, goal.args[1], effort)
        return left and right and K.conjoin(left, right)
    if dependence.says_known(goal):
        return dependence.is_known(solver.facts, context, goal)
    if goal.op == "forall" and is_over_outcomes(goal) and OUTCOME not in goal.free:
        proof = prove(solver, context, normal(apply(goal.args[0], OUTCOME)).args[1], effort)
        proof = proof and K.discharge(HERE, proof)
        return K.generalize(goal, OUTCOME, proof) if proof and not any(map(is_random, proof.assumptions)) else None
    if goal.op == "forall":
        inner, variable = context.fix(goal.args[0].sort[0])
        proof = prove(solver, inner, normal(apply(goal.args[0], variable)), effort)
        return proof and K.generalize(goal, variable, proof)
    if goal.op == "implies":
        proof = prove(solver, context.assuming(goal.args[0]), goal.args[1], effort)
        return proof and K.discharge(goal.args[0], proof)
    return next(filter(None, _attempts(solver, context, goal, effort)), None)


def _attempts(solver: Solver, context: Context, goal: Term, effort: int) -> Iterator[Theorem | None]:
    """The probability of one event is seldom bounded with no further fact, so there the plain attempts come last."""
    is_tail = [[factor.op for factor in factors] for _, _, factors in sites(goal)] == [["ite"]]
    yield solver.conclude(context, goal, (), ROUTINE if is_tail else effort)
    yield None if is_tail else _by_integrands(solver, context, goal, ROUTINE)
    tried: dict[Term, Law] = {}
    for proposal in _proposals(solver, context, goal) if effort > ROUTINE and side(goal) is not None else ():
        if laws := list(proposal):
            tried |= {law.closed.conclusion: law for law in laws}
            yield solver.conclude(context, goal, laws, effort)
    yield _by_integrands(solver, context, goal, effort) if effort > ROUTINE else None
    yield solver.conclude(context, goal, list(tried.values()), effort) if tried or is_tail else None


def _proposals(solver: Solver, context: Context, goal: Term) -> Iterator[Iterable[Law]]:
    """Sets of facts that may settle the goal, the likeliest first."""
    written, again = list(dict.fromkeys(sites(goal))), partial(prove, solver, effort=THOROUGH)
    own = list(dict.fromkeys(sites(solver.canonical(context, _side(goal)).new)))
    given = [site for law in solver.stated for site in sites(law.body, law.levels)]
    places = list(dict.fromkeys((*own, *given)))
    yield moments.given_the_past(solver, context, own)
    yield from _exponential_moments(solver, context, list(dict.fromkeys((*written, *own))))
    for mean, event in _events(solver, goal):
        yield from maxima.over_time(solver, context, again, event[1]) if mean.time is None else ()
        yield from _tails(solver, context, mean, event, places)
    for levels, mean, factors in written:
        if not levels and factors and factors[0].op == "bigmax" and len(set(factors)) == 1:
            yield maxima.mean_of_maximum(solver, context, mean, factors[0]) if not factors[1:] else ()
            yield maxima.squares_over_time(solver, context, again, factors) if mean.time is None else ()
    yield from recursions.potentials(solver, context, goal, written)
    yield recursions.moments(solver, context, own)
    yield moments.convex_functions(solver, context, written)
    yield moments.smoothness(solver, context, written)
    squares = list(moments.squares(solver, context, places))
    yield [*squares, *moments.jensen(solver, context, list(dict.fromkeys((*written, *given))))]
    yield [*squares, *moments.differences(solver, context, list(dict.fromkeys((*written, *own))))]
    yield [*squares, *moments.ranges(solver, context, places)]
    products = list(moments.cauchy_schwarz(solver, context, places, list(dict.fromkeys((*written, *own)))))
    yield products
    yield [*products, *moments.ranges(solver, context, places)] if products else ()
    yield tails.on_events(solver, context, places)
    yield moments.vanishing(solver, context, places) if is_random(goal) else ()


def _side(goal: Term) -> Term:
    return (goal.args[0] if goal.op == "not" else goal).args[1]


def _exponential_moments(solver: Solver, context: Context, places: list[Site]) -> Iterator[Iterable[Law]]:
    for levels, mean, factors in places:
        if [factor.op for factor in factors] == ["exp"]:
            inner = under(context, levels)
            yield from (
                [Law(levels, fact) for fact in facts]
                for facts in exponential.moment_bounds(solver, inner, mean, factors[0])
            )


def _events(solver: Solver, goal: Term) -> Iterator[tuple[Mean, tails.Event]]:
    """Those whose probability the goal needs to be small. They are read as they were written, the latest first.

    One that was written under a quantifier is read from the goal.
    """
    terms = polynomial(_side(goal)).terms
    parts = subterms(*reversed(solver.facts.outer.session.written))
    uses = (use_of(part) for part in parts if word_of(part) in ("probability", "probability_given") and not part.depth)
    written = [(Mean(*map(core, use.arguments[1:])), core(use.arguments[0])) for use in uses if use]
    own = [(mean, f[0].args[0]) for levels, mean, f in sites(goal) if not levels and [x.op for x in f] == ["ite"]]
    seen: set[Term] = set()
    for mean, event in (*written, *own):
        chance = polynomial(core(tails.chance(mean, event))).terms
        atoms = [m[0] for m in chance if len(m) == 1 and m[0] is not mean(1).term]
        if (mean, event) in written or seen.isdisjoint(atoms):
            signs = {c * chance[atom,] > 0 for atom in atoms[:1] for factors, c in terms.items() if atom in factors}
            yield from ((mean, ((), K.negate(event) if is_lower_bound else event)) for is_lower_bound in sorted(signs))
        seen.update(atoms)


def _tails(
    solver: Solver, context: Context, mean: Mean, event: tails.Event, places: list[Site]
) -> Iterator[Iterable[Law]]:
    unions: list[Law] = []
    parts = list(tails.pieces(solver, context, mean, event, unions))
    yield unions
    for kind in ("law", "range", "variance", "coin"):
        bounds = list(takewhile(bool, (tails.chernoff(solver, context, mean, part, kind) for part in parts)))
        yield [*unions, *filter(None, bounds)] if len(bounds) == len(parts) else ()
    yield tails.chebyshev(solver, context, mean, event)
    yield from tails.by_moments(solver, context, mean, event, places)
    if unions:
        yield [*unions, *(law for part in parts for law in tails.chebyshev(solver, context, mean, part))]
        yield [
            *unions,
            *(law for part in parts for way in tails.by_moments(solver, context, mean, part, places) for law in way),
        ]


def _by_integrands(solver: Solver, context: Context, goal: Term, effort: int) -> Theorem | None:
    """A comparison of means holds if that of their integrands holds at every outcome."""
    if goal.op not in RELATIONS or side(goal) is None:
        return None
    forms = [goal.args[1], *([solver.canonical(context, goal.args[1]).new] if effort > ROUTINE else [])]
    for form in dict.fromkeys(forms):
        for mean in dict.fromkeys(mean for levels, mean, _ in sites(form) if not levels or mean.time is None):
            if fact := solver.pathwise(context, node(goal.op, ZERO, _integrand(form, mean)), effort):
                return solver.conclude(context, goal, [Law((), averaged(context, mean, fact) or K.TRUTH)], ROUTINE)
    return None


def _integrand(value: Term, mean: Mean) -> Term:
    """With the mean taken off one atom in each term, under sums too. Other means stay, as coefficients."""

    def without_mean(atom: Term) -> tuple[Term, ...]:
        if found := read(atom):
            return found[1] if found[0] == mean else (atom,)
        if atom.op != "sum" or not any(sites(atom)):
            return (atom,)
        index, body = open_binder(atom.args[2], value)
        return (node("sum", *atom.args[:2], lam(index, _integrand(normal(body), mean))),)

    parts = []
    for monomial, coefficient in polynomial(value).terms.items():
        factors = list(monomial)
        if own := [(atom, inner) for atom in monomial if (inner := without_mean(atom)) != (atom,)]:
            atom, inner = max(own, key=lambda pair: len(pair[1]))
            factors.remove(atom)
            factors += inner
        parts.append(Poly.prod(map(polynomial, factors)).scale(coefficient))
    return Poly.sum(parts).term()
