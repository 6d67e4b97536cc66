"""False formulas on mirror descent, as transcribed. Each is stated for one map, in one dimension."""

from regretless.language import *
from regretless.theorems.sources import bubeck


class ProjectedStep:
    """φ(s) = s²/2 on K = [0, 1]."""

    def __init__(self) -> None:
        self.x, self.eta, self.g = unit_interval("x"), positive("eta"), real("g")
        self.z = notation("z", self.x - self.eta * self.g)
        self.x_next = notation("x⁺", minimum(maximum(self.z, 0), 1))


def phi(s: Expr) -> Expr:
    return notation("φ({0})", s**2 / 2, s)


def divergence(y: Expr, x: Expr) -> Expr:
    return notation("D_φ({0}, {1})", (y - x) ** 2 / 2, y, x)


@erratum("errata.md.one_step", corrected_by="md.one_step.dual_point", source=bubeck(4))
def stability_is_divergence(step: ProjectedStep) -> None:
    """As transcribed, the stability term is the dual divergence. It is less when the projection acts."""
    x, x_next = step.x, step.x_next
    show(step.eta * step.g * (x - x_next) - divergence(x_next, x) == divergence(x, step.z))


@erratum("errata.md.one_step.2", corrected_by="md.one_step.dual_point", source=bubeck(4))
def wrong_point(step: ProjectedStep) -> None:
    """As transcribed, the divergence from z is expanded with φ at the projected point."""
    x, z = step.x, step.z
    show(divergence(x, z) == phi(x) - phi(step.x_next) - z * (x - z))
