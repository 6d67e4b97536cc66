"""The steps of a claim are used as they were written: each conclusion is proved, and its neighbour is refuted."""

from regretless.tactics.core.method import ROUTINE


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
