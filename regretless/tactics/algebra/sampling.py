"""Look for a solution in floating point, so as to give up early on facts that are consistent.

Most problems that reach the algebra are false side conditions or wrong guesses, and a search for a certificate would
spend its whole budget on them. A point that meets every fact shows that there is none.
"""

from __future__ import annotations

import numpy as np

from regretless.kernel import Poly, by_key
from regretless.tactics.algebra.polynomials import coefficients
from regretless.tactics.algebra.problem import Problem
from regretless.tactics.sampling.batches import Batch
from regretless.terms import Term, var

POINTS = 96
MARGIN = 1e-9  # relative to the sizes of a fact's terms


def seems_satisfiable(problem: Problem, rounds: int) -> bool:
    """Random points, bred from those that come closest. Each equation is solved for one of its atoms."""
    atoms = list(problem.occurrences())
    solved = _solving_order(problem)
    if solved is None:
        return False
    names = {atom: var(f"v{k}") for k, atom in enumerate(atoms)}

    def renamed(poly: Poly) -> Term:
        return Poly((tuple(sorted(map(names.__getitem__, m), key=by_key)), c) for m, c in poly.terms.items()).term()

    sides = [renamed(fact.poly) for fact in problem.facts if not fact.is_equation]
    roots = [(atoms.index(atom), [*map(renamed, parts)]) for atom, parts in solved]
    known = np.array([sign.sign if (sign := problem.signs.of_atom(atom)) else 0 for atom in atoms])
    random, shape = np.random.default_rng(0), (POINTS, len(atoms))
    points = np.where(known, known, random.choice((-1, 1), shape))
    points = points * np.exp(random.normal(size=shape) * random.choice((0.5, 1.5, 5), (POINTS, 1)))
    with np.errstate(all="ignore"):
        for _ in range(rounds):
            batch = Batch(dict(zip(names.values(), points.T, strict=True)), np.zeros_like, POINTS)  # a view of them
            for place, parts in roots:
                c, b, a = map(batch, parts)
                root = (-b + np.sign(a * points[:, place]) * np.sqrt(b * b - 4 * a * c)) / (2 * a)
                points[:, place] = np.where(a, root, -c / b)
            margins = np.array([batch.slack(side, undefined=-1) for side in sides]).reshape(-1, POINTS).T
            margins[~np.isfinite(points).all(axis=1)] = -1
            score = np.minimum(margins - 1e-2, 0).sum(axis=1)
            if (margins > MARGIN).all(axis=1).any():
                return True
            best = points[np.argsort(-score, kind="stable")[: POINTS // 12]]
            steps = random.normal(size=shape) * random.choice((0.03, 0.2, 1, 2), (POINTS, 1))
            steps[: len(best)] = 0
            flips = np.where((known == 0) & (steps > 2), -1, 1)
            points = np.tile(best, (12, 1)) * np.exp(steps * (random.random(shape) < 0.6)) * flips
    return False


def _solving_order(problem: Problem) -> list[tuple[Term, list[Poly]]] | None:
    """For each equation, an atom that no earlier one mentions, and its coefficients as a quadratic."""
    equations = [fact for fact in problem.facts if fact.is_equation]
    order: list[tuple[Term, list[Poly]]] = []
    while equations:
        own = [
            (equation, atom)
            for equation in equations
            for atom, power in equation.degrees.items()
            if power <= 2 and sum(atom in other.degrees for other in equations) == 1
        ]
        if not own:
            return None
        equation, atom = min(own, key=lambda item: item[1].op != "sqrt")
        equations.remove(equation)
        order.insert(0, (atom, [*coefficients(equation.poly, atom), Poly()][:3]))
    return order
