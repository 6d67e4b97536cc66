"""Comparisons with 0 that can be added and multiplied. The kernel checks a combination only when it is asked for.

A search forms many combinations and keeps few, so a `Fact` has its polynomial at once and its theorem on demand.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import product

from flint import fmpq

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, negate, normal, polynomial
from regretless.tactics.algebra import linear
from regretless.tactics.core.derived import RELATIONS, by_refutation, core, side
from regretless.terms import TRUE, Term, apply, var
from regretless.terms.expr import Value


def poly_of(value: Value) -> Poly:
    return polynomial(core(value))


class Fact:
    """0 <= poly, 0 < poly or 0 == poly. The theorem is of its normal form, which may be scaled or rounded."""

    def __init__(self, poly: Poly, relation: str, prove: Callable[[], Theorem]) -> None:
        self.poly, self.relation, self._prove = poly, relation, prove

    @cached_property
    def theorem(self) -> Theorem:
        return self._prove()

    @staticmethod
    def of(theorem: Theorem, poly: Poly | Value | None = None) -> Fact:
        """The theorem, as it stands or as a comparison of this polynomial."""
        formula = theorem.conclusion
        if poly is None:
            poly = side(formula) or Poly.number(0 if formula is TRUE else -1)
        poly = poly if isinstance(poly, Poly) else poly_of(poly)
        relation = formula.op if formula.op in RELATIONS else "le" if poly.terms else "eq"
        is_strict = relation == "le" and formula is K.compare("lt", poly)
        return Fact(poly, "lt" if is_strict else relation, lambda: theorem)

    @staticmethod
    def supposed(poly: Poly, relation: str = "le") -> Fact:
        """One that is only calculated with. Its theorem is an assumption."""
        return Fact(poly, relation, lambda: K.assume(K.compare(relation, poly)))

    def _parts(self) -> list[tuple[fmpq, tuple[Theorem, ...]]]:
        """The polynomial, as a multiple of the theorem's side and a number."""
        if self.poly.is_constant() and self.theorem is K.TRUTH or (written := side(self.theorem.conclusion)) is None:
            return [(self.poly.constant, ())]
        leading = next(monomial for monomial in written.terms if monomial)
        scale = self.poly.terms[leading] / written.terms[leading]
        return [(scale, (self.theorem,)), (self.poly.constant - scale * written.constant, ())]


Summand = tuple["Fact | Poly | int | fmpq", ...]


def combine(*summands: Summand) -> Fact:
    """The sum of these products. A factor that is no fact is a number, or multiplies an equation, or is a square."""
    polys = [math.prod(map(_poly, summand), start=UNIT) for summand in summands]
    kinds = [_relation(summand) for summand in summands]
    relation = "lt" if "lt" in kinds else "le" if "le" in kinds else "eq"
    total = Poly.sum(polys)

    def prove() -> Theorem:
        products: list[K.Product] = []
        equations: list[tuple[Poly, Theorem]] = []
        for summand, kind, poly in zip(summands, kinds, polys, strict=True):
            facts = [factor for factor in summand if isinstance(factor, Fact)]
            if not poly.terms and kind != "lt":
                continue
            if absurd := next((fact.theorem for fact in facts if fact.theorem.conclusion.op == "false"), None):
                return K.by_contradiction(K.compare(relation, total), absurd)
            if kind == "eq":
                k = next(k for k, f in enumerate(summand) if isinstance(f, Fact) and f.relation == "eq")
                weight, (theorem,) = summand[k]._parts()[0]  # type: ignore[union-attr]
                others = math.prod(map(_poly, summand[:k] + summand[k + 1 :]), start=UNIT)
                equations.append((others.scale(weight), theorem))
            else:
                products += _products(summand, facts)

        def refute(denial: Theorem) -> Theorem:
            if (denied := side(denial.conclusion)) is None:
                return K.arithmetic(products, equations)
            leading = next(monomial for monomial in denied.terms if monomial)
            weight = -total.terms[leading] / denied.terms[leading]
            signed = equations if weight > 0 else [(-multiplier, theorem) for multiplier, theorem in equations]
            return K.arithmetic([*products, K.Product(abs(weight), [denial])], signed)

        if (goal := K.compare(relation, total)) is TRUE:
            return K.TRUTH
        if goal.op == "false" and relation == "eq" and total.constant > 0:
            return K.arithmetic([], [(-multiplier, theorem) for multiplier, theorem in equations])
        return required(by_refutation(goal, refute))

    return Fact(total, relation, prove)


def _poly(factor: Fact | Poly | int | fmpq) -> Poly:
    return factor.poly if isinstance(factor, Fact) else factor if isinstance(factor, Poly) else Poly.number(factor)


def _relation(summand: Summand) -> str:
    relations = {factor.relation for factor in summand if isinstance(factor, Fact)}
    plain = [_poly(factor) for factor in summand if not isinstance(factor, Fact)]
    is_strict = "le" not in relations and all(poly.is_constant() and poly.terms for poly in plain)
    return "eq" if "eq" in relations else "lt" if is_strict else "le"


def _products(summand: Summand, facts: Sequence[Fact]) -> Iterator[K.Product]:
    plain = [_poly(factor) for factor in summand if not isinstance(factor, Fact)]
    number = math.prod((poly.constant for poly in plain if poly.is_constant()), start=fmpq(1))
    root = next((poly for poly in plain if not poly.is_constant()), UNIT)
    for choice in product(*[fact._parts() for fact in facts]):
        if weight := math.prod((weight for weight, _ in choice), start=number):
            yield K.Product(weight, [theorem for _, theorems in choice for theorem in theorems], root)


def required(theorem: Theorem | None) -> Theorem:
    if theorem is None:
        raise K.Rejected("a step that is known to follow was not proved")
    return theorem


def follows(goal: Value, *facts: Fact | Theorem) -> Theorem:
    """A goal that is linear in the facts, or a conjunction of such."""
    formula = core(goal)
    theorems = [fact.theorem if isinstance(fact, Fact) else fact for fact in facts]
    if formula.op == "and":
        return K.conjoin(*[follows(part, *theorems) for part in formula.args])
    known = next((theorem for theorem in (K.TRUTH, *theorems) if theorem.conclusion is formula), None)
    return known or required(by_refutation(formula, lambda denial: linear([denial, *theorems])))


def consequence(implication: Theorem, *facts: Fact | Theorem) -> Theorem:
    """What an implication concludes, when its condition follows from the facts."""
    return K.modus_ponens(implication, follows(implication.conclusion.args[0], *facts))


class Opened:
    """A goal with its leading quantifiers and conditions taken off. The variables get these names."""

    def __init__(self, goal: Value, *names: str) -> None:
        self.levels: list[tuple[Term, Term | None]] = []
        self.assumptions: list[Theorem] = []
        formula, unused = core(goal), list(names)
        while formula.op == "implies" or (formula.op == "forall" and unused):
            variable = var(unused.pop(0), formula.args[0].sort[0]) if formula.op == "forall" else None
            self.levels.append((formula, variable))
            if variable is None:
                self.assumptions.append(K.assume(formula.args[0]))
            formula = formula.args[1] if variable is None else normal(apply(formula.args[0], variable))
        self.goal = formula

    def close(self, theorem: Theorem) -> Theorem:
        for formula, variable in reversed(self.levels):
            if variable is None:
                theorem = K.discharge(formula.args[0], theorem)
            else:
                theorem = K.generalize(formula, variable, theorem)
        return theorem


def example(goal: Term, value: Value) -> Term:
    """What has to hold of a value, for it to show that something exists."""
    return negate(apply(goal.args[0].args[0], core(value)))
