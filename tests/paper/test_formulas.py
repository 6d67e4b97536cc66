"""A formula means what its author would say it means."""

from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from regretless.checking.links.problem import Problem
from regretless.errors import BadInput
from regretless.paper import read_formula
from regretless.paper.formulas.tree import Unreadable
from regretless.terms.definedness import constant
from regretless.terms.text import to_text

seeded = settings(derandomize=True, database=None, deadline=None, max_examples=150)


def goal(formula, *given):
    link = read_formula(formula, given)[0]
    if link.relation is None:
        raise Unreadable(link.fault)
    return Problem(link, link.relation).goal.term


@pytest.mark.parametrize(
    "latex, meaning",
    [
        (r"a/2b", "a/(2*b)"),
        (r"\frac12 x^2", "1/2*x**2"),
        (r"\eta(a + b)^2", "η*(a + b)**2"),
        (r"f(a + b)^2 + f(a)", "f(a + b)**2 + f(a)"),
        (r"\log T \sqrt{n} + \ln^2 x", "log(T)*sqrt(n) + log(x)**2"),
        (r"e^{-x} + |a||b|", "exp(-x) + abs(a)*abs(b)"),
        (r"||x - y||^2 + x^T y", "norm_squared(x - y) + dot(x, y)"),
        (r"(1 - \eta)^T", "(1 - η)**T"),
        (r"\sum_{t=1}^T a_t - b_t + c", "sum(a[t] - b[t] for t in range(1, T + 1)) + c"),
        (r"\|x^{(k+1)}\|_1 + \hat y_{t,i}", "norm(x[k + 1], 1) + y\u0302[t, i]"),
        (r"\max\{a, b\} + [c]_+", "max(a, b) + max(c, 0)"),
    ],
)
def test_customs_of_print(latex, meaning):
    assert to_text(goal(f"{latex} < 0")) == f"{meaning} < 0"


def combined(parts):
    def binary(pattern, operation):
        return st.tuples(parts, parts).map(lambda p: (pattern % (p[0][0], p[1][0]), operation(p[0][1], p[1][1])))

    return st.one_of(
        binary(r"%s + %s", lambda a, b: a + b),
        binary(r"%s - \left( %s \right)", lambda a, b: a - b),
        binary(r"\bigl[%s\bigr] \cdot (%s)", lambda a, b: a * b),
        binary(r"(%s)\,\left\{%s\right\}", lambda a, b: a * b),
        binary(r"\frac{%s}{1 + (%s)(2 - 2)}", lambda a, b: a),
        parts.map(lambda p: (rf"\tfrac{{{p[0]}}}3", p[1] / 3)),
    )


@seeded
@given(st.recursive(st.integers(0, 99).map(lambda n: (str(n), Fraction(n))), combined, max_leaves=8))
def test_arithmetic_keeps_its_value(written):
    assert constant(goal(f"{written[0]} < 0").args[0]) == written[1]


_PIECES = (
    r"x A 2 _ ^ { } ( ) [ ] | \| + - / , . ' = \le & \\ \frac \sqrt \sum \log \left \right \text{if} \mathbb{E} \nabla"
)


@seeded
@given(
    st.lists(st.sampled_from([*_PIECES.split(), r"\hat", r"\in", r"\max", r"\langle", r"\rangle", "$"]), max_size=12)
)
def test_any_tokens_are_read_or_refused(pieces):
    try:
        assert goal("y < " + " ".join(pieces)).sort == "bool"
    except (Unreadable, BadInput) as refusal:
        assert str(refusal)
