"""A claim can rest on a library lemma that it does not name."""

import pytest

from regretless import kernel
from regretless.checking.claims import read_statement
from regretless.checking.lookup import prove_by_library

LET = {"K": "int", "N": "int", "r": "real", "c": "real[N, K]", "w": "real[N + 1, K]", "u": "real[K]"}
HEDGE = [
    "K >= 1 and N >= 1 and r > 0",
    "all(u[i] >= 0 for i in range(K)) and sum(u[i] for i in range(K)) == 1",
    "all(w[0, i] == 1/K for i in range(K))",
    "all(w[t + 1, i] == w[t, i]*exp(-r*c[t, i])/sum(w[t, j]*exp(-r*c[t, j]) for j in range(K))"
    " for t in range(N) for i in range(K))",
]
BOUND = (
    "sum(c[t, i]*(w[t, i] - u[i]) for t in range(N) for i in range(K))"
    " <= 1 + log(K)/r + r/2*sum(w[t, i]*c[t, i]**2 for t in range(N) for i in range(K))"
)


@pytest.mark.parametrize(("least_loss", "is_true"), [(0, True), (-9, False)])
def test_hedge_is_found_under_other_names_if_its_hypotheses_hold(least_loss, is_true):
    sign = f"all(c[t, i] >= {least_loss} for t in range(N) for i in range(K))"
    statement = read_statement(BOUND, [*HEDGE, sign], LET)
    proof = prove_by_library(statement)
    assert (proof is not None) == is_true
    if is_true:
        assert kernel.establishes(proof, statement) and proof.uses == {"experts.hedge_second_order"}
