"""The words about functions and sets have their textbook values, exactly and in mpmath."""

import random

import pytest

from regretless.checking.claims import read_statement
from regretless.checking.stages.check import settle
from regretless.errors import BadInput
from regretless.numeric.construction.sampling import Sampler
from regretless.numeric.judge.certification import exactly
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.systems import Undecided, Undefined
from regretless.numeric.trials.precise import Precise


def exact(formula):
    statement = read_statement(formula)
    return exactly(statement, {}, settle, hints=Sampler).value(statement.conclusion)


def approximate(formula):
    return Evaluator(Precise()).value(read_statement(formula).conclusion)


HUBER = "lambda s: s**2/2 if abs(s) <= 1 else abs(s) - 1/2"
VALUES = [
    ("grad(lambda u: u[0]**2*u[1], [3, 5])", "[30, 9]"),
    ("grad(lambda u: norm(u)**2, [0, 0])", "[0, 0]"),
    ("grad(lambda u: norm(u), [3, 4])", "[3/5, 4/5]"),
    ("grad(lambda u: max(u[0], 2*u[1]), [1, 1])", "[0, 2]"),
    ("grad(lambda u: max(0, u[0])**2, [0, 1])", "[0, 0]"),
    ("grad(lambda u: -entropy(u), [1, 1])", "[1, 1]"),
    ("grad(lambda s: tanh(s)/(1 + s), 0)", "1"),
    (f"grad({HUBER}, 1)", "1"),
    ("hessian(lambda u: u[0]**2*u[1], [3, 5])", "[[10, 6], [6, 0]]"),
    ("bregman(lambda u: norm(u)**2/2, [1, 2], [4, 6])", "25/2"),
    ("dual(lambda u: norm(u, 1), [3, -4])", "4"),
    ("dual(lambda u: norm(u, inf), [3, -4])", "7"),
    ("dual(lambda u: 2*norm(u), [3, -4])", "5/2"),
]


@pytest.mark.parametrize("evaluate", [exact, approximate])
@pytest.mark.parametrize(("term", "value"), VALUES)
def test_a_word_has_its_value_and_no_other(evaluate, term, value):
    assert evaluate(f"{term} == {value}") is True
    assert evaluate(f"{term} == {value} + 1/1000") is False


@pytest.mark.parametrize("evaluate", [exact, approximate])
@pytest.mark.parametrize("term", ["grad(abs, 0)", "grad(lambda u: max(u[0], u[1]), [1, 1])", "grad(log, -1)"])
def test_there_is_no_gradient_at_a_kink_or_outside_the_domain(evaluate, term):
    with pytest.raises(Undefined):
        evaluate(f"{term} == 0")


@pytest.mark.parametrize(
    "function", ["lambda s: indicator(s > 0)", "lambda s: sqrt(s)**2", "lambda s: abs(s)**(1/2)", "lambda s: floor(s)"]
)
def test_a_jump_or_an_edge_is_never_given_a_gradient(function):
    with pytest.raises((Undecided, Undefined)):
        exact(f"grad({function}, 0) >= 0")


@pytest.mark.parametrize("order", ["1", "2", "inf"])
def test_a_dual_norm_is_the_greatest_inner_product_on_the_unit_ball(order):
    rng = random.Random(order)
    for _ in range(10):
        weights, g = [rng.randint(1, 4) for _ in range(2)], [rng.randint(-4, 4) or 1 for _ in range(2)]
        value, rays = f"dual(lambda u: norm({weights}*u, {order}), {g})", "for i in range(-4, 5) for j in range(-4, 5)"
        rounded = f"[i*{weights[1] ** 2}, j*{weights[0] ** 2}]" if order == "2" else f"[i*{weights[1]}, j*{weights[0]}]"
        best = f"max(dot({g}, {rounded})/norm({weights}*{rounded}, {order}) {rays} if i != 0 or j != 0)"
        assert exact(f"abs({value} - {best}) < 1e-12") is True


def random_formula(rng, depth):
    if not depth:
        return rng.choice(["u[0]", "u[1]", "1", "-2"])
    shapes = ["({} + {})", "({} * {})", "({} / {})", "max({}, {})", "min({}, {})", "abs({})", "abs({})**3", "({})**2"]
    shapes += ["max(0, {})**2", "({} if u[0] <= u[1] else {})", "sqrt(1 + ({})**2)", "log(1 + abs({}))"]
    return rng.choice(shapes).format(random_formula(rng, depth - 1), random_formula(rng, rng.randrange(depth)))


def test_exact_gradients_agree_with_difference_quotients():
    rng, judged = random.Random(0), 0
    for _ in range(150):
        gradient = f"grad(lambda u: {random_formula(rng, 3)}, {[rng.randint(-1, 2) for _ in range(2)]})"
        statement = read_statement(f"dot({gradient}, [1, 7]) == 0")
        term, outcomes = statement.conclusion.args[0], []
        for evaluator in (exactly(statement, {}, None), Evaluator(Precise())):
            try:
                outcomes.append(round(float(Precise().convert(evaluator.value(term))), 9))
            except Undefined:
                outcomes.append("undefined")
            except Undecided:
                break
        else:
            judged += 1
            assert outcomes[0] == outcomes[1], gradient
    assert judged > 100


@pytest.mark.parametrize(
    ("true", "false"),
    [
        ("convex(lambda s: s**2)", "concave(lambda s: s**2)"),
        ("smooth(lambda s: s**2, 2)", "smooth(lambda s: s**2, 1)"),
        ("strongly_convex(lambda s: s**2, 2)", "strongly_convex(lambda s: s**2, 3)"),
        ("lipschitz(abs, 1)", "lipschitz(abs, 1/2)"),
        ("increasing(lambda s: s**2, on=lambda s: s >= 0)", "decreasing(lambda s: s**2, on=lambda s: s >= 0)"),
        ("convex(lambda s: 0 <= s <= 1)", "convex(lambda s: abs(s) >= 1)"),
        ("subgradient(1/2, abs, 0)", "subgradient(2, abs, 0)"),
        ("minimizes(1, abs, lambda s: s >= 1)", "minimizes(0, abs, lambda s: s >= 1)"),
        ("projection([1, 0], [2, 0], lambda u: u[0] <= 1)", "projection([1, 1], [2, 0], lambda u: u[0] <= 1)"),
    ],
)
def test_a_property_is_certified_and_its_neighbour_denied(true, false):
    assert exact(true) is True
    assert exact(false) is False


@pytest.mark.parametrize(
    ("formula", "message"),
    [
        ("convex(x)", "must be a function"),
        ("convex(f, K)", "on=K"),
        ("smooth(f, x)", "argument 2 must be a number"),
        ("grad(f, z) == 0", "must be a vector of size n"),
        ("minimizes(x, f, f)", "must be a set"),
    ],
)
def test_a_misfit_is_named(formula, message):
    let = {"n": "int", "m": "int", "x": "real[n]", "z": "real[m]", "f": "real[n] -> real", "K": "set[n]"}
    with pytest.raises(BadInput, match=message):
        read_statement(formula, let=let)
