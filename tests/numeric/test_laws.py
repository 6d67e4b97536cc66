"""Random trials of the trusted parts of probability, against plain Python and numerical integration."""

import random
from fractions import Fraction
from itertools import product

import mpmath
import pytest

from regretless.checking.claims import read_statement
from regretless.checking.stages.check import settle
from regretless.numeric import WrongWitness, certify, falsify
from regretless.numeric.judge.certification import exactly
from regretless.numeric.laws.named import Model
from regretless.numeric.laws.tables import read_table
from regretless.terms import Statement, apply, num
from regretless.terms.consequences import Instance, written
from regretless.terms.outcomes import SPACE
from regretless.terms.transfer import clauses

LET = {"X": "random real", "Y": "random real"}


def random_table(rng):
    count = rng.randint(1, 5)
    masses = [rng.randint(1, 2) for _ in range(count)]
    marks = [[rng.randint(0, 1) for _ in range(3)] for _ in range(count)]
    cells = [
        {tuple(mark[: t + 1]): [k for k in range(count) if marks[k][: t + 1] == mark[: t + 1]] for mark in marks}
        for t in range(3)
    ]
    values = {name: [rng.randint(-1, 1) for _ in range(count)] for name in LET}
    chances = [Fraction(mass, sum(masses)) for mass in masses]
    return {"probabilities": chances, "filtration": [list(each.values()) for each in cells], **values}


def holds(formula, point):
    """By the exact judge: it holds unless the point refutes it."""
    try:
        return certify(read_statement(formula, [], LET), point, settle).verdict != "refuted"
    except WrongWitness as error:
        assert "true there" in str(error)
        return True


@pytest.mark.parametrize("seed", range(25))
def test_the_words_mean_on_a_table_what_a_textbook_says(seed):
    rng = random.Random(seed)
    point, t = random_table(rng), rng.randint(0, 3)
    P, X, Y, cells = point["probabilities"], point["X"], point["Y"], point["filtration"][min(t, 2)]

    def mean(value, among=range(len(P))):  # noqa: B008
        return sum(P[k] * value(k) for k in among) / sum(P[k] for k in among)

    variance = mean(lambda k: X[k] ** 2) - mean(X.__getitem__) ** 2
    predicted = sum(sum(P[k] for k in cell) * mean(X.__getitem__, cell) ** 2 for cell in cells)
    assert holds(f"Var(X) == {variance} and E(E(X, {t})**2) == {predicted}", point)
    assert holds(f"Pr(X < Y) == {mean(lambda k: X[k] < Y[k])}", point)
    assert not holds(f"Var(X) > {variance}", point)
    assert holds(f"known(X, {t})", point) == all(len({X[k] for k in cell}) == 1 for cell in cells)
    pairs = product(set(X), set(Y))
    factors = all(
        mean(lambda k: (X[k], Y[k]) == (x, y)) == mean(lambda k: X[k] == x) * mean(lambda k: Y[k] == y)
        for x, y in pairs
    )
    assert holds("independent(X, Y)", point) == factors


@pytest.mark.parametrize("seed", range(10))
def test_what_the_kernel_assumes_of_a_space_holds_of_every_table(seed):
    rng = random.Random(seed)
    table, times = read_table(random_table(rng)), sorted(rng.randint(0, 3) for _ in range(2))
    for fact in SPACE.values():
        for time in times:
            fact = apply(fact.args[0], num(time)) if fact.op == "forall" else fact
        assert exactly(Statement((), (), fact), {}, None).value(table.formula(fact)) is True


DENSITIES = {
    "normal(1/2, 2)": (lambda x: mpmath.npdf(x, 0.5, 2), [-mpmath.inf, -1, 0, 1, 2, mpmath.inf]),
    "uniform(-1, 2)": (lambda x: 1 / mpmath.mpf(3), [-1, 0, 1, 2]),
    "pareto(-2, 1)": (lambda x: 3 / (x + 2) ** 4, [-1, 0, 1, 2, mpmath.inf]),
}
INTEGRANDS = [
    "X",
    "(X - 1)**2",
    "abs(X)",
    "max(X, 1)*min(X, 0)",
    "X*indicator(0 <= X <= 1)",
    "indicator(abs(X - 1) > 1)",
]


@pytest.mark.parametrize(
    ("law", "integrand"), [*product(DENSITIES, INTEGRANDS), ("normal(1/2, 2)", "X*exp(X/2)*indicator(X > 1)")]
)
def test_a_mean_in_closed_form_is_the_integral(law, integrand):
    density, pieces = DENSITIES[law]
    value = mpmath.quad(lambda x: eval(integrand, {"X": x, "indicator": int, "exp": mpmath.exp}) * density(x), pieces)
    assert holds(f"abs(E({integrand}) - ({float(value):.9f})) < 1e-8", {"X": law, "Y": "0"})
    assert not holds(f"E({integrand}) > {float(value):.9f} + 1e-8", {"X": law, "Y": "0"})


def test_a_mean_that_is_infinite_gives_no_counterexample():
    with pytest.raises(WrongWitness, match="not finite"):
        certify(read_statement("E(X**4) < 0", [], LET), {"X": "pareto(0, 1)", "Y": "0"}, settle)


@pytest.mark.parametrize(
    ("hypothesis", "law"),
    [
        ("normal(X, 1, 2)", "normal(1, 2)"),
        ("uniform(X, -1, 3)", "uniform(-1, 3)"),
        ("subgaussian(X, 2)", "normal(0, 2)"),
    ],
)
def test_each_consequence_of_a_law_holds_of_that_law(hypothesis, law):
    statement = read_statement("True", [hypothesis], LET)
    (clause,), model = clauses(statement.hypotheses[0]), Model(statement, {"X": law, "Y": "0"}, settle)
    kinds = product(("at", "moment", "below", "up to", "range"), (-2, 1, 2, 3, 4))
    formulas = [written(statement, Instance(clause, kind, num(value))) for kind, value in kinds]
    assert sum(formula is not None for formula in formulas) >= 7
    assert all(model.holds(model.resolved(formula)) for formula in formulas if formula is not None)


@pytest.mark.parametrize(
    ("key", "value", "cause"),
    [
        ("probabilities", ["1/2", "1/3"], "add up to 1"),
        ("probabilities", ["1", "0"], "positive"),
        ("filtration", [[[0], [1]], [[0, 1]]], "lie within"),
        ("filtration", [[[0]]], "each of the outcomes"),
    ],
)
def test_a_witness_must_be_a_probability_space(key, value, cause):
    point = {"probabilities": ["1/2", "1/2"], "X": ["0", "1"], "Y": ["0", "1"], key: value}
    with pytest.raises(WrongWitness, match=cause):
        certify(read_statement("E(X, 0) > 5", [], LET), point, settle)


def test_the_search_includes_heavy_tails():
    statement = read_statement(
        "Pr(X > 1000) <= 1e-12", ["forall(lambda c: Pr(X == c) == 0)", "E(X**2) <= 3"], {"X": "random real"}
    )
    assert falsify(statement, settle).finding.values["X"].startswith("pareto")
