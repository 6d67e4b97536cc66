from regretless.theorems.foundations.probability import markov, moments, two_point


def test_markovs_inequality_needs_a_nonnegative_variable(proved, false_neighbour):
    proved(markov)
    false_neighbour(markov, {"given(X >= 0)": "pass"})


def test_hoeffdings_constant_is_sharp_for_a_coin(proved, false_neighbour):
    proved(moments.hoeffding_for_coin)
    false_neighbour(moments.hoeffding_for_coin, {"h**2 / 8": "h**2 / 9"})


def test_the_two_point_bound_is_attained(proved):
    assert proved(two_point).evidence.least_slack == "0"
