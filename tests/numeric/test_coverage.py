"""A search reaches every admissible region, and its evidence counts only what was decided."""

import random
from fractions import Fraction

import pytest

from regretless.checking.claims import read_statement
from regretless.checking.stages.check import settle
from regretless.language import for_all, given, log, show, theorem, unknown_function, vector
from regretless.numeric import WrongWitness, certify, falsify
from regretless.numeric.construction.building import Builder
from regretless.numeric.construction.plan import Plan
from regretless.numeric.judge.certification import exactly
from regretless.numeric.judge.systems import Undecided, Undefined

WRAPPERS = [
    "floor(@)", "ceil(@)", "abs(@)", "(@)**2", "(@)**3", "(@)**4", "(@)**-1", "(@)**-2", "(@)**(1/2)", "sqrt(@)",
    "exp(@)", "log(@)", "2**(@)", "1/(@)", "max(@, 1)", "min(@, y)", "-(@)", "(@ - 1)", "(2*@ + y)", "(y*@)", "(@)/y",
    "(y*(@)**2 + x)",
]  # fmt: skip
GRID = [Fraction(k, 4) for k in (-18, -9, -8, -4, -3, -1, 0, 1, 2, 4, 5, 8, 11, 18)]


def random_hypothesis(rng):
    side = "x"
    for wrapper in rng.choices(WRAPPERS, k=rng.randint(1, 3)):
        side = wrapper.replace("@", side)
    return f"{side} {rng.choice(['<', '<=', '>', '>='])} {rng.choice(['-2', '-1/2', '0', '1', '3/2', '4', 'y'])}"


def is_admissible(statement, point):
    try:
        return all(exactly(statement, point, None).value(hypothesis) for hypothesis in statement.hypotheses)
    except (Undefined, Undecided):
        return False


def can_build(plan, point):
    outside = []

    def choose(cell, interval, _):
        value = point[cell]
        for end, way in ((interval.low, 1), (interval.high, -1)):
            outside.append(end is not None and way * (value - end.near) < -1e-20)
        return value

    return plan.build(choose) is not None and not any(outside)


def test_a_wide_plan_can_build_every_admissible_point_and_so_can_one_that_is_not_narrowed():
    rng, reached = random.Random(0), 0
    for _ in range(300):
        given = [random_hypothesis(rng) for _ in range(rng.randint(1, 2))]
        statement = read_statement("x < y", given, {"x": "real", "y": "real"})
        start = Builder(statement, rng).unroll({}, statement.variables)
        plans = [Plan(*start, rng, variant, wide) for variant, wide in ((0, True), (1, True), (0, False))]
        for _ in range(8):
            point = {variable.term: rng.choice(GRID) for variable in statement.variables}
            if is_admissible(statement, point):
                reached += 1
                assert all(plan.narrowed or can_build(plan, point) for plan in plans), (given, point)
        assert not plans[0].narrowed
    assert reached > 400


@pytest.mark.parametrize(
    ("given", "false", "true"),
    [
        ("ceil(x) >= 5", "x >= 5", "x > 4"),
        ("floor(x) <= 5", "x <= 5.9", "x < 6"),
        ("floor(x) == 5", "x <= 5.9", "x < 6"),
        ("ceil(1/x) == 5", "x <= 0.24", "x < 1/4"),
        ("max(x, 0) == 0", "x >= -7", "x <= 0"),
        ("1/x <= 1", "x >= 1", "x >= 1 or x < 0"),
        ("x**4 >= 1", "x >= 1", "abs(x) >= 1"),
        ("x >= 2000", "1 - exp(-x) >= 1", "1 - exp(-x) < 1"),
        ("x >= 2000", "sqrt(1 + exp(-x)) <= 1", "sqrt(1 + exp(-x)) > 1"),
        ("x == 10**9", "exp(-x) + 1 <= 1", "exp(-x) + 1 > 1"),
    ],
)
def test_a_claim_that_fails_in_a_far_piece_or_by_very_little_is_refuted(given, false, true):
    assert falsify(read_statement(false, [given], infer=True), deep=True).finding.verdict == "refuted"
    assert falsify(read_statement(true, [given], infer=True)).finding is None


def test_a_comparison_that_cannot_be_decided_is_no_point():
    search = falsify(read_statement("tanh(x) >= 1", ["x >= 10**6"], infer=True))
    assert (search.points, search.least_slack) == (0, None)


def test_a_point_counts_once():
    assert falsify(read_statement("k*k <= 10", ["0 <= k <= 3"], {"k": "int"}), deep=True).points == 4


def test_the_least_slack_is_zero_only_at_an_exact_tie():
    assert falsify(read_statement("x <= x*x + 1/4", infer=True)).least_slack == "0"
    assert float(falsify(read_statement("x + y <= x + y + 1", infer=True)).least_slack) == 1


def test_the_sizes_that_were_reached_are_reported():
    let = {"n": "int", "x": "real[n]"}
    assert falsify(read_statement("sum(x[i]**2 for i in range(n)) >= -1", ["n <= 3"], let)).sizes == {"n": 3}


@pytest.mark.parametrize("in_a_vector", [False, True])
def test_a_function_that_discards_an_undefined_argument_leaves_the_hypothesis_undefined(in_a_vector):
    def claim(argument):
        def author():
            f = unknown_function("f", on=1) if in_a_vector else unknown_function("f")
            wrapped = (lambda s: vector(1, lambda i: s)) if in_a_vector else lambda s: s
            given(for_all(lambda s: f(wrapped(argument(s))) <= 0))
            show(f(wrapped(0)) < 0)

        return theorem("claim")(author).statement

    assert certify(claim(lambda s: log(1 + s * s)), {"f": lambda s: 0}, settle).verdict == "refuted"
    with pytest.raises(WrongWitness):
        certify(claim(log), {"f": lambda s: 0}, settle)
