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
