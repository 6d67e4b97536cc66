"""Quotients by a variable, and counts of exclusive events: each is proved, and its neighbour is refuted."""

import pytest

INTEGERS = dict.fromkeys(("a", "b", "k", "m"), "int")
ARMS = {"n": "int", "k": "int", "A": "int[n]", "x": "real[n]"}


@pytest.mark.parametrize(
    ("show", "true", "false"),
    [
        ("(a + b) % m == (a % m + b % m + {}) % m", 0, 1),
        ("implies(0 <= k < m + {}, (a*m + k) % m == k)", 0, 1),
        ("implies(0 <= k < m, (a - k)//m - (a - {} - k)//m == indicator(a % m == k))", 1, 2),
        ("implies(0 <= k < m, sum(indicator(u % m == k) for u in range(m + {})) == 1)", 0, 1),
    ],
)
def test_division_with_remainder(separates, show, true, false):
    separates(["m >= 1"], show, INTEGERS, true, false)


@pytest.mark.parametrize(
    ("event", "true", "false"),
    [
        ("A[j] == k and not any(i {} j and A[i] == A[j] for i in range(n))", "!=", "== n +"),
        ("all(x[i] {} x[j] or i == j for i in range(n))", "<", "<="),
        ("x[j] > 0 and all(x[i] <= {} for i in range(j))", 0, 1),
    ],
)
def test_at_most_one_of_some_exclusive_events_happens(separates, event, true, false):
    separates([], f"sum(indicator({event}) for j in range(n)) <= 1", ARMS, true, false)
