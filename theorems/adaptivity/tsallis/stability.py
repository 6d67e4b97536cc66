"""What one importance-weighted loss can gain the Tsallis leader."""

from regretless.language import *
from regretless.theorems.adaptivity.tsallis import runs
from regretless.theorems.adaptivity.tsallis.key_lemma import others, root_mass
from regretless.theorems.adaptivity.tsallis.leader import d, gain
from regretless.theorems.foundations.basics import one_term, quadratic_max
from regretless.theorems.robustness.convexity import is_inside
from regretless.theorems.sources import bubeck


@theorem("tsallis.scalar_stability", source=bubeck(5), instances=runs.best_move)
def scalar_stability(eta: Positive, u: Real, x: Positive, y: NonNegative) -> None:
    """The most that one coordinate gains. The loss u may be a little negative."""
    damping, undamped = 1 + 2 * eta * u * sqrt(x), 2 * eta * x * sqrt(x) * u**2
    given(damping > 0)
    show(u * (x - y) - d(y, x) / eta <= undamped / damping, (u >= 0) >> (undamped / damping <= undamped))
    a, b, move = damping / (2 * eta * sqrt(x)), 2 * sqrt(x) * u, sqrt(x) - sqrt(y)
    (
        calc(u * (x - y) - d(y, x) / eta)
        .eq(b * move - a * move**2)
        .le(b**2 / (4 * a), by=quadratic_max(a=a, b=b, d=move))
        .eq(undamped / damping)
    )


@theorem("tsallis.stability_any_arm", source=bubeck(5))
def any_arm(n: Size, k: Index, eta: Positive, loss: UnitInterval, x: Vector, v: Simplex) -> None:
    """The gain from a loss on arm k."""
    given(is_inside(x))
    g, u = loss * vertex(n, k) / x, loss / x[k]
    show(gain(g, x, v, eta) <= 2 * eta / sqrt(x[k]))
    have(d(v, x) >= 0)
    have(d(v[k], x[k]) <= total(d(v, x)))
    (
        calc(gain(g, x, v, eta))
        .le(u * (x[k] - v[k]) - d(v[k], x[k]) / eta)
        .le(2 * eta * x[k] * sqrt(x[k]) * u**2, by=scalar_stability(eta, u, x[k], v[k]))
        .eq(2 * eta * loss**2 / sqrt(x[k]))
        .le(2 * eta / sqrt(x[k]))
    )


@theorem("tsallis.stability_best_arm.mass", source=bubeck(5))
def other_arms(n: Size, j: Index, x: Simplex) -> None:
    """S_j(x) bounds the mass 1 − x_j of the other arms."""
    S = root_mass(j, x)
    show(between(0, 1 - x[j], S), every(n, lambda i: (i != j) >> ((x[i] <= 1 - x[j]) & (sqrt(x[i]) <= S))))
    rest = vector(n, lambda i: where(i != j, x[i], 0))
    for i in each(n):
        calc(x[i]).le(total(x)).eq(1)
        have(x[i] <= sqrt(x[i]))
    calc(1 - x[j]).eq(others(j, x)).le(S)
    for k in each(n, name="k"):
        with assuming(k != j):
            have(x[k] <= 1 - x[j], by=one_term(a=rest, j=k))
            have(sqrt(x[k]) <= S, by=one_term(a=vector(n, lambda i: where(i != j, sqrt(x[i]), 0)), j=k))


@theorem("tsallis.stability_best_arm", source=bubeck(5), instances=runs.small_steps)
def best_arm(n: Size, j: Index, eta: Positive, loss: UnitInterval, x: Vector, v: Simplex) -> None:
    """The gain from a loss on arm j is small when x_j is near 1. This is what removes the term i = j."""
    given(is_inside(x))
    g, S, m = loss * vertex(n, j) / x, root_mass(j, x), 1 - x[j]
    show(gain(g, x, v, eta) <= 2 * eta * S / x[j])
    have(between(0, m, S), by=other_arms)
    with assuming(2 * eta * S >= x[j]):
        have(total(d(v, x)) >= 0)
        calc(gain(g, x, v, eta)).le(loss - loss * v[j] / x[j]).le(1).le(2 * eta * S / x[j])
    with assuming(2 * eta * S < x[j]):
        u, shifted = loss * m / x[j], -loss * (x - v) - d(v, x) / eta  # the losses are shifted down by `loss`
        for i in each(n):
            with assuming(i != j):
                have((x[i] <= m) & (sqrt(x[i]) <= S), by=other_arms)
                damping = 1 - 2 * eta * loss * sqrt(x[i])
                calc(damping).ge(1 - 2 * eta * sqrt(x[i])).ge(1 - 2 * eta * S).gt(x[i])
                have(x[i] * loss**2 / damping <= 1)
                (
                    calc(shifted[i])
                    .le(2 * eta * sqrt(x[i]) * (x[i] * loss**2 / damping), by=scalar_stability(eta, -loss, x[i], v[i]))
                    .le(2 * eta * sqrt(x[i]))
                )
        have(others(j, shifted) <= others(j, 2 * eta * sqrt(x)))
        small = calc(loss**2 * sqrt(x[j]) * m).le(m).le(S)
        (
            calc(u * (x[j] - v[j]) - d(v[j], x[j]) / eta)
            .le(2 * eta * x[j] * sqrt(x[j]) * u**2, by=scalar_stability(eta, u, x[j], v[j]))
            .eq(2 * eta * m / x[j] * (loss**2 * sqrt(x[j]) * m))
            .le(2 * eta * m / x[j] * S, by=small)
        )
        (
            calc(gain(g, x, v, eta))
            .eq(u * (x[j] - v[j]) - d(v[j], x[j]) / eta + others(j, shifted))
            .le(2 * eta * m / x[j] * S + 2 * eta * S)
            .eq(2 * eta * S / x[j])
        )
