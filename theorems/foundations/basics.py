"""Elementary inequalities that both sources use without proof."""

from regretless.language import *


@theorem("basics.exp_linear")
def exp_linear(u: Real) -> None:
    """The exponential lies above its tangent at 0."""
    show(1 + u <= exp(u))


@theorem("basics.exp_quadratic")
def exp_quadratic(u: NonNegative) -> None:
    """A second-order bound on the exponential. It fails for every u < 0."""
    show(exp(-u) <= 1 - u + u**2 / 2, by=increasing(lambda s: 1 - s + s**2 / 2 - exp(-s), 0, u))


@theorem("basics.am_gm")
def am_gm(A: NonNegative, B: NonNegative, eta: Positive) -> None:
    """The inequality that tunes step sizes: it is tight at η = √(A/B)."""
    show(2 * sqrt(A * B) <= A / eta + B * eta)


@theorem("basics.sum_inv_sqrt")
def sum_inv_sqrt(T: Size) -> None:
    """The sum of 1/√t is about 2√T."""
    show(between(2 * sqrt(T + 1) - 2, total(T, lambda t: 1 / sqrt(t + 1)), 2 * sqrt(T) - 1))
    by_induction(T, lambda t: 2 * sqrt(t + 1) - 2 <= total(t, lambda s: 1 / sqrt(s + 1)))
    by_induction(T, lambda t: total(t, lambda s: 1 / sqrt(s + 1)) <= 2 * sqrt(t) - 1, first=1)


def harmonic_number(T: Value) -> Expr:
    return notation("H_{0}", total(T, lambda s: 1 / (s + 1)), T)


@theorem("basics.harmonic")
def harmonic(T: Size) -> None:
    """The harmonic numbers are about log T."""
    H = harmonic_number
    show(between(log(T + 1), H(T), 1 + log(T)))
    by_induction(T, lambda t: log(t + 1) <= H(t), by=lambda t: have(log((t + 2) / (t + 1)) <= 1 / (t + 1)))
    by_induction(T, lambda t: H(t) <= 1 + log(t), first=1, by=lambda t: have(log(t / (t + 1)) <= -1 / (t + 1)))


@theorem("basics.cauchy_schwarz")
def cauchy_schwarz(n: Natural, a: Vector, b: Vector) -> None:
    """The Cauchy-Schwarz inequality, by Lagrange's identity."""
    show(dot(a, b) ** 2 <= norm_squared(a) * norm_squared(b))
    squares = total(n, lambda i: total(n, lambda j: (a[i] * b[j] - a[j] * b[i]) ** 2))
    for i in each(n):
        have(total(n, lambda j: (a[i] * b[j] - a[j] * b[i]) ** 2) >= 0)
    calc(norm_squared(a) * norm_squared(b) - dot(a, b) ** 2).eq(squares / 2).ge(0)


@theorem("basics.sum_sqrt")
def sum_sqrt(n: Natural, x: Vector) -> None:
    """Square roots have the largest sum when the entries are equal."""
    given(x >= 0)
    show(total(sqrt(x)) <= sqrt(n * total(x)))
    ones = vector(n, lambda i: 1)
    calc(total(sqrt(x)) ** 2).le(n * total(sqrt(x) ** 2), by=cauchy_schwarz(a=sqrt(x), b=ones)).eq(n * total(x))


@theorem("basics.jensen.sqrt")
def jensen_sqrt(m: Size, T: Natural) -> None:
    """Jensen's inequality for the square root."""
    draws(m, T)
    X = random("X")
    given(X >= 0)
    show(E(sqrt(X)) <= sqrt(E(X)))
    calc(E(X) - E(sqrt(X)) ** 2).eq(E((sqrt(X) - E(sqrt(X))) ** 2)).ge(0)
