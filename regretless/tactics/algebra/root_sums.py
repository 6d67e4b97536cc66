"""A sum of three or more radicals is too costly to square out. With weights w, it is bounded by

    (Σ t)² <= Σ w · Σ t²/w    (Cauchy-Schwarz)    and    (Σ t)² · Σ w³/t² >= (Σ w)³    (Hölder),

in which the radicals are gone. The weights come from a short list, which is longer for a cyclic sum.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from itertools import chain, combinations, filterfalse, product

from regretless.kernel import UNIT, Monomial, Poly, Theorem, by_key, polynomial
from regretless.tactics.algebra.facts import Fact, Part, cases, total
from regretless.tactics.algebra.problem import Problem, Satisfiable
from regretless.tactics.algebra.signs import Signs
from regretless.terms import REAL, Term, substitute

Attack = Callable[[Problem, Sequence[Fact]], Theorem | None]


def bound_root_sum(search: Attack, problem: Problem, facts: Sequence[Fact]) -> Theorem | None:
    goal, *others = facts
    groups = _by_radicals(goal.poly)
    if len(groups) < 3 or goal.is_equation:
        return None
    signs = problem.signs
    for fact in others:
        signs.learn(fact)
    for atom in sorted(goal.poly.term().free, key=by_key):
        if (sign := signs.of_atom(atom)) and not sign.fact.strict:
            return cases(
                sign.fact.poly,
                lambda positive: bound_root_sum(search, Problem(problem.budget), [*facts, positive]),
                lambda zero: search(Problem(problem.budget), [*facts, zero]),
            )
    for side, bound in ((1, _cauchy_schwarz), (-1, _holder)):
        terms = [known.fact for group in groups if (known := signs.of(group)) and known.sign == side]
        for weights in _weights(terms, signs) if 3 <= len(terms) <= 4 else ():
            rest = signs.of(Poly.sum(term.poly for term in terms) - goal.poly.scale(side))
            if rest is None or rest.sign < 0:
                break
            problem.budget.spend(2000)
            with problem.budget.share(30), suppress(Satisfiable):
                if proof := search(Problem(problem.budget), [bound(goal, terms, rest.fact, weights), *others]):
                    return proof
    return None


def _by_radicals(poly: Poly) -> list[Poly]:
    """The terms that have radicals, grouped by which they have."""
    groups: dict[Monomial, Poly] = {}
    for monomial, value in poly.terms.items():
        if roots := tuple(atom for atom in monomial if _is_radical(atom) and atom.free):
            groups[roots] = groups.get(roots, Poly()) + Poly([(monomial, value)])
    return list(groups.values())


def _is_radical(atom: Term) -> bool:
    return atom.op == "sqrt" or (atom.op == "inv" and atom.args[0].op == "sqrt")


def _weights(terms: list[Fact], signs: Signs) -> Iterator[list[Fact]]:
    polys = [term.poly for term in terms]
    outside = [Poly((tuple(filterfalse(_is_radical, m)), value) for m, value in p.terms.items()) for p in polys]
    tried = []
    for candidate in chain([[UNIT] * len(terms), outside], _cyclic_weights(polys)):
        known = map(signs.of, candidate)
        weights = [sign.fact for sign in known if sign and sign.sign > 0 and sign.fact.strict]
        if len(weights) == len(terms) and candidate not in tried:
            tried.append(candidate)
            yield weights


def _cyclic_weights(terms: list[Poly]) -> Iterator[list[Poly]]:
    variables = sorted({variable for term in terms for variable in term.term().free}, key=by_key)
    if not len(variables) == len(terms) == 3 or any(variable.sort != REAL for variable in variables):
        return
    turn = dict(zip(variables, variables[1:] + variables[:1], strict=True))

    def orbit(poly: Poly) -> list[Poly]:
        once = substitute(poly.term(), turn)
        return [poly, polynomial(once), polynomial(substitute(once, turn))]

    turned = orbit(terms[0])
    if all(term in turned for term in terms):
        x = [Poly.product(variable) for variable in variables]
        mixes = [mix for mix in sorted(product(range(3), repeat=3), key=sum) if math.gcd(*mix) == 1 != math.prod(mix)]
        linear = [Poly.sum(map(Poly.scale, x, mix)) for mix in mixes]
        for weight in (*linear, *(left * right for left, right in combinations(x, 2)), *(one + UNIT for one in x)):
            weights = orbit(weight)
            yield [weights[turned.index(term)] for term in terms]


def _without(items: list[Fact], *places: int) -> list[Fact]:
    return [item for k, item in enumerate(items) if k not in places]


def _cauchy_schwarz(goal: Fact, terms: list[Fact], rest: Fact, weights: list[Fact]) -> Fact:
    """From Σ t > rest, by Lagrange's identity."""
    squares = [
        Part(1, _without(weights, i, j), terms[i].poly * weights[j].poly - terms[j].poly * weights[i].poly)
        for i, j in combinations(range(len(terms)), 2)
    ]
    return total([Part(1, [goal, goal, *weights]), Part(2, [goal, rest, *weights]), *squares])


def _holder(goal: Fact, terms: list[Fact], rest: Fact, weights: list[Fact]) -> Fact:
    """From Σ t < rest, by (u - v)² (2u + v) >= 0 with u = t Σ w and v = w · rest."""
    whole = total([Part(1, (weight,)) for weight in weights])
    parts = [Part(2, [goal, whole, whole, whole, *terms, *terms])]
    for k, (term, weight) in enumerate(zip(terms, weights, strict=True)):
        others, root = 2 * _without(terms, k), term.poly * whole.poly - weight.poly * rest.poly
        parts += [Part(2, [term, whole, *others], root), Part(1, [weight, rest, *others], root)]
    return total(parts)
