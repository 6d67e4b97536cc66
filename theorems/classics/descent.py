"""Faster rates for gradient descent, from strong convexity, smoothness and momentum."""

from regretless.language import *
from regretless.theorems.classics import runs
from regretless.theorems.sources import convex_optimization, hazan

GHADIMI_LAN = "Ghadimi and Lan, Stochastic first- and zeroth-order methods for nonconvex stochastic programming, §2.1"


def error_terms(L: Expr, eta: Expr, gradient: Expr, g: Expr) -> Expr:
    return L * eta**2 / 2 * norm_squared(g - gradient) - (eta - L * eta**2) * dot(gradient, g - gradient)


@theorem("gd.strongly_convex", source=hazan("Theorem 3.3"), instances=runs.STRONGLY_CONVEX)
def online_strongly_convex(n: Size, T: Size, mu: Positive, G: Positive, x: Iterates, u: Vector) -> None:
    """On μ-strongly convex losses, the steps 1/(μt) have logarithmic regret."""
    f, K = unknown_function("f", on=n, for_each=T), region("K", n)
    g, eta = vector(T, lambda t: grad(f[t], x[t])), vector(T, lambda t: 1 / (mu * (t + 1)))
    given(convex(K), K(u), every(T, lambda t: differentiable(f[t]) & strongly_convex(f[t], mu)))
    given(every(T, lambda t: (norm(g[t]) <= G) & projection(x[t + 1], x[t] - eta[t] * g[t], K)))
    show(total(T, lambda t: f[t](x[t]) - f[t](u)) <= G**2 / (2 * mu) * (1 + log(T)))
    D = vector(T + 1, lambda t: mu * t / 2 * norm_squared(x[t] - u))
    for t in each(T):
        have(f[t](x[t]) - f[t](u) <= D[t] - D[t + 1] + eta[t] * G**2 / 2)
    have(total(T, lambda t: f[t](x[t]) - f[t](u)) <= G**2 / (2 * mu) * total(T, lambda t: 1 / (t + 1)))


@theorem("gd.smooth", source=convex_optimization("3.2"), instances=runs.SMOOTH)
def smooth_rate(n: Size, T: Size, L: Positive, x: Iterates, u: Vector) -> None:
    """On a smooth convex function, the last iterate of the steps 1/L converges like 1/T."""
    f = unknown_function("f", on=n)
    given(convex(f), smooth(f, L), every(T, lambda t: x[t + 1] == x[t] - grad(f, x[t]) / L))
    show(f(x[T]) - f(u) <= L * norm_squared(x[0] - u) / (2 * T))
    potential = vector(T + 1, lambda t: t * (f(x[t]) - f(u)) + L / 2 * norm_squared(x[t] - u))
    for t in each(T):
        have(potential[t + 1] <= potential[t])
    by_induction(T, lambda t: potential[t] <= potential[0])


@theorem("gd.accelerated", source=convex_optimization("3.7"), instances=runs.ACCELERATED)
def accelerated(n: Size, T: Size, L: Positive, x: Iterates, z: Iterates, u: Vector) -> None:
    """Nesterov's method takes its gradient between a cautious point x and a bold one z, and converges like 1/T²."""
    f = unknown_function("f", on=n)
    y = vector(T, lambda t: notation("y_{0}", (t * x[t] + 2 * z[t]) / (t + 2), t))
    given(convex(f), smooth(f, L), minimizes(u, f), z[0] == x[0])
    given(every(T, lambda t: x[t + 1] == y[t] - grad(f, y[t]) / L))
    given(every(T, lambda t: z[t + 1] == z[t] - (t + 1) / (2 * L) * grad(f, y[t])))
    show(f(x[T]) - f(u) <= 2 * L * norm_squared(x[0] - u) / (T * (T + 1)))
    potential = vector(T + 1, lambda t: t * (t + 1) * (f(x[t]) - f(u)) + 2 * L * norm_squared(z[t] - u))
    for t in each(T):
        have(potential[t + 1] <= potential[t])
    by_induction(T, lambda t: potential[t] <= potential[0])


@theorem("gd.sgd.nonconvex.step", source=GHADIMI_LAN)
def noisy_step(n: Size, L: Positive, eta: Positive, x: Vector, g: Vector) -> None:
    """A step along g descends, but for a term that is linear in the error of g and one that is quadratic."""
    f = unknown_function("f", on=n)
    given(smooth(f, L), eta <= 1 / L)
    show(f(x - eta * g) <= f(x) - eta / 2 * norm_squared(grad(f, x)) + error_terms(L, eta, grad(f, x), g))


@theorem("gd.sgd.nonconvex", source=GHADIMI_LAN)
def nonconvex(n: Size, T: Size, L: Positive, eta: Positive, sigma: NonNegative, least: Real, start: Vector) -> None:
    """With no convexity, stochastic gradient descent still makes the gradient small on average."""
    f, x, g = unknown_function("f", on=n), random("x", T + 1, n), random("g", T, n)
    given(smooth(f, L), for_all(lambda v: f(v) >= least, n), eta <= 1 / L)
    given(x[0] == start, every(T, lambda t: x[t + 1] == x[t] - eta * g[t]))
    given(every(T, lambda t: known(x[t], t) & (E(g[t], t) == grad(f, x[t]))))
    given(every(T, lambda t: E(norm_squared(g[t] - grad(f, x[t])), t) <= sigma**2))
    size = vector(T, lambda t: E(norm_squared(grad(f, x[t]))))
    show(total(size) / T <= 2 * (f(start) - least) / (eta * T) + L * eta * sigma**2)
    for t in each(T):
        slope = grad(f, x[t])
        have(
            f(x[t + 1]) <= f(x[t]) - eta / 2 * norm_squared(slope) + error_terms(L, eta, slope, g[t]),
            by=noisy_step(x=x[t], g=g[t]),
        )
        have(E(dot(slope, g[t] - slope)) == 0)
        have(E(norm_squared(g[t] - slope)) <= sigma**2)
        have(eta / 2 * size[t] <= E(f(x[t])) - E(f(x[t + 1])) + L * eta**2 * sigma**2 / 2)
    calc(eta / 2 * total(size)).le(E(f(x[0])) - E(f(x[T])) + T * L * eta**2 * sigma**2 / 2).le(
        f(start) - least + T * L * eta**2 * sigma**2 / 2
    )
