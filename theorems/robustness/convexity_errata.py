"""The lemmas on convexity as transcribed, which put no condition on K. Two points of the line stand for K."""

from regretless.language import *
from regretless.theorems.sources import bubeck


@erratum("errata.convexity.first_order_optimality", "convexity.first_order_optimality", source=bubeck(1))
def optimality_on_any_set(x: Real, y: Real) -> None:
    """As transcribed, K is any set. Here K = {x, y}, and y minimises f(v) = v² on it."""
    given(y**2 <= x**2)
    show(-2 * y * (x - y) <= 0)


@erratum("errata.convexity.projection", "convexity.projection", source=bubeck(1))
def projection_on_any_set(x: Real, y: Real, z: Real) -> None:
    """As transcribed, K is any set. Here K = {y, z}, and y is its point nearest to x."""
    given(abs(x - y) <= abs(x - z))
    show(abs(y - z) <= abs(x - z))
