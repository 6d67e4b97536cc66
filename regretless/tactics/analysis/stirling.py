"""Inequalities between products of Γ, factorials and powers, by Stirling's formula.

The logarithm of the ratio of the two sides is a sum of terms log Γ(x). Each is replaced by the bound on its proper
side, which leaves an inequality in logarithms. The bounds are sharper at x + 1 than at x, and simpler at x - 1, so the
recursion may move x first.

Stirling's bounds are never exact. So points that are a whole number apart are compared by the recursion alone, and
points that are less than 1 apart by Wendel's inequality.
"""

from __future__ import annotations

from collections.abc import Iterator
from fractions import Fraction
from functools import partial
from itertools import permutations
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import Poly, Theorem, polynomial
from regretless.tactics.analysis.factorials import as_quotient, as_scalars, is_factorial, log_ratio, row_of
from regretless.tactics.analysis.support import CHAPTER, cited, linearly, prove, use
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, core, ground_atoms, side
from regretless.tactics.core.method import FULL, ROUTINE, THOROUGH
from regretless.tactics.core.plan import deepen
from regretless.terms import Term, replace
from regretless.terms.expr import Expr, wrap
from regretless.terms.vocabulary import between, log, pi, sqrt
from regretless.terms.words.special import factorial, gamma

_SHIFTS = (-1, 0, 2)
_KNOWN_POINTS: dict[Fraction, Expr] = {Fraction(1): wrap(1), Fraction(1, 2): sqrt(pi)}
_MOST_RECURSIONS = 25


class InGamma(NamedTuple):
    """A factorial or a binomial coefficient has this value, if none of the counts is negative."""

    atom: Term
    value: Expr
    counts: tuple[Expr, ...]

    def prove(self, context: Context) -> Theorem | None:
        proof = as_quotient(context, self.atom) if self.counts[1:] else None
        for k in dict.fromkeys(map(core, self.counts)):
            old, new = core(factorial(k)), core(gamma(Expr(k) + 1))
            same = linearly(Expr(old) == new, use(context, cited("stirling.factorial"), n=k))
            if old is self.atom:
                return same
            proof = proof and same and Equation(old, new, same).carry(proof, partial(_put, proof.conclusion, old))
        return proof


def _put(formula: Term, old: Term, new: Term) -> Term:
    return replace(formula, {old: new})


def in_gamma(atom: Term) -> InGamma | None:
    if is_factorial(atom):
        return InGamma(atom, gamma(Expr(atom.args[1]) + 1), (Expr(atom.args[1]),))
    if (row := row_of(atom)) is None:
        return None
    n, k = Expr(row), Expr(atom.args[1])
    return InGamma(atom, gamma(n + 1) / gamma(k + 1) / gamma(n - k + 1), (n, k, n - k))


def leading(x: Expr) -> Expr:
    """log Γ(x) is this, plus a number between 0 and 1/(12x)."""
    return (x - Fraction(1, 2)) * log(x) - x + (log(2) + log(pi)) / 2


def by_stirling(context: Context, goal: Term, effort: int) -> Theorem | None:
    atoms = ground_atoms(goal) if goal.op in ("le", "lt", "eq") and side(goal) is not None else ()
    counts, has_gamma = list(filter(in_gamma, atoms)), any(atom.op == "gamma" for atom in atoms)
    if not (counts or has_gamma) or CHAPTER.result("analysis.stirling") is None:
        return None
    if counts:
        return _with_gamma(context, goal, counts[0], effort) if has_gamma or goal.op != "eq" else None
    gap = log_ratio(polynomial(goal.args[1])) if goal.op != "eq" else None
    return None if gap is None else _by_bounds(context, goal, gap)


def by_wendel(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Γ at two points that are at most 1 apart: their ratio lies between two powers, by log-convexity."""
    points = [Expr(atom.args[0]) for atom in ground_atoms(goal) if atom.op == "gamma"] if goal.op == "le" else []
    for x, y in permutations(points) if len(points) == 2 and CHAPTER.result("analysis.stirling") else ():
        if context.settle(core(between(x, y, x + 1))):
            wendel, gap = cited("stirling.between"), log_ratio(polynomial(goal.args[1])) or polynomial(goal.args[1])
            facts = [use(context, wendel, x=x, s=y - x), use(context, wendel, x=y, s=x + 1 - y)]
            facts += [use(context, cited("stirling.recursion"), x=point) for point in (x, y)]
            known = context.add(*filter(None, facts))
            in_logs = known.prove(K.compare("le", gap), THOROUGH)
            return in_logs and (known.add(in_logs).lookup(goal) or as_scalars(known.add(in_logs), goal))
    return None


def by_recursion(context: Context, goal: Term, effort: int) -> Theorem | None:
    """Γ(x + k) is brought down to Γ(x), where the goal has both; and Γ of a whole or half number to its value."""
    steps: list[tuple[Term, Equation]] = []
    while side(goal) is not None and (step := _lowered(context, goal)):
        steps.append((goal, step))
        goal = core(replace(goal, {step.old: step.new}))
    proof = deepen(context, goal, effort) if steps else None
    for earlier, step in reversed(steps):
        proof = proof and step.reversed().carry(proof, partial(_put, earlier, step.old))
    return proof


def _lowered(context: Context, goal: Term) -> Equation | None:
    atoms = list(ground_atoms(goal))
    points = [Expr(atom.args[0]) for atom in atoms if atom.op == "gamma"]
    for x in points if CHAPTER.result("analysis.stirling") else ():
        rises = (core(x - other) for other in [*points, *map(wrap, _KNOWN_POINTS)])
        if any(rise.op == "num" and rise.data in range(1, _MOST_RECURSIONS) for rise in rises):
            old, new = gamma(x), (x - 1) * gamma(x - 1)
            old, new = (log(old), log(x - 1) + log(gamma(x - 1))) if core(log(old)) in atoms else (old, new)
            fact = use(context, cited("stirling.recursion"), x=x - 1)
        elif x.term.op == "num" and x.term.data in _KNOWN_POINTS:
            old, new, fact = gamma(x), _KNOWN_POINTS[x.term.data], use(context, cited("gamma"), x=1, y=1)
        else:
            continue
        if same := linearly(old == new, fact):
            return Equation(core(old), core(new), same)
    return None


def by_stated_logs(context: Context, goal: Term, effort: int) -> Theorem | None:
    """An earlier step may have compared the logarithms of the two sides."""
    if goal.op not in ("le", "lt") or not (gammas := [atom for atom in ground_atoms(goal) if atom.op == "gamma"]):
        return None
    logged = {atom.args[0] for fact in context.literals for atom in ground_atoms(fact.conclusion) if atom.op == "log"}
    gap = log_ratio(polynomial(goal.args[1])) if logged.issuperset(gammas) else None
    in_logs = gap and prove(context, K.compare(goal.op, gap), ROUTINE)
    return as_scalars(context.add(in_logs), goal) if in_logs else None


def _with_gamma(context: Context, goal: Term, count: Term, effort: int) -> Theorem | None:
    if not ((found := in_gamma(count)) and (same := found.prove(context))):
        return None
    other = core(replace(goal, {count: found.value.term}))
    proof = context.prove(other, ROUTINE) or by_stirling(context, other, effort)
    return proof and Equation(core(found.value), count, same).carry(proof, lambda each: replace(goal, {count: each}))


def _by_bounds(context: Context, goal: Term, gap: Poly) -> Theorem | None:
    logs = [atom for atom in gap.atoms() if atom.op == "log" and atom.args[0].op == "gamma"]
    if not logs or any((atom,) not in gap.terms for atom in logs):
        return None
    points = {atom: Expr(atom.args[0].args[0]) for atom in logs}
    for shift in _SHIFTS:
        shifts = {atom: shift if context.settle(core(x + shift > 0)) else 0 for atom, x in points.items()}
        bounds = {atom: _bound(x, shifts[atom], is_upper=gap.terms[atom,] < 0) for atom, x in points.items()}
        if proof := prove(context, K.compare(goal.op, polynomial(replace(gap.term(), bounds))), FULL):
            facts = [fact for atom, x in points.items() for fact in _facts(context, x, shifts[atom])]
            in_logs = linearly(K.compare(goal.op, gap), proof, *facts)
            signs = (linearly(gamma(x) > 0, *facts) for x in points.values())
            return in_logs and as_scalars(context.add(in_logs, *filter(None, signs)), goal)
    return None


def _between(x: Expr, shift: int) -> list[Expr]:
    """The points whose logarithms make up the difference between log Γ at x and at x + shift."""
    return [x + k for k in range(min(shift, 0), max(shift, 0))]


def _bound(x: Expr, shift: int, is_upper: bool) -> Term:
    y = x + shift
    there = leading(y) + int(is_upper) / (12 * y)
    return core(there - (1 if shift > 0 else -1) * sum(map(log, _between(x, shift))))


def _facts(context: Context, x: Expr, shift: int) -> Iterator[Theorem | None]:
    yield use(context, cited("stirling"), x=x + shift)
    yield from (use(context, cited("stirling.recursion"), x=point) for point in _between(x, shift))
