"""A canonical form for exp and log, with its proof.

Powers become exponentials, logs are of irreducible factors, a monomial has one exponential, and fractions are in
lowest terms. So most true identities become 0 == 0. The kernel is called only if a finished proof needs the result.
"""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import cache, cached_property, partial

from flint import fmpq

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, compare, polynomial
from regretless.tactics.algebra.facts import Fact, Part, follows, given, proved
from regretless.tactics.algebra.polynomials import coefficients, degrees
from regretless.tactics.calculus.scope import Scope, Signed
from regretless.tactics.calculus.shapes import factors, groups, inner
from regretless.tactics.core.derived import Equation, instance
from regretless.tactics.core.matching import quotient
from regretless.tactics.symbolic import call
from regretless.tactics.theories import exponentials as laws
from regretless.tactics.theories.field import FIELD
from regretless.tactics.theories.lemmas import axiom, derive, x, y
from regretless.terms import INT, Term, lower, make, node
from regretless.terms.expr import Expr
from regretless.terms.vocabulary import exp, sqrt

Proof = Callable[[], Theorem]
Step = tuple[Poly, Proof]  # an atom's value, and why
MAX_REWRITES = 400
MAX_POWER = 64  # taken out of an exponential


class Chain:
    """old == new, by steps that each add a multiple of one equation."""

    def __init__(self, poly: Poly) -> None:
        self.old = self.new = poly
        self._steps: list[tuple[Poly, Proof]] = []

    def add(self, change: Poly, proof: Proof) -> None:
        if change.terms:
            self.new += change
            self._steps.append((change, proof))

    def put(self, atom: Term, value: Poly, proof: Proof) -> None:
        self.add(_evaluate(coefficients(self.new, atom), value) - self.new, proof)

    def absorb(self, other: Chain, factor: Poly) -> None:
        """Rewrite the summand factor * other.old."""
        self.add((other.new - other.old) * factor, lambda: other.fact.theorem)

    @cached_property
    def fact(self) -> Fact:
        """0 == old - new."""

        def prove() -> Theorem:
            equations = [(change, given(proof())) for change, proof in self._steps]
            summands = [Part(-1, (fact,), multiplier=quotient(change, fact.poly)[0]) for change, fact in equations]
            return follows(self.old - self.new, "eq", summands).theorem if self.old != self.new else K.TRUTH

        return Fact(self.old - self.new, "eq", prove)


def _evaluate(terms: list[Poly], value: Poly) -> Poly:
    total = Poly()
    for term in reversed(terms):
        total = total * value + term
    return total


def _law(lemma: Callable[[], Theorem], *conditions: Fact, **values: Poly) -> Proof:
    def prove() -> Theorem:
        theorem = instance(lemma(), **{name: value.term() for name, value in values.items()})
        reasons = [condition.theorem for condition in conditions]
        return K.modus_ponens(theorem, K.conjoin(*reasons) if len(reasons) == 2 else reasons[0]) if reasons else theorem

    return prove


def _axiom(name: str) -> Callable[[], Theorem]:
    return partial(K.axiom, name)


@cache
def _exp_negative() -> Theorem:
    return derive(laws.SIGNS, 1 / exp(x) == exp(-x), axiom("exp_add", y=-x))


@cache
def _sqrt_square() -> Theorem:
    return derive(FIELD, ((x > 0) & (y >= 0)) >> (sqrt(x**2 * y) == x * sqrt(y)))


@cache
def _sqrt_of_square() -> Theorem:
    return derive(FIELD, (x >= 0) >> (sqrt(x**2) == x))


@cache
def _exp_half_log() -> Theorem:
    half = Equation(
        call("log", call("sqrt", _X)).term(), _HALF_LOG, K.modus_ponens(laws.log_sqrt(), K.assume(_X_POSITIVE))
    )
    same = K.discharge(_X_POSITIVE, half.within(partial(node, "exp")).theorem)
    return derive(FIELD, (x > 0) >> (exp(_HALF_LOG) == sqrt(x)), same, axiom("exp_log", x=sqrt(x)))


_X = polynomial(x.term)
_X_POSITIVE, _HALF_LOG = compare("lt", _X), call("log", _X).scale(fmpq(1, 2)).term()


def _is_exp(atom: Term) -> bool:
    return atom.op == "exp"


def exponent(monomial: K.Monomial) -> Poly:
    return Poly.sum(inner(atom) for atom in monomial if atom.op == "exp")


class Normaliser:
    """`used` are the signs that its results rest on, and `questions` the polynomials whose signs it lacked."""

    def __init__(self, scope: Scope) -> None:
        self.scope = scope
        self.used: list[Fact] = []
        self.questions: list[Poly] = []
        self._steps: dict[Term, Step | None] = {}
        self._rewrites = 0

    # Signs.

    def sign(self, poly: Poly) -> Signed | None:
        for factor, _ in factors(poly)[1]:
            signed = self.scope.sign(factor)
            if signed:
                self.used.append(signed[1])
            else:
                atom = factor.term()
                self.questions.append(inner(atom) if atom.op in ("inv", "sqrt") else factor)
        return self.scope.sign(poly)

    def _positive(self, poly: Poly) -> Fact | None:
        signed = self.sign(poly)
        return signed[1] if signed and signed[0] > 0 else None

    def _nonnegative(self, poly: Poly) -> Fact | None:
        formula = compare("le", poly)
        if not self.scope.samples.allows(formula):
            return None
        unit = math.prod((f**k for f, k in factors(poly)[1] if self.scope.sign(f)), start=UNIT)
        if (signed := self.scope.sign(unit)) is None:
            return None
        rest = quotient(poly, signed[1].poly)[0]
        proof = self.scope.algebra(compare("le", rest))
        return proof and follows(poly, "le", [Part(1, (signed[1], proved(rest, "le", proof)))])

    def _unit(self, base: Poly) -> Proof | None:
        """base * (1/base) == 1."""
        if (signed := self.sign(base)) is None:
            return None

        def prove() -> Theorem:
            zero = K.assume(compare("eq", base))
            absurd = self.scope.context.linear.refute(zero, signed[1].theorem) or zero
            return K.modus_ponens(
                axiom("inverse", x=base.term()), K.by_contradiction(K.negate(zero.conclusion), absurd)
            )

        return prove

    # Polynomials.

    def expanded(self, poly: Poly) -> Chain:
        """With canonical atoms, one exponential in a monomial, and no root squared."""
        chain = Chain(poly)
        while self._rewrites < MAX_REWRITES and (self._merge(chain) or self._rewrite_atom(chain)):
            self._rewrites += 1
        return chain

    def _rewrite_atom(self, chain: Chain) -> bool:
        for atom in chain.new.atoms():
            if atom not in self._steps:
                self._steps[atom] = None
                self._steps[atom] = self._atom(atom)
            if step := self._steps[atom]:
                chain.put(atom, *step)
                return True
        return False

    def _merge(self, chain: Chain) -> bool:
        before = chain.new
        for key, cofactor in groups(before, _is_exp).items():
            if len(key) > 1:
                a, b = inner(key[0]), inner(key[1])
                change = (call("exp", a + b) - Poly.product(*key[:2])) * Poly.product(*key[2:])
                chain.add(change * cofactor, _law(_axiom("exp_add"), x=a, y=b))
        for atom, power in degrees(chain.new).items():
            if atom.op == "sqrt" and power > 1 and (fact := self._nonnegative(inner(atom))):
                terms = coefficients(chain.new, atom)
                even, odd = (_evaluate(terms[start::2], inner(atom)) for start in (0, 1))
                root = _law(_axiom("sqrt"), fact, x=inner(atom))
                chain.add(even + odd * Poly.product(atom) - chain.new, partial(_second, root))
        return chain.new is not before

    def fraction(self, poly: Poly, least_exponent: bool = True) -> tuple[Chain, Poly, Poly]:
        """poly == numerator * unit, where the unit is a product of an exponential and inverses with known signs."""
        chain = self.expanded(poly)
        top, unit = chain.new, UNIT
        proofs = {atom: self._unit(inner(atom)) for atom in top.atoms() if atom.op == "inv"}
        powers = {atom: power for atom, power in degrees(top).items() if proofs.get(atom)}
        for atom, proof in proofs.items():
            if proof:
                top = _evaluate(coefficients(top, atom)[::-1], inner(atom))
                unit *= Poly.product(atom) ** powers[atom]
                chain.add(top * unit - chain.new, proof)
        for atom, proof in proofs.items():
            while proof and top.terms and powers[atom] and not (division := quotient(top, inner(atom)))[1].terms:
                top, unit = division[0], quotient(unit, Poly.product(atom))[0]
                powers[atom] -= 1
                chain.add(top * unit - chain.new, proof)
        tidy = self.expanded(top)
        chain.absorb(tidy, unit)
        return self._shift(chain, tidy.new, unit, least_exponent)

    def _shift(self, chain: Chain, top: Poly, unit: Poly, always: bool) -> tuple[Chain, Poly, Poly]:
        """Take out the least exponential."""
        found = groups(top, _is_exp)
        if (() in found and not always) or not found or any(len(key) > 1 for key in found):
            return chain, top, unit
        least, *others = map(exponent, found)
        for other in others:
            least = other if (other - least).leading() < 0 else least
        scale, shifted = call("exp", least), []
        for key, cofactor in found.items():
            rest = exponent(key) - least
            shifted.append(cofactor * call("exp", rest))
            change = scale * shifted[-1] - cofactor * Poly.product(*key)
            chain.add(change * unit, _law(_axiom("exp_add"), x=least, y=rest))
        return chain, Poly.sum(shifted), unit * scale

    def grouped(self, poly: Poly) -> Chain:
        """With the coefficient of each product of logs and exponentials in lowest terms."""
        chain = self.expanded(poly)
        for key, coefficient in groups(chain.new, lambda atom: atom.op in ("exp", "log")).items():
            if any(atom.op == "inv" for atom in coefficient.atoms()):
                chain.absorb(self.fraction(coefficient, False)[0], Poly.product(*key))
        return chain

    # Atoms.

    def _atom(self, atom: Term) -> Step | None:
        if atom.op == "pow":
            return self._argument(atom, self.fraction(inner(atom))[0]) or self._power(*map(polynomial, atom.args))
        if atom.op == "exp":
            return self._argument(atom, self.grouped(inner(atom))) or self._exp(inner(atom))
        if atom.op not in ("log", "inv", "sqrt"):
            return None
        if step := self._argument(atom, self.fraction(inner(atom))[0]):
            return step
        if atom.op == "inv":
            power = atom.args[0]
            return (call("exp", -inner(power)), _law(_exp_negative, x=inner(power))) if power.op == "exp" else None
        return self._log(inner(atom)) if atom.op == "log" else self._sqrt(inner(atom))

    def _argument(self, atom: Term, chain: Chain) -> Step | None:
        def put(value: Term) -> Term:
            return make(atom.op, (value, *atom.args[1:]))

        def prove() -> Theorem:
            return Equation(chain.old.term(), chain.new.term(), chain.fact.theorem).within(put).theorem

        value = polynomial(put(chain.new.term()))
        return None if atom in value.atoms() else (value, prove)

    def _power(self, base: Poly, power: Poly) -> Step | None:
        if not base.terms:
            positive = self._positive(power)
            return (Poly(), _law(_axiom("power_of_zero"), positive, y=power)) if positive else None
        signed = self.sign(base)
        if signed and signed[0] < 0 and power.term().sort == INT and (natural := self._nonnegative(power)):
            value = polynomial(lower((laws.parity(Expr(power.term())) * Expr((-base).term()) ** power.term()).term))
            return value, _law(laws.power_of_opposite, natural, x=base, n=power)
        if signed is None or signed[0] < 0:
            return None
        return call("exp", power * call("log", base)), _law(_axiom("power"), signed[1], x=base, y=power)

    def _exp(self, power: Poly) -> Step | None:
        """Take out a whole or half multiple of a log."""
        for monomial, value in power.terms.items():
            if len(monomial) != 1 or monomial[0].op != "log" or abs(value) > MAX_POWER:
                continue
            base, log = inner(monomial[0]), Poly.product(*monomial)
            if (0 < value < 1 and value.q > 2) or (positive := self._positive(base)) is None:
                continue
            if power == log:
                return base, _law(_axiom("exp_log"), positive, x=base)
            if power == log.scale(fmpq(1, 2)):
                return call("sqrt", base), _law(_exp_half_log, positive, x=base)
            return self._release(power, log.scale(value) if 0 < value < 1 else log, value > 0)
        return None

    def _release(self, power: Poly, log: Poly, is_factor: bool) -> Step | None:
        """exp(power) is exp(power - log) times the value of exp(log), or exp(power + log) divided by it."""
        released = self.expanded(call("exp", log))
        value, chain = released.new, Chain(call("exp", power))
        if is_factor:
            rest = call("exp", power - log)
            chain.add(released.old * rest - chain.new, _law(_axiom("exp_add"), x=log, y=power - log))
            chain.absorb(released, rest)
        elif unit := self._unit(value):
            inverse = call("inv", value)
            chain.add(chain.old * (value * inverse - UNIT), unit)
            chain.add(chain.old * inverse * (released.old - value), lambda: released.fact.theorem)
            chain.add(call("exp", power + log) * inverse - chain.new, _law(_axiom("exp_add"), x=power, y=log))
        return None if chain.new == chain.old else (chain.new, lambda: chain.fact.theorem)

    def _log(self, value: Poly) -> Step | None:
        term = value.term()
        if term.op == "exp":
            return inner(term), _law(laws.log_exp, x=inner(term))
        if term.op == "sqrt" and (positive := self._positive(inner(term))):
            return call("log", inner(term)).scale(fmpq(1, 2)), _law(laws.log_sqrt, positive, x=inner(term))
        unit, found = factors(value)
        is_prime = abs(unit.constant) == 1 and [power for _, power in found] == [1]
        if not self._positive(value) or (is_prime and found[0][0].term().op != "inv"):
            return None
        if is_prime or (not found and unit.constant.p == 1):
            base = call("inv", value)
            positive = self._positive(base)
            return (-call("log", base), _law(laws.log_inverse, positive, x=base)) if positive else None
        first = found[0][0] if found else Poly.number(int(unit.constant.p.factor_smooth(12)[0][0]))
        first = first if self._positive(first) else -first
        rest = quotient(value, first)[0]
        signs = [fact for fact in map(self._positive, (first, rest)) if fact]
        if rest == UNIT or len(signs) < 2:
            return None
        return call("log", first) + call("log", rest), _law(laws.log_product, *signs, x=first, y=rest)

    def _sqrt(self, value: Poly) -> Step | None:
        """Take out a square."""
        unit, found = factors(value)
        root = math.prod((factor ** (power // 2) for factor, power in found), start=UNIT)
        if not found or root == UNIT:
            return None
        root = root.scale(self.scope.samples.sign(root) or 1)
        if root * root == value and (weak := self._nonnegative(root)):
            return root, _law(_sqrt_of_square, weak, x=root)
        if (signed := self.sign(root)) is None:
            return None
        root, rest = signed[1].poly, quotient(value, root * root)[0]
        weak = self._nonnegative(rest)
        return (root * call("sqrt", rest), _law(_sqrt_square, signed[1], weak, x=root, y=rest)) if weak else None


def _second(conjunction: Proof) -> Theorem:
    return K.split(conjunction())[1]


def scaled(where: Scope, poly: Poly, factor: Poly) -> tuple[Poly, Callable[[Theorem, str], Theorem]] | None:
    """The product with a factor of known sign made positive; and the way from a sign of it to that of `poly`."""
    if (signed := where.sign(factor)) is None:
        return None
    chain = Normaliser(where).grouped(poly * signed[1].poly)

    def back(theorem: Theorem, relation: str) -> Theorem:
        summands = [Part(1, (Fact(chain.new, relation, lambda: theorem),)), Part(1, (chain.fact,))]
        return follows(poly, relation, summands, [signed[1]]).theorem

    return chain.new, back
