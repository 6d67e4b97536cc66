"""False formulas on the flow, as transcribed. Each is stated for one map, in one dimension."""

from regretless.language import *
from regretless.theorems.geometry.md.errata import ProjectedStep, divergence
from regretless.theorems.sources import bubeck


@erratum("errata.md.riemannian_gradient", corrected_by="md.riemannian_gradient", source=bubeck(2))
def step_is_feasible(step: ProjectedStep) -> None:
    """As transcribed, x − ηg is the minimiser over K. It has to be projected."""
    show(step.z == step.x_next)


@erratum("errata.md.flow_exists", corrected_by="md.flow_exists", source=bubeck(2), witness={"T": 1})
def flow_lasts(T: NonNegative) -> None:
    """As transcribed, a flow exists for all time. With φ = exp on the line, from 0 and with ηg = 1, its point x at
    time T has φ′(x) = 1 − T.
    """
    show(exists(lambda x: exp(x) == 1 - T))


@erratum("errata.md.flow_regret", corrected_by="md.flow_regret", source=bubeck(2))
def regret_without_step(T: NonNegative, eta: Positive, g: Real, start: Real, y: Real) -> None:
    """As transcribed, the regret is at most D(y, x(0)), with no 1/η. For φ(s) = s²/2 the flow is start − ηgt, and the
    left side is the integral of g(x − y).
    """
    show(g * ((start - y) * T - eta * g * T**2 / 2) <= divergence(y, start))
