"""From one self-bounding inequality to the best of both worlds."""

from regretless.language import *
from regretless.theorems.adaptivity.tsallis import runs
from regretless.theorems.foundations.basics import (
    cauchy_schwarz,
    harmonic,
    harmonic_number,
    jensen_sqrt,
    sum_inv_sqrt,
)
from regretless.theorems.geometry.bandit.protocol import Bandit
from regretless.theorems.sources import bubeck


def others(j: Expr, values: Expr) -> Expr:
    """The sum over i ≠ j. The entry at j need not be defined."""
    return total(values.sizes[0], lambda i: where(i != j, values[i], 0))


def root_mass(j: Expr, p: Expr) -> Expr:
    return notation("S_{0}({1})", others(j, sqrt(p)), j, p)


def exploration(j: Expr, p: Expr) -> Expr:
    return total(p.sizes[0], lambda t: root_mass(j, p[t]) / sqrt(t + 1))


@theorem("tsallis.key_lemma_adversarial", source=bubeck(5), instances=runs.spread_evenly)
def key_lemma_adversarial(n: Size, T: Size, j: Index, p: Vectors) -> None:
    """The exploration term is at most about 2√(nT)."""
    given(p >= 0, every(T, lambda t: others(j, p[t]) <= 1))
    show(exploration(j, p) <= sqrt(n - 1) * (2 * sqrt(T) - 1))
    other = vector(n, lambda i: indicator(i != j))
    for t in each(T):
        (
            calc(others(j, sqrt(p[t])) ** 2)
            .eq(dot(other, other * sqrt(p[t])) ** 2)
            .le(
                norm_squared(other) * norm_squared(other * sqrt(p[t])), by=cauchy_schwarz(a=other, b=other * sqrt(p[t]))
            )
            .eq((n - 1) * others(j, p[t]))
            .le(n - 1)
        )
        have(others(j, sqrt(p[t])) <= sqrt(n - 1))
    (
        calc(exploration(j, p))
        .le(sqrt(n - 1) * total(T, lambda t: 1 / sqrt(t + 1)))
        .le(sqrt(n - 1) * (2 * sqrt(T) - 1), by=sum_inv_sqrt)
    )


@theorem(
    "tsallis.key_lemma_stochastic",
    source=bubeck(5),
    instances=runs.balanced,
    notes=("As transcribed, some sums over i or t are dropped.",),
)
def key_lemma_stochastic(n: Size, T: Size, j: Index, p: Vectors, Delta: Vector, c: Positive, b: Real) -> None:
    """The exploration term is at most half the regret, plus a logarithm."""
    given(p >= 0, every(n, lambda i: (i != j) >> (Delta[i] > 0)))
    regret, Gamma = total(T, lambda t: others(j, Delta * p[t])), c**2 * harmonic_number(T) * others(j, 1 / Delta)
    cQ = c * exploration(j, p)
    show(cQ <= (regret + Gamma) / 2, (regret <= b + cQ) >> (regret <= 2 * b + Gamma))
    for t in each(T):
        halves = (Delta * p[t] + c**2 / (t + 1) / Delta) / 2
        have(others(j, c * sqrt(p[t]) / sqrt(t + 1)) <= others(j, halves))
    have(cQ <= (regret + Gamma) / 2)


@theorem("tsallis.key_lemma_corrupted.quadratic", source=bubeck(5), instances=runs.quadratic)
def discriminant(R: Real, P: NonNegative, Gamma: NonNegative, C: NonNegative) -> None:
    """If 2sR ≤ P + s²Γ for every s > 0, the best s gives R² ≤ ΓP. With P ≤ R + C, that bounds R."""
    halves = given(for_all(lambda s: (s > 0) >> (2 * s * R <= P + s**2 * Gamma)))
    given(P - C <= R)
    show(R <= Gamma + sqrt(Gamma * C))
    with assuming(R > 0):
        have(Gamma > 0, by=halves((P + R) / R))
        calc(R**2).le(Gamma * P, by=halves(R / Gamma)).le(Gamma * (R + C))


@theorem("tsallis.key_lemma_corrupted", source=bubeck(5), instances=runs.uncorrupted)
def key_lemma_corrupted(
    n: Size, T: Size, j: Index, p: Vectors, Delta: Vector, c: Positive, C: NonNegative, R: Real
) -> None:
    """If corruptions hide at most C of the regret, they add only √C to its bound."""
    given(p >= 0, every(n, lambda i: (i != j) >> (Delta[i] > 0)))
    P, Gamma = total(T, lambda t: others(j, Delta * p[t])), c**2 * harmonic_number(T) * others(j, 1 / Delta)
    given(P - C <= R, R <= c * exploration(j, p))
    show(R <= Gamma + sqrt(Gamma * C))
    have(others(j, 1 / Delta) >= 0)
    have(Gamma >= 0)
    for t in each(T):
        have(others(j, Delta * p[t]) >= 0)
    have(P >= 0)
    for s in arbitrary("s"):
        with assuming(s > 0):
            for t in each(T):
                halves = Delta * p[t] + (s * c) ** 2 / (t + 1) / Delta
                have(others(j, 2 * s * c * sqrt(p[t]) / sqrt(t + 1)) <= others(j, halves))
            calc(2 * s * R).le(2 * s * c * exploration(j, p)).le(P + s**2 * Gamma)
    have(R <= Gamma + sqrt(Gamma * C), by=discriminant(R=R, P=P, Gamma=Gamma))


@theorem("tsallis.key_lemma.jensen", source=bubeck(5), instances=runs.tsallis_inf)
def mean_exploration(game: Bandit) -> None:
    """The exploration term is largest at the mean plays."""
    plays = vector(game.T, lambda t: game.x[t])
    show(E(exploration(game.j, plays)) <= exploration(game.j, E(plays)))
    for t in each(game.T):
        for i in each(game.n):
            have(E(sqrt(plays[t, i])) <= sqrt(E(plays[t, i])), by=jensen_sqrt(X=plays[t, i]))


def is_stochastic(game: Bandit, Delta: Expr) -> Expr:
    """Given the past, arm i loses Δ_i more than arm j on average, as with i.i.d. losses; and j is the one best arm."""
    gaps = every(game.T, lambda t: E_t(2 * t, game.loss[t] - game.loss[t, game.j]) == Delta)
    return surely(gaps) & every(game.n, lambda i: (i != game.j) >> (Delta[i] > 0))


@theorem("tsallis.key_lemma.gaps", source=bubeck(5), instances=runs.stochastic)
def regret_by_gaps(game: Bandit, Delta: Vector) -> None:
    """On stochastic losses the regret is the sum of the gaps, weighted by the mean plays."""
    T, j, x, loss = game.T, game.j, game.x, game.loss
    given(is_stochastic(game, Delta))
    show(game.regret == total(T, lambda t: others(j, Delta * E(x[t]))))
    for t in each(T):
        excess = loss[t] - loss[t, j]
        (
            calc(E(excess[game.arm[t]]))
            .eq(E(dot(x[t], excess)), by=game.arm_law(t, excess))
            .eq(E(dot(x[t], Delta)))
            .eq(others(j, Delta * E(x[t])))
        )


@theorem(
    "tsallis.key_lemma",
    source=bubeck(5),
    headline=True,
    instances=runs.key_lemma,
    notes=(
        "As transcribed, nothing says that the best arm is unique, without which some 1/Δ_i is undefined.",
        "The source rounds the harmonic number, which is at most 1 + log T, to log T.",
    ),
)
def key_lemma(game: Bandit, c: Positive, b: NonNegative, Delta: Vector) -> None:
    """One self-bounding inequality gives regret √(nT) on all losses, and log T on stochastic ones."""
    n, T, j, R = game.n, game.T, game.j, game.regret
    plays = vector(T, lambda t: game.x[t])
    given(R <= b + c * E(exploration(j, plays)))
    worst, hardness = b + c * sqrt(n - 1) * (2 * sqrt(T) - 1), others(j, 1 / Delta)
    gentle = 2 * b + c**2 * harmonic_number(T) * hardness
    show(
        (R <= worst) & (worst <= b + 2 * c * sqrt(n * T)),
        is_stochastic(game, Delta) >> ((R <= gentle) & (gentle <= 2 * b + c**2 * (1 + log(T)) * hardness)),
    )
    p = E(plays)
    have(R <= b + c * exploration(j, p), by=mean_exploration)
    for t in each(T):
        calc(others(j, p[t])).le(total(p[t])).eq(1)
    have(R <= worst, by=key_lemma_adversarial(p=p))
    have(sqrt(n - 1) * sqrt(T) <= sqrt(n * T))
    with assuming(is_stochastic(game, Delta)):
        have(R <= gentle, by=[regret_by_gaps, key_lemma_stochastic(p=p)])
        have(hardness >= 0)
        have(gentle <= 2 * b + c**2 * (1 + log(T)) * hardness, by=harmonic)
