"""Statements about unknown functions, sets, all reals and trees get certified counterexamples, unless they are true."""

import pytest

from regretless.checking.stages.check import settle
from regretless.errors import BadInput
from regretless.language import *
from regretless.numeric import certify, examine, falsify
from regretless.numeric.search.examples import has_shapes


def statement_of(author):
    return theorem("claim")(author).statement


def finding(author, **options):
    return falsify(statement_of(author), settle, deep=True, **options).finding


@pytest.mark.parametrize("is_convex", [True, False])
def test_a_projection_comes_nearer_only_on_a_convex_set(is_convex):
    def claim(n: Size, x: Vector, y: Vector, z: Vector):
        K = region("K", n)
        if is_convex:
            given(for_all(lambda u, v: (K(u) & K(v)) >> during(0, 1, lambda s: K(u + s * (v - u))), n))
        given(K(y), K(z), for_all(lambda v: K(v) >> (norm_squared(x - y) <= norm_squared(x - v)), n))
        show(norm_squared(y - z) <= norm_squared(x - z))

    assert (finding(claim) is None) == is_convex


@pytest.mark.parametrize(("factor", "verdict"), [(2, None), (1, "refuted")])
def test_a_wrong_derivative_of_an_unknown_curve_is_refuted(factor, verdict):
    def claim(T: Positive):
        f, df = unknown_function("f"), unknown_function("df")
        given(path(f, df, 0, T))
        show(path(lambda s: f(s) ** 2, lambda s: factor * f(s) * df(s), 0, T))

    assert getattr(finding(claim), "verdict", None) == verdict


@pytest.mark.parametrize(("start", "end", "is_false"), [(0, 1, True), (1, 1, False), (2, 1, False)])
def test_a_slope_is_wrong_only_where_time_passes(start, end, is_false):
    def claim(a: Real, b: Real):
        show(path(lambda s: s**2, lambda s: s, a, b))

    assert (finding(claim, fixed={"a": start, "b": end}) is not None) == is_false


def test_a_slope_may_be_anything_at_the_last_moment():
    def claim(b: Positive):
        show(path(lambda s: s, lambda s: where(s < b, 1, 7), 0, b))

    assert finding(claim, fixed={"b": 1}) is None


@pytest.mark.parametrize(("is_strict", "verdict"), [(False, None), (True, "refuted")])
def test_a_claim_that_a_vector_exists_is_refuted_by_a_proof_that_none_does(is_strict, verdict):
    def claim(n: Size, g: Vector):
        given(g[0] <= 0)
        show(exists(lambda p: ((p > 0) if is_strict else (p >= 0)) & (total(p) == 1) & (dot(p, g) <= 0), n))

    assert getattr(finding(claim), "verdict", None) == verdict


def test_the_entries_of_a_quantified_vector_are_independent():
    def claim(n: Size, c: Real):
        given(for_all(lambda v: v[0] * v[1] >= c, n))
        show(c > 0)

    assert finding(claim, fixed={"n": 2}) is None


def test_two_entries_may_differ_where_no_sample_looks():
    def claim(n: Size, c: Real):
        given(for_all(lambda v: (v[0] != 12_345) | (v[1] != 54_321), n))
        show(c > 0)

    assert finding(claim, fixed={"n": 2}) is None


@pytest.mark.parametrize(("bound", "verdict"), [(1, None), (0.5, "refuted")])
def test_the_sizes_of_a_tree_are_found_to_fit_its_law(bound, verdict):
    def claim(T: Size):
        n = size("n", 3)
        draws(size("m"), T)
        arm = revealed("I", T, sort=INT)
        given((arm >= 0) & (arm < n), every(T, lambda t: every(n, lambda i: E_t(t, indicator(arm[t] == i)) == 1 / n)))
        show(Pr(arm[0] > 0) <= bound)

    assert getattr(finding(claim), "verdict", None) == verdict


def test_the_search_keeps_to_where_a_formula_fails():
    def claim(x: Real):
        show(x**2 <= 1)

    statement = statement_of(claim)
    x = Expr(statement.variables[0].term)
    assert finding(claim, failing=[(x >= 0).term]).values["x"].startswith("-")
    assert not finding(claim, failing=[(x <= 0).term]).values["x"].startswith("-")


def test_a_witness_may_give_a_function_as_python():
    def claim(n: Size, x: Vector):
        f = unknown_function("f", on=n)
        show(f(x) >= 0)

    assert certify(statement_of(claim), {"n": 2, "x": [1, 2], "f": lambda v: v[0] - total(v)}).sides == ("-2", "0")
    with pytest.raises(BadInput, match="f needs a formula in 1 argument"):
        examine(statement_of(claim), instances=Instances(probes=[{"f": lambda v, i: 0}]))


def test_a_function_and_its_unknown_gradient_are_searched_together():
    def claim(n: Size, x: Vector):
        f, slope, K = unknown_function("f", on=n), unknown_function("slope", on=n, sizes=(n,)), region("K", n)
        given(convex(K), K(x), for_all(lambda v: f(v) >= f(x) + dot(slope(x), v - x), n))
        show(f(x) <= 0)

    assert not has_shapes(statement_of(claim)) and finding(claim).verdict == "refuted"
