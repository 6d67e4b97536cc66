"""Equations as substitutions: x[t + 1] becomes x[t] - ηg, and a fact is multiplied through until 1/L is gone."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, polynomial
from regretless.tactics.core.derived import by_refutation, instance
from regretless.tactics.vectors.facts import Fact, combine, required
from regretless.tactics.vectors.space import INDEX, Space, by_powers, summand
from regretless.terms import INT, Term, spine, subterms

Positive = Callable[[Poly], Fact | None]


class Solved(NamedTuple):
    atom: Term
    lead: Fact  # the atom's coefficient, which is positive
    zero: Fact


class Equations:
    """Each equation is solved for an atom that no later one has, so one pass in order removes them all."""

    def __init__(self, positive: Positive, solved: Iterable[Solved] = ()) -> None:
        self.positive, self.solved = positive, list(solved)
        self._tried: set[Term] = set()

    def add(self, zero: Fact, may_solve: Callable[[Term], bool], constant: bool = False) -> bool:
        """Whether it could be solved. With `constant`, only for an atom whose coefficient is a number."""
        zero = self.reduced(zero)
        inner = {part for atom in zero.poly.atoms() for part in subterms(*atom.args)}
        choices = []
        for atom in filter(may_solve, zero.poly.atoms()):
            if max(powers := by_powers(zero.poly, atom)) == 1 and (powers[1].is_constant() or not constant):
                choices.append((len(powers[1].atoms()), atom in inner, -_lateness(atom), atom.key, atom, powers[1]))
        for *_, atom, lead in sorted(choices, key=lambda choice: choice[:4]):
            for sign in (1, -1):
                if positive := self._positive(lead.scale(sign)):
                    self.solved.append(Solved(atom, positive, combine((sign, zero))))
                    return True
        return not zero.poly.terms

    def _positive(self, poly: Poly) -> Fact | None:
        if poly.is_constant():
            return combine((poly,)) if poly.constant > 0 else None
        return self.positive(poly)

    def reduced(self, fact: Fact) -> Fact:
        """A positive multiple of the fact, without the atoms that are solved for."""
        for atom, lead, zero in self.solved:
            while top := max(powers := by_powers(fact.poly, atom), default=0):
                fact = combine((lead, fact), (-powers[top] * Poly.product(*[atom] * (top - 1)), zero))
        return fact

    def simplified(self, poly: Poly) -> Poly:
        """A positive multiple of it."""
        return self.reduced(Fact.supposed(poly)).poly

    def cleared(self, fact: Fact) -> Fact:
        """The same, also without reciprocals of numbers that have a known sign."""
        while reciprocals := [a for a in fact.poly.atoms() if a.op == "inv" and a not in self._tried]:
            self._tried.add(atom := max(reciprocals, key=lambda atom: sum(1 for _ in subterms(atom))))
            base = polynomial(atom.args[0])
            for sign in (1, -1):
                if lead := self.positive(base.scale(sign)):
                    unit = Fact(base * Poly.product(atom) - K.UNIT, "eq", partial(_unit, atom, lead))
                    self.solved.insert(0, Solved(atom, lead, combine((sign, unit))))
                    break
        reduced = self.reduced(fact)
        is_done = all(atom.op != "inv" or atom in self._tried for atom in reduced.poly.atoms())
        return reduced if is_done and reduced is fact else self.cleared(reduced)

    def zero(self, poly: Poly) -> Fact | None:
        """0 == poly, if the equations make it so."""
        if self.cleared(Fact.supposed(poly)).poly.terms:
            return None

        def prove() -> Theorem:
            goal = K.compare("eq", poly)
            return required(by_refutation(goal, lambda denial: self.cleared(Fact.of(denial)).theorem))

        return Fact(poly, "eq", prove if poly.terms else lambda: K.TRUTH)

    def in_sums(self, space: Space, fact: Fact) -> Fact:
        """The fact with the equations between entries put into its sums."""
        for atom, lead, zero in self.solved if space.size is not None else ():
            while INDEX in atom.free and (sums := [a for a in fact.poly.atoms() if _has_entry(space, a, atom)]):
                whole = max(sums, key=lambda a: next(iter(summand(a).terms)).count(atom))
                powers, inside = by_powers(fact.poly, whole), by_powers(summand(whole), atom)
                rest = inside[max(inside)] * Poly.product(*[atom] * (max(inside) - 1))
                multiple = powers[max(powers)] * Poly.product(*[whole] * (max(powers) - 1))
                fact = combine((fact,), (multiple.scale(-1 / lead.poly.constant), space.times(zero, rest)))
        return fact


def _has_entry(space: Space, atom: Term, entry: Term) -> bool:
    is_total = atom.op == "sum" and atom.args[1] is space.size and atom.args[0].op == "num" and not atom.args[0].data
    return is_total and INDEX not in atom.free and entry in summand(atom).atoms()


def _unit(reciprocal: Term, sign: Fact) -> Theorem:
    rule = instance(K.axiom("inverse"), x=reciprocal.args[0])
    nonzero = rule.conclusion.args[0]
    absurd = combine((sign,), (Fact.of(K.assume(K.negate(nonzero)), -sign.poly),))
    return K.modus_ponens(rule, K.by_contradiction(nonzero, absurd.theorem))


def _lateness(atom: Term) -> float:
    """Later iterates go first, and integers and gradients last."""
    if atom.op not in ("app", "var") or atom.sort == INT:
        return -2 if atom.op == "grad" else -1
    rounds = [polynomial(index) for index in spine(atom)[1] if index.sort == INT and index is not INDEX]
    return sum(1 + float(index.constant) / 100 + (not index.is_constant()) for index in rounds)
