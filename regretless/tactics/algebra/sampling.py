"""Look for a solution in floating point, so as to give up early on facts that are consistent."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np

from regretless.kernel import Poly
from regretless.tactics.algebra.polynomials import coefficients
from regretless.tactics.algebra.problem import Problem
from regretless.terms import Term

POINTS = 96
MARGIN = 1e-9  # relative to the sizes of a fact's terms


def seems_satisfiable(problem: Problem, rounds: int) -> bool:
    """Random points, bred from those that come closest. Each equation is solved for one of its atoms."""
    atoms = list(problem.occurrences())
    solved = _solving_order(problem)
    if solved is None:
        return False
    slack = _evaluator([fact.poly for fact in problem.facts if not fact.is_equation], atoms)
    roots = [(atoms.index(atom), _evaluator(parts, atoms, False)) for atom, parts in solved]
    known = np.array([sign.sign if (sign := problem.signs.of_atom(atom)) else 0 for atom in atoms])
    random, shape = np.random.default_rng(0), (POINTS, len(atoms))
    points = np.where(known, known, random.choice((-1, 1), shape))
    points = points * np.exp(random.normal(size=shape) * random.choice((0.5, 1.5, 5), (POINTS, 1)))
    with np.errstate(all="ignore"):
        for _ in range(rounds):
            for place, evaluate in roots:
                c, b, a = evaluate(points).T
                root = (-b + np.sign(a * points[:, place]) * np.sqrt(b * b - 4 * a * c)) / (2 * a)
                points[:, place] = np.where(a, root, -c / b)
            margins = np.nan_to_num(slack(points), nan=-1)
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


def _evaluator(polys: list[Poly], atoms: list[Term], relative: bool = True) -> Callable[[np.ndarray], np.ndarray]:
    """The polynomials at many points: each relative to the size of its terms, or all times one number."""
    place = {monomial: k for k, monomial in enumerate(dict.fromkeys(m for poly in polys for m in poly.terms))}
    powers = np.array([[monomial.count(atom) for monomial in place] for atom in atoms], float)
    weights = np.zeros((len(place), len(polys)))
    for k, poly in enumerate(polys):
        largest = max(abs(value) for part in ([poly] if relative else polys) for value in part.terms.values())
        for monomial, value in poly.terms.items():
            weights[place[monomial], k] = float(value / largest)

    def evaluate(points: np.ndarray) -> np.ndarray:
        sizes = np.exp(np.log(abs(points)) @ powers)
        values = (sizes * (1 - 2 * (((points < 0) @ powers).astype(int) & 1))) @ weights
        return values / (sizes @ abs(weights)) if relative else values

    return evaluate
