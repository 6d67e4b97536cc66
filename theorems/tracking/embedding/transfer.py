"""A competitive algorithm for the image of an embedding is competitive for the original metric."""

from regretless.language import *
from regretless.theorems.sources import bubeck
from regretless.theorems.tracking.embedding import runs
from regretless.theorems.tracking.embedding.space import MetricSpace


@theorem(
    "embedding.transfer",
    source=bubeck(3),
    instances=runs.transfer,
    notes=(
        "The algorithm must run on the image of the embedding: as transcribed it may use all of Y, but a state outside"
        " the image has no preimage.",
        "Of OPT_Y, all that is used is that it is at most the cost of the path y in Y. Take y optimal in X.",
        "Only the upper bound may hold in the mean. As the source's proof says, no distance shrinks in any of the "
        "embeddings.",
    ),
)
def transfer(space: MetricSpace, T: Size, alpha: NonNegative, beta: Real, kappa: Real) -> None:
    """Draw 0 picks the embedding, with distances d_Y between the images, and draw 1 is the algorithm's own. If its
    path x is (α, β)-competitive in each image, then it is (ακ, β)-competitive against any fixed path y in X.
    """
    n, d, c, y = space.n, space.d, nonnegative("c", T, space.n), integer("y", T + 1)
    draws(size("m"), 2)
    d_Y, OPT_Y, x = random("d_Y", n, n, before=1), random("OPT_Y", before=1), random("x", T + 1, sort=INT)

    def cost(z: Expr, distance: Expr) -> Expr:
        paid = total(T, lambda t: c[t, z[t + 1]] + distance[z[t], z[t + 1]])
        return notation("cost({0}, {1})", paid, z, distance)

    given((x >= 0) & (x < n), (y >= 0) & (y < n), d <= d_Y, E(d_Y) <= kappa * d)
    given(OPT_Y <= cost(y, d_Y), E_t(1, cost(x, d_Y)) <= alpha * OPT_Y + beta)
    show(E(cost(x, d)) <= alpha * kappa * cost(y, d) + beta)
    calc(d[0, 1]).le(E(d_Y[0, 1])).le(kappa * d[0, 1])
    have(kappa >= 1)
    for t in each(T):
        have(E(c[t, y[t + 1]] + d_Y[y[t], y[t + 1]]) <= kappa * (c[t, y[t + 1]] + d[y[t], y[t + 1]]))
    have(cost(x, d) <= cost(x, d_Y))
    calc(E(OPT_Y)).le(E(cost(y, d_Y))).le(kappa * cost(y, d))
    (
        calc(E(cost(x, d)))
        .le(E(cost(x, d_Y)))
        .eq(E(E_t(1, cost(x, d_Y))))
        .le(E(alpha * OPT_Y + beta))
        .le(alpha * kappa * cost(y, d) + beta)
    )
