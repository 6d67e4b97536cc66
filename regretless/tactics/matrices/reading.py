"""Reading matrices back out of the kernel's normal form.

There a product is a sum over an inner index, with one factor that has the row and one that has the column. Working from
this, and not from what the author wrote, makes `A @ x`, `sum(A[i, k]*x[k] for k in range(n))` and the instance of a
lemma all alike. It also reads the sum of `outer(x[t], x[t])` as XᵀX. What fits no pattern becomes a letter.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from functools import lru_cache

from regretless import kernel as K
from regretless.kernel import Monomial, Poly, normal, polynomial
from regretless.tactics.core.context import Context
from regretless.tactics.core.derived import Equation, core, instance
from regretless.tactics.core.matching import quotient
from regretless.tactics.core.rewriting import parts
from regretless.tactics.matrices.entries import COLUMN, DELTA, ROW, Matrix, Zero, unit_before
from regretless.tactics.matrices.words import Expansion
from regretless.tactics.theories.lemmas import axiom
from regretless.tactics.theories.sum_lemmas import sum_shift
from regretless.terms import INT, ONE, ZERO, Term, apply, node, spine, substitute, var
from regretless.terms.expr import Expr
from regretless.terms.statement import dimensions_of

ARRAYS = ("inverse", "sqrtm", "eigenvector")  # the operators whose values are matrices
OPERATORS = (*ARRAYS, "eigenvalue", "det")
_FIRST, _SECOND = var("first′", INT), var("second′", INT)


def operand(atom: Term) -> Matrix:
    """The matrix in det(A), or in an entry of inv(A)."""
    return Matrix(atom.args[0], atom.args[0], normal(apply(atom.args[1], ROW, COLUMN)))


def shortest_ranges(terms: Iterable[Term]) -> dict[Term, int]:
    """For sums of t - 1, t and t + 1 terms this has -1 at t: the others are read as that sum and some more terms."""
    found: dict[Term, int] = {}
    for term in terms:
        for base, offset in _lengths(term):
            found[base] = min(found.get(base, offset), offset)
    return found


@lru_cache(maxsize=1 << 10)
def _lengths(term: Term) -> frozenset[tuple[Term, int]]:
    sums = (part for part in parts(term) if part.op == "sum" and not part.args[0].depth and not part.args[1].depth)
    return frozenset(_split(polynomial(part.args[1]) - polynomial(part.args[0])) for part in sums)


def _split(length: Poly) -> tuple[Term, int]:
    return (length - Poly.number(length.constant)).term(), int(length.constant.p)


@lru_cache(maxsize=1 << 10)
def varies(atom: Term) -> bool:
    """It is a sum in which the matrix under an operator changes from term to term."""
    return any(part.op in OPERATORS and (part.args[0].depth or part.args[1].depth) for part in parts(atom))


def _part(rows: Term, columns: Term, factors: Iterable[Term], renaming: Mapping[Term, Term]) -> Matrix:
    return Matrix(rows, columns, normal(substitute(Poly.product(*factors).term(), renaming)))


def _factors(atom: Term, index: Term) -> Monomial:
    """Of the term of a sum, which in normal form is a monomial."""
    return next(iter(polynomial(normal(apply(atom.args[2], index))).terms))


class Reader:
    def __init__(self, context: Context, shortest: Mapping[Term, int]) -> None:
        self.context, self.shortest = context, shortest
        statement = context.session.statement
        self.dimensions = set(map(core, dimensions_of(statement.variables))) if statement else set()
        self._read: dict[Matrix, Expansion] = {}

    def read(self, matrix: Matrix) -> Expansion:
        if matrix not in self._read:
            terms = []
            for monomial, coefficient in polynomial(matrix.entry).terms.items():
                indexed = [atom for atom in monomial if ROW in atom.free or COLUMN in atom.free]
                weight = Poly.product(*[atom for atom in monomial if atom not in indexed]).scale(coefficient)
                terms.append((weight, self._monomial(matrix.rows, matrix.columns, indexed)))
            self._read[matrix] = Expansion.sum(matrix.rows, matrix.columns, terms)
        return self._read[matrix]

    def _monomial(self, rows: Term, columns: Term, factors: list[Term]) -> Expansion:
        whole = Matrix(rows, columns, Poly.product(*factors).term())
        by_row = [atom for atom in factors if COLUMN not in atom.free]
        by_column = [atom for atom in factors if ROW not in atom.free]
        by_both = [atom for atom in factors if atom not in by_row and atom not in by_column]
        if whole == Matrix.identity(rows) and rows is columns:
            return Expansion.of((), rows)
        if rows is ONE or (by_both and by_column):
            return self.read(whole.T).T if rows is ONE or not by_row else Expansion.of((whole,))
        if columns is not ONE and not by_both:
            return self.read(_part(rows, ONE, by_row, {})) @ self.read(_part(ONE, columns, by_column, {}))
        if len(factors) == 1:
            return (factors[0].op == "sum" and self._product(whole)) or Expansion.of((whole,))
        sums, entries = ([atom for atom in by_row if atom.op == op] for op in ("sum", "app"))
        main = by_both or sums[:1] or entries
        return self._scaled(whole, main[0]) if len(main) == 1 and main[0] is not DELTA else Expansion.of((whole,))

    def _scaled(self, whole: Matrix, main: Term) -> Expansion:
        """The other factors of the entry depend on the row alone, and so make a diagonal matrix."""
        scale, rest = quotient(polynomial(whole.entry), Poly.product(main))[0], whole._replace(entry=main)
        diagonal = Matrix(whole.rows, whole.rows, (scale * polynomial(DELTA)).term())
        product = Expansion.of((diagonal,)) @ self.read(rest)
        return product.after(lambda: Zero.sum(whole.rows, whole.columns, [(-scale, unit_before(rest))]))

    def _product(self, matrix: Matrix) -> Expansion | None:
        """Its entry is one sum."""
        rows, columns, atom = matrix
        if step := self.tidied(atom):
            return self.read(matrix._replace(entry=step.new)).after(lambda: Zero.of(rows, columns, step))
        size, factors = atom.args[1], _factors(atom, _FIRST)
        left = [factor for factor in factors if ROW in factor.free]
        if atom.args[0] is not ZERO or _is_indexed(size) or varies(atom) or any(COLUMN in f.free for f in left):
            return None
        right = [factor for factor in factors if factor not in left]
        return self.read(_part(rows, size, left, {_FIRST: COLUMN})) @ self.read(
            _part(size, columns, right, {_FIRST: ROW})
        )

    def square(self, atom: Term) -> Expansion | None:
        """A square matrix whose trace is this sum, which starts from 0. That of an inner product has size 1."""
        size, factors = atom.args[1], _factors(atom, _FIRST)
        if varies(atom):
            return None
        if len(factors) == 1 and (square := self._diagonal(size, factors[0])):
            return square
        *others, last = sorted(factors, key=lambda factor: (factors.count(factor), factor.op == "sum"))
        row, column = _part(ONE, size, [last], {_FIRST: COLUMN}), _part(size, ONE, others, {_FIRST: ROW})
        alike = [factor for factor in column.entry.args if factor.op == "app" and spine(factor)[0] in last.free]
        is_weighted = column.entry.op == "mul" and len(alike) == 1  # as in the sum of x[i] * d[i] * x[i]
        return self.read(row) @ (self._scaled(column, alike[0]) if is_weighted else self.read(column))

    def _diagonal(self, size: Term, entry: Term) -> Expansion | None:
        """A matrix with this entry at (FIRST, FIRST)."""
        if entry.op == "sum":
            factors, inner = _factors(entry, _SECOND), entry.args[1]
            shared = [factor for factor in factors if _FIRST in factor.free]
            if len(shared) != 2 or entry.args[0] is not ZERO or _FIRST in inner.free:
                return None
            others = [shared[1], *[factor for factor in factors if factor not in shared]]
            left = _part(size, inner, shared[:1], {_FIRST: ROW, _SECOND: COLUMN})
            return self.read(left) @ self.read(_part(inner, size, others, {_SECOND: ROW, _FIRST: COLUMN}))
        head, arguments = (None, list(entry.args)) if entry.op in ARRAYS else spine(entry)
        if arguments[-2:] != [_FIRST, _FIRST]:
            return None
        arguments[-2:] = ROW, COLUMN
        letter = node(entry.op, *arguments) if head is None else apply(head, *arguments)
        return None if _FIRST in letter.free else Expansion.of((Matrix(size, size, letter),))

    def tidied(self, atom: Term) -> Equation | None:
        """A sum as 0 if it is empty, or as one that starts from 0, or with its last term taken off."""
        low, high, body = atom.args
        if _is_indexed(low) or _is_indexed(high):
            return None
        if low is not ZERO:
            return Equation.solved(atom, instance(sum_shift(), u=body, low=0, high=Expr(high) - low, j=low))
        if empty := self.context.settle(core(Expr(high) <= 0)):
            return Equation.solved(atom, K.modus_ponens(axiom("sum_empty", low=low, high=high, u=body), empty))
        base, offset = _split(polynomial(high))
        is_longer = offset > self.shortest.get(base, offset) and high not in self.dimensions
        if is_longer and (filled := self.context.settle(core(Expr(high) >= 1))):
            return Equation.solved(
                atom, K.modus_ponens(axiom("sum_step", low=low, high=Expr(high) - 1, u=body), filled)
            )
        return None if _is_indexed(atom) else self._tidied_within(atom)

    def _tidied_within(self, atom: Term) -> Equation | None:
        """The same for the inner sum of a double one, such as a trace."""
        (inner, *others), size = _factors(atom, ROW), atom.args[1]
        if others or inner.op != "sum" or not (step := self.tidied(inner)):
            return None
        return Equation.solved(atom, Zero.of(size, ONE, step).after(Matrix(ONE, size, ONE)).theorem)


def _is_indexed(term: Term) -> bool:
    return not term.free.isdisjoint((ROW, COLUMN, _FIRST))
