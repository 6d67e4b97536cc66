"""Facts about polynomials. A derived fact goes to the kernel only when a finished proof needs it.

The search derives hundreds of facts and uses a few. So a `Fact` is a polynomial with a recipe for its proof: a sum of
`Part`s, each a product of earlier facts. The functions here are the steps of logic on such facts.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from regretless import kernel
from regretless.kernel import UNIT, Poly, Theorem, compare, negate, polynomial
from regretless.tactics.algebra.polynomials import Factors, degrees, factorise
from regretless.tactics.memory import lazy
from regretless.terms import FALSE, REAL, TRUE, ZERO, Term, var


class Fact:
    """0 <= poly, 0 < poly or 0 == poly. It is `focal` if it comes from the negated goal."""

    def __init__(self, poly: Poly, relation: str, prove: Callable[[], Theorem], focal: bool = False) -> None:
        self.poly, self.relation, self._prove, self.focal = poly, relation, prove, focal
        self.strict, self.is_equation = relation == "lt", relation == "eq"

    @lazy
    def theorem(self) -> Theorem:
        return self._prove()

    @lazy
    def formula(self) -> Term:
        """What its theorem will say."""
        return compare(self.relation, self.poly)

    @lazy
    def as_proved(self) -> tuple[fmpq, fmpq]:
        """a and b, where the polynomial is a * p + b and the theorem is about p: the kernel scales and rounds."""
        if self.theorem.conclusion is TRUE:
            return fmpq(0), self.poly.constant
        side = polynomial(self.theorem.conclusion.args[1])
        monomial = next(filter(None, side.terms))
        scale = self.poly.terms[monomial] / side.terms[monomial]
        return scale, self.poly.constant - scale * side.constant

    @lazy
    def degrees(self) -> dict[Term, int]:
        return degrees(self.poly)

    @lazy
    def factors(self) -> Factors:
        return factorise(self.poly)

    def in_focus(self) -> Fact:
        return Fact(self.poly, self.relation, lambda: self.theorem, True)

    def __repr__(self) -> str:
        return f"0 {self.relation} {self.poly}"


class Part(NamedTuple):
    """weight * root**2 * the product of the facts. With an equation among them, the weight may be negative."""

    weight: int | fmpq
    facts: Sequence[Fact] = ()
    root: Poly = UNIT
    multiplier: Poly = UNIT  # a further factor, for an equation only

    @property
    def strict(self) -> bool:
        for fact in self.facts:
            if not fact.strict:
                return False
        return self.root is UNIT or self.root == UNIT

    def expand(self) -> Poly:
        factors = [fact.poly for fact in self.facts]
        return Poly.prod([self.multiplier.scale(self.weight), self.root, self.root, *factors])


def multiple(multiplier: Poly, equation: Fact) -> Part:
    return Part(1, (equation,), UNIT, multiplier)


ONE = Fact(UNIT, "lt", lambda: kernel.TRUTH)


class Refuted(Exception):
    """Carries a proof of false out of the search."""

    def __init__(self, proof: Theorem) -> None:
        self.proof = proof


@lru_cache(maxsize=1 << 11)
def given(theorem: Theorem, focal: bool = False) -> Fact:
    """A comparison as it stands, or p != 0 as 0 < p**2."""
    if theorem.conclusion.op != "not":
        fact = Fact(polynomial(theorem.conclusion.args[1]), theorem.conclusion.op, lambda: theorem, focal)
        fact.formula = theorem.conclusion
        return fact
    side = polynomial(theorem.conclusion.args[0].args[1])

    def refute(opposite: Fact) -> Theorem:
        return kernel.contradiction(vanishing(side, opposite, 2).theorem, theorem)

    return lemma(side * side, "lt", refute, focal)


def absurd(parts: Iterable[Part]) -> Theorem:
    """False, from parts that add up to a negative number, or to 0 with a strict one among them."""
    products, equations = [], []
    for part in parts:
        for fact in dict.fromkeys(part.facts):
            if fact.theorem.conclusion is FALSE:
                return fact.theorem
        equation = next((fact for fact in part.facts if fact.is_equation), None)
        if equation is None:
            products += _products(part)
        elif equation.theorem.conclusion is not TRUE:
            others = list(part.facts)
            others.remove(equation)
            multiplier = part._replace(facts=others).expand()
            equations.append((multiplier.scale(equation.as_proved[0]), equation.theorem))
    return kernel.arithmetic(products, equations)


def _products(part: Part) -> list[kernel.Product]:
    """Multiply out the powers of a * p + b."""
    terms: list[tuple[fmpq, list[Theorem]]] = [(fmpq(part.weight), [])]
    for fact in dict.fromkeys(part.facts):
        (a, b), power = fact.as_proved, part.facts.count(fact)
        binomial = [(k, math.comb(power, k) * a**k * b ** (power - k)) for k in range(0 if b else power, power + 1)]
        terms = [(old * new, used + [fact.theorem] * k) for old, used in terms for k, new in binomial if new]
    return [kernel.Product(weight, used, part.root) for weight, used in terms]


def proved(poly: Poly, relation: str, theorem: Theorem) -> Fact:
    return Fact(poly, relation, lambda: theorem)


def suppose(poly: Poly, relation: str, focal: bool = False) -> Fact:
    return Fact(poly, relation, lambda: kernel.assume(compare(relation, poly)), focal)


def opposite(relation: str) -> str:
    """The relation that -p has when p does not have this one."""
    return "le" if relation == "lt" else "lt"


def lemma(poly: Poly, relation: str, refute: Callable[[Fact], Theorem], focal: bool = False) -> Fact:
    """An inequality, from a way to refute its negation."""

    def prove() -> Theorem:
        formula = compare(relation, poly)
        negation = Fact(-poly, opposite(relation), lambda: kernel.assume(negate(formula)))
        return kernel.by_contradiction(formula, refute(negation))

    return Fact(poly, relation, prove, focal)


def equality(above: Fact, below: Fact) -> Fact:
    """0 == p, from 0 <= p and 0 <= a positive multiple of -p."""

    def prove() -> Theorem:
        values = {var("x", REAL): ZERO, var("y", REAL): above.poly.term()}
        rule = kernel.instantiate(kernel.axiom("antisymmetry"), values)
        return kernel.modus_ponens(rule, kernel.conjoin(above.theorem, below.theorem))

    return Fact(above.poly, "eq", prove, above.focal or below.focal)


def follows(poly: Poly, relation: str, parts: Sequence[Part], by: Sequence[Fact] = ()) -> Fact:
    """The fact about a polynomial whose product with the facts `by` is the sum of the parts.

    Unless the new fact is strict, those in `by` must be.
    """
    focal = any(fact.focal for part in parts for fact in part.facts)
    if relation == "eq":
        negated = [part._replace(weight=-part.weight) for part in parts]
        return equality(follows(poly, "le", parts, by), follows(-poly, "le", negated, by))
    return lemma(poly, relation, lambda negation: absurd([*parts, Part(1, (negation, *by))]), focal)


def total(parts: Sequence[Part]) -> Fact:
    """A sum of parts is not negative."""
    relation = "lt" if any(part.strict for part in parts) else "le"
    return follows(Poly.sum(part.expand() for part in parts), relation, parts)


def both_ways(fact: Fact) -> list[Fact]:
    """The fact as inequalities."""
    if not fact.is_equation:
        return [fact]
    return [follows(fact.poly.scale(sign), "le", [Part(sign, (fact,))]) for sign in (1, -1)]


def square(root: Poly) -> Fact:
    return total([Part(1, (), root)])


def vanishing(root: Poly, fact: Fact, power: int) -> Fact:
    """0 == root, from a fact about a multiple of its power: an equation, or that an even power is not positive."""

    def refute(negation: Fact) -> Theorem:
        product = Part(1, [negation] * power)
        return absurd([product, Part(-product.expand().leading() / fact.poly.leading(), (fact,))])

    return equality(lemma(root, "le", refute, fact.focal), lemma(-root, "le", refute))


Branch = Callable[[Fact], Theorem | None]


def cases(poly: Poly, positive: Branch, otherwise: Branch, focal: bool = False) -> Theorem | None:
    """False, if it follows from 0 < poly and also from 0 <= -poly."""
    supposed = suppose(poly, "lt", focal)
    proof = positive(supposed)
    if proof is None or supposed.theorem.conclusion not in proof.assumptions:
        return proof
    return otherwise(lemma(-poly, "le", lambda _: proof, focal))


def apart(unequal: Theorem, branch: Branch) -> Theorem | None:
    """False, from p != 0, if it follows from 0 < p and also from 0 < -p."""
    side = polynomial(unequal.conclusion.args[0].args[1])

    def not_positive(below: Fact) -> Theorem | None:
        return cases(-side, branch, lambda above: kernel.contradiction(equality(above, below).theorem, unequal), True)

    return cases(side, branch, not_positive, True)
