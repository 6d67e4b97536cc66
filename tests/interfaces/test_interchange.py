import pytest
import sympy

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
    [sympy.sin(x) <= 1, sympy.Eq(sympy.I * x, 0), x < sympy.oo * y, sympy.Symbol("x", positive=True) > x],
    ids=str,
)
def test_what_has_no_counterpart_is_refused(formula):
    with pytest.raises(NotConvertible):
        statement_from_sympy(formula)
