from fractions import Fraction

import pytest
import sympy

from regretless import check
from regretless.checking.claims import read_statement
from regretless.terms.interchange import NotConvertible, from_sympy, statement_from_sympy, to_sympy
from regretless.terms.text import to_text

x, y = sympy.symbols("x y", real=True)
n, i = sympy.symbols("n i", integer=True)


@pytest.mark.parametrize(
    "expression",
    [
        sympy.exp(x) - sympy.log(1 + y) / 3 + sympy.sqrt(x) * sympy.pi >= sympy.E,
        sympy.Max(x, y, 1) + abs(x) ** sympy.Rational(2, 3) + sympy.floor(y) + sympy.tanh(1 / x),
        sympy.Piecewise((x, (x > 0) & (y < n)), (y, sympy.Eq(n, 2)), (0, True)),
    ],
    ids=str,
)
def test_an_expression_comes_back_unchanged(expression):
    assert sympy.piecewise_fold(to_sympy(from_sympy(expression))) == expression


def test_assumptions_become_hypotheses():
    eta, k, z = sympy.Symbol("eta", positive=True), sympy.Symbol("k", integer=True, nonnegative=True), sympy.Symbol("z")
    p = sympy.IndexedBase("p", shape=(k,), nonnegative=True)
    statement = statement_from_sympy(sympy.Sum(p[i], (i, 0, k - 1)) <= z, given=[z > eta])
    assert list(map(to_text, statement.hypotheses)) == [
        "eta > 0",
        "k >= 0",
        "all(p[i] >= 0 for i in range(k))",
        "z > eta",
    ]
    assert to_text(statement.conclusion) == "sum(p[i] for i in range(k)) <= z"
    assert [variable.name for variable in statement.variables] == ["eta", "k", "z", "p"]


def test_a_reversed_range_is_empty_in_sympy_too():
    total = to_sympy(read_statement("sum(k for k in range(3, n)) == 0", let={"n": "int"}).conclusion.args[0])
    assert [total.subs(n, size).doit() for size in (0, 5)] == [0, 7]


def test_a_short_float_is_its_decimal_and_a_rounded_one_is_refused():
    assert to_text(from_sympy(0.1 * x)) == "1/10*x"
    with pytest.raises(NotConvertible, match="rounded"):
        from_sympy(1 / 3 * x)


@pytest.mark.parametrize(
    "formula",
    [sympy.atan(x) <= 1, sympy.Eq(sympy.I * x, 0), x < sympy.oo * y, sympy.Symbol("x", positive=True) > x],
    ids=str,
)
def test_what_has_no_counterpart_is_refused(formula):
    with pytest.raises(NotConvertible):
        statement_from_sympy(formula)


@pytest.mark.parametrize(
    ("assumed", "hypotheses"),
    [
        ({}, []),
        ({"finite": True}, []),
        ({"extended_positive": True}, ["u > 0"]),
        ({"positive": False}, ["u <= 0"]),
        ({"zero": False}, ["u != 0"]),
        ({"even": True, "negative": True}, ["u < 0", "floor(u/2) == u/2"]),
    ],
    ids=str,
)
def test_every_way_to_assume_a_sign_is_kept(assumed, hypotheses):
    assert list(map(to_text, statement_from_sympy(sympy.Symbol("u", **assumed) <= x).hypotheses)) == hypotheses


@pytest.mark.parametrize(
    "assumed",
    [
        *({name: True} for name in ("complex", "imaginary", "infinite", "rational", "irrational", "noninteger")),
        *({name: True} for name in ("algebraic", "transcendental", "prime", "composite")),
        {"integer": False},
        {"integer": True, "prime": False},
    ],
    ids=str,
)
def test_no_assumption_is_dropped(assumed):
    for u in (sympy.Symbol("u", **assumed), sympy.IndexedBase("u", shape=(2,), **assumed)[0]):
        with pytest.raises(NotConvertible, match="assumptions on u"):
            statement_from_sympy(sympy.Ne(u, x, evaluate=False))


def test_a_float_is_not_rounded_to_float64():
    assert from_sympy(sympy.Float("1e-400")).data == Fraction(1, 10**400)
    assert from_sympy(sympy.Float("0.1", 40)).data == Fraction(1, 10)
    with pytest.raises(NotConvertible, match="rounded"):
        from_sympy(sympy.Float("0.1000000000000000000001"))


def test_one_hypothesis_needs_no_list_and_a_number_is_no_condition():
    assert statement_from_sympy(x > 0, x > 1) == statement_from_sympy(x > 0, [x > 1])
    with pytest.raises(NotConvertible, match="not a condition"):
        statement_from_sympy(x > 0, [y])


@pytest.mark.parametrize("kind", [sympy.Sum, sympy.Product])
def test_a_reversed_range_has_the_value_that_sympy_gives_it(kind):
    whole = kind(2, (i, 1, n))
    for size in (-3, 0, 2):
        value = whole.subs(n, size).doit()
        assert check(statement_from_sympy(sympy.Eq(whole, value), given=[sympy.Eq(n, size)])).verdict == "proved"
    assert check(statement_from_sympy(whole >= 1, given=[sympy.Ne(n, 0)])).verdict == "refuted"
