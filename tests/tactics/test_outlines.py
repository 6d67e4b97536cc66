"""The steps of a claim are used as they were written: each conclusion is proved, and its neighbour is refuted."""

import pytest

from regretless import kernel
from regretless.checking.claims import read_statement
from regretless.tactics import library, prove_statement
from regretless.tactics.core.method import ROUTINE, THOROUGH
from regretless.theorems.foundations.convex import hessian_bound


def test_a_mean_that_earlier_steps_bound_is_not_looked_into(separates):
    let = {"K": "int", "T": "int", "w": "real[K]", "A": "random int[T]"}
    pulls = "E(sum(indicator(A[t] == k and any(A[s] == k for s in range(t))) for t in range(T)))"
    given = ["0 <= w <= 1", f"all({pulls} <= 2 for k in range(K))"]
    separates(given, f"all(w[k]*{pulls} <= {{}} for k in range(K))", let, 2, "1/2", ROUTINE)


def test_a_range_may_be_known_in_two_pieces(separates):
    let = {"h": "int", "k": "int", "g": "real", "N": "real[h]"}
    given = ["0 < g < 1", "0 <= k < h", "all(N[t] >= g**(t - h) for t in range(k))"]
    given += ["all(N[t] >= g**(t - h) for t in range(k + {}, h))"]
    separates(given, "all(N[t] >= g**(t - h) for t in range(h))", let, 0, 1, ROUTINE)


def test_steps_about_all_vectors_are_taken_at_the_same_vectors(separates):
    given = ["forall(lambda u, v: 2*dot(u, v) <= f(u) + f(v), n)"]
    let = {"n": "int", "f": "real[n] -> real"}
    show = "forall(lambda u, v: exp(2*dot(u, v)) <= exp(f(u) + f(v) - {}), n)"
    separates(given, show, let, 0, 1, ROUTINE)


def test_an_inequality_in_gamma_follows_from_one_in_its_logarithms(separates):
    given = ["x > 0", "y > 0", "log(gamma(x)) - 2*log(gamma(y)) >= c"]
    separates(given, "gamma(x)/gamma(y)**2 >= exp(c + {})", dict.fromkeys("xyc", "real"), 0, 1)


def test_a_supremum_exists_where_a_step_names_a_member():
    given = ["c > 0", "exp(a) + a**3 <= c", "forall(lambda s: implies(exp(s) + s**3 <= c, s <= b))"]
    show = "sup(lambda s: s, lambda s: exp(s) + s**3 <= c) >= a"
    let = dict.fromkeys("abc", "real")
    statement = read_statement(show, given, let)
    assert kernel.establishes(prove_statement(statement), statement)
    assert prove_statement(read_statement(show, given[::2], let), THOROUGH) is None


@pytest.mark.parametrize(("constant", "is_proved"), [("L + 1", True), ("L", False)])
def test_the_constant_of_a_named_lemma_is_read_off_the_goal(constant, is_proved):
    let = {"n": "int", "f": "real[n] -> real", "x": "real[n]", "v": "real[n]", "L": "real"}
    given = ["n >= 1", "differentiable(f)", "forall(lambda u: v @ hessian(f, u) @ v <= L + 1, n)"]
    statement = read_statement(f"f(x + 2*v) <= f(x) + 2*dot(grad(f, x), v) + 2*({constant})", given, let)
    with library.proving("step", [hessian_bound]):
        assert kernel.establishes(prove_statement(statement, THOROUGH), statement) == is_proved


def test_a_bound_of_the_library_gives_a_looser_one(separates):
    tail = "sum(comb(n, k)*p**k*(1 - p)**(n - k) for k in range(n + 1) if abs(k - p*n) > a*n)"
    let = {"n": "int", "p": "real", "a": "real"}
    separates(["n >= 1", "0 < p < 1", "a > 0"], tail + " <= exp({} - 2*a**2*n)", let, 1, -1)
