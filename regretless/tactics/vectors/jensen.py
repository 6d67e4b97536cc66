"""Jensen's inequality for a convex function of vectors, at an average of any length. The average is in the set, too."""

from __future__ import annotations

from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, polynomial
from regretless.tactics.core.derived import Equation, at, by_cases, conjuncts, core, generalized, instance
from regretless.tactics.core.method import THOROUGH
from regretless.tactics.core.plan import deepen
from regretless.tactics.theories.lemmas import axiom, high, low, n
from regretless.tactics.theories.sum_lemmas import bounded_induction
from regretless.tactics.vectors.facts import Fact, Opened, combine, consequence, follows, poly_of
from regretless.tactics.vectors.goals import opened
from regretless.tactics.vectors.laws import ROUND, SHARE, Law, Laws
from regretless.tactics.vectors.lemmas import F, cut, i, reciprocal
from regretless.tactics.vectors.space import INDEX, Space, coefficient, is_call
from regretless.terms import BOOL, INT, TRUE, VECTOR, Fn, Term, apply, lam, node, num, subterms, var
from regretless.terms.expr import Expr, Function, Value, function
from regretless.terms.vocabulary import every, for_all, total, vector
from regretless.terms.words import convex

k = Expr(var("k", INT))
w = Expr(var("w", VECTOR))
X = Expr(var("X", Fn(INT, VECTOR)), (high.term, n.term))
S = Function(var("S", Fn(VECTOR, BOOL)), (n.term,))


def _mass(end: Value) -> Expr:
    return total(low, end, w)


def _moment(end: Value) -> Expr:
    return vector(n, lambda j: total(low, end, lambda t: w(t) * X.at(t).at(j)))


def _values(end: Value) -> Expr:
    return total(low, end, lambda t: w(t) * F(X.at(t)))


def _claim(end: Value) -> Expr:
    """Weights with no mass add up to nothing, and otherwise the claim holds at any point that is their average."""
    at_average = for_all(lambda p: (_mass(end) * p == _moment(end)) >> (S(p) & (_mass(end) * F(p) <= _values(end))), n)
    return (
        (_mass(end) >= 0)
        & ((_mass(end) <= 0) >> ((_values(end) == 0) & (_moment(end) == 0)))
        & ((_mass(end) > 0) >> at_average)
    )


@cache
def jensen() -> Theorem:
    """By induction: a new point and the average so far span a chord."""
    given = K.assume(core(convex(S) & convex(F, on=S) & every(low, high, lambda t: (w(t) >= 0) & S(X.at(t)))))
    (segments, chords), members = K.split(K.split(given)[0]), K.split(given)[1]
    in_range = K.assume(core((i >= 0) & (i < n)))

    def entry(equations: Theorem) -> Theorem:
        return K.modus_ponens(at(equations, i.term), in_range)

    def everywhere(value: Value, *facts: Fact | Theorem) -> Theorem:
        return generalized(i.term, K.discharge(in_range.conclusion, follows(value, *facts)))

    rule = instance(bounded_induction(), p=function(_claim, INT))
    start, steps = rule.conclusion.args[0].args
    step = Opened(steps, "k")
    inside, hypothesis = conjuncts(step.assumptions[0]), step.assumptions[1]
    (mass_sign, if_none), if_some = K.split(K.split(hypothesis)[0]), K.split(hypothesis)[1]
    weight_sign, member = K.split(consequence(at(members, k.term), *inside))
    bodies = (w, function(lambda t: w(t) * F(X.at(t)), INT), function(lambda t: w(t) * X.at(t).at(i), INT))
    wholes = ((_mass, w(k)), (_values, w(k) * F(X.at(k))), (lambda end: _moment(end).at(i), w(k) * X.at(k).at(i)))
    more_mass, more_values, more_moment = (
        Fact.of(consequence(axiom("sum_step", high=k, u=body), *inside), whole(k + 1) - whole(k) - last)
        for body, (whole, last) in zip(bodies, wholes, strict=True)
    )
    none = K.assume(core(_mass(k + 1) <= 0))
    no_values, no_moment = K.split(consequence(if_none, none, more_mass, weight_sign))
    no_weight = Fact.of(follows(w(k) == 0, none, more_mass, weight_sign, mass_sign), w(k))
    nothing = K.conjoin(
        follows(_values(k + 1) == 0, more_values, no_values, combine((poly_of(F(X.at(k))), no_weight))),
        everywhere(
            _moment(k + 1).at(i) == 0, more_moment, entry(no_moment), combine((poly_of(X.at(k).at(i)), no_weight))
        ),
    )
    some = Opened(step.goal.args[1], "p")
    p, mass = Expr(var("p", VECTOR), (n.term,)), Fact.of(some.assumptions[0], _mass(k + 1))
    is_average = Fact.of(entry(some.assumptions[1]), _mass(k + 1) * p.at(i) - _moment(k + 1).at(i))
    inverse, inverse_sign, unit = reciprocal(mass)

    def from_chord(other: Expr, is_member: Theorem, bound: Fact, moment: Fact) -> Theorem:
        """`bound` compares the mass times F(other) with the values so far, and `moment` the mass times `other`."""
        share = w(k) * inverse
        signs = [
            combine((Fact.of(sign, value), inverse_sign))
            for sign, value in ((weight_sign, w(k)), (mass_sign, _mass(k)))
        ]
        signs.append(combine((poly_of(inverse), more_mass)))
        on_segment, chord = (
            consequence(
                K.modus_ponens(K.modus_ponens(at(law, core(X.at(k)), core(other), core(share)), member), is_member),
                *signs,
                unit,
            )
            for law in (segments, chords)
        )
        middle = share * X.at(k) + (1 - share) * other
        equal = combine(
            (
                poly_of(inverse),
                combine((is_average,), (more_moment,), (-1, moment), (poly_of(-other.at(i)), more_mass)),
            ),
            (poly_of(other.at(i) - p.at(i)), unit),
        )
        same = K.modus_ponens(axiom("extensionality", u=middle, v=p), everywhere(middle.at(i) == p.at(i), equal))
        move = Equation(core(cut(middle)), core(cut(p)), same)
        average = share * F(X.at(k)) + (1 - share) * F(other)
        chord = move.carry(chord, lambda point: core(Expr(F.term)(point) <= average))
        scaled = combine((mass, Fact.of(chord, average - F(p))), (poly_of(w(k) * (F(other) - F(X.at(k)))), unit))
        below = follows(some.goal.args[1], scaled, bound, more_values, combine((poly_of(F(other)), more_mass)))
        return K.conjoin(move.carry(on_segment, lambda point: apply(S.term, point)), below)

    empty = K.assume(core(_mass(k) <= 0))
    no_mass, (no_values, no_moment) = (
        Fact.of(follows(_mass(k) == 0, empty, mass_sign), _mass(k)),
        K.split(K.modus_ponens(if_none, empty)),
    )
    no_bound = combine((Fact.of(no_values, _values(k)),), (poly_of(-F(X.at(k))), no_mass))
    first = from_chord(
        X.at(k),
        member,
        no_bound,
        combine((poly_of(X.at(k).at(i)), no_mass), (-1, Fact.of(entry(no_moment), _moment(k).at(i)))),
    )
    positive = K.assume(core(_mass(k) > 0))
    before, _, before_unit = reciprocal(Fact.of(positive, _mass(k)))
    q, moment = _moment(k) * before, combine((poly_of(_moment(k).at(i)), before_unit))
    is_member, bound = K.split(
        K.modus_ponens(
            at(K.modus_ponens(if_some, positive), core(q)), everywhere(_mass(k) * q.at(i) == _moment(k).at(i), moment)
        )
    )
    later = by_cases(positive.conclusion, from_chord(q, is_member, Fact.of(bound), moment), first)
    sign = follows(_mass(k + 1) >= 0, more_mass, mass_sign, weight_sign)
    stepped = step.close(K.conjoin(K.conjoin(sign, K.discharge(none.conclusion, nothing)), some.close(later)))
    (left, right) = start.args
    at_start = K.conjoin(
        K.conjoin(K.TRUTH, K.discharge(TRUE, K.conjoin(K.TRUTH, everywhere(True)))),
        K.discharge(right.args[0], K.by_contradiction(right.args[1], K.assume(right.args[0]))),
    )
    whole = K.modus_ponens(rule, K.conjoin(at_start, stepped))
    ordered = K.assume(core(low <= high))
    at_end = K.split(consequence(at(whole, high.term), ordered))[1]
    return K.discharge(given.conclusion, K.discharge(ordered.conclusion, at_end))


class Average(NamedTuple):
    """Σ weight · member over a range of rounds, with both written at the round ROUND."""

    low: Term
    high: Term
    weight: Poly
    member: Poly

    def total(self, term: Poly) -> Poly:
        return polynomial(node("sum", self.low, self.high, lam(ROUND, term.term())))


def _as_averages(space: Space, point: Poly) -> Iterator[Average]:
    whole = next((atom for atom in point.atoms() if atom.op == "sum" and ROUND not in atom.free), None)
    sums = [atom for atom in point.atoms() if whole is not None and atom.args[:2] == whole.args[:2]]
    term = Poly.sum(coefficient(point, atom) * polynomial(apply(atom.args[2], ROUND)) for atom in sums)
    for member in [atom for atom in term.atoms() if ROUND in atom.free and atom.op == "app"]:
        average = Average(sums[0].args[0], sums[0].args[1], coefficient(term, member), Poly.product(member))
        is_vector = INDEX not in average.weight.term().free and (space.size is None or INDEX in member.free)
        if is_vector and average.total(average.weight * average.member) == point:
            yield average


def at_averages(laws: Laws, point: Poly) -> Iterator[Fact]:
    """For a point Σ w_t x_t with weights that add up to 1: the inequality of each convex or concave function there."""
    for average in _as_averages(laws.space, point) if laws.chords else ():
        excess = average.total(average.weight) - UNIT
        if unit := deepen(laws.context, K.compare("eq", excess), THOROUGH):
            middles = [(law, a) for law in laws.chords for a in law.poly.atoms() if is_call(a) and SHARE in a.free]
            yield from filter(None, (_applied(laws, *middle, average, Fact.of(unit, excess)) for middle in middles))


def _applied(laws: Laws, law: Law, middle: Term, average: Average, unit: Fact) -> Fact | None:
    space, context, u = laws.space, laws.context, var("υ'", VECTOR)
    f, point = middle.args[0], average.total(average.weight * average.member)
    sign = -1 if coefficient(law.poly, middle).constant > 0 else 1
    sets = [part.args[0] for part in subterms(law.theorem.conclusion) if is_call(part) and part.sort == BOOL]
    rule = instance(
        jensen(),
        n=space.n,
        low=average.low,
        high=average.high,
        w=lam(ROUND, average.weight.term()),
        X=lam(ROUND, space.vector(average.member)),
        F=lam(u, node("mul", num(sign), apply(space.field(f), u))),
        S=space.field(sets[0]) if sets else lam(u, TRUE),
    )
    for _ in range(2):
        if not (premise := opened(space, THOROUGH, context, rule.conclusion.args[0])):
            return None
        rule = K.modus_ponens(rule, premise)
    rule, is_average = at(consequence(rule, unit), space.vector(point)), combine((point, unit)).theorem
    bound = K.split(K.modus_ponens(rule, space.everywhere(is_average)))[1]
    values = average.total(average.weight * space.value(f, average.member)).scale(sign)
    value = space.value(f, point).scale(sign)
    return combine((Fact.of(bound, values - (unit.poly + UNIT) * value),), (value, unit))
