"""A false formula on mirror maps, as transcribed."""

from regretless.language import *
from regretless.theorems.geometry.bregman.examples import TSALLIS
from regretless.theorems.sources import bubeck


@erratum("errata.bregman.examples", corrected_by="bregman.examples.tsallis", source=bubeck(4))
def tsallis_hessian(s: Positive) -> None:
    """As transcribed, −√s has curvature s^(−3/2), without the factor 1/4. It is also written as a third derivative."""
    show(TSALLIS.ddf(s) == 1 / (s * sqrt(s)))
