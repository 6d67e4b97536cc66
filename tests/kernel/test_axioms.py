"""Every axiom is tested numerically, and the test has the power to catch a false one."""

import random

import pytest
from trials.naive import UNIVERSE, Total

from regretless.kernel import AXIOMS
from regretless.numeric.trials.axioms import test_formula as examine
from regretless.terms import BOOL, CURVE, REAL, Fn, make, node, replace, substitute, subterms, var
from regretless.terms.expr import Expr, function
from regretless.terms.vocabulary import maximum, where

SAMPLED = [name for name in AXIOMS if name != "completeness"]  # no sample hits a least upper bound


def instance(name):
    """Two random curves never agree on an interval, so that axiom gets one that leaves the other at its end."""
    f, df, d = Expr(var("f", CURVE)), Expr(var("df", CURVE)), Expr(var("d"))
    g, dg = function(lambda s: f(s) + maximum(0, s - d)), function(lambda s: df(s) + where(s >= d, 1, 0))
    values = {var("g", CURVE): g.term, var("dg", CURVE): dg.term}
    return substitute(AXIOMS[name], values if name == "path_restrict" else {})


@pytest.mark.parametrize("name", SAMPLED)
def test_an_axiom_holds_at_points_that_meet_its_guard(name):
    found = examine(instance(name), count=12)
    assert found.failure is None
    assert found.conclusion.points > 0


def spoiled(formula):
    """The formula with a wrong derivative, or with its last comparison negated."""
    if formula.op == "implies":
        return node("implies", formula.args[0], spoiled(formula.args[1]))
    if formula.op == "path":
        curve, _, start, end = formula.args
        return node("path", curve, curve, start, end)
    last = [part for part in subterms(formula) if part.op in ("le", "lt", "ge", "gt", "eq") and not part.depth][-1]
    return replace(formula, {last: node("not", last)})


@pytest.mark.parametrize("name", SAMPLED)
def test_a_spoiled_axiom_is_caught(name):
    assert examine(spoiled(instance(name)), count=12).failure is not None


def holds_on_finite_orders(formula):
    """The quantifiers range over a few reals, among which every set with a member has a greatest."""
    reals = UNIVERSE[REAL]
    for seed in range(200):
        rng = random.Random(seed)
        heights, members = {s: rng.choice(reals) for s in reals}, rng.sample(reals, rng.randrange(len(reals)))
        values = {var("f", CURVE): heights.get, var("K", Fn(REAL, BOOL)): members.__contains__}
        values |= {var(name): rng.choice(reals) for name in "xy"}
        if not Total({variable: lambda _, value=value: value for variable, value in values.items()}).value(formula):
            return False
    return True


def test_completeness_holds_and_no_strict_version_does():
    formula = AXIOMS["completeness"]
    assert holds_on_finite_orders(formula)
    premise, conclusion = formula.args
    least = [part for part in subterms(conclusion) if part.op == "le" and all(x.op == "bound" for x in part.args)]
    assert not holds_on_finite_orders(
        node("implies", premise, replace(conclusion, {least[0]: make("lt", least[0].args)}))
    )
