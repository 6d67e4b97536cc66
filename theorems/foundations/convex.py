"""What convexity, smoothness and minimality give. The prover derives each of these from the definitions by itself."""

from regretless.language import *

BUBECK = "Bubeck, Convex Optimization: Algorithms and Complexity"
NESTEROV = "Nesterov, Introductory Lectures on Convex Optimization"


@theorem("convex.gradient_inequality", source=f"{NESTEROV}, section 2.1.1")
def gradient_inequality(n: Size, x: Vector, y: Vector) -> None:
    """A convex function lies above its tangents."""
    f = unknown_function("f", on=n)
    given(convex(f), differentiable(f))
    show(f(y) >= f(x) + dot(grad(f, x), y - x))


@theorem("convex.strong_gradient_inequality", source=f"{NESTEROV}, section 2.1.3")
def strong_gradient_inequality(n: Size, mu: Real, x: Vector, y: Vector) -> None:
    """A strongly convex function lies above its tangents by a square, in any norm."""
    f, N = unknown_function("f", on=n), unknown_norm("N", n)
    given(strongly_convex(f, mu, N), differentiable(f))
    show(bregman(f, y, x) >= mu / 2 * N(y - x) ** 2)


@theorem("convex.descent_lemma", source=f"{NESTEROV}, section 1.2.2")
def descent_lemma(n: Size, L: Real, x: Vector, y: Vector) -> None:
    """A smooth function is within a square of its tangents. It need not be convex."""
    f = unknown_function("f", on=n)
    given(smooth(f, L))
    show(abs(bregman(f, y, x)) <= L / 2 * norm_squared(y - x))


@theorem("convex.two_point_inequality", source=f"{NESTEROV}, section 2.1.1")
def two_point_inequality(n: Size, L: Positive, x: Vector, y: Vector) -> None:
    """A smooth convex function lies above a tangent by the square of the change in its gradient."""
    f = unknown_function("f", on=n)
    given(convex(f), smooth(f, L))
    show(bregman(f, y, x) >= norm_squared(grad(f, y) - grad(f, x)) / (2 * L))


@theorem("convex.cocoercivity", source=f"{BUBECK}, section 3.2")
def cocoercivity(n: Size, L: Positive, x: Vector, y: Vector) -> None:
    """The gradient of a smooth convex function is co-coercive."""
    f = unknown_function("f", on=n)
    given(convex(f), smooth(f, L))
    show(dot(grad(f, x) - grad(f, y), x - y) >= norm_squared(grad(f, x) - grad(f, y)) / L)


@theorem("convex.first_order_optimality", source=f"{BUBECK}, section 1.3")
def first_order_optimality(n: Size, x: Vector, y: Vector) -> None:
    """At a minimiser over a convex set, no direction into the set goes downhill."""
    f, K = unknown_function("f", on=n), region("K", n)
    given(convex(K), differentiable(f), minimizes(x, f, K), K(y))
    show(dot(grad(f, x), y - x) >= 0)


@theorem("convex.stationary", source=f"{NESTEROV}, section 1.2.1")
def stationary(n: Natural, x: Vector) -> None:
    """Fermat's rule: the gradient is 0 at a minimiser."""
    f = unknown_function("f", on=n)
    given(differentiable_at(f, x), minimizes(x, f))
    show(norm_squared(grad(f, x)) <= 0)


@theorem("convex.quadratic_growth", source=f"{NESTEROV}, section 2.1.3")
def quadratic_growth(n: Size, mu: Real, x: Vector, y: Vector) -> None:
    """A strongly convex function grows like a square away from its minimiser. It need not be differentiable."""
    f, K, N = unknown_function("f", on=n), region("K", n), unknown_norm("N", n)
    given(convex(K), strongly_convex(f, mu, N, on=K), minimizes(x, f, K), K(y))
    show(f(y) >= f(x) + mu / 2 * N(y - x) ** 2)


@theorem("convex.obtuse_angle", source=f"{BUBECK}, section 3.1")
def obtuse_angle(n: Size, x: Vector, y: Vector, u: Vector) -> None:
    """Seen from the projection y of x on a convex set, x and any point of the set are at an obtuse angle."""
    K = region("K", n)
    given(convex(K), projection(y, x, K), K(u))
    show(dot(x - y, u - y) <= 0)


@theorem(
    "convex.bounded_subgradients", source="Shalev-Shwartz, Online Learning and Online Convex Optimization, chapter 2"
)
def bounded_subgradients(n: Size, G: NonNegative, x: Vector, g: Vector) -> None:
    """The subgradients of a Lipschitz function are bounded in the dual norm."""
    f, N = unknown_function("f", on=n), unknown_norm("N", n)
    given(lipschitz(f, G, N), subgradient(g, f, x))
    show(dual(N, g) <= G)


@theorem("convex.holder", source="Boyd and Vandenberghe, Convex Optimization, appendix A.1.6")
def holder(n: Size, g: Vector, x: Vector) -> None:
    """An inner product is at most a norm times its dual."""
    N = unknown_norm("N", n)
    show(dot(g, x) <= dual(N, g) * N(x))


@theorem("convex.jensen", source="Boyd and Vandenberghe, Convex Optimization, section 3.1.8")
def jensen(n: Size, T: Size, x: Vectors) -> None:
    """A convex function of an average is at most the average of its values."""
    f, w = unknown_function("f", on=n), simplex("w", T)
    given(convex(f))
    show(f(total(T, lambda t: w[t] * x[t])) <= total(T, lambda t: w[t] * f(x[t])))


@theorem("convex.hessian_bound", source=f"{NESTEROV}, section 1.2.2")
def hessian_bound(n: Size, M: Real, step: Real, x: Vector, v: Vector) -> None:
    """Taylor's bound: if the curvature along v is at most M, a step along v ends below a parabola."""
    f = unknown_function("f", on=n)
    given(differentiable(f), for_all(lambda u: v @ hessian(f, u) @ v <= M, n))
    show(f(x + step * v) <= f(x) + step * dot(grad(f, x), v) + M * step**2 / 2)
    h, bend = step * v, M * step**2

    def slope(s: Value) -> Expr:
        return dot(grad(f, x + s * h), h)

    for s in whenever(lambda s: between(0, s, 1)):
        have(h @ hessian(f, x + s * h) @ h <= bend)
    for s in whenever(lambda s: between(0, s, 1)):
        have(slope(s) <= slope(0) + bend * s, by=increasing(lambda r: bend * r - slope(r), 0, s))
    have(
        f(x + h) <= f(x) + slope(0) + bend / 2,
        by=increasing(lambda s: slope(0) * s + bend * s**2 / 2 - f(x + s * h), 0, 1),
    )
