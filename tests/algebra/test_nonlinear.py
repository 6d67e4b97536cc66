"""Each row is a true claim, and a small edit that makes it false."""

import highspy
import pytest

from regretless import check
from regretless.kernel import Poly
from regretless.tactics.algebra.facts import Part
from regretless.tactics.algebra.programming import Row, combination
from regretless.tactics.budget import Meter
from regretless.terms import var

POSITIVE = "a > 0; b > 0; c > 0"
SPHERE = f"{POSITIVE}; a**2 + b**2 + c**2 == 3"

CLAIMS = {
    "a hypothesis is scaled": (1, "r > 0; r*G <= D - F + r**2*N/2; N <= L; F >= 0 |- G <= D/r + r*L/2", "L/2", "L/3"),
    "a square is completed": (1, "r > 0 |- g*d - d**2/(2*r) <= r*g**2/2", "g**2/2", "g**2/3"),
    "a tiny margin counts": (1, "|- x**2 - 2*x*y + (1 + 10**(-40))*y**2 >= 0", "1 +", "1 -"),
    "an equation is a goal": (1, "A > 0; B > 0; r == sqrt(A/B) |- A/r + r*B == 2*sqrt(A*B)", "2*", "3*"),
    "a nonzero factor cancels": (1, "x*y == 0; x != 0 |- y == 0", "x != 0", "x != 1"),
    "a denominator has no known sign": (1, "1/x > 0; x != 0 |- x > 0", "x > 0; ", "x < 0; "),
    "a radical is squared out": (1, "S > 0 |- g**2/sqrt(S + g**2) <= 2*sqrt(S + g**2) - 2*sqrt(S)", "2*sqrt", "sqrt"),
    "odd powers keep their sign": (1, "(x - y)**3 >= 0 |- x >= y", "**3", "**2"),
    "a slope may be zero": (2, "a >= 0; b >= 0; x**2 <= a*x + b |- x <= a + sqrt(b)", "x <= a", "x < a"),
    "a bound cuts off the vertex": (2, "x**2 + x*y + y**2 <= 4 |- x*y >= -4", ">= -4", "> -4"),
    "a sign outlives its source": (2, "y > 2*x; y < -1; x*y + x**2 == 6 |- x <= -2/3", "-2/3", "-2"),
    "a bound refers to itself": (
        2,
        "x >= 0; a >= 0; b >= 0; x <= a + b*sqrt(x) |- x <= a + b**2 + b*sqrt(a)",
        "b**2",
        "b**2/2",
    ),
    "high powers are multiplied": (
        1,
        "x > 0; y > 0; z > 0; x**5 < y**3; y**7 < z**4; z**3 < x**8 |- x < 1",
        "x < 1",
        "x < 1/2",
    ),
    "one variable, irrational zero": (
        2,
        "x >= 0 |- (x**2 - 2)*(x**4 - x**2 - 2) >= 0",
        ">= 0 |- (x**2 - 2)",
        ">= 0 |- (x**2 - 3)",
    ),
    "one variable, far away": (2, "x >= 0 |- x**5 - 10**12*x**2 + 10**20 > 0", "10**20", "10**19"),
    "integers have gaps": (2, "|- i**2 >= 3*i - 2", "i", "x"),
    "integer factors": (2, "i >= 0; j >= 0; i*j == 1 |- i == 1", "j", "y"),
    "a box is subdivided": (
        2,
        "0 <= x; x <= 1; 0 <= y; y <= 1 |- x**3 + y**3 <= x**3*y**2 + x**2*y**3 + 1",
        "+ 1",
        "+ 0.99",
    ),
    "Schur": (2, "a >= 0; b >= 0; c >= 0 |- a*(a-b)*(a-c) + b*(b-a)*(b-c) + c*(c-a)*(c-b) >= 0", "c >= 0", "c >= -1"),
    "Nesbitt": (2, f"{POSITIVE} |- a/(b + c) + b/(a + c) + c/(a + b) >= 3/2", "3/2", "1.50000000000001"),
    "Motzkin is no sum of squares": (2, "|- x**4*y**2 + x**2*y**4 + 1 >= 3*x**2*y**2", ">=", ">"),
    "unit product": (2, f"{POSITIVE}; a*b*c == 1 |- a**2 + b**2 + c**2 >= a + b + c", "== 1", "== 0.99"),
    "homogenising": (2, f"{SPHERE} |- a*b/c + b*c/a + c*a/b >= 3", "== 3", "== 2.99"),
    "homogenising by an inequality": (
        2,
        f"{POSITIVE}; a*b + b*c + c*a >= 3 |- a**3 + b**3 + c**3 >= 3",
        ">= 3 ",
        ">= 2.9 ",
    ),
    "roots that may vanish": (
        3,
        "a >= 0; b >= 0; c >= 0 |- sqrt(a + 2*b) + sqrt(b + 2*c) + sqrt(c + 2*a) <= 3*sqrt(a + b + c)",
        "3*",
        "2.9*",
    ),
    "squares with hypotheses": (2, "x**2 + y**2 <= 1; u**2 + v**2 <= 1 |- x*u + y*v <= 1", "y*v <=", "y*v <"),
    "squares tight at irrational points": (
        2,
        "|- (a**2 + b**2 + c**2)**2 >= 3*(a**3*b + b**3*c + c**3*a)",
        "3*(",
        "3.01*(",
    ),
    "roots from below": (
        3,
        f"{POSITIVE} |- sqrt(a/(b + c)) + sqrt(b/(a + c)) + sqrt(c/(a + b)) >= 2",
        ">= 2",
        ">= 2.1",
    ),
    "roots from above": (
        3,
        f"{POSITIVE} |- sqrt(2*a/(a + b)) + sqrt(2*b/(b + c)) + sqrt(2*c/(c + a)) <= 3",
        "<= 3",
        "<= 2.9",
    ),
}


@pytest.mark.parametrize("name", CLAIMS)
def test_a_true_claim_is_proved(proves, name):
    effort, claim, _, _ = CLAIMS[name]
    assert proves(claim, effort)


@pytest.mark.parametrize("name", CLAIMS)
def test_its_false_neighbour_is_refuted_and_gets_no_certificate(proves, name):
    effort, claim, old, new = CLAIMS[name]
    assert not proves(claim.replace(old, new), effort)
    given, show = claim.replace(old, new).split("|-")
    hypotheses, integers = [text.strip() for text in given.split(";") if text.strip()], {"i": "int", "j": "int"}
    assert check(show.strip(), hypotheses, integers, timeout=None).verdict == "refuted"


def test_a_failure_at_low_effort_does_not_stop_a_proof_at_higher_effort(proves):
    claim = "p > 0; q > 0; r > 0 |- p/(q + r) + q/(p + r) + r/(p + q) >= 3/2"
    assert not proves(claim, 1)
    assert proves(claim, 2)


def test_facts_that_contradict_each_other_need_no_goal(proves):
    assert proves("x*y > 1; 0 < x; x < 1; y < 1 |- z > 0", 2)


def test_the_callers_own_use_of_highs_loses_no_proof():
    x = Poly.product(var("x"))
    rows = [Row(poly, "le", Part(1, ())) for k in range(40) for poly in (x - Poly.number(k), Poly.number(k) - x)]
    highspy.Highs.resetGlobalScheduler(True)
    theirs = highspy.Highs()
    theirs.setOptionValue("output_flag", False)
    theirs.setOptionValue("threads", 2)
    theirs.run()
    try:
        assert combination(rows, Meter(), floating=True)
    finally:
        highspy.Highs.resetGlobalScheduler(True)
