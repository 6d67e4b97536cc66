"""Derived rules: fixed sequences of kernel rules, with no search.

The kernel has no rule for cases, for existence or for rewriting. They are built here once. An `Equation` remembers its
two sides, which the normal form of its theorem does not.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, partial
from typing import NamedTuple

from flint import fmpq

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, negate, normal, polynomial
from regretless.terms import FALSE, ZERO, Fn, Term, apply, fits, lam, lower, make, node, replace, var
from regretless.terms.expr import Value, wrap

RELATIONS = ("le", "lt", "eq")


@lru_cache(maxsize=1 << 12)
def side(formula: Term) -> Poly | None:
    """The p of 0 <= p, 0 < p, 0 == p or 0 != p; None for any other formula."""
    if formula.op == "not":
        formula = formula.args[0]
    return polynomial(formula.args[1]) if formula.op in RELATIONS and formula.args[0] is ZERO else None


def core(value: Value) -> Term:
    """A written value in the kernel's normal form."""
    return normal(lower(value if type(value) is Term else wrap(value).term))


def instance(theorem: Theorem, **values: Value) -> Theorem:
    """Instantiate free variables by name."""
    return _instance(theorem, tuple([(k, v if type(v) is Term else wrap(v).term) for k, v in values.items()]))


@lru_cache(maxsize=1 << 10)
def _instance(theorem: Theorem, values: tuple[tuple[str, Term], ...]) -> Theorem:
    named = {variable.data[0]: variable for variable in theorem.conclusion.free}
    return K.instantiate(theorem, {named[name]: lower(value) for name, value in values if name in named})


def conjuncts(theorem: Theorem) -> list[Theorem]:
    if theorem.conclusion.op != "and":
        return [theorem]
    return [part for half in K.split(theorem) for part in conjuncts(half)]


def generalized(variable: Term, theorem: Theorem) -> Theorem:
    return K.generalize(node("forall", lam(variable, theorem.conclusion)), variable, theorem)


def at(theorem: Theorem, *values: Term) -> Theorem:
    """Specialise the outermost quantifiers in turn, looking past conditions and into conjunctions."""
    formula = theorem.conclusion
    if values and formula.op == "and":
        return K.conjoin(*(at(part, *values) for part in K.split(theorem)))
    if values and formula.op == "implies":
        return K.discharge(formula.args[0], at(K.modus_ponens(theorem, K.assume(formula.args[0])), *values))
    if values and formula.op == "forall" and fits(values[0].sort, formula.args[0].sort[0]):
        return at(K.specialize(theorem, values[0]), *values[1:])
    return theorem


def cut(proof: Theorem, theorem: Theorem) -> Theorem:
    """No longer assume what a theorem gives."""
    if theorem.conclusion not in proof.assumptions:
        return proof
    return K.modus_ponens(K.discharge(theorem.conclusion, proof), theorem)


def transport(
    general: Theorem | None,
    values: Mapping[Term, Term],
    premises: Iterable[Term],
    justify: Callable[[Term], Theorem | None],
) -> Theorem | None:
    """A theorem about variables, at these values. `justify` proves there, in turn, each premise that it assumes."""
    if general is None:
        return None
    used = [premise for premise in dict.fromkeys(premises) if premise in general.assumptions]
    for premise in reversed(used):
        general = K.discharge(premise, general)
    proof = K.instantiate(general, values)
    for premise in used:
        reason = justify(premise)
        if reason is None or reason.conclusion is not proof.conclusion.args[0]:
            return None
        proof = K.modus_ponens(proof, reason)
    return proof


def by_cases(condition: Term, if_true: Theorem, if_false: Theorem) -> Theorem:
    """One conclusion, proved assuming the condition and assuming its negation."""
    goal = if_true.conclusion
    denial = K.assume(negate(goal))
    refuted = K.by_contradiction(negate(condition), K.contradiction(if_true, denial))
    otherwise = K.modus_ponens(K.discharge(negate(condition), if_false), refuted)
    return K.by_contradiction(goal, K.contradiction(otherwise, denial))


def by_example(goal: Term, value: Term, proof: Theorem) -> Theorem:
    """From not p(value), conclude the goal `not forall p`."""
    return K.by_contradiction(goal, K.contradiction(K.specialize(K.assume(goal.args[0]), value), proof))


def witness_property(existence: Theorem, variable: Term) -> Term:
    """What `not forall p` says of its witness."""
    return negate(apply(existence.conclusion.args[0].args[0], variable))


def forget_witness(existence: Theorem, variable: Term, theorem: Theorem) -> Theorem:
    """From `not forall p`, and a conclusion that assumes not p(variable), the conclusion alone."""
    universal, goal = existence.conclusion.args[0], theorem.conclusion
    absurd = K.contradiction(theorem, K.assume(negate(goal)))
    everywhere = K.generalize(universal, variable, K.by_contradiction(apply(universal.args[0], variable), absurd))
    return K.by_contradiction(goal, K.contradiction(everywhere, existence))


def antisymmetry(poly: Term, nonnegative: Theorem, nonpositive: Theorem) -> Theorem:
    return K.modus_ponens(instance(K.axiom("antisymmetry"), x=0, y=poly), K.conjoin(nonnegative, nonpositive))


def strictly(poly: Poly, nonnegative: Theorem, nonzero: Theorem) -> Theorem:
    """From 0 <= p and 0 != p, conclude 0 < p."""
    zero = antisymmetry(poly.term(), nonnegative, K.assume(K.compare("le", -poly)))
    return K.by_contradiction(K.compare("lt", poly), K.contradiction(zero, nonzero))


def multiplied(left: Theorem, right: Theorem) -> Theorem:
    """From 0 <= p and 0 <= q, conclude 0 <= p q."""
    product = polynomial(left.conclusion.args[1]) * polynomial(right.conclusion.args[1])
    goal = K.compare("le", product)
    denial = K.assume(negate(goal))
    weight = -polynomial(denial.conclusion.args[1]).leading() / product.leading()
    return K.by_contradiction(goal, K.arithmetic([K.Product(weight, [left, right]), K.Product(fmpq(1), [denial])]))


def by_refutation(goal: Term, refute: Callable[[Theorem], Theorem | None]) -> Theorem | None:
    """Prove a comparison with a procedure that derives false from one more fact. An equation takes two calls."""
    if goal.op == "eq":
        halves = []
        for sides in (goal.args, goal.args[::-1]):
            if (proof := by_refutation(normal(node("le", *sides)), refute)) is None:
                return None
            halves.append(proof)
        return antisymmetry(goal.args[1], *halves)
    absurd = refute(K.TRUTH if goal is FALSE else K.assume(negate(goal)))
    return None if absurd is None else K.by_contradiction(goal, absurd)


def with_atom(poly: Poly, atom: Term, value: Term) -> Term:
    """The polynomial with a value for one of its atoms, leaving the insides of the others alone."""
    summands = [
        make("mul", (K.numeral(coefficient), *[value if factor is atom else factor for factor in monomial]))
        for monomial, coefficient in poly.terms.items()
        if monomial
    ]
    return make("add", (K.numeral(poly.constant), *summands))


class Equation(NamedTuple):
    """A theorem old == new, which remembers its two sides."""

    old: Term
    new: Term
    theorem: Theorem

    @staticmethod
    def trivial(term: Term) -> Equation:
        return Equation(term, term, K.TRUTH)

    @staticmethod
    def solved(atom: Term, theorem: Theorem) -> Equation:
        """Solve a theorem 0 == p for an atom that is one of p's monomials."""
        poly = polynomial(theorem.conclusion.args[1])
        return Equation(atom, (Poly.product(atom) - poly.scale(1 / poly.terms[atom,])).term(), theorem)

    def reversed(self) -> Equation:
        return Equation(self.new, self.old, self.theorem)

    def carry(self, fact: Theorem, build: Callable[[Term], Term]) -> Theorem:
        """From the fact build(old), conclude build(new)."""
        if self.old is self.new:
            return fact
        hole = var("□", self.old.sort if fits(self.new.sort, self.old.sort) else self.new.sort)
        return K.modus_ponens(K.congruence(self.theorem, self.old, self.new, lam(hole, build(hole))), fact)

    def within(self, build: Callable[[Term], Term]) -> Equation:
        """build(old) == build(new)."""
        return Equation.trivial(normal(build(self.old))).then_within(self, build)

    def then(self, following: Equation) -> Equation:
        if self.old is self.new:
            return following
        return Equation(self.old, following.new, following.carry(self.theorem, lambda x: node("eq", self.old, x)))

    def then_within(self, step: Equation, build: Callable[[Term], Term]) -> Equation:
        """Go on by an equation for a part of `new`, which is build(step.old)."""
        theorem = step.carry(self.theorem, lambda x: node("eq", self.old, build(x)))
        return Equation(self.old, normal(build(step.new)), theorem)

    def rewriting(self, step: Equation) -> Equation:
        """Go on by an equation for one atom of `new`."""
        return self.then_within(step, partial(with_atom, polynomial(self.new), step.old))

    def inside(self, term: Term) -> Equation:
        """The term, with `new` for every `old` in it."""
        return self.within(lambda x: replace(term, {self.old: x}))

    def times(self, factor: Term) -> Equation:
        return self.within(lambda x: node("mul", factor, x))


@lru_cache(maxsize=1 << 11)
def ground_atoms(term: Term) -> tuple[Term, ...]:
    """The atoms of a normal term or formula, then those inside them; binders are not entered."""
    found: dict[Term, None] = {}
    queue = [term]
    for part in queue:
        if part.op in ("num", "lam", "vec") or part in found:
            continue
        if part.op not in ("add", "mul", "not", "and", "implies", *RELATIONS) and not isinstance(part.sort, Fn):
            found[part] = None
        queue += part.args
    return tuple(found)
