"""Linear arithmetic, with monomials as unknowns. It is exact and complete over the reals.

Every context keeps its comparisons in solved form, so that asking whether one more follows costs a few pivots. A
contradiction comes with the weights that add up to it, which are the kernel's certificate.
"""

from __future__ import annotations

from collections.abc import Iterable

from flint import fmpq

from regretless.kernel import Poly, Product, Theorem, arithmetic, polynomial
from regretless.tactics.algebra.simplex import CONSTANT, EPSILON, Tableau
from regretless.terms import FALSE


def is_comparison(fact: Theorem) -> bool:
    """Whether it says 0 <= p, 0 < p or 0 == p."""
    return fact.conclusion.op in ("le", "lt", "eq") and fact.conclusion.args[0].op == "num"


class Linear:
    """An immutable set of facts in solved form. `contradiction` is a proof of false from them, if there is one.

    Facts other than comparisons and `false` are ignored.
    """

    __slots__ = ("_facts", "_tableau", "contradiction")

    def __init__(self, facts: Iterable[Theorem] = (), base: Linear | None = None) -> None:
        self._facts: list[Theorem] = base._facts.copy() if base else []
        self._tableau: Tableau = base._tableau.copy() if base else Tableau()
        self.contradiction: Theorem | None = (base and base.contradiction) or self._absorb(facts)

    def extended(self, facts: Iterable[Theorem]) -> Linear:
        return Linear(facts, self)

    def refute(self, *facts: Theorem) -> Theorem | None:
        """A proof of false from these facts and the further ones."""
        if self.contradiction is None and len(facts) == 1 and is_comparison(facts[0]):
            relation, side = facts[0].conclusion.op, polynomial(facts[0].conclusion.args[1])
            if not self._tableau.seen.issuperset(side.terms):
                return None
            value, tilt = self.value(side)
            if value == 0 == tilt and relation != "lt" or (value or tilt) > 0 and relation != "eq":
                return None
        return Linear(facts, self).contradiction

    def value(self, poly: Poly) -> tuple[fmpq, fmpq]:
        """(a, b), where the polynomial is a + b·ε at one solution. What the facts force to be equal has one value."""
        tableau, value, tilt = self._tableau, poly.constant, fmpq(0)
        for monomial, coefficient in poly.terms.items():
            if monomial in tableau.solved:
                row = tableau.solved[monomial] = tableau.current(tableau.solved[monomial])
                if CONSTANT in row:
                    value += coefficient * row[CONSTANT]
                if EPSILON in row:
                    tilt += coefficient * row[EPSILON]
        return value, tilt

    def _absorb(self, facts: Iterable[Theorem]) -> Theorem | None:
        for fact in facts:
            if fact.conclusion is FALSE:
                return fact
            if is_comparison(fact):
                self._tableau.add(len(self._facts), polynomial(fact.conclusion.args[1]).terms, fact.conclusion.op)
                self._facts.append(fact)
        weights = self._tableau.conflict()
        if weights is None:
            return None
        used = [(self._facts[index], weight) for index, weight in weights.items() if weight]
        return arithmetic(
            [Product(weight, (fact,)) for fact, weight in used if fact.conclusion.op != "eq"],
            [(Poly.number(weight), fact) for fact, weight in used if fact.conclusion.op == "eq"],
        )


def linear(facts: Iterable[Theorem]) -> Theorem | None:
    """A proof of false by a linear combination of as few of the facts as it needs."""
    return Linear(facts).contradiction
