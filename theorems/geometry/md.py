"""Mirror descent in discrete time."""

from regretless.language import *
from regretless.theorems.geometry.bregman import MirrorMap, nonneg, projection, three_point
from regretless.theorems.sources import bubeck


@theorem("md.regret", source=bubeck(4), headline=True)
def regret(mirror: MirrorMap, T: Size, eta: Positive, g: Vectors, x: Iterates, z: Vectors, y: Vector) -> None:
    """The regret of mirror descent: step in the dual space to z, then project on K."""
    D, grad, K = mirror.divergence, mirror.grad, mirror.convex_subset()
    given(K(x[0]) & mirror.U(x[0]), K(y))
    given(every(T, lambda t: mirror.U(z[t]) & (grad(z[t]) == grad(x[t]) - eta * g[t])))
    given(every(T, lambda t: mirror.is_projection(x[t + 1], z[t], K)))
    regret, stability = total(T, lambda t: dot(g[t], x[t] - y)), total(T, lambda t: D(x[t], z[t]))
    bound = (D(y, x[0]) - D(y, x[T])) / eta + stability / eta
    show(regret <= bound, bound <= D(y, x[0]) / eta + stability / eta, by=nonneg(y, x[T]))
    for t in each(T):
        (
            calc(eta * dot(g[t], x[t] - y))
            .eq(dot(grad(x[t]) - grad(z[t]), x[t] - y))
            .eq(D(y, x[t]) + D(x[t], z[t]) - D(y, z[t]), by=three_point(y, x[t], z[t]))
            .le(D(y, x[t]) + D(x[t], z[t]) - D(y, x[t + 1]) - D(x[t + 1], z[t]), by=projection(x[t + 1], z[t], y))
            .le(D(y, x[t]) - D(y, x[t + 1]) + D(x[t], z[t]), by=nonneg(x[t + 1], z[t]))
        )
    (
        calc(eta * regret)
        .le(total(T, lambda t: D(y, x[t]) - D(y, x[t + 1])) + stability)
        .eq(D(y, x[0]) - D(y, x[T]) + stability)
    )
