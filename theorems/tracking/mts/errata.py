"""False formulas on task systems, as transcribed."""

from regretless.language import *
from regretless.theorems.sources import bubeck


@erratum("errata.mts.service", corrected_by="mts.service", source=bubeck(3))
def step_scales_movement(eta: Positive, x: Simplex, y: Simplex) -> None:
    """As transcribed, η multiplies 2L·M* too. Take φ = ‖·‖²/2 with the ℓ¹ norm, so L = 1, and no costs: the flow rests
    at x while the comparator goes from x to y.
    """
    show(norm_squared(y - x) / 2 <= eta * 2 * total(abs(y - x)))
