"""The `steps` of a claim each get a verdict, help the proof, and never change what is claimed."""

import json

import pytest

from regretless import check_all

IRRATIONAL = "k**2 != 2*j**2"  # true, and beyond the prover


@pytest.fixture
def outline(write):
    def outline(show, *steps):
        text = f"""
            [[claim]]
            name = "outline"
            let = {{ x = "real", k = "int", j = "int" }}
            given = ["x >= 0", "k >= 1", "j >= 1"]
            steps = {json.dumps(steps)}
            show = "{show}"
        """
        [result] = check_all(write("outline.claims.toml", text), timeout=None)
        return result.status, result.verdict, [step.verdict for step in result.steps]

    return outline


def test_steps_are_joined_into_a_proof_of_the_claim(outline):
    steps = ("1 + x <= exp(x)", "log(1 + x) <= x")
    assert outline("log(1 + x) < exp(x)", *steps) == ("passed", "proved", ["proved", "proved"])


def test_a_false_step_fails_a_true_claim_and_is_no_fact_for_the_others(outline):
    assert outline("x + 1 > 0", "x >= 1", "x > 0", "x > -1") == ("failed", "unknown", ["refuted", "refuted", "proved"])


def test_a_false_step_does_not_save_a_false_claim(outline):
    assert outline("x > 0", "x >= 1") == ("failed", "refuted", ["refuted"])


def test_a_step_must_be_defined(outline):
    assert outline("x + 1 > 0", "x/x*0 == 0") == ("failed", "unknown", ["undefined"])


def test_what_follows_from_an_undecided_step_is_not_proved(outline):
    found = outline("k**2 + 2 != 2*j**2 + 2", IRRATIONAL, "k**2 + 1 != 2*j**2 + 1")
    assert found == ("undecided", "unknown", ["tested", "unknown"])
