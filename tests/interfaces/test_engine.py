"""The verdict table, and what stops a wrong or empty pass."""

import sys
import time
from fractions import Fraction

import pytest

from regretless import BadInput, check, check_all, explain, kernel, numeric, tactics
from regretless.checking.claims import read_statement
from regretless.checking.workers import kept_pool
from regretless.language import Instances, Real, Size, Vector, calc, given, have, show, theorem, total
from regretless.language.proposition import Proposition
from regretless.tactics.core.method import FULL, ROUTINE


def decide(subject, *given, **options):
    return check(subject, given, timeout=None, **options)


def claim(show, *given, **metadata):
    return Proposition.of("claim", read_statement(show, given, infer=True), **metadata)


@pytest.mark.parametrize(
    ("show", "given", "verdict"),
    [
        ("x**2 >= 0", [], "proved"),
        ("9**9**9**9 > 0", [], "proved"),
        ("x**2 > 0", [], "refuted"),
        ("x/x == 1", [], "undefined"),
        ("x/x == 1", ["x != 0"], "proved"),
        ("1/x > 0", [], "refuted"),
        ("x == 5", ["x < 0", "x > 1"], "vacuous"),
    ],
)
def test_each_kind_of_claim_gets_its_verdict(show, given, verdict):
    result = decide(show, *given)
    assert (result.verdict, result.passed) == (verdict, verdict == "proved")
    assert (result.counterexample is not None) == (verdict in ("refuted", "undefined"))


@pytest.mark.parametrize("expect", [None, "true", "false", "undefined", "vacuous"])
def test_an_expectation_decides_the_pass_and_never_the_verdict(expect):
    true, false = decide(claim("x**2 >= 0", expect=expect)), decide(claim("x**2 > 0", expect=expect))
    assert (true.verdict, false.verdict) == ("proved", "refuted")
    assert (true.passed, false.passed) == (expect in (None, "true"), expect == "false")


def test_a_witness_is_checked_and_never_believed():
    wrong = decide(claim("x**2 >= 0", witness={"x": "1"}))
    assert wrong.verdict == "proved" and "wrong witness" in wrong.warnings[0]
    right = decide(claim("x < 12345", witness={"x": "20001"}))
    assert right.verdict == "refuted" and right.counterexample.values == {"x": "20001"} and not right.warnings


def test_a_false_point_outranks_a_witness_that_is_only_undefined():
    assert decide(claim("1/x > 0", witness={"x": "0"})).verdict == "refuted"


def test_each_link_of_a_chain_has_its_own_verdict():
    result = decide("x**2 <= x <= x**3 <= 1", "0 < x < 1")
    assert [result.verdict, *(step.verdict for step in result.steps)] == ["refuted", "proved", "refuted", "proved"]
    assert 0 < Fraction(result.steps[1].counterexample.values["x"]) < 1
    assert [step.verdict for step in decide("x**2 <= x <= 1", "0 < x < 1").steps] == ["proved", "proved"]


def test_a_link_that_is_false_only_where_the_chain_is_undefined_does_not_refute_it():
    result = decide("-sqrt(x) <= x <= 2*x")
    assert [result.verdict, *(step.verdict for step in result.steps)] == ["undefined", "undefined", "refuted"]


def test_a_proof_with_no_admissible_point_does_not_pass(monkeypatch):
    monkeypatch.setattr(tactics, "prove_vacuous", lambda statement: None)
    result = decide("x == 5", "x < 0", "x > 1")
    assert (result.verdict, result.passed) == ("unknown", False)
    assert "no point was found" in result.reason


def test_a_proof_of_another_statement_is_not_accepted(monkeypatch):
    other = claim("x**2 >= 0").prove()
    monkeypatch.setattr(Proposition, "prove", lambda self, lines=None: other)
    assert decide("x**2 + 1 >= 0").verdict == "tested"


def test_a_proof_together_with_a_counterexample_fails_loudly(monkeypatch):
    @theorem("wrong", expect="false")
    def wrong(x: Real):
        show(x > 0)
        have(x * x >= 0)

    monkeypatch.setattr(Proposition, "prove", lambda self, lines=None: kernel.TRUTH)
    monkeypatch.setattr(kernel, "proves", lambda theorem, formula: True)
    result = decide(wrong)
    assert (result.verdict, result.passed) == ("unknown", False)
    assert "BUG" in result.reason


def test_a_false_step_is_named_with_its_line_and_a_counterexample():
    @theorem("detour")
    def detour(x: Real):
        given(x >= 0)
        show(x <= x * x + 1)
        calc(x).le(x * x).le(x * x + 1)

    result = decide(detour)
    assert (result.verdict, result.passed, result.steps[0].verdict) == ("unknown", False, "refuted")
    assert 0 < Fraction(result.steps[0].counterexample.values["x"]) < 1
    line = int(detour.place.rpartition(":")[2]) + 4
    assert f"test_engine.py:{line}: the proof breaks at step 1" in explain(result)


def test_only_a_step_that_the_instances_break_gets_a_short_search(monkeypatch):
    @theorem("detour")
    def detour(x: Real):
        show(x <= x * x + 1)
        have(x * x >= 0)
        have(x <= x * x)

    efforts, module = [], sys.modules["regretless.tactics.replay"]
    deepen = module.deepen
    monkeypatch.setattr(module, "deepen", lambda *arguments: efforts.append(arguments[2]) or deepen(*arguments))
    assert decide(detour).impasse.step == 1
    assert efforts == [FULL, ROUTINE, FULL]


def test_a_theorem_reports_what_it_uses_and_what_is_cited_under_it():
    @theorem("classic", cited=True)
    def classic(x: Real):
        show(x**4 >= 0)

    @theorem("middle")
    def middle(x: Real):
        show(x**4 + 1 > 0, by=classic(x))

    assert decide(classic).verdict == "cited"
    result = decide(middle)
    assert (result.verdict, result.uses, result.cites) == ("proved", ("classic",), ("classic",))


def test_a_false_citation_is_refuted():
    assert decide(claim("x**3 >= 0", cited=True)).verdict == "refuted"


@pytest.mark.parametrize(("scale", "verdict"), [(2, "proved"), (3, "unknown")])
def test_a_theorem_about_the_wrong_algorithm_does_not_pass(scale, verdict):
    @theorem("doubling", instances=Instances(run=lambda x: {"y": [scale * entry for entry in x]}))
    def doubling(n: Size, x: Vector, y: Vector):
        given(y == 2 * x)
        show(total(y) == 2 * total(x))

    assert decide(doubling).verdict == verdict


def test_instances_that_never_meet_the_hypotheses_are_no_pass():
    @theorem("idle", instances=Instances(run=lambda x: None))
    def idle(x: Real):
        show(x * x >= 0)

    assert decide(idle).verdict == "unknown"


def test_a_prover_that_overruns_leaves_the_claim_tested(monkeypatch):
    monkeypatch.setattr(Proposition, "prove", lambda self, lines=None: time.sleep(600))
    kept_pool().close()  # a worker has the slow prover only if it is forked now
    result = check("x**2 >= 0", timeout=3)
    kept_pool().close()
    assert result.verdict == "tested" and "the prover ran out of time" in result.warnings


def test_a_prover_that_crashes_loses_only_the_proof(monkeypatch):
    monkeypatch.setattr(Proposition, "prove", lambda self, lines=None: 1 / 0)
    result = decide("x**2 >= 0")
    assert result.verdict == "tested" and "ZeroDivisionError" in result.warnings[0]


def test_without_the_numerics_nothing_passes(monkeypatch):
    monkeypatch.setattr(numeric, "falsify", lambda *_, **__: 1 / 0)
    assert decide("x**2 >= 0").verdict == "unknown"


def test_an_edited_file_is_read_again(write):
    text = '@theorem("edited")\ndef edited(x: Real):\n    show(x * x {} 0)\n'
    assert [result.verdict for result in check_all(write("edited.py", text.format(">=")))] == ["proved"]
    assert [result.verdict for result in check_all(write("edited.py", text.format("<=")))] == ["refuted"]


def test_bad_input_from_python_raises(claims):
    with pytest.raises(BadInput, match="`y` is not declared"):
        check_all(claims(one="y > 0"))
    with pytest.raises(BadInput, match="timeout"):
        check("x > 0", timeout=0)
