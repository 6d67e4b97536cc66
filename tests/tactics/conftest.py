import pytest

from regretless import check, kernel
from regretless.checking.claims import read_statement
from regretless.checking.memory import seldom_collecting
from regretless.language import theorem
from regretless.tactics import prove_statement
from regretless.tactics.core.method import FULL


@pytest.fixture(autouse=True)
def as_in_a_worker():
    with seldom_collecting():
        yield


@pytest.fixture
def separates():
    """With {} in its text, a claim is proved for the first value and refuted for the second."""

    def run(given, show, let, true, false, effort=FULL):
        def at(value):
            return read_statement(show.format(value), [text.format(value) for text in given], let)

        assert kernel.establishes(prove_statement(at(true), effort), at(true))
        assert check(at(false), timeout=None).verdict == "refuted"

    return run


@pytest.fixture
def separates_proofs():
    """The same, for a function that writes a theorem with a value in it."""

    def run(write, true, false):
        right = theorem("right")(write(true))
        assert kernel.establishes(right.prove(), right.statement)
        assert check(theorem("wrong")(write(false)).statement, timeout=None).verdict == "refuted"
        return right.prove()

    return run
