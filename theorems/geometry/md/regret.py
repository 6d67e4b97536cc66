"""The regret of mirror descent, for any mirror map and any convex set."""

from regretless.language import *
from regretless.theorems.foundations.basics import telescoping
from regretless.theorems.geometry.bregman import MirrorMap, Potential, nonneg, projection, three_point
from regretless.theorems.geometry.bregman.duality import Conjugate, duality
from regretless.theorems.geometry.md import runs
from regretless.theorems.robustness.convexity import optimality_condition
from regretless.theorems.sources import bubeck


@theorem("md.one_step", source=bubeck(4), instances=runs.one_step)
def one_step(phi: Potential, eta: Real, g: Vector, x: Vector, x_next: Vector, y: Vector) -> None:
    """One step pays for its regret with a drop in divergence and a stability term."""
    D, grad = phi.divergence, phi.grad
    given(dot(eta * g + grad(x_next) - grad(x), y - x_next) >= 0)
    stability = eta * dot(g, x - x_next) - D(x_next, x)
    show(eta * dot(g, x - y) <= D(y, x) - D(y, x_next) + stability)
    (
        calc(eta * dot(g, x - y))
        .le(eta * dot(g, x - x_next) + dot(grad(x_next) - grad(x), y - x_next))
        .eq(D(y, x) - D(y, x_next) + stability, by=three_point(y, x_next, x))
    )


@theorem("md.one_step.minimiser", source=bubeck(4), instances=runs.one_step)
def minimiser(mirror: MirrorMap, eta: Real, g: Vector, x: Vector, x_next: Vector) -> None:
    """The hypothesis of md.one_step holds throughout K exactly when x_next minimises η⟨g, ·⟩ + D(·, x) there."""
    D, K, slope = mirror.divergence, mirror.convex_subset(), eta * g + mirror.grad(x_next) - mirror.grad(x)
    given(K(x_next), mirror.U(x_next))

    def objective(v: Expr) -> Expr:
        return eta * dot(g, v) + D(v, x)

    least = for_all(lambda v: K(v) >> (objective(x_next) <= objective(v)), mirror.n)
    uphill = for_all(lambda v: K(v) >> (dot(slope, v - x_next) >= 0), mirror.n)
    show(least >> uphill, uphill >> least)
    for y in arbitrary("y", mirror.n):
        with assuming(K(y), least):
            optimal = optimality_condition(f=objective, g=slope, y=x_next, x=y)
            have(dot(slope, y - x_next) >= 0, by=[mirror.differentiable(x_next), optimal])
        with assuming(K(y), uphill):
            (
                calc(objective(y) - objective(x_next))
                .eq(dot(slope, y - x_next) + D(y, x_next), by=three_point(y, x_next, x))
                .ge(0, by=nonneg(y, x_next))
            )


@theorem("md.one_step.dual_point", source=bubeck(4), instances=runs.one_step)
def dual_point(mirror: MirrorMap, eta: Real, g: Vector, x: Vector, x_next: Vector, z: Vector) -> None:
    """If the dual step lands on a point z, then the stability term is at most D(x, z)."""
    D, grad = mirror.divergence, mirror.grad
    given(mirror.U(x), mirror.X(x_next), mirror.U(z), grad(z) == grad(x) - eta * g)
    stability = eta * dot(g, x - x_next) - D(x_next, x)
    show(stability == D(x, z) - D(x_next, z), stability <= D(x, z), by=nonneg(x_next, z))
    (
        calc(stability)
        .eq(dot(grad(x) - grad(z), x - x_next) - D(x_next, x))
        .eq(D(x, z) - D(x_next, z), by=three_point(x_next, x, z))
    )


@theorem("md.one_step.projection", source=bubeck(4), instances=runs.one_step)
def same_objective(phi: Potential, eta: Real, g: Vector, x: Vector, x_next: Vector, z: Vector, y: Vector) -> None:
    """With such a z, the step's objective and D(·, z) differ by a constant: x_next is the Bregman projection of z."""
    D, grad = phi.divergence, phi.grad
    given(grad(z) == grad(x) - eta * g)
    show(eta * dot(g, y - x_next) + D(y, x) - D(x_next, x) == D(y, z) - D(x_next, z))
    have(eta * dot(g, y - x_next) == dot(grad(x) - grad(z), y - x_next))


@theorem(
    "md.regret",
    source=bubeck(4),
    headline=True,
    instances=runs.descent,
    notes=(
        "As transcribed, 1/η multiplies one term only, and φ and Δφ stand for the divergence.",
        "The points z_t need not exist: see md.one_step, which does without them.",
    ),
)
def regret(mirror: Conjugate, T: Size, eta: Positive, g: Vectors, x: Iterates, z: Vectors, y: Vector) -> None:
    """The regret of mirror descent: step in the dual space to z, then project on K."""
    D, grad, K = mirror.divergence, mirror.grad, mirror.convex_subset()
    given(K(x[0]) & mirror.U(x[0]), K(y))
    given(every(T, lambda t: mirror.U(z[t]) & (grad(z[t]) == grad(x[t]) - eta * g[t])))
    given(every(T, lambda t: mirror.is_projection(x[t + 1], z[t], K)))
    regret, stability = total(T, lambda t: dot(g[t], x[t] - y)), total(T, lambda t: D(x[t], z[t]))
    dual = vector(T, lambda t: mirror.dual_divergence(grad(x[t]) - eta * g[t], x[t]))
    bound = (D(y, x[0]) - D(y, x[T])) / eta + stability / eta
    show(regret <= bound, bound <= D(y, x[0]) / eta + total(dual) / eta, by=nonneg(y, x[T]))
    by_induction(T, lambda t: mirror.U(x[t]))
    for t in each(T):
        (
            calc(eta * dot(g[t], x[t] - y))
            .eq(dot(grad(x[t]) - grad(z[t]), x[t] - y))
            .eq(D(y, x[t]) + D(x[t], z[t]) - D(y, z[t]), by=three_point(y, x[t], z[t]))
            .le(D(y, x[t]) + D(x[t], z[t]) - D(y, x[t + 1]) - D(x[t + 1], z[t]), by=projection(x[t + 1], z[t], y))
            .le(D(y, x[t]) - D(y, x[t + 1]) + D(x[t], z[t]), by=nonneg(x[t + 1], z[t]))
        )
        have(mirror.star(grad(z[t])) == mirror.star(grad(x[t]) - eta * g[t]))
        calc(D(x[t], z[t])).eq(mirror.dual_divergence(grad(z[t]), x[t]), by=duality(x[t], z[t])).eq(dual[t])
    (
        calc(eta * regret)
        .le(total(T, lambda t: D(y, x[t]) - D(y, x[t + 1])) + stability)
        .eq(D(y, x[0]) - D(y, x[T]) + stability, by=telescoping(a=vector(T + 1, lambda t: D(y, x[t]))))
    )
    have(stability == total(dual))
