"""Instances are built or run, and hypotheses, steps and conclusion are all checked on them."""

from dataclasses import replace
from fractions import Fraction

import pytest
from hypothesis import strategies as st

from regretless import tactics
from regretless.checking.claims import read_statement
from regretless.errors import BadInput
from regretless.kernel import AXIOMS
from regretless.language import (
    E,
    E_t,
    Positive,
    Real,
    Size,
    Vector,
    between,
    dot,
    draws,
    every,
    exists,
    exp,
    for_all,
    maximum,
    path,
    revealed,
    show,
    theorem,
    total,
    unknown_function,
    where,
)
from regretless.language import given as assume
from regretless.numeric import Instances, certify, examine, falsify, second_opinion
from regretless.numeric.trials.axioms import test_formula as try_formula
from regretless.terms import VECTOR, Local, Step, node, var
from regretless.terms.expr import function
from regretless.terms.parse import parse

DESCENT = {"T": "int", "eta": "real", "G": "real", "g": "real[T]", "x": "real[T + 1]"}
RECURSION = ["T >= 0", "eta > 0", "x[0] == 0", "all(x[t + 1] == x[t] - eta*g[t] for t in range(T))"]
REGRET = "sum(g[t]*x[t] for t in range(T)) <= eta/{}*sum(g[t]**2 for t in range(T))"


def settle(formula):
    return tactics.prove(formula) is not None


def descent(T, eta, g, sign=-1):
    return {"x": [sign * eta * sum(g[:t]) for t in range(T + 1)]}


def regret(divisor=2, *more):
    return read_statement(REGRET.format(divisor), [*RECURSION, *more], DESCENT)


def statement_of(author):
    return theorem("example")(author).statement


def test_points_are_built_from_the_statement_alone():
    result = examine(regret())
    assert result.failure is None and result.nontrivial and result.conclusion.points >= 12
    assert result.conclusion.least_slack == "0"
    assert examine(regret(8)).failure.finding.verdict == "refuted"
    assert examine(regret(), seed=3) == examine(regret(), seed=3)


def test_a_run_that_breaks_a_hypothesis_is_a_failure_and_not_a_filter():
    assert examine(regret(), instances=Instances(run=descent)).failure is None
    failure = examine(regret(), instances=Instances(run=lambda T, eta, g: descent(T, eta, g, 1))).failure
    assert (failure.part, failure.index) == ("hypothesis", 3)


def test_an_error_far_below_double_precision_is_caught():
    def run(ctx, T, eta, g):
        return descent(T, eta * (1 + ctx.mpf(10) ** -60), g)

    assert examine(regret(), instances=Instances(run=run)).failure.part == "hypothesis"


def test_a_bound_is_fitted_to_the_run_only_if_the_author_says_so():
    statement = regret(2, "all(abs(x[t]) <= G for t in range(T + 1))")
    fitted = examine(statement, instances=Instances(run=descent, fit=("G",)))
    assert fitted.failure is None and fitted.conclusion.points >= 12
    assert examine(statement, instances=Instances(run=descent)).failure.part == "hypothesis"


def test_a_run_that_discards_everything_or_raises_is_reported():
    discarded = examine(regret(), instances=Instances(run=lambda T: None))
    assert discarded.conclusion.points == 0 and "discarded" in discarded.reason
    assert "ZeroDivisionError" in examine(regret(), instances=Instances(run=lambda T: 1 / 0)).failure.message


def test_draws_sizes_and_tight_instances_reach_the_run():
    seen = []

    def run(T, eta, g, colour):
        seen.append((T, eta, colour))
        return descent(T, eta, g)

    draw = {"colour": ["red"], "eta": lambda T: st.just(Fraction(1, T))}
    examine(regret(), instances=Instances(run=run, draw=draw, sizes={"T": (1, 2)}, tight=[{"T": 8, "eta": "3"}]))
    assert set(seen) == {(8, 3, "red"), (1, 1, "red"), (2, 0.5, "red")}
    assert "not admissible" in examine(regret(), instances=Instances(tight=[{"eta": -1}])).failure.message


@pytest.mark.parametrize(
    ("run", "message"), [(lambda rate: {}, "`rate` is neither"), (lambda T: {"x": [0.1] * (T + 1)}, "mpmath numbers")]
)
def test_a_misspelt_name_or_a_float_is_bad_input(run, message):
    with pytest.raises(BadInput, match=message):
        examine(regret(), instances=Instances(run=run))


def test_each_step_is_checked_in_its_scope():
    statement = regret()
    t = var("t", "int")
    variables = [*statement.variables, replace(statement.variables[0], term=t)]

    def step(claim, guard="T >= 0"):
        scope = Local("all", t, (parse("0"), parse("T", variables))), Local("implies", None, (parse(guard, variables),))
        return Step(parse(claim, variables), scope)

    steps = [step("x[t + 1] <= x[t]", "g[t] >= 0"), step("1 < 0", "eta < 0"), step("x[t + 1] <= x[t]")]
    assert [tally.points > 0 for tally in examine(statement, steps[:2]).steps] == [True, False]
    failure = examine(statement, steps).failure
    assert (failure.part, failure.index, failure.finding.verdict) == ("step", 2, "refuted")


def _martingale(bound):
    def author(m: Size, T: Size):
        draws(m, T)
        X = revealed("X", T)
        assume(between(-1, X, 1), every(T, lambda t: E_t(t, X[t]) == 0))
        show(E(total(X) ** 2) <= bound * T)

    return statement_of(author)


def test_laws_and_processes_are_built_on_trees():
    result = examine(_martingale(1))
    assert result.failure is None and result.nontrivial
    false = _martingale(Fraction(9, 10))
    finding = falsify(false).finding or falsify(false, deep=True).finding
    assert certify(false, finding.values).verdict == "refuted"


@pytest.mark.parametrize(
    ("curve", "slope", "holds"),
    [
        (lambda s: exp(2 * s), lambda s: 2 * exp(2 * s), True),
        (lambda s: exp(2 * s), lambda s: exp(2 * s), False),
        (lambda s: maximum(s, 1), lambda s: where(s >= 1, 1, 0), True),
        (lambda s: maximum(s, 1), lambda s: where(s > 1, 1, 0), False),
        (lambda s: where(s >= 1, 1, 0), lambda s: 0, False),
    ],
)
def test_a_path_needs_its_right_derivative_and_no_jump(curve, slope, holds):
    def author(b: Positive):
        show(path(curve, slope, 0, b))

    assert (examine(statement_of(author)).failure is None) == holds


def test_exists_tries_tiny_values_and_a_miss_proves_nothing():
    def near(epsilon: Positive):
        show(exists(lambda s: (s > 0) & (exp(s) <= 1 + epsilon / 1000)))

    def hidden(a: Real):
        show(exists(lambda s: s**3 == a**2 + 11))

    assert examine(statement_of(near)).conclusion.points >= 12
    missed = examine(statement_of(hidden))
    assert missed.failure is None and missed.conclusion.points == 0 and "samples" in missed.reason
    root = Instances(samples={"s": lambda ctx, a: [ctx.cbrt(a**2 + 11)]})
    assert examine(statement_of(hidden), instances=root).conclusion.points >= 12
    assert examine(statement_of(hidden), instances=Instances(samples={"s": [1]})).failure.part == "conclusion"


def _tangent(sign):
    def author(n: Size, x: Vector, y: Vector, g: Vector):
        f = unknown_function("f", on=n)
        assume(for_all(lambda v: f(v) >= f(x) + dot(g, v - x), n))
        show(sign * (f(y) - f(x) - dot(g, y - x)) >= 0)

    return statement_of(author)


def test_a_hypothesis_on_all_vectors_is_certified_only_by_the_prover():
    witness = {"n": 1, "x": [1], "y": [0], "g": [2], "f": function(lambda v: v(0) ** 2, VECTOR)}
    assert certify(_tangent(-1), witness, settle).verdict == "refuted"
    for wrong, prover in (({}, None), ({"g": ["2.000001"]}, settle)):
        with pytest.raises(ValueError, match="cannot be judged|is false"):
            certify(_tangent(-1), witness | wrong, prover)


@pytest.mark.parametrize("name", AXIOMS)
def test_every_axiom_holds_on_points_that_meet_its_premises(name):
    result = try_formula(AXIOMS[name], count=12)
    assert result.failure is None and result.conclusion.points > 0


@pytest.mark.parametrize("name", ["inverse", "sqrt", "exp_log", "sum_step", "expect_step", "power_step", "path_log"])
def test_an_axiom_without_its_guard_fails(name):
    premise, conclusion = AXIOMS[name].args
    weakened = node("implies", premise.args[0], conclusion) if name == "path_log" else conclusion
    assert try_formula(weakened, count=100).failure is not None


@pytest.mark.parametrize(
    ("show", "given", "agrees"),
    [
        ("sum((x[i] - 1)**2 for i in range(n)) == sum(x[i]**2 - 2*x[i] for i in range(n)) + n", [], True),
        ("sum((x[i] - 1)**2 for i in range(n)) == sum(x[i]**2 - 2*x[i] for i in range(n)) + 2", [], False),
        ("sum(3*x[i] for i in range(n)) == 3", ["sum(x[i] for i in range(n)) == 1"], True),
        ("sum(x[i] for i in range(n)) == 0", ["sum(x[i]**2 for i in range(n)) <= 0"], None),
        ("sum(x[i]*sqrt(3 + 2*sqrt(2)) for i in range(n)) == (1 + sqrt(2))*sum(x[i] for i in range(n))", [], None),
    ],
)
def test_sympy_expands_identities_at_two_sizes(show, given, agrees):
    statement = read_statement(show, given, {"n": "int", "x": "real[n]"})
    assert second_opinion(statement, Step(statement.conclusion)).agrees is agrees


@pytest.mark.parametrize(("factor", "agrees"), [(3, True), (2, False)])
def test_sympy_differentiates_paths(factor, agrees):
    def author(b: Real):
        show(path(lambda s: s**3, lambda s: factor * s**2, 0, b))

    statement = statement_of(author)
    assert second_opinion(statement, Step(statement.conclusion)).agrees is agrees
    assert second_opinion(regret(), Step(regret().conclusion)) is None
