"""Multipliers, as polynomials in the parameters, with which facts add up to something that has no unknown left.

Each fact is linear in its unknowns: inner products and function values. At one numerical value of the parameters a
solver says which facts to use. Their multipliers then solve a small linear system, which is done exactly and for all
values. A linear program over likely squares goes first. If it fails, a semidefinite one may use any squares, and
these are found by completing them one at a time.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Collection, Iterator, Sequence
from functools import reduce
from itertools import combinations, islice
from typing import Any

import numpy as np

from regretless.kernel import UNIT, Poly
from regretless.tactics.vectors.facts import Fact
from regretless.tactics.vectors.space import INDEX, Space, by_powers, coefficient, summand
from regretless.terms import Term

Certificate = list[tuple[Poly, Fact]]
Evaluate = Callable[[Poly], float]
SLACK = 1e-7  # on the diagonal: a tight certificate leaves the solver no interior to work in
CHOICES = 300  # of further equations, where the multipliers are not determined


def linear_form(poly: Poly, unknowns: Collection[Term]) -> dict[Term | None, Poly]:
    """The coefficient of each unknown, and under None the rest."""
    terms: dict[Term | None, list[Any]] = {}
    for monomial, value in poly.terms.items():
        unknown = next((atom for atom in monomial if atom in unknowns), None)
        terms.setdefault(unknown, []).append((tuple(atom for atom in monomial if atom is not unknown), value))
    return {unknown: Poly(each) for unknown, each in terms.items()}


class Program:
    """The facts as the columns of a matrix. Its first row has their constant terms."""

    def __init__(
        self, space: Space, facts: Sequence[Fact], squares: Sequence[Fact], unknowns: Collection[Term]
    ) -> None:
        self.space, self.facts, self.count, self.unknowns = space, [*facts, *squares], len(facts), unknowns
        self.rows: dict[Term | None, int] = {None: 0}
        self._monomials: dict[tuple[Term, ...], int] = {}
        entries = []
        for column, fact in enumerate(self.facts):
            for monomial, value in fact.poly.terms.items():
                unknown = next((atom for atom in monomial if atom in unknowns), None)
                rest = self._monomials.setdefault(tuple(a for a in monomial if a is not unknown), len(self._monomials))
                entries.append((self.rows.setdefault(unknown, len(self.rows)), column, rest, float(value)))
        self._entries = np.array(entries).T

    def matrix(self, evaluate: Evaluate) -> np.ndarray | None:
        atoms = {atom: evaluate(Poly.product(atom)) for atom in {a for monomial in self._monomials for a in monomial}}
        values = np.array([math.prod(atoms[atom] for atom in monomial) for monomial in self._monomials], float)
        (rows, columns, monomials), shape = self._entries[:3].astype(int), (len(self.rows), len(self.facts))
        matrix, sizes, terms = np.zeros(shape), np.zeros(shape), self._entries[3] * values[monomials]
        np.add.at(matrix, (rows, columns), terms)
        np.add.at(sizes, (rows, columns), abs(terms))
        matrix[abs(matrix) <= 1e-11 * sizes] = 0
        return matrix / np.maximum(abs(matrix).max(axis=0), 1e-300) if np.isfinite(matrix).all() else None

    def _relations(self, *names: str) -> np.ndarray:
        return np.array([fact.relation in names for fact in self.facts])

    def _costs(self) -> np.ndarray:
        """Unequal, so that one sparse solution is the cheapest."""
        return 1 + np.sin(np.arange(len(self.facts))) ** 2 / 5

    def linear_support(self, matrix: np.ndarray, bound: int | None = None) -> list[Fact] | None:
        """Facts and squares that contradict each other. With `bound`, those that bound that fact's unknowns best."""
        import highspy

        strict, free = self._relations("lt"), self._relations("eq")
        columns = np.vstack([matrix, strict * 1.0 - matrix[0]])
        lower, upper = np.where(free, -np.inf, 0.0), np.full(len(self.facts), np.inf)
        least, most = np.zeros(len(columns)), np.zeros(len(columns))
        least[0], least[-1], most[-1] = -np.inf, 1, 1
        costs = np.where(free, 0, self._costs())
        if bound is not None:
            lower[bound], upper[bound], most[0], least[-1], most[-1] = 1, 1, np.inf, -np.inf, np.inf
            costs = matrix[0] + costs * 1e-6
        solver = highspy.Highs()
        solver.setOptionValue("output_flag", False)
        solver.setOptionValue("presolve", "off")
        solver.setOptionValue("simplex_iteration_limit", 3000)
        places, rows = np.nonzero(columns.T)
        solver.addRows(len(columns), least, most, 0, np.zeros(len(columns), np.int32), [], [])
        starts = np.searchsorted(places, np.arange(len(costs))).astype(np.int32)
        solver.addCols(
            len(costs), costs, lower, upper, len(rows), starts, rows.astype(np.int32), columns.T[places, rows]
        )
        solver.run()
        if solver.getModelStatus() != highspy.HighsModelStatus.kOptimal:
            return None
        weights = abs(np.array(solver.getSolution().col_value))
        return [fact for fact, weight in zip(self.facts, weights, strict=True) if weight > 1e-9 * weights.max()]

    def conic_support(self, matrix: np.ndarray) -> list[Fact] | None:
        """Facts that contradict each other, given that a Gram matrix is positive semidefinite."""
        import clarabel
        from scipy import sparse

        matrix, count = matrix[:, : self.count], self.count
        strict, free = self._relations("lt")[:count], self._relations("eq")[:count]
        grams = {atom: row for atom, row in self.rows.items() if atom is not None and self.space.has(atom)}
        grams = {atom: row for atom, row in grams.items() if matrix[row].any()}
        pairs = {frozenset(next(iter(summand(atom).terms))): row for atom, row in grams.items()}
        basis = sorted({entry for pair in pairs for entry in pair}, key=lambda entry: entry.key)
        triangle = [
            matrix[pairs[frozenset((a, b))]] / (1 if a is b else math.sqrt(2))
            if frozenset((a, b)) in pairs
            else 0 * matrix[0]
            for k, b in enumerate(basis)
            for a in basis[: k + 1]
        ]
        zero = [matrix[row] for row in range(1, len(matrix)) if row not in grams.values()] + [strict - matrix[0]]
        signs = [matrix[0], *-np.eye(count)[~free]]
        target = np.eye(1, len(zero) + len(signs) + len(triangle), len(zero) - 1)[0]
        target[len(zero) + len(signs) :] = [SLACK * (a is b) for k, b in enumerate(basis) for a in basis[: k + 1]]
        cones = [
            clarabel.ZeroConeT(len(zero)),
            clarabel.NonnegativeConeT(len(signs)),
            clarabel.PSDTriangleConeT(len(basis)),
        ]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 50, 1
        ridge = sparse.diags(1e-3 * free).tocsc()
        system = sparse.csc_matrix(np.array([*zero, *signs, *triangle]))
        try:
            found = clarabel.DefaultSolver(
                ridge, self._costs()[:count] * ~free, system, target, cones, settings
            ).solve()
        except BaseException as error:  # some numerical failures are Rust panics, whose class cannot be imported
            if type(error).__name__ != "PanicException":
                raise
            return None
        if not basis or "Solved" not in str(found.status):
            return None
        weights = abs(np.array(found.x))
        return [fact for fact, weight in zip(self.facts, weights, strict=False) if weight > 1e-3 * weights.max()]


def _null_space(rows: Sequence[Sequence[Poly]], width: int) -> list[list[Poly]]:
    """A basis of polynomial vectors, by elimination without fractions."""
    atoms = list(dict.fromkeys(atom for row in rows for poly in row for atom in poly.atoms())) or [INDEX]
    zero, one = Poly().to_flint(atoms), UNIT.to_flint(atoms)
    basis = [[one if j == k else zero for j in range(width)] for k in range(width)]
    for row in sorted(rows, key=lambda row: sum(len(poly.terms) for poly in row)):
        entries = [(k, poly.to_flint(atoms)) for k, poly in enumerate(row) if poly.terms]
        values = [sum((entry * vector[k] for k, entry in entries), zero) for vector in basis]
        if used := [k for k, value in enumerate(values) if value]:
            k = min(used, key=lambda k: len(values[k]))
            pivot, lead = basis[k], values[k]
            basis = [
                _primitive([lead * a - value * b for a, b in zip(vector, pivot, strict=True)]) if value else vector
                for vector, value in zip(basis, values, strict=True)
                if vector is not pivot
            ]
    return [[Poly.from_flint(entry, atoms) for entry in vector] for vector in basis]


def _primitive(vector: list[Any]) -> list[Any]:
    common = reduce(lambda a, b: a.gcd(b), filter(None, vector))
    reduced = [entry / common for entry in vector]
    size = abs(next(filter(None, reduced)).leading_coefficient())
    return [entry / size for entry in reduced]


def primitive(polys: Sequence[Poly], evaluate: Evaluate) -> list[Poly]:
    """Divided by their common factor, which is taken to have the sign that it has at the point."""
    atoms = list(dict.fromkeys(atom for poly in polys for atom in poly.atoms())) or [INDEX]
    values = [poly.to_flint(atoms) for poly in polys]
    common = reduce(lambda a, b: a.gcd(b), filter(None, values))
    sign = -1 if evaluate(Poly.from_flint(common, atoms)) < 0 else 1
    return [Poly.from_flint(value / common, atoms).scale(sign) for value in values]


def _oriented(multipliers: Sequence[Poly], facts: Sequence[Fact], evaluate: Evaluate) -> Certificate:
    certificate = [(multiplier, fact) for multiplier, fact in zip(multipliers, facts, strict=True) if multiplier.terms]
    signs = [evaluate(multiplier) for multiplier, fact in certificate if fact.relation != "eq"]
    return certificate if sum(signs) >= 0 else [(-multiplier, fact) for multiplier, fact in certificate]


def _rows(facts: Sequence[Fact], unknowns: Collection[Term]) -> dict[Term | None, list[Poly]]:
    forms = [linear_form(fact.poly, unknowns) for fact in facts]
    keys = dict.fromkeys([None, *(unknown for form in forms for unknown in form)])
    return {unknown: [form.get(unknown, Poly()) for form in forms] for unknown in keys}


def exactly(facts: Sequence[Fact], unknowns: Collection[Term], evaluate: Evaluate) -> Iterator[Certificate]:
    """The multipliers with which every unknown cancels."""
    constants, *rows = _rows(facts, unknowns).values()
    basis = _null_space(rows, len(facts))
    for vector in [*(_null_space([*rows, constants], len(facts)) if len(basis) > 1 else ()), *basis]:
        yield _oriented(vector, facts, evaluate)


def with_squares(
    space: Space, facts: Sequence[Fact], unknowns: Collection[Term], points: Sequence[Evaluate]
) -> Iterator[Certificate]:
    """Multipliers that cancel the other unknowns and leave minus a sum of squares.

    Where that does not determine them, some inner products are made to cancel too, as they would be by hand.
    """
    rows = _rows(facts, unknowns)
    grams = [atom for atom in rows if atom is not None and space.has(atom)]
    needed = [row for atom, row in rows.items() if atom is not None and atom not in grams]
    freedom = len(_null_space(needed, len(facts))) - 1
    units = [[UNIT if j == k else Poly() for j in range(len(facts))] for k in range(len(facts))]
    options = [*[rows[atom] for atom in (*grams, None)], *units]
    tables = [(_numbers(needed, at, len(facts)), _numbers(options, at, len(facts))) for at in points]
    pairs = [next(iter(summand(atom).terms)) for atom in grams]
    scores: dict[tuple[float, ...], tuple[int, tuple[int, ...]]] = {}
    for chosen in islice(combinations(_distinct_rows(*tables[0]), max(freedom, 0)), CHOICES):
        found = [_weights(fixed, table, chosen, pairs, facts) for fixed, table in tables[:1]]
        if found[0] is not None and (key := tuple(found[0].round(6))) not in scores:
            scores[key] = sum(_weights(*each, chosen, pairs, facts) is None for each in tables), chosen
    for _, chosen in sorted(scores.values())[:2]:
        for vector in _null_space([*needed, *[options[k] for k in chosen]], len(facts))[:1]:
            if certificate := _completed(space, _oriented(vector, facts, points[0]), points):
                yield certificate


def _numbers(rows: Sequence[Sequence[Poly]], evaluate: Evaluate, width: int) -> np.ndarray:
    return np.nan_to_num([[evaluate(poly) if poly.terms else 0.0 for poly in row] for row in rows]).reshape(-1, width)


def _kernel(matrix: np.ndarray) -> np.ndarray:
    scaled = matrix / np.maximum(abs(matrix).max(axis=1, keepdims=True, initial=0), 1e-300)
    _, values, vectors = np.linalg.svd(np.vstack([scaled, np.zeros(matrix.shape[1])]))
    return vectors[(values > 1e-10).sum() :]


def _distinct_rows(fixed: np.ndarray, options: np.ndarray) -> list[int]:
    """One of each set of options that say the same, given the fixed equations."""
    found: dict[tuple[float, ...], int] = {}
    for k, (row, whole) in enumerate(zip(options @ _kernel(fixed).T, options, strict=True)):
        if abs(row).max(initial=0) > 1e-9 * abs(whole).max():
            found.setdefault(tuple((row / row[abs(row).round(9).argmax()]).round(6) + 0.0), k)
    return list(found.values())


def _weights(
    fixed: np.ndarray, options: np.ndarray, chosen: Sequence[int], pairs: Sequence[Any], facts: Sequence[Fact]
) -> np.ndarray | None:
    """The multipliers that the chosen equations leave, if they make a contradiction."""
    if len(kernel := _kernel(np.vstack([fixed, options[list(chosen)]]))) != 1:
        return None
    signed, strict = (np.array([fact.relation in names for fact in facts]) for names in (("le", "lt"), ("lt",)))
    weights = kernel[0] * (1 if kernel[0][signed].sum() >= 0 else -1)
    values, noise = options @ weights, 1e-9 * (abs(options) @ abs(weights))
    place = {entry: k for k, entry in enumerate(dict.fromkeys(entry for pair in pairs for entry in pair))}
    gram, constant = np.zeros((len(place), len(place))), values[len(pairs)]
    for (a, b), value in zip(pairs, values, strict=False):
        gram[place[a], place[b]] += value
    is_square = np.linalg.eigvalsh(gram + gram.T).max(initial=0) <= noise[: len(pairs)].sum()
    is_absurd = constant < -noise[len(pairs)] or (constant <= noise[len(pairs)] and weights[strict].sum() > 1e-9)
    return weights if is_square and is_absurd and weights[signed].min(initial=0) > -1e-9 else None


def _completed(space: Space, certificate: Certificate, points: Sequence[Evaluate]) -> Certificate | None:
    """With the squares that cancel its inner products."""
    while (form := -space.lifted(Poly.sum(multiplier * fact.poly for multiplier, fact in certificate))).terms:
        pivots = {a: by_powers(form, a).get(2, Poly()) for a in form.atoms() if INDEX in a.free}
        pivots = {entry: pivot for entry, pivot in pivots.items() if pivot.terms and points[0](pivot) > 0}
        if not pivots:
            return None
        entry = min(pivots, key=lambda a: (sum(at(pivots[a]) <= 0 for at in points), len(pivots[a].terms), a.key))
        row = pivots[entry] * Poly.product(entry) * Poly.number(2) + coefficient(form, entry)
        entries = [atom for atom in row.atoms() if INDEX in atom.free]
        weights = primitive([coefficient(row, atom) for atom in entries], points[0])
        root = Poly.sum(weight * Poly.product(atom) for weight, atom in zip(weights, entries, strict=True))
        scale, weight = primitive([weights[entries.index(entry)] ** 2, pivots[entry]], points[0])
        certificate = [*[(scale * multiplier, fact) for multiplier, fact in certificate], (weight, space.square(root))]
    multipliers = primitive([multiplier for multiplier, _ in certificate], points[0])
    return [(multiplier, fact) for multiplier, (_, fact) in zip(multipliers, certificate, strict=True)]
