"""False formulas on embeddings, as transcribed."""

from regretless.language import *
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.embedding.cycle import CutCycle
from regretless.theorems.tracking.embedding.partitions import carves
from regretless.theorems.tracking.embedding.space import MetricSpace
from regretless.theorems.tracking.embedding.trees import Hierarchy, Scales


def on_line(*points: int) -> dict[str, object]:
    return {"n": len(points), "d": [[abs(u - v) for v in points] for u in points]}


@erratum("errata.embedding.transfer", corrected_by="embedding.transfer", source=bubeck(3))
def dominates_on_average(n: Size, p: Simplex, d: Positive) -> None:
    """As transcribed, both bounds on the distance need only hold on average. But the number of moves between two
    points can depend on the embedding, which is the i-th with probability p_i.
    """
    d_Y, moves = positive("d_Y", n), integer("moves", n)
    given(moves >= 0, dot(p, d_Y) >= d)
    show(dot(p, moves * d) <= dot(p, moves * d_Y))


@erratum("errata.embedding.cycle_random", corrected_by="embedding.cycle_random", source=bubeck(3))
def stretch_is_two(cycle: CutCycle) -> None:
    """As transcribed, cutting the edge between two neighbours puts them n apart, so that the mean is 2."""
    given(cycle.s == 1)
    show(cycle.mean == 2)


@erratum(
    "errata.embedding.frt",
    corrected_by="embedding.frt",
    source=bubeck(3),
    witness={**on_line(0, 1, 2**20), "J": 21, "d_min": 1, "Delta": [Fraction(2**20, 2**j) for j in range(22)]},
)
def depth(space: Scales) -> None:
    """As transcribed, the tree has depth log n for every metric; here that is rounded up generously. But its depth J
    depends on the aspect ratio alone.
    """
    given(space.d[0, 1] == space.d_min, space.d[0, space.n - 1] == space.Delta[0])
    show(space.J <= log(space.n) / log(2) + 1)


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


@erratum(
    "errata.embedding.tree_from_partitions.2",
    corrected_by="embedding.tree_from_partitions",
    source=bubeck(3),
    witness={**on_line(0, 1), "J": 1, "d_min": 1, "Delta": [1, "1/2"], "part": [[0, 1]], "x": 0, "y": 1, "k": 0},
)
def infinite_depth(tree: Hierarchy) -> None:
    """As transcribed, the geometric series of edge lengths is summed as if the tree had no last level."""
    k = index("k", tree.J)
    given(every(k, lambda j: ~tree.splits(j)), tree.splits(k))
    show(tree.d_T == 4 * tree.Delta[k + 1])


@erratum("errata.embedding.partition_exponential", corrected_by="embedding.partition_exponential", source=bubeck(3))
def radius_is_diameter(Delta: Positive, centre: Real, u: Real, v: Real) -> None:
    """As transcribed, radii of at most Δ give parts of diameter at most Δ. Here the metric is the line."""
    given(abs(u - centre) <= Delta, abs(v - centre) <= Delta)
    show(abs(u - v) <= Delta)


@erratum(
    "errata.embedding.partition_exponential.2",
    corrected_by="embedding.partition_exponential",
    source=bubeck(3),
    witness={"n": 100, "Delta": 1, "r": "1/10000"},
)
def rare_fallback(n: Size, Delta: Positive, r: Real) -> None:
    """As transcribed, the rate log(n)/Δ makes the fallback to single points rare enough for the lemma. Each radius then
    exceeds Δ with probability 1/n, and there are n − 1 centres if all but two points are far apart.
    """
    given(n >= 2, r >= Delta / n**2)
    show(1 - (1 - 1 / n) ** (n - 1) <= r * log(n) / Delta)


@erratum("errata.embedding.partition_exponential.3", corrected_by="embedding.partition_exponential", source=bubeck(3))
def cut_within_radius(b: Positive, r: Positive, c: Real) -> None:
    """As transcribed, a radius R of rate b cuts a ball of radius r no more often than R <= r. On the line, from a
    centre at distance c, it does so when c − r <= R < c + r.
    """
    given(c >= r)
    show(exp(-b * (c - r)) - exp(-b * (c + r)) <= 1 - exp(-b * r))


@erratum(
    "errata.embedding.partition_ckr",
    corrected_by="embedding.partition_ckr.given_radius",
    source=bubeck(3),
    witness={**on_line(5, 0, 1), "R": "9/2", "x": 1, "r": 1, "part": [0, 1, 0]},
)
def fixed_order(space: MetricSpace, R: Real, x: Index, r: NonNegative) -> None:
    """As transcribed, the random choice of centres is struck out. In a fixed order, a ball can be cut for certain."""
    part = integer("part", space.n)
    given(r <= R, carves(space, part, vector(space.n, lambda c: c), R))
    show(indicator(~space.cuts(part, x, r)) >= space.ball(x, R - r) / space.ball(x, R + r))


@erratum("errata.embedding.partition_ckr.2", corrected_by="embedding.partition_ckr", source=bubeck(3))
def any_ball(space: MetricSpace, Delta: Positive, x: Index, y: Index) -> None:
    """As transcribed, the bound holds for balls of any radius. One that reaches further than Δ is cut for certain."""
    r = space.d[x, y]
    given(r > Delta)
    show(space.ckr_bound(x, r, Delta) >= 1)
