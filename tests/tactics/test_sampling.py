"""The search's differentiator and its float evaluator, checked against each other."""

import numpy as np
import pytest

from regretless.checking.claims import read_statement
from regretless.tactics.core.derived import core
from regretless.tactics.sampling.batches import Batch
from regretless.tactics.sampling.evaluation import Point, evaluator, is_transparent
from regretless.tactics.symbolic import unknowns
from regretless.terms import var
from regretless.terms.derivatives import NotSmooth, derivative

X = var("x")
SMOOTH = ["x**3 - 2/x", "exp(-x)*log(1 + x)", "sqrt(1 + x**2)/x", "xlogy(x, x/3)", "x**x", "2**x*tanh(x)", "-cosh(2*x)"]


def term(text, let=None):
    return read_statement(f"{text} >= 0", [], {"x": "real", **(let or {})}).conclusion.args[0]


def at(value, x):
    return evaluator(core(value))(Point(lambda _: x), ())


@pytest.mark.parametrize("text", SMOOTH)
def test_a_derivative_is_the_limit_of_difference_quotients(text):
    f, h = term(text), 1e-6
    for form in (f, core(f)):
        assert at(derivative(form, X), 0.7) == pytest.approx((at(f, 0.7 + h) - at(f, 0.7 - h)) / (2 * h), rel=1e-6)


def test_a_kink_has_no_derivative_unless_it_is_constant():
    with pytest.raises(NotSmooth):
        derivative(term("abs(x)"), X)
    assert at(derivative(term("abs(y)*x", {"y": "real"}), X), -2) == 2


@pytest.mark.parametrize("text", [*SMOOTH, "max(x, 1) + floor(3*x)", "(1 if x > 1 else pi)"])
def test_a_batch_has_the_values_of_its_points(text):
    values = np.array([0.2, 0.7, 3.1], np.longdouble)
    batch = Batch({X: values}, np.zeros_like, len(values))
    assert list(map(float, batch(core(term(text))))) == pytest.approx([at(term(text), float(x)) for x in values])


def test_a_batch_gives_no_sign_to_what_rounding_can_explain():
    batch = Batch({X: np.array([0.3, 7], np.longdouble)}, np.zeros_like, 2)
    assert batch.vanishes(core(term("exp(log(x)) - x")))
    assert not batch.vanishes(core(term("exp(log(x)) - x + 10**(-12)")))


def test_an_operator_that_the_search_does_not_know_is_an_unknown_with_no_value():
    determinant = core(term("det(A)", {"n": "int", "A": "real[n, n]"}))
    assert unknowns(determinant) == (determinant,) and not is_transparent(determinant)


def test_a_point_counts_the_ranges_within_ranges_that_it_runs_through():
    nested = core(read_statement("sum(sum(i*j for j in range(i)) for i in range(n)) >= 0", let={"n": "int"}).conclusion)
    point = Point(lambda place: 50.0)
    assert evaluator(nested)(point, ()) and point.work > 50
