"""Matrices as the kernel sees them, entry by entry, and the steps that its normal form does not take by itself.

The normal form already distributes products over sums and pulls out numbers. What is left to prove is that products
associate, that the identity is one, that a trace is cyclic, and that an equation can be multiplied by a matrix.

A vector is a matrix with one column and a number a matrix with one entry. Their entries do not mention the index of an
axis of size 1, so a product over such an axis is a plain product, and one algebra serves all three.
"""

from __future__ import annotations

from collections.abc import Iterable
from functools import cache, lru_cache, partial
from typing import NamedTuple

from regretless import kernel as K
from regretless.kernel import UNIT, Poly, Theorem, normal, polynomial
from regretless.tactics.core.derived import Equation, core, instance
from regretless.tactics.core.method import Theory
from regretless.tactics.theories import sum_lemmas
from regretless.tactics.theories.lemmas import derive, j, n, u, v
from regretless.terms import INT, ONE, ZERO, Term, indicator, lam, node, substitute, var, within
from regretless.terms.expr import function
from regretless.terms.vocabulary import every, total, where

ROW, COLUMN, _INNER, _OTHER = (var(name, INT) for name in ("row′", "column′", "inner′", "other′"))
DELTA = normal(indicator(node("eq", ROW, COLUMN)))


class Matrix(NamedTuple):
    rows: Term
    columns: Term
    entry: Term  # in normal form, at ROW and COLUMN

    @staticmethod
    def identity(size: Term) -> Matrix:
        return Matrix(size, size, ONE if size is ONE else DELTA)

    @staticmethod
    def number(value: Term) -> Matrix:
        return Matrix(ONE, ONE, value)

    def at(self, row: Term, column: Term) -> Term:
        return substitute(self.entry, {ROW: row, COLUMN: column})

    @property
    def function(self) -> Term:
        return lam(ROW, lam(COLUMN, self.entry))

    @property
    def vector(self) -> Term:
        return lam(ROW, self.entry)

    @property
    def T(self) -> Matrix:
        return _transpose(self)

    @property
    def trace(self) -> Matrix:
        return Matrix.number(normal(node("sum", ZERO, self.rows, lam(_INNER, self.at(_INNER, _INNER)))))

    def __matmul__(self, other: Matrix) -> Matrix:
        return _product(self, other)


@lru_cache(maxsize=1 << 11)
def _transpose(matrix: Matrix) -> Matrix:
    return Matrix(matrix.columns, matrix.rows, normal(matrix.at(COLUMN, ROW)))


@lru_cache(maxsize=1 << 11)
def _product(left: Matrix, right: Matrix) -> Matrix:
    if left.columns is ONE:
        return Matrix(left.rows, right.columns, (polynomial(left.entry) * polynomial(right.entry)).term())
    body = lam(_INNER, node("mul", left.at(ROW, _INNER), right.at(_INNER, COLUMN)))
    return Matrix(left.rows, right.columns, normal(node("sum", ZERO, left.columns, body)))


def in_range(index: Term, size: Term) -> Term:
    return normal(within(index, ZERO, size))


class Zero(NamedTuple):
    """A theorem that an entry of the matrix is 0. It may assume that ROW and COLUMN are in range."""

    gap: Matrix
    theorem: Theorem

    @staticmethod
    def trivial(rows: Term, columns: Term) -> Zero:
        return Zero(Matrix(rows, columns, ZERO), K.TRUTH)

    @staticmethod
    def of(rows: Term, columns: Term, equation: Equation) -> Zero:
        return Zero(Matrix(rows, columns, normal(node("add", equation.old, _minus(equation.new)))), equation.theorem)

    @staticmethod
    def sum(rows: Term, columns: Term, parts: Iterable[tuple[Poly, Zero]]) -> Zero:
        """A combination, whose weights may mention the indices."""
        whole, theorem = Poly(), K.TRUTH
        for weight, (gap, fact) in parts:
            if gap.entry is ZERO or not weight.terms:
                continue
            is_first, whole = not whole.terms, whole + weight * polynomial(gap.entry)
            if is_first and weight.is_constant():
                theorem = fact
            else:
                theorem = Equation(gap.entry, ZERO, fact).carry(theorem, partial(_without, whole.term(), weight.term()))
        return Zero(Matrix(rows, columns, whole.term()), theorem)

    def at(self, row: Term, column: Term) -> Theorem:
        """The theorem for other indices, which it assumes to be in range."""
        guards = [in_range(ROW, self.gap.rows), in_range(COLUMN, self.gap.columns)]
        guards = [guard for guard in guards if guard in self.theorem.assumptions]
        theorem = self.theorem
        for guard in guards:
            theorem = K.discharge(guard, theorem)
        theorem = K.instantiate(theorem, {ROW: row, COLUMN: column})
        for _ in guards:
            theorem = K.modus_ponens(theorem, K.assume(theorem.conclusion.args[0]))
        return theorem

    @property
    def T(self) -> Zero:
        return Zero(self.gap.T, self.at(COLUMN, ROW))

    @property
    def trace(self) -> Zero:
        if self.gap.rows is ONE or self.gap.entry is ZERO:
            return Zero(self.gap.trace, self.theorem)
        return Zero(self.gap.trace, _summed(self.at(ROW, ROW), ROW, self.gap.rows, self.gap.at(ROW, ROW), ONE))

    def times(self, right: Matrix) -> Zero:
        if self.gap.columns is ONE or self.gap.entry is ZERO:
            return Zero.sum(self.gap.rows, right.columns, [(polynomial(right.entry), self)])
        weight = right.at(_INNER, COLUMN)
        return Zero(self.gap @ right, _summed(self.theorem, COLUMN, right.rows, self.gap.entry, weight))

    def after(self, left: Matrix) -> Zero:
        if self.gap.rows is ONE or self.gap.entry is ZERO:
            return Zero.sum(left.rows, self.gap.columns, [(polynomial(left.entry), self)])
        return Zero(left @ self.gap, _summed(self.theorem, ROW, left.columns, self.gap.entry, left.at(ROW, _INNER)))


def _minus(term: Term) -> Term:
    return node("mul", K.numeral(K.rational(-1)), term)


def _without(whole: Term, weight: Term, part: Term) -> Term:
    return node("eq", whole, node("mul", weight, part))


def _summed(each: Theorem, index: Term, size: Term, term: Term, weight: Term) -> Theorem:
    """From 0 == term at any index in range, that the sum of weight * term is 0."""
    rule = instance(_weighted_zeros(), n=size, u=lam(index, term), v=lam(_INNER, weight))
    premise = K.generalize(rule.conclusion.args[0], index, K.discharge(in_range(index, size), each))
    return K.modus_ponens(rule, premise)


@cache
def _weighted_zeros() -> Theorem:
    zeros, products = core(every(n, lambda i: u(i) == 0)), function(lambda i: v(i) * u(i), INT)
    guard = in_range(j.term, n.term)
    one = K.modus_ponens(K.specialize(K.assume(zeros), j.term), K.assume(guard))
    rule = instance(sum_lemmas.sum_sign("eq"), low=0, high=n, u=products)
    each = K.discharge(guard, Equation(u(j).term, ZERO, one).times(v(j).term).theorem)
    return K.discharge(zeros, K.modus_ponens(rule, K.generalize(rule.conclusion.args[0], j.term, each)))


@cache
def _one_term() -> Theorem:
    picked = total(n, lambda i: where(i == j, u(i), 0)) == u(j)
    guard = in_range(j.term, n.term)
    fact = instance(sum_lemmas.sum_delta(), low=0, high=n)
    return K.discharge(guard, derive(Theory(), picked, K.assume(guard), fact))


@cache
def _on_the_diagonal() -> Theorem:
    return derive(Theory(), where(j == n, u(j), 0) == where(j == n, u(n), 0))


def _difference(left: Matrix, right: Matrix, theorem: Theorem) -> Zero:
    return Zero.of(left.rows, left.columns, Equation(left.entry, right.entry, theorem))


def _swapped(first: Term, second: Term, term: Term) -> Theorem:
    body = lam(_INNER, lam(_OTHER, term))
    return instance(sum_lemmas.sum_swap(), w=body, low=0, high=first, low2=0, high2=second)


def associate(a: Matrix, b: Matrix, c: Matrix) -> Zero:
    """(AB)C - A(BC)"""
    left, right = (a @ b) @ c, a @ (b @ c)
    if left == right:
        return Zero.trivial(a.rows, c.columns)
    term = node("mul", a.at(ROW, _INNER), b.at(_INNER, _OTHER), c.at(_OTHER, COLUMN))
    return _difference(left, right, _swapped(a.columns, c.rows, term))


def rotate(a: Matrix, b: Matrix) -> Zero:
    """tr(AB) - tr(BA)"""
    term = node("mul", a.at(_INNER, _OTHER), b.at(_OTHER, _INNER))
    return _difference((a @ b).trace, (b @ a).trace, _swapped(a.rows, b.rows, term))


def unit_before(a: Matrix) -> Zero:
    """IA - A"""
    if a.rows is ONE:
        return Zero.trivial(a.rows, a.columns)
    rule = instance(_one_term(), n=a.rows, j=ROW, u=a.vector)
    return _difference(Matrix.identity(a.rows) @ a, a, K.modus_ponens(rule, K.assume(rule.conclusion.args[0])))


def diagonal_symmetry(letter: Matrix) -> Zero:
    """D' - D, where the entry of D is a factor that depends on the row, times that of the identity."""
    rule = instance(_on_the_diagonal(), j=ROW, n=COLUMN, u=lam(ROW, letter.at(ROW, ROW)))
    return _difference(letter.T, letter, rule)


def plus(*parts: Zero) -> Zero:
    return Zero.sum(parts[0].gap.rows, parts[0].gap.columns, [(UNIT, part) for part in parts])
