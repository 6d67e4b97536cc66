"""What a proof may assume of a hypothesis that the kernel does not get."""

import pytest

from regretless.checking.claims import read_statement
from regretless.terms import subterms
from regretless.terms.consequences import Instance, consequence
from regretless.terms.transfer import clauses, word_of


@pytest.mark.parametrize(
    ("family", "is_alike"), [("X", True), ("X[:2]", True), ("X[:, :1]", False), ("X.T", False), ("X[:, 0]", False)]
)
def test_rows_have_equal_means_only_if_the_whole_rows_are_iid(family, is_alike):
    statement = read_statement("E(X[1, 1]) == 0", [f"iid({family})"], {"X": "random real[3, 3]"})
    (clause,) = clauses(statement.hypotheses[0])
    mean = next(part for part in subterms(statement.conclusion) if word_of(part) == "mean")
    assert (consequence(statement, Instance(clause, "alike", mean)) is not None) == is_alike
