"""What the search knows of each operator, and that its own lemmas follow from the axioms."""

import importlib
import inspect
import pkgutil

import pytest

from regretless.kernel import Theorem, establishes
from regretless.language import *
from regretless.tactics import prove_statement, theories
from regretless.tactics.core.method import ROUTINE, THOROUGH
from regretless.terms.words.gradients import pairing

LET = {"n": "int", "j": "int", "x": "real[n]", "p": "real[n]", "z": "real[n + 1]", "a": "real", "b": "real"}
CASES = {
    "a maximum": ([], "max(a, b) >= (a + b)/2 + {}", 0, 0.1),
    "a floor": ([], "floor(a) > a - {}", 1, 0.9),
    "an inverse": (["a > 0", "b >= a"], "1/b <= {}/a", 1, 0.9),
    "a root": (["0 <= a <= b"], "sqrt(a) <= {}*sqrt(b)", 1, 0.9),
    "the law of exp": ([], "exp(a + b) == exp(a)*exp({}*b)", 1, 2),
    "the log of a product": (["a > 0", "b > 0"], "log(a*b) == log(a) + {}*log(b)", 1, 2),
    "sums term by term": (["all(x[i] <= a for i in range(n))"], "sum(x) <= n*a - {}", 0, 0.1),
    "weights that add up to 1": (["simplex(p)", "all(x[i] <= 1 for i in range(n))"], "dot(p, x) <= {}", 1, 0.9),
    "a term, perhaps the last": (
        ["0 <= j <= n", "all(z[i]*exp(a*i) >= 0 for i in range(n + 1))"],
        "{}*z[j]*exp(a*j) <= sum(z[i]*exp(a*i) for i in range(n + 1))",
        1,
        2,
    ),
    "telescoping": (["n >= 0"], "sum(z[t + 1] - z[t] for t in range(n)) == z[n] - {}*z[0]", 1, 0),
    "the term that an indicator picks": (
        ["0 <= j < n"],
        "sum(indicator(i == j)*x[i] for i in range(n)) == {}*x[j]",
        1,
        2,
    ),
    "one term of a sum": (["0 <= j < n"], "x[j]**2 <= {}*norm_squared(x)", 1, 0.9),
    "an entry of a distribution": (["0 <= j < n", "simplex(p)"], "p[j] <= {}", 1, 0.9),
    "a product's sign": (["all(x[i] {} 0 for i in range(n))"], "prod(x) > 0", ">", ">="),
}


@pytest.mark.parametrize("name", CASES)
def test_a_law_of_an_operator_is_routine(separates, name):
    given, show, true, false = CASES[name]
    separates(given, show, LET, true, false, ROUTINE)


def test_the_tower_rule(separates_proofs):
    def write(bound):
        def mean(m: Size, T: Size):
            draws(m, T)
            X, t = revealed("X", T), index("t", T)
            given(E_t(t, X[t]) <= 1)
            show(E(X[t]) <= bound)

        return mean

    separates_proofs(write, 1, Fraction(9, 10))


def built_in_lemmas():
    for module in pkgutil.iter_modules(theories.__path__, f"{theories.__name__}."):
        for name, lemma in vars(importlib.import_module(module.name)).items():
            if hasattr(lemma, "cache_info") and lemma.__module__ == module.name:
                signature = inspect.signature(lemma)
                if signature.return_annotation == "Theorem":
                    kinds = {"bool": [(True,), (False,)], "str": [("le",), ("eq" if "mean" in name else "lt",)]}
                    kind = next((parameter.annotation for parameter in signature.parameters.values()), None)
                    yield from ((lemma, arguments) for arguments in kinds.get(kind, [()]))


def test_every_built_in_lemma_rests_on_the_axioms_alone():
    lemmas = [lemma(*arguments) for lemma, arguments in built_in_lemmas()]
    assert len(lemmas) > 40
    assert all(type(lemma) is Theorem and not lemma.assumptions and not lemma.cites for lemma in lemmas)


@pytest.mark.parametrize("is_differentiable", [True, False])
@pytest.mark.parametrize("sizes", [(), (3,)], ids=["number", "vector"])
def test_a_differentiable_function_is_a_path_along_a_line(sizes, is_differentiable):
    @theorem("line")
    def line():
        f, x, h = unknown_function("f", on=sizes[0] if sizes else None), real("x", *sizes), real("h", *sizes)
        given(differentiable(f) if is_differentiable else differentiable_at(f, x))
        show(path(lambda s: f(x + s * h), lambda s: pairing(grad(f, x + s * h), h), 0, 1))

    assert establishes(prove_statement(line.statement, THOROUGH), line.statement) == is_differentiable
