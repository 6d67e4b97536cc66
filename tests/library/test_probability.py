from regretless.checking.api import check
from regretless.theorems.foundations.probability import markov, moments, two_point


def test_markovs_inequality_needs_a_nonnegative_variable(proved, false_neighbour):
    proved(markov)
    false_neighbour(markov, {"given(X >= 0)": "pass"})


def test_hoeffdings_constant_is_sharp_for_a_coin(proved):
    proved(moments.hoeffding_for_coin)
    shaved = "1 - p + p*exp(h) <= exp(p*h + h**2/9)"
    assert check(shaved, ["0 <= p <= 1"], {"p": "real", "h": "real"}, timeout=None).verdict == "refuted"


def test_the_two_point_bound_is_attained(proved):
    assert proved(two_point).evidence.least_slack == "0"
