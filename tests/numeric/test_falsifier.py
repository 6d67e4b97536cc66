"""False claims get small certified counterexamples, and true ones never do."""

from fractions import Fraction
from pathlib import Path

import pytest

from regretless import tactics
from regretless.checking.claims import read_claims, read_statement
from regretless.numeric import WrongWitness, certify, falsify
from regretless.numeric.construction.intervals import simplest
from regretless.numeric.judge.balls import Balls
from regretless.numeric.judge.systems import Undecided
from regretless.terms import ONE, ZERO, node

FOLDER = Path(__file__).parents[2] / "benchmarks" / "claims"
CLAIMS = [claim for name in ("field", "traps") for claim in read_claims(FOLDER / f"{name}.toml")]
VERDICTS = {"false": "refuted", "undefined": "undefined"}
ARRAY = {"n": "int", "x": "real[n]"}


def settle(formula):
    return tactics.prove(formula) is not None


def search(statement):
    quick = falsify(statement, settle)
    if quick.finding and quick.finding.verdict == "refuted":
        return quick.finding
    return falsify(statement, settle, deep=True).finding or quick.finding


def claims(*kinds):
    chosen = [claim for claim in CLAIMS if claim.expect in kinds]
    return pytest.mark.parametrize("claim", chosen, ids=[claim.name for claim in chosen])


@claims("false", "undefined")
def test_a_broken_claim_gets_a_point_that_reads_back_as_a_witness(claim):
    finding = search(claim.statement)
    assert finding.verdict == VERDICTS[claim.expect]
    assert finding.values.keys() <= {variable.name for variable in claim.statement.variables}
    assert certify(claim.statement, finding.values, settle) == finding
    assert certify(claim.statement, claim.witness, settle).verdict == finding.verdict


@claims("true", "vacuous")
def test_a_true_claim_gets_an_admissible_point_and_a_vacuous_one_none(claim):
    result = falsify(claim.statement, settle)
    assert result.finding is None
    assert (result.admissible is not None) == (claim.expect == "true")


@pytest.mark.parametrize(
    ("false", "true", "given", "let"),
    [
        ("x + 2*y + 3*z <= 3.7416", "x + 2*y + 3*z <= 3.7417", ["x**2 + y**2 + z**2 == 1"], None),
        ("x*y*z <= 1.99", "x*y*z <= 2", ["x**2 + y**2 + z**2 == 6", "x + y + z == 0"], None),
        ("exp(x) <= 1 + x + x**2/2", "exp(x) <= 1 + x + x**2", ["0 < x < 1e-20"], None),
        ("log(log(x)) <= 7", "log(log(x)) <= x", ["x > 1"], None),
        ("A/eta + eta*B < 2*sqrt(A*B)", "A/eta + eta*B <= 2*sqrt(A*B)", ["A > 0", "B > 0", "eta == sqrt(A/B)"], None),
        ("sum(t for t in range(T)) != 666", "sum(t for t in range(T)) != 667", [], {"T": "int"}),
        ("sum(x[i] for i in range(n)) <= 6", "sum(x[i] for i in range(n)) <= sqrt(n)",
         ["sum(x[i]**2 for i in range(n)) <= 1"], ARRAY),
    ],
)  # fmt: skip
def test_a_false_neighbour_is_refuted_and_the_true_claim_is_not(false, true, given, let):
    assert search(read_statement(false, given, let, infer=True)).verdict == "refuted"
    assert search(read_statement(true, given, let, infer=True)) is None


def test_a_counterexample_is_small_and_comes_with_both_sides():
    finding = search(read_statement("(a + b + c)**2 <= 2*(a**2 + b**2 + c**2)", infer=True))
    assert {abs(Fraction(value)) for value in finding.values.values()} == {1}
    assert finding.sides == ("9", "6")


def test_false_comes_before_undefined():
    assert search(read_statement("log(x) <= 30", infer=True)).verdict == "refuted"
    assert search(read_statement("log(x) <= x", infer=True)).verdict == "undefined"


def test_an_exact_tie_refutes_only_if_the_prover_confirms_it():
    strict = read_statement("log(x) + log(3) < log(3*x)", ["x == 2"], infer=True)
    assert falsify(strict, lambda formula: False).finding is None
    assert falsify(strict, lambda formula: True).finding.verdict == "refuted"


def test_the_same_seed_gives_the_same_search():
    statement = read_statement("sum(x[i] for i in range(n))**2 <= 3*sum(x[i]**2 for i in range(n))", let=ARRAY)
    assert falsify(statement, seed=5) == falsify(statement, seed=5)


def test_a_partial_witness_is_completed_by_the_recursion():
    given = ["n >= 0", "x[0] == 1", "all(x[t + 1] == x[t]*exp(-1) for t in range(n))"]
    statement = read_statement("x[n] >= 1/10", given, {"n": "int", "x": "real[n + 1]"})
    assert len(certify(statement, {"n": 3}).values["x"]) == 4
    with pytest.raises(WrongWitness, match="no values of x"):
        certify(statement, {"n": 2})


@pytest.mark.parametrize(
    ("witness", "reason"),
    [
        ({"n": "1", "x": ["1"]}, "conclusion is true"),
        ({"n": "1", "x": ["-3"]}, "is false there"),
        ({"n": "2", "x": ["3"]}, "list of 1 entries"),
        ({"n": "1", "x": ["3", "3"]}, "list of 2 entries"),
        ({"n": "1/2", "x": []}, "must be an integer"),
        ({"n": "1", "x": ["log(0)"]}, "logarithm"),
        ({"n": "1", "x": ["n"]}, "cannot be used"),
        ({"n": "1", "x": "3"}, "needs a list"),
        ({"n": "1", "x": ["3"], "y": "0"}, "not a variable"),
    ],
)
def test_a_wrong_witness_is_reported_with_its_fault(witness, reason):
    statement = read_statement("sum(x[i] for i in range(n)) <= n", ["all(x[i] >= 0 for i in range(n))"], ARRAY)
    with pytest.raises(WrongWitness, match=reason):
        certify(statement, witness)


@pytest.mark.parametrize("show", ["9**9**9**9 > x", "(x + 1)**100000000 >= 0", "sum(x for i in range(10**15)) >= x"])
def test_an_absurd_claim_ends_without_a_wrong_finding(show):
    assert falsify(read_statement(show, ["x >= 0", "x <= 1"], infer=True)).finding is None


@pytest.mark.parametrize(
    ("low", "high", "expected"),
    [("0.42", "0.43", "3/7"), ("-1", "1", "0"), ("-0.6", "-0.4", "-1/2"), ("1.07e13", "3e13", "2e13")],
)
def test_rounding_picks_the_shortest_number(low, high, expected):
    assert simplest(Fraction(low), Fraction(high)) == Fraction(expected)


@pytest.mark.parametrize(("target", "admissible"), [("1", {"x": "≈0.56714329"}), ("-1", None)])
def test_an_implicit_equation_is_admissible_only_where_it_has_a_root(target, admissible):
    result = falsify(read_statement("x > 1", [f"x*exp(x) == {target}"], infer=True))
    assert (result.admissible, result.finding) == (admissible, None)


def test_one_root_does_not_serve_two_equations():
    given = ["x*exp(x) == 1", "x*exp(x) >= 1 + 1e-40"]
    assert falsify(read_statement("x > 0", given, infer=True), deep=True).admissible is None


@pytest.mark.parametrize(("show", "root"), [("x + 2/x > 2*sqrt(2)", "sqrt(2)"), ("log(x) < x/e", "e")])
def test_a_strict_inequality_fails_at_its_irrational_minimum(show, root):
    assert search(read_statement(show, ["x > 0"], infer=True)).values == {"x": root}


def test_a_closed_conditional_is_undecided_in_ball_arithmetic():
    with pytest.raises(Undecided):
        Balls().enclose(node("ite", node("eq", ONE, ZERO), ONE, ZERO), 64)
