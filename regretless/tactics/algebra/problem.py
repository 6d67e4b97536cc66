"""The facts of one branch of the search, kept simplified and without repeats.

A new fact has its factors of known sign cancelled, and is dropped if it is plainly true or weaker than one at hand. The
methods change a `Problem` in place, and a branch works on a copy.
"""

from __future__ import annotations

from collections.abc import Iterable

from regretless.tactics.algebra.factors import cancel
from regretless.tactics.algebra.facts import Fact, Part, Refuted, absurd, equality, opposite
from regretless.tactics.algebra.polynomials import degree, ratio, support
from regretless.tactics.algebra.signs import Signs
from regretless.tactics.algebra.simplex import Tableau
from regretless.tactics.budget import Meter
from regretless.terms import Term


class Satisfiable(Exception):
    """The facts seem to have a solution, so no method will refute them."""


class Problem:
    """Adding a fact raises `Refuted` if a contradiction is plain."""

    def __init__(self, budget: Meter) -> None:
        self.facts: list[Fact] = []
        self.signs = Signs(budget)
        self.budget = budget

    def copy(self) -> Problem:
        other = Problem(self.budget)
        other.facts, other.signs = self.facts.copy(), self.signs.copy()
        return other

    def occurrences(self) -> dict[Term, list[Fact]]:
        """The facts that mention each atom."""
        found: dict[Term, list[Fact]] = {}
        for fact in self.facts:
            for atom in fact.degrees:
                found.setdefault(atom, []).append(fact)
        self.budget.spend(len(self.facts))
        return found

    def replace(self, old: Iterable[Fact], new: list[Fact]) -> None:
        for fact in old:
            self.facts.remove(fact)
        self.add(new)

    def add(self, facts: list[Fact]) -> None:
        """A step that relied on a sign loses nothing only if the sign outlives the facts that showed it."""
        self._simplify(facts)
        if found := self.signs.unstated:
            present, atoms = set(self.facts), self.occurrences().keys()
            self.signs.unstated = [(sign, sources) for sign, sources in found if present.issuperset(sources)]
            orphans = [sign for sign, sources in found if not present.issuperset(sources)]
            self._simplify([sign for sign in orphans if sign.degrees.keys() <= atoms])

    def _simplify(self, facts: list[Fact]) -> None:
        for fact in facts:
            self.signs.learn(fact)
        for fact in facts:
            if fact in self.facts:
                continue
            self.budget.spend(15 + 5 * len(fact.poly.terms))
            if self._is_trivial(fact):
                continue
            simpler = cancel(fact, self.signs)
            if simpler is None:
                self._insert(fact)
            else:
                self._simplify(simpler)

    def cancel_again(self) -> bool:
        """Use the signs learned since the facts were added. Says whether any fact changed."""
        self.signs.check()
        self.signs.forget_unused()
        for fact in self.facts:
            if (simpler := cancel(fact, self.signs)) is not None:
                self.replace([fact], simpler)
                return True
        return False

    def drop_redundant(self) -> bool:
        """Drop the linear inequalities that the others imply. Says whether there were any."""
        linear = [fact for fact in self.facts if degree(fact.poly) == 1 and not fact.is_equation]
        count = len(self.facts)
        for fact in sorted(linear, key=lambda fact: len(fact.degrees)):
            tableau = Tableau()
            for index, other in enumerate(other for other in linear if other is not fact):
                tableau.add(index, other.poly.terms, other.relation)
            tableau.add(len(linear), (-fact.poly).terms, opposite(fact.relation))
            self.budget.spend(5 * len(linear))
            if tableau.conflict():
                linear.remove(fact)
                self.facts.remove(fact)
        return len(self.facts) < count

    def _is_trivial(self, fact: Fact) -> bool:
        if fact.poly.is_constant():
            value = fact.poly.constant
            if value < 0 or (value == 0 and fact.strict) or (value > 0 and fact.is_equation):
                raise Refuted(absurd([Part(-1 if value > 0 else 1, (fact,))]))
            return True
        if len(fact.degrees) == 1 and 1 in fact.degrees.values():
            return False
        known = self.signs.termwise(fact.poly, derive=False)
        if known is None:
            return False
        if (known.sign < 0 or fact.is_equation) and (fact.strict or known.fact.strict):
            raise Refuted(absurd([Part(-known.sign, (fact,)), Part(1, (known.fact,))]))
        return known.sign > 0 and not fact.is_equation and known.fact.strict >= fact.strict

    def _insert(self, fact: Fact) -> None:
        """Of two parallel inequalities keep the stronger, and turn two that touch into an equation."""
        monomials = support(fact.poly)
        for other in [] if fact.is_equation else self.facts.copy():
            if other.degrees != fact.degrees or other.is_equation or support(other.poly) != monomials:
                continue
            if scale := ratio(fact.poly, other.poly):
                gap = fact.poly.constant - scale * other.poly.constant
                if scale > 0 and (gap > 0 or (gap == 0 and other.strict >= fact.strict)):
                    if fact.focal and not other.focal:
                        self.facts[self.facts.index(other)] = other.in_focus()
                    return
                if scale > 0:
                    self.facts.remove(other)
                    fact = fact.in_focus() if other.focal else fact
                elif gap < 0 or (gap == 0 and (fact.strict or other.strict)):
                    raise Refuted(absurd([Part(1, (fact,)), Part(-scale, (other,))]))
                elif gap == 0:
                    return self.replace([other], [equality(fact, other)])
        self.facts.append(fact)
