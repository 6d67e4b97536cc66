"""Every axiom is tested numerically, and the test has the power to catch a false one."""

import pytest

from regretless.kernel import AXIOMS
from regretless.numeric.trials.axioms import test_formula as examine
from regretless.terms import CURVE, node, replace, substitute, subterms, var
from regretless.terms.expr import Expr, function
from regretless.terms.vocabulary import maximum, where


def instance(name):
    """Two random curves never agree on an interval, so that axiom gets one that leaves the other at its end."""
    f, df, d = Expr(var("f", CURVE)), Expr(var("df", CURVE)), Expr(var("d"))
    g, dg = function(lambda s: f(s) + maximum(0, s - d)), function(lambda s: df(s) + where(s >= d, 1, 0))
    values = {var("g", CURVE): g.term, var("dg", CURVE): dg.term}
    return substitute(AXIOMS[name], values if name == "path_restrict" else {})


@pytest.mark.parametrize("name", AXIOMS)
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


@pytest.mark.parametrize("name", AXIOMS)
def test_a_spoiled_axiom_is_caught(name):
    assert examine(spoiled(instance(name)), count=12).failure is not None
