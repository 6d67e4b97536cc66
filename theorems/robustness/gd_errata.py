"""The bounds on gradient descent as transcribed. Each is stated for one concrete f and K, with the minimiser 0."""

from regretless.language import *
from regretless.theorems.sources import bubeck


def descends_on_interval(x: Expr, g: Expr, eta: Expr, end: Value) -> Expr:
    """Projected gradient descent on K = [0, end]."""
    steps = every(g.shape[0], lambda t: x[t + 1] == maximum(0, minimum(x[t] - eta * g[t], end)))
    return between(0, x[0], end) & steps


@erratum("errata.gd.convergence", "gd.convergence", source=bubeck(1))
def lipschitz_gradient(T: Size, L: Positive, R: Positive) -> None:
    """As transcribed, it is ∇f that is L-Lipschitz, where f itself must be. Here f(v) = Lv²/2 on the line."""
    x, eta = real("x", T + 1), R / (L * sqrt(T))
    given(x[0] == R, every(T, lambda t: x[t + 1] == x[t] - eta * L * x[t]))
    show(total(T, lambda t: L * x[t] ** 2 / 2) / T <= R * L / sqrt(T))


@erratum("errata.gd.regret", "gd.regret", source=bubeck(1))
def regret_identity(T: Size, eta: Positive, g: Series) -> None:
    """As transcribed, the bound is an equality, even with projections. Here K = [0, 1]."""
    x = real("x", T + 1)
    given(descends_on_interval(x, g, eta, 1))
    show(total(T, lambda t: g[t] * x[t]) == (x[0] ** 2 - x[T] ** 2) / (2 * eta) + eta / 2 * total(g**2))


@erratum("errata.gd.online_convex", "gd.online_convex", source=bubeck(1))
def rate_without_scale(T: Size, L: Positive, g: Series) -> None:
    """As transcribed, the mean regret is at most 1/√T, with no factor RL. Here K = [0, 1] and f_t(v) = g_t·v."""
    x = real("x", T + 1)
    given(abs(g) <= L, descends_on_interval(x, g, 1 / (L * sqrt(T)), 1))
    show(total(T, lambda t: g[t] * x[t]) / T <= 1 / sqrt(T))


@erratum("errata.gd.sgd", "gd.sgd", source=bubeck(1))
def second_moment_as_bound(T: Size, slope: Positive) -> None:
    """As transcribed, B is the largest E‖g_t‖², where it must be its root. Here f is linear on [0, 1], noise-free."""
    x, B = real("x", T + 1), slope**2
    given(x[0] == 1, descends_on_interval(x, vector(T, lambda t: slope), 1 / (B * sqrt(T)), 1))
    show(total(T, lambda t: slope * x[t]) / T <= B / sqrt(T))


@erratum("errata.gd.corrupted", "gd.corrupted", source=bubeck(1))
def corruption_without_scale(T: Size, R: Positive) -> None:
    """As transcribed, corrupting a fraction ε of the rounds costs ε. Here f(v) = v on [0, R], so B = 1, and the
    first k rounds get the gradient -1.
    """
    x, k = real("x", T + 1), index("k", T)
    given(x[0] == R, descends_on_interval(x, vector(T, lambda t: where(t < k, -1, 1)), R / sqrt(T), R))
    show(total(T, lambda t: x[t]) / T <= R / sqrt(T) + k / T)
