"""Sums of squares times products of facts, found by semidefinite programming and then made exact.

The solver's answer lies inside a face of the cone. While that face is a proper one, as it is for an inequality
that is tight, rational vectors that span it are guessed, and the program is solved again over them.
"""

from __future__ import annotations

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, combinations_with_replacement

import clarabel
import numpy as np
from flint import fmpq, fmpq_mat
from scipy import sparse

from regretless.kernel import UNIT, Monomial, Poly, by_key, rational
from regretless.tactics.algebra.facts import ONE, Fact, Part, multiple
from regretless.tactics.algebra.polynomials import degree, quotient, times
from regretless.tactics.algebra.problem import Problem
from regretless.tactics.budget import Meter

MOST_MONOMIALS = 1000


@dataclass
class _Block:
    """A sum of squares of combinations of the basis, times the product of the facts."""

    facts: tuple[Fact, ...]
    product: Poly
    basis: list[Poly]

    @property
    def counts(self) -> bool:
        """Whether a certificate that uses it is worth having: it is then a contradiction, unless a factor is 0."""
        return any(fact.strict and fact.focal for fact in self.facts) or self.facts == (ONE,)

    def pairs(self) -> list[tuple[int, int]]:
        return [(i, j) for j in range(len(self.basis)) for i in range(j + 1)]


def sum_of_squares(problem: Problem, top: int) -> tuple[Part, list[Part]] | None:
    """Parts of degree at most `top` that add up to 0. The one set apart has a strict goal or 1 as a factor."""
    atoms = sorted(problem.occurrences(), key=by_key)
    if math.comb(len(atoms) + top // 2, len(atoms)) > MOST_MONOMIALS // 4:
        return None

    def monomials(limit: int) -> list[Monomial]:
        problem.budget.spend(math.comb(len(atoms) + max(limit, 0), len(atoms)))
        return [monomial for size in range(limit + 1) for monomial in combinations_with_replacement(atoms, size)]

    equations = [fact for fact in problem.facts if fact.is_equation]
    leading = [max(fact.poly.terms, key=lambda m: (len(m), [atom.key for atom in m[::-1]])) for fact in equations]
    multiples = [multiple(Poly.product(*m), fact) for fact in equations for m in monomials(top - degree(fact.poly))]
    spans = {}
    for facts in _products([fact for fact in problem.facts if not fact.is_equation], top):
        product = Part(1, facts).expand()
        problem.budget.spend(5 * len(product.terms))
        basis = [m for m in monomials((top - degree(product)) // 2) if all(quotient(m, x) is None for x in leading)]
        spans[facts] = product, basis
    spans[ONE,] = UNIT, [()]
    _prune(spans, {monomial for part in multiples for monomial in part.expand().terms}, problem.budget)
    blocks = [_Block(facts, product, [Poly.product(*m) for m in basis]) for facts, (product, basis) in spans.items()]
    for _ in range(5):
        blocks = [block for block in blocks if block.basis]
        if not any(block.counts for block in blocks):
            return None
        program = _Program(blocks, multiples, problem.budget)
        solution = program.solve()
        if solution is None:
            return None
        grams = program.grams(solution)
        floor = _noise_floor(grams)
        faces = [_face(block, gram, floor) for block, gram in zip(blocks, grams, strict=True)]
        if all(face is block for face, block in zip(faces, blocks, strict=True)):
            return program.exact(solution)
        blocks = faces
    return None


def _products(facts: list[Fact], top: int) -> Iterator[tuple[Fact, ...]]:
    for size in range(5 if len(facts) < 6 else 4 if len(facts) < 8 else 3):
        yield from (group for group in combinations(facts, size) if sum(degree(fact.poly) for fact in group) <= top)


def _prune(spans: dict[tuple[Fact, ...], tuple[Poly, list[Monomial]]], free: set[Monomial], budget: Meter) -> None:
    """Drop each basis monomial whose square leaves a term that nothing can cancel."""
    changed = True
    while changed:
        offered: set[tuple[Monomial, bool]] = set()
        either = set(free)
        for product, basis in spans.values():
            crossed = {times(left, right) for left, right in combinations(basis, 2)}
            budget.spend(len(basis) ** 2 // 2 + len(product.terms) * (len(crossed) + len(basis)))
            either.update(times(m, term) for m in crossed for term in product.terms)
            offered.update((times(times(m, m), t), c > 0) for m in basis for t, c in product.terms.items())
        changed = False
        for product, basis in spans.values():
            size = len(basis)
            basis[:] = [
                m
                for m in basis
                if all(
                    (x := times(times(m, m), t)) in either or (x, c < 0) in offered for t, c in product.terms.items()
                )
            ]
            changed |= len(basis) < size


class _Program:
    """The unknowns are the upper triangles of the Gram matrices, and then the weights of the equations' multiples."""

    def __init__(self, blocks: list[_Block], multiples: list[Part], budget: Meter) -> None:
        self.blocks, self.multiples, self.budget = blocks, multiples, budget
        sizes = [len(block.pairs()) for block in blocks]
        budget.spend(
            1000
            + sum(size * (30 + size // 2 + 2 * len(b.product.terms)) for size, b in zip(sizes, blocks, strict=True))
        )
        self.columns = [
            (block.basis[i] * block.basis[j]).scale(1 if i == j else 2) * block.product
            for block in blocks
            for i, j in block.pairs()
        ] + [part.expand() for part in multiples]
        self.place = {m: k for k, m in enumerate(dict.fromkeys(m for column in self.columns for m in column.terms))}
        budget.spend(len(self.place) ** 3 // 500)
        self.entries = [(self.place[m], k, c) for k, column in enumerate(self.columns) for m, c in column.terms.items()]
        # Each block is scaled to have coefficients of about 1, so that eigenvalues can be compared.
        self.sizes = [max(map(abs, block.product.terms.values())) for block in blocks]
        self.scales = [size for size, block in zip(self.sizes, blocks, strict=True) for _ in block.pairs()]
        self.scales += [max(map(abs, part.facts[0].poly.terms.values())) for part in multiples]

    def solve(self) -> np.ndarray | None:
        pairs = [(block, i, j) for block in self.blocks for i, j in block.pairs()]
        width, height = len(self.columns), len(self.place)
        entries = [(row, k, float(value / self.scales[k])) for row, k, value in self.entries]
        entries += [(height, k, 1.0) for k, (block, i, j) in enumerate(pairs) if i == j and block.counts]
        entries += [(height + 1 + k, k, -1.0 if i == j else -math.sqrt(2)) for k, (_, i, j) in enumerate(pairs)]
        rows, columns, values = zip(*entries, strict=True)
        matrix = sparse.csc_matrix((values, (rows, columns)), shape=(height + 1 + len(pairs), width))
        target = np.eye(1, matrix.shape[0], height)[0]
        cones = [clarabel.ZeroConeT(height + 1), *(clarabel.PSDTriangleConeT(len(b.basis)) for b in self.blocks)]
        settings = clarabel.DefaultSettings()
        settings.verbose, settings.max_iter, settings.max_threads = False, 40, 1
        settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
        nothing = sparse.csc_matrix((width, width))
        try:
            found = clarabel.DefaultSolver(nothing, np.zeros(width), matrix, target, cones, settings).solve()
        except BaseException as error:  # some numerical failures are Rust panics, whose class cannot be imported
            if type(error).__name__ != "PanicException":
                raise
            return None
        solution = np.array(found.x)
        residual = abs(matrix @ solution - target)[: height + 1].max()
        return (
            solution
            if residual < 1e-6 and min(np.linalg.eigvalsh(g)[0] for g in self.grams(solution)) > -1e-6
            else None
        )

    def grams(self, solution: Sequence[object] | np.ndarray) -> list[np.ndarray]:
        values, grams = iter(solution), []
        for block in self.blocks:
            grams.append(np.zeros((len(block.basis),) * 2, getattr(solution, "dtype", object)))
            for i, j in block.pairs():
                grams[-1][i, j] = grams[-1][j, i] = next(values)
        return grams

    def exact(self, solution: np.ndarray) -> tuple[Part, list[Part]] | None:
        """Round the solution, project it onto the equations, and write each Gram matrix as a sum of squares."""
        margin = min(np.linalg.eigvalsh(gram)[0] for gram in self.grams(solution))
        grid = 2 ** (10 - math.floor(math.log2(min(margin, 1))))
        point = fmpq_mat([[fmpq(round(value * grid), grid)] for value in solution])
        matrix = fmpq_mat(len(self.place), len(self.columns))
        for row, k, value in self.entries:
            matrix[row, k] = value / self.scales[k]
        echelon, rank = matrix.transpose().rref()
        independent = [next(k for k, entry in enumerate(row) if entry) for row in echelon.tolist()[:rank]]
        rows = matrix.tolist()
        matrix = fmpq_mat([rows[k] for k in independent])
        point -= matrix.transpose() * (matrix * matrix.transpose()).solve(matrix * point)
        values = [value / scale for value, scale in zip(point.entries(), self.scales, strict=True)]
        grams = self.grams(values)
        _, chosen, k = min(
            ((sum(not f.strict for f in block.facts) + len(root.terms) * degree(root), n, k))
            for n, block in enumerate(self.blocks)
            if block.counts
            for k, root in enumerate(block.basis)
        )
        weight = fmpq(1, grid) / self.sizes[chosen]
        grams[chosen][k, k] -= weight
        weights = values[len(values) - len(self.multiples) :]
        parts = [part._replace(weight=w) for part, w in zip(self.multiples, weights, strict=True) if w]
        for block, gram in zip(self.blocks, grams, strict=True):
            for i in range(len(gram)):
                if gram[i, i] <= 0:
                    return None
                row = gram[i] / gram[i, i]
                root = Poly.sum(poly.scale(value) for poly, value in zip(block.basis, row, strict=True))
                parts.append(Part(gram[i, i], block.facts, root))
                gram -= np.outer(gram[i], row)
        return Part(weight, self.blocks[chosen].facts, self.blocks[chosen].basis[k]), parts


def _noise_floor(grams: list[np.ndarray]) -> float:
    """What separates the eigenvalues that should be 0 from the others: the widest gap among the small ones."""
    values = np.sort(np.concatenate([np.linalg.eigvalsh(gram) for gram in grams]))
    if values[0] > 1e-6 * values[-1]:
        return 0
    levels = np.log(np.maximum(values, 1e-10 * values[-1]))
    gaps = np.where(values[:-1] < 1e-4 * values[-1], np.diff(levels), 0)
    return math.exp(levels[gaps.argmax() :][:2].mean())


def _face(block: _Block, gram: np.ndarray, floor: float) -> _Block:
    """The block over a rational basis of the Gram matrix's range."""
    values, vectors = np.linalg.eigh(gram)
    if values[0] > floor:
        return block
    span = vectors[:, values > floor].T
    for k in range(len(span)):  # Gauss-Jordan, with the largest pivot
        column = abs(span[k]).argmax()
        row = span[k] / span[k, column]
        span -= np.outer(span[:, column], row)
        span[k] = row
    basis = [Poly.sum(poly.scale(_rounded(x)) for poly, x in zip(block.basis, row, strict=True)) for row in span]
    return _Block(block.facts, block.product, basis)


def _rounded(value: float) -> fmpq:
    for limit in (1, 4, 12, 40, 200, 1000):
        guess = Fraction(value).limit_denominator(limit)
        if abs(guess - value) < 2e-3 / guess.denominator:
            break
    return rational(guess)
