"""What is known of a norm: the Euclidean one, or any. Both have the same few facts."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, normal, polynomial
from regretless.tactics.core.derived import at, by_cases, conjuncts, core, forget_witness, instance, witness_property
from regretless.tactics.theories.field import square_monotone
from regretless.tactics.theories.lemmas import axiom
from regretless.tactics.theories.piecewise import max_bounds, max_value
from regretless.tactics.vectors import lemmas
from regretless.tactics.vectors.facts import Fact, combine, consequence, follows
from regretless.tactics.vectors.space import Space
from regretless.terms import VECTOR, Term, logic, node, var
from regretless.terms.expr import Function
from regretless.terms.words import is_norm


def absolute(p: Poly) -> Poly:
    return polynomial(node("max", p.term(), (-p).term()))


def _absolute_value(sign: Fact) -> Fact:
    """|p| - p is 0, where p is not negative."""
    rule = instance(max_value(), x=(-sign.poly).term(), y=sign.poly.term())
    return Fact(absolute(sign.poly) - sign.poly, "eq", lambda: consequence(rule, sign))


def value_of(atom: Term, case: Theorem) -> Theorem:
    """Of an indicator or a maximum, in one of its two cases."""
    if atom.op == "ite":
        return K.modus_ponens(axiom("indicator", p=case.conclusion), case)
    left, right = atom.args if case.conclusion is normal(node("le", *atom.args)) else atom.args[::-1]
    return consequence(instance(max_value(), x=left, y=right), case)


def root_facts(radicand: Fact) -> tuple[Fact, Fact]:
    """0 <= r and 0 == r² - p, for r = sqrt(p)."""
    root = polynomial(node("sqrt", radicand.poly.term()))

    def both() -> tuple[Theorem, Theorem]:
        return K.split(consequence(axiom("sqrt", x=radicand.poly.term()), radicand))

    return Fact(root, "le", lambda: both()[0]), Fact(root * root - radicand.poly, "eq", lambda: both()[1])


def by_squares(small: Poly, large: Fact, *squares: Fact) -> Fact:
    """small <= large, from the same for their squares."""

    def prove() -> Theorem:
        return consequence(instance(square_monotone(False), x=small.term(), y=large.poly.term()), large, *squares)

    return Fact(large.poly - small, "le", prove)


@dataclass(frozen=True)
class Euclidean:
    space: Space

    def length(self, p: Poly) -> Poly:
        return absolute(p) if self.space.size is None else polynomial(node("sqrt", self.space.dot(p, p).term()))

    dual = length

    def _facts(self, p: Poly) -> tuple[Fact, Fact]:
        if self.space.size is not None:
            return root_facts(self.space.square(p))
        length = self.length(p)

        def squared() -> Theorem:
            signs = [Fact.of(K.assume(K.compare(relation, q)), q) for relation, q in (("le", p), ("lt", -p))]
            cases = [combine((length + sign.poly, _absolute_value(sign))).theorem for sign in signs]
            return by_cases(K.compare("le", p), *cases)

        def sign() -> Theorem:
            return follows(K.compare("le", length), *conjuncts(instance(max_bounds(), x=p.term(), y=(-p).term())))

        return Fact(length, "le", sign), Fact(length * length - p * p, "eq", squared)

    def nonnegative(self, p: Poly) -> Fact:
        return self._facts(p)[0]

    def squared(self, p: Poly) -> Fact:
        """length² - ⟨p, p⟩ is 0."""
        return self._facts(p)[1]

    def holder(self, g: Poly, p: Poly) -> Fact:
        """⟨g, p⟩ <= dual(g) length(p)."""
        space, (a, a2), (b, b2) = self.space, self._facts(g), self._facts(p)
        G, P, inner = space.dot(g, g), space.dot(p, p), space.dot(g, p)
        values = {"n": space.n, "u": space.vector(g), "v": space.vector(p)}
        bound = Fact(G * P - inner * inner, "le", lambda: instance(lemmas.cauchy_schwarz(), **values))
        return by_squares(inner, combine((a, b)), combine((bound,), (b.poly * b.poly, a2), (G, b2)))

    def scaled(self, c: Fact, p: Poly, sign: int = 1) -> Fact:
        """length(±cp) - c length(p) is 0, for c >= 0."""
        (a, a2), (b, b2) = self._facts(c.poly * p), self._facts(p)
        product, squares = combine((c, b)), combine((a2,), (-c.poly * c.poly, b2))
        halves = by_squares(a.poly, product, squares), by_squares(product.poly, a, squares)
        return Fact(gap := a.poly - product.poly, "eq", lambda: follows(K.compare("eq", gap), *halves))


@dataclass(frozen=True)
class AnyNorm:
    space: Space
    N: Term
    axioms: tuple[Theorem, ...]  # that its size is not negative, and the conjuncts of is_norm(N)

    def length(self, p: Poly) -> Poly:
        return self.space.value(self.N, p)

    def dual(self, g: Poly) -> Poly:
        return polynomial(node("dual", self.space.n, self.N, self.space.argument(g)))

    def squared(self, p: Poly) -> Fact | None:
        return None

    def scaled(self, c: Fact, p: Poly, sign: int = 1) -> Fact:
        return combine((self.scaled_by_size(c.poly.scale(sign), p),), (self.length(p), _absolute_value(c)))

    def scaled_by_size(self, c: Poly, p: Poly) -> Fact:
        """length(cp) - |c| length(p) is 0."""
        gap = self.length(c * p) - absolute(c) * self.length(p)
        return Fact(gap, "eq", lambda: at(self.axioms[2], self.space.vector(p), c.term()))

    def triangle(self, p: Poly, q: Poly) -> Fact:
        gap = self.length(p) + self.length(q) - self.length(p + q)
        return Fact(gap, "le", lambda: at(self.axioms[3], self.space.vector(p), self.space.vector(q)))

    def zero(self) -> Fact:
        return self.scaled(Fact.of(K.TRUTH, Poly()), self.space.entry(lemmas.u.term))

    def nonnegative(self, p: Poly) -> Fact:
        half = Poly.number(K.rational(1) / 2)
        return combine((half, self.triangle(p, -p)), (half, self.zero()), (-half, self.scaled(combine((1,)), p, -1)))

    def _dual_facts(self, g: Poly, p: Poly) -> list[Theorem]:
        values = {"n": self.space.n, "N": self.N, "x": self.space.vector(g), "u": self.space.vector(p)}
        return conjuncts(consequence(instance(lemmas.dual_norm(), **values), *self.axioms))

    def dual_nonnegative(self, g: Poly) -> Fact:
        return Fact(self.dual(g), "le", lambda: self._dual_facts(g, g)[0])

    def holder(self, g: Poly, p: Poly) -> Fact:
        return Fact(self.dual(g) * self.length(p) - self.space.dot(g, p), "le", lambda: self._dual_facts(g, p)[1])

    def scaled_square(self, c: Poly, p: Poly) -> Fact:
        """length(cp)² - c² length(p)² is 0."""
        homogeneous, size = self.scaled_by_size(c, p), Euclidean(Space(None)).squared(c)
        return combine((self.length(c * p) + absolute(c) * self.length(p), homogeneous), (self.length(p) ** 2, size))

    def where_attained(self, g: Poly, prove: Callable[[Poly, Fact, Fact], Theorem | None]) -> Any:
        """Prove something from a w with 0 <= 1 - N(w) and 0 == ⟨g, w⟩ - dual(g)."""
        existence = self._dual_facts(g, g)[2]
        witness = var(f"w{existence.conclusion.key % (1 << 32):x}", VECTOR)
        short, attains = conjuncts(K.assume(witness_property(existence, witness)))
        w = self.space.entry(witness)
        proof = prove(w, Fact.of(short, UNIT - self.length(w)), Fact.of(attains, self.space.dot(g, w) - self.dual(g)))
        return proof and forget_witness(existence, witness, proof)

    def dual_at_most(self, g: Poly, G: Fact, bound: Callable[[Poly], Fact]) -> Fact:
        """From ⟨g, w⟩ <= G N(w) for all w, where G is not negative."""
        proof = self.where_attained(g, lambda w, short, attains: combine((bound(w),), (attains,), (G, short)).theorem)
        return Fact.of(proof, G.poly - self.dual(g))


Norm = Euclidean | AnyNorm


@lru_cache(maxsize=1 << 8)
def norm_axioms(space: Space, N: Term) -> list[Term]:
    return logic.conjuncts(core(is_norm(Function(N, (space.n,)))))
