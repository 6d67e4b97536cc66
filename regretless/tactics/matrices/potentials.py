"""Sums over rounds: the elliptical potential lemma and its kin, and bounds that hold in every round."""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, normal, polynomial
from regretless.tactics.core.derived import core, ground_atoms, instance, side
from regretless.tactics.core.matching import quotient
from regretless.tactics.core.method import THOROUGH
from regretless.tactics.matrices.classics import once, uses
from regretless.tactics.matrices.entries import ROW, Matrix
from regretless.tactics.matrices.numbers import unknowns
from regretless.tactics.matrices.reading import operand, varies
from regretless.tactics.theories.sum_lemmas import sum_sign
from regretless.terms import INT, ONE, ZERO, Term, apply, conjuncts, lam, node, substitute, var
from regretless.terms.expr import Expr
from regretless.terms.vocabulary import minimum

if TYPE_CHECKING:
    from regretless.tactics.matrices.workspace import Workspace

ROUND = var("round′", INT)


def _add_up(space: Workspace, low: Term, high: Term, term: Term) -> Theorem | None:
    """Learn that a sum is at least 0, if each term is."""
    rule = instance(sum_sign("le"), low=low, high=high, u=lam(ROUND, term))
    if (each := space.prove(rule.conclusion.args[0], THOROUGH)) is None:
        return None
    space.learn(whole := K.modus_ponens(rule, each))
    return whole


def add_up_bounds(space: Workspace) -> list[Term]:
    """From ‖x[t]‖ <= L in every round, that the sum of the ‖x[t]‖² is at most T L². It gives what it has learnt."""
    found = []
    stated = [fact for fact in space.families if fact.conclusion in space.context.known]
    for fact in [fact for fact in stated if once(space, "added up", fact.conclusion)]:
        body = normal(apply(fact.conclusion.args[0], ROUND))
        if body.op != "implies" or (ends := _ends(body.args[0])) is None:
            continue
        for bound in [part for part in conjuncts(body.args[1]) if part.op in ("le", "lt") and ROUND in part.free]:
            if any(atom.op == "sum" for atom in unknowns(bound)) and len(polynomial(bound.args[1]).terms) > 1:
                found.append(_add_up(space, *ends, _without_root(polynomial(bound.args[1])).term()))
    return [theorem.conclusion for theorem in found if theorem]


def _ends(guard: Term) -> tuple[Term, Term] | None:
    sides = [side(part) for part in guard.args] if guard.op == "and" else []
    if len(sides) != 2 or sides[0] is None or sides[1] is None:
        return None
    low, high = (Poly.product(ROUND) - sides[0]).term(), (sides[1] + Poly.product(ROUND) + UNIT).term()
    return (low, high) if ROUND not in low.free | high.free else None


def _without_root(poly: Poly) -> Poly:
    """L² - p for L - sqrt(p)."""
    for atom in poly.atoms():
        weight = poly.terms.get((atom,), 0)
        if atom.op == "sqrt" and ROUND in atom.free and weight < 0:
            return (poly - Poly.product(atom).scale(weight)) ** 2 - polynomial(atom.args[0]).scale(weight * weight)
    return poly


def bound_sums(space: Workspace, goal: Term) -> None:
    """For each sum of terms that have x[t]ᵀV(t)⁻¹x[t] in them, the potential that bounds it."""
    stated = [fact.conclusion for fact in space.facts if fact.conclusion in space.context.known]
    atoms = [atom for formula in (goal, *stated, *add_up_bounds(space)) for atom in ground_atoms(formula)]
    for atom in [atom for atom in atoms if atom.op in ("sum", "prod") and varies(atom)]:
        low, high, body = atom.args
        rounds, term = core(Expr(high) - low), normal(apply(body, node("add", ROUND, low)))
        for x, W in _widths(space, term) if once(space, "potential", atom) else ():
            if atom.op == "prod":
                _applies(space, "matrices.potential.det", rounds, x, operand(W.entry), 0, first=low)
            elif (bound := _potential(space, rounds, x, W)) is not None:
                _compare(space, rounds, term, bound, [UNIT, *_weights(goal, atom, 1 if bound.op == "sum" else 2)])


def _compare(space: Workspace, rounds: Term, term: Term, bound: Term, weights: list[Poly]) -> None:
    """The terms of a sum, or their squares, with those of the sum that a potential bounds."""
    summand = polynomial(term).scale(-1 if term.op == "max" else 1)  # min(a, b) is -max(-a, -b)
    if any(atom.op == "sqrt" and uses(atom, "inverse") for atom in ground_atoms(term)):
        space.apply("matrices.potential.roots", THOROUGH, T=rounds, r=lam(ROUND, summand.term()), w=lam(ROUND, bound))
    elif polynomial(bound) != summand:
        any(_add_up(space, ZERO, rounds, (c * polynomial(bound) - summand).term()) for c in weights)


def _widths(space: Workspace, term: Term) -> Iterator[tuple[Matrix, Matrix]]:
    """Each x and W for which the term has xᵀWx, where W is an inverse."""
    for atom in [atom for atom in ground_atoms(term) if atom.op == "sum" and atom.args[0] is ZERO]:
        square = space.rewriter.reader.square(atom)
        for word in square.terms if square else ():
            if len(word) == 3 and word[2] == word[0].T and word[2].columns is ONE and word[1].entry.op == "inverse":
                yield word[2], word[1] if word[1].entry.args[2] is ROW else word[1].T


def _applies(space: Workspace, id: str, rounds: Term, x: Matrix, V: Matrix, lag: int, **more: Term) -> bool:
    """`lag` is 1 if V already has the outer product of its own round."""
    before = substitute(V.function, {ROUND: core(Expr(ROUND) - lag)})
    return space.apply(id, n=x.rows, T=rounds, x=lam(ROUND, x.vector), V=lam(ROUND, before), **more)


def _weighted(x: Matrix, V: Matrix) -> Matrix:
    """sqrt(c) x, if what this round adds to V is c xxᵀ."""
    for atom in [atom for atom in polynomial(V.entry).atoms() if atom.op == "sum" and ROUND in atom.args[1].free]:
        for index in (atom.args[1], core(Expr(atom.args[1]) - 1)):
            added = quotient(polynomial(V.entry), Poly.product(atom))[0] * polynomial(apply(atom.args[2], index))
            c, rest = quotient(added, polynomial((x @ x.T).entry))
            if not rest.terms:
                return x._replace(entry=normal(node("mul", node("sqrt", c.term()), x.entry)))
    return x


def _potential(space: Workspace, rounds: Term, x: Matrix, W: Matrix) -> Term | None:
    """Apply the lemma that fits, and give the term of the sum that it bounds."""
    V = operand(W.entry)
    x = _weighted(x, operand(V.entry) if V.entry.op == "sqrtm" else V)
    width = ((x.T @ W) @ x).entry
    if V.entry.op == "sqrtm":
        return width if _applies(space, "matrices.potential.root", rounds, x, operand(V.entry), 1) else None
    if _applies(space, "matrices.potential.after", rounds, x, V, 1):
        return width
    if _applies(space, "matrices.elliptical_potential", rounds, x, V, 0):
        _applies(space, "matrices.potential.log_det", rounds, x, V, 0)
        return core(minimum(1, Expr(width)))
    return None


def _weights(goal: Term, atom: Term, factor: int) -> Iterator[Poly]:
    """If the goal is sum <= c * factor * log(...), that c."""
    poly = side(goal) or Poly()
    own = quotient(poly, Poly.product(atom))[0]
    logs = [other for other in poly.atoms() if other.op == "log"]
    for other in logs[:1] if own.terms and own.is_constant() else ():
        weight = quotient(poly, Poly.product(other))[0].scale(1 / (factor * abs(own.constant)))
        if uses(other, "det") and weight != UNIT:
            yield weight if weight.leading() > 0 else -weight
