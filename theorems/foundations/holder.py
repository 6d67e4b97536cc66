"""Hölder's inequality for the p-norms."""

from regretless.language import *

SOURCE = "Boyd and Vandenberghe, Convex Optimization, section 3.1.9"


@theorem("norms.young", source=SOURCE)
def young(a: NonNegative, b: NonNegative, p: Real, q: Real) -> None:
    """Young's inequality for conjugate exponents, by the convexity of exp."""
    given(p > 1, q > 1, 1 / p + 1 / q == 1)
    show(a * b <= a**p / p + b**q / q)
    with assuming(a > 0, b > 0):
        s = log(a) + log(b)
        have(exp(s) * (1 + p * log(a) - s) <= a**p)
        have(exp(s) * (1 + q * log(b) - s) <= b**q)
        have(exp(s) == a * b)
        have(a * b <= a**p / p + b**q / q)


@theorem("norms.holder.scaled", source=SOURCE)
def holder_scaled(n: Natural, p: Real, q: Real, A: Positive, B: Positive) -> None:
    """Scale both vectors to length at most 1, and add up Young's inequality."""
    x, y = real("x", n), real("y", n)
    given(p > 1, q > 1, 1 / p + 1 / q == 1, total(abs(x) ** p) == A**p, total(abs(y) ** q) == B**q)
    show(dot(x, y) <= A * B)
    for i in each(n):
        a, b = abs(x[i]) / A, abs(y[i]) / B
        have(a**p == abs(x[i]) ** p / A**p)
        have(b**q == abs(y[i]) ** q / B**q)
        have(x[i] * y[i] <= abs(x[i]) * abs(y[i]))
        calc(x[i] * y[i] / A / B).le(a * b).le(a**p / p + b**q / q, by=young(a=a, b=b)).eq(
            abs(x[i]) ** p / A**p / p + abs(y[i]) ** q / B**q / q
        )
    calc(dot(x, y) / A / B).le(total(abs(x) ** p) / A**p / p + total(abs(y) ** q) / B**q / q).eq(1)


@theorem("norms.p_norm", source=SOURCE)
def p_norm(n: Natural, p: Real) -> None:
    """The p-th power of the p-norm; and a vector whose norm is 0 is orthogonal to all."""
    x, y = real("x", n), real("y", n)
    given(p > 1)
    show(norm(x, p) >= 0, norm(x, p) ** p == total(abs(x) ** p), (norm(x, p) <= 0) >> (dot(x, y) == 0))
    have(total(abs(x) ** p) >= 0)
    with assuming(norm(x, p) <= 0):
        have(total(abs(x) ** p) <= 0)
        for i in each(n):
            have(abs(x[i]) ** p <= 0)
            have(x[i] == 0)
        have(dot(x, y) == 0)


@theorem("norms.holder", source=SOURCE)
def holder(n: Natural, p: Real, q: Real) -> None:
    """Hölder's inequality, for conjugate exponents."""
    x, y = real("x", n), real("y", n)
    given(p > 1, q > 1, 1 / p + 1 / q == 1)
    show(dot(x, y) <= norm(x, p) * norm(y, q))
    A, B = norm(x, p), norm(y, q)
    have((A >= 0) & (A**p == total(abs(x) ** p)) & ((A <= 0) >> (dot(x, y) == 0)), by=p_norm)
    have((B >= 0) & (B**q == total(abs(y) ** q)) & ((B <= 0) >> (dot(x, y) == 0)), by=p_norm(x=y, y=x, p=q))
    have(A * B >= 0)
    with assuming(dot(x, y) > 0):
        have((A > 0) & (B > 0))
        have(dot(x, y) <= A * B, by=holder_scaled(A=A, B=B))
