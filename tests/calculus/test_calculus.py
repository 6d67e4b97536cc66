"""Each method proves a claim, whose nearest false neighbour is refuted."""

import re

import pytest

from regretless import check, kernel
from regretless.checking.claims import read_statement
from regretless.tactics.calculus.scalars import by_calculus
from regretless.tactics.core.method import THOROUGH
from regretless.tactics.prover import opening, prove, prove_statement, prove_vacuous
from regretless.terms import FALSE, INT, VECTOR, lower, var
from regretless.terms.expr import Expr
from regretless.terms.vocabulary import exists, exp, total

FUNCTIONS = {"exp", "log", "sqrt", "abs", "cosh", "sinh", "tanh", "floor", "ceil", "min", "max", "xlogy", "e", "pi"}
KL = "xlogy(p, p/q) + xlogy(1 - p, (1 - p)/(1 - q))"

# The hypotheses, the claim with {} for one part, the part that makes it true, and one that makes it false.
CASES = {
    "a tangent": ("x > 0", "log(x) <= x/{}", "e", "2.72"),
    "a tangent at another variable": ("x > 0", "x*y <= x*log(x) - {}*x + exp(y)", "1", "1.01"),
    "a derivative from a tight point": ("x >= 0", "exp(-x) <= 1 - x + x**2/{}", "2", "2.01"),
    "a derivative from a tight curve": ("0 <= p <= 1; 0 < q < 1", KL + " >= {}*(p - q)**2", "2", "2.01"),
    "two derivatives": ("0 <= p <= 1", "log(1 - p + p*exp(h)) <= p*h + h**2/{}", "8", "8.1"),
    "a strict derivative": ("x {} 0", "exp(x) > 1 + x", ">", ">="),
    "concavity": ("0 <= x <= {}", "exp(s*x) <= 1 + (exp(s) - 1)*x", "1", "1.1"),
    "an irrational turning point": ("x > 0", "exp(x) - log(x) > {}", "2.3303", "2.3304"),
    "boxes": ("1 <= x <= 2; 1 <= y <= 3", "log(x + y)*exp(-x*y) + sqrt(x*y) <= {}", "2.9", "2.45"),
    "a limit at infinity": ("n >= 1", "(1 + 1/n)**n <= {}", "e", "2.718"),
    "logs of both sides": ("0 < d < 1; a > 0; n >= log({}/d)/a", "2*exp(-n*a) <= d", "2", "1.9"),
    "a hypothesis in log": ("a >= e; x > 0; x <= a*log(x)", "x <= {}*a*log(a)", "2", "1"),
    "squares of both sides": ("x >= 0", "log(1 + x) <= sqrt(x*log(1 + {}*x))", "1", "0.9"),
    "a real exponent and a zero base": ("x >= 0; 0 < a <= {}", "x**a <= 1 + a*(x - 1)", "1", "1.1"),
    "cube roots": ("a >= 0; b >= 0", "(a*b**2)**(1/3) <= (a + 2*b)/{}", "3", "3.01"),
    "the first integers apart": ("x >= -1; n >= 0", "(1 + x)**n >= 1 + {}*n*x", "1", "1.01"),
    "a negative base": ("n >= 0", "x**({}*n) >= 0", "2", "3"),
    "a floor": ("x >= 1", "floor(x) >= x/{}", "2", "1.9"),
    "a floor of a log": ("31 <= n <= 60", "floor(log(2**n - {})/log(2)) == n - 1", "1", "0"),
    "an identity": ("", "cosh(x + y) == cosh(x)*cosh(y) {} sinh(x)*sinh(y)", "+", "-"),
    "an equation under a root": ("x >= 0; sqrt(x) == 2", "log(x) <= {}", "1.39", "1.38"),
    "constants": ("", "e**pi - pi > {}", "19.999", "19.9991"),
    "overflow": ("x >= 1000", "log(1 + exp(x)) <= x + {}", "10**(-100)", "0"),
}


def statement(given, show):
    names = set(re.findall(r"[A-Za-z]+", f"{given} {show}")) - FUNCTIONS
    let = {name: "int" if name == "n" else "real" for name in sorted(names)}
    return read_statement(show, [part.strip() for part in given.split(";") if part], let)


@pytest.mark.parametrize("name", CASES)
def test_the_claim_is_proved(name):
    given, show, part, _ = CASES[name]
    claim = statement(given.format(part), show.format(part))
    assert kernel.establishes(prove_statement(claim), claim)


@pytest.mark.parametrize("name", CASES)
def test_its_false_neighbour_is_refuted_and_the_calculus_gives_up_on_it(name):
    given, show, _, part = CASES[name]
    claim = statement(given.format(part), show.format(part))
    context, _, _ = opening(claim)
    goal = kernel.normal(lower(claim.conclusion))
    assert by_calculus(context, goal, THOROUGH) is None
    assert check(claim, timeout=None).verdict == "refuted"


@pytest.mark.parametrize(
    ("given", "impossible", "possible"),
    [
        ("exp(x) == x + {}", "0", "2"),
        ("x > 0; log(x) > x/{}", "2", "3"),
        ("x > 0; exp(x) <= y; y <= {}*x**2", "1", "2"),
        ("x > 0; y > 0; x*log(x/y) {} x - y", "<", "<="),
    ],
)
def test_hypotheses_in_exp_and_log_that_contradict_each_other_are_vacuous(given, impossible, possible):
    claim = statement(given.format(impossible), "x == 7")
    assert kernel.establishes_vacuous(prove_vacuous(claim), claim)
    assert by_calculus(opening(statement(given.format(possible), "x == 7"))[0], FALSE, THOROUGH) is None


def test_a_sum_is_a_variable_with_what_is_known_of_it():
    let = {"n": "int", "x": "real[n]"}
    squares = "sum(x[i]**2 for i in range(n))"
    claim = read_statement(f"log(1 + {squares}) >= 2*{squares}/(2 + {squares})", [], let)
    assert kernel.establishes(prove_statement(claim), claim)


@pytest.mark.parametrize(
    "square", [Expr(var("d")) ** 2, total(Expr(var("n", INT)), lambda i: Expr(var("x", VECTOR))(i) ** 2)]
)
def test_a_small_enough_step_exists(square):
    eps = Expr(var("eps"))
    step = exists(lambda s: (s > 0) & (s <= 1) & (s**2 * square / 2 <= eps * s))
    assert prove(((eps > 0) >> step).term)
    assert not prove(((eps >= 0) >> step).term)


def test_a_witness_may_be_a_log():
    y = Expr(var("y"))
    assert prove(((y > 0) >> exists(lambda s: exp(2 * s) == y)).term)
    assert not prove(exists(lambda s: exp(2 * s) == y).term)
