"""An algorithm's instances become exact points, and the falsifier searches near them."""

from dataclasses import replace
from fractions import Fraction

import pytest

from regretless.checking.claims import read_statement
from regretless.numeric import Instances, examine, falsify, search_near
from regretless.numeric.judge.points import write_point
from regretless.numeric.trials.exact_points import exact_points

LET = {"x": "real", "y": "real", "z": "real"}
EQUATIONS = ["x**3 + x + y**3 + y == 38/25", "x**5 + x*y + y**5 == 1025/3125 + 4/25"]  # no formula solves them
SOLVED = Instances(lambda ctx: {"x": ctx.mpf(1) / 5, "y": ctx.mpf(4) / 5, "z": ctx.mpf(3)}, count=1)


def test_rationals_and_their_roots_are_recognised_and_other_numbers_are_left_out():
    statement = read_statement("x + y <= z", [], LET)
    made = Instances(lambda ctx: {"x": ctx.mpf(2) / 7, "y": -ctx.sqrt(3), "z": ctx.pi}, count=1)
    assert write_point(statement, next(exact_points(statement, made))) == {"x": "2/7", "y": "-sqrt(3)"}


def test_a_failure_on_a_run_is_certified_at_the_run_itself():
    false, true = (read_statement(show, EQUATIONS, LET) for show in ("x*y >= 1/6", "x*y >= 1/7"))
    assert falsify(false).finding is None
    assert examine(false, instances=SOLVED).failure.finding.values == {"x": "1/5", "y": "4/5", "z": "3"}
    assert examine(true, instances=SOLVED).failure is None


def test_a_search_near_a_point_changes_only_what_it_must():
    statement = read_statement("x*y <= z", [*EQUATIONS, "z >= 1"], LET)
    points = list(exact_points(statement, SOLVED))
    assert search_near(statement, points).finding is None
    weaker = replace(statement, hypotheses=statement.hypotheses[:-1])
    values = search_near(weaker, points, failing=statement.hypotheses[-1:]).finding.values
    assert (values["x"], values["y"]) == ("1/5", "4/5") and Fraction(values["z"]) < Fraction(4, 25)


def test_a_point_that_breaks_a_hypothesis_is_mended_before_it_refutes():
    statement = read_statement("x*y >= 1/6", EQUATIONS, LET)
    wrong = Instances(lambda ctx: {"x": ctx.mpf(1) / 5, "y": ctx.mpf(3) / 5, "z": ctx.mpf(3)}, count=1)
    assert search_near(statement, list(exact_points(statement, wrong))).finding.values["y"] == "4/5"


@pytest.mark.parametrize(
    ("show", "is_false"), [("sum(a) <= 1", True), ("sum(b) <= 1", True), ("dot(a, b) <= 0", False)]
)
def test_either_factor_of_a_zero_product_may_vanish(show, is_false):
    given = ["all(a[i]*b[i] == 0 for i in range(n))"]
    statement = read_statement(show, given, {"n": "int", "a": "real[n]", "b": "real[n]"})
    assert (falsify(statement).finding is not None) == is_false
