"""The values of the operators on matrices, on random rational matrices, against SymPy and NumPy."""

import random
from fractions import Fraction

import numpy as np
import pytest
import sympy

from regretless import check, kernel
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact, as_term
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.search import batch
from regretless.numeric.trials.precise import Precise
from regretless.terms import INT, OPERATORS, ZERO, Variable, lower, node, subterms, var
from regretless.terms.expr import Expr, function
from regretless.terms.words import det, eigenvalues, eigenvectors, eigmax, eye, inv, opnorm, pd, psd, sqrtm
from regretless.terms.words.matrix_operators import MATRIX

n = var("n", INT)
A = Expr(var("A", MATRIX), (n, n))
VARIABLES = [Variable(n), Variable(A.term, (n, n))]
TINY = sympy.Rational(1, 10**40)


def value(expression, rows, numbers=None):
    return Evaluator(numbers or Exact(), VARIABLES, {n: len(rows), A.term: rows}).value(expression.term)


def rows_of(matrix):
    return [[Fraction(entry.p, entry.q) for entry in row] for row in matrix.tolist()]


def drawn(rng, rows, columns):
    return sympy.Matrix(rows, columns, lambda *_: sympy.Rational(rng.randint(-3, 3), rng.choice((1, 1, 2))))


def samples(seed, count=12):
    """General, symmetric, semidefinite of any rank, and just either side of that."""
    rng = random.Random(seed)
    for _ in range(count):
        size = rng.randint(1, 4)
        general, factor = drawn(rng, size, size), drawn(rng, size, rng.randint(1, size))
        gram = factor * factor.T
        yield from (general, general + general.T, gram, gram + TINY * sympy.eye(size), gram - TINY * sympy.eye(size))


def smallest_sign(matrix):
    """Of the least eigenvalue of a symmetric matrix, by counting roots."""
    polynomial = matrix.charpoly().as_expr().as_poly().sqf_part()
    is_singular = int(matrix.det() == 0)
    return -1 if polynomial.count_roots(sup=0) > is_singular else 1 - is_singular


def test_definiteness_is_decided_exactly():
    seen = set()
    for matrix in samples(0):
        sign = smallest_sign(matrix) if matrix.is_symmetric() else -1
        assert (value(psd(A), rows_of(matrix)), value(pd(A), rows_of(matrix))) == (sign >= 0, sign > 0)
        seen.add(sign)
    assert seen == {-1, 0, 1}


def test_determinants_and_inverses_are_exact():
    for matrix in samples(1):
        rows, last = rows_of(matrix), matrix.rows - 1
        assert value(det(A), rows) == matrix.det()
        if matrix.det() == 0:
            with pytest.raises(Undefined, match="singular"):
                value(inv(A)[0, last], rows)
        else:
            assert value(inv(A)[0, last], rows) == matrix.inv()[0, last]


def test_eigenvalues_and_roots_are_enclosed():
    numbers, roots = Exact(), 0
    for matrix in samples(2, 8):
        rows, floats, last = rows_of(matrix), np.array(matrix, float), matrix.rows - 1
        assert numbers.balls.approximate(value(opnorm(A), rows)) == pytest.approx(np.linalg.norm(floats, 2))
        if not matrix.is_symmetric():
            with pytest.raises(Undefined, match="not symmetric"):
                value(eigmax(A), rows)
            continue
        found = [numbers.balls.approximate(value(eigenvalues(A)[k], rows)) for k in range(matrix.rows)]
        assert found == pytest.approx(np.linalg.eigvalsh(floats), abs=1e-9)
        if smallest_sign(matrix) < 0:
            with pytest.raises(Undefined, match="not positive semidefinite"):
                value(sqrtm(A)[0, 0], rows)
            continue
        spectrum, vectors = np.linalg.eigh(floats)
        expected = (vectors * np.sqrt(abs(spectrum))) @ vectors.T
        assert numbers.balls.approximate(value(sqrtm(A)[last, 0], rows)) == pytest.approx(expected[last, 0], abs=1e-6)
        roots += 1
    assert roots > 10


def test_an_eigenvalue_of_irrational_entries_is_compared_with_certainty():
    rows = [[node("pi"), 1, 0], [1, 2, 1], [0, 1, node("e")]]
    largest = np.linalg.eigvalsh([[np.pi, 1, 0], [1, 2, 1], [0, 1, np.e]])[-1]
    assert value(eigmax(A) > Fraction(largest - 1e-12), rows)
    assert value(eigmax(A) < Fraction(largest + 1e-12), rows)


@pytest.mark.parametrize("expression", [psd(A), pd(A), det(A), inv(A)[0, 1], eigmax(A), sqrtm(A)[0, 1]], ids=str)
def test_the_formula_for_unknown_entries_has_the_same_value(expression):
    """Exactly where the judge gives it, and in the falsifier's floats."""
    compared = 0
    for matrix in [matrix for matrix in samples(3, 8) if matrix.rows > 1 and matrix[0, 0].q < 10]:
        rows = rows_of(matrix)
        cells = {var(f"a{i}{j}"): entry for i, row in enumerate(rows) for j, entry in enumerate(row)}
        formula = as_term(value(expression, [[var(f"a{i}{j}") for j in range(len(rows))] for i in range(len(rows))]))
        try:
            found = Evaluator(Exact(), map(Variable, cells), cells).value(formula)
        except (Undefined, Undecided):
            continue
        expected = value(expression, rows)
        if type(expected) is bool:
            assert found is expected
        else:
            expected = float(Exact().balls.approximate(expected))
            assert Exact().balls.approximate(found) == pytest.approx(expected)
            if matrix.det() != 0:
                floats = {cell: batch.given(np.array([float(entry)])) for cell, entry in cells.items()}
                with np.errstate(all="ignore"):
                    batch.run(sorted(set(subterms(formula)) - set(cells), key=lambda t: len(list(subterms(t)))), floats)
                assert floats[formula][0] == pytest.approx(expected, abs=1e-7)
        compared += 1
    assert compared >= 3


@pytest.mark.parametrize("whole", [inv(A), sqrtm(A), eigenvectors(A)], ids=str)
def test_a_described_value_has_its_property_and_another_has_not(whole):
    has = OPERATORS[lower(whole[0, 0].term).op].means.has
    for matrix in [matrix * matrix.T + sympy.eye(matrix.rows) for matrix in samples(4, 1)][:2]:
        truths = [value(Expr(has(n, A.term, lower(c.term))), rows_of(matrix), Precise()) for c in (whole, 2 * whole)]
        assert truths == [True, False]


def test_the_empty_matrix():
    assert [value(each, []) for each in (det(A), pd(A), psd(A), opnorm(A))] == [1, True, True, 0]
    with pytest.raises(Undefined):
        value(eigmax(A), [])


def test_the_kernel_describes_only_described_values_by_candidates_of_their_sort():
    entry, identity = lower(inv(A)[0, 0].term), lower(eye(Expr(n)).term)
    rule = kernel.description(entry, identity)
    assert rule.conclusion.op == "implies"
    with pytest.raises(kernel.Rejected):
        kernel.modus_ponens(rule, kernel.TRUTH)  # the candidate has to be shown to be an inverse
    for term, candidate in [(entry, ZERO), (lower(det(A).term), identity), (node("exp", ZERO), ZERO)]:
        with pytest.raises(kernel.Rejected):
            kernel.description(term, candidate)


def test_the_kernel_describes_nothing_that_mentions_the_variable_of_a_binder_outside_it():
    def under_a_binder(body):
        return lower(function(body).term).args[0]

    value, number = lower(det(A).term), ZERO
    assert kernel.description(value, number).conclusion.op == "implies"
    open_value, open_number = under_a_binder(lambda s: det(s * A)), under_a_binder(lambda s: s + 1)
    assert open_value.depth and open_number.depth
    for term, candidate in [(open_value, number), (value, open_number)]:
        with pytest.raises(kernel.Rejected):
            kernel.description(term, candidate)


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(
    "given",
    [
        ["pd(B)", "psd(A - B)", "det(A) <= 2*det(B)"],
        ["psd(A)", "det(A) == 0", "trace(A) > 0"],
        ["symmetric(A)", "eigmin(A) >= 1", "opnorm(B) <= 1"],
        ["pd(A)", "pd(B)", "A @ B == B @ A"],
        ["psd(A)", "psd(B)", "psd(A @ A - B @ B)"],
    ],
)
def test_hypotheses_about_matrices_are_met_at_a_certified_point(given, seed):
    let = {"n": "int", "A": "real[n, n]", "B": "real[n, n]"}
    result = check("trace(A @ B) == trace(B @ A)", ["n >= 2", *given], let, seed=seed, timeout=None)
    assert (result.verdict, result.status, result.warnings) == ("proved", "passed", ())
