"""Optimistic mirror descent (Rakhlin and Sridharan, Online learning with predictable sequences, 2013)."""

from regretless.language import *
from regretless.theorems.geometry.bregman import MirrorMap, nonneg, three_point
from regretless.theorems.robustness.convexity import optimality_condition


def is_step(mirror, K, new, old, g):
    """`new` minimises ⟨g, ·⟩ + D(·, old) on K."""

    def cost(v):
        return dot(g, v) + mirror.divergence(v, old)

    return K(new) & mirror.U(new) & for_all(lambda v: K(v) >> (cost(new) <= cost(v)), mirror.n)


def clipped(point, g):
    return [max(-1, min(1, a - b)) for a, b in zip(point, g, strict=True)]


def euclidean(ctx):
    """φ = ‖·‖²/2 on the whole space, and K the cube."""
    regions = {"X": lambda v: True, "U": lambda v: True, "K": lambda v: max(map(abs, v)) <= 1}
    return {"phi": lambda v: ctx.fdot(v, v) / 2, "grad": list, "N": ctx.norm, "N_star": ctx.norm, **regions}


def one_step(ctx, g, z):
    return euclidean(ctx) | {"x": clipped(z, g)}


@theorem("optimistic.step", instances=Instances(run=one_step, fit=("y",)))
def prox(mirror: MirrorMap, g: Vector, z: Vector, x: Vector, y: Vector):
    """A mirror step from z to x pays for its regret with divergences."""
    D, K = mirror.divergence, mirror.convex_subset()
    given(mirror.U(z), is_step(mirror, K, x, z, g), K(y))
    show(dot(g, x - y) <= D(y, z) - D(y, x) - D(x, z), by=three_point(y, x, z))
    slope = g + mirror.grad(x) - mirror.grad(z)
    optimal = optimality_condition(f=lambda v: dot(g, v) + D(v, z), g=slope, y=x, x=y)
    have(dot(slope, y - x) >= 0, by=[mirror.differentiable(x), optimal])


def optimistic(ctx, n, eta, g, m):
    """The reference algorithm, in the Euclidean geometry."""
    x, z = [], [[0] * n]
    for gradient, hint in zip(g, m, strict=True):
        x.append(clipped(z[-1], [eta * a for a in hint]))
        z.append(clipped(z[-1], [eta * a for a in gradient]))
    return euclidean(ctx) | {"x": x, "z": z}


@theorem("optimistic.regret", headline=True, instances=Instances(run=optimistic, fit=("y",)))
def regret(mirror: MirrorMap, T: Size, eta: Positive, g: Vectors, m: Vectors, x: Vectors, z: Iterates, y: Vector):
    """Play x_t by a step from z_t along the hint m_t, then move z_t along g_t. If φ is strongly convex in a norm N,
    the regret depends on the hints' errors in the dual norm.
    """
    n, D, K, U = mirror.n, mirror.divergence, mirror.convex_subset(), mirror.U
    N, N_star = unknown_function("N", on=n), unknown_function("N_star", on=n)
    dual = given(for_all(lambda u, v: dot(u, v) <= N_star(u) * N(v), n))
    strong = given(for_all(lambda u, v: (K(u) & K(v) & U(v)) >> (N(v - u) ** 2 / 2 <= D(u, v)), n))
    given(K(z[0]) & U(z[0]), K(y))
    given(every(T, lambda t: is_step(mirror, K, x[t], z[t], eta * m[t])))
    given(every(T, lambda t: is_step(mirror, K, z[t + 1], z[t], eta * g[t])))
    error = vector(T, lambda t: N_star(g[t] - m[t]))
    show(total(T, lambda t: dot(g[t], x[t] - y)) <= D(y, z[0]) / eta + eta / 2 * total(error**2))
    by_induction(T, lambda t: K(z[t]) & U(z[t]))
    for t in each(T):
        move = x[t] - z[t + 1]
        (
            calc(eta * dot(g[t] - m[t], move))
            .le(eta * error[t] * N(move), by=dual(g[t] - m[t], move))
            .le(eta**2 / 2 * error[t] ** 2 + N(move) ** 2 / 2)
            .le(eta**2 / 2 * error[t] ** 2 + D(z[t + 1], x[t]), by=strong(z[t + 1], x[t]))
        )
        steps = [prox(g=eta * m[t], z=z[t], x=x[t], y=z[t + 1]), prox(g=eta * g[t], z=z[t], x=z[t + 1])]
        have(D(x[t], z[t]) >= 0, by=nonneg(x[t], z[t]))
        have(eta * dot(g[t], x[t] - y) <= D(y, z[t]) - D(y, z[t + 1]) + eta**2 / 2 * error[t] ** 2, by=steps)
    (
        calc(eta * total(T, lambda t: dot(g[t], x[t] - y)))
        .le(total(T, lambda t: D(y, z[t]) - D(y, z[t + 1])) + eta**2 / 2 * total(error**2))
        .eq(D(y, z[0]) - D(y, z[T]) + eta**2 / 2 * total(error**2))
        .le(D(y, z[0]) + eta**2 / 2 * total(error**2), by=nonneg(y, z[T]))
    )
