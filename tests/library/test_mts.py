import pytest

from regretless.numeric.algorithms.star import StarFlow
from regretless.terms import INT, VECTOR
from regretless.terms.expr import function, wrap
from regretless.theorems.tracking.mts.potential import potential


def of_vector(body):
    return function(body, VECTOR).term


def of_time(body):
    return function(lambda s: function(lambda i: body(s), INT)).term


# On [−1, 1] with φ = x²/2 the flow rests at −1, and the comparator reaches 1 at unit speed.
INTERVAL = {
    "n": 1,
    "T": 1,
    "eta": 1,
    "Lambda": 2,
    "K": of_vector(lambda v: (v(0) >= -1) & (v(0) <= 1)),
    "phi": of_vector(lambda v: v(0) ** 2 / 2),
    "grad": of_vector(lambda v: function(lambda i: v(0), INT)),
    "hessian": of_vector(lambda v: function(lambda i: function(lambda j: wrap(1), INT), INT)),
    "length": of_vector(lambda h: abs(h(0))),
    "c": of_time(lambda s: 0),
    "lam": of_time(lambda s: 0),
    "x": of_time(lambda s: -1),
    "x_dot": of_time(lambda s: 0),
    "y": of_time(lambda s: s),
    "y_dot": of_time(lambda s: 1),
}


def test_the_potential_bound_is_proved(proved):
    proved(potential)


def test_the_price_of_movement_cannot_be_shaved(false_neighbour):
    false_neighbour(potential, {"+ phi.Lambda *": "+ 0.99 * phi.Lambda *"}, witness=INTERVAL)


@pytest.mark.parametrize(
    ("method", "bug"),
    [
        ("_velocity", lambda right: lambda flow, segment, x: right(flow, segment, x) / 2),
        ("hessian", lambda right: lambda flow, x: right(flow, x) / flow.weights),
        ("_on_face", lambda right: lambda flow, segment, elapsed: right(flow, segment, elapsed * 2)),
    ],
    ids=["half the velocity", "a Hessian without weights", "a clock that runs fast"],
)
def test_a_bug_in_the_star_flow_is_caught(monkeypatch, bug_is_caught, method, bug):
    monkeypatch.setattr(StarFlow, method, bug(getattr(StarFlow, method)))
    bug_is_caught(potential)
