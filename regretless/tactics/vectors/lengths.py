"""Facts about norms that are not squared.

A comparison of two Euclidean norms is squared, which leaves only inner products. Where that cannot be done each norm
is a parameter, and Cauchy-Schwarz ties it to the inner products. For any other norm the facts are its axioms and
Hölder's inequality, at the vectors that it measures.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import combinations, product

from regretless.kernel import Poly, polynomial
from regretless.tactics.series.shapes import distinct
from regretless.tactics.vectors.facts import Fact, combine
from regretless.tactics.vectors.laws import Laws
from regretless.tactics.vectors.norms import AnyNorm, Euclidean
from regretless.tactics.vectors.parameters import is_about_vectors, is_root, leaves
from regretless.tactics.vectors.points import Points
from regretless.tactics.vectors.space import is_call
from regretless.terms import Term

MOST_NORMS = 12


def roots_of(fact: Fact) -> list[Term]:
    return [leaf for leaf in leaves(fact.poly.term()) if is_root(leaf)]


def squared(laws: Laws, fact: Fact) -> list[Fact] | None:
    """From 0 <= a - b and 0 <= b, that 0 <= a² - b², where each of a and b is a multiple of some norms."""
    groups: dict[tuple[Term, ...], list[Poly]] = {}
    for monomial, value in fact.poly.terms.items():
        others = Poly.product(*[atom for atom in monomial if not is_root(atom)])
        groups.setdefault(tuple(filter(is_root, monomial)), []).append(others.scale(value))
    if not any(groups):
        return [fact]
    weights = {(): Poly()} | {roots: Poly.sum(parts) for roots, parts in groups.items()}
    if len(groups) > 2 or any(is_about_vectors(weight.term()) for weight in weights.values()):
        return None
    for roots, sign in product(groups if len(groups) == 2 else weights, (1, -1)[: 1 + (fact.relation == "eq")]):
        known = [laws.root_facts(root) for root in roots]
        is_likely = (
            not any(value * sign > 0 for value in weights[roots].terms.values()) or len(weights[roots].terms) > 1
        )
        if is_likely and all(known) and (weight := laws.positive(weights[roots].scale(-sign), "le")):
            small, gap = combine((weight, *[each[0] for each in known if each])), combine((sign, fact))
            large = combine((gap,), (small,))
            square = laws.without_squared_roots(combine((gap, combine((large,), (small,)))))
            return [square] if roots_of(large) else [square, large]
    return None


def of_roots(laws: Laws, facts: Sequence[Fact]) -> Iterator[Fact]:
    """What each root is, and the Cauchy-Schwarz inequality for each two norms."""
    roots = distinct(root for fact in facts for root in roots_of(fact))
    for root in roots:
        yield from laws.root_facts(root) or ()
    vectors = [vector for root in roots if (vector := laws.space.root_of(polynomial(root.args[0]))) is not None]
    for (u, v), sign in product(combinations(vectors[:MOST_NORMS], 2), (1, -1)):
        yield Euclidean(laws.space).holder(u, v.scale(sign))


def of_norm(norm: AnyNorm, points: Points, facts: Sequence[Fact]) -> Iterator[Fact]:
    space, atoms = norm.space, distinct(leaf for fact in facts for leaf in leaves(fact.poly.term()))
    measured = [space.entry(atom.args[1]) for atom in atoms if is_call(atom) and atom.args[0] is norm.N]
    kept: list[Poly] = []  # no two are known to be multiples of each other
    for vector in sorted(measured, key=lambda vector: len(vector.terms)):
        multiples = filter(None, (_multiple(norm, points, vector, other) for other in kept))
        if known := next(multiples, None) if vector.terms else norm.zero():
            yield known
        elif len(kept) < MOST_NORMS:
            kept.append(vector)
            yield norm.nonnegative(vector)
    triangles = (
        _triangle(norm, points, w, u, v) for w, (u, v) in product(kept, combinations(kept, 2)) if w not in (u, v)
    )
    yield from filter(None, triangles)
    for g in [space.entry(atom.args[2]) for atom in atoms if atom.op == "dual" and atom.args[1] is norm.N]:
        yield norm.dual_nonnegative(g)
        for vector in kept:
            yield norm.holder(g, vector)
            yield combine((norm.holder(g, -vector),), (-norm.dual(g), norm.scaled(combine((1,)), vector, -1)))


def _scaled(norm: AnyNorm, points: Points, factor: Poly, vector: Poly) -> Fact | None:
    sizes = ((points.laws.positive(factor.scale(sign), "le"), sign) for sign in (1, -1))
    return next((norm.scaled(size, vector, sign) for size, sign in sizes if size), None)


def _multiple(norm: AnyNorm, points: Points, vector: Poly, other: Poly) -> Fact | None:
    if (found := points.share(vector, other, Poly())) is None:
        return None
    (factor, zero), scaled = found, _scaled(norm, points, found[0], other) or norm.scaled_by_size(found[0], other)
    return Fact.of(norm.space.moved(scaled.theorem, factor * other, vector, zero))


def _triangle(norm: AnyNorm, points: Points, whole: Poly, u: Poly, v: Poly) -> Fact | None:
    if (weights := points.weights(whole, u, v)) is None:
        return None
    first, second = weights[0] * u, weights[1] * v
    if not (zero := points.laws.equations.zero(whole - first - second)):
        return None
    parts = [_scaled(norm, points, c, p) or norm.scaled_by_size(c, p) for c, p in zip(weights, (u, v), strict=True)]
    bound = combine((norm.triangle(first, second),), *[(-1, part) for part in parts])
    return Fact.of(norm.space.moved(bound.theorem, first + second, whole, zero))
