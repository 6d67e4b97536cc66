"""False formulas on embeddings, as transcribed."""

from regretless.language import *
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.embedding.trees import Hierarchy


def on_line(*points: int) -> dict[str, object]:
    return {"n": len(points), "d": [[abs(u - v) for v in points] for u in points]}


@erratum(
    "errata.embedding.tree_from_partitions",
    corrected_by="embedding.tree_from_partitions.dominates",
    source=bubeck(3),
    witness={
        **on_line(0, 1, 3),
        "J": 2,
        "d_min": 1,
        "Delta": [3, "3/2", "3/4"],
        "part": [[0, 1, 2]] * 2,
        "x": 0,
        "y": 1,
    },
)
def contracts(tree: Hierarchy) -> None:
    """As transcribed, the inequality between the two distances points the wrong way."""
    show(tree.d_T <= tree.d[tree.x, tree.y])


@erratum("errata.embedding.partition_exponential", corrected_by="embedding.partition_exponential", source=bubeck(3))
def radius_is_diameter(Delta: Positive, centre: Real, u: Real, v: Real) -> None:
    """As transcribed, radii of at most Δ give parts of diameter at most Δ. Here the metric is the line."""
    given(abs(u - centre) <= Delta, abs(v - centre) <= Delta)
    show(abs(u - v) <= Delta)
