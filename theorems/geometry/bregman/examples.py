"""Three separable mirror maps: the entropy, the log-barrier and the Tsallis entropy."""

from regretless.language import *
from regretless.theorems.foundations.basics import sum_sqrt_simplex
from regretless.theorems.geometry.bregman.separable import Separable
from regretless.theorems.sources import bubeck

ENTROPY = Separable(lambda s: xlogy(s, s) - s, lambda s: log(s), lambda s: 1 / s, lambda s: s >= 0)
LOG_BARRIER = Separable(lambda s: -log(s), lambda s: -1 / s, lambda s: 1 / s**2, lambda s: s > 0)
TSALLIS = Separable(lambda s: -sqrt(s), lambda s: -1 / (2 * sqrt(s)), lambda s: 1 / (4 * s * sqrt(s)), lambda s: s >= 0)


def uniform_point(n: Expr) -> Expr:
    return notation("unif", vector(n, lambda i: 1 / n))


def is_flattening(f: Separable) -> Expr:
    return f.is_closed() & f.has_slope() & f.has_curvature() & f.is_curved() & f.flattens()


@theorem(
    "bregman.examples",
    source=bubeck(4),
    notes=("As transcribed, the entropy is written log s, with the second derivative 1/s of s log s − s.",),
)
def divergences(x: Positive, y: NonNegative) -> None:
    """The three divergences, in one coordinate."""
    show(
        ENTROPY.d(y, x) == xlogy(y, y / x) - y + x,
        (y > 0) >> (LOG_BARRIER.d(y, x) == y / x - 1 - log(y / x)),
        TSALLIS.d(y, x) == (sqrt(y) - sqrt(x)) ** 2 / (2 * sqrt(x)),
    )
    with assuming(y > 0):
        have(log(y / x) == log(y) - log(x))
    have(xlogy(y, y / x) == xlogy(y, y) - y * log(x))


@theorem("bregman.examples.entropy", source=bubeck(4))
def entropy_map() -> None:
    """s log s − s is continuous at 0, with derivatives log s and 1/s."""
    show(is_flattening(ENTROPY))
    for a in arbitrary("a"):
        for b in arbitrary("b"):
            with assuming(a > 0):
                have(path(lambda s: s * log(s) - s, ENTROPY.df, a, b))


@theorem("bregman.examples.log_barrier", source=bubeck(4))
def log_barrier() -> None:
    """−log s has derivatives −1/s and 1/s²."""
    show(is_flattening(LOG_BARRIER))


@theorem("bregman.examples.tsallis", source=bubeck(4))
def tsallis() -> None:
    """−√s is continuous at 0, with derivatives −1/(2√s) and 1/(4s√s)."""
    show(is_flattening(TSALLIS))
    have(TSALLIS.has_curvature())


VERTEX = Instances(tight=[{"n": 3, "y": [0, 1, 0]}])


@theorem("bregman.examples.entropy.range", source=bubeck(4), instances=VERTEX)
def entropy_range(n: Size, y: Simplex) -> None:
    """The entropy's divergence from the uniform distribution is at most log n."""
    D = ENTROPY.divergence(y, uniform_point(n))
    show(D == log(n) + total(xlogy(y, y)), D <= log(n))
    have(D == log(n) + total(xlogy(y, y)))
    for i in each(n):
        calc(y[i]).le(total(y)).eq(1)
        with assuming(y[i] > 0):
            have(log(y[i]) <= 0)
        have(xlogy(y[i], y[i]) <= 0)


@theorem("bregman.examples.log_barrier.range", source=bubeck(4))
def log_barrier_range(n: Size, y: Simplex) -> None:
    """The log-barrier's divergence from the uniform distribution has no bound."""
    given(y > 0)
    show(LOG_BARRIER.divergence(y, uniform_point(n)) == -total(log(n * y)))
    calc(LOG_BARRIER.divergence(y, uniform_point(n))).eq(total(n * y - 1 - log(n * y))).eq(-total(log(n * y)))


@theorem("bregman.examples.tsallis.range", source=bubeck(4), instances=VERTEX)
def tsallis_range(n: Size, y: Simplex) -> None:
    """The Tsallis divergence from the uniform distribution is at most √n − 1."""
    D = TSALLIS.divergence(y, uniform_point(n))
    show(D == sqrt(n) - total(sqrt(y)), D <= sqrt(n) - 1, by=sum_sqrt_simplex(x=y))
    calc(D).eq(n * sqrt(1 / n) - total(sqrt(y))).eq(sqrt(n) - total(sqrt(y)))
