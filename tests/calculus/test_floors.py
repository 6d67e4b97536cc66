"""Floors of related numbers."""

import pytest

from regretless import check
from regretless.checking.claims import read_statement
from regretless.tactics import prove
from regretless.tactics.core.method import THOROUGH


@pytest.mark.parametrize(
    ("claim", "is_true"),
    [
        ("floor(x) + floor(x + 1/2) == floor(2*x)", True),
        ("floor(x) + floor(x + 1/3) == floor(2*x)", False),
        ("floor(x) + floor(x + 1/3) + floor(x + 2/3) == floor(3*x)", True),
    ],
)
def test_hermite_identity_needs_even_shifts(claim, is_true):
    assert (prove(read_statement(claim, infer=True).formula, THOROUGH) is not None) == is_true
    assert check(claim, timeout=None).verdict == ("proved" if is_true else "refuted")
