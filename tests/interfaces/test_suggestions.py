"""What a failure comes with: where the proof stops, similar lemmas, and repairs."""

import json
from dataclasses import replace

import pytest

from regretless import check, numeric
from regretless.checking import saved
from regretless.checking.claims import read_statement
from regretless.checking.clock import OutOfTime
from regretless.checking.suggestions.repairs import Mender
from regretless.checking.summary import explain
from regretless.checking.workers import kept_pool
from regretless.language import *
from regretless.report import render
from regretless.result import Result
from regretless.tactics.reasons import Reason
from regretless.theorems.foundations.basics import exp_quadratic

INTEGER, ARRAY = {"n": "int"}, {"n": "int", "x": "real[n]"}
FALSE_FOR_NEGATIVES = "exp(-x) <= 1 - x + x**2/2"


def suggested(*claim):
    return check(*claim, suggest=True, timeout=None)


@pytest.mark.parametrize(
    ("claim", "kind", "change"),
    [
        ((FALSE_FOR_NEGATIVES,), "sign", "assume x >= 0"),
        (("log(1 + x) <= x",), "range", "assume x > -1"),
        (("x*(1 - x) <= 1/5",), "constant", "show x*(1 - x) <= 1/4"),
        (("x*(1 - x) <= 1/5",), "range", "assume x <= 0.276"),
        (("x**2 <= 3",), "range", "assume -sqrt(3) <= x <= sqrt(3)"),
        (("a + b <= sqrt(a**2 + b**2)",), "constant", "show a + b <= sqrt(2)*sqrt(a**2 + b**2)"),
        (("n**2 <= 7*n", "n >= 0", INTEGER), "first", "assume n <= 7: it first fails at n = 8"),
        (("n**2 >= 7*n", "n >= 1", INTEGER), "range", "assume n >= 7"),
        (("sum(x[i] for i in range(n)) >= 0", (), ARRAY), "sign", "assume all(x[i] >= 0 for i in range(n))"),
    ],
)
def test_a_false_claim_gets_the_repair_that_a_person_would_make(claim, kind, change):
    result = suggested(*claim)
    assert not result.passed
    [repair] = [repair for repair in result.repairs if repair.change == change]
    assert (repair.kind, repair.verdict) == (kind, "proved")
    assert check(repair.statement, timeout=None).verdict == "proved"


@pytest.mark.parametrize("claim", [("x**2 < 0",), ("x >= 1", "x < 0"), ("x <= -x", "x >= 0")])
def test_no_repair_empties_the_hypotheses_or_leaves_one_point(claim):
    assert [repair.change for repair in suggested(*claim).repairs if repair.change.startswith("assume")] == []


@pytest.mark.parametrize(
    ("verdict", "warnings", "shown"),
    [
        ("tested", (), True),
        ("tested", ("the search for a counterexample ran out of time",), False),
        ("refuted", (), False),
        ("vacuous", (), False),
        ("unknown", (), False),
    ],
)
def test_the_engine_has_the_last_word_on_a_guess(verdict, warnings, shown):
    answer = Result("guess", verdict, False, warnings=warnings)
    mender = Mender(read_statement("x**3 >= 0", infer=True), {"x": "-1"}, numeric.falsify, lambda _: answer)
    assert {repair.verdict for repair in mender.repairs()} == ({"tested"} if shown else set())


@pytest.mark.parametrize("fault", ["raise RuntimeError", "import os; os._exit(3)"])
def test_a_fault_in_the_suggestions_leaves_the_result_alone(fault, monkeypatch):
    monkeypatch.setattr(Mender, "repairs", lambda _: exec(fault))
    kept_pool().close()  # a worker has the fault only if it is forked now
    result = check("x >= 0", suggest=True)
    kept_pool().close()
    assert (result.verdict, result.reason, result.warnings, result.repairs) == ("refuted", "", (), ())


def test_a_result_that_is_expected_to_be_false_gets_no_repair():
    def statement(x: Real):
        show(x >= 0)

    assert suggested(theorem("a")(statement)).repairs
    assert not suggested(theorem("a", expect="false")(statement)).repairs
    assert not suggested(theorem("a", expect="undefined")(statement)).repairs


def test_bulk_json_has_repairs_only_on_request_and_only_for_the_first_failures(claims, run):
    file = claims(a="x >= 0", b="x**2 >= 0", c="x <= 0")

    def repaired(*options):
        results = json.loads(run("regretless", "check", file, "--json", "--jobs", 1, *options).stdout)["results"]
        return [bool(result["repairs"]) for result in results]

    assert repaired() == [False, False, False]
    assert repaired("--suggestions", 1) == [True, False, False]


def test_ask_check_and_pytest_show_repairs(claims, run):
    file, line = claims(a=FALSE_FOR_NEGATIVES), "repair    PROVED  assume x >= 0"
    for command in (("regretless", "ask", FALSE_FOR_NEGATIVES), ("regretless", "check", file), ("pytest", file)):
        done = run(*command)
        assert done.returncode == 1
        assert line in done.stdout


@theorem("mine.unmet")
def unmet(n: Size, x: Vector, c: Positive, other: Positive):
    given(x <= 1)
    show(c > 0)
    calc(c).lt(2 * c).eq(c + c)
    for i in each(n):
        with assuming(x[i] != 0):
            have(exp(-c * x[i]) <= 1 - c * x[i] + (c * x[i]) ** 2 / 2, by=exp_quadratic(c * x[i]))


@theorem("mine.unfinished")
def unfinished(m: Size, T: Size, a: Positive):
    draws(m, T)
    X = revealed("X", T)
    given(every(T, lambda t: E_t(t, exp(X[t])) <= 1))
    show(exp(-a) > 0, Pr(total(X) >= a) <= exp(-a))
    have(a > 0)


unmet.__test__ = unfinished.__test__ = False  # specimens, which are meant to fail


def test_a_false_step_shows_its_point_and_what_its_reason_lacks():
    result = check(unmet, timeout=None)
    assert result.steps[2].counterexample is not None
    assert "c*x[i] >= 0, a hypothesis of basics.exp_quadratic" in explain(result)
    facts = list(map(str, result.impasse.facts))
    assert facts == ["n >= 1", "c > 0", "all(x[i] <= 1 for i in range(n))", "c < c + c", "x[i] != 0"]


def test_an_unfinished_proof_shows_the_open_part_and_the_lemma_that_it_needs(monkeypatch):
    falsify = numeric.falsify
    monkeypatch.setattr(numeric, "falsify", lambda *given, seed, deep: falsify(*given))  # the quick pass will do
    result = suggested(unfinished)
    assert "every step is proved" in result.reason
    assert result.impasse.goal is unfinished.statement.conclusion.args[1]
    assert result.lemmas[0].id == "probability.exponential_tail"
    for text in ("at hand", "import exponential_tail"):
        assert text in explain(result)
    assert saved.decode(json.loads(json.dumps(saved.encode(result)))) == result
    page = render([result])
    assert all(text in page for text in ("The proof stops at the conclusion", "<dt>Have", "exponential_tail"))


def test_the_step_that_runs_out_of_time_is_named():
    def run_out(_):
        raise OutOfTime

    @theorem("mine.slow")
    def slow(x: Positive):
        show(x >= 0)
        have(x > -1)
        have(x > -2, by=[exp_quadratic(-x), Reason("", run_out)])

    result = check(slow, timeout=None)
    assert (result.verdict, result.impasse.step, result.steps[1].reason) == ("unknown", 1, "the prover ran out of time")
    assert [str(condition.formula) for condition in result.impasse.unmet] == ["-x >= 0"]


def test_repairs_survive_json_and_reach_the_report():
    result = suggested("n**2 <= 7*n", "n >= 0", INTEGER)
    assert saved.decode(json.loads(json.dumps(saved.encode(result)))) == result
    assert render([result]).count("A possible repair") == len(result.repairs) > 0
    assert "A possible repair" not in render([replace(result, repairs=())])


def test_the_bound_of_a_range_is_taken_for_an_integer():
    statement = read_statement("sum(x for t in range(T + floor(y))) >= 0", infer=True)
    assert {v.name: v.term.sort for v in statement.variables} == {"x": "real", "T": "int", "y": "real"}


def test_a_repair_counts_an_array_as_it_was_declared():
    result = check("sum(x) >= 0", let={"x": "real[1..T]"}, suggest=True)
    assert "assume all(x[t + 1] >= 0 for t in range(T))" in [repair.change for repair in result.repairs]
