"""Convex sets and functions, gradients, and what a minimiser satisfies."""

from collections.abc import Callable

from regretless.language import *
from regretless.theorems.sources import bubeck

Region = Function = Callable[[Expr], Expr]


def is_convex_set(K: Expr, n: Expr) -> Expr:
    def has_segment(u: Expr, v: Expr) -> Expr:
        return (K(u) & K(v)) >> during(0, 1, lambda s: K(u + s * (v - u)))

    return notation("{0} is convex", for_all(has_segment, n), K)


def is_convex(f: Expr, K: Expr, n: Expr) -> Expr:
    def below_chord(u: Expr, v: Expr) -> Expr:
        return (K(u) & K(v)) >> during(0, 1, lambda s: f(u + s * (v - u)) <= f(u) + s * (f(v) - f(u)))

    return notation("{0} is convex on {1}", for_all(below_chord, n), f, K)


def is_gradient(g: Expr, f: Expr, x: Expr, K: Expr) -> Expr:
    """All that is needed of differentiability at x: towards each point of K, slopes of chords come close to g's."""

    def close(v: Expr, epsilon: Expr) -> Expr:
        return exists(lambda s: nearly_linear(g, f, x, v, epsilon, s))

    towards = for_all(lambda v: K(v) >> for_all(lambda epsilon: (epsilon > 0) >> close(v, epsilon)), x.sizes[0])
    return notation("{1} has gradient {0} at {2}", towards, g, f, x)


def nearly_linear(g: Expr, f: Function, x: Expr, v: Expr, epsilon: Expr, s: Expr) -> Expr:
    return (s > 0) & (s <= 1) & between(-epsilon * s, f(x + s * (v - x)) - f(x) - s * dot(g, v - x), epsilon * s)


def is_subgradient(g: Expr, f: Function, x: Expr, K: Region) -> Expr:
    above_tangent = for_all(lambda v: K(v) >> (f(v) >= f(x) + dot(g, v - x)), x.sizes[0])
    return notation("{0} ∈ ∂f({1})", above_tangent, g, x)


def is_minimiser(y: Expr, f: Function, K: Region) -> Expr:
    return for_all(lambda v: K(v) >> (f(y) <= f(v)), y.sizes[0])


def is_nearest(y: Expr, x: Expr, K: Region) -> Expr:
    """y is a point of K nearest to x."""
    return notation("{0} = Π_K({1})", K(y) & is_minimiser(y, lambda v: norm_squared(x - v), K), y, x)


def in_normal_cone(theta: Expr, y: Expr, K: Region) -> Expr:
    return notation("{0} ∈ N_K({1})", for_all(lambda v: K(v) >> (dot(theta, v - y) <= 0), y.sizes[0]), theta, y)


@theorem("convexity.gradient_inequality", source=bubeck(1))
def gradient_inequality(n: Size, x: Vector, y: Vector, g: Vector) -> None:
    """A convex function lies above its tangents."""
    f, K = unknown_function("f", on=n), region("K", n)
    convex, gradient = given(is_convex(f, K, n)), given(is_gradient(g, f, x, K))
    given(K(x), K(y))
    show(f(y) >= f(x) + dot(g, y - x))
    gap = f(x) + dot(g, y - x) - f(y)
    with assuming(gap > 0):
        for s in obtain(lambda s: nearly_linear(g, f, x, y, gap / 2, s), by=gradient(y, gap / 2)):
            have(gap <= 0, by=convex(x, y, s))


@theorem("convexity.first_order_optimality.necessary", source=bubeck(1))
def optimality_condition(n: Size, x: Vector, y: Vector, g: Vector) -> None:
    """At a minimiser y over a convex set, no direction into the set goes downhill. The function need not be convex."""
    f, K = unknown_function("f", on=n), region("K", n)
    convex, gradient = given(is_convex_set(K, n)), given(is_gradient(g, f, y, K))
    least = given(K(y), K(x), for_all(lambda v: K(v) >> (f(y) <= f(v)), n))
    show(dot(g, x - y) >= 0)
    descent = -dot(g, x - y)
    with assuming(descent > 0):
        for s in obtain(lambda s: nearly_linear(g, f, y, x, descent / 2, s), by=gradient(x, descent / 2)):
            have(K(y + s * (x - y)), by=convex(y, x, s))
            have(descent <= 0, by=least(y + s * (x - y)))


@theorem(
    "convexity.projection",
    source=bubeck(1),
    notes=("As transcribed, the proof ends with ≥ ‖x - y‖², which only restates that y is nearest: keep ‖y - z‖².",),
)
def projection(n: Size, x: Vector, y: Vector, z: Vector) -> None:
    """The projection y of x on a convex set makes an obtuse angle, so it is nearer than x to every point z of the set."""
    K = region("K", n)
    convex, nearest = given(is_convex_set(K, n)), given(is_nearest(y, x, K))
    given(K(z))
    angle, length = dot(x - y, z - y), norm_squared(z - y)
    show(angle <= 0, norm_squared(y - z) + norm_squared(x - y) <= norm_squared(x - z), norm(y - z) <= norm(x - z))
    have(length >= 0)
    with assuming(angle > 0):
        s = notation("s", angle / (angle + length))
        have((s > 0) & (s <= 1) & (s * length <= angle))
        have(K(y + s * (z - y)), by=convex(y, z, s))
        have(2 * s * angle <= s**2 * length, by=nearest(y + s * (z - y)))
        have(angle <= 0)
    have(angle <= 0)
    have(norm_squared(x - y) >= 0)
    have(norm_squared(y - z) <= norm_squared(x - z))
