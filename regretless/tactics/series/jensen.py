"""Jensen's inequality: for exp and log by lemma, which covers log-sum, and for the rest by a tangent line.

Each gives an estimate: the goal with one weighted sum replaced by the function's value at the weighted mean.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, polynomial
from regretless.tactics.core.derived import ground_atoms, instance
from regretless.tactics.core.matching import quotient
from regretless.tactics.series import lemmas
from regretless.tactics.series.facts import lifted
from regretless.tactics.series.sampled import Claim, Estimate, SampledContext
from regretless.tactics.series.shapes import distinct, entry, monomials, split_by, summed
from regretless.tactics.series.unfolding import unfolded
from regretless.tactics.symbolic import call, derivative, put, ratio, unknowns
from regretless.tactics.theories.sums import Range
from regretless.tactics.theories.termwise import separate
from regretless.terms import Term, lam


def by_convexity(here: SampledContext, poly: Poly) -> Iterator[Estimate]:
    """Weighted sums of exponentials from below; and of logs, with or without their linear company, from above."""
    for atom in (atom for atom in ground_atoms(poly.term()) if atom.op == "sum"):
        over = Range(atom.args[:2])
        index = here.enter(over)[1]
        term = entry(atom, index)
        for factor in (factor for factor in term.atoms() if factor.op == "exp"):
            weight, exponent = quotient(term, Poly.product(factor))[0], polynomial(factor.args[0])
            if claim := _weighted(here, over, lemmas.jensen_exp, weight, exponent, term):
                mass = _mass(here, over, weight)
                value = mass * call("exp", summed(over, index, weight * exponent) * call("inv", mass))
                yield Estimate(put(poly, atom, value), claim)
    for over in distinct(Range(atom.args[:2]) for atom in poly.atoms() if atom.op == "sum"):
        index = here.enter(over)[1]
        pieces = monomials(separate(poly, over, index)[0])
        for scale, weight in _log_weights(pieces, index):
            divisible = [ratio(piece, scale * weight) for piece in pieces if not quotient(piece, weight)[1].terms]
            logs = [piece for piece in divisible if _is_log(piece, index)]
            for chosen in distinct(Poly.sum(group).term() for group in (logs, divisible)):
                exponent = -polynomial(chosen)
                bound = ratio(weight * _exponential(exponent, index), UNIT)
                if claim := _weighted(here, over, lemmas.jensen_log, weight, exponent, bound):
                    gap = _mass(here, over, weight) * call(
                        "log", summed(over, index, bound) * call("inv", _mass(here, over, weight))
                    )
                    gap -= summed(over, index, weight * exponent)
                    yield Estimate(poly - ratio(scale * gap, UNIT), claim)


def by_tangents(here: SampledContext, poly: Poly) -> Iterator[Estimate]:
    """A sum of w f(x) is compared with the tangent to f at the mean, if the goal mentions the sum of w x."""
    for mean in (unknown for unknown in unknowns(poly.term()) if unknown.op == "sum" and (unknown,) not in poly.terms):
        over = Range(mean.args[:2])
        inner, index = here.enter(over)
        linear = [piece for piece in monomials(poly) if mean not in unknowns(piece.term())]
        inside = separate(Poly.sum(linear), over, index)[0]
        for x in (atom for atom in entry(mean, index).atoms() if atom.op == "app"):
            weight = quotient(entry(mean, index), Poly.product(x))[0]
            f, others = quotient(inside, weight)
            if f.terms and not others.terms and [u for u in unknowns(f.term()) if index in u.free] == [x]:
                point = Poly.product(mean) * call("inv", _mass(here, over, weight))
                gap = weight * (f - put(f, x, point) - put(derivative(f, x), x, point) * (Poly.product(x) - point))
                if inner.nonnegative(gap):
                    claim = lifted(here, over, gap, inner.claim(K.compare("le", gap)))
                    yield Estimate(poly - summed(over, index, gap), claim)


def _log_weights(pieces: list[Poly], index: Term) -> list[tuple[Poly, Poly]]:
    """The c and w of monomials ± c w log(u), where c is free of the index and has a positive coefficient."""
    found = []
    for piece in pieces:
        scale, moving = split_by(piece, index)
        logs = [atom for monomial in moving.terms for atom in monomial if atom.op == "log"]
        if len(logs) == 1:
            weight = quotient(moving, Poly.product(*logs))[0]
            found.append(((scale if scale.leading() > 0 else -scale).term(), weight.term()))
    return [(polynomial(scale), polynomial(weight)) for scale, weight in distinct(found)]


def _is_log(piece: Poly, index: Term) -> bool:
    ((monomial, coefficient),) = piece.terms.items()
    return len(monomial) == 1 and monomial[0].op == "log" and index in monomial[0].free and coefficient.q == 1


def _exponential(exponent: Poly, index: Term) -> Poly:
    """exp of a polynomial, with its logs released."""
    logs = [piece for piece in monomials(exponent) if _is_log(piece, index)]
    released = (call("pow", polynomial(piece.atoms()[0].args[0]), Poly.number(piece.leading())) for piece in logs)
    return math.prod(released, start=call("exp", exponent - Poly.sum(logs)))


def _mass(here: SampledContext, over: Range, weight: Poly) -> Poly:
    return polynomial(unfolded(here.context, summed(over, here.enter(over)[1], weight)).new)


def _weighted(
    here: SampledContext, over: Range, jensen: Callable[[], Theorem], weight: Poly, exponent: Poly, bound: Poly
) -> Claim | None:
    inner, index = here.enter(over)
    mass = _mass(here, over, weight)
    if not (inner.nonnegative(weight) and here.positive(mass)):
        return None
    bodies = {name: lam(index, body.term()) for name, body in zip("wuv", (weight, exponent, bound), strict=True)}
    lemma = instance(jensen(), low=over.parameters[0], high=over.parameters[1], a=mass.term(), **bodies)
    return Claim(lemma.conclusion.args[1].args[1], lambda: here.meet(here.meet(lemma)))
