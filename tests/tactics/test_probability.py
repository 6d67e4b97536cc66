"""Claims about random variables: each is proved for every law, and its false neighbour is refuted."""

import re

import pytest

from regretless import check
from regretless.checking.claims import read_statement
from regretless.checking.findings import Findings
from regretless.checking.laws import for_every_law
from regretless.checking.stages.check import settle
from regretless.language import *
from regretless.language.proposition import Proposition
from regretless.numeric import certify, falsify
from regretless.result import StepResult
from regretless.tactics import prove_statement
from regretless.tactics.core.method import THOROUGH
from regretless.terms import Step

TYPES = {
    **dict.fromkeys(("n", "T", "t", "i"), "int"),
    **dict.fromkeys("abs", "real"),
    **dict.fromkeys("XY", "random real"),
    **dict.fromkeys("pl", "real[n]"),
    "J": "random int",
    "Z": "random real[n]",
    "D": "random real[1..T]",
    "M": "random real[0..T]",
    "f": "real -> real",
}
STEPS = "all(known(D[k], k) and E(D[k], k - 1) == 0 for k in range(1, T + 1))"
ADAPTED = "T >= 1; a > 0; M >= 0; all(known(M[k], k) for k in range(T + 1))"
CLAIMS = {  # hypotheses, conclusion, a value that makes it true, and one that makes it false
    "variances add": ("independent(X, Y)", "Var(X + Y) == Var(X) + {}*Var(Y)", 1, 2),
    "Jensen": ("convex(f)", "{}*f(E(X)) <= {}*E(f(X))", 1, -1),
    "Cauchy-Schwarz": ("", "Cov(X, Y)**2 <= {}*Var(X)*Var(Y)", 1, 0.9),
    "Markov": ("X >= {}; a > 0", "Pr(X >= a) <= E(X)/a", 0, -1),
    "Chebyshev": ("a > 0", "Pr(abs(X - E(X)) >= a) <= {}*Var(X)/a**2", 1, 0.9),
    "union": ("", "Pr(any(Z[k] > a for k in range(n))) <= {}*sum(Pr(Z[k] > a) for k in range(n))", 1, 0.9),
    "sample mean": ("n >= 1; iid(Z)", "Var(sum(Z)/n) == Var(Z[0])/n**{}", 1, 2),
    "Chernoff": ("subgaussian(X, 1); a >= 0", "Pr(X >= a) <= exp(-{}*a**2)", 0.5, 1),
    "Hoeffding's lemma": ("abs(X) <= 1; E(X) == 0", "subgaussian(X, {})", 1, 0.9),
    "a Gaussian moment": ("normal(X, 0, 1)", "E(X**4) == {}", 3, 2),
    "a random index": ("0 <= J < n; all(Pr(J == k) == p[k] for k in range(n))", "E(l[J]) == {}*dot(p, l)", 1, 2),
    "a moment of an iterate": (
        f"T >= 0; {STEPS}; abs(D) <= 1; M[0] == 0; all(M[k] == M[k - 1]/2 + D[k] for k in range(1, T + 1))",
        "E(M[T]) == {}",
        0,
        1,
    ),
    "the tower rule": ("t >= 1", "E(E(X, t + {}), t) == E(X, t)", 1, -1),
    "taking out what is known": ("t >= 0; known(Y, t + {})", "E(X*Y, t) == Y*E(X, t)", 0, 1),
    "orthogonal increments": (STEPS, "E(sum(D)**2) == {}*E(sum(D**2))", 1, 2),
    "Azuma": (f"T >= 1; a >= 0; abs(D) <= 1; {STEPS}", "Pr(sum(D) >= a) <= exp(-{}*a**2/T)", 0.5, 1),
    "Ville": (f"{ADAPTED}; all(E(M[k + 1], k) <= M[k] for k in range(T))", "Pr(max(M) >= a) <= E(M[{}])/a", 0, "T"),
    "noise given the past": ("t >= 0; subgaussian(X, 1, t)", "E(exp(X), t) <= exp({})", 0.5, 0.4),
    "almost surely": ("X <= Y; E(X) {} E(Y)", "X == Y", "==", "<="),
}


def statement_of(given, show):
    names = set(re.findall(r"\w+", f"{given} {show}"))
    names |= {size for name in names & TYPES.keys() for size in re.findall(r"[nT]\b", TYPES[name].partition("[")[2])}
    return read_statement(show, given.split("; ") if given else [], {k: v for k, v in TYPES.items() if k in names})


@pytest.mark.parametrize("name", CLAIMS)
def test_a_claim_is_proved_and_its_neighbour_refuted(name):
    given, show, *values = CLAIMS[name]
    true, false = (statement_of(*(text.replace("{}", str(value)) for text in (given, show))) for value in values)
    Findings(Proposition.of(name, true)).accept_proof(prove_statement(true, THOROUGH))
    result = check(false, timeout=None)
    assert result.verdict == "refuted"
    assert certify(false, result.counterexample.values, settle).verdict == "refuted"


def test_a_claim_about_a_normal_variable_passes_on_a_gaussian_instance():
    statement = statement_of("s > 0; normal(X, a, s)", "Var(X) == s**2")
    result = check(statement, timeout=None)
    assert (result.verdict, result.laws, result.evidence.admissibility) == ("proved", "any", "certified")
    assert falsify(statement, settle).admissible["X"].startswith("normal(")


def test_a_theorem_file_may_use_a_result_about_subgaussian_noise_at_each_index():
    @theorem("tail")
    def tail(a: NonNegative):
        X = random("X")
        given(subgaussian(X, 1))
        show(Pr(X >= a) <= exp(-(a**2) / 2))

    @theorem("each")
    def for_each_arm(n: Size):
        a, Z = nonnegative("a", n), random("Z", n)
        given(every(n, lambda i: subgaussian(Z[i], 1)))
        show(total(n, lambda i: Pr(Z[i] >= a[i])) <= total(exp(-(a**2) / 2)))
        for i in each(n):
            have(Pr(Z[i] >= a[i]) <= exp(-(a[i] ** 2) / 2), by=tail(a=a[i], X=Z[i]))

    result = check(for_each_arm, timeout=None)
    assert (result.verdict, result.laws, result.uses) == ("proved", "any", ("tail",))


def test_a_step_that_holds_only_on_finite_spaces_is_not_called_proved():
    statement = read_statement("E(X**2) >= 0", let={"X": "random real"})
    bounded, plain = (
        StepResult(Step(read_statement(step, let={"X": "random real"}).conclusion), "proved")
        for step in ("exists(lambda c: Pr(X <= c) == 1)", "Pr(X <= 1) <= 1")
    )
    assert [for_every_law(statement, step).verdict for step in (bounded, plain)] == ["unknown", "proved"]


def test_an_event_about_all_earlier_rounds_is_known(separates):
    let = {"T": "int", "t": "int", "X": "random real[T]"}
    given = ["0 <= t < T", "all(known(X[s], s + 1) and E(X[s], s) == 0 for s in range(T))"]
    separates(given, "E(X[t]*indicator(all(X[s] <= 0 for s in range(t + {})))) == 0", let, 0, 1)


def test_a_random_index_under_a_quantifier_over_vectors_is_checked():
    let = {"n": "int", "m": "int", "f": "(real[n] -> real)[m]", "J": "random int", "z": "real[n]"}
    given = ["0 <= J < m + 1", "minimizes(z, lambda u: E(f[J](u)))"]
    result = check("E(f[J](z)) <= E(f[J](z))", given, let, timeout=None)
    assert not result.passed and "off f" in result.reason


def test_two_samples_concentrate_together(separates):
    let = {"m": "int", "k": "int", "r": "real", "X": "random real[m + k]"}
    given = ["m >= 1", "k >= 1", "r >= 0", "independent(X)", "0 <= X <= 1"]
    first, second = (f"sum(X[i] - E(X[i]) for i in range({ends}))" for ends in ("m", "m, m + k"))
    separates(given, f"Pr({first}/m - {second}/k >= r) <= exp(-{{}}*m*k/(m + k)*r**2)", let, 2, 8)
