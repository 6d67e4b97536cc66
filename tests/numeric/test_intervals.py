"""The intervals hold the true value, and little else."""

import mpmath
import numpy as np
import pytest

from regretless.numeric.runs.evaluation import Evaluator
from regretless.numeric.runs.intervals import Interval
from regretless.terms.declarations import declare
from regretless.terms.parse import parse

T = declare("T", "int")[0]
VARIABLES = [T, declare("v", "real[T]", [T])[0], declare("k", "int[T]", [T])[0]]
RNG = np.random.default_rng(0)
V, K = RNG.normal(size=40), RNG.integers(3, size=40)
EVALUATOR = Evaluator({"T": Interval.exactly(40), "v": Interval.exactly(V), "k": Interval.exactly(K)}, {})
MP = mpmath.MPContext()
MP.dps = 40


@pytest.mark.parametrize(
    "text",
    [
        "sum(sum(v[s] for s in range(t)) * v[t] for t in range(T))",
        "sum(sum(v[s] for s in range(t, T)) ** 2 for t in range(3, T))",
        "sum(sum(v[s] if k[s] == k[t] else 0 for s in range(t)) for t in range(T))",
        "sum(max(v[s] for s in range(t + 1)) - min(v[s] for s in range(t, T)) for t in range(T))",
        "log(sum(exp(5000 * v[t]) for t in range(T)))",
        "log(prod(exp(-900 * abs(v[t])) for t in range(T)))",
        "exp(2000) / (exp(2001) + exp(1999) + 1) + exp(-2000) * exp(1999)",
        "sum(v[t] ** 3 / (1 + v[t] ** -2) + abs(v[t]) ** v[0] + tanh(v[t]) + floor(v[t]) for t in range(T))",
        "sum(1 if any(v[s] > 1 for s in range(t)) and not all(k[s] < 2 for s in range(t)) else 0 for t in range(T))",
        "max(sqrt(v[t]) for t in range(T) if v[t] > 0) + sum(v[t] for t in range(0))",
    ],
)
def test_a_formula_is_enclosed_tightly(text):
    names = {name: getattr(MP, name) for name in ("exp", "log", "sqrt", "tanh", "floor")}
    true = eval(text, {**names, "prod": MP.fprod, "T": 40, "v": [MP.mpf(x) for x in V], "k": K})
    with np.errstate(all="ignore"):
        value = EVALUATOR.number(parse(text, VARIABLES), {}).flat()
    assert float(value.low) <= true <= float(value.high)
    assert value.high - value.low < 1e-9 * abs(true)


@pytest.mark.parametrize(
    ("text", "possible", "certain"),
    [
        ("exp(-5000) > 0", True, True),
        ("exp(-5000) >= exp(-4999)", False, False),
        ("v[0] / 3 * 3 == v[0]", True, False),
        ("v[0] * (1 + 1e-12) == v[0]", False, False),
        ("v[0] - v[0] > 0", False, False),
        ("v[T] > 0", True, False),
        ("log(-1) > 0", True, False),
    ],
)
def test_a_comparison_is_false_only_beyond_rounding(text, possible, certain):
    with np.errstate(all="ignore"):
        assert EVALUATOR.truth(parse(text, VARIABLES), {}) == (possible, certain)
