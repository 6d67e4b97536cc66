"""The evaluator means what the language means, in every number system."""

import random
from fractions import Fraction

import numpy as np
import pytest

from regretless.numeric import falsify
from regretless.numeric.construction.grounding import Ground
from regretless.numeric.construction.witnesses import read_point
from regretless.numeric.judge.balls import Balls, schedule
from regretless.numeric.judge.evaluation import Evaluator
from regretless.numeric.judge.exact import Exact
from regretless.numeric.judge.functions import Table
from regretless.numeric.judge.systems import TooLarge, Undecided, Undefined
from regretless.numeric.search import batch
from regretless.numeric.trials.precise import Precise, Total
from regretless.terms import HISTORY, INT, LAW, ONE, ZERO, Statement, Variable, apply, lam, node, num, var
from regretless.terms.declarations import declare
from regretless.terms.definedness import Definedness
from regretless.terms.parse import parse

N = declare("n", "int")[0]
X, Y, V = declare("x", "real")[0], declare("y", "real")[0], declare("v", "real[n]", [N])[0]
VARIABLES = (N, X, Y, V)
SYSTEMS = pytest.mark.parametrize("numbers", [Exact, Precise])


def value(numbers, text):
    return Evaluator(numbers()).value(parse(text))


@SYSTEMS
@pytest.mark.parametrize(
    "text",
    ["1/0", "log(0)", "sqrt(-1)", "0**-1", "(-8)**(1/3)", "0*(1/0)", "sqrt(-1)**0", "xlogy(1, 0)", "xlogy(0, 1/0)",
     "max(i for i in range(0))", "min(i for i in range(3) if i > 5)", "1/0 > 0 or 1 > 0",
     "all(1/i > 1 for i in range(3))"],
)  # fmt: skip
def test_partial_operators_are_undefined_outside_their_domains(numbers, text):
    with pytest.raises(Undefined):
        value(numbers, text)


@SYSTEMS
@pytest.mark.parametrize(
    "text",
    ["0**0 == 1", "xlogy(0, 0) == 0", "(-2)**(6/2) == -8", "1 > 0 or 1/0 > 0", "not (0 > 1 and 1/0 > 0)",
     "(1 if 1 > 0 else 1/0) == 1", "not all(1/(2 - i) > 1 for i in range(3))", "any(1/(1 - i) > 0 for i in range(3))",
     "sum(1 for i in range(3, 1)) == 0", "prod(i for i in range(1, 5)) == 24", "floor(-1/2) == -1", "ceil(-1/2) == 0",
     "sum(sum(j for j in range(i)) for i in range(5)) == 10", "max(1/i for i in range(3) if i > 0) == 1",
     "floor(log(2**60 - 1)/log(2)) == 59", "sqrt(2)**2 == 2", "0.1 + 0.2 == 0.3"],
)  # fmt: skip
def test_guards_stop_early_and_corner_values_are_right(numbers, text):
    assert value(numbers, text) is True


@SYSTEMS
@pytest.mark.parametrize("text", ["9**9**9**9 > 1", "sum(i for i in range(10**15)) > 0", "floor(exp(10**30)) > 0"])
def test_absurd_sizes_are_refused(numbers, text):
    with pytest.raises(Undecided):
        value(numbers, text)


def test_a_tie_between_irrationals_is_left_to_the_prover():
    tie = parse("sqrt(1/2) + sqrt(1/2) < sqrt(2)")
    with pytest.raises(Undecided):
        Evaluator(Exact()).value(tie)
    assert Evaluator(Exact(lambda formula: formula.op == "eq")).value(tie) is False


def test_a_residual_that_persists_is_real_and_one_that_shrinks_is_zero():
    for text, holds in (("exp(2**-100) <= 1 + 2**-100", False), ("exp(-300) > 0", True), ("sqrt(3)**2 == 3", True)):
        first = Precise()
        Evaluator(first).value(parse(text))
        assert first.close
        assert Evaluator(first.sharper()).value(parse(text)) is holds


def _coin_tree(body):
    path, t, h, k = var("w", HISTORY), var("t", INT), var("h", HISTORY), var("k", INT)
    heads = node("div", node("add", ONE, node("sum", ZERO, t, h)), node("add", t, num(2)))  # Polya's urn
    law = lam(t, lam(h, lam(k, node("ite", node("eq", k, ONE), heads, node("sub", ONE, heads)))))
    assert law.sort == LAW
    return law, lam(path, body(path))


def test_an_expectation_weighs_each_path_by_a_law_that_sees_the_past():
    law, all_heads = _coin_tree(lambda path: node("prod", ZERO, num(4), path))
    assert Evaluator(Exact()).value(node("expect", num(2), law, num(4), all_heads)) == Fraction(1, 5)
    with pytest.raises(Undefined):
        Evaluator(Exact()).value(node("expect", num(2), law, num(3), all_heads))
    with pytest.raises(TooLarge):
        Evaluator(Exact()).value(node("expect", num(2), law, num(60), all_heads))


def test_one_false_path_makes_surely_false_though_another_is_undefined():
    def surely(bound):
        _, body = _coin_tree(lambda path: node("ge", node("div", ONE, apply(path, ZERO)), num(bound)))
        return Evaluator(Exact()).value(node("surely", num(2), ONE, body))

    assert surely(2) is False
    with pytest.raises(Undefined):
        surely(1)


def _number(rng, depth, indices):
    if depth == 0:
        return rng.choice(["x", "y", "n", "0", "1", "2", "(-1)", "(1/2)", f"v[{rng.choice(indices)}]", *indices])
    a, b, i = _number(rng, depth - 1, indices), _number(rng, rng.randrange(depth), indices), f"i{depth}"
    body, condition = _number(rng, depth - 1, [*indices, i]), _formula(rng, depth - 1, indices)
    return rng.choice(
        [f"({a} {rng.choice('+-*/')} {b})"] * 4
        + [f"{rng.choice(['exp', 'log', 'sqrt', 'abs', 'floor', 'ceil', 'tanh', 'cosh', 'sinh'])}({a})"] * 3
        + [f"{rng.choice(['max', 'min', 'xlogy'])}({a}, {b})", f"({a})**({rng.choice(['2', '-1', '1/2', 'y'])})"]
        + [f"({a} if {condition} else {b})", f"{rng.choice(['sum', 'prod', 'max'])}({body} for {i} in range(n))"]
        + [f"min({body} for {i} in range(n) if v[{i}] > x)"]
    )


def _formula(rng, depth, indices):
    comparison = f"{_number(rng, depth, indices)} {rng.choice(['<', '<=', '==', '!='])} {_number(rng, 0, indices)}"
    if depth == 0 or rng.random() < 0.5:
        return comparison
    other, j = _formula(rng, depth - 1, indices), f"j{depth}"
    scan = f"{rng.choice(['all', 'any'])}({_formula(rng, depth - 1, [*indices, j])} for {j} in range(n))"
    return rng.choice([f"({comparison} and {other})", f"({other} or {comparison})", f"(not {comparison})", scan])


def _cases(make, count):
    rng = random.Random(0)
    for _ in range(count):
        draw = [Fraction(rng.randint(-4, 4), 2) for _ in range(5)]
        n = rng.choice([0, 1, 2, 3, 3])
        point = {N.term: n, X.term: draw[3], Y.term: draw[4], V.term: Table({(i,): draw[i] for i in range(n)})}
        yield parse(make(rng, 3, ["0", "1"]), VARIABLES), point


def _outcome(numbers, term, point):
    try:
        return Evaluator(numbers, VARIABLES, point).value(term)
    except Undefined:
        return None


def _in_floats(term, point):
    ground = Ground(VARIABLES, {N.term: point[N.term]}, VARIABLES[1:], 10_000)
    unrolled = ground.unroll(term)
    if unrolled is None:
        return None
    entry = {cell: point[v.term].at(index) if index else point[v.term] for cell, (v, index) in ground.cells.items()}
    values = {cell: batch.given(np.float64(number)) for cell, number in entry.items()}
    with np.errstate(all="ignore"):
        batch.run(schedule([unrolled], values), values)
    number, magnitude = values[unrolled]
    return float(number) if np.isfinite(magnitude) else None


def test_the_three_number_systems_agree_on_random_terms():
    defined = undefined = 0
    for term, point in _cases(_number, 500):
        try:
            exact = _outcome(Exact(), term, point)
        except Undecided:
            continue
        precise, floating = _outcome(Precise(), term, point), _in_floats(term, point)
        if exact is None:
            undefined += 1
            assert precise is None and floating is None, term
        else:
            defined += 1
            near = Balls().approximate(exact, 200)
            assert abs(Exact().convert(precise) - near) <= Fraction(1, 10**40) * (1 + abs(near)), term
            assert floating == pytest.approx(float(near), rel=1e-9, abs=1e-9), term
    assert defined > 200 and undefined > 100


def test_the_evaluator_agrees_with_the_translation_of_definedness():
    translation = Definedness({variable.term: variable.shape for variable in VARIABLES})
    seen = set()
    for formula, point in _cases(_formula, 300):
        truth = _outcome(Precise(), formula, point)
        total = Evaluator(Total(), [Variable(variable.term) for variable in VARIABLES], point)
        assert total.value(translation.defined(formula)) == (truth is not None), formula
        assert total.value(translation.holds(formula)) == (truth is True), formula
        seen.add(truth)
    assert seen == {True, False, None}


def test_a_finding_on_a_random_claim_is_what_mpmath_sees_there():
    formulas = [formula for formula, _ in _cases(_formula, 120)]
    verdicts = []
    for hypothesis, conclusion in zip(formulas[::2], formulas[1::2], strict=True):
        statement = Statement(VARIABLES, (hypothesis,), conclusion)
        if (finding := falsify(statement).finding) is not None:
            verdicts.append(finding.verdict)
            point = read_point(statement, finding.values)
            assert _outcome(Precise(400), hypothesis, point) is True
            assert _outcome(Precise(400), conclusion, point) is (False if finding.verdict == "refuted" else None)
    assert verdicts.count("refuted") > 20 and "undefined" in verdicts


@pytest.mark.parametrize("value", [0, -1, 3, 2**200, -(2**61), Fraction(-5, 8), Fraction(3, 2**300)])
def test_a_precise_number_finds_its_equal_in_a_table(value):
    numbers = Precise()
    assert hash(numbers.real(numbers.convert(value))) == hash(value)
