"""The one fact about norms that is taken on trust: it rests on the compactness of the unit ball."""

from regretless.language import *
from regretless.terms.words.norms import is_dual


@theorem("norms.dual_exists", cited=True, source="Boyd and Vandenberghe, Convex Optimization, appendix A.1.6")
def dual_exists(n: Natural) -> None:
    """A linear function has a greatest value d on the unit ball of a norm, as Weierstrass's theorem says."""
    N, g = unknown_norm("N", n), real("g", n)
    show(exists(lambda d: is_dual(n.term, N.term, g.term, d.term)))
