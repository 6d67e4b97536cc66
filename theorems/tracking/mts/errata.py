"""False formulas on task systems, as transcribed."""

from regretless.language import *
from regretless.theorems.foundations.basics import harmonic_number
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.mts.lower_bounds import Penalties
from regretless.theorems.tracking.mts.offline import states
from regretless.theorems.tracking.mts.star import Instant, negative_part

# The first of two leaves is empty and charged, so the flow rests.
_AT_REST = {"n": 2, "w": [1, 1], "W": 1, "eta": 1, "x": [0, 1], "c": [1, 0], "x_dot": [0, 0], "mu": 0, "xi": [1, 0]}


@erratum(
    "errata.mts.uniform.deterministic_lower",
    corrected_by="mts.uniform.deterministic_lower",
    source=bubeck(3),
    witness={"n": 3, "penalty": 10, "p": [0, 1, 2, 0]},
)
def hides_for_n_rounds() -> None:
    """As transcribed, the optimum pays at most 1 in n rounds. It can only hide for n − 1."""
    n = size("n", 2)
    p = states("p", n, n + 1)
    show(Penalties(n, n, p, real("V", n + 1, n), p[0]).optimum <= 1)


@erratum("errata.mts.uniform.randomized", corrected_by="mts.uniform.randomized", source=bubeck(3))
def moves_log_n(n: Size) -> None:
    """As transcribed, f(k) = 1/k + f(k − 1) has the solution log n."""
    given(n >= 2)
    show(harmonic_number(n) == log(n))


@erratum("errata.mts.service", corrected_by="mts.service", source=bubeck(3))
def step_scales_movement(eta: Positive, x: Simplex, y: Simplex) -> None:
    """As transcribed, η multiplies 2L·M* too. Take φ = ‖·‖²/2 with the ℓ¹ norm, so L = 1, and no costs: the flow rests
    at x while the comparator goes from x to y.
    """
    show(norm_squared(y - x) / 2 <= eta * 2 * total(abs(y - x)))


@erratum("errata.mts.star.movement", corrected_by="mts.star.movement", source=bubeck(3))
def moves_as_it_serves(n: Size, eta: Positive, x: Simplex, c: Vector) -> None:
    """As transcribed, the movement is at most η times the service. This is the flow with unit weights and no shift."""
    given(x > 0, c >= 0)
    show(total(abs(eta * x * (dot(c, x) - c))) <= eta * dot(c, x))


@erratum("errata.mts.star.lipschitz", corrected_by="mts.star.lipschitz", source=bubeck(3))
def gradient_below_log(delta: Positive, x: UnitInterval) -> None:
    """As transcribed, the dual norm of the gradient is at most log(1/δ). This is one coordinate, with δ ≤ 1/2."""
    given(delta <= Fraction(1, 2))
    show(abs(1 + log(x + delta)) <= log(1 / delta))


@erratum(
    "errata.mts.star.reduced_cost", corrected_by="mts.star.reduced_cost", source=bubeck(3), witness=_AT_REST | {"T": 10}
)
def unreduced_cost(now: Instant, T: NonNegative) -> None:
    """As transcribed, δ·Σc integrates to at most the service and a constant, here 2W/η. This flow rests until T."""
    given(now.x_dot == 0)
    show(T * now.delta * total(now.c) <= T * dot(now.c, now.x) + 2 * now.W / now.eta)


@erratum(
    "errata.mts.star.multipliers",
    corrected_by="mts.star.multipliers",
    source=bubeck(3),
    witness={"n": 3, "w": [1, 1, 1], "W": 1, "eta": 1, "x": [0, "1/2", "1/2"], "c": [2, 1, 0]}
    | {"mu": "1/2", "xi": ["3/2", 0, 0], "x_dot": [0, "-5/12", "5/12"]},
)
def free_when_empty(now: Instant) -> None:
    """As transcribed, the reduced cost of an empty leaf is 0. It is ηĉ − μ that vanishes there."""
    show(every(now.n, lambda i: (now.x[i] == 0) >> (now.c_hat[i] == 0)))


@erratum(
    "errata.mts.star.multipliers.2",
    corrected_by="mts.star.multipliers",
    source=bubeck(3),
    witness=_AT_REST | {"c": [0, 0], "xi": [0, 0]},
)
def held_when_empty(now: Instant) -> None:
    """As transcribed, the multiplier of an empty leaf is positive. Only the converse holds."""
    show(every(now.n, lambda i: (now.x[i] == 0) >> (now.xi[i] > 0)))


@erratum("errata.mts.star.one_sided", corrected_by="mts.star.one_sided", source=bubeck(3))
def twice_the_fall(n: Size, x: Simplex, y: Simplex) -> None:
    """As transcribed, the movement is at most twice its negative part. This is a straight move from x to y."""
    w = positive("w", n)
    show(dot(w, abs(y - x)) <= 2 * dot(w, negative_part(y - x)))
