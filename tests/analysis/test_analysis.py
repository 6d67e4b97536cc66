"""Each fact of calculus is proved, and its nearest false neighbour is refuted or undefined."""

import pytest

from regretless import BadInput, check, read_claims
from regretless.checking.claims import read_statement
from regretless.checking.findings import Findings
from regretless.kernel import Rejected, establishes
from regretless.language import (
    Constant,
    Natural,
    Positive,
    exp,
    inf,
    show,
    sqrt,
    theorem,
    total,
)
from regretless.language.proposition import Proposition
from regretless.numeric import Finding, falsify
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.tactics import prove_statement
from regretless.tactics.analysis.asymptotics import bounds_on
from regretless.tactics.core.search import start
from regretless.tactics.prover import THEORY
from regretless.terms import BOOL, REAL, Fn, apply, var
from regretless.terms.parse import parse
from regretless.terms.text import Card

LET = {"n": "int", "m": "int", "a": "real", "x": "real"}


@pytest.mark.parametrize(
    ("given", "left", "true", "false"),
    [
        ("x > 0", "diff(lambda u: u*log(u), x)", "== log(x) + 1", "== log(x)"),
        ("True", "diff(lambda u: diff(lambda v: log(1 + exp(v)), u), x)", "<= 1/4", "<= 1/5"),
        ("True", "limit(lambda k: (1 + x/k)**k)", "== exp(x)", "<= 1 + x"),
        ("a > 0", "limit(lambda k: (x*k + log(k))/(a*k + 2))", "== x/a", "<= x"),
        ("-1 < x < 1", "sum(x**k for k in count(0))", "== 1/(1 - x)", "<= x/(1 - x)"),
        ("n >= 1", "sum(1/k**2 for k in count(n + 1))", "<= 1/n", "<= 1/(n + 1)"),
        ("a > 0", "sup(lambda s: s*x - a*s**2/2)", "== x**2/(2*a)", ">= x**2/a"),
        ("x >= 0", "sup(lambda s: s*x - exp(s))", "== xlogy(x, x) - x", ">= xlogy(x, x)"),
        ("a > 0", "infimum(lambda s: a/s + s, lambda s: s > 0)", "== 2*sqrt(a)", "<= sqrt(a)"),
        ("a > 0", "integral(lambda u: 1/sqrt(u), 0, a)", "== 2*sqrt(a)", "<= sqrt(a)"),
        ("a >= 1", "integral(lambda u: min(1, a*exp(-u)), 0, inf)", "== 1 + log(a)", "<= log(a)"),
        ("True", "integral(lambda u: exp(-u**2/2), -inf, inf)", "== sqrt(2*pi)", "<= sqrt(pi)"),
        ("a >= 1", "integral(lambda u: u, a, 1)", "== (1 - a**2)/2", ">= (a**2 - 1)/2"),
        ("n >= 1", "comb(2*n, n)", ">= 4**n/(2*sqrt(n))", ">= 4**n/sqrt(pi*n)"),
        ("n >= 1", "factorial(n)", ">= 2**(n - 1)", ">= 2**n"),
        ("n >= 0", "sum(sqrt(2**k) for k in range(n))", "<= 3*sqrt(2**n)", "<= 2*sqrt(2**n)"),
        ("True", "cos(x)", ">= 1 - x**2/2", ">= 1 - x**2/3"),
        ("x > 0", "gamma(x + 1/2)", "<= sqrt(x)*gamma(x)", "<= x*gamma(x)"),
        ("x > 0 and 0 <= a <= 1", "gamma(x + a)", "<= x**a*gamma(x)", ">= x**a*gamma(x)"),
        ("x > 0 and 0 <= a <= 1", "gamma(x + 1)/gamma(x + a)", "<= (x + a)**(1 - a)", "<= x**(1 - a)"),
        ("x > 0", "gamma(x + 3)/gamma(x)", "== x*(x + 1)*(x + 2)", "<= x**3 + 2"),
        ("True", "log(gamma(7/2))", "== log(15/8) + log(pi)/2", "<= log(pi)"),
        ("n >= 1", "factorial(n)", ">= sqrt(2*pi*n)*(n/e)**n", ">= sqrt(8*n)*(n/e)**n"),
        ("True", "sum(k**2*x**k/factorial(k) for k in count(0))", "== (x + x**2)*exp(x)", "<= x**2*exp(x)"),
    ],
)
def test_a_fact_is_proved_and_its_neighbour_refuted(given, left, true, false):
    statement = read_statement(f"{left} {true}", [given], LET)
    assert establishes(prove_statement(statement), statement)
    assert falsify(read_statement(f"{left} {false}", [given], LET)).finding.verdict == "refuted"


@pytest.mark.parametrize(
    "formula",
    [
        "sum((-1)**k for k in count(0))",
        "sum(1/(k*log(k)) for k in count(2))",
        "sum(1/k**2 for k in count(0))",
        "integral(lambda u: 1/u, -1, 1)",
        "integral(lambda u: 1/u, 1, inf)",
        "limit(lambda k: (-1)**k)",
        "limit(lambda k: log(k))",
        "sup(lambda s: s - abs(s)/2)",
        "sup(lambda s: s, lambda s: 1 < s < 0)",
        "diff(abs, 0)",
        "factorial(1/2)",
        "comb(-1, 0)",
        "gamma(0)",
    ],
)
def test_what_has_no_value_is_undefined(formula):
    with pytest.raises(Undefined):
        Evaluator(Exact()).value(parse(formula))


@pytest.mark.parametrize("formula", ["limit(lambda k: sin(k))", "integral(lambda u: sin(u)/u, 1, inf)"])
def test_being_bounded_is_not_taken_for_converging(formula):
    with pytest.raises((Undecided, Undefined)):
        Evaluator(Exact()).value(parse(formula))


def test_only_integrals_and_special_functions_rest_on_citations():
    series = prove_statement(read_statement("sum(1/k**2 for k in count(1)) <= 2"))
    assert not series.cites and "completeness" in series.axioms
    assert prove_statement(read_statement("integral(lambda u: u, 0, 2) == 2")).cites == {
        "analysis.area",
        "analysis.lebesgue",
    }


def test_a_constant_is_found_or_escaped():
    let = {"T": "int", "C": "constant"}
    assert check("sqrt(9*T + 7) <= C*sqrt(T)", ["T >= 1"], let).constants == {"C": "4"}
    escape = check("T <= C*sqrt(T)", ["T >= 1"], let)
    assert escape.verdict == "refuted" and "C" in escape.counterexample.values["T"]


def test_a_constant_that_is_too_large_to_find_is_not_refuted():
    assert check("10**20 <= C", let={"C": "constant"}).verdict == "unknown"


def test_one_point_does_not_refute_a_constant():
    findings = Findings(Proposition.of("claim", read_statement("2 <= C", let={"C": "constant"})))
    with pytest.raises(Rejected):
        findings.accept_finding(Finding("refuted", {"C": "1"}))


def test_a_theorem_file_has_series_and_constants():
    @theorem("analysis.specimen")
    def specimen(n: Natural, a: Positive, C: Constant):
        show(total(1, inf, lambda k: exp(-a * k)) * a + sqrt(4 * n) <= C * (1 + sqrt(n)))

    assert Card(specimen.statement).declarations()["C"] == "constant"
    assert "series(lambda k: exp(-a*k), 1)" in Card(specimen.statement).conclusion()


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ('let = { C = "real" }\nconstants = ["C"]\nshow = "C > 0"', "`let` declares `C` too"),
        ('show = "prod(k for k in count(1)) > 0"', "serves only sum, all and any"),
        ('show = "integral(exp, inf, 0) > 0"', "not the other way round"),
    ],
)
def test_a_misuse_is_refused(tmp_path, lines, cause):
    (tmp_path / "a.toml").write_text(f'[[claim]]\nname = "a"\n{lines}')
    with pytest.raises(BadInput, match=cause):
        read_claims(tmp_path / "a.toml")


def test_an_unknown_set_is_not_bounded_as_if_it_were_a_number():
    x = var("x")
    member = apply(var("K", Fn(REAL, BOOL)), x)
    assert not list(bounds_on(start(THEORY), member, x))
