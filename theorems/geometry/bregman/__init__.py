"""Bregman divergences."""

from regretless.theorems.geometry.bregman.divergence import (
    MirrorMap,
    Potential,
    nonneg,
    projection,
    range_bound,
    three_point,
)

__all__ = ["MirrorMap", "Potential", "nonneg", "projection", "range_bound", "three_point"]
