"""The vectors of one size, as polynomials in their entry at an arbitrary index. A number is a vector too.

The normal form is linear in sums, so ⟨x - ηg, u⟩ is already a combination of the Gram entries ⟨x, u⟩ and ⟨g, u⟩.
Multiplying entries and adding them up goes one way, and `lifted` goes back.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, normal, polynomial
from regretless.tactics.core.derived import Equation, generalized, instance
from regretless.tactics.series.shapes import distinct
from regretless.tactics.vectors import lemmas
from regretless.tactics.vectors.facts import Fact
from regretless.terms import (
    INT,
    ONE,
    REAL,
    VECTOR,
    ZERO,
    Fn,
    Term,
    apply,
    lam,
    node,
    replace,
    spine,
    subterms,
    var,
    within,
)

INDEX = var("ι", INT)


def is_lifted(term: Term) -> bool:
    """A gradient, or its existence, for a function of a number."""
    return term.op in ("grad", "differentiable") and term.args[0] is ONE and term.args[1].op == "lam"


def is_call(term: Term) -> bool:
    """An unknown function or set, at a point."""
    return term.op == "app" and term.args[0].sort[0] in (VECTOR, REAL)


@lru_cache(maxsize=1 << 12)
def summand(atom: Term) -> Poly:
    return polynomial(apply(atom.args[2], INDEX))


@lru_cache(maxsize=1 << 12)
def _total(size: Term, entries: tuple[Term, ...]) -> Poly:
    return polynomial(node("sum", ZERO, size, lam(INDEX, Poly.product(*entries).term())))


@lru_cache(maxsize=1 << 12)
def is_gram(atom: Term) -> bool:
    """A sum of products of two entries."""
    is_sum = atom.op == "sum" and atom.args[0] is ZERO and not atom.depth and INDEX not in atom.free
    return is_sum and all(len(monomial) == 2 for monomial in summand(atom).terms)


@dataclass(frozen=True)
class Space:
    size: Term | None  # None for the numbers

    @staticmethod
    def of(formulas: Iterable[Term]) -> Space | None:
        """That of the first function which the formulas apply, or else of the first inner product."""
        parts = list(subterms(*formulas))
        lifts = {part.args[2] for part in parts if is_lifted(part)}
        calls = (part for part in parts if is_call(part) or part.op in ("grad", "differentiable", "dual"))
        sizes = [point.args[0] for call in calls for point in call.args if point.op == "vec" and point not in lifts]
        sizes += [None] * any(is_call(part) and part.args[0].sort[0] == REAL for part in parts)  # type: ignore[list-item]
        sizes += [part.args[1] for part in parts if part.op == "sum" and _multiplies_entries(part)]
        return next((Space(size) for size in sizes if size is None or not size.depth), None)

    @property
    def n(self) -> Term:
        return ONE if self.size is None else self.size

    @property
    def sort(self) -> str | Fn:
        return REAL if self.size is None else VECTOR

    @property
    def in_range(self) -> Term:
        return normal(within(INDEX, ZERO, self.n))

    def entry(self, point: Term) -> Poly:
        point = point.args[1] if point.op == "vec" else point
        return polynomial(apply(point, INDEX) if isinstance(point.sort, Fn) else point)

    def vector(self, p: Poly) -> Term:
        return lam(INDEX, p.term())

    def term(self, p: Poly) -> Term:
        """What a variable for a point is instantiated with."""
        return p.term() if self.size is None else self.vector(p)

    def argument(self, p: Poly) -> Term:
        """What a function is applied to."""
        return p.term() if self.size is None else normal(node("vec", self.size, self.vector(p)))

    def field(self, f: Term) -> Term:
        """A function of points, as one of vectors."""
        u = var("υ'", VECTOR)
        return f if self.size is not None else normal(lam(u, apply(f, apply(u, ZERO))))

    def total(self, p: Poly) -> Poly:
        if self.size is None:
            return p
        terms = []
        for monomial, value in p.terms.items():
            outside = [atom for atom in monomial if INDEX not in atom.free]
            whole = _total(self.size, tuple([atom for atom in monomial if INDEX in atom.free]))
            terms += [(tuple(sorted((*m, *outside), key=K.by_key)), c * value) for m, c in whole.terms.items()]
        return Poly(terms)

    def value(self, f: Term, p: Poly) -> Poly:
        return polynomial(apply(f, self.argument(p)))

    def dot(self, p: Poly, q: Poly) -> Poly:
        return self.total(p * q)

    def gradient(self, field: Term, p: Poly) -> Poly:
        index = ZERO if self.size is None else INDEX
        return polynomial(node("grad", self.n, field, node("vec", self.n, self.vector(p)), index))

    def square(self, p: Poly) -> Fact:
        """0 <= ‖p‖²."""
        return Fact(self.dot(p, p), "le", lambda: instance(lemmas.square_sum(), n=self.n, u=self.vector(p)))

    def points(self, *terms: Term) -> list[Poly]:
        """Those at which the terms apply an unknown function or set, or take a gradient."""
        calls = [part for part in subterms(*terms) if is_call(part) or part.op in ("grad", "differentiable")]
        return distinct_polys(point for call in calls if (point := self.point_of(call)) is not None)

    def point_of(self, call: Term) -> Poly | None:
        argument = call.args[1 if call.op == "app" else 2]
        if argument.depth or INDEX in argument.free:
            return None
        if self.size is None:
            return self.entry(argument) if is_lifted(call) or argument.sort in (INT, REAL) else None
        return self.entry(argument) if argument.op == "vec" and argument.args[0] is self.size else None

    def has(self, atom: Term) -> bool:
        """It is an inner product in this space."""
        return is_gram(atom) and atom.args[1] is self.size

    def lifted(self, poly: Poly, among: Callable[[Term], bool] = lambda _: True) -> Poly:
        """The part that is linear in inner products, with ⟨x, y⟩ written as the product of two entries."""
        parts = []
        for monomial, coefficient in poly.terms.items():
            grams = [atom for atom in monomial if self.has(atom) and among(atom)]
            if len(grams) == 1:
                others = Poly.product(*[atom for atom in monomial if atom is not grams[0]])
                parts.append((summand(grams[0]) * others).scale(coefficient))
        return Poly.sum(parts)

    def factors(self, poly: Poly) -> Iterator[Poly]:
        """The vectors u and v, if the inner products add up to a multiple of ⟨u, v⟩."""
        if (lifted := self.lifted(poly)).terms:
            for factor, _ in lifted.factor()[1]:
                if all(sum(INDEX in atom.free for atom in monomial) == 1 for monomial in factor.terms):
                    yield factor

    def likely_squares(self, poly: Poly) -> Iterator[Poly]:
        """Its factors; and where the inner products are ⟨g, h⟩ + c‖h‖², the vector whose square is completed."""
        yield from (factors := list(self.factors(poly)))
        for h, rest in permutations(factors, 2):
            for entry in [atom for atom in h.atoms() if INDEX in atom.free][:1]:
                if (shared := coefficient(rest, entry)).terms:
                    yield coefficient(h, entry) * rest + shared * h

    def root_of(self, poly: Poly) -> Poly | None:
        """The vector of which this is the squared norm."""
        if not (lifted := self.lifted(poly)).terms:
            return None
        unit, factors = lifted.factor()
        root = polynomial(node("sqrt", K.numeral(unit)))
        for factor, power in factors:
            root *= factor ** (power // 2)
        return root if self.dot(root, root) == poly else None

    def everywhere(self, entry: Theorem) -> Theorem:
        """What holds of an arbitrary entry holds of all."""
        return generalized(INDEX, K.discharge(self.in_range, entry))

    def equal(self, p: Poly, q: Poly, entry: Theorem) -> Equation:
        """Two points are one argument, if their entries are equal."""
        if self.size is None:
            return Equation(p.term(), q.term(), entry)
        rule = instance(K.axiom("extensionality"), n=self.size, u=self.vector(p), v=self.vector(q))
        return Equation(self.argument(p), self.argument(q), K.modus_ponens(rule, self.everywhere(entry)))

    def moved(self, theorem: Theorem, old: Poly, new: Poly, zero: Fact) -> Theorem:
        """What functions and sets do at one spelling of a point, they do at another."""
        if old == new:
            return theorem
        same, formula = self.equal(old, new, zero.theorem), theorem.conclusion
        calls = [part for part in subterms(formula) if is_call(part) and part.args[1] is same.old]
        return same.carry(theorem, lambda p: replace(formula, {each: apply(each.args[0], p) for each in calls}))

    def times(self, zero: Fact, q: Poly) -> Fact:
        """0 == ⟨w, q⟩, where each entry of w is 0."""

        def prove() -> Theorem:
            rule = instance(lemmas.zero_times(), n=self.n, u=self.vector(zero.poly), v=self.vector(q))
            return K.modus_ponens(rule, self.everywhere(zero.theorem))

        return Fact(self.dot(zero.poly, q), "eq", prove)

    def vanishing(self, p: Poly, small: Theorem) -> Fact:
        """Each entry is 0, from ‖p‖² <= 0."""
        each = K.modus_ponens(instance(lemmas.zero_norm(), n=self.n, u=self.vector(p)), small)
        if self.size is None:
            return Fact.of(K.modus_ponens(K.specialize(each, ZERO), K.conjoin(K.TRUTH, K.TRUTH)), p)
        return Fact.of(K.modus_ponens(K.specialize(each, INDEX), K.assume(self.in_range)), p)


def _multiplies_entries(atom: Term) -> bool:
    """Its summand is a product of two factors, each of which takes the index last."""
    body = atom.args[2].args[0] if atom.args[2].op == "lam" else ZERO
    is_product = atom.args[0] is ZERO and body.op == "mul" and len(body.args) == 2
    entries = [factor for factor in body.args if factor.op == "app" and spine(factor)[1][-1].op == "bound"]
    return is_product and any(spine(entry)[1][-1].data[0] == 0 for entry in entries)


def distinct_polys(polys: Iterable[Poly]) -> list[Poly]:
    return [polynomial(term) for term in distinct(poly.term() for poly in polys)]


def by_powers(poly: Poly, atom: Term) -> dict[int, Poly]:
    """The coefficient of each power of an atom."""
    terms: dict[int, list] = {}
    for monomial, coefficient in poly.terms.items():
        terms.setdefault(monomial.count(atom), []).append((tuple(a for a in monomial if a is not atom), coefficient))
    return {power: Poly(each) for power, each in terms.items()}


def coefficient(poly: Poly, atom: Term) -> Poly:
    return by_powers(poly, atom).get(1, Poly())
